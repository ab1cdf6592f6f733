"""A Catalyst script for `mote transport`: the first mesh as it stands after every tenth batch."""

from paraview import catalyst, simple

mesh = simple.TrivialProducer(registrationName="mesh_1")
extractor = simple.CreateExtractor("VTI", mesh)
extractor.Trigger.Frequency = 10
extractor.Writer.FileName = "batch_{timestep:06d}.pvti"
extractor.Writer.DataMode = "Binary"

options = catalyst.Options()
options.ExtractsOutputDirectory = "extracts"
options.EnableCatalystLive = 0  # 1 connects to a ParaView on this machine
