"""Practice bundles, used as a reader would use them."""

import ast
import base64
import re
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from benchmarks import students
from coursebook.homework.authoring import masters, questions
from coursebook.homework.authoring.questions import right_answers
from coursebook.homework.handout import pages, practice

FOLDERS = masters.folders(Path(__file__).parents[3])


def checker(source):
    hints = {}
    exec(source, hints)
    return hints


def test_a_reader_gets_verdicts_a_score_and_a_model_answer_on_request(term, tmp_path):
    term.course.write("_toc.yml", "book/homework/01_small")
    pages.refresh(term.root)
    assert pages.outdated(term.root) == []
    with zipfile.ZipFile(term.root / "book/homework/01_small.zip") as bundle:
        bundle.extractall(folder := tmp_path / "unzipped")
    notebook = nbformat.read(folder / "practice.ipynb", 4)
    mean, variance = students.blanks(notebook)
    mean.source, variance.source = "the_mean = x.mean()", "the_variance = x.std(ddof=1)"
    later = "the_variance = x.var(ddof=1); is_wide = the_variance > 25; show_score()"
    notebook.cells += map(nbformat.v4.new_code_cell, [later, "show_model_answer(3)"])
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    *shown, again, model = (out.text for c in notebook.cells for out in c.get("outputs", []))
    shown = "".join(shown)
    assert "the_mean: right." in shown and "the_variance: not right. That is the SD." in shown
    assert "is_wide: not answered yet." in shown and "Your score is 1 of 3." in shown
    assert "Your score is 3 of 3." in again
    assert "marker's note" in model and "marker's note" not in shown
    page = term.course.read("book/homework/01_small.md")
    assert "## 2. The variance (2 points)" in page and "A good answer" in page
    assert not re.search(r"check\(|show_|_kits|Your score|cell below|marker's note", page)


@pytest.mark.parametrize("name", FOLDERS)
def test_a_real_bundle_judges_its_own_data_and_gives_nothing_else_away(
    name, private_lines, monkeypatch
):
    monkeypatch.setattr(practice, "shared_answers", lambda *_: set())  # slow, and tested apart
    master = masters.Master(FOLDERS[name])
    notebook, files = practice.files(master)
    words = " ".join(cell.source for cell in notebook.cells)
    assert not re.search(r"(?i)hand(ed|ing)? in\b|instructor|credit|\bgraded?\b", words)
    imports = [n for n in ast.walk(ast.parse(files["hints.py"])) if "Import" in type(n).__name__]
    modules = {(getattr(n, "module", None) or n.names[0].name).split(".")[0] for n in imports}
    assert modules - sys.stdlib_module_names == {"numpy"}
    hints = checker(files["hints.py"])
    everything = words + files["hints.py"] + base64.b64decode(hints["PACKED"]).decode()
    assert [line for line in private_lines if line in everything] == []
    right = right_answers(asked := hints["questions"]())
    for answer, key in questions.answer_keys(asked).items():
        assert hints["verdict"](key, right[answer]) == "right."
        assert hints["verdict"](key, 12345).startswith(("not right.", "should be"))
    graded = master.draw(0)[1]
    possible = sum(question["points"] for question in graded if question["answers"])
    assert sum(questions.earned(question, right) for question in graded) < possible / 4


def test_an_answer_that_is_the_same_for_everybody_is_left_out(term, capsys):
    term.course.edit("homework/01_small/master.py", "the_variance > 25", "the_variance > 0")
    term.course.edit("homework/01_small/master.py", "the_mean = x.mean()", "the_mean = len(x)")
    hints = checker(practice.files(term.master)[1]["hints.py"])
    assert list(questions.answer_keys(hints["questions"]())) == ["the_variance"]
    exec('check("the_mean", "is_wide"); show_score()', hints)
    printed = capsys.readouterr().out
    assert printed.count("not checked") == 2 and "Your score is 0 of 1." in printed


def test_slips_get_a_message_that_says_what_to_do(term):
    hints = checker(practice.files(term.master)[1]["hints.py"])
    keys = questions.answer_keys(hints["questions"]())
    assert "one number" in hints["verdict"](keys["the_mean"], [1, 2])
    assert "one of 'yes', 'no'" in hints["verdict"](keys["is_wide"], "maybe")
    with pytest.raises(ValueError, match="in quotes"):
        hints["check"](3.2)
    with pytest.raises(ValueError, match="written question: 3"):
        hints["show_model_answer"](1)


def test_a_page_is_keyed_on_what_can_change_it_and_not_on_the_computer(course):
    master = "homework/01_ours/master.py"
    course.write(master, 'cars = lib.load("mtcars")\n')
    stamps = [pages.stamp(course.folder, "01_ours").name]
    (course / master).write_bytes(b'cars = lib.load("mtcars")\r\n')
    for name in "data/private.csv", "lib/report/style.py":
        course.write(name, "changed")
    assert [pages.stamp(course.folder, "01_ours").name] == stamps
    for name in "data/mtcars.csv", "lib/models/ols.py", "book/homework/01_ours.zip", master:
        course.write(name, "changed")
        stamps.append(pages.stamp(course.folder, "01_ours").name)
    assert len(set(stamps)) == 5
