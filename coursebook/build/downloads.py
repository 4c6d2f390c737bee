"""Write each page's notebook, and give the page its buttons for downloading and running it."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from sphinx.application import Sphinx

from .. import course, saving
from ..export import lab, notebooks, working_copies
from . import inputs, prose, twins
from .cache import Executor

GITHUB = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+?)(?:\.git)?/?")


def origin(app: Sphinx) -> list[str]:
    """The address and branch of the course's repository, if it has one."""
    options = app.config.html_theme_options
    address, branch = options.get("repository_url"), options.get("repository_branch")
    return [address, str(branch or "main")] if address else []


def launch_links(address: str, branch: str, path: str) -> dict[str, str]:
    """`path` leads from the top of the repository to a lecture's notebook."""
    copy = quote(f"lab/tree/my-lectures/{Path(path).name}")
    place = f"{quote(address, safe='')}/{quote(branch, safe='')}"
    links = {"Run on Binder": f"https://mybinder.org/v2/git/{place}?urlpath={copy}"}
    if found := GITHUB.fullmatch(address):
        file = quote(f"{found[1]}/blob/{branch}/{path}")
        links["Open in Colab"] = f"https://colab.research.google.com/github/{file}"
    return links


class Downloads:
    def __init__(self, root: Path, executor: Executor) -> None:
        self.root, self.executor, self.lectures = root, executor, course.lectures(root)
        pages = [*course.code_pages(root), *self.lectures]
        self.pages = {course.name_of(root, page): page for page in pages}
        self.written: list[str] = []

    def offer(self, app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
        if name in self.pages:
            context["ipynb_source"] = f"{name}.ipynb"
            self.written.append(name)

    def launch(self, app: Sphinx, name: str, template: str, context: Any, doctree: Any) -> None:
        if origin(app) and self.pages.get(name) in self.lectures:
            book = app.config.html_theme_options.get("path_to_docs") or ""
            path = lab.notebook_of(Path(book.strip("/")), self.pages[name]).as_posix()
            address, branch = origin(app)
            for words, url in launch_links(address, branch, path).items():
                button = {"type": "link", "url": url, "tooltip": words, "label": "launch-button"}
                look = {"text": words} if "Colab" in words else {"icon": "fas fa-rocket"}
                context["header_buttons"].insert(0, button | look)

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if error or app.builder.name != "html":
            return
        site = Path(app.outdir)
        for name in self.written:
            source = self.pages[name]
            page = twins.read(source)
            quotes = any(map(prose.expressions, page.cells))
            executed = self.executor.result(source) if quotes else []
            notebook = notebooks.notebook(site, name, page, executed, origin(app))
            text = nbformat.writes(working_copies.for_readers(notebook)) + "\n"
            saving.write(path := site / "_sources" / f"{name}.ipynb", text)
            # A page that is opened without a server saves its notebook through this script.
            script = f"saveNotebook({json.dumps(path.name)}, {json.dumps(text)});\n"
            saving.write(path.with_suffix(".ipynb.js"), script)
            if source in self.lectures:
                notebook.metadata.made_from = lab.fingerprints(source)
                made = Path(app.doctreedir, "notebooks", path.name)
                saving.write(made, nbformat.writes(notebook) + "\n")


def publish(root: Path, doctrees: Path) -> None:
    """Put a good build's notebooks among the sources, unless it was on other data."""
    if os.environ.get("COURSE_DATA"):
        return
    made = {path.name: path.read_bytes() for path in doctrees.glob("notebooks/*.ipynb")}
    held = {path.name: path.read_bytes() for path in root.glob(f"{inputs.NOTEBOOKS}*.ipynb")}
    for name in inputs.differences(held, made):
        if name in made:
            saving.write(root / inputs.NOTEBOOKS / name, made[name])
        elif b'"made_from"' in held[name]:  # any other is the instructor's own
            (root / inputs.NOTEBOOKS / name).unlink()


def connect(app: Sphinx, executor: Executor) -> None:
    downloads = Downloads(Path(app.srcdir), executor)
    app.connect("html-page-context", downloads.offer, priority=100)
    app.connect("html-page-context", downloads.launch, priority=900)
    app.connect("build-finished", downloads.write)
