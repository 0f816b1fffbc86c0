"""The docs and the generated files say what the code does."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

from schemas.events import TOPIC_EVENTS
from schemas.generate import generated_files
from streams.cli.catalogue import entries, load

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_files_are_current():
    stale = [
        path.name for path, content in generated_files().items() if path.read_bytes() != content
    ]
    assert stale == [], "run `python -m schemas.generate`"


def test_each_event_has_a_valid_example():
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "docs" / "events.md").read_text(), re.DOTALL)
    examples = {json.loads(block)["type"]: block for block in blocks}
    for union in TOPIC_EVENTS.values():
        for shape in get_args(union) or [union]:
            assert shape.model_validate_json(examples[shape.model_fields["type"].default])


def test_each_command_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    names = list(entries())
    assert [name for name in names if f"keepwell {name}" not in text] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:|entity:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_shown_and_their_options_exist(page):
    for name, rest in re.findall(
        r"(?:^|`|run )keepwell ([a-z][a-z-]*)([^`#\n]*)", page.read_text(), re.M
    ):
        command = load(name)
        if hasattr(command, "commands") and rest.split():
            command = command.commands[rest.split()[0]]
        known = {option for each in command.params for option in each.opts + each.secondary_opts}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest.replace("[", " "))) <= {*known, "--help"}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if page.name not in readme] == []
