"""No text that was handed in is lost, wherever and however it was typed."""

from dataclasses import replace

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks import students
from coursebook.homework.grading import written
from coursebook.homework.handout import handouts, records

MASTER = "homework/01_small/master.py"
SECOND = """
# %% [markdown]
# ## Reflect
#
# Say what you would do next, and why.
#
# $$
# y = b x
# $$

# %% tags=["scoring"]
Written({"Names a next step": 1}, model="Any")
"""


def cells_of(notebook):
    return tuple((cell.cell_type, cell.source.strip()) for cell in notebook.cells)


@pytest.fixture(params=["own", "class", "format 1", "format 1 in a class"])
def handout(request, term, root):
    if request.param.startswith("format 1"):
        record = records.read(root / "tests/homework/format-1/records/01_small/007.json")
    else:
        term.course.write(MASTER, term.course.read(MASTER) + SECOND)
        term.assign("007")
        record = term.record("007")
    if "class" in request.param:
        return record, cells_of(students.class_handout(term.name, record, "007"))
    return record, cells_of(students.handout(record))


def place(cells, start):
    return next(i for i, (_, text) in enumerate(cells) if text.startswith(start))


def test_a_blank_handout_has_no_answers(handout):
    record, cells = handout
    assert written.is_untouched(record, cells)
    assert not written.is_untouched(record, (*cells, ("markdown", "Hello")))
    noted = (*cells[:4], ("markdown", "A note to myself."), *cells[4:])
    assert set(written.answers(record, noted).values()) == {""}


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data())
def test_no_word_is_lost(handout, data):
    record, cells = handout[0], [list(cell) for cell in handout[1]]

    def choose(*options):
        return data.draw(st.sampled_from(options))

    question = choose(*(q["name"] for q in record.questions if "rubric" in q))
    first = place(cells, f"## {question[1:]}. ")
    before, part, after = cells[:first], cells[first : first + 3], cells[first + 3 :]
    for cell in part:
        cell[0] = choose("markdown", "markdown", "code")
        lines = cell[1].split("\n")
        if choose(False, False, True):
            cell[1] = "\n".join(choose(line, "", line[:-3], line.upper()) for line in lines)
    words = [f"wörd{n}." for n in range(choose(1, 2, 3))]
    for word in words:
        i = choose(*range(len(part)))
        if choose(True, False):
            code = choose(f"# {word}", f'answer = "{word}"', f"'''\n{word}\n'''", f"So, {word}")
            part.insert(i + 1, choose(["markdown", word], ["code", code]))
            continue
        text = part[i][1]
        gaps = [n for n, letter in enumerate(text) if letter.isspace()]
        at = choose(0, len(text), *gaps)
        if choose(True, False) or i == 0:  # a cell above the heading is the previous question's
            part[i][1] = text[:at] + choose(word, f"\n{word}\n") + text[at:]
        else:
            part[i : i + 1] = [part[i][0], text[:at] + word], [part[i][0], text[at:]]
    handed_in = tuple((kind, text.strip()) for kind, text in before + part + after)
    found = written.answers(record, handed_in)[question]
    assert [word for word in words if word not in found] == []


def test_answers_come_back_as_they_were_typed_and_stay_apart(term):
    term.course.write(MASTER, term.course.read(MASTER) + SECOND)
    term.assign("a")
    notebook = term.solved("a")
    typed = {"q3": "- Says what the mean is (2 points)\n\nIt is 4.", "q4": "$$\ny = b x\n$$"}
    boxes = [cell for cell in notebook.cells if handouts.PROMPT in cell.source]
    for cell, text in zip(boxes, typed.values(), strict=True):
        cell.source += text
    notebook.cells.insert(-1, nbformat.v4.new_code_cell("spread = x.std()"))
    record = term.record("a")
    assert written.answers(record, cells_of(notebook)) == typed
    reworded = {n: text.replace("do next", "try next") for n, text in record.files.items()}
    assert written.answers(replace(record, files=reworded), cells_of(notebook), [record]) == typed
