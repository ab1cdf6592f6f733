"""Starts `mote` as several ranks, and reads what they leave. MOTE names the command."""

import json
import os
import shlex
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
from launcher import ENVIRONMENT, mpirun

MOTE = shlex.quote(os.environ["MOTE"])
ROOT = Path(__file__).parents[2]
PATIENCE = 300  # seconds, after which a job counts as hung


@contextmanager
def started(*lines):
    """One line runs without MPI."""
    command = mpirun(*lines) if len(lines) > 1 else shlex.split(lines[0])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes) as job:
        try:
            yield job
        finally:
            job.terminate()


def finish(job):
    output, said = job.communicate(timeout=PATIENCE)
    return subprocess.CompletedProcess(job.args, job.returncode, output, said)


def run(*lines, status=0):
    with started(*lines) as job:
        done = finish(job)
    assert done.returncode == status, done.stderr
    return done


def figures(done, ranks):
    summary = json.loads(done.stdout)
    assert summary.pop("ranks") == ranks
    del summary["seconds"], summary["device"]
    return summary


def messages(done):
    """Mote's errors and warnings, without the launcher's."""
    return [line for line in done.stderr.splitlines() if line.startswith("mote: ")]


def failure(*lines, status=1):
    (message,) = messages(run(*lines, status=status))
    return message


def telling_pid(line):
    """The same command, which leaves its process's number in the file `pid`."""
    return f"sh -c 'echo $$ > pid; exec \"$@\"' sh {line}"


def signal_when_there(job, pattern, number):
    deadline = time.monotonic() + PATIENCE
    while not list(Path().glob(pattern)):
        assert job.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.kill(int(Path("pid").read_text()), number)


def hdf5_values(path):
    """An HDF5 file also holds the time, so only its other datasets are compared."""
    numbers = {}

    def note(name, item):
        if isinstance(item, h5py.Dataset) and not name.startswith("runtime"):
            numbers[name] = item[...].tobytes()

    with h5py.File(path) as file:
        file.visititems(note)
    return numbers


def contents(folder):
    """Every file's bytes, by name."""
    return {
        str(path.relative_to(folder)): (
            hdf5_values(path) if path.suffix == ".h5" else path.read_bytes()
        )
        for path in Path(folder).rglob("*")
        if path.is_file() and path.name != "summary.h5"
    }


def assert_same(folder, expected):
    found = contents(folder)
    assert sorted(found) == sorted(expected)
    assert [name for name in expected if found[name] != expected[name]] == []
