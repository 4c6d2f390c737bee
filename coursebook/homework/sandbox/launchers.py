"""The command that starts a submission, with or without bubblewrap around it."""

import os
import shutil
import site
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import lib
from lib.data import datasets

from ... import CourseError
from ...kernels import kernel_environment

INSIDE = Path(__file__).parent / "inside"
LIB = Path(lib.__file__).parent
SYSTEM = ["/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/bin", "/lib", "/lib64"]
SYSTEM += ["/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]
SCRATCH_BYTES = 200 * 2**20
NO_SANDBOX = """\
Submissions are other people's code, and there is no working sandbox to run them in ({reason}).
There are three ways on:
  1. Grade on Linux or in WSL, with bubblewrap 0.8 or later: sudo apt install bubblewrap
  2. Grade in a throwaway container that has no network, and add --trust-submissions there.
  3. Add --trust-submissions here. The code can then read and change all that you can."""


def visible() -> list[Path]:
    """All that a submission can read: the system's programs, this Python, lib and its data."""
    pythons = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix)}
    paths = [prefix / part for prefix in pythons for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    link = Path(sys.executable)
    while link.is_symlink():  # each step on the way to the real interpreter
        link = Path(os.path.normpath(link.parent / link.readlink()))
        paths += [link.parent, link.parent.parent / "lib"]
    paths += [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    paths += [*map(Path, SYSTEM), LIB, datasets.FOLDER, INSIDE]
    return sorted({path for path in paths if path.exists()})


@dataclass
class Launcher:
    """`prefix` is bubblewrap and its options, or nothing if submissions are trusted."""

    prefix: list[str]

    def command(self) -> list[str]:
        return [*self.prefix, sys.executable, str(INSIDE / "runner.py")]

    def environment(self, scratch: str) -> dict[str, str]:
        """A sandbox inherits no variables, since they often hold passwords and tokens."""
        base = {"PATH": "/usr/bin:/bin", "HOME": "/tmp"} if self.prefix else dict(os.environ)
        settings = base | kernel_environment(LIB.parent)
        settings.pop("COURSE_DATA", None)
        settings["PYTHONPATH"] += os.pathsep + str(INSIDE)
        settings["LOKY_MAX_CPU_COUNT"] = "1"  # so that n_jobs=-1 breaks no limit on a big machine
        settings["PYTHONUSERBASE"] = site.getuserbase()
        return settings | {"SCRATCH": "/tmp" if self.prefix else scratch}


def bubblewrap(private: list[Path]) -> Launcher:
    """A sandbox that has been seen to start, and from which the `private` paths are hidden."""
    if not (program := shutil.which("bwrap")):
        raise CourseError(NO_SANDBOX.format(reason="bubblewrap was not found"))
    prefix = [program, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    prefix += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    for folder in "/tmp", "/dev/shm":
        prefix += ["--size", str(SCRATCH_BYTES), "--tmpfs", folder]
    for path in visible():
        for hidden in private:
            if hidden.resolve().is_relative_to(path.resolve()):
                raise CourseError(
                    f"{hidden} is inside {path}, which submissions can read. Move it."
                )
        prefix += ["--ro-bind", str(path), str(path)]
    for folder in "/proc", "/dev", "/":
        prefix += ["--remount-ro", folder]
    prefix += ["--chdir", "/tmp"]
    trial = subprocess.run([*prefix, sys.executable, "-c", ""], capture_output=True)
    if trial.returncode:
        raise CourseError(NO_SANDBOX.format(reason=trial.stderr.decode(errors="replace").strip()))
    return Launcher(prefix)


def choose(private: list[Path], trusted: bool) -> Launcher:
    return Launcher([]) if trusted else bubblewrap(private)
