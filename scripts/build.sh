#!/usr/bin/env bash
# Builds everything, ParaView's plugin included, into build/. Arguments go to CMake's configure step.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
fi
cmake --preset release --log-level=WARNING -DMOTE_PARAVIEW=ON "$@"
cmake --build build --parallel "$(nproc)"
