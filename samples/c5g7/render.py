"""Runs C5G7 in ParaView and draws its fast and thermal flux, mirrored to the whole core.

PV_PLUGIN_PATH=build/plugins pvpython samples/c5g7/render.py c5g7.png
"""

import argparse
import os
from itertools import product
from pathlib import Path
from typing import Any

from paraview import simple

PANEL_PITCH = 135.0  # cm


def show_progress(source: Any, _event: str) -> None:
    print(f"{source.GetProgress():.0%}", end="\r", flush=True)


def draw_flux(core: Any, view: Any, array: str, title: str, panel: int) -> None:
    colours = simple.GetColorTransferFunction(array)
    colours.UseLogScale = 0
    colours.ApplyPreset("Turbo", True)
    colours.RescaleTransferFunction(0, core.CellData[array].GetRange()[1])
    for mirror in product((1, -1), repeat=2):
        # A view shows a source only once, so each quarter gets a filter of its own.
        display = simple.Show(simple.PassArrays(Input=core, CellDataArrays=[array]), view)
        display.Representation = "Surface"
        display.Position, display.Scale = [panel * PANEL_PITCH, 0, 0], [*mirror, 1]
        display.Ambient, display.Diffuse = 1, 0
        display.ColorArrayName, display.LookupTable = ["CELLS", array], colours

    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = title, ""
    legend.AutoOrient, legend.Orientation = 0, "Horizontal"
    legend.WindowLocation, legend.Position = "Any Location", [0.06 + 0.48 * panel, 0.05]
    legend.ScalarBarLength, legend.AddRangeLabels = 0.4, 0
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.TitleFontSize, legend.LabelFontSize = 22, 18
    display.SetScalarBarVisibility(view, True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture")
    parser.add_argument("--particles", type=int, default=0, help="in a batch; 0 for the model's")
    arguments = parser.parse_args()

    model = Path(__file__).with_name("model.xml")
    core = simple.MoteTransport(FileName=str(model), Particles=arguments.particles)
    if os.isatty(1):
        core.GetClientSideObject().AddObserver("ProgressEvent", show_progress)
    core.UpdatePipeline()
    k, deviation = (core.FieldData["k"].GetRange(component)[0] for component in (0, 1))
    print(f"k = {k:.5f} +/- {deviation:.5f}")

    view = simple.CreateRenderView(ViewSize=[1600, 940], OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground, view.Background = 0, [1, 1, 1]
    draw_flux(core, view, "flux_e2", "Fast flux (1/cm² per source neutron)", 0)
    draw_flux(core, view, "flux_e1", "Thermal flux (1/cm² per source neutron)", 1)
    caption = simple.Show(
        simple.Text(Text=f"C5G7 reactor core, k = {k:.5f} ± {deviation:.5f}"), view
    )
    caption.WindowLocation, caption.Color, caption.FontSize = "Upper Center", [0, 0, 0], 26

    simple.Render(view)
    centre = [PANEL_PITCH / 2, -8.5]
    view.CameraParallelProjection, view.CameraParallelScale = 1, 83
    view.CameraFocalPoint, view.CameraPosition = [*centre, 0], [*centre, 200]
    simple.SaveScreenshot(arguments.picture, view)


if __name__ == "__main__":
    main()
