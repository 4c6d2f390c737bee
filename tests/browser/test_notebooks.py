"""The notebooks that are cut from the real book."""

import re

import nbformat

from coursebook import course
from coursebook.build import prose, twins
from coursebook.export import lab, markdown, quoted, rendered, working_copies

RAW_MYST = re.compile(r"\{(eval|numref|ref|doc|term|cite:.)\}`|```\{|:::|<!-- slide|\\\(")


def test_a_lecture_has_its_code_and_room_to_work_and_shows_no_answer(root, site, lecture):
    notebook = nbformat.read(site / "_sources" / f"{lecture}.ipynb", 4)
    nbformat.validate(notebook)
    kept = nbformat.read(lab.notebook_of(root, root / f"{lecture}.md"), 4)
    assert working_copies.for_readers(kept) == notebook
    assert not any(cell.get("outputs") or "id" in cell for cell in kept.cells)
    text = "\n".join(cell.source for cell in kept.cells if cell.cell_type == "markdown")
    assert not RAW_MYST.search(text) and "Take-aways" in text
    to_run, solving = [], False
    for cell in twins.read(root / f"{lecture}.md").cells:
        if gates := re.findall(r"{solution-(start|end)}", cell.source):
            solving = gates[-1] == "start"
        elif cell.cell_type == "code" and solving and not prose.has_tag(cell, prose.CLAIMS):
            assert cell.source in text and cell.source not in markdown.FOLDED.sub("", text)
        elif cell.cell_type == "code" and not prose.has_tag(cell, prose.CLAIMS):
            to_run.append(cell.source)
    books = [cell for cell in kept.cells if "book" in cell.metadata]
    assert [cell.source for cell in books if cell.source != quoted.REPORT] == to_run
    assert any(cell.metadata.book for cell in books if cell.source == quoted.REPORT)
    places = [n for n, cell in enumerate(kept.cells) if cell.source.startswith("> **Exercise ")]
    assert len(places) == len(rendered.article(site, lecture).select(".exercise"))
    assert len(places) == text.count("<b>Solution</b>")
    for room, solution in (kept.cells[n + 1 : n + 3] for n in places):
        assert re.search("your code|start typing", room.source)
        assert markdown.FOLDED.fullmatch(solution.source)


def test_the_download_button_saves_the_notebook(root, site, tab, start):
    name = course.name_of(root, course.lectures(root)[0])
    tab.goto(f"{start}/{name}.html")
    tab.get_by_label("Download this page").click()
    with tab.expect_download() as saving:
        tab.locator(".btn-download-notebook-button").click()
    notebook = site / "_sources" / f"{name}.ipynb"
    assert saving.value.suggested_filename == notebook.name
    assert nbformat.read(saving.value.path(), 4) == nbformat.read(notebook, 4)
