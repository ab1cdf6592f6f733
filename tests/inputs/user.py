"""The command as a user runs it, and small inputs for it. MOTE names the command."""

import os
import resource
import subprocess
from pathlib import Path

import numpy as np

BALL = Path(__file__).parents[1] / "model/fixtures/model.xml"
MODEL = BALL.read_text()
SIDE = 64


def command(*words):
    return [os.environ["MOTE"], *map(str, words), "--device=cpu", "--threads=1"]


def mote(*words, status=0, limits=()):
    """`limits` maps resources to their caps. A write past a cap fails as on a full disk."""

    def set_limits():
        for name in limits:
            resource.setrlimit(name, (limits[name], limits[name]))

    done = subprocess.run(
        command(*words),
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=set_limits,
        restore_signals=False,
        check=False,
        timeout=300,
    )
    assert done.returncode == status, done.stderr
    return done


def edited(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def write(path, contents):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def frame(shift):
    """A PGM of particles that have moved `shift` px to the right."""
    centres = np.random.RandomState(1).uniform(-40, SIDE, (2, 400, 1))
    across, down = np.exp(-((np.arange(SIDE) - centres - [[[shift]], [[0]]]) ** 2))
    levels = np.minimum(90 * down.T @ across, 255).round().astype("u1")
    return b"P5 %d %d 255\n" % (SIDE, SIDE) + levels.tobytes()


def write_frames(count, step=2, name="in/f{}.pgm"):
    return [write(name.format(i), frame(step * i)) for i in range(count)]


def column(path, name):
    return np.genfromtxt(path, delimiter=",", names=True)[name]


def contents():
    """Every file under the working folder."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
