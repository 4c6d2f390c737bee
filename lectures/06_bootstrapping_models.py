# ---
# jupyter:
#   jupytext:
#     formats: py:percent,md:myst
#     notebook_metadata_filter: all,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What should I resample? Bootstrapping models and differences
#
# <!-- slide: Do a rival's customers wait longer for repairs?
# - One group is huge and the other tiny, and both are badly skewed.
# - We want intervals for a difference in means and for a ratio of SDs.
# - We have two decisions to make: what to compute, and what to resample.
# - We will practise on a small regression first.
# -->
#
# A telephone company has to repair the lines of its rivals' customers as well as its own, and a regulator wants to know whether it keeps the rivals' customers waiting longer. You have over a thousand repair times for one group and only about two dozen for the other, and both are badly skewed. If you ever compare a few patients with a large community sample, you will face just the same problem.
#
# In {doc}`Chapter 5 <05_bootstrap>` we resampled a single column of numbers. The same loop can handle two groups, a regression or a whole questionnaire, as long as we make two decisions each time: what to compute, and what to resample. We will practise on a small regression first, and then come back to the repairs.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to bootstrap any statistic that you can write as a function, to resample whole rows or separate groups as the design requires, and to test a value with an interval. Allow about 80 minutes, and 60 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import lib

lib.use_style()


# %% [markdown]
# (sec-bootstrap-r-squared)=
# ## How sure can we be of an R²?
#
# How well do a car's weight (`wt`, in thousands of pounds) and engine size (`disp`) predict the miles that it travels on a gallon of fuel (`mpg`)? A regression answers with R², the share of the variance that the predictors explain. Another sample of cars would give another R², yet the usual output offers no interval for it, so this is a job for the bootstrap.
#
# Our first decision is what to compute. Since we will compute it over and over, we wrap it in a function, which takes a data frame, fits the model with statsmodels, and hands back R² with `return`.
#
# <!-- slide: First write the statistic as a function: here, the R² of cars' mileage on their weight and engine size -->

# %%
def r_squared(data):
    return smf.ols("mpg ~ wt + disp", data).fit().rsquared


cars = lib.load("mtcars")
print(f"{len(cars)} cars, R² = {r_squared(cars):.3f}")

# %% [markdown]
# <!-- slide: Then resample whole rows, and refit -->
#
# The second decision is what to resample, and the guide is to imitate the way that the data were collected. Whoever gathered these data chose cars, and each car brought its weight, engine and mileage along with it. So we draw whole rows, which is called **resampling cases**. If we drew each column separately, we would pair one car's weight with another's mileage, and destroy the very relationship that we want to measure.
#
# Fitting a formula takes a moment, so we will make do with 999 resamples for now. In the loop, `.append` adds each new R² to the end of a list that starts out empty.

# %%
rng = np.random.default_rng(6)
replicates = []
for _ in range(999):
    resample = cars.sample(n=len(cars), replace=True, random_state=rng)
    replicates.append(r_squared(resample))
print("Middle 95%:", np.percentile(replicates, [2.5, 97.5]).round(2))

# %% [markdown]
# Those two numbers are the limits of the percentile interval. The call `lib.bootstrap(cars, r_squared)` would run this same loop for us, and it accepts any function that we care to write. Regressions come up so often, though, that they have a much quicker helper of their own, which takes the formula and draws 9,999 resamples almost at once.
#
# <!-- slide: `lib.bootstrap_ols` runs the same loop much faster -->

# %%
r2_boot = lib.bootstrap_ols("mpg ~ wt + disp", cars, "r_squared", rng=1)
r2_boot.interval("percentile")

# %% [markdown]
# <!-- slide: R² is uncertain, and resamples tend to overshoot it -->

# %% mystnb={"figure": {"name": "fig-models-r-squared", "caption": "R\u00b2 in 9,999 resamples of the cars, with the estimate and the percentile interval. More than half of the replicates lie above the estimate."}, "image": {"alt": "A histogram of R squared with a longer left tail. Its peak is a little to the right of the estimate."}}
ax = r2_boot.plot(method="percentile")
ax.set_xlabel("R²");

# %% [markdown]
# The helper's limits are close to ours, and {numref}`fig-models-r-squared` shows where they come from. Notice that the replicates have a median of {eval}`lib.apa.bounded(np.median(r2_boot.replicates), 3)`, a little above our estimate of {eval}`lib.apa.bounded(r2_boot.estimate, 3)`. This happens because a regression fits the accidents in whatever data it is given, so resamples tend to overshoot the sample, just as samples tend to overshoot the population. The higher median is therefore a hint that our R² is already a little too high, and it would be a mistake to report it in place of the estimate.
#
# <!-- slide: If you name no method, lib chooses the interval
# - The percentile interval inherits the upward bias of R².
# - The default, a *studentized* interval, allows for it: {eval}`lib.apa.bounded(r2_boot.interval().low)` to {eval}`lib.apa.bounded(r2_boot.interval().high)`.
# - You read it in the same way. Chapter 7 explains how it works.
# -->
#
# The percentile interval inherits that upward bias. If you name no method, `r2_boot.interval()` gives a *studentized* interval, which allows for it and so lies lower, from {eval}`lib.apa.bounded(r2_boot.interval().low)` to {eval}`lib.apa.bounded(r2_boot.interval().high)`. From here on we will mostly let `lib` choose the interval like this. You read its intervals in just the same way as the percentile interval, and {doc}`Chapter 7 <07_bootstrap_limits>` explains how they work.
#
# (sec-bootstrap-coefficients)=
# ### Intervals for the coefficients
#
# If you leave out `"r_squared"`, the helper keeps the coefficients from each resample instead. `lib.apa.table` lays out any bootstrap result as a table, and `labels` gives the variables readable names.
#
# <!-- slide: The same resamples give each coefficient an interval -->

# %%
coef_boot = lib.bootstrap_ols("mpg ~ wt + disp", cars, rng=1)
lib.apa.table(coef_boot, labels={"wt": "Weight", "disp": "Engine size"})

# %% [markdown]
# The column *b* holds the ordinary coefficients from our sample, and the other columns come from the replicates. Among cars with the same size of engine, each extra 1,000 pounds goes with about {eval}`f"{-coef_boot.estimate['wt']:.1f}"` fewer miles per gallon, although the interval shows that the true figure could be a good deal smaller or larger. Because each row keeps its own error, these intervals do not assume that the errors are normal or equally spread. There are two other ways to resample a regression, which you can try in {ref}`ex-models-schemes`.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# You have stress and sleep scores for 80 students, and want an interval for the slope of sleep on stress. What should each resample be?
#
# - Eighty stress scores and, separately, eighty sleep scores.
#   - Not quite. That would pair one student's stress with another's sleep, so the slopes would gather around zero whatever the real relationship.
# - Eighty students, each with both of their scores.
#   - Right. The study sampled students, and drawing whole rows keeps each student's two scores together.
# - The same stress scores, with the sleep scores shuffled.
#   - Not quite. Shuffling shows what slopes chance would give if the two were unrelated, but it does not show how uncertain your own slope is.
# :::
#
# (sec-bootstrap-two-groups)=
# ## Do the rivals' customers wait longer?
#
# Now we are ready for the {eval}`lib.source("repair_times").label` repair times, which are in hours. The company's own customers are labelled ILEC (for the incumbent carrier), and its rivals' customers CLEC (for the competing carriers). We use `.query` to keep the rows that meet a condition, and `.groupby` to describe each group in turn.

# %%
repairs = lib.load("repair_times")
own = repairs.query("Group == 'ILEC'").Time.to_numpy()
rival = repairs.query("Group == 'CLEC'").Time.to_numpy()
repairs.groupby("Group").Time.agg(["count", "mean", "median", "std"]).round(1)

# %% [markdown]
# <!-- slide: Both groups of {eval}`lib.source("repair_times").label` repair times are skewed, and one is tiny -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-models-repairs", "caption": "Repair times in the two groups, with a tick under the bars for each repair. Note the two different vertical scales."}, "image": {"alt": "Two histograms with long right tails. In the small group of rivals' customers, one repair lies far beyond the others."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 4), sharex=True)
groups = {"Own customers (ILEC)": own, "Rivals' customers (CLEC)": rival}
for ax, (name, hours) in zip(axes, groups.items()):
    counts, *_ = ax.hist(hours, bins=np.arange(0, own.max() + 5, 5), color="0.6")
    ax.plot(hours, np.full(len(hours), -0.08 * counts.max()), "|", color="C0")
    ax.axvline(hours.mean(), color="C1", linestyle="--", label="Mean")
    ax.set(title=name, ylabel="Repairs")
axes[0].legend()
axes[1].set_xlabel("Repair time (hours)");

# %% [markdown]
# In this sample the rivals' customers waited {eval}`f"{rival.mean() - own.mean():.2f}"` hours longer on average. You might reach for a *t* test, but {numref}`fig-models-repairs` should make you hesitate. That test needs each mean to have a roughly normal sampling distribution, and the rivals' mean rests on just {eval}`len(rival)` skewed values, one of which is {eval}`f"{rival.max():.0f}"` hours. Having plenty of repairs in the other group cannot make up for that.
#
# So what should we resample? We have two independent samples, and the precision of their difference depends on the size of each. We therefore resample each group separately, at its own size, as {numref}`fig-models-two-groups` shows.
#
# <!-- slide: Resample each group separately, at its own size -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-models-two-groups", "caption": "One replicate of a difference. Nobody ever moves from one group to the other, so each group keeps its own size, spread and shape."}, "image": {"alt": "A diagram. Each of two groups leads to a resample of its own size, and both resamples lead to one difference in means."}}
tops = [f"Rivals' customers\n({len(rival)} repairs)", f"Own customers\n({len(own):,} repairs)"]
draws = [f"Resample of {len(rival)}", f"Resample of {len(own):,}"]
end = "Difference in means\n(one replicate)"
boxes = dict(zip([*tops, *draws, end], [(0, 2), (2, 2), (0, 1), (2, 1), (1, 0)]))
lib.diagram(boxes, [*zip(tops, draws), *[(each, end) for each in draws]]).set_xlim(-1, 3);

# %% [markdown]
# Here is one replicate, made by hand. (`rng.choice` draws with replacement unless we tell it otherwise.)

# %%
new_rival = rng.choice(rival, size=len(rival))
new_own = rng.choice(own, size=len(own))
print(f"One replicate: {new_rival.mean() - new_own.mean():.2f} hours")

# %% [markdown]
# To get 9,999 of them, we give `lib.bootstrap` both samples inside round brackets, which make what Python calls a **tuple**. The statistic `"mean_difference"` is the first sample's mean minus the second's.
#
# <!-- slide: A tuple tells lib that the samples are independent -->

# %%
gap_boot = lib.bootstrap((rival, own), "mean_difference", rng=1)
print(gap_boot.interval("percentile"))
print(gap_boot.interval())

# %% [markdown]
# <!-- slide: The difference in means inherits the small group's skew -->

# %% mystnb={"figure": {"name": "fig-models-gap", "caption": "The bootstrap distribution of the difference in mean repair times. The percentile interval reaches further above the estimate than below it."}, "image": {"alt": "A right-skewed histogram of differences, nearly all of them above zero."}}
ax = gap_boot.plot(method="percentile")
ax.set_xlabel("Rivals' mean minus own mean (hours)");


# %% [markdown]
# The large group's mean hardly moves from one resample to the next, so the distribution in {numref}`fig-models-gap` takes its lopsided shape from the small group. The percentile interval is lopsided too, which a *t* interval can never be. The second interval printed above is `lib`'s default, and it leans even further to the right, because a small sample may well have missed some of the longest waits. That is the one that we will report.
#
# <!-- slide: The estimate comes from the data, and the replicates give its uncertainty
# - The observed difference is {eval}`f"{gap_boot.estimate:.2f}"` hours. Report this.
# - The median of the replicates is {eval}`f"{np.median(gap_boot.replicates):.2f}"` hours.
# - The median is lower only because the distribution is skewed.
# -->
#
# :::{admonition} Report the difference that you observed
# :class: warning
# The median of these replicates is {eval}`f"{np.median(gap_boot.replicates):.2f}"` hours, and it can be tempting to report that as "the bootstrapped difference". But it is lower only because the distribution is skewed. Your estimate is still {eval}`f"{gap_boot.estimate:.2f}"` hours, the difference between the two means in your data.
# :::
#
# (sec-bootstrap-sd-ratio)=
# ### Are their waits less predictable too?
#
# We can compare the groups' spreads by dividing one standard deviation by the other. `lib` has no name for this ratio, so we write a function, which takes two arguments because there are two samples. (`ddof=1` asks NumPy for the usual sample SD, with $n - 1$ in the denominator.) Notice that we pass the function itself, `sd_ratio`, with no brackets after it, so that `lib` can call it on each resample.
#
# <!-- slide: With two samples, your function takes two arguments -->

# %%
def sd_ratio(first, second):
    return first.std(ddof=1) / second.std(ddof=1)


ratio_boot = lib.bootstrap((rival, own), sd_ratio, rng=1)
lib.apa.table(ratio_boot, labels={"sd_ratio": "Ratio of SDs"})

# %% [markdown]
# The rivals' SD is {eval}`f"{ratio_boot.estimate:.2f}"` times as large as the other, but the interval is very wide. The note tells us that it is a *BCa* interval, which is a percentile interval adjusted for bias and skew, and is the default for a function of your own.
#
# It is always worth plotting the replicates, and here they hold a surprise. In {numref}`fig-models-ratio` we try changing just one number, the longest repair in the small group. Look first at the {eval}`f"{rival.max():.0f}"` hours that it took in our data. What happens to the humps when that repair is shorter?
#
# <!-- slide: One long repair splits the bootstrap distribution into humps -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-models-ratio", "caption": "The bootstrap distribution of the ratio of SDs, coloured by whether the resample drew the rivals' longest repair. The length of that one repair is varied, and all the other times stay as they were."}}
drawn = rng.integers(len(rival), size=(4000, len(rival)))
own_sds = rng.choice(own, size=(4000, len(own))).std(axis=1, ddof=1)
has_longest = (drawn == rival.argmax()).any(axis=1)


def draw(longest):
    changed = np.where(rival == rival.max(), longest, rival)
    ratios = changed[drawn].std(axis=1, ddof=1) / own_sds
    fig, ax = plt.subplots(figsize=(5.6, 3.4))
    ax.hist([ratios[~has_longest], ratios[has_longest]], np.linspace(0, 4, 81), stacked=True,
            color=["C1", "C0"], label=["Left it out", "Drew it"], hatch=["///", ""])
    ax.axvline(sd_ratio(changed, own), color="black", label="Estimate")
    ax.set(xlabel="Rivals' SD divided by own SD", ylabel="Resamples", xlim=(0, 3.5), ylim=(0, 850))
    ax.legend(loc="upper right")
    return f"If the longest repair takes {longest} hours, the ratio of SDs is {sd_ratio(changed, own):.2f}."


actual = round(rival.max())
lib.explore(draw, {"Longest repair (hours)": [actual + step for step in (-55, -40, -20, 0, 20, 40)]}, start=[actual])

# %% [markdown]
# About a third of the resamples happen to leave out the longest repair, and in our data they form the hump on the left, where the ratio is well below 1. The others draw it once, twice or more, and each extra copy pushes the ratio higher. As that repair gets shorter, the humps merge and the estimate falls below 1. So widely separated humps can mean that one case is deciding the answer, and then you should treat any interval as rough.
#
# (sec-scipy-two-groups)=
# ### Two groups in SciPy
#
# :::{admonition} Without lib
# :class: without-lib
# SciPy also takes a tuple of samples and resamples each separately. It uses BCa unless you ask for another method, so its interval should be close to the one in our table. The option `batch` only limits how many resamples it holds in memory at once.
# :::

# %% tags=["without-lib"]
result = stats.bootstrap((rival, own), sd_ratio, batch=500, rng=1)
ratio_low, ratio_high = result.confidence_interval
print(f"95% interval: {ratio_low:.2f} to {ratio_high:.2f}")

# %% [markdown]
# (sec-bootstrap-test)=
# ## Can an interval test a hypothesis?
#
# <!-- slide: An interval tests every value at once
# - Reject a value at the .05 level if the 95% interval leaves it out.
# - "No difference" is 0 for a difference, and 1 for a ratio.
# - A value inside the interval has not been shown to be true.
# -->
#
# The regulator asked a yes-or-no question, and our intervals can answer it. A 95% interval holds the values that are compatible with the data, so we can reject, at the .05 level, any value that it leaves out. The interval for the difference leaves out 0, and so we reject the hypothesis that the two groups wait equally long on average.
#
# For a ratio, "no difference" means a value of 1. That lies inside our interval, so we cannot reject equal spreads. We have not shown that the spreads are equal either, because a ratio of 2 lies inside the interval as well.
#
# <!-- slide: A p-value comes from the interval that just touches the value -->
#
# If you need a *p*-value, `.p_value` finds the confidence level at which the interval would just touch the value that you are testing. If that takes a 99% interval, for example, then *p* is .01.

# %%
print(f"Difference = 0: p {lib.apa.p(gap_boot.p_value(0))}")
print(f"Ratio = 1:      p {lib.apa.p(ratio_boot.p_value(1))}")

# %% [markdown]
# As they must, the *p*-values agree with the intervals, since only the first is below .05. With so few repairs in one group they are only approximate, and {ref}`ex-models-permutation` gets a second opinion from another kind of test.
#
# (sec-r-squared-zero)=
# ### One value that it cannot test
#
# The interval for the cars' R² was a long way from zero, and it is natural to take that as a test of whether the predictors matter. To see whether such a test works, let us try it where we know that they do not. Each of these 200 studies has three columns of unrelated noise, so the true R² is exactly zero, and a good test would reject zero in about 5% of them.
#
# <!-- slide: A percentile interval for R² leaves out zero even in pure noise -->

# %%
lows = np.empty(200)
for i in range(200):
    noise = pd.DataFrame(rng.normal(size=(32, 3)), columns=["y", "a", "b"])
    boot = lib.bootstrap_ols("y ~ a + b", noise, "r_squared",
                             n_resamples=999, rng=rng)
    lows[i] = boot.interval("percentile").low
print(f"Intervals that leave out zero: {np.mean(lows > 0):.0%}")

# %% [markdown]
# Every single study raises a false alarm. R² cannot be negative, and chance makes it a little positive in every resample, so the lower limit has to be above zero. The studentized interval can reach zero, but the bootstrap is unreliable at the very edge of what is possible, and `.p_value` will refuse to test such a value. So use the studentized interval to describe how large R² is, and the model's ordinary *F* test to ask whether it is zero.
#
# <!-- slide: To ask whether R² is zero, use the ordinary F test -->

# %%
fit = lib.ols("mpg ~ wt + disp", cars)
print(f"F(2, {fit.df_resid:.0f}) = {fit.fvalue:.1f}, p {lib.apa.p(fit.f_pvalue)}")

# %% [markdown]
# For the cars, this test leaves little doubt that weight and engine size together predict mileage.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# The ratio of patients' SD to controls' SD is 1.4, with a 95% interval from 0.8 to 2.3. What can you conclude?
#
# - Patients vary more, because the interval leaves out zero.
#   - Not quite. A ratio of SDs is always above zero. Equal spreads would give a ratio of 1, so that is the value to look for.
# - The groups vary equally, because the interval holds 1.
#   - Not quite. The interval holds 2 as well, so the data are also compatible with patients varying twice as much.
# - We cannot yet say which group varies more.
#   - Right. The interval holds values on both sides of 1, so it would take more data to settle the question.
# :::
#
# (sec-bootstrap-built-in)=
# ## Reliabilities, correlations and effect sizes
#
# Three statistics are so common in psychology that `lib` knows them by name. For each of them, the only thing left for you to decide is whether your data are rows that belong together, which go in a data frame, or independent groups, which go in a tuple.
#
# <!-- slide: Cronbach's alpha compares the variances of k items with the variance of their total -->
#
# The first is a reliability. The `bfi` data include people's answers to five questions about neuroticism, and we would like to know how reliable their total is. **Cronbach's alpha** compares the variances of the $k$ separate items with the variance of the total:
#
# $$
# \alpha = \frac{k}{k - 1}\left(1 - \frac{\sum \text{Var}(\text{item})}{\text{Var}(\text{total})}\right)
# $$
#
# The sign $\sum$ means "add up". When the items rise and fall together, the total varies far more than the items' variances add up to, so the fraction is small and alpha is near 1. Papers usually report alpha as though it were exact, but it is an estimate like any other. Each person gave five answers, so we resample rows, after dropping those with an answer missing.
#
# <!-- slide: A reliability is an estimate too, so give it an interval -->

# %%
items = lib.load("bfi")[["N1", "N2", "N3", "N4", "N5"]].dropna()
alpha_boot = lib.bootstrap(items, "alpha", rng=1)
lib.apa.table(alpha_boot)

# %% [markdown]
# With {eval}`f"{len(items):,}"` people, alpha is pinned down to within about {eval}`lib.apa.bounded(2 * alpha_boot.std_error)` either way. All five of these items are worded in the same direction, and if some of yours are not, you will need to reverse their scores first.
#
# For the other two we turn to `sat_act`, in which people reported their scores on college admission tests. The correlation between the verbal and quantitative SAT needs each person's two scores to stay together, so it takes a data frame. Cohen's *d*, which is a difference in means divided by the pooled SD, compares independent groups, so it takes a tuple. We will use it to compare the ACT scores of people who have done graduate work with everyone else's.
#
# <!-- slide: A correlation takes a data frame, and Cohen's d takes a tuple -->

# %%
tests = lib.load("sat_act")
sat = tests[["SATV", "SATQ"]].dropna()
graduates = tests.query("education == 5").ACT.to_numpy()
others = tests.query("education < 5").ACT.to_numpy()

r_boot = lib.bootstrap(sat, "correlation", rng=1)
d_boot = lib.bootstrap((graduates, others), "cohens_d", rng=1)
print(lib.apa.result(r_boot))
print(lib.apa.result(d_boot))


# %% [markdown]
# `lib.apa.result` writes each one as you would in a paper. The two SAT scores are strongly related, whereas the graduates' advantage on the ACT is modest, and could be anything from {eval}`f"{d_boot.interval().low:.1f}"` to {eval}`f"{d_boot.interval().high:.1f}"` of a standard deviation.
#
# :::{admonition} Without lib
# :class: without-lib
# SciPy takes the columns one by one, so you must add `paired=True` to keep each row together. Otherwise it resamples them separately, which breaks up the pairs. `np.corrcoef` returns a table of correlations, and `[0, 1]` picks out ours.
# :::

# %% tags=["without-lib"]
def correlation(x, y):
    return np.corrcoef(x, y)[0, 1]


result = stats.bootstrap((sat.SATV, sat.SATQ), correlation,
                         paired=True, rng=1)
r_low, r_high = result.confidence_interval
print(f"95% interval: {r_low:.2f} to {r_high:.2f}")


# %% [markdown]
# (sec-bootstrap-own-function)=
# ## What if my statistic has no name in lib?
#
# Sooner or later you will need a statistic that no package has thought of, and then you write a function, as we did for the ratio of SDs. Here are three examples to borrow from. You do not need to memorise their formulas, so as you read each one, concentrate on what is being resampled.
#
# (sec-bootstrap-auc)=
# ### How well does a score separate two groups? The AUC
#
# Suppose that we pick one graduate and one other person at random. How likely is it that the graduate has the higher ACT score? That chance, with ties counted as half, is called the **AUC**, because it equals the area under the ROC curve of signal detection theory. To find it, `np.subtract.outer` takes the difference in every possible pair, and we count the share that are positive. There are many pairs, so we save time by drawing fewer resamples than we would for a paper.
#
# <!-- slide: The AUC is the chance that a graduate outscores someone else on the ACT, so resample each group separately -->

# %%
def auc(first, second):
    gaps = np.subtract.outer(first, second)
    return np.mean(gaps > 0) + np.mean(gaps == 0) / 2


auc_boot = lib.bootstrap((graduates, others), auc, n_resamples=1999, rng=1)
lib.apa.table(auc_boot, labels={"auc": "AUC"})

# %% [markdown]
# A score that told us nothing would give .50, which the interval leaves out. But even its upper limit is only {eval}`lib.apa.bounded(auc_boot.interval().high)`, so an ACT score would be a poor way to guess who has done graduate work.
#
# (sec-bootstrap-icc)=
# ### How stable is a measure? An intraclass correlation
#
# <!-- slide: Are slow people slow every day? Give each person one row of reaction times -->
#
# In `sleepstudy`, volunteers had their reaction times measured every day, and days 0 to 2 came before their sleep was cut short. Were the people who were slow on one of those days slow on the others too? The **intraclass correlation** (ICC) answers with the share of the variance that lies between people, as opposed to within one person from day to day.
#
# The study sampled people, so we must resample people. The file has a row for each day, but `.pivot` rearranges it to give each person one row, with a column for each day.

# %%
sleep = lib.load("sleepstudy")
by_day = sleep.pivot(index="Subject", columns="Days", values="Reaction")
rested = by_day[[0, 1, 2]].to_numpy()


# %% [markdown]
# <!-- slide: The ICC is the share of variance that lies between people -->
#
# Our function computes the simplest, one-way form of the ICC. Remember that `axis=1` works along each row, which here means within each person.

# %%
def icc(scores):
    days = scores.shape[1]  # the number of columns
    within = scores.var(axis=1, ddof=1).mean()
    # People's means also hold some day-to-day noise, so take that out.
    between = scores.mean(axis=1).var(ddof=1) - within / days
    return between / (between + within)


icc_boot = lib.bootstrap(rested, icc, rng=1)
lib.apa.table(icc_boot, labels={"icc": "ICC"})


# %% [markdown]
# An ICC of {eval}`lib.apa.bounded(icc_boot.estimate)` sounds respectable, but with only {eval}`len(by_day)` people, anything from {eval}`lib.apa.bounded(icc_boot.interval().low)` to {eval}`lib.apa.bounded(icc_boot.interval().high)` is compatible with the data. In so small a sample, even that range is approximate.
#
# (sec-bootstrap-mahalanobis)=
# ### How unusual is a profile? The Mahalanobis distance
#
# Imagine a student who scores 700 on the verbal SAT and 450 on the quantitative. Neither score is as much as 1.5 SDs from its mean, but the two tests usually go together, so the combination may still be rare. The **Mahalanobis distance** measures how far a profile lies from the average profile, allowing for the variables' spreads and for their correlation.
#
# It does this by weighting the gaps from the column means (`axis=0`) with the inverse (`np.linalg.inv`) of the covariance matrix (`np.cov`), where `@` multiplies matrices. The student's scores are fixed, and what we are unsure of is the means and covariances that we judge them against. So we resample the people who supplied those.
#
# <!-- slide: How unusual are SAT scores of 700 and 450? For a Mahalanobis distance, resample the comparison group -->

# %%
def distance(scores):
    gaps = np.array([700, 450]) - scores.mean(axis=0)
    inverse = np.linalg.inv(np.cov(scores, rowvar=False))
    return np.sqrt(gaps @ inverse @ gaps)


distance_boot = lib.bootstrap(sat.to_numpy(), distance, rng=1)
lib.apa.table(distance_boot, labels={"distance": "Distance"})

# %% [markdown]
# <!-- slide: The cut-off for a distance grows with the number of variables -->
#
# It is tempting to read this like a *z* score, and call anything beyond 1.96 unusual. But with two variables there are more directions in which to stray, so large distances are more common. If the scores are jointly normal, the squared distance follows a chi-squared distribution, with one degree of freedom for each variable. Its `.ppf(0.95)` gives the value that 95% of people fall below, and the square root turns that back into a distance.

# %%
for variables in 1, 2, 5:
    cut_off = np.sqrt(stats.chi2(df=variables).ppf(0.95))
    print(f"Variables: {variables}, cut-off: {cut_off:.2f}")

# %% [markdown]
# With two variables the cut-off is {eval}`f"{np.sqrt(stats.chi2(2).ppf(0.95)):.2f}"`. Our student's distance of {eval}`f"{distance_boot.estimate:.2f}"` is just beyond it, but the cut-off lies inside the interval. So the profile is somewhere near the edge of the most unusual 5%, and this sample cannot tell us on which side.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Thirty patients were measured before and after therapy. How should you bootstrap their mean improvement?
#
# - Resample the 30 patients' change scores.
#   - Right. The study sampled patients, and a change score keeps each patient's two measurements together.
# - Pass the two columns as a tuple, with `"mean_difference"`.
#   - Not quite. A tuple means independent groups, so stable differences between patients would be counted as noise.
# - Pool all 60 scores, and draw two sets of 30 from them.
#   - Not quite. That would mix up before and after, so the replicates would gather around zero whatever the therapy did.
# :::
#
# (sec-when-to-bootstrap)=
# ## When is the bootstrap worth using?
#
# <!-- slide: There are three good reasons to bootstrap
# - An assumption is broken, as with skewed errors or unequal variances.
# - The statistic's sampling distribution is unknown or awkward.
# - The groups are very unequal, and the small one is skewed.
# -->
#
# We have now met three good reasons. The first is that an assumption of the usual method is broken, as when a regression's errors are skewed or unequally spread. The second is that the statistic's sampling distribution is unknown, or known only under assumptions that you doubt, as with the ratio of SDs. The best-known example in psychology is the indirect effect in a mediation analysis, which has {doc}`Chapter 12 <12_indirect_effects>` to itself.
#
# The third reason is that your groups are very unequal. When two groups have the same size and shape, their skews cancel in the difference between their means, but when one is much smaller, its skew passes straight through, as it did with the repairs. If none of these reasons applies, the bootstrap will mostly repeat what the usual formula told you.
#
# (sec-reporting-two-groups)=
# ## Writing it up
#
# Tell your reader why you used the bootstrap, what you resampled and which interval you used. If the plot showed that one case matters a great deal, say that too.
#
# <!-- slide: Say what you resampled, and which interval you used -->
#
# :::{admonition} A results paragraph
# :class: report
# Because repair times were skewed and the groups unequal in size, we drew 9,999 bootstrap resamples within each group. Rivals' customers (*n* = {eval}`len(rival)`, *M* = {eval}`f"{rival.mean():.2f}"` hr, *SD* = {eval}`f"{rival.std(ddof=1):.2f}"`) waited longer than the company's own (*n* = {eval}`f"{len(own):,}"`, *M* = {eval}`f"{own.mean():.2f}"` hr, *SD* = {eval}`f"{own.std(ddof=1):.2f}"`), {eval}`lib.apa.result(gap_boot)` (studentized interval). The ratio of the standard deviations did not differ significantly from 1, {eval}`lib.apa.result(ratio_boot)` (BCa interval), and depended heavily on one repair of {eval}`f"{rival.max():.0f}"` hr.
# :::

# %% tags=["claims"]
assert np.isclose(r_squared(cars), r2_boot.estimate), "R² in 9,999 resamples of the cars, with the estimate"
assert fit.f_pvalue < 0.001 and fit.df_model == 2, "little doubt that weight and engine size together predict mileage"
assert np.allclose(np.percentile(replicates, [2.5, 97.5]), list(r2_boot.interval("percentile")), atol=0.02), "The helper's limits are close to ours"
assert np.median(r2_boot.replicates) > fit.rsquared, "More than half of the replicates lie above the estimate"
assert stats.skew(r2_boot.replicates) < 0, "A histogram of R squared with a longer left tail"
assert (lows > 0).all(), "Every single study raises a false alarm"
assert lib.bootstrap_ols("y ~ a + b", noise, "r_squared", n_resamples=999, rng=1).interval().low == 0, "The studentized interval can reach zero"
assert r2_boot.interval().method == "studentized", "`r2_boot.interval()` gives a *studentized* interval"
assert (np.array(list(r2_boot.interval())) < list(r2_boot.interval("percentile"))).all(), "which allows for it and so lies lower"
assert np.allclose(coef_boot.estimate, fit.params), "holds the ordinary coefficients from our sample"
assert coef_boot.estimate["wt"] < 0, "fewer miles per gallon"
assert len(own) > 1000, "over a thousand repair times for one group"
assert 20 < len(rival) < 28, "only about two dozen for the other"
assert min(stats.skew(own), stats.skew(rival)) > 2, "for the other, and both are badly skewed"
assert stats.sem(own) < stats.sem(rival) / 5, "The large group's mean hardly moves from one resample to the next"
assert rival.max() > 2 * np.sort(rival)[-2], "one repair lies far beyond the others"
assert actual - 55 > np.sort(rival)[-2], "changing just one number, the longest repair in the small group"
assert gap_boot.interval().method == "studentized", "(studentized interval). The ratio of the standard deviations"
assert gap_boot.interval().low > 0, "The interval for the difference leaves out 0"
assert gap_boot.interval().high > gap_boot.interval("percentile").high, "it leans even further to the right"
assert np.mean(list(gap_boot.interval("percentile"))) > gap_boot.estimate, "The percentile interval reaches further above the estimate than below it"
assert gap_boot.estimate > np.median(gap_boot.replicates), "But it is lower only because the distribution is skewed"
assert ratio_boot.interval().method == "bca", "The note tells us that it is a *BCa* interval"
assert ratio_boot.interval().low < 1, "That lies inside our interval, so we cannot reject equal spreads"
assert ratio_boot.interval().high > 2, "a ratio of 2 lies inside the interval as well"
assert np.allclose([ratio_low, ratio_high], list(ratio_boot.interval()), rtol=0.06), "its interval should be close to the one in our table"
assert 0.3 < np.mean(~has_longest) < 0.4, "About a third of the resamples"
assert np.quantile((rival[drawn].std(axis=1, ddof=1) / own_sds)[~has_longest], 0.95) < 0.85, "hump on the left, where the ratio is well below 1"
assert sd_ratio(np.minimum(rival, actual - 55), own) < 1, "the estimate falls below 1"
assert gap_boot.p_value(0) < 0.05 < ratio_boot.p_value(1), "only the first is below .05"
assert np.isclose(alpha_boot.estimate, 5 / 4 * (1 - items.var().sum() / items.sum(axis=1).var())), "separate items with the variance of the total"
assert (items.corr() > 0).all(axis=None), "All five of these items are worded in the same direction"
assert r_boot.interval().low > 0.5, "The two SAT scores are strongly related"
assert 0 < d_boot.interval().low < d_boot.interval().high < 0.5, "the graduates' advantage on the ACT is modest"
assert np.allclose([r_low, r_high], list(r_boot.interval()), atol=0.01), "add `paired=True` to keep each row together"
assert auc_boot.interval().low > 0.5, "would give .50, which the interval leaves out"
assert auc_boot.interval().high < 0.7, "an ACT score would be a poor way to guess"
assert (abs([700, 450] - sat.mean()) / sat.std() < 1.5).all(), "Neither score is as much as 1.5 SDs from its mean"
assert distance_boot.interval().low < np.sqrt(stats.chi2(2).ppf(0.95)) < distance_boot.estimate, "is just beyond it, but the cut-off lies inside the interval"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: what is wrong with this sentence? -->
#
# :::{exercise} Two mistakes in one sentence
# :label: ex-models-sentence
# A manuscript says: "The model explained 9% of the variance (median of 5,000 bootstrap samples), which was significant, 95% percentile CI [.01, .24]." Find two mistakes, and say what the authors should report.
# :::
#
# :::{solution} ex-models-sentence
# :class: dropdown
# First, the estimate should be the R² of their own sample, because the median of the replicates is usually higher, and R² is too high to begin with. Second, a percentile interval for R² leaves out zero even in pure noise, so it cannot show that the model is significant. They should report the observed R² with its *F* test.
# :::
#
# :::{exercise} One long repair
# :label: ex-models-outlier
# Repeat the bootstrap of the difference in means without the longest repair among the rivals' customers. (`np.sort(rival)[:-1]` sorts the times and drops the last.) What changes? Which analysis would you report?
# :::
#
# :::{solution-start} ex-models-outlier
# :class: dropdown
# :::

# %%
shorter = np.sort(rival)[:-1]
trimmed = lib.bootstrap((shorter, own), "mean_difference", rng=1)
lib.apa.table(trimmed)

# %% [markdown]
# The difference falls from {eval}`f"{gap_boot.estimate:.1f}"` to {eval}`f"{trimmed.estimate:.1f}"` hours and the interval is less than half as wide, but it still leaves out zero. Very long repairs happen in the other group too, so there is no reason to think that this one is a recording error. You should report the full data, and mention this analysis as a check.
#
# :::{solution-end}
# :::
#
# :::{exercise} Two columns, one group
# :label: ex-models-paired
# In `by_day`, compare reaction times on day 3 with those on day 2. First treat the days as a tuple of two samples, and then bootstrap the mean of each person's change. How much does the choice matter?
# :::
#
# :::{solution-start} ex-models-paired
# :class: dropdown
# :::

# %%
apart = lib.bootstrap((by_day[3], by_day[2]), "mean_difference", rng=1)
paired = lib.bootstrap(by_day[3] - by_day[2], "mean", rng=1)
print("Apart: ", apart.interval())
print("Paired:", paired.interval())


# %% [markdown]
# The paired analysis is the right one, because the same people were measured on both days. Drawing the days separately counts stable differences between people as noise. Here that makes the interval about twice as wide, and hides a change that the paired analysis detects.
#
# :::{solution-end}
# :::
#
# :::{exercise} A permutation test
# :label: ex-models-permutation
# If the company treated everybody alike, the group labels would be arbitrary. A **permutation test** starts from that idea. It pools the times, shuffles them, deals them out into groups of the original sizes, and computes the difference, thousands of times over, to see what chance alone would produce.
#
# Write a function for the difference in means, and give it to `stats.permutation_test` with the same arguments that we gave `stats.bootstrap`. Compare its `.pvalue` with the bootstrap's. Do the two test the same hypothesis?
# :::
#
# :::{solution-start} ex-models-permutation
# :class: dropdown
# :::

# %%
def mean_gap(first, second):
    return first.mean() - second.mean()


shuffled = stats.permutation_test((rival, own), mean_gap, batch=500, rng=1)
print(f"Permutation: p {lib.apa.p(shuffled.pvalue)}")
print(f"Bootstrap:   p {lib.apa.p(gap_boot.p_value(0))}")

# %% [markdown]
# Both reject at the .05 level, but they ask different questions. The permutation test asks whether the groups have the *same distribution*, and under that hypothesis it is valid at any sample size. It is not a safe test of the means alone when the groups differ in both size and spread. The bootstrap lets each group keep its own spread, but it is approximate, because it relies on {eval}`len(rival)` cases to stand in for a population.
#
# :::{solution-end}
# :::
#
# :::{exercise} Three ways to resample a regression
# :label: ex-models-schemes
# Instead of drawing rows, we could keep every case's fitted value and give it a new error. **Resampling residuals** gives each case a residual drawn at random from all of them. The **wild bootstrap** lets each case keep its own residual, and tosses a coin for its sign. `lib.bootstrap_ols` does these with `scheme="residuals"` and `scheme="wild"`.
#
# Which scheme do you expect to fail when the variances are unequal? To find out, simulate 200 studies of 100 cases, in which `x` is standard normal and `y` is `x + abs(x) * noise`. Compare each scheme's average standard error for the slope with the true one, which is the SD of the slopes over the studies.
# :::
#
# :::{solution-start} ex-models-schemes
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
rows = []
for _ in range(200):
    study = pd.DataFrame({"x": rng.normal(size=100)})
    study["y"] = study.x + abs(study.x) * rng.normal(size=100)
    for scheme in "cases", "residuals", "wild":
        boot = lib.bootstrap_ols("y ~ x", study, scheme=scheme,
                                 n_resamples=199, rng=rng)
        rows.append([scheme, boot.estimate["x"], boot.std_error["x"]])

schemes = pd.DataFrame(rows, columns=["Scheme", "slope", "se"]).groupby("Scheme")
errors = pd.DataFrame({"True SE": schemes.slope.std(),
                       "Bootstrap SE": schemes.se.mean()})
lib.apa.table(errors)


# %% [markdown]
# Resampling cases and the wild bootstrap both come close, because a noisy case stays noisy. Resampling residuals finds only {eval}`f"{errors.loc['residuals', 'Bootstrap SE'] / errors.loc['residuals', 'True SE']:.0%}"` of the true standard error. It assumes that any error could have happened to any case, and so it moves the large errors away from the ends of the line, where they tilt it most.
#
# Resampling cases is a good habit. The other two schemes suit predictors that are fixed by the design, such as doses, and of those two the wild bootstrap is the safer when the variances may differ.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
def width(boot):
    return boot.interval().high - boot.interval().low


assert trimmed.interval().low > 0, "but it still leaves out zero"
assert width(trimmed) < width(gap_boot) / 2, "the interval is less than half as wide"
assert own.max() > rival.max(), "Very long repairs happen in the other group too"
assert 1.7 < width(apart) / width(paired) < 2.3, "that makes the interval about twice as wide"
assert apart.interval().low < 0 < paired.interval().low, "hides a change that the paired analysis detects"
assert shuffled.pvalue < 0.05, "Both reject at the .05 level"
share = errors["Bootstrap SE"] / errors["True SE"]
assert (abs(share[["cases", "wild"]] - 1) < 0.2).all(), "Resampling cases and the wild bootstrap both come close"
assert share["residuals"] < 0.7, "Resampling residuals finds only"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Write the statistic as a function, and resample the way that the study sampled.
# - Report the observed estimate, and plot the replicates.
# - An interval tests any value that is not at the edge of what is possible.
# - To test R² = 0, use the F test.
# -->
#
# If you can write a statistic as a function of the data, you can put it through the bootstrap's loop. The part that needs your judgement is what to resample, and the answer is to imitate the study. That means whole rows for a regression, a correlation or a reliability, whole people for repeated measures, and each group separately for independent groups.
#
# Report the estimate from your own data, and look at the replicates before you trust the interval, since separate humps can mean that one case is deciding the answer. You can test a value by seeing whether the interval holds it, unless that value is at the edge of what is possible, as R² = 0 is. In the next chapter we will look more closely at the different intervals, and at the problems that no resampling can mend.
#
# ## Further reading
#
# {cite:t}`efron1993` is the standard book on the bootstrap. {cite:t}`hesterberg2015` uses repair times like ours to explain how bootstrap methods work, and which of them work better.
#
# ## About the data
#
# {eval}`lib.source("mtcars")` {eval}`lib.source("repair_times")` {eval}`lib.source("bfi")` {eval}`lib.source("sat_act")` {eval}`lib.source("sleepstudy")` For the studies behind them, see {cite:t}`henderson1981`, {cite:t}`revelle2010` and {cite:t}`belenky2003`. {doc}`../book/datasets` describes every column.
