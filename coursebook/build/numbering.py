"""Number the sections, figures, tables, equations and exercises, in place of Sphinx.

Sphinx counts chapters by their place in the contents, but the prose says "Chapter 7" in plain
words. So each page's outline is noted as it is read, the numbers are worked out once all are
read, and a node looks its number up when it is written.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import clean_astext, make_refnode

from .. import contents
from . import chapters


class Item(NamedTuple):
    """Something that can take a number. A section's level is 0 for the page's title."""

    kind: str
    id: str
    labels: list[str]
    title: str
    level: int = 0


class Number(nodes.inline):
    """A number's place. It holds no text, so a link that quotes a heading leaves it out."""


def write_number(writer: Any, node: Number) -> None:
    if number := writer.builder.env.numbers.get((node["page"], node["item"])):
        if node["kind"] == "section":
            style, text = "section-number", number + writer.config.html_secnumber_suffix
        else:
            style, text = "caption-number", writer.config.numfig_format[node["kind"]] % number + " "
        writer.body.append(f'<span class="{style}">{writer.encode(text)}</span>')
    raise nodes.SkipNode


def shown_in(env: Any, tree: nodes.Element | None) -> list[str | None]:
    """The numbers that will be written into a tree."""
    places = tree.findall(Number) if tree else ()
    return [env.numbers.get((place["page"], place["item"])) for place in places]


def sections(parent: nodes.Element, level: int = 0) -> Iterator[tuple[Any, int]]:
    """The sections under a node, with their levels. Only a page's first heading is its title."""
    for position, section in enumerate(n for n in parent.children if isinstance(n, nodes.section)):
        own = level or min(position, 1)
        yield section, own
        yield from sections(section, own + 1)


def captioned(env: Any, doctree: nodes.document) -> Iterator[tuple[Any, str]]:
    """The figures, tables, listings, exercises and equations that take a number, by kind."""
    standard = env.get_domain("std")
    for node in doctree.findall(nodes.Element):
        if isinstance(node, nodes.math_block) and node["ids"]:
            yield node, "equation"
        elif node["ids"] and standard.get_numfig_title(node):
            yield node, standard.get_enumerable_node_type(node)


def note_outline(app: Sphinx, doctree: nodes.document) -> None:
    env: Any = app.env
    outline = vars(env).setdefault("outlines", {})[env.docname] = []
    for node, level in sections(doctree):
        outline.append(Item("section", node["ids"][0], node["names"], clean_astext(node[0]), level))
        node[0].insert(0, Number(page=env.docname, item=node["ids"][0], kind="section"))
    for node, kind in captioned(env, doctree):
        labels = [name for name in node["names"] if doctree.nametypes.get(name)]
        title = env.get_domain("std").get_numfig_title(node) or ""
        outline.append(Item(kind, node["ids"][0], [*labels, node.get("label")], title))


def count(app: Sphinx, env: Any) -> None:
    """Work out every number."""
    root, numbers = Path(app.srcdir), {}
    targets: dict[str, tuple[str, Item]] = {}
    headings: list[int] = []
    counts: Counter[tuple[str, ...]] = Counter()
    for place in chapters.places(root, contents.read(root)):
        page = place.file.rpartition(".")[0]
        if place.chapter is not None:
            headings = [place.chapter - 1]
            current = str(place.chapter)
        chapter = [current] if place.level else []
        for item in env.outlines.get(page, []):
            if item.kind != "section":
                counts[item.kind, *chapter] += 1
                numbers[page, item.id] = ".".join([*chapter, str(counts[item.kind, *chapter])])
            elif place.level and (level := place.level + item.level) <= place.depth:
                headings = [*headings, 0][:level]
                headings[-1] += 1
                numbers[page, item.id] = ".".join(map(str, headings))
            if (page, item.id) in numbers:
                targets |= dict.fromkeys(item.labels, (page, item))
    env.numbers, env.numbered_labels = numbers, targets


class References(SphinxPostTransform):
    """Resolve {numref} and {eq}."""

    default_priority = 7  # after sphinx-exercise turns {ref} into {numref}, and before Sphinx

    def run(self, **_: Any) -> None:
        env: Any = self.env
        known = env.domaindata["std"]["anonlabels"]
        for link in list(self.document.findall(addnodes.pending_xref)):
            if link["reftype"] in ("numref", "eq") and link["reftarget"] in env.numbered_labels:
                page, item = env.numbered_labels[link["reftarget"]]
                number = env.numbers[page, item.id]
                if item.kind == "equation":
                    form = self.config.math_eqref_format or "({number})"
                else:
                    form = self.config.numfig_format[item.kind]
                words = link.astext() if link.get("refexplicit") else form
                words = words.replace("%s", number).replace("{number}", number)
                text = nodes.inline(
                    text=words.replace("{name}", item.title), classes=["std", "std-numref"]
                )
                link.replace_self(make_refnode(self.app.builder, env.docname, page, item.id, text))
            elif link["reftype"] == "numref" and link["reftarget"] in known:
                logging.getLogger(__name__).warning(
                    "%s has no number. Give it a caption, or link to it with {ref}.",
                    link["reftarget"],
                    location=link,
                )
                link.replace_self(nodes.Text(link.astext()))


class Captions(SphinxPostTransform):
    """Put the numbers into captions, equations and the titles of exercises and solutions."""

    default_priority = 21  # just after sphinx-exercise has made those titles

    def run(self, **_: Any) -> None:
        env: Any = self.env
        kinds = {item.id: item.kind for item in env.outlines.get(env.docname, [])}
        for node in list(self.document.findall(nodes.Element)):
            id = next(iter(node["ids"]), "")
            if node.get("target_label") in env.numbered_labels and "solution" in node["classes"]:
                page, item = env.numbered_labels[node["target_label"]]
                for link in node[0].findall(nodes.reference):
                    link.insert(1, nodes.Text(env.numbers[page, item.id]))
            elif kinds.get(id) == "equation":
                node["number"] = env.numbers[env.docname, id]
            elif kinds.get(id, "section") != "section":
                caption = next(n for n in node if isinstance(n, nodes.caption | nodes.title))
                caption.insert(0, Number(page=env.docname, item=id, kind=kinds[id]))


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx_exercise")
    app.setup_extension(chapters.__name__)
    app.add_node(Number, html=(write_number, lambda *_: None))
    app.connect("config-inited", lambda _, config: setattr(config, "numfig", False), priority=900)
    app.connect("doctree-read", note_outline, priority=400)  # before Sphinx copies the headings
    app.connect("env-updated", count)
    app.add_post_transform(References)
    app.add_post_transform(Captions)
    return {"env_version": 1, "parallel_read_safe": False}
