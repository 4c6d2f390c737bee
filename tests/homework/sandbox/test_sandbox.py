"""The limits and the sandbox, tried on this test's own files and loopback server."""

import socket
import sys
from contextlib import nullcontext

import pytest

from coursebook import CourseError
from coursebook.homework.sandbox import launchers

MISHAPS = {
    "error": ("1 / 0", "raised ZeroDivisionError"),
    "asks": ("input()", "raised StdinNotImplementedError"),
    "exits": ("exit()\nimport time; time.sleep(1)", ""),
    "shells": ("import os, time; os.system('echo hello'); time.sleep(0.5)", ""),
    "dies": ("import os; os._exit(1)", "killed the kernel"),
    "greedy": ("np.ones(2**28)", "raised MemoryError"),
    "floods": ("while True: print('x' * 10000, flush=True)", "produced too much output"),
    "fills": ("f = open('big', 'wb')\nfor _ in range(300): f.write(bytes(2**20))", "OSError"),
    "spawns": (
        "import subprocess, time\n"
        "children = [subprocess.Popen(['sleep', '30']) for _ in range(80)]\ntime.sleep(30)",
        "started over 64 processes",
    ),
    "shares": (
        "import mmap, time\nblock = mmap.mmap(-1, 2**30)\n"
        "for _ in range(2**10): block.write(bytes(2**20))\ntime.sleep(30)",
        "used over 1 GiB of memory",
    ),
}


def test_a_mishap_costs_only_its_own_cell_and_the_gradebook_says_why(term, bubblewrap):
    term.assign(*MISHAPS)
    for student, (code, _) in MISHAPS.items():
        term.submit(student, code)
    for student, row in term.grade().items():
        assert row["score"] == "3" and MISHAPS[student][1] in row["notes"], row
        assert row["notes"].count("cell ") == bool(MISHAPS[student][1]), row


@pytest.mark.parametrize("trusted", [False, True])
def test_an_endless_loop_costs_only_the_question_that_needs_it(term, request, trusted):
    if not trusted:
        request.getfixturevalue("bubblewrap")
    term.assign("a")
    notebook = term.solved("a")
    (cell,) = (cell for cell in notebook.cells if cell.source.startswith("the_mean"))
    cell.source = f"while True: pass\n{cell.source}"
    term.submit("a", notebook=notebook)
    row = term.grade(seconds=2, trusted=trusted)["a"]
    assert (row["q1"], row["q2"]) == ("0", "2") and "ran for over 2 seconds" in row["notes"]


def test_after_repeated_crashes_the_cells_above_them_still_count(term, bubblewrap):
    term.assign("a")
    term.submit("a", *["import os; os._exit(1)"] * 6)
    row = term.grade()["a"]
    assert (row["q1"], row["q2"]) == ("1", "0") and "with all later cells" in row["notes"]


def test_a_submission_sees_nothing_private_and_has_no_network(term, bubblewrap, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "private")
    term.assign("a", "b")
    private = ["course-records/secret", "homework/01_small/master.py", "grades/marks.csv"]
    paths = [str(term.root / name) for name in private] + [str(term.submit("b"))]
    with socket.create_server(("127.0.0.1", 0)) as server:
        term.submit(
            "a",
            f"import os, socket\nprint('files', sum(map(os.path.exists, {paths})))",
            f"print('connects', socket.socket().connect_ex({server.getsockname()}) == 0)",
            "print('token', os.environ.get('A_TOKEN'))",
            f"print('writes', os.access({str(launchers.LIB)!r}, os.W_OK))",
        )
        pages = []
        for trusted in False, True:  # the second run shows that the probes do work
            term.out = term.root / ("trusted" if trusted else "grades")
            assert term.grade(trusted=trusted)["a"]["score"] == "3"
            pages.append(term.feedback("a"))
    assert all(s in pages[0] for s in ("files 0", "connects False", "token None", "writes False"))
    assert all(s in pages[1] for s in ("files 4", "connects True", "token private", "writes True"))


def test_an_answer_that_claims_to_equal_anything_earns_nothing(term, bubblewrap):
    term.assign("a")
    cheat = "class Any(float):\n    __eq__ = __le__ = __ge__ = lambda *_: True\nthe_mean = Any(0)"
    term.submit("a", cheat)
    assert term.grade()["a"]["q1"] == "0"


def test_a_python_that_fails_to_start_is_tried_again_and_never_costs_points(term, monkeypatch):
    term.assign("a")
    term.submit("a")
    broken = [sys.executable, "-c", "raise SystemExit('no luck')"]
    failures, working = [nullcontext((broken, None))] * 4, launchers.Launcher.command
    monkeypatch.setattr(
        launchers.Launcher,
        "command",
        lambda *given: failures.pop() if failures else working(*given),
    )
    with pytest.raises(CourseError, match="(?s)did not start.*no luck"):
        term.grade(trusted=True)
    assert term.grade(trusted=True)["a"]["score"] == "3"


def test_without_a_sandbox_grading_refuses_and_gives_the_ways_on(term, monkeypatch):
    term.assign("a")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CourseError, match="(?s)WSL.*container.*--trust-submissions"):
        term.grade()
    assert not term.out.exists()
