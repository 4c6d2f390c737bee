"""From a roster to a zip for each student."""

from dataclasses import replace
from pathlib import Path

import joblib
from tqdm import tqdm

from ... import CourseError, saving
from ..authoring.masters import Master
from ..lms.rosters import Roster
from . import handouts, records
from .records import Record

SHARED_FROM = 12  # with fewer students than this, starting workers costs more than it saves


def prepare(master: Master, student: str, seed: int, earlier: Record | None) -> Record:
    """A student's record. A reissue keeps their data unless generate.py has changed."""
    if earlier and earlier.generator == master.generator:
        data = earlier.files["data.csv"]
        questions = master.solve(data, may_redraw=False)
    else:
        data, questions = master.draw(seed)
    files = handouts.files(master, student, data, questions)
    return Record(student, "", master.stamp, master.generator, files, questions)


def assign(root: Path, master: Master, enrolled: Roster, out: Path, reissue: bool) -> list[str]:
    """Write the records and then the zips, and return anything that the instructor should know."""
    roster = {student.id: student.name for student in enrolled.students.values()}
    stored, secret = records.load(root, master.name), records.secret(root)
    ids = {student.casefold() for student in roster}
    for gone in stored.keys() - ids:
        if gone.lstrip("0") in ids - stored.keys():
            raise CourseError(
                f"The roster has {gone.lstrip('0')} where it used to have {gone}. A spreadsheet "
                "may have dropped the zeros. Format that column as text, and put them back."
            )
    earlier = {student: stored.get(student.casefold()) for student in roster}
    spelling = {student: old.id if old else student for student, old in earlier.items()}
    for student, old in earlier.items():
        path = out / f"{spelling[student]}.zip"
        if path.exists() and not (old and path.read_bytes() == handouts.bundle(old.files)):
            raise CourseError(
                f"{path} is not this assignment's handout, so nothing was written. "
                "Choose another folder for --out."
            )
    stale = [student for student, old in earlier.items() if old and old.master != master.stamp]
    wanted = [student for student, old in earlier.items() if not old] + stale * reissue
    jobs = (
        joblib.delayed(prepare)(
            master, spelling[each], records.seed(secret, master.name, each), earlier[each]
        )
        for each in wanted
    )
    workers = joblib.Parallel(-1 if len(wanted) >= SHARED_FROM else 1, return_as="generator")
    bar = tqdm(workers(jobs), "Assigning", len(wanted), False, disable=None, unit="student")
    fresh = dict(zip(wanted, bar, strict=True))
    saving.private_folder(out)
    changed = []
    for student, old in earlier.items():
        record = fresh.get(student) or stored[student.casefold()]
        record = replace(record, name=roster[student] or (old.name if old else ""))
        records.save(root, master.name, record)
        saving.write(out / f"{record.id}.zip", handouts.bundle(record.files))
        if old and old.version != record.version:
            changed.append(record.id)
    if changed:
        return [
            f"These students have new data or questions, and need new zips: {', '.join(changed)}"
        ]
    if stale and not reissue:
        return [
            f"The master has changed since {len(stale)} of these students were given it. They "
            "keep the version that they have. To replace it, add --reissue."
        ]
    return []
