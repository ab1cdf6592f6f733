#!/usr/bin/env python3
"""Time Mote beside OpenMC at equal threads, and print ratios of active histories per second.

Both run the same files with the same batch size. Mote runs more active batches, so that its time
is long enough to measure. The exit status is 1 if a target is missed or the values of k disagree.
"""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from transport_models import ROOT, bobbins, c5g7, pebbles, with_cell_tally

# Name: how to make the model, and the least ratio that Mote aims for.
SPEED_CASES = {
    "c5g7-2d": (lambda: c5g7(2), 25),
    "c5g7-3d": (lambda: c5g7(3), None),
    "c5g7-2d-cells": (lambda: with_cell_tally(*c5g7(2)), 20),
    "cones-1000": (lambda: bobbins([5, 5, 5]), 10),
    "cones-1000-cells": (lambda: with_cell_tally(*bobbins([5, 5, 5])), 10),
}
SETUP_CASES = {
    "cones-10000": lambda: bobbins([25, 10, 5]),
    "pebbles-10000": lambda: pebbles([25, 20, 20]),
}
LONGEST_SETUP = 2.0
MORE_BATCHES = 10


def write_model(folder, model, library, **sizes):
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in sizes.items():
        model.find(f"settings/{name}").text = str(value)
    ElementTree.indent(model)
    ElementTree.ElementTree(model).write(folder / "model.xml")
    shutil.copyfile(library, folder / "mgxs.h5")


def run(command, folder):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed on {folder.name}:\n{done.stderr[-1000:]}")
    return done.stdout


def run_mote(options, folder, *more):
    command = [options.mote, "transport", "model.xml", "-o", "mote.h5", "--json", "--quiet"]
    where = ["--device", options.device, "--threads", options.threads]
    return json.loads(run([*command, *where, *more], folder))


def openmc_figures(output, label):
    line = re.search(re.escape(label) + r"\s*=(.*)", output)[1]
    return [float(number) for number in re.findall(r"\d[\d.]*(?:e[-+]\d+)?", line)]


def time_histories(options, folder, make, target):
    particles, inactive, active = (2000, 10, 5) if options.quick else (10000, 20, 15)
    write_model(folder, *make(), particles=particles, inactive=inactive, batches=inactive + active)
    theirs = run([options.openmc, "-s", options.threads], folder)
    ours = run_mote(options, folder, "--batches", inactive + MORE_BATCHES * active)
    their_rate = openmc_figures(theirs, "Calculation Rate (active)")[0]
    our_rate = particles * MORE_BATCHES * active / ours["seconds"]["active"]
    their_k, their_error = openmc_figures(theirs, "Combined k-effective")
    # A few batches give a poor error bar; a history's own spread in k is about 1.
    error = max(their_error, 1 / math.sqrt(particles * active))
    agrees = abs(ours["k"]["mean"] - their_k) < 5 * error
    ratio = our_rate / their_rate
    print(
        f"{folder.name:18}{their_rate:12,.0f}{our_rate:14,.0f}{ratio:8.1f}{target or '':>8}"
        f"{their_k:10.4f}{ours['k']['mean']:9.4f}  {ours['device']}"
        f"{'' if agrees else ', k DISAGREES'}",
        flush=True,
    )
    return agrees and ratio >= (target or 0)


def time_setup(options, folder, make):
    write_model(folder, *make(), particles=100, inactive=0, batches=1)
    theirs = run([options.openmc, "-s", options.threads], folder)
    their_time = openmc_figures(theirs, "Total time for initialization")[0]
    our_time = run_mote(options, folder)["seconds"]["setup"]
    print(f"{folder.name:18}{their_time:12.2f}{our_time:14.2f}{LONGEST_SETUP:16}", flush=True)
    return our_time < LONGEST_SETUP


def parse_options():
    names = [*SPEED_CASES, *SETUP_CASES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--threads", type=int, default=1, help="for both programs (default 1)")
    parser.add_argument("--device", default="cpu", help="Mote's device (default cpu)")
    parser.add_argument("--quick", action="store_true", help="small runs, for rough figures")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the models here")
    parser.add_argument("--mote", default=ROOT / "build/bin/mote", help="the command")
    parser.add_argument("--openmc", default="openmc", help="the command")
    options = parser.parse_args()
    for name in ("mote", "openmc"):
        found = shutil.which(getattr(options, name))
        if not found:
            parser.error(f"{getattr(options, name)} was not found; name it with --{name}")
        setattr(options, name, Path(found).absolute())
    return options


def run_cases(options, top):
    print(f"{'histories/s':18}{'OpenMC':>12}{'Mote':>14}   ratio  target  OpenMC k   Mote k")
    for name, (make, target) in SPEED_CASES.items():
        if name in options.cases:
            yield time_histories(options, top / name, make, target)
    print(f"\n{'set-up, s':18}{'OpenMC':>12}{'Mote':>14}{'target':>16}")
    for name, make in SETUP_CASES.items():
        if name in options.cases:
            yield time_setup(options, top / name, make)


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as temporary:
        return False in list(run_cases(options, options.keep or Path(temporary)))


if __name__ == "__main__":
    sys.exit(main())
