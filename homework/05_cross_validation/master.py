# %% [markdown]
# # Cross-validation: who will improve in therapy?
#
# A network of clinics wants to forecast, at the first appointment, how much a client's depression
# will improve. Its staff have three proposals: a model full of interactions, one that uses facts
# about the clinic, and one built from a long questionnaire. Each fits the records on file. Your job
# is to find out how well each would do on clients whom it has not seen.
#
# This goes with Chapters 8 and 9. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import lib

data = pd.read_csv("data.csv")
items = data.filter(like="item")  # the questionnaire's 100 columns

simple_formula = "improvement ~ severity + expectancy + support"
flexible_formula = "improvement ~ severity * expectancy * support * age"
clinic_formula = simple_formula + " + wait + caseload + experience + supervision"

data.drop(columns=items.columns).head()

# %% tags=["scoring"]
from sklearn.model_selection import GroupKFold, KFold

from coursebook.homework import Choice, Names, Number, Question, Written, between, redraw_unless

IN_SAMPLE = "This is the in-sample R². Predict each client from a model that never saw them."
IN_SAMPLE_RMSE = "This is the in-sample RMSE. Score the held-out predictions."
SQUARED_R = "This is the mean squared correlation per fold, as caret reports. Pool the errors."
MEAN_R2 = "This is the mean R² per fold, as scikit-learn reports. Pool the errors first."
NO_ROOT = "This is the mean squared error. Take its square root."
AVERAGED = "You averaged the folds' RMSEs, as with scikit-learn's scores. Pool the errors first."
NEGATED = "An RMSE cannot be negative. scikit-learn's neg_ scores are errors with the sign changed."
DEFAULT_SCORE = "This is a mean R², which cross_val_score gives by default. Find the RMSE."
RANDOM_FOLDS = "This may come from random folds, which lib deals by default. Use the given folds."


def r2_answer(r2, mistakes, n=None, defaults=None):
    """An R², which may divide by either kind of variance."""
    return Number(r2, mistakes, [1 - (1 - r2) * (1 - 1 / (n or len(data)))], defaults)


def per_fold(result):
    return {
        SQUARED_R: result.folds.squared_correlation.mean(),
        MEAN_R2: result.folds.r_squared.mean(),
    }


def fold_labels(splits):
    labels = np.empty(len(data), int)
    for label, (_, rows) in enumerate(splits):
        labels[rows] = label
    return labels


def unshuffled(formula, **options):
    """The results on the folds that scikit-learn makes by default, and from cv=10."""
    return {
        f"These are {k} unshuffled folds, which scikit-learn makes unless you give it others.": (
            lib.cross_validate(formula, data, fold_labels(KFold(k).split(data)), **options)
        )
        for k in (5, 10)
    }


def pooled_or_not(results):
    pooled = {hint: each.r_squared for hint, each in results.items()}
    return pooled | {f"{hint} {MEAN_R2}": per_fold(each)[MEAN_R2] for hint, each in results.items()}


def dealt_mses(formula, **options):
    """The mean squared error of each of 60 random deals."""
    predictions = lib.cross_validate(formula, data, repeats=60, rng=3, **options).predictions
    return np.mean((predictions.to_numpy().T - data.improvement.to_numpy()) ** 2, axis=1)


def other_folds(formula):
    """The R² that each library gives if it is not handed the given folds."""
    dealt = 1 - dealt_mses(formula) / data.improvement.var(ddof=0)
    return pooled_or_not(unshuffled(formula)) | {RANDOM_FOLDS: dealt}


# %% [markdown]
# Each row is one client. `improvement` is the fall in their depression score, in points.
#
# | Columns | What they hold |
# |:--|:--|
# | `severity`, `expectancy`, `support`, `age` | Depression, hope for therapy, support and age |
# | `clinic` | Where the client was treated |
# | `wait`, `caseload`, `experience`, `supervision` | Facts about the clinic and its staff |
# | `item1` to `item100` | Answers to the questionnaire, from 1 to 5 |
# | `fold` | A number from 1 to 10, dealt to clients at random |
#
# "The given folds" are those in `fold`. A cross-validated RMSE or R² always means the pooled one,
# from all the held-out predictions together. Give each R² as a proportion, with its sign.
#
# ## A flattering fit
#
# Fit `flexible_formula` to everybody, and store its ordinary R² as `fitted_r2`. Count its slopes.
# What R² would that many useless predictors earn, on average, in a sample of your size? Use the
# formula from Chapter 8, and store the result as `noise_r2`.

# %% tags=["solution"]
flexible = lib.ols(flexible_formula, data)
fitted_r2 = flexible.rsquared
noise_r2 = flexible.df_model / (len(data) - 1)

# %% tags=["scoring"]
Question(
    1,
    "Chapter 8, How can a model fit accidents?",
    fitted_r2=Number(fitted_r2, {"This is the adjusted R².": flexible.rsquared_adj}),
    noise_r2=Number(
        noise_r2,
        {
            "Every product counts as a predictor too.": 4 / (len(data) - 1),
            "The intercept does not count as a predictor.": 16 / (len(data) - 1),
        },
    ),
)

# %% [markdown]
# ## One hold-out
#
# Train the flexible model on folds 1 to 7, and test it on folds 8 to 10 together. Store the test R²
# as `holdout_r2`: one minus the mean squared error over the variance of `improvement`, both in the
# test set. Plot actual against predicted improvement for each of the two sets. If you are curious,
# hold out three other folds and see how far the result moves, but store the one asked for.


# %% tags=["solution"]
def r_squared(observed, predicted):
    return 1 - np.mean((observed - predicted) ** 2) / np.var(observed)


train, test = data[data.fold <= 7], data[data.fold > 7]
trained = smf.ols(flexible_formula, train).fit()
guesses = trained.predict(test)
holdout_r2 = r_squared(test.improvement, guesses)
plt.plot(trained.fittedvalues, train.improvement, "o", guesses, test.improvement, "^")

# %% tags=["scoring"]
redraw_unless(holdout_r2 > -1, "no wild prediction swamps the hold-out")
Question(
    1,
    "Chapter 9, Where can we find new people?",
    holdout_r2=r2_answer(
        holdout_r2,
        {
            "This is the in-sample R² of the training set. Score the test set.": trained.rsquared,
            "Your model has seen the test set. Fit it to the training set alone.": (
                r_squared(test.improvement, flexible.fittedvalues[test.index])
            ),
        },
        n=len(test),
    ),
)

# %% [markdown]
# ## Ten folds, by hand
#
# Write a loop that holds out each of the given folds in turn, fits the flexible model to the rest,
# and predicts the clients held out. Store the cross-validated RMSE as `flexible_cv_rmse` and the
# cross-validated R² as `flexible_cv_r2`. Check both by passing `folds=data.fold` to
# `lib.cross_validate`. How much of `fitted_r2` has survived?

# %% tags=["solution"]
predicted = np.empty(len(data))
for k in range(1, 11):
    model = smf.ols(flexible_formula, data[data.fold != k]).fit()
    predicted[data.fold == k] = model.predict(data[data.fold == k])
flexible_cv_rmse = np.sqrt(np.mean((data.improvement - predicted) ** 2))
flexible_cv_r2 = r_squared(data.improvement, predicted)

# %% tags=["scoring"]
given = lib.cross_validate(flexible_formula, data, folds=data.fold)
fitted_rmse = np.sqrt(np.mean(flexible.resid**2))
wrong_rmse = {IN_SAMPLE_RMSE: fitted_rmse, NO_ROOT: flexible_cv_rmse**2}
default_rmse = {hint: each.rmse for hint, each in unshuffled(flexible_formula).items()} | {
    AVERAGED: given.folds.rmse.mean(),
    NEGATED: between(-1.01 * flexible_cv_rmse, -0.99 * given.folds.rmse.mean()),
    f"{NEGATED} {NO_ROOT}": -np.mean(given.folds.rmse**2),
    DEFAULT_SCORE: given.folds.r_squared.mean(),
    RANDOM_FOLDS: np.sqrt(dealt_mses(flexible_formula)),
}
Question(
    3,
    "Chapter 9, Ten folds, by hand",
    flexible_cv_rmse=Number(flexible_cv_rmse, wrong_rmse, defaults=default_rmse),
    flexible_cv_r2=r2_answer(
        flexible_cv_r2,
        {IN_SAMPLE: fitted_r2} | per_fold(given),
        defaults=other_folds(flexible_formula),
    ),
)

# %% [markdown]
# ## A colleague gets another number
#
# A colleague runs the same model on the same folds with R's caret package, and reports a different
# `Rsquared`. Reproduce it. Within each fold, square the correlation between the held-out
# predictions and the outcomes, then average the ten results. Store this as `caret_r2`. What would
# happen to it, and to your own R², if every prediction were ten points too high?

# %% tags=["solution"]
caret_r2 = lib.cross_validate(flexible_formula, data, data.fold).folds.squared_correlation.mean()

# %% tags=["scoring"]
dealt = lib.cross_validate(flexible_formula, data, repeats=60, rng=3).folds.squared_correlation
Question(
    1,
    "Chapter 9, Why does other software give a different R²?",
    caret_r2=Number(
        caret_r2,
        {
            "This is the pooled R² again. Use each fold's correlation.": flexible_cv_r2,
            "This is the mean R² per fold. Use the squared correlations.": (
                given.folds.r_squared.mean()
            ),
        },
        defaults={RANDOM_FOLDS: dealt.to_numpy().reshape(60, 10).mean(axis=1)},
    ),
)

# %% [markdown]
# ## Deal your own folds
#
# The given folds are only one deal. For this question alone, ignore them. Cross-validate the
# flexible model with ten random folds of clients, repeated 20 times, with any seed you like. Store
# the RMSE, pooled over all the repeats, as `repeated_rmse`. Try a second seed, and compare the
# change with the distance from `flexible_cv_rmse`.

# %% tags=["solution"]
repeated_rmse = lib.cross_validate(flexible_formula, data, folds=10, repeats=20, rng=1).rmse

# %% tags=["scoring"]
# Deals are independent, so each block of 20 is what one seed would give.
deals = lib.cross_validate(flexible_formula, data, repeats=30 * 20, rng=2)
fold_means = deals.folds.rmse.to_numpy().reshape(30, -1).mean(axis=1)
squared_errors = (deals.predictions.to_numpy().T - data.improvement.to_numpy()) ** 2
runs = np.sqrt(squared_errors.reshape(30, -1).mean(axis=1))
Question(
    1,
    "Chapter 9, What if we had dealt the folds differently?",
    repeated_rmse=Number(
        runs,
        {IN_SAMPLE_RMSE: fitted_rmse, NO_ROOT: runs**2},
        defaults={
            AVERAGED: fold_means,
            NEGATED: -fold_means,
            f"{NEGATED} {NO_ROOT}": -(runs**2),
            DEFAULT_SCORE: deals.folds.r_squared.to_numpy().reshape(30, -1).mean(axis=1),
            "This may come from one deal, which is lib's default. Set repeats.": np.sqrt(
                squared_errors.mean(axis=1)
            ),
        },
    ),
)

# %% [markdown]
# ## Do the extra terms earn their place?
#
# The flexible model must fit better than `simple_formula`, which it contains. Cross-validate the
# simple model on the given folds, and store its R² as `simple_cv_r2`. Which of the two predicts
# better on these folds? Store `"simple"` or `"flexible"` as `better_forecaster`. Think about what
# your result says about bias and variance.

# %% tags=["solution"]
simple_cv = lib.cross_validate(simple_formula, data, folds=data.fold)
simple_cv_r2 = simple_cv.r_squared
better_forecaster = "simple" if simple_cv_r2 > flexible_cv_r2 else "flexible"

# %% tags=["scoring"]
redraw_unless(abs(simple_cv_r2 - flexible_cv_r2) > 0.01, "one model predicts better")
simple_r2 = lib.ols(simple_formula, data).rsquared
Question(
    2,
    "Chapter 9, Which model predicts best?",
    simple_cv_r2=r2_answer(
        simple_cv_r2,
        {IN_SAMPLE: simple_r2} | per_fold(simple_cv),
        defaults=other_folds(simple_formula),
    ),
    better_forecaster=Choice(better_forecaster, ["simple", "flexible"]),
)

# %% [markdown]
# ## A clinic that has just opened
#
# So far you have predicted new clients at familiar clinics. But the network is growing. Plot
# improvement by clinic, and notice that clients of one clinic share all four of the facts that
# `clinic_formula` adds. Cross-validate that model on the given folds, and store its R² as
# `known_clinic_r2`. Then leave out one whole clinic at a time, and store its R² as `new_clinic_r2`.
#
# For a new clinic, does it predict better than the simple model? Hold out whole clinics for that
# model too, and store `"yes"` or `"no"` as `clinic_facts_help`.

# %% tags=["solution"]
known = lib.cross_validate(clinic_formula, data, folds=data.fold)
new = lib.cross_validate(clinic_formula, data, folds="loo", groups="clinic")
simple_new = lib.cross_validate(simple_formula, data, folds="loo", groups="clinic")
known_clinic_r2, new_clinic_r2 = known.r_squared, new.r_squared
clinic_facts_help = "yes" if new_clinic_r2 > simple_new.r_squared else "no"

# %% tags=["scoring"]
redraw_unless(abs(new_clinic_r2 - simple_new.r_squared) > 0.01, "the facts clearly help or hurt")
clinic_r2 = lib.ols(clinic_formula, data).rsquared
five_groups = fold_labels(GroupKFold().split(data, groups=data.clinic))
FIVE_GROUPS = "GroupKFold makes five folds by default. Leave out one clinic at a time."
TEN_GROUPS = 'lib may have dealt the clinics into its default ten folds. Set folds="loo".'
grouped = pooled_or_not({FIVE_GROUPS: lib.cross_validate(clinic_formula, data, five_groups)})
grouped[TEN_GROUPS] = 1 - dealt_mses(clinic_formula, groups="clinic") / data.improvement.var(ddof=0)
Question(
    2,
    "Chapter 9, What if people appear more than once?",
    known_clinic_r2=r2_answer(
        known_clinic_r2,
        {IN_SAMPLE: clinic_r2},
        defaults={MEAN_R2: per_fold(known)[MEAN_R2]} | other_folds(clinic_formula),
    ),
    new_clinic_r2=r2_answer(
        new_clinic_r2,
        {
            IN_SAMPLE: clinic_r2,
            MEAN_R2: new.folds.r_squared.mean(),
            "You left out one client at a time. Use groups to hold out whole clinics.": (
                lib.cross_validate(clinic_formula, data, folds="loo").r_squared
            ),
        },
        defaults=grouped,
    ),
    clinic_facts_help=Choice(clinic_facts_help),
)

# %% [markdown]
# ## The five best items
#
# The last proposal is a short screening form. Its author took the five items that correlate most
# strongly with `improvement` in the whole sample, whether positively or negatively. Find them
# (`items.corrwith(data.improvement)` is a start), and store a list of their names as
# `best_five_items`.
#
# She then regressed `improvement` on those five items and nothing else, and cross-validated that
# regression on the given folds. Do the same, and store the R² as `screening_r2`.

# %% tags=["solution"]
correlations = items.corrwith(data.improvement)
best_five_items = list(correlations.abs().nlargest(5).index)
screening_formula = "improvement ~ " + " + ".join(best_five_items)
screening = lib.cross_validate(screening_formula, data, folds=data.fold)
screening_r2 = screening.r_squared

# %% tags=["scoring"]
Question(
    2,
    "Chapter 9, How pure noise can seem to predict",
    best_five_items=Names(
        best_five_items,
        {
            "Strong negative correlations count too. Use .abs().": correlations.nlargest(5).index,
            "These are the weakest. sort_values puts the smallest first by default.": (
                correlations.abs().nsmallest(5).index
            ),
        },
    ),
    screening_r2=r2_answer(
        screening_r2,
        {IN_SAMPLE: lib.ols(screening_formula, data).rsquared} | per_fold(screening),
        defaults=other_folds(screening_formula),
    ),
)

# %% [markdown]
# ## Cross-validate the whole analysis
#
# Those items were chosen with everybody's outcome in view. Run the given folds again, but in each
# round choose the five items afresh from the training clients alone. Use your own loop, or a
# scikit-learn pipeline with `SelectKBest(f_regression, k=5)`, which chooses by the same rule. Store
# the cross-validated R² as `whole_analysis_r2`.
#
# Does a form made in this way predict new clients better than guessing the sample's mean? Store
# `"yes"` or `"no"` as `screening_works`.

# %% tags=["solution"]
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

pipeline = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
outcome = data.improvement.to_numpy()
held_out = cross_val_predict(pipeline, items.to_numpy(), outcome, cv=PredefinedSplit(data.fold))
whole_analysis_r2 = r_squared(outcome, held_out)
screening_works = "yes" if whole_analysis_r2 > 0 else "no"

# %% tags=["scoring"]
redraw_unless(abs(whole_analysis_r2) > 0.02, "the form clearly works or fails")
all_items = "improvement ~ " + " + ".join(items)
whole = lib.cross_validate(all_items, data, data.fold, model=pipeline)
whole_defaults = {MEAN_R2: per_fold(whole)[MEAN_R2]}
whole_defaults |= pooled_or_not(unshuffled(all_items, model=pipeline))
# Dealing afresh would be slow. Other folds choose other items, and can move R² by about 0.2.
whole_defaults[RANDOM_FOLDS] = between(whole_analysis_r2 - 0.25, whole_analysis_r2 + 0.25)
LEAK = "The items were still chosen from everybody. Choose them inside the loop."
Question(
    2,
    "Chapter 9, How pure noise can seem to predict",
    whole_analysis_r2=r2_answer(whole_analysis_r2, {LEAK: screening_r2}, defaults=whole_defaults),
    screening_works=Choice(screening_works),
)

# %% [markdown]
# ## Advise the network
#
# Write a results paragraph of about 200 words in APA style that covers all three proposals. Then
# add three or four sentences for the network's director. Which model would you use at a clinic that
# opens next month, and what accuracy would you expect? The director also asks: "If waiting time
# helps to predict improvement, will cutting the wait make our clients better?"

# %% tags=["scoring"]
bounded = lib.apa.bounded
advised, at_new = ("clinic", new) if clinic_facts_help == "yes" else ("simple", simple_new)
if better_forecaster == "simple":
    verdict = "add more variance than they remove bias"
else:
    verdict = "remove more bias than they add variance"
Written(
    {
        "Says what was held out, in how many folds, and how R² was computed": 1,
        "Compares the flexible and simple models, and explains the result by bias and variance": 1,
        "Says which of the screening form's two R² values to report, and why": 1,
        "Recommends a model for the new clinic, with an accuracy from a suitable test": 1,
        "Answers the director's question about waiting time, with a reason": 1,
    },
    section="Chapter 9, Writing it up",
    model=f"""We predicted the improvement of {len(data)} clients by ten-fold cross-validation, and
    computed R² from all the held-out errors together. The flexible model had R² =
    {bounded(fitted_r2)} in its own sample and {bounded(flexible_cv_r2)} in held-out clients,
    against {bounded(simple_cv_r2)} for the simple model, so its extra terms {verdict}. The
    screening form seemed to reach {bounded(screening_r2)}, but its items had been chosen with the
    held-out outcomes in view. Choosing them afresh in each training set gave
    {bounded(whole_analysis_r2)}, which is the figure to trust. The clinic model had R² =
    {bounded(known_clinic_r2)} at known clinics. With one whole clinic held out at a time it had
    {bounded(new_clinic_r2)}, against {bounded(simple_new.r_squared)} for the simple model. To the
    director: of the two models that we tested on unseen clinics, I would use the {advised} model at
    the new one, and expect its forecasts to be out by about {at_new.rmse:.1f} points (RMSE).
    Waiting time was not assigned at random, and clinics with short waits may differ in other ways.
    So even if it predicts improvement, that does not show that cutting the wait would help.""",
)
