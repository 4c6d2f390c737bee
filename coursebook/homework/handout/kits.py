"""A kit: the one file, beside a notebook, that carries lib and each student's sealed files.

It is a zip under another suffix, so that it stays whole when Safari unzips the download.
"""

import functools
import hmac
import inspect
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ... import library
from ..lms.rosters import Student
from . import handouts, starting
from .starting import masked, place_of, spelling

ROUNDS = 100_000  # of PBKDF2, for each identifier: paid by the instructor, and by a guesser


@functools.cache
def common_files() -> dict[str, bytes]:
    """The program that opens a kit, and the same lib and data sets that the grader uses."""
    shared = f"import unicodedata\n\n\n{inspect.getsource(starting.identifier)}"
    program = re.sub(r"(?m)^from \.\..*\n", lambda _: shared, inspect.getsource(starting))
    return {
        "__main__.py": program.encode(),
        "lib.zip": handouts.bundle(library.files(), zipfile.ZIP_DEFLATED),
    }


def given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{given} {family}"


def owners(students: Iterable[Student]) -> dict[str, str]:
    """Each student's id, by all that they may type. Whatever could mean two of them means none."""
    by_name, by_identifier = defaultdict(set), defaultdict(set)
    for student in students:
        for text in student.name, given_name_first(student.name):
            by_name[spelling(text)].add(student.id)
        for text in student.identifiers:
            by_identifier[spelling(text)].add(student.id)
    either = by_name | by_identifier
    return {text: ids.pop() for text, ids in either.items() if text and len(ids) == 1}


def spellings(students: list[Student]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for text, owner in owners(students).items():
        found[owner].append(text)
    return {student.id: found[student.id] or [spelling(student.id)] for student in students}


def kit(secret: bytes, parcels: list[tuple[list[str], dict[str, Any]]], rounds: int) -> bytes:
    """Seal each parcel so that any of the spellings beside it opens it."""
    texts = [json.dumps(parcel).encode() for _, parcel in parcels]
    keys = [hmac.digest(secret, b"parcel/" + text, "sha256") for text in texts]
    salt = hmac.digest(secret, b"salt/" + b"".join(sorted(keys)), "sha256").hex()
    sealed = {place_of(k): masked(k, zlib.compress(t)) for k, t in zip(keys, texts, strict=True)}
    opens = {typed: key for key, (each, _) in zip(keys, parcels, strict=True) for typed in each}
    with ThreadPoolExecutor() as pool:  # hashlib lets other threads run
        slow_keys = pool.map(lambda typed: starting.slow_key(typed, salt, rounds), opens)
        for slow, key in zip(slow_keys, opens.values(), strict=True):
            sealed[place_of(slow)] = masked(slow, key)
    lock = {"lock.json": json.dumps({"salt": salt, "rounds": rounds}).encode()}
    return handouts.bundle(common_files() | lock | dict(sorted(sealed.items())))
