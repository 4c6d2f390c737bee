from types import SimpleNamespace

import pytest

from lib.report import notices

FIRST, SECOND = "scores = [1, 2, 3]", "total = sum(scores)"
SENTENCE = ["In all, ", ["count(f'N = {total}')", "N = 6"], "."]


@pytest.fixture(params=["with cell ids", "without"])
def run(request):
    """Run a cell, and get its notice. `run.counted` lists the values that were worked out."""
    counted = []
    shell = SimpleNamespace(user_ns={"count": lambda value: counted.append(value) or value})
    cells = [(FIRST, []), (SECOND, [SENTENCE])]
    follower = notices.Follower(shell, [{"source": s, "metadata": {"book": b}} for s, b in cells])

    def run(cell_id, source):
        if request.param == "with cell ids":
            shell.parent_header = {"metadata": {"cellId": cell_id}}
        exec(source, shell.user_ns)
        return follower.notice(source, True)

    run.counted = counted
    return run


def test_an_unedited_run_shows_and_computes_nothing(run):
    assert run("a", FIRST) == run("b", SECOND) == run.counted == []


def test_an_edit_is_noticed_there_and_under_later_cells_until_it_is_undone(run):
    assert run("a", "scores = [1, 2, 30]") == [notices.EDITED]
    assert run("b", SECOND) == [f"{notices.MOVED} {notices.NOW}", "In all, *N* = 33."]
    assert run("a", FIRST) == run("b", SECOND) == []


def test_scratch_and_exercise_cells_get_no_notice_but_their_effects_do(run):
    assert run("a", FIRST) == run("s", "scores.append(4)") == []
    assert run("b", SECOND)[1] == "In all, *N* = 10."
    assert run("e", "# Exercise 1.1: your code\ntotal = max(scores)") == []


def test_a_value_that_is_gone_is_said_to_be(run):
    run("a", FIRST)
    assert run("b", "whole = sum(scores)")[1] == "In all, (not available)."
