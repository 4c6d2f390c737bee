"""The folder of grades on its own: opened, moved, edited and published."""

import shutil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from coursebook import CourseError
from coursebook.homework.grading import marks
from coursebook.homework.grading.gradebook import Gradebook
from coursebook.homework.handout.records import Record
from coursebook.homework.lms import enrolment


def test_a_moved_folder_publishes_alone_and_a_typed_mark_beats_its_ticks(term):
    term.assign("a", "b")
    term.submit("a")
    term.grade(trusted=True)
    shutil.rmtree(term.root / "course-records")
    term.out = term.out.rename(term.root / "moved")
    book = Gradebook.open(term.out)
    for mark, score, ticks_shown in ("1", 4, True), ("1.5", 4.5, False):
        term.course.write("moved/marks.csv", f"id,q3,q3 rubric,excused\na,{mark},a=1,\nb,,,EX\n")
        assert book.publish() == []
        assert [(g.score, g.excused) for g in book.grades()] == [(score, False), (None, True)]
        assert ("Says what the mean is: 1 of 2" in term.feedback("a")) == ticks_shown
    assert "the_mean = x.mean()" in term.feedback("a") and "excused" in term.feedback("b")
    assert [row["score"] for row in term.sheet("grades.csv").values()] == ["4.5", ""]


def test_a_student_who_leaves_keeps_their_row_and_comes_back_whole(term):
    term.assign("a", "b")
    term.course.write("grades/marks.csv", "id,q3,comment\nb,2,Good\n")
    term.grade(trusted=True)
    book = Gradebook.open(term.out)
    a, b = book.grades()
    term.assign("a", "b", "c")
    book.read_marks({"a": a.record, "c": term.record("c")})  # which rewrites the sheet
    book.write([a], {}, enrolment.load(term.root, term.name), None)
    assert list(term.sheet("grades.csv")) == ["a"]
    book.write([a, b], {}, enrolment.load(term.root, term.name), None)
    assert book.grades() == [a, b] and b.marks.comment == "Good"


def test_a_folder_of_the_first_release_is_told_to_grade_once(root):
    with pytest.raises(CourseError, match="Run coursebook grade once"):
        Gradebook.open(root / "tests" / "homework" / "format-1" / "grades")


@given(st.text(' \n\t,;|"=-+@é1a', max_size=30).map(str.strip))
@example("Good; but say why" + " at length" * 40)
def test_any_comment_comes_back_as_it_was_written(tmp_path_factory, comment):
    records = {f"s{n}": Record(f"s{n}", "", "", "", {}, []) for n in range(60)}
    sheet = marks.Sheet(path := tmp_path_factory.mktemp("sheet") / "marks.csv", records, ())
    sheet.rows = {student: {"comment": comment} for student in records}
    sheet.save()
    assert {each.comment for each in marks.Sheet(path, records, ()).marks.values()} == {comment}
