"""Execute pages side by side, and keep each result until something that it depends on changes."""

import hashlib
import importlib.metadata
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from .. import CourseError, saving
from ..kernels import kernel_environment
from . import prose, twins

CELL_SECONDS = 600


def client_for(notebook: NotebookNode, folder: Path) -> NotebookClient:
    """A client whose kernel is this Python, whatever other kernels are installed."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    return NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )


def failed_claims(cells: list[NotebookNode]) -> list[str]:
    """The assertions about a page's results that did not hold."""
    claims = (cell for cell in cells if prose.has_tag(cell, prose.CLAIMS))
    errors = [out for cell in claims for out in cell.outputs if out.output_type == "error"]
    tracebacks = (without_colour("\n".join(error.traceback)) for error in errors)
    return [(re.findall(r"-> *\d+ (.*)", text) or [text])[0] for text in tracebacks]


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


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
        entry, name = self.entry(cells), page.relative_to(self.root).as_posix()
        notebook = nbformat.v4.new_notebook(cells=cells)
        for cell in cells:
            if prose.has_tag(cell, prose.CLAIMS):  # on other data, a false claim must not stop us
                cell.metadata.tags.append("raises-exception")
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                environment = os.environ | kernel_environment(self.root)
                client_for(notebook, Path(folder)).execute(env=environment, cleanup_kc=True)
            for cell in notebook.cells:
                for output in cell.outputs:
                    if output.get("name") == "stderr":
                        raise ValueError(
                            f"a cell printed a warning.\n\n{cell.source}\n\n{output.text}"
                        )
                if prose.has_tag(cell, prose.PROSE):
                    prose.printed(cell)
        except (CellExecutionError, CellTimeoutError, DeadKernelError, ValueError) as error:
            raise CourseError(f"{name} failed: {without_colour(str(error))}") from None
        saving.write(entry, nbformat.writes(notebook))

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
