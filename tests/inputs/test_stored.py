"""The files in stored/ open, and today's results hold all that they hold."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from user import MODEL, column, frame, mote, write, write_frames

STORED = Path(__file__).with_name("stored")
VERSIONS = sorted(STORED.glob("[0-9]*"), key=lambda path: int(path.name))
every_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda path: path.name)
SPEED = 0.25 / 0.5  # mm/s for each pixel of shift, by the stored settings


def write_results(stored):
    outputs = [f"--output=flux.{each}" for each in ["vti", "vtm", "csv", "h5"]]
    mote("transport", write("model.xml", MODEL), *outputs)
    options = ["--settings", stored / "settings.yaml", "-o", "flow.pvd", "-o", "flow.csv"]
    mote("piv", *write_frames(2), *options)


def four_pairs(stored):
    """The command for a sequence that moves 1, 1, 3 and 3 px."""
    for number, shift in enumerate([0, 1, 2, 5, 8]):
        os.utime(write(f"in/f{number}.pgm", frame(shift)), (0, 0))
    return ["piv", "in", "--settings", stored / "settings.yaml", "-o", "a.csv", "--json"]


@every_version
def test_settings_keep_their_meaning(stored):
    mote("piv", *write_frames(2), "--settings", stored / "settings.yaml", "-o", "a.csv")
    assert np.median(column("a.csv", "u")) == pytest.approx(2 * SPEED, rel=0.02)
    assert np.diff(column("a.csv", "x"))[0] == 12 * 0.25


@every_version
def test_an_interrupted_run_goes_on_in_its_own_release_and_starts_again_in_another(stored):
    shutil.copytree(stored / "interrupted", ".", dirs_exist_ok=True)
    facts = json.loads(Path("facts.json").read_text())
    for name, nanoseconds in facts["times"].items():
        os.utime(name, ns=(nanoseconds, nanoseconds))
    release = subprocess.check_output([os.environ["MOTE"], "--version"], text=True).strip()
    summary = json.loads(mote(*four_pairs(stored)).stdout)
    assert summary["resumed_pairs"] == (2 if release == facts["release"] else 0)
    assert np.median(column("a_statistics.csv", "u")) == pytest.approx(2 * SPEED, rel=0.02)
    assert np.median(column("a_statistics.csv", "samples")) == 4


@every_version
def test_results_open_in_vtk_and_agree(stored):
    readers = pytest.importorskip("vtkmodules.vtkIOXML")

    def read(reader, name):
        reader.SetFileName(str(stored / "results" / name))
        reader.Update()
        return reader.GetOutput()

    with h5py.File(stored / "results/flux.h5") as statepoint:
        tally = statepoint["tallies/tally 1"]
        sums = tally["results"][:, 0, 0].reshape(2, 2).sum(axis=1)
        flux = sums / tally["n_realizations"][()] / (9 * 18 * 18)
    assert column(stored / "results/flux.csv", "flux") == pytest.approx(flux)
    grid = read(readers.vtkXMLImageDataReader(), "flux.vti")
    block = read(readers.vtkXMLMultiBlockDataReader(), "flux.vtm").GetBlock(0)
    for each in (grid, block):
        assert list(memoryview(each.GetCellData().GetArray("flux"))) == pytest.approx(flux)
        assert each.GetFieldData().GetAbstractArray("mote_format").GetValue(0) == stored.name

    step = ElementTree.parse(stored / "results/flow.pvd").find(".//DataSet").get("file")
    vectors = read(readers.vtkXMLImageDataReader(), step).GetPointData().GetVectors()
    assert np.median(np.array(memoryview(vectors))[:, 0]) == pytest.approx(2 * SPEED, rel=0.02)


def layout(path):
    """The names in a file, with the kinds and units that a user's script relies on."""
    if path.suffix == ".csv":
        return set(enumerate(path.read_text().splitlines()[0].split(",")))
    if path.suffix == ".h5":
        with h5py.File(path) as file:
            names = ["/"]
            file.visit(names.append)
            return {(name, key) for name in names for key in ["", *file[name].attrs]}
    text, appended, _ = path.read_bytes().partition(b"<AppendedData")
    facts = ["Name", "name", "type", "NumberOfComponents", "file"]
    return {
        (each.tag, *map(each.get, facts), each.findtext("InformationKey"))
        for each in ElementTree.fromstring(text + (appended and b"</VTKFile>")).iter()
    }


def test_results_keep_the_layout_of_the_latest_version():
    stored = VERSIONS[-1]
    write_results(stored)
    paths = [path for path in (stored / "results").rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        assert layout(path) <= layout(path.relative_to(stored / "results")), path.name
