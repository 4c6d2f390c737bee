import shutil
import subprocess

import pytest

from coursebook import CourseError
from coursebook.build import twins

MD, PY = "lectures/02_second.md", "lectures/02_second.py"


@pytest.mark.parametrize(("edited", "other"), [(MD, PY), (PY, MD)])
def test_an_edit_to_either_twin_reaches_the_other(course, edited, other):
    twins.sync(course.folder)
    course.edit(edited, "6 * 7", "'π'")
    assert twins.sync(course.folder) == ["02_second"]
    assert "print('π')" in course.read(other)
    assert twins.sync(course.folder) == []


def test_when_both_were_edited_nothing_is_overwritten(course):
    twins.sync(course.folder)
    course.edit(MD, "6 * 7", "1")
    course.edit(PY, "6 * 7", "2")
    before = course.read(MD), course.read(PY)
    with pytest.raises(CourseError, match="Both 02_second.py and 02_second.md were edited"):
        twins.sync(course.folder)
    assert (course.read(MD), course.read(PY)) == before


def test_an_old_copy_of_one_twin_overwrites_nothing(course):
    twins.sync(course.folder)
    old = course.read(PY)
    course.edit(MD, "6 * 7", "1")
    twins.sync(course.folder)
    course.write(PY, old.replace("Second", "Other"))
    with pytest.raises(CourseError):
        twins.sync(course.folder)
    assert "print(1)" in course.read(MD)


def git(course, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    subprocess.run(["git", *identity, *arguments], cwd=course.folder, check=True)


def test_edits_to_different_parts_merge_and_the_next_edit_is_carried(course):
    course.write(".gitignore", "_build/")
    git(course, "init", "-b", "main")
    for branch, old, new in ("main", "#", "#"), ("a", "Second", "Later"), ("b", "6 * 7", "6 * 9"):
        git(course, "checkout", "-B", branch, *["main"] * (branch != "main"))
        course.edit(PY if branch == "b" else MD, old, new)
        twins.sync(course.folder)
        git(course, "add", "-A")
        git(course, "commit", "-m", branch)
    git(course, "merge", "a", "--no-edit")
    course.edit(MD, "6 * 9", "6 * 9 + 1")
    assert twins.sync(course.folder) == ["02_second"]
    assert "# Later" in course.read(PY) and "6 * 9 + 1" in course.read(PY)


def test_a_copy_with_no_history_knows_the_edited_twin_and_an_edit_can_be_undone(course):
    twins.sync(course.folder)
    shutil.rmtree(course / "_build")
    for old, new in ("6 * 7", "1"), ("(1)", "(2)"), ("(2)", "(1)"), ("(1)", "(6 * 7)"):
        course.edit(PY, old, new)
        twins.sync(course.folder)
        assert new in course.read(MD)


def test_a_setting_in_the_header_is_carried_and_kept(course):
    twins.sync(course.folder)
    course.edit(MD, "kernelspec:", "mystnb:\n  number_source_lines: true\nkernelspec:")
    twins.sync(course.folder)
    course.edit(PY, "6 * 7", "1")
    twins.sync(course.folder)
    assert "number_source_lines: true" in course.read(MD) and "print(1)" in course.read(MD)
