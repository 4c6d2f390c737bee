"""However a course is edited, building on from the last build gives the site of a clean one."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from coursebook.build import building, inputs

FIRST, SECOND, NOTES = "lectures/01_first.md", "lectures/02_second.md", "book/notes.md"
FIGURE = "```{{figure}} /book/{0}.png\n:name: {0}\nA {0} square.\n```\n\n"
EXERCISE = "```{{exercise}}\n:label: {0}\nTry the {0} one.\n```\n\n"
BOOK = "@book{{{0}, author={{Ann {0}}}, title={{Curves}}, publisher={{Press}}, year={{2001}}}}\n"
FILES = {
    "_toc.yml": "format: jb-book\nroot: book/index\nparts:\n"
    "- caption: Lectures\n  numbered: true\n  chapters:\n  - glob: lectures/*\n"
    "- caption: More\n  chapters:\n  - file: book/notes\n  - file: book/references\n",
    FIRST: "# First\n\n(slopes)=\n## Slopes\n\nPlain words. {cite:t}`Early`\n\n"
    + FIGURE.format("red")
    + EXERCISE.format("easy")
    + "```{code-cell}\nprint(6 * 7)\n```\n",
    SECOND: "# Second\n\nSee {ref}`slopes`, {numref}`red`, {ref}`easy` and a {term}`fold`.\n\n"
    "{download}`Get it </extra/table.txt>`\n\n```{image} /book/green.png\n```\n",
    "lectures/03_third.md": "# Third\n\nAs in {doc}`01_first`, call `lib.helper()`.\n",
    NOTES: "# Notes\n\n```{include} ../extra/part.md\n```\n\n```{glossary}\nfold\n  A part.\n```\n"
    "\n```{eval-rst}\n.. autofunction:: lib.helper\n```\n",
    "book/references.md": "# References\n\n```{bibliography}\n```\n",
    "book/references.bib": BOOK.format("Early") + BOOK.format("Late"),
    "extra/part.md": "Included words.\n",
    "data/more/a.txt": "1",
    "extra/table.txt": "1 2 3\n",
    "lib/__init__.py": 'def helper():\n    """Helps a little."""\n',
}
# Each is (file, old, new), and leaves a sound course whichever others have been made.
IN_PAGES = [
    (FIRST, "# First", "# Foremost"),
    (FIRST, "## Slopes", "## Gradients"),
    (FIRST, "Plain words.", "Unusual vocabulary, and $x^2$."),
    (FIRST, "```{figure} /book/red", FIGURE.format("blue") + "```{figure} /book/red"),
    (FIRST, "```{exercise}\n:label: easy", EXERCISE.format("hard") + "```{exercise}\n:label: easy"),
    (FIRST, "`Early`", "`Late`"),
    ("lectures/01_first.py", "6 * 7", "6 * 9"),
    (SECOND, "{download}`Get it </extra/table.txt>`", "Nothing to get."),
    (SECOND, "```{image} /book/green.png\n```", "No picture."),
    (NOTES, "fold\n", "split\n  A cut.\n\nfold\n"),
    (NOTES, ".. autofunction:: lib.helper", ".. note:: No reference."),
]
ELSEWHERE = [
    ("extra/part.md", "Included", "Borrowed"),
    ("extra/table.txt", "1 2 3", "4 5 6"),
    ("lib/__init__.py", "a little", "a lot..."),
    ("book/references.bib", "2001", "2002"),
    ("book/_static/book.css", "{", "{ "),
    ("_config.yml", "Beyond the Straight Line", "Our Course"),
    ("_toc.yml", "caption: More", "caption: Less"),
]


@pytest.fixture
def book(course):
    shutil.rmtree(course / "lib")
    for name, text in FILES.items():
        course.write(name, text)
    for colour in "red", "green", "blue":
        Image.new("RGB", (9, 9), colour).save(course / f"book/{colour}.png")
    return course


def edit_unseen(course, name, old, new):
    """Edit a file and put its time back."""
    before = (course / name).stat()
    course.edit(name, old, new)
    os.utime(course / name, ns=(before.st_atime_ns, before.st_mtime_ns))


def differences_from_clean(course):
    clean = type(course)(course.folder.with_name("clean"))
    shutil.rmtree(clean.folder, ignore_errors=True)
    shutil.copytree(course.folder, clean.folder)
    (clean / building.RECORD).unlink()
    shutil.rmtree(clean / "_build/html")
    clean.ok("build")
    sites = (inputs.digests(inputs.files(each.folder, *building.SITE)) for each in (course, clean))
    return inputs.differences(*sites)


@pytest.mark.parametrize("seed", range(int(os.environ.get("COURSEBOOK_TEST_SEEDS", "1"))))
def test_edited_pages_give_the_site_of_a_clean_build(book, seed):
    """Seed 0 makes the edits in three batches. Any further seed builds after each one."""
    book.ok("build")
    edits = random.Random(seed).sample(IN_PAGES, len(IN_PAGES))
    size = 1 if seed else 4
    for start in range(0, len(edits), size):
        for edit in edits[start : start + size]:
            edit_unseen(book, *edit)
            if edit[0].startswith("lectures"):
                building.prepare(book.folder, building.Record.read(book.folder))
        assert "Building 6 of" not in book.ok("build")
        if seed or start + size >= len(edits):
            assert differences_from_clean(book) == set(), edits[: start + size]


def test_every_other_change_is_noticed_and_no_change_costs_nothing(book):
    book.ok("build")
    command = [sys.executable, "-X", "importtime", "-m", "coursebook", "build"]
    book.write("README.md", "No part of the book.")
    unchanged = subprocess.run(command, cwd=book.folder, capture_output=True, text=True)
    assert "Building" not in unchanged.stdout and "nbformat" not in unchanged.stderr

    last = building.Record.read(book.folder)
    for name, old, new in [
        *ELSEWHERE,
        ("data/heights.csv", "73", "75"),
        ("data/more/a.txt", "1", "2"),
    ]:
        original = (book / name).read_bytes()
        edit_unseen(book, name, old, new)
        assert not last.only_pages_differ(book.folder, last.sources_now(book.folder)), name
        (book / name).write_bytes(original)
    assert last.is_intact(book.folder)
    book.edit("_build/html/book/notes.html", "Included", "Damaged!")
    assert not last.is_intact(book.folder)

    for edit in ELSEWHERE:
        edit_unseen(book, *edit)
    Image.new("RGB", (9, 9), "pink").save(book / "book/red.png")
    for twin in (book / "lectures").glob("03_third.*"):
        twin.rename(twin.with_stem("04_fourth"))
    book.ok("build")
    assert not list((book / "_build/html").rglob("03_third*"))
    assert "Helps a lot" in book.read("_build/html/book/notes.html")
    assert "Borrowed" in book.read("_build/html/book/notes.html")

    good = building.key_of(book.folder, *building.SITE)
    book.edit(FIRST, "(slopes)=", "(renamed)=")  # which breaks a link on another page
    for _ in range(2):
        assert "02_second" in book.fails("build")
    assert building.key_of(book.folder, *building.SITE) == good
