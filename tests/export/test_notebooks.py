"""The notebooks of an instructor's own course."""

import shutil
import subprocess

import nbformat
from PIL import Image

LECTURE, NOTEBOOK = "lectures/01_first.md", "book/notebooks/01_first.ipynb"
MORE = """
One costs \\$5.

Another paragraph.

![A dot](dot.png)

:::{exercise} Why
:label: ex-why
Why?
:::

:::{solution} ex-why
:class: dropdown
Because.
:::
"""


def test_notebooks_follow_their_lectures_and_merge_in_git(course, tmp_path):
    Image.new("1", (1, 1)).save(course / "lectures/dot.png")
    course.write(LECTURE, course.read(LECTURE) + MORE)
    course.edit("_config.yml", 'url: ""', "url: https://github.com/us/course")
    assert "built first" in course.ok("lab", "--no-start")
    page, base = course.read("_build/html/lectures/01_first.html"), course.read(NOTEBOOK)
    assert f"https://colab.research.google.com/github/us/course/blob/main/{NOTEBOOK}" in page
    assert "data:image/png;base64," in base and "start typing" in base
    (cell,) = (cell for cell in nbformat.reads(base, 4).cells if "book" in cell.metadata)
    assert cell.metadata.book[0][:2] == ["The tallest is ", ["lib.apa.number(tallest)", "73.00"]]

    course.edit(LECTURE, "One costs", "Each costs")
    assert "01_first.ipynb is now the corrected" in course.ok("lab", "--no-start")
    assert "Each costs" in course.read("my-lectures/01_first.ipynb")
    ours = course.read(NOTEBOOK)
    course.edit(LECTURE, "Each costs", "One costs")
    course.edit(LECTURE, "Another paragraph", "A second paragraph")
    course.edit("_toc.yml", "- file: lectures/02_second\n", "")
    course.ok("build")
    assert not (course / "book/notebooks/02_second.ipynb").exists()
    course.write("base", base)
    course.write("ours", ours)
    subprocess.run(["git", "merge-file", NOTEBOOK, "base", "ours"], cwd=course.folder, check=True)
    course.edit(LECTURE, "One costs", "Each costs")
    shutil.rmtree(course / "_build/html")
    assert "built first" not in course.ok("lab", "--no-start")

    merged = course.read(NOTEBOOK)
    (tmp_path / "heights.csv").write_text("name,height\nA,99\n")
    course.ok("build", "--data", tmp_path)
    assert "is 99" in course.read("_build/html/_sources/lectures/01_first.ipynb")
    assert course.read(NOTEBOOK) == merged
