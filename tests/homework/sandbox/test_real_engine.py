"""The container sandbox on the engine that COURSEBOOK_TEST_ENGINE names: docker or podman."""

import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from coursebook.homework.sandbox import launchers
from coursebook.homework.sandbox.limits import Limits

ENGINE = os.environ.get("COURSEBOOK_TEST_ENGINE")
pytestmark = pytest.mark.skipif(not ENGINE, reason="COURSEBOOK_TEST_ENGINE names no engine")


@pytest.fixture
def container(monkeypatch):
    monkeypatch.setenv("COURSEBOOK_SANDBOX", ENGINE)
    yield launchers.choose([], trusted=False)
    listing = [ENGINE, "ps", "--all", "--quiet", "--filter", "name=coursebook-"]
    assert not subprocess.check_output(listing).strip()


def test_a_class_is_graded(term, container):
    term.assign("a")
    term.submit("a", "import lib, seaborn, sklearn\nseaborn.histplot(lib.load('heights').height)")
    row = term.grade()["a"]
    assert row["score"] == "3" and "cell" not in row["notes"]


def test_a_submission_is_shut_in(run, container, tmp_path):
    done = run(
        container,
        "import os, psutil\nassert os.getuid() != 0",
        f"assert not any(map(os.path.exists, {[str(tmp_path), str(Path(__file__))]}))",
        "assert [name for name, card in psutil.net_if_stats().items() if card.isup] == ['lo']",
        "assert 'CapBnd:\\t0000000000000000' in open('/proc/self/status').read()",
        "assert not any(os.access(path, os.W_OK) for path in ('/course/lib', '/var/tmp'))",
        "answer = 1",
    )
    assert (done.errors, done.notes, done.answer) == ({}, [], 1)


@pytest.mark.parametrize(
    "cell",
    [
        "while True: pass",
        "bytearray(2**31)",
        "with open('big', 'wb') as file:\n    for _ in range(300): file.write(bytes(2**20))",
        "import subprocess\nall = [subprocess.Popen(['sleep', '30']) for _ in range(80)]",
    ],
)
def test_a_limit_costs_only_its_own_cell(run, container, cell):
    done = run(container, cell, "answer = 1", seconds=5)
    assert done.answer == 1 and (done.notes or list(done.errors) == [cell])


def test_ctrl_c_removes_the_container(run, container):
    stopping = threading.Event()
    threading.Timer(5, stopping.set).start()
    with pytest.raises(KeyboardInterrupt):
        run(container, "import time; time.sleep(600)", stopping=stopping)


def test_a_container_that_nobody_watches_ends_at_its_deadline(container, monkeypatch):
    monkeypatch.setattr(Limits, "deadline", 10)
    job = {"files": {}, "fonts": {}, "answers": [], "memory": 2**30, "seconds": 600, "whole": 600}
    line = json.dumps(job | {"cells": {1: "import time; time.sleep(600)"}}) + "\n"
    with container.command(Limits(600, 2**30)) as (command, _):
        done = subprocess.run(command, input=line, capture_output=True, text=True, timeout=120)
    assert "starting" in done.stdout and "answers" not in done.stdout
