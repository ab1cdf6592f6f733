"""The pages of the manual, and the blocks of code in them."""

import re
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PAGES = sorted([*TOP.glob("*.md"), *TOP.glob("docs/*.md"), *TOP.glob("samples/*/*.md")])
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    code: str


def name_of(page):
    return str(page.relative_to(TOP))


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        code = re.sub(f"(?m)^{found[1]}", "", found[3])
        yield Block(f"{name_of(page)}:{line}", found[2], code)


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))
