"""Read a page as a notebook, with Jupyter Book's settings for execution worked into its cells.

Each cell then says all that decides its result, so the cache has nothing else to look up.
"""

import os
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
from jupytext.myst import myst_to_notebook
from nbformat import NotebookNode

from .. import CourseError, contents, course
from . import prose

# Each setting's name under `execute:` in _config.yml, and under `mystnb:` at the top of a page.
SETTINGS = {
    "execute_notebooks": "execution_mode",
    "exclude_patterns": "execution_excludepatterns",
    "timeout": "execution_timeout",
    "allow_errors": "execution_allow_errors",
    "run_in_temp": "execution_in_temp",
    "stderr_output": "output_stderr",
}
WISHES = {"timeout", "allow_errors", "run_in_temp", "stderr_output"}  # what execution.py heeds
HIDES_WARNINGS = {"remove-stderr", "remove-output", "remove-cell"}


def as_cell(block: re.Match[str]) -> str:
    """Write any fenced cell, and an {eval} block, in the one way that jupytext knows."""
    fence = "`" * max(3, len(block[1]))
    if block[3].startswith("{eval}"):
        return f"{fence}{{code-cell}}\n:tags: [remove-input]\n{block[3][6:].strip()}\n{fence}"
    if block[3].startswith("{code-cell}"):
        return f"{fence}{{code-cell}}\n{block[4]}{fence}"
    return block[0]


def parse(page: Path) -> NotebookNode:
    text = page.read_text(encoding="utf-8-sig")
    try:
        if page.suffix == ".ipynb":
            return nbformat.reads(text, 4)
        return myst_to_notebook(course.FENCED.sub(as_cell, text), add_source_map=True)
    except Exception as error:
        raise CourseError(f"Cannot read {page.parent.name}/{page.name}: {error}") from None


def settings_for(page: Path, notebook: NotebookNode) -> dict[str, Any]:
    """A page's own settings, over those of the book."""
    found = [folder for folder in page.parents if (folder / "_config.yml").is_file()]
    book = contents.settings(found[0]) if found else {}
    sphinx = (book.get("sphinx") or {}).get("config") or {}
    settings = dict(book.get("execute") or {})
    settings |= {
        name: sphinx[f"nb_{key}"] for name, key in SETTINGS.items() if f"nb_{key}" in sphinx
    }
    if settings.get("execute_notebooks") in ("off", False) and page.suffix == ".md":
        del settings["execute_notebooks"]  # "off" means stored outputs, and Markdown stores none
    own = notebook.metadata.get("mystnb") or {}
    settings |= notebook.metadata.get("execution") or {}
    settings |= {name: own[key] for name, key in SETTINGS.items() if key in own}
    own.pop("execution_mode", None)  # or myst-nb would execute the page again
    return settings


def is_executed(page: Path, notebook: NotebookNode, settings: dict[str, Any]) -> bool:
    mode = settings.get("execute_notebooks", "auto")
    if mode not in ("auto", "force", "cache", "inline", "off", False):
        raise CourseError(f"execute_notebooks must be auto, force, cache or off, and not {mode}.")
    has_numbers = any(map(prose.expressions, notebook.cells))
    if mode in ("off", False) or any(map(page.match, settings.get("exclude_patterns") or [])):
        if has_numbers:
            raise CourseError(
                f"{page.name} has {{eval}} in it, but your settings keep it from being executed. "
                "Let it run, or drop it from _toc.yml."
            )
        return False
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if mode == "auto" and not has_numbers and all(cell.outputs for cell in code):
        return False
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if code and not language.lower().startswith("python"):
        raise CourseError(
            f"{page.name} is in {language}, and only Python is executed. Save it as an .ipynb with "
            "its outputs, and list it under `execute: exclude_patterns:` in _config.yml."
        )
    return True


def complete(cell: NotebookNode, page: Path) -> None:
    """Put into a cell's text the file that it loads and the pictures that are attached to it."""
    if name := cell.metadata.pop("load", None):
        if not (path := page.parent / name).is_file():
            raise CourseError(f"{page.name} loads {name}, which does not exist.")
        cell.source = path.read_text(encoding="utf-8-sig")
    for name, bundle in cell.pop("attachments", {}).items():
        kind, content = next(iter(bundle.items()))
        address = f"data:{kind};base64,{''.join(content.split())}"
        for spelling in name, name.replace(" ", "%20"):
            cell.source = cell.source.replace(f"attachment:{spelling}", address)
    cell.source = cell.source.strip("\n")
    if not cell.source.strip():
        cell.metadata.tags = ["remove-cell"]  # myst-nb leaves it out, and the exports must know
    if tags := cell.metadata.get("tags"):
        cell.metadata.tags = [re.sub("^remove_", "remove-", tag) for tag in tags]


def inputs(page: Path, code: str) -> list[Path]:
    """The files that a page may read: those beside it, and any that its code names."""
    names = set(re.findall(r"""(?=["']([^"'\n\0]{1,200})["'])""", code))
    for module in re.findall(r"^ *(?:from|import|%run) +([\w/-]+)", code, re.M):
        names |= {module, f"{module}.py"}
    names |= {f"../{name}" for name in names if ".." in names}  # Path("..") / "data"
    found = [path for path in page.parent.glob("[!._]*") if not is_of_the_book(path)]
    for name in names:
        if not os.path.isabs(name):
            found += [page.parent / re.split(r"/[^/]*[*{]", name)[0]]  # "waves/{number}.csv"
        elif os.path.isfile(name):
            found.append(Path(name))
    found = [Path(os.path.normpath(path)) for path in found]
    folders = [path for path in found if os.path.isdir(path) and path not in page.parents]
    found += [path for folder in folders for path in folder.rglob("[!.]*")]
    return sorted({path for path in found if os.path.isfile(path) and path.suffix != ".pyc"})


def is_of_the_book(path: Path) -> bool:
    """Whether this is a page, a twin or the like, and so no page's data."""
    is_twin = path.suffix == ".py" and path.with_suffix(".md").exists()
    return is_twin or path.is_dir() or path.suffix in (*contents.SUFFIXES, ".bib", ".yml")


def read(page: Path) -> NotebookNode:
    notebook = parse(page)
    for cell in notebook.cells:
        complete(cell, page)
    settings = settings_for(page, notebook)
    runs = is_executed(page, notebook, settings)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    wishes = {key: settings[key] for key in settings.keys() & WISHES}
    if runs and (
        files := inputs(page, "\n".join(cell.source for cell in prose.runnable(notebook)))
    ):
        wishes["files"] = {
            Path(os.path.relpath(path, page.parent)).as_posix(): sha256(
                path.read_bytes()
            ).hexdigest()
            for path in files
        }
    for cell in code:
        tags, own = cell.metadata.get("tags", []), dict(sorted(wishes.items()))
        if not runs:
            cell.metadata.keeps_outputs = True  # no tag, as a reader of its notebook may run it
        if stderr := cell.metadata.get("mystnb", {}).get("output_stderr"):
            own["stderr_output"] = stderr
        if HIDES_WARNINGS.intersection(tags):
            own["stderr_output"] = "remove"
        if own:
            cell.metadata.execute = own
    return notebook
