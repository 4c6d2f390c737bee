"""The files that go home, read by the rules of the systems' importers. All are simulated."""

import csv
import html
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import lms
from coursebook.homework.lms import uploads

CLASS = A, B, C, D, E = lms.people(5)


def send(folder, roster, name=None, scores=(17.5, 20.0, None, None, 0.0), comment="", **options):
    """A and B are marked, C is waiting, D is excused and E handed in nothing."""
    returned = []
    for person, student, score in zip(CLASS, roster.students.values(), scores, strict=False):
        own = {A: ["data.csv", "w.ipynb"], B: ["w.ZIP"], E: []}.get(person, ["w.ipynb"])
        files = [f"in.zip/{name(person, file)}" for file in own if name]

        def page(suffix, person=person):
            return f"{person.number}{suffix}".encode()

        said = comment if person == A else ""
        returned.append(uploads.Returned(student, score, 20.0, person == D, said, files, page))
    notices = uploads.write(folder, roster, "03_wls", returned, **options)
    sheet = folder / "grades.csv"
    rows = list(csv.reader(io.StringIO(sheet.read_text("utf-8")))) if sheet.exists() else None
    with zipfile.ZipFile(folder / "feedback.zip") as archive:
        return rows, {name: archive.read(name) for name in archive.namelist()}, "\n".join(notices)


@pytest.mark.parametrize("split", [False, True])
def test_canvas_gets_one_scaled_column_and_feedback_that_opens(tmp_path, roster_of, split):
    roster = roster_of(lms.canvas_export(CLASS, split_names=split))
    (header, points, *rows), pages, notices = send(tmp_path, roster, lms.canvas_name)
    names = ["LastName", "FirstName"] if split else ["Student"]
    assert header == [*names, "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 3 (4412)"]
    assert (points[0].strip(), points[-1]) == ("Points Possible", "50")
    assert rows[0][-5:] == ["4401", "0090001", A.username, "Simulated section", "43.75"]
    assert [row[-1] for row in rows] == ["43.75", "50", "EX", "0"]
    assert pages.pop(lms.canvas_name(A, "w.ipynb")) == b"1.ipynb"
    inner = zipfile.ZipFile(io.BytesIO(pages.pop(lms.canvas_name(B, "w.ZIP"))))
    assert inner.read("feedback.html") == b"2.html" and not pages
    assert "fully marked: 4403" in notices and "attach it to: 4405" in notices


@pytest.mark.parametrize(
    "title, is_ours",
    [
        *((title, True) for title in ("Homework 3", "HW03", "03_wls", "WLS", "Homework 2: WLS")),
        *((title, True) for title in ("Assignment #3 - WLS", "HW 3: Weighted Least Squares")),
        *((title, False) for title in ("Quiz 3", "WLS quiz", "Homework 13", "Homework 3.1", "3")),
        *((title, False) for title in ("Homework 3: The bootstrap", "Homework", "Owls")),
    ],
)
def test_a_canvas_column_is_this_assignment_s_or_is_left_alone(tmp_path, roster_of, title, is_ours):
    roster = roster_of(lms.canvas_export(CLASS, {f"{title} (3)": "1.000,00"}))
    (header, points, first, *_), _, notices = send(tmp_path, roster)
    expected = (f"{title} (3)", "1000", "875") if is_ours else ("03_wls", "20", "17.5")
    assert (header[-1], points[-1], first[-1]) == expected
    assert ("offer to make one" in notices) != is_ours


def test_two_likely_columns_are_never_guessed_between(tmp_path, roster_of):
    roster = roster_of(lms.canvas_export(CLASS, {"HW 3 (1)": "10.00", "WLS (2)": "40.00"}))
    for column in None, "Exam", "Current Score":
        for named in "wls", "WLS (2)", "2":
            assert send(tmp_path, roster, column=named)[0][2][-1] == "35"
        rows, _, notices = send(tmp_path, roster, column=column)
        assert rows is None and "HW 3 (1); WLS (2)" in notices


@pytest.mark.parametrize("maximum", ["100.00", "100,00"])
def test_moodle_gets_its_worksheet_and_a_folder_for_each(tmp_path, roster_of, maximum):
    roster = roster_of(lms.moodle_worksheet(CLASS, maximum))
    (header, *rows), pages, notices = send(tmp_path, roster, lms.moodle_name)
    assert header == ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    assert rows[0] == ["Participant 7301", A.name, "87.5", maximum, "-"]
    assert [row[2] for row in rows] == ["87.5", "100", "0"]
    assert pages == {lms.moodle_name(p, "feedback.html"): b"%d.html" % p.number for p in (A, B, E)}
    assert f"Excluded in its gradebook for: {D.email}" in notices


@pytest.mark.parametrize(
    "export, cure",
    [
        (lms.moodle_participants(CLASS), "this assignment's own grading worksheet"),
        (lms.moodle_worksheet(CLASS, assignment=1), "this assignment's own grading worksheet"),
        (lms.moodle_worksheet(CLASS, "Fail\nPass"), "a maximum in points"),
    ],
    ids=["participants", "another assignment", "scale"],
)
def test_moodle_gets_no_sheet_that_could_be_wrong(tmp_path, roster_of, export, cure):
    assert send(tmp_path, roster_of(lms.moodle_worksheet(CLASS)), lms.moodle_name)[0]
    rows, pages, notices = send(tmp_path, roster_of(export), lms.moodle_name)
    assert rows is None and cure in notices
    assert pages[lms.moodle_name(A, "feedback.html")] == b"1.html"
    assert all("_730" in name for name in pages)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text('=+-@;<>&"a1 ,é', min_size=1), st.floats(0, 25), st.integers(1, 1000))
def test_moodle_shows_a_comment_as_typed_and_takes_every_grade(
    tmp_path_factory, roster_of, comment, score, maximum
):
    roster = roster_of(lms.moodle_worksheet([A], f"{maximum}.00"))
    (_, row), *_ = send(tmp_path_factory.mktemp("up"), roster, None, [score], comment)
    assert html.unescape(row[-1]) == comment and "<" not in row[-1] and row[-1][0] not in "=@"
    assert float(row[2]) == pytest.approx(min(score, 20) / 20 * maximum, abs=0.0051)


@pytest.mark.parametrize("export", [lms.blackboard_export, lms.brightspace_export])
def test_other_systems_get_a_plain_sheet_by_username(tmp_path, roster_of, export):
    roster = roster_of(export(CLASS))
    roster.students[B.username].dropped = True
    (_, *rows), pages, _ = send(tmp_path, roster, comment="=1+1")
    assert rows[0] == [A.username, A.username, A.name, "17.5", "20", "'=1+1"]
    assert [row[3] for row in rows] == ["17.5", "EX", "0"]
    assert list(pages) == [f"{A.username}.html", f"{E.username}.html"]


def test_a_failure_leaves_no_stale_or_partial_file(tmp_path, roster_of):
    send(tmp_path, roster := roster_of("id\na"))
    broken = uploads.Returned(roster.students["a"], 1, 2, False, "", [], {}.__getitem__)
    with pytest.raises(KeyError):
        uploads.write(tmp_path, roster, "03_wls", [broken])
    assert not list(tmp_path.iterdir())
