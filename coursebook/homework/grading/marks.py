"""marks.csv, in which the instructor gives marks, by hand or through the marking page."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ... import CourseError, saving
from ..authoring.questions import Key
from ..handout.records import Record
from ..lms import sheets

Row = dict[str, str]
GUARD = re.compile(r"""(^|(?<=[;\t\r\n]))'(?=[\s"]*[=+\-@])""")  # what sheets.as_cell adds
TICK = re.compile(r"\b([a-z])=(\d*\.?\d+)")  # "a=1 c=0.5": the first and third rubric items
YES, NO = ("yes", "y", "x", "ex", "excused", "true", "1"), ("no", "n", "false", "0")


@dataclass
class Marks:
    points: dict[str, float] = field(default_factory=dict)  # by question
    penalty: float = 0
    comment: str = ""
    excused: bool = False
    comments: dict[str, str] = field(default_factory=dict)  # by question
    rubric: dict[str, dict[str, float]] = field(default_factory=dict)  # by question, then item


def items_earned(question: Key, ticks: str, mark: float | None) -> dict[str, float]:
    """Each rubric item's points. A mark that is not their sum wins, and then there are none."""
    given, rubric = dict(TICK.findall(ticks)), question.get("rubric", {})
    earned = {item: float(given.get(chr(ord("a") + n), 0)) for n, item in enumerate(rubric)}
    agree = mark is not None and abs(sum(earned.values()) - mark) < 0.006
    return earned if given and agree and all(earned[i] <= rubric[i] for i in rubric) else {}


def parse(row: Row, record: Record) -> Marks:
    most = {question["name"]: question["points"] for question in record.questions}
    total = sum(most.values())
    ranges = {name: (0, top) for name, top in most.items()} | {"penalty": (-total, total)}
    words = ["id", "name", "comment", "excused"]
    words += [f"{name} {part}" for name in most for part in ("rubric", "comment")]
    if (excused := row.get("excused", "").lower()) not in ("", *YES, *NO):
        raise ValueError(f"excused must be yes or empty, not {excused!r}")
    marks = Marks(comment=row.get("comment", ""), excused=excused in YES)
    for column, text in row.items():
        if not text or column in words:
            continue
        if column not in ranges:
            raise ValueError(
                f"the column {column!r} is not one of {', '.join(ranges)}, excused or comment"
            )
        (low, high), number = ranges[column], text.replace("−", "-").replace(",", ".")
        if not (sheets.NUMBER.fullmatch(number) and low <= float(number) <= high):
            raise ValueError(f"{column} must be a number from {low:g} to {high:g}, not {text!r}")
        marks.points[column] = float(number)
    marks.penalty = abs(marks.points.pop("penalty", 0))  # people write it with either sign
    for name, question in zip(most, record.questions, strict=True):
        marks.comments[name] = row.get(f"{name} comment", "")
        if ticks := row.get(f"{name} rubric"):
            marks.rubric[name] = items_earned(question, ticks, marks.points.get(name))
    return marks


def rows_in(path: Path) -> dict[int, Row]:
    """By line. In our own layout nothing is guessed, since comments are full of separators."""
    if not path.exists():
        return {}
    with suppress(ValueError, csv.Error):
        text = path.read_text(encoding="utf-8-sig")
        if re.match(r"id,name(,[a-z\d]+( [a-z]+)?)*\n", text):
            names, *rows = (
                [c.strip() for c in r] for r in csv.reader(io.StringIO(text), strict=True)
            )
            if len(set(names)) == len(names):
                return {
                    n: dict(zip(names, r, strict=True)) for n, r in enumerate(rows, 2) if any(r)
                }
    return sheets.read(path)


class Sheet:
    """The file as it is now. Rows of `others`, who have left the class, are kept and not read."""

    def __init__(self, path: Path, records: dict[str, Record], others: Iterable[str]) -> None:
        self.path, self.records = path, records
        self.rows: dict[str, Row] = {}
        self.marks = {student: Marks() for student in records}
        known = {*records, *others}
        for line, row in rows_in(path).items():
            typed = row["id"].casefold()
            # A spreadsheet saves 007 as 7.
            fits = [typed] if typed in known else [s for s in known if s.lstrip("0") == typed]
            if len(fits) != 1 or (student := fits[0]) in self.rows:
                raise CourseError(
                    f"Line {line} of {path} has the id {row['id']!r}, which "
                    + ("has a row already." if len(fits) == 1 else "is not one student's.")
                )
            self.rows[student] = {column: GUARD.sub("", text) for column, text in row.items()}
            try:
                if student in records:
                    self.marks[student] = parse(self.rows[student], records[student])
            except ValueError as error:
                raise CourseError(f"On line {line} of {path}, {error}.") from None

    def save(self) -> None:
        """Write it in the order that it had, with a row for anyone who had none."""
        records = self.records.values()
        written = [q["name"] for record in records for q in record.questions if "rubric" in q]
        present = [column for row in self.rows.values() for column in row]
        usual = ["id", "name", *written, "penalty", "comment", "excused"]
        for student, record in self.records.items():
            row = self.rows.setdefault(student, {})
            row |= {"id": record.id, "name": row.get("name") or record.name}
        saving.write(self.path, sheets.as_csv(dict.fromkeys(usual + present), self.rows.values()))
