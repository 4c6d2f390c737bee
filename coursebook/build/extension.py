"""The Sphinx extension that gives pages their outputs, so that `jupyter-book build .` works too.

Sphinx reads every page on every build. Only execution is cached, so no page can go stale and a
warning comes back until it is mended.
"""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from .. import CourseError, course
from ..export import downloads, rendered
from ..homework.handout import pages
from . import building, finishing, prose, searching, twins
from .cache import Executor

executor: Executor
notebook_pages: dict[str, Path]
passages: dict[str, list[dict[str, str]]] = {}


def round_brackets() -> Any:
    return field(default_factory=lambda: BracketStyle(left="(", right=")"))


@dataclass
class RoundCitations(AuthorYearReferenceStyle):
    """Citations as psychologists write them: Hesterberg (2015)."""

    bracket_textual: BracketStyle = round_brackets()
    bracket_parenthetical: BracketStyle = round_brackets()


def read_page(path: Path) -> NotebookNode:
    page = twins.read(path)
    if any(cell.cell_type == "code" for cell in page.cells):
        prose.fill_in(page, executor.result(page))
        page.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        for cell in page.cells:
            if prose.has_tag(cell, prose.CLAIMS):
                cell.outputs = []
                cell.metadata.tags.append("remove-cell")
    return page


def supply_page(app: Sphinx, name: str, source: list[str]) -> None:
    """Give myst-nb each page as a notebook that has its outputs."""
    if (path := Path(app.env.doc2path(name))).suffix != ".rst":
        source[0] = nbformat.writes(read_page(path))


def prepare(app: Sphinx, config: Any) -> None:
    global executor, notebook_pages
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
        executor = building.execute(root, jobs=app.parallel or 1)
        notebook_pages = {course.name_of(root, page): page for page in course.code_pages(root)}
    except CourseError as error:
        raise ExtensionError(str(error)) from None


def finish_page(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    """Finish a page's body, and put its notebook in the theme's download menu."""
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
        context["body"], passages[name] = str(body), searching.passages(body)
    if name == "search":
        app.add_js_file("passages.js")
        app.add_js_file("search.js")
    if name in notebook_pages:
        context["ipynb_source"] = f"{name}.ipynb"


def add_launch_button(app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
    """Once the book has a repository, Binder can open a lecture's working copy."""
    options = app.config.html_theme_options
    if options.get("repository_url") and name.startswith("lectures/"):
        place = f"{quote(options['repository_url'], safe='')}/{quote(options['repository_branch'])}"
        notebook = quote(f"lab/tree/my-{name}.ipynb")
        button = {"type": "link", "icon": "fas fa-rocket", "label": "launch-button"}
        button["url"] = f"https://mybinder.org/v2/git/{place}?urlpath={notebook}"
        context["header_buttons"].insert(0, button | {"tooltip": "Run on Binder"})


def write_extras(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    searching.write(Path(app.srcdir), Path(app.outdir), passages)
    pages.add_kits(Path(app.srcdir), Path(app.outdir))
    for name, path in notebook_pages.items():
        page = read_page(path)
        notebook = downloads.notebook(rendered.article(Path(app.outdir), name), page)
        downloads.write(notebook, Path(app.outdir) / "_sources" / f"{name}.ipynb")


def setup(app: Sphinx) -> dict[str, Any]:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundCitations)
    app.connect("config-inited", prepare, priority=100)
    app.connect("source-read", supply_page)
    app.connect("env-get-outdated", lambda app, env, *_: sorted(env.found_docs))
    app.setup_extension("coursebook.build.options")
    app.connect("html-page-context", add_launch_button, priority=900)
    app.connect("html-page-context", finish_page, priority=100)
    app.connect("build-finished", write_extras)
    return {"parallel_read_safe": False, "parallel_write_safe": False}
