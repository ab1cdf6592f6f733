"""mote piv --watch, against the same command on the finished folder."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

MOTE = os.environ["MOTE"]
SIDE = 96
SPECKLE = np.kron(np.random.default_rng(1).random((SIDE // 2, 400)) < 0.15, np.full((2, 2), 200))


def frame(n):
    left = 700 - 2 * n - n // 3
    return b"P5 %d %d 255\n" % (SIDE, SIDE) + SPECKLE[:, left : left + SIDE].astype("u1").tobytes()


class Rig:
    def __init__(self, folder):
        self.folder, self.camera, self.process = folder, folder / "camera", None
        self.camera.mkdir()

    def command(self, output, *options):
        return [MOTE, "piv", self.camera, "-o", self.folder / output, "--threads", "1", *options]

    def watch(self, *options):
        self.process = subprocess.Popen(
            self.command("live.pvd", "--watch", "--settle", "0.05", "--json", *options),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def steps(self, name="live"):
        return {path.name: path.read_bytes() for path in self.folder.glob(name + "_files/*.vti")}

    def await_steps(self, count):
        """Until the .pvd lists them, as a viewer would need."""
        listing, deadline = self.folder / "live.pvd", time.monotonic() + 60
        while not listing.exists() or listing.read_text().count("<DataSet") < count:
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def stop(self, status=0):
        self.process.send_signal(signal.SIGTERM)
        printed, log = self.process.communicate(timeout=60)
        assert self.process.returncode == status, log
        return json.loads(printed), log

    def assert_as_if_finished(self, *options):
        subprocess.run(self.command("whole.pvd", "--quiet", *options), check=False)
        assert self.steps() == self.steps("whole") != {}
        statistics = [self.folder / f"{name}_statistics.vti" for name in ("live", "whole")]
        assert statistics[0].read_bytes() == statistics[1].read_bytes()


@pytest.fixture
def rig(tmp_path):
    made = Rig(tmp_path)
    yield made
    if made.process:
        made.process.kill()
        made.process.communicate()


@pytest.mark.parametrize(
    ("name", "options", "pairs_in"),
    [
        (lambda n: f"f{n}.pgm", [], lambda frames: frames - 1),
        (lambda n: f"f{n}.pgm", ["--stride", "2"], lambda frames: frames - 2),
        (lambda n: f"f{n:03}.pgm", ["--pairing", "pairs"], lambda frames: frames // 2),
        (lambda n: f"{'AB'[n % 2]}{n // 2:03}.pgm", [], lambda frames: frames // 2),
        (lambda n: f"run_{n // 2:03}_{n % 2 + 1}.pgm", [], lambda frames: frames // 2),
    ],
)
def test_gives_the_files_of_the_finished_folder(rig, name, options, pairs_in):
    rig.watch(*options)
    for n in range(24):
        (rig.camera / name(n)).write_bytes(frame(n))
        if n in (8, 14, 15, 20, 23):
            rig.await_steps(pairs_in(n + 1))
    assert rig.stop()[0]["pairs"] == pairs_in(24)
    rig.assert_as_if_finished(*options)


def test_waits_for_a_frame_that_is_open_at_its_full_size(rig):
    """It would decode, with a black lower half; and later frames must not overtake it."""
    for n in range(3):
        (rig.camera / f"f{n}.pgm").write_bytes(frame(n))
    with (rig.camera / "f3.pgm").open("wb", buffering=0) as slow:
        slow.truncate(len(frame(3)))
        slow.write(frame(3)[:4000])
        (rig.camera / "f4.pgm").write_bytes(frame(4))
        rig.watch("--pairing", "sequence")
        rig.await_steps(2)
        time.sleep(0.5)
        assert len(rig.steps()) == 2
        slow.write(frame(3)[4000:])
    rig.await_steps(4)
    rig.stop()
    rig.assert_as_if_finished("--pairing", "sequence")


def test_waits_for_a_frame_that_is_written_in_instalments(rig):
    for n in range(4):
        (rig.camera / f"f{n}.pgm").write_bytes(frame(n)[: 4000 if n == 3 else None])
    rig.watch("--pairing", "sequence")
    rig.await_steps(2)
    time.sleep(0.5)
    with (rig.camera / "f3.pgm").open("ab") as rest:
        rest.write(frame(3)[4000:])
    rig.await_steps(3)
    assert rig.stop()[0]["failed_pairs"] == 0


def test_names_bad_and_stray_files_and_keeps_its_place(rig):
    rig.watch("--pairing", "pairs")
    for n in range(20):
        if n != 12:
            (rig.camera / f"f{n}.pgm").write_bytes(frame(n)[: 4000 if n == 7 else None])
        if n == 5:
            rig.await_steps(3)
            (rig.camera / "target.pgm").write_bytes(frame(0))
    rig.await_steps(8)
    summary, log = rig.stop(status=1)
    assert summary["failed_pairs"] == 1
    assert "f7.pgm" in log and "left out 2 files" in log
    rig.assert_as_if_finished("--pairing", "pairs")


def test_says_so_if_the_newest_frame_is_removed(rig):
    for n in range(3):
        (rig.camera / f"f{n}.pgm").write_bytes(frame(n))
    rig.watch("--pairing", "sequence")
    rig.await_steps(2)
    (rig.camera / "f2.pgm").unlink()
    assert "f2.pgm was removed" in rig.process.communicate(timeout=60)[1]
    assert (rig.folder / "live_statistics.vti").exists()


def test_ends_by_itself_when_idle(rig):
    for n in range(2):
        (rig.camera / f"f{n}.pgm").write_bytes(frame(n))
    rig.watch("--idle", "0.3")
    assert json.loads(rig.process.communicate(timeout=60)[0])["pairs"] == 1


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--watch", "--ensemble"], 2, "whole recording"),
        (["--watch", "--idle", "0.1", "--settle", "0"], 1, "found no images"),
        (["--idle", "5"], 2, "--watch"),
        (["--watch", "-o", "absent/b.pvd"], 1, "absent"),
    ],
)
def test_refusals(rig, options, status, words):
    done = subprocess.run(
        rig.command("a.pvd", *options), capture_output=True, text=True, timeout=60, check=False
    )
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr
