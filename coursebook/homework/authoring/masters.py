"""Read an assignment's master, check its markers, and solve it on one student's data."""

import ast
import contextlib
import hashlib
import io
import re
import runpy
import tempfile
import time
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode

from ... import CourseError
from ...build import twins
from ..sandbox.inside.checking import plain
from .questions import Key, Question, Redraw, Written, confusable, is_right

GIVEN, SOLUTION, SCORING = ROLES = "given", "solution", "scoring"
STRAY_MARKER = re.compile(
    r"\btags?\s*=\s*\[|^[# ]*%%\s|#+\s*(BEGIN|END)\b|SOLUTION|\b(Question|Written|Number)\(", re.M
)
HEADING = re.compile(r"^## (.+)", re.M)
MOST_DRAWS = 60


def role(cell: NotebookNode) -> str:
    return str(cell.metadata.tags[0]) if cell.cell_type == "code" else "text"


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


@dataclass
class Trace:
    """What happened during a draw. The times and dropped hints are those of its last data set."""

    redraws: Counter[str] = field(default_factory=Counter)
    seconds: dict[int, float] = field(default_factory=dict)  # by position, for a student's cells
    dropped: list[str] = field(default_factory=list)


class Master:
    """One folder of homework/: master.py, and generate.py with `generate(rng)` in it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.cells = twins.read(folder / "master.py").cells
        self.generator = digest((folder / "generate.py").read_text(encoding="utf-8-sig"))
        self.stamp = digest(self.generator, *(f"{c.metadata}{c.source}" for c in self.cells))
        lines = (folder / "master.py").read_text(encoding="utf-8-sig").splitlines()
        comments = {line.lstrip("# ") for line in lines if line.startswith("#")} | {""}
        for cell in self.cells:
            text = {line.lstrip("# ") for line in cell.source.splitlines()}
            if cell.cell_type == "markdown" and not text <= comments:
                self.refuse(cell, "is text with code in it. A marker may be missing")
            tags = cell.metadata.get("tags", [])
            if cell.cell_type == "code" and tags not in [[each] for each in ROLES]:
                self.refuse(cell, f"needs exactly one of the tags {', '.join(ROLES)}, not {tags}")
            if cell.cell_type == "raw" or (cell.cell_type == "markdown" and cell.metadata):
                self.refuse(cell, "is text, which students see, so it can have no marker")
            if role(cell) in (GIVEN, "text") and (stray := STRAY_MARKER.search(cell.source)):
                self.refuse(cell, f"would go to students, but holds the marker {stray[0]!r}")
        for cell, following in zip(self.cells, [*map(role, self.cells[1:]), ""], strict=True):
            if role(cell) == SOLUTION and following != SCORING:
                self.refuse(cell, "is a solution, so a scoring cell must come next")

    def refuse(self, cell: NotebookNode, reason: str) -> None:
        start = cell.source.strip().partition("\n")[0][:60]
        raise CourseError(f"In {self.name}/master.py, the cell that begins {start!r} {reason}.")

    def question(self, position: int, key: Key, variables: dict[str, Any]) -> Key:
        """Check the question that the cell at `position` asks, and give it its heading."""
        cell, before = self.cells[position], self.cells[:position]
        if key["answers"] and role(before[-1]) != SOLUTION:
            self.refuse(cell, "is a Question, so a solution cell must come just before it")
        for name, answer in key["answers"].items():
            if not is_right(answer, plain(variables.get(name))):
                self.refuse(cell, f"does not accept the solution's own {name}")
            if any(role(c) == GIVEN and re.search(rf"\b{name}\s*=", c.source) for c in before):
                self.refuse(cell, f"scores {name}, which a given cell already sets")
        headed = [i for i, c in enumerate(before) if role(c) == "text" and HEADING.search(c.source)]
        if not headed:
            self.refuse(cell, "is a question with no `## heading` above it")
        title = HEADING.findall(before[headed[-1]].source)[-1]
        return key | {"title": title, "heading": headed[-1], "cell": position}

    def run_cell(self, cell: NotebookNode, variables: dict[str, Any]) -> Any:
        """Run a cell, and return the value of its last line as a notebook would."""
        try:
            code = ast.parse(cell.source)
            last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
            exec(compile(code, self.name, "exec"), variables)
            return eval(ast.unparse(last), variables) if last else None
        except Redraw:
            raise
        except Exception as error:
            self.refuse(cell, f"failed with {type(error).__name__}: {error}")

    def solve(self, data: str, may_redraw: bool = True, trace: Trace | None = None) -> list[Key]:
        """Each question's key on these data."""
        import matplotlib.pyplot as plt

        plt.switch_backend("agg")
        variables: dict[str, Any] = {"__name__": "__main__"}
        questions: list[Key] = []
        trace = trace or Trace()
        trace.dropped.clear()
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            contextlib.ExitStack() as cleanup,
        ):
            cleanup.callback(plt.close, "all")
            Path("data.csv").write_text(data, encoding="utf-8")
            for position, cell in enumerate(self.cells):
                start = time.perf_counter()
                value = self.run_cell(cell, variables) if cell.cell_type == "code" else None
                if role(cell) in (GIVEN, SOLUTION):
                    trace.seconds[position] = time.perf_counter() - start
                if isinstance(value, Question):
                    trace.dropped += value.dropped
                if not isinstance(value, Question | Written):
                    if position and role(self.cells[position - 1]) == SOLUTION:
                        self.refuse(cell, "follows a solution, so it must end with a Question")
                    continue
                if role(cell) != SCORING:
                    self.refuse(cell, "holds a question, so its tag must be scoring")
                for name, answer in value.key["answers"].items():
                    for hint in confusable(answer):
                        if may_redraw:
                            raise Redraw(f"this mistake changes {name}: {hint}")
                        del answer["mistakes"][hint]
                key = self.question(position, value.key, variables)
                questions.append({"name": f"q{len(questions) + 1}"} | key)
        used = Counter(each for q in questions for each in (q["heading"], *q["answers"]))
        if not used or max(used.values()) > 1:
            raise CourseError(
                f"{self.name}/master.py needs questions, each with its own answer names and its "
                "own text cell with a `## heading`."
            )
        return questions

    def draw(self, seed: int, trace: Trace | None = None) -> tuple[str, list[Key]]:
        """The first fair data set that this seed gives, as CSV, and its keys."""
        trace = trace or Trace()
        for attempt in range(MOST_DRAWS):
            try:
                generate = runpy.run_path(str(self.folder / "generate.py"))["generate"]
                table = generate(np.random.default_rng([seed, attempt]))
                data = table.to_csv(index=False, lineterminator="\n")
            except Exception as error:
                raise CourseError(f"{self.name}/generate.py failed: {error!r}") from None
            try:
                return data, self.solve(data, trace=trace)
            except Redraw as reason:
                trace.redraws[str(reason)] += 1
        raise CourseError(
            f"None of {MOST_DRAWS} data sets suited {self.name}. "
            f"The condition that failed most often: {trace.redraws.most_common(1)[0][0]}"
        )


def folders(root: Path) -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(root.glob("homework/*/master.py"))}
