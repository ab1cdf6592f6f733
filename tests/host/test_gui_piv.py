"""PIV in the real GUI, as a new user meets it: with a slip at first, and a bad frame."""

from pathlib import Path

import frames
import numpy as np
from gui import main
from PyQt5.QtWidgets import QAction

VECTORS, ARROWS, IMAGES, CORRELATION, STATISTICS = range(5)


def display_of(source, port):
    from paraview import servermanager, simple

    shown = simple.GetActiveView().SMProxy.FindRepresentation(source.SMProxy, port)
    return servermanager._getPyProxy(shown)


def shows(source, port, array):
    display = display_of(source, port)
    return display is not None and display.Visibility and display.ColorArrayName[1] == array


async def test_open_mend_inspect_and_play(gui):
    from paraview import simple

    names = frames.record("flow", [(2, 1), (3, 1), (4, 1)])
    Path(names[-1]).write_bytes(Path(names[-1]).read_bytes()[:5000])
    flow = await gui.open(Path("flow").resolve(), "Mote PIV")
    await gui.choose("Pairing", "sequence")
    await gui.type("Mask", "absent.pgm")
    await gui.apply()
    await gui.until(gui.messages)

    await gui.type("Mask", frames.save("mask.pgm", frames.corner_mask()))
    await gui.apply()
    await gui.until(
        lambda: shows(flow, VECTORS, "vorticity") and shows(flow, IMAGES, "first_frame")
    )
    assert display_of(flow, VECTORS).IsScalarBarVisible(simple.GetActiveView().SMProxy)
    await gui.until(lambda: "mean 2.2 px" in gui.text("Motion"))

    await gui.click("Inspect")
    await gui.apply()
    await gui.until(lambda: shows(flow, CORRELATION, "correlation"))
    await gui.menu("actionVCRLastFrame")
    await gui.until(lambda: "f3.pgm" in gui.text("Outcome"))
    await gui.until(gui.window.findChild(QAction, "actionVCRPreviousFrame").isEnabled)
    await gui.wait(0.2)
    await gui.menu("actionVCRPreviousFrame")
    await gui.until(lambda: "mean 3.2 px" in gui.text("Motion"))
    assert gui.text("Pair") == "f1.pgm, f2.pgm"
    first, second = gui.messages()
    assert "absent.pgm" in first and "f3.pgm" in second, (first, second)

    await gui.click("Statistics")
    await gui.apply()
    mean = simple.OutputPort(flow, STATISTICS)
    await gui.until(lambda: mean.PointData["samples"])
    np.testing.assert_equal(mean.PointData["samples"].GetRange(), (0, 2))
    await gui.click("Delete")
    await gui.until(lambda: not simple.GetSources())


main(globals())
