#!/usr/bin/env bash
# Uses the Mote on the PATH as a newcomer would, in an empty folder.
# Usage: use.sh PART...    where a part is command, library or paraview
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=$(dirname "$(dirname "$(realpath "$(command -v mote)")")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
model=$prefix/share/doc/mote/samples/c5g7/model.xml

# expect NAME VALUE TOLERANCE: reads the number from standard input.
expect() {
    awk -v name="$1" -v value="$2" -v tolerance="$3" '
        { print name " = " $1; is_near = ($1 - value) ^ 2 < tolerance ^ 2 }
        END { exit !is_near }'
}

# Particles that move 3 pixels to the right.
for frame in 0 1; do
    awk -v shift=$((3 * frame)) 'BEGIN {
        srand(1)
        for (i = 0; i < 600; i++) {
            x = int(128 * rand()) + shift; y = int(128 * rand())
            for (dx = -1; dx <= 1; dx++)
                for (dy = -1; dy <= 1; dy++)
                    grey[x + dx, y + dy] += 100 / 2 ^ (dx * dx + dy * dy)
        }
        printf "P5 128 128 255\n"
        for (y = 0; y < 128; y++)
            for (x = 0; x < 128; x++)
                printf "%c", (grey[x, y] < 126 ? 1 + grey[x, y] : 127)
    }' >frame$frame.pgm
done

# The published k of C5G7 is 1.18655; this short run is good to about 0.003.
use_command() {
    mote transport "$model" --particles 4000 --batches 60 --inactive 30 --quiet --json -o flux.vti |
        tr -d ' \n' | grep -oP '"k":\{"mean":\K[0-9.]+' | expect "mote transport: k" 1.18655 0.015
    mote piv frame0.pgm frame1.pgm --quiet -o flow.csv >/dev/null
    awk -F, 'NR > 1 { sum += $3 } END { print sum / (NR - 1) }' flow.csv | expect "mote piv: u" 3 0.1
    zgrep -q 'SS mote transport' "$prefix"/share/man/man1/mote.1*
    grep -q -e --particles "$prefix/share/bash-completion/completions/mote"
    grep -q -e --particles "$prefix"/share/zsh/*/_mote
}

use_library() {
    local header libraries
    libraries=$(pkg-config --variable=libdir mote)
    for header in "$prefix"/include/mote/*.h; do
        [[ $header == */mpi.h ]] || echo "#include <mote/${header##*/}>"
    done >main.c
    echo 'int puts(const char *); int main(void) { return puts(mote_version()) < 0; }' >>main.c
    # shellcheck disable=SC2046
    cc -std=c11 -Wall -Werror main.c $(pkg-config --cflags --libs mote) -Wl,-rpath,"$libraries"
    [[ $(./a.out) == "$(pkg-config --modversion mote)" ]]
    echo "pkg-config: built against Mote $(./a.out)"
}

use_paraview() {
    pvpython --disable-registry "$here/use_plugin.py" "$model" frame0.pgm frame1.pgm >printed
    sed -n 's/^k //p' printed | expect "pvpython MoteTransport: k" 1.18655 0.015
    sed -n 's/^u //p' printed | expect "pvpython MotePIV: u" 3 0.1
}

for part; do
    "use_$part"
done
