"""Run one page's cells in a fresh kernel."""

import os
import re
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .. import CourseError
from ..kernels import kernel_environment
from . import prose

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


def execute(root: Path, page: Path, cells: list[NotebookNode]) -> NotebookNode:
    """A notebook of the cells from `prose.runnable`, with their outputs."""
    notebook = nbformat.v4.new_notebook(cells=cells)
    for cell in notebook.cells:
        if prose.has_tag(cell, prose.CLAIMS):  # on other data, a false claim must not stop us
            cell.metadata.tags.append("raises-exception")
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            environment = os.environ | kernel_environment(root)
            client_for(notebook, Path(folder)).execute(env=environment, cleanup_kc=True)
        for cell in notebook.cells:
            for output in cell.outputs:
                if output.get("name") == "stderr":
                    raise ValueError(f"a cell printed a warning.\n\n{cell.source}\n\n{output.text}")
            if prose.has_tag(cell, prose.PROSE):
                prose.printed(cell)
    except (CellExecutionError, CellTimeoutError, DeadKernelError, ValueError) as error:
        name = page.relative_to(root).as_posix()
        raise CourseError(f"{name} failed: {without_colour(str(error))}") from None
    return notebook
