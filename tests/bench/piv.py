#!/usr/bin/env python3
"""Times `mote piv` beside OpenPIV and DPIVSoft in one run, and measures a long sequence.

    MOTE_TEST_DATA=FOLDER tests/bench/piv.py build/bin/mote [--threads N] [--quick]

Needs numpy, and FOLDER/piv/{synth,peer}.py for the images and OpenPIV's settings. A peer that is
not installed (pip install openpiv dpivsoft) is reported and left out. Every program is held to the
same N cores. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASE, MARGIN = "vortex", 48
OPENPIV_TARGET = 10  # times faster, with the same passes
MEMORY_TARGET = 1.05  # for ten times as many pairs
LARGE_PAIR_TARGET = 1024  # MiB
MOTE_OPTIONS = {
    "plain": ["--windows", "64,32,32"],
    "standard": ["--preset", "standard"],
    "fine": ["--preset", "fine"],
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mote", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="Mote's device")
    parser.add_argument("--quick", action="store_true", help="small images; judges no target")
    arguments = parser.parse_args()
    if "MOTE_TEST_DATA" not in os.environ:
        parser.error("set MOTE_TEST_DATA to the folder that holds piv/")
    if not 1 <= arguments.threads <= len(os.sched_getaffinity(0)):
        parser.error("--threads must be between 1 and the number of cores")
    return arguments


def hold_to_cores(count):
    """Must come before numpy and the peers are imported."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    for name in (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "POCL_MAX_PTHREAD_COUNT",
        "POCL_CPU_MAX_CU_COUNT",
    ):
        os.environ[name] = str(count)


def best_time(work, repeats):
    """Returns the shortest time and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


class Bench:
    def __init__(self, arguments, folder):
        import synth

        self.arguments, self.folder, self.synth = arguments, folder, synth
        self.size = 256 if arguments.quick else 1024
        self.repeats = 1 if arguments.quick else 3
        self.frames = synth.pair(CASE, 1, self.size)
        self.paths = self.write_pair("pair", self.frames)
        self.missed = False

    def write_pair(self, name, frames):
        paths = [self.folder / f"{name}_{tag}.pgm" for tag in "ab"]
        for path, frame in zip(paths, frames, strict=True):
            self.synth.write_pgm(path, frame)
        return paths

    def recording(self, pairs):
        """A folder that holds the pair many times over."""
        folder = self.folder / f"recording{pairs}"
        if not folder.exists():
            folder.mkdir()
            for index in range(pairs):
                for tag, path in zip("ab", self.paths, strict=True):
                    (folder / f"{index}{tag}.pgm").hardlink_to(path)
        return folder

    def mote(self, *words, device=None):
        """Returns Mote's JSON, with its peak memory in MiB."""
        device = device or self.arguments.device
        options = ["--json", "--quiet", "--threads", self.arguments.threads, "--device", device]
        command = [str(word) for word in (self.arguments.mote, "piv", *words, *options)]
        peak = 0
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            # Not ru_maxrss, which counts what this process held when it forked.
            while process.poll() is None:
                for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                    if line.startswith("VmHWM:"):
                        peak = int(line.split()[1])
                time.sleep(0.02)
            if process.returncode != 0:
                sys.exit(f"{' '.join(command)} failed")
            return json.load(process.stdout) | {"memory": peak / 1024}

    def error(self, x, y, u, v):
        """The rms length of the error away from the border, in px; y is down."""
        import numpy as np

        true_u, true_v = self.synth.truth(CASE, x, y, self.size)
        inside = (np.minimum(x, y) >= MARGIN) & (np.maximum(x, y) <= self.size - MARGIN)
        return float(np.sqrt(np.nanmean(((u - true_u) ** 2 + (v - true_v) ** 2)[inside])))

    def time_mote(self, options, device=None):
        """Returns the seconds of computing for each pair of a sequence, and the error."""
        import numpy as np

        pairs = 3 if self.arguments.quick or device else 20
        table = self.folder / "vectors.csv"
        self.mote(*self.paths, *options, "-o", table, device=device)
        field = np.genfromtxt(table, delimiter=",", names=True)
        error = self.error(field["x"], self.size - 1 - field["y"], field["u"], -field["v"])
        words = (self.recording(pairs), *options, "-o", self.folder / "timed.pvd")
        reports = [self.mote(*words, device=device) for _ in range(self.repeats)]
        return min(report["seconds"]["compute"] for report in reports) / pairs, error

    def judge(self, is_met, target):
        if self.arguments.quick:
            return ""
        self.missed |= not is_met
        return f"  (target {target}: {'met' if is_met else 'MISSED'})"


def print_row(name, mote, peer, verdict=""):
    (seconds, error), (peer_seconds, peer_error) = mote, peer
    print(
        f"{name:32}{1e3 * seconds:9.1f}{1e3 * peer_seconds:9.1f}{peer_seconds / seconds:8.1f}x"
        f"{error:10.4f}{peer_error:10.4f}{verdict}",
        flush=True,
    )


def compare_with_openpiv(bench):
    try:
        import peer
    except ImportError as error:
        print(f"OpenPIV is left out: {error}")
        return
    for tuning, options in MOTE_OPTIONS.items():
        mote = bench.time_mote(options)
        seconds, field = best_time(lambda t=tuning: peer.measure(*bench.frames, t), bench.repeats)
        is_met = seconds / mote[0] >= OPENPIV_TARGET
        verdict = bench.judge(is_met, f"{OPENPIV_TARGET}x") if tuning == "plain" else ""
        print_row(f"OpenPIV, {tuning}", mote, (seconds, bench.error(*field)), verdict)


def write_dpivsoft_settings(bench):
    """Windows of 64, 32 and 32 px, half overlapping. Both programs read this one file."""
    settings = dict.fromkeys(("direct_calc", "weighting", "gaussian_size"), 0)
    settings |= dict.fromkeys(("peak_ratio", "calibration", "delta_t", "no_iter_1"), 1)
    settings |= {"no_iter_2": 2, "median_limit": 0.5}
    for number, box in (1, 64), (2, 32):
        for axis in "xy":
            settings[f"box_size_{number}_{axis}"] = box
            settings[f"window_{number}_{axis}"] = box // 2
            settings[f"no_boxes_{number}_{axis}"] = 2 * bench.size // box - 1
    path = bench.folder / "dpivsoft.yaml"
    path.write_text("".join(f"{key}: {value}\n" for key, value in settings.items()))
    return path


def compare_with_dpivsoft(bench):
    try:
        from dpivsoft import DPIV, Cl_DPIV
        from dpivsoft.Classes import GPU, Parameters
    except ImportError as error:
        print(f"DPIVSoft is left out: {error}")
        return
    settings = write_dpivsoft_settings(bench)
    Parameters.readParameters(settings)
    names = [str(path) for path in bench.paths]
    queue = Cl_DPIV.select_Platform(0)
    Cl_DPIV.compile_Kernels(queue)
    Cl_DPIV.initialization(bench.size, bench.size, queue)
    for buffer, frame in zip((GPU.img1, GPU.img2), DPIV.load_images(*names), strict=True):
        buffer.set(frame)

    def process():
        Cl_DPIV.processing(*names, queue)
        return [array.get() for array in (GPU.x2, GPU.y2, GPU.u2_f, GPU.v2_f)]

    process()  # the driver builds each kernel at its first launch
    seconds, field = best_time(process, bench.repeats)
    peer, options = (seconds, bench.error(*field)), ["--settings", settings]
    print_row(f"DPIVSoft; Mote on {bench.arguments.device}", bench.time_mote(options), peer)
    if bench.arguments.device == "cpu":
        print_row("DPIVSoft; Mote on opencl", bench.time_mote(options, "opencl"), peer)
    print(f"DPIVSoft ran on {queue._device.name}; its time includes loading the next pair.")


def measure_sequences(bench):
    reports = []
    for pairs in (20, 200) if bench.arguments.quick else (100, 1000):
        report = bench.mote(bench.recording(pairs), "-o", bench.folder / f"series{pairs}.pvd")
        seconds = report["seconds"]
        print(
            f"{pairs:5} pairs: {1e3 * seconds['total'] / pairs:.1f} ms each from file to .vti, "
            f"{seconds['total'] / seconds['compute']:.2f} times the computing; "
            f"{report['memory']:.1f} MiB on {report['device']}"
        )
        reports.append(report)
    growth = reports[1]["memory"] / reports[0]["memory"]
    verdict = bench.judge(growth <= MEMORY_TARGET, MEMORY_TARGET)
    print(f"Ten times the pairs take {growth:.3f} times the memory{verdict}")


def measure_large_pair(bench):
    import numpy as np

    side = 1000 if bench.arguments.quick else 5000
    tiles = (side // bench.size + 1,) * 2
    frames = [np.tile(frame, tiles)[:side, :side].astype(np.uint16) * 16 for frame in bench.frames]
    report = bench.mote(*bench.write_pair("large", frames), "-o", bench.folder / "large.vti")
    verdict = bench.judge(report["memory"] < LARGE_PAIR_TARGET, f"{LARGE_PAIR_TARGET} MiB")
    print(
        f"A 16-bit pair of {side}x{side} takes {report['seconds']['total']:.2f} s "
        f"and {report['memory']:.0f} MiB{verdict}"
    )


def main():
    arguments = parse_arguments()
    hold_to_cores(arguments.threads)
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path(os.environ["MOTE_TEST_DATA"], "piv")))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments, Path(folder))
        print(f"One {bench.size}x{bench.size} pair of a vortex, on {arguments.threads} core(s)")
        print(f"{'':32}{'ms per pair':>18}{'':9}{'rms error, px':>20}")
        print(f"{'peer':32}{'Mote':>9}{'peer':>9}{'ratio':>9}{'Mote':>10}{'peer':>10}")
        compare_with_openpiv(bench)
        compare_with_dpivsoft(bench)
        print()
        measure_sequences(bench)
        measure_large_pair(bench)
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
