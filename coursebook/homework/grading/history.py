"""What earlier downloads held, so that one with only the late work costs nobody their score."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ... import saving
from ..handout import records
from ..lms.naming import Upload
from ..lms.submissions import Collected, Notebook, Submission


def restored(stored: Any) -> Submission:
    notebooks = [
        Notebook(**each | {"cells": tuple(map(tuple, each["cells"]))})
        for each in stored["notebooks"]
    ]
    upload = stored["upload"] and Upload(**stored["upload"])
    return Submission(**stored | {"notebooks": notebooks, "upload": upload})


def newest(files: list[Submission]) -> int:
    """A number that grows with the time of upload, or 0 where the files' names do not tell."""
    uploads = [file.upload for file in files if file.upload]
    return max((u.time.value if u.time else int(u.attachment or 0) for u in uploads), default=0)


def is_older(now: list[Submission], before: list[Submission]) -> bool:
    """Whether this is an earlier attempt, and not the same one with a duplicate taken out."""
    shared = any(file.notebooks == old.notebooks for file in now for old in before)
    return not shared and 0 < newest(now) < newest(before)


def carry_over(path: Path, download: Path, found: Collected) -> list[str]:
    """Give students the files that they had before, unless they have newer ones. Returns who."""
    stored = json.loads(path.read_bytes()) if path.exists() else {"work": {}, "doubtful": []}
    present = [file for files in found.files.values() for file in files if file.notebooks]
    sources, kept = dict.fromkeys(found.files, here := str(download.resolve())), []

    def has_moved(old: Submission, source: str) -> bool:
        """Whether it is now another student's, by a better roster or by being renamed."""
        same = (file for file in present if file.notebooks == old.notebooks)
        return any(file.path == old.path or (source == here and not file.upload) for file in same)

    for student, now in found.files.items():
        source, files = stored["work"].get(student, (here, []))
        before = list(map(restored, files))
        if not any(file.notebooks for file in now):
            before = [file for file in before if not has_moved(file, source)]
        elif source == here or not is_older(now, before):
            continue
        if any(file.notebooks for file in before) or (before and not now):
            faulty = [file for file in now if file.fault and file not in before]
            found.files[student], sources[student] = before + faulty, source
            kept.append(student)
    if kept:  # this download is not the whole class's, so it settles no earlier doubt
        found.doubtful.update(stored["doubtful"])
    work = {s: (sources[s], list(map(asdict, files))) for s, files in found.files.items()}
    saving.write(path, json.dumps({"work": work, "doubtful": sorted(found.doubtful)}))
    return kept


def ever_handed_in(root: Path, assignment: str, found: Collected) -> set[str]:
    """Whose work has been seen, whichever folder it was graded into."""
    path = root / records.FOLDER / assignment / "class" / "handed-in.json"
    seen = {student for student, files in found.files.items() if files}
    seen.update(json.loads(path.read_bytes()) if path.exists() else [])
    saving.write(path, json.dumps(sorted(seen)))
    return seen
