import csv
import os
import sys

import nbformat
import pytest

from benchmarks import students
from coursebook import CourseError
from coursebook.homework.authoring.masters import Master
from coursebook.homework.grading import grader
from coursebook.homework.handout import assigning, records
from coursebook.homework.lms import enrolment
from coursebook.homework.lms.rosters import Roster, Student
from coursebook.homework.sandbox import launchers
from coursebook.homework.sandbox.limits import Limits

GENERATOR = """\
import pandas as pd


def generate(rng):
    return pd.DataFrame({"x": rng.normal(rng.uniform(10, 90), rng.uniform(2, 9), 20).round(2)})
"""
MASTER = """\
# %% [markdown]
# # A small assignment

# %% tags=["given"]
import numpy as np

x = np.loadtxt("data.csv", skiprows=1)

# %% [markdown]
# ## The mean

# %% tags=["solution"]
the_mean = x.mean()

# %% tags=["scoring"]
from coursebook.homework import Choice, Number, Question, Written

Question(1, the_mean=Number(the_mean))

# %% [markdown]
# ## The variance

# %% tags=["solution"]
the_variance = x.var(ddof=1)
is_wide = the_variance > 25

# %% tags=["scoring"]
Question(2, the_variance=Number(the_variance, {"That is the SD.": x.std(ddof=1)}), is_wide=Choice(is_wide))

# %% [markdown]
# ## Interpret

# %% tags=["scoring"]
Written({"Says what the mean is": 2}, model=f"The marker's note: {the_mean:.1f}")
"""  # noqa: E501


@pytest.fixture(scope="session")
def bubblewrap():
    try:
        return launchers.bubblewrap([])
    except CourseError as error:
        strict = os.environ.get("CI") and sys.platform == "linux"
        (pytest.fail if strict else pytest.skip)(str(error).splitlines()[0])


class Term:
    """A course with one assignment, and folders for its submissions and grades."""

    def __init__(self, course, name="01_small"):
        self.course, self.root, self.name = course, course.folder, name
        self.inbox, self.out = course / "submissions", course / "grades"
        self.inbox.mkdir()

    @property
    def master(self):
        return Master(self.root / "homework" / self.name)

    def assign(self, *ids, reissue=False, **named):
        names = dict.fromkeys(ids, "") | named
        roster = Roster({id.casefold(): Student(id, name) for id, name in names.items()})
        roster = enrolment.merged(self.root, self.name, roster)
        return assigning.assign(self.root, self.master, roster, self.root / "zips", reissue)

    def record(self, student):
        return records.load(self.root, self.name)[student.casefold()]

    def solved(self, student):
        return students.solved(self.master, self.record(student))

    def submit(self, student, *extra, notebook=None, name=None):
        """Hand in the solution, with any `extra` cells just before the last question's."""
        notebook = notebook or self.solved(student)
        notebook.cells[-6:-6] = map(nbformat.v4.new_code_cell, extra)
        path = self.inbox / (name or f"{student}.ipynb")
        path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, path)
        return path

    def grade(self, seconds=60, trusted=False):
        limits = Limits(seconds, 2**30)
        self.said = grader.grade(self.root, self.name, self.inbox, self.out, limits, trusted)
        return self.sheet("grades.csv")

    def sheet(self, name, key="id"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {row[key]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")


@pytest.fixture
def term(course):
    course.write("homework/01_small/master.py", MASTER)
    course.write("homework/01_small/generate.py", GENERATOR)
    course.write("course-records/.gitignore", "*\n")
    course.write("course-records/secret", "ab" * 32)
    return Term(course)
