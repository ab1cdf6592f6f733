#!/usr/bin/env python3
"""Installs the peers, times both engines beside them, and prints the table of docs/speed.md.

Needs a finished build, MOTE_TEST_DATA, and micromamba, mamba or conda for OpenMC. The peers go
into build/peers. It takes about ten minutes; the exit status is 1 if a target is missed.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parents[1] / "build"
CONDA_PACKAGES = ["openmc=0.16.0=nodagmc_nompi_*", "python=3.13"]
PIP_PACKAGES = ["openpiv", "dpivsoft", "h5py", "matplotlib"]


def install_peers(peers):
    if not (peers / "openmc/bin/openmc").exists():
        conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
        if not conda:
            sys.exit("OpenMC comes from conda-forge: install micromamba, mamba or conda")
        create = [conda, "create", "-qy", "-p", peers / "openmc", "-c", "conda-forge"]
        subprocess.run([*create, *CONDA_PACKAGES], stdout=sys.stderr, check=True)
    if not (peers / "piv/bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", peers / "piv"], check=True)
    subprocess.run([peers / "piv/bin/pip", "install", "-q", *PIP_PACKAGES], check=True)


def measure(options):
    import transport
    from speed_table import Row, instruction_sets, plot_rows, print_rows

    def piv_rows():
        """In a process of its own, which holds itself and the peers to one core."""
        with tempfile.TemporaryDirectory() as temporary:
            path = Path(temporary) / "rows.json"
            command = [sys.executable, BENCH / "piv.py", options.mote, "--json", path]
            subprocess.run(command, stdout=sys.stderr, check=False)
            yield from (Row(**row) for row in json.loads(path.read_text()))

    openmc = options.peers / "openmc/bin/openmc"
    programs = transport.Programs(options.mote, openmc, instruction_sets(options.mote))
    rows = print_rows(itertools.chain(transport.rows(programs), piv_rows()))
    plot_rows(rows, options.plot)
    return not all(row.is_met for row in rows)


def main():
    def path(text):
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mote", type=path, default=BUILD / "bin/mote")
    parser.add_argument("--peers", type=path, default=BUILD / "peers", metavar="FOLDER")
    parser.add_argument("--plot", type=path, default=BUILD / "speed.png", metavar="FILE")
    options = parser.parse_args()
    if "MOTE_TEST_DATA" not in os.environ:
        parser.error("set MOTE_TEST_DATA to the folder that holds transport/ and piv/")
    if Path(sys.prefix) == options.peers / "piv":
        return measure(options)
    install_peers(options.peers)
    return subprocess.call([options.peers / "piv/bin/python", __file__, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
