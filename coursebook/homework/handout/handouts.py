"""The student's side of an assignment: the notebook, the hints and the zip that holds them."""

import copy
import inspect
import io
import math
import pprint
import zipfile
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...build import twins
from ..authoring.masters import HEADING, SCORING, SOLUTION, Master, digest
from ..authoring.questions import Key, answer_keys, buckets
from ..sandbox.inside import checking
from . import openings

INSTRUCTIONS = openings.instructions(exam=False)
ANSWER = "**Your answer to question"
# A double click opens a cell in JupyterLab but gives it no cursor, so keys would act as shortcuts.
PROMPT = "Double-click to open this box. Then click at the end of this line, and start typing."
FORMAT_1_PROMPT = "Double-click here, and write below."


def points(number: float) -> str:
    return f"{number:g} point{'s' * (number != 1)}"


def answer_label(question: Key) -> str:
    return f"{ANSWER} {question['name'][1:]}**"


def blanks(question: Key) -> list[NotebookNode]:
    """The cells in which a student answers."""
    if "rubric" in question:
        rubric = "\n".join(f"- {what} ({points(n)})" for what, n in question["rubric"].items())
        return [
            new_markdown_cell(f"Your instructor will look for these things:\n\n{rubric}"),
            new_markdown_cell(f"{answer_label(question)}\n\n{PROMPT}"),
        ]
    lines = []
    for name, key in question["answers"].items():
        options = " or ".join(f'"{option}"' for option in key.get("options", []))
        lines.append(f"{name} = ...{'  # ' * bool(options)}{options}")
    names = ", ".join(f'"{name}"' for name in question["answers"])
    return [new_code_cell("\n".join(lines)), new_code_cell(f"check({names})")]


def version(data: str, questions: list[Key]) -> str:
    """What a student works from. Mending a question's wording or scoring leaves this the same."""
    return digest(data, *(" ".join(question["answers"]) for question in questions))


def notebook(
    master: Master, student: str, data: str, questions: list[Key], instructions: str = INSTRUCTIONS
) -> NotebookNode:
    cells = [[copy.deepcopy(cell)] for cell in master.cells]
    for number, question in enumerate(questions, start=1):
        text = cells[question["heading"]][0]
        *_, heading = HEADING.finditer(text.source)
        numbered = f"## {number}. {question['title']} ({points(question['points'])})"
        text.source = text.source[: heading.start()] + numbered + text.source[heading.end() :]
        cells[question["cell"]] += blanks(question)
    cells[0] += [new_markdown_cell(instructions), new_code_cell("from hints import check")]
    issued = {"assignment": master.name, "id": student, "version": version(data, questions)}
    about = {"kernelspec": twins.KERNEL, "homework": issued}
    private = [[SOLUTION], [SCORING]]
    kept = [cell for group in cells for cell in group if cell.metadata.get("tags") not in private]
    shown = new_notebook(cells=kept, metadata=about)
    for number, cell in enumerate(shown.cells):
        cell.id, cell.metadata = f"cell-{number}", {}
    return shown


def is_same(one: Any, other: Any) -> bool:
    """Whether two targets come from one calculation, and not just fall close by chance."""
    if all(isinstance(limit, float) for limit in [*one, *other]) and len(one) == len(other) == 2:
        return all(math.isclose(*pair, rel_tol=1e-7) for pair in zip(one, other, strict=True))
    return one == other


def hints_file(questions: list[Key]) -> str:
    """checking.py, and what it needs to know of these questions: nothing of the right answers."""
    keys, known = answer_keys(questions), {}
    for name, key in keys.items():
        mistakes, mix_ups = {}, {}
        for hint, target in key["mistakes"].items():
            # A fingerprint of another question's answer would give that away. Such a mistake is
            # recognised by comparing the student's own two answers.
            if others := [n for n in keys if any(is_same(target, t) for t in keys[n]["right"])]:
                mix_ups[hint] = others
                continue
            values = buckets(target) if key["kind"] == "number" else [target]
            mistakes[hint] = " ".join(sorted(checking.fingerprint(name, each) for each in values))
        known[name] = {"kind": key["kind"], "options": key.get("options")}
        known[name] |= {"mistakes": mistakes, "mix_ups": mix_ups}
    return f"{inspect.getsource(checking)}\n\nKNOWN = {pprint.pformat(known, width=100)}\n"


def files(
    master: Master, student: str, data: str, questions: list[Key], instructions: str = INSTRUCTIONS
) -> dict[str, str]:
    shown = notebook(master, student, data, questions, instructions)
    return {
        f"{student}.ipynb": nbformat.writes(shown) + "\n",
        "data.csv": data,
        "hints.py": hints_file(questions),
    }


def bundle(
    contents: Mapping[str, str | bytes], compression: int = zipfile.ZIP_STORED, comment: bytes = b""
) -> bytes:
    """A zip whose bytes depend on nothing but its files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name, text in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, text, compression)
    return buffer.getvalue()
