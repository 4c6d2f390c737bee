"""Find each student's notebook in a folder of downloads, and read it without trusting it."""

import json
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from .rosters import Roster

MOST_BYTES, MOST_TEXT, MOST_CELLS, MOST_NOTEBOOKS = 50_000_000, 500_000, 1000, 10
CANVAS = re.compile(r"(?P<name>[^_]*)_(?P<late>late_)?(?P<user>\d+)_\d+_(?P<file>.+)", re.I)
MOODLE = re.compile(r"(?P<name>[^/]*)_\d+_assignsubmission_file[_/]*(?P<file>.+)")
COPY_SUFFIX = re.compile(r"(-\d| ?\(\d+\)|-copy\d*| - copy| copy)$", re.I)
CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
Cells = tuple[tuple[str, str], ...]  # each cell's type and text


class Unreadable(Exception):
    """Why a file cannot be graded."""


@dataclass
class Notebook:
    cells: Cells
    issued_to: str
    assignment: str
    version: str


@dataclass
class Submission:
    """One file. `notebooks` is empty if it has a `fault`."""

    path: str
    notebooks: list[Notebook] = field(default_factory=list)
    fault: str = ""
    late: bool = False


def parse(file: IO[bytes]) -> Notebook:
    if len(contents := file.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise Unreadable(f"the notebook is over {MOST_BYTES // 10**6} MB")
    notebook = json.loads(contents)
    cells = tuple(
        (cell["cell_type"], "".join(cell["source"]).encode(errors="replace").decode().strip())
        for cell in notebook["cells"]
        if cell["cell_type"] in ("code", "markdown")
    )
    if len(cells) > MOST_CELLS or sum(len(text) for _, text in cells) > MOST_TEXT:
        raise Unreadable(f"it has over {MOST_CELLS:,} cells or {MOST_TEXT:,} characters in them")
    about = notebook.get("metadata", {}).get("homework", {})
    return Notebook(cells, *(str(about.get(k, ""))[:80] for k in ("id", "assignment", "version")))


def is_clutter(path: str) -> bool:
    return any(map(CLUTTER.fullmatch, PurePosixPath(path).parts))


def notebooks_in(path: Path) -> list[Notebook]:
    if path.is_symlink() or not path.is_file():
        raise Unreadable("it is a link, not a file")
    if path.suffix.lower() not in (".ipynb", ".zip"):
        raise Unreadable("it is not a .ipynb or .zip file")
    if not path.stat().st_size:
        raise Unreadable("the file is empty")
    if path.stat().st_size > MOST_BYTES:
        raise Unreadable(f"the file is over {MOST_BYTES // 10**6} MB")
    if not zipfile.is_zipfile(path):
        with path.open("rb") as file:
            return [parse(file)]
    with zipfile.ZipFile(path) as archive:
        entries = [each for each in archive.infolist() if each.filename.lower().endswith(".ipynb")]
        entries = [each for each in entries if not is_clutter(each.filename)]
        if not 0 < len(entries) <= MOST_NOTEBOOKS:
            raise Unreadable(f"the zip holds {len(entries)} notebooks")
        if any(each.compress_type > zipfile.ZIP_DEFLATED for each in entries):
            raise Unreadable("the zip is compressed in an unusual way")  # and with no size bound
        return [parse(archive.open(each)) for each in entries]


def read(folder: Path) -> Iterator[Submission]:
    for path in sorted(folder.rglob("*")):
        submission = Submission(path.relative_to(folder).as_posix())
        if is_clutter(submission.path) or (path.is_dir() and not path.is_symlink()):
            continue
        try:
            submission.notebooks = notebooks_in(path)
        except Unreadable as error:
            submission.fault = str(error)
        except Exception:  # damaged JSON and zips fail in many ways
            submission.fault = "the file is corrupt"
        yield submission


def words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


class Matcher:
    """Says whose a file is, from every clue in its name. Clues that disagree match nobody."""

    def __init__(self, roster: Roster) -> None:
        self.ids, self.by_name = set(roster.students), defaultdict(set)
        for student, enrolled in roster.students.items():
            parts = words(enrolled.name)
            for turn in range(len(parts)):  # "Jane Doe" is also Canvas's "doejane"
                self.by_name["".join(parts[turn:] + parts[:turn])].add(student)

    def known(self, *names: str) -> set[str]:
        """The first of these names that is an id."""
        tidy = (unicodedata.normalize("NFC", name).casefold() for name in names)
        return next(({name} for name in tidy if name in self.ids), set())

    def owner(self, submission: Submission) -> str:
        path = PurePosixPath(submission.path)
        canvas = None if self.known(path.stem) else CANVAS.fullmatch(path.name)
        parts = lms.groupdict() if (lms := MOODLE.search(submission.path) or canvas) else {}
        submission.late = bool(parts.get("late"))
        stem = PurePosixPath(parts.get("file", path.name)).stem
        folders = [] if parts else path.parts[-2::-1]
        named = self.known(stem, COPY_SUFFIX.sub("", stem), *folders) or self.known(
            *(notebook.issued_to for notebook in submission.notebooks)
        )
        sender = self.by_name.get("".join(words(parts.get("name", ""))))
        clues = [clue for clue in (named, sender, self.known(parts.get("user", ""))) if clue]
        if not clues:
            raise Unreadable("it names no student who was given this assignment")
        if len(agreed := set.intersection(*clues)) != 1:
            raise Unreadable(f"it could belong to {' or '.join(sorted(set.union(*clues)))}")
        return agreed.pop()


def collect(folder: Path, roster: Roster) -> tuple[dict[str, list[Submission]], dict[str, str]]:
    """The files of each student, and why each of the other files matched nobody."""
    matcher, unmatched = Matcher(roster), {}
    matched: dict[str, list[Submission]] = {student: [] for student in roster.students}
    for submission in read(folder):
        try:
            matched[matcher.owner(submission)].append(submission)
        except Unreadable as reason:
            unmatched[submission.path] = "; ".join(filter(None, [str(reason), submission.fault]))
    return matched, unmatched
