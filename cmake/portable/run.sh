#!/usr/bin/env bash
# Runs Mote from this folder, with nothing installed.
#   run.sh                      lists the devices, verifies them and times both engines on each
#   run.sh PROGRAM ARGUMENT...  runs mote, or a test program such as device_tests
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
LD_LIBRARY_PATH=$here/xz/lib "$here/xz/bin/xz" -dc "$here/programs.tar.xz" | tar -x -C "$scratch"
export PATH=$scratch/bin:$PATH
export LD_LIBRARY_PATH=$scratch/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# Containers often get NVIDIA's driver without the file that tells the loader of it.
if [[ -z ${OCL_ICD_VENDORS:-} && -e /dev/nvidiactl ]] && ! grep -rqs nvidia /etc/OpenCL/vendors; then
    export OCL_ICD_VENDORS=$scratch/vendors
    mkdir "$OCL_ICD_VENDORS"
    echo libnvidia-opencl.so.1 >"$OCL_ICD_VENDORS/nvidia.icd"
fi

if (($#)); then
    "$@"
    exit
fi

mote devices
mote verify

# frame OFFSET: a 1024 x 1024 image of noise, cut from the archive. Another offset shifts it.
frame() {
    printf 'P5 1024 1024 255\n'
    dd if="$here/programs.tar.xz" bs=1M skip="$1" count=1 iflag=skip_bytes status=none
}
frame 4096 >"$scratch/a.pgm"
frame $((4096 + 2 * 1024 + 3)) >"$scratch/b.pgm"

# Mote's report of each run is its timing; `seconds.setup` holds the compilation.
devices=$(mote devices --quiet | awk '/^opencl:/ { name = $1 } /passed the self-test/ { print name }')
for device in cpu $devices; do
    echo "== $device: C5G7 in two dimensions"
    mote transport "$here/samples/c5g7/model.xml" --particles 100000 --batches 20 --inactive 5 \
        --device "$device" --json --quiet -o "$scratch/flux.vtm"
    echo "== $device: one pair of 1024 x 1024 with windows 64, 32, 32"
    mote piv "$scratch/a.pgm" "$scratch/b.pgm" --windows 64,32,32 \
        --device "$device" --json --quiet -o "$scratch/flow.vti"
done
