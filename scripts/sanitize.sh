#!/usr/bin/env bash
# Builds the core's test programs under sanitizers, in build-address and build-thread, and runs them.
# Usage: sanitize.sh [address|thread [PROGRAM...]]; address includes undefined behaviour.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$PWD/build/cache/pocl} POCL_WORK_GROUP_SPECIALIZATION=0
export LSAN_OPTIONS=suppressions=$PWD/tests/driver-leaks.supp:print_suppressions=0
export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=allocator_may_return_null=1:ignore_noninstrumented_modules=1

failures=()
check() {
    local folder=build-$1 sanitizers=${1/address/address,undefined} programs=("${@:2}")
    cmake -B "$folder" -G Ninja --log-level=WARNING -DMOTE_SANITIZERS="$sanitizers" \
        -DMOTE_WIDE_ISAS= -DMOTE_WARNINGS_ARE_ERRORS=OFF >/dev/null
    if ((${#programs[@]} == 0)); then
        mapfile -t programs < <(ninja -C "$folder" -t targets all | sed -n 's|^bin/\(.*_tests\):.*|\1|p')
    fi
    cmake --build "$folder" --target mote_command "${programs[@]}"
    for program in "${programs[@]}"; do
        echo "$program under $sanitizers"
        # The thread sanitizer of GCC 12 cannot start where addresses are widely randomised.
        MOTE_CACHE_DIR=$PWD/$folder/cache LOCPATH=$PWD/$folder/tests/drivers/locales \
            setarch -R "$folder/bin/$program" --gtest_brief=1 || failures+=("$program ($1)")
    done
}

case ${1:-} in
address | thread) check "$@" ;;
'')
    check address
    check thread
    ;;
*)
    echo "Usage: $0 [address|thread [PROGRAM...]]" >&2
    exit 2
    ;;
esac
if ((${#failures[@]})); then
    echo "Failed: ${failures[*]}" >&2
    exit 1
fi
