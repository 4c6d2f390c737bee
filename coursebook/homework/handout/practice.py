"""The bundle for a reader on their own: it says right or wrong, and holds no solution code."""

import base64
import inspect
import json
import re
import textwrap
import zipfile
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..authoring import questions
from ..authoring.masters import Master
from ..authoring.questions import Key
from ..sandbox.inside import checking
from . import bundles, handouts, kits, openings, practising, records

OTHERS = 12  # an answer that suits all but one of this many other data sets suits nearly any
PRACTICE = "practice"  # its id, and its secret too
NOTEBOOK = f"{PRACTICE}.ipynb"
INSTRUCTIONS = """\
**How to practise.** Start by running the cell below, which gets the data ready. On Colab it will \
ask for the zip that this notebook came in. The data are simulated.

Replace each `...` with code. Add as many cells as you like, but do not reuse an answer's name for \
anything else. Any right method and any seed will do. Keep at least three significant figures.

Each `check` cell says whether your answers are right for these data, and names common mistakes. \
You can ask to see a model answer to each written question, and the last cell gives your score."""
REVEAL = "# When you have written yours, remove the # below and run this cell to compare."
SCORE = """\
## Your score

This leaves out the written questions, which you can judge against their lists. Where a question \
asks for a result and a conclusion, the conclusion counts only if a result beside it is right."""

# What practising.py imports from the course, and what those need in turn.
BORROWED: tuple[Callable[..., object], ...] = (
    *(checking.plain, checking.as_kind, questions.answer_keys, questions.matches),
    *(questions.is_right, questions.hints_for, questions.earned),
)
PRELUDE = (
    "import math\nfrom collections.abc import Mapping\n\nimport numpy as np\n\nKey = Plain = Any"
)


def shared_answers(master: Master, asked: list[Key]) -> set[str]:
    """The answers that do not depend on the data, and so would give the graded ones away."""
    answers = questions.right_answers(asked)
    misses = dict.fromkeys(answers, 0)
    for seed in range(OTHERS):
        if all(count > 1 for count in misses.values()):
            break
        keys = questions.answer_keys(master.draw(seed)[1])
        for name, answer in answers.items():
            if name not in keys or not questions.is_right(keys[name], answer):
                misses[name] += 1
    return {name for name, count in misses.items() if count <= 1}


def without(question: Key, names: set[str]) -> Key:
    """A question that holds nothing of these answers, and is worth only what is left.

    The reader is not told why: that, with the model answer, would give them away after all.
    """
    keys = question["answers"]
    if not (withheld := sorted(names & keys.keys())):
        return question
    kept = {name: key for name, key in keys.items() if name not in withheld}
    points = round(question["points"] * len(kept) / len(keys), 2)
    return question | {"answers": kept, "points": points, "withheld": withheld}


def hints_file(asked: list[Key]) -> str:
    """practising.py, made to stand alone and filled in with these questions."""
    borrowed = "\n\n".join([f"{PRELUDE}\n", *map(inspect.getsource, BORROWED)])
    code = re.sub(
        r"(?m)(^from \.\..*\n)+", lambda _: f"{borrowed}\n", inspect.getsource(practising)
    )
    packed = textwrap.fill(base64.b64encode(json.dumps(asked).encode()).decode(), 100)
    return f'{code}\n\nPACKED = """\n{packed}\n"""\n'


def notebook(master: Master, data: str, asked: list[Key]) -> NotebookNode:
    shown = handouts.notebook(master, PRACTICE, data, asked, INSTRUCTIONS)
    version = shown.metadata.homework.version
    set_up = openings.set_up(f"{PRACTICE}-{master.name}", master.name, version, True, shared=False)
    cells: list[NotebookNode] = []
    for cell in shown.cells:
        cells.append(cell)
        if cell.source == "from hints import check":
            cell.source = f"{set_up}\nfrom hints import check, show_model_answer, show_score"
        for question in asked:
            if cell.source.startswith(handouts.answer_label(question)):
                rubric = cells[-2].source.partition("\n")[2]
                cells[-2].source = f"A good answer does these things:\n{rubric}"
                number = question["name"][1:]
                cells.append(new_code_cell(f"{REVEAL}\n# show_model_answer({number})"))
    shown.cells = [*cells, new_markdown_cell(SCORE), new_code_cell("show_score()")]
    for position, cell in enumerate(shown.cells):
        cell.id = f"cell-{position}"
    return shown


def is_for_running(cell: NotebookNode) -> bool:
    """Whether a cell of a practice notebook is of use only to someone who is running it."""
    starts = "check(", "show_score(", handouts.ANSWER, INSTRUCTIONS, REVEAL, SCORE, openings.FETCHES
    return bool(cell.source.startswith(starts))


def files(master: Master) -> tuple[NotebookNode, dict[str, str]]:
    """The notebook, and the files that depend on the master."""
    data, asked = master.draw(records.seed(PRACTICE.encode(), master.name, PRACTICE))
    shown, shared = notebook(master, data, asked), shared_answers(master, asked)
    hints = hints_file([without(question, shared) for question in asked])
    return shown, {NOTEBOOK: nbformat.writes(shown) + "\n", "data.csv": data, "hints.py": hints}


def with_kit(path: Path) -> bytes:
    """A zip of those files, with the kit that carries today's lib to Colab."""
    with zipfile.ZipFile(path) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    record = records.Record(PRACTICE, "", "", "", texts, [])
    parcel = bundles.parcel(record, version=record.version, notebook=NOTEBOOK)
    kit = kits.kit(PRACTICE.encode(), [([""], parcel)], rounds=1)
    return handouts.bundle({**texts, f"{PRACTICE}-{path.stem}.kit": kit})
