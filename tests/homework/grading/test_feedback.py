"""Students' text as HTML, and their feedback as a notebook."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from coursebook.homework.authoring.questions import Choice, Question, Written
from coursebook.homework.grading import feedback, markup
from coursebook.homework.grading.marks import Marks
from coursebook.homework.grading.results import Result
from coursebook.homework.grading.scores import Grade
from coursebook.homework.handout.records import Record

ACTIVE = "a, script, style, iframe, form, svg, [href], [style], [onerror], [src]:not([src^=data])"
PIECES = ["$", "$$", "\\(", "\\)", "\n\n", "`", "\\text{", "}", "<script>", "<", '"', "x", " "]
PIECES += ["<img src=x onerror=1>", "[a](b)", "![a](b)", "\\href{b}{a}", "<a href=b>", "</math>"]


def shown(text):
    return BeautifulSoup(markup.as_html(text), "html.parser")


@pytest.mark.parametrize(
    "text",
    ["$x_1 * y_1 * z$", "$ \\beta = 2 $", "R$^2$", "\\(p < .05\\)", "\\[a\\]", "$$\na\n+ b\n$$"]
    + ["$5, or $x$", "$95\\% \\text{ CI}$", "$\\begin{pmatrix}a & b\\\\c & d\\end{pmatrix}$"],
)
def test_maths_is_typeset(text):
    assert len(shown(text).select("math")) == 1 and not shown(text).select("em, li")


@pytest.mark.parametrize(
    "text",
    ["$5 and $10", "5$ and 10$", "$5-$10", "p < .05", "a<b and c>d", "d$x and d$y", "[1](2)"]
    + ["$\\frac{1$", "$\\nonsense$", "$x^$", "\\(\\href{a}{b}\\)", "<!-- aside -->", "[a]: b"],
)
def test_what_is_not_maths_or_markdown_stays_as_typed(text):
    assert shown(text).text.strip() == text and not shown(text).select("math")


def test_signs_inside_maths_and_dollars_inside_code_survive():
    assert shown("$a<b$ $95% CI$ `$x$`").text.strip() == "a<b 95%CI $x$"


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("$\\text{<a href=b>}$\n\n[a](b)")
def test_nothing_runs_links_or_loads_on_a_page_or_in_a_text_cell(text):
    outputs = {2: [{"data": {"text/html": text}}, {"text": text}, {"data": 1}, None]}
    html = feedback.notebook_html((("markdown", text), ("code", text)), outputs)
    for page in html, MarkdownIt().render(feedback.as_text_cell(html)):
        assert BeautifulSoup(page, "html.parser").select(ACTIVE) == []


def test_the_notebook_holds_the_same_feedback_in_text_cells(tmp_path):
    question = Written({"Says why": 2}, "Private").key | {"name": "q1", "title": "Interpret"}
    html = feedback.notebook_html((("markdown", "$a<b$ for $5"), ("code", "x = 1")), {})
    (tmp_path / "run").write_text(json.dumps({"html": html}))
    marks = Marks({"q1": 1.0}, comments={"q1": "Nearly"}, rubric={"q1": {"Says why": 1}})
    result = Result("graded", stored=tmp_path / "run")
    grade = Grade(Record("a", "", "", "", {}, [question]), result, marks)
    notebook = nbformat.reads(feedback.file("01", grade, ".ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    text = BeautifulSoup("".join(cell.source for cell in notebook.cells), "html.parser").text
    for words in "1 of 2 points", "Says why: 1 of 2", "Nearly", "$a\\lt b$ for $5", "x = 1":
        assert words in text
    assert "Private" not in text


def test_a_wrong_choice_that_stands_alone_is_called_wrong():
    question = Question(1, agrees=Choice(True)).key
    result = Result("graded", answers={"agrees": "no"})
    grade = Grade(Record("a", "", "", "", {}, [question]), result, Marks())
    assert grade.verdict(question, "agrees") == "'no' is not right."


def test_a_very_long_answer_is_shown_whole_as_plain_text():
    assert shown(text := "*a <b " * 10_000).pre.text == text
