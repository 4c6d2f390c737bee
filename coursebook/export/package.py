"""The students' zip: this copy of the course, ready to install, with nothing private in it."""

import os
import re
from pathlib import Path, PurePosixPath

from .. import PROJECT, CourseError, copying, course, saving
from ..build import building
from ..copying import Files

PRIVATE = re.compile(
    r"(master|generate)\.py|secret|course-records|\.grading|\.env|\.git|.*\.(conflict|kit)"
    r"|(roster.*|marks|grades)\.(csv|xlsx?)",
    re.I,
)
OUTLINE = re.compile(r"^# .*|^\([\w-]+\)=$|(?<=\s)(?::label: |name: )[\w-]+$", re.M)


def private_folders(files: Files) -> tuple[str, ...]:
    """Those that hold a master, or that `assign` or `grade` made, wherever they were put."""
    paths = map(PurePosixPath, files)
    return tuple(
        f"{path.parent}/"
        for path in paths
        if path.name == "master.py" or (path.name == ".gitignore" and files[str(path)] == b"*\n")
    )


def for_students(root: Path) -> Files:
    """A page that is not in _toc.yml keeps only its title and labels, for the links to it."""
    files, shown = copying.course_files(root), {}
    listed, private = {course.name_of(root, p) for p in course.pages(root)}, private_folders(files)
    pages = {name.rpartition(".")[0] for name in files if name.endswith((".md", ".ipynb", ".rst"))}
    pages = {page for page in pages if page.startswith(("book/", "lectures/"))}
    held_back = {page for page in pages - listed if not page.startswith("book/notebooks/")}
    held_back |= {f"book/notebooks/{PurePosixPath(page).name}" for page in held_back}
    included = b"".join(re.findall(rb"\{include\}.*", b"\n".join(files.values())))
    for name, contents in files.items():
        path = PurePosixPath(name)
        if name.startswith(private) or any(map(PRIVATE.fullmatch, path.parts)):
            continue
        if name.rpartition(".")[0] not in held_back or path.name.encode() in included:
            shown[name] = contents
        elif path.suffix == ".md":
            outline = OUTLINE.findall(contents.decode("utf-8-sig").replace("\r\n", "\n"))
            title = [line for line in outline if line.startswith("#")][:1]
            labels = [line for line in outline if not line.startswith("#")]
            shown[name] = ("\n\n".join(title + labels) + "\n").encode()
    return shown


def write(root: Path, path: Path) -> Path:
    if path.suffix != ".zip":
        raise CourseError("--out must name a .zip file.")
    if os.environ.get("COURSE_DATA"):
        raise CourseError("The notebooks need a build on the course's data. Unset COURSE_DATA.")
    modules = {name for name in copying.released() if name.startswith("lib/")}
    lacks_modules = (root / "lib").is_dir() and not all((root / name).exists() for name in modules)
    if lacks_modules and not (root / copying.MEMORY).exists():
        raise CourseError(
            "This copy's lib is too old for the program that goes in the zip. "
            "Run `coursebook upgrade` first."
        )
    building.build(root)  # the notebooks quote numbers, which new data or a new lib can change
    program = {part: course.installed() / part for part in PROJECT}
    program["coursebook"] = Path(copying.__file__).parent
    saving.write(path, copying.zipped(copying.read(program) | for_students(root)))
    return path
