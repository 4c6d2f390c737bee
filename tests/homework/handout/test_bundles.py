"""The class's zip, used as a student would: in an IPython of its own, without the course."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from benchmarks import students
from coursebook import CourseError
from coursebook.homework.grading import written
from coursebook.homework.handout import assigning, handouts, kits, records
from coursebook.homework.lms.rosters import Roster, Student
from coursebook.homework.sandbox.limits import CELL_SECONDS

MASTER = "homework/01_small/master.py"
ANA = Student("204817", "Núñez, Ana", ["anunez", "ana@example.edu"])
CLASS = [ANA, Student("kim-one", "Sam Kim"), Student("kim-two", "Sam Kim")]
GONE = Student("went-away", "Lee Gone", dropped=True)
SHELL = """\
import contextlib, io, json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, shown = InteractiveShell.instance(), []
for cell in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(out):
        shell.run_cell(cell)
    shown.append(out.getvalue())
print(json.dumps(shown))
"""
COLAB = """\
import shutil, sys, types
def upload():
    print("UPLOADING")
    shutil.copy({!r}, {!r})
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=upload))
"""
SHOW = "print(open('data.csv').read(), end='')"


def assign(term, people=(*CLASS, GONE), reissue=False, one_bundle=True, exam=False):
    roster = Roster({student.id.casefold(): student for student in people})
    out = term.root / "zips"
    return assigning.assign(term.root, term.master, roster, out, reissue, one_bundle, exam)


def set_up(term, typed='""', archive="01_small", notebook=None):
    with zipfile.ZipFile(term.root / "zips" / f"{archive}.zip") as file:
        cells = nbformat.reads(file.read(notebook or f"{archive}.ipynb").decode(), 4).cells
    return cells[2].source.replace('student = ""', f"student = {typed}")


def run(folder, *cells, **settings):
    """What each cell prints. STUDENT_PYTHON may name a Python that has Colab's packages."""
    folder.mkdir(exist_ok=True)
    command = [os.environ.get("STUDENT_PYTHON", sys.executable), "-c", SHELL]
    env = os.environ | {"IPYTHONDIR": str(folder / ".ipython")} | settings
    text = subprocess.check_output(command, input=json.dumps(cells).encode(), cwd=folder, env=env)
    return json.loads(text)


def unzipped(term, archive="01_small"):
    shutil.unpack_archive(term.root / "zips" / f"{archive}.zip", term.root / "desk")
    return term.root / "desk"


def everything_in(archive):
    yield archive
    if zipfile.is_zipfile(io.BytesIO(archive)):
        with zipfile.ZipFile(io.BytesIO(archive)) as file:
            for name in file.namelist():
                yield from everything_in(file.read(name))


def test_any_identifier_opens_a_students_own_files_and_a_slip_opens_none(term):
    assign(term)
    desk, ana = unzipped(term), term.record(ANA.id).files
    (desk / "data.csv").write_text("my thesis")
    right = ["204817", '" ANunez "', '"Ana@example.edu"', '"ana  núñez"', '"Núñez, Ana"']
    shown = run(desk, *(cell for typed in right for cell in (set_up(term, typed), SHOW)))
    assert shown == ["Hello, A. N. Your data are ready.\n", ana["data.csv"]] * len(right)
    assert (desk / "hints.py").read_text(encoding="utf-8") == ana["hints.py"]
    assert (desk / "data-old-1.csv").read_text() == "my thesis"
    wrong = ['""', '"anunes"', '"Sam Kim"', '"went-away"']
    empty, *unknown = run(desk, *(set_up(term, typed) for typed in wrong))
    assert "between the quotes" in empty and all("class list" in text for text in unknown)
    assert all(text.count("\n") == 1 for text in (empty, *unknown))
    assert not (desk / "data.csv").exists() and not (desk / "hints.py").exists()


def test_what_could_mean_two_students_opens_nothing():
    people = [Student("1", "Bo", ["x"]), Student("2", "Al", ["1", "bo"]), Student("3", "Al")]
    assert kits.spellings(people) == {"1": ["x"], "2": ["bo", "2"], "3": ["3"]}


def test_a_corrected_identifier_leaves_nothing_of_the_first(term):
    assign(term)
    known = "print(check.__globals__['KNOWN'])"
    one, two = set_up(term, '"kim-one"'), set_up(term, '"kim-two"')
    left = "print('data' in globals(), 'check' in globals())"
    shown = run(
        unzipped(term),
        one,
        "data = 1",
        one,
        left,
        known,
        two,
        left,
        known,
        SHOW,
        set_up(term),
        left,
    )
    assert (shown[3], shown[6], shown[10]) == ("True True\n", "False True\n", "False False\n")
    assert shown[4] != shown[7] and shown[8] == term.record("kim-two").files["data.csv"]


def test_two_assignments_share_a_folder(term):
    assign(term)
    first, data = set_up(term, "204817"), term.record(ANA.id).files["data.csv"]
    unzipped(term)
    shutil.copytree(term.root / "homework/01_small", term.root / "homework/02_next")
    term.name = "02_next"
    assign(term, exam=True)
    desk, second = unzipped(term, "02_next"), set_up(term, "204817", "02_next")
    elsewhere = (
        f"import subprocess, sys; _ = subprocess.check_output([sys.executable, '-c', {second!r}])"
    )
    shown = run(desk, first, elsewhere, SHOW, second, SHOW, "import hints")
    assert shown[1:3] == ["", data] and shown[4] == term.record(ANA.id).files["data.csv"] != data
    assert "No module named" in shown[5]


@pytest.mark.parametrize("chosen", ["01_small (1).zip", "01_small (2).kit", "204817 (1).zip"])
def test_colab_asks_once_for_the_zip_or_its_kit_which_carries_lib(term, chosen):
    archive = chosen.split()[0]
    assign(term, [ANA], one_bundle=archive == "01_small")
    file = unzipped(term) / "01_small.kit" if "kit" in chosen else term.root / f"zips/{archive}.zip"
    cell = set_up(term, "204817", archive)
    where = "import importlib.util; print(importlib.util.find_spec('lib').origin)"
    shown = run(
        term.root / "content", cell, COLAB.format(str(file), chosen), cell, cell, SHOW, where
    )
    assert "beside this notebook" in shown[0] and "Traceback" not in shown[0]
    assert "UPLOADING" in shown[2] and "UPLOADING" not in shown[3]
    assert shown[4] == term.record(ANA.id).files["data.csv"]
    lib = Path(shown[5].strip()).parent
    assert ".homework" in lib.parts and (lib / "_data/mtcars.csv").exists()


def test_the_set_up_does_nothing_in_the_grader(term):
    assign(term)
    desk = unzipped(term)
    for name in "data.csv", "hints.py":
        (desk / name).write_text(term.record("kim-one").files[name], encoding="utf-8")
    shown = run(desk, set_up(term, "204817"), set_up(term), SHOW, COURSEBOOK_GRADING="1")
    assert shown == ["", "", term.record("kim-one").files["data.csv"]]


def test_check_warns_of_a_slow_cell_and_the_handout_states_the_limit(term):
    assign(term, [ANA])
    assert f"has {CELL_SECONDS} seconds" in term.record(ANA.id).cells[1].source
    clock = "import time; now = 0; time.monotonic = lambda: now"
    quick, slow = f"now += {CELL_SECONDS // 10}", f"now += {CELL_SECONDS // 3}"
    check = "check('the_mean')"
    cells = quick, check, slow, check, check, f"{slow}; {check}"
    shown = run(unzipped(term), set_up(term, "204817"), clock, *cells)[2:]
    assert ["slower computer" in text for text in shown] == [False, False, False, True, False, True]
    assert slow in shown[3]


def test_the_bundle_is_repeatable_private_and_replaces_only_itself(term):
    assign(term)
    path, before = term.root / "zips/01_small.zip", term.record(ANA.id)
    first = path.read_bytes()
    assert zipfile.ZipFile(path).namelist() == ["01_small.ipynb", "01_small.kit"]
    private = [text for each in (*CLASS, GONE) for text in (*each.identifiers, each.name)]
    private += ["ab" * 32, "the_mean = x", "That is the SD", before.files["data.csv"][:20]]
    assert not [t for t in private for part in everything_in(first) if t.encode() in part]
    shutil.rmtree(term.root / "course-records/01_small")
    assign(term, [GONE, *CLASS[::-1]])
    assert path.read_bytes() == first
    assign(term, [*CLASS, Student("late")])
    assert path.read_bytes() != first and term.record(ANA.id) == before
    with zipfile.ZipFile(path, "a") as file:
        file.writestr("notes.txt", "mine")
    with pytest.raises(CourseError, match="nothing was written"):
        assign(term)


def test_an_exam_has_no_hints_and_gains_none_by_accident(term):
    assign(term, [ANA], one_bundle=False, exam=True)
    notebook = term.record(ANA.id).files["204817.ipynb"]
    assert "hints.py" not in zipfile.ZipFile(term.root / "zips/204817.zip").namelist()
    assert "hint" not in notebook and "check" not in notebook
    with pytest.raises(CourseError, match="as an exam"):
        assign(term, [Student("late")])
    assert "HAS HINTS" in assign(term, [ANA], reissue=True)[0]
    with pytest.raises(CourseError, match="with hints"):
        assign(term, [ANA], exam=True)


def test_each_student_works_from_and_is_graded_on_their_own_version(term):
    assign(term)
    first, old_cell = term.record(ANA.id), set_up(term, "204817")
    term.course.edit(MASTER, "## The mean", "## The average")
    everyone = [*CLASS, Student("late")]
    assert "01_small-version-2.ipynb" in assign(term, everyone)[1]
    theirs = set_up(term, '"late"', notebook="01_small-version-2.ipynb")
    shown = run(unzipped(term), old_cell, set_up(term, '"late"'), theirs)
    assert (
        "ready" in shown[0] and "open 01_small-version-2.ipynb" in shown[1] and "ready" in shown[2]
    )
    assign(term, everyone, reissue=True)
    reworded = term.record(ANA.id)
    assert "ready" in run(unzipped(term), old_cell)[0]
    term.course.edit("homework/01_small/generate.py", "20)", "25)")
    assign(term, everyone, reissue=True)
    assert "another version" in run(unzipped(term), old_cell)[0]
    latest = term.record(ANA.id)
    for held, graded_on in (first, reworded), (latest, latest):
        version = students.solved(term.master, held, "anunez").metadata.homework.version
        assert records.worked_from(term.root, term.name, latest, {version}) == graded_on


def test_a_rubric_that_varies_with_the_data_cannot_be_shared(term):
    term.course.edit(MASTER, '"Says what the mean is"', 'f"Says {the_mean}"')
    with pytest.raises(CourseError, match="vary with the data"):
        assign(term)
    assert not records.load(term.root, term.name)


def test_a_format_1_student_keeps_their_zip_and_can_join_a_bundle(term, root):
    sample = root / "tests/homework/format-1/records"
    shutil.copytree(sample, term.root / "course-records", dirs_exist_ok=True)
    record, path = term.record("007"), term.root / "zips/007.zip"
    path.parent.mkdir()
    path.write_bytes(before := handouts.bundle(record.files))
    people = [Student("007"), ANA]
    assign(term, people, one_bundle=False)
    assert path.read_bytes() == before and term.record("007") == record
    assign(term, people)
    assert run(unzipped(term), set_up(term, '"007"'), SHOW)[1] == record.files["data.csv"]
    cells = students.class_handout(term.name, record, "007").cells
    assert written.is_untouched(record, tuple((c.cell_type, c.source.strip()) for c in cells))


def test_a_copied_assignments_kit_does_not_open_for_the_original(term):
    assign(term, [ANA])
    cell = set_up(term, "204817")
    shutil.copytree(term.root / "homework/01_small", term.root / "homework/01_small again")
    term.name = "01_small again"
    assign(term, [ANA])
    assert "another version" in run(unzipped(term, term.name), cell)[0]


def test_a_class_notebook_is_graded_on_its_uploaders_data_whatever_was_typed(term):
    assign(term)
    typed = {ANA.id: "anunez", "kim-one": "", "kim-two": "nobody"}
    for student, text in typed.items():
        term.submit(student, notebook=students.solved(term.master, term.record(student), text))
    rows = term.grade(trusted=True)
    assert [(rows[student]["q1"], rows[student]["q2"]) for student in typed] == [("1", "2")] * 3
    assert "raised" not in str(rows)
