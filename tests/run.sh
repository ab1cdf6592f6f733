#!/usr/bin/env bash
# Installs what is missing, builds, tests and lints. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scripts/install-packages.sh tests
scripts/build.sh -DMOTE_TESTS=ON -DMOTE_WARNINGS_ARE_ERRORS=ON

failed=0
ctest --preset release --parallel "$(nproc)" "$@" || failed=1
scripts/lint.sh || failed=1
exit $failed
