"""Each result's plot draws the numbers that the result holds."""

import matplotlib.pyplot as plt
import pytest
from numpy.testing import assert_allclose

import lib


@pytest.fixture(autouse=True)
def off_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def verticals(ax):
    return [line.get_xdata()[0] for line in ax.lines if len(set(line.get_xdata())) == 1]


def test_a_bootstrap_plot_marks_the_estimate_and_interval_of_each_statistic():
    result = lib.bootstrap_ols("mpg ~ wt + hp", lib.load("mtcars"), n_resamples=199, rng=1)
    for ax, (name, row) in zip(result.plot(), result.summary().iterrows(), strict=True):
        assert (ax.get_xlabel(), verticals(ax)) == (name, [row.estimate, row.low, row.high])
        assert sum(bar.get_height() for bar in ax.patches) == 199


def test_a_johnson_neyman_plot_marks_the_bounds():
    fit = lib.ols("liking ~ prot2 * sexism", lib.load("garcia"))
    result = lib.johnson_neyman(fit, "prot2", "sexism")
    assert_allclose(verticals(result.plot()), result.bounds)


@pytest.mark.parametrize("x", ["penalty", "r_squared"])
def test_lasso_plots(x):
    path = lib.lasso("mpg ~ .", lib.load("mtcars").drop(columns="model"))
    (weight,) = (line for line in path.plot(x).lines if line.get_label() == "wt")
    assert_allclose(weight.get_data(), [path.path[x], path.coefs.wt * path.scales["wt"]])
    chosen = path.cross_validate(rng=1)
    assert verticals(chosen.plot()) == [chosen.penalty_min, chosen.penalty_1se]


def test_an_explorer_has_a_frame_per_setting_and_escapes_its_text():
    def draw(a, b):
        plt.figure(figsize=(1, 1))
        return f"{a} <{b}>"

    explorer = lib.explore(draw, {"<A>": [1, 2], "B": ["x", "y"]}, start=[2])
    assert explorer.sentences == ["1 <x>", "1 <y>", "2 <x>", "2 <y>"]
    assert '<div data-key="1,0">' in explorer.html and explorer.html.count('"hidden">') == 3
    assert "<x>" not in explorer.html and "<A>" not in explorer.html
    with pytest.raises(ValueError, match="200 combinations"):
        lib.explore(draw, {"a": range(100), "b": range(100)})
