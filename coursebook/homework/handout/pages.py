"""Each assignment's page on the website, and its practice bundle.

They are committed under book/homework, so that the book builds where the masters are absent.
Only the site's copy of a bundle carries lib. The key of what they were made from is the name of an
empty file in book/homework/.stamps, where it cannot cause a merge conflict.
"""

import re
from fnmatch import fnmatch
from pathlib import Path

from nbformat import NotebookNode

from ... import saving
from ...build import inputs
from ..authoring import masters
from . import handouts, practice

NOTICE = "<!-- Made from the master, so do not edit. -->"
MAKERS = ["authoring/masters.py", "authoring/questions.py", "sandbox/inside/checking.py"]
MAKERS += [
    f"handout/{name}.py" for name in ("handouts", "openings", "pages", "practice", "practising")
]
DRAWS_ONLY = re.compile(r"lib/report/(?!apa/)")  # so no answer depends on it


def stamp(root: Path, name: str) -> Path:
    """The same on every computer. It covers the page and the bundle too, so damage is noticed."""
    made = f"book/homework/{name}.md", f"book/homework/{name}.zip"
    files = inputs.files(root, f"homework/{name}/master.py", f"homework/{name}/generate.py")
    code = "".join(path.read_text(encoding="utf-8") for path in files.values())
    for file, path in inputs.files(root, "lib", "data").items():
        is_code = file.startswith("lib/") and path.suffix == ".py" and not DRAWS_ONLY.match(file)
        if is_code or re.search(rf"""["'/]{re.escape(path.stem)}(\.\w+)?["']""", code):
            files[file] = path
    files |= inputs.files(root, *made) | inputs.files(inputs.PACKAGE / "homework", *MAKERS)
    key = inputs.key(inputs.digests(files, any_line_ending=True))
    return root / "book" / "homework" / ".stamps" / f"{name}.{key}"


def page(master: masters.Master, notebook: NotebookNode) -> str:
    first, *rest = (
        cell.source if cell.cell_type == "markdown" else f"```python\n{cell.source}\n```"
        for cell in notebook.cells
        if not practice.is_for_running(cell)
    )
    if number := re.match(r"\d+", master.name):
        first = re.sub("^# ", f"# Homework {int(number[0])}. ", first)
    offer = (
        ":::{admonition} Practise\n:class: tip\n"
        f"{{download}}`Download a practice bundle <{master.name}.zip>`, unzip it, and open the "
        "notebook in JupyterLab or Colab. It has its own simulated data, tells you whether your "
        "answers are right, and gives you a score and a model write-up. If you are taking a course "
        "for credit, use the bundle from your instructor, which has other data.\n:::"
    )
    return "\n\n".join([NOTICE, first, offer, *rest]) + "\n"


def outdated(root: Path) -> list[masters.Master]:
    """The masters that _toc.yml gives a page, and whose page is missing or out of date."""
    contents = (root / "_toc.yml").read_text(encoding="utf-8")
    globs = re.findall(r"""glob: *["']?([^\s"']+)""", contents)
    return [
        masters.Master(folder)
        for name, folder in masters.folders(root).items()
        if (page := f"book/homework/{name}") in contents or any(fnmatch(page, g) for g in globs)
        if not stamp(root, name).exists()
    ]


def refresh(root: Path) -> None:
    for master in outdated(root):
        print(f"Making the page and practice bundle of {master.name}")
        (notebook, files), folder = practice.files(master), root / "book" / "homework"
        saving.write(folder / f"{master.name}.zip", handouts.bundle(files))
        saving.write(folder / f"{master.name}.md", page(master, notebook))
        for old in folder.glob(".stamps/*"):
            if old.stem == master.name:
                old.unlink()
        saving.write(stamp(root, master.name), "")


def add_kits(root: Path, site: Path) -> None:
    for bundle in (root / "book" / "homework").glob("*.zip"):
        for copy in site.glob(f"_downloads/*/{bundle.name}"):
            saving.write(copy, practice.with_kit(bundle))
