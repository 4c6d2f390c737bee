"""The whole book as one PDF, printed by Chromium."""

import os
import posixpath
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import Tag
from pypdf import PdfReader

from .. import CourseError, course
from ..templating import TEMPLATES
from . import rendered

BROWSERS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
]
QUIET = "--headless --disable-gpu --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"


def find_browser() -> str:
    chosen = os.environ.get("COURSEBOOK_BROWSER")
    for name in [chosen] if chosen else BROWSERS:
        if path := shutil.which(name):
            return path
    raise CourseError(
        "Chromium was not found. Install it (`sudo apt install chromium` on Debian) or Google "
        "Chrome, or set COURSEBOOK_BROWSER to the path of one."
    )


def anchor(name: str, fragment: str = "") -> str:
    """An id that is unique in the whole book."""
    return f"{name}--{fragment}".replace("/", "-")


def chapter(site: Path, name: str, names: list[str]) -> Tag:
    """A page made ready to sit among the others: ids, links and pictures all still work."""
    body, folder = rendered.article(site, name), posixpath.dirname(name)
    for extra in body.select("details, [data-key][hidden], .explorer input"):
        extra.decompose()
    for tag in body.select("[id]"):
        tag["id"] = anchor(name, str(tag["id"]))
    body["id"] = anchor(name)
    for link in body.select("a[href]:not([href^=http])"):
        address = urlsplit(str(link["href"]))
        target = posixpath.normpath(f"{folder}/{address.path}") if address.path else name
        if (target := target.removesuffix(".html").lstrip("/")) in names:
            link["href"] = "#" + anchor(target, address.fragment)
        else:
            link.unwrap()
    for image in body.select("img:not([src^=data])"):
        image["src"] = (site / folder / str(image["src"])).resolve().as_uri()
    return body


def print_page(browser: str, page: Path) -> Path:
    result = page.with_suffix(".pdf")
    result.unlink(missing_ok=True)
    command = [browser, *QUIET.split(), f"--user-data-dir={page.parent / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not start as root otherwise
    command += ["--no-pdf-header-footer", "--generate-pdf-document-outline"]
    command += ["--virtual-time-budget=60000", f"--print-to-pdf={result}", page.as_uri()]
    try:
        done = subprocess.run(command, capture_output=True, timeout=600)
    except subprocess.TimeoutExpired:
        raise CourseError("Chromium did not finish printing in ten minutes.") from None
    if not result.exists():
        raise CourseError(
            f"Chromium could not print: {done.stderr.decode(errors='replace')[-500:]}"
        )
    return result


def printable(root: Path, site: Path, title: str, page_numbers: dict[str, int]) -> str:
    names = [course.name_of(root, page) for page in course.pages(root)]
    chapters = [chapter(site, name, names) for name in names]
    contents = [
        (
            heading.name,
            heading.get_text(),
            heading.parent["id"] if heading.name == "h2" else body["id"],
        )
        for body in chapters
        for heading in body.select("h1, h2:has(.section-number)")
        if heading.parent
    ]
    return TEMPLATES.get_template("book.html").render(
        title=title,
        static=(site / "_static").as_uri(),
        contents=contents,
        page_numbers=page_numbers,
        chapters=map(str, chapters),
    )


def write(root: Path, site: Path, title: str, browser: str) -> Path:
    """Print twice: the first pass finds the page numbers for the contents."""
    page_numbers: dict[str, int] = {}
    with tempfile.TemporaryDirectory(dir=root / "_build", ignore_cleanup_errors=True) as folder:
        page = Path(folder) / "book.html"
        for _ in range(2):
            page.write_text(printable(root, site, title, page_numbers), encoding="utf-8")
            with PdfReader(result := print_page(browser, page)) as reader:
                if not reader.metadata or reader.metadata.title != " ".join(title.split()):
                    raise CourseError("Chromium printed before the maths was typeset. Try again.")
                page_numbers = {
                    name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
                    for name, place in reader.named_destinations.items()
                }
        return result.replace(root / "_build" / "book.pdf")
