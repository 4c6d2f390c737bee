"""The homework's commands. Each imports what it needs, so that the others start quickly."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import course
from .sandbox.limits import CELL_SECONDS, MEMORY_GIB, Limits

if TYPE_CHECKING:
    from .authoring.masters import Master

app = typer.Typer()

Assignment = Annotated[str, typer.Argument(metavar="NAME", help="Such as 03_wls, 3 or wls.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.", file_okay=False)]
Encoding = Annotated[
    str | None, typer.Option(help="The roster's, if neither Unicode nor Western European.")
]


def master_named(root: Path, name: str) -> "Master":
    from .authoring import masters

    none = "This course has no homework masters. Copy the folder homework from a checkout."
    folders = masters.folders(root)
    return masters.Master(folders[course.choose(name, folders, none)])


def assigned(root: Path, name: str | None = None) -> list[str]:
    """The assignments that have been handed out, or the one of them with this name."""
    from .handout import records

    names = records.assignments(root)
    none = f"Nothing has been assigned from this folder: it has no {records.FOLDER}."
    return names if names and name is None else [course.choose(name or "", names, none)]


@app.command()
def assign(
    name: Assignment,
    roster: Annotated[
        Path,
        typer.Option(
            help="Your system's export of the class, or a spreadsheet with a column id.",
            exists=True,
            dir_okay=False,
        ),
    ],
    out: Out,
    one_bundle: Annotated[
        bool, typer.Option("--one-bundle", help="Write one DIR/NAME.zip for the whole class.")
    ] = False,
    exam: Annotated[bool, typer.Option("--exam", help="Leave out the hints.")] = False,
    reissue: Annotated[
        bool, typer.Option("--reissue", help="Give a changed master to those who have the old one.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Give each student a notebook and their own data, as DIR/<id>.zip or in one bundle."""
    root = course.enter()
    from .handout import assigning, records
    from .lms import enrolment, rosters

    master = master_named(root, name)
    enrolled = enrolment.merged(root, master.name, rosters.read(roster, encoding))
    notes = assigning.assign(root, master, enrolled, out, reissue, one_bundle, exam)
    enrolment.save(root, master.name, enrolled)
    count = sum(not student.dropped for student in enrolled.students.values())
    notes.append(
        f"Post {out / master.name}.zip for the class. Students in it: {count}."
        if one_bundle
        else f"Zips written to {out}: {count}."
    )
    notes.append(f"Grading needs {root / records.FOLDER}. Back it up, and keep it private.")
    print(*enrolled.notices, *notes, sep="\n")


@app.command()
def grade(
    name: Assignment,
    submissions: Annotated[
        Path,
        typer.Argument(help="A bulk download, zipped or not, or a folder of files.", exists=True),
    ],
    out: Out,
    roster: Annotated[
        Path | None,
        typer.Option(
            help="A later export, such as Moodle's worksheet for this assignment.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The title of this assignment's column in Canvas.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(help="The time limit for one cell.", min=1)
    ] = CELL_SECONDS,
    memory: Annotated[
        float, typer.Option(help="The limit for one student, in GiB.", min=1)
    ] = MEMORY_GIB,
    trust_submissions: Annotated[
        bool, typer.Option("--trust-submissions", help="Run students' code with no sandbox.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Run each submission in a sandbox, and write the grades, feedback and uploads to DIR."""
    root = course.enter()
    from .grading import grader
    from .lms import enrolment, rosters

    (name,), notes = assigned(root, name), []
    if roster:
        enrolled = enrolment.merged(root, name, rosters.read(roster, encoding), admit=False)
        enrolment.save(root, name, enrolled)
        notes += enrolled.notices
    limits = Limits(seconds, int(memory * 2**30))
    notes += grader.grade(root, name, submissions, out, limits, trust_submissions, column)
    print(*notes, sep="\n")
    print(f"The gradebook is {out / 'grades.csv'}, and the files to import are in {out / 'upload'}")


@app.command()
def mark(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="What grade wrote to.", exists=True, file_okay=False),
    ],
    browser: Annotated[bool, typer.Option(help="Whether to open a browser window.")] = True,
    port: Annotated[int, typer.Option(help="0 takes any that is free.", min=0, max=65535)] = 0,
) -> None:
    """Mark the class in a browser, on this computer alone. Every change is saved at once."""
    from .grading import marking

    marking.serve(folder, port, browser)


@app.command()
def drop(
    student: Annotated[str, typer.Argument(help="Any identifier that the roster has for them.")],
    undo: Annotated[bool, typer.Option("--undo", help="Bring the student back.")] = False,
) -> None:
    """Leave a student out of handouts and grades from now on. Their records and marks are kept."""
    root = course.enter()
    from .lms import enrolment

    found = enrolment.drop(root, student, assigned(root), undo)
    state = "back in the class" if undo else "dropped, and their records and marks are kept"
    print(
        f"{found.name} ({found.id}) is {state}.".lstrip(), "Run grade again to update the grades."
    )


@app.command("try")
def try_master(
    name: Assignment,
    students: Annotated[int, typer.Option(help="How many to make up.", min=2, max=1000)] = 20,
) -> None:
    """Run a master on made-up students and report on it. Nothing is stored."""
    root = course.enter()
    from .authoring import trial

    print(*trial.report(master_named(root, name), students), sep="\n")
