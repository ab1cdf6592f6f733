"""MoteTransport's edits, commands and pictures, against the command and against geometry."""

import json
import time
import unittest
from pathlib import Path

import numpy as np
from paraview import simple, smstate
from support import (
    SAMPLES,
    arrays_of,
    assert_same_data,
    errors_of,
    main,
    output_of,
    read,
    run,
    run_script,
)
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkRenderingCore import vtkTextRenderer

C5G7 = SAMPLES / "c5g7" / "model.xml"
SLICE, OUTLINES, VOLUME, TRACKS, SITES = range(3, 8)
VOID, GAP, OVERLAP = -1, -2, -3

# A ball in a shell. The shell's inner surface is a second one, so that it can be made to misfit.
BALL = """<model>
  <materials><cross_sections>{library}</cross_sections>
    <material id="1" name="fuel">
      <density value="1" units="macro"/><macroscopic name="uo2"/></material>
    <material id="8" name="light water">
      <density value="{density}" units="macro"/><macroscopic name="moderator"/></material>
  </materials>
  <geometry>
    <surface id="1" type="sphere" coeffs="0 0 0 {ball}"/>
    <surface id="2" type="sphere" coeffs="0 0 0 {hole}"/>
    <surface id="3" name="rim" type="sphere" coeffs="0 0 0 {rim}" boundary="vacuum"/>
    <cell id="1" name="ball" material="{inside}" region="-1"/>
    <cell id="2" name="shell" material="{outside}" region="2 -3"/>
  </geometry>
  <settings>
    <run_mode>{mode}</run_mode><energy_mode>multi-group</energy_mode>
    <particles>{particles}</particles><batches>{batches}</batches><inactive>3</inactive>
    <source strength="{strength}"><space type="point" parameters="{point}"/>{angle}
      <energy type="discrete" parameters="{energy} 1"/></source>
  </settings>
  <tallies>
    <mesh id="4" dimension="{dimension}" lower_left="-12 -12 -12" upper_right="{corner}"/>
    <filter id="1" type="mesh" bins="4"/>
    <tally id="1"><filters>1</filters><scores>flux</scores></tally>
  </tallies>
</model>"""
USUAL = {
    "library": C5G7.with_name("mgxs.h5"),
    "density": 1,
    "ball": 6,
    "hole": 6,
    "rim": 12,
    "inside": 1,
    "outside": 8,
    "mode": "eigenvalue",
    "particles": 500,
    "batches": 6,
    "strength": 1,
    "point": "0 0 0",
    "angle": "",
    "energy": 1e6,
    "dimension": "4 4 4",
    "corner": "12 12 12",
}


def write_ball(path="ball.xml", **changes):
    Path(path).write_text(BALL.format(**USUAL | changes))
    return path


def open_ball(**changes):
    return simple.MoteTransport(FileName=write_ball(**changes), VolumeCells=1000)


def by_command(**changes):
    run("mote", "transport", write_ball("other.xml", **changes), "-o", "other.vti")
    return read("other.vti")


def fact(source, name):
    source.UpdatePipeline()
    source.UpdatePropertyInformation()
    return source.GetPropertyValue(name)


def sizes_of(data, measure):
    """The length, area or volume of each cell, and its material if it has one."""
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(data)
    sizes.Update()
    arrays = arrays_of(sizes.GetOutput().GetCellData())
    return arrays[measure][0], arrays.get("material", [None])[0]


def area_by_material(source):
    areas, materials = sizes_of(output_of(source, port=SLICE), "Area")
    return {material: areas[materials == material].sum() for material in np.unique(materials)}


def assert_areas(source, in_units_of_pi, tolerance=1e-3):
    found = area_by_material(source)
    assert found.keys() == in_units_of_pi.keys(), found
    for material, area in in_units_of_pi.items():
        np.testing.assert_allclose(found[material], np.pi * area, tolerance)


def points_of(data):
    return vtk_to_numpy(data.GetPoints().GetData())


class Edits(unittest.TestCase):
    def test_each_edit_gives_the_bits_of_a_file_that_says_so(self):
        source = open_ball(mode="fixed source")
        changes = {"mode": "fixed source"}
        beam = '<angle type="monodirectional" reference_uvw="0 1 0"/>'
        for name, value, in_file in [
            ("Densities", ["light water", "0.5"], {"density": 0.5}),
            ("CellMaterials", ["1 ball: 1", "light water"], {"inside": 8}),
            ("Surfaces", ["rim", "0 0 0 11"], {"rim": 11}),
            (
                "Sources",
                ["1 position", "1,2,3", "1 strength", "7", "1 energy", "2", "1 direction", "0 1 0"],
                {"point": "1 2 3", "strength": 7, "energy": 2, "angle": beam},
            ),
            (
                "Meshes",
                ["4 dimension", "2 3 5", "4 upper_right", "9 8 7"],
                {"dimension": "2 3 5", "corner": "9 8 7"},
            ),
            ("Particles", 300, {"particles": 300}),
            ("Densities", ["8", ""], {"density": 1}),
            ("Particles", 0, {"particles": 500}),
        ]:
            with self.subTest(name):
                setattr(source, name, value)
                changes |= in_file
                assert_same_data(output_of(source), by_command(**changes))

    def test_only_an_edit_follows_neutrons_again(self):
        source = open_ball()
        first = output_of(source)
        stages = []
        source.GetClientSideObject().AddObserver(
            "ProgressEvent",
            lambda caller, _: 0 < caller.GetProgress() < 1 and stages.append(caller.GetProgress()),
        )
        view = simple.CreateRenderView()
        simple.ColorBy(simple.Show(source, view), ("CELLS", "flux_rel_err"))
        view.CameraPosition = [90, 90, 90]
        simple.SetProperties(
            source, SliceOrigin="1 2 3", Probe=1, Tracks=3, Mesh=4, Edit="densities"
        )
        simple.Render(view)
        simple.Delete(view)
        assert_same_data(output_of(source), first)
        self.assertEqual(stages, [])
        source.Densities = ["8", "0.5"]
        source.UpdatePipeline()
        self.assertNotEqual(stages, [])

    def test_a_bad_edit_gives_one_error_and_loses_nothing(self):
        source = open_ball()
        first = output_of(source)
        for name, value, cause in [
            ("Densities", ["lead", "1"], 'no material "lead"'),
            ("Densities", ["8", "0,5"], 'expected one number, not "0,5"'),
            ("Densities", ["8", "-1"], "-1 cannot be a density"),
            ("Densities", ["8", "1", "light water", "2"], "two rows"),
            ("CellMaterials", ["2", "9"], 'no material "9"'),
            ("Surfaces", ["3", "1 2"], "4 coefficients"),
            ("Surfaces", ["1", "0 0 0 7"], "overlap"),
            ("Sources", ["1 colour", "red"], "1 strength"),
            ("Meshes", ["4 dimension", "2 2 2.5"], "whole numbers"),
            ("SliceOrigin", "1 2", "slice-origin"),
        ]:
            with self.subTest(value), errors_of(source) as errors:
                setattr(source, name, value)
                self.assertIn(cause, fact(source, "Result"))
                self.assertEqual(len(errors), 1, errors)
                setattr(source, name, type(value)())
                assert_same_data(output_of(source), first)

    def test_reload_reads_the_saved_file_and_keeps_the_edits(self):
        source = open_ball()
        source.Densities = ["8", "0.5"]
        source.UpdatePipeline()
        write_ball(rim=10)
        simple.ReloadFiles(source)
        assert_same_data(output_of(source), by_command(rim=10, density=0.5))

    def test_states_in_xml_and_python_give_the_same_arrays(self):
        for each in list(simple.GetSources().values()):
            simple.Delete(each)
        source = open_ball()
        simple.SetProperties(
            source, Densities=["8 light water: 1 macro", "0.5", "1 fuel: 1 macro", ""], Seed=3
        )
        first = output_of(source)
        simple.SaveState("ball.pvsm")
        script = smstate.get_state()
        for restore in (lambda: simple.LoadState("ball.pvsm"), lambda: exec(script, {})):
            simple.Delete(source)
            restore()
            (source,) = simple.GetSources().values()
            assert_same_data(output_of(source), first)


class Commands(unittest.TestCase):
    def test_more_batches_give_the_bits_of_a_longer_run(self):
        source = open_ball()
        source.UpdatePipeline()
        source.MoreBatches()
        assert_same_data(output_of(source), by_command(batches=9))
        source.Batches = 11
        assert_same_data(output_of(source), by_command(batches=11))

    def test_export_writes_the_file_of_the_command(self):
        source = open_ball()
        source.ExportFile = "exported.vti"
        source.Export()
        by_command()
        self.assertEqual(Path("exported.vti").read_bytes(), Path("other.vti").read_bytes())

    def test_watching_and_pausing_change_no_bit(self):
        size = {"particles": 20000, "batches": 5}
        source = open_ball(**size)
        source.Watch()
        self.assertEqual(fact(source, "Status"), "Ready: 0 of 5 batches")
        previews = 0
        while not fact(source, "Status").startswith("Finished"):
            source.Run()
            time.sleep(0.002)
            source.Pause()
            if fact(source, "Result").startswith("preview"):
                source.Tracks = 5
                self.assertNotEqual(output_of(source, port=2).GetNumberOfRows(), 1)
                previews += source.CellData["flux"].GetRange()[1] > 0
        self.assertGreater(previews, 0)
        assert_same_data(output_of(source), by_command(**size))
        source.ResetRun()
        self.assertEqual(output_of(source).GetCellData().GetArray("flux").GetRange(), (0, 0))

    def test_the_sweep_finds_that_less_moderator_lowers_k(self):
        run_script(SAMPLES / "c5g7" / "sweep.py", "sweep.png", "--particles", "500")
        rows = np.genfromtxt("sweep.csv", delimiter=",", names=True)
        (benchmark,) = rows[rows["density"] == 1]
        self.assertLess(benchmark["std_dev"], 0.01)
        self.assertAlmostEqual(benchmark["k"], 1.18655, delta=4 * benchmark["std_dev"])
        self.assertLess(rows["k"][0], benchmark["k"] - 0.1)
        self.assertTrue(Path("sweep.png").exists())


class Pictures(unittest.TestCase):
    def test_a_slice_has_the_areas_of_its_circles_at_any_plane_and_zoom(self):
        source = open_ball(outside="void")
        source.Pause()
        assert_areas(source, {1: 36, VOID: 144 - 36})
        lengths, _ = sizes_of(output_of(source, port=OUTLINES), "Length")
        np.testing.assert_allclose(lengths.sum(), 2 * np.pi * (6 + 12), 0.01)
        simple.SetProperties(source, SliceOrigin="1 2 2", SliceNormal=[1, 2, 2])
        assert_areas(source, {1: 36 - 9, VOID: 144 - 36})
        simple.SetProperties(
            source, SliceOrigin="0 0 5.9999", SliceNormal=[0, 0, 1], SliceWidth=0.1
        )
        np.testing.assert_allclose(area_by_material(source)[1], np.pi * (36 - 5.9999**2), 0.02)
        self.assertEqual(fact(source, "Status"), "Paused: 0 of 6 batches")

    def test_gaps_and_overlaps_are_marked_though_the_model_cannot_run(self):
        for changes, areas in [
            ({"hole": 7}, {1: 36, GAP: 49 - 36, 8: 144 - 49}),
            ({"hole": 5}, {1: 25, OVERLAP: 36 - 25, 8: 144 - 36}),
            ({"library": "absent.h5"}, {1: 36, 8: 144 - 36}),
        ]:
            source = open_ball(**changes)
            with errors_of(source) as errors:
                assert_areas(source, areas)
            self.assertEqual(len(errors), 1, errors)
        source = open_ball()
        source.Surfaces = ["2", "0 0 0 7"]
        with errors_of(source):
            assert_areas(source, {1: 36, GAP: 49 - 36, 8: 144 - 49})

    def test_the_legend_draws_a_name_as_text_not_as_mathematics(self):
        text = Path(write_ball()).read_text().replace('"fuel"', '"$5|$7 fuel_"')
        Path("priced.xml").write_text(text)
        source = simple.MoteTransport(FileName="priced.xml", VolumeCells=1000)
        label = json.loads(fact(source, "Look"))["arrays"]["material"]["annotations"][1]
        self.assertEqual(label.replace("\\$", "$"), "1 $5¦$7 fuel_")
        drawing = vtkTextRenderer.GetInstance()
        self.assertEqual(drawing.DetectBackend(label), drawing.FreeType)

    def test_the_volume_holds_the_ball(self):
        source = open_ball()
        source.VolumeCells = 64000
        volumes, materials = sizes_of(output_of(source, port=VOLUME), "Volume")
        np.testing.assert_allclose(volumes[materials == 1].sum(), 4 / 3 * np.pi * 6**3, 0.02)

    def test_tracks_in_a_void_are_radii_and_fissions_lie_in_the_fuel(self):
        source = open_ball(mode="fixed source", inside="void", outside="void")
        lengths, _ = sizes_of(output_of(source, port=TRACKS), "Length")
        np.testing.assert_allclose(lengths.sum(), 24 * 12, 1e-4)
        radii = np.linalg.norm(points_of(output_of(open_ball(), port=SITES)), axis=1)
        self.assertEqual(len(radii), 500)
        self.assertLess(radii.max(), 6)

    def test_the_probe_names_a_pin_and_reads_its_flux(self):
        source = simple.MoteTransport(FileName=str(C5G7), Particles=2000, Batches=3, Inactive=1)
        # The middle of the second assembly, which is its fission chamber.
        simple.SetProperties(source, Probe=1, Point=[21.42 + 10.72, 10.72, 0])
        self.assertEqual(fact(source, "Material"), "5 fission chamber")
        self.assertEqual(fact(source, "Cell"), "51 fission chamber, instance 1")
        self.assertEqual(
            fact(source, "Path"), "cell 150 > lattice 50 [1, 0] > cell 130 > lattice 30 [8, 8]"
        )
        flux = arrays_of(output_of(source).GetCellData())["flux"][0].reshape(306, 306)[51, 153]
        self.assertGreater(flux, 0)
        self.assertTrue(fact(source, "Field").startswith(f"flux = {flux:.4g} ± "))


if __name__ == "__main__":
    main()
