"""Record the outputs that nbval expects."""

import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .. import CourseError, course
from . import building, claims, twins

PICTURE = re.compile(r"base64,[A-Za-z0-9+/=]+")  # tests/snapshots/pictures.cfg says the same


def snapshot_path(root: Path, page: Path) -> Path:
    folder = "" if page.parent.name == "lectures" else page.parent.name
    return root / "tests" / "snapshots" / folder / f"{page.stem}.ipynb"


def without_pictures(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = str(number)
        for output in cell.outputs:
            data = output.get("data", {})
            if "image/png" in data:
                data["image/png"] = ""
            if "text/html" in data:
                data["text/html"] = PICTURE.sub("base64,PICTURE", data["text/html"])
            if output.output_type == "error":
                output.traceback = []
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL})


def record(root: Path) -> list[Path]:
    """Write each page's snapshot, delete those of pages that are gone, and return the changes."""
    if os.environ.get("COURSE_DATA"):
        raise CourseError("Snapshots are of the course's own data. Unset COURSE_DATA first.")
    executor, texts = building.execute(root), {}
    for page in course.code_pages(root):
        cells = executor.result(page)
        if failed := claims.failures(root, page, cells):
            raise CourseError("\n".join(f"This no longer holds, in {each}" for each in failed))
        texts[snapshot_path(root, page)] = nbformat.writes(without_pictures(cells)) + "\n"
    changed = sorted(set((root / "tests" / "snapshots").rglob("*.ipynb")) - set(texts))
    for path in changed:
        path.unlink()
    for path, text in texts.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            changed.append(path)
    return changed
