"""A page as a notebook that plain Jupyter and VS Code show cleanly."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from bs4 import Tag
from markdownify import MarkdownConverter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..build import prose, twins
from . import rendered


class Markdown(MarkdownConverter):
    """Ordinary Markdown, with maths between dollar signs and boxes as quotations."""

    def escape(self, text: str, parent_tags: Any) -> str:
        plain = super().escape(text, parent_tags)  # type: ignore[misc]
        return str(plain).replace("$", r"\$").replace("<", "&lt;")

    def convert_span(self, tag: Tag, text: str, parent_tags: Any) -> str:
        return f"${tag.get_text()[2:-2]}$" if rendered.has_class(tag, "math") else text

    def convert_div(self, tag: Tag, text: str, parent_tags: Any) -> str:
        if rendered.has_class(tag, "math"):
            return f"\n\n$$\n{tag.get_text().strip()[2:-2].strip()}\n$$\n\n"
        if rendered.has_class(tag, "replies"):
            answer = text.strip().removeprefix("**Answer**").strip()
            return f"\n\n<details><summary>Answer</summary>\n\n{answer}\n\n</details>\n\n"
        if rendered.has_class(tag, "admonition"):
            return "\n\n" + "\n".join(f"> {line}" for line in text.strip().splitlines()) + "\n\n"
        return f"\n\n{text.strip()}\n\n"

    def convert_p(self, tag: Tag, text: str, parent_tags: Any) -> str:
        bold = "**" * rendered.has_class(tag, "admonition-title")
        return f"\n\n{bold}{' '.join(text.split())}{bold}\n\n"


def markdown(block: Tag) -> str:
    return Markdown(heading_style="atx", bullets="-").convert(str(block)).strip()


def cells_of(parent: Tag, code: Iterator[NotebookNode]) -> Iterator[NotebookNode]:
    for block in rendered.blocks(parent):
        if not isinstance(block, Tag):
            continue
        if rendered.has_class(block, "cell"):
            cell = next(code)
            yield new_code_cell(
                cell.source, outputs=cell.outputs, execution_count=cell.execution_count
            )
            yield from (new_markdown_cell(markdown(each)) for each in block.select("figcaption"))
        elif block.select(".cell"):  # a solution with code in it
            yield from cells_of(block, code)
        elif text := markdown(block):
            yield new_markdown_cell(text)


def notebook(body: Tag, page: NotebookNode) -> NotebookNode:
    """The built page's prose around the executed cells of its source."""
    rendered.unlink(body)
    code = (cell for cell in page.cells if cell.cell_type == "code")
    cells: list[NotebookNode] = []
    for cell in cells_of(body, (cell for cell in code if not prose.has_tag(cell, "remove-cell"))):
        if cells and cell.cell_type == cells[-1].cell_type == "markdown" and cell.source[0] != "#":
            cells[-1].source += f"\n\n{cell.source}"
        else:
            cell.id = str(len(cells))
            cells.append(cell)
    return new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL})


def write(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook, and the script that saves it from a page opened without a server."""
    text = nbformat.writes(notebook) + "\n"
    path.write_text(text, encoding="utf-8")
    script = f"saveNotebook({json.dumps(path.name)}, {json.dumps(text)});\n"
    path.with_suffix(".ipynb.js").write_text(script, encoding="utf-8")
