"""An instructor's copy takes a later release."""

import shutil

import pytest

from coursebook import CourseError, copying, upgrading
from coursebook.build import twins

MD, PY = "lectures/02_second.md", "lectures/02_second.py"


@pytest.fixture
def copy(course, tmp_path, monkeypatch):
    """An instructor's copy of `course`, which stands for the installed release."""
    twins.sync(course.folder)
    monkeypatch.setattr(copying, "released", lambda: copying.course_files(course.folder))
    copying.copy_course(tmp_path / "copy", None)
    return type(course)(tmp_path / "copy")


def test_both_sides_edits_are_kept_and_a_conflict_overwrites_nothing(course, copy):
    copy.edit(PY, "# Second", "# Mine")
    copy.edit("lectures/01_first.md", "The tallest is", "My tallest is")
    copy.write("lectures/03_mine.md", "# All mine\n")
    (copy / "data/calm.csv").unlink()
    course.edit(MD, "6 * 7", "6 * 9")
    course.edit("lectures/01_first.md", "The tallest is", "Their tallest is")
    course.write("lectures/04_new.md", "# New\n")
    course.write("data/calm.csv", "x\n1\n")
    course.write("data/heights.csv", "x\n1\n")
    (course / "book/references.bib").unlink()
    twins.sync(course.folder)

    said = upgrading.upgrade(copy.folder, None, None)
    assert f"Merged with your edits: {MD}" in said and "Conflict: lectures/01_first.md" in said
    assert all("# Mine" in copy.read(twin) and "6 * 9" in copy.read(twin) for twin in (MD, PY))
    assert "My tallest" in copy.read("lectures/01_first.py")
    assert "Their tallest" in copy.read("lectures/01_first.md.conflict")
    assert (copy / "lectures/03_mine.md").exists() and (copy / "lectures/04_new.py").exists()
    assert copy.read("data/heights.csv") == "x\n1\n"
    assert not (copy / "data/calm.csv").exists() and not (copy / "book/references.bib").exists()
    assert upgrading.upgrade(copy.folder, None, None) == [
        "Files that you had not edited, now up to date: 0."
    ]


def test_a_copy_with_no_memory_needs_the_release_that_it_came_from(course, copy, tmp_path):
    shutil.copytree(course.folder, tmp_path / "old")
    (copy / copying.MEMORY).unlink()
    course.edit(MD, "6 * 7", "6 * 9")
    with pytest.raises(CourseError, match="--since"):
        upgrading.upgrade(copy.folder, None, None)
    upgrading.upgrade(copy.folder, None, tmp_path / "old")
    assert "6 * 9" in copy.read(PY)


def test_a_new_title_and_a_lost_stamp_line_are_no_conflict(course, copy, tmp_path):
    old = type(course)(shutil.copytree(course.folder, tmp_path / "old"))
    (copy / copying.MEMORY).unlink()
    old.edit(MD, "kernelspec:", "stamp: v0\nkernelspec:")
    course.edit(MD, "6 * 7", "6 * 9")
    old.write("_config.yml", "title: Theirs\nauthor: Them\ncopyright: '1'\n")
    copy.write("_config.yml", "title: Mine\nauthor: Them\ncopyright: '2'\n")
    course.write("_config.yml", "title: Theirs\nauthor: ''\ncopyright: '1'\nlogo: a.svg\n")
    assert upgrading.upgrade(copy.folder, None, old.folder) == [
        "Files that you had not edited, now up to date: 1.",
        "Merged with your edits: _config.yml",
    ]
    assert copy.read("_config.yml") == "title: Mine\nauthor: ''\ncopyright: '2'\nlogo: a.svg\n"
