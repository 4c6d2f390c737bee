"""The Sphinx extension that gives pages their outputs, so that `jupyter-book build .` works too.

`coursebook build` hands it the running kernels and the names of the edited pages. Without those,
it executes the pages itself, and every page is read and written.
"""

import shutil
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import pybtex.plugin
from bs4 import BeautifulSoup
from pybtex.backends import plaintext
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from .. import CourseError, course
from ..homework.handout import pages
from . import building, downloads, execution, finishing, prose, searching, sources, twins
from .cache import Executor


def round_brackets() -> Any:
    return field(default_factory=lambda: BracketStyle(left="(", right=")"))


@dataclass
class RoundCitations(AuthorYearReferenceStyle):
    """Citations as psychologists write them: Hesterberg (2015)."""

    bracket_textual: BracketStyle = round_brackets()
    bracket_parenthetical: BracketStyle = round_brackets()


def supply_page(executor: Executor, app: Sphinx, name: str, source: list[str]) -> None:
    """Give myst-nb each page as a notebook that has its outputs."""
    if (path := Path(app.env.doc2path(name))).suffix == ".rst":
        return
    page = twins.read(path)
    read = {file for cell in page.cells for file in execution.wishes(cell).get("files", {})}
    read |= {cell.metadata.load for cell in sources.parse(path).cells if "load" in cell.metadata}
    for file in read:
        app.env.note_dependency(str(path.parent / file))
    if any(cell.cell_type == "code" for cell in page.cells):
        prose.fill_in(page, executor.result(path, page))
        page.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        for cell in page.cells:
            if prose.has_tag(cell, prose.CLAIMS):
                cell.outputs = []
                cell.metadata.tags.append("remove-cell")
    source[0] = nbformat.writes(page)


def start_afresh(app: Sphinx, root: Path) -> Executor:
    executor = building.execute(root, jobs=app.parallel or 1)
    if Path(app.outdir) == root / "_build" / "html":  # Sphinx would leave removed pages there
        shutil.rmtree(app.outdir, ignore_errors=True)
        Path(app.outdir).mkdir(parents=True, exist_ok=True)
    app.connect("env-get-outdated", lambda app, env, *_: sorted(env.found_docs))
    return executor


def prepare(app: Sphinx, config: Any) -> None:
    root = Path(app.srcdir)
    sys.path.insert(0, str(root))  # lib's reference documents this copy's lib
    config.html_title = course.title(root)
    config.html_theme_options.setdefault("logo", {"text": config.html_title, "alt_text": ""})
    config.templates_path = [
        *config.templates_path,
        str(Path(__file__).parents[1] / "templates/site"),
    ]
    config.nb_custom_formats = {".md": ["nbformat.reads", {"as_version": 4}]}
    try:
        searching.other_words(root)  # a slip there is reported before the long wait
        if executor := config.coursebook_executor:
            config.coursebook_executor = None  # Sphinx pickles its settings
            app.setup_extension("coursebook.build.incremental")
        executor = executor or start_afresh(app, root)
        app.connect("source-read", partial(supply_page, executor))
        downloads.connect(app, executor)
    except CourseError as error:
        raise ExtensionError(str(error)) from None


def finish_page(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    """Finish a page's body, and keep its passages for the search page."""
    if "body" in context:
        entries = app.env.get_domain("py").get_objects()
        addresses = {
            call: f"{app.builder.get_relative_uri(name, page)}#{id}"
            for call, _, _, page, id, _ in entries
        }
        to_site = "../" * name.count("/")
        body = BeautifulSoup(context["body"], "html.parser")
        finishing.finish(body, Path(app.outdir), to_site, addresses)
        pictures = {file: Path(app.srcdir, source) for source, file in app.builder.images.items()}
        finishing.defer_pictures(body, pictures)
        context["body"] = str(body)
        searching.keep(Path(app.doctreedir), name, body)
    if name == "search":
        app.add_js_file("passages.js")
        app.add_js_file("search.js")


def write_extras(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    searching.write(Path(app.srcdir), Path(app.outdir), Path(app.doctreedir), app.env.found_docs)
    pages.add_kits(Path(app.srcdir), Path(app.outdir))


def setup(app: Sphinx) -> dict[str, Any]:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundCitations)
    # Unless it is registered, each citation searches all the installed packages for this.
    pybtex.plugin.register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    app.add_config_value("coursebook_executor", None, "")
    app.add_config_value("coursebook_edited", set(), "")
    app.connect("config-inited", prepare, priority=100)
    app.setup_extension("coursebook.build.options")
    app.connect("html-page-context", finish_page, priority=100)
    app.connect("build-finished", write_extras)
    return {"parallel_read_safe": False, "parallel_write_safe": False}
