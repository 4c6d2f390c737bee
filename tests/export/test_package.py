import zipfile


def test_the_package_is_this_copy_with_nothing_private_and_nothing_held_back(
    empty, root, private_lines
):
    empty.ok("init", "course", "--homework", root)
    empty.folder /= "course"
    empty.write("data/pilot.csv", "x\n1\n")
    empty.write("roster.csv", "id,name\nzq101,Ada Quill\n")
    empty.write("data/Roster 2027.csv", "id,name\nzq101,Ada Quill\n")
    empty.ok("assign", "1", "--roster", "roster.csv", "--out", "book/handouts")
    empty.write("book/resit/master.py", "the resit's solution")
    empty.write("book/exam.md", "# The exam\n\n(sec-exam)=\n## Questions\n\nthe exam's question")
    empty.edit("_toc.yml", "      - file: book/homework/03_wls\n", "")
    empty.ok("package")
    with zipfile.ZipFile(empty / "course.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"pyproject.toml", "coursebook/cli.py", "lib/__init__.py", "data/pilot.csv"} < set(files)
    assert "book/homework/02_interactions.zip" in files and "book/homework/03_wls.zip" not in files
    assert files["book/exam.md"] == b"# The exam\n\n(sec-exam)=\n"
    text = " ".join([*files, *(each.decode(errors="replace") for each in files.values())])
    secret = empty.read("course-records/secret").strip()
    private = [secret, "zq101", "resit's solution", "exam's question", *private_lines]
    assert [each for each in private if each in text] == []
