#!/usr/bin/env bash
# Tries the last commit as a stranger would, in two fresh Debian 12 systems that it makes in FOLDER.
# In one it clones, runs the demo, packs and installs; in the other it installs the packages.
# Needs root, debootstrap and 8 GiB. With CCACHE_DIR set, the build uses that cache.
# Usage: check-install.sh FOLDER [COMMAND...]    A command runs in the first system's clone instead.
set -euo pipefail
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(realpath -m "${1:?usage: check-install.sh FOLDER [COMMAND...]}")
shift

# inside SYSTEM COMMAND...: what it mounts goes with the command.
inside() {
    local root=$work/$1 settings=(HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive)
    local shared=(/dev:/dev /proc:/proc /sys:/sys "$work/archives:/var/cache/apt/archives")
    if [[ ${CCACHE_DIR:-} ]]; then
        shared+=("$CCACHE_DIR:/ccache")
        settings+=(CCACHE_DIR=/ccache CCACHE_BASEDIR=/src CCACHE_NOHASHDIR=1
            CMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache)
    fi
    # shellcheck disable=SC2016
    unshare --mount --propagation private bash -ec '
        for pair in "${@:3:$2}"; do
            mkdir -p "$1${pair##*:}"
            mount --rbind "${pair%:*}" "$1${pair##*:}"
        done
        exec chroot "$1" "${@:$2+3}"' bash "$root" ${#shared[@]} "${shared[@]}" \
        env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin "${settings[@]}" "${@:2}"
}

new_system() {
    mkdir -p "$work/archives"
    if [[ ! -d $work/bare ]]; then
        debootstrap --variant=minbase bookworm "$work/unfinished" >"$work/debootstrap.log"
        mv "$work/unfinished" "$work/bare"
    fi
    rm -rf --one-file-system "${work:?}/$1"
    cp -a "$work/bare" "$work/$1"
    echo force-unsafe-io >"$work/$1/etc/dpkg/dpkg.cfg.d/unsafe-io"
    inside "$1" apt-get update -qq
}

install_in() {
    inside "$1" apt-get install -y -qq --no-install-recommends "${@:2}" >>"$work/apt.log"
}

check_clone() {
    new_system clone
    install_in clone git ${CCACHE_DIR:+ccache}
    git clone --quiet --bare --no-local "$top" "$work/clone/src/mote.git"
    inside clone git clone --quiet file:///src/mote.git /src/mote
    inside clone /src/mote/samples/demo.sh
    inside clone cpack --config /src/mote/build/CPackConfig.cmake
    inside clone cmake --install /src/mote/build --prefix /opt/mote >/dev/null
    cp -r "$work/clone/src/mote/tests/install" "$work/clone/checks"

    echo "== From the clone, installed in /opt/mote"
    rm -rf "$work/checkout"
    mv "$work/clone/src/mote" "$work/checkout"
    inside clone env PATH=/opt/mote/bin:/usr/bin PKG_CONFIG_PATH=/opt/mote/lib/pkgconfig \
        PV_PLUGIN_PATH=/opt/mote/lib/mote/plugins /checks/use.sh command library paraview
    mv "$work/checkout" "$work/clone/src/mote"
}

check_packages() {
    new_system packages
    cp -r "$work/clone/checks" "$work"/clone/src/mote/build/packages/*.deb "$work/packages"
    cd "$work/packages"

    echo "== From the package mote, without ParaView"
    install_in packages ./mote_*.deb
    [[ ! -e usr/bin/pvserver ]]
    inside packages /checks/use.sh command

    echo "== From the package mote-paraview"
    install_in packages ./mote-paraview_*.deb
    inside packages /checks/use.sh paraview

    echo "== From the package mote-dev"
    install_in packages ./mote-dev_*.deb gcc libc6-dev pkgconf
    inside packages /checks/use.sh library

    inside packages dpkg --purge mote-dev mote-paraview mote >/dev/null
    [[ ! -e usr/bin/plugins && ! -e usr/lib/mote ]]
}

if (($#)); then
    inside clone env --chdir=/src/mote "$@"
else
    check_clone
    check_packages
    echo "== Every install works"
fi
