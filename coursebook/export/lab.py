"""A student's working copies of the lectures, and JupyterLab to run them in."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
import pybtex.database
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from .. import CourseError, course, saving
from ..build import prose, twins

ROLE = re.compile(r"{(doc|numref|ref|term|cite:[tp])}`([^`<]+?)(?:\s*<([^>]+)>)?`")
GATE = re.compile(r"^:::{solution-(start|end)}.*?^:::$", re.M | re.S)
SELF_CHECK = re.compile(
    r"^(:::{admonition}.*\n:class: self-check\n)((?s:.*?))^(- (?s:.*?))^:::$", re.M
)

SOLUTION = "# A solution. Try it yourself before you open this.\n"  # a folded cell shows one line


def with_folded_replies(check: re.Match[str]) -> str:
    """A self-check with lettered choices, and their replies in a box that opens."""
    pairs = re.findall(r"^- (.*)\n+ +- (.*)", check[3], re.M)
    choices, replies = (
        "\n\n".join(f"**{letter}.** {text}" for letter, text in zip("ABCDEFG", texts, strict=False))
        for texts in zip(*pairs, strict=True)
    )
    return f":{check[1]}{check[2]}{choices}\n\n:::{{dropdown}} Answer\n{replies}\n:::\n::::"


class Copier:
    """Rewrites what only the whole book can resolve. jupyterlab-myst renders the rest."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.sources = pybtex.database.parse_file(root / "book/references.bib", encoding="utf-8")

    def citation(self, keys: str, form: str) -> str:
        cited = []
        for entry in (self.sources.entries[key.strip()] for key in keys.split(",")):
            people = entry.persons.get("author", [])
            names = [" ".join(map(str, person.rich_last_names)) for person in people]
            who = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
            cited.append(form.format(who, entry.fields.get("year", "n.d.")))
        return "; ".join(cited)

    def resolve(self, role: re.Match[str]) -> str:
        kind, text, target = role.groups()
        if kind == "cite:t":
            return self.citation(text, "{} ({})")
        if kind == "cite:p":
            return f"({self.citation(text, '{}, {}')})"
        if target or kind == "term":
            return text
        if kind == "doc":
            return f"*{course.heading(self.root / 'lectures' / f'{text}.md')}*"
        return f"{'Figure' if kind == 'numref' else 'Exercise'} *{text.partition('-')[2]}*"

    def text(self, source: str) -> str:
        source = ROLE.sub(self.resolve, re.sub(r"<!--.*?-->\n*", "", source, flags=re.S))
        source = SELF_CHECK.sub(with_folded_replies, re.sub(r"(?m)^\([\w-]+\)=\n+", "", source))
        source = prose.EVAL.sub(r"{eval}`str(\1)`", source)  # 62, and not np.int64(62)
        source = re.sub(r":::{solution}.*\n(:class:.*\n)?", ":::{dropdown} Solution\n", source)
        exercise = r":::{exercise} ?(.*)\n:label: ex-(.*)"
        return re.sub(exercise, r":::{admonition} Exercise *\2*: \1", source).strip()

    def cells(self, lecture: Path) -> Iterator[NotebookNode]:
        """Solutions and long plotting code are folded, and captions follow their figures."""
        solving = False
        for cell in twins.read(lecture).cells:
            if cell.cell_type == "markdown":
                for position, part in enumerate(GATE.split(cell.source)):
                    if position % 2:
                        solving = part == "start"
                    elif text := self.text(part):
                        yield new_markdown_cell(
                            f"::::{{dropdown}} Solution\n{text}\n::::" if solving else text
                        )
            elif not prose.has_tag(cell, prose.CLAIMS):
                figure = cell.metadata.get("mystnb", {}).get("figure", {})
                folded = solving or prose.has_tag(cell, "hide-input")
                cell.metadata = {"jupyter": {"source_hidden": True}} if folded else {}
                cell.source = SOLUTION * solving + cell.source
                yield cell
                if "caption" in figure:
                    label = f"{{numref}}`{figure['name']}`. " if "name" in figure else ""
                    yield new_markdown_cell(self.text(label + figure["caption"]))


def copy_lectures(root: Path, folder: Path) -> list[Path]:
    """Write a notebook for each lecture that has none in the folder, and return the new ones."""
    if folder.resolve() == (root / "lectures").resolve():
        raise CourseError("Working copies cannot share the lectures' folder. Name another.")
    copier, written = Copier(root), []
    for lecture in course.lectures(root):
        if not os.path.lexists(path := folder / f"{lecture.stem}.ipynb"):
            cells = list(copier.cells(lecture))
            notebook = new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL})
            saving.write(path, nbformat.writes(notebook))
            written.append(path)
    return written


def launch(root: Path, folder: Path, options: list[str]) -> int:
    """Run JupyterLab until it stops. Its kernels use this Python, and this course's lib."""
    settings = {"JUPYTER_PREFER_ENV_PATH": "1", "PYTHONPATH": str(root)}
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    with subprocess.Popen([*command, *options], env=os.environ | settings) as server:
        while server.returncode is None:
            with contextlib.suppress(KeyboardInterrupt):  # JupyterLab asks before it stops
                server.wait()
    return server.returncode
