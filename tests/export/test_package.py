import re
import zipfile

import pytest

from coursebook import CourseError
from coursebook.export import package

QUOTING = """# Second

```{code-cell}
import lib
```

It is {eval}`int(lib.load("pilot").x[0])`.
"""


def test_the_package_is_this_copy_with_nothing_private_and_nothing_held_back(
    empty, root, private_lines
):
    empty.ok("init", "course", "--homework", root)
    empty.folder /= "course"
    empty.write("data/pilot.csv", "x\n1\n")
    empty.write("roster.csv", "id,name\nzq101,Ada Quill\n")
    empty.write("data/Roster 2027.csv", "id,name\nzq101,Ada Quill\n")
    empty.ok("assign", "1", "--roster", "roster.csv", "--out", "book/handouts")
    empty.write("book/resit/master.py", "the resit's solution")
    empty.write("book/exam.md", "# The exam\n\n(sec-exam)=\n## Questions\n\nthe exam's question")
    dropped = r".*file: (?!book/homework/02|book/references).*\n"
    empty.write("_toc.yml", re.sub(dropped, "", empty.read("_toc.yml")))
    empty.ok("package")
    with zipfile.ZipFile(empty / "course.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"pyproject.toml", "coursebook/cli.py", "lib/__init__.py", "data/pilot.csv"} < set(files)
    assert "book/homework/02_interactions.zip" in files and "book/homework/03_wls.zip" not in files
    assert files["book/exam.md"] == b"# The exam\n\n(sec-exam)=\n"
    text = " ".join([*files, *(each.decode(errors="replace") for each in files.values())])
    secret = empty.read("course-records/secret").strip()
    private = [secret, "zq101", "resit's solution", "exam's question", *private_lines]
    assert [each for each in private if each in text] == []


def test_the_packaged_notebooks_quote_the_data_that_go_with_them(course):
    course.write("lectures/02_second.md", QUOTING)
    for value in "1234", "5678":
        course.write("data/pilot.csv", f"x\n{value}\n")
        course.ok("package")
        with zipfile.ZipFile(course / "course.zip") as archive:
            assert f"It is {value}." in archive.read("book/notebooks/02_second.ipynb").decode()


def test_a_copy_with_an_earlier_lib_is_sent_to_upgrade(course):
    (course / "lib/report/notices.py").unlink()
    with pytest.raises(CourseError, match="coursebook upgrade"):
        package.write(course.folder, course / "course.zip")
