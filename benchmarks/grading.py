"""Time a class beside `nbgrader autograde`: `python -m benchmarks.grading [NAME [STUDENTS]]`.

It needs `pip install nbgrader`. Both graders run the same solved notebooks. nbgrader has no
sandbox, writes no feedback, and only checks that each answer exists.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
import pandas as pd
from nbformat import NotebookNode

from coursebook import copying, course, saving
from coursebook.homework.authoring import masters
from coursebook.homework.handout import records

from . import students
from .timing import header, machine, row, time_command


def for_nbgrader(notebook: NotebookNode) -> str:
    """The notebook with each of its check cells as an autograded test."""
    for cell in notebook.cells:
        if cell.source.startswith("check("):
            cell.source = f"assert {{{cell.source[6:-1]}}} <= globals().keys()"
            cell.metadata.nbgrader = {"grade": True, "grade_id": cell.id, "points": 1}
            cell.metadata.nbgrader.update(locked=True, solution=False, schema_version=3)
    return str(nbformat.writes(notebook))


def main(name: str = "03_wls", size: str = "30") -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        copying.copy_course(root := Path(folder), course.installed())
        saving.write(root / "roster.csv", "id\n" + "\n".join(f"s{n}" for n in range(int(size))))
        assigning = time_command(
            root, "coursebook", "assign", name, "--roster", "roster.csv", "--out", "zips"
        )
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
        time_command(peer, "nbgrader", "generate_assignment", name)

        command = "coursebook", "grade", name, "inbox", "--out", "grades"
        ours, again = time_command(root, *command), time_command(root, *command)
        theirs = time_command(peer, "nbgrader", "autograde", name)
        time_command(peer, "nbgrader", "export")
        grades, peer_grades = (pd.read_csv(f / "grades.csv") for f in (root / "grades", peer))
        assert grades.score.nunique() == 1 and grades.score.min() > 0
        assert (peer_grades.score == peer_grades.max_score).all()
    header("Class", "Assign, s", "Grade, s", "Grade again, s", "nbgrader, s", "Ratio")
    seconds = (f"{each:.0f}" for each in (assigning, ours, again, theirs))
    row([f"{name}, {size} students", *seconds, f"{theirs / ours:.1f}×"])


if __name__ == "__main__":
    main(*sys.argv[1:])
