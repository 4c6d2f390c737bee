"""A copy of the template is shut in as tightly as a process that bubblewrap starts itself."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from coursebook.homework.sandbox.launch import Launcher

IS_COPY = "import sys; answer = 'seaborn' in sys.modules"
SURROUNDINGS = [
    "import os, psutil, socket\nfrom pathlib import Path",
    "print([s for s in open('/proc/self/status') if s.startswith(('Cap', 'NoNewPrivs'))])",
    "print(sorted({(m.split()[1], m.split()[3][:2]) for m in open('/proc/self/mounts')}))",
    "print(socket.if_nameindex(), os.getsid(0) in psutil.pids(), max(psutil.pids()) < 10)",
    "print([os.readlink(f'/proc/self/ns/{n}') == os.readlink(f'/proc/2/ns/{n}')"
    " for n in sorted(os.listdir('/proc/self/ns'))])",
    "print(os.access('/proc/self/exe', os.W_OK), os.system('unshare --user true 2>&-') == 0)",
    "print([p for p in Path('/proc/self/fd').iterdir() if p.is_socket() or p.is_dir()])",
]


@pytest.fixture
def forking(bubblewrap, run):
    if run(bubblewrap, IS_COPY).answer != "yes":
        pytest.skip("this system does not let a process join a sandbox")
    return bubblewrap


def test_a_copy_has_the_same_surroundings_as_a_new_process(run, forking):
    copy, new = (run(each, *SURROUNDINGS) for each in (forking, Launcher(forking.prefix)))
    assert copy.printed == new.printed and not copy.errors


def test_one_run_leaves_nothing_for_the_next(run, forking):
    look = """import os, lib, numpy as np
print(hasattr(lib, 'left'), [os.path.exists(f'{f}/left.txt') for f in ('.', '/tmp', '/dev/shm')])
answer = np.random.rand()"""
    leave = "lib.left = [open(f'{f}/left.txt', 'w') for f in ('.', '/tmp', '/dev/shm')]"
    first, second = run(forking, look, leave), run(forking, look)
    assert not first.errors and second.printed == ["False [False, False, False]\n"]
    assert first.answer != second.answer


def test_where_a_copy_cannot_be_made_a_new_process_runs_the_notebook(run, bubblewrap):
    assert run(replace(bubblewrap, outer=["false"]), IS_COPY).answer == "no"


def test_nothing_outlives_a_grader_that_is_killed(forking):
    script = """from types import SimpleNamespace
from coursebook.homework.sandbox import launchers, limits, supervisor
watcher = supervisor.Supervisor(launchers.bubblewrap([]), limits.Limits(60, 2**30))
watcher.run(SimpleNamespace(files={}, answer_names=[]), {1: '!sleep 60'})"""

    def living(processes):
        return [p for p in psutil.process_iter(["name", "status"]) if p in processes]

    with subprocess.Popen([sys.executable, "-c", script]) as grader:
        family = []
        while "sleep" not in [process.info["name"] for process in living(family)]:
            assert grader.poll() is None
            time.sleep(0.2)
            family = psutil.Process(grader.pid).children(recursive=True)
        os.kill(grader.pid, signal.SIGKILL)
    for _ in range(100):
        if not (left := [p for p in living(family) if p.info["status"] != psutil.STATUS_ZOMBIE]):
            break
        time.sleep(0.1)
    assert not left
