"""The plugin in pvbatch on three ranks."""

from pathlib import Path

from jobs import MOTE, ROOT, run
from recordings import write_recording

FIXTURES = ROOT / "tests/model/fixtures"
MODEL = "model.xml"


def test_ranks_publish_the_commands_results_in_pieces():
    ball = (FIXTURES / MODEL).read_text().replace("mgxs.h5", f"{FIXTURES}/mgxs.h5")
    Path(MODEL).write_text(ball.replace('"2 1 1"', '"7 6 8"'))
    transport = f"{MOTE} transport {MODEL} --particles 600 --batches 4 --inactive 1 --device cpu"
    run(f"{transport} -o flux.vti")
    run(f"{transport} -o seed.vti --seed 9")
    write_recording()
    run(f"{MOTE} piv in --mask masks/m0000.pgm --device cpu -o out.pvd")
    script = Path(__file__).with_name("parallel_pipeline.py")
    done = run(*[f"pvbatch --disable-registry {script} {MODEL}"] * 3)
    assert "checked" in done.stdout
    (complaint,) = (
        line
        for line in done.stderr.splitlines()
        if "ERR|" in line or ("WARN|" in line and "converged" not in line)
    )
    assert "gone.xml" in complaint
