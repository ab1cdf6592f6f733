"""Catalyst Live between the command and ParaView's GUI. The GUI listens on every interface, so this
runs in a network namespace that has only its own loopback."""

import json
import os
import socket
import subprocess
from pathlib import Path

from gui import main
from PyQt5.QtCore import QPoint
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import (
    QAbstractScrollArea,
    QAction,
    QApplication,
    QComboBox,
    QTextEdit,
    QWidget,
)

PORT = 22222
ROW_HEIGHT, ICON, NAME = 22, 12, 130  # px, in the pipeline browser
MODEL = Path(__file__).resolve().parents[2] / "samples" / "assembly" / "model.xml"
SCRIPT = """
import time
from pathlib import Path
from paraview import catalyst, simple
flux = simple.TrivialProducer(registrationName="mesh_1")
options = catalyst.Options()
def catalyst_execute(info):
    with Path("steps").open("a") as steps:
        steps.write(".")
    if not Path("hurry").exists():
        time.sleep(2)
"""


def start(script, batches):
    Path("steps").write_text("")
    Path("watched.py").write_text(script)
    size = ["--particles", "2000", "--inactive", "1", "--batches", str(batches), "--threads", "1"]
    options = ["--json", "--quiet", "--catalyst", "watched.py"]
    # The GUI's Python would hand its own settings down.
    environment = {"PATH": os.environ["PATH"]}
    command = [os.environ["MOTE"], "transport", MODEL, *size, *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)


def steps_done():
    return len(Path("steps").read_text())


def connections():
    """How many the namespace has seen."""
    names, counts = (
        line.split() for line in Path("/proc/net/snmp").read_text().splitlines() if "Tcp:" in line
    )
    return int(counts[names.index("PassiveOpens")])


async def choose(gui, text):
    menu = gui.window.findChild(QWidget, "menu_Catalyst")
    action = next(each for each in menu.actions() if each.text() == text)
    await gui.until(lambda: menu.aboutToShow.emit() or action.isEnabled())
    action.trigger()


async def click_row(gui, row, x):
    browser = gui.window.findChild(QAbstractScrollArea, "pipelineBrowser")
    gui.press(browser.viewport(), QPoint(x, row * ROW_HEIGHT + ROW_HEIGHT // 2))
    await gui.wait(0.3)


def shown_flux():
    """The largest value in the extract, which lies in the first of the GUI's two sessions."""
    from paraview.servermanager import vtkProcessModule

    proxies = vtkProcessModule.GetProcessModule().GetSession(1).GetSessionProxyManager()
    extract = proxies.GetProxy("sources", "Extract: mesh_1")
    grid = extract and extract.GetClientSideObject().GetOutputDataObject(0)
    has_cells = grid and grid.GetNumberOfElements(grid.CELL)
    return grid.GetCellData().GetArray("flux").GetRange()[1] if has_cells else 0


async def show_extract(gui):
    await click_row(gui, 1, NAME)
    await click_row(gui, 1, ICON)
    for name, text in [("displayRepresentation", "Surface"), ("displayColor", "flux")]:
        gui.window.findChild(QWidget, name).findChild(QComboBox).setCurrentText(text)
    gui.window.findChild(QAction, "actionPositiveY").trigger()


async def test_it_is_off_unless_the_script_turns_it_on(gui):
    before = connections()
    Path("hurry").touch()
    with start(SCRIPT, 2) as run:
        await gui.until(lambda: run.poll() is not None or connections() > before)
        run.kill()
    assert (connections(), steps_done()) == (before, 2)


async def test_watch_pause_and_steer(gui):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    before = connections()
    Path("hurry").unlink(missing_ok=True)
    with start(SCRIPT + "options.EnableCatalystLive = 1\n", 12) as run:
        try:
            await gui.until(lambda: steps_done() > 1)
            assert connections() > before
            await choose(gui, "Pause Simulation")
            await gui.wait(3)
            paused_at = steps_done()

            await click_row(gui, 2, ICON)
            first_flux = await gui.until(shown_flux)
            await show_extract(gui)
            await click_row(gui, 4, NAME)
            field = gui.widget("Text", QTextEdit)
            assert field.toPlainText() == "12"
            field.selectAll()
            QTest.keyClicks(field, "14")
            field.editingFinished.emit()
            await gui.apply()
            await gui.wait(2.5)
            await gui.screenshot("live")
            assert steps_done() == paused_at < 12

            Path("hurry").touch()
            await choose(gui, "Continue")
            await gui.until(lambda: shown_flux() != first_flux)
            await gui.until(lambda: run.poll() is not None)
            assert json.loads(run.stdout.read())["batches"] == 14
        finally:
            run.kill()
    # ParaView says that the simulation has gone.
    (await gui.until(QApplication.activeModalWidget)).close()
    await gui.wait(0.3)


main(globals(), [f"--live={PORT}"])
