"""What an instructor does with `coursebook init`, each as the guide describes it."""

import re
import zipfile


def files_that_say(words, folder):
    """The files that hold these words, with those inside zips. A licence keeps its credit."""
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for path in folder.rglob("*.zip"):
        with zipfile.ZipFile(path) as bundle:
            files |= {path / name: bundle.read(name) for name in bundle.namelist()}
    pattern = re.compile(rb"\s+".join(words.encode().split()), re.I)
    return [path for path in files if pattern.search(files[path]) and "LICENSE" not in path.name]


def test_the_title_is_typed_only_in_the_configuration(root):
    for folder in "book", "lectures", "homework", "lib", "coursebook/templates":
        found = files_that_say("Beyond the Straight Line", root / folder)
        assert [path for path in found if path.suffix != ".pyc"] == []


def test_init_refuses_a_folder_that_is_not_empty_or_a_path_with_no_masters(empty):
    empty.write("course/notes.txt", "mine")
    assert "not empty" in empty.fails("init", "course")
    assert "no masters" in empty.fails("init", "new", "--homework", "course")
    assert [path.name for path in empty.folder.rglob("*")] == ["course", "notes.txt"]


def test_a_copy_takes_a_new_title_lectures_data_lib_and_repository(
    empty, root, real_masters, monkeypatch
):
    for name, value in {"PYTHONUTF8": "0", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)  # nothing may count on a UTF-8 locale
    monkeypatch.delenv("PYTHONPATH")
    empty.ok("init", "course", "--homework", root)
    empty.folder /= "course"
    assert len(list(empty.folder.glob("homework/*/master.py"))) == len(real_masters)
    empty.edit("_config.yml", "title: Beyond the Straight Line", "title: Méthodes")
    empty.edit("_config.yml", 'url: ""', "url: https://example.org/us/course")
    empty.write(
        "_toc.yml",
        "format: jb-book\nroot: book/index\noptions: {numbered: true}\n"
        "chapters:\n- file: lectures/11_ours\n- file: book/homework/03_wls\n",
    )
    empty.write(
        "lectures/11_ours.md",
        "# Ours\n\nSee {doc}`05_bootstrap`. Try {ref}`ex-million`.\n\n"
        "## Café\n\n```{code-cell}\nimport lib\n"
        "print(lib.OURS, lib.load('heights').height.max(), lib.load('pilot').x.sum())\n```\n",
    )
    empty.write("lib/__init__.py", empty.read("lib/__init__.py") + "\nOURS = 'our lib'\n")
    empty.write("data/heights.csv", "name,height\nZoë,99\n")
    empty.write("data/pilot.csv", "x\n1\n2\n")
    empty.edit("homework/03_wls/master.py", "sleep longer", "nap longer")
    empty.ok("build")
    page = empty.read("_build/html/lectures/11_ours.html")
    assert "Méthodes" in page and "our lib 99 3" in page
    assert "11.1. Café" in re.sub("<[^>]*>", "", page)
    title = "How sure is this estimate? The bootstrap"
    assert f"See {title}. Try an exercise in “{title}”." in re.sub("<[^>]*>", "", page)
    assert "05_bootstrap" not in page
    assert "mybinder.org/v2/git/https%3A%2F%2Fexample.org%2Fus%2Fcourse/main" in page
    assert "nap longer" in empty.read("_build/html/book/homework/03_wls.html")
    assert (empty / "lectures/11_ours.py").exists()
    assert files_that_say("Beyond the Straight Line", empty / "_build/html") == []
    empty.write("roster.csv", "id,name\na,Zoë\n")
    empty.ok("assign", "3", "--roster", "roster.csv", "--out", "zips")
    empty.ok("grade", "3", "zips", "--out", "grades", "--trust-submissions")
    assert "a,Zoë,0,20" in empty.read("grades/grades.csv")
