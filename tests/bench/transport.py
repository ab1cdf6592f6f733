#!/usr/bin/env python3
"""Times transport beside OpenMC, in turns and at equal threads. speed.py runs this with the rest.

The exit status is 1 if a target is missed.
"""

import math
import statistics
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from speed_table import Row, instruction_sets, print_rows
from transport_models import bobbins, reference, with_cell_tally, with_flux_mesh
from transport_runs import parser_for, run_mote, run_openmc, write_model

REPEATS = 5
BY_SURFACES = ("--tracking", "surface")


@dataclass
class Race:
    """Both programs follow batches of one size. Mote runs more, to have a time worth measuring."""

    work: str
    model: tuple
    target: float | None
    particles: int
    batches: int
    more_batches: int
    inactive: int = 1
    options: tuple = ()

    def __call__(self, programs, folder):
        inactive = self.inactive
        sizes = {"particles": self.particles, "inactive": inactive}
        write_model(folder, *self.model, **sizes, batches=inactive + self.batches)
        histories = self.particles * self.batches
        longer = ["--batches", inactive + self.batches * self.more_batches, *self.options]
        theirs, ours = programs.in_turns(folder, folder, longer)
        for device, timing in ours.items():
            # A history's own spread in k is about 1; the source has not settled, and adds more.
            if theirs.k and abs(timing.k - theirs.k) > 0.02 + 5 / math.sqrt(histories):
                sys.exit(f"{self.work}: k is {timing.k}, but OpenMC's is {theirs.k}")
            rates = histories * self.more_batches / timing.active, histories / theirs.active
            yield Row(self.work, "OpenMC", "histories/s", device, *rates, self.target)


@dataclass
class Programs:
    mote: Path
    openmc: Path
    devices: list
    threads: int = 1
    repeats: int = REPEATS

    def in_turns(self, their_folder, our_folder, options=()):
        """Returns OpenMC's run of median time, and Mote's on each device."""
        theirs, ours = [], {device: [] for device in self.devices}
        for _ in range(self.repeats):
            theirs.append(run_openmc(self.openmc, their_folder, self.threads))
            for device, runs in ours.items():
                runs.append(
                    run_mote(self.mote, our_folder, *options, device=device, threads=self.threads)
                )
        return median_run(theirs), {device: median_run(runs) for device, runs in ours.items()}


def median_run(runs):
    return sorted(runs, key=lambda run: run.active)[len(runs) // 2]


def mean_and_variance(statepoint):
    with h5py.File(statepoint) as file:
        tally = file["tallies/tally 1"]
        count, sums = tally["n_realizations"][()], tally["results"][:, 0, :]
    mean = sums[:, 0] / count
    return mean, (sums[:, 1] / count - mean**2) / (count - 1)


def fuel_bins(bins):
    """C5G7's fuel assemblies fill two thirds of each axis, counted from the reflecting corner."""
    near = np.arange(bins) < 2 * bins // 3
    return (near[:, None, None] & near[None, ::-1, None] & near[None, None, :]).ravel()


def fine_mesh(programs, folder):
    """The figure of merit is 1 / (relative variance x time), and so does not depend on the size of
    a batch, but for work done once a batch. OpenMC's time leaves that out, so its batches can be
    small enough to repeat."""
    bins, batches = 200, 3
    model = with_flux_mesh(*reference("c5g7-3d"), bins)
    write_model(folder / "openmc", *model, particles=25_000, inactive=1, batches=1 + batches)
    write_model(folder / "mote", *model, particles=1_000_000, inactive=1, batches=1 + batches)
    theirs, ours = programs.in_turns(folder / "openmc", folder / "mote")
    fuel = fuel_bins(bins)
    flux, our_variance = mean_and_variance(folder / "mote/mote.h5")
    _, their_variance = mean_and_variance(folder / f"openmc/statepoint.{1 + batches}.h5")

    def merit(variance, timing):
        return 1 / (np.median(variance[fuel] / flux[fuel] ** 2) * timing.active)

    for device, timing in ours.items():
        merits = merit(our_variance, timing), merit(their_variance, theirs)
        yield Row("C5G7 3-D, 200³ mesh", "OpenMC", "figure of merit, 1/s", device, *merits, 30)


def two_threads(programs, folder):
    particles, batches = 100_000, 10
    write_model(folder, *reference("c5g7-2d"), particles=particles, inactive=0, batches=batches)
    for device in programs.devices:
        one = partial(run_mote, programs.mote, folder, device=device)
        times = [(one(threads=2).active, one(threads=1).active) for _ in range(programs.repeats)]
        rates = [particles * batches / statistics.median(each) for each in zip(*times, strict=True)]
        yield Row("C5G7 2-D, two threads", "one thread", "histories/s", device, *rates, 1.85, False)


def race(work, make, *sizes, **more):
    return lambda programs, folder: Race(work, make(), *sizes, **more)(programs, folder)


def named(name):
    return partial(reference, name)


CASES = {
    "c5g7-2d": race("C5G7 2-D", named("c5g7-2d"), 50, 10_000, 3, 30),
    "c5g7-3d": race("C5G7 3-D", named("c5g7-3d"), 50, 10_000, 3, 30),
    "c5g7-small": race("C5G7 2-D, 1,000 a batch", named("c5g7-2d"), None, 1000, 30, 30),
    "c5g7-mesh": fine_mesh,
    "c5g7-surfaces": race(
        "C5G7 2-D by surfaces", named("c5g7-2d"), 25, 10_000, 3, 12, options=BY_SURFACES
    ),
    "c5g7-cells": race(
        "C5G7 2-D, a cell tally alone",
        lambda: with_cell_tally(*reference("c5g7-2d")),
        20,
        10_000,
        3,
        12,
    ),
    "cones": race("1,000 cells of cones", lambda: bobbins([5] * 3), 10, 10_000, 3, 15),
    "cones-cells": race(
        "1,000 cells, a cell tally", lambda: with_cell_tally(*bobbins([5] * 3)), 10, 10_000, 3, 10
    ),
    "pincell": race("pincell", named("pincell"), 8, 5000, 3, 5),
    "assembly": race("assembly", named("assembly"), 8, 5000, 3, 5),
    "hex-lattice": race("hex-lattice", named("hex-lattice"), 8, 5000, 3, 5),
    "godiva": race("godiva", named("godiva"), 6, 20_000, 15, 8, inactive=8),
    "shield-14mev": race("shield-14mev", named("shield-14mev"), 6, 50_000, 2, 8, inactive=0),
    "threads": two_threads,
}


def rows(programs, cases=CASES, keep=None):
    with tempfile.TemporaryDirectory() as temporary:
        for name in cases:
            yield from CASES[name](programs, (keep or Path(temporary)).absolute() / name)


def main():
    parser = parser_for(__doc__, CASES)
    parser.add_argument("--threads", type=int, default=1, help="for both programs (default 1)")
    parser.add_argument("--devices", nargs="+", help="Mote's (default: each instruction set)")
    parser.add_argument("--repeats", type=int, default=REPEATS)
    options = parser.parse_args()
    devices = options.devices or instruction_sets(options.mote)
    programs = Programs(options.mote, options.openmc, devices, options.threads, options.repeats)
    return not all(row.is_met for row in print_rows(rows(programs, options.cases, options.keep)))


if __name__ == "__main__":
    sys.exit(main())
