"""The samples that measure the wake."""

import unittest
from pathlib import Path

import numpy as np
from support import SAMPLES, arrays_of, assert_shows_colours, main, read, run, run_script
from vtkmodules.vtkFiltersCore import vtkProbeFilter


def setUpModule():
    run("wake_record", "wake", 4)


class Samples(unittest.TestCase):
    def test_the_script_draws_the_vectors(self):
        run_script(SAMPLES / "wake" / "render.py", "wake", "wake.png")
        assert_shows_colours("wake.png")

    def test_the_script_makes_an_animation_and_mean_fields(self):
        options = ["--mask", "wake/mask.png", "--settings", str(SAMPLES / "wake" / "piv.yaml")]
        run_script(SAMPLES / "wake" / "animate.py", "wake/frames", "out", *options, "--width=400")
        assert_shows_colours("out/mean.png", share=0.005)
        self.assertEqual(Path("out/flow.ogv").read_bytes()[:4], b"OggS")
        run("mote", "piv", "wake/frames", *options, "-o", "wake.pvd")
        ours, theirs = (
            read(name).GetPointData() for name in ("out/mean.vti", "wake_statistics.vti")
        )
        np.testing.assert_equal(arrays_of(ours), arrays_of(theirs))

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
