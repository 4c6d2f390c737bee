"""Simulated students, for the tests and the benchmarks of the homework."""

import nbformat
from nbformat import NotebookNode

from coursebook.homework.authoring.masters import SOLUTION, Master, role
from coursebook.homework.authoring.questions import Key, answer_keys
from coursebook.homework.handout.records import Record
from coursebook.homework.sandbox.inside.checking import Plain


def handout(record: Record) -> NotebookNode:
    return nbformat.reads(record.files[f"{record.id}.ipynb"], 4)


def blanks(notebook: NotebookNode) -> list[NotebookNode]:
    return [c for c in notebook.cells if c.cell_type == "code" and " = ..." in c.source]


def solved(master: Master, record: Record) -> NotebookNode:
    """A student's notebook with the master's solutions typed into it."""
    notebook = handout(record)
    solutions = [cell.source for cell in master.cells if role(cell) == SOLUTION]
    for cell, solution in zip(blanks(notebook), solutions, strict=True):
        cell.source = solution
    return notebook


def typical(key: Key, target: list[float]) -> Plain:
    """The middle of what a key accepts, or of what one of its mistakes gives."""
    return sum(target) / 2 if key["kind"] == "number" else target  # type: ignore[return-value]


def right_answers(questions: list[Key]) -> dict[str, Plain]:
    return {name: typical(key, key["right"][0]) for name, key in answer_keys(questions).items()}
