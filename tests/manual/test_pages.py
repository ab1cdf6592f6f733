"""The manual's links lead somewhere, and its settings are those of the product."""

import os
import re
from pathlib import Path

import mote
import pytest
import reference
from pages import PAGES, TOP, name_of, prose_of

MOTE = Path(os.environ["MOTE_BUILD"]) / "bin" / "mote"


def links_of(page):
    """The file and the anchor of each link that stays in the project."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_lists_every_page():
    assert set(TOP.glob("docs/*.md")) <= {target for target, _ in links_of(TOP / "README.md")}


def test_the_reference_is_that_of_the_tables():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.reference(MOTE), "run tests/manual/reference.py build/bin/mote"


@pytest.mark.parametrize(("command", "engine"), [("transport", "transport"), ("piv", "recording")])
def test_unmarked_options_are_the_librarys_settings(command, engine):
    options = {name for name, _, _ in reference.options_of(MOTE, command)}
    settings = {setting.name.replace("_", "-") for setting in mote.describe_settings(engine)}
    assert options - reference.COMMAND_ALONE == settings
