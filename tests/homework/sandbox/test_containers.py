"""The container sandbox as far as the engine's command line, with a fake engine alone on PATH."""

import json
import os
import sys
import threading
from importlib import metadata
from pathlib import Path

import pytest

from coursebook import CourseError
from coursebook.homework.sandbox import containers, launchers
from coursebook.homework.sandbox.limits import Limits

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the fake engine is a POSIX script")


class Engines:
    def __init__(self, folder):
        self.folder = folder

    def install(self, name, text=None):
        source = Path(__file__).with_name("fake_engine.py").read_text()
        (self.folder / name).write_text(text or f"#!{sys.executable}\n{source}")
        (self.folder / name).chmod(0o755)

    def calls(self, verb):
        lines = (self.folder / "log").read_text().splitlines()
        return [call for call in map(json.loads, lines) if call[1] == verb]

    def all_were_removed(self):
        started = [call[2].removeprefix("--name=") for call in self.calls("run")]
        return started == [call[-1] for call in self.calls("rm")]


@pytest.fixture
def engines(tmp_path, monkeypatch):
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("COURSEBOOK_SANDBOX")
    return Engines(folder)


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_without_bubblewrap_each_student_gets_a_locked_container(term, engines, engine):
    engines.install(engine)
    term.assign("a", "b")
    term.submit("a", "import lib\nassert 'images' in lib.__file__\nlib.load('heights')")
    term.submit("b")
    assert all(row["score"] == "3" and "cell" not in row["notes"] for row in term.grade().values())
    first, second = engines.calls("run")
    assert first[2] != second[2]
    assert {each[2][7:] for each in (first, second)} == {call[-1] for call in engines.calls("rm")}
    assert set(first) >= {
        *["--network=none", "--cap-drop=ALL", "--user=65534:65534", "--pids-limit=64"],
        *[f"--memory={2**30}", f"--memory-swap={2**30}", "--security-opt=no-new-privileges"],
        f"--tmpfs=/tmp:rw,size={200 * 2**20},mode=1777",
    }
    assert f"timeout --signal=KILL {Limits(60, 0).deadline} python" in " ".join(first)
    assert not any(str(path) in " ".join(first) for path in (term.root, Path.home()))


def test_the_image_is_built_once_from_public_files_and_this_python(engines, capsys, monkeypatch):
    engines.install("docker")
    tag = launchers.choose([], False).image
    assert "Building" in capsys.readouterr().out
    assert launchers.choose([], False).image == tag and not capsys.readouterr().out
    (image,) = (engines.folder / "images").iterdir()
    assert {path.name for path in (image / "course").iterdir()} == {"lib", "inside"}
    assert "python:{}.{}-slim".format(*sys.version_info) in (image / "Dockerfile").read_text()
    pins = (image / "requirements.txt").read_text().lower().split()
    for name in "pandas", "statsmodels", "matplotlib-inline", "traitlets":
        assert f"{name}=={metadata.version(name)}" in pins
    monkeypatch.setattr(containers, "PACKAGES", "numpy")
    assert launchers.choose([], False).image != tag


def test_a_container_is_removed_after_a_crash_a_breach_and_ctrl_c(engines, run):
    engines.install("docker")
    launcher = launchers.choose([], False)
    done = run(launcher, "import os; os._exit(1)", "while True: pass", "answer = 1", seconds=1)
    assert done.answer == 1 and len(done.notes) == 2
    stopping = threading.Event()
    threading.Timer(2, stopping.set).start()
    with pytest.raises(KeyboardInterrupt):
        run(launcher, "import time; time.sleep(600)", stopping=stopping)
    assert len(engines.calls("run")) == 3 and engines.all_were_removed()


def test_what_does_not_start_is_passed_over_and_explained(engines, monkeypatch):
    engines.install("bwrap", "#!/bin/sh\necho No permission >&2; exit 1")
    engines.install("docker")
    (engines.folder / "docker.stopped").touch()
    with pytest.raises(CourseError, match="(?s)No permission.*not running. Open Docker Desktop"):
        launchers.choose([], False)
    engines.install("podman")
    (engines.folder / "podman.offline").touch()
    with pytest.raises(CourseError, match="(?s)not built.*no such host"):
        launchers.choose([], False)
    (engines.folder / "podman.offline").unlink()
    assert launchers.choose([], False).is_podman
    monkeypatch.setenv("COURSEBOOK_SANDBOX", "jail")
    with pytest.raises(CourseError, match="one of bubblewrap, docker, podman"):
        launchers.choose([], False)
