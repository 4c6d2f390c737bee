"""lib and the notebooks on Google Colab's packages and no others. `make test-install` runs it."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from uv import find_uv_bin

from coursebook import copying
from coursebook.export import setting_up
from coursebook.kernels import ONE_THREAD


@pytest.fixture(scope="module")
def pins(root):
    """The floors in the first block of dependencies, as exact versions."""
    text = (root / "pyproject.toml").read_text(encoding="utf-8")
    block = re.search(r'Colab.*\n.*\n((?: +".*\n)+)', text)[1]
    return [floor.replace(">=", "==") for floor in re.findall('"(.*)"', block)]


def test_the_floors_are_colab_s_versions(pins, shared):
    assert pins == re.findall(r"^\S+==\S+", (shared / "colab-versions.txt").read_text(), re.M)


@pytest.fixture
def python(root, pins, tmp_path):
    uv, environment = [find_uv_bin(), "--quiet"], tmp_path / "colab"
    subprocess.run([*uv, "venv", "--python", sys.executable, environment], check=True)
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = [*uv, "pip", "install", "-p", python, *pins]
    subprocess.run([*install, "--dry-run", root], check=True)
    subprocess.run([*install, "--compile-bytecode", "pip", "pytest", "hypothesis"], check=True)
    return python


def test_every_notebook_sets_itself_up_and_gives_the_books_numbers(root, python, tmp_path):
    """The first asks for the zip, and the others fetch a branch of a repository."""
    files, repository = copying.course_files(root), tmp_path / "our course"
    (tmp_path / "course.zip").write_bytes(copying.zipped(files))
    shutil.unpack_archive(tmp_path / "course.zip", repository)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in "init -q -b spring", "add .", "commit -q -m Course":
        subprocess.run([*git, *command.split()], check=True)
    paths = sorted(root.glob("book/notebooks/*.ipynb"))
    settings = os.environ | ONE_THREAD | {"PYTHONPATH": "", "MPLBACKEND": "agg"}

    def run(path):
        notebook, origin = nbformat.read(path, 4), [repository.as_uri(), "spring"]
        text = "\n".join(cell.source for cell in notebook.cells[3:])
        opening = setting_up.cells(
            f"lectures/{path.stem}", text, [] if path == paths[0] else origin
        )
        notebook.cells[2].source = opening[1].source
        (folder := tmp_path / path.stem).mkdir()
        nbformat.write(notebook, folder / path.name)
        command = [python, root / "tests/install/on_colab.py", path.name]
        done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
        if done.returncode:
            return [path.name, done.stdout[-2000:], done.stderr[-2000:]]
        return re.findall(r"^> .+", done.stdout, re.M)

    with ThreadPoolExecutor(2) as pool:
        assert [fault for faults in pool.map(run, paths) for fault in faults] == []
    assert len(paths) == 12


def test_the_package_accepts_them_and_lib_passes_on_them_alone(root, python):
    options = [
        "-q",
        "-p",
        "no:cacheprovider",
        "-oaddopts=--import-mode=importlib --doctest-modules",
    ]
    options.append("--ignore=lib/report/apa/word.py")  # Colab lacks python-docx, as to_docx says
    subprocess.run([python, "-m", "pytest", *options, "tests/lib", "lib"], cwd=root, check=True)
