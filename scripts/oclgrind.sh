#!/usr/bin/env bash
# Runs every kernel under Oclgrind's checks for races, bounds, uninitialised values and misused
# calls. Needs a configured build/, and Debian's oclgrind and clang-14.
# Usage: oclgrind.sh [transport|continuous|piv]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=$PWD/build
cmake --build "$build" --target every_kernel
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

(($#)) || set -- transport continuous piv
# Oclgrind 21.10 stops at three things that its own optimiser writes, and is far too slow without it.
for program in selftest "$@"; do
    clang-14 -x cl -cl-std=CL1.2 -target spir64 -cl-kernel-arg-info -w -O1 -gline-tables-only \
        -S -emit-llvm -o - "$build/core/${program}_program.c.cl" |
        sed -E -e '/call .*noalias\.scope\.decl/d' \
            -e 's/= freeze ([^,]*) ([^ ,]+)(,|$)/= bitcast \1 \2 to \1\3/' \
            -e 's/@llvm\.abs\.i32\((i32[^,]*), i1[^)]*\)/@_Z3absi(\1)/' |
        clang-14 -x ir -target spir64 -Xclang -disable-llvm-passes -c -emit-llvm -o "$program.bc" -
done

failed=0
MOTE_CACHE_DIR=$scratch oclgrind --data-races --uninitialized --check-api --max-errors 10 \
    --log log "$build/bin/every_kernel" arithmetic "$@" || failed=1
if [[ -s log ]]; then
    cat log
    failed=1
fi
exit $failed
