#!/usr/bin/env bash
# Builds the fuzz targets into build-fuzz/, and runs each for SECONDS under the address and
# undefined-behaviour sanitizers. Needs clang and libFuzzer (Debian: clang libclang-rt-dev).
#
#     tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# A target's corpus, log and findings stay in build-fuzz/runs/TARGET. To repeat a finding, give its
# file to the target's program from within that folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
top=$PWD

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(region model multigroup continuous settings image checkpoint)

program_of() {
    case $1 in
    multigroup | continuous) echo fuzz_library ;;
    *) echo "fuzz_$1" ;;
    esac
}

fuzz() {
    local TIMEFORMAT="%0R s, of which %0U + %0S s on the CPU" status=0 lengths=()
    case $1 in # where an input is a list of up to six edits
    multigroup | continuous | checkpoint) lengths=(-max_len=38 -len_control=0) ;;
    esac
    mkdir -p "build-fuzz/runs/$1"
    cd "build-fuzz/runs/$1"
    /usr/bin/python3 -B "$top/tests/fuzz/seeds.py" "$1"
    {
        time "$top/build-fuzz/bin/$(program_of "$1")" corpus -max_total_time="$seconds" \
            -malloc_limit_mb=512 -timeout=120 -print_final_stats=1 "${lengths[@]}" >log 2>&1
    } 2>times.log || status=$?
    if ((status != 0)); then
        echo "$1: A FINDING; see $PWD/log"
        grep -m 3 -E 'ERROR|runtime error|SUMMARY' log
        return 1
    fi
    echo "$1: no finding in $(awk '/executed_units/ { print $2 }' log) inputs and $(<times.log)"
}

cmake -B build-fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-gline-tables-only \
    -DMOTE_SANITIZERS=address,undefined -DMOTE_WIDE_ISAS= -DMOTE_FUZZ=ON >/dev/null
failed=0
for target in "${targets[@]}"; do
    cmake --build build-fuzz --parallel "$(nproc)" --target "$(program_of "$target")" >&2
    (fuzz "$target") || failed=1
done
exit $failed
