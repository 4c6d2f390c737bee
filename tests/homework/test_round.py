"""An assignment from the system's roster to the files that it imports, by the guide's commands."""

import csv
import io
import re
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import nbformat
import pytest
import requests
from nbclient import NotebookClient

from benchmarks import lms, students

CLASS = RIGHT, SLIPPED, COPIER, EXCUSED, ABSENT, UNMARKED, GONE = lms.people(7)
ASSIGN = "assign", "1", "--roster", "roster.csv", "--out", "handouts", "--one-bundle"
GRADE = "grade", "1", "download.zip", "--out", "grades"


def work(term, typed, variance="x.var(ddof=1)"):
    """The posted notebook as a student leaves it."""
    with zipfile.ZipFile(term.root / "handouts/01_small.zip") as bundle:
        notebook = nbformat.reads(bundle.read("01_small.ipynb").decode(), 4)
    first, second = students.blanks(notebook)
    first.source = "the_mean = x.mean()"
    second.source = f"the_variance = {variance}\nis_wide = x.var(ddof=1) > 25"
    for cell in notebook.cells:
        cell.source = cell.source.replace('student = ""', f'student = "{typed}"')
    notebook.cells[-1].source += "\nIt is the sum over $n$."
    return notebook


def hand_in(term, system):
    notebooks = {person: work(term, person.username) for person in CLASS if person != ABSENT}
    notebooks[SLIPPED] = work(term, SLIPPED.username.upper(), "x.std(ddof=1)")
    notebooks[COPIER] = notebooks[RIGHT]
    files = ((p, "01_small.ipynb", nbformat.writes(n).encode()) for p, n in notebooks.items())
    lms.save(term.root / "download.zip", lms.download(system, files))


@contextmanager
def marking(term):
    """`coursebook mark`, and a function that sends what the page sends for a change."""
    command = [sys.executable, "-m", "coursebook", "mark", "grades", "--no-browser"]
    with subprocess.Popen(command, cwd=term.root, stdout=subprocess.PIPE, text=True) as server:
        address, page = re.search(r"http\S+", server.stdout.readline())[0], requests.Session()
        page.trust_env = False

        def mark(id, **cells):
            listed = page.get(f"{address}class?names=shown").json()["students"]
            (shown,) = (each for each in listed if each["label"].endswith(f"({id})"))
            change = {"key": shown["key"], "seen": shown["version"], "new": cells}
            change["old"] = dict.fromkeys(cells, "")
            page.post(f"{address}cells", json=change).raise_for_status()

        try:
            yield mark
        finally:
            server.terminate()
            server.communicate()


def whole_round(term, system, id_of, *options):
    term.course.ok("drop", GONE.username)
    hand_in(term, system)
    said = term.course.ok(*GRADE, *options)
    assert f"another's identifier, so read their notes: {id_of(COPIER)}\n" in said
    assert f"Dropped, so their files were not graded: {id_of(GONE)}\n" in said
    with marking(term) as mark:
        mark(id_of(RIGHT), q3="2")
        mark(id_of(SLIPPED), q3="2", penalty="0.5", comment="Late, but clear")
        mark(id_of(COPIER), q1="0", q2="0", q3="0")
        mark(id_of(EXCUSED), excused="yes")
    sheet = list(csv.reader(io.StringIO(term.course.read("grades/upload/grades.csv"))))
    return sheet, zipfile.ZipFile(term.out / "upload/feedback.zip")


@pytest.mark.skipif(sys.platform == "win32", reason="it stops the marking page by a signal")
def test_canvas(term, bubblewrap):
    columns = {"Quiz 1 (4400)": "5.00", "Homework 1 (4412)": "50.00"}
    (term.root / "roster.csv").write_bytes(lms.canvas_export(CLASS, columns))
    assert "Students in it: 7." in term.course.ok(*ASSIGN)
    (header, possible, *rows), feedback = whole_round(term, "canvas", lambda p: p.canvas_id)
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", [*columns][1]]
    assert possible[-1] == "50"
    expected = {RIGHT: "50", SLIPPED: "25", COPIER: "0", EXCUSED: "EX", ABSENT: "0"}
    assert {row[2]: row[-1] for row in rows} == {p.sis_id: g for p, g in expected.items()}
    names = [lms.canvas_name(person, "01_small.ipynb") for person in (RIGHT, SLIPPED, COPIER)]
    assert feedback.namelist() == names
    returned = nbformat.reads(feedback.read(names[1]).decode(), 4)
    assert "That is the SD." in str(returned) and "Late, but clear" in str(returned)

    report = " ".join(re.sub("<[^>]*>", " ", term.course.read("grades/class.html")).split())
    assert "covers the 4 of 6 students" in report and "That is the SD. Question 2 1" in report
    assert "The variance” (50%)" in report and "1. The mean 75% 3 of 4" in report
    assert not any(p.family in report or p.canvas_id in report for p in CLASS)


@pytest.mark.skipif(sys.platform == "win32", reason="it stops the marking page by a signal")
def test_moodle(term, bubblewrap):
    (term.root / "roster.csv").write_bytes(lms.moodle_participants(CLASS))
    (term.root / "worksheet.csv").write_bytes(lms.moodle_worksheet(CLASS))
    term.course.ok(*ASSIGN)
    sheet, feedback = whole_round(term, "moodle", lambda p: p.email, "--roster", "worksheet.csv")
    expected = {RIGHT: "100", SLIPPED: "50", COPIER: "0", ABSENT: "0"}
    assert {row[0]: row[sheet[0].index("Grade")] for row in sheet[1:]} == {
        f"Participant {person.participant()}": grade for person, grade in expected.items()
    }
    assert len(feedback.namelist()) == 4
    assert b"That is the SD." in feedback.read(lms.moodle_name(SLIPPED, "feedback.html"))


def test_the_posted_zip_gives_a_student_the_data_that_they_are_graded_on(term, tmp_path):
    (term.root / "roster.csv").write_bytes(lms.canvas_export(CLASS, split_names=True))
    term.course.ok(*ASSIGN)
    zipfile.ZipFile(term.root / "handouts/01_small.zip").extractall(home := tmp_path / "home")
    notebook = work(term, SLIPPED.sis_id, "x.std(ddof=1)")
    NotebookClient(notebook, resources={"metadata": {"path": home}}).execute()
    assert (home / "data.csv").read_text() == term.record(SLIPPED.canvas_id).files["data.csv"]
    assert "That is the SD." in str([cell.get("outputs") for cell in notebook.cells])


@pytest.mark.parametrize("system", ["blackboard", "brightspace"])
def test_a_classmate_s_notebook_counts_for_its_uploader_and_the_sheet_is_plain(term, system):
    (term.root / "roster.csv").write_bytes(lms.EXPORTS[system]([RIGHT, COPIER]))
    term.course.ok(*ASSIGN)
    copied = nbformat.writes(work(term, RIGHT.username)).encode()
    lms.save(term.inbox, lms.download(system, [(COPIER, f"{RIGHT.username}.ipynb", copied)]))
    term.course.write("grades/marks.csv", f"id,q3\n{COPIER.username},1")
    grades = term.grade(trusted=True)
    assert grades[RIGHT.username]["status"] == "missing"
    assert f"handed out to {RIGHT.username}" in grades[COPIER.username]["notes"]
    assert term.sheet("upload/grades.csv", "username")[COPIER.username]["score"] == "4"


def test_a_dropped_student_comes_back_whole_and_a_changed_master_is_announced(term):
    term.assign("ann", "bo")
    term.submit("bo")
    term.course.write("grades/marks.csv", "id,q3\nbo,1.5")
    assert "No student" in term.course.fails("drop", "cy")
    term.course.ok("drop", "BO")
    assert list(term.grade(trusted=True)) == ["ann"]
    assert "master has changed" not in str(term.said)

    term.course.write("roster.csv", "id\nann\nbo")
    for file in "master.py", "generate.py":
        term.course.write(f"homework/02_next/{file}", term.course.read(f"homework/01_small/{file}"))
    term.course.ok("assign", "2", "--roster", "roster.csv", "--out", "next")
    assert [path.name for path in term.root.glob("next/*.zip")] == ["ann.zip"]

    term.course.ok("drop", "bo", "--undo")
    term.course.edit("homework/01_small/master.py", "Question(1,", "Question(3,")
    assert term.grade(trusted=True)["bo"]["score"] == "4.5"
    assert "The master has changed since 2 of these" in str(term.said)


def test_canvas_gets_no_new_column_worth_nothing_before_anyone_is_marked(term):
    (term.root / "roster.csv").write_bytes(lms.canvas_export([RIGHT], {}))
    term.course.ok(*ASSIGN)
    term.submit(RIGHT.canvas_id)
    term.grade(trusted=True)
    assert "nobody is fully marked" in str(term.said)
    assert not (term.out / "upload/grades.csv").exists()
