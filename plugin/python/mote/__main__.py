"""Starts the mote command that came with the package."""

import os
import signal
import sys

from ._library import FOLDER


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(FOLDER / "bin" / "mote", ["mote", *sys.argv[1:]])


if __name__ == "__main__":
    main()
