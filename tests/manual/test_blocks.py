"""Runs each page's blocks as written, in order, in a small likeness of the top folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from launcher import ENVIRONMENT
from pages import PAGES, TOP, blocks_of, name_of

BUILD = Path(os.environ["MOTE_BUILD"])
PARTICLES, FRAMES = 100, 4

# Shell commands that install, build, open the GUI or take long. Each pattern has the files that
# run such a command, though maybe with other arguments, or none if nothing does.
ELSEWHERE = {
    r"^samples/demo\.sh": ["scripts/check-install.sh"],
    r"^tests/run\.sh": [".ci/run"],
    r"^(scripts/(install-packages|build|lint)\.sh|ctest |cmake --preset release)": ["tests/run.sh"],
    r"^(cpack|sudo apt install) ": ["scripts/check-install.sh"],
    r"^cmake --install ": ["tests/install/prefix_test.sh"],
    r"^pip install ": ["scripts/check-wheel.sh", "tests/bench/speed.py"],
    r"^PV_PLUGIN_PATH=\S+ paraview\b": ["tests/host/test_gui_transport.py"],
    r"^build/bin/mote verify": ["tests/device/command_test.sh"],
    r" samples/assembly/batches\.py": ["tests/coupling/test_catalyst.py"],
    r" samples/assembly/extracts\.py": ["tests/coupling/test_assembly.py"],
    r" samples/wake/(animate|extracts)\.py": ["tests/host/test_wake.py"],
    r" samples/explorer/animate\.py": ["tests/host/test_trace.py"],
    r"^cmake (--preset debug|-B build )": [],
    r"^(cmake --build build --target portable|\./run\.sh)": [],
    r"tests/bench/": [],
}


def commands_of(block):
    return block.code.replace("\\\n", "").splitlines()


def run(block, folder, *command, **variables):
    # A user has none of the tests' paths, and their home stays untouched.
    own = {"HOME": str(folder), "PYTHONPATH": "", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command,
        cwd=folder,
        env=ENVIRONMENT | own | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    # ParaView's errors and those of a Catalyst script leave the exit status at 0.
    has_complained = re.search(r"ERR\||Traceback|warning: .*\.py", done.stdout)
    assert done.returncode == 0 and not has_complained, f"{block.place}\n{done.stdout}"


def run_shell(block, folder):
    here = [line for line in commands_of(block) if not any(re.search(p, line) for p in ELSEWHERE)]
    run(block, folder, "bash", "-euxo", "pipefail", "-c", "\n".join(here))


def run_python(block, folder):
    (folder / "block.py").write_text(block.code, encoding="utf-8")
    if re.search(r"^(from|import) paraview", block.code, re.MULTILINE):
        pvpython = "xvfb-run", "-a", "-s", "-noreset", "pvpython", "--disable-registry"
        run(block, folder, *pvpython, "block.py", PV_PLUGIN_PATH=str(BUILD / "plugins"))
    else:
        run(block, folder, sys.executable, "block.py", PYTHONPATH="build/python")


def run_c(block, folder):
    (folder / "block.c").write_text(block.code, encoding="utf-8")
    options = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{TOP}/core/include", "-lmote"]
    if "mote/catalyst.h" in block.code:
        options += [f"-I{TOP}/plugin/catalyst/include", "-lmote_catalyst"]
    options += [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib"]
    options += ["-Wl,--allow-shlib-undefined"]  # or the linker reads all that ParaView needs
    run(block, folder, os.environ["CC"], "block.c", *options, "-o", "block")
    run(block, folder, "./block")


def run_yaml(block, folder):
    (folder / "block.yaml").write_text(block.code, encoding="utf-8")
    pair = "build/demo/wake/frames/wake_00[01].png"
    run(block, folder, "build/bin/mote", "piv", pair, "--settings", "block.yaml")


RUNNERS = {"sh": run_shell, "python": run_python, "c": run_c, "yaml": run_yaml}


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """What samples/demo.sh leaves, with fewer frames and fewer particles."""
    folder = tmp_path_factory.mktemp("top")
    shutil.copytree(TOP / "samples", folder / "samples")
    for model in folder.glob("samples/*/model*.xml"):
        text = model.read_text(encoding="utf-8")
        model.write_text(re.sub(r"<particles>\d+", f"<particles>{PARTICLES}", text), "utf-8")
    (folder / "build/demo").mkdir(parents=True)
    for part in ("bin", "lib", "plugins", "python"):
        (folder / "build" / part).symlink_to(BUILD / part)
    subprocess.run(
        ["build/bin/wake_record", "build/demo/wake", str(FRAMES)], cwd=folder, check=True
    )
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks_of(page))], ids=name_of)
def test_blocks_run(page, top, tmp_path):
    folder = shutil.copytree(top, tmp_path / "top", symlinks=True)
    for block in blocks_of(page):
        if block.language != "text":
            assert block.language in RUNNERS, f"{block.place}: give it a language, or text"
            RUNNERS[block.language](block, folder)
    shutil.rmtree(folder)


@pytest.mark.parametrize("pattern", ELSEWHERE)
def test_what_is_left_to_others_still_exists(pattern):
    blocks = [block for page in PAGES for block in blocks_of(page) if block.language == "sh"]
    assert any(re.search(pattern, line) for block in blocks for line in commands_of(block))
    assert all((TOP / runner).is_file() for runner in ELSEWHERE[pattern])
