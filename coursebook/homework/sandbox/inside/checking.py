"""Hints for the homework. They carry no points, and this file holds no answers.

It knows only the fingerprints of the results that some common mistakes give on your data.
"""

import hashlib
import math
import os
import sys
import time
import unicodedata
from typing import Any

import numpy as np

Plain = float | str | list[str] | None
KNOWN: dict[str, Any] = {}  # filled in at the end of each student's copy
SLOWER_GRADER = 4  # the grader may take this many times as long as the student's computer


def identifier(text: object) -> str:
    """A student's id, username or email in the form in which they are compared."""
    return unicodedata.normalize("NFKC", str(text)).strip().casefold()


def plain(value: Any) -> Plain:
    """An answer as one number, one word or a list of words. None if it is none of these."""
    if isinstance(value, set | frozenset):
        value = list(value)
    try:
        if np.size(value) > 200:
            return None
        items = np.asarray(value, dtype=object).ravel().tolist()
        if all(isinstance(item, str) for item in items):
            words = [item.strip().casefold()[:100] for item in items]
            return words[0] if len(words) == 1 else sorted(set(words))
        (item,) = items
        if isinstance(item, bool | np.bool_):
            return "yes" if item else "no"
        return float(item) if math.isfinite(item) else None
    except Exception:  # anything at all may be stored under an answer's name
        return None


def as_kind(answer: Plain, kind: str) -> Any:
    """A plain answer in the form that a question of this kind compares, or None."""
    if kind == "names":
        return [answer] if isinstance(answer, str) else answer if isinstance(answer, list) else None
    return answer if isinstance(answer, float if kind == "number" else str) else None


def bucket(number: float) -> int:
    """Numbers within about 1% of each other share a bucket, or have neighbouring ones."""
    return math.floor(math.asinh(max(-1e300, min(number, 1e300)) * 1e6) * 100)


def fingerprint(name: str, value: int | list[str]) -> str:
    return hashlib.sha256(f"{name} {value}".encode()).hexdigest()[:10]


def alike(answer: Plain, other: Plain) -> bool:
    if isinstance(answer, float) and isinstance(other, float):
        return math.isclose(answer, other, rel_tol=0.001)
    return answer == other


def advice(name: str, variables: dict[str, Any]) -> str:
    value, known = variables.get(name), KNOWN[name]
    if value is ... or value is None:
        return "not answered yet."
    answer = as_kind(plain(value), known["kind"])
    if known["kind"] == "choice":
        if answer in known["options"]:
            return "noted. Checks never say whether a conclusion is right."
        return f"should be one of {', '.join(map(repr, known['options']))}."
    if answer is None:
        wanted = "a list of names" if known["kind"] == "names" else "one number"
        return f"should be {wanted}, but it is {' '.join(repr(value).split())[:60]}"
    mark = fingerprint(name, bucket(answer) if known["kind"] == "number" else answer)
    hints = [hint for hint, marks in known["mistakes"].items() if mark in marks.split()]
    for hint, others in known["mix_ups"].items():
        if any(alike(answer, as_kind(plain(variables.get(n)), known["kind"])) for n in others):
            hints.append(hint)
    return " Or: ".join(hints) or "none of the mistakes that I know. It could still be wrong."


class Stopwatch:
    """Times each cell that is run in this notebook."""

    def __init__(self, limit: float) -> None:
        self.limit, self.code, self.started = limit, "", time.monotonic()
        self.slow: dict[str, float] = {}

    def pre_run_cell(self, cell: Any) -> None:
        self.code, self.started = cell.raw_cell.strip(), time.monotonic()

    def post_run_cell(self, result: Any = None) -> None:
        seconds = time.monotonic() - self.started
        self.slow.pop(self.code, None)
        if self.code and seconds > self.limit / SLOWER_GRADER:
            self.slow[self.code] = seconds
        self.code = ""

    def warn(self) -> None:
        """Speak, once, of each slow run since the last check, and of the cell that is running."""
        self.post_run_cell()
        for code, seconds in self.slow.items():
            print(
                f"The cell that begins {code.splitlines()[0][:40]!r} took {seconds:.0f} seconds. "
                f"When your work is graded, perhaps on a slower computer, a cell has {self.limit:g}"
                " seconds. To be safe, make it quicker or spread its work over several cells."
            )
        self.slow.clear()


STOPWATCHES: list[Stopwatch] = []


def watch_the_time(limit: float) -> None:
    """Have `check` warn of any cell that takes a sizeable share of this many seconds."""
    from IPython.core.getipython import get_ipython

    if (shell := get_ipython()) and "COURSEBOOK_GRADING" not in os.environ:
        STOPWATCHES.append(stopwatch := Stopwatch(limit))
        shell.events.register("pre_run_cell", stopwatch.pre_run_cell)
        shell.events.register("post_run_cell", stopwatch.post_run_cell)


def check(*names: str) -> None:
    """Print a line of advice about each of the named answers."""
    variables = sys._getframe(1).f_globals
    for name in names:
        print(f"{name}: {advice(name, variables)}")
    for stopwatch in STOPWATCHES:
        stopwatch.warn()
