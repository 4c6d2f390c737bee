"""The website with the decks and the PDF inside it, and links to them under each page's title."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from .. import course, saving
from ..build import building
from . import paper, pdf, slides

# A page's title, any subtitle, and the links of an earlier run.
TITLE = re.compile(
    r'(<article class="bd-article".*?</h1>(?:\s*<p class="subtitle">.*?</p>)?)'
    r'(?:<nav class="other-forms".*?</nav>)?',
    re.S,
)


def add_links(site: Path, name: str, links: dict[str, str]) -> None:
    """`links` leads from the words of each to its address from the top of the site."""
    top, path = "../" * name.count("/"), site / f"{name}.html"
    tags = "".join(f'<a href="{top}{address}">{words}</a>' for words, address in links.items())
    bar = f'<nav class="other-forms" aria-label="Slides and PDF">{tags}</nav>'
    page = path.read_text(encoding="utf-8")
    saving.write(path, TITLE.sub(lambda title: title[1] + bar, page, count=1))


def add_forms(root: Path, site: Path, title: str, browser: str) -> None:
    """The links go in last, so that a failure leaves none that is dead."""
    book, decks = pdf.write(root, site, title, browser), slides.write(root, site, title)
    shutil.copyfile(book, site / "book.pdf")
    shutil.copytree(decks, site / "slides", dirs_exist_ok=True)
    numbers, lectures = pdf.page_numbers(book), course.lectures(root)
    front, *others = course.pages(root)
    links = {"Slides for every chapter": "slides/index.html", "The book as a PDF": "book.pdf"}
    add_links(site, course.name_of(root, front), links)
    for page in others:
        name, links = course.name_of(root, page), {}
        if page in lectures:
            links["Slides"] = f"slides/{quote(page.stem)}.html"
        if number := numbers.get(paper.anchor(name)):
            links[f"PDF, page {number}"] = f"book.pdf#page={number}"
        add_links(site, name, links)


def write(root: Path, browser: str) -> Path:
    """Build the site and add to it. The additions last until a build finds something changed."""
    site = building.build(root)
    with FileLock(root / "_build" / "lock"):
        add_forms(root, site, course.title(root), browser)
        record = building.Record.read(root)
        record.site = building.key_of(root, *building.SITE)
        record.memory = ""  # so that the next change starts a clean site, and not from this one
        saving.write(root / building.RECORD, json.dumps(asdict(record)))
    return site
