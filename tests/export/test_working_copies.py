import ast
import re

import nbformat
import pytest

from coursebook import course
from coursebook.build import prose, twins
from coursebook.export import lab

LECTURES = course.lectures(course.installed())


def test_lab_adds_missing_copies_and_never_overwrites_one(empty):
    empty.write("mine/05_bootstrap.ipynb", "my edits")
    assert empty.ok("lab", "mine", "--no-start").strip().endswith(f": {len(LECTURES) - 1}")
    assert empty.read("mine/05_bootstrap.ipynb") == "my edits"


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_a_copy_has_all_the_code_and_nothing_that_needs_the_whole_book(root, lecture):
    cells = list(lab.Copier(root).cells(lecture))
    nbformat.validate(nbformat.v4.new_notebook(cells=cells))
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert set(re.findall(r"(?:^|\s|\(){([\w:]+)}`|:::{([\w-]+)}", text)) <= {
        ("eval", ""),
        ("", "admonition"),
        ("", "dropdown"),
    }
    source = [cell for cell in twins.read(lecture).cells if cell.cell_type == "code"]
    shown = [cell.source for cell in source if not prose.has_tag(cell, "claims")]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert [each.removeprefix(lab.SOLUTION) for each in code] == shown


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
