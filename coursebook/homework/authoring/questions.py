"""What a master's scoring cells say, and how an answer is judged against it.

Each class builds a plain dictionary, the key, which is stored with what a student was handed.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..sandbox.inside.checking import Plain, as_kind, bucket, plain

Key = dict[str, Any]
FEWEST_RUNS, SPREADS = 30, 6  # with 30 runs, a right answer strays 6 SDs twice in a million


class Redraw(Exception):
    """These data would not make a fair assignment."""


def redraw_unless(condition: Any, what: str) -> None:
    """Ask for other data unless `condition` holds. `what` says what it guarantees."""
    if not condition:
        raise Redraw(what)


def accepted(value: ArrayLike) -> list[float]:
    """The range around one exact value, or around the runs of a method that uses randomness."""
    runs = np.ravel(value)
    if not np.isfinite(runs).all():
        raise Redraw("every answer is finite")
    if 1 != len(runs) < FEWEST_RUNS:
        raise ValueError(f"A Number takes one value, or the results of {FEWEST_RUNS} or more seeds")
    centre, spread = float(runs.mean()), float(runs.std(ddof=1)) if len(runs) > 1 else 0
    # A count is exact. Anything else may be rounded to three significant figures.
    exact = runs.dtype.kind in "iu" or not centre
    rounding = 0 if exact else 0.005 * 10 ** math.floor(math.log10(abs(centre)))
    margin = SPREADS * spread + rounding + 1e-9
    return [centre - margin, centre + margin]


def between(low: float, high: float) -> np.ndarray:
    """A value that stands for every number from `low` to `high`."""
    runs = np.linspace(-1, 1, FEWEST_RUNS)
    return (low + high) / 2 + runs / runs.std(ddof=1) * (high - low) / 2 / SPREADS


def within(limits: list[float], first: int, last: int) -> list[float]:
    """The part of a range that lies in these buckets."""
    low, high = (math.sinh(edge / 100) / 1e6 for edge in (first + 1e-9, last + 1 - 1e-9))
    return [max(low, limits[0]), min(high, limits[1])]


class Number:
    """A numerical answer.

    Each value is one number, or the list of results that a random method gave under 30 or more
    seeds. `also` lists the values of other right methods. `mistakes` maps a hint to the value that
    its mistake gives. `defaults` does the same for what a library gives unasked, with no need to
    redraw: such a result gets its hint, or the points where a hint could not tell it from the
    right one. A default whose results lie on both sides of the answer is named only in feedback.
    """

    def __init__(
        self,
        value: ArrayLike,
        mistakes: Mapping[str, ArrayLike] | None = None,
        also: Iterable[ArrayLike] = (),
        defaults: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.key: Key = {
            "kind": "number",
            "right": [accepted(each) for each in (value, *also)],
            "mistakes": {hint: accepted(each) for hint, each in (mistakes or {}).items()},
        }
        self.dropped: list[str] = []  # the hints that these data cannot tell from the answer
        ranges = {hint: accepted(each) for hint, each in (defaults or {}).items()}
        # The widest go first, since they can fill the space between two right ranges.
        for hint in sorted(ranges, key=lambda hint: -len(buckets(ranges[hint]))):
            self.add_default(hint, ranges[hint])

    def add_default(self, hint: str, limits: list[float]) -> None:
        """Accept the part of a range that shares a right answer's buckets, and hint at the rest."""
        reach = buckets(limits)
        near = [right for right in self.key["right"] if set(buckets(right)).intersection(reach)]
        shared = [each for right in near for each in buckets(right) if each in reach]
        if not shared:
            self.key["mistakes"][hint] = within(limits, reach[0], reach[-1])
            return
        below, above = range(reach.start, min(shared)), range(max(shared) + 1, reach.stop)
        if below and above:  # in a check, the gap in this hint would give the answer away
            self.key.setdefault("afterwards", {})[hint] = limits
            return
        ends = [*within(limits, min(shared), max(shared)), *near[0]]
        self.key["right"].append([min(ends), max(ends)])
        if part := below or above:
            self.key["mistakes"][hint] = within(limits, part[0], part[-1])
        else:
            self.dropped.append(hint)


class Names:
    """A set of names, in any order and letter case."""

    def __init__(
        self, names: Iterable[str], mistakes: Mapping[str, Iterable[str]] | None = None
    ) -> None:
        def tidy(words: Iterable[str]) -> Any:
            return as_kind(plain(list(words)), "names")

        self.key: Key = {
            "kind": "names",
            "right": [tidy(names)],
            "mistakes": {hint: tidy(each) for hint, each in (mistakes or {}).items()},
        }


class Choice:
    """A conclusion: one of a few words. True and False count as "yes" and "no"."""

    def __init__(self, value: Any, options: Iterable[str] = ("yes", "no")) -> None:
        words = [plain(option) for option in options]
        if plain(value) not in words:
            raise ValueError(f"The Choice {value!r} is not one of its options, {words}")
        self.key: Key = {"kind": "choice", "right": [plain(value)], "options": words}
        self.key["mistakes"] = {}


def taught_in(section: str | None) -> Key:
    if not isinstance(section, str | None):
        raise ValueError('A section is text, "Chapter 1, A heading", and each answer needs a name')
    return {"section": section} if section else {}


class Question:
    """A question that is scored automatically. Its answers share the points equally.

    `section` says where the book teaches it. It is given by position, after the points, so that an
    answer may have any name.
    """

    def __init__(
        self, points: float, section: str | None = None, /, **answers: Number | Names | Choice
    ) -> None:
        self.key: Key = {"points": points} | taught_in(section)
        if not answers:
            raise ValueError("A Question needs an answer, such as slope=Number(slope)")
        self.key["answers"] = {name: answer.key for name, answer in answers.items()}
        numbers = {name: each for name, each in answers.items() if isinstance(each, Number)}
        self.dropped = [f"{name}: {hint}" for name in numbers for hint in numbers[name].dropped]


class Written:
    """A question that the instructor marks.

    Students see the `rubric`, which maps each criterion to its points. `model` is a model answer
    for this student's data, which the marker sees, and a practice bundle shows on request.
    `section` says where the book teaches it.
    """

    def __init__(self, rubric: Mapping[str, float], model: str, section: str | None = None) -> None:
        if not isinstance(rubric, Mapping):
            raise ValueError('A rubric gives each criterion its points: {"Says why": 2}')
        self.key: Key = {"points": sum(rubric.values()), "answers": {}} | taught_in(section)
        self.key |= {"rubric": dict(rubric), "model": " ".join(model.split())}


def answer_keys(questions: list[Key]) -> dict[str, Key]:
    return {name: key for question in questions for name, key in question["answers"].items()}


def right_answers(questions: list[Key]) -> dict[str, Plain]:
    """For each name, the middle of what its key accepts."""
    return {
        name: sum(key["right"][0]) / 2 if key["kind"] == "number" else key["right"][0]
        for name, key in answer_keys(questions).items()
    }


def matches(key: Key, target: Any, answer: Plain) -> bool:
    value = as_kind(answer, key["kind"])
    if key["kind"] == "number":
        return value is not None and bool(target[0] <= value <= target[1])
    return bool(value == target)


def is_right(key: Key, answer: Plain) -> bool:
    return any(matches(key, target, answer) for target in key["right"])


def hints_for(key: Key, answer: Plain) -> list[str]:
    targets = {} if is_right(key, answer) else key["mistakes"] | key.get("afterwards", {})
    return [hint for hint, target in targets.items() if matches(key, target, answer)]


def buckets(limits: list[float]) -> range:
    return range(bucket(limits[0]), bucket(limits[1]) + 1)


def confusable(key: Key) -> list[str]:
    """The hints that a right answer could set off on these data."""
    if key["kind"] != "number":
        return [hint for hint, target in key["mistakes"].items() if target in key["right"]]
    right = {each for limits in key["right"] for each in buckets(limits)}
    return [hint for hint, wrong in key["mistakes"].items() if not right.isdisjoint(buckets(wrong))]


def with_hints_that_fit(
    value: ArrayLike,
    mistakes: Mapping[str, ArrayLike],
    also: Iterable[ArrayLike] = (),
    defaults: Mapping[str, ArrayLike] | None = None,
) -> Number:
    """A Number without the hints that these data cannot tell from its answer."""
    number = Number(value, mistakes, also, defaults)
    for hint in confusable(number.key):
        del number.key["mistakes"][hint]
        number.dropped.append(hint)
    return number


def earned(question: Key, answers: Mapping[str, Plain]) -> float:
    """A question's points. If it asks for results, a conclusion needs a right one beside it."""
    keys = question["answers"]
    right = [name for name, key in keys.items() if is_right(key, answers.get(name))]
    results = {name for name, key in keys.items() if key["kind"] != "choice"}
    if not right or (results and results.isdisjoint(right)):
        return 0
    return round(question["points"] * len(right) / len(keys), 2)
