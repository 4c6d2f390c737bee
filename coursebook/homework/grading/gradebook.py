"""Join the automatic points and the instructor's marks, and write all that grading produces."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ... import CourseError, saving
from ..authoring import questions
from ..authoring.masters import digest
from ..authoring.questions import Key
from ..handout.records import Record
from ..lms import sheets
from . import feedback, marks
from .marks import Marks
from .results import Result


@dataclass
class Grade:
    record: Record
    result: Result
    marks: Marks

    @cached_property
    def points(self) -> dict[str, float | None]:
        """By question. None means that it is waiting for the instructor."""

        def automatic(question: Key) -> float | None:
            unmarked = "rubric" in question and self.result.status == "graded"
            if unmarked or self.result.status == "duplicate":
                return None
            return float(questions.earned(question, self.result.answers))

        given = self.marks.points
        return {q["name"]: given.get(q["name"], automatic(q)) for q in self.record.questions}

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.result.written if self.points[name] is None]

    def verdict(self, question: Key, name: str) -> str:
        """What a student is told of one answer. It never holds the right value."""
        answer, key = self.result.answers.get(name), question["answers"][name]
        if answer is None:
            return "no usable answer was stored under this name. Its check, below, may say why."
        shown = f"{answer:.4g}" if isinstance(answer, float) else repr(answer)
        if key["kind"] == "choice" and not questions.earned(question, self.result.answers):
            return f"{shown} was not scored, since no result beside it is right."
        if questions.is_right(key, answer):
            return f"{shown} is right."
        hints = questions.hints_for(key, answer)
        if isinstance(answer, float) and answer % 1 and answer == float(f"{answer:.2g}"):
            hints.append("Keep at least three significant figures.")
        return " ".join([f"{shown} is not right.", *hints])

    @cached_property
    def row(self) -> dict[str, Any]:
        score = max(0.0, sum(filter(None, self.points.values())) - self.marks.penalty)
        notes = self.result.notes + self.result.asides
        notes += [f"{name} is not marked yet" for name in self.waiting]
        return {
            "id": self.record.id,
            "name": self.record.name,
            "score": None if self.result.status == "duplicate" else float(score),
            "max_score": float(sum(question["points"] for question in self.record.questions)),
            **self.points,
            "penalty": self.marks.penalty or None,
            "status": self.result.status,
            "notes": "; ".join(notes),
        }


class Gradebook:
    """The output folder. Its hidden state says what it is for and what was last written."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder, self.assignment = saving.private_folder(folder), assignment
        self.store = folder / ".grading"
        self.state: dict[str, Any] = {"format": 1, "assignment": assignment, "written": {}}
        self.state |= {"marked": {}, "versions": {}}
        if (self.store / "state.json").exists():
            self.state = json.loads((self.store / "state.json").read_bytes())
        if self.state["assignment"] != assignment:
            raise CourseError(
                f"{folder} holds the grades for {self.state['assignment']}. Choose another --out."
            )
        self.save_state()

    def save_state(self) -> None:
        saving.write(self.store / "state.json", json.dumps(self.state))

    def read_marks(self, records: dict[str, Record]) -> dict[str, Marks]:
        """The marks, provided that each is for the version of the questions now being graded."""
        given = marks.read(self.folder / "marks.csv", records)
        for student, record in records.items():
            marked_on = self.state["versions"].get(student)
            if given[student].points and marked_on not in (None, record.version):
                raise CourseError(
                    f"{record.id} now has other questions or data than when marks.csv was filled "
                    "in. Clear their marks, grade, and then mark the new work."
                )
        self.state["versions"] = {student: record.version for student, record in records.items()}
        self.save_state()
        return given

    def note_stale_marks(self, grade: Grade) -> None:
        """Notice when a written answer changes under a mark that has not."""
        for name, text in grade.result.written.items():
            place, now = f"{grade.record.id}/{name}", [grade.marks.points.get(name), digest(text)]
            then = self.state["marked"].get(place, [None])
            if now[0] is None or then[0] != now[0]:
                self.state["marked"][place] = now
            elif then != now:
                grade.result.asides.append(f"the answer to {name} has changed since it was marked")

    def replace(self, name: str, contents: bytes) -> list[str]:
        """Write a sheet. If someone has edited the last one, it is kept under another name."""
        path, notes = self.folder / name, []
        old = path.read_bytes() if path.exists() else contents
        if old != contents and digest(old.hex()) != self.state["written"].get(name):
            kept = saving.set_aside(path, "edited")
            notes.append(
                f"{name} had been edited, and is kept as {kept.name}. Marks go in marks.csv."
            )
        saving.write(path, contents)
        self.state["written"][name] = digest(contents.hex())
        self.save_state()
        return notes

    def write(self, grades: list[Grade], unmatched: dict[str, str]) -> list[str]:
        """Write the sheets and pages, and return anything that the instructor should know."""
        for grade in grades:
            self.note_stale_marks(grade)
            page = feedback.page("feedback.html", assignment=self.assignment, grade=grade)
            saving.write(self.folder / "feedback" / f"{grade.record.id}.html", page)
        sheet = feedback.page("marking.html", assignment=self.assignment, grades=grades)
        saving.write(self.folder / "marking.html", sheet)
        rows = [grade.row for grade in grades]
        columns = max(rows, key=len)  # students may hold versions with more or fewer questions
        strays = ({"file": file, "reason": reason} for file, reason in unmatched.items())
        return [
            *self.replace("grades.csv", sheets.as_csv(columns, rows)),
            *self.replace("unmatched.csv", sheets.as_csv(["file", "reason"], strays)),
        ]
