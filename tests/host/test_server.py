"""The plugin through pvserver. That listens on every interface: use tests/coupling/isolated.sh."""

import subprocess
import unittest

import numpy as np
from paraview import servermanager, simple
from support import SAMPLES, arrays_of, main, read, run

C5G7 = SAMPLES / "c5g7" / "model.xml"


class Server(unittest.TestCase):
    def test_a_remote_run_gives_the_arrays_of_the_command(self):
        options = "--particles=1000 --batches=4 --inactive=2 --mesh=2 -o pins.vti"
        run("mote", "transport", C5G7, *options.split())
        expected = arrays_of(read("pins.vti").GetCellData())["fission"][0]
        command = ["pvserver", "--disable-registry", "--server-port=11111"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        next(line for line in server.stdout if line.startswith("Accepting"))
        self.assertTrue(simple.Connect("127.0.0.1", 11111).IsRemote())

        core = simple.MoteTransport(
            FileName=str(C5G7), Particles=1000, Batches=4, Inactive=2, Mesh=2
        )
        found = arrays_of(servermanager.Fetch(core).GetCellData())["fission"][0]
        np.testing.assert_equal(found, expected)
        core.MoreBatches()
        core.UpdatePipeline()
        self.assertEqual(core.Status, "Finished: 6 of 6 batches")
        simple.Delete(core)
        del core
        simple.Disconnect()


if __name__ == "__main__":
    main()
