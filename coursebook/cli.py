"""The command line. Each command imports what it needs, so that the others start quickly."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from . import CourseError, course
from .homework.commands import app as homework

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
Masters = Annotated[
    Path | None,
    typer.Option(help="Take the masters from this checkout too.", exists=True, file_okay=False),
]


@app.command()
def build(data: Data = None) -> None:
    """Execute the lectures that have changed and write the website to _build/html."""
    from .build import building

    print(f"The book is in {building.build(course.enter(data))}. To read it: coursebook serve")


@app.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000, data: Data = None) -> None:
    """Serve the website to this computer alone, and rebuild and reload it on each save."""
    from .build import serving

    serving.serve(course.enter(data), port)


@app.command()
def slides(data: Data = None) -> None:
    """Build the book, then write a reveal.js deck for each lecture to _build/slides."""
    from .build import building
    from .export import slides

    root = course.enter(data)
    folder = slides.write(root, building.build(root), course.title(root))
    print(f"The decks are in {folder}. In a deck, press S for the speaker's notes.")


@app.command()
def pdf(data: Data = None) -> None:
    """Build the book, then print it to _build/book.pdf. This needs Chromium or Chrome."""
    from .build import building
    from .export import pdf

    root, browser = course.enter(data), pdf.find_browser()
    print(f"Wrote {pdf.write(root, building.build(root), course.title(root), browser)}")


@app.command()
def site(data: Data = None) -> None:
    """Build the website with its slides and PDF inside it. This needs Chromium or Chrome."""
    from .export import pdf, site

    folder = site.write(course.enter(data), pdf.find_browser())
    print(f"The website, with slides/ and book.pdf, is in {folder}")


@app.command()
def sync() -> None:
    """Carry an edit in a lecture's .py or .md over to its twin. A build does this too."""
    from .build import twins

    print(f"Updated: {', '.join(twins.sync(course.enter())) or 'nothing'}")


@app.command()
def snapshot() -> None:
    """Record the outputs that the tests expect, after a change made on purpose."""
    from .build import snapshots

    changed = snapshots.record(course.enter())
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
    homework: Masters = None,
) -> None:
    """Make an instructor's editable copy of the course in a new or empty folder."""
    from .copying import copy_course

    copy_course(folder, homework)
    print(f"The course is in {folder}. Go there, and run: coursebook build")


@app.command()
def upgrade(
    homework: Masters = None,
    since: Annotated[
        Path | None,
        typer.Option(
            help="For a copy from before 0.3.0: a checkout of the release that it was made from.",
            exists=True,
            file_okay=False,
        ),
    ] = None,
) -> None:
    """Bring the installed release into this copy of the course, and keep your edits."""
    from . import upgrading

    print(*upgrading.upgrade(course.find_root(), homework, since), sep="\n")
    print("Now run: coursebook build")


@app.command()
def package(
    out: Annotated[
        Path | None, typer.Option(help="By default, course.zip in the course.", dir_okay=False)
    ] = None,
) -> None:
    """Write the students' zip of this copy of the course, with no master or record in it."""
    from .export import package

    root = course.enter()
    print(f"Wrote {package.write(root, out or root / 'course.zip')}")


@app.command()
def lab(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path("my-lectures"),
    start: Annotated[bool, typer.Option(help="Whether to start JupyterLab.")] = True,
    browser: Annotated[bool, typer.Option(help="Whether to open a browser window.")] = True,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8888,
) -> None:
    """Copy the lectures to DIR, or correct them and keep your work, and open JupyterLab."""
    from .export import lab

    root = course.find_root(otherwise=course.installed())
    if folder == Path("my-lectures") and Path.cwd().name == folder.name:
        folder = Path()  # already inside it
    print(*lab.copy_lectures(root, folder), sep="\n")
    if start:
        options = [f"--port={port}", *["--no-browser"] * (not browser)]
        raise typer.Exit(lab.launch(root, folder, options))


app.add_typer(homework)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="coursebook")
    except (CourseError, OSError) as error:
        sys.exit(f"Error: {error}")
