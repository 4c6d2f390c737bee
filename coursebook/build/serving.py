"""Serve the website to this computer alone, rebuild it on each save, and reload open pages."""

import contextlib
import importlib
import json
import multiprocessing
import signal
import sys
import threading
import time
import traceback
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .. import CourseError
from . import building, inputs, twins

SCRIPT = inputs.PACKAGE / "templates" / "reload.js"


class Handler(SimpleHTTPRequestHandler):
    """Given a `status`, it offers that at /_status, and adds the script that asks for it."""

    def __init__(self, *arguments: Any, status: dict[str, str] | None, **options: Any) -> None:
        self.status = status
        super().__init__(*arguments, **options)

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        page = path / "index.html" if path == Path(self.directory) else path
        if self.status is not None and self.path == "/_status":
            self.answer(200, "application/json", json.dumps(self.status).encode())
        elif self.status is not None and page.suffix == ".html":
            script = f'<script data-site="{self.status["site"]}">{SCRIPT.read_text()}</script>'
            try:
                code, text = 200, page.read_bytes()
            except OSError:
                code, text = 404, b"<p>This page is not built. It will appear here when it is."
            self.answer(code, "text/html; charset=utf-8", text + script.encode())
        else:
            super().do_GET()

    def answer(self, code: int, kind: str, body: bytes) -> None:
        self.send_response(code)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def end_headers(self) -> None:
        if self.status is not None:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a reload drops its requests
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass


def server(folder: Path, port: int, status: dict[str, str] | None = None) -> ThreadingHTTPServer:
    try:
        handler = partial(Handler, directory=folder, status=status)
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise CourseError(
            f"Cannot use port {port} ({error.strerror}). Try another --port."
        ) from None


def warm_up() -> None:
    """Import the slow libraries, but none of the course's code, while waiting for a save."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in "jupyter_book.sphinx", "myst_nb.sphinx_ext", "nbclient", "sphinxcontrib.bibtex":
        importlib.import_module(name)


def try_to_build(root: Path) -> str:
    """The reason why the build failed, if it did."""
    try:
        with open(sys.stdout.fileno(), "w", 1, errors="replace", closefd=False) as sys.stdout:
            building.build(root)
    except (CourseError, OSError) as error:
        return f"Error: {error}"
    except Exception:
        return traceback.format_exc()
    return ""


def times(root: Path) -> dict[str, tuple[int, ...]]:
    """A cheap sign that a source was saved. The build then goes by its contents."""
    found: dict[str, tuple[int, ...]] = {}
    for name, path in inputs.of_site(root, building.Record.read(root).shared).items():
        with contextlib.suppress(FileNotFoundError):
            about = path.stat()
            found[name] = about.st_mtime_ns, about.st_ctime_ns, about.st_size
    return found


def serve(root: Path, port: int) -> None:
    """Each build has a new process, so that it sees lib and the settings as they now are."""
    status = {"site": building.Record.read(root).site, "error": ""}
    with (
        server(root / "_build" / "html", port, status) as web,
        multiprocessing.get_context("spawn").Pool(1, warm_up, maxtasksperchild=1) as builder,
        contextlib.suppress(KeyboardInterrupt),
    ):
        threading.Thread(target=web.serve_forever, daemon=True).start()
        print(f"Serving the book at http://127.0.0.1:{web.server_port}/ (Ctrl+C stops)")
        seen: dict[str, tuple[int, ...]] = {}
        while True:
            if changed := inputs.differences(seen, times(root)):
                # The other twin is written first, so that it is not taken for another save.
                with contextlib.suppress(Exception):  # the build will report it
                    twins.sync(root, {Path(name).stem for name in changed} if seen else ())
                seen = times(root)
                error = builder.apply(try_to_build, [root])
                site = building.Record.read(root).site
                status.update(site=site, error=error)
                print(error or "The book is up to date. Save a file to rebuild it.")
            time.sleep(0.4)
