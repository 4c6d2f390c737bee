"""Hand out the lectures' notebooks, and start JupyterLab to run them in."""

import contextlib
import os
import subprocess
import sys
import zlib
from pathlib import Path

from .. import CourseError, course
from ..build import building, inputs
from . import working_copies


def notebook_of(root: Path, lecture: Path) -> Path:
    return root / inputs.NOTEBOOKS / f"{lecture.stem}.ipynb"


def fingerprints(lecture: Path) -> list[list[int]]:
    """One for each paragraph. The brackets take lines of their own, so git merges neighbours."""
    paragraphs = lecture.read_text(encoding="utf-8-sig").split("\n\n")
    return [[zlib.crc32(paragraph.encode())] for paragraph in paragraphs]


def is_current(root: Path, lecture: Path) -> bool:
    notebook = working_copies.read(notebook_of(root, lecture))
    return notebook is not None and notebook.metadata.get("made_from") == fingerprints(lecture)


def refresh(root: Path) -> None:
    """Build if a lecture is newer than its notebook. A student's copy comes with them current."""
    from ..build import twins

    twins.sync(root)
    if not all(is_current(root, lecture) for lecture in course.lectures(root)):
        if os.environ.get("COURSE_DATA"):
            raise CourseError("The notebooks need a build on the course's data. Unset COURSE_DATA.")
        print("A lecture has changed since its notebook was made, so the book is built first.")
        sys.path.insert(0, str(root))
        building.build(root)


def copy_lectures(root: Path, folder: Path) -> list[str]:
    """Bring the folder's copies up to date, and return what to tell their owner."""
    if folder.resolve() in ((root / "lectures").resolve(), (root / inputs.NOTEBOOKS).resolve()):
        raise CourseError("Working copies cannot share the lectures' folder. Name another.")
    if root.name != "_course":  # inside an installed package, nothing is edited
        refresh(root)
    news, added = [], 0
    for source in (notebook_of(root, lecture) for lecture in course.lectures(root)):
        if not (notebook := working_copies.read(source)):
            raise CourseError(f"{source} is missing. Run `coursebook build`, and install again.")
        path = folder / source.name
        added += not os.path.lexists(path)
        news.append(working_copies.hand_out(working_copies.for_readers(notebook), path))
    return [*filter(None, news), f"New working copies in {folder.resolve()}: {added}"]


def launch(root: Path, folder: Path, options: list[str]) -> int:
    """Run JupyterLab until it stops. Its kernels use this Python, and this course's lib."""
    settings = {"JUPYTER_PREFER_ENV_PATH": "1", "PYTHONPATH": str(root)}
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    with subprocess.Popen([*command, *options], env=os.environ | settings) as server:
        while server.returncode is None:
            with contextlib.suppress(KeyboardInterrupt):  # JupyterLab asks before it stops
                server.wait()
    return server.returncode
