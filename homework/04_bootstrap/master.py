# %% [markdown]
# # The bootstrap: who stakes more?
#
# Betting apps let people bet while a match is being played, which leaves little time to think
# twice. Do these in-play bettors stake more than people who bet only before the match? Volunteers
# kept a weekly diary of their betting. Few of them bet in play, and a handful staked far more than
# the rest. Your job is to say how large the gap between the groups is, how sure you can be of it,
# and how much of it rests on one person.
#
# This goes with Chapters 5 to 7. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import lib

diary = pd.read_csv("data.csv")
diary.head(10)

# %% [markdown]
# Each row of `diary` is one person in one week. `stake` is the pounds that they bet that week, and
# `minutes` is their time on the app. `group` and `impulsivity` (a questionnaire score) were
# recorded once for each person.
#
# The study sampled people, not weeks. So the next cell gives each person one number, their average
# weekly stake, and puts the numbers in two arrays. Work with `in_play` and `pre_match` until a
# question sends you back to `diary`.

# %% tags=["given"]
people = diary.groupby(["person", "group"], as_index=False).stake.mean()
in_play = people.query("group == 'in_play'").stake.to_numpy()
pre_match = people.query("group == 'pre_match'").stake.to_numpy()
print(f"{len(in_play)} in-play bettors and {len(pre_match)} pre-match bettors")

# %% tags=["scoring"]
from coursebook.homework import Choice, Number, Question, Written, redraw_unless

# Data that a later question would turn down are cheaper to turn down now, before any resampling.
everyone = people.stake.to_numpy()
exact_se = np.hypot(stats.sem(in_play, ddof=0), stats.sem(pre_match, ddof=0))
exact_pooled_se = everyone.std() * np.sqrt(1 / len(in_play) + 1 / len(pre_match))
rough_t = (in_play.mean() - pre_match.mean()) / exact_se
redraw_unless(exact_se > 1.2 * exact_pooled_se, "pooling the groups makes a difference")
redraw_unless(stats.skew(in_play) > 1.4, "the small group is plainly skewed")
redraw_unless(not 1.4 < rough_t < 2, "the gap is not of borderline size")

# %% [markdown]
# ## Look first
#
# Draw a histogram of each group, with the same horizontal scale for both. In every question, a gap
# is the in-play group's value minus the pre-match group's. Store the gap between the means as
# `mean_gap`, and the gap between the medians as `median_gap`. What in your plot explains why they
# differ?

# %% tags=["solution"]
fig, (top, bottom) = plt.subplots(2, sharex=True)
top.hist(in_play)
bottom.hist(pre_match)
mean_gap = in_play.mean() - pre_match.mean()
median_gap = np.median(in_play) - np.median(pre_match)

# %% tags=["scoring"]
REVERSED = "The subtraction is the wrong way round. Take pre-match from in-play."
Question(
    2,
    "Chapter 6, Do the rivals' customers wait longer?",
    mean_gap=Number(mean_gap, {REVERSED: -mean_gap}),
    median_gap=Number(median_gap, {REVERSED: -median_gap}),
)

# %% [markdown]
# ## One group, by hand
#
# Start with the pre-match group alone. Write a loop that draws 9,999 resamples and keeps the mean
# of each. Plot these replicates. Are they as skewed as the stakes? Store the bootstrap standard
# error of the mean as `loop_se`.
#
# A mean has a formula to check your loop against: the sample's SD divided by the square root of its
# size. Store that as `formula_se`.

# %% tags=["solution"]
rng = np.random.default_rng(1)
means = np.empty(9999)
for i in range(9999):
    means[i] = rng.choice(pre_match, size=len(pre_match)).mean()
plt.figure().gca().hist(means)
loop_se = means.std()
formula_se = stats.sem(pre_match)

# %% tags=["scoring"]
RUNS, scoring_rng = 30, np.random.default_rng(2)


def moments(values, size, runs=RUNS):
    """The mean and variance of each of 9,999 resamples, with a row for each run."""
    mean, square = np.empty((2, runs, 9999))
    for run in range(runs):
        for part in np.array_split(np.arange(9999), 20):  # small arrays are quicker
            drawn = values.take(scoring_rng.integers(len(values), size=(len(part), size)))
            mean[run, part] = np.einsum("ij->i", drawn) / size
            square[run, part] = np.einsum("ij,ij->i", drawn, drawn) / size
    return mean, (square - mean**2) * size / (size - 1)


NO_REPLACEMENT = (
    "Your replicates are all the same, as happens when you resample without replacement. "
    "Each person must go back in the hat."
)
SD_OF_DATA = "This is the SD of the data. A standard error is the SD of the replicates."
DIVIDED_AGAIN = "The SD of the replicates is already a standard error. Do not divide it by a root."
ONE_DRAW = "Each resample holds one person, as choice and sample give by default. Set its size."
n_small, n_large = len(in_play), len(pre_match)
large_means, large_variances = moments(pre_match, n_large)
loop_ses = large_means.std(axis=1)
single_rng = np.random.default_rng(3)
large_singles, small_singles = (single_rng.choice(v, (RUNS, 9999)) for v in (pre_match, in_play))
Question(
    1,
    "Chapter 5, Does the bootstrap find the right standard error?",
    loop_se=Number(
        loop_ses,
        {
            NO_REPLACEMENT: 0,
            SD_OF_DATA: pre_match.std() * np.linspace(1, 1 + 0.5 / n_large, RUNS),  # either ddof
            DIVIDED_AGAIN: loop_ses / np.sqrt(9999),
            f"{DIVIDED_AGAIN} The size of the group is already in it.": loop_ses / np.sqrt(n_large),
        },
        defaults={ONE_DRAW: large_singles.std(axis=1)},
    ),
    formula_se=Number(
        formula_se,
        {
            "This is the SD of the data. Divide it by the root of the group's size.": (
                pre_match.std(ddof=1)
            ),
            "This is for the in-play group. Use the pre-match group.": stats.sem(in_play),
        },
        also=[stats.sem(pre_match, ddof=0)],
    ),
)

# %% [markdown]
# ## Two groups, by hand
#
# Extend your loop to the gap between the means, again with 9,999 resamples. Each turn should
# imitate a new study with as many people in each group as this one had. Store the bootstrap
# standard error of the gap as `gap_se`, and the limits of its 95% percentile interval as
# `percentile_low` and `percentile_high`.
#
# Plot the replicates, and mark `mean_gap` on the plot. Where are they centred? Which group gives
# them their shape, and most of their spread?

# %% tags=["solution"]
gaps = np.empty(9999)
for i in range(9999):
    first = rng.choice(in_play, size=len(in_play))
    second = rng.choice(pre_match, size=len(pre_match))
    gaps[i] = first.mean() - second.mean()
plt.figure().gca().hist(gaps)
plt.axvline(mean_gap)
gap_se = gaps.std()
percentile_low, percentile_high = np.percentile(gaps, [2.5, 97.5])

# %% tags=["scoring"]
from coursebook.homework import with_hints_that_fit

POOLED = (
    "It looks as if you pooled the groups before resampling, which wipes out the differences "
    "between them. Resample each group from its own people."
)
small_means, small_variances = moments(in_play, n_small)
gap_runs = small_means - large_means
percentile_lows, percentile_highs = np.percentile(gap_runs, [2.5, 97.5], axis=1)
t_runs = (gap_runs - mean_gap) / np.sqrt(small_variances / n_small + large_variances / n_large)
welch_se = np.hypot(stats.sem(in_play), stats.sem(pre_match))
student_lows, student_highs = mean_gap - welch_se * np.percentile(t_runs, [97.5, 2.5], axis=1)

# A hint needs less precision than an answer, so its runs are drawn from one stock of replicates.
stock = moments(everyone, n_small, 3)[0] - moments(everyone, n_large, 3)[0]
pooled_runs = scoring_rng.choice(stock.ravel(), (RUNS, 9999))
pooled_lows, pooled_highs = np.percentile(pooled_runs, [2.5, 97.5], axis=1)
ninety_lows, ninety_highs = np.percentile(gap_runs, [5, 95], axis=1)
NINETY = "This looks like a 90% interval. Cut 2.5% off each end."
BCA = "This looks like a BCa limit, which is SciPy's default. Ask for the percentile method."
STUDENTIZED = "This looks like a studentized limit, which is lib's default. Ask for percentiles."
NO_STRATA = (
    "You may have resampled the table's rows, which by default lets the groups' sizes vary. "
    "Resample each group apart, or give lib strata."
)

# BCa moves the two percentiles to allow for bias and for skew (Chapter 7).
influence = np.append(
    (in_play - in_play.mean()) / n_small, (pre_match.mean() - pre_match) / n_large
)
acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
bias = stats.norm.ppf(np.mean(gap_runs < mean_gap, axis=1, keepdims=True))
shifted = bias + stats.norm.ppf([0.025, 0.975])
levels = stats.norm.cdf(bias + shifted / (1 - acceleration * shifted))
bca_lows, bca_highs = np.transpose(list(map(np.quantile, gap_runs, levels)))

# Nudged, or the hint would wait for studentized_high to hold the very same number.
unasked_highs = 1.0001 * student_highs

# When a group's size varies, the variance of its mean grows by about this factor.
growth = 1 + n_large / (n_small * len(everyone))
loose_runs = mean_gap + (gap_runs - mean_gap) * np.sqrt(growth)
loose_lows, loose_highs = np.percentile(loose_runs, [2.5, 97.5], axis=1)
Question(
    2,
    "Chapter 6, Do the rivals' customers wait longer?",
    gap_se=Number(
        gap_runs.std(axis=1),
        {
            POOLED: pooled_runs.std(axis=1),
            NO_REPLACEMENT: 0,
            DIVIDED_AGAIN: gap_runs.std(axis=1) / np.sqrt(9999),
            SD_OF_DATA: in_play.std() * np.linspace(1, 1 + 0.5 / n_small, RUNS),
        },
        defaults={
            ONE_DRAW: (small_singles - large_singles).std(axis=1),
            NO_STRATA: loose_runs.std(axis=1),
        },
    ),
    percentile_low=with_hints_that_fit(
        percentile_lows,
        {
            POOLED: pooled_lows,
            NO_REPLACEMENT: mean_gap,
            REVERSED: -percentile_highs,
            NINETY: ninety_lows,
        },
        defaults={BCA: bca_lows, STUDENTIZED: student_lows, NO_STRATA: loose_lows},
    ),
    percentile_high=with_hints_that_fit(
        percentile_highs,
        {
            POOLED: pooled_highs,
            NO_REPLACEMENT: mean_gap,
            REVERSED: -percentile_lows,
            NINETY: ninety_highs,
        },
        defaults={BCA: bca_highs, STUDENTIZED: unasked_highs, NO_STRATA: loose_highs},
    ),
)

# %% [markdown]
# ## Two more intervals
#
# Welch's t interval allows for unequal spreads, but not for skew. Get the 95% interval from
# `stats.ttest_ind(in_play, pre_match, equal_var=False).confidence_interval()`, and store its limits
# as `welch_low` and `welch_high`.
#
# Now use `lib.bootstrap`, with 9,999 resamples, to get the 95% studentized interval for the gap
# between the means. Store its upper limit as `studentized_high`. Does this interval leave out zero?
# Store `"yes"` or `"no"` as `groups_differ`. Draw your three intervals one above another. Which
# reaches furthest, and why in that direction?

# %% tags=["solution"]
welch_low, welch_high = stats.ttest_ind(in_play, pre_match, equal_var=False).confidence_interval()
gap_boot = lib.bootstrap((in_play, pre_match), "mean_difference", rng=1)
studentized_low, studentized_high = gap_boot.interval("studentized")
groups_differ = "no" if studentized_low < 0 < studentized_high else "yes"

# %% tags=["scoring"]
redraw_unless(
    all(abs(runs.mean()) > 6 * runs.std(ddof=1) for runs in (student_lows, student_highs)),
    "the conclusion does not depend on the seed",
)
EQUAL_VARIANCES = "This assumes that the groups have one variance. Set equal_var=False."
equal_low, equal_high = stats.ttest_ind(in_play, pre_match).confidence_interval()
Question(
    2,
    "Chapter 7, The studentized interval",
    welch_low=Number(welch_low, {EQUAL_VARIANCES: equal_low, REVERSED: -welch_high}),
    welch_high=Number(welch_high, {EQUAL_VARIANCES: equal_high, REVERSED: -welch_low}),
    studentized_high=with_hints_that_fit(
        student_highs,
        {
            "This looks like the percentile limit. Ask for the studentized one.": percentile_highs,
            REVERSED: -student_lows,
        },
        defaults={
            "This looks like a BCa limit, the default in SciPy and for your own function in lib. "
            "Ask lib for the studentized one.": bca_highs
        },
    ),
    groups_differ=Choice(groups_differ),
)

# %% [markdown]
# ## A statistic of your own
#
# A clinician cares about the extremes as well as the average. Do in-play bettors differ more from
# one another? Write a function that takes the two samples and returns the in-play SD divided by the
# pre-match SD. Use the usual sample SD (`ddof=1`). Store its value in your data as
# `observed_sd_ratio`.
#
# Bootstrap the ratio with 9,999 resamples, and store its standard error as `sd_ratio_se`. Plot the
# replicates. Do they form one smooth hill, or can you see a shoulder or separate humps?


# %% tags=["solution"]
def sd_ratio(first, second):
    return first.std(ddof=1) / second.std(ddof=1)


ratio_boot = lib.bootstrap((in_play, pre_match), sd_ratio, rng=1)
plt.figure().gca().hist(ratio_boot.replicates)
observed_sd_ratio, sd_ratio_se = ratio_boot.estimate, ratio_boot.std_error

# %% tags=["scoring"]
UPSIDE_DOWN = "The ratio is upside down. The in-play group goes on top."
VARIANCES = "This is a ratio of variances. Use the SDs."
ratio_runs = np.sqrt(small_variances / large_variances)
Question(
    2,
    "Chapter 6, Are their waits less predictable too?",
    observed_sd_ratio=Number(
        observed_sd_ratio,
        {UPSIDE_DOWN: 1 / observed_sd_ratio, VARIANCES: observed_sd_ratio**2},
        also=[in_play.std() / pre_match.std()],
    ),
    sd_ratio_se=Number(
        ratio_runs.std(axis=1),
        {NO_REPLACEMENT: 0},
        also=[ratio_runs.std(axis=1) * in_play.std() / pre_match.std() / observed_sd_ratio],
    ),
)

# %% [markdown]
# ## How much rests on one person?
#
# Make a copy of `in_play` without its largest value, and leave `pre_match` as it is. Store the new
# gap between the means as `gap_without_top`, and the new ratio of SDs as `ratio_without_top`.
#
# About a third of your resamples missed this person too. Find where `ratio_without_top` falls in
# your last plot. Then run Welch's test without the person, and store its t statistic as
# `t_without_top`. The in-play mean fell, but what happened to the standard error? All this is a
# check on your result, and no reason to drop someone from the study.

# %% tags=["solution"]
without_top = np.sort(in_play)[:-1]
gap_without_top = without_top.mean() - pre_match.mean()
ratio_without_top = sd_ratio(without_top, pre_match)
t_without_top = stats.ttest_ind(without_top, pre_match, equal_var=False).statistic

# %% tags=["scoring"]
STILL_THERE = "The largest in-play value is still in the sample."
Question(
    3,
    "Chapter 6, Do the rivals' customers wait longer?",
    gap_without_top=Number(gap_without_top, {STILL_THERE: mean_gap, REVERSED: -gap_without_top}),
    ratio_without_top=with_hints_that_fit(
        ratio_without_top,
        {STILL_THERE: observed_sd_ratio, UPSIDE_DOWN: 1 / ratio_without_top},
        also=[without_top.std() / pre_match.std()],
    ),
    t_without_top=with_hints_that_fit(
        t_without_top,
        {
            STILL_THERE: mean_gap / welch_se,
            REVERSED: -t_without_top,
        },
        defaults={EQUAL_VARIANCES: stats.ttest_ind(without_top, pre_match).statistic},
    ),
)

# %% [markdown]
# ## Back to the weeks
#
# A colleague wants to know whether impulsive people spend longer on the app. "Use the whole diary,"
# she says, "and you have hundreds of observations." Regress `minutes` on `impulsivity` alone, by
# ordinary least squares on every row of `diary`. Store the slope as `diary_slope` and its usual
# standard error as `usual_se`.
#
# Now bootstrap that regression with 1,999 resamples, drawing whatever the study sampled
# independently. Store the slope's bootstrap standard error as `honest_se`. Look at the interval
# too. Would your colleague have drawn the same conclusion from the ordinary fit?

# %% tags=["solution"]
formula = "minutes ~ impulsivity"
fit = lib.ols(formula, diary)
diary_slope, usual_se = fit.params["impulsivity"], fit.bse["impulsivity"]
by_person = lib.bootstrap_ols(formula, diary, clusters="person", n_resamples=1999, rng=1)
honest_se = by_person.std_error["impulsivity"]

# %% tags=["scoring"]
# A slope needs only five sums, so a resample of people is a resample of each person's sums.
x, y = diary.impulsivity - diary.impulsivity.mean(), diary.minutes
sums = pd.DataFrame({"n": 1, "x": x, "y": y, "xx": x * x, "xy": x * y}).groupby(diary.person).sum()
cluster_ses = np.empty(RUNS)
for run in range(RUNS):
    drawn = scoring_rng.integers(len(sums), size=(1999, len(sums)))
    n, sx, sy, sxx, sxy = (np.einsum("ij->i", each.take(drawn)) for each in sums.to_numpy().T)
    cluster_ses[run] = np.std((sxy - sx * sy / n) / (sxx - sx**2 / n))
# Resampling rows gives very nearly the HC0 standard error, with about the same Monte Carlo error.
row_ses = fit.HC0_se["impulsivity"] * cluster_ses / cluster_ses.mean()
unpaired_ses = y.std() / x.std() / np.sqrt(len(diary)) * cluster_ses / cluster_ses.mean()
averages = diary.groupby("person")[["minutes", "impulsivity"]].mean()
Question(
    3,
    "Chapter 7, What if the rows are not independent?",
    diary_slope=Number(diary_slope, {"This is the intercept.": fit.params["Intercept"]}),
    usual_se=Number(
        usual_se,
        {
            "This comes from one row per person. Use every row of the diary.": (
                lib.ols(formula, averages).bse["impulsivity"]
            )
        },
    ),
    honest_se=Number(
        cluster_ses,
        {
            "This ignores the clusters: one person's weeks are not independent. "
            "Resample whole people.": row_ses,
            NO_REPLACEMENT: 0,
        },
        defaults={
            "Each column may have been resampled by itself, as SciPy's default of paired=False "
            "does. Keep each person's rows together.": unpaired_ses
        },
    ),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 150 words in APA style, on the gap between the mean stakes.
# Report one of your three intervals, and say why you trust it most.

# %% tags=["scoring"]
if groups_differ == "yes":
    verdict = "The interval leaves out zero, so the groups appear to differ"
else:
    verdict = "The interval includes zero, so a gap is not shown, but nor is equality"
Written(
    {
        "Describes both groups, and says what was resampled, how, and how many times": 1,
        "Reports the gap with its units and an interval, and justifies that kind of interval": 1,
        "Draws a conclusion that the design and the interval support, and weighs the top value": 1,
    },
    section="Chapter 7, Writing it up",
    model=f"""We compared the average weekly stakes of {n_small} in-play bettors (M =
    £{in_play.mean():.2f}, SD = £{in_play.std(ddof=1):.2f}) and {n_large} pre-match bettors (M =
    £{pre_match.mean():.2f}, SD = £{pre_match.std(ddof=1):.2f}). Stakes were skewed to the right in
    both groups, so we resampled people within each group 9,999 times. In-play bettors staked
    £{abs(mean_gap):.2f} a week {"more" if mean_gap > 0 else "less"}, 95% CI for in-play minus
    pre-match {lib.apa.interval((student_lows.mean(), student_highs.mean()))}. We report the
    studentized interval because it allows for skew, and keeps its coverage better than the others
    when a group is small. {verdict}. Without the highest in-play bettor the gap was
    {lib.apa.number(gap_without_top)} pounds, which shows how much one person can move it. People
    chose how to bet, so the study cannot show that betting in play changes what they stake.""",
)

# %% [markdown]
# ## Answer your colleague
#
# Your colleague makes two remarks. "Your standard error for the slope throws away most of our data.
# I would sooner use the usual one." And: "If the interval for the gap is too wide, just run a
# million resamples." Reply to each in two or three sentences, using your own results.

# %% tags=["scoring"]
slope_low, slope_high = by_person.interval()["impulsivity"]
Written(
    {
        "Says which standard error to report and why, and what it implies for the slope": 1,
        "Says what a million resamples would and would not change, and what to do next": 1,
    },
    section="Chapter 7, What if the rows are not independent?",
    model=f"""I would report the bootstrap standard error, {cluster_ses.mean():.3g}, and not the
    usual {usual_se:.3g}. It uses every row, but it allows for one person's weeks being alike: our
    {len(diary)} rows come from only {len(people)} independent people. The slope of
    {lib.apa.number(diary_slope)} minutes a point then has a 95% CI of
    {lib.apa.interval((slope_low, slope_high))}, which
    {"includes" if slope_low < 0 < slope_high else "leaves out"} zero. As for a million resamples,
    they would steady the limits from one seed to the next, but would not narrow the interval. That
    takes more people, above all more in-play bettors.""",
)
