"""Catalyst Live between the command and a viewer. The viewer listens on every interface, so this
runs in a network namespace that has only its own loopback."""

import json
import select
import socket
import subprocess
import time
import unittest
from pathlib import Path

from paraview import live, servermanager
from support import PROGRAMS, SAMPLES, main

PORT = 22222
SCRIPT = """
from pathlib import Path
from paraview import catalyst, simple
batches = simple.TrivialProducer(registrationName="batches")
options = catalyst.Options()
def catalyst_execute(info):
    with Path("steps").open("a") as steps:
        steps.write(".")
"""


def start(script, batches):
    Path("steps").write_text("")
    Path("watched.py").write_text(script)
    model = SAMPLES / "assembly" / "model.xml"
    size = ["--particles", "200", "--inactive", "1", "--batches", str(batches), "--threads", "1"]
    command = [PROGRAMS / "mote", "transport", model, *size, "--json", "--catalyst", "watched.py"]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def steps_done():
    return len(Path("steps").read_text())


def serve_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        live.ProcessServerNotifications()
        time.sleep(0.01)


class Live(unittest.TestCase):
    def setUp(self):
        self.assertEqual([name for _, name in socket.if_nameindex()], ["lo"])

    def test_it_is_off_unless_the_script_turns_it_on(self):
        with socket.create_server(("127.0.0.1", PORT)) as viewer, start(SCRIPT, 2) as run:
            self.addCleanup(run.kill)
            serve_until(lambda: run.poll() is not None or select.select([viewer], [], [], 0)[0])
            self.assertEqual(select.select([viewer], [], [], 0)[0], [])
        self.assertEqual(steps_done(), 2)

    def test_watch_pause_and_steer(self):
        link = live.ConnectToCatalyst("localhost", PORT)
        run = start(SCRIPT + "options.EnableCatalystLive = 1\n", 60)
        self.addCleanup(run.kill)
        insitu = link.GetInsituProxyManager()
        serve_until(lambda: insitu.GetProxy("sources", "planned batches"))
        table = live.ExtractCatalystData(link, "batches").GetClientSideObject()
        serve_until(lambda: table.GetOutputDataObject(0).GetNumberOfElements(6) > 0)

        live.PauseCatalyst(link)
        settled = time.monotonic() + 1
        serve_until(lambda: time.monotonic() > settled)
        paused_at = steps_done()
        serve_until(lambda: time.monotonic() > settled + 1)
        self.assertEqual(steps_done(), paused_at)
        self.assertLess(paused_at, 60)
        self.assertEqual(table.GetOutputDataObject(0).GetNumberOfRows(), paused_at)

        dial = insitu.GetProxy("sources", "planned batches")
        servermanager.vtkSMPropertyHelper(dial, "Text").Set("65")
        dial.UpdateVTKObjects()
        link.PushUpdatedStates()
        live.PauseCatalyst(link, False)
        serve_until(lambda: run.poll() is not None)
        self.assertEqual(json.loads(run.communicate()[0])["batches"], 65)


if __name__ == "__main__":
    main()
