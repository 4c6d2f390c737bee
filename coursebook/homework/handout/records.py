"""The instructor's private record of what was handed out. docs/architecture.md gives the format."""

import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ... import CourseError, saving
from ..authoring.masters import digest
from ..authoring.questions import Key, answer_keys

FOLDER, FORMAT = "course-records", 1


@dataclass
class Record:
    id: str
    name: str
    master: str  # a hash of the whole master, and one of its generator alone
    generator: str
    files: dict[str, str]
    questions: list[Key]
    format: int = FORMAT

    @property
    def cells(self) -> list[NotebookNode]:
        return list(nbformat.reads(self.files[f"{self.id}.ipynb"], 4).cells)

    @property
    def version(self) -> str:
        return str(json.loads(self.files[f"{self.id}.ipynb"])["metadata"]["homework"]["version"])

    @property
    def class_version(self) -> str:
        """The version in a notebook that the class shares, which can say nothing of one's data."""
        return digest(self.generator, *(" ".join(each["answers"]) for each in self.questions))

    @property
    def exam(self) -> bool:
        return "hints.py" not in self.files

    @property
    def answer_names(self) -> list[str]:
        return list(answer_keys(self.questions))


def secret(root: Path) -> bytes:
    """The course secret, made on first use."""
    path = saving.private_folder(root / FOLDER) / "secret"
    if not path.exists() and not assignments(root):
        with path.open("x", encoding="ascii") as file:
            file.write(secrets.token_hex(32) + "\n")
    text = path.read_bytes().strip() if path.exists() else b""
    if not re.fullmatch(rb"[0-9a-f]{64}", text):
        raise CourseError(
            f"The course secret, {path}, is missing or damaged. Restore it from your backup, or "
            f"move {FOLDER} away to begin a new term. Grading does not need it."
        )
    return text


def seed(key: bytes, assignment: str, student: str) -> int:
    return int.from_bytes(hmac.digest(key, f"{assignment}/{student.casefold()}".encode(), "sha256"))


def assignments(root: Path) -> list[str]:
    """The assignments that have been handed out."""
    return sorted({path.parent.name for path in (root / FOLDER).glob("*/*.json")})


def read(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise CourseError(f"{path} was written by a later release. Upgrade to read it.")
        return Record(**stored)
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None


def load(root: Path, assignment: str) -> dict[str, Record]:
    """The records of one assignment, by id in lower case."""
    paths = sorted((root / FOLDER / assignment).glob("[!.]*.json"))
    return {record.id.casefold(): record for record in map(read, paths)}


def replaced(root: Path, assignment: str, student: str) -> list[Record]:
    """A student's earlier records, newest first."""
    paths = (root / FOLDER / assignment / "replaced").glob(f"{student}.version-*.json")
    return list(map(read, sorted(paths, key=lambda path: (len(path.name), path.name))))[::-1]


def worked_from(root: Path, assignment: str, latest: Record, versions: set[str]) -> Record:
    """The newest of a student's records that has one of these versions, or else the latest."""
    if versions & {latest.version, latest.class_version} or not versions:
        return latest
    earlier = replaced(root, assignment, latest.id)
    return next((old for old in earlier if versions & {old.version, old.class_version}), latest)


def save(root: Path, assignment: str, record: Record) -> None:
    """Store a record. The one that it replaces is kept, in the folder `replaced`."""
    path = root / FOLDER / assignment / f"{record.id}.json"
    text = json.dumps(asdict(record), indent=1).encode()
    if path.exists() and (old := path.read_bytes()) != text:
        saving.write(copy := path.parent / "replaced" / path.name, old)
        saving.set_aside(copy, "version")
    saving.write(path, text)
