"""`mote transport` on several ranks. --gpus makes threads the ranks, which start more quickly."""

import json
import os
import shutil
import signal
from pathlib import Path

import h5py
import pytest
from continuous_models import invented_cases
from invented_data import write_library
from jobs import (
    MOTE,
    ROOT,
    assert_same,
    contents,
    failure,
    figures,
    finish,
    messages,
    run,
    signal_when_there,
    started,
    telling_pid,
)
from launcher import ENVIRONMENT

FIXTURES = ROOT / "tests/model/fixtures"
BALL = FIXTURES / "model.xml"
C5G7 = f"{ROOT}/samples/c5g7 --particles 1501 --batches 6 --inactive 2"
SHIELD = f"{ROOT}/samples/shield --particles 301 --batches 2"


def transport(job, folder="."):
    Path(folder).mkdir(exist_ok=True)
    where = f"-o {folder}/out.vtm -o {folder}/out.h5"
    return f"{MOTE} transport --device cpu --threads 1 --json {where} {job}"


def ball(*changes):
    text = BALL.read_text().replace("mgxs.h5", f"{FIXTURES}/mgxs.h5")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path("model.xml").write_text(text)
    return "model.xml"


def setting(text):
    return ("<settings>", f"<settings>{text}")


def subcritical_ball(*changes):
    source = '<source><space type="point" parameters="0 0 0"/></source>'
    return ball(
        setting(f"<run_mode>fixed source</run_mode>{source}"),
        ("<inactive>1</inactive>", ""),
        ("0 0 0 9", "0 0 0 3"),
        *changes,
    )


def ball_beside_a_trap():
    """A few neutrons start in a void with a mirror all round, and are given up."""
    trap = """<surface id="2" type="sphere" coeffs="20 0 0 1" boundary="reflective"/>
              <cell id="2" material="void" region="-2"/></geometry>"""
    source = '<source strength="0.02"><space type="point" parameters="20 0 0"/></source>'
    limit = "<max_lost_particles>100</max_lost_particles>"
    unscored = ('<tally id="1" filters="1 2" scores="flux"/>', "")
    model = subcritical_ball(("</geometry>", trap), setting(source + limit), unscored)
    return f"{model} --particles 300 --batches 1 --no-flux-mesh"


def continuous():
    name = next(name for name, text in invented_cases().items() if "eigenvalue" in text)
    Path("model.xml").write_text(invented_cases()[name].replace("PARTICLES", "200"))
    Path("library").mkdir()
    listing = write_library(Path("library").absolute())
    return f"model.xml --batches 4 --inactive 1 --cross-sections {listing}"


@pytest.mark.parametrize("job", [C5G7, SHIELD], ids=["eigenvalue", "fixed source"])
def test_one_to_four_processes_write_the_same_bytes(job):
    alone = figures(run(transport(job, "1")), 1)
    for ranks in (2, 3, 4):
        assert figures(run(*[transport(job, str(ranks))] * ranks), ranks) == alone
        assert_same(str(ranks), contents("1"))


KINDS = {
    "fewer particles than ranks": lambda: f"{BALL} --particles 5 --batches 3",
    "generations": lambda: ball(setting("<generations_per_batch>3</generations_per_batch>")),
    "survival biasing": lambda: ball(setting("<survival_biasing>true</survival_biasing>")),
    "fission chains": lambda: f"{subcritical_ball()} --particles 5000 --batches 2",
    "windows and chains": lambda: f"{subcritical_ball()} --weight-windows generate",
    "windows": lambda: f"{SHIELD} --weight-windows generate --window-trials 2",
    "continuous energy": continuous,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_run_is_the_same_on_three_and_seven_ranks(kind):
    job = KINDS[kind]()
    alone = figures(run(transport(job, "1")), 1)
    for ranks in (3, 7):
        shared = run(transport(f"{job} --gpus {ranks}", str(ranks)))
        assert figures(shared, ranks) == alone
        assert_same(str(ranks), contents("1"))


def test_ranks_on_different_devices_agree():
    run(transport(C5G7, "1"))
    choices = ["--device cpu:baseline", "--threads 2", "--device cpu"]
    run(*(transport(f"{C5G7} {choice}", "3") for choice in choices))
    assert_same("3", contents("1"))


@pytest.mark.parametrize("windows", ["off", "generate"])
def test_threads_that_share_a_large_tally_give_the_same_bytes(windows):
    """Its 600,000 sums are too many for a copy on each thread; the small one's are kept apart."""
    large = """<mesh id="2" dimension="100 100 60" lower_left="-3 -3 -3" upper_right="3 3 3"/>
               <filter id="3" type="mesh" bins="2"/><tally id="2" filters="3" scores="flux"/>"""
    model = subcritical_ball(("<tallies>", f"<tallies>{large}"))
    job = f"{model} --particles 2000 --batches 2 --weight-windows {windows} --window-trials 1"
    for threads in (1, 3):
        Path(str(threads)).mkdir()
        run(f"{MOTE} transport {job} --device cpu --threads {threads} -o {threads}/out.h5")
    assert_same("3", contents("1"))


def test_ranks_divide_the_cores_that_they_may_use(monkeypatch):
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        pytest.skip("needs two cores")
    monkeypatch.delitem(ENVIRONMENT, "OMP_NUM_THREADS", raising=False)
    line = f"taskset -c {cores[0]},{cores[1]} {MOTE} transport {BALL} --device cpu --json"
    assert "(2 threads)" in json.loads(run(line).stdout)["device"]
    assert "(1 thread)" in json.loads(run(line, line).stdout)["device"]


def test_a_checkpoint_from_two_ranks_resumes_on_three():
    run(transport(C5G7, "whole"))
    run(*[transport(f"{C5G7} --batches 4 --checkpoint two", "part")] * 2)
    shutil.copy("two", "three")
    done = run(*[transport(f"{C5G7} --checkpoint three", "resumed")] * 3)
    assert json.loads(done.stdout)["resumed_batches"] == 4
    assert_same("resumed", contents("whole"))
    run(transport(f"{C5G7} --checkpoint two", "alone"))
    assert_same("alone", contents("whole"))


ENDLESS = f"{BALL} --particles 20000 --batches 100000 --checkpoint-interval 0.02"


def test_a_signal_to_one_rank_stops_all_and_keeps_the_batches():
    with started(transport(ENDLESS), telling_pid(transport(ENDLESS))) as job:
        signal_when_there(job, "mote-*.checkpoint", signal.SIGTERM)
        done = finish(job)
    assert done.returncode != 0
    kept, stopped = messages(done)
    assert "the same command continues" in kept
    assert stopped == "mote: interrupted"
    with h5py.File(next(Path().glob("mote-*.checkpoint"))) as checkpoint:
        batches = int(checkpoint["counters"][0])
    done = run(transport(f"{ENDLESS} --batches {batches + 2}"))
    assert json.loads(done.stdout)["resumed_batches"] == batches
    run(transport(f"{ENDLESS} --batches {batches + 2}", "whole"))
    assert Path("out_files").is_dir()
    assert_same("out_files", contents("whole/out_files"))


@pytest.mark.parametrize(
    ("second", "status", "cause"),
    [
        ("gone.xml", 1, "gone.xml"),
        (f"{BALL} --device opencl:30", 1, "(on rank 1)"),
        (f"{BALL} --particles many", 2, "(on rank 1)"),
        (f"{BALL} --seed 5", 1, "the ranks have different models"),
    ],
    ids=["model", "device", "usage", "other job"],
)
def test_a_fault_on_one_rank_ends_all_with_one_message(second, status, cause):
    assert cause in failure(transport(BALL), transport(second), transport(BALL), status=status)
    assert contents(".") == {}


def test_a_fault_in_mid_run_is_the_one_that_a_single_rank_meets():
    job = f"{BALL} --particles 1 --batches 200"
    alone = failure(transport(job))
    assert "died out" in alone
    assert failure(*[transport(job)] * 2) == alone


def test_lost_particles_are_counted_and_placed_as_on_one_rank():
    job = ball_beside_a_trap()
    alone = figures(run(transport(job)), 1)
    assert alone["lost_particles"] > 2
    assert figures(run(transport(f"{job} --gpus 2")), 2) == alone


def test_a_damaged_checkpoint_is_refused_by_all():
    run(transport(f"{BALL} --checkpoint kept"))
    with h5py.File("kept", "r+") as checkpoint:
        checkpoint["sites"][-8] ^= 1
    assert "kept is damaged" in failure(transport(f"{BALL} --checkpoint kept --gpus 3"))
