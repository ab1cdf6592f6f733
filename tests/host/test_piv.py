"""MotePIV against the command and on bad input, and the samples that measure the wake."""

import shutil
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from support import (
    SAMPLES,
    arrays_of,
    assert_same_data,
    assert_shows_colours,
    errors_of,
    main,
    output_of,
    read,
    run,
    run_script,
)
from vtkmodules.vtkFiltersCore import vtkProbeFilter

FRAMES = [f"wake/frames/wake_{i:03}.png" for i in range(4)]
SETTINGS = {"Mask": "wake/mask.png", "Windows": [64, 32], "Scale": 0.1, "Dt": 0.25}
OPTIONS = ["--mask", "wake/mask.png", "--windows", "64,32", "--scale", "0.1", "--dt", "0.25"]


def setUpModule():
    run("wake_record", "wake", len(FRAMES))
    run("mote", "piv", *FRAMES, *OPTIONS, "-o", "wake.pvd")


class SameAsTheCommand(unittest.TestCase):
    def test_pairs_are_time_steps(self):
        source = simple.MotePIV(FileNames=FRAMES, **SETTINGS)
        self.assertEqual(list(source.TimestepValues), [0, 0.25, 0.5])
        # All are fetched before any is compared, so that a reused buffer would show.
        results = {time: output_of(source, time) for time in (0.5, 0, 0.25)}
        for time, result in results.items():
            assert_same_data(result, read("wake.pvd", time))
        source.Pairing = "pairs"
        source.UpdatePipelineInformation()
        self.assertEqual(len(source.TimestepValues), 2)

    def test_a_folder_and_a_settings_file(self):
        Path("piv.yaml").write_text("windows: [64, 32]\nscale: 0.1\ndt: 99\nmask: wake/mask.png\n")
        source = simple.MotePIV(FileNames=["wake/frames"], SettingsFile="piv.yaml", Dt=0.25)
        assert_same_data(output_of(source, 0.25), read("wake.pvd", 0.25))

    def test_bad_input_gives_one_error_and_leaves_the_source_usable(self):
        source = simple.MotePIV(FileNames=FRAMES, **SETTINGS)
        for name, value, cause in [
            ("FileNames", ["absent.png", FRAMES[0]], "absent.png"),
            ("Mask", "wake.pvd", "wake.pvd"),
            ("Windows", [64, 1000], "windows must be"),
        ]:
            with errors_of(source) as errors:
                setattr(source, name, value)
                self.assertEqual(output_of(source, 0).GetNumberOfPoints(), 0)
            self.assertEqual(len(errors), 1, errors)
            self.assertIn(cause, errors[0])
            setattr(source, name, (SETTINGS | {"FileNames": FRAMES})[name])
        assert_same_data(output_of(source, 0), read("wake.pvd", 0))

    def test_a_bad_frame_spoils_only_its_own_pair(self):
        shutil.copytree("wake/frames", "cut")
        Path("cut/wake_000.png").write_bytes(Path(FRAMES[0]).read_bytes()[:5000])
        source = simple.MotePIV(FileNames=["cut"], **SETTINGS)
        with errors_of(source) as errors:
            self.assertEqual(output_of(source, 0).GetPointData().GetNumberOfArrays(), 0)
            assert_same_data(output_of(source, 0.5), read("wake.pvd", 0.5))
        self.assertEqual(len(errors), 1, errors)
        self.assertIn("wake_000.png", errors[0])

    def test_bad_frames_at_the_start_hide_nothing_else(self):
        shutil.copytree("wake/frames", "late")
        for i in range(3):
            Path(f"late/wake_{i:03}.png").write_bytes(b"")
        shutil.copy(FRAMES[2], "late/wake_004.png")
        source = simple.MotePIV(FileNames=["late"], **SETTINGS)
        self.assertGreater(output_of(source, 0.75).GetNumberOfPoints(), 0)

    def test_images_still_open_in_paraviews_own_readers(self):
        image = simple.OpenDataFile(FRAMES[0])
        self.assertNotIn("Mote", image.GetXMLLabel())
        readers = simple.servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
        offered = readers.GetReaders(FRAMES[0], image.GetSession())
        self.assertEqual(offered.GetString(offered.GetLength() - 1), "Mote PIV")
        opened_into = simple.servermanager.vtkSMCoreUtilities.GetFileNameProperty
        self.assertEqual(opened_into(simple.MotePIV().SMProxy), "FileNames")


class Samples(unittest.TestCase):
    def test_the_script_draws_the_vectors(self):
        run_script(SAMPLES / "wake" / "render.py", "wake", "wake.png")
        assert_shows_colours("wake.png")

    def test_the_catalyst_program_writes_extracts_that_match_its_flow(self):
        log = run("wake_in_situ", 2, SAMPLES / "wake" / "extracts.py")
        self.assertNotRegex(log, "ERR|Traceback|failed")
        assert_shows_colours("extracts/wake_000000.png")
        measured = read("extracts/measured_000001.pvti")
        probe = vtkProbeFilter()
        probe.SetInputData(measured)
        probe.SetSourceData(read("extracts/simulated_000001.pvti"))
        probe.Update()
        truth = arrays_of(probe.GetOutput().GetPointData())["velocity"][0]
        arrays = arrays_of(measured.GetPointData())
        error = np.linalg.norm(arrays["velocity"][0] - truth, axis=1)[arrays["flag"][0] == 0]
        # The stream runs at 12.5 mm/s, and 0.2 mm/s is a tenth of a pixel.
        self.assertLess(np.median(error), 0.2)
        self.assertGreater(np.abs(truth[:, 1]).max(), 5)


if __name__ == "__main__":
    main()
