"""The folder of grades: what grading stores in it, and all that is written from that."""

import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from ... import CourseError, saving
from ..authoring.masters import digest
from ..handout import records as record_files
from ..handout.records import Record
from ..lms import enrolment, sheets, uploads
from ..lms.rosters import Roster
from . import class_report, feedback
from .marks import Marks, Sheet
from .results import Result
from .scores import Grade


class Gradebook:
    """The output folder. Its hidden state says what it is for and what was last written.

    Several threads and programs may use one folder at once.
    """

    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder, self.assignment = saving.private_folder(folder), assignment
        self.store = folder / ".grading"
        self.store.mkdir(exist_ok=True)
        self.lock = FileLock(self.store / "marks.lock", timeout=20)  # held for moments only
        self.publishing = FileLock(self.store / "publishing.lock")
        self.records: dict[str, Record] = {}  # by the name of their file, which never changes
        self.published: dict[Path, tuple[Grade, float]] = {}
        with self.state() as state:
            if state["assignment"] != assignment:
                raise CourseError(
                    f"{folder} holds the grades for {state['assignment']}. Choose another --out."
                )

    @classmethod
    def open(cls, folder: Path) -> Self:
        """A folder that `grade` has written."""
        if not (folder / ".grading" / "results.json").exists():
            raise CourseError(
                f"{folder} holds no results to mark. Run coursebook grade once with --out {folder}"
                ", which keeps any marks that are there."
            )
        state = json.loads((folder / ".grading" / "state.json").read_bytes())
        return cls(folder, state["assignment"])

    @contextmanager
    def state(self) -> Iterator[dict[str, Any]]:
        """Lock the state and marks.csv, and save any change to the state. Do not nest this."""
        with self.lock:
            path = self.store / "state.json"
            old = path.read_text(encoding="utf-8") if path.exists() else "{}"
            state = {"format": 1, "assignment": self.assignment, "salt": secrets.token_hex(16)}
            state |= {"written": {}, "marked": {}, "versions": {}, "saved": {}, "comments": {}}
            state |= json.loads(old)
            yield state
            if (new := json.dumps(state)) != old:
                saving.write(path, new)

    def read_marks(
        self, records: dict[str, Record], dropped: Iterable[str] = ()
    ) -> dict[str, Marks]:
        """The marks, provided that each is for the version of the questions now being graded."""
        versions = {student: record.version for student, record in records.items()}
        with self.state() as state:
            state["versions"] = dict.fromkeys(dropped) | state["versions"]
            sheet = Sheet(self.folder / "marks.csv", records, state["versions"])
            for student, record in records.items():
                marked_on = state["versions"].get(student)
                if sheet.marks[student].points and marked_on not in (None, versions[student]):
                    raise CourseError(
                        f"{record.id} now has other questions or data than when marks.csv was "
                        "filled in. Clear their marks, grade, and then mark the new work."
                    )
            if records.keys() - sheet.rows.keys():
                sheet.save()
            state["versions"] |= versions
        return sheet.marks

    def write(
        self, grades: list[Grade], unmatched: dict[str, str], roster: Roster, column: str | None
    ) -> list[str]:
        """Store what grading found, and publish it with the marks as they are by then."""
        students = []
        for grade in grades:
            text, result = json.dumps(asdict(grade.record)), asdict(grade.result)
            if not (path := self.store / "records" / f"{digest(text)}.json").exists():
                saving.write(path, text)
            if result["stored"]:  # relative, so that the folder can be moved
                result["stored"] = Path(os.path.relpath(result["stored"], self.store)).as_posix()
            students.append({"record": path.name, "result": result})
        stored = {
            "students": students,
            "unmatched": unmatched,
            "roster": enrolment.as_stored(roster),
        }
        with self.state() as state:
            state["column"] = state.get("column") if column is None else column
            with suppress(FileNotFoundError, CourseError):
                self.load(state)  # marks typed since the last run were given on its answers
            saving.write(self.store / "results.json", json.dumps(stored))
        return self.publish()

    def stored(self) -> Any:
        return json.loads((self.store / "results.json").read_bytes())

    def load(self, state: dict[str, Any]) -> tuple[dict[str, Grade], Sheet]:
        """The stored results with marks.csv as it is now, by id in lower case."""
        records, results = {}, {}
        for entry in self.stored()["students"]:
            if (name := entry["record"]) not in self.records:
                self.records[name] = record_files.read(self.store / "records" / name)
            student, run = self.records[name].id.casefold(), entry["result"]["stored"]
            records[student] = self.records[name]
            results[student] = Result(**entry["result"] | {"stored": run and self.store / run})
        sheet = Sheet(self.folder / "marks.csv", records, state["versions"])
        grades = {s: Grade(records[s], results[s], sheet.marks[s]) for s in records}
        for grade in grades.values():  # notice when an answer changes under a mark that has not
            for question in grade.record.questions:
                place = f"{grade.record.id}/{(name := question['name'])}"
                now = [grade.marks.points.get(name), grade.basis(question)]
                then = state["marked"].get(place, [None])
                if now[0] is None:
                    state["marked"].pop(place, None)
                elif then[0] != now[0]:
                    state["marked"][place] = now
                elif then != now:
                    grade.stale.append(name)
        return grades, sheet

    def grades(self) -> list[Grade]:
        with self.state() as state:
            return list(self.load(state)[0].values())

    def replace(self, name: str, contents: bytes) -> list[str]:
        """Write a sheet. If someone has edited the last one, it is kept under another name."""
        path, notes = self.folder / name, []
        with self.state() as state:
            old = path.read_bytes() if path.exists() else None
            if old and old != contents and digest(old.hex()) != state["written"].get(name):
                kept = saving.set_aside(path, "edited")
                notes.append(
                    f"{name} had been edited, and is kept as {kept.name}. Marks go in marks.csv."
                )
            if old != contents:
                saving.write(path, contents)
            state["written"][name] = digest(contents.hex())
        return notes

    def write_uploads(self, grades: list[Grade]) -> list[str]:
        roster = enrolment.from_stored(self.stored()["roster"])
        returned = [
            uploads.Returned(
                roster.students[grade.record.id.casefold()],
                None if grade.held else grade.score,
                grade.maximum,
                grade.excused,
                grade.marks.comment,
                grade.result.files,
                partial(feedback.file, self.assignment, grade),
            )
            for grade in grades
        ]
        with self.state() as state:
            column = state["column"]
        return uploads.write(self.folder / "upload", roster, self.assignment, returned, column)

    def publish(self) -> list[str]:
        """Write the sheets and pages, and return anything that the instructor should know."""
        with self.publishing:
            grades, unmatched = self.grades(), self.stored()["unmatched"]
            for grade in grades:
                path = self.folder / "feedback" / f"{grade.record.id}.html"
                # Another program may have written the page since, from other marks.
                if not path.exists() or self.published.get(path) != (grade, path.stat().st_mtime):
                    saving.write(path, feedback.file(self.assignment, grade, ".html"))
                    self.published[path] = grade, path.stat().st_mtime
            (self.folder / "marking.html").unlink(missing_ok=True)  # it would be out of date
            rows = [grade.row for grade in grades]
            # Students may hold versions with more or fewer questions.
            columns = max(rows, key=len, default={"id": ""})
            strays = ({"file": file, "reason": reason} for file, reason in unmatched.items())
            notes = self.replace("grades.csv", sheets.as_csv(columns, rows))
            notes += self.replace("unmatched.csv", sheets.as_csv(["file", "reason"], strays))
            saving.write(self.folder / "class.html", class_report.page(self.assignment, grades))
            return notes + self.write_uploads(grades)
