"""Each assignment's page on the website, and its practice bundle.

They are committed under book/homework, so that the book builds where the masters are absent.
"""

import inspect
import re
from pathlib import Path

import nbformat

from ... import saving
from ..authoring import masters, questions
from ..sandbox.inside import checking
from . import handouts, records

PRACTICE = "practice"  # its id, and its secret too


def stamp(master: masters.Master) -> str:
    code = [*map(inspect.getsource, (checking, handouts, questions)), inspect.getsource(page)]
    return f"<!-- Made from the master, so do not edit: {masters.digest(master.stamp, *code)} -->"


def page(master: masters.Master, notebook: str) -> str:
    first, *rest = (
        cell.source if cell.cell_type == "markdown" else f"```python\n{cell.source}\n```"
        for cell in nbformat.reads(notebook, 4).cells
        if not cell.source.startswith(("check(", "from hints", handouts.ANSWER))
    )
    if number := re.match(r"\d+", master.name):
        first = re.sub("^# ", f"# Homework {int(number[0])}. ", first)
    offer = (
        ":::{admonition} Practise\n:class: tip\n"
        f"{{download}}`Download a practice bundle <{master.name}.zip>`, unzip it, and open the "
        "notebook in JupyterLab. It has its own data and the same hints. For credit, use the "
        "bundle from your instructor.\n:::"
    )
    return "\n\n".join([stamp(master), first, offer, *rest]) + "\n"


def outdated(root: Path) -> list[masters.Master]:
    """The masters that _toc.yml gives a page, and whose page is missing or older than they are."""
    contents, found = (root / "_toc.yml").read_text(encoding="utf-8"), []
    for name, folder in masters.folders(root).items():
        if f"book/homework/{name}" in contents:
            master, path = masters.Master(folder), root / "book" / "homework" / f"{name}.md"
            if not path.exists() or stamp(master) not in path.read_text(encoding="utf-8"):
                found.append(master)
    return found


def refresh(root: Path) -> None:
    for master in outdated(root):
        data, keys = master.draw(records.seed(PRACTICE.encode(), master.name, PRACTICE))
        files, folder = handouts.files(master, PRACTICE, data, keys), root / "book" / "homework"
        saving.write(folder / f"{master.name}.zip", handouts.bundle(files))
        saving.write(folder / f"{master.name}.md", page(master, files[f"{PRACTICE}.ipynb"]))
