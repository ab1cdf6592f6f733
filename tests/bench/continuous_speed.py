#!/usr/bin/env python3
"""Time continuous-energy runs beside OpenMC's on one thread each, with the models' tallies on.

Times are CPU seconds. Set-up is a run of a few histories, and the rate is from what a longer run
takes beyond that. The exit status is 1 if a target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
from transport_models import CASES, ROOT, add

LIBRARY = CASES.parent / "ce/cross_sections.xml"

# Name: OpenMC's histories in a batch, and the least ratio that Mote aims for.
TARGETS = {
    "godiva": (100000, None),
    "pincell": (5000, 5),
    "assembly": (5000, 5),
    "shield-14mev": (40000, 5),
    "fuel-200": (1500, 1),
}
BATCHES, MORE_PARTICLES, FEW_PARTICLES = 4, 5, 50
MOST_MEMORY = 2048
HEAVY = ["Al27", "Fe56", "Zr90", "Pb208", "U233", "U234", "U235", "U238"]


def write_copy(original, name, number, folder):
    """Under another name, with its resonances moved a little, so that no two grids are alike."""
    path = shutil.copyfile(LIBRARY.with_name(f"{original}.h5"), folder / f"{name}.h5")
    with h5py.File(path, "r+") as file:
        file.move(original, name)
        for grid in file[f"{name}/energy"].values():
            energies = grid[()]
            bump = np.maximum(1 - (np.log10(energies) - 2) ** 2 / 4, 0)
            grid[...] = energies * (1 + 1e-4 * number * bump)
    return path


def add_traces(model, folder):
    """Brings the pin cell's fuel to 200 nuclides, and returns the library that has them."""
    listing = ElementTree.parse(LIBRARY).getroot()
    for entry in listing:
        entry.set("path", str(LIBRARY.with_name(entry.get("path"))))
    fuel = model.find("materials/material")
    for number in range(200 - len(fuel.findall("nuclide"))):
        name = f"Sn{100 + number}"
        path = write_copy(HEAVY[number % len(HEAVY)], name, number + 1, folder)
        add(listing, "library", materials=name, path=path, type="neutron")
        add(fuel, "nuclide", name=name, ao=1e-4)
    ElementTree.ElementTree(listing).write(folder / "cross_sections.xml")
    return folder / "cross_sections.xml"


def measure(command, model, library, folder, particles):
    """Returns the CPU seconds and the peak memory in MiB."""
    for name, value in {"particles": particles, "batches": BATCHES, "inactive": 0}.items():
        for setting in model.findall(f"settings/{name}"):
            setting.text = str(value)
    ElementTree.ElementTree(model).write(folder / "model.xml")
    environment = {**os.environ, "OPENMC_CROSS_SECTIONS": str(library)}
    child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{command[0]} failed on {folder.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_program(command, model, library, folder, particles):
    tries = 3 if library == LIBRARY else 1
    setup = min(measure(command, model, library, folder, FEW_PARTICLES)[0] for _ in range(tries))
    whole, memory = measure(command, model, library, folder, particles)
    return BATCHES * (particles - FEW_PARTICLES) / (whole - setup), setup, memory


def time_case(options, name, folder):
    particles, target = TARGETS[name]
    case = "pincell" if name == "fuel-200" else name
    model = ElementTree.parse(CASES / case / "model.xml").getroot()
    library = add_traces(model, folder) if name == "fuel-200" else LIBRARY
    mote = [options.mote, "transport", "model.xml", "-o", "mote.h5", "--quiet", "--threads", "1"]
    theirs = time_program([options.openmc, "-s", "1"], model, library, folder, particles)
    ours = time_program(
        [*mote, "--device", options.device], model, library, folder, MORE_PARTICLES * particles
    )
    ratio = ours[0] / theirs[0]
    print(
        f"{name:14}{theirs[0]:10,.0f}{ours[0]:11,.0f}{ratio:7.1f}{target or '':>7}"
        f"{theirs[1]:9.2f}{ours[1]:7.2f}{theirs[2]:9.0f}{ours[2]:7.0f}",
        flush=True,
    )
    return ratio >= (target or 0) and ours[1] <= theirs[1] and ours[2] < MOST_MEMORY


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--device", default="cpu", help="Mote's instruction set (default cpu)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the models here")
    parser.add_argument("--mote", default=ROOT / "build/bin/mote", help="the command")
    parser.add_argument("--openmc", default="openmc", help="the command")
    options = parser.parse_args()
    for name in ("mote", "openmc"):
        found = shutil.which(getattr(options, name))
        if not found:
            parser.error(f"{getattr(options, name)} was not found; name it with --{name}")
        setattr(options, name, Path(found).absolute())
    if not LIBRARY.exists():
        parser.error(f"{LIBRARY} was not found; set MOTE_TEST_DATA")
    return options


def main():
    options = parse_options()
    print(f"{'':14}{'histories/s':^35}{'set-up, s':^16}{'memory, MiB':^16}")
    print(f"{'':14}    OpenMC       Mote  ratio target   OpenMC   Mote   OpenMC   Mote")
    verdicts = []
    with tempfile.TemporaryDirectory() as temporary:
        for name in options.cases:
            folder = (options.keep or Path(temporary)).absolute() / name
            folder.mkdir(parents=True, exist_ok=True)
            verdicts.append(time_case(options, name, folder))
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
