"""Say whose each file in a download is. The uploader decides, wherever a system names one."""

import os
import re
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..handout import kits
from ..handout.starting import spelling
from ..sandbox.inside.checking import identifier
from . import downloads, naming
from .downloads import File, Unreadable
from .naming import Upload, words
from .notebooks import NOTEBOOK, Cells, Notebook, may_be_work, notebooks_in
from .rosters import Roster

__all__ = ["Cells", "Collected", "Notebook", "Submission", "collect"]
COPY_SUFFIX = re.compile(r"^copy of |(-\d| ?\(\d+\)|-copy\d*| - copy| copy)$", re.I)
NOT_WORK = re.compile(r"index\.html|Grades-.*\.csv")  # Brightspace's list, and Moodle's worksheet
SYSTEM_ID = {"canvas": "ID", "moodle": "Identifier", "blackboard": "Username"}


@dataclass
class Submission:
    """One file. `notebooks` is empty if it has a `fault`."""

    path: str
    notebooks: list[Notebook] = field(default_factory=list)
    fault: str = ""
    notes: list[str] = field(default_factory=list)
    upload: Upload | None = None


class Collected(NamedTuple):
    files: dict[str, list[Submission]]  # by student
    unmatched: dict[str, str]  # why each of the other files matched nobody
    doubtful: set[str]  # students who have no file, but may have sent one of those


def read(file: File, upload: Upload | None) -> Submission:
    submission = Submission(file.path, upload=upload)
    try:
        submission.notebooks = notebooks_in(file)
    except Unreadable as error:
        submission.fault = str(error)
    except Exception:  # damaged JSON and zips fail in many ways
        submission.fault = "the file is corrupt"
    return submission


class Matcher:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.index, self.by_name = roster, roster.index(), defaultdict(set)
        self.typed = kits.owners(roster.students.values())
        self.numbers = {}  # each student's key, by what the roster's own system calls them
        for key, student in roster.students.items():
            parts = words(student.name)
            for turn in range(len(parts)):  # "Jane Doe" is also Canvas's "doejane"
                self.by_name["".join(parts[turn:] + parts[:turn])].add(key)
            if number := student.row.get(SYSTEM_ID.get(roster.system, "")):
                self.numbers[identifier(number).removeprefix("participant ")] = key

    def known(self, *names: str) -> set[str]:
        """The owner of the first of these that is an identifier."""
        return next(({self.index[i]} for i in map(identifier, names) if i in self.index), set())

    def named_in(self, file: str) -> set[str]:
        path = PurePosixPath(NOTEBOOK.sub(".ipynb", file))
        return self.known(path.stem, COPY_SUFFIX.sub("", path.stem), *path.parts[-2::-1])

    def namesakes(self, upload: Upload) -> set[str]:
        return self.by_name.get("".join(words(upload.name)), set())

    def is_bulk(self, name: str, inside: list[str]) -> bool:
        if naming.uploads([name], "") or self.known(PurePosixPath(name).stem):
            return False
        students = set[str]().union(*map(self.named_in, inside))
        return len(students) > 1 or bool(naming.uploads(inside, ""))

    def uploaders(self, uploads: list[Upload]) -> dict[tuple[str, str], set[str]]:
        """The students whom each of the download's uploaders could be."""
        people = {(upload.system, upload.user): upload for upload in uploads}
        numbers, found = self.numbers, {}
        if self.roster.system == "moodle":  # another assignment's worksheet has other numbers
            listed = [(numbers[u.user], self.namesakes(u)) for u in uploads if u.user in numbers]
            if not listed or any(keys and key not in keys for key, keys in listed):
                numbers = {}
        title = os.path.commonprefix([user for system, user in people if system == "blackboard"])
        for (system, user), upload in people.items():
            logins = [user if system == "canvas" else upload.login]
            if system == "blackboard":  # a title and a username may both hold underscores
                cuts = [cut.end() for cut in re.finditer("_", user)]
                logins = [user[cut:] for cut in [c for c in cuts if c <= len(title)] or cuts]
            own = numbers if system == self.roster.system else {}
            sure = [own[i] for i in map(identifier, [*logins, user]) if i in own]
            by_id, by_name = self.known(*logins), self.namesakes(upload)
            likely = (by_id & by_name or by_name or by_id).difference(own.values())
            found[system, user] = set(sure[:1]) or likely
        return found

    def claimed(self, files: list[Submission]) -> set[str]:
        """Whose these files say that they are, by the notebooks' identifiers or else by name."""
        typed = (self.typed.get(spelling(n.issued_to)) for file in files for n in file.notebooks)
        named = (self.named_in(file.upload.file) for file in files if file.upload)
        return {each.casefold() for each in typed if each} or set[str]().union(*named)

    def is_called(self, key: str, upload: Upload) -> bool:
        """Whether the roster and the system differ at most by a middle name or the like."""
        ours, theirs = set(words(self.roster.students[key].name)), set(words(upload.name))
        return len(ours & theirs) == min(len(ours), len(theirs)) > 1


def latest_attempt(files: list[Submission]) -> list[Submission]:
    """Leave out the other attempts than the latest that holds a notebook."""
    times = [file.upload.time if file.upload and file.upload.when else None for file in files]
    usable = [time for time, file in zip(times, files, strict=True) if time and file.notebooks]
    if not usable or (count := len(set(filter(None, times)))) == 1:
        return files
    kept = [file for time, file in zip(times, files, strict=True) if time in (None, max(usable))]
    when = f"{max(usable):%Y-%m-%d %H:%M}"
    kept[0].notes.append(f"of {count} attempts, the latest with a notebook counts ({when})")
    return kept


def collect(path: Path, roster: Roster) -> Collected:
    matcher, groups = Matcher(roster), defaultdict(list)
    with ExitStack() as held:
        files = downloads.walk(path, held, matcher.is_bulk)
        paths = [f.path for f in files if not matcher.known(f.path.rpartition(".")[0])]
        uploads = naming.uploads(paths, roster.system)
        for file in files:
            upload = uploads.get(file.path)
            if upload.file if upload else not NOT_WORK.fullmatch(PurePosixPath(file.path).name):
                person = (upload.system, upload.user) if upload else ("", file.path)
                groups[person].append(read(file, upload))
    owners = matcher.uploaders(list(uploads.values()))
    # Records with no stored roster may hold nothing that the system's names can be checked against.
    can_check = any(owners.values()) or (matcher.by_name and any(u.name for u in uploads.values()))
    for person, group in groups.items():
        upload = group[0].upload
        if not upload:
            owners[person] = matcher.named_in(group[0].path) or matcher.claimed(group)
        elif len(owners[person]) > 1:
            owners[person] = owners[person] & matcher.claimed(group) or owners[person]
        elif not owners[person]:
            hidden = upload.name == "Participant" and not matcher.numbers
            if hidden or (roster.system == "records" and not can_check):
                owners[person] = matcher.claimed(group)
                group[0].notes.append("the roster does not show who uploaded this")
            elif not matcher.numbers:
                owners[person] = {k for k in matcher.claimed(group) if matcher.is_called(k, upload)}
    senders = Counter((system, *keys) for (system, _), keys in owners.items())
    matched, unmatched = {key: list[Submission]() for key in roster.students}, dict[str, str]()
    strays = []  # for each unmatched piece of work, the students whom it points to
    for (system, user), group in groups.items():
        keys, upload = sorted(owners[system, user]), group[0].upload
        if not keys and upload and upload.name in ("studenttest", "teststudent"):  # Canvas's
            continue
        if len(keys) > 1:
            reason = f"it could belong to {' or '.join(keys)}"
        elif not keys and system:
            reason = "its uploader is not on the roster. Give --roster the system's latest export"
        elif not keys:
            reason = "it names no student who was given this assignment"
        elif system not in ("", "blackboard") and senders[system, keys[0]] > 1:
            reason = f"more than one uploader could be {keys[0]}"
        else:
            matched[keys[0]] += group
            continue
        unmatched |= {file.path: "; ".join(filter(None, [reason, file.fault])) for file in group}
        is_outsider = not keys and system == roster.system == "canvas"  # whose IDs never change
        if not is_outsider and (system or any(f.notebooks or may_be_work(f.path) for f in group)):
            strays.append(set(keys) or matcher.claimed(group))
    absent = {key for key, files in matched.items() if not files}
    doubtful = set[str]().union(*(keys & absent or absent for keys in strays))
    return Collected({k: latest_attempt(f) for k, f in matched.items()}, unmatched, doubtful)
