"""Execute pages side by side, and keep each result until something that it depends on changes."""

import hashlib
import importlib.metadata
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from .. import CourseError, saving
from . import execution, prose, twins


class Executor:
    """Runs the pages of one course. Only runs that succeeded are kept."""

    def __init__(self, root: Path) -> None:
        self.root, self.cache = root, root / "_build" / "executed"
        files = [*(root / "lib").rglob("*.py"), *(root / "data").glob("*.*")]
        if data := os.environ.get("COURSE_DATA"):
            if not Path(data).is_dir():
                raise CourseError(f"The data folder {data} does not exist.")
            files += [path for path in Path(data).iterdir() if path.suffix.lower() == ".csv"]
        installed = {f"{each.name} {each.version}" for each in importlib.metadata.distributions()}
        self.inputs = hashlib.sha256(json.dumps([sys.version, *sorted(installed)]).encode())
        for path in sorted(files):
            self.inputs.update(
                os.path.relpath(path, root).encode() + hashlib.sha256(path.read_bytes()).digest()
            )

    def entry(self, cells: list[NotebookNode]) -> Path:
        key = self.inputs.copy()
        key.update(json.dumps([(cell.source.strip(), cell.metadata) for cell in cells]).encode())
        return self.cache / f"{key.hexdigest()[:24]}.ipynb"

    def result(self, page: NotebookNode) -> list[NotebookNode]:
        """The executed cells of a page that `run` has seen."""
        return list(nbformat.read(self.entry(prose.runnable(page)), 4).cells)

    def execute(self, page: Path) -> None:
        cells = prose.runnable(twins.read(page))
        entry = self.entry(cells)
        saving.write(entry, nbformat.writes(execution.execute(self.root, page, cells)))

    def run(self, pages: list[Path], jobs: int | None = None) -> list[Path]:
        """Execute the pages that have no stored result, and return them."""
        waiting = [
            page for page in pages if not self.entry(prose.runnable(twins.read(page))).exists()
        ]
        failures = []
        pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 8))
        try:
            running = {pool.submit(self.execute, page): page for page in waiting}
            bar = tqdm(
                as_completed(running), "Executing", len(waiting), False, disable=None, unit="page"
            )
            for future in bar if waiting else ():
                try:
                    future.result()
                    tqdm.write(f"Executed {running[future].stem}")
                except CourseError as error:
                    failures.append(str(error))
            bar.close()
        finally:
            pool.shutdown(cancel_futures=True)
        if failures:
            raise CourseError("\n\n".join(sorted(failures)))
        return waiting
