"""Where things are in a copy of the course."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import yaml
from sphinx_external_toc.parsing import parse_toc_yaml

from . import CourseError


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
    """Every page's Markdown file, in the order of the table of contents."""
    site = parse_toc_yaml(root / "_toc.yml")

    def below(name: str) -> list[str]:
        return [name, *(page for child in site[name].child_files() for page in below(child))]

    paths = [root / f"{name.removesuffix('.md')}.md" for name in below(site.root.docname)]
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
    return str(yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))["title"])


def heading(page: Path) -> str:
    found = re.search(r"^# (.+)", page.read_text(encoding="utf-8-sig"), re.M)
    return found[1] if found else page.stem


def code_pages(root: Path) -> list[Path]:
    """The pages that have cells to execute."""
    return [page for page in pages(root) if "\n```{code-cell}" in "\n" + outside_examples(page)]


def outside_examples(page: Path) -> str:
    """A page's text without the parts in four-backtick fences, which only quote cells."""
    return "".join(page.read_text(encoding="utf-8").split("\n````")[::2])


def lectures(root: Path) -> list[Path]:
    return [page for page in pages(root) if page.parent.name == "lectures"]
