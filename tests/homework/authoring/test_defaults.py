"""What the libraries give by default, really called on students' data, is accepted or named."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import linear_model as lm
from sklearn import model_selection as ms
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

import lib
from coursebook.homework import Number, between
from coursebook.homework.authoring import masters, questions
from coursebook.homework.authoring.questions import right_answers
from coursebook.homework.handout import handouts

FOLDERS = masters.folders(Path(__file__).parents[3])
ACCEPTED = None  # in place of the words that a hint must hold


def polynomials(d):
    powers = np.c_[d.hours, d.hours**2]
    line, curve = sm.OLS(d.wellbeing, d.hours).fit(), sm.OLS(d.wellbeing, powers).fit()
    yield "line_slope", "add_constant", line.params.iloc[0]
    yield "middle_residual", "add_constant", line.resid[d.hours.between(4, 10)].mean()
    yield "square_coefficient", "add_constant", curve.params.iloc[1]
    yield "quadratic_r2", "add_constant", curve.rsquared
    yield "square_coefficient", "polyfit", np.polyfit(d.hours, d.wellbeing, 2)[2]
    fitted = np.polynomial.Polynomial.fit(d.hours, d.wellbeing, 2)
    yield "square_coefficient", "convert", fitted.coef[2]
    yield "centred_slope", "zscore", np.polyfit(stats.zscore(d.hours), d.wellbeing, 2)[1]


def interactions(d):
    fit = smf.ols("score ~ anxiety * span * condition", d).fit()
    at = {"condition": "pressure", "span": d.span.mean() + np.std(d.span)}
    yield "high_span_slope", ACCEPTED, lib.simple_slopes(fit, "anxiety", at).estimate.iloc[0]
    x, rng = fit.model.exog, np.random.default_rng(0)
    fits = (sm.OLS(rng.normal(x[:, -1]), x).fit() for _ in range(500))
    yield "simulated_power", "default SD", np.mean([each.pvalues[-1] < 0.05 for each in fits])


def wls(d):
    formula = "recall ~ age + sleep"
    ols, bare = smf.ols(formula, d).fit(), sm.OLS(d.recall, d[["age", "sleep"]]).fit()
    yield "ols_slope", "add_constant", bare.params["sleep"]
    yield "ols_se", "add_constant", bare.bse["sleep"]
    yield "variance_ratio", ACCEPTED, np.var(ols.resid[d.age >= 60]) / np.var(ols.resid[d.age < 40])
    yield "hc3_se", "HC1", ols.get_robustcov_results().bse[2]
    weighted = lib.wls(formula, d)
    yield "wls_slope", ACCEPTED, weighted.params["sleep"]
    yield "wls_se", ACCEPTED, weighted.bse["sleep"]
    yield "wls_slope", "no weights", smf.wls(formula, d).fit().params["sleep"]
    plain = smf.wls(formula, d, weights=weighted.model.weights).fit()
    yield "wls_se", "HC3", plain.bse["sleep"]
    yield "wls_se", "HC1", plain.get_robustcov_results().bse[2]


def bootstrap(d):
    people = d.groupby(["person", "group"], as_index=False).stake.mean()
    groups = tuple(group.to_numpy() for _, group in people.groupby("group").stake)

    def gap(a, b, axis=-1):
        return a.mean(axis) - b.mean(axis)

    def slope(x, y, axis=-1):
        return ((x * y).mean(axis) - x.mean(axis) * y.mean(axis)) / x.var(axis)

    for seed in range(3):
        low, high = stats.bootstrap(groups, gap, rng=seed).confidence_interval
        yield from [("percentile_low", "BCa", low), ("percentile_high", "BCa", high)]
        yield "studentized_high", "BCa", lib.bootstrap(groups, gap, rng=seed).interval().high
        low, high = lib.bootstrap(groups, "mean_difference", rng=seed).interval()
        yield from [("percentile_low", "lib's", low), ("percentile_high", "lib's", high)]
    yield "gap_se", "strata", lib.bootstrap_ols("stake ~ group", people, rng=0).std_error.iloc[1]
    rng = np.random.default_rng(0)
    yield "loop_se", "its size", np.std([rng.choice(groups[1]) for _ in range(9999)])
    yield "formula_se", ACCEPTED, np.std(groups[1]) / np.sqrt(len(groups[1]))
    yield "welch_low", "equal_var", stats.ttest_ind(*groups).confidence_interval().low
    yield "t_without_top", "equal_var", stats.ttest_ind(np.sort(groups[0])[:-1], groups[1])[0]
    ratio = lib.bootstrap(groups, lambda a, b, axis=-1: np.std(a, axis) / np.std(b, axis), rng=0)
    yield "sd_ratio_se", ACCEPTED, ratio.std_error
    rows = lib.bootstrap_ols("minutes ~ impulsivity", d, rng=0)
    yield "honest_se", "clusters", rows.std_error["impulsivity"]
    apart = stats.bootstrap(
        (d.impulsivity, d.minutes), slope, n_resamples=1999, method="basic", rng=0
    )
    yield "honest_se", "paired=False", apart.standard_error


def cross_validation(d):
    simple, y = "improvement ~ severity + expectancy + support", d.improvement
    flexible = "improvement ~ severity * expectancy * support * age"
    clinic = simple + " + wait + caseload + experience + supervision"
    folds, ols = ms.PredefinedSplit(d.fold), lm.LinearRegression()

    def columns(formula):
        return scale(smf.ols(formula, d).exog[:, 1:])

    screen = make_pipeline(SelectKBest(f_regression, k=5), ols)
    asked = {"flexible_cv_r2": flexible, "simple_cv_r2": simple, "known_clinic_r2": clinic}
    fits = {name: (ols, columns(formula)) for name, formula in asked.items()}
    for name, fit in (fits | {"whole_analysis_r2": (screen, d.filter(like="item").values)}).items():
        yield name, "mean R² per fold", ms.cross_val_score(*fit, y, cv=folds).mean()
        yield name, "5 unshuffled", ms.cross_val_score(*fit, y).mean()
        errors = y - ms.cross_val_predict(*fit, y, cv=10)
        yield name, "10 unshuffled", 1 - np.mean(errors**2) / np.var(y)
    for name, formula in asked.items():
        yield name, "random folds", lib.cross_validate(formula, d, rng=0).r_squared
    all_items = "improvement ~ " + " + ".join(d.filter(like="item"))
    whole = lib.cross_validate(all_items, d, model=screen, rng=0)
    yield "whole_analysis_r2", "random folds", whole.r_squared
    dealt = lib.cross_validate(flexible, d, rng=0)
    yield "flexible_cv_rmse", "random folds", dealt.rmse
    yield "caret_r2", "random folds", dealt.folds.squared_correlation.mean()
    yield "repeated_rmse", "one deal", dealt.rmse
    repeated = ms.RepeatedKFold(n_splits=10, n_repeats=20, random_state=0)
    for name, cv in {"flexible_cv_rmse": folds, "repeated_rmse": repeated}.items():
        scoring = ["neg_root_mean_squared_error", "r2"]
        scores = ms.cross_validate(*fits["flexible_cv_r2"], y, cv=cv, scoring=scoring)
        yield name, "neg_", scores["test_neg_root_mean_squared_error"].mean()
        yield name, "averaged", -scores["test_neg_root_mean_squared_error"].mean()
        yield name, "cross_val_score", scores["test_r2"].mean()
    yield "new_clinic_r2", "loo", lib.cross_validate(clinic, d, groups="clinic", rng=0).r_squared
    scores = ms.cross_val_score(ols, columns(clinic), y, groups=d.clinic, cv=ms.GroupKFold())
    yield "new_clinic_r2", "GroupKFold", scores.mean()


def lasso(d):
    train, test = d[d.split == "train"], d[d.split == "test"]
    x, y = train.filter(regex=r"^q\d"), train.burnout
    formula, folds = "burnout ~ " + " + ".join(x), ms.PredefinedSplit(train.fold)
    z, by_pandas = scale(x), ((x - x.mean()) / x.std()).to_numpy()
    first, ols = abs(z.T @ y).argmax(), lm.LinearRegression().fit(x, y)
    yield "ols_cv_rmse", "at random", lib.cross_validate(formula, train, rng=0).rmse
    yield "ols_cv_rmse", "five", np.sqrt(np.mean((y - ms.cross_val_predict(ols, x, y)) ** 2))
    yield "ols_cv_rmse", "default score", ms.cross_val_score(ols, x, y, cv=folds).mean()
    yield "test_ols", "default score", ols.score(test[x.columns], test.burnout)
    yield "emptying_penalty", "ddof", np.polyfit(by_pandas[:, first], y, 1)[0]
    yield "slope_alone", "ddof", np.mean(by_pandas[:, first] * y) - 0.5
    yield "slope_in_company", "ddof", lm.Lasso(0.5).fit(by_pandas, y).coef_[first]
    slopes, centred = np.zeros(x.shape[1]), (y - y.mean()).to_numpy()
    for j in list(range(len(slopes))) * 200:
        slopes[j] = 0
        slope = np.mean(by_pandas[:, j] * (centred - by_pandas @ slopes))
        slopes[j] = np.sign(slope) * max(abs(slope) - 0.5, 0)
    yield "slope_in_company", "ddof", slopes[first]
    yield "slope_in_company", "alpha", lm.Lasso().fit(z, y).coef_[first]
    yield "slope_in_company", ACCEPTED, lm.Lasso(0.5).fit(z, y).coef_[first]
    yield "slope_per_point", "standardise", lm.Lasso(0.5).fit(x, y).coef_[first]
    yield "items_at_half", "standardise", np.count_nonzero(lm.Lasso(0.5).fit(x, y).coef_)
    for cv in (None, folds):
        yield "minimum_penalty", "LassoCV", lm.LassoCV(cv=cv).fit(z, y).alpha_
    dealt = lib.lasso(formula, train).cross_validate(rng=0)
    yield "minimum_penalty", "random folds", dealt.penalty_min
    yield "one_se_penalty", "random folds", dealt.penalty_1se


def moderation(d):
    d = d[(d.attention == 2) & (d.tenure != -99)]
    d = d.assign(workload=(d.load1 + d.load2 + 8 - d.load3) / 3)
    d = d.assign(place=d.place.map({1: "office", 2: "hybrid", 3: "remote"}))
    model, term = smf.ols("exhaustion ~ tenure + workload * place", d), "workload:place"
    fit, robust = model.fit(), model.fit(cov_type="HC3")
    yield "omnibus_f", "anova_lm", sm.stats.anova_lm(robust).F[term]
    yield "omnibus_f", "chi-square", robust.wald_test_terms(scalar=True).table.statistic[term]
    yield "omnibus_f", "HC1", fit.get_robustcov_results().f_test(np.eye(7)[-2:]).fvalue
    yield "product_beta", "alphabet", lib.tidy(fit, standardize=True).estimate.iloc[-1]
    yield "largest_cook", ACCEPTED, robust.get_influence().cooks_distance[0].max()
    yield "largest_cook", "p-values", np.max(fit.get_influence().cooks_distance)
    for name in ("spss_f", "centred_f"):
        yield name, "anova_lm", sm.stats.anova_lm(fit).F["place"]
        yield name, "lib's default", lib.anova(fit).statistic["place"]
    yield "spss_f", ACCEPTED, sm.stats.anova_lm(fit, typ=3).F["place"]


def indirect_effects(d):
    def residual(v, x):
        x, v = (each - each.mean(-1, keepdims=True) for each in (x, v))
        slope = np.vecdot(x, v) / np.vecdot(x, x)
        return slope, v - slope[..., None] * x

    def indirect(x, m, y, axis=-1):
        a, rest = residual(m, x)
        return a * residual(y, rest)[0]

    def adjusted(x, m, y, strain, axis=-1):
        return indirect(*(residual(each, strain)[1] for each in (x, m, y)))

    columns = tuple(d[["course", "worry", "wellbeing", "strain"]].to_numpy().T)
    for words, options in {
        "BCa": {"paired": True, "n_resamples": 19_999},
        "paired=True": {"method": "percentile"},
        ACCEPTED: {"paired": True, "method": "percentile"},
    }.items():
        limits = stats.bootstrap(columns[:3], indirect, rng=0, **options).confidence_interval
        yield from [("indirect_low", words, limits.low), ("indirect_high", words, limits.high)]
    # With both defaults there is no result to judge: the jackknife shortens one column at a time.
    with pytest.raises(ValueError, match="mismatch"):
        stats.bootstrap(columns[:3], indirect, n_resamples=99, rng=0)
    limits = stats.bootstrap(columns, adjusted, paired=True, rng=0).confidence_interval
    yield "adjusted_low", "BCa", limits.low
    formulas = ["worry ~ course * support + strain", "wellbeing ~ course + worry + strain"]
    moderated = lib.mediation(formulas, d, "course", rng=0)
    yield "index_high", ACCEPTED, moderated.interval().high.iloc[-1]
    yield "index_high", "BCa", moderated.interval("bca").high.iloc[-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", FOLDERS)
def test_a_default_is_accepted_or_named_in_the_check_and_in_the_feedback(name, seed):
    data, asked = masters.Master(FOLDERS[name]).draw(seed)
    keys, hints, unexplained = questions.answer_keys(asked), {}, []
    right = right_answers(asked)
    exec(handouts.hints_file(asked), hints)
    with warnings.catch_warnings(action="ignore"):
        results = list(globals()[name[3:]](pd.read_csv(io.StringIO(data))))
    for answer, words, value in results:
        key, value = keys[answer], float(value)
        told = [
            hints["advice"](answer, right | {answer: value}),
            " ".join(questions.hints_for(key, value)),
        ]
        if words and any(words in hint for hint in key.get("afterwards", {})):
            del told[0]
        if not questions.is_right(key, value) and not (words and all(words in t for t in told)):
            unexplained.append((answer, words, value, told))
    assert results and not unexplained, unexplained


@given(st.floats(-3, 3), st.floats(0, 0.3), st.floats(-1, 1), st.floats(0, 1), st.floats(0, 1))
def test_a_default_that_overlaps_the_answer_leaves_no_gap(right, width, shift, reach, where):
    default = between(right + shift, right + shift + reach)
    key = Number(between(right, right + width), defaults={"Default.": default}).key
    value = right + shift + where * reach
    assert questions.is_right(key, value) != bool(questions.hints_for(key, value))
    assert questions.confusable(key) == []


def test_a_check_says_nothing_of_a_default_on_both_sides_of_the_answer():
    key = Number(0.4, defaults={"Random folds.": between(0.2, 0.6)}).key
    hints = {}
    exec(handouts.hints_file([{"answers": {"r2": key}}]), hints)
    assert len({hints["advice"]("r2", {"r2": value}) for value in (0.3, 0.4, 0.5)}) == 1
    assert questions.hints_for(key, 0.402) == ["Random folds."]
