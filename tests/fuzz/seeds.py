"""Fills the working folder for a fuzz target: its first inputs in corpus/, and the files they name.

tests/fuzz/seeds.py TARGET
"""

import io
import random
import shutil
import struct
import sys
from pathlib import Path

import h5py
import numpy as np

TOP = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TOP / "tests/bench"))

import continuous_models  # noqa: E402
import invented_data  # noqa: E402
from invented_data import put  # noqa: E402

MODELS = Path(__file__).with_name("models")


def write_multigroup_entry(library, name, fission, form="legendre", order=0):
    width = order + (form == "legendre")
    entry = put(library, name, fissionable=int(bool(fission)), scatter_format=form, order=order)
    entry.attrs["atomic_weight_ratio"] = 12.0
    for kelvin in (294, 600):
        put(entry, f"kTs/{kelvin}K", kelvin * invented_data.BOLTZMANN)
        data = {"total": [1, 2], "absorption": [0.2, 0.5]} | fission
        data |= {"scatter_data/g_min": [1, 2], "scatter_data/g_max": [2, 2]}
        data["scatter_data/scatter_matrix"] = np.outer([3, 1, 7], 0.1 / np.arange(1, width + 1))
        data["scatter_data/multiplicity_matrix"] = [1.1, 1, 1]
        for key, values in data.items():
            put(entry, f"{kelvin}K/{key}", np.array(values, float))


def write_multigroup_files():
    """A library with every form of fission and scattering, a source bank, and weight windows."""
    plain = {"fission": [0.1, 0.3], "kappa-fission": [1e7, 3e7], "chi": [1, 0]}
    plain |= {"nu-fission": [0.2, 0.7], "beta": [0.01, 0.02]}
    split = {"prompt-nu-fission": [0.2, 0.7], "delayed-nu-fission": [0.01] * 4}
    split |= {"chi-prompt": [1, 0], "chi-delayed": [1, 1, 0, 1]}
    with h5py.File("mgxs.h5", "w") as library:
        put(library, ".", filetype="mgxs", version=[1, 0], energy_groups=2, delayed_groups=2)
        library.attrs["group structure"] = [0, 1, 2e7]
        write_multigroup_entry(library, "fuel", plain, order=2)
        write_multigroup_entry(library, "split", split, "histogram", 3)
        write_multigroup_entry(library, "matrix", {"nu-fission": [0.1] * 4}, "tabular", 4)
        write_multigroup_entry(library, "water", {})
    vector = [(axis, "f8") for axis in "xyz"]
    fields = [("r", vector), ("u", vector), ("E", "f8"), ("wgt", "f8"), ("particle", "i8")]
    with h5py.File("sites.h5", "w") as file:
        file["source_bank"] = np.array([((0, 0, 0), (1, 0, 0), 1e6, 1, 2112)] * 2, fields)
    regular = {"dimension": [2, 1, 1], "lower_left": [-9.0] * 3, "upper_right": [9.0] * 3}
    curved = {"r_grid": [0, 4, 9.0], "phi_grid": [0, 6.0], "z_grid": [-9, 9.0], "origin": [0.0] * 3}
    with h5py.File("windows.h5", "w") as file:
        put(file, ".", filetype="weight_windows", version=[1, 0])
        for number, (kind, mesh) in enumerate({"regular": regular, "cylindrical": curved}.items()):
            windows = {"mesh": number, "particle_type": np.bytes_("neutron"), "max_split": 5}
            windows |= {"energy_bounds": [0, 2e7], "survival_ratio": 3.0}
            windows |= {"lower_ww_bounds": [0.1, 0.2], "upper_ww_bounds": [0.5, 1]}
            for key, values in windows.items():
                put(file, f"weight_windows/weight_windows_{number}/{key}", values)
            for key, values in (mesh | {"type": np.bytes_(kind)}).items():
                put(file, f"meshes/mesh {number}/{key}", values)


def in_continuous_energy(model):
    listing = "<materials><cross_sections>cross_sections.xml</cross_sections>"
    return model.replace("PARTICLES", "20").replace("<materials>", listing)


def edits_of(models):
    """`models` maps the name of each HDF5 file to a model that reads it."""
    Path("originals").mkdir(exist_ok=True)
    for name, text in models.items():
        shutil.copy(f"{name}.h5", "originals")
        Path(f"{name}.xml").write_text(text)
    edits = random.Random(1)
    return [bytes([index]) + edits.randbytes(7) for index in range(len(models))]


def multigroup():
    write_multigroup_files()
    return edits_of(dict.fromkeys(["mgxs", "sites", "windows"], (MODELS / "files.xml").read_text()))


def continuous():
    invented_data.write_library(Path())
    cases = dict(continuous_models.law_cases())
    cases[invented_data.LIGHT] = cases.pop("FreeGas")
    return edits_of({name: in_continuous_energy(text) for name, text in cases.items()})


def model():
    write_multigroup_files()
    invented_data.write_library(Path())
    return [path.read_bytes() for path in sorted(MODELS.iterdir())]


def checkpoint():
    for name in ("model.xml", "mgxs.h5"):
        shutil.copy(TOP / "tests/model/fixtures" / name, name)
    return [bytes(6)]


def region():
    return [b"1 -2 | +3 4", b"~(1 -2|3)4", b"~~((-1)) ~2 (5|-6)", b"(" * 499 + b"1" + b")" * 499]


def settings():
    calibrated = "homography: [[0,0,0,0], [600,0,6,0.1], [600,400,6,4], [0,400,0.2,4]]"
    texts = [
        "version: 1\nwindows: [64, 32]\noverlap: 0.75\nmask: &m wall.png\nkeep-mask: *m\n",
        "preset: fine\nregion: [8, 8, 300, 200]\ncolumns: [9, 20]\nrows: 7\nthreads: 1_0\n",
        "scale-points: 1,2,300,4,50\norigin:\n  - 3\n  - 4\nlength_unit: mm\nDirect: yes\n",
        f"{calibrated}\nsearch-x: 4\nwindow-heights: [16]\niterations: 2\n...\n",
        "box_size_1_x: 32\nno_boxes_1_y: 8\nwindow_2_x: 16\nmask: 1\npath_mask: m.npy\n",
    ]
    return [text.encode() for text in texts] + [texts[0].encode("utf-16")]


def bmp(bits, method=0, tables=b""):
    info = struct.pack("<IiiHHI20x", 40, 5, 3, 1, bits, method) + tables
    return struct.pack("<2s8xI", b"BM", 14 + len(info)) + info + bytes(range(60))


def npy(kind):
    file = io.BytesIO()
    np.save(file, np.arange(6).reshape(2, 3).astype(kind))
    return file.getvalue()


def image():
    return [
        struct.pack("<4s4xIII4x", b"PCO-", 24, 3, 2) + bytes(range(12)),
        *(bmp(bits, tables=bytes(range(64))) for bits in (1, 4, 8)),
        bmp(24),
        bmp(8, 1, bytes(range(64)))[:-60] + bytes([2, 1, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 0, 1]),
        bmp(32, 3, struct.pack("<3I", 0xFF0000, 0xFF00, 0xFF)),
        b"P5 # camera\n3 2\n4095\n" + bytes(12),
        b"P6 2 1 255\n" + bytes(6),
        b"P2 2 2 9\n1 2\n3 4\n",
        *map(npy, ["?", ">u2", "<i4", "<f4", ">f8"]),
    ]


if __name__ == "__main__":
    targets = [region, model, multigroup, continuous, settings, image, checkpoint]
    Path("corpus").mkdir(exist_ok=True)
    for index, seed in enumerate({each.__name__: each for each in targets}[sys.argv[1]]()):
        Path(f"corpus/seed-{index}").write_bytes(seed)
