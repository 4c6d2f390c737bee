"""Who is in the class, from a system's own export or a plain sheet."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ... import CourseError
from ..sandbox.inside.checking import identifier
from . import sheets
from .naming import words

MOST_STUDENTS = 5000
SAFE_ID = re.compile(r"\w([\w .@+'-]{0,58}\w)?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
CANVAS_EXTRA = re.compile(r"points possible|manual posting.*|muted", re.I)  # rows under its header
IDENTIFIERS = [  # with no column id, the first that a student has to themselves is their id
    *("id", "username", "email address", "email", "e-mail", "id number", "student id"),
    *("orgdefinedid", "org defined id", "sis login id", "sis user id", "integration id"),
]
CANVAS = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
CANVAS += ["Integration ID", "Root Account", "Section"]
MOODLE = ["Identifier", "Full name", "Maximum Grade", "Last modified (grade)", "Feedback comments"]
KEPT = {"canvas": CANVAS, "moodle": MOODLE}


@dataclass
class Student:
    id: str  # names their files, and seeds their data
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # the roster's other identifiers for them
    dropped: bool = False
    row: dict[str, str] = field(default_factory=dict)  # the export's cells that an import needs

    @property
    def identifiers(self) -> list[str]:
        return [self.id, *self.aliases]


@dataclass
class Roster:
    students: dict[str, Student]  # by id in lower case
    system: str = "plain"  # canvas, moodle, blackboard, brightspace, or records if none is stored
    points: dict[str, str] = field(default_factory=dict)  # of each assignment's column in Canvas
    notices: list[str] = field(default_factory=list)  # for the instructor, and never stored

    def index(self) -> dict[str, str]:
        """Each student's key, by every identifier of theirs."""
        return {identifier(i): key for key, s in self.students.items() for i in s.identifiers}


def mailboxes(identifiers: list[str]) -> set[str]:
    return {identifier(each).partition("@")[0] for each in identifiers if "@" in each[1:]}


def settle_aliases(students: Collection[Student]) -> None:
    """Add each e-mail's part before the @, and take away whatever two students share."""
    stated = Counter(i for s in students for i in set(map(identifier, s.identifiers)))
    derived = Counter(box for s in students for box in mailboxes(s.identifiers))
    for student in students:
        boxes = [b for b in mailboxes(student.identifiers) if derived[b] == 1 and not stated[b]]
        own = {identifier(a): a for a in student.aliases if stated[identifier(a)] == 1}
        own.pop(identifier(student.id), None)
        student.aliases = [*own.values(), *sorted(boxes)]


def system_of(row: dict[str, str]) -> str:
    if "id" in row:
        has_settings = any(map(CANVAS_EXTRA.fullmatch, row.values()))
        return "canvas" if has_settings or {"sis login id", "section"} <= row.keys() else "plain"
    if row.keys() & {"end-of-line indicator", "orgdefinedid", "org defined id"}:
        return "brightspace"
    if "username" in row and row.keys() & {"last access", "availability"}:
        return "blackboard"
    is_list = "first name" in row and row.keys() & {"email address", "id number"}
    return "moodle" if is_list or {"identifier", "grade"} <= row.keys() else "plain"


def name_in(row: dict[str, str]) -> str:
    def first(*columns: str) -> str:
        return next((row[column] for column in columns if row.get(column)), "")

    given = first("first name", "firstname", "given name")
    family = first("last name", "lastname", "surname", "family name")
    whole = first("name", "full name", "student name", "student") or f"{given} {family}"
    return " ".join(whole.split())


def is_canvas_extra(row: dict[str, str], system: str, is_last: bool) -> bool:
    """A row of settings, or the test student: in any language the last, with a hash for a login."""
    if not row.get("id"):
        return "id" in row and any(map(CANVAS_EXTRA.fullmatch, row.values()))
    hashed = is_last and re.fullmatch("[0-9a-f]{40}", row.get("sis login id", ""))
    named = sorted(words(name_in(row))) == ["student", "test"]
    return system == "canvas" and bool(named or (hashed and not row.get("sis user id")))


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
    table = sheets.export(path, encoding, [*IDENTIFIERS, "identifier"])
    rows = {n: {sheets.plain_name(c): cell for c, cell in row.items()} for n, row in table.items()}
    first, last = next(iter(rows.values()), {}), max(rows, default=0)
    roster, lines = Roster({}, system_of(first)), dict[str, int]()
    columns = [column for column in IDENTIFIERS if column in first]
    if rows and roster.system == "plain":  # made by hand, so refuse any totals or notes in it
        sheets.read(path, encoding, [*columns, "id"][0])
    for row in rows.values() if roster.system == "brightspace" else ():
        row.update({column: row[column].removeprefix("#") for column in columns})
    holders = Counter(i for row in rows.values() for i in {identifier(row[c]) for c in columns})
    for line, row in rows.items():
        if is_canvas_extra(row, roster.system, line == last):
            if "Points Possible" in row.values():
                roster.points = {c: v for c, v in table[line].items() if re.search(r"\(\d+\)$", c)}
            continue
        own = [row[column] for column in columns if row[column]]
        # Moodle's participant number differs between assignments, so it is the last resort.
        choices = [*own, *re.findall(r"^\w+ \d+$", row.get("identifier", "")), ""]
        usable = (each for each in choices if holders[identifier(each)] < 2 and not fault_in(each))
        student = row["id"] if "id" in row else next(usable, choices[0])
        if fault := fault_in(student):
            raise CourseError(f"Line {line} of {path.name} {fault}.")
        if (earlier := lines.setdefault(identifier(student), line)) != line:
            raise CourseError(f"Lines {earlier} and {line} of {path.name} share the id {student}.")
        kept = {
            c: row[c.lower()] for c in KEPT.get(roster.system, ["Username"]) if c.lower() in row
        }
        kept |= {c: "EX" for c in roster.points if table[line].get(c) == "EX"}  # excused in Canvas
        aliases = [each for each in own if not ROUNDED.fullmatch(each)]
        roster.students[student.casefold()] = Student(student, name_in(row), aliases, row=kept)
    if not 0 < (count := len(roster.students)) <= MOST_STUDENTS:
        raise CourseError(f"{path.name} lists {count:,} students. It needs 1 to {MOST_STUDENTS:,}.")
    settle_aliases(roster.students.values())
    return roster
