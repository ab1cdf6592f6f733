#!/usr/bin/env python3
"""Time Mote beside OpenMC at equal threads, and print ratios of active histories per second.

Both run the same files with the same batch size. Mote runs more active batches, so that its time
is long enough to measure. The exit status is 1 if a target is missed or the answers disagree.
"""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from transport_models import (
    LIBRARY,
    ROOT,
    bobbins,
    burnt_pin,
    c5g7,
    continuous,
    pebbles,
    with_cell_tally,
)

# Name: how to make the model, and the least ratio that Mote aims for.
SPEED_CASES = {
    "c5g7-2d": (lambda: c5g7(2), 25),
    "c5g7-3d": (lambda: c5g7(3), None),
    "c5g7-2d-cells": (lambda: with_cell_tally(*c5g7(2)), 20),
    "cones-1000": (lambda: bobbins([5, 5, 5]), 10),
    "cones-1000-cells": (lambda: with_cell_tally(*bobbins([5, 5, 5])), 10),
}
# Name: how to make the model in a folder, the least ratio, and the particles in a batch.
CONTINUOUS_CASES = {
    "pincell": (lambda _: continuous("pincell"), 5, 5000),
    "assembly": (lambda _: continuous("assembly"), 5, 5000),
    "shield-14mev": (lambda _: continuous("shield-14mev"), 5, 50000),
    "fuel-200": (lambda folder: burnt_pin(folder / "library"), 1, 5000),
}
MOST_MEBIBYTES = 2048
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
    if library.suffix == ".xml":
        model.find("materials").insert(0, ElementTree.Element("cross_sections"))
        model.find("materials/cross_sections").text = str(library.absolute())
    else:
        shutil.copyfile(library, folder / "mgxs.h5")
    ElementTree.indent(model)
    ElementTree.ElementTree(model).write(folder / "model.xml")


def run(command, folder):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed on {folder.name}:\n{done.stderr[-1000:]}")
    return done.stdout


def run_measured(command, folder):
    """Returns the output, and the most memory that the program held, in MiB."""
    with (folder / "output").open("w+") as output:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on {folder.name}")
    return (folder / "output").read_text(), usage.ru_maxrss / 1024


def mote_command(options, *more):
    command = [options.mote, "transport", "model.xml", "-o", "mote.h5", "--json", "--quiet"]
    where = ["--device", options.device, "--threads", options.threads]
    return [*command, *where, *more]


def run_mote(options, folder, *more):
    return json.loads(run(mote_command(options, *more), folder))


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


def time_continuous(options, folder, make, target, particles):
    model, library = make(folder)
    is_eigenvalue = model.find("settings/inactive") is not None
    inactive, active = 2 * is_eigenvalue, 2 if options.quick or target == 1 else 8
    sizes = {"inactive": inactive} if is_eigenvalue else {}
    write_model(folder, model, library, particles=particles, batches=inactive + active, **sizes)
    theirs, their_memory = run_measured([options.openmc, "-s", options.threads], folder)
    longer = mote_command(options, "--batches", inactive + MORE_BATCHES // 2 * active)
    output, our_memory = run_measured(longer, folder)
    ours = json.loads(output)
    their_rate = openmc_figures(theirs, "Calculation Rate (active)")[0]
    our_rate = ours["active_histories"] / ours["seconds"]["active"]
    their_setup = openmc_figures(theirs, "Total time for initialization")[0]
    label, key = (
        ("k-effective (Collision)", "k") if is_eigenvalue else ("Leakage Fraction", "leakage")
    )
    difference = ours[key]["mean"] - openmc_figures(theirs, label)[0]
    agrees = abs(difference) < 6 / math.sqrt(particles * active)
    print(
        f"{folder.name:18}{their_rate:12,.0f}{our_rate:14,.0f}{our_rate / their_rate:8.1f}{target:8}"
        f"{their_setup:10.2f}{ours['seconds']['setup']:7.2f}{their_memory:12.0f}{our_memory:6.0f}"
        f"{'' if agrees else f'  {key} DISAGREES'}",
        flush=True,
    )
    is_lean = ours["seconds"]["setup"] <= their_setup and our_memory < MOST_MEBIBYTES
    return agrees and is_lean and our_rate >= target * their_rate


def time_setup(options, folder, make):
    write_model(folder, *make(), particles=100, inactive=0, batches=1)
    theirs = run([options.openmc, "-s", options.threads], folder)
    their_time = openmc_figures(theirs, "Total time for initialization")[0]
    our_time = run_mote(options, folder)["seconds"]["setup"]
    print(f"{folder.name:18}{their_time:12.2f}{our_time:14.2f}{LONGEST_SETUP:16}", flush=True)
    return our_time < LONGEST_SETUP


def parse_options():
    names = [*SPEED_CASES, *CONTINUOUS_CASES, *SETUP_CASES]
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
    print(f"\n{'continuous energy':18}{'OpenMC':>12}{'Mote':>14}   ratio  target", end="")
    print(f"{'set-up, s':>17}{'memory, MiB':>18}")
    for name, case in CONTINUOUS_CASES.items():
        if name in options.cases and not LIBRARY.exists():
            print(f"{name:18}skipped: {LIBRARY} is missing")
        elif name in options.cases:
            yield time_continuous(options, top / name, *case)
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
