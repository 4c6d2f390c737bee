"""Read _toc.yml as Jupyter Book does, and settle which file each entry means."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from . import CourseError

SUFFIXES = ".md", ".rst", ".ipynb"  # in order of preference, so that a stray notebook loses
LISTS = "parts", "subtrees", "chapters", "sections", "entries"
PART_OPTIONS = {"caption", "numbered", "maxdepth", "hidden", "titlesonly", "reversed"}
BUTTONS = ["use_repository_button", "use_edit_page_button", "use_issues_button", "thebe"]
BUTTONS += ["binderhub_url", "jupyterhub_url", "colab_url"]
Entry = dict[str, Any]


def load(path: Path) -> Entry:
    try:
        found = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise CourseError(f"Cannot read {path.name}: {error}") from None
    if not isinstance(found, dict):
        raise CourseError(f"{path.name} must hold lines that read `name: value`.")
    return found


def settings(root: Path) -> Entry:
    """What _config.yml says."""
    found = load(root / "_config.yml")
    buttons = (found.get("html") or {}) | (found.get("launch_buttons") or {})
    asked = [name for name in BUTTONS if buttons.get(name)]
    if asked and not (found.get("repository") or {}).get("url"):
        raise CourseError(f"In _config.yml, {asked[0]} needs the `url` under `repository:`.")
    return found


def file_for(root: Path, name: str) -> str:
    """The file that a page's name stands for. A lecture's .py stands for its twin."""
    if (name := name.removeprefix("./")).endswith(SUFFIXES):
        return name
    files = [name.removesuffix(".py") + suffix for suffix in SUFFIXES]
    return next((file for file in files if (root / file).is_file()), files[0])


def option(entry: Entry, name: str) -> Any:
    """A part has its options beside its caption, and a page under `options`."""
    return (entry.get("options") or entry).get(name)


def below(entry: Entry) -> list[Entry]:
    """The entries that are directly below one, in reading order."""
    entries = [each for key in LISTS for each in entry.get(key) or []]
    if not all(isinstance(each, dict) for each in entries):
        raise CourseError("In _toc.yml, each page needs a line like `- file: lectures/13_ours`.")
    return entries[::-1] if option(entry, "reversed") else entries


def walk(entry: Entry) -> Iterator[Entry]:
    yield entry
    for each in below(entry):
        yield from walk(each)


def files(toc: Entry) -> list[str]:
    return [str(entry[key]) for entry in walk(toc) for key in ("root", "file") if key in entry]


def excluding(patterns: list[str]) -> list[str]:
    """Older copies exclude all notebooks in lectures/, where they mean only the stray ones."""
    return [pattern for pattern in patterns if pattern != "lectures/*.ipynb"]


def matching(root: Path, pattern: str) -> list[str]:
    """The files that a `glob` entry matches, one for each page."""
    from sphinx.util.matching import get_matching_files, patmatch

    excluded = excluding(settings(root).get("exclude_patterns") or [])
    names = set()
    for file in get_matching_files(root, ["**"], [*excluded, "_build", ".*", "**/.*"]):
        name = file.rpartition(".")[0]
        if file.endswith(SUFFIXES) and (patmatch(name, pattern) or patmatch(file, pattern)):
            names.add(name)
    if not names:
        raise CourseError(f"In _toc.yml, `glob: {pattern}` matches no page.")
    return [file_for(root, name) for name in sorted(names)]


def read(root: Path) -> Entry:
    """The contents with a file's full name in each entry, and with no globs or empty parts."""
    toc = load(root / "_toc.yml")
    if "root" not in toc:
        raise CourseError("_toc.yml must name the front page, as in `root: book/index`.")
    listed = {file_for(root, name) for name in files(toc)}

    def settled(entry: Entry) -> list[Entry]:
        if "glob" in entry:
            new = [file for file in matching(root, str(entry["glob"])) if file not in listed]
            listed.update(new)
            return [{"file": file} for file in new]
        for key in entry.keys() & {"root", "file"}:
            entry[key] = file_for(root, str(entry[key]))
        for key in entry.keys() & LISTS:
            entry[key] = [kept for each in entry[key] or [] for kept in settled(each)]
            if not entry[key]:
                del entry[key]
        return [] if entry.keys() <= PART_OPTIONS else [entry]

    return settled(toc)[0]
