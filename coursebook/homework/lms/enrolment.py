"""Who has been given an assignment."""

from pathlib import Path

from ..handout import records
from .rosters import Roster, Student


def load(root: Path, assignment: str) -> Roster:
    stored = records.load(root, assignment)
    return Roster({key: Student(record.id, record.name) for key, record in stored.items()})
