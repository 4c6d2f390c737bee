"""The command that starts the runner with this Python. Each sandbox builds on it."""

import contextlib
import os
import signal
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePath
from typing import IO

import psutil

from ...kernels import kernel_environment
from ...library import LIB
from .limits import Limits

INSIDE = Path(__file__).parent / "inside"
RUNNER = ["-P", "-m", "inside.runner"]


class Unavailable(Exception):
    """Why one kind of sandbox cannot be used here."""


def settings(imports: Sequence[PurePath], scratch: str) -> dict[str, str]:
    """The runner's variables, given the folders that hold `lib` and `inside`."""
    variables = kernel_environment(LIB.parent)
    variables.pop("COURSE_DATA", None)
    variables["PYTHONPATH"] = os.pathsep.join(map(str, imports))
    variables["LOKY_MAX_CPU_COUNT"] = "1"  # so that n_jobs=-1 breaks no limit on a big machine
    return variables | {"SCRATCH": scratch, "COURSEBOOK_GRADING": "1"}


@cache
def font_list() -> dict[str, str]:
    """matplotlib's list of fonts, which each sandbox would otherwise spend seconds rebuilding."""
    import matplotlib
    import matplotlib.font_manager

    lists = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {path.name: path.read_text(encoding="utf-8") for path in lists}


@dataclass
class Started:
    process: psutil.Process
    report: IO[bytes]
    complaints: IO[bytes] | None = None
    is_copy: bool = False  # `process` is then an idle copy of the template, and not the student's


@dataclass
class Launcher:
    """`prefix` is bubblewrap and its options, or nothing if submissions are trusted."""

    prefix: list[str]
    patience = 1  # how many times the time limits the supervisor allows

    def fonts(self) -> dict[str, str]:
        return font_list()

    def variables(self, scratch: str) -> dict[str, str]:
        """A sandbox inherits no variables, since they often hold passwords and tokens."""
        inherited = {"PATH": "/usr/bin:/bin"} if self.prefix else dict(os.environ)
        inherited.pop("COURSE_DATA", None)
        inherited["PYTHONUSERBASE"] = site.getuserbase()
        return inherited | settings([LIB.parent, INSIDE.parent], "/tmp" if self.prefix else scratch)

    @contextlib.contextmanager
    def command(self, limits: Limits) -> Iterator[tuple[list[str], dict[str, str] | None]]:
        """The command for one run, and its variables. What the run leaves is then cleared away."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            yield [*self.prefix, sys.executable, *RUNNER], self.variables(scratch)

    @contextlib.contextmanager
    def start(self, limits: Limits, request: IO[bytes]) -> Iterator[Started]:
        with (
            self.command(limits) as (command, variables),
            subprocess.Popen(
                command,
                stdin=request,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=variables,
                start_new_session=True,  # Ctrl+C must reach us, and not pass for a student's crash
            ) as process,
        ):
            try:
                assert process.stdout
                yield Started(psutil.Process(process.pid), process.stdout, process.stderr)
            finally:
                if sys.platform != "win32":
                    with contextlib.suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)
