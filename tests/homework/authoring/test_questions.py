import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lib
from coursebook.homework import Choice, Names, Number, Question, Written
from coursebook.homework.authoring.questions import earned, is_right
from coursebook.homework.sandbox.inside.checking import plain


@pytest.mark.parametrize(
    "value, expected",
    [
        (np.float32(0.5), 0.5),
        (pd.Series([3], index=["x"]), 3.0),
        (np.array([[2.5]]), 2.5),
        (np.True_, "yes"),
        (" No ", "no"),
        (pd.Index(["b", "A"]), ["a", "b"]),
        ({"b", "a"}, ["a", "b"]),
        ([], []),
        *((bad, None) for bad in (..., None, np.nan, np.inf, 1j, 10**400, [1, 2], {"a": 1}, print)),
    ],
)
def test_an_answer_becomes_plain_data(value, expected):
    assert plain(value) == expected


@given(st.floats(1e-5, 1e9), st.sampled_from([-1, 1]))
def test_three_significant_figures_are_enough_and_two_percent_off_is_wrong(size, sign):
    key = Number(sign * size).key
    assert is_right(key, float(f"{sign * size:.3g}")) and not is_right(key, sign * size * 1.02)


def test_a_random_answer_accepts_any_seed_and_little_else():
    sample = np.random.default_rng(0).exponential(size=50)
    errors = [lib.bootstrap(sample, "mean", n_resamples=2000, rng=n).std_error for n in range(330)]
    key = Number(errors[:30]).key
    assert all(is_right(key, error) for error in errors[30:])
    assert not is_right(key, 1.2 * errors[0])


def test_a_conclusion_counts_only_beside_a_right_result():
    key = Question(3, n=Number(7), kept=Names(["B", "a"]), big=Choice(True)).key
    assert earned(key, {"n": 7.0, "kept": ["a", "b"], "big": "yes"}) == 3
    assert earned(key, {"n": 7.0, "kept": "a", "big": "yes"}) == 2
    assert earned(key, {"n": 7.01, "kept": 7.0, "big": "yes"}) == 0


def test_a_conclusion_that_stands_alone_earns_its_points():
    key = Question(2, big=Choice(True), shape=Choice("u", ["u", "line"])).key
    assert earned(key, {"big": "yes", "shape": "u"}) == 2
    assert earned(key, {"big": "yes", "shape": "line"}) == 1
    assert earned(key, {}) == 0


def test_a_section_is_optional_and_leaves_every_name_free_for_answers():
    key = Question(1, "Chapter 1, Means", section=Number(7), points=Number(2)).key
    assert key["section"] == "Chapter 1, Means" and list(key["answers"]) == ["section", "points"]
    assert "section" not in Question(1, section=Number(7)).key
    assert Written({"Why": 1}, "So.", section="Chapter 2, Why").key["section"] == "Chapter 2, Why"
    with pytest.raises(ValueError, match="needs a name"):
        Question(1, Number(7))
    with pytest.raises(ValueError, match="needs an answer"):
        Question(1)
