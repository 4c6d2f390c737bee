"""Watch a submission run.

The runner interrupts a slow cell itself. If that fails, or a cell breaks another limit, the run is
ended from here, that cell is left out, and the rest are run again.
"""

import contextlib
import json
import re
import tempfile
import threading
import time
from dataclasses import asdict, dataclass, field
from typing import IO, Any

import psutil

from ... import CourseError
from ..handout.records import Record
from .inside.checking import Plain, plain
from .inside.clock import Clock
from .launch import Launcher, Started
from .limits import MOST_PROCESSES, START_SECONDS, Limits

MOST_REPORT_BYTES, MOST_RESTARTS = 40_000_000, 3
GRACE_SECONDS = 5  # for the runner to stop a cell itself
# Places for the data that inside/folders.py never hears of: a web address, or a Windows path whose
# backslashes Python would misread.
OWN_PATH = re.compile(
    r"""(?<![\w"'])[rR]?(["'])(?:https?://|[A-Za-z]:\\)(?:(?!\1).){0,300}(?<=[/\\])data\.csv\1"""
)
FLOODED = "produced too much output"


@dataclass
class Run:
    """What one attempt has reported so far. All of it comes from code that cannot be trusted."""

    clock: Clock = field(default_factory=Clock)
    started: float | None = None  # when the present cell did, by that clock
    cell: int | None = None
    outputs: dict[int, Any] = field(default_factory=dict)
    answers: dict[str, Plain] | None = None
    stopped: dict[int, str] = field(default_factory=dict)  # why the runner interrupted a cell
    fault: str = ""

    def listen(self, pipe: IO[bytes], numbers: list[int]) -> None:
        waiting, room = iter(numbers), MOST_REPORT_BYTES
        while line := pipe.readline(room):
            room -= len(line)
            try:
                event: Any = json.loads(line) if room else {"flooded": True}
                if "starting" in event:
                    self.started, self.cell = self.clock.seconds, next(waiting, None)
                elif "outputs" in event and self.cell is not None:
                    self.outputs[self.cell] = event["outputs"]
                    self.stopped[self.cell] = str(event.get("stopped"))
                elif "answers" in event:
                    self.answers = {name: plain(value) for name, value in event["answers"].items()}
                else:
                    self.fault = FLOODED
            except (ValueError, TypeError, AttributeError, RecursionError):
                self.fault = "interfered with the grader"
            if self.fault or self.answers is not None:
                return


@dataclass
class Supervisor:
    launcher: Launcher
    limits: Limits
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def reasons(self) -> dict[str, str]:
        return {
            "memory": f"used over {self.limits.memory / 2**30:g} GiB of memory",
            "processes": f"started over {MOST_PROCESSES} processes",
            "cell": f"ran for over {self.limits.seconds:g} seconds",
            "notebook": f"took the notebook past {self.limits.whole:g} seconds",
            "output": FLOODED,
        }

    def breach(self, run: Run, family: set[psutil.Process], waited: float) -> str:
        """The limit that a run has broken, if any."""
        memory = alive = 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory, alive = memory + process.memory_info().rss, alive + 1
        run.clock.advance(family)
        now, limits, patience = run.clock.seconds, self.limits, self.launcher.patience
        broken = {
            "memory": memory > limits.memory,
            "processes": alive > MOST_PROCESSES,
            "cell": now - (run.started or 0) > patience * (limits.seconds + GRACE_SECONDS),
            "notebook": now > patience * (limits.whole + limits.seconds + GRACE_SECONDS)
            or waited > limits.deadline,
        }
        return next((self.reasons[limit] for limit in broken if broken[limit]), "")

    def watch(self, started: Started, numbers: list[int]) -> Run:
        process = started.process
        run, family, began = Run(), {process}, time.monotonic()
        listener = threading.Thread(target=run.listen, args=(started.report, numbers), daemon=True)
        listener.start()
        try:
            while listener.is_alive() and not run.fault:
                if self.stopping.is_set():
                    raise KeyboardInterrupt
                with contextlib.suppress(psutil.Error):
                    family.update(process.children(recursive=True))
                waited = time.monotonic() - began
                if run.started is not None:
                    counted = family - {process} if started.is_copy else family
                    run.fault = self.breach(run, counted, waited) or run.fault
                elif waited > START_SECONDS:
                    break
                listener.join(0.1)
        finally:
            for member in family:
                with contextlib.suppress(psutil.Error):
                    member.kill()
        return run

    def attempt(self, record: Record, cells: dict[int, str]) -> Run:
        """One fresh process in a fresh sandbox. A failure to start is never the student's."""
        job = {"files": record.files, "cells": cells, "answers": record.answer_names}
        limits = asdict(self.limits) | {"whole": self.limits.whole}
        line = json.dumps(job | limits | {"fonts": self.launcher.fonts()}) + "\n"
        for _ in range(3):
            with tempfile.TemporaryFile() as request:
                request.write(line.encode())
                request.seek(0)
                with self.launcher.start(self.limits, request) as started:
                    if (run := self.watch(started, list(cells))).started is not None:
                        return run
                    said = started.complaints.read(2000) if started.complaints else b""
        raise CourseError(
            "Python did not start for a submission, so grading has stopped.\n"
            + said.decode(errors="replace")
        )

    def run(self, record: Record, cells: dict[int, str]) -> tuple[Run, list[str]]:
        """The last attempt at these numbered cells, and a note on each that broke a limit."""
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
        for number, limit in run.stopped.items():
            if limit in self.reasons:
                notes.append(f"cell {number} {self.reasons[limit]} and was stopped")
        return run, notes
