"""Run one page's cells in a fresh kernel."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .. import CourseError
from ..kernels import kernel_environment
from . import claims, prose

CELL_SECONDS = 600


def wishes(cell: NotebookNode) -> dict[str, Any]:
    """The settings that `sources.read` gave a cell."""
    return dict(cell.metadata.get("execute", {}))


def client_for(notebook: NotebookNode, folder: Path) -> NotebookClient:
    """A client whose kernel is this Python, whatever other kernels are installed."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    return NotebookClient(
        notebook,
        km=manager,
        timeout_func=lambda cell: wishes(cell).get("timeout", CELL_SECONDS),
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )


def without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def furnish(scratch: Path, page: Path, files: set[str]) -> Path:
    """A stand-in for a page's folder, with copies of its inputs.

    So a page leaves no litter, and cannot read a file there that the cache does not know of.
    """
    folder = scratch / page.parent.relative_to(page.anchor)
    folder.mkdir(parents=True)
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(page.parent / name, folder / name)
    return folder


def heed_warnings(cell: NotebookNode, name: str) -> None:
    """A warning stops the build, unless a tag or `stderr_output` says what to do with it."""
    wish = wishes(cell).get("stderr_output", "error")
    for output in [output for output in cell.outputs if output.get("name") == "stderr"]:
        message = f"a cell printed a warning.\n\n{cell.source}\n\n{output.text}"
        if wish in ("error", "severe"):
            raise ValueError(f"{message}\nMend its cause, or tag the cell remove-stderr.")
        if wish.endswith("warn"):
            print(f"In {name}, {message}")
        if wish.startswith("remove"):
            cell.outputs.remove(output)


def execute(root: Path, page: Path, cells: list[NotebookNode]) -> NotebookNode:
    """A notebook of the cells from `prose.runnable`, with their outputs."""
    notebook, name = nbformat.v4.new_notebook(cells=cells), page.relative_to(root).as_posix()
    if not cells:
        return notebook
    written_as = [cell.source for cell in notebook.cells]
    for cell in notebook.cells:
        if prose.has_tag(cell, prose.CLAIMS):  # on other data, a false claim must not stop us
            cell.source = claims.guarded(cell.source)
        if wishes(cell).get("allow_errors"):
            cell.metadata.setdefault("tags", []).append("raises-exception")
    files = {file for cell in cells for file in wishes(cell).get("files", {})}
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = furnish(Path(scratch), page.absolute(), files)
            environment = os.environ | kernel_environment(root)
            client_for(notebook, folder).execute(
                env=environment, cleanup_kc=True, stderr=subprocess.DEVNULL
            )
            written = sorted({path.name for path in folder.glob("*.*")} - files)
        if written and wishes(cells[0]).get("run_in_temp") is False:
            print(f"{name} ran in a copy of its folder, so this is not kept: {', '.join(written)}")
        for cell, source in zip(notebook.cells, written_as, strict=True):
            cell.source = source
            heed_warnings(cell, name)
            if prose.has_tag(cell, prose.PROSE):
                prose.printed(cell)
    except CellTimeoutError as error:
        cure = "To allow longer, set `timeout` under `execute:` in _config.yml."
        raise CourseError(f"{name} failed: {error}\n{cure}") from None
    except (CellExecutionError, DeadKernelError, ValueError) as error:
        raise CourseError(f"{name} failed: {without_colour(str(error))}") from None
    return notebook
