"""One student's grade: the automatic points joined with the instructor's marks."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..authoring import questions
from ..authoring.masters import digest
from ..authoring.questions import Key
from ..handout.records import Record
from .marks import Marks
from .results import Result


@dataclass
class Grade:
    record: Record
    result: Result
    marks: Marks
    stale: list[str] = field(default_factory=list)  # answers that changed after they were marked

    def automatic(self, question: Key) -> float | None:
        unmarked = "rubric" in question and self.result.status == "graded"
        if unmarked or self.result.status == "duplicate":
            return None
        return float(questions.earned(question, self.result.answers))

    @cached_property
    def points(self) -> dict[str, float | None]:
        """By question. None means that it is waiting for the instructor."""
        given = self.marks.points | dict.fromkeys(self.stale)
        return {q["name"]: given.get(q["name"], self.automatic(q)) for q in self.record.questions}

    @property
    def excused(self) -> bool:
        return self.marks.excused

    @property
    def waiting(self) -> list[str]:
        asked = dict.fromkeys([*self.result.written, *self.stale])
        return [name for name in asked if self.points[name] is None and not self.excused]

    @property
    def held(self) -> bool:
        """Whether a 0 may be no fault of theirs, and the instructor has yet to give any mark."""
        unseen = self.result.status == "unreadable" or bool(self.result.doubt)
        return unseen and not self.marks.points and not self.excused

    def basis(self, question: Key) -> str:
        """A hash of the answer on which a mark for this question is given."""
        if "rubric" in question:
            return digest(self.result.written.get(question["name"], ""))
        return digest(repr([self.result.answers.get(name) for name in question["answers"]]))

    @property
    def maximum(self) -> float:
        return float(sum(question["points"] for question in self.record.questions))

    @property
    def so_far(self) -> float:
        return round(max(0.0, sum(filter(None, self.points.values())) - self.marks.penalty), 2)

    @property
    def score(self) -> float | None:
        """None until every question has its points, and for a student who is excused."""
        return None if self.excused or None in self.points.values() else self.so_far

    def verdict(self, question: Key, name: str) -> str:
        """What a student is told of one answer. It never holds the right value."""
        answer, key = self.result.answers.get(name), question["answers"][name]
        if answer is None:
            return "no usable answer was stored under this name. Its check, below, may say why."
        shown = f"{answer:.4g}" if isinstance(answer, float) else repr(answer)
        has_results = any(each["kind"] != "choice" for each in question["answers"].values())
        unearned = has_results and not questions.earned(question, self.result.answers)
        if key["kind"] == "choice" and unearned:
            return f"{shown} was not scored, since no result beside it is right."
        if questions.is_right(key, answer):
            return f"{shown} is right."
        hints = questions.hints_for(key, answer)
        if isinstance(answer, float) and answer % 1 and answer == float(f"{answer:.2g}"):
            hints.append("Keep at least three significant figures.")
        return " ".join([f"{shown} is not right.", *hints])

    @cached_property
    def row(self) -> dict[str, Any]:
        notes = self.result.notes + self.result.asides
        if self.held:
            notes.append(f"not uploaded: {self.result.doubt or 'it could not be read'}")
        notes += [f"the answer to {name} has changed since it was marked" for name in self.stale]
        notes += [f"{name} is not marked yet" for name in self.waiting if name not in self.stale]
        return {
            "id": self.record.id,
            "name": self.record.name,
            "score": self.so_far if self.waiting else self.score,
            "max_score": self.maximum,
            **self.points,
            "penalty": self.marks.penalty or None,
            "status": "excused" if self.excused else self.result.status,
            "notes": "; ".join(notes),
        }
