"""What one student's files come to: a status, answers, and notes for the gradebook."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ... import library, saving
from ..authoring.masters import digest
from ..handout import kits
from ..handout.records import Record
from ..handout.starting import spelling
from ..lms.rosters import Roster
from ..lms.submissions import Cells, Submission
from ..sandbox.inside.checking import Plain
from ..sandbox.launch import INSIDE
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
    files: list[str] = field(default_factory=list)  # where theirs are in the download
    doubt: str = ""  # why work that is missing may have been handed in all the same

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

    def __init__(
        self, assignment: str, roster: Roster, supervisor: Supervisor, store: Path
    ) -> None:
        self.assignment, self.supervisor, self.store = assignment, supervisor, store
        self.owners = kits.owners(roster.students.values())
        runner = [path.read_bytes() for path in sorted(INSIDE.glob("*.py"))]
        self.setting = digest(repr([supervisor.limits, library.files(), runner]))

    def run(self, record: Record, cells: Cells) -> Path:
        key = digest(self.setting, json.dumps([cells, record.files, record.answer_names]))
        if not (path := self.store / f"{key}.json").exists():
            code = {n: text for n, (kind, text) in enumerate(cells, start=1) if kind == "code"}
            run, notes = self.supervisor.run(record, code)
            stored = {"answers": run.answers or {}, "notes": notes + errors_in(run.outputs)}
            html = feedback.notebook_html(cells, run.outputs)
            saving.write(path, json.dumps(stored | {"html": html}))
        return path

    def examine(self, record: Record, earlier: list[Record], files: list[Submission]) -> Result:
        """`earlier` holds the records that reissues replaced, whose wording they may have."""
        result = Result("unreadable" if files else "missing", files=[file.path for file in files])
        notes, versions = result.notes, {}
        for file in files:
            notes += [f"{file.path}: {file.fault}", *file.notes] if file.fault else file.notes
            for notebook in file.notebooks:
                if notebook.assignment in ("", self.assignment):
                    versions[notebook.cells] = notebook
                else:
                    notes.append(f"{file.path}: it is the notebook for {notebook.assignment}")
        if any(file.upload and file.upload.late for file in files):
            notes.append("marked late by Canvas")
        # The untouched handout is often sent along with the work.
        worked = [cells for cells in versions if not written.is_untouched(record, cells)]
        if not versions or (not worked and any(file.fault for file in files)):
            return result
        paths = [file.path for file in files if file.notebooks]
        if len(worked) > 1:
            notes.append(f"different notebooks in {', '.join(paths)}")
            return replace(result, status="duplicate")
        if len(paths) > 1:
            notes.append(f"duplicate files with one version of the work: {', '.join(paths)}")
        cells = (worked or list(versions))[0]
        stored = json.loads((path := self.run(record, cells)).read_bytes())
        missing = set(written.handed_out(record)) - set(cells)
        if empty := all(answer is None for answer in stored["answers"].values()):
            notes.append("it has no answers: it may be blank, or the wrong file")
        elif any(text.startswith("check(") for _, text in missing):
            notes.append("checks were edited or deleted, which does not change the score")
        return replace(
            result,
            status="graded",
            notes=notes + stored["notes"],
            answers=stored["answers"],
            written=written.answers(record, cells, earlier),
            stored=path,
            asides=self.flags(record, versions[cells].issued_to),
            troubled=empty or bool(stored["notes"]),
        )

    def flags(self, record: Record, typed: str) -> list[str]:
        """A note if the notebook bears an identifier that is not its uploader's."""
        owner = self.owners.get(spelling(typed), "").casefold()
        if not typed or owner == record.id.casefold():
            return []
        if owner:
            return [f"this notebook was handed out to {owner}, who is not its uploader"]
        return [f"the identifier {typed!r} in this notebook is not its uploader's, or anyone's"]
