#!/usr/bin/env bash
# Builds a wheel from this repository's git URL, installs it in a new environment in FOLDER, and
# runs both engines there. It compiles the whole core, so it is not among the tests.
# usage: scripts/check-wheel.sh FOLDER [OPTIONS FOR pip wheel]
set -euo pipefail
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
mkdir -p "$1"
cd "$1"
shift

python3 -m venv --clear environment
environment/bin/pip wheel --quiet --no-deps --wheel-dir wheels "git+file://$top" "$@"
environment/bin/pip install --quiet wheels/mote-*.whl pytest
PYTHONPATH=$top/tests/host environment/bin/python -B -m pytest -q -p no:cacheprovider \
    "$top/tests/python"
environment/bin/mote --version
environment/bin/python -c 'import mote; print(mote.PARAVIEW_PLUGIN.resolve(strict=True))'
