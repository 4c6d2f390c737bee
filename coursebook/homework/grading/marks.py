"""marks.csv, in which the instructor gives marks. Grading reads it, and only ever adds rows."""

from dataclasses import dataclass, field
from pathlib import Path

from ... import CourseError, saving
from ..handout.records import Record
from ..lms import sheets


@dataclass
class Marks:
    points: dict[str, float] = field(default_factory=dict)  # by question
    penalty: float = 0
    comment: str = ""


def rows_by_student(
    path: Path, records: dict[str, Record]
) -> dict[str, tuple[int, dict[str, str]]]:
    found: dict[str, tuple[int, dict[str, str]]] = {}
    for line, row in (sheets.read(path) if path.exists() else {}).items():
        typed = row["id"].casefold()
        # A spreadsheet saves 007 as 7.
        fits = [typed] if typed in records else [s for s in records if s.lstrip("0") == typed]
        if len(fits) != 1 or fits[0] in found:
            raise CourseError(
                f"Line {line} of {path} has the id {row['id']!r}, which "
                + ("has a row already." if len(fits) == 1 else "is not one student's.")
            )
        found[fits[0]] = line, row
    return found


def parse(row: dict[str, str], record: Record) -> Marks:
    most = {question["name"]: question["points"] for question in record.questions}
    total = sum(most.values())
    ranges = {name: (0, top) for name, top in most.items()} | {"penalty": (-total, total)}
    marks = Marks(comment=row.get("comment", ""))
    for column, text in row.items():
        if not text or column in ("id", "name", "comment"):
            continue
        if column not in ranges:
            raise ValueError(f"the column {column!r} is not one of {', '.join(ranges)} or comment")
        (low, high), number = ranges[column], text.replace("−", "-").replace(",", ".")
        if not (sheets.NUMBER.fullmatch(number) and low <= float(number) <= high):
            raise ValueError(f"{column} must be a number from {low:g} to {high:g}, not {text!r}")
        marks.points[column] = float(number)
    marks.penalty = abs(marks.points.pop("penalty", 0))  # people write it with either sign
    return marks


def read(path: Path, records: dict[str, Record]) -> dict[str, Marks]:
    """Every student's marks. Anyone who has no row in the file is given an empty one."""
    rows, marks = rows_by_student(path, records), {student: Marks() for student in records}
    for student, (line, row) in rows.items():
        try:
            marks[student] = parse(row, records[student])
        except ValueError as error:
            raise CourseError(f"On line {line} of {path}, {error}.") from None
    if len(rows) < len(records):
        written = [q["name"] for r in records.values() for q in r.questions if "rubric" in q]
        present = [column for _, row in rows.values() for column in row]
        columns = dict.fromkeys(["id", "name", *written, "penalty", "comment", *present])
        table = (
            (rows[student][1] if student in rows else {}) | {"id": record.id, "name": record.name}
            for student, record in records.items()
        )
        saving.write(path, sheets.as_csv(columns, table))
    return marks
