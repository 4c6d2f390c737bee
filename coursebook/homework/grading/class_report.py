"""class.html: how the class did as a whole. It names nobody, so it can be shown in a lecture."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from ..authoring import questions
from . import feedback
from .scores import Grade

BARS, MOST_MISTAKES = 10, 10
HARD = 0.7  # a question on which the class earns less than this share is worth going over


@dataclass
class Difficulty:
    number: str
    title: str
    section: str
    shares: list[float] = field(default_factory=list)  # of its points, for each marked student

    @property
    def mean(self) -> float:
        return statistics.fmean(self.shares)


def difficulties(grades: list[Grade]) -> list[Difficulty]:
    found: dict[tuple[str, str], Difficulty] = {}
    for grade in grades:
        for question in grade.record.questions:
            name, title = question["name"], question["title"]
            blank = Difficulty(name[1:], title, question.get("section", ""))
            row = found.setdefault((name, title), blank)
            if (points := grade.points[name]) is not None and question["points"]:
                row.shares.append(points / question["points"])
    return list(found.values())


def mistakes(grades: list[Grade]) -> Counter[tuple[str, str, str]]:
    """How many students made each named mistake, by question, hint and section."""
    return Counter(
        mistake
        for grade in grades
        for question in grade.record.questions
        for mistake in dict.fromkeys(
            (question["name"][1:], hint, question.get("section", ""))
            for name, key in question["answers"].items()
            for hint in questions.hints_for(key, grade.result.answers.get(name))
        )
    )


def page(assignment: str, grades: list[Grade]) -> str:
    counted = [each for each in grades if each.result.status == "graded" and not each.excused]
    shares = [each.so_far / (each.maximum or 1) for each in counted]
    bars = Counter(min(int(share * BARS + 1e-9), BARS - 1) for share in shares)
    rows = difficulties(counted)
    hard = [row for row in rows if row.shares and row.mean < HARD]
    return feedback.page(
        "class.html",
        assignment=assignment,
        enrolled=len(grades),
        unmarked=sum(each.score is None for each in counted),
        shares=shares,
        median=statistics.median(shares or [0]),
        mean=statistics.fmean(shares or [0]),
        bars=[(100 * n // BARS, 100 * (n + 1) // BARS, bars[n]) for n in range(BARS)],
        questions=rows,
        hard=sorted(hard, key=lambda row: row.mean),
        threshold=HARD,
        mistakes=mistakes(counted).most_common(MOST_MISTAKES),
    )
