"""The package, installed as the README says into new environments. `make test-install` runs it."""

import os
import re
import subprocess
import tarfile
import zipfile

import pytest
from uv import find_uv_bin


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True)


@pytest.fixture(scope="module")
def dist(root, tmp_path_factory):
    uv("build", root, "--out-dir", folder := tmp_path_factory.mktemp("dist"))
    return folder


def test_the_package_holds_no_master(dist, private_lines):
    with zipfile.ZipFile(*dist.glob("*.whl")) as wheel, tarfile.open(*dist.glob("*.gz")) as source:
        assert not [name for name in wheel.namelist() + source.getnames() if "master.py" in name]
        text = b"".join(map(wheel.read, wheel.namelist())).decode(errors="replace")
    assert [line for line in private_lines if line in text] == []


@pytest.fixture
def install(root, empty, monkeypatch):
    """Install a package in a new environment, and check that a student could begin."""
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("PYTHONUTF8")
    uv("venv", "--python", empty.interpreter, empty / "env")
    empty.interpreter = empty / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def install(*package):
        uv("pip", "install", "-p", empty.interpreter, "-c", root / "requirements.txt", *package)
        found = empty.python("-c", "import lib; print(lib.datasets.locate('calm'))")
        assert "_data" in found.stdout
        assert "copies in" in empty.ok("lab", "--no-start")
        return sorted(path.stem for path in empty.folder.glob("my-lectures/*.ipynb"))

    return install


def test_an_install_by_git_url_has_the_lectures(root, install):
    assert len(install(f"git+{root.as_uri()}")) == 12


def test_a_wheel_makes_a_course_that_builds_and_that_students_can_install(dist, empty, install):
    assert len(install(*dist.glob("*.whl"))) == 12
    home = empty.folder
    subprocess.run([empty.interpreter.with_name("coursebook"), "init", home / "course"], check=True)
    empty.folder /= "course"
    assert not (empty / "homework").exists() and not list(empty.folder.rglob("master.py"))
    dropped = r"lectures/(?!10)|book/(refresher|from_r|own_data|beyond_linear|datasets)"
    empty.write("_toc.yml", re.sub(rf".*({dropped}).*\n", "", empty.read("_toc.yml")))
    empty.ok("build")
    assert "Fig. 10.1" in empty.read("_build/html/lectures/10_lasso.html")
    assert len(list(empty.folder.glob("_build/html/_downloads/*/*.zip"))) == 8

    empty.ok("package")
    (home / "student").mkdir()
    empty.folder = home / "student"
    assert install("--reinstall-package=beyond-the-line", home / "course/course.zip") == [
        "10_lasso"
    ]
