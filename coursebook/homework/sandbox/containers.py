"""The sandbox where there is no bubblewrap: a container for each student, by docker or podman.

Nothing is mounted. The image holds all that a submission may read, and the job arrives on a pipe.
"""

import contextlib
import hashlib
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement

from ... import CourseError, library, saving
from .launch import INSIDE, RUNNER, Launcher, Unavailable, settings
from .limits import MOST_PROCESSES, SCRATCH_BYTES, Limits

# What lib and the lectures import, and so what a submission may.
PACKAGES = """beautifulsoup4 ipython jinja2 joblib matplotlib numpy openpyxl pandas patsy psutil
pyreadstat python-calamine python-docx scikit-learn scipy seaborn statsmodels threadpoolctl tqdm"""
COURSE = PurePosixPath("/course")
# The course is copied last, so that a change to lib does not install the packages again.
RECIPE = f"""\
FROM docker.io/library/python:{sys.version_info.major}.{sys.version_info.minor}-slim
COPY requirements.txt /
RUN pip install --no-cache-dir -r /requirements.txt \\
 && python -m compileall -q -x 'site-packages|test' /usr/local/lib
COPY course {COURSE}
RUN python -m compileall -q {COURSE} && chmod -R a+rX {COURSE}
"""
START = {
    "docker": "Open Docker Desktop, or start its service",
    "podman": "Run `podman machine start`",
}


def requirements() -> str:
    """The packages and all that they need, at the versions that are installed here."""
    versions, waiting = {}, PACKAGES.split()
    while waiting:
        with contextlib.suppress(metadata.PackageNotFoundError):
            if (package := metadata.distribution(waiting.pop())).name not in versions:
                versions[package.name] = package.version.partition("+")[0]
                needs = map(Requirement, package.requires or [])
                waiting += [n.name for n in needs if not n.marker or n.marker.evaluate()]
    return "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))


def context() -> dict[str, bytes]:
    """Every file that the image is built from."""
    files = {"Dockerfile": RECIPE.encode(), "requirements.txt": requirements().encode()}
    inside = {f"inside/{path.name}": path.read_bytes() for path in sorted(INSIDE.glob("*.py"))}
    return files | {f"course/{name}": file for name, file in (library.files() | inside).items()}


def ask(*command: str) -> subprocess.CompletedProcess:
    """Run one of an engine's quick commands, which hang while the engine is starting or stuck."""
    try:
        return subprocess.run(
            command, capture_output=True, errors="replace", timeout=60, start_new_session=True
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "it did not answer")


def image(program: str) -> str:
    """The name of the image for this copy of the course, which is built if it is not there."""
    files = context()
    tag = f"localhost/coursebook-grader:{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}"
    if ask(program, "image", "inspect", tag).returncode:
        print("Building the sandbox's image. This needs the internet and a few minutes, once.")
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                saving.write(Path(folder, name), content)
            command = [program, "build", "--tag", tag, folder]
            built = subprocess.run(command, capture_output=True, errors="replace")
        if built.returncode:
            said = (built.stdout + built.stderr)[-1500:]
            raise CourseError(f"The image was not built. Check that you are online.\n{said}")
    return tag


@dataclass
class Container(Launcher):
    image: str = ""
    is_podman: bool = False
    patience = 4  # the supervisor cannot see in, so its clock counts time on the wall

    def fonts(self) -> dict[str, str]:
        return {}

    @contextlib.contextmanager
    def command(self, limits: Limits) -> Iterator[tuple[list[str], dict[str, str] | None]]:
        name = f"coursebook-{uuid.uuid4().hex}"
        options = [f"--name={name}", "--rm", "--interactive", "--pull=never", "--log-driver=none"]
        options += ["--network=none", "--read-only", "--cap-drop=ALL", "--user=65534:65534"]
        options += ["--security-opt=no-new-privileges", f"--pids-limit={MOST_PROCESSES}"]
        options += [f"--memory={limits.memory}", f"--memory-swap={limits.memory}"]
        for folder in "/tmp", "/dev/shm":
            options.append(f"--tmpfs={folder}:rw,size={SCRATCH_BYTES},mode=1777")
        if self.is_podman:
            options.append("--read-only-tmpfs=false")  # or it adds scratch space of its own
        variables = settings([COURSE], "/tmp") | {"PATH": "/usr/local/bin:/usr/bin:/bin"}
        # `env -i` drops the proxy settings that an engine passes in. `timeout` is then process 1,
        # which nothing inside can kill, so the container ends even if the grader has died.
        within = ["env", "-i", *(f"{key}={value}" for key, value in variables.items())]
        within += ["timeout", "--signal=KILL", str(limits.deadline), "python", *RUNNER]
        try:
            yield [*self.prefix, "run", *options, self.image, *within], None
        finally:
            ask(*self.prefix, "rm", "--force", *["--time=0"] * self.is_podman, name)


def container(engine: str, program: str) -> Container:
    if (info := ask(program, "info")).returncode:
        said = " ".join(info.stderr.split())[:200]
        raise Unavailable(f"it is installed but not running. {START[engine]}. It said: {said}")
    # `docker` is sometimes another name for podman.
    return Container(
        [program], image(program), "podman" in ask(program, "--version").stdout.lower()
    )
