"""A built page as the one notebook that serves `coursebook lab`, downloads, VS Code and Colab."""

import base64
import mimetypes
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..build import prose, twins
from ..homework.handout import handouts
from . import quoted, rendered, setting_up
from .markdown import folded, markdown
from .rendered import has_class

FOLDS = {"hide-input", "hide-cell", "remove-input", "remove-cell"}


def tags_of(cell: NotebookNode) -> set[str]:
    return {tag.replace("_", "-") for tag in cell.metadata.get("tags", [])}


def is_on_page(cell: NotebookNode) -> bool:
    tags = tags_of(cell)
    return not ("remove-cell" in tags or {"remove-input", "remove-output"} <= tags)


def runnable(cell: NotebookNode) -> NotebookNode:
    """A cell to run, folded if it is decoration. Colab folds a form, and shows its title."""
    if prose.SKIPPED in tags_of(cell):
        return new_markdown_cell(f"````python\n{cell.source}\n````")
    copy = new_code_cell(cell.source, metadata={"book": []})
    if "raises-exception" in tags_of(cell):
        copy.metadata.tags = ["raises-exception"]
    if FOLDS & tags_of(cell):
        copy.metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return copy


def embed_pictures(body: Tag, folder: Path) -> None:
    """A solution's charts are only described: their bytes differ from computer to computer."""
    for chart in body.select(".solution .cell_output :is(.explorer, img:not(.explorer *))"):
        chart.replace_with(f"[Run the code to see the chart. {chart.get('alt', '')}".strip() + "]")
    for image in body.select("img:not(.cell_output *, [src^=http], [src^='data:'])"):
        path = folder / unquote(str(image["src"]))
        content = base64.b64encode(path.read_bytes()).decode()
        image["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{content}"


def join_solutions(body: Tag) -> None:
    """Each exercise gets one solution, with no title of its own."""
    for solution in reversed(body.select(".admonition.solution")):
        for title in solution.select(":scope > .admonition-title, summary"):
            title.decompose()
        for inner in solution.select("details"):
            inner.unwrap()
        if (before := solution.find_previous_sibling()) and has_class(before, "solution"):
            before.extend(list(solution.extract().children))


def room_to_work(exercise: Tag) -> NotebookNode:
    name = "".join(each.text for each in exercise.select(".caption-number")[:1]).strip()
    after = exercise.find_next_sibling()
    if after and has_class(after, "solution") and not after.select(".cell, pre"):
        return new_markdown_cell(f"*{name or 'Exercise'}.* {handouts.PROMPT}")
    return new_code_cell(f"# {name or 'Exercise'}: your code\n")


def cells_of(parent: Tag, code: list[NotebookNode]) -> Iterator[NotebookNode]:
    """`code` holds the page's code cells that have not yet been reached."""
    paragraphs: list[str] = []
    for block in (block for block in rendered.blocks(parent) if isinstance(block, Tag)):
        apart = has_class(block, "cell", "admonition") or block.select(".cell")
        if paragraphs and (apart or re.fullmatch(r"h\d", block.name)):
            yield new_markdown_cell("\n\n".join(paragraphs))
            paragraphs = []
        if has_class(block, "report"):  # so that its notice appears right above it
            yield new_code_cell(quoted.REPORT, metadata={"book": []})
        if has_class(block, "cell"):
            while not is_on_page(code[0]):
                yield runnable(code.pop(0))
            yield runnable(code.pop(0))
            paragraphs += map(markdown, block.select("figcaption"))
        elif has_class(block, "solution"):
            for _ in block.select(".cell"):
                while not is_on_page(code.pop(0)):
                    pass
            yield new_markdown_cell(folded("Solution", markdown(block)))
        else:
            if block.select(".cell"):
                yield from cells_of(block, code)
            elif text := markdown(block):
                if apart:
                    yield new_markdown_cell(text)
                else:
                    paragraphs.append(text)
            if has_class(block, "exercise"):
                yield room_to_work(block)
    if paragraphs:
        yield new_markdown_cell("\n\n".join(paragraphs))


def notebook(
    site: Path, name: str, page: NotebookNode, executed: list[NotebookNode], origin: list[str]
) -> NotebookNode:
    """The built page's prose around its source's code, with no outputs and no cell ids.

    `origin` is the address and branch of the course's repository, or empty.
    """
    body = rendered.article(site, name)
    rendered.unlink(body)
    embed_pictures(body, (site / name).parent)
    join_solutions(body)
    code = [c for c in page.cells if c.cell_type == "code" and prose.CLAIMS not in tags_of(c)]
    cells = list(cells_of(body, code))
    if not name.startswith("lectures/"):  # only lectures get notices
        cells = [cell for cell in cells if cell.source != quoted.REPORT]
    quoted.note_sentences(cells, page, executed)
    title, _, opening = cells[0].source.partition("\n\n")
    if cells[0].cell_type == "markdown" and opening:
        cells[:1] = map(new_markdown_cell, [title, opening])
    cells[1:1] = setting_up.cells(name, "\n".join(cell.source for cell in cells), origin)
    made = new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL})
    made.nbformat_minor = 4  # the last format without ids, over which two authors would conflict
    for cell in made.cells:
        del cell["id"]
    return made
