"""The real assignments."""

import itertools
import re
import shutil
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pytest

from benchmarks import students
from coursebook.homework.authoring import masters, questions
from coursebook.homework.authoring.questions import right_answers
from coursebook.homework.handout import handouts, pages

ROOT = Path(__file__).parents[3]
FOLDERS = masters.folders(ROOT)
each_assignment = pytest.mark.parametrize("name", FOLDERS)


@cache
def a_class(name):
    master = masters.Master(FOLDERS[name])
    return [master.draw(seed)[1] for seed in range(8)]


@each_assignment
def test_the_solution_earns_every_automatic_point_and_a_blank_none(term, bubblewrap, name):
    shutil.copytree(FOLDERS[name], term.root / "homework" / name)
    term.name = name
    term.assign("solved", "blank")
    term.submit("solved")
    shutil.copy(term.root / "zips" / "blank.zip", term.inbox)
    grades, asked = term.grade(), term.record("solved").questions
    assert 6 <= len(asked) <= 10 and any("rubric" in question for question in asked)
    assert float(grades["solved"]["score"]) == sum(q["points"] for q in asked if q["answers"])
    assert "raised" not in grades["solved"]["notes"]
    assert (grades["blank"]["score"], grades["blank"]["status"]) == ("0", "graded")
    assert "raised" not in grades["blank"]["notes"]


@each_assignment
def test_conclusions_differ_and_pasted_answers_earn_under_a_quarter(name):
    for giver, taker in itertools.permutations(a_class(name), 2):
        pasted = right_answers(giver)
        possible = sum(question["points"] for question in taker if question["answers"])
        assert sum(questions.earned(question, pasted) for question in taker) < possible / 4
    conclusions = {
        tuple(each for each in right_answers(student).values() if isinstance(each, str))
        for student in a_class(name)
    }
    assert len(conclusions) > 1


@each_assignment
def test_each_mistake_gets_its_hint_and_no_points_and_a_right_answer_gets_none(name):
    for student in a_class(name):
        hints, right = {}, right_answers(student)
        exec(handouts.hints_file(student), hints)
        for answer, key in questions.answer_keys(student).items():
            for hint, target in key["mistakes"].items():
                wrong = students.typical(key, target)
                assert hint in hints["advice"](answer, right | {answer: wrong})
                assert not questions.is_right(key, wrong)
            far_off = {"number": 1e99, "names": ["?"], "choice": key.get("options", "?")[0]}
            nothing = hints["advice"](answer, {answer: far_off[key["kind"]]})
            for target in key["right"]:
                value = students.typical(key, target)
                assert hints["advice"](answer, right | {answer: value}) == nothing


@each_assignment
def test_each_question_names_a_heading_of_the_book(name):
    for question in a_class(name)[0]:
        number, heading = re.fullmatch(r"Chapter (\d+), (.+)", question["section"]).groups()
        (lecture,) = ROOT.glob(f"lectures/{int(number):02}_*.py")
        assert heading in re.findall(r"^# ##+ (.+)", lecture.read_text(encoding="utf-8"), re.M)


@pytest.mark.parametrize(
    "name, words",
    [
        ("02_interactions", "centred"),
        ("03_wls", "not inverted"),
        ("03_wls", "compared SDs"),
        ("04_bootstrap", "pooled"),
        ("05_cross_validation", "in-sample"),
    ],
)
def test_the_classic_mistakes_are_listed(real_masters, name, words):
    keys = questions.answer_keys(a_class(name)[0]).values()
    assert any(words in hint for key in keys for hint in key["mistakes"])


@each_assignment
def test_the_published_page_and_bundle_are_current_and_hold_nothing_private(name, private_lines):
    assert name not in [master.name for master in pages.outdated(ROOT)], "run `coursebook build`"
    with zipfile.ZipFile(ROOT / "book" / "homework" / f"{name}.zip") as bundle:
        texts = ["practice.ipynb", "data.csv", "hints.py"]
        assert bundle.namelist() == texts
        text = "".join(bundle.read(each).decode() for each in texts)
    text += (ROOT / "book" / "homework" / f"{name}.md").read_text(encoding="utf-8")
    assert [line for line in private_lines if line in text.replace('\\"', '"')] == []


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy is not a git repository")
def test_the_archive_for_students_holds_no_master(tmp_path):
    subprocess.run(["git", "archive", "-o", tmp_path / "course.zip", "HEAD"], cwd=ROOT, check=True)
    names = zipfile.ZipFile(tmp_path / "course.zip").namelist()
    assert "requirements.txt" in names and not any(n.startswith("homework/") for n in names)
