"""From a folder of submissions to a gradebook."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import joblib
import psutil
from tqdm import tqdm

from ... import CourseError
from ..handout import records
from ..lms import enrolment, submissions
from ..sandbox import launchers
from ..sandbox.limits import Limits
from ..sandbox.supervisor import Supervisor
from .gradebook import Grade, Gradebook
from .results import Examiner


def summary(grades: list[Grade], unmatched: dict[str, str]) -> list[str]:
    lines = [
        f"Graded {sum(g.result.status == 'graded' for g in grades)} of {len(grades)} students."
    ]
    for status in "missing", "unreadable", "duplicate":
        if ids := [grade.record.id for grade in grades if grade.result.status == status]:
            lines.append(f"{status.capitalize()}: {', '.join(ids)}")
    if ids := [grade.record.id for grade in grades if grade.result.troubled]:
        lines.append(f"Errors or no answers, so read their notes: {', '.join(ids)}")
    lines += [f"Unmatched: {file!r} ({reason})" for file, reason in unmatched.items()]
    if waiting := sum(len(grade.waiting) for grade in grades):
        lines.append(
            f"Written answers still to mark: {waiting}. Read them in marking.html, put the marks "
            "in marks.csv, and run this again."
        )
    return lines


def grade(
    root: Path, assignment: str, folder: Path, out: Path, limits: Limits, trusted: bool
) -> list[str]:
    """Grade everyone who was given the assignment, and return a summary."""
    if out.resolve().is_relative_to(folder.resolve()):
        raise CourseError("--out must lie outside the submissions' folder, which is never changed.")
    private = [root, folder, out]
    launcher = launchers.choose(private, trusted)
    handed_out, book = records.load(root, assignment), Gradebook(out, assignment)
    files, unmatched = submissions.collect(folder, enrolment.load(root, assignment))
    for student, latest in handed_out.items():
        versions = {notebook.version for file in files[student] for notebook in file.notebooks}
        handed_out[student] = records.worked_from(root, assignment, latest, versions)
    book.read_marks(handed_out)  # a slip in them should stop us now, not at the end
    supervisor = Supervisor(launcher, limits)
    examiner = Examiner(assignment, supervisor, book.store / "runs")
    room = psutil.virtual_memory().available // limits.memory
    workers = joblib.cpu_count() + 1  # a kernel spends part of its start waiting
    with ThreadPoolExecutor(max(1, min(workers, room))) as pool:
        try:
            jobs = {s: pool.submit(examiner.examine, handed_out[s], files[s]) for s in handed_out}
            finished = as_completed(jobs.values())
            for job in tqdm(finished, "Grading", len(jobs), False, disable=None, unit="student"):
                job.result()
        finally:
            supervisor.stopping.set()
            pool.shutdown(cancel_futures=True)
    given = book.read_marks(handed_out)
    grades = [Grade(handed_out[s], jobs[s].result(), given[s]) for s in handed_out]
    return book.write(grades, unmatched) + summary(grades, unmatched)
