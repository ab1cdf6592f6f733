#!/usr/bin/env bash
# Runs a script with the Python that lies beside the `openmc` on the path, or reports a skip.
set -euo pipefail
if ! openmc=$(command -v openmc); then
    echo "skipped: OpenMC is not on the path"
    exit 77
fi
exec "$(dirname "$openmc")/python" "$@"
