import joblib
import pytest

from coursebook import CourseError
from coursebook.homework.authoring import trial

MASTER = "homework/01_small/master.py"
FIRST = "Question(1, the_mean=Number(the_mean))"


@pytest.fixture(autouse=True)
def one_process():
    with joblib.parallel_config(backend="sequential"):
        yield


def test_a_trial_reports_on_every_answer_and_stores_nothing(term):
    before = set(term.root.rglob("*"))
    lines = trial.report(term.master, 12)
    assert set(term.root.rglob("*")) == before
    assert lines[:2] == ["01_small worked for 12 of 12 made-up students.", "Failures: none."]
    assert lines[:-1] == trial.report(term.master, 12)[:-1]  # all but the times
    text = "\n".join(lines)
    for words in ("the_mean: from ", "yes for ", "no for ", "everybody: none.", "slowest cell"):
        assert words in text


def test_a_trial_finds_redraws_shared_answers_and_dropped_hints(term):
    term.course.edit(MASTER, "the_mean = x.mean()", "the_mean = len(x)")
    term.course.edit(
        MASTER,
        FIRST,
        "from coursebook.homework import redraw_unless, with_hints_that_fit\n"
        'redraw_unless(x.mean() > 50, "the mean is high")\n'
        'Question(1, the_mean=with_hints_that_fit(the_mean, {"Too close.": 20.001}))',
    )
    text = "\n".join(trial.report(term.master, 6))
    assert "× the mean is high" in text and "6 × the_mean: Too close." in text
    assert "the_mean: one answer is right for 6 of 6" in text
    assert trial.pasting(trial.run(term.master, 3)).min() == pytest.approx(1 / 3)


@pytest.mark.parametrize("least, solved", [(50, "[1-7]"), (500, "0")])
def test_failures_are_raised_with_the_whole_report(term, least, solved):
    term.course.edit(MASTER, FIRST, f'assert the_mean > {least}, "too low"\n{FIRST}')
    with pytest.raises(CourseError, match=f"(?s)for {solved} of 8.*too low.*Redraws"):
        trial.report(term.master, 8)


def test_a_trial_needs_two_students(term):
    with pytest.raises(CourseError, match="at least 2"):
        trial.report(term.master, 1)
