#!/usr/bin/env bash
# Runs every kernel under Oclgrind's checks for races, bounds, uninitialised values and misused
# calls. Needs a configured build/. Arguments pick problems of `mote verify`; the default is all.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cmake --build build --target every_kernel
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Oclgrind 21.10 does not know an intrinsic that inlining leaves behind.
failed=0
MOTE_CACHE_DIR=$scratch oclgrind --data-races --uninitialized --check-api \
    --build-options -fno-inline --max-errors 20 --log "$scratch/log" build/bin/every_kernel "$@" || failed=1
if [[ -s $scratch/log ]]; then
    cat "$scratch/log"
    failed=1
fi
exit $failed
