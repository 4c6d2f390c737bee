"""Build the website, and serve it."""

import os
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .. import CourseError, course
from ..homework.handout import pages
from . import twins
from .cache import Executor
from .execution import failed_claims


def execute(root: Path, jobs: int | None = None) -> Executor:
    """Bring the twins and the homework pages up to date, and execute what has changed."""
    for name in twins.sync(root):
        print(f"Brought {name}.py and {name}.md into step")
    pages.refresh(root)
    executor = Executor(root)
    executor.run(course.code_pages(root), jobs)
    return executor


def build(root: Path) -> Path:
    """Write the site to _build/html. A build that fails leaves the last good site in place."""
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import nocolor

    executor = execute(root)
    for page in course.code_pages(root):
        for claim in failed_claims(executor.result(twins.read(page))):
            print(f"Check the prose of {page.stem}. This no longer holds: {claim}")
    if not sys.stderr.isatty():
        nocolor()
    staging, site = root / "_build" / "staging", root / "_build" / "html"
    shutil.rmtree(staging, ignore_errors=True)
    print("Writing the pages")
    status = build_sphinx(
        root,
        staging / "html",
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides={"external_toc_path": str(root / "_toc.yml"), "latex_individualpages": False},
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    if status:
        raise CourseError("The build failed. Mend the problems named above, and build again.")
    shutil.rmtree(site, ignore_errors=True)
    os.replace(staging / "html", site)
    shutil.rmtree(staging)
    return site


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server for a folder that only this computer can reach."""
    if not folder.is_dir():
        raise CourseError("There is no site to serve yet. Run `coursebook build` first.")
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(QuietHandler, directory=folder))
    except OSError as error:
        raise CourseError(
            f"Cannot use port {port} ({error.strerror}). Try another --port."
        ) from None
