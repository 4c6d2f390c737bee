"""How a notebook opens: a word on its numbers, and the cell that sets it up on Colab."""

import json
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

WELCOME = (
    "*Run the cells in order, starting with the set-up cell below. The numbers in the text are "
    "the book's, and stay the same when you change the code.{}*"
)
NOTICES = " If you do, a note under the cell gives the sentences with your numbers."
SET_UP = """\
# Set-up. Run this first: on Colab it fetches the course. You do not need to change it.
import contextlib, glob, io, os, subprocess, sys, zipfile

if "google.colab" in sys.modules:
    _lib = ".course/**/lib/checks.py"
    if not glob.glob(_lib, recursive=True):
{fetch}
    if not (_found := glob.glob(_lib, recursive=True)):
        raise RuntimeError({cure})
    sys.path.insert(0, os.path.abspath(_found[0] + "/../.."))"""
CLONE = """\
        subprocess.run(["git", "clone", "-q", "--depth=1", "-b", {1}, "--", {0}, ".course"])"""
UPLOAD = """\
        print("Please choose the course's zip file, which your instructor gave you.")
        from google.colab import files
        for _zip in filter(zipfile.is_zipfile, map(io.BytesIO, files.upload().values())):
            zipfile.ZipFile(_zip).extractall(".course")"""
FOLLOW = """
with contextlib.suppress(ImportError):
    from lib.report import notices
    notices.follow({})"""
# What Colab lacks, and the code that needs it.
EXTRAS = {
    "python-docx": r"to_docx\(|import docx|from docx",
    "pyreadstat": r"pyreadstat|\.z?sav[\"']",
    "python-calamine": r"\.(xls|xlsb|ods)[\"']",
}


def cells(name: str, text: str, origin: list[str]) -> list[NotebookNode]:
    """The opening of the page `name`, whose cells and solutions hold `text`."""
    if origin:
        fetch = CLONE.format(*map(json.dumps, origin))
        cure = "I could not fetch {}, branch {}. Is it public?".format(*origin)
    else:
        fetch, cure = UPLOAD, "That was not the course's zip. Run this cell again."
    code = SET_UP.format(fetch=fetch, cure=json.dumps(cure))
    if extras := [package for package, sign in EXTRAS.items() if re.search(sign, text)]:
        code += f"\n    %pip install --quiet {' '.join(extras)}"
    folder, _, stem = name.rpartition("/")
    if folder == "lectures":
        code += FOLLOW.format(json.dumps(stem))
    return [
        new_markdown_cell(WELCOME.format(NOTICES if folder == "lectures" else "")),
        new_code_cell(code, metadata={"jupyter": {"source_hidden": True}}),
    ]
