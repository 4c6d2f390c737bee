"""No grade goes home that the student did not earn: what is in doubt is left out."""

import json
import shutil

import nbformat
import pytest

from benchmarks import lms
from coursebook.homework.grading.gradebook import Gradebook
from coursebook.homework.grading.marking import desk
from coursebook.homework.lms import enrolment, rosters, submissions

CANVAS = """\
Student,ID,Homework 1 (77)
    Points Possible,,50
"Doe, Ann",11,
"Roe, Bo",12,
"Poe, Cy",13,
"Low, Di",14,EX
"""


@pytest.fixture
def canvas(term):
    term.course.write("roster.csv", CANVAS)
    term.assign(**{"11": "Doe, Ann", "12": "Roe, Bo", "13": "Poe, Cy", "14": "Low, Di"})
    roster = enrolment.merged(term.root, term.name, rosters.read(term.root / "roster.csv"))
    enrolment.save(term.root, term.name, roster)
    return term


def uploaded(term):
    term.grade(trusted=True)
    rows = term.sheet("upload/grades.csv", "ID")
    return {id: row["Homework 1 (77)"] for id, row in rows.items() if id}


def next_download(term, name="submissions"):
    term.inbox = term.root / name
    shutil.rmtree(term.inbox, ignore_errors=True)
    term.inbox.mkdir()


def test_canvas_gets_a_section_column_and_keeps_whom_it_has_excused(canvas):
    canvas.submit("11", name="studenttest_99_1_hw.ipynb")
    assert uploaded(canvas) == {"11": "0", "12": "0", "13": "0"}
    assert canvas.course.read("grades/upload/grades.csv").startswith("Student,ID,Section,Home")
    assert not canvas.sheet("unmatched.csv", "file")


def test_a_download_of_the_late_work_alone_costs_nobody_their_score(canvas):
    canvas.submit("11", name="doeann_11_1_hw.ipynb")
    canvas.course.write("grades/marks.csv", "id,q3\n11,2\n")
    assert uploaded(canvas)["11"] == "50"
    next_download(canvas)
    canvas.submit("11", name="roebo_LATE_12_2_hw.ipynb")  # a copy, which is not a renaming
    assert uploaded(canvas) == {"11": "50", "13": "0"}
    assert "Graded on their files from an earlier download: 11" in canvas.said
    canvas.out = canvas.root / "another"
    assert uploaded(canvas) == {"13": "0"}


def test_an_older_download_does_not_undo_a_resubmission(canvas):
    canvas.submit("11", "the_mean = 0", name="doeann_11_1_hw.ipynb")
    assert canvas.grade(trusted=True)["11"]["q1"] == "0"
    next_download(canvas, "late")
    canvas.submit("11", name="doeann_LATE_11_2_hw-1.ipynb")
    assert canvas.grade(trusted=True)["11"]["q1"] == "1"
    canvas.inbox = canvas.root / "submissions"
    assert canvas.grade(trusted=True)["11"]["q1"] == "1"


def test_either_of_two_notebooks_may_be_taken_out_of_the_unzipped_download(canvas):
    canvas.submit("11", name="doeann_11_1_hw.ipynb")
    canvas.submit("11", "the_mean = 0", name="doeann_11_2_draft.ipynb")
    assert canvas.grade(trusted=True)["11"]["status"] == "duplicate"
    next_download(canvas, "unzipped")
    canvas.submit("11", name="doeann_11_1_hw.ipynb")
    assert canvas.grade(trusted=True)["11"]["score"] == "3"


def test_a_file_renamed_to_its_owner_leaves_the_student_who_had_it(canvas):
    path = canvas.submit("11", name="12.ipynb")
    canvas.grade(trusted=True)
    path.rename(path.with_name("11.ipynb"))
    assert [canvas.grade(trusted=True)[id]["status"] for id in ("11", "12")] == [
        "graded",
        "missing",
    ]


def test_unreadable_work_gets_no_0_until_the_instructor_gives_one(canvas):
    (canvas.inbox / "doeann_11_1_hw.ipynb").write_text('{"cells": [')
    (canvas.inbox / "roebo_12_2_hw.ipynb").write_text("")
    (canvas.inbox / "roebo_12_3_blank.ipynb").write_text(canvas.record("12").files["12.ipynb"])
    assert uploaded(canvas) == {"13": "0"}
    shown = desk.overview(Gradebook.open(canvas.out), False)["students"]
    assert sum(each["held"] for each in shown) == 2
    canvas.course.write("grades/marks.csv", "id,q3\n11,0\n")
    assert uploaded(canvas)["11"] == "0"


def test_no_0_goes_to_whoever_may_have_sent_an_unmatched_file(canvas):
    notebook = canvas.solved("11")
    notebook.metadata.homework.id = ""
    path = canvas.submit("11", notebook=notebook, name="final.ipynb")
    assert uploaded(canvas) == {}
    path.rename(path.with_name("11.ipynb"))
    assert uploaded(canvas) == {"12": "0", "13": "0"}


@pytest.mark.parametrize("had_work", [True, False])
def test_a_mark_does_not_stand_on_an_answer_that_has_changed(canvas, had_work):
    if had_work:
        canvas.submit("11", "the_mean = 0")
    canvas.grade(trusted=True)
    canvas.course.write("grades/marks.csv", "id,q1,q3\n11,0.5,0\n")  # and nothing is run
    notebook = canvas.solved("11")
    notebook.cells.append(nbformat.v4.new_markdown_cell("A better answer."))
    canvas.submit("11", notebook=notebook)
    assert "11" not in uploaded(canvas) and "mark again: 11" in str(canvas.said)
    book = Gradebook.open(canvas.out)
    (shown,) = (each for each in desk.overview(book, False)["students"] if each["stale"])
    assert shown["stale"] == ["q1", "q3"]
    desk.change(book, shown["key"], shown["version"], shown["cells"], {"q1": "", "q3": "0"})
    assert uploaded(canvas)["11"] == "30"


@pytest.mark.parametrize("name", ["hw.ipynb.json", "hw.ipynb.txt", "hw.json", "hw", "hw.zip"])
def test_a_notebook_is_read_under_whatever_name_it_was_saved(canvas, name):
    contents = nbformat.writes(canvas.solved("11")).encode()
    if name == "hw.zip":
        contents = lms.zipped({"hw.ipynb.json": contents})
    (canvas.inbox / f"doeann_11_1_{name}").write_bytes(contents)
    files = submissions.collect(canvas.inbox, enrolment.load(canvas.root, canvas.name)).files
    assert len(files["11"][0].notebooks) == 1


def test_a_typed_name_is_its_owner_s_and_a_middle_name_hides_nobody(term):
    term.assign(a="Doe, Ann", b="Bo J. Roe")
    for file, typed in (
        ("hw.ipynb", "ann doe"),
        ("1-2 - Bo Roe - Feb 3, 2027 914 PM - x.ipynb", "b"),
    ):
        cells = [{"cell_type": "code", "source": f'student = "{typed}"'}]
        (term.inbox / file).write_text(json.dumps({"cells": cells}))
    assert [row["status"] for row in term.grade(trusted=True).values()] == ["graded"] * 2
    assert "another's identifier" not in str(term.said)
