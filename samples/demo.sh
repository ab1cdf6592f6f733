#!/usr/bin/env bash
# Installs what is missing, builds Mote, runs both engines, and leaves results and pictures in
# build/demo.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scripts/install-packages.sh
if [[ -f build/CMakeCache.txt ]]; then
    scripts/build.sh
else
    scripts/build.sh -DMOTE_TESTS=OFF
fi

results=build/demo
mkdir -p $results

# ParaView needs a display to draw on, and a private one works on any machine. It must not reset
# between ParaView's connections.
paraview_script() {
    PV_PLUGIN_PATH=$PWD/build/plugins xvfb-run --auto-servernum --server-args=-noreset \
        pvpython --disable-registry "$@"
}

echo
echo "Neutron transport: the C5G7 reactor core, whose published k is 1.18655"
paraview_script samples/c5g7/render.py $results/c5g7.png

echo
echo "PIV: the wake of a cylinder"
build/bin/wake_record $results/wake 12
build/bin/mote piv $results/wake/frames --mask $results/wake/mask.png \
    --scale 0.1 --length-unit mm --dt 0.048 -o $results/wake.pvd
paraview_script samples/wake/render.py $results/wake $results/wake.png

cat <<END

Pictures:
    $PWD/$results/c5g7.png
    $PWD/$results/wake.png
To explore, open samples/c5g7/model.xml or $results/wake.pvd in:
    PV_PLUGIN_PATH=build/plugins paraview
END
