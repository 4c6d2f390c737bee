"""Keep the prose true when an instructor drops, adds or reorders lectures."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join

from .. import contents, course

LABELS = {
    "an exercise": r"{exercise.*\n(:.*\n)*:label: %s$",
    "an equation": r"(:label: %s|\$\$ *\(%s\))$",
    "a table": r"table}.*\n(:.*\n)*:name: %s$",
    "a figure": r"name: %s$",
    "a section": r"^\(%s\)=$",
}


class Place(NamedTuple):
    """Where a page stands. Its level is 1 for a chapter, more within one, and 0 outside any."""

    file: str
    level: int
    depth: int  # how many levels of headings show a number
    chapter: int | None


def in_name(file: str) -> int | None:
    found = re.match(r"lectures/(\d+)[_ -]", file)
    return int(found[1]) if found else None


def places(root: Path, toc: contents.Entry) -> list[Place]:
    """A lecture's number is the one in its name. Other chapters follow the highest of those."""
    taken = [in_name(f"lectures/{path.name}") or 0 for path in root.glob("lectures/*")]
    free = itertools.count(max(taken, default=0) + 1)

    def depth_under(entry: contents.Entry) -> int:
        numbered = contents.option(entry, "numbered")
        return 99 if numbered is True else int(numbered or 0)

    default = depth_under(toc.get("defaults") or {})
    has_numbers = default or any(map(depth_under, contents.walk(toc)))

    def walk(entry: contents.Entry, level: int, depth: int) -> Iterator[Place]:
        if file := entry.get("root") or entry.get("file"):
            chapter = in_name(file) if has_numbers else None
            if chapter is None and depth and not level:
                chapter = next(free)
            level = 1 if chapter is not None else level and level + 1
            yield Place(file, level, depth or 99, chapter)
        for each in contents.below(entry):
            yield from walk(each, level, depth or depth_under(entry) or default)

    return list(walk(toc, 0, 0))


def mention_unlisted(app: Sphinx, env: BuildEnvironment, link: Any, text: Any) -> Any:
    """A link to a page that exists but is not in _toc.yml, or into one, becomes plain text."""
    root, kind, target = Path(app.srcdir), link["reftype"], link["reftarget"]

    def is_dropped(page: Path) -> bool:
        return page.suffix in contents.SUFFIXES and course.name_of(root, page) not in env.found_docs

    if kind in ("doc", "myst"):
        name = target if link["refdomain"] == "doc" else docname_join(link["refdoc"], target)
        if name in env.found_docs:
            return None
        if (page := root / contents.file_for(root, name)).is_file():
            return nodes.inline(text=text.astext() if link["refexplicit"] else course.heading(page))
    if kind in ("ref", "numref", "eq", "myst"):
        pages = [*root.glob("lectures/*"), *root.glob("book/*")]
        for page in sorted(page for page in pages if is_dropped(page)):
            source = course.text_of(page)
            for thing, label in LABELS.items():
                if re.search(label.replace("%s", re.escape(target)), source, re.M):
                    is_own_words = link.get("refexplicit") and not re.search("%s|{n", text.astext())
                    words = f"{thing} in “{course.heading(page)}”"
                    return nodes.inline(text=text.astext() if is_own_words else words)
    return None


class MarkdownLinks(SphinxPostTransform):
    """MyST warns about [words](dropped.md) without asking whether anyone can resolve it."""

    default_priority = 8  # just before MyST's own

    def run(self, **_: Any) -> None:
        known = {*self.env.found_docs, *self.env.domaindata["std"]["anonlabels"]}
        for link in list(self.document.findall(addnodes.pending_xref)):
            is_loose = link["reftype"] == "myst" and link["reftarget"] not in known
            if is_loose and (words := mention_unlisted(self.app, self.env, link, link)):
                link.replace_self(words)


def setup(app: Sphinx) -> None:
    app.connect("missing-reference", mention_unlisted)
    app.add_post_transform(MarkdownLinks)
