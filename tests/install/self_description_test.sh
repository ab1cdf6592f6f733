#!/usr/bin/env bash
# The manual page and completion know what help knows. Usage: self_description_test.sh MOTE
set -euo pipefail
mote=$1
# shellcheck source=/dev/null
source <("$mote" completion bash)

fail() {
    echo "$*"
    exit 1
}

# Completes the last of the words after `mote`, as bash would ask.
completions() {
    COMP_WORDS=(mote "$@") COMP_CWORD=$#
    _mote mote "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}

expect() {
    local found
    found=$(completions "${@:2}")
    [[ $found == "$1" ]] || fail "mote ${*:2} completes to '$found', not '$1'"
}

expect 'transport trace' tra
expect reduce_sum trace r
expect '--local --lanes' trace invert --l
expect 'step frame chapter' trace invert --advance ''
expect chapter trace invert --advance = c
expect '' piv frames --mask '' # left to the shell's own completion of files

manual=$("$mote" manual | sed 's/\\&//g; s/\\-/-/g')
zsh=$("$mote" completion zsh)
checked=0
for command in $("$mote" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    section=$(sed -n "/^\.SS mote $command\\b/,/^\.S[SH]/p" <<<"$manual")
    offered=" $(completions "$command" --) "
    for option in $("$mote" "$command" --help | grep -oP '^  (-o, )?\K--[a-z0-9-]+'); do
        [[ $section == *"\\fB$option\\fI"* ]] || fail "the manual lacks $command $option"
        [[ $offered == *" $option "* ]] || fail "bash does not complete $command $option"
        [[ $zsh == *"'*$option"[=[]* ]] || fail "zsh does not complete $command $option"
        checked=$((checked + 1))
    done
done
((checked > 50)) || fail "only $checked options were found in the help"
