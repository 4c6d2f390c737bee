"""Simulated exports and bulk downloads of four learning management systems. Nobody here is real.

The layouts follow Canvas's and Moodle's source, and tools written for Blackboard and Brightspace.
"""

import csv
import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

GIVEN = ["José", "Wei", "Mary Ann", "Zoë", "Dmitri", "Aoife", "Kwame"]
FAMILY = ["Núñez", "Li", "O'Neil", "van der Berg", "Smith-Jones", "Sum"]
DUE = datetime(2027, 2, 3, 21, 14, 9)
COLUMNS = {"Quiz 3 (4400)": "5.00", "Homework 3 (4412)": "50.00"}


@dataclass(frozen=True)
class Person:
    number: int
    given: str
    family: str

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}"

    @property
    def username(self) -> str:
        return f"sim_{self.number}x"

    @property
    def email(self) -> str:
        return f"{self.username}@example.edu"

    @property
    def sis_id(self) -> str:
        return f"00{90000 + self.number}"

    @property
    def canvas_id(self) -> str:
        return str(4400 + self.number)

    def participant(self, assignment: int = 0) -> int:
        return 7300 + 10_000 * assignment + self.number


def people(count: int) -> list[Person]:
    """A class in which no two share a name."""
    return [
        Person(n + 1, GIVEN[n % 7], FAMILY[n % 6] + (f" {n // 42}" if n >= 42 else ""))
        for n in range(count)
    ]


def table(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows(rows)
    return buffer.getvalue()


def canvas_export(
    students: Iterable[Person], columns: Mapping[str, str] = COLUMNS, split_names: bool = False
) -> bytes:
    """`columns` gives each assignment's title and its Points Possible."""
    names = ["LastName", "FirstName"] if split_names else ["Student"]
    leading = [*names, "ID", "SIS User ID", "SIS Login ID", "Section"]
    totals = ["Imported Assignments Current Score"] * 2 + ["Current Score (2027)"]
    gap, blank = [""] * (len(leading) - 1), [""] * (len(columns) + len(totals))

    def row(family: str, given: str, *ids: str) -> list[str]:
        name = [family, given] if split_names else [f"{family}, {given}"]
        return [*name, *ids, "Simulated section", *blank]

    rows = [
        [*leading, *columns, *totals],
        ["", *gap, *["Manual Posting"] * len(columns), *[""] * len(totals)],
        ["    Points Possible", *gap, *columns.values(), *["(read only)"] * len(totals)],
        *(row(p.family, p.given, p.canvas_id, p.sis_id, p.username) for p in students),
        row("Student", "Test", "99999", "", "4c" * 20),
    ]
    return table(rows).encode()


def moodle_worksheet(
    students: Iterable[Person], maximum: str = "100.00", assignment: int = 0
) -> bytes:
    """A `maximum` of several lines is a scale. Each `assignment` has its own numbers."""
    header = ["Identifier", "Full name", "Email address", "Status", "Grade"]
    header += ["Scale" if "\n" in maximum else "Maximum Grade", "Grade can be changed"]
    header += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    rest = ["No submission", "", maximum, "Yes", "-", "-", ""]
    rows = ([f"Participant {p.participant(assignment)}", p.name, p.email, *rest] for p in students)
    return table([header, *rows]).encode("utf-8-sig")


def moodle_participants(students: Iterable[Person]) -> bytes:
    """Every second student has no ID number."""
    header = ["First name", "Last name", "ID number", "Email address", "Groups"]
    rows = ([p.given, p.family, p.sis_id if p.number % 2 else "", p.email, ""] for p in students)
    return table([header, *rows]).encode("utf-8-sig")


def blackboard_export(students: Iterable[Person]) -> bytes:
    """Tab-separated UTF-16, which Blackboard names .xls."""
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    rows = ([p.family, p.given, p.username, p.sis_id, str(DUE), "Yes"] for p in students)
    return table([header, *rows], "\t").encode("utf-16")


def brightspace_export(students: Iterable[Person]) -> bytes:
    header = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    rows = ([f"#{p.sis_id}", f"#{p.username}", p.family, p.given, p.email, "#"] for p in students)
    return table([[*header, "End-of-Line Indicator"], *rows]).encode("utf-8-sig")


def canvas_name(person: Person, file: str, late: bool = False) -> str:
    name = "".join(filter(str.isalnum, person.family + person.given)).lower()
    return f"{name}_{'LATE_' * late}{person.canvas_id}_{880000 + person.number}_{file}"


def moodle_name(person: Person, file: str, joint: str = "_/", assignment: int = 0) -> str:
    """The `joint` is "_/" or "/" where each student has a folder, and "_" where they do not."""
    return f"{person.name}_{person.participant(assignment)}_assignsubmission_file{joint}{file}"


def blackboard_name(person: Person, file: str, when: datetime = DUE) -> str:
    """With no `file`, the receipt's name."""
    ending = f"_{file}" if file else ".txt"
    return f"PSY_612_3_{person.username}_attempt_{when:%Y-%m-%d-%H-%M-%S}{ending}"


def brightspace_name(person: Person, file: str, when: datetime = DUE, joint: str = "/") -> str:
    date = f"{when:%b} {when.day}, {when.year} {when.hour % 12 or 12}{when:%M %p}"
    return f"{201700 + person.number}-58812 - {person.name} - {date}{joint}{file}"


EXPORTS = {
    "canvas": canvas_export,
    "moodle": moodle_worksheet,
    "blackboard": blackboard_export,
    "brightspace": brightspace_export,
}


def download(system: str, work: Iterable[tuple[Person, str, bytes]]) -> dict[str, bytes]:
    """The files of a bulk download, from each uploader, their file's name and its contents."""
    files = {"index.html": b"<p>Simulated</p>"} if system == "brightspace" else {}
    for person, file, contents in work:
        names = {
            "canvas": canvas_name(person, file),
            "moodle": moodle_name(person, file),
            "blackboard": blackboard_name(person, file),
            "brightspace": brightspace_name(person, file),
        }
        files[names[system]] = contents
        if system == "blackboard":
            files[blackboard_name(person, "")] = f"Name: {person.name} (simulated)".encode()
    return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def save(path: Path, files: Mapping[str, bytes]) -> Path:
    """Write a download as a zip if `path` ends in .zip, and otherwise as a folder."""
    targets = {path / name: contents for name, contents in files.items()}
    for target, contents in ({path: zipped(files)} if path.suffix == ".zip" else targets).items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(contents)
    return path
