"""The real lectures: twins in step, snapshots current, and prose true on the original data."""

import re
from pathlib import Path

import nbformat
import pytest

from coursebook import course
from coursebook.build import claims, prose, snapshots, twins
from coursebook.build.cache import Executor

ROOT = Path(__file__).parents[2]
PAGES = course.code_pages(ROOT)


@pytest.mark.parametrize("lecture", course.lectures(ROOT), ids=lambda path: path.stem)
def test_twins_are_in_step(lecture):
    stamps = {twins.stamp(twins.as_typed(lecture.with_suffix(each))) for each in twins.FORMATS}
    assert [path.suffix[1:] for path in twins.stamp_files(lecture)] == [*stamps], (
        "run `coursebook sync`"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_the_snapshot_is_of_this_code_and_was_executed(page):
    recorded = nbformat.read(snapshots.snapshot_path(ROOT, page), 4).cells
    current = prose.runnable(twins.read(page))
    assert [(cell.source, cell.metadata) for cell in recorded] == [
        (cell.source, cell.metadata) for cell in current
    ], "run `coursebook snapshot`"
    assert [cell.execution_count for cell in recorded] == list(range(1, len(recorded) + 1))
    for cell in recorded:
        assert "NBVAL_" not in cell.source
        for output in cell.outputs:
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            assert not re.search(r"\de-1[3-9]\b|-0\.0+(?![\d.])", text), f"rounding noise: {text}"


def test_no_snapshot_is_left_over():
    expected = {snapshots.snapshot_path(ROOT, page) for page in PAGES}
    assert set((ROOT / "tests" / "snapshots").rglob("*.ipynb")) == expected


def test_the_prose_holds_on_the_original_data(originals, shared):
    loads = re.compile("|".join(f'"{path.stem}"' for path in shared.glob("course-data/*.csv")))
    pages = [page for page in PAGES if loads.search(page.read_text(encoding="utf-8"))]
    assert len(pages) >= 10
    with Executor(ROOT) as executor:
        for page in pages:
            executor.start(page)
        executor.finish()
    for page in pages:
        cells = executor.result(page)
        assert claims.failures(ROOT, page, cells) == [], page.stem
        words = [
            text for cell in cells if prose.has_tag(cell, "prose") for text in prose.printed(cell)
        ]
        assert not any("simulated for this book" in text for text in words), page.stem


def test_every_claim_quotes_one_place_in_its_page(root):
    for page in course.code_pages(root):
        text = page.read_text(encoding="utf-8")
        for cell in twins.read(page).cells:
            if prose.has_tag(cell, prose.CLAIMS):
                quoted = list(claims.quotations(cell.source))
                assert len(quoted) == len(re.findall(r"(?m)^ *assert ", cell.source)), page.stem
                assert [words for words in quoted if len(claims.places(text, words)) != 1] == []
