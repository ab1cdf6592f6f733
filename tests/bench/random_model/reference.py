"""OpenMC's answers for a random model, computed once and kept in the model's folder."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openmc
import openmc.lib

from .model import write_model

POINTS = 2000


def environment(folder):
    return {**os.environ, "OPENMC_MG_CROSS_SECTIONS": str(folder / "mgxs.h5")}


def locate_points(folder):
    """Rows of cell id, instance and material id; -1 outside the geometry and for void."""
    os.chdir(folder)
    os.environ.update(environment(folder))
    openmc.lib.init(["-s", "1"], output=False)
    rows = []
    for point in np.loadtxt("points.txt"):
        try:
            cell, instance = openmc.lib.find_cell(point)
        except openmc.exceptions.GeometryError:
            rows.append((-1, -1, -1))
            continue
        material = openmc.lib.find_material(point)
        rows.append((cell.id, instance, material.id if material else -1))
    np.savetxt("located.txt", rows, fmt="%d")


def run_openmc(folder):
    """Returns OpenMC's complaint, if it has one."""
    program = shutil.which("openmc", path=Path(sys.executable).parent) or "openmc"
    run = subprocess.run(
        [program, "-s", "1"], cwd=folder, env=environment(folder), capture_output=True, text=True
    )
    if run.returncode:
        return " ".join(run.stderr.split())[-200:] or f"exit status {run.returncode}"
    next(folder.glob("statepoint.*.h5")).rename(folder / "openmc.h5")
    # OpenMC's library holds one model for the life of its process.
    child = multiprocessing.get_context("fork").Process(target=locate_points, args=[folder])
    child.start()
    child.join()
    return "point location failed" if child.exitcode else None


def prepare(seed, folder):
    """Returns the features offered and used, and OpenMC's complaint."""
    record = folder / "record.json"
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        rng, box = write_model(seed, folder)
        points = np.random.default_rng(seed).uniform(*box, (POINTS, 3))
        np.savetxt(folder / "points.txt", points.astype(np.float32), fmt="%.17g")
        facts = {"offered": sorted(rng.offered), "used": sorted(rng.used)}
        record.write_text(json.dumps({**facts, "complaint": run_openmc(folder)}))
    return json.loads(record.read_text())
