"""The whole book as one PDF, printed by Chromium."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.request import url2pathname

from pypdf import PdfReader

from .. import CourseError
from . import paper

BROWSERS = [
    "google-chrome",  # first, because Ubuntu lets its sandbox start, but not every Chromium's
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
]
QUIET = "--headless --disable-gpu --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
NO_SANDBOX = (
    "{} cannot start its sandbox, because this system restricts user namespaces, as Ubuntu does "
    "from 23.10 on. Install Google Chrome or Ubuntu's own Chromium (`sudo snap install chromium`), "
    "which are allowed them, and set COURSEBOOK_BROWSER to its path."
)


def find_browser() -> str:
    chosen = os.environ.get("COURSEBOOK_BROWSER")
    for name in [chosen] if chosen else BROWSERS:
        if path := shutil.which(name):
            return path
    raise CourseError(
        "Chromium was not found. Install it (`sudo apt install chromium` on Debian) or Google "
        "Chrome, or set COURSEBOOK_BROWSER to the path of one."
    )


def print_page(browser: str, document: str, title: str, folder: Path) -> Path:
    page, result = folder / "book.html", folder / "book.pdf"
    page.write_text(document, encoding="utf-8")
    result.unlink(missing_ok=True)
    command = [browser, *QUIET.split(), f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not start as root otherwise
    command += ["--no-pdf-header-footer", "--generate-pdf-document-outline"]
    command += ["--virtual-time-budget=60000", f"--print-to-pdf={result}", page.as_uri()]
    try:
        done = subprocess.run(command, capture_output=True, timeout=600)
    except subprocess.TimeoutExpired:
        raise CourseError("Chromium did not finish printing in ten minutes.") from None
    if not result.exists():
        said = done.stderr.decode(errors="replace")
        if re.search("No usable sandbox|SUID sandbox helper|move to new namespace", said):
            raise CourseError(NO_SANDBOX.format(browser))
        raise CourseError(f"Chromium could not print: {said[-500:]}")
    with PdfReader(result) as reader:
        if not reader.metadata or reader.metadata.title != " ".join(title.split()):
            raise CourseError("Chromium printed before the maths was typeset. Try again.")
    return result


def page_numbers(pdf: Path) -> dict[str, int]:
    """The page of each anchor that the book links to."""
    with PdfReader(pdf) as reader:
        return {
            name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
            for name, place in reader.named_destinations.items()
        }


def fingerprint(document: str) -> str:
    """A hash of the document, and of the pictures and styles that it loads."""
    digest = hashlib.sha256(document.encode())
    for address in re.findall(r'(?:src|href)="file://([^"]+)"', document):
        if (path := Path(url2pathname(address))).is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()


def write(root: Path, site: Path, title: str, browser: str) -> Path:
    """Print _build/book.pdf if it is out of date. A first printing finds the page numbers."""
    book, record = root / "_build" / "book.pdf", root / "_build" / "book.sha256"
    current = fingerprint(draft := paper.document(root, site, title, {}))
    if book.exists() and record.exists() and record.read_text(encoding="utf-8") == current:
        return book
    print("Printing the PDF")
    with tempfile.TemporaryDirectory(dir=root / "_build", ignore_cleanup_errors=True) as folder:
        numbers = page_numbers(print_page(browser, draft, title, Path(folder)))
        final = print_page(browser, paper.document(root, site, title, numbers), title, Path(folder))
        record.unlink(missing_ok=True)
        final.replace(book)
    record.write_text(current, encoding="utf-8")
    return book
