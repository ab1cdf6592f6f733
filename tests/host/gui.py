"""Drives ParaView's real GUI from the inside, by clicking and typing in its widgets.

A test file defines coroutines named `test_*` that take a `Gui`, and ends with `main(globals())`.
Run it with `xvfb-run python3 FILE [TEST...]`: it starts ParaView with itself as the script.
Pictures go to the folder in MOTE_SCREENSHOTS, if that is set.
"""

import contextlib
import importlib
import os
import subprocess
import sys
import tempfile
import time
import traceback
import types
from pathlib import Path

from PyQt5.QtCore import QEvent, QPoint, Qt, QTimer
from PyQt5.QtGui import QMouseEvent
from PyQt5.QtTest import QTest
from PyQt5.QtWidgets import (
    QAbstractButton,
    QAction,
    QApplication,
    QComboBox,
    QDockWidget,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QScrollArea,
    QTableView,
    QTreeView,
    QWidget,
)

PATIENCE = 120  # s
DOCKS = ["pipelineBrowserDock", "propertiesDock"]


@types.coroutine
def turn():
    """Lets the GUI handle its events."""
    yield


def run_threads():
    """How many transport runs are under way in this process."""
    count = 0
    for name in Path("/proc/self/task").glob("*/comm"):
        with contextlib.suppress(OSError):
            count += name.read_text() == "mote-run\n"
    return count


def top_level(name):
    shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
    return next((each for each in shown if each.objectName() == name), None)


class Gui:
    def __init__(self, size):
        windows = QApplication.topLevelWidgets()
        self.window = next(each for each in windows if isinstance(each, QMainWindow))
        self.window.setGeometry(0, 0, *size)
        self.panel = self.window.findChild(QWidget, "propertiesPanel")
        docks = [self.window.findChild(QDockWidget, name) for name in DOCKS]
        self.window.resizeDocks(docks, [400, 400], Qt.Horizontal)
        self.window.resizeDocks(docks, [250, size[1] - 400], Qt.Vertical)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            await turn()
        return found

    async def wait(self, seconds):
        end = time.monotonic() + seconds
        await turn()
        await self.until(lambda: time.monotonic() > end)

    def widget(self, name, kind=QWidget):
        """The panel's widget for a property, or the first of a kind inside it."""
        for outer in self.panel.findChildren(QWidget, name):
            for each in [outer] if isinstance(outer, kind) else outer.findChildren(kind):
                if each.isVisible():
                    return each
        raise LookupError(f"the panel shows no {name}")

    def reveal(self, name):
        self.panel.findChild(QScrollArea).ensureWidgetVisible(self.widget(name))

    def text(self, name):
        """What the panel shows for a property."""
        outer = self.widget(name)
        shown = [each for each in [outer, *outer.findChildren(QWidget)] if each.isVisible()]
        return next(
            each.property("plainText") or each.property("text")
            for each in reversed(shown)
            if each.property("plainText") is not None or each.property("text") is not None
        )

    def press(self, widget, place=None):
        """Queues a click, so that a dialog that it opens does not block the test."""
        assert widget.isEnabled(), f"{widget.objectName()} is disabled"
        place = place or widget.rect().center()
        for kind, held in [(QEvent.MouseButtonPress, 1), (QEvent.MouseButtonRelease, 0)]:
            event = QMouseEvent(kind, place, Qt.LeftButton, Qt.MouseButtons(held), Qt.NoModifier)
            QApplication.postEvent(widget, event)

    async def click(self, name):
        button = self.widget(name, QAbstractButton)
        self.press(button, QPoint(8, button.height() // 2))
        await turn()

    async def apply(self):
        await self.until(self.widget("Accept").isEnabled)
        await self.click("Accept")

    async def type(self, name, *texts):
        """One text for each of the property's fields."""
        outer = self.widget(name)
        fields = [outer] if isinstance(outer, QLineEdit) else outer.findChildren(QLineEdit)
        for field, text in zip(fields, texts, strict=False):
            field.selectAll()
            QTest.keyClick(field, Qt.Key_Delete)
            QTest.keyClicks(field, str(text))
            field.editingFinished.emit()
        await turn()

    async def choose(self, name, text):
        box = self.widget(name, QComboBox)
        assert box.findText(text) >= 0, f"{name} offers no {text}"
        box.setCurrentIndex(box.findText(text))
        await turn()

    async def fill_row(self, name, start, text):
        """Types beside the row of a table that begins with `start`."""
        table = self.widget(name, QTableView)
        rows = table.model()
        row = next(i for i in range(rows.rowCount()) if rows.index(i, 0).data().startswith(start))
        table.setCurrentIndex(rows.index(row, 1))
        table.edit(rows.index(row, 1))
        field = [each for each in table.findChildren(QLineEdit) if each.isVisible()][-1]
        field.selectAll()
        QTest.keyClick(field, Qt.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        await self.wait(0.05)

    async def menu(self, action):
        QTimer.singleShot(0, self.window.findChild(QAction, action).trigger)
        await turn()

    async def open(self, path, reader):
        """File > Open, and the reader's name if ParaView asks for one."""
        from paraview.simple import GetActiveSource

        before = GetActiveSource()
        await self.menu("actionFileOpen")
        dialog = await self.until(lambda: top_level("FileOpenDialog"))
        QTest.keyClicks(dialog.focusWidget(), str(path))
        self.press(dialog.findChild(QAbstractButton, "OK"))
        await self.until(lambda: top_level("pqSelectReaderDialog") or GetActiveSource() != before)
        if dialog := top_level("pqSelectReaderDialog"):
            readers = dialog.findChild(QListWidget)
            readers.setCurrentItem(readers.findItems(reader, Qt.MatchContains)[0])
            self.press(dialog.findChild(QAbstractButton, "okButton"))
        await self.until(lambda: GetActiveSource() != before)
        await turn()
        return GetActiveSource()

    def messages(self):
        """ParaView's errors and warnings so far."""
        rows = self.window.findChild(QWidget, "outputWidget").findChild(QTreeView).model()
        tops = (rows.index(row, 0) for row in range(rows.rowCount()))
        return [top.data() for top in tops for _ in range(int(top.siblingAtColumn(1).data() or 1))]

    async def screenshot(self, name):
        if folder := os.environ.get("MOTE_SCREENSHOTS"):
            await self.wait(0.5)
            QApplication.primaryScreen().grabWindow(0).save(str(Path(folder) / f"{name}.png"))


def say(text):
    """ParaView takes Python's streams for itself."""
    os.write(2, f"{text}\n".encode())


async def run_tests(tests, size):
    gui = Gui(size)
    for name, test in tests.items():
        say(name)
        try:
            await test(gui)
        except Exception:
            say(gui.messages())
            await gui.screenshot("failure")
            raise
    Path("passed").touch()
    # Not from a timer, which could fire during an update, and leave a step for the shutdown.
    gui.window.findChild(QAction, "actionFileExit").trigger()


def is_updating():
    """While it shows progress, ParaView runs timers but swallows clicks."""
    from paraview import servermanager

    connection = servermanager.ActiveConnection
    return connection and connection.Session and connection.Session.GetPendingProgress()


def step_from_timer(coroutine):
    """Each step has a timer of its own, so that the next comes even inside a modal dialog."""

    def step():
        try:
            if not is_updating():
                coroutine.send(None)
        except StopIteration:
            return
        except Exception:
            say(traceback.format_exc())
            os._exit(1)
        QTimer.singleShot(10, step)

    QTimer.singleShot(0, step)


def load(module):
    """Without this, ParaView would show the error and wait."""
    try:
        importlib.import_module(module)
    except Exception:
        say(traceback.format_exc())
        os._exit(1)


def start_paraview(script, names, options):
    """In an empty folder. ParaView must quit in good order too."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "start.py").write_text(f"import gui\ngui.load({script.stem!r})\n")
        environment = os.environ | {
            "MOTE_GUI_TESTS": " ".join(names),
            "PYTHONPATH": os.pathsep.join(
                map(str, [script.parent, Path(__file__).resolve().parent])
            ),
            "XDG_RUNTIME_DIR": folder,
            "XDG_CONFIG_HOME": folder,
        }
        environment["PV_PLUGIN_PATH"] = str(Path(os.environ["PV_PLUGIN_PATH"]).resolve())
        command = ["paraview", "--disable-registry", "--script=start.py", *options]
        status = subprocess.run(command, cwd=folder, env=environment, check=False).returncode
        return status or int(not Path(folder, "passed").exists())


def main(namespace, options=(), size=(1280, 1024)):
    """`options` go to ParaView."""
    if "MOTE_GUI_TESTS" in os.environ:
        names = os.environ["MOTE_GUI_TESTS"].split()
        step_from_timer(run_tests({name: namespace[name] for name in names}, size))
    else:
        names = sys.argv[1:] or [name for name in namespace if name.startswith("test_")]
        sys.exit(start_paraview(Path(namespace["__file__"]).resolve(), names, options))
