"""Each system's export, and how later ones join the stored class. All are simulated."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import lms
from coursebook import CourseError
from coursebook.homework.lms import enrolment, rosters

CLASS = A, B, *_ = lms.people(6)
FILES = [*lms.EXPORTS.values(), lms.moodle_participants]


@pytest.mark.parametrize(
    "contents, name, system, identifiers",
    [
        (lms.canvas_export(CLASS), "r.csv", "canvas", ["4401", A.username, A.sis_id]),
        (lms.canvas_export(CLASS, {}, True), "r.csv", "canvas", ["4401", A.username, A.sis_id]),
        (lms.moodle_worksheet(CLASS), "r.csv", "moodle", [A.email, A.username]),
        (lms.moodle_worksheet(CLASS, "No\nYes"), "r.csv", "moodle", [A.email, A.username]),
        (lms.moodle_participants(CLASS), "r.csv", "moodle", [A.email, A.sis_id, A.username]),
        (lms.blackboard_export(CLASS), "r.xls", "blackboard", [A.username, A.sis_id]),
        (lms.brightspace_export(CLASS), "r.csv", "brightspace", [A.username, A.email, A.sis_id]),
    ],
    ids=range(7),
)
def test_an_export_reads_unedited(roster_of, contents, name, system, identifiers):
    roster = roster_of(contents, name)
    first, *others = roster.students.values()
    assert (roster.system, first.identifiers, len(others)) == (system, identifiers, 5)
    assert first.name in ("José Núñez", "Núñez, José")


def test_canvas_s_test_student_is_left_out_in_any_language(roster_of):
    export = lms.canvas_export([A]).replace(b"Student, Test", b"de prueba, Estudiante")
    assert list(roster_of(export).students) == ["4401"]


def test_what_two_students_share_is_nobody_s(roster_of):
    rows = "a,jo@x.edu,u\nb,JO@y.edu,U\nc,a@x.edu,\nd,Di@x.edu,d"
    roster = roster_of(f"id,email,username\n{rows}")
    aliases = [student.aliases for student in roster.students.values()]
    assert aliases == [["jo@x.edu"], ["JO@y.edu"], ["a@x.edu"], ["Di@x.edu", "di"]]


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.lists(st.from_regex(r"[abAB0-2](@[xy])?", fullmatch=True)), max_size=3))
def test_an_identifier_never_fits_two_students(aliases):
    students = [rosters.Student(str(n), aliases=own) for n, own in enumerate(aliases)]
    rosters.settle_aliases(students)
    every = [each.casefold() for student in students for each in student.identifiers]
    assert len(every) == len(set(every))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(FILES), st.sets(st.integers(0, 6), min_size=1))))
def test_later_exports_never_change_an_id_or_lose_a_student(tmp_path_factory, roster_of, exports):
    root, everyone, ids = tmp_path_factory.mktemp("root"), [*CLASS, replace(A, number=9)], {}
    for export, chosen in exports:
        present = [everyone[n] for n in sorted(chosen)]
        enrolment.save(root, "hw", enrolment.merged(root, "hw", roster_of(export(present))))
        index = enrolment.load(root, "hw").index()
        for person in present:
            ids.setdefault(person.username, index[person.username])
        assert {username: index[username] for username in ids} == ids
        assert len(set(index.values())) == len(ids)


def test_the_first_release_s_records_gain_a_system_and_keep_their_ids(term, roster_of):
    term.assign(**{"007": A.name, B.username: "", "gone": "Al Gone"})
    roster = enrolment.merged(term.root, term.name, roster_of(lms.moodle_worksheet(CLASS)), False)
    assert set(roster.students) == {"007", B.username, "gone"} and roster.system == "moodle"
    assert roster.index()[A.email] == "007" and roster.index()[B.email] == B.username
    absent, newcomers = roster.notices
    assert absent.endswith("drop them: gone") and CLASS[2].email in newcomers
    with pytest.raises(CourseError, match="dropped the zeros"):
        enrolment.merged(term.root, term.name, roster_of("id\n7"))


def test_a_newcomer_with_a_like_address_is_another_student(tmp_path, roster_of):
    enrolment.save(tmp_path, "hw", roster_of("email,name\njo@a.edu,Jo Ash"))
    roster = enrolment.merged(tmp_path, "hw", roster_of("email,name\njo@b.edu,Jo Birch"))
    assert roster.index() == {"jo@a.edu": "jo@a.edu", "jo@b.edu": "jo@b.edu"}


def test_a_dropped_student_keeps_their_record_and_can_come_back(term, roster_of):
    term.assign("4401", "4402")
    export = roster_of(lms.canvas_export([A, B]))
    enrolment.save(term.root, term.name, enrolment.merged(term.root, term.name, export))
    before = term.record("4401")
    assert enrolment.drop(term.root, A.username.upper(), [term.name, "02_other"]).id == "4401"
    later = enrolment.merged(term.root, term.name, roster_of(lms.canvas_export([B])))
    assert [s.dropped for s in later.students.values()] == [True, False] and not later.notices
    enrolment.drop(term.root, "4401", [term.name], undo=True)
    assert enrolment.load(term.root, term.name) == export and term.record("4401") == before
    with pytest.raises(CourseError, match="No student"):
        enrolment.drop(term.root, "nobody", [term.name])


@pytest.mark.parametrize("text, cause", [("{", "damaged"), (json.dumps({"format": 3}), "later")])
def test_a_stored_roster_that_cannot_be_read_says_why(term, text, cause):
    term.course.write(f"course-records/{term.name}/class/roster.json", text)
    with pytest.raises(CourseError, match=cause):
        enrolment.load(term.root, term.name)


def test_a_total_or_an_empty_export_is_no_class(roster_of):
    with pytest.raises(CourseError, match=r"Line 3 .* has no id"):
        roster_of(lms.moodle_worksheet([A]) + b"Total" + b"," * 9)
    with pytest.raises(CourseError, match="lists 0 students"):
        roster_of(lms.moodle_worksheet([]))


def test_only_a_later_worksheet_replaces_what_moodle_s_import_needs(tmp_path, roster_of):
    def rows_after(export):
        enrolment.save(tmp_path, "hw", enrolment.merged(tmp_path, "hw", roster_of(export)))
        return [student.row for student in enrolment.load(tmp_path, "hw").students.values()]

    assert rows_after(lms.moodle_worksheet([A, B])) == rows_after(lms.moodle_participants([A, B]))
    first, absent = rows_after(lms.moodle_worksheet([A], "No\nYes", assignment=1))
    assert first["Identifier"] == "Participant 17301" and "Maximum Grade" not in first
    assert not absent
