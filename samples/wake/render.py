"""Measures the recording that wake_record wrote, and draws its vectors over its vorticity.

PV_PLUGIN_PATH=build/plugins pvpython samples/wake/render.py FOLDER wake.png
"""

import argparse
from pathlib import Path
from typing import Any

from paraview import simple

STRONG_VORTICITY = 3.5  # 1/s


def draw_vorticity(vectors: Any, view: Any) -> None:
    display = simple.Show(vectors, view)
    display.Representation = "Surface"
    display.Ambient, display.Diffuse, display.Opacity = 1, 0, 1
    simple.ColorBy(display, ("POINTS", "vorticity"))
    colours = simple.GetColorTransferFunction("vorticity")
    colours.ColorSpace, colours.AutomaticRescaleRangeMode = "Diverging", "Never"
    blue, white, red = [0.13, 0.33, 0.72], [0.97, 0.97, 0.97], [0.75, 0.09, 0.15]
    colours.RGBPoints = [-STRONG_VORTICITY, *blue, 0, *white, STRONG_VORTICITY, *red]

    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = "Vorticity (1/s)", ""
    legend.AutoOrient, legend.Orientation = 0, "Horizontal"
    legend.WindowLocation, legend.Position = "Any Location", [0.33, 0.06]
    legend.ScalarBarLength, legend.AddRangeLabels = 0.34, 0
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.TitleFontSize, legend.LabelFontSize = 22, 18
    display.SetScalarBarVisibility(view, True)


def draw_arrows(vectors: Any, view: Any) -> None:
    sparse = simple.ExtractSubset(Input=vectors, VOI=[0, 9999, 0, 9999, 0, 0])
    sparse.SampleRateI = sparse.SampleRateJ = 2
    arrows = simple.Glyph(Input=sparse, GlyphType="2D Glyph", GlyphMode="All Points")
    arrows.OrientationArray = arrows.ScaleArray = ["POINTS", "velocity"]
    arrows.ScaleFactor = 0.2
    display = simple.Show(arrows, view)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = [0.1, 0.1, 0.1]
    display.Position, display.LineWidth = [0, 0, 1], 1.3


def draw_disc(view: Any, radius: float, height: float, grey: float) -> None:
    disc = simple.Disk(InnerRadius=0, OuterRadius=radius, CircumferentialResolution=90)
    simple.Show(disc, view, Position=[25.2, 33.3, height], DiffuseColor=[grey] * 3)


def draw_wake(vectors: Any) -> Any:
    view = simple.CreateRenderView(ViewSize=[1600, 740], OrientationAxesVisibility=0)
    view.UseColorPaletteForBackground, view.Background = 0, [1, 1, 1]
    draw_vorticity(vectors, view)
    draw_arrows(vectors, view)
    draw_disc(view, radius=6, height=2, grey=0.25)  # the cylinder
    draw_disc(view, radius=10, height=-1, grey=1)  # shows through where vectors are masked

    view.CameraParallelProjection, view.CameraParallelScale = 1, 42.5
    view.CameraFocalPoint, view.CameraPosition = [89.6, 26, 0], [89.6, 26, 200]
    return view


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("picture")
    arguments = parser.parse_args()

    vectors = simple.MotePIV(
        FileNames=[str(arguments.recording / "frames")],
        Mask=str(arguments.recording / "mask.png"),
        Scale=0.1,
        LengthUnit="mm",
        Dt=0.048,
    )
    simple.SaveScreenshot(arguments.picture, draw_wake(vectors))


if __name__ == "__main__":
    main()
