# %% [markdown]
# # Indirect effects: how does the course work?
#
# A university has tried out a short course that teaches students to manage their worries.
# Volunteers were assigned at random to the course or to a waiting list, and followed for a term.
# The designers believe that the course improves wellbeing by reducing worry. Your job is to
# estimate that route, say how sure you can be of it, and see whether it survives a closer look.
# The data are simulated, and a classmate's trial may well come out differently from yours.
#
# This goes with Chapter 12. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import lib

trial = pd.read_csv("data.csv")
trial.head()

# %% [markdown]
# Each row of `trial` is one student. A higher score always means more of the thing that is named.
#
# | Column | What it holds | When |
# |:--|:--|:--|
# | `strain` | Strain from money, work and family | Before the course |
# | `support` | Support from friends | Before the course |
# | `course` | 1 for the course, 0 for the waiting list | Weeks 1 to 3 |
# | `worry` | Worry | Week 4 |
# | `sleep` | Quality of sleep | Week 7 |
# | `wellbeing` | Wellbeing | Week 10 |
#
# Each scale has its own range. Keep the scores in their own units, and use any seed that you like.

# %% tags=["scoring"]
from coursebook.homework import (
    Choice,
    Number,
    Question,
    Written,
    redraw_unless,
    with_hints_that_fit,
)

RUNS = 30
SIMPLE = ["worry ~ course", "wellbeing ~ course + worry"]
ADJUSTED = [f"{formula} + strain" for formula in SIMPLE]
MODERATED = ["worry ~ course * support + strain", ADJUSTED[1]]
VIA_WORRY, INDEX = "indirect via worry", "index of moderated mediation via worry by support"


def slope_in(formula, term):
    return lib.ols(formula, trial).params[term]


def percentile_runs(formulas, effect, n_resamples=9999):
    """An effect's replicates, with a row for each run, and the runs' lower and upper limits."""
    boot = lib.mediation(formulas, trial, "course", n_resamples=RUNS * n_resamples, rng=2)
    runs = boot.replicates[effect].to_numpy().reshape(RUNS, -1)
    return runs, *np.percentile(runs, [2.5, 97.5], axis=1)


def bca_runs(runs, pilot, effect):
    """Each run's BCa limits, roughly: at the percentiles where a short run has its own."""
    levels = [np.mean(pilot.replicates[effect] < each) for each in pilot.interval("bca")[effect]]
    limits = np.quantile(runs, levels, axis=1)
    centres = limits.mean(axis=1, keepdims=True)
    return centres + 2 * (limits - centres)  # BCa's percentiles vary with the seed too


def is_clear(lows, highs):
    """Whether the interval's verdict on zero is the same under any seed."""
    return all(abs(runs.mean()) > 6 * runs.std(ddof=1) for runs in (lows, highs))


# Data that a later question would turn down are cheaper to turn down now, after one short run.
pilots = [lib.mediation(each, trial, "course", rng=3) for each in (SIMPLE, ADJUSTED, MODERATED)]
for pilot, effect in zip(pilots, [VIA_WORRY, VIA_WORRY, INDEX], strict=True):
    nearest = min(abs(limit) for limit in pilot.interval()[effect])
    redraw_unless(nearest > 0.2 * pilot.std_error[effect], "no verdict is borderline")
below_bca = pilots[0].replicates[VIA_WORRY] < pilots[0].interval("bca").low[VIA_WORRY]
redraw_unless(below_bca.mean() > 0.038, "BCa makes a difference")

# %% [markdown]
# ## The paths
#
# Sketch the path diagram in which `course` affects `wellbeing` both directly and through `worry`.
# Leave the other columns out for now. Fit the regressions that your diagram calls for, and store
# the two links of the chain as `a_path` and `b_path`. Store the course's direct effect as
# `direct_effect`, and its total effect as `total_effect`. What does the sign of each one mean?

# %% tags=["solution"]
a_path = lib.ols("worry ~ course", trial).params["course"]
outcome_fit = lib.ols("wellbeing ~ course + worry", trial)
b_path, direct_effect = outcome_fit.params[["worry", "course"]]
total_effect = lib.ols("wellbeing ~ course", trial).params["course"]

# %% tags=["scoring"]
COURSE_LEFT_OUT = "Path b must hold the course constant. Keep course in the outcome's regression."
b_alone = slope_in("wellbeing ~ worry", "worry")
Question(
    3,
    "Chapter 12, Two routes from cause to outcome",
    a_path=Number(
        a_path,
        {
            "This regression is the wrong way round. Worry goes on the left of the ~.": (
                slope_in("course ~ worry", "worry")
            ),
            "The sign is reversed. Take the waiting list's mean from the course's.": -a_path,
        },
    ),
    b_path=Number(b_path, {COURSE_LEFT_OUT: b_alone}),
    direct_effect=Number(
        direct_effect,
        {"This is the total effect. The direct effect holds worry constant.": total_effect},
    ),
    total_effect=Number(
        total_effect,
        {"This is the direct effect. For the total, leave worry out.": direct_effect},
    ),
)

# %% [markdown]
# ## The product, by hand
#
# Write a function that takes three arrays (course, worry and wellbeing) and returns the indirect
# effect. Store its value in your data as `indirect_effect`, and check that it and the direct effect
# add up to the total.
#
# Then write a loop that bootstraps it with 5,000 resamples, and store the standard error as
# `indirect_se`. Use NumPy inside your function, as the chapter does, because fitting formulas
# thousands of times would be too slow. Plot the replicates. Are they symmetrical?


# %% tags=["solution"]
def slope(predictor, outcome):
    centred = predictor - predictor.mean()
    return centred @ outcome / (centred @ centred)


def indirect(x, m, y):
    a = slope(x, m)
    return a * slope(m - a * x, y)


x, m, y = trial[["course", "worry", "wellbeing"]].to_numpy().T
indirect_effect = indirect(x, m, y)
rng = np.random.default_rng(1)
replicates = np.empty(5000)
for i in range(5000):
    rows = rng.choice(len(x), size=len(x))
    replicates[i] = indirect(x[rows], m[rows], y[rows])
plt.figure().gca().hist(replicates, bins=40)
indirect_se = replicates.std()

# %% tags=["scoring"]
UNPAIRED = (
    "It looks as if each column was resampled by itself, which breaks the links between them. "
    "Keep each student's values together: draw row numbers, or give SciPy paired=True."
)
NO_REPLACEMENT = "Your replicates are all the same. Resample with replacement, and refit each time."
DIVIDED_AGAIN = "The SD of the replicates is already a standard error. Do not divide it by a root."
simple_runs, lows, highs = percentile_runs(SIMPLE, VIA_WORRY, 19_999)
ses = simple_runs[:, :5000].std(axis=1)

# A hint needs less precision than an answer, so its runs are drawn from one stock of replicates.
stock = [
    indirect(*each) for each in np.stack([rng.choice(v, (5000, len(v))) for v in (x, m, y)], 1)
]
unpaired_runs = rng.choice(stock, (RUNS, 2000))
Question(
    2,
    "Chapter 12, How sure are we of the product?",
    indirect_effect=Number(
        indirect_effect,
        {
            COURSE_LEFT_OUT: a_path * b_alone,
            "This adds the two paths. An indirect effect is their product.": a_path + b_path,
            "Check the sign. Two negative links make a positive effect.": -indirect_effect,
        },
    ),
    indirect_se=Number(
        ses,
        {
            UNPAIRED: unpaired_runs.std(axis=1),
            NO_REPLACEMENT: 0,
            DIVIDED_AGAIN: ses / np.sqrt(5000),
            f"{DIVIDED_AGAIN} The size of the sample is already in it.": ses / np.sqrt(len(trial)),
        },
    ),
)

# %% [markdown]
# ## An interval from SciPy
#
# Give your function to `stats.bootstrap`, and get the kind of 95% interval that Chapter 12
# recommends for an indirect effect. Use 19,999 resamples, so that the limits are steady, and think
# about which of SciPy's defaults you need to change. Store the limits as `indirect_low` and
# `indirect_high`, and compare them with those from `lib.mediation`.
#
# Does the interval leave out zero? Store `"yes"` or `"no"` as `route_found`.

# %% tags=["solution"]
indirect_low, indirect_high = stats.bootstrap(
    (x, m, y), indirect, paired=True, method="percentile", n_resamples=19_999, rng=1
).confidence_interval
route_found = "no" if indirect_low < 0 < indirect_high else "yes"

# %% tags=["scoring"]
BCA = (
    "This looks like a BCa limit, which is SciPy's default. BCa raises too many false alarms for "
    'an indirect effect, so ask for method="percentile".'
)
SYMMETRICAL = (
    "This looks like the estimate plus or minus 1.96 standard errors. A product is skewed, so use "
    "the percentiles of the replicates."
)
redraw_unless(is_clear(lows, highs), "the conclusion does not depend on the seed")
boots = (lib.mediation(SIMPLE, trial, "course", n_resamples=19_999, rng=s) for s in range(RUNS))
bca = np.array([list(boot.interval("bca")[VIA_WORRY]) for boot in boots])
bca_lows, bca_highs = bca.T
clear_of_bca = with_hints_that_fit(lows, {BCA: (bca_lows + bca_lows.mean()) / 2})  # by three SDs
redraw_unless(clear_of_bca.key["mistakes"], "the BCa limit earns its hint and no points")
unpaired_lows, unpaired_highs = np.percentile(unpaired_runs, [2.5, 97.5], axis=1)
Question(
    2,
    "Chapter 12, Which interval should I use?",
    indirect_low=with_hints_that_fit(
        lows,
        {SYMMETRICAL: indirect_effect - 1.96 * ses},
        defaults={BCA: bca_lows, UNPAIRED: unpaired_lows},
    ),
    indirect_high=with_hints_that_fit(
        highs,
        {SYMMETRICAL: indirect_effect + 1.96 * ses},
        defaults={BCA: bca_highs, UNPAIRED: unpaired_highs},
    ),
    route_found=Choice(route_found),
)

# %% [markdown]
# ## A common cause
#
# Students under strain may both worry more and feel worse, whatever their worry does to them. Add
# `strain` to your diagram, and adjust both regressions for it. From here on you can use
# `lib.mediation`, with its default number of resamples.
#
# Store the new indirect effect as `adjusted_effect`, and the lower limit of its 95% percentile
# interval as `adjusted_low`. Does this interval leave out zero? Store `"yes"` or `"no"` as
# `adjusted_route_found`. Which path changed more, relative to its size, and why might that be?

# %% tags=["solution"]
formulas = ["worry ~ course + strain", "wellbeing ~ course + worry + strain"]
adjusted = lib.mediation(formulas, trial, "course", rng=1)
adjusted_effect = adjusted.estimate["indirect via worry"]
adjusted_low, adjusted_high = adjusted.interval("percentile")["indirect via worry"]
adjusted_route_found = "no" if adjusted_low < 0 < adjusted_high else "yes"

# %% tags=["scoring"]
NO_STRAIN = "This does not adjust for strain. Add it to every formula."
adjusted_runs, adjusted_lows, adjusted_highs = percentile_runs(ADJUSTED, VIA_WORRY)
redraw_unless(is_clear(adjusted_lows, adjusted_highs), "the conclusion does not depend on the seed")
adjusted_a, adjusted_b = slope_in(ADJUSTED[0], "course"), slope_in(ADJUSTED[1], "worry")
Question(
    2,
    "Chapter 12, Something else may drive both mediator and outcome",
    adjusted_effect=with_hints_that_fit(
        adjusted_effect,
        {
            NO_STRAIN: indirect_effect,
            "Strain is missing from the outcome's formula, where it matters most.": (
                adjusted_a * b_path
            ),
            "Strain is missing from the formula for worry. Add it to both.": a_path * adjusted_b,
        },
    ),
    adjusted_low=with_hints_that_fit(
        adjusted_lows,
        {NO_STRAIN: lows, "This is the upper limit. Store the lower one.": adjusted_highs},
        defaults={BCA: bca_runs(adjusted_runs, pilots[1], VIA_WORRY)[0]},
    ),
    adjusted_route_found=Choice(adjusted_route_found),
)

# %% [markdown]
# ## Worry, then sleep
#
# Perhaps students who worry less sleep better, and it is the sleep that lifts their wellbeing. Fit
# the model with `worry` and then `sleep` as serial mediators (PROCESS's model 6), with `strain` in
# every formula. Store the effect that runs through both mediators in turn as `serial_effect`, and
# the sum of all the indirect effects as `total_indirect`.
#
# Add `serial_effect` to the effect through worry alone. Where have you seen that number before?

# %% tags=["solution"]
formulas = [
    "worry ~ course + strain",
    "sleep ~ course + worry + strain",
    "wellbeing ~ course + worry + sleep + strain",
]
serial = lib.mediation(formulas, trial, "course", rng=1)
serial_effect = serial.estimate["indirect via worry then sleep"]
total_indirect = serial.estimate["total indirect"]


# %% tags=["scoring"]
def estimates(formulas, at=None):
    return lib.mediation(formulas, trial, "course", at, n_resamples=999, rng=1).estimate


unadjusted = estimates([formula.removesuffix(" + strain") for formula in formulas])
swapped = estimates(["sleep ~ course + strain", "worry ~ course + sleep + strain", formulas[2]])
Question(
    3,
    "Chapter 12, What if there is more than one mediator?",
    serial_effect=with_hints_that_fit(
        serial_effect,
        {
            NO_STRAIN: unadjusted["indirect via worry then sleep"],
            "The mediators are in the wrong order. Worry belongs in the formula for sleep.": (
                swapped["indirect via sleep then worry"]
            ),
            "This is sleep's effect as a parallel mediator. Add worry to the formula for sleep.": (
                serial_effect + serial.estimate["indirect via sleep"]
            ),
        },
    ),
    total_indirect=with_hints_that_fit(
        total_indirect,
        {
            NO_STRAIN: unadjusted["total indirect"],
            "This includes the direct effect. Add up the indirect ones only.": (
                serial.estimate["total"]
            ),
            "This leaves out the route through both mediators. There are three routes.": (
                total_indirect - serial_effect
            ),
        },
    ),
)

# %% [markdown]
# ## For whom?
#
# The course asks students to talk their worries over with a friend, so it may do more for those who
# have support. Leave `sleep` out again, keep `strain` in both formulas, and let `support` moderate
# the course's effect on worry and no other path (PROCESS's model 7).
#
# Store the indirect effect for students whose support is one SD above the mean as
# `effect_if_supported`. Store the index of moderated mediation as `index`, and the upper limit of
# its 95% percentile interval as `index_high`. Is there evidence, at the 5% level, that the indirect
# effect depends on support? Store `"yes"` or `"no"` as `depends_on_support`.

# %% tags=["solution"]
formulas = ["worry ~ course * support + strain", "wellbeing ~ course + worry + strain"]
moderated = lib.mediation(formulas, trial, "course", rng=1).summary()
effect_if_supported = moderated.filter(like="indirect", axis=0).estimate.iloc[-1]
index, index_low, index_high = moderated.iloc[-1][["estimate", "low", "high"]]
depends_on_support = "no" if index_low < 0 < index_high else "yes"

# %% tags=["scoring"]
MODEL_8 = "This lets support change the direct path too. Put the product in worry's formula only."
index_runs, index_lows, index_highs = percentile_runs(MODERATED, INDEX)
redraw_unless(is_clear(index_lows, index_highs), "the conclusion does not depend on the seed")
support_sd = trial.support.std()
high_support = {"support": [trial.support.mean() + support_sd]}
model_8 = estimates([MODERATED[0], "wellbeing ~ course * support + worry + strain"], high_support)
unadjusted = estimates(["worry ~ course * support", SIMPLE[1]], high_support)
Question(
    3,
    "Chapter 12, Does the route work for everyone?",
    effect_if_supported=with_hints_that_fit(
        effect_if_supported,
        {
            "This is at the mean of support. Go one SD above it.": (
                effect_if_supported - index * support_sd
            ),
            "This is one SD below the mean of support. Go one SD above it.": (
                effect_if_supported - 2 * index * support_sd
            ),
            MODEL_8: model_8.iloc[0],
            NO_STRAIN: unadjusted.iloc[0],
        },
        also=[effect_if_supported - index * (support_sd - trial.support.std(ddof=0))],
    ),
    index=with_hints_that_fit(
        index,
        {
            "This is the interaction's coefficient. The index is that times path b.": (
                index / adjusted_b
            ),
            "This is the change per SD of support. Keep its own units.": index * support_sd,
            MODEL_8: model_8[INDEX],
            NO_STRAIN: unadjusted[INDEX],
        },
    ),
    index_high=Number(
        index_highs,
        {"This is the lower limit. Store the upper one.": index_lows},
        defaults={BCA: bca_runs(index_runs, pilots[2], INDEX)[1]},
    ),
    depends_on_support=Choice(depends_on_support),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 150 words in APA style, on the model that has worry as its one
# mediator and adjusts for strain. End with a sentence on whether the route depends on support.


# %% tags=["scoring"]
def reported(effect):
    return lib.apa.result(adjusted.summary().loc[effect]).removeprefix("estimate = ")


if adjusted_route_found == "yes":
    verdict = "leaves out zero, which supports a route through worry"
else:
    verdict = "includes zero, so a route through worry is neither shown nor ruled out"
Written(
    {
        "Gives both paths and the indirect, direct and total effects, and says how the intervals "
        "were made": 1,
        "Draws a conclusion that the interval supports, and says what a causal reading assumes": 1,
        "Judges the moderation by the index and its interval": 1,
    },
    section="Chapter 12, Writing it up",
    model=f"""We estimated the course's effect on wellbeing through worry in {len(trial)} students,
    adjusting both regressions for strain. Intervals are percentile intervals from 9,999 resamples
    of students. The course changed worry by a = {lib.apa.number(adjusted_a)} points, and with the
    course held constant a point of worry went with b = {lib.apa.number(adjusted_b, 3)} points of
    wellbeing. The indirect effect was {reported(VIA_WORRY)}. Its interval {verdict}. The direct
    effect was {reported("direct")}, and the total effect was {reported("total")}. Worry was not
    randomised, so a causal reading assumes that nothing besides strain and the course drives both
    worry and wellbeing. The index of moderated mediation was {lib.apa.number(index, 3)}, 95% CI
    {lib.apa.interval((index_low, index_high), 3)}, so there is
    {"some" if depends_on_support == "yes" else "no clear"} evidence that the route depends on
    support.""",
)

# %% [markdown]
# ## Answer the designers
#
# The designers make two remarks. "If the indirect effect is significant and the direct effect is
# not, we can say that worry explains all of the benefit." And: "This was a randomised trial, so
# there was no need to adjust for strain. If anyone doubts the route, we will swap worry and
# wellbeing and show that the model fails." Reply to each in three or four sentences, using your own
# results.

# %% tags=["scoring"]
Written(
    {
        "Uses the direct effect's interval to say what can and cannot be ruled out": 1,
        "Says which paths randomisation protects, what adjusting did, and why swapping the "
        "variables tests nothing": 1,
    },
    section="Chapter 12, When should I believe it?",
    model=f"""Failing to detect a direct effect would not show that it is zero. Ours is
    {reported("direct")}, and it could be anywhere in that interval, beside an indirect effect of
    {lib.apa.number(adjusted_effect)}. So we cannot say that worry explains all of the benefit. As
    for strain, randomisation protects path a and the total effect, but not path b, because nobody
    was assigned their worry. Adjusting moved b from {lib.apa.number(b_path, 3)} to
    {lib.apa.number(adjusted_b, 3)} and the indirect effect from {lib.apa.number(indirect_effect)}
    to {lib.apa.number(adjusted_effect)}, and other confounders may remain. The swapped model
    reproduces the correlations equally well, so it tests nothing. Our evidence on direction is that
    worry was measured first, and an experiment on worry itself would be stronger.""",
)
