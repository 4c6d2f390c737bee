"""Execute pages side by side, and keep each result until something that it depends on changes."""

import contextlib
import os
import shutil
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from .. import CourseError, saving
from . import execution, inputs, prose, twins

DAYS_KEPT = 14  # since a result was last used


class Executor:
    """Runs the pages of one course in the background. Only runs that succeeded are stored."""

    def __init__(self, root: Path, jobs: int | None = None) -> None:
        self.root, self.folder = root, root / "_build" / "executed"
        self.files, self.software = inputs.digests(inputs.of_cells(root)), inputs.software()
        self.pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 8))
        self.runs: dict[Path, Future[str]] = {}

    def execute(self, page: Path, cells: list[NotebookNode], entry: Path) -> str:
        text = str(nbformat.writes(execution.execute(self.root, page, cells)))
        if self.files == inputs.digests(inputs.of_cells(self.root)):  # not edited meanwhile
            saving.write(entry, text)
        tqdm.write(f"Executed {page.stem}")
        return text

    def start(self, page: Path, notebook: NotebookNode | None = None) -> Future[str]:
        """Have a page executed, unless it has been. `notebook` is the page, if already read."""
        cells = prose.runnable(notebook or twins.read(page))
        code = [(cell.source.strip(), cell.metadata) for cell in cells]
        entry = self.folder / f"{inputs.key(self.software, self.files, code)}.ipynb"
        if entry not in self.runs:
            try:
                nbformat.reader.reads(text := entry.read_text(encoding="utf-8"))
            except (FileNotFoundError, ValueError):  # absent or damaged
                self.runs[entry] = self.pool.submit(self.execute, page, cells, entry)
            else:
                entry.touch()
                self.runs[entry] = Future()
                self.runs[entry].set_result(text)
        return self.runs[entry]

    def result(self, page: Path, notebook: NotebookNode | None = None) -> list[NotebookNode]:
        """Wait for a page's executed cells."""
        return list(nbformat.reads(self.start(page, notebook).result(), 4).cells)

    def finish(self) -> None:
        """Wait for every page that was started, and report all that failed."""
        waiting = [run for run in self.runs.values() if not run.done()]
        for run in tqdm(waiting, "Executing", leave=False, disable=None, unit="page"):
            run.exception()
        errors = [error for run in self.runs.values() if (error := run.exception())]
        if errors:
            raise CourseError("\n\n".join(sorted(map(str, errors)))) from errors[0]

    def __enter__(self) -> "Executor":
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown(cancel_futures=True)
        for entry in self.folder.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - entry.stat().st_mtime > DAYS_KEPT * 86400:
                    entry.unlink()


def forget_compiled(root: Path) -> None:
    """Python trusts a compiled module whose source has kept its size and its time to the second."""
    for folder in [root / "__pycache__", *(root / "lib").rglob("__pycache__")]:
        shutil.rmtree(folder, ignore_errors=True)
