import shutil
import subprocess
import zipfile

import pytest

from coursebook import CourseError

MASTER = "homework/01_small/master.py"


def test_assign_makes_a_private_secret_and_the_same_zips_again(term):
    shutil.rmtree(term.root / "course-records")
    term.course.write("roster.csv", "id,name\n007,Ana\n7,Bo\n")
    term.course.ok("assign", "small", "--roster", "roster.csv", "--out", "zips")
    first = {path.name: path.read_bytes() for path in term.root.glob("zips/*.zip")}
    secret = term.course.read("course-records/secret").strip()
    assert set(first) == {"007.zip", "7.zip"} and secret.encode() not in first["007.zip"]
    assert term.record("007").files["data.csv"] != term.record("7").files["data.csv"]
    assert zipfile.ZipFile(term.root / "zips/7.zip").namelist() == [
        "7.ipynb",
        "data.csv",
        "hints.py",
        "01_small-7.kit",
    ]
    for private in b"x.mean()", b"Question(", b"marker's note":
        assert private not in first["7.zip"]
    for folder in "zips", "course-records/01_small":
        shutil.rmtree(term.root / folder)
    term.assign("7", "late", "007")
    assert all((term.root / "zips" / name).read_bytes() == first[name] for name in first)
    subprocess.run(["git", "init", "-q"], cwd=term.root, check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=term.root)
    assert b"course-records" not in seen and b"zips" not in seen and b"roster.csv" in seen


def test_another_secret_gives_other_data_and_a_lost_one_is_not_replaced(term):
    term.assign("a")
    before = term.record("a").files["data.csv"]
    (term.root / "course-records/secret").unlink()
    with pytest.raises(CourseError, match="missing or damaged"):
        term.assign("a", "b")
    for folder in "zips", "course-records":
        shutil.rmtree(term.root / folder)
    term.assign("a")
    assert term.record("a").files["data.csv"] != before


def test_a_changed_master_replaces_nothing_unless_reissued(term):
    term.assign("a")
    before = term.record("a")
    term.course.edit(MASTER, "Question(1,", "Question(5,")
    assert "--reissue" in term.assign("a")[0] and term.record("a") == before
    assert term.assign("a", reissue=True) == []
    assert term.record("a").questions[0]["points"] == 5
    assert term.record("a").files["data.csv"] == before.files["data.csv"]
    assert (term.root / "course-records/01_small/replaced/a.version-1.json").exists()
    term.course.edit("homework/01_small/generate.py", "20)", "25)")
    assert "new data" in term.assign("a", reissue=True)[0]


def test_assign_overwrites_no_other_file_and_notices_lost_zeros(term):
    term.assign("007")
    with pytest.raises(CourseError, match="dropped the zeros"):
        term.assign("7")
    term.course.write("zips/b.zip", "a submission")
    with pytest.raises(CourseError, match="nothing was written"):
        term.assign("007", "b")
    assert term.course.read("zips/b.zip") == "a submission"
