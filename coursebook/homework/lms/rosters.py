"""Who is in the class."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ... import CourseError
from . import sheets

MOST_STUDENTS = 5000
SAFE_ID = re.compile(r"\w([\w .@+'-]{0,58}\w)?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
CANVAS_EXTRAS = {"points possible", "manual posting"}  # rows under its gradebook's header


@dataclass
class Student:
    id: str  # names their files, and seeds their data
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # the roster's other identifiers for them
    dropped: bool = False

    @property
    def identifiers(self) -> list[str]:
        return [self.id, *self.aliases]


@dataclass
class Roster:
    students: dict[str, Student]  # by id in lower case
    system: str = "plain"


def name_in(row: dict[str, str]) -> str:
    def first(*columns: str) -> str:
        return next((row[column] for column in columns if row.get(column)), "")

    parts = first("first name", "given name"), first("last name", "surname", "family name")
    return " ".join(
        (first("name", "full name", "student name", "student") or " ".join(parts)).split()
    )


def fault_in(student: str) -> str | None:
    if not student:
        return "has no id"
    if ROUNDED.fullmatch(student):
        return f"has the id {student}, which a spreadsheet has rounded. Format that column as text"
    if not SAFE_ID.fullmatch(student) or WINDOWS_DEVICE.fullmatch(student):
        return (
            f"has the id {student[:80]!r}, which cannot name a file. Use up to 60 letters and "
            "digits, with any of . @ + - _ between them"
        )
    return None


def read(path: Path, encoding: str | None = None) -> Roster:
    roster, lines = {}, dict[str, int]()
    for line, row in sheets.read(path, encoding).items():
        student = row["id"]
        if not student and CANVAS_EXTRAS & {cell.lower() for cell in row.values()}:
            continue
        if fault := fault_in(student):
            raise CourseError(f"Line {line} of {path.name} {fault}.")
        if (earlier := lines.setdefault(student.casefold(), line)) != line:
            raise CourseError(f"Lines {earlier} and {line} of {path.name} share the id {student}.")
        roster[student.casefold()] = Student(student, name_in(row))
    if not 0 < len(roster) <= MOST_STUDENTS:
        raise CourseError(
            f"{path.name} lists {len(roster):,} students. It needs 1 to {MOST_STUDENTS:,}."
        )
    return Roster(roster)
