"""Each assignment's page on the website, and its practice bundle.

They are committed under book/homework, so that the book builds where the masters are absent.
Only the site's copy of a bundle carries lib.
"""

import functools
import re
from pathlib import Path

from nbformat import NotebookNode

from ... import saving
from ..authoring import masters, questions
from ..sandbox.inside import checking
from . import handouts, openings, practice, practising


@functools.cache
def makers() -> str:
    """A hash of the code that makes a page and a bundle."""
    modules = checking, questions, handouts, openings, practice, practising
    paths = [__file__, *(str(module.__file__) for module in modules)]
    return masters.digest(*(Path(path).read_text(encoding="utf-8") for path in paths))


def stamp(master: masters.Master) -> str:
    return (
        f"<!-- Made from the master, so do not edit: {masters.digest(master.stamp, makers())} -->"
    )


def page(master: masters.Master, notebook: NotebookNode) -> str:
    first, *rest = (
        cell.source if cell.cell_type == "markdown" else f"```python\n{cell.source}\n```"
        for cell in notebook.cells
        if not practice.is_for_running(cell)
    )
    if number := re.match(r"\d+", master.name):
        first = re.sub("^# ", f"# Homework {int(number[0])}. ", first)
    offer = (
        ":::{admonition} Practise\n:class: tip\n"
        f"{{download}}`Download a practice bundle <{master.name}.zip>`, unzip it, and open the "
        "notebook in JupyterLab or Colab. It has its own simulated data, tells you whether your "
        "answers are right, and gives you a score and a model write-up. If you are taking a course "
        "for credit, use the bundle from your instructor, which has other data.\n:::"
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
        (notebook, files), folder = practice.files(master), root / "book" / "homework"
        saving.write(folder / f"{master.name}.zip", handouts.bundle(files))
        saving.write(folder / f"{master.name}.md", page(master, notebook))


def add_kits(root: Path, site: Path) -> None:
    for bundle in (root / "book" / "homework").glob("*.zip"):
        for copy in site.glob(f"_downloads/*/{bundle.name}"):
            saving.write(copy, practice.with_kit(bundle))
