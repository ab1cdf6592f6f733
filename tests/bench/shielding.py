#!/usr/bin/env python3
"""Compare generated weight windows with analog tracking through a thick slab.

Neutrons enter one face with a cosine distribution. The exact transmission comes from discrete
ordinates, solved in closed form. The exit status is 1 if a result is biased or a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SCATTERING = 0.8  # of a total cross section of 1/cm
LEAST_GAIN = 100

LIBRARY = f"""edges = [2.0e7, 0.0]
[shield]
total = [1.0]
absorption = [{1 - SCATTERING}]
scatter = [[{SCATTERING}]]
"""

MODEL = """<model>
<materials><cross_sections>mgxs.h5</cross_sections>
  <material id="1"><density value="1" units="macro"/><macroscopic name="shield"/></material>
</materials>
<geometry>
  <surface id="1" type="x-plane" coeffs="0" boundary="vacuum"/>
  <surface id="2" type="x-plane" coeffs="{thickness}" boundary="vacuum"/>
  <cell id="1" material="1" region="1 -2"/>
</geometry>
<settings><run_mode>fixed source</run_mode><energy_mode>multi-group</energy_mode>
  <particles>20000</particles><batches>50</batches>
  <source><space type="point" parameters="0 0 0"/>
    <angle type="mu-phi" reference_uvw="1 0 0" reference_vwu="0 1 0">
      <mu type="powerlaw" parameters="0 1 1"/></angle></source>
  <mesh id="1" dimension="{thickness}" lower_left="0" upper_right="{thickness}"/>
  <weight_window_generators><weight_windows_generator><mesh>1</mesh>
  </weight_windows_generator></weight_window_generators>
</settings>
<tallies><filter id="1" type="surface" bins="2"/><tally id="1" filters="1" scores="current"/>
</tallies></model>"""


def exact_transmission(thickness, order=48):
    """Each mode is scaled to the face where it is largest, so that 1e-15 keeps its digits."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    half, weights = (nodes + 1) / 2, np.tile(weights / 2, 2)
    mu = np.concatenate([half, -half])
    rates, modes = np.linalg.eig((SCATTERING / 2 * weights - np.eye(2 * order)) / mu[:, None])
    rates, modes = rates.real, modes.real
    near = modes * np.exp(-np.maximum(rates, 0) * thickness)
    far = modes * np.exp(np.minimum(rates, 0) * thickness)
    falls = rates < 0
    # The far face reflects what arrives by a share too small to change the near one's answer.
    entering = np.linalg.solve(near[:order][:, falls], np.full(order, 2.0))
    arriving = far[:, falls] @ entering
    leaving = arriving - far[:, ~falls] @ np.linalg.solve(far[order:][:, ~falls], arriving[order:])
    return float((weights * mu * leaving)[:order].sum())


def run_mote(mote, folder, windows):
    command = [mote, "transport", folder, "-o", folder / "out.csv"]
    more = ["--weight-windows", windows, "--no-flux-mesh", "--threads", "1", "--json", "--quiet"]
    done = subprocess.run([*command, *more], capture_output=True, text=True, check=True)
    table = np.genfromtxt(folder / "out.csv", delimiter=",", names=True, dtype=None)
    return json.loads(done.stdout), table


def compare(mote, folder, thickness):
    (folder / "model.xml").write_text(MODEL.format(thickness=thickness))
    exact = exact_transmission(thickness)
    analog, _ = run_mote(mote, folder, "off")
    windowed, table = run_mote(mote, folder, "model")
    mean, std_dev = float(table["mean"]), float(table["std_dev"])
    # An analog history gets through or not, so its relative variance is 1 / transmission.
    analog_merit = exact * analog["histories"] / analog["seconds"]["active"]
    gain = (mean / std_dev) ** 2 / sum(windowed["seconds"].values()) / analog_merit
    print(f"{thickness:6}{exact:13.4e}{mean:13.4e} +- {std_dev:7.1e}{gain:13.3g}{LEAST_GAIN:8}")
    return abs(mean - exact) < 4 * std_dev and gain >= LEAST_GAIN


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mote", default=ROOT / "build/bin/mote", help="the command")
    mote = parser.parse_args().mote
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "library.toml").write_text(LIBRARY)
        writer = ROOT / "samples/write_library.py"
        subprocess.run([sys.executable, writer, folder / "library.toml"], check=True)
        print(f"{'cm':>6}{'exact':>13}{'windows':>13}{'gain in merit':>24}{'target':>8}")
        results = [compare(mote, folder, thickness) for thickness in (26, 49)]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
