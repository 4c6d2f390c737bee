"""Simulated students, for the tests and the benchmarks of the homework."""

import json

import nbformat
from nbformat import NotebookNode

from coursebook.homework.authoring.masters import SOLUTION, Master, role
from coursebook.homework.authoring.questions import Key
from coursebook.homework.handout import bundles
from coursebook.homework.handout.records import Record
from coursebook.homework.sandbox.inside.checking import Plain


def handout(record: Record) -> NotebookNode:
    return nbformat.reads(record.files[f"{record.id}.ipynb"], 4)


def class_handout(assignment: str, record: Record, typed: str) -> NotebookNode:
    """The class's notebook, with an identifier typed into it."""
    notebook = nbformat.reads(bundles.class_notebook(assignment, record), 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('student = ""', f"student = {json.dumps(typed)}")
    return notebook


def blanks(notebook: NotebookNode) -> list[NotebookNode]:
    return [c for c in notebook.cells if c.cell_type == "code" and " = ..." in c.source]


def solved(master: Master, record: Record, typed: str | None = None) -> NotebookNode:
    """A notebook with the master's solutions in it: their own, or the class's if `typed`."""
    notebook = handout(record) if typed is None else class_handout(master.name, record, typed)
    solutions = [cell.source for cell in master.cells if role(cell) == SOLUTION]
    for cell, solution in zip(blanks(notebook), solutions, strict=True):
        cell.source = solution
    return notebook


def typical(key: Key, target: list[float]) -> Plain:
    """The middle of what a key accepts, or of what one of its mistakes gives."""
    return sum(target) / 2 if key["kind"] == "number" else target  # type: ignore[return-value]
