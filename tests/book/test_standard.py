"""Every chapter has the parts that docs/writing.md promises, and shows its results readably."""

import re
from pathlib import Path

import nbformat
import pytest

from coursebook import course
from coursebook.build import prose, snapshots, twins

ROOT = Path(__file__).parents[2]
every_lecture = pytest.mark.parametrize("lecture", course.lectures(ROOT), ids=lambda p: p.stem)


@every_lecture
def test_a_chapter_has_its_parts(lecture):
    text = lecture.read_text(encoding="utf-8")
    least = {":class: self-check": 3, ":::{exercise}": 4, ":class: without-lib": 1}
    least |= {"lib.explore(": 1, ":class: objectives": 1, "## About the data": 1}
    assert [part for part, count in least.items() if text.count(part) < count] == []
    story = text.partition("## About the data")[0]
    assert not re.search(r"{eval}`lib\.source\([^)]*\)`", story)


@every_lecture
def test_under_a_third_of_the_code_is_folded(lecture):
    code = [cell for cell in twins.read(lecture).cells if cell.cell_type == "code"]
    code = [cell for cell in code if not prose.has_tag(cell, prose.CLAIMS)]
    lines = [prose.has_tag(cell, "hide-input") for cell in code for _ in cell.source.splitlines()]
    assert sum(lines) < len(lines) / 3


@every_lecture
def test_no_plain_table_shows_a_p_value(lecture):
    for cell in nbformat.read(snapshots.snapshot_path(ROOT, lecture), 4).cells:
        for output in cell.outputs:
            assert "<th>p_value</th>" not in output.get("data", {}).get("text/html", "")
