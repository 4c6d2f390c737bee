"""An instructor's editable copy of the course, which remembers the release that it came from."""

import zipfile
from pathlib import Path

from . import COURSE, CourseError, course, saving
from .homework.authoring import masters
from .homework.handout import handouts

Files = dict[str, bytes]  # by their path in a course
LITTER = {"__pycache__", ".ipynb_checkpoints", ".DS_Store", "_data", "_course"}
# The masters are remembered apart, so that they stay as private as their folder.
MEMORY, MASTERS_MEMORY = ".release.zip", "homework/.release.zip"


def read(sources: dict[str, Path]) -> Files:
    """The files at or under each of these places."""
    return {
        Path(part, path.relative_to(source)).as_posix(): path.read_bytes()
        for part, source in sources.items()
        for path in [source, *sorted(source.rglob("*"))]
        if path.is_file() and LITTER.isdisjoint(path.relative_to(source).parts)
    }


def course_files(root: Path) -> Files:
    return read({part: root / part for part in [*COURSE, "lib", "data"]})


def released() -> Files:
    """The course that came with this package."""
    lib = Path(__file__).parents[1] / "lib"
    return course_files(course.installed()) | read({"lib": lib, "data": lib / "_data"})


def masters_in(homework: Path) -> Files:
    """`homework` is a checkout, or its folder of masters."""
    found = masters.folders(homework) or masters.folders(homework.resolve().parent)
    if not found:
        raise CourseError(f"{homework} holds no masters. Give a checkout's homework folder.")
    return read({f"homework/{name}": path for name, path in found.items()})


def zipped(files: Files) -> bytes:
    return handouts.bundle(dict(sorted(files.items())), zipfile.ZIP_DEFLATED)


def releases(homework: Path | None) -> dict[str, Files]:
    """What a copy takes, by the file in which it is remembered."""
    return {MEMORY: released()} | ({MASTERS_MEMORY: masters_in(homework)} if homework else {})


def copy_course(folder: Path, homework: Path | None) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty, so nothing was written. Name a new folder.")
    for memory, files in releases(homework).items():
        for name, contents in (files | {memory: zipped(files)}).items():
            saving.write(folder / name, contents)
