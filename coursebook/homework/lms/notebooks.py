"""Read the notebooks in a file that was handed in, without trusting it."""

import io
import json
import re
import zipfile
from dataclasses import dataclass

from .downloads import File, Unreadable, members

MOST_TEXT, MOST_CELLS, MOST_NOTEBOOKS = 500_000, 1000, 10
KINDS = {"code": "code", "markdown": "markdown", "raw": "markdown"}
TYPED = re.compile(r"""^student *= *(?:"(.*?)"|'(.*?)'|(\d+) *(?:#|\r?$))""", re.M)
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)  # browsers add these as they save
Cells = tuple[tuple[str, str], ...]  # each cell's type and text


@dataclass
class Notebook:
    cells: Cells
    issued_to: str  # the identifier that the student typed, or else the handout's
    assignment: str
    version: str


def parse(contents: bytes) -> Notebook:
    notebook = json.loads(contents)
    cells = tuple(
        (kind, "".join(cell["source"]).encode(errors="replace").decode().strip())
        for cell in notebook["cells"]
        if (kind := KINDS.get(cell["cell_type"]))
    )
    if len(cells) > MOST_CELLS or sum(len(text) for _, text in cells) > MOST_TEXT:
        raise Unreadable(f"it has over {MOST_CELLS:,} cells or {MOST_TEXT:,} characters in them")
    about = notebook.get("metadata", {}).get("homework", {})
    issued_to, assignment, version = (
        str(about.get(k, "")) for k in ("id", "assignment", "version")
    )
    if line := TYPED.search("\n".join(text for kind, text in cells if kind == "code")):
        issued_to = "".join(line.groups("")).strip() or issued_to
    return Notebook(cells, issued_to[:254], assignment[:80], version[:80])


def may_be_work(path: str) -> bool:
    return bool(NOTEBOOK.search(path)) or path.lower().endswith(".zip")


def notebooks_in(file: File) -> list[Notebook]:
    if not (contents := file.read()):
        raise Unreadable("the file is empty")
    if not (
        may_be_work(file.path) or re.match(rb'[^\w{]*\{.*"cell_type"', contents[:100_000], re.S)
    ):
        raise Unreadable("it is not a .ipynb or .zip file")
    if not zipfile.is_zipfile(io.BytesIO(contents)):
        return [parse(contents)]
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        inside = [each for each in members(archive) if NOTEBOOK.search(each.path)]
        if not 0 < len(inside) <= MOST_NOTEBOOKS:
            raise Unreadable(f"the zip holds {len(inside)} notebooks")
        return [parse(each.read()) for each in inside]
