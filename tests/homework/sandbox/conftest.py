from types import SimpleNamespace

import pytest

from coursebook.homework.sandbox import launchers
from coursebook.homework.sandbox.limits import Limits
from coursebook.homework.sandbox.supervisor import Supervisor

FILES = {"data.csv": "x\n1\n2\n6\n", "hints.py": "def check(*names): print('checked')\n"}


@pytest.fixture(params=["bubblewrap", "trusted"])
def launcher(request):
    if request.param == "trusted":
        return launchers.choose([], trusted=True)
    return request.getfixturevalue("bubblewrap")


@pytest.fixture
def run():
    """Runs cells, and gives the value of `answer`, the notes, and each cell's outputs."""

    def run_cells(launcher, *cells, seconds=60, stopping=None):
        supervisor = Supervisor(launcher, Limits(seconds, 2**30))
        supervisor.stopping = stopping or supervisor.stopping
        record = SimpleNamespace(files=FILES, answer_names=["answer"])
        done, notes = supervisor.run(record, dict(enumerate(cells)))
        shown = [done.outputs.get(number, []) for number in range(len(cells))]
        return SimpleNamespace(
            answer=(done.answers or {}).get("answer"),
            notes=notes,
            shown=shown,
            printed=["".join(out.get("text", "") for out in each) for each in shown],
            errors={
                cell: f"{out['ename']}: {out['evalue']}"
                for cell, each in zip(cells, shown, strict=True)
                for out in each
                if "ename" in out
            },
        )

    return run_cells
