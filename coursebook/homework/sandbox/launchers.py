"""Choose a sandbox: bubblewrap if it starts, or else a container."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

from ... import CourseError
from ...library import DATA, LIB
from .containers import container
from .forking import Forking
from .launch import INSIDE, Launcher, Unavailable
from .limits import SCRATCH_BYTES

PROGRAMS = {"bubblewrap": "bwrap", "docker": "docker", "podman": "podman"}
SYSTEM = ["/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/bin", "/lib", "/lib64"]
SYSTEM += ["/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]
NO_SANDBOX = """\
Submissions are other people's code, and there is no working sandbox to run them in.
{reasons}
There are three ways on:
  1. On Linux or in WSL, install bubblewrap 0.8 or later: sudo apt install bubblewrap
  2. On a Mac or Windows, install and start Docker or Podman. Each student gets a container.
  3. Add --trust-submissions. The code can then read and change all that you can."""


def visible() -> list[Path]:
    """All that a submission can read: the system's programs, this Python, lib and its data."""
    pythons = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix)}
    paths = [prefix / part for prefix in pythons for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    link = Path(sys.executable)
    while link.is_symlink():  # each step on the way to the real interpreter
        link = Path(os.path.normpath(link.parent / link.readlink()))
        paths += [link.parent, link.parent.parent / "lib"]
    paths += [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
    paths += [*map(Path, SYSTEM), LIB, DATA, INSIDE]
    return sorted({path for path in paths if path.exists()})


def wrapped(program: str, private: list[Path]) -> Launcher:
    """A bubblewrap that has been seen to start, and from which the `private` paths are hidden."""
    program, files = os.path.realpath(program), ["--dev", "/dev"]
    for folder in "/tmp", "/dev/shm":
        files += ["--size", str(SCRATCH_BYTES), "--tmpfs", folder]
    for path in *visible(), Path(program):
        for hidden in private:
            if hidden.resolve().is_relative_to(path.resolve()):
                raise CourseError(
                    f"{hidden} is inside {path}, which submissions can read. Move it."
                )
        files += ["--ro-bind", str(path), str(path)]
    prefix = [program, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    prefix += ["--die-with-parent", "--new-session", "--proc", "/proc", *files]
    for folder in "/proc", "/dev", "/":
        prefix += ["--remount-ro", folder]
    prefix += ["--chdir", "/tmp"]
    trial = subprocess.run([*prefix, sys.executable, "-c", ""], capture_output=True)
    if trial.returncode:
        raise Unavailable(trial.stderr.decode(errors="replace").strip())
    # No student's code runs in this one. It needs the real /proc to build theirs.
    outer = [program, "--unshare-user", "--unshare-net", "--uid", "65534", "--gid", "65534"]
    outer += ["--cap-drop", "ALL", "--bind", "/proc", "/proc", *files]
    return Forking(prefix, outer)


def first_working(kinds: list[str], private: list[Path]) -> Launcher:
    reasons = []
    for kind in kinds:
        try:
            if not (program := shutil.which(PROGRAMS[kind])):
                raise Unavailable("it was not found")
            return wrapped(program, private) if kind == "bubblewrap" else container(kind, program)
        except Unavailable as reason:
            reasons.append(f"  {kind}: {reason}")
    raise CourseError(NO_SANDBOX.format(reasons="\n".join(reasons)))


def bubblewrap(private: list[Path]) -> Launcher:
    return first_working(["bubblewrap"], private)


def choose(private: list[Path], trusted: bool) -> Launcher:
    """The first sandbox that works, or the one that the variable COURSEBOOK_SANDBOX names."""
    if trusted:
        return Launcher([])
    if (kind := os.environ.get("COURSEBOOK_SANDBOX")) and kind not in PROGRAMS:
        raise CourseError(f"COURSEBOOK_SANDBOX is {kind!r}. Use one of {', '.join(PROGRAMS)}.")
    return first_working([kind] if kind else list(PROGRAMS), private)
