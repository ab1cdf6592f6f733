"""Input past a limit of docs/limits.md is refused by name, within 1 GiB and a CPU second."""

import os
import resource
import socket
import struct
import zlib

import h5py
import pytest
from user import MODEL, edited, mote, write, write_frames

CAPS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 1}
PLAIN = MODEL[MODEL.index("<model>") :]


def refusal(*words, status=1):
    said = mote(*words, "--quiet", status=status, limits=CAPS).stderr
    assert said.count("\n") == 1, said
    return said


def with_geometry(more):
    return {"</geometry>": more + "</geometry>"}


def with_settings(more):
    return {"</settings>": more + "</settings>"}


def nested_universes(depth):
    cells = (f'<cell id="{i + 1}" universe="{i}" fill="{i - 1}"/>' for i in range(1, depth))
    return with_geometry("".join(cells))


MODELS = {
    "cells": (lambda: with_geometry("<cell/>" * 2_000_000), "2000001 cells; the limit is 2000000"),
    "surfaces": (lambda: with_geometry("<surface/>" * 2_000_000), "2000001 surfaces; the limit"),
    "universes": (lambda: nested_universes(33), "nests universes more than 32 deep"),
    "elements": (lambda: with_geometry("<a>" * 5_000_000), "elements nest more than 64 deep"),
    "parentheses": (lambda: {'"-1"': f'"{"(" * 501}-1{")" * 501}"'}, "more than 500 parentheses"),
    "mesh bins": (lambda: {"2 1 1": "1024 1024 257"}, "257 bins; the limit is 268435456"),
    "mesh axis": (lambda: {"2 1 1": "200000000 1 1"}, "1000000 along an axis"),
    "tally values": (lambda: {"2 1 1": "1024 1024 129"}, "270532608 values; the limit is 2684"),
    "particles": (lambda: {">100<": ">2147483648<"}, "particles in a batch are too many"),
    "generations": (lambda: {">5<": ">100000001<"}, "more than 100000000 generations"),
    "angles": (lambda: with_settings('<tabular_legendre num_points="2e9"/>'), "limit of 10000"),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_past_a_limit(name):
    changes, cause = MODELS[name]
    assert cause in refusal("transport", write("model.xml", edited(MODEL, changes())))


def test_a_file_past_its_limit():
    os.truncate(write("large", ""), (1 << 30) + 1)
    assert "large is larger than the limit of 1024 MiB" in refusal("transport", "large")
    assert "limit of 64 KiB" in refusal("piv", *write_frames(2), "--settings", "large")


def test_a_library_of_too_many_groups():
    with h5py.File("mgxs.h5", "r+") as library:
        library.attrs["energy_groups"] = 10001
    assert "not from 1 to 10000" in refusal("transport", write("model.xml", MODEL))


def test_settings_nested_too_deeply():
    path = write("s.yaml", "windows: " + "[" * 30000 + "]" * 30000)
    assert "s.yaml:1: values nest" in refusal("piv", *write_frames(2), "--settings", path)


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\1IDAT"


def tiff_header(width, height):
    tags = {256: width, 257: height, 258: 32, 259: 5, 262: 1, 273: 8, 278: height, 279: 4}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def jpeg_header(width, height):
    frame = b"\xff\xc0" + struct.pack(">HBHHB3B", 11, 8, height, width, 1, 1, 0x11, 0)
    return b"\xff\xd8" + frame + b"\xff\xda" + struct.pack(">HB5B", 8, 1, 1, 0, 0, 63, 0)


def npy_header(width, height):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({height}, {width}), }}\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode()


PLAIN_HEADERS = {
    "ppm": lambda width, height: b"P6 %d %d 65535\n" % (width, height),
    "b16": lambda width, height: struct.pack("<4s4xIII", b"PCO-", 20, width, height),
    "bmp": lambda width, height: struct.pack("<2s8x4I2H28x", b"BM", 54, 40, width, height, 1, 32),
    "npy": npy_header,
}
HEADERS = PLAIN_HEADERS | {"png": png_header, "tif": tiff_header, "jpg": jpeg_header}


def refusal_of_pair(kind, width, height):
    return refusal("piv", *(write(f"{name}.{kind}", HEADERS[kind](width, height)) for name in "ab"))


@pytest.mark.parametrize("kind", HEADERS)
@pytest.mark.parametrize("size", [(20000, 12501), (32769, 64)])
def test_an_image_past_a_limit(kind, size):
    assert "the limit is 250 megapixels, and 32768 px a side" in refusal_of_pair(kind, *size)


@pytest.mark.parametrize("kind", PLAIN_HEADERS)
def test_a_header_alone_claims_no_memory(kind):
    assert "the file is cut short" in refusal_of_pair(kind, 20000, 12500)


def test_too_many_vectors():
    path = write("a.pgm", "P5 4200 4200 255\n")
    os.truncate(path, 4201 * 4200)
    said = refusal("piv", path, path, "--windows", 8, "--overlap", 0.9, status=2)
    assert "vectors are more than 16777216" in said


@pytest.mark.parametrize(
    ("prolog", "body", "cause"),
    [
        ('<!DOCTYPE model SYSTEM "{}">', "", None),
        ('<!DOCTYPE model SYSTEM "{}">', "&more;", "Entity 'more' not defined"),
        ('<!DOCTYPE model [<!ENTITY more SYSTEM "{}">]>', "&more;", 'entity "more" is not'),
        ('<!DOCTYPE model [<!ENTITY % more SYSTEM "{}"> %more;]>', "", 'entity "more" is not'),
        ('<?xml-stylesheet href="{}"?>', "", None),
        ("", '<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="{}"/>', "<include>"),
    ],
)
def test_xml_loads_nothing_from_elsewhere(prolog, body, cause):
    """Opening the pipe, or waiting for the listener's answer, would never end."""
    os.mkfifo("elsewhere")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for place in ["elsewhere", f"http://127.0.0.1:{listener.getsockname()[1]}/elsewhere"]:
            text = (prolog + edited(PLAIN, with_geometry(body))).format(place)
            said = mote("transport", write("model.xml", text), status=int(bool(cause))).stderr
            assert (cause or "") in said
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
