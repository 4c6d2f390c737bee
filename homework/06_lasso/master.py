# %% [markdown]
# # The lasso: a shorter way to foresee burnout
#
# Newly qualified nurses filled in a long questionnaire about stress at work, and a year later their
# burnout was measured. The hospital would like to foresee who will need support. At present it just
# adds up all the items. Could a model predict better, or nearly as well from far fewer questions?
# Your job is to build that model, and then to test it on nurses who had no say in it.
#
# This goes with Chapter 10. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import lib

data = pd.read_csv("data.csv")
train = data.query("split == 'train'")
test = data.query("split == 'test'")
items = data.columns.drop(["split", "fold", "burnout"])
formula = "burnout ~ " + " + ".join(items)
print(f"{len(items)} items, {len(train)} nurses to train on, {len(test)} held out")
train.head()

# %% tags=["scoring"]
from sklearn.linear_model import ElasticNet, Lasso, lasso_path

from coursebook.homework import Choice, Names, Number, Question, Written, between, redraw_unless

# %% [markdown]
# Each row is one nurse. `burnout` is a score from 0 to 100. The items, from `q01` on, are rated
# from 1 to 5, and a higher rating always means more stress. The nurses in `train` have been dealt
# into ten equal folds, numbered in the column `fold`. Use only `train` until a question tells you
# to open `test`.
#
# Penalties are on the scale of `lib.lasso` and R's glmnet. If you prefer scikit-learn, its `alpha`
# is the same penalty, provided that you standardise the items with the SD that divides by n
# (`ddof=0`, as `StandardScaler` does) and leave `burnout` in points. Set `tol=1e-10` and
# `max_iter=100_000`, so that it does not stop short of the solution.
#
# ## Give every item a slope
#
# Regress `burnout` on all the items by ordinary least squares (OLS). Store the root mean squared
# error (RMSE) of its fitted values as `ols_fit_rmse`: square the residuals, average them, and take
# the root.
#
# Then cross-validate the model on the given folds (`folds=train.fold`). Store the RMSE of all the
# held-out predictions taken together as `ols_cv_rmse`. Compare both with the SD of `burnout`. How
# much of the apparent gain is left?

# %% tags=["solution"]
ols = lib.ols(formula, train)
ols_fit_rmse = np.sqrt(np.mean(ols.resid**2))
ols_cv = lib.cross_validate(formula, train, folds=train.fold)
ols_cv_rmse = ols_cv.rmse


# %% tags=["scoring"]
def distinct(right, mistakes):
    """By luck a wrong method can land near the right value. Its hint then goes; the data stay."""
    return {hint: each for hint, each in mistakes.items() if abs(each / right - 1) > 0.02}


AVERAGED = "You averaged the folds' RMSEs. Average all the squared errors, then take one root."
NO_ROOT = "This is a mean squared error. Take its square root."
NEGATED = "An RMSE cannot be negative. scikit-learn's neg_ scores are errors with the sign changed."
DEFAULT_SCORE = "This is an R², which is scikit-learn's default score. Find the RMSE."
OTHER_FOLDS = (
    "This may come from other folds. By default lib deals them at random, and scikit-learn makes "
    "five unshuffled ones. Use the given folds."
)
deals = lib.cross_validate(formula, train, repeats=60, rng=3).predictions.to_numpy().T
dealt_rmses = np.sqrt(np.mean((deals - train.burnout.to_numpy()) ** 2, axis=1))
in_order = lib.cross_validate(formula, train, np.arange(len(train)) * 5 // len(train)).rmse
Question(
    2,
    "Chapter 10, Too many predictors for too few people",
    ols_fit_rmse=Number(
        ols_fit_rmse,
        {
            NO_ROOT: ols_fit_rmse**2,
            "You divided by the residual degrees of freedom. Take the plain mean.": ols.scale**0.5,
        },
        defaults={DEFAULT_SCORE: ols.rsquared},
    ),
    ols_cv_rmse=Number(
        ols_cv_rmse,
        {NO_ROOT: ols_cv_rmse**2, "These errors are not from held-out nurses.": ols_fit_rmse},
        defaults={
            AVERAGED: ols_cv.folds.rmse.mean(),
            NEGATED: between(-ols_cv_rmse, -ols_cv.folds.rmse.mean()),
            f"{NEGATED} {NO_ROOT}": -(ols_cv_rmse**2),
            DEFAULT_SCORE: ols_cv.folds.r_squared.mean(),
            OTHER_FOLDS: dealt_rmses,
            "These are scikit-learn's default five folds. Use the given folds.": in_order,
        },
    ),
)

# %% [markdown]
# ## One item, by hand
#
# Standardise each item, using `ddof=0`. Centre `burnout`, but leave it in points. Find the OLS
# slope of each standardised item when it is the only predictor, and draw these slopes as a bar
# chart. Store the name of the item whose slope is furthest from zero as `first_item`, in the form
# `"q07"`.
#
# Now think of soft thresholding. What is the smallest penalty at which the lasso keeps no item at
# all? Store it as `emptying_penalty`. And if `first_item` were the only predictor, what would its
# standardised slope be at a penalty of 0.5? Store that as `slope_alone`.


# %% tags=["solution"]
def shrink(slope, penalty):
    return np.sign(slope) * np.maximum(abs(slope) - penalty, 0)


sds = train[items].std(ddof=0)
Z = ((train[items] - train[items].mean()) / sds).to_numpy()
y = (train.burnout - train.burnout.mean()).to_numpy()
single_slopes = pd.Series(Z.T @ y / len(y), items)
plt.bar(items, single_slopes)
first_item = single_slopes.abs().idxmax()
emptying_penalty = abs(single_slopes[first_item])
slope_alone = shrink(single_slopes[first_item], 0.5)

# %% tags=["scoring"]
redraw_unless(single_slopes[first_item] > 1.7, "a penalty of 0.5 is a moderate one")
DDOF = "You seem to have used pandas' default SD, which divides by n − 1. Set ddof=0."
# That SD makes each z score smaller by this factor, so a mean product falls and an OLS slope rises.
narrower = np.sqrt(1 - 1 / len(y))
other_sd = between(emptying_penalty * narrower, emptying_penalty / narrower)
Question(
    2,
    "Chapter 10, One predictor, by hand",
    first_item=Names([first_item]),
    emptying_penalty=Number(
        emptying_penalty,
        {
            "This is a correlation. Leave burnout in points.": emptying_penalty / y.std(),
            "You seem to have summed over the nurses. Take the mean.": emptying_penalty * len(y),
        },
        defaults={DDOF: other_sd},
    ),
    slope_alone=Number(
        slope_alone,
        {
            "This is the OLS slope. It has not been shrunk yet.": emptying_penalty,
            "Dividing is what ridge does. The lasso subtracts.": emptying_penalty / 1.5,
            "You moved the slope away from zero.": emptying_penalty + 0.5,
        },
        defaults={DDOF: other_sd - 0.5},
    ),
)

# %% [markdown]
# ## All the items, by hand
#
# Fit all the standardised items together at a penalty of 0.5, by coordinate descent. Visit each
# item in turn, find its slope for what the others leave unexplained, and shrink that slope. Go
# round 200 times. Store the standardised slope of `first_item` as `slope_in_company`. Why is it not
# the same as `slope_alone`?

# %% tags=["solution"]
slopes = np.zeros(len(items))
for _ in range(200):
    before = slopes.copy()
    for j in range(len(items)):
        slopes[j] = 0
        slopes[j] = shrink(Z[:, j] @ (y - Z @ slopes) / len(y), 0.5)
    if abs(slopes - before).max() < 1e-9:  # further rounds would change nothing
        break
slope_in_company = slopes[items.get_loc(first_item)]

# %% tags=["scoring"]
redraw_unless(slope_in_company > 0.1, "the first item stays in the model")
UNSCALED = "scikit-learn's Lasso does not standardise the items. Do that first."
ALPHA = "This is at a penalty of 1, which is Lasso's default alpha. Set it to 0.5."
first = items.get_loc(first_item)
unscaled, at_one = Lasso(0.5).fit(train[items], y).coef_, Lasso().fit(Z, y).coef_
# A loop on the narrower z scores settles where an elastic net with this small ridge does.
looped = ElasticNet(0.5 + 1 / len(y), l1_ratio=0.5 / (0.5 + 1 / len(y)), tol=1e-10)
with_ddof = [each.fit(Z * narrower, y).coef_[first] for each in (looped, Lasso(0.5, tol=1e-10))]
Question(
    1,
    "Chapter 10, Several predictors, by hand",
    slope_in_company=Number(
        slope_in_company,
        {
            "This is the slope with no other items. Subtract what they explain first.": slope_alone,
            "This is per rating point. Give the slope per SD.": slope_in_company / sds[first_item],
        },
        defaults={DDOF: between(*with_ddof), UNSCALED: unscaled[first], ALPHA: at_one[first]},
    ),
)

# %% [markdown]
# ## The path
#
# Fit the whole path with `lib.lasso`, and plot it. Find `first_item` and `emptying_penalty` in the
# plot. Do a few items stand apart, or do many enter together?
#
# Look at the model for a penalty of exactly 0.5. Store the number of items with a slope that is not
# zero as `items_at_half`. Store the slope of `first_item`, now in points of burnout per rating
# point, as `slope_per_point`. Check that it agrees with your loop, once you allow for the units.

# %% tags=["solution"]
lasso = lib.lasso(formula, train)
at_half = lasso.coef(0.5)[items]
items_at_half = np.count_nonzero(at_half)
slope_per_point = at_half[first_item]


# %% tags=["scoring"]
def kept(model, penalty):
    return list(items[model.coef(penalty)[items] != 0])


INTERCEPT = "The intercept is not an item. Leave it out."
Question(
    2,
    "Chapter 10, The path: every penalty at once",
    items_at_half=Number(
        items_at_half,
        {INTERCEPT: items_at_half + 1},
        defaults={UNSCALED: np.count_nonzero(unscaled), ALPHA: np.count_nonzero(at_one)},
    ),
    slope_per_point=Number(
        slope_per_point,
        {"This is per SD of the item. Divide it by that SD.": slope_in_company},
        defaults={UNSCALED: unscaled[first], ALPHA: at_one[first] / sds[first_item]},
    ),
)

# %% [markdown]
# ## Choose the penalty
#
# Cross-validate the path on the given folds, and plot the error against the penalty. Store the
# penalty with the lowest mean squared error as `minimum_penalty`, and the one that the
# one-standard-error rule chooses as `one_se_penalty`. How sharp is the minimum?
#
# If you are not using `lib`, try the same 100 penalties that it does, which are
# `np.geomspace(emptying_penalty, emptying_penalty / 10_000, 100)`. The standard error is the SD
# (`ddof=1`) of the ten folds' mean squared errors, divided by the square root of 10.

# %% tags=["solution"]
cv = lasso.cross_validate(folds=train.fold)
minimum_penalty, one_se_penalty = cv.penalty_min, cv.penalty_1se

# %% tags=["scoring"]
# lib standardises afresh in each fold. Standardising once, as with LassoCV, must choose the same.
grid, errors = cv.path.penalty.to_numpy(), []
grid = grid[grid > minimum_penalty / 3]
for fold in range(1, 11):
    out = (train.fold == fold).to_numpy()
    centre, level = Z[~out].mean(axis=0), y[~out].mean()
    fitted = lasso_path(Z[~out] - centre, y[~out] - level, alphas=grid, tol=1e-10)[1]
    errors.append(np.mean(((Z[out] - centre) @ fitted + level - y[out, None]) ** 2, axis=0))
mse, error = np.mean(errors, axis=0), np.std(errors, axis=0, ddof=1) / np.sqrt(10)
best = mse.argmin()
redraw_unless(
    (grid[best], grid[mse <= mse[best] + error[best]][0]) == (minimum_penalty, one_se_penalty),
    "standardising once or in each fold gives the same penalties",
)
# Other folds can move a penalty along much of the path.
OTHER_SEARCH = (
    "Check your folds and your penalties. By default lib deals random folds, and LassoCV takes "
    "five unshuffled ones and a grid of its own."
)
LOGARITHM = "This is the logarithm of the penalty. Give the penalty itself."
Question(
    2,
    "Chapter 10, How do I choose the penalty?",
    minimum_penalty=Number(
        minimum_penalty,
        {
            "This is the one-SE penalty. Find the lowest error.": one_se_penalty,
            "This is the lowest error. Give the penalty that reaches it.": cv.path.mse.min(),
            LOGARITHM: np.log(minimum_penalty),
        },
        defaults={OTHER_SEARCH: between(minimum_penalty / 10, emptying_penalty)},
    ),
    one_se_penalty=Number(
        one_se_penalty,
        {
            "This penalty has the lowest error. The rule takes a larger one.": minimum_penalty,
            LOGARITHM: np.log(one_se_penalty),
        },
        defaults={OTHER_SEARCH: between(one_se_penalty / 10, emptying_penalty)},
    ),
)

# %% [markdown]
# ## The short form
#
# The items that the lasso keeps at `one_se_penalty`, fitted to all of `train`, are your short form
# of the questionnaire. Store a list of their names as `short_form`. How many items would the nurses
# have to answer if you used `minimum_penalty` instead? Store that number as `items_at_minimum`.

# %% tags=["solution"]
short_form = list(items[lasso.coef(one_se_penalty)[items] != 0])
items_at_minimum = np.count_nonzero(lasso.coef(minimum_penalty)[items])


# %% tags=["scoring"]
def retyped(penalty):
    return float(f"{penalty:.3g}")


redraw_unless(len(short_form) >= 2, "the short form has items in it")
redraw_unless(kept(lasso, retyped(one_se_penalty)) == short_form, "rounding keeps the same list")
Question(
    2,
    "Chapter 10, How do I choose the penalty?",
    short_form=Names(
        short_form,
        {
            INTERCEPT: ["Intercept", *short_form],
            "These are kept at the minimum. Use the one-SE penalty.": kept(lasso, minimum_penalty),
            "These are the items that were dropped.": items.drop(short_form),
        },
    ),
    items_at_minimum=Number(
        items_at_minimum,
        {
            INTERCEPT: items_at_minimum + 1,
            "This is the length of the short form. Use the other penalty.": len(short_form),
        },
        also=[len(kept(lasso, retyped(minimum_penalty)))],
    ),
)

# %% [markdown]
# ## The honest test
#
# You have three models: OLS, and the lasso at each of your two penalties. Add the hospital's own
# method as a fourth: sum each nurse's ratings, and regress `burnout` on that total by OLS. Fit all
# four to `train`, and write down which you expect to win.
#
# Now open `test`. Predict its nurses' burnout from each model as it stands, with no refitting.
# Store the four RMSEs as `test_ols`, `test_minimum`, `test_one_se` and `test_total`. Which is
# lowest? Store `"ols"`, `"minimum"`, `"one_se"` or `"total"` as `winning_model`. Plot observed
# against predicted burnout for the winner. Is it good enough to single out one nurse?


# %% tags=["solution"]
def rmse(nurses, predicted):
    return np.sqrt(np.mean((nurses.burnout - predicted) ** 2))


line = np.polyfit(train[items].sum(axis=1), train.burnout, 1)
test_ols = rmse(test, ols.predict(test))
test_minimum = rmse(test, lasso.predict(test, minimum_penalty))
test_one_se = rmse(test, lasso.predict(test, one_se_penalty))
test_total = rmse(test, np.polyval(line, test[items].sum(axis=1)))
scores = {"ols": test_ols, "minimum": test_minimum, "one_se": test_one_se, "total": test_total}
winning_model = min(scores, key=scores.get)

# %% tags=["scoring"]
lowest, next_lowest, *_ = sorted(scores.values())
redraw_unless(next_lowest > 1.005 * lowest, "the winner is not on a knife-edge")
REFITTED = "You fitted this model to the test nurses. Fit it to train, and only predict test."
second_lasso = lib.lasso(formula, test)


def default_score(score):
    return {DEFAULT_SCORE: 1 - score**2 / test.burnout.var(ddof=0)}


def lasso_score(score, penalty):
    rounded = rmse(test, lasso.predict(test, retyped(penalty)))
    mistakes = {
        NO_ROOT: score**2,
        "This is the error in train. Score the test nurses.": (
            rmse(train, lasso.predict(train, penalty))
        ),
        REFITTED: rmse(test, second_lasso.predict(test, penalty)),
    }
    return Number(score, distinct(score, mistakes), also=[rounded], defaults=default_score(score))


Question(
    3,
    "Chapter 10, How well does it predict? Nested cross-validation",
    test_ols=Number(
        test_ols,
        {NO_ROOT: test_ols**2, REFITTED: rmse(test, second_lasso.predict(test, 0))},
        defaults=default_score(test_ols),
    ),
    test_minimum=lasso_score(test_minimum, minimum_penalty),
    test_one_se=lasso_score(test_one_se, one_se_penalty),
    test_total=Number(test_total, {NO_ROOT: test_total**2}, defaults=default_score(test_total)),
    winning_model=Choice(winning_model, scores),
)

# %% [markdown]
# ## Would other nurses give the same list?
#
# The test is over, so its nurses can now serve as a second study. Fit a new lasso to `test` alone,
# standardising the items afresh, and look at it at your `one_se_penalty`. Which items of your short
# form does it keep too? Store a list of their names as `kept_twice`. Notice also whether it
# drops any, or adds others.

# %% tags=["solution"]
second_slopes = lib.lasso(formula, test).coef(one_se_penalty)
kept_twice = [item for item in short_form if second_slopes[item] != 0]

# %% tags=["scoring"]
second_list = kept(second_lasso, one_se_penalty)
redraw_unless(kept_twice, "the two lists share an item")
redraw_unless(
    kept(second_lasso, retyped(one_se_penalty)) == second_list, "rounding keeps the same list"
)
wrong_lists = {
    "This is the whole second list. Keep only those in your short form too.": second_list,
    "These are in either list. Keep only those in both.": {*second_list, *short_form},
}
Question(
    1,
    "Chapter 10, Would another study keep the same items?",
    kept_twice=Names(
        kept_twice,
        {hint: each for hint, each in wrong_lists.items() if len(each) > len(kept_twice)},
    ),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 150 words in APA style, and tell the hospital which method you
# would use. Then add three or four sentences for a manager who says: "So the items on the short
# form are the causes of burnout. Refit them by OLS on the training nurses and send me the
# p-values."

# %% tags=["scoring"]
added = len(second_list) - len(kept_twice)
methods = {
    "ols": "OLS on all the items",
    "minimum": "the lasso at the minimum",
    "one_se": "the short form",
    "total": "the plain total",
}
if winning_model == "one_se":
    advice = "We recommend it, since it also asks the fewest questions"
elif test_one_se < 1.05 * lowest:
    advice = "We recommend the short form, which asks fewer questions for under 5% more error"
else:
    advice = f"We recommend it, since the short form has {test_one_se / lowest - 1:.0%} more error"
Written(
    {
        "Says what the candidates were, how they were scaled, and how the penalties were chosen": 1,
        "Reports the accuracy of the four models in a way that is fair to them all": 1,
        "Makes a recommendation that weighs accuracy against the length of the questionnaire": 1,
        "Uses your own results to say what the list of items does and does not show": 1,
        "Explains how far the requested p-values could be trusted": 1,
    },
    section="Chapter 10, What the lasso cannot tell you",
    model=f"""We fitted a lasso to {len(items)} standardised items in {len(train)} nurses, and chose
    its penalty by ten-fold cross-validation. The lowest error came at a penalty of
    {minimum_penalty:.3g}, which kept {items_at_minimum} items. The one-standard-error rule chose
    {one_se_penalty:.3g}, which kept a short form of {len(short_form)}. We then tested four models,
    without refitting, on {len(test)} held-out nurses, whose burnout had an SD of
    {test.burnout.std():.1f}. The RMSE was {test_ols:.2f} for OLS, {test_minimum:.2f} for the lasso
    at the minimum, {test_one_se:.2f} for the short form and {test_total:.2f} for the plain total,
    so {methods[winning_model]} predicted best. {advice}. To the manager: the list shows items that
    predict, and a predictor need not be a cause, nor a dropped item irrelevant. A second sample
    kept {len(kept_twice)} of our {len(short_form)} items and added
    {added or "none"}. The p-values that you ask for would be too small, because
    the same nurses would both choose the items and test them. Honest ones need fresh data.""",
)
