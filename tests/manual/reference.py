#!/usr/bin/env python3
"""Rewrites docs/settings.md from the settings tables. Usage: reference.py build/bin/mote"""

import re
import subprocess
import sys

from pages import TOP

PAGE = TOP / "docs" / "settings.md"
INTRODUCTION = """\
<!-- Written by tests/manual/reference.py from the settings tables. -->

# Settings

A setting has one name everywhere: `--length-unit` on the command line is `length-unit` in
[a PIV settings file](piv.md#settings-files), `length_unit` in [Python](python.md), and
**Length Unit** in ParaView. Options marked † belong to the command alone.

A LIST is numbers separated by commas. A switch is off unless its row says otherwise, and
`--no-NAME` turns it off. `-o` is short for `--output`. The exit status is 0 for success, 1 for a
failed run or bad input, and 2 for bad usage.
"""
COMMAND_ALONE = {"output", "settings", "watch", "settle", "idle", "plan", "report", "timeline"}
COMMAND_ALONE |= {"gpus", "catalyst", "json", "quiet"}


def options_of(mote, command):
    """Name, argument and help of each, from the manual page, which has them unwrapped."""
    manual = subprocess.check_output([mote, "manual"], encoding="utf-8")
    plain = re.sub(r"\\&|\\(?=[-`])", "", manual)
    section = re.search(rf"^\.SS mote {command} .*?^\.S[SH]", plain, re.MULTILINE | re.DOTALL)[0]
    return re.findall(r"^\\fB--(.*)\\fI(.*)\\fR\n(.*)", section, re.MULTILINE)


def table(title, options):
    lines = [f"\n## {title}\n", "| Option | Meaning |", "| --- | --- |"]
    for name, argument, meaning in options:
        mark = " †" if name in COMMAND_ALONE else ""
        cells = f"`--{name}{argument}`{mark}", meaning
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def reference(mote):
    transport, piv = options_of(mote, "transport"), options_of(mote, "piv")
    return (
        INTRODUCTION
        + table("Transport", [option for option in transport if option not in piv])
        + table("PIV", [option for option in piv if option not in transport])
        + table("Both engines", [option for option in transport if option in piv])
    )


if __name__ == "__main__":
    PAGE.write_text(reference(sys.argv[1]), encoding="utf-8")
