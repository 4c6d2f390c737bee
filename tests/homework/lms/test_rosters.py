import pandas as pd
import pytest

from coursebook import CourseError
from coursebook.homework.lms import rosters, sheets

MASTER = "homework/01_small/master.py"


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("id,name\n007,José Núñez\nb2,Li Wei\n", "utf-8"),
        ("Name;ID\r\nJosé Núñez;007\r\n;\r\nLi Wei; b2 \r\n", "cp1252"),
        ("PSY 612, winter\n\nId\tFirst name\tSurname\n007\tJosé\tNúñez\nb2\tLi\tWei\n", "utf-16"),
        (
            "Class list,Winter\nStudent,ID\n  Points Possible,\nJosé Núñez,007\nLi Wei,b2",
            "utf-8-sig",
        ),
    ],
)
def test_a_roster_reads_as_spreadsheets_save_it(tmp_path, text, encoding):
    (path := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert {s.id: s.name for s in rosters.read(path).students.values()} == {
        "007": "José Núñez",
        "b2": "Li Wei",
    }


def test_a_workbook_and_a_lone_column_under_a_title_are_rosters(tmp_path):
    pd.DataFrame({"ID": ["007", 12]}).to_excel(tmp_path / "r.xlsx", index=False, startrow=2)
    assert list(rosters.read(tmp_path / "r.xlsx").students) == ["007", "12"]
    (tmp_path / "r.csv").write_text("My class\nID\nana\nNA\n")
    assert list(rosters.read(tmp_path / "r.csv").students) == ["ana", "na"]


@pytest.mark.parametrize(
    "rows, cause",
    [
        *(
            (f"id,name\n{bad},x", "cannot name a file")
            for bad in ("../a", "/a", "a\\b", "C:a", "..")
        ),
        *((f"id,name\n{bad},x", "cannot name a file") for bad in ("NUL", "=1+1", "a" * 300)),
        ("id,name\nab,x\nAB,y", "Lines 2 and 3"),
        ("id,name\n,x", "has no id"),
        ("id,name\n1.23457E+11,x", "rounded"),
        ("login,name\na,x", "column named id"),
        ("id,name", "lists 0 students"),
        pytest.param("id\n" + "\n".join(map(str, range(5001))), "1 to 5,000", id="too many"),
    ],
)
def test_a_bad_roster_is_told_why(tmp_path, rows, cause):
    (path := tmp_path / "roster.csv").write_text(rows)
    with pytest.raises(CourseError, match=cause):
        rosters.read(path)


@pytest.mark.parametrize(
    "text, written",
    [("=1+1", "'=1+1"), (" @x", "' @x"), ("a;=1", "a;'=1"), ("-2", "-2"), ("007", "007")],
)
def test_a_formula_is_written_as_text(text, written):
    assert sheets.as_cell(text) == written
