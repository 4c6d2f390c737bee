"""The HTML builder that `coursebook build` uses, which writes only the pages that would differ.

Sphinx by itself misses a page that quotes another's heading, term or citation. So the links of
every page are resolved on every build, and the outcome is compared with the last.
"""

import json
import os
import pickle
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment.adapters.toctree import global_toctree_for_doc

from . import inputs, numbering


class Builder(StandaloneHTMLBuilder):
    indexer: Any
    keys: dict[str, str]  # of each page as it was last written
    index: dict[str, Any]

    def get_outdated_docs(self) -> Any:
        return self.env.found_docs

    def write(self, names: Any, updated: Iterable[str], method: Any = "update") -> None:
        self.to_write = set(updated)  # those read again, and those that an extension asks for
        kept = Path(self.doctreedir, "written.pickle")
        self.keys, self.index = pickle.loads(kept.read_bytes()) if kept.exists() else ({}, {})
        sidebar = global_toctree_for_doc(
            self.env, self.config.root_doc, self, includehidden=True, titles_only=True
        )
        headings = [self.env.titles[name] for name in sorted(self.env.titles)]
        titles = {name: str(title) for name, title in self.env.titles.items()}
        numbers = [numbering.shown_in(self.env, each) for each in (sidebar, *headings)]
        calls = sorted(self.env.get_domain("py").get_objects())
        self.on_every_page = inputs.key(str(sidebar), numbers, titles, calls)
        super().write(None, [], method)
        # The indexer's own file loses the index's entries, so its tables are kept here.
        index = {name: part for name, part in vars(self.indexer).items() if isinstance(part, dict)}
        kept.write_bytes(pickle.dumps((self.keys, index)))

    def load_indexer(self, names: Iterable[str]) -> None:
        vars(self.indexer).update(self.index)

    def index_page(self, name: str, doctree: nodes.document, title: str) -> None:
        has_maths = self.env.domains["math"].has_equations(name)
        numbers = numbering.shown_in(self.env, doctree)
        key = inputs.key(self.on_every_page, has_maths, numbers, doctree.pformat())
        if name in self.to_write or self.keys.get(name) != key:
            self.to_write.add(name)
            self.keys[name] = key
            self.indexer.prune(self.env.found_docs - {name})
            super().index_page(name, doctree, title)

    def write_doc(self, name: str, doctree: nodes.document) -> None:
        if name in self.to_write:
            super().write_doc(name, doctree)

    def dump_search_index(self) -> None:
        for words in self.indexer._mapping, self.indexer._title_mapping:
            for word in [word for word, pages in words.items() if not pages]:
                del words[word]
        super().dump_search_index()


def drop_unused_pictures(app: Sphinx, error: Exception | None) -> None:
    pages = (path.read_text(encoding="utf-8") for path in Path(app.outdir).rglob("*.html"))
    used = {name for page in pages for name in re.findall(r"_images/([\w.]+)", page)}
    used.update(app.builder.images.values())
    for picture in Path(app.outdir, "_images").glob("*.*"):
        if picture.name not in used:
            picture.unlink()


def note_shared_files(app: Sphinx, error: Exception | None) -> None:
    """List the files and folders, other than the pages, that the next build must look at."""
    config, root = app.config, Path(app.srcdir)
    names = [*config.html_static_path, *config.html_extra_path, *config.templates_path]
    names += [config.html_logo, config.html_favicon, *getattr(config, "bibtex_bibfiles", [])]
    names += [name for used in app.env.dependencies.values() for name in used]
    names += [getattr(each.module, "__file__", "") for each in app.extensions.values()]
    paths = {Path(os.path.normpath(root / name)) for name in names if name}
    shared = [
        (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
        for path in paths
        if not path.is_relative_to(root / "_build") and "site-packages" not in path.parts
    ]
    Path(app.doctreedir, "shared.json").write_text(json.dumps(sorted(shared)), encoding="utf-8")


def setup(app: Sphinx) -> None:
    edited = [name.rpartition(".")[0] for name in app.config.coursebook_edited]
    app.add_builder(Builder, override=True)
    app.connect("env-get-outdated", lambda *_: edited)
    app.connect("build-finished", drop_unused_pictures, priority=900)
    app.connect("build-finished", note_shared_files)
