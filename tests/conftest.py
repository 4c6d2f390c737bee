import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The original data and R's answers on them, which may not be committed."""
    if not (SHARED / "course-data").is_dir():
        pytest.skip("the original data may not be passed on, and ../shared/course-data is absent")
    return SHARED


@pytest.fixture
def originals(shared, monkeypatch):
    monkeypatch.setenv("COURSE_DATA", str(shared / "course-data"))


class Course:
    """A folder in which to run commands as a user would."""

    def __init__(self, folder, interpreter=sys.executable):
        self.folder, self.interpreter = folder, interpreter

    def __truediv__(self, name):
        return self.folder / name

    def python(self, *arguments):
        return subprocess.run(
            [self.interpreter, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def ok(self, *arguments):
        done = self.python("-m", "coursebook", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def fails(self, *arguments):
        done = self.python("-m", "coursebook", *arguments)
        assert done.returncode != 0, done.stdout
        return done.stdout

    def read(self, name):
        return (self / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))


@pytest.fixture
def empty(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def course(tmp_path):
    """A two-lecture course with the real configuration, lib and data."""
    small = Course(tmp_path / "my course")
    for folder in "lib", "data", "book/_static":
        shutil.copytree(ROOT / folder, small / folder)
    shutil.copy(ROOT / "_config.yml", small.folder)
    small.write("book/references.bib", "")
    small.write("book/index.md", "# Front\n")
    small.write(
        "_toc.yml",
        "format: jb-book\nroot: book/index\nchapters:\n"
        "- file: lectures/01_first\n- file: lectures/02_second\n",
    )
    small.write(
        "lectures/01_first.md",
        "# First\n\n```{code-cell}\nimport lib\ntallest = lib.load('heights').height.max()\n```\n\n"
        "The tallest is {eval}`lib.apa.number(tallest)`. {eval}`lib.source('heights')`\n",
    )
    small.write("lectures/02_second.md", "# Second\n\n```{code-cell}\nprint(6 * 7)\n```\n")
    return small


@pytest.fixture(scope="session")
def real_masters():
    from coursebook.homework.authoring import masters

    if not (folders := masters.folders(ROOT)):
        pytest.skip("this copy of the course has no homework masters")
    return folders


@pytest.fixture(scope="session")
def private_lines(real_masters):
    """The lines of the homework's solution and scoring cells that set or score an answer."""
    from coursebook.homework.authoring import masters

    found = set()
    for folder in real_masters.values():
        cells = masters.Master(folder).cells
        code = "\n".join(c.source for c in cells if masters.role(c) in ("solution", "scoring"))
        answers = "|".join(re.findall(r"(\w+)=(?:Number|Choice|Names)\(", code))
        found.update(re.findall(rf"^.*\b(?:{answers})\b.*?=.{{12,}}", code, re.M))
    lectures = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("lectures/*.md"))
    lines = {line.strip() for line in found if line.strip() not in lectures}
    assert len(lines) > 10
    return lines
