"""Runs in pvbatch on several ranks, beside a recording and the results of the command."""

import sys
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkFiltersCore import vtkCellDataToPointData
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

RANKS = servermanager.ActiveConnection.GetNumberOfDataPartitions()
assert RANKS > 1


def pieces(source, time=0, port=0):
    """As the ranks hold them now."""
    source.UpdatePipeline(time)
    return [servermanager.Fetch(source, rank, idx=port) for rank in range(RANKS)]


def assert_pieces_make(expected, parts, place, name, skips_ghosts=False):
    """Each cell belongs to one piece, and every value is the command's, in ghosts too."""
    on_cells = place == "CellData"
    shape = [max(count - on_cells, 1) for count in expected.GetDimensions()][::-1]
    whole = np.asarray(getattr(WrapDataObject(expected), place)[name]).reshape(*shape, -1)
    owned_cells = 0
    for part in parts:
        # Fetch moves the extent of a block into its origin.
        offsets = np.array(part.GetBounds()) - np.repeat(expected.GetOrigin(), 2)
        extent = np.rint(offsets / np.repeat(expected.GetSpacing(), 2)).astype(int)
        box = tuple(
            slice(extent[at], max(extent[at + 1] + 1 - on_cells, extent[at] + 1))
            for at in (4, 2, 0)
        )
        values = np.asarray(getattr(WrapDataObject(part), place)[name])
        ghosts = part.GetPointGhostArray() if skips_ghosts else None
        counted = np.asarray(ghosts) == 0 if ghosts else slice(None)
        wanted = whole[box].reshape(values.shape)
        np.testing.assert_allclose(values[counted], wanted[counted], rtol=1e-6 * skips_ghosts)
        assert 0 < part.GetNumberOfCells() < expected.GetNumberOfCells()
        ghosts = part.GetCellGhostArray()
        owned_cells += np.sum(np.asarray(ghosts) & 1 == 0) if ghosts else part.GetNumberOfCells()
    assert owned_cells == expected.GetNumberOfCells()


def read(path):
    reader = vtkXMLImageDataReader()
    reader.SetFileName(path)
    reader.Update()
    return reader.GetOutput()


def averaged_to_points(grid):
    averaging = vtkCellDataToPointData()
    averaging.SetInputData(grid)
    averaging.Update()
    return averaging.GetOutput()


def check_transport(model):
    flux = read("flux.vti")
    run = simple.MoteTransport(FileName=model, Particles=600, Batches=4, Inactive=1, Device="cpu")
    assert_pieces_make(flux, pieces(run), "CellData", "flux")

    # Without ghost cells, points on the cuts would average half of their neighbours.
    smooth = pieces(simple.CellDatatoPointData(Input=run, PieceInvariant=1))
    assert_pieces_make(averaged_to_points(flux), smooth, "PointData", "flux", skips_ghosts=True)
    assert_pieces_make(flux, pieces(run), "CellData", "flux")

    blocks = pieces(run, port=1)
    assert_pieces_make(flux, [each.GetBlock(0) for each in blocks], "CellData", "flux")
    assert run.SMProxy.GetDataInformation(2).GetNumberOfRows() == 4

    run.Seed = 9
    assert_pieces_make(read("seed.vti"), pieces(run), "CellData", "flux")
    run.FileName = "gone.xml"
    run.UpdatePipeline()


def check_piv():
    frames = sorted(map(str, Path("in").iterdir()))
    flow = simple.MotePIV(FileNames=frames, Mask="masks/m0000.pgm", Statistics=1, Device="cpu")
    expected, parts = read("out_files/step_000002.vti"), pieces(flow, time=2)
    assert_pieces_make(expected, parts, "PointData", "velocity")
    assert_pieces_make(expected, parts, "PointData", "vtkGhostType")
    statistics = pieces(flow, port=4)
    assert_pieces_make(read("out_statistics.vti"), statistics, "PointData", "reynolds_uv")


check_transport(sys.argv[1])
check_piv()
print("checked")
