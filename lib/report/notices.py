"""Tell a reader who edits a lecture's notebook that the text below a cell may no longer fit.

The lecture in book/notebooks gives each of the book's cells the sentences that follow it, as a
list of words and [expression, value] pairs.
"""

import contextlib
import io
import json
import re
import warnings
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

TOP = Path(__file__).parents[2]
FOLDERS = TOP / "book/notebooks", TOP / "coursebook/_course/book/notebooks"  # a copy, or installed
ALIKE = 0.6  # an edited cell shares at least this much with the book's
EDITED = "**You changed this cell,** so the text below may no longer fit its results."
MOVED = "**These results differ from the book's,** so the text below may no longer fit them."
NOW = "With your numbers it would read as follows. Check that the words are still true."
SYMBOL = re.compile(r"(?<![A-Za-z_\\])(ab|[bdfFMnNprRt]|S[DE])(?=²?(\([\d.,\s]+\))?\s\\?[=<>]\s)")


def words(code: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", code)


def as_markdown(value: str) -> str:
    """A value as plain text, with APA's symbols in italics."""
    plain = re.sub(r"([\\`*_\[\]]|<(?=\S))", r"\\\1", value).replace("$", r"<span>\$</span>")
    return SYMBOL.sub(r"*\1*", plain)


class Follower:
    """Called after each cell. It computes nothing while the book's cells run in order, unedited."""

    def __init__(self, shell: Any, cells: list[dict[str, Any]]) -> None:
        self.shell = shell
        self.codes = [words("".join(cell["source"])) for cell in cells]
        self.sentences = [cell["metadata"]["book"] for cell in cells]
        self.numbers: dict[str, int] = {}  # of the book's cells, by their ids in the front end
        self.expected, self.as_in_book = 0, True

    def cell_id(self) -> str | None:
        about = getattr(self.shell, "parent_header", {}).get("metadata", {})
        return about.get("cellId") or about.get("colab", {}).get("cell_id")

    def recognise(self, code: list[str]) -> int | None:
        """Which of the book's cells this is. A copy of one that has run elsewhere is scratch."""
        if (cell_id := self.cell_id()) in self.numbers:
            return self.numbers[cell_id]
        free = [n for n in range(len(self.codes)) if n not in self.numbers.values()]
        free.sort(key=lambda n: abs(n - self.expected))
        number = next((n for n in free if self.codes[n] == code), None)
        if number is not None and cell_id:
            self.numbers[cell_id] = number
        if number is None and free:
            alike = {n: SequenceMatcher(None, self.codes[n], code, False).ratio() for n in free}
            if alike[best := max(free, key=alike.__getitem__)] >= ALIKE:
                number = best
        return number

    def value(self, expression: str) -> str:
        try:
            with (
                warnings.catch_warnings(action="ignore"),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                return str(eval(expression, dict(self.shell.user_ns)))
        except Exception:  # the edit may have removed what the sentence is about
            return "(not available)"

    def changed_sentences(self, number: int) -> list[str]:
        changed = []
        for parts in self.sentences[number]:
            values = [self.value(expression) for expression, _ in parts[1::2]]
            if values != [in_book for _, in_book in parts[1::2]]:
                sentence = list(parts)
                sentence[1::2] = map(as_markdown, values)
                changed.append("".join(sentence))
        return changed

    def notice(self, source: str, succeeded: bool) -> list[str]:
        is_exercise = re.match(r"# Exercise\b.*: your code", source)
        if "notices.follow(" in source or (is_exercise and "\n" not in source.strip()):
            return []
        number = None if is_exercise else self.recognise(words(source))
        edited = number is not None and words(source) != self.codes[number]
        if edited or number != self.expected:
            self.as_in_book = False
        if number is None:
            return []
        self.expected = number + 1
        if self.as_in_book or not succeeded:
            return []
        if changed := self.changed_sentences(number):
            return [f"{EDITED if edited else MOVED} {NOW}", *changed]
        return [EDITED] if edited else []

    def __call__(self, result: Any) -> None:
        with contextlib.suppress(Exception):  # a notice must never get in the way of the work
            if paragraphs := self.notice(result.info.raw_cell, result.success):
                text = "\n>\n".join(f"> {paragraph}" for paragraph in paragraphs)
                self.shell.display_pub.publish({"text/markdown": text, "text/plain": text})


def follow(lecture: str) -> None:
    """Watch this kernel's cells against the book's. Without the book's notebook, do nothing."""
    from IPython import get_ipython

    with contextlib.suppress(Exception):
        path = next(filter(Path.exists, (folder / f"{lecture}.ipynb" for folder in FOLDERS)))
        cells = [c for c in json.loads(path.read_bytes())["cells"] if "book" in c["metadata"]]
        shell = get_ipython()
        follower = Follower(shell, cells)
        for earlier in list(shell.events.callbacks["post_run_cell"]):
            if isinstance(earlier, Follower):
                shell.events.unregister("post_run_cell", earlier)
                follower.as_in_book = False  # the kernel remembers the last run
                if earlier.codes == follower.codes:
                    follower.numbers = earlier.numbers
        shell.events.register("post_run_cell", follower)
