"""For coupling_bench: a slice that is cut and written at every tenth step, always to one file."""

import tempfile

from paraview import catalyst, simple

folder = tempfile.TemporaryDirectory()
cut = simple.Slice(Input=simple.TrivialProducer(registrationName="neutrons"))
extractor = simple.CreateExtractor("VTP", cut)
extractor.Trigger.Frequency = 10
extractor.Writer.FileName = "slice.pvtp"
options = catalyst.Options()
options.ExtractsOutputDirectory = folder.name
