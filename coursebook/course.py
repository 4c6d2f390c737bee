"""Where things are in a copy of the course."""

import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from . import CourseError, contents

# A fenced block that is inside no other: its fence, the rest of its first line, and its body.
FENCED = re.compile(r"^ {0,3}(([`~:])\2\2+)(?!\2)([^`\n]*)\n((?s:.*?))^ {0,3}\1\2*[ \t]*$", re.M)


def installed() -> Path:
    """The course that came with this package: inside a wheel, or around a checkout."""
    package = Path(__file__).parent
    return package / "_course" if (package / "_course").is_dir() else package.parent


def find_root(otherwise: Path | None = None) -> Path:
    """The course folder that holds the working directory."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "_toc.yml").is_file():
            return folder
    if otherwise:
        return otherwise
    raise CourseError(
        "Run this inside a course folder, the one that holds _toc.yml. "
        "`coursebook init course` makes one."
    )


def enter(data: Path | None = None) -> Path:
    """Find the course, and use its own lib from here on, with any other folder of data."""
    if data:
        os.environ["COURSE_DATA"] = str(data)
    sys.path.insert(0, str(root := find_root()))
    return root


def pages(root: Path) -> list[Path]:
    """Every page's file (.md, .ipynb or .rst), in the order of the table of contents."""
    paths = [root / file for file in contents.files(contents.read(root))]
    if missing := [path.relative_to(root).as_posix() for path in paths if not path.is_file()]:
        raise CourseError(f"_toc.yml lists pages that do not exist: {', '.join(missing)}.")
    return paths


def choose(typed: str, names: Iterable[str], none: str) -> str:
    """The one of these numbered names that the user means: "03_wls", "3" or "wls"."""
    wanted, names = Path(typed).name.casefold(), list(names)
    fits = [name for name in names if wanted == name.casefold()] or [
        name for name in names if {wanted, f"0{wanted}"} & set(name.casefold().split("_", 1))
    ]
    if len(fits) != 1:
        raise CourseError(f"{typed!r} is not one of {', '.join(names)}." if names else none)
    return fits[0]


def name_of(root: Path, page: Path) -> str:
    """Sphinx's name for a page, such as "lectures/05_bootstrap"."""
    return page.relative_to(root).with_suffix("").as_posix()


def title(root: Path) -> str:
    return str(contents.settings(root).get("title") or root.name)


def text_of(page: Path) -> str:
    """A page's text. Of a notebook, that is its Markdown, with a mark for each code cell."""
    text = page.read_text(encoding="utf-8-sig")
    if page.suffix != ".ipynb":
        return text
    try:
        return "\n\n".join(
            "```{code-cell}\n```" if cell["cell_type"] == "code" else "".join(cell["source"])
            for cell in json.loads(text)["cells"]
        )
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{page.name} is not a notebook that Jupyter can open.") from None


def heading(page: Path) -> str:
    pattern = r"^(\w.*)\n[=*#~-]{3,}$" if page.suffix == ".rst" else r"^# (.+)"
    found = re.search(pattern, FENCED.sub("", text_of(page)), re.M)
    return found[1] if found else page.stem


def code_pages(root: Path) -> list[Path]:
    """The pages that have code cells."""
    return [
        page
        for page in pages(root)
        if any(block[3].startswith("{code-cell}") for block in FENCED.finditer(text_of(page)))
    ]


def lectures(root: Path) -> list[Path]:
    return [page for page in pages(root) if page.parent.name == "lectures"]
