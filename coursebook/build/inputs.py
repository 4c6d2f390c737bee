"""What each product of a build is made from. Files are known by their contents, never their times.

An unchanged build imports little besides this module, so keep its imports light.
"""

import contextlib
import hashlib
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from .. import CourseError, contents

PACKAGE = Path(__file__).parents[1]
NOTEBOOKS = "book/notebooks/"  # among the sources, but written by the build
Files = dict[str, Path]


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def files(base: Path, *names: str, label: str = "") -> Files:
    """The named files and all that are in the named folders, apart from hidden ones and caches."""
    found = {name: base / name for name in names if (base / name).is_file()}
    for name in names:
        for folder, inner, here in os.walk(base / name, followlinks=True):
            inner[:] = [n for n in inner if n[0] != "." and n not in ("__pycache__", "_build")]
            place = Path(name, os.path.relpath(folder, base / name))
            found |= {(place / n).as_posix(): Path(folder, n) for n in here if n[0] != "."}
    return {label + name: path for name, path in found.items()}


def digests(paths: Files, any_line_ending: bool = False) -> dict[str, str]:
    found = {}
    for name, path in paths.items():
        with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
            source = io.BytesIO(file.read().replace(b"\r\n", b"\n")) if any_line_ending else file
            found[name] = hashlib.file_digest(source, "sha256").hexdigest()
    return found


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    return {name for name in {*old, *new} if old.get(name) != new.get(name)}


def software() -> str:
    """A key for Python and the installed packages, whose folders' names hold their versions."""
    return key(sys.version, sorted({p.name for f in sys.path for p in Path(f).glob("*.dist-info")}))


def of_cells(root: Path) -> Files:
    """What a page's code can import or read, and the code that runs it."""
    found = files(root, "lib", "data", *(path.name for path in root.glob("*.py")))
    if data := os.environ.get("COURSE_DATA"):
        if not Path(data).is_dir():
            raise CourseError(f"The data folder {data} does not exist.")
        found |= files(Path(data), ".", label="--data/")
    running = "build/execution.py", "build/claims.py", "kernels.py"
    return found | files(PACKAGE, *running, label="coursebook/")


def of_site(root: Path, also: Iterable[str]) -> Files:
    """All that the site is made from. `also` names what else Sphinx read when it last ran."""
    names = ["_config.yml", "_toc.yml", "_static", "book", "homework", "lectures", *also]
    with contextlib.suppress(Exception):  # a slip in _toc.yml is for the build to report
        names += contents.files(contents.read(root))
    # A page can read a new file that lies beside it, or beside a file that it read before.
    beside = {Path(name).parent for name in names if (root / name).is_file()}
    names += [folder.as_posix() for folder in beside if root in (root / folder).parents]
    found = files(root, "lectures/.stamps", "book/homework/.stamps", *set(names))
    found |= of_cells(root) | files(PACKAGE, ".", label="coursebook/")
    return {name: path for name, path in found.items() if not name.startswith(NOTEBOOKS)}
