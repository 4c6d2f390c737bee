"""List the files of a bulk download, zipped or not. Nothing is unpacked onto the disk."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ... import CourseError

MOST_BYTES = 50_000_000
CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")


class Unreadable(Exception):
    """Why a file cannot be graded."""


@dataclass
class File:
    path: str
    source: Path | tuple[zipfile.ZipFile, zipfile.ZipInfo]

    def read(self) -> bytes:
        if isinstance(self.source, Path):
            if self.source.is_symlink() or not self.source.is_file():
                raise Unreadable("it is a link, not a file")
        elif self.source[1].compress_type > zipfile.ZIP_DEFLATED:
            raise Unreadable("the zip is compressed in an unusual way")  # and with no size bound
        at = self.source
        with at.open("rb") if isinstance(at, Path) else at[0].open(at[1]) as file:
            if len(contents := file.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise Unreadable(f"the file is over {MOST_BYTES // 10**6} MB")
        return contents


def is_clutter(path: str) -> bool:
    return any(map(CLUTTER.fullmatch, PurePosixPath(path).parts))


def members(archive: zipfile.ZipFile, prefix: str = "") -> Iterator[File]:
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
            name = name.encode("cp437").decode()
        if not name.endswith("/") and not is_clutter(name):
            yield File(prefix + name, (archive, entry))


def walk(path: Path, held: ExitStack, is_bulk: Callable[[str, list[str]], bool]) -> list[File]:
    """`is_bulk` tells a class's zip from a student's, by its name and those inside it."""
    if not path.is_dir():
        try:
            return list(members(held.enter_context(zipfile.ZipFile(path))))
        except zipfile.BadZipFile:
            raise CourseError(
                f"{path} is not a folder or a whole zip. Download it again."
            ) from None
    files = []
    for each in sorted(path.rglob("*")):
        name = each.relative_to(path).as_posix()
        if is_clutter(name) or (each.is_dir() and not each.is_symlink()):
            continue
        found = [File(name, each)]
        if each.suffix.lower() == ".zip" and each.is_file() and not each.is_symlink():
            # A damaged zip fails in many ways, and is reported when it is read.
            with suppress(Exception), ExitStack() as trial:
                inside = list(members(trial.enter_context(zipfile.ZipFile(each)), f"{name}/"))
                if is_bulk(name, [file.path.removeprefix(f"{name}/") for file in inside]):
                    found = inside
                    held.push(trial.pop_all())
        files += found
    return files
