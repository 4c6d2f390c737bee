"""What is made from the site: notebooks and the PDF."""

import re
import unicodedata

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from coursebook import CourseError, course
from coursebook.build import prose, twins
from coursebook.export import pdf, rendered

RAW_MYST = re.compile(r"\{(eval|numref|ref|doc|term|cite:.)\}`|```\{|:::|<!-- slide")


def test_a_lecture_downloads_as_a_clean_notebook_with_all_its_code(root, site, lecture):
    page = (site / f"{lecture}.html").read_text(encoding="utf-8")
    assert f'href="../_sources/{lecture}.ipynb"' in page
    notebook = nbformat.read(site / "_sources" / f"{lecture}.ipynb", 4)
    nbformat.validate(notebook)
    source = twins.read(root / f"{lecture}.md").cells
    assert [cell.source for cell in notebook.cells if cell.cell_type == "code"] == [
        cell.source
        for cell in source
        if cell.cell_type == "code" and not prose.has_tag(cell, "claims")
    ]
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not RAW_MYST.search(text) and "\\(" not in text and "Take-aways" in text


def test_the_download_button_saves_the_notebook(root, site, tab, start):
    name = course.name_of(root, course.lectures(root)[0])
    tab.goto(f"{start}/{name}.html")
    tab.get_by_label("Download this page").click()
    with tab.expect_download() as saving:
        tab.locator(".btn-download-notebook-button").click()
    notebook = site / "_sources" / f"{name}.ipynb"
    assert saving.value.suggested_filename == notebook.name
    assert nbformat.read(saving.value.path(), 4) == nbformat.read(notebook, 4)


def letters(text):
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())


def test_nothing_is_wider_than_the_pdfs_page(root, site, tab, visit, tmp_path):
    (page := tmp_path / "book.html").write_text(pdf.printable(root, site, "", {}), encoding="utf-8")
    tab.set_viewport_size({"width": 627, "height": 900})  # A4 less its margins
    visit(page.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= 627


def test_the_pdf_has_true_contents_maths_figures_and_replies(root, site, chromium):
    reader = PdfReader(pdf.write(root, site, course.title(root), chromium))
    contents = letters(" ".join(each.extract_text() for each in reader.pages[1:8]))
    names = [course.name_of(root, page) for page in course.pages(root)]
    name = course.name_of(root, course.lectures(root)[0])
    first, after = (
        reader.get_destination_page_number(reader.named_destinations[f"/{pdf.anchor(each)}"])
        for each in names[names.index(name) :][:2]
    )
    title, chapter = (
        letters(rendered.title_of(rendered.article(site, name))),
        reader.pages[first:after],
    )
    text = " ".join(each.extract_text() for each in chapter)
    assert f"{title}{first + 1}" in contents and title in letters(text)[: len(title) + 4]
    assert "\\(" not in text and sum(len(each.images) for each in chapter) >= 3
    page = BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    replies = [letters(reply.text)[:30] for reply in page.select(".choice > p:not(:has(.math))")]
    assert replies and [reply for reply in replies if reply not in letters(text)] == []


def test_without_chromium_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setenv("COURSEBOOK_BROWSER", "no-such-browser")
    with pytest.raises(CourseError, match="apt install chromium"):
        pdf.find_browser()
