"""Import the libraries once, and fork a copy of this process into a new sandbox for each run.

Imports take most of a grading's time. This process never reads a job or a report, so every copy
starts alike and knows nothing of another. Bubblewrap builds each sandbox, and the copy joins it as
`nsenter` would. If any step of that fails, the copy ends before it has read the student's code.
"""

import ctypes
import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from . import runner
from .folders import Folders

LIBRARIES = """IPython lib matplotlib.pyplot matplotlib.backends.backend_agg scipy.stats seaborn
sklearn.linear_model sklearn.model_selection statsmodels.api statsmodels.formula.api"""
# From <linux/sched.h>, <linux/prctl.h> and <linux/capability.h>.
NAMESPACES = 0x7E020000  # CLONE_NEW: NS, CGROUP, UTS, IPC, USER, PID and NET
SET_PDEATHSIG, CAPBSET_DROP, SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 1, 24, 38, 0x20080522


def call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name} failed")


def prctl(option: int, value: int) -> None:
    call("prctl", option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def join(bubblewrap: list[str]) -> subprocess.Popen:
    """Start a sandbox, move into it, and give up the privileges that moving in brings."""
    last_capability = int(Path("/proc/sys/kernel/cap_last_cap").read_text())
    pipe = subprocess.PIPE
    sandbox = subprocess.Popen([*bubblewrap, "cat"], stdin=pipe, stdout=pipe, bufsize=0)
    sandbox.stdin.write(b"?")  # type: ignore[union-attr]
    if not sandbox.stdout.read(1):  # type: ignore[union-attr]
        raise OSError("the sandbox did not start")
    _, cat = psutil.Process(sandbox.pid).children(recursive=True)
    with open(os.pidfd_open(cat.pid), "rb", 0) as member:
        call("setns", member.fileno(), NAMESPACES)
    for capability in range(last_capability + 1):
        prctl(CAPBSET_DROP, capability)
    call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    prctl(SET_NO_NEW_PRIVS, 1)
    return sandbox


def serve(pipes: list[int], bubblewrap: list[str], folders: Folders) -> None:
    """One run. The sandbox lasts as long as this process, which the student's code cannot see."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
        os.close(pipe)
    _sandbox = join(bubblewrap)
    prctl(SET_PDEATHSIG, signal.SIGKILL)
    print(os.getpid(), flush=True)
    if student := os.fork():  # only a child gets the sandbox's own list of processes
        os.waitpid(student, 0)
    else:
        os.setsid()
        sys.modules["numpy"].random.seed()  # or every copy would draw the same numbers
        runner.run(json.loads(sys.stdin.readline()), folders)


def main() -> None:
    with open(0, closefd=False) as request:
        setting = json.load(request)
    folders = runner.prepare(setting["fonts"])
    for name in LIBRARIES.split():
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    grader = socket.socket(fileno=setting["socket"])
    while pipes := socket.recv_fds(grader, 1, 3)[1]:  # until the grader has gone
        if not os.fork():
            try:
                grader.close()
                serve(pipes, setting["bubblewrap"], folders)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
    os._exit(0)


if __name__ == "__main__":
    main()
