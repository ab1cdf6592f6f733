"""The kernel explorer in a view, against the pictures that the command writes."""

import json
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from support import SAMPLES, arrays_of, errors_of, main, output_of, run, run_script


def pixels_of(image):
    [(values, _unit)] = arrays_of(image.GetPointData()).values()
    return values.astype(int)


class Trace(unittest.TestCase):
    def tearDown(self):
        for source in simple.GetSources().values():
            simple.Delete(source)

    def test_the_sample_exports_what_the_command_draws(self):
        options = ["--advance", "chapter", "--view-size", "480,640"]
        run_script(SAMPLES / "explorer/animate.py", "reduce_sum", "film.png", *options)
        run("mote", "trace", "reduce_sum", "-o", "steps.pvd", *options)
        steps = json.loads(run("mote", "trace", "reduce_sum", "--json"))["steps"]
        frames = sorted(Path().glob("film.*.png"))
        series = simple.OpenDataFile("steps.pvd")
        self.assertEqual(len(frames), steps[-1]["chapter"] + 1)
        for frame, time in list(zip(frames, series.TimestepValues, strict=True))[::5]:
            exported = output_of(simple.PNGSeriesReader(FileNames=[str(frame)]))
            difference = pixels_of(exported) - pixels_of(output_of(series, time))
            self.assertLessEqual(np.abs(difference).max(), 8, frame)

    def test_the_table_holds_what_the_command_narrates(self):
        trace = simple.MoteKernelTrace(Kernel="invert", Global=[4, 8], Local=[2, 4], Units=3)
        table = arrays_of(output_of(trace, port=1).GetRowData())
        printed = run("mote", "trace", "invert", "--global=4,8", "--local=2,4", "--units=3")
        self.assertEqual(set(table["phase"][0]), set(range(14)))
        self.assertEqual(len(trace.TimestepValues), len(table["narration"][0]))
        for step, narration in enumerate(table["narration"][0]):
            self.assertIn(f"{step:4}  {narration}", printed)

    def test_the_time_controls_change_over_to_chapters_in_place(self):
        trace, scene = simple.MoteKernelTrace(), simple.GetAnimationScene()
        table = arrays_of(output_of(trace, port=1).GetRowData())
        ends, rounds = list(trace.TimestepValues), list(table["round"][0])
        scene.UpdateAnimationUsingDataTimeSteps()
        scene.AnimationTime = ends[rounds.index(0) + 1]
        trace.Advance = "chapter"
        trace.UpdatePipelineInformation()
        scene.GoToNext()
        self.assertEqual(scene.TimeKeeper.Time, ends[rounds.index(1)])

    def test_sizes_that_do_not_divide_are_refused_until_they_do(self):
        trace = simple.MoteKernelTrace()
        with errors_of(trace) as errors:
            trace.Global, trace.Local = [12], [8]
            self.assertEqual(output_of(trace).GetNumberOfPoints(), 0)
            trace.Local = [4]
            self.assertEqual(output_of(trace).GetDimensions(), (1920, 1080, 1))
        self.assertEqual(len(errors), 1)
        self.assertIn("8 does not divide 12", errors[0])
        refusal = run("mote", "trace", "vec_add", "--global=12", "--local=8", status=2)
        self.assertIn("8 does not divide 12", refusal)


if __name__ == "__main__":
    main()
