"""Matching files to students, on simulated downloads."""

import json
import tracemalloc
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import lms
from coursebook import CourseError
from coursebook.homework.lms import enrolment, naming, notebooks, submissions

CLASS = A, B, C = lms.people(3)
TWIN = replace(A, number=9)


@pytest.mark.parametrize(
    "name, owner",
    [
        ("007.ipynb", "007"),
        ("007 (1).IPYNB", "007"),
        ("007/homework.ipynb", "007"),
        ("final version.ipynb", "007"),  # by the id inside it
        ("nunezjose_4411_98765_007.ipynb", "007"),
        ("nunezjose_LATE_4411_98765_007-1.ipynb", "007"),
        ("José Núñez_5176_assignsubmission_file_/007.ipynb", "007"),
        ("José Núñez_5176_assignsubmission_file/hw.ipynb", "007"),
        ("Participant_5176_assignsubmission_file_007.ipynb", "007"),
        ("B2.ipynb", "b2"),  # renaming a file is how an instructor settles whose it is
        ("weili_4412_98766_007.ipynb", "b2"),
        ("Li Wei_5177_assignsubmission_file_/007.ipynb", "b2"),
    ],
)
def test_a_file_goes_to_its_uploader_or_else_to_the_student_that_it_names(term, name, owner):
    term.assign(**{"007": "José Núñez", "b2": "Li Wei"})
    term.submit("007", name=name)
    matched, unmatched, _ = submissions.collect(term.inbox, enrolment.load(term.root, term.name))
    assert [student for student in matched if matched[student]] == [owner] and not unmatched


def credited(path, roster):
    """The last cell of each student's notebooks, by their username, and the unmatched files."""
    matched, unmatched, _ = submissions.collect(path, roster)
    names = {key: name for name, key in roster.index().items() if name.endswith("x")}
    work = {names[k]: [n.cells[-1][1] for f in matched[k] for n in f.notebooks] for k in matched}
    return {name: cells for name, cells in work.items() if cells}, unmatched


@pytest.mark.parametrize("system", lms.EXPORTS)
@pytest.mark.parametrize("form", ["zip", "folder", "zip in a folder", "wrapped", "wrapped zip"])
def test_the_uploader_decides_in_a_download_as_it_comes(
    tmp_path, roster_of, notebook, system, form
):
    stranger = lms.Person(77, "Not", "Enrolled")
    work = [
        (A, f"{B.username}.ipynb", notebook(B.username, "a", id=B.username)),
        (A, "essay.pdf", b"%PDF"),
        (B, "work.zip", lms.zipped({"x/hw.ipynb": notebook("", "b"), "data.csv": b"x"})),
        (stranger, f"{C.username}.ipynb", notebook(C.username)),
    ]
    files = lms.download(system, work)
    if "wrapped" in form:
        files = {f"Homework 3/{name}": contents for name, contents in files.items()}
        files["__MACOSX/Homework 3/._x.ipynb"] = b"junk"
    path = lms.save(tmp_path / ("in.zip" if "zip" in form else "in"), files)
    roster = roster_of(lms.EXPORTS[system](CLASS))
    work, unmatched = credited(tmp_path if form == "zip in a folder" else path, roster)
    assert work == {A.username: ["a"], B.username: ["b"]}
    assert ["not on the roster" in reason for reason in unmatched.values()] == [True]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    system=st.sampled_from(list(lms.EXPORTS)),
    parts=st.lists(
        st.sampled_from(
            [
                *(lms.canvas_name(B, ""), lms.moodle_name(B, "", "_"), lms.blackboard_name(B, "x")),
                *(lms.brightspace_name(B, "", joint=" - "), B.username, "_", " - ", "1_2_", "é"),
            ]
        ),
        max_size=4,
    ),
)
def test_no_name_for_a_file_makes_it_another_s(
    tmp_path_factory, roster_of, notebook, system, parts
):
    work = [(A, "".join(parts) + "w.ipynb", notebook(B.username, "a"))]
    path = lms.save(tmp_path_factory.mktemp("in") / "in.zip", lms.download(system, work))
    assert credited(path, roster_of(lms.EXPORTS[system](CLASS))) == ({A.username: ["a"]}, {})


@pytest.mark.parametrize("system", lms.EXPORTS)
def test_namesakes_are_told_apart_by_id_or_else_by_their_notebooks(
    tmp_path, roster_of, notebook, system
):
    roster = roster_of(lms.EXPORTS[system]([A, TWIN, B]))

    def hand_in(first, second):
        work = [(A, "w.ipynb", notebook(first, "a")), (TWIN, "w.ipynb", notebook(second, "twin"))]
        return credited(lms.save(tmp_path / "in.zip", lms.download(system, work)), roster)

    right = {A.username: ["a"], TWIN.username: ["twin"]}, {}
    assert hand_in(A.username, TWIN.username) == right
    for typed in (A.username, A.username), (B.username, ""):
        work, unmatched = hand_in(*typed)
        if system == "brightspace":  # whose export lacks the number that is in the download
            assert (work, len(unmatched)) == ({}, 2)
        else:
            assert (work, unmatched) == right


def test_another_assignment_s_worksheet_gives_way_to_names(tmp_path, roster_of, notebook):
    swapped = [replace(A, number=2), replace(B, number=1)]
    files = {lms.moodle_name(p, "w.ipynb", "_"): notebook("", p.given) for p in swapped}
    work, _ = credited(lms.save(tmp_path / "in", files), roster_of(lms.moodle_worksheet(CLASS)))
    assert work == {A.username: [A.given], B.username: [B.given]}


def test_typed_text_is_its_uploader_s_and_lateness_is_kept(tmp_path, roster_of, notebook):
    text = f"{A.name}_7301_assignsubmission_onlinetext_/onlinetext.html"
    path = lms.save(tmp_path / "moodle", {text: b"<p>"})
    matched, unmatched, _ = submissions.collect(path, roster_of(lms.moodle_worksheet(CLASS)))
    assert "not a .ipynb" in matched[A.email][0].fault and not unmatched
    files = {"liwei_4402_text.html": b"<p>", lms.canvas_name(A, "w.ipynb", True): notebook()}
    path = lms.save(tmp_path / "canvas", files)
    matched, unmatched, _ = submissions.collect(path, roster_of(lms.canvas_export(CLASS)))
    assert matched["4401"][0].upload.late and matched["4402"][0].fault and not unmatched


@pytest.mark.parametrize(
    "system, name",
    [
        ("blackboard", lms.blackboard_name),
        ("brightspace", lms.brightspace_name),
        ("brightspace", lambda *parts: lms.brightspace_name(*parts, joint=" - ")),
    ],
)
def test_the_latest_attempt_with_a_notebook_counts(tmp_path, roster_of, notebook, system, name):
    times = [(1, 30, 23), (2, 3, 0), (2, 3, 11), (2, 3, 21)]
    files = {name(A, "w.ipynb", datetime(2027, *t, 14)): notebook("", str(t)) for t in times}
    files[name(A, "essay.pdf", datetime(2027, 2, 10, 1, 1))] = b"%PDF"
    roster = roster_of(lms.EXPORTS[system](CLASS))
    matched, _, _ = submissions.collect(lms.save(tmp_path / "in", files), roster)
    (file,) = matched[A.username]
    assert file.notebooks[0].cells[-1][1] == "(2, 3, 21)" and "of 5 attempts" in file.notes[0]


def test_a_username_that_ends_like_another_is_not_theirs(tmp_path, roster_of, notebook):
    files = {f"HW_{u}_attempt_2027-02-03-21-14-09_w.ipynb": notebook("", u) for u in ("j_ax", "bx")}
    work, unmatched = credited(lms.save(tmp_path / "in", files), roster_of("id\nax\nbx"))
    assert work == {"bx": ["bx"]} and len(unmatched) == 1


def test_records_that_hold_no_names_still_find_their_work(term):
    term.assign("007")
    term.submit("007", name="nunezjose_4411_98765_007.ipynb")
    matched, _, _ = submissions.collect(term.inbox, enrolment.load(term.root, term.name))
    assert matched["007"][0].notes == ["the roster does not show who uploaded this"]


@pytest.mark.parametrize(
    "line, issued_to",
    [
        ('student = " Jo@x.edu "  #@param', "Jo@x.edu"),
        ("student='007'", "007"),
        ("# Yours:\nstudent = 4411\nx = 2", "4411"),
        ('student = ""', "meta"),
        ("student = data.iloc[0]", "meta"),
    ],
)
def test_the_typed_identifier_comes_before_the_metadata_and_raw_text_is_kept(line, issued_to):
    cells = [{"cell_type": "code", "source": [line]}, {"cell_type": "raw", "source": "My answer"}]
    text = json.dumps({"cells": cells, "metadata": {"homework": {"id": "meta"}}})
    read = notebooks.parse(text.encode())
    assert (read.issued_to, read.cells[1]) == (issued_to, ("markdown", "My answer"))


def test_one_bad_member_costs_only_its_student_and_a_cut_zip_is_refused(
    tmp_path, roster_of, notebook
):
    work = [(A, "w.ipynb", b" " * 50_000_001), (B, "w.zip", b"PK"), (C, "w.ipynb", notebook())]
    path = lms.save(tmp_path / "in.zip", lms.download("canvas", work))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("../escaped.ipynb", notebook(A.username))
    roster = roster_of(lms.canvas_export(CLASS))
    matched, _, _ = submissions.collect(path, roster)
    faults = [file.fault for files in matched.values() for file in files]
    assert faults == ["the file is over 50 MB", "the file is corrupt", ""]
    assert list(tmp_path.iterdir()) == [path]
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(CourseError, match="Download it again"):
        submissions.collect(path, roster)


def test_a_class_of_300_is_read_one_file_at_a_time(tmp_path, roster_of, notebook):
    everyone, heavy = lms.people(300), notebook(padding="x" * 300_000)
    files = lms.download("moodle", [(person, "w.ipynb", heavy) for person in everyone])
    path, roster = lms.save(tmp_path / "in.zip", files), roster_of(lms.moodle_worksheet(everyone))
    tracemalloc.start()
    matched, _, _ = submissions.collect(path, roster)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(matched.values()) and peak < 10_000_000  # of the 90 MB in the download


@pytest.mark.parametrize(
    "when", ["Feb 3, 2027 914 PM", "3 February 2027 2114", "Feb 3, 2027 9:14\u202fPM"]
)
def test_brightspace_s_dates_are_read_in_each_style(when):
    (upload,) = naming.uploads([f"1-2 - Jo Smith-Jones - {when} - a - b.ipynb"], "").values()
    assert (upload.name, upload.file) == ("Jo Smith-Jones", "a - b.ipynb")
    assert upload.time == datetime(2027, 2, 3, 21, 14)
