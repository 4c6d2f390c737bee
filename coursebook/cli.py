"""The command line. Each command imports what it needs, so that the others start quickly."""

import contextlib
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from . import CourseError

# jsonschema spends a second importing this optional checker, which no notebook needs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

app = typer.Typer(
    help="Build and teach Beyond the Straight Line.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Data = Annotated[
    Path | None,
    typer.Option(
        help="A folder whose NAME.csv files take the place of the course's data sets.",
        exists=True,
        file_okay=False,
        resolve_path=True,
    ),
]


def course_root(data: Path | None = None) -> Path:
    from .course import find_root

    if data:
        os.environ["COURSE_DATA"] = str(data)
    sys.path.insert(0, str(root := find_root()))  # homework uses this copy's lib
    return root


@app.command()
def build(data: Data = None) -> None:
    """Execute the lectures that have changed and write the website to _build/html."""
    from . import building

    print(f"The book is in {building.build(course_root(data))}. To read it: coursebook serve")


@app.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Serve the built website to this computer alone."""
    from . import building

    with building.server(course_root() / "_build" / "html", port) as server:
        print(
            f"Serving the book at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True
        )
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


@app.command()
def slides(data: Data = None) -> None:
    """Build the book, then write a reveal.js deck for each lecture to _build/slides."""
    from . import building, course, slides

    root = course_root(data)
    folder = slides.write(root, building.build(root), course.title(root))
    print(f"The decks are in {folder}. In a deck, press S for the speaker's notes.")


@app.command()
def pdf(data: Data = None) -> None:
    """Build the book, then print it to _build/book.pdf. This needs Chromium or Chrome."""
    from . import building, course, pdf

    root, browser = course_root(data), pdf.find_browser()
    print(f"Wrote {pdf.write(root, building.build(root), course.title(root), browser)}")


@app.command()
def sync() -> None:
    """Carry an edit in a lecture's .py or .md over to its twin. A build does this too."""
    from . import twins

    print(f"Updated: {', '.join(twins.sync(course_root())) or 'nothing'}")


@app.command()
def snapshot() -> None:
    """Record the outputs that the tests expect, after a change made on purpose."""
    from . import snapshots

    changed = snapshots.record(course_root())
    print(f"Snapshots changed: {', '.join(path.stem for path in changed) or 'none'}")


@app.command()
def originals(folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)]) -> None:
    """Download the three original data files into DIR and check their hashes."""
    from .originals import download

    for path in download(folder):
        print(f"Checked {path}")
    print(f"To build the book on them: coursebook build --data {folder}")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    homework: Annotated[
        Path | None,
        typer.Option(help="Copy the masters from this checkout too.", exists=True, file_okay=False),
    ] = None,
) -> None:
    """Make an instructor's editable copy of the course in a new or empty folder."""
    from .copying import copy_course

    copy_course(folder, homework)
    print(f"The course is in {folder}. Go there, and run: coursebook build")


@app.command()
def lab(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path("my-lectures"),
    start: Annotated[bool, typer.Option(help="Whether to start JupyterLab.")] = True,
    browser: Annotated[bool, typer.Option(help="Whether to open a browser window.")] = True,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8888,
) -> None:
    """Copy the lectures to DIR and open them in JupyterLab. Your copies are never overwritten."""
    from . import course, lab

    root = course.find_root(otherwise=course.installed())
    if folder == Path("my-lectures") and Path.cwd().name == folder.name:
        folder = Path()  # already inside it
    print(f"New working copies in {folder.resolve()}: {len(lab.copy_lectures(root, folder))}")
    if start:
        options = [f"--port={port}", *["--no-browser"] * (not browser)]
        raise typer.Exit(lab.launch(root, folder, options))


Assignment = Annotated[str, typer.Argument(metavar="NAME", help="Such as 03_wls, 3 or wls.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.", file_okay=False)]


@app.command()
def assign(
    name: Assignment,
    roster: Annotated[
        Path, typer.Option(help="A spreadsheet with a column id.", exists=True, dir_okay=False)
    ],
    out: Out,
    reissue: Annotated[
        bool, typer.Option("--reissue", help="Give a changed master to those who have the old one.")
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The roster's, if neither Unicode nor Western European.")
    ] = None,
) -> None:
    """Write DIR/<id>.zip for each student, with a notebook and their own data."""
    root = course_root()
    from .course import choose
    from .homework.authoring import masters
    from .homework.handout import assigning, records
    from .homework.lms import rosters

    none = "This course has no homework masters. Copy the folder homework from a checkout."
    folders = masters.folders(root)
    master = masters.Master(folders[choose(name, folders, none)])
    students = rosters.read(roster, encoding)
    for note in assigning.assign(root, master, students, out, reissue):
        print(note)
    print(f"Zips written to {out}: {len(students.students)}.")
    print(f"Grading needs {root / records.FOLDER}. Back it up, and keep it private.")


@app.command()
def grade(
    name: Assignment,
    submissions: Annotated[
        Path,
        typer.Argument(help="A folder. Unzip a bulk download first.", exists=True, file_okay=False),
    ],
    out: Out,
    seconds: Annotated[float, typer.Option(help="The time limit for one cell.", min=1)] = 60,
    memory: Annotated[float, typer.Option(help="The limit for one student, in GiB.", min=1)] = 2,
    trust_submissions: Annotated[
        bool, typer.Option("--trust-submissions", help="Run students' code with no sandbox.")
    ] = False,
) -> None:
    """Run each submission in a sandbox, and write DIR/grades.csv and a feedback page for each."""
    root = course_root()
    from .course import choose
    from .homework.grading import grader
    from .homework.handout import records
    from .homework.sandbox import limits as bounds

    none = f"Nothing has been assigned from this folder: it has no {records.FOLDER}."
    name = choose(name, records.assignments(root), none)
    limits = bounds.Limits(seconds, int(memory * 2**30))
    print(*grader.grade(root, name, submissions, out, limits, trust_submissions), sep="\n")
    print(f"The gradebook is {out / 'grades.csv'}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="coursebook")
    except (CourseError, OSError) as error:
        sys.exit(f"Error: {error}")
