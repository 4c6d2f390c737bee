"""Find the sentences of a notebook that quote a computed value, for lib.report.notices."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from ..build import prose
from .markdown import FOLDED, escaped

REPORT = "# If you have changed the analysis, run this to see the paragraph with your numbers."
MARK = 0xE000  # private-use characters stand in for the values
Quote = tuple[str, str, str]  # an expression, its value, and a pattern that finds it in the text


def pattern_for(before: str, value: str, after: str) -> str:
    """A value is known by the letters on each side of it, as far as any role or formula."""
    lead = re.findall(r"[^\W_]", re.split(r"[`$\n]|\]\(", before)[-1])[-12:]
    tail = re.findall(r"[^\W_]", re.split(r"[`$\n{\]]", after)[0])[:12]
    gap, italic = r"[\W_]*?", r"\*" if prose.as_markdown(value).startswith("*") else ""
    itself = italic + r"\*?".join(map(re.escape, escaped(value)))
    return rf"{gap.join(lead)}{gap}(?<!\w)({itself})(?!\.?\d){gap}{gap.join(tail)}"


def quotes_in(page: NotebookNode, executed: list[NotebookNode]) -> Iterator[str | Quote]:
    """The source of each code cell and each quoted value, in order."""
    printed = (cell for cell in executed if prose.has_tag(cell, prose.PROSE))
    for cell in page.cells:
        if cell.cell_type == "code":
            yield cell.source
        if expressions := prose.expressions(cell):
            found = zip(expressions, prose.printed(next(printed)), strict=True)
            for text in (holder[key] for holder, key in prose.texts(cell)):
                for role, (code, value) in zip(prose.roles(text), found, strict=False):
                    yield code, value, pattern_for(text[: role.start()], value, text[role.end() :])


def sentences(text: str, quotes: list[Quote]) -> Iterator[list]:
    """Each as its words and [expression, value] pairs. A box's paragraph is kept whole."""
    text = FOLDED.sub("", text)
    for number, (_, value, pattern) in enumerate(quotes):
        if value and (found := re.search(pattern, text)):
            text = text[: found.start(1)] + chr(MARK + number) + text[found.end(1) :]
    for line in text.splitlines():
        pieces = [line[2:]] if line.startswith("> ") else re.split(r"(?<=[.?!]) (?=[A-Z])", line)
        for piece in pieces:
            parts: list = re.split("([\ue000-\uefff])", piece)
            parts[1::2] = [list(quotes[ord(mark) - MARK][:2]) for mark in parts[1::2]]
            if len(parts) > 1:
                yield parts


def note_sentences(
    cells: list[NotebookNode], page: NotebookNode, executed: list[NotebookNode]
) -> None:
    """Give each of the book's cells the sentences that come between it and the next."""
    places = [place for place, cell in enumerate(cells) if "book" in cell.metadata]
    groups: list[list[Quote]] = []
    for found in quotes_in(page, executed):
        if isinstance(found, tuple):
            if groups:
                groups[-1].append(found)
        elif len(groups) < len(places) and found == cells[places[len(groups)]].source:
            groups.append([])
            while len(groups) < len(places) and cells[places[len(groups)]].source == REPORT:
                groups.append(groups[-1])  # it is not in the source, so the two share one list
    for start, stop, quotes in zip(places, [*places[1:], len(cells)], groups, strict=False):
        text = "\n".join(cell.source for cell in cells[start:stop] if cell.cell_type == "markdown")
        cells[start].metadata.book = list(sentences(text, quotes))
