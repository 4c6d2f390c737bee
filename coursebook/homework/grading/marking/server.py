"""Serve the marking page to this computer alone, and keep the published grades up to date."""

import logging
import secrets
import signal
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import flask
import waitress
from flask import request
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from .... import CourseError
from ..gradebook import Gradebook
from . import desk, hiding

SETTLE_SECONDS = 1.5
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Publisher:
    """Publishes once the marks have stopped changing, whoever changed them."""

    def __init__(self, book: Gradebook) -> None:
        self.book, self.stopping = book, threading.Event()
        self.notices: list[str] = []
        self.published: list[Any] = []

    def stamp(self) -> list[Any]:
        paths = self.book.folder / "marks.csv", self.book.store / "results.json"
        return [
            (s.st_mtime_ns, s.st_size, s.st_ino) for p in paths if p.exists() for s in [p.stat()]
        ]

    def publish(self) -> None:
        stamp, once = self.stamp(), [notice for notice in self.notices if "is kept as" in notice]
        try:
            self.notices, self.published = once + self.book.publish(), stamp
        except (CourseError, OSError) as error:
            self.notices = [*once, f"grades.csv and the uploads are out of date. {error}"]

    def watch(self) -> None:
        last = self.stamp()
        while not self.stopping.wait(SETTLE_SECONDS):
            if last == (last := self.stamp()) != self.published:
                self.publish()


def application(book: Gradebook, publisher: Publisher) -> flask.Flask:
    app = flask.Flask(__name__, static_url_path="")
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=10**6)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    def named() -> bool:
        return request.args.get("names") == "shown"

    def discreet(text: str) -> str:
        return hiding.in_text(None if named() else hiding.names_of([*book.records.values()]), text)

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("page.html")

    @app.get("/class")
    def overview() -> desk.Json:
        current = publisher.published == publisher.stamp()
        notices = [discreet(notice) for notice in publisher.notices]
        return desk.overview(book, named()) | {"notices": notices, "published": current}

    @app.get("/<any(answers, notebook):part>/<key>")
    def work(part: str, key: str) -> desk.Json:
        return desk.work(book, key, named(), part == "notebook")

    @app.post("/cells")
    def change() -> desk.Json:
        sent = request.get_json()
        return {"cells": desk.change(book, sent["key"], sent["seen"], sent["old"], sent["new"])}

    @app.post("/comments")
    def comments() -> desk.Json:
        sent = request.get_json()
        desk.keep_comment(book, sent["question"], sent["text"], sent["keep"])
        return {}

    @app.post("/undone")
    def undone() -> desk.Json:
        desk.settle_undone(book, request.get_json()["putBack"])
        return {}

    def refuse(kind: type[Exception], status: int, words: str) -> None:
        app.register_error_handler(kind, lambda e: ({"error": discreet(words.format(e))}, status))

    refuse(desk.Conflict, 409, "{}")
    refuse(ValueError, 422, "{}.")
    refuse(KeyError, 422, "This student is no longer in the gradebook.")
    refuse(CourseError, 503, "{} Mend it and save it.")
    refuse(OSError, 503, "marks.csv cannot be used. Close it if it is open elsewhere. ({})")

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    return app


@contextmanager
def running(folder: Path, port: int = 0) -> Iterator[str]:
    """Serve in the background, and give the address. Its token is the only way in."""
    book, token = Gradebook.open(folder.resolve()), secrets.token_urlsafe(24)
    publisher = Publisher(book)
    site = DispatcherMiddleware(NotFound(), {f"/{token}": application(book, publisher)})
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    sockets: dict[int, Any] = {}
    server = waitress.create_server(site, sockets, host="127.0.0.1", port=port)
    for job in server.run, publisher.watch:
        threading.Thread(target=job, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}/{token}/"
    finally:
        publisher.stopping.set()
        server.task_dispatcher.shutdown()  # lets a save that has begun finish
        server.trigger.pull_trigger(lambda: waitress.wasyncore.close_all(sockets))
        publisher.publish()
        for notice in publisher.notices:
            print(notice)


def serve(folder: Path, port: int = 0, open_browser: bool = True) -> None:
    """Run the marking page until Ctrl+C, and then publish the grades a last time."""
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):  # as when the terminal is closed
        if threading.current_thread() is threading.main_thread():
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with running(folder, port) as address, suppress(KeyboardInterrupt):
        print(f"Mark at {address} (Ctrl+C stops)", flush=True)
        if open_browser:
            webbrowser.open(address)
        while True:
            threading.Event().wait(1)  # Windows cannot interrupt an endless wait
