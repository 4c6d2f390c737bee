"""Matching files to students, marks, and the gradebook."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import nbformat
import pytest

from coursebook import CourseError


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def test_every_kind_of_file_is_accounted_for_and_none_is_changed(term, bubblewrap):
    ids = [
        "good",
        "zipped",
        "twice",
        "missing",
        "corrupt",
        "huge",
        "bomb",
        "other",
        "tampered",
        "swapped",
    ]
    term.assign(*ids)
    term.submit("good")
    work = nbformat.writes(term.solved("zipped"))
    extras = {"data.csv": "x\n1\n2\n", "../.ipynb_checkpoints/a.ipynb": "{", "hints.py": "1/0"}
    zipped(term.inbox / "zipped.zip", **term.record("zipped").files | extras | {"a/b.ipynb": work})
    term.submit("twice")
    term.submit("twice", "print(2)", name="twice (1).ipynb")
    (term.inbox / "corrupt.ipynb").write_text('{"cells": [')
    with (term.inbox / "huge.ipynb").open("wb") as file:
        file.truncate(60_000_000)
    zipped(term.inbox / "bomb.zip", **{"a.ipynb": " " * 60_000_000})
    other, tampered = term.solved("other"), term.solved("tampered")
    other.metadata.homework.assignment = "02_another"
    term.submit("other", notebook=other)
    tampered.cells = [cell for cell in tampered.cells if "check(" not in cell.source]
    tampered.cells.append(nbformat.v4.new_code_cell("the_mean = 0; list = float = None"))
    term.submit("tampered", notebook=tampered)
    term.submit("good", name="swapped.ipynb")
    (term.inbox / "notes.docx").write_text("")
    before = {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in term.inbox.iterdir()}

    grades = term.grade()
    for student, (score, status, note) in {
        "good": ("3", "graded", "q3 is not marked yet"),
        "zipped": ("3", "graded", ""),
        "twice": ("", "duplicate", "twice (1).ipynb, twice.ipynb"),
        "missing": ("0", "missing", ""),
        "corrupt": ("0", "unreadable", "corrupt"),
        "huge": ("0", "unreadable", "over 50 MB"),
        "bomb": ("0", "unreadable", "over 50 MB"),
        "other": ("0", "unreadable", "02_another"),
        "tampered": ("2", "graded", "checks were edited or deleted"),
        "swapped": ("3", "graded", "handed out to good"),
    }.items():
        assert (grades[student]["score"], grades[student]["status"]) == (score, status), student
        assert note in grades[student]["notes"] and student in term.feedback(student)
    assert list(term.sheet("unmatched.csv", "file")) == ["notes.docx"]
    assert "handed out to" not in term.feedback("swapped")
    assert "Missing: missing" in term.said
    assert before == {p: (p.stat().st_mtime_ns, p.stat().st_size) for p in term.inbox.iterdir()}


@pytest.mark.parametrize(
    "file, old, new", [("generate.py", "20)", "25)"), ("master.py", "is_wide", "is_broad")]
)
def test_work_is_graded_on_the_version_it_was_done_on_and_marks_never_move(term, file, old, new):
    term.assign("a")
    term.submit("a", "assert len(x) == 20")
    term.course.write("grades/marks.csv", "id,q3\na,2")
    before = term.grade(trusted=True)
    term.course.edit(f"homework/01_small/{file}", old, new)
    term.assign("a", reissue=True)
    assert term.grade(trusted=True) == before and before["a"]["score"] == "5"
    term.submit("a")
    with pytest.raises(CourseError, match="Clear their marks"):
        term.grade(trusted=True)
    term.course.write("grades/marks.csv", "id,q3\na,")
    assert term.grade(trusted=True)["a"]["score"] == "3"


def test_a_path_on_the_student_s_computer_works_and_a_blank_notebook_is_pointed_out(term):
    term.assign("a", "blank")
    notebook = term.solved("a")
    for cell in notebook.cells:
        cell.source = cell.source.replace('"data.csv"', r'r"C:\Users\Al O\'Neil\data.csv"')
    term.submit("a", "y = 'a' + open('/Users/al/my work/data.csv').read()", notebook=notebook)
    shutil.copy(term.root / "zips" / "blank.zip", term.inbox)
    grades = term.grade(trusted=True)
    assert grades["a"]["score"] == "3" and "no answers" in grades["blank"]["notes"]
    assert "Errors or no answers, so read their notes: blank" in term.said


def test_a_folder_serves_one_assignment_and_never_sits_among_the_submissions(term):
    term.assign("a")
    term.grade(trusted=True)
    term.name = "02_other"
    with pytest.raises(CourseError, match="holds the grades for 01_small"):
        term.grade(trusted=True)
    term.out = term.inbox / "out"
    with pytest.raises(CourseError, match="outside"):
        term.grade(trusted=True)


def test_the_first_release_s_records_and_marks_still_grade_without_the_master(term, root):
    for folder in "course-records", "submissions", "grades":
        source = root / "tests" / "homework" / "format-1" / folder.removeprefix("course-")
        shutil.copytree(source, term.root / folder, dirs_exist_ok=True)
    shutil.rmtree(term.root / "homework")
    term.course.ok("grade", "1", "submissions", "--out", "grades", "--trust-submissions")
    assert term.sheet("grades.csv")["007"]["score"] == "4.5"


def test_the_second_format_s_class_and_marks_still_come_to_the_same_upload(term, root):
    for folder in "course-records", "submissions", "grades":
        source = root / "tests" / "homework" / "format-2" / folder.removeprefix("course-")
        shutil.copytree(source, term.root / folder, dirs_exist_ok=True)
    assert list(term.grade(trusted=True)) == ["4401", "4402"]  # a third was dropped
    upload = term.sheet("upload/grades.csv", "ID")
    assert [upload[id]["Essay (4412)"] for id in ("4401", "4402")] == ["40", "EX"]
    assert "Say over what." in term.feedback("4401")


def test_a_copy_whose_lib_is_older_or_rearranged_still_assigns_and_grades(term, bubblewrap):
    shutil.rmtree(term.root / "lib")
    term.course.write("lib/__init__.py", "OURS = 'our own lib'")
    term.course.write("roster.csv", "id\na")
    term.course.ok("assign", "1", "--roster", "roster.csv", "--out", "zips")
    term.submit("a", "import lib; print(lib.OURS.upper())")
    term.course.ok("grade", "1", "submissions", "--out", "grades")
    assert term.sheet("grades.csv")["a"]["score"] == "3" and "OUR OWN LIB" in term.feedback("a")


def test_the_first_release_s_secret_still_gives_each_student_the_same_seed(term):
    """NumPy does not promise what a seed draws, so this checks the seed that the generator gets."""
    term.course.write(
        "homework/01_small/generate.py",
        "import pandas as pd\ndef generate(rng):\n"
        "    seed, attempt = rng.bit_generator.seed_seq.entropy\n"
        "    return pd.DataFrame({'x': [seed % 10**9, attempt, 1, 2]})",
    )
    term.assign("007")
    assert term.record("007").files["data.csv"] == "x\n851989272\n0\n1\n2\n"


@pytest.mark.skipif(os.name == "nt", reason="it sends Ctrl+C as a POSIX signal")
def test_an_interrupted_run_resumes_without_repeating_or_blaming_anyone(term, tmp_path):
    term.assign("a", "b")
    log, gate = tmp_path / "log", tmp_path / "gate"
    term.submit("a", f"open({str(log)!r}, 'a').write('ran')")
    term.submit("b", f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.1)")
    command = ["grade", "small", "submissions", "--out", "grades", "--trust-submissions"]
    with subprocess.Popen(
        [sys.executable, "-m", "coursebook", *command],
        cwd=term.root,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        while not list(term.out.glob(".grading/runs/*.json")) and grader.poll() is None:
            time.sleep(0.1)
        grader.send_signal(signal.SIGINT)
    assert grader.returncode and not (term.out / "grades.csv").exists()
    gate.touch()
    term.course.ok(*command)
    assert [row["score"] for row in term.sheet("grades.csv").values()] == ["3", "3"]
    assert log.read_text() == "ran"
