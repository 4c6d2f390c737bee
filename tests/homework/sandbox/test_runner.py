"""Cells behave as they do in a notebook, and time is counted fairly."""

from types import SimpleNamespace

import nbformat

from coursebook.homework.sandbox.inside import clock


def test_cells_show_what_a_notebook_would(run, launcher):
    cells = {
        "import os, sys\nprint('a'); print('b', file=sys.stderr); 1 + 1": "text/plain",
        "import pandas as pd\ndisplay(pd.DataFrame({'a': [1]}));": "text/html",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);": "image/png",
        "%matplotlib inline\nplt.hist([1, 2]); plt.show()": "image/png",
        "import asyncio\nawait asyncio.sleep(0, 'awaited')": "text/plain",
        "%%time\n3": "text/plain",
        "len?": "text/plain",
    }
    quiet = ["5;", "%%capture\nprint(1)"]
    workers = """from joblib import Parallel, delayed
def double(x): return 2 * x
answer = sum(Parallel(2)(delayed(double)(x) for x in range(4)))"""
    done = run(launcher, *cells, *quiet, workers, "os.system('echo outside');", "print(", "input()")
    for form, outputs in zip(cells.values(), done.shown, strict=False):
        assert form in outputs[-1]["data"]
    for outputs in done.shown:
        nbformat.v4.new_code_cell(outputs=list(map(nbformat.from_dict, outputs)))  # it validates
    assert done.shown[len(cells) : len(cells) + 2] == [[], []]
    assert (done.printed[0], done.printed[-3].strip(), done.answer) == ("a\nb\n", "outside", 12)
    assert list(done.errors) == ["print(", "input()"]


def test_a_loop_that_prints_or_shows_on_every_turn_still_counts(run, launcher):
    printing = "for turn in range(9999): print('x' * 2000)"
    showing = "for turn in range(300): display('x' * 100_000)\nanswer = turn"
    done = run(launcher, printing, showing, "print('more')\n1 / 0")
    assert (done.answer, done.notes, len(done.errors)) == (299, [], 1)


def test_a_slow_cell_is_stopped_without_running_the_others_again(run, launcher):
    timed = "import time\nbegan = time.time()"
    done = run(launcher, timed, "kept = 1\ntime.sleep(600)", "answer = kept", seconds=1)
    assert done.notes == ["cell 1 ran for over 1 seconds and was stopped"]
    assert (done.answer, done.errors) == (1, {})


def test_a_loop_that_ignores_the_interruption_is_ended_from_outside(run, bubblewrap, monkeypatch):
    monkeypatch.setattr("coursebook.homework.sandbox.supervisor.GRACE_SECONDS", 1)
    deaf = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    done = run(bubblewrap, deaf, "answer = 1", seconds=1)
    assert (done.answer, done.notes) == (1, ["cell 0 ran for over 1 seconds and was left out"])


def test_waiting_for_a_busy_processor_is_not_counted_but_sleeping_is(monkeypatch):
    wall, cpu = [0], [0]
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: wall[0]))
    process, watch = SimpleNamespace(cpu_times=lambda: (cpu[0], 0, 0, 0)), clock.Clock()
    for share, total in (0.125, 10), (0, 90):
        for _ in range(80):
            wall[0], cpu[0] = wall[0] + 1, cpu[0] + share
            watch.advance([process])
        assert watch.seconds == total
