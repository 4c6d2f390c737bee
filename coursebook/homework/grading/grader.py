"""From the class's submissions to a gradebook."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import joblib
import psutil
from tqdm import tqdm

from ... import CourseError
from ..authoring import masters
from ..handout import records
from ..handout.records import Record
from ..lms import enrolment, submissions
from ..sandbox import launchers
from ..sandbox.limits import Limits
from ..sandbox.supervisor import Supervisor
from . import history
from .gradebook import Gradebook
from .results import Examiner, Result
from .scores import Grade


def summary(grades: list[Grade], unmatched: dict[str, str], out: Path) -> list[str]:
    lines = [
        f"Graded {sum(g.result.status == 'graded' for g in grades)} of {len(grades)} students."
    ]
    for status in "missing", "unreadable", "duplicate":
        if ids := [grade.record.id for grade in grades if grade.result.status == status]:
            lines.append(f"{status.capitalize()}: {', '.join(ids)}")
    if ids := [grade.record.id for grade in grades if grade.result.troubled]:
        lines.append(f"Errors or no answers, so read their notes: {', '.join(ids)}")
    if ids := [grade.record.id for grade in grades if grade.result.asides]:
        lines.append(
            f"Their notebook bears another's identifier, so read their notes: {', '.join(ids)}"
        )
    lines += [f"Unmatched: {file!r} ({reason})" for file, reason in unmatched.items()]
    if ids := [grade.record.id for grade in grades if grade.held]:
        lines.append(
            f"No 0 is uploaded for these until you give a mark. Read their notes: {', '.join(ids)}"
        )
    if ids := [grade.record.id for grade in grades if grade.stale]:
        lines.append(f"An answer has changed since you marked it, so mark again: {', '.join(ids)}")
    if waiting := sum(len(grade.waiting) for grade in grades):
        lines.append(f'Written answers still to mark: {waiting}. Run: coursebook mark "{out}"')
    return lines


def master_notice(root: Path, assignment: str, handed_out: list[Record]) -> list[str]:
    """Grading goes by the records, so an edit to the master does nothing until it is reissued."""
    if not (folder := masters.folders(root).get(assignment)):
        return []
    try:
        stamp = masters.Master(folder).stamp
    except (CourseError, OSError):  # it is half edited, which must not stop the grading
        stamp = ""
    if not (count := sum(record.master != stamp for record in handed_out)):
        return []
    return [
        f"The master has changed since {count} of these students were given it. They are graded "
        "on the version that they have. To apply the change, run assign with --reissue."
    ]


def grade(
    root: Path,
    assignment: str,
    download: Path,
    out: Path,
    limits: Limits,
    trusted: bool,
    column: str | None = None,
) -> list[str]:
    """Grade everyone who was given the assignment and is not dropped, and return a summary."""
    if out.resolve().is_relative_to(download.resolve()):
        raise CourseError("--out must lie outside the submissions' folder, which is never changed.")
    launcher = launchers.choose([root, download, out], trusted)
    roster, book = enrolment.load(root, assignment), Gradebook(out, assignment)
    dropped = [key for key, student in roster.students.items() if student.dropped]
    handed_out = {s: r for s, r in records.load(root, assignment).items() if s not in dropped}
    notices = master_notice(root, assignment, list(handed_out.values()))
    files, unmatched, doubtful = found = submissions.collect(download, roster)
    kept = history.carry_over(book.store / "handed-in.json", download, found)
    if ids := [handed_out[student].id for student in kept if student in handed_out]:
        notices.append(f"Graded on their files from an earlier download: {', '.join(ids)}")
    seen = history.ever_handed_in(root, assignment, found)
    if ids := [roster.students[student].id for student in dropped if files[student]]:
        notices.append(f"Dropped, so their files were not graded: {', '.join(ids)}")
    for student, latest in handed_out.items():
        versions = {notebook.version for file in files[student] for notebook in file.notebooks}
        handed_out[student] = records.worked_from(root, assignment, latest, versions)
    book.read_marks(handed_out, dropped)  # a slip in them should stop us now, not at the end
    supervisor = Supervisor(launcher, limits)
    examiner = Examiner(assignment, roster, supervisor, book.store / "runs")

    def examine(student: str) -> Result:
        record = handed_out[student]
        if not files[student] and student in doubtful:
            return Result("missing", doubt="an unmatched file may be theirs")
        if not files[student] and student in seen:
            return Result("missing", doubt="an earlier download had work of theirs")
        earlier = records.replaced(root, assignment, record.id)
        return examiner.examine(record, earlier, files[student])

    room = psutil.virtual_memory().available // limits.memory
    workers = joblib.cpu_count() + 1  # a kernel spends part of its start waiting
    with ThreadPoolExecutor(max(1, min(workers, room))) as pool:
        try:
            jobs = {s: pool.submit(examine, s) for s in handed_out}
            finished = as_completed(jobs.values())
            for job in tqdm(finished, "Grading", len(jobs), False, disable=None, unit="student"):
                job.result()
        finally:
            supervisor.stopping.set()
            pool.shutdown(cancel_futures=True)
    given = book.read_marks(handed_out, dropped)
    grades = [Grade(handed_out[s], jobs[s].result(), given[s]) for s in handed_out]
    published = book.write(grades, unmatched, roster, column)
    return summary(book.grades(), unmatched, out) + notices + published
