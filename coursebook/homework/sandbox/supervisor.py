"""Watch a submission run. A cell that breaks a limit is left out, and the rest are run again."""

import contextlib
import json
import re
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Any

import psutil

from ... import CourseError
from ..handout.records import Record
from .inside.checking import Plain, plain
from .launchers import Launcher
from .limits import CELLS_OF_TIME, Limits

MOST_PROCESSES, MOST_REPORT_BYTES, MOST_RESTARTS = 64, 40_000_000, 3
# A path to the data that works only on the student's own computer.
OWN_PATH = re.compile(r"""(?<![\w"'])[rR]?(["'])(?:(?!\1).){0,300}[/\\]data\.csv\1""")
FLOODED = "produced too much output"


@dataclass
class Run:
    """What one attempt has reported so far. All of it comes from code that cannot be trusted."""

    started: float = 0  # when the present cell did
    cell: int | None = None
    outputs: dict[int, Any] = field(default_factory=dict)
    answers: dict[str, Plain] | None = None
    fault: str = ""

    def listen(self, pipe: IO[bytes], numbers: list[int]) -> None:
        waiting, room = iter(numbers), MOST_REPORT_BYTES
        while line := pipe.readline(room):
            room -= len(line)
            try:
                event: Any = json.loads(line) if room else {"flooded": True}
                if "starting" in event:
                    self.started, self.cell = time.monotonic(), next(waiting, None)
                elif "outputs" in event and self.cell is not None:
                    self.outputs[self.cell] = event["outputs"]
                elif "answers" in event:
                    self.answers = {name: plain(value) for name, value in event["answers"].items()}
                else:
                    self.fault = FLOODED
            except (ValueError, TypeError, AttributeError, RecursionError):
                self.fault = "interfered with the grader"
            if self.fault or self.answers is not None:
                return


@cache
def font_list() -> dict[str, str]:
    """matplotlib's list of fonts, which each sandbox would otherwise spend seconds rebuilding."""
    import matplotlib
    import matplotlib.font_manager

    lists = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {f"matplotlib/{path.name}": path.read_text(encoding="utf-8") for path in lists}


@dataclass
class Supervisor:
    launcher: Launcher
    limits: Limits
    stopping: threading.Event = field(default_factory=threading.Event)

    def breach(self, run: Run, family: set[psutil.Process], began: float) -> str:
        """The limit that a run has broken, if any."""
        memory = alive = 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory, alive = memory + process.memory_info().rss, alive + 1
        now, whole = time.monotonic(), CELLS_OF_TIME * self.limits.seconds
        broken = {
            f"used over {self.limits.memory / 2**30:g} GiB of memory": memory > self.limits.memory,
            f"started over {MOST_PROCESSES} processes": alive > MOST_PROCESSES,
            f"ran for over {self.limits.seconds:g} seconds": now - run.started
            > self.limits.seconds,
            f"took the notebook past {whole:g} seconds": now - began > whole,
        }
        return next((reason for reason in broken if broken[reason]), "")

    def watch(self, process: psutil.Popen, numbers: list[int]) -> Run:
        run, family, began, deadline = Run(), {process}, 0.0, time.monotonic() + 120
        listener = threading.Thread(target=run.listen, args=(process.stdout, numbers), daemon=True)
        listener.start()
        try:
            while listener.is_alive() and not run.fault:
                if self.stopping.is_set():
                    raise KeyboardInterrupt
                with contextlib.suppress(psutil.Error):
                    family.update(process.children(recursive=True))
                if run.started:
                    began = began or run.started
                    run.fault = run.fault or self.breach(run, family, began)
                elif time.monotonic() > deadline:
                    break
                listener.join(0.1)
        finally:
            for member in family:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            process.wait()
        return run

    def launch(self, record: Record, cells: dict[int, str]) -> Run:
        files = {f"work/{name}": text for name, text in record.files.items()} | font_list()
        job = {"files": files, "cells": cells, "answers": record.answer_names}
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            tempfile.TemporaryFile() as request,
        ):
            request.write(json.dumps(job | {"memory": self.limits.memory}).encode())
            request.seek(0)
            process = psutil.Popen(
                self.launcher.command(),
                stdin=request,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=self.launcher.environment(scratch),
                start_new_session=True,  # Ctrl+C must reach us, and not pass for a student's crash
            )
            with process.stdout:
                return self.watch(process, list(cells))

    def attempt(self, record: Record, cells: dict[int, str]) -> Run:
        """A failure to start is never the student's. Two kernels may have picked the same port."""
        for _ in range(3):
            if (run := self.launch(record, cells)).started:
                return run
        raise CourseError("Python did not start for a submission, so grading has stopped.")

    def run(self, record: Record, cells: dict[int, str]) -> tuple[Run, list[str]]:
        """The last attempt at these numbered cells, and a note on each cell that was left out."""
        notes: list[str] = []
        cells = {number: OWN_PATH.sub('"data.csv"', text) for number, text in cells.items()}
        while (run := self.attempt(record, cells)).answers is None:
            fault = run.fault or "killed the kernel"
            if run.cell is None or len(notes) > MOST_RESTARTS:
                return run, [*notes, f"the notebook {fault}, and its answers could not be read"]
            last_chance = len(notes) == MOST_RESTARTS
            notes.append(
                f"cell {run.cell} {fault} and was left out{', with all later cells' * last_chance}"
            )
            cells = {
                n: cells[n] for n in cells if n < run.cell or (n > run.cell and not last_chance)
            }
        return run, notes
