#!/usr/bin/env bash
# The frame of the command, as a shell sees it. Usage: command_test.sh MOTE MODEL
set -uo pipefail
mote=$1
model=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failed=0

# expect STATUS out|err PATTERN ARGUMENT...
expect() {
    local status=$1 stream=$2 pattern=$3
    shift 3
    "$mote" "$@" >"$scratch/out" 2>"$scratch/err"
    local found=$?
    if ((found != status)) || ! grep -qE -e "$pattern" "$scratch/$stream"; then
        echo "mote $*: wanted status $status and /$pattern/ on std$stream; got $found and:"
        cat "$scratch/out" "$scratch/err"
        failed=1
    fi
}

expect 0 out '^mote [0-9]+\.[0-9]+\.[0-9]+$' --version
expect 0 out '^  verify ' --help
expect 0 out '^Usage: mote devices' help devices
expect 2 err '^Usage: '
expect 2 err 'no command "fly"' fly
expect 2 err 'no option --fast; see .mote devices --help' devices --fast
expect 2 err 'no option -o' devices -o list.txt
expect 2 err 'unexpected argument "--json"' devices -- --json
expect 2 err '--json must be true or false' devices --json=perhaps
expect 0 out '^  --threads N +CPU threads' transport --help
expect 2 err 'transport needs MODEL' transport
expect 2 err '--threads needs a value' transport "$model" --threads --json
expect 2 err '--threads must be at least 0, not -1' transport "$model" --threads -1
expect 2 err 'no option --no-threads' transport "$model" --no-threads
expect 2 err 'device must be auto' transport "$model" --device cuda -o "$scratch/a.vti"
expect 1 err 'absent\.xml' transport "$scratch/absent.xml"

expect 0 out '^cpu:baseline ' devices --json --no-json
expect 0 out '"auto": "(cpu|opencl):' devices --json
OCL_ICD_VENDORS=$scratch expect 0 out '^cpu:.*\[auto\]' devices
OMP_NUM_THREADS=5 expect 0 out '"compute_units": 5,' devices --json

# Every built-in problem, on every instruction set and OpenCL device.
expect 0 out '^arithmetic +opencl:0 +[0-9a-f]{16}  agrees' verify
OCL_ICD_VENDORS=$scratch expect 0 out '"agree": true' verify --json

if "$mote" devices >/dev/full 2>/dev/null; then
    echo "output that could not be written went unnoticed"
    failed=1
fi

# A log gets whole lines of progress, and a signal that comes twice still stops the run in order.
"$mote" transport "$model" --batches 100000 --particles 20000 --device cpu --threads 1 \
    -o "$scratch/a.vti" 2>"$scratch/log" &
run=$!
for _ in {1..600}; do
    grep -qs left: "$scratch/log" && break
    sleep 0.1
done
kill $run
sleep 0.01
kill $run 2>/dev/null
wait $run
if (($? != 128 + 15)) || ! grep -qE '^ +[0-9]+%, .* left: ' "$scratch/log" ||
    grep -q $'[\r\e]' "$scratch/log" || [[ $(tail -n 1 "$scratch/log") != "mote: "* ]]; then
    echo "an interrupted run left this log:"
    cat -v "$scratch/log"
    failed=1
fi
exit $failed
