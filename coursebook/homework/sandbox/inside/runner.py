"""Run one submission's cells with nbclient. This is the program that the sandbox starts.

The job arrives on standard input. Each event goes to standard output as a line of JSON, and
running.py, which watches from outside, enforces the limits on time and memory.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

MOST_OUTPUT = 5_000_000  # characters from one cell
KERNEL_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--InteractiveShell.colors=nocolor",
    # exit() would stop the kernel a moment later, and an innocent cell would get the blame.
    "--IPKernelApp.code_to_run=get_ipython().ask_exit = lambda: None",
]


def report(**event: Any) -> None:
    print(json.dumps(event), flush=True)


class Client(NotebookClient):
    shown = 0

    def process_message(self, msg: Any, cell: Any, cell_index: int) -> Any:
        self.shown += 200 + len(str(msg["content"]))
        if self.shown > MOST_OUTPUT:
            report(flooded=True)
            sys.exit()
        return super().process_message(msg, cell, cell_index)


def limit_memory(most: int) -> None:
    """Make one huge request fail at once, before the watcher outside could notice it."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    job, scratch = json.load(sys.stdin), Path(os.environ["SCRATCH"])
    limit_memory(job["memory"])
    for name, text in job["files"].items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text, encoding="utf-8")
    os.environ["MPLCONFIGDIR"] = str(scratch / "matplotlib")
    export = f"__import__('checking').export({job['answers']!r})"
    cells = [new_code_cell(source) for source in [*job["cells"].values(), export]]
    client = Client(
        new_notebook(cells=cells),
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        allow_errors=True,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=KERNEL_OPTIONS,
    )
    with client.setup_kernel(cwd=str(scratch / "work"), stdout=subprocess.DEVNULL):
        for position, number in enumerate([*job["cells"], None]):
            client.shown = 0
            report(starting=number)
            outputs = client.execute_cell(cells[position], position).outputs
            if number is None:
                answers = [out.data["application/json"] for out in outputs if "data" in out]
                report(answers=answers[-1])
            else:
                report(outputs=outputs)


if __name__ == "__main__":
    main()
