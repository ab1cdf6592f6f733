"""Exports a film of how OpenCL runs a kernel: .ogv or .avi, or .png for numbered pictures.

PV_PLUGIN_PATH=build/plugins pvpython samples/explorer/animate.py reduce_sum film.ogv
"""

import argparse

from paraview import simple

FILM_RATE = 20  # frames in a conceptual second


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", choices=["vec_add", "invert", "reduce_sum", "transport"])
    parser.add_argument("film")
    parser.add_argument("--advance", choices=["frame", "step", "chapter"], default="frame")
    parser.add_argument("--speed", type=float, default=1, help="divides the durations")
    parser.add_argument("--view-size", type=sizes, default=[1280, 720], metavar="WIDTH,HEIGHT")
    arguments = parser.parse_args()

    trace = simple.MoteKernelTrace(
        Kernel=arguments.kernel, Units=2, Lanes=4, Advance=arguments.advance, Speed=arguments.speed
    )
    view = simple.CreateRenderView(ViewSize=arguments.view_size, OrientationAxesVisibility=0)
    simple.Show(trace, view)
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    rate = FILM_RATE if arguments.advance == "frame" else 1
    if not simple.SaveAnimation(arguments.film, view, FrameRate=rate):
        raise SystemExit(f"cannot write {arguments.film}")


if __name__ == "__main__":
    main()
