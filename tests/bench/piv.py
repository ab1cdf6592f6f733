#!/usr/bin/env python3
"""Times `mote piv` beside OpenPIV and DPIVSoft, from disk, and on two threads.

Needs MOTE_TEST_DATA, two cores, and a Python with the peers (pip install openpiv dpivsoft). Every
figure is a median of five. The exit status is 1 if a target is missed.
"""

import argparse
import dataclasses
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed_table import Row, instruction_sets, print_rows

REPEATS = 5
SHORT_RUN, LONG_RUN = 20, 200  # pairs
UNIT = "pairs/s"
THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "POCL_MAX_PTHREAD_COUNT",
    "POCL_CPU_MAX_CU_COUNT",
)
# For each of the tunings in peer.py: the work, Mote's options and the target.
CONTESTS = {
    "plain": ("PIV, windows 64, 32, 32", ["--windows", "64,32,32"], 25),
    "standard": ("PIV, `standard`", ["--preset", "standard"], 30),
    "fine": ("PIV, `fine`", ["--preset", "fine"], 30),
}


def on_cores(count):
    """Options for subprocess that hold a program, with all its threads, to that many cores."""
    cores = sorted(os.sched_getaffinity(0))[:count]
    if len(cores) < count:
        raise SystemExit(f"this benchmark needs {count} cores")
    return {
        "preexec_fn": lambda: os.sched_setaffinity(0, cores),
        "env": os.environ | dict.fromkeys(THREAD_VARIABLES, str(count)),
    }


class Bench:
    """A synthetic pair of TIFF files in `folder`, and the programs that measure it."""

    def __init__(self, mote, python, folder, side=1024, bits=8):
        self.mote, self.python, self.side = mote, python, side
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.frames = [self.folder / "a.tif", self.folder / "b.tif"]
        self.ask_python("draw", self.folder, side, bits)

    def ask_python(self, *words):
        command = [self.python, "-B", Path(__file__).with_name("piv_peers.py"), *map(str, words)]
        options = on_cores(1)
        options["env"]["PYTHONPATH"] = Path(os.environ["MOTE_TEST_DATA"], "piv")
        return json.loads(subprocess.check_output(command, **options).splitlines()[-1])

    def recording(self, pairs):
        """A folder that holds the pair many times over."""
        folder = self.folder / f"recording{pairs}"
        if not folder.exists():
            folder.mkdir()
            for index in range(pairs):
                for frame in self.frames:
                    (folder / f"{index}{frame.name}").hardlink_to(frame)
        return folder

    def command(self, pairs, options, device, threads=1):
        inputs = self.frames if pairs == 1 else [self.recording(pairs)]
        output = self.folder / ("single.vti" if pairs == 1 else f"series{pairs}.pvd")
        where = ["--device", device, "--threads", str(threads), "-o", output]
        return [self.mote, "piv", *inputs, *options, *where, "--json", "--quiet"]

    def run(self, pairs, options, device, threads=1, cores=None):
        """Returns the seconds for each pair: of computing, and of the whole process."""
        command = self.command(pairs, options, device, threads)
        start = time.perf_counter()
        report = subprocess.check_output(command, **on_cores(cores or threads))
        whole = time.perf_counter() - start
        return {"compute": json.loads(report)["seconds"]["compute"] / pairs, "whole": whole / pairs}

    def error(self, options):
        table = self.folder / "vectors.csv"
        command = [self.mote, "piv", *self.frames, *options, "--quiet", "-o", table]
        subprocess.run(command, check=True)
        return self.ask_python("score", table, self.side)


def median_rates(*runs):
    """Takes the runs in turn, so that all see the same machine. Returns pairs a second."""
    rounds = [[run() for run in runs] for _ in range(REPEATS)]
    return [
        {key: 1 / statistics.median(times[key] for times in repeats) for key in repeats[0]}
        for repeats in zip(*rounds, strict=True)
    ]


def peer_rows(bench, devices, tuning):
    """The peers compute from memory. Mote's reader and writer share its core meanwhile."""
    work, options, target = CONTESTS[tuning]
    peers = {"OpenPIV": bench.ask_python("openpiv", bench.folder, tuning)}
    if tuning == "plain":
        peers["DPIVSoft"] = bench.ask_python("dpivsoft", bench.folder)
    error = bench.error(options)
    print(f"{work}: Mote's error is {error:.4f} px; {peers}", file=sys.stderr)
    if any(error > peer["error"] for peer in peers.values()):
        raise SystemExit(f"{work}: Mote is less accurate than a peer, so times do not compare")
    fastest = min(peers, key=lambda name: peers[name]["seconds"])
    for device in devices:
        (rates,) = median_rates(lambda d=device: bench.run(SHORT_RUN, options, d))
        theirs = 1 / peers[fastest]["seconds"]
        yield Row(work, fastest, UNIT, device, rates["compute"], theirs, target)


def own_rows(bench, device):
    def row(work, against, ours, theirs, target=None):
        return Row(work, against, UNIT, device, ours, theirs, target, is_against_peer=False)

    # With a core to spare for reading and writing, computing is timed undisturbed.
    alone, from_disk, single = median_rates(
        lambda: bench.run(SHORT_RUN, [], device, cores=2),
        lambda: bench.run(LONG_RUN, [], device),
        lambda: bench.run(1, [], device),
    )
    work = f"PIV, {LONG_RUN} TIFF pairs from disk to `.vti`"
    yield row(work, "computing alone", from_disk["whole"], alone["compute"], 1 / 1.2)
    work = "PIV, one pair from the command line"
    yield row(work, "its own computing", single["whole"], single["compute"])

    fast = ["--preset", "fast"]
    one, two = median_rates(
        lambda: bench.run(LONG_RUN // 4, fast, device),
        lambda: bench.run(LONG_RUN // 2, fast, device, threads=2),
    )
    yield row("PIV, `fast` on two cores", "the aim", two["compute"], 100)
    yield row("PIV, `fast` on two threads", "one thread", two["compute"], one["compute"], 1.85)


def rows(mote, peer_python, side=1024):
    """Yields each Row as it is measured."""
    devices = instruction_sets(mote)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(mote, peer_python, folder, side)
        for tuning in CONTESTS:
            yield from peer_rows(bench, devices, tuning)
        for device in devices:
            yield from own_rows(bench, device)


def parse_arguments(description, add_options=None):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("mote", type=Path)
    parser.add_argument("--python", default=sys.executable, help="the peers' Python")
    if add_options:
        add_options(parser)
    arguments = parser.parse_args()
    if "MOTE_TEST_DATA" not in os.environ:
        parser.error("set MOTE_TEST_DATA to the folder that holds piv/")
    return arguments


def main():
    def add_options(parser):
        parser.add_argument("--json", type=Path, metavar="FILE", help="also write the rows here")
        parser.add_argument("--side", type=int, default=1024, choices=(256, 512, 1024), help="px")

    arguments = parse_arguments(__doc__, add_options)
    measured = print_rows(rows(arguments.mote, arguments.python, arguments.side))
    if arguments.json:
        arguments.json.write_text(json.dumps([dataclasses.asdict(row) for row in measured]))
    return int(not all(row.is_met for row in measured))


if __name__ == "__main__":
    sys.exit(main())
