"""Every kind of dataset from examples.c, as ParaView sees it in files and through Catalyst."""

import pickle
import re
import unittest
from pathlib import Path

import numpy as np
from paraview.simple import OpenDataFile
from support import arrays_of, assert_same_data, describe, main, output_of, read, run
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

AWKWARD = 'Wärme <1> & "2"'
KINDS = ("vti", "vtr", "vts", "vtt")


def setUpModule():
    run("host_examples")


def value_at(grid, i, j, k):
    return grid.GetCellData().GetScalars().GetValue(i + 2 * (j + 3 * k))


def published(step, kind):
    return pickle.loads(Path(f"step{step}.pickle").read_bytes())[kind]


class Files(unittest.TestCase):
    def test_grids_keep_values_names_units_and_hidden_points(self):
        for kind in KINDS[:3]:
            grid = read(f"one.{kind}")
            self.assertEqual(grid.GetExtent(), (0, 2, 0, 3, 0, 4))
            self.assertEqual(value_at(grid, 1, 2, 3), 321)
            self.assertEqual(arrays_of(grid.GetCellData())[AWKWARD][1], "1/cm² <s>")
            self.assertEqual(grid.GetPointData().GetVectors().GetTuple(59), (0, 59, 0))
            self.assertIsNone(grid.GetPointData().GetScalars())
            facts = arrays_of(grid.GetFieldData())
            self.assertEqual(facts["estimator"][0], [AWKWARD])
            self.assertEqual(facts["length_unit"][0], ["cm"])
            self.assertEqual([grid.IsPointVisible(0), grid.IsPointVisible(1)], [0, 1])

    def test_grids_have_their_shapes(self):
        regular = read("one.vti")
        self.assertEqual(regular.GetOrigin(), (-1, 0.1, 1e-5))
        self.assertEqual(regular.GetSpacing(), (1, 2, 1 / 3))
        self.assertEqual(read("one.vtr").GetBounds(), (1, 4, 1, 8, 1, 16))
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(read("one.vts"))
        sizes.Update()
        volumes = arrays_of(sizes.GetOutput().GetCellData())["Volume"][0]
        # The outer ring's cells are prisms on the difference of two triangles of 30 degrees.
        np.testing.assert_allclose(volumes[1::2], (3**2 - 2**2) / 2 * np.sin(np.pi / 6), 1e-6)

    def test_table(self):
        table = read("one.vtt")
        columns = {"name": ([AWKWARD, "", "last"], None), "id": (np.array([7, -8, 9]), None)}
        np.testing.assert_equal(arrays_of(table.GetRowData()), columns)
        self.assertEqual(arrays_of(table.GetFieldData())["estimator"][0], [AWKWARD])

    def test_blocks(self):
        blocks = read("a & b.vtm")
        self.assertEqual(blocks.GetMetaData(0).Get(blocks.NAME()), AWKWARD)
        for i, kind in enumerate(KINDS):
            assert_same_data(blocks.GetBlock(i), read(f"one.{kind}"))

    def test_series(self):
        series = OpenDataFile("a & b.pvd")
        self.assertEqual(list(series.TimestepValues), [0, 0.1, 0.2])
        self.assertEqual(value_at(output_of(series, 0.2), 1, 2, 3), 2321)


class Catalyst(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        Path("syntax.py").write_text("def (\n")
        Path("late.py").write_text("def catalyst_execute(info):\n    1 / (1 - info.timestep)\n")
        script = Path(__file__).with_name("save_channels.py")
        cls.log = run("host_examples", "syntax.py", "late.py", script)

    def test_scripts_see_what_the_files_hold(self):
        for kind in KINDS:
            np.testing.assert_equal(published(0, kind), describe(read(f"one.{kind}")))

    def test_a_channel_left_out_of_a_step_is_empty(self):
        self.assertEqual(published(1, "vtr")["cells"], {})

    def test_arrays_are_not_copied(self):
        address = int(re.search(r"address (\w+)", self.log)[1], 16)
        pointers = re.findall(r"pointer _([0-9a-f]+)_", self.log)
        self.assertEqual([int(pointer, 16) for pointer in pointers], [address] * 3)

    def test_arrays_that_a_script_keeps_do_not_change(self):
        self.assertIn("kept [1.0, 1001.0, 2001.0]", self.log)

    def test_broken_scripts_are_reported_once_and_the_rest_go_on(self):
        reports = re.findall(r"reported: (\S+) failed at step (\d)", self.log)
        self.assertEqual(reports, [("syntax.py", "0"), ("late.py", "1")])
        self.assertEqual(published(2, "vts")["cells"][AWKWARD][0][-1], 2321)

    def test_a_missing_script_is_named(self):
        self.assertIn("absent.py", run("host_examples", "absent.py", status=1))


if __name__ == "__main__":
    main()
