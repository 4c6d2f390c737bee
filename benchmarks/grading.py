"""Time the grading of a class: `python -m benchmarks.grading [NAME [STUDENTS ...]]`.

The default is classes of 30 and 300. Name one size to run that part alone. A class of up to 50 is
also given to `nbgrader autograde`, which needs `pip install nbgrader`. Both graders run the same
solved notebooks. nbgrader has no sandbox, writes no feedback, and only checks that each answer
exists.
"""

import contextlib
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import nbformat
import pandas as pd
import psutil
from nbformat import NotebookNode

from coursebook import copying, course, saving
from coursebook.homework.authoring import masters
from coursebook.homework.handout import records

from . import students
from .timing import header, machine, row, time_command

MOST_FOR_PEER = 50


def for_nbgrader(notebook: NotebookNode) -> str:
    """The notebook with each of its check cells as an autograded test."""
    for cell in notebook.cells:
        if cell.source.startswith("check("):
            cell.source = f"assert {{{cell.source[6:-1]}}} <= globals().keys()"
            cell.metadata.nbgrader = {"grade": True, "grade_id": cell.id, "points": 1}
            cell.metadata.nbgrader.update(locked=True, solution=False, schema_version=3)
    return str(nbformat.writes(notebook))


def measure(folder: Path, *arguments: str) -> tuple[float, float]:
    """A command's seconds, and its processes' peak MiB. Memory that they share counts for each."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        seconds = pool.submit(time_command, folder, *arguments)
        while not wait([seconds], 0.2).done:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in family))
    return seconds.result(), peak / 2**20


def hand_in(root: Path, name: str) -> None:
    """Everyone's solved notebook, in `inbox` for us and in `peer` for nbgrader."""
    master, peer = masters.Master(root / "homework" / name), root / "peer"
    for student, record in records.load(root, name).items():
        notebook = students.solved(master, record)
        saving.write(root / "inbox" / f"{student}.ipynb", nbformat.writes(notebook))
        files = {"work.ipynb": for_nbgrader(notebook)}
        files |= {each: record.files[each] for each in ("data.csv", "hints.py")}
        for file, text in files.items():
            saving.write(peer / "submitted" / student / name / file, text)
    saving.write(peer / "source" / name / "work.ipynb", files["work.ipynb"])
    saving.write(peer / "nbgrader_config.py", "c.CourseDirectory.course_id = 'peer'")


def nbgrader(peer: Path, name: str) -> tuple[float, float]:
    time_command(peer, "nbgrader", "generate_assignment", name)
    measured = measure(peer, "nbgrader", "autograde", name)
    time_command(peer, "nbgrader", "export")
    grades = pd.read_csv(peer / "grades.csv")
    assert (grades.score == grades.max_score).all()
    return measured


def one_class(root: Path, name: str, size: int) -> list[str]:
    copying.copy_course(root, course.installed())
    saving.write(root / "roster.csv", "id\n" + "\n".join(f"s{n}" for n in range(size)))
    assigning = time_command(
        root, "coursebook", "assign", name, "--roster", "roster.csv", "--out", "zips"
    )
    hand_in(root, name)
    command = "coursebook", "grade", name, "inbox", "--out", "grades"
    (ours, memory), again = measure(root, *command), time_command(root, *command)
    grades = pd.read_csv(root / "grades" / "grades.csv")
    assert len(grades) == size and grades.score.nunique() == 1 and grades.score.min() > 0
    cells = [f"{name}, {size} students", f"{assigning:.0f}", f"{ours:.1f}", f"{ours / size:.2f}"]
    cells += [f"{memory:.0f}", f"{again:.0f}"]
    if size > MOST_FOR_PEER:
        return [*cells, "", "", ""]
    theirs, their_memory = nbgrader(root / "peer", name)
    return [*cells, f"{theirs:.1f}", f"{their_memory:.0f}", f"{theirs / ours:.1f}×"]


def main(name: str = "03_wls", *sizes: str) -> None:
    print(machine())
    ours = "Assign, s", "Grade, s", "A student, s", "Peak, MiB", "Grade again, s"
    header("Class", *ours, "nbgrader, s", "Its peak, MiB", "Ratio")
    for size in sizes or ("30", "300"):
        with tempfile.TemporaryDirectory() as folder:
            row(one_class(Path(folder), name, int(size)))


if __name__ == "__main__":
    main(*sys.argv[1:])
