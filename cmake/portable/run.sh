#!/usr/bin/env bash
# Runs Mote from this folder, with nothing installed.
#   run.sh                      lists the devices, verifies them and times both engines on each
#   run.sh PROGRAM ARGUMENT...  runs mote, or a test program such as device_tests
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xzf "$here/programs.tar.gz" -C "$scratch"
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
