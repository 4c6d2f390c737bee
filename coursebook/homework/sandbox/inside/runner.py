"""Run one submission's cells. This is the program that the sandbox starts.

The job arrives on standard input. Each event goes to standard output as a line of JSON. A cell that
runs too long is interrupted here, so that the others need not be run again. The student's code
could prevent that, so supervisor.py watches from outside too, and trusts nothing that it is told.
"""

import _thread
import contextlib
import gc
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

import psutil

from .clock import Clock
from .colab import Colab
from .folders import Folders

MOST_OUTPUT = 100_000_000  # characters from one cell: far more than a loop with an end prints
LAST_SECONDS = 3  # for each cell that is left when the notebook's time has run out


class Timekeeper(threading.Thread):
    """Interrupts a cell that has had its time, as a student would with the stop button."""

    def __init__(self, page: Any, seconds: float, whole: float) -> None:
        super().__init__(daemon=True)
        self.page, self.seconds, self.whole, self.clock = page, seconds, whole, Clock()
        self.began: float | None = None  # None between cells
        self.reason = ""
        signal.signal(signal.SIGINT, self.interrupt)

    def interrupt(self, *details: Any) -> None:
        if self.began is not None and self.reason:
            raise KeyboardInterrupt

    def breach(self, began: float) -> str:
        spent = self.clock.seconds - began
        if self.page.produced + os.fstat(self.page.spool.fileno()).st_size > MOST_OUTPUT:
            return "output"
        if spent > self.seconds:
            return "cell"
        return "notebook" if self.clock.seconds > self.whole and spent > LAST_SECONDS else ""

    def run(self) -> None:
        me = psutil.Process()
        while True:
            time.sleep(0.5)
            self.clock.advance([me, *me.children(recursive=True)])
            if (began := self.began) is not None and (reason := self.breach(began)):
                self.reason = reason
                if sys.platform == "win32":
                    _thread.interrupt_main()
                else:  # this also wakes code that is asleep
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def limit_memory(most: int) -> None:
    """Make one huge request fail at once, before the watcher outside could notice it."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def prepare(fonts: dict[str, str]) -> Folders:
    """What must be done before any library is imported. It is the same for every student."""
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    scratch = Path(os.environ["SCRATCH"]).resolve()
    for variable in "MPLCONFIGDIR", "IPYTHONDIR", "TMPDIR":
        os.environ[variable] = str(scratch)
    for name, text in fonts.items():
        (scratch / name).write_text(text, encoding="utf-8")
    folders = Folders(str(scratch / "files"), {})
    folders.install()
    return folders


def run(job: dict[str, Any], folders: Folders) -> None:
    pipe = os.fdopen(os.dup(1), "w")

    def report(**event: Any) -> None:
        print(json.dumps(event), file=pipe, flush=True)

    limit_memory(job["memory"])
    folders.enter(job["files"])
    Colab(folders).install()
    from . import checking, shell

    notebook = shell.start()
    keeper = Timekeeper(shell.PAGE, job["seconds"], job["whole"])
    keeper.start()
    for number, source in job["cells"].items():
        report(starting=number)
        with contextlib.suppress(KeyboardInterrupt):
            keeper.reason, keeper.began = "", keeper.clock.seconds
            notebook.run_cell(source, store_history=True)
        keeper.began = None
        report(outputs=shell.PAGE.turn(), stopped=keeper.reason)
    report(starting=None)
    report(answers={name: checking.plain(notebook.user_ns.get(name)) for name in job["answers"]})
    os._exit(0)  # without waiting for any thread that the notebook left running


if __name__ == "__main__":
    request = json.loads(sys.stdin.readline())
    run(request, prepare(request["fonts"]))
