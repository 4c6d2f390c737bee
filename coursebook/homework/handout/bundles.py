"""The zips that are handed out for credit: one for each student, or one for the class."""

import hmac
import re
from collections import defaultdict
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ... import CourseError
from ...build import twins
from ..authoring.masters import Master, digest
from ..authoring.questions import Key
from ..lms.rosters import Student
from ..sandbox.limits import CELL_SECONDS
from . import handouts, kits, openings
from .records import Record

UNSIGNED = b"0" * 32  # a zip's comment, until its signature takes that place


def body(cells: list[NotebookNode], exam: bool) -> list[NotebookNode]:
    """A handout's cells without the opening, and with today's prompt."""
    kept = [cell for cell in cells if not openings.is_opening(cell.source)]
    for cell in kept:
        cell.source = cell.source.replace(handouts.FORMAT_1_PROMPT, handouts.PROMPT)
    return [c for c in kept if not (exam and re.fullmatch(r'check\(".*"\)', c.source))]


def opened(cells: list[NotebookNode], exam: bool, set_up: str, about: dict[str, str]) -> str:
    """A notebook's text. The opening follows the title, and comes before any code."""
    title = 1 if cells[0].cell_type == "markdown" else 0
    opening = [new_markdown_cell(openings.instructions(exam)), new_code_cell(set_up)]
    cells = [*cells[:title], *opening, *cells[title:]]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata = {"kernelspec": twins.KERNEL, "homework": about}
    return str(nbformat.writes(new_notebook(cells=cells, metadata=metadata))) + "\n"


def own_files(
    master: Master, student: str, data: str, questions: list[Key], exam: bool
) -> dict[str, str]:
    """What a student's record holds."""
    plain = handouts.notebook(master, student, data, questions)
    about = plain.metadata.homework
    set_up = openings.set_up(f"{master.name}-{student}", student, about.version, exam, shared=False)
    files = {f"{student}.ipynb": opened(body(plain.cells, exam), exam, set_up, about)}
    files["data.csv"] = data
    if not exam:
        files["hints.py"] = f"{handouts.hints_file(questions)}watch_the_time({CELL_SECONDS})\n"
    return files


def parcel(record: Record, **details: Any) -> dict[str, Any]:
    """What starting.py needs for one student."""
    files = {name: text for name, text in record.files.items() if not name.endswith(".ipynb")}
    return {"files": files, "greeting": "Hello!", "other_wordings": []} | details


def signature(secret: bytes, name: str, archive: bytes) -> bytes:
    signed = f"zip/{name}/".encode() + archive[: -len(UNSIGNED)]
    return hmac.digest(secret, signed, "sha256").hex().encode()[: len(UNSIGNED)]


def sign(secret: bytes, name: str, files: dict[str, str | bytes]) -> bytes:
    archive = handouts.bundle(files, comment=UNSIGNED)
    return archive[: -len(UNSIGNED)] + signature(secret, name, archive)


def is_ours(secret: bytes, name: str, archive: bytes) -> bool:
    """Whether we wrote this zip for this assignment, and nobody has changed it."""
    return archive.endswith(signature(secret, name, archive))


def own_zip(secret: bytes, name: str, record: Record) -> bytes:
    if not any(openings.FETCHES in cell.source for cell in record.cells):
        return handouts.bundle(record.files)  # handed out before there were kits
    own = parcel(record, version=record.version, notebook=f"{record.id}.ipynb")
    kit = kits.kit(secret, [([""], own)], rounds=1)  # theirs alone, so nothing is typed
    return sign(secret, name, {**record.files, f"{name}-{record.id}.kit": kit})


def wording(record: Record) -> str:
    return digest(record.class_version, *(c.source for c in body(record.cells, record.exam)))[:8]


def class_notebook(name: str, record: Record) -> str:
    """The notebook of everyone who has the same version of the master as this student."""
    version = f"{name}:{record.class_version}/{wording(record)}"
    set_up = openings.set_up(name, name, version, record.exam, shared=True)
    about = {"assignment": name, "version": record.class_version}
    return opened(body(record.cells, record.exam), record.exam, set_up, about)


def greeting(student: Student) -> str:
    """Initials are enough to show a slip that spells a classmate's id, and give no name away."""
    initials = " ".join(f"{word[0]}." for word in kits.given_name_first(student.name).split())
    return f"Hello, {initials}" if initials else "Hello!"


def class_zip(
    secret: bytes, name: str, students: list[Student], held: dict[str, Record]
) -> tuple[bytes, list[str]]:
    """The class's zip, and the names of its notebooks: one for each wording that students hold.

    `students` includes any who have dropped, so that their names open nobody else's files.
    """
    groups = defaultdict(list)
    for student in students:
        if not student.dropped:
            groups[wording(held[student.id])].append(student)
    if len(groups) > len({record.master for record in held.values()}):
        raise CourseError(
            f"A rubric or a Choice's options in {name} vary with the data, so the class cannot "
            "share a notebook. Make them the same for everyone, or leave out --one-bundle."
        )
    typed, notebooks, parcels = kits.spellings(students), {}, []
    for number, words in enumerate(sorted(groups, key=lambda w: (-len(groups[w]), w)), start=1):
        file = f"{name}.ipynb" if number == 1 else f"{name}-version-{number}.ipynb"
        notebooks[file] = class_notebook(name, held[groups[words][0].id])
        details = {"notebook": file, "other_wordings": sorted(groups.keys() - {words})}
        for student in groups[words]:
            record = held[student.id]
            own = parcel(
                record, version=f"{name}:{record.class_version}", greeting=greeting(student)
            )
            parcels.append((typed[student.id], own | details))
    kit = kits.kit(secret, parcels, kits.ROUNDS)
    return sign(secret, name, {**notebooks, f"{name}.kit": kit}), list(notebooks)
