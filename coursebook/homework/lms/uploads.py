"""The two files that go home: grades.csv and feedback.zip, as each system imports them."""

import codecs
import html
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from ... import saving
from . import naming, sheets
from .naming import Upload, words
from .rosters import CANVAS, Roster, Student

HOMEWORK = {"homework", "hw", "assignment", "problem", "set", "ps", "pset"}
PLAIN = ["username", "id", "name", "score", "max_score", "comment"]
Sheet = tuple[list[str], list[dict[str, Any]]]


class NoSheet(Exception):
    """Why no grades.csv can be written that is sure to be right."""


@dataclass
class Returned:
    student: Student
    score: float | None  # None until it is fully marked
    maximum: float
    excused: bool
    comment: str
    files: list[str]  # the path of each Submission
    feedback: Callable[[str], bytes]  # as ".html" or ".ipynb"

    def out_of(self, maximum: float) -> float:
        return (self.score or 0.0) / self.maximum * maximum if self.maximum else 0.0


def notice(text: str, returned: list[Returned]) -> list[str]:
    return [f"{text}: {', '.join(each.student.id for each in returned)}"] if returned else []


def maximum_in(cell: str, system: str) -> float:
    number = re.sub(r"[.,](?=.*[.,])|\s", "", cell).replace(",", ".")  # the last mark is decimal
    if not sheets.NUMBER.fullmatch(number) or float(number) <= 0:
        raise NoSheet(
            f"{system} gives this assignment a scale or no points. Give it a maximum in points "
            "there, and give --roster a fresh export."
        )
    return float(number)


def is_titled(title: str, assignment: str) -> bool:
    """Whether a title means 03_wls: "HW 3" and "Weighted least squares" do, but not "Quiz 3"."""
    ours, theirs = words(assignment), [word for word in words(title) if word != "the"]
    topic = [word for word in ours if not word.isdecimal()]
    rest = [word for word in theirs if not word.isdecimal() and word not in HOMEWORK]
    if rest and "".join(topic) in ("".join(rest), "".join(word[0] for word in rest)):
        return True
    number, numbers = ([int(word) for word in each if word.isdecimal()] for each in (ours, theirs))
    fits = not rest or {word[:6] for word in rest} & {word[:6] for word in topic}
    return bool(fits and number and number == numbers and HOMEWORK & set(theirs))


def canvas_column(roster: Roster, assignment: str, column: str | None) -> str | None:
    titles = {name: name.rpartition("(")[0].strip() for name in roster.points}
    titles = {name: title for name, title in titles.items() if "read" not in roster.points[name]}
    if column:
        forms = {name: map(words, (name, t, name.removeprefix(t))) for name, t in titles.items()}
        fits = [name for name in titles if words(column) in forms[name]]
    else:
        fits = [name for name, title in titles.items() if is_titled(title, assignment)]
    if len(fits) > 1 or (column and not fits):
        raise NoSheet(
            f"--column must name one of Canvas's columns: {'; '.join(fits or titles)}. If it is "
            "newer than the roster, give --roster a fresh export."
        )
    return fits[0] if fits else None


def canvas_sheet(
    roster: Roster, assignment: str, ready: list[Returned], column: str | None, notices: list[str]
) -> Sheet:
    if found := canvas_column(roster, assignment, column):
        maximum = maximum_in(roster.points[found], "Canvas")
        notices.append(f"The grades go to Canvas's column {found}, out of {maximum:g}.")
    else:
        if not ready:
            raise NoSheet("nobody is fully marked yet.")
        maximum = max(float(each.maximum) for each in ready)
        notices.append(
            f"No column in the roster is plainly {assignment}, so Canvas will offer to make one. "
            "To fill one that exists, give --roster a fresh export, or name it with --column."
        )
    # Canvas reads these by position, and sets the assignment's points from the second row.
    held = [student.row for student in roster.students.values() if "ID" in student.row]
    leading = [name for name in CANVAS if name == "Section" or all(name in row for row in held)]
    leading = ["Student", *leading] if leading[0] == "ID" else leading
    title = found or assignment
    rows: list[dict[str, Any]] = [{leading[0]: "    Points Possible", title: maximum}]
    excused = [each for each in ready if each.student.row.get(title) == "EX"]
    notices += notice("Left out of grades.csv, since the export shows them as excused", excused)
    for each in (each for each in ready if each not in excused):
        grade = "EX" if each.excused else each.out_of(maximum)
        rows.append({"Student": each.student.name, **each.student.row, title: grade})
    return [*leading, title], rows


def moodle_sheet(ready: list[Returned], notices: list[str]) -> Sheet:
    excused, rows = [each for each in ready if each.excused], []
    notices += notice("Moodle's import cannot excuse. Tick Excluded in its gradebook for", excused)
    for each in (each for each in ready if not each.excused):
        maximum = maximum_in(each.student.row.get("Maximum Grade", ""), "Moodle")
        rows.append({**each.student.row, "Grade": min(each.out_of(maximum), maximum)})
        if comment := html.escape(each.comment, quote=False).replace("\n", "<br>"):
            if sheets.as_cell(comment) != comment:  # a formula to a spreadsheet, but HTML to Moodle
                comment = re.sub("[=+@-]", lambda sign: f"&#{ord(sign[0])};", comment)
            rows[-1]["Feedback comments"] = comment
    columns = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    # Moodle replaces a comment with whatever this column holds, even nothing.
    if any(each.comment and "Feedback comments" in each.student.row for each in ready):
        columns.append("Feedback comments")
    return columns, rows


def plain_row(each: Returned) -> dict[str, Any]:
    student, score = each.student, "EX" if each.excused else each.score
    cells = [student.row.get("Username") or student.id, student.id, student.name, score]
    return dict(zip(PLAIN, [*cells, each.maximum, each.comment], strict=True))


def participant(student: Student) -> str:
    return student.row.get("Identifier", "").rpartition(" ")[2]


def feedback_name(each: Returned, system: str, sent: dict[str, Upload], listed: bool) -> str | None:
    """The name by which the system finds the student. `listed` trusts Moodle's worksheet."""
    own = {path: sent[path] for path in each.files if path in sent}
    if system == "canvas":
        names = [PurePosixPath(path).name for path, upload in own.items() if upload.attachment]
        ends = ".ipynb", ".ipynb.json", ".ipynb.txt", ".zip", ".html"
        usable = (n for end in ends for n in names if n.lower().endswith(end))
        # Canvas takes a name whose last part begins with "link" for a web address, and ignores it.
        return next((name.replace("_link", "_Link") for name in usable), None)
    if system == "moodle":
        people = [(upload.name, upload.user) for upload in own.values()]
        if listed and participant(each.student):
            people.append((each.student.name, participant(each.student)))
        folders = (re.sub(r"[_/\\]", " ", name).lstrip(".") + f"_{user}" for name, user in people)
        return next((f"{folder}_assignsubmission_file_/feedback.html" for folder in folders), None)
    return f"{each.student.id}.html"


def write_zip(path: Path, pages: dict[str, Returned]) -> None:
    """Canvas shows feedback under the submitted file's name, so it must open as that kind."""
    with (
        saving.replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, each in pages.items():
            if (suffix := PurePosixPath(name).suffix.lower()) == ".zip":
                with zipfile.ZipFile(inner := io.BytesIO(), "w") as wrapper:
                    wrapper.writestr("feedback.html", each.feedback(".html"))
                archive.writestr(name, inner.getvalue())
            else:
                archive.writestr(name, each.feedback(suffix))


def write(
    folder: Path,
    roster: Roster,
    assignment: str,
    returned: list[Returned],
    column: str | None = None,
) -> list[str]:
    """Write grades.csv and feedback.zip, and return anything that the instructor should know."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in "grades.csv", "feedback.zip":
        (folder / stale).unlink(missing_ok=True)
    system, returned = roster.system, [each for each in returned if not each.student.dropped]
    waiting = [each for each in returned if each.score is None and not each.excused]
    ready = [each for each in returned if each.score is not None or each.excused]
    notices = notice("Left out of the upload until they are fully marked", waiting)
    named = naming.uploads([path for each in returned for path in each.files], system)
    sent = {path: upload for path, upload in named.items() if upload.system == system}
    if not sent and {upload.system for upload in named.values()} & {"canvas", "moodle"}:
        notices.append("For files that Canvas or Moodle can import, give --roster its own export.")
    numbers = [
        (participant(r.student), sent[p].user) for r in returned for p in r.files if p in sent
    ]
    listed = any(map(participant, roster.students.values()))
    listed = listed and all(ours in ("", theirs) for ours, theirs in numbers)

    marked = [each for each in ready if not each.excused]
    names = [(feedback_name(each, system, sent, listed), each) for each in marked]
    write_zip(folder / "feedback.zip", {name: each for name, each in names if name})
    lost = [each for name, each in names if not name]
    notices += notice("Not in feedback.zip, with no notebook of theirs to attach it to", lost)
    try:
        if system == "moodle" and not listed:
            raise NoSheet("give --roster this assignment's own grading worksheet.")
        if key := {"canvas": "ID", "moodle": "Identifier"}.get(system):
            strangers = [each for each in ready if key not in each.student.row]
            notices += notice("Left out of grades.csv, since the export lacks them", strangers)
            ready = [each for each in ready if key in each.student.row]
        if system == "canvas":
            sheet = canvas_sheet(roster, assignment, ready, column, notices)
        else:
            sheet = moodle_sheet(ready, notices) if key else (PLAIN, list(map(plain_row, ready)))
    except NoSheet as reason:
        return [*notices, f"No grades.csv was written for upload: {reason}"]
    contents = sheets.as_csv(*sheet)  # Canvas takes a byte-order mark for part of the first name
    saving.write(folder / "grades.csv", contents.removeprefix(codecs.BOM_UTF8 if key else b""))
    return notices
