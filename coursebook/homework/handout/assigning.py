"""From a roster to a zip for each student, or one for the class."""

from dataclasses import replace
from pathlib import Path

import joblib
from tqdm import tqdm

from ... import CourseError, saving
from ..authoring.masters import Master
from ..lms.rosters import Roster
from . import bundles, handouts, records
from .records import Record

SHARED_FROM = 12  # with fewer students than this, starting workers costs more than it saves


def prepare(
    master: Master, student: str, seed: int, earlier: Record | None, exam: bool = False
) -> Record:
    """A student's record. A reissue keeps their data unless generate.py has changed."""
    if earlier and earlier.generator == master.generator:
        data = earlier.files["data.csv"]
        questions = master.solve(data, may_redraw=False)
    else:
        data, questions = master.draw(seed)
    files = bundles.own_files(master, student, data, questions, exam)
    return Record(student, "", master.stamp, master.generator, files, questions)


def refuse_to_replace(path: Path, secret: bytes, name: str, old: Record | None) -> None:
    """Only a zip that we wrote may be overwritten. One from format 1 has no signature."""
    if not path.exists() or bundles.is_ours(secret, name, found := path.read_bytes()):
        return
    if not old or found != handouts.bundle(old.files):
        raise CourseError(
            f"{path} is not this assignment's handout, so nothing was written. "
            "Choose another folder for --out."
        )


def assign(
    root: Path,
    master: Master,
    roster: Roster,
    out: Path,
    reissue: bool,
    one_bundle: bool = False,
    exam: bool = False,
) -> list[str]:
    """Write the records and then the zips, and return anything that the instructor should know."""
    name, everyone = master.name, list(roster.students.values())
    stored, secret = records.load(root, name), records.secret(root)
    names = {student.id: student.name for student in everyone if not student.dropped}
    earlier = {student: stored.get(student.casefold()) for student in names}
    spelling = {student: old.id if old else student for student, old in earlier.items()}
    dropped = {student.id.casefold() for student in everyone if student.dropped}
    switching = any(old.exam != exam for key, old in stored.items() if key not in dropped)
    if switching and not reissue:
        raise CourseError(
            f"{name} was handed out {'with hints' if exam else 'as an exam'}, so nothing was "
            f"written. {'Leave out' if exam else 'Add'} --exam to keep it so, or add --reissue "
            "to change it for everyone."
        )
    targets = {name: None} if one_bundle else {spelling[s]: old for s, old in earlier.items()}
    for stem, old in targets.items():
        refuse_to_replace(out / f"{stem}.zip", secret, name, old)
    stale = [
        s for s, old in earlier.items() if old and (old.master, old.exam) != (master.stamp, exam)
    ]
    wanted = [student for student, old in earlier.items() if not old] + stale * reissue
    jobs = (
        joblib.delayed(prepare)(
            master, spelling[each], records.seed(secret, name, each), earlier[each], exam
        )
        for each in wanted
    )
    workers = joblib.Parallel(-1 if len(wanted) >= SHARED_FROM else 1, return_as="generator")
    bar = tqdm(workers(jobs), "Assigning", len(wanted), False, disable=None, unit="student")
    fresh, held, notes = dict(zip(wanted, bar, strict=True)), {}, []
    for student, old in earlier.items():
        record = fresh.get(student) or stored[student.casefold()]
        held[student] = replace(record, name=names[student] or (old.name if old else ""))
    if one_bundle:  # it may be refused, so it is made before anything is written
        archive, notebooks = bundles.class_zip(secret, name, everyone, held)
    saving.private_folder(out)
    for record in held.values():
        records.save(root, name, record)
        if not one_bundle:
            saving.write(out / f"{record.id}.zip", bundles.own_zip(secret, name, record))
    if changed := [old.id for s, old in earlier.items() if old and old.version != held[s].version]:
        who = f"These students have new data or questions, and need new zips: {', '.join(changed)}"
        notes.append("The data or questions are new, so post the zip again." if one_bundle else who)
    if stale and not reissue:
        notes.append(
            f"The master has changed since {len(stale)} of these students were given it. They "
            "keep the version that they have. To replace it, add --reissue."
        )
    if switching:
        notes.append(
            "This is now an exam, but the zips that you handed out before have hints."
            if exam
            else "This was an exam, and now HAS HINTS. To undo that, add --exam and --reissue."
        )
    if one_bundle:
        saving.write(out / f"{name}.zip", archive)
        if len(notebooks) > 1:
            notes.append(
                f"Students hold different versions, so the zip has {', '.join(notebooks)}. "
                "Anyone who opens the wrong one is told which is theirs."
            )
    return notes
