"""What is made from the site: notebooks and the PDF."""

import re
import unicodedata
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from coursebook import course
from coursebook.export import paper, pdf, rendered


def letters(text):
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())


def test_the_pdf_is_never_too_wide_and_asks_for_nothing_that_paper_cannot_do(
    root, site, tab, visit, tmp_path
):
    (page := tmp_path / "book.html").write_text(
        paper.document(root, site, "", {}), encoding="utf-8"
    )
    tab.set_viewport_size({"width": 627, "height": 900})  # A4 less its margins
    visit(page.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= 627
    about_the_software = "#book-setup--, #book-teaching--, #book-lib--"
    text = " ".join(tab.locator(f"article:not({about_the_software})").all_inner_texts())
    words = r"\b(?:sliders?|drag|click\w*|(?:un)?folded|show the code)\b.{0,40}"
    assert len(text) > 100_000 and re.findall(words, text, re.I) == []


@pytest.fixture(scope="module")
def printed(root, site, chromium):
    """The PDF's pages and their text, by number, under the name of each page of the website."""
    book = pdf.write(root, site, course.title(root), chromium)
    names = [course.name_of(root, page) for page in course.pages(root)]
    numbers, pages = pdf.page_numbers(book), PdfReader(book).pages
    starts = [1, *(numbers[paper.anchor(name)] for name in names), len(pages) + 1]
    return {
        name: {number: pages[number - 1] for number in range(*span)}
        for name, span in zip(["contents", *names], pairwise(starts), strict=True)
    }


def text_of(pages):
    return " ".join(page.extract_text() for page in pages.values())


def test_the_pdf_has_true_contents_maths_figures_and_answers(root, site, printed):
    name = course.name_of(root, course.lectures(root)[0])
    chapter, title = printed[name], letters(rendered.title_of(rendered.article(site, name)))
    texts = {number: page.extract_text() for number, page in chapter.items()}
    text = " ".join(texts.values())
    assert f"{title}{min(chapter)}" in letters(text_of(printed["contents"]))
    assert all(title in letters(each) for each in texts.values())
    assert "\\(" not in text and sum(len(each.images) for each in chapter.values()) >= 3
    page = BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    pointers = [int(number) for number in re.findall(r"Answer\s+on\s+page\s+(\d+)", text)]
    assert len(pointers) == len(page.select(".self-check, .exercise"))
    assert all(re.search("answertocheck|solutionto", letters(texts[n])) for n in pointers)
    before = letters(" ".join(each for n, each in texts.items() if n < min(pointers)))
    replies = [letters(reply.text)[:30] for reply in page.select(".choice > p:not(:has(.math))")]
    assert replies and all(reply in letters(text) and reply not in before for reply in replies)


def test_the_pdf_has_what_its_words_point_to(site, printed):
    front, own_data = (letters(text_of(printed[f"book/{n}"])) for n in ("index", "own_data"))
    assert "eachrowsets" in front and "slider" not in front and "defdraw" not in front
    frames = rendered.article(site, "book/index").select(".explorer [data-key]")
    assert len(frames) == 8
    for bends, frame in enumerate(frames):
        assert letters(f"Bends allowed: {bends} {frame.text}") in front
    assert sum(len(page.images) for page in printed["book/index"].values()) == 1 + 3
    assert "pyreadstatwritesav" in own_data and "showthecode" not in own_data
