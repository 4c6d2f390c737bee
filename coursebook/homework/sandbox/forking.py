"""Bubblewrap without the wait for imports. inside/template.py is the other half."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import IO

import psutil

from .launch import Launcher, Started, font_list
from .limits import Limits

STARTING = threading.Lock()


@cache
def template(outer: tuple[str, ...], inner: tuple[str, ...]) -> tuple[socket.socket, psutil.Popen]:
    """The process that is copied for each run, and the line to it. It ends when this one does."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs, tempfile.TemporaryFile("w+") as setting:
        json.dump({"fonts": font_list(), "bubblewrap": inner, "socket": theirs.fileno()}, setting)
        setting.seek(0)
        return ours, psutil.Popen(
            [*outer, sys.executable, "-P", "-m", "inside.template"],
            stdin=setting,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=Launcher(list(inner)).variables("/tmp"),
            start_new_session=True,
        )


@dataclass
class Forking(Launcher):
    """`outer` is the template's own bubblewrap, which shows the same files as a student's does."""

    outer: list[str]

    @contextlib.contextmanager
    def start(self, limits: Limits, request: IO[bytes]) -> Iterator[Started]:
        with STARTING:
            line, _ = template(tuple(self.outer), tuple(self.prefix))
        reading, writing = os.pipe()
        with open(reading, "rb") as report:
            with open(writing, "wb"), open(os.devnull, "wb") as null, contextlib.suppress(OSError):
                socket.send_fds(line, [b"!"], [request.fileno(), writing, null.fileno()])
            if pid := report.readline():  # written before any of the student's code has run
                yield Started(psutil.Process(int(pid)), report, is_copy=True)
                return
        with super().start(limits, request) as started:  # this system does not allow the join
            yield started
