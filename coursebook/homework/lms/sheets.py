"""Spreadsheets of students, read as people save them and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ... import CourseError
from ...own_lib.data.headers import require_width, split_header
from ...own_lib.data.other_formats import read_workbook
from ...own_lib.data.reading import read_cells
from ...own_lib.data.text_files import TextFile, rows_of

MOST_BYTES = 20_000_000
FORMULA = re.compile(r"\s*[=+\-@]")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(E[-+]\d+)?")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES // 10**6} MB.")
        yield
    except (ValueError, csv.Error) as error:
        raise CourseError(f"Cannot read {path.name}: {error}") from None


def plain_name(column: str) -> str:
    return " ".join(column.lower().replace("_", " ").split())


def export(path: Path, encoding: str | None, known: Iterable[str]) -> dict[int, dict[str, str]]:
    """Each row of a system's export, where names may repeat and an .xls file may be text."""
    with reading(path):
        if (raw := path.read_bytes()).startswith((b"PK\3\4", b"\xd0\xcf")):
            cells = read_workbook(path, None).map(str)
            rows = [(line, row) for line, *row in cells.itertuples() if any(row)]
        else:
            file = TextFile(path, encoding)
            rows = list(rows_of(file.decoded(raw), file.separator))
        names, rows = split_header(rows, ",", 1, known)
        require_width(names, rows)
    return {
        line: {n: unicodedata.normalize("NFC", cell) for n, cell in zip(names, row, strict=False)}
        for line, row in rows
    }


def read(path: Path, encoding: str | None = None, key: str = "id") -> dict[int, dict[str, str]]:
    """Each row by its line number. Column names are in lower case, and one of them is `key`."""
    with reading(path):
        table = read_cells(path, None, encoding, 1, known=[key])[0].fillna("").map(str)
    names = [plain_name(name) for name in table]
    if key not in names or len(set(names)) < len(names):
        raise CourseError(
            f"{path.name} needs one column named {key}, and no name used twice. "
            f"Its columns are: {', '.join(table)}."
        )
    return {
        line: {n: unicodedata.normalize("NFC", cell) for n, cell in zip(names, cells, strict=True)}
        for line, *cells in table.itertuples()
    }


def as_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{round(value, 2):zg}"
    text = "" if value is None else str(value)
    if FORMULA.match(text) and text != "-" and not NUMBER.fullmatch(text):
        text = f"'{text}"
    # Where the list separator is a semicolon, a spreadsheet would start a new cell at these.
    return re.sub(r'(?<=[;\t\r\n])(?=[\s"]*[=+\-@])', "'", text)


def as_csv(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    columns, buffer = list(columns), io.StringIO()
    csv.writer(buffer).writerows([columns, *([as_cell(r.get(c)) for c in columns] for r in rows)])
    text = buffer.getvalue()
    # Excel needs the byte-order mark to show accents.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
