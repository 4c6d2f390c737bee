"""An instructor's editable copy of the course."""

import shutil
from pathlib import Path

from . import COURSE, CourseError, course, library
from .homework.authoring import masters

LITTER = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints", "_data")


def copy_course(folder: Path, homework: Path | None) -> None:
    """`homework` is a checkout, or its folder of masters."""
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty, so nothing was written. Name a new folder.")
    sources = {part: course.installed() / part for part in COURSE}
    sources |= {"lib": library.LIB, "data": library.DATA}
    if homework:
        found = masters.folders(homework) or masters.folders(homework.resolve().parent)
        if not found:
            raise CourseError(f"{homework} holds no masters. Give a checkout's homework folder.")
        sources |= {f"homework/{name}": path for name, path in found.items()}
    for part, source in sources.items():
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, folder / part, ignore=LITTER, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(source, folder / part)
