"""Keep each lecture's .py and .md in step.

When the twins differ, the one that was not edited still has the stamp of the last time that they
agreed. A stamp is a hash of the cells, kept as the name of an empty file in lectures/.stamps.
Unlike file times, it survives git and copying, and unlike a line in a file, it never conflicts.
A merge makes a version that has no stamp, so the last commit counts as one too.
"""

import hashlib
import json
import subprocess
from collections import Counter
from collections.abc import Container
from itertools import pairwise
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from .. import CourseError, saving
from . import sources

FORMATS = {".py": "py:percent", ".md": "md:myst"}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
PAIRING = {
    "formats": ",".join(FORMATS.values()),
    "notebook_metadata_filter": "all,-jupytext.text_representation.jupytext_version",
}
OUR_HEADER = {"jupytext", "kernelspec", "language_info", "stamp"}
KEPT = 10  # versions of each lecture


def parse(text: str, path: Path) -> NotebookNode:
    try:
        notebook = jupytext.reads(text, FORMATS[path.suffix])
    except Exception as error:
        raise CourseError(f"Cannot read {path.parent.name}/{path.name}: {error}") from None
    for cell in notebook.cells:
        cell.source = cell.source.strip("\n")
        for layout in "lines_to_next_cell", "lines_to_end_of_cell_marker":
            cell.metadata.pop(layout, None)
    return notebook


def as_typed(path: Path) -> NotebookNode:
    return parse(path.read_text(encoding="utf-8-sig"), path)


def read(path: Path) -> NotebookNode:
    """A script as it was typed, or a page as the build understands it."""
    return as_typed(path) if path.suffix == ".py" else sources.read(path)


def stamp(notebook: NotebookNode) -> str:
    parts: list[object] = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    parts += sorted(each for each in notebook.metadata.items() if each[0] not in OUR_HEADER)
    return "v" + hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def stamp_files(lecture: Path) -> list[Path]:
    return [path for path in lecture.parent.glob(".stamps/*") if path.stem == lecture.stem]


def committed(lecture: Path) -> set[str]:
    """The stamp of the lecture in the last commit, if its twins agree there."""
    found = set()
    for path in map(lecture.with_suffix, FORMATS):
        try:
            command = ["git", "show", f"HEAD:./{path.name}"]
            shown = subprocess.run(command, cwd=path.parent, capture_output=True, check=True)
            found.add(stamp(parse(shown.stdout.decode("utf-8-sig"), path)))
        except (OSError, subprocess.CalledProcessError, CourseError):
            return set()
    return found if len(found) == 1 else set()


class History:
    """A lecture's last few versions on this computer, each with the twin that it was typed in."""

    def __init__(self, lecture: Path) -> None:
        self.path = lecture.parents[1] / "_build" / "twins" / f"{lecture.stem}.json"
        self.versions = json.loads(self.path.read_bytes()) if self.path.exists() else []

    @staticmethod
    def words(notebook: NotebookNode) -> list[str]:
        return [word for cell in notebook.cells for word in cell.source.split()]

    def add(self, notebook: NotebookNode, author: str) -> None:
        if not self.versions or self.versions[-1][1] != self.words(notebook):
            kept = [*self.versions[-KEPT:], [author, self.words(notebook)]]
            saving.write(self.path, json.dumps(kept))

    def is_from_old_copy(self, edit: NotebookNode, author: str, current: NotebookNode) -> bool:
        """Whether an edit lacks what came through the other twin, as from an editor left open."""
        new = Counter(self.words(edit))

        def distance(words: list[str]) -> int:
            return ((new - Counter(words)) + (Counter(words) - new)).total()

        now = distance(self.words(current))
        for (_, before), (typed_in, _) in reversed(list(pairwise(self.versions))):
            if typed_in == author:
                break
            if distance(before) < now:
                return True
        return False


def edited(lecture: Path, twins: dict[str, NotebookNode]) -> str:
    """The suffix of the twin that was edited, of two that differ."""
    known = {path.suffix[1:] for path in stamp_files(lecture)}
    known |= {twin.metadata.get("stamp") for twin in twins.values()}  # where 0.2.0 kept it
    if known.isdisjoint(map(stamp, twins.values())):
        known = committed(lecture)
    changed = [suffix for suffix, twin in twins.items() if stamp(twin) not in known]
    if len(changed) == 1:
        (author,), (other,) = changed, twins.keys() - changed
        if not History(lecture).is_from_old_copy(twins[author], author, twins[other]):
            return author
    raise CourseError(
        f"Both {lecture.stem}.py and {lecture.stem}.md were edited, so neither was overwritten. "
        "Put all your changes in one, delete the other, and run this again."
    )


def bring_into_step(lecture: Path) -> bool:
    """Stamp the version that both twins should hold, and say whether they had to be written."""
    paths = map(lecture.with_suffix, FORMATS)
    twins = {path.suffix: as_typed(path) for path in paths if path.exists()}
    agree = len(set(map(stamp, twins.values()))) == 1
    author = "" if agree else edited(lecture, twins)
    notebook = twins.get(author) or next(iter(twins.values()))
    if rewrite := not agree or len(twins) == 1 or "stamp" in notebook.metadata:
        notebook.metadata.pop("stamp", None)
        notebook.metadata.update(jupytext=PAIRING, kernelspec=KERNEL)
        for suffix, layout in FORMATS.items():
            text = jupytext.writes(notebook, layout).rstrip("\n") + "\n"
            path = lecture.with_suffix(suffix)
            if not path.exists() or path.read_bytes() != text.encode():
                saving.write(path, text)
    History(lecture).add(notebook, author)
    mark = lecture.parent / ".stamps" / f"{lecture.stem}.{stamp(notebook)}"
    if not mark.exists():
        saving.write(mark, "")
    for old in set(stamp_files(lecture)) - {mark}:
        old.unlink()
    return rewrite


def sync(root: Path, only: Container[str] | None = None) -> list[str]:
    """Carry edits from either twin to the other, and return the names of the lectures updated."""
    files = (root / "lectures").glob("[!._]*")
    lectures = sorted({path.with_suffix(".md") for path in files if path.suffix in FORMATS})
    lectures = [lecture for lecture in lectures if only is None or lecture.stem in only]
    return [lecture.stem for lecture in lectures if bring_into_step(lecture)]
