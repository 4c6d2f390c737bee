"""Sphinx hooks that keep the prose true when an instructor drops, adds or reorders lectures."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join

from .. import course


def keep_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A chapter's number is the one in its file's name, wherever it stands in the contents."""
    for name, sections in env.toc_secnumbers.items():
        if found := re.match(r"lectures/(\d+)_", name):
            for numbers in sections, *env.toc_fignumbers.get(name, {}).values():
                numbers.update({key: (int(found[1]), *n[1:]) for key, n in numbers.items() if n})
            for node in env.titles[name], *env.tocs[name].findall(nodes.reference):
                if node.get("secnumber"):
                    node["secnumber"] = [int(found[1]), *node["secnumber"][1:]]
    return []  # no further pages need writing


def mention_unlisted(app: Sphinx, env: BuildEnvironment, link: Any, text: Any) -> Any:
    """A link to a page that exists but is not in _toc.yml, or into one, becomes plain text."""
    kind, target = link["reftype"], link["reftarget"]
    if kind == "doc":
        page = Path(app.srcdir, docname_join(link["refdoc"], target) + ".md")
        if page.is_file():
            return nodes.inline(text=text.astext() if link["refexplicit"] else course.heading(page))
    if kind in ("ref", "numref"):
        label = re.compile(rf"(:label: |name: |^\(){re.escape(target)}(\)=)?$", re.M)
        for page in (
            p for part in ("lectures", "book") for p in Path(app.srcdir, part).glob("*.md")
        ):
            if found := label.search(page.read_text(encoding="utf-8")):
                if link["refexplicit"]:
                    return nodes.inline(text=text.astext())
                thing = {"name: ": "a figure", "(": "a section"}.get(found[1], "an exercise")
                return nodes.inline(text=f"{thing} in “{course.heading(page)}”")
    return None
