"""Matching files to students, marks, and the gradebook."""

import nbformat
import pytest
from bs4 import BeautifulSoup

from coursebook import CourseError
from coursebook.homework.grading.gradebook import Gradebook
from coursebook.homework.handout import handouts


def test_marks_join_the_gradebook_and_survive_regrading(term):
    def hand_in(words):
        notebook = term.solved("007")
        notebook.cells[-1].source = notebook.cells[-1].source.replace(handouts.PROMPT, words)
        notebook.cells.append(nbformat.v4.new_markdown_cell("And more."))
        term.submit("007", notebook=notebook)
        return term.grade(trusted=True)["007"]

    term.assign("007")
    assert hand_in("It is <b>large</b>.")["q3"] == ""
    (grade,) = Gradebook.open(term.out).grades()
    assert grade.result.written == {"q3": "It is <b>large</b>.\n\nAnd more."}
    assert (grade.score, grade.maximum, grade.excused) == (None, 5, False)
    term.course.write("grades/marks.csv", "ID;Q3;Penalty;Comment\r\n7;1,5;-1;Well put\r\n")
    term.course.edit("grades/grades.csv", "graded", "my own edit")
    term.assign("007", "late")
    row = hand_in("It is <b>large</b>.")
    assert (row["score"], row["max_score"], row["q3"], row["notes"]) == ("3.5", "5", "1.5", "")
    assert "Well put" in term.feedback("007") and "marker" not in term.feedback("007")
    assert "my own edit" in term.course.read("grades/grades.edited-1.csv")
    assert list(term.sheet("marks.csv")) == ["007", "late"]
    row = hand_in("It is small.")
    assert (row["score"], row["q3"]) == ("2", "") and "changed since it was marked" in row["notes"]
    assert len(list(term.out.glob("grades*.csv"))) == 2


@pytest.mark.parametrize(
    "marks, cause",
    [
        ("id,q3\na,3", "from 0 to 2"),
        ("id,q3\na,good", "from 0 to 2"),
        ("id,q9\na,1", "'q9' is not one of"),
        ("id,excused\na,maybe", "yes or empty"),
        ("id,q3\nb,1", "not one student's"),
        ("id,q3\na,1\nA,2", "has a row already"),
    ],
)
def test_a_slip_in_the_marks_is_named_and_the_file_is_kept(term, marks, cause):
    term.assign("a")
    term.course.write("grades/marks.csv", marks)
    with pytest.raises(CourseError, match=cause):
        term.grade(trusted=True)
    assert term.course.read("grades/marks.csv") == marks


def test_names_and_notebooks_stay_text_and_feedback_gives_hints_not_answers(term):
    term.assign(a="=1+1", b="<b>")
    notebook = term.solved("b")
    notebook.cells += [
        nbformat.v4.new_code_cell(
            "the_variance **= 0.5\nfrom IPython.display import HTML\n"
            "HTML('<script>1</script><img src=x onerror=1><a href=javascript:1>z</a>')"
        ),
        nbformat.v4.new_markdown_cell("<iframe></iframe> ![](../grades.csv) <style>*{}</style>"),
    ]
    term.submit("b", notebook=notebook)
    grades, page = term.grade(trusted=True), BeautifulSoup(term.feedback("b"), "html.parser")
    assert grades["a"]["name"] == term.sheet("marks.csv")["a"]["name"] == "'=1+1"
    assert "<b> (b)" in page.text and "is not right. That is the SD." in page.text
    assert page.body.select("b, script, iframe, style, [onerror], [href], [src]") == []
    low, high = term.record("b").questions[1]["answers"]["the_variance"]["right"][0]
    assert f"{(low + high) / 2:.4g}" not in page.text
