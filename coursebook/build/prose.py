"""The numbers in a page's prose: {eval} roles, which become cells and are then filled in."""

import re
import textwrap
from collections.abc import Callable, Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..course import FENCED
from ..own_lib.report.notices import SYMBOL

EVAL = re.compile(r"(?<!`` ){eval}`+([^`]+)`+")
PROSE, CLAIMS, SKIPPED = "prose", "claims", "skip-execution"  # cell tags


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def texts(cell: NotebookNode) -> Iterator[tuple[NotebookNode, str]]:
    """The places in a cell that hold prose, as (container, key)."""
    if cell.cell_type == "markdown":
        yield cell, "source"
    for part, key in ("figure", "caption"), ("image", "alt"):
        if key in (options := cell.metadata.get("mystnb", {}).get(part, {})):
            yield options, key


def roles(text: str) -> list[re.Match[str]]:
    """The {eval} roles in a text, apart from those that a listing only quotes."""
    listings = [
        range(*block.span())
        for block in FENCED.finditer(text)
        if block[2] != ":" and re.match(r"{code|(?!{)", block[3])
    ]
    return [role for role in EVAL.finditer(text) if not any(role.start() in r for r in listings)]


def expressions(cell: NotebookNode) -> list[str]:
    found = (role[1] for holder, key in texts(cell) for role in roles(holder[key]))
    return [code.replace("\n", " ").strip() for code in found]


def is_run(cell: NotebookNode) -> bool:
    is_spared = has_tag(cell, SKIPPED) or cell.metadata.get("keeps_outputs")
    return cell.cell_type == "code" and not is_spared


def runnable(page: NotebookNode) -> list[NotebookNode]:
    """A page's code cells, and in each paragraph's place a cell that prints its numbers."""
    cells = []
    for cell in page.cells:
        if is_run(cell):
            tags = [tag for tag in (CLAIMS, "raises-exception") if has_tag(cell, tag)]
            kept = {"tags": tags, "execute": cell.metadata.get("execute")}
            # Under nbval a semicolon hides nothing.
            source = re.sub(r"\A(?!%%)((?s:.*));\s*$", r"\1\npass", cell.source)
            cells.append(new_code_cell(source, metadata={k: v for k, v in kept.items() if v}))
        if found := expressions(cell):
            source = "\n".join(f"print({code})" for code in found)
            cells.append(new_code_cell(source, metadata={"tags": [PROSE]}))
    return cells


def printed(cell: NotebookNode) -> list[str]:
    """The values that a prose cell printed. Each must be one tidy line."""
    values = "".join(output.get("text", "") for output in cell.outputs).splitlines()
    if len(values) != len(cell.source.splitlines()):
        raise ValueError(f"each {{eval}} must give one line:\n{textwrap.indent(cell.source, '  ')}")
    for value, code in zip(values, cell.source.splitlines(), strict=True):
        if re.search(r"\.\d{9}|np\.\w+\d\(", value):
            raise ValueError(f"{code} gives {value}. Round or format it.")
    return values


def as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>$|&{}])", r"\\\1", text)


def as_markdown(text: str) -> str:
    """A value as plain text, but for APA's statistical symbols, which go in italics."""
    return SYMBOL.sub(r"*\1*", as_text(text))


def filled(text: str, values: Iterator[str], quote: Callable[[str], str]) -> str:
    starts = {role.start() for role in roles(text)}
    return EVAL.sub(lambda role: quote(next(values)) if role.start() in starts else role[0], text)


def fill_in(page: NotebookNode, executed: list[NotebookNode]) -> None:
    """Give a page its outputs and its numbers, from the executed cells of `runnable`."""
    results = iter(executed)
    for cell in page.cells:
        if is_run(cell):
            result = next(results)
            cell.outputs, cell.execution_count = result.outputs, result.execution_count
        if expressions(cell):
            values = iter(printed(next(results)))
            for holder, key in texts(cell):
                holder[key] = filled(holder[key], values, str if key == "alt" else as_markdown)
