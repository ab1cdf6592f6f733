"""A Catalyst script that shows test_datasets.py what it was given."""

import pickle
from pathlib import Path

from paraview.simple import TrivialProducer
from support import describe, output_of

producers = {name: TrivialProducer(registrationName=name) for name in ("vti", "vtr", "vts", "vtt")}
kept = []


def catalyst_execute(info):
    data = {name: output_of(producer, info.time) for name, producer in producers.items()}
    described = {name: describe(each) for name, each in data.items()}
    Path(f"step{info.timestep}.pickle").write_bytes(pickle.dumps(described))
    kept.append(data["vti"].GetCellData().GetScalars())
    print("pointer", kept[-1].GetVoidPointer(0))


def catalyst_finalize():
    print("kept", [array.GetValue(1) for array in kept])
