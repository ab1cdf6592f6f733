"""A Catalyst script for assembly: its three grids at every step, and a picture at every fifth."""

from typing import Any

from paraview import catalyst, simple

PANEL_PITCH = 62.0  # cm
WIDTH = 21.42  # cm

channels = {
    name: simple.TrivialProducer(registrationName=name) for name in ("neutrons", "fuel", "coolant")
}
for name, channel in channels.items():
    writer = simple.CreateExtractor("VTI", channel).Writer
    writer.FileName = name + "_{timestep:06d}.pvti"
    writer.DataMode = "Binary"  # Debian 12's ParaView cannot read back the default, "Appended"

view = simple.CreateRenderView(ViewSize=[1200, 800], OrientationAxesVisibility=0)
view.UseColorPaletteForBackground, view.Background = 0, [1, 1, 1]


def draw(panel: int, channel: Any, array: str, title: str, preset: str, *limits: float) -> None:
    """Shows the cut through the middle row of pins."""
    cut = simple.Slice(Input=channel, Triangulatetheslice=0)
    cut.SliceType.Origin, cut.SliceType.Normal = [0, WIDTH / 2, 0], [0, 1, 0]
    display = simple.Show(cut, view, Position=[panel * PANEL_PITCH, 0, 0], Ambient=1, Diffuse=0)
    colours = simple.GetColorTransferFunction(array)
    colours.ApplyPreset(preset, True)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.RescaleTransferFunction(*limits)
    display.ColorArrayName, display.LookupTable = ["CELLS", array], colours

    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = title, ""
    legend.WindowLocation, legend.Position = "Any Location", [0.19 + 0.315 * panel, 0.2]
    legend.ScalarBarLength, legend.AddRangeLabels = 0.6, 0
    legend.AutomaticLabelFormat, legend.LabelFormat = 0, "%g"
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.TitleFontSize, legend.LabelFontSize = 22, 18
    display.SetScalarBarVisibility(view, True)


draw(0, channels["fuel"], "power", "Power in 10 cm of pin (W)", "Viridis (matplotlib)", 0, 3200)
draw(1, channels["fuel"], "temperature", "Fuel temperature (K)", "Inferno (matplotlib)", 550, 1300)
draw(2, channels["coolant"], "density", "Coolant density (g/cm³)", "Warm to Cool", 0.62, 0.76)
view.CameraParallelProjection, view.CameraParallelScale, view.CameraViewUp = 1, 65.5, [0, 0, 1]
view.CameraFocalPoint, view.CameraPosition = [86, 0, 60], [86, -300, 60]

picture = simple.CreateExtractor("PNG", view)
picture.Trigger.Frequency = 5
picture.Writer.FileName = "assembly_{timestep:06d}.png"
picture.Writer.ImageResolution = view.ViewSize

options = catalyst.Options()
options.ExtractsOutputDirectory = "extracts"
