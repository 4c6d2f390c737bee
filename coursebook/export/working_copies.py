"""A student's copies of the lectures, which take corrections and never lose the student's work."""

import os
import uuid
from difflib import SequenceMatcher
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .. import saving

MEMORY = ".handed-out"  # beside the copies: each as it was when it was handed out
Cells = list[NotebookNode]


def for_readers(notebook: NotebookNode) -> NotebookNode:
    """A copy with ids, by which a kernel tells its cells apart, and without the book's notes."""
    copy = nbformat.from_dict(notebook)
    copy.nbformat_minor = 5
    copy.metadata.pop("made_from", None)
    for number, cell in enumerate(copy.cells):
        cell.id = str(number)
        cell.metadata.pop("book", None)
    return copy


def read(path: Path) -> NotebookNode | None:
    try:
        return nbformat.read(path, 4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        return None


def contents(cells: Cells) -> list[tuple[str, str]]:
    return [(cell.cell_type, cell.source.strip()) for cell in cells]


def same(one: Cells, other: Cells) -> bool:
    """Running the last cell adds an empty one, which is not work."""
    first, second = ([each for each in contents(cells) if each[1]] for cells in (one, other))
    return first == second


def compare(old: Cells, new: Cells) -> SequenceMatcher:
    return SequenceMatcher(None, contents(old), contents(new), autojunk=False)


def merged(old: Cells, mine: Cells, new: Cells) -> Cells | None:
    """My cells with the changes from old to new, or None if a cell was changed by both."""
    blocks = compare(old, mine).get_matching_blocks()
    place = {start + n: mine_at + n for start, mine_at, size in blocks for n in range(size)}
    slots = [[cell] for cell in mine] + [[]]
    for kind, start, stop, first, last in reversed(compare(old, new).get_opcodes()):
        if kind == "equal":
            continue
        if any(number not in place for number in range(start, stop)):
            return None
        for number in range(start, stop):
            slots[place[number]] = []
        for offset, cell in reversed(list(enumerate(new[first:last]))):
            wanted = max(start, min(start + offset, stop - 1))
            at = min((place[number] for number in place if number >= wanted), default=len(mine))
            slots[at].insert(0, nbformat.from_dict(cell | {"id": uuid.uuid4().hex}))
    return [cell for slot in slots for cell in slot]


def hand_out(new: NotebookNode, path: Path) -> str:
    """Make or update a copy. Returns what its owner should be told, if anything."""
    memory, news = path.parent / MEMORY / path.name, ""
    mine, old = read(path), read(memory)
    if not os.path.lexists(path):
        saving.write(path, nbformat.writes(new))
    elif old and same(old.cells, new.cells):
        return ""
    elif mine and same(mine.cells, new.cells):
        pass
    elif mine and old and same(mine.cells, old.cells):
        saving.write(path, nbformat.writes(new))
        news = f"{path.name} is now the corrected lecture. You had not changed it."
    elif mine and old and (cells := merged(old.cells, mine.cells, new.cells)):
        mine.cells = cells
        text, kept = nbformat.writes(mine), saving.set_aside(path, "before")
        saving.write(path, text)
        news = f"{path.name} has the corrections, and your work. Your old file is {kept.name}."
    else:
        beside = path.with_suffix(".new.ipynb")
        if os.path.lexists(beside):
            return hand_out(new, beside)
        hand_out(new, beside)
        return f"{path.name} is as you left it. The lecture's new version is {beside.name}."
    saving.write(memory, nbformat.writes(new))
    return news
