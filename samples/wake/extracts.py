"""A Catalyst script for wake_in_situ: both fields at every step, and a picture at every fourth."""

import runpy
from pathlib import Path

from paraview import catalyst, simple

draw_wake = runpy.run_path(str(Path(__file__).with_name("render.py")))["draw_wake"]

channels = {
    name: simple.TrivialProducer(registrationName=name) for name in ("measured", "simulated")
}
for name, channel in channels.items():
    writer = simple.CreateExtractor("VTI", channel).Writer
    writer.FileName = name + "_{timestep:06d}.pvti"
    writer.DataMode = "Binary"  # Debian 12's ParaView cannot read back the default, "Appended"

view = draw_wake(channels["measured"])
picture = simple.CreateExtractor("PNG", view)
picture.Trigger.Frequency = 4
picture.Writer.FileName = "wake_{timestep:06d}.png"
picture.Writer.ImageResolution = view.ViewSize

options = catalyst.Options()
options.ExtractsOutputDirectory = "extracts"
