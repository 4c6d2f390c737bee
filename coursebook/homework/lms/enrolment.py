"""Who has been given an assignment. Later exports add to it, and nobody is ever deleted."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ... import CourseError, saving
from ..handout import records
from ..sandbox.inside.checking import identifier
from .naming import words
from .rosters import Roster, Student, mailboxes, settle_aliases

FORMAT, FILE = 2, "class/roster.json"


def as_stored(roster: Roster) -> dict[str, Any]:
    students = [asdict(student) for student in roster.students.values()]
    return {
        "format": FORMAT,
        "system": roster.system,
        "points": roster.points,
        "students": students,
    }


def from_stored(stored: dict[str, Any]) -> Roster:
    students = {each["id"].casefold(): Student(**each) for each in stored["students"]}
    return Roster(students, stored["system"], stored["points"])


def read(path: Path) -> Roster:
    try:
        if (stored := json.loads(path.read_bytes()))["format"] > FORMAT:
            raise CourseError(f"{path} was written by a later release. Upgrade to read it.")
        return from_stored(stored)
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None


def load(root: Path, assignment: str) -> Roster:
    path = root / records.FOLDER / assignment / FILE
    roster = read(path) if path.exists() else Roster({}, "records")
    for key, record in records.load(root, assignment).items():
        roster.students.setdefault(key, Student(record.id, record.name))
    return roster


def save(root: Path, assignment: str, roster: Roster) -> None:
    saving.write(root / records.FOLDER / assignment / FILE, json.dumps(as_stored(roster), indent=1))


def dropped_ids(root: Path) -> set[str]:
    """Whoever was dropped stays out of later assignments, even if an old roster lists them."""
    rosters = map(read, (root / records.FOLDER).glob(f"*/{FILE}"))
    return {key for roster in rosters for key, each in roster.students.items() if each.dropped}


def pairs(fresh: Roster, stored: Roster) -> dict[str, str]:
    """The stored key of each student in the export who is known already."""
    found = {key: key for key in fresh.students if key in stored.students}

    def pair_by(clues: Callable[[Student], Iterable[object]]) -> None:
        holders = defaultdict(set)
        for key in stored.students.keys() - found.values():
            if fresh.system != "canvas" or "ID" not in stored.students[key].row:  # IDs never change
                for clue in clues(stored.students[key]):
                    holders[clue].add(key)
        new = {key: clues(student) for key, student in fresh.students.items() if key not in found}
        links = {(key, old) for key in new for clue in new[key] for old in holders[clue]}
        news, olds = Counter(key for key, _ in links), Counter(old for _, old in links)
        found.update({key: old for key, old in links if news[key] == olds[old] == 1})

    # jo@a.edu and jo@b.edu share "jo", which shows nothing unless they share a name too.
    pair_by(lambda s: set(map(identifier, s.identifiers)) - mailboxes(s.identifiers))
    pair_by(lambda s: [(identifier(i), *sorted(words(s.name))) for i in s.identifiers])
    if fresh.system != stored.system:
        pair_by(lambda s: map(identifier, s.identifiers))
    if fresh.system not in ("plain", stored.system):  # they may share no kind of identifier
        pair_by(lambda s: [tuple(sorted(words(s.name)))] if s.name else [])
    return found


def merged(root: Path, assignment: str, roster: Roster, admit: bool = True) -> Roster:
    """The stored class, brought up to date. Without `admit`, it gains no student."""
    stored = load(root, assignment)
    known, students = pairs(roster, stored), dict(stored.students)
    absent = sorted(stored.students.keys() - known.values())
    new = [key for key in roster.students if key not in known]
    for gone in absent:
        if gone.lstrip("0") in new:
            raise CourseError(
                f"The roster has {gone.lstrip('0')} where it used to have {gone}. A spreadsheet "
                "may have dropped the zeros. Format that column as text, and put them back."
            )
    if any("Identifier" in student.row for student in roster.students.values()):
        students |= {key: replace(students[key], row={}) for key in absent}  # another worksheet's
    boxes = mailboxes(list(roster.index()))  # the export has settled whose these are
    for key, old_key in known.items():
        fresh, old = roster.students[key], students[old_key]
        aliases = [a for a in old.aliases if identifier(a) not in boxes] + fresh.identifiers
        row = old.row | fresh.row if roster.system == "plain" else fresh.row or old.row
        students[old_key] = Student(old.id, fresh.name or old.name, aliases, old.dropped, row)
    left = dropped_ids(root)
    students |= {key: replace(roster.students[key], dropped=key in left) for key in new if admit}
    settle_aliases(students.values())
    latest = stored if roster.system == "plain" and stored.system != "records" else roster
    result = Roster(students, latest.system, latest.points)
    if missing := [students[key].id for key in absent if not students[key].dropped]:
        result.notices.append(
            f"Not on this roster, but still in the class until you drop them: {', '.join(missing)}"
        )
    if new and not admit:
        ids = ", ".join(roster.students[key].id for key in new)
        result.notices.append(f"On this roster, but never given {assignment}: {ids}")
    return result


def drop(root: Path, typed: str, assignments: Iterable[str], undo: bool = False) -> Student:
    """Mark the student who has this identifier as dropped, in each assignment that they have."""
    classes = {assignment: load(root, assignment) for assignment in assignments}
    found = [r.students[key] for r in classes.values() if (key := r.index().get(identifier(typed)))]
    if not found:
        raise CourseError(f"No student has the identifier {typed!r}. Use one from the roster.")
    for assignment, roster in classes.items():
        index = roster.index()
        if key := index.get(identifier(typed)) or index.get(identifier(found[0].id)):
            roster.students[key].dropped = not undo
            save(root, assignment, roster)
    return found[0]
