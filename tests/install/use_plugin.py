"""Runs both engines in pvpython, for use.sh."""

import sys

from paraview import simple

model, *frames = sys.argv[1:]
core = simple.MoteTransport(FileName=model, Particles=4000, Batches=60, Inactive=30)
core.UpdatePipeline()
print("k", core.FieldData["k"].GetRange(0)[0])

flow = simple.MotePIV(FileNames=frames)
flow.UpdatePipeline()
print("u", sum(flow.PointData["velocity"].GetRange(0)) / 2)
