"""`coursebook build` on a small course: never stale, and loud when something is wrong."""

import os
import shutil
import time

import pytest

FIRST = "_build/html/lectures/01_first.html"


def test_a_build_follows_every_input_and_runs_only_what_changed(course, tmp_path):
    assert course.ok("build").count("Executed") == 2
    assert "The tallest is 73.00. The heights data are made up" in course.read(FIRST)

    for days in 1, 30:
        course.write(entry := f"_build/executed/{days}.ipynb", "")
        os.utime(course / entry, (time.time() - days * 86400,) * 2)
    course.edit("lectures/01_first.py", "The tallest is", "The most is")
    assert "Executed" not in course.ok("build")
    assert "The most is 73.00" in course.read(FIRST)
    assert [path.name for path in (course / "_build/executed").glob("?.*")] == ["1.ipynb"]
    assert not (course / "_build/executed/30.ipynb").exists()

    course.edit("lectures/02_second.md", "6 * 7", "6 * 9")
    assert [line for line in course.ok("build").splitlines() if "Executed" in line] == [
        "Executed 02_second"
    ]

    (tmp_path / "heights.csv").write_text("Name;Height\nZed;80\n")
    course.ok("build", "--data", tmp_path)
    assert "80.00. The heights data were supplied by the reader" in course.read(FIRST)
    course.ok("build")
    assert "73.00" in course.read(FIRST)


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("data/heights.csv", "73", "75", "75.00"),
        ("lib/report/apa/numbers.py", "int = 2", "int = 1", "73.0."),
    ],
)
def test_a_change_to_data_or_lib_fails_nbval_and_changes_the_book(
    course, root, name, old, new, shown
):
    for setting in "conftest.py", "pyproject.toml", "tests/snapshots/pictures.cfg":
        course.write(setting, (root / setting).read_text(encoding="utf-8"))
    nbval = "-m", "pytest", "tests/snapshots/01_first.ipynb"
    course.ok("snapshot")
    assert course.python(*nbval).returncode == 0
    course.edit(name, old, new)
    assert "1 failed" in course.python(*nbval).stdout
    course.ok("build")
    assert shown in course.read(FIRST)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("print(6 * 7)", "1 / 0", "ZeroDivisionError"),
        ("print(6 * 7)", "import warnings; warnings.warn('careful')", "careful"),
        ("# Second", "# Second\n\nSee {ref}`nowhere`.", "nowhere"),
        ("# Second", "# Second\n\nIt is {eval}`1 / 3`.", "Round or format it"),
    ],
)
def test_a_fault_names_the_lecture_every_time(course, old, new, reason):
    course.edit("_toc.yml", "- file: lectures/01_first\n", "")
    course.edit("lectures/02_second.md", old, new)
    for _ in range(2):
        message = course.fails("build")
        assert "02_second" in message and reason in message


def test_a_missing_data_file_names_the_lecture(course):
    (course / "data/heights.csv").unlink()
    message = course.fails("build")
    assert "01_first" in message and "heights.csv" in message


def test_a_false_claim_is_reported_by_a_build_and_stops_a_snapshot(course):
    added = (
        "\n## Size\n\nWe measured them. Nobody is\nover 70 inches. All are under 60.\n\n"
        "```{code-cell}\n:tags: [claims]\nassert tallest < 70, 'Nobody is over 70'\n"
        "assert tallest > 0, 'We measured them'\nassert tallest < 60\n```\n"
    )
    course.write("lectures/01_first.md", course.read("lectures/01_first.md") + added)
    said = course.ok("build")
    line = course.read("lectures/01_first.md").splitlines().index("We measured them. Nobody is") + 1
    expected = f"lectures/01_first.md, line {line}, under “Size”:\n  “Nobody is over 70 inches.”"
    assert expected in said and said.count("no longer holds") == 2
    assert "assert tallest < 60, which follows “We measured them." in said
    assert expected in course.ok("build")  # though nothing has changed
    assert "assert" not in course.read(FIRST)
    assert expected in course.fails("snapshot")


def test_plain_jupyter_book_builds_and_text_stays_text(course):
    course.edit("lectures/02_second.md", "# Second", "# Second\n\nSay {eval}`'<b>*$1*'`.")
    course.write(removed := "_build/html/lectures/03_removed.html", "")
    done = course.python("-c", "from jupyter_book.cli.main import main; main()", "build", "-W", ".")
    assert done.returncode == 0, done.stdout
    assert "73.00" in course.read(FIRST)
    assert not (course / removed).exists()
    assert "Say &lt;b&gt;*$1*." in course.read("_build/html/lectures/02_second.html")


def test_outside_a_course_the_message_says_where_to_run(course):
    shutil.move(course / "_toc.yml", course / "other.yml")
    assert "inside a course folder" in course.fails("build")
