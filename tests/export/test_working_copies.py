import ast

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook, new_output

from coursebook import course
from coursebook.build import prose, twins
from coursebook.export import working_copies

LECTURES = course.lectures(course.installed())


def notebook(sources):
    return new_notebook(cells=[new_code_cell(source) for source in sources])


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


@pytest.fixture
def copy(tmp_path):
    assert working_copies.hand_out(notebook("abc"), path := tmp_path / "x.ipynb") == ""
    return path


def test_a_copy_that_was_only_run_is_left_until_there_is_a_correction(copy):
    run = notebook(["a", "b", "c", ""])
    run.cells[0].outputs = [new_output("stream", text="1")]
    nbformat.write(run, copy)
    assert working_copies.hand_out(notebook("abc"), copy) == ""
    assert nbformat.read(copy, 4) == run
    assert "corrected" in working_copies.hand_out(notebook("aBc"), copy)
    assert sources(copy) == list("aBc") and list(copy.parent.glob("*.ipynb")) == [copy]


@pytest.mark.parametrize(
    "mine, new, both",
    [("a1bC", "Abc", "A1bC"), ("a1bc", "ABc", "A1Bc"), ("ab1c2", "acd", "a1c2d")]
    + [("1abc", "axyc", "1axyc"), ("bc", "abxc", "bxc"), ("aBc1", "abcd", "aBc1d")],
)
def test_corrections_are_merged_with_work_and_the_old_file_is_kept(copy, mine, new, both):
    nbformat.write(notebook(mine), copy)
    assert "x.before-1.ipynb" in working_copies.hand_out(notebook(new), copy)
    assert sources(copy) == list(both) and sources(copy.with_stem("x.before-1")) == list(mine)
    assert working_copies.hand_out(notebook(new), copy) == ""


@pytest.mark.parametrize("case", ["both changed a cell", "no memory", "damaged"])
def test_otherwise_the_new_version_goes_beside_the_copy_once(copy, case):
    nbformat.write(notebook("a1c"), copy)
    if case == "no memory":
        (copy.parent / working_copies.MEMORY / copy.name).unlink()
    if case == "damaged":
        copy.write_text("[1]")
    before = copy.read_bytes()
    assert "x.new.ipynb" in working_copies.hand_out(notebook("aBc"), copy)
    assert working_copies.hand_out(notebook("aBc"), copy) == ""
    working_copies.hand_out(notebook("aBC"), copy)
    assert copy.read_bytes() == before and sources(copy.with_stem("x.new")) == list("aBC")


@settings(derandomize=True, deadline=None)
@given(st.text("abcd123", max_size=7), st.text("abcdXYZ", max_size=7))
def test_a_merge_loses_no_work_and_no_correction(mine, new):
    cells = working_copies.merged(*(notebook(each).cells for each in ("abcd", mine, new)))
    if cells is not None:
        both = [cell.source for cell in cells]
        assert list(filter(str.isdigit, both)) == list(filter(str.isdigit, mine))
        assert list(filter(str.isupper, both)) == list(filter(str.isupper, new))


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_no_cell_leans_on_a_claims_cell_which_students_do_not_get(lecture):
    for_students, for_claims = set(), set()
    for cell in prose.runnable(twins.read(lecture)):
        nodes = list(ast.walk(ast.parse(cell.source)))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        made |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        if prose.has_tag(cell, "claims"):
            made |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
            for_claims |= made | {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
        else:
            for_students |= made
            assert {name.id for name in names} & for_claims <= for_students, cell.source
