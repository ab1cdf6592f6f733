"""Runs C5G7 at several densities of its moderator, and plots k. The model is read only once.

PV_PLUGIN_PATH=build/plugins pvbatch samples/c5g7/sweep.py sweep.png
"""

import argparse
import csv
from pathlib import Path
from typing import Any

from paraview import simple

DENSITIES = [0.4, 0.6, 0.8, 1.0, 1.2, 1.4]  # times the benchmark's


def estimate_k(core: Any, density: float) -> tuple[float, float]:
    core.Densities = ["moderator", str(density)]
    core.UpdatePipeline()
    k = core.FieldData["k"]
    return k.GetRange(0)[0], k.GetRange(1)[0]


def plot(table: Path, picture: Path) -> None:
    view = simple.CreateView("XYChartView", ViewSize=[800, 500], ShowLegend=0)
    view.BottomAxisTitle, view.LeftAxisTitle = "Relative density of the moderator", "k"
    line = simple.Show(simple.CSVReader(FileName=[str(table)]), view)
    line.UseIndexForXAxis, line.XArrayName, line.SeriesVisibility = 0, "density", ["k"]
    line.SeriesColor, line.SeriesMarkerStyle = ["k", "0", "0.25", "0.6"], ["k", "4"]
    line.SeriesMarkerSize = ["k", "10"]
    simple.SaveScreenshot(str(picture), view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="the numbers go beside it, as .csv")
    parser.add_argument("--particles", type=int, default=10000, help="in a batch")
    arguments = parser.parse_args()

    model = Path(__file__).with_name("model.xml")
    core = simple.MoteTransport(FileName=str(model), Particles=arguments.particles)
    core.Meshes = ["1 dimension", "51 51"]  # k needs no fine mesh
    rows = [(density, *estimate_k(core, density)) for density in DENSITIES]
    table = arguments.picture.with_suffix(".csv")
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("density", "k", "std_dev"), *rows])
    plot(table, arguments.picture)


if __name__ == "__main__":
    main()
