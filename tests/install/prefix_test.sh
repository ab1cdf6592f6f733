#!/usr/bin/env bash
# Installs a build, moves the install, and uses it. Usage: prefix_test.sh CMAKE BUILD PART...
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" --install "$2" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$scratch/moved"
search_paths=$(find "$scratch/moved" -type f -exec objdump -p {} + 2>/dev/null | grep PATH || true)
if grep -F "$2" <<<"$search_paths"; then
    echo "The install still looks into the build tree."
    exit 1
fi
libraries=$(dirname "$(find "$scratch/moved" -name libmote.so)")
PATH=$scratch/moved/bin:$PATH PKG_CONFIG_PATH=$libraries/pkgconfig \
    PV_PLUGIN_PATH=$libraries/mote/plugins "$(dirname "${BASH_SOURCE[0]}")/use.sh" "${@:3}"
