"""What one student's files come to: a status, answers, and notes for the gradebook."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ... import saving
from ..authoring.masters import digest
from ..handout.records import Record
from ..lms.submissions import Cells, Submission
from ..sandbox.inside.checking import Plain
from ..sandbox.launchers import LIB
from ..sandbox.supervisor import Supervisor
from . import feedback, written


@dataclass
class Result:
    status: str  # graded, missing, unreadable or duplicate
    notes: list[str] = field(default_factory=list)
    answers: dict[str, Plain] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    stored: Path | None = None  # the run, with the notebook as HTML, which is too big to hold
    asides: list[str] = field(default_factory=list)  # notes for the instructor alone
    troubled: bool = False  # a cell failed, or there is no answer at all

    @property
    def html(self) -> str:
        return str(json.loads(self.stored.read_bytes())["html"]) if self.stored else ""


def errors_in(outputs: dict[int, Any]) -> list[str]:
    failed = [
        f"cell {number} raised {str(output.get('ename'))[:40]}"
        for number, shown in outputs.items()
        if isinstance(shown, list)
        for output in shown
        if isinstance(output, dict) and output.get("output_type") == "error"
    ]
    return failed[:3] + [f"{len(failed) - 3} more errors"] * (len(failed) > 3)


class Examiner:
    """Runs notebooks, and stores each run so that it is never repeated while nothing changes."""

    def __init__(self, assignment: str, supervisor: Supervisor, store: Path) -> None:
        self.assignment, self.supervisor, self.store = assignment, supervisor, store
        sources = (path.read_text(encoding="utf-8") for path in sorted(LIB.rglob("*.py")))
        self.setting = digest(str(supervisor.limits), *sources)

    def run(self, record: Record, cells: Cells) -> Path:
        key = digest(self.setting, json.dumps([cells, record.files, record.answer_names]))
        if not (path := self.store / f"{key}.json").exists():
            code = {n: text for n, (kind, text) in enumerate(cells, start=1) if kind == "code"}
            run, notes = self.supervisor.run(record, code)
            stored = {"answers": run.answers or {}, "notes": notes + errors_in(run.outputs)}
            html = feedback.notebook_html(cells, run.outputs)
            saving.write(path, json.dumps(stored | {"html": html}))
        return path

    def examine(self, record: Record, files: list[Submission]) -> Result:
        blank = written.handed_out(record)
        notes = [f"{file.path}: {file.fault}" for file in files if file.fault]
        notes += ["marked late by Canvas"] * any(file.late for file in files)
        versions = {}
        for file in files:
            for notebook in file.notebooks:
                if notebook.assignment in ("", self.assignment):
                    versions[notebook.cells] = notebook
                else:
                    notes.append(f"{file.path}: it is the notebook for {notebook.assignment}")
        if len(versions) > 1:
            # The untouched handout is often sent along with the work.
            worked = {c: n for c, n in versions.items() if not written.is_untouched(record, c)}
            versions = worked or dict([versions.popitem()])
        paths = ", ".join(file.path for file in files if file.notebooks)
        if not versions:
            return Result("unreadable" if files else "missing", notes)
        if len(versions) > 1:
            return Result("duplicate", [*notes, f"different notebooks in {paths}"])
        ((cells, notebook),) = versions.items()
        if sum(bool(file.notebooks) for file in files) > 1:
            notes.append(f"duplicate files with one version of the work: {paths}")
        borrowed = notebook.issued_to.casefold() not in ("", record.id.casefold())
        asides = [f"this notebook was handed out to {notebook.issued_to}"] * borrowed
        stored = json.loads((path := self.run(record, cells)).read_bytes())
        if empty := all(answer is None for answer in stored["answers"].values()):
            notes.append("it has no answers: it may be blank, or the wrong file")
        elif any(text.startswith("check(") for _, text in set(blank) - set(cells)):
            notes.append("checks were edited or deleted, which does not change the score")
        texts = written.answers(record, cells)
        troubled = empty or bool(stored["notes"])
        return Result(
            "graded", notes + stored["notes"], stored["answers"], texts, path, asides, troubled
        )
