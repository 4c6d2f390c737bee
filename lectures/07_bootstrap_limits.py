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
# # When can I trust a bootstrap interval? Skew, clusters and other limits
#
# <!-- slide: "We bootstrapped it, so we made no assumptions"
# - Eighteen people were tested day after day on too little sleep.
# - The bootstrap will return an interval for almost anything.
# - When should you believe that interval?
# -->
#
# How much does a week of short nights slow people down? Suppose that you have tested 18 volunteers every day, and a colleague suggests that you bootstrap the regression, "because then you don't need any assumptions". The code runs, and an interval appears. Should you believe it?
#
# <!-- slide: The bootstrap does make assumptions
# - Your sample resembles its population.
# - Your resampling imitates the way that the data were collected.
# - Your statistic answers your question.
# -->
#
# The bootstrap does make assumptions, although they are easy to overlook. It assumes that your sample resembles its population, and that your resampling imitates the way that the data were collected. Like any method, it also leaves you to make sure that the statistic answers your question. In this chapter we will break each of these in turn, in simulations where we know the truth, and find out what can be mended.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn which interval to choose for small, skewed or yes/no data, how to resample data that come in clusters, and how to recognise the problems that no resampling can mend. Allow about 90 minutes, and 60 more for the exercises.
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
# (sec-better-intervals)=
# ## Can we do better than the percentile interval?
#
# <!-- slide: Can we improve on the percentile interval for the small group of {eval}`lib.source("repair_times").label` repair times? -->
#
# We saw in {doc}`Chapter 5 <05_bootstrap>` that the percentile interval is too short in small samples, and skew makes matters worse. To see what can be done, let us go back to the small group of {eval}`lib.source("repair_times").label` repair times from {doc}`Chapter 6 <06_bootstrapping_models>`, and estimate their mean.

# %%
hours = lib.load("repair_times").query("Group == 'CLEC'").Time.to_numpy()
boot = lib.bootstrap(hours, "mean", rng=1)
print(f"Mean of {len(hours)} repairs: {boot.estimate:.1f} hours")
print(boot.interval("percentile"))

# %% [markdown]
# (sec-studentized)=
# ### The studentized interval
#
# Think about what happens when a small sample misses the long tail of its population. Its mean comes out too low, and its SD comes out too small as well, so the estimate looks most precise just when it is most wrong. We can allow for this by measuring each resample's error in units of that resample's *own* standard error:
#
# <!-- slide: Studentizing divides each error by its own standard error -->
#
# $$
# t^* = \frac{\theta^* - \hat\theta}{\text{SE}^*}
# $$
#
# As before, $\hat\theta$ is our estimate, and a star marks something computed from a resample. This is the *t* statistic that you already know, with our sample's mean playing the part of the truth. But instead of looking up its distribution in a table, we will build it from the data. Each row of `resamples` below is one resample, so `axis=1` gives us a mean and a standard error for each.

# %%
rng = np.random.default_rng(7)
resamples = rng.choice(hours, size=(9999, len(hours)))
misses = resamples.mean(axis=1) - hours.mean()
t_stars = misses / stats.sem(resamples, axis=1)
t_low, t_high = np.percentile(t_stars, [2.5, 97.5])
print(f"The middle 95% of t* runs from {t_low:.2f} to {t_high:.2f}")

# %% [markdown]
# <!-- slide: Right-skewed data give a left-skewed t -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-limits-t-star", "caption": "The *t* statistics of 9,999 resamples, and the curve that a table assumes. The long left tail comes from resamples that left out the longest repair."}, "image": {"alt": "A histogram with a long left tail, under a symmetric bell curve that fits it badly."}}
fig, ax = plt.subplots()
ax.hist(t_stars, bins=70, density=True, alpha=0.6, label="Bootstrap t*")
grid = np.linspace(-8, 4, 200)
ax.plot(grid, stats.t.pdf(grid, len(hours) - 1), color="C1", label="t theory")
ax.vlines([t_low, t_high], 0, 0.25, color="black", linestyle="--", label="Middle 95% of t*")
ax.set(xlabel="Error in standard errors", ylabel="Density", xlim=(-8, 4))
ax.legend(loc="upper left");

# %% [markdown]
# A *t* table would have given us ±{eval}`f"{stats.t.ppf(0.975, len(hours) - 1):.2f}"`. According to {numref}`fig-limits-t-star`, however, a mean from data like these can fall as much as {eval}`f"{-t_low:.1f}"` standard errors *below* the truth, while it seldom lands more than {eval}`f"{t_high:.1f}"` above it. If our mean might be that far below the truth, then the interval has to reach that far *upwards*, which is why the two percentiles swap places in the next cell. The result is the **studentized interval**, also known as the bootstrap *t*.
#
# <!-- slide: The low end of t* sets the high end of the interval -->

# %%
low = hours.mean() - t_high * stats.sem(hours)
high = hours.mean() - t_low * stats.sem(hours)
print(f"By hand: [{low:.1f}, {high:.1f}]")
print(boot.interval("studentized"))


# %% [markdown]
# Our limits agree with `lib`'s, apart from Monte Carlo error. The catch is that we needed a standard error inside every resample, and many statistics have no formula for one.
#
# (sec-bca)=
# ### The BCa and basic intervals
#
# <!-- slide: BCa moves the cut points to allow for bias and skew
# - Bias correction: are half of the replicates below the estimate?
# - Acceleration: does the standard error change with the true value?
# - If both corrections are zero, BCa is the percentile interval.
# - It needs no formula for the standard error.
# -->
#
# For those statistics there is the **bias-corrected and accelerated (BCa) interval**. Like the percentile interval, it uses two of the replicates as its limits, but it moves the cut points away from 2.5% and 97.5%. It makes one correction for bias, by checking whether half of the replicates lie below the estimate. It makes another, called the acceleration, for a standard error that changes with the true value. That one comes from the **jackknife**, which leaves out each case in turn to see how far the estimate moves. You can work through the arithmetic in {ref}`ex-limits-bca`.
#
# <!-- slide: The basic interval is the percentile interval's mirror image
# - However far the percentile interval reaches above the estimate, the basic interval reaches that far below.
# - That makes sense if errors are the same size wherever the estimate lands.
# - With skewed data, they are not.
# -->
#
# You may also meet the **basic interval**, which is the percentile interval's mirror image. However far the percentile interval reaches above the estimate, the basic interval reaches that far below, and the other way round. That makes sense if an estimate's errors are the same size wherever it lands, but we have just seen that with skewed data they are not.
#
# To compare all of these with the ordinary *t* interval, we will write a function that returns the five of them in a dictionary, where each is stored under its name.

# %%
def five_intervals(sample, n_resamples):
    boot = lib.bootstrap(sample, "mean", n_resamples=n_resamples, rng=rng)
    found = {"t": stats.ttest_1samp(sample, 0).confidence_interval()}
    for method in "basic", "percentile", "BCa", "studentized":
        found[method] = boot.interval(method.lower())
    return found


five = five_intervals(hours, 9999)

# %% [markdown]
# <!-- slide: The same repair times give five different intervals -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-limits-five", "caption": "The usual *t* interval and four bootstrap intervals for the same mean. The vertical line is the estimate."}, "image": {"alt": "Five horizontal intervals. The t interval is symmetric, the basic leans left, and the percentile, BCa and studentized lean further and further right."}}
fig, ax = plt.subplots(figsize=(6.4, 2.4))
for name, limits in five.items():
    ax.plot(list(limits), [name, name], "|-", color="C0", linewidth=2.5, markersize=10)
ax.axvline(boot.estimate, color="black")
ax.set(xlabel="Mean repair time (hours)", ylim=(4.6, -0.6));

# %% [markdown]
# The choice clearly matters, since the upper limits in {numref}`fig-limits-five` run all the way from {eval}`f"{five['basic'].high:.0f}"` to {eval}`f"{five['studentized'].high:.0f}"` hours.
#
# :::{admonition} Without lib
# :class: without-lib
# SciPy offers the BCa and basic intervals through `method`, and its limits differ from ours only by Monte Carlo error. It has no studentized interval, but the lines that we wrote by hand above need only NumPy and `stats.sem`.
# :::

# %% tags=["without-lib"]
from_scipy = {}
for method in "BCa", "basic":
    result = stats.bootstrap((hours,), np.mean, method=method, rng=1)
    from_scipy[method] = np.round(result.confidence_interval, 1)
    print(method, from_scipy[method])

# %% [markdown]
# (sec-interval-coverage)=
# ## Which interval keeps its promise?
#
# <!-- slide: To find coverage, run many studies and count the misses
# - Take three populations, with no skew, moderate skew and strong skew.
# - From each, draw 1,000 samples of 10, of 25 and of 100.
# - A good 95% interval is too low in 2.5% of studies, and too high in another 2.5%.
# -->
#
# One sample cannot tell us which method to believe, so we need populations whose means we know. We will use three, which SciPy can draw from: a normal one, and two lognormal ones with long right tails. Our repair times have a skewness of about {eval}`f"{stats.skew(hours):.0f}"`, and small samples tend to understate skew, so even the last is realistic.

# %%
populations = {
    "none": stats.norm(),  # skewness 0
    "moderate": stats.lognorm(0.5),  # skewness about 2
    "strong": stats.lognorm(1),  # skewness about 6
}
sizes = [10, 25, 100]

# %% [markdown]
# For each population and each sample size, we run 1,000 studies. In every study we compute the five intervals, and note whether each one fell wholly below the true mean or wholly above it. Here `.items()` hands us each name in a dictionary along with its contents, and `.rvs` draws the 1,000 samples. The loops sit inside one another, so the last line runs once for every interval in every study.

# %%
rows = []
for skew, population in populations.items():
    truth = population.mean()
    for n in sizes:
        for sample in population.rvs((1000, n), random_state=rng):
            for method, (low, high) in five_intervals(sample, 999).items():
                rows.append([skew, n, method, high < truth, low > truth])

# %% [markdown]
# The mean of a column of `True` and `False` is the share that are true, so grouping and averaging gives us the rate of each kind of miss. A good 95% interval should be too low in 2.5% of studies, and too high in another 2.5%.

# %%
runs = pd.DataFrame(rows, columns=["skew", "n", "method", "under", "over"])
rates = runs.groupby(["skew", "n", "method"]).mean()
rates["coverage"] = 1 - rates.under - rates.over


# %% [markdown]
# <!-- slide: Small samples and skew both cost coverage -->
#
# Take a moment to explore the results in {numref}`fig-limits-explorer`. Compare a sample of 10 with one of 100, and then a population that has no skew with one that is strongly skewed. On which side do the misses fall?

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-limits-explorer", "caption": "How often each 95% interval misses the true mean, and on which side. Both bars should end at the dashed lines. The percentage after each name is the coverage, which is uncertain by about two points."}}
def draw(n, skew):
    shown = rates.loc[skew, n].loc[list(five)]
    names = [f"{name} {share:.0%}" for name, share in shown.coverage.items()]
    fig, ax = plt.subplots(figsize=(5.6, 3.2))
    ax.barh(names, -100 * shown.under, color="C1", label="Interval too low")
    ax.barh(names, 100 * shown.over, color="C0", label="Interval too high")
    ax.vlines([-2.5, 2.5], -0.6, 4.6, color="black", linestyle="--", linewidth=1)
    ax.set_xticks(range(-25, 11, 5), [abs(x) for x in range(-25, 11, 5)])
    ax.set(xlabel="Studies that miss (%)", xlim=(-27, 10), ylim=(4.6, -0.6))
    fig.legend(loc="outside upper right", ncols=2)
    return f"Coverage with n = {n} (skew: {skew}): {', '.join(names)}."


lib.explore(draw, {"Sample size": sizes, "Skew": list(populations)}, start=[25, "strong"])

# %% [markdown]
# With normal data the *t* interval is exact, and the studentized interval does about as well. The other three are too short in small samples, so that with 10 cases the percentile interval covers only {eval}`f"{rates.coverage['none', 10, 'percentile']:.0%}"`. BCa does no better here, because it corrects for bias and skew but not for this shortness.
#
# As the skew grows, the misses pile up on one side. With strong skew and 25 cases, the *t* interval is too low in {eval}`f"{rates.under['strong', 25, 't']:.1%}"` of studies and too high in only {eval}`f"{rates.over['strong', 25, 't']:.1%}"`. Here is the coverage for that population, where `.unstack` gives each sample size its own column.
#
# <!-- slide: In small, skewed samples, the studentized interval's coverage comes closest to 95% -->

# %%
strong = rates.coverage["strong"].unstack("n").loc[list(five)]
lib.apa.table(100 * strong.add_prefix("n = ").rename_axis("Interval"),
              title="Coverage (%) with strong skew", digits=0)

# %% [markdown]
# Each percentage comes from 1,000 studies, so it is uncertain by about two points, and we should look only at the larger differences. In the smaller samples the studentized interval does best and the basic interval worst, which is why `lib` studentizes a mean by default. It may surprise you that the percentile interval does no better than the *t* interval that it is so often brought in to replace, a point stressed by {cite:t}`hesterberg2015`. And even the studentized interval covers only {eval}`f"{strong.loc['studentized', 10]:.0%}"` with 10 cases, because no resampling can learn about a tail that the sample never reached.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# For the mean of 20 skewed scores, the studentized interval is much wider than the percentile interval. Which should you report?
#
# - The percentile interval, because it is more precise.
#   - Not quite. It only looks more precise. Being shorter is the reason that it misses the truth more often than it should.
# - Whichever of the two leaves out zero.
#   - Not quite. If you choose a method by its result, you will raise more false alarms than either method would alone.
# - The studentized interval.
#   - Right. Its coverage is closer to 95%, so its width is the more honest picture of what 20 skewed scores can tell you.
# :::
#
# (sec-yes-no-outcomes)=
# ## What if the outcome is yes or no?
#
# A sample can also fail to resemble its population by missing a rare event altogether. Suppose that 30 people try a new therapy and none of them has a side effect. If we code a side effect as 1 and its absence as 0, then the mean is the proportion who had one.
#
# <!-- slide: If none of 30 people has a side effect, neither does anyone in a resample -->

# %%
treated = np.zeros(30)  # thirty 0s
risk_boot = lib.bootstrap(treated, "mean", rng=1)
print(risk_boot.interval("percentile"))
print(risk_boot.interval())

# %% [markdown]
# Every resample is thirty zeros, so the percentile interval claims that the risk is exactly zero. That cannot be right, because even if the true risk were 5%, a study of this size would see no side effects {eval}`f"{0.95 ** 30:.0%}"` of the time.
#
# The second line shows what `lib` does instead. When it sees yes/no data like these, it sets the resamples aside and uses Wilson's **score interval**, which holds every proportion that a *z* test would not reject. This tells us that the risk could be as high as {eval}`f"{risk_boot.interval().high:.0%}"`. For `"mean_difference"` between two such groups, it combines two score intervals by Newcombe's method.
#
# :::{admonition} Without lib
# :class: without-lib
# SciPy's `binomtest` needs only the number of events and the number of people.
# :::

# %% tags=["without-lib"]
wilson = stats.binomtest(0, 30).proportion_ci(method="wilson")
print(f"95% interval: {wilson.low:.3f} to {wilson.high:.3f}")

# %% [markdown]
# (sec-clusters)=
# ## What if the rows are not independent?
#
# So far, a larger sample would have solved our problems, but the next one remains however many rows we collect. Resampling rows treats each row as a fresh, independent draw from the population. Yet trials from the same person tend to be alike, and so do pupils in the same class. A set of rows that belong together like this is called a **cluster**.
#
# If the study recruited people and then measured each of them several times, our resampling should do the same. The **cluster bootstrap** draws whole people with replacement, and each person brings all of their rows along, as in {numref}`fig-limits-clusters`.
#
# <!-- slide: The cluster bootstrap draws people, and each brings all their rows -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-limits-clusters", "caption": "Four people, A to D, with three trials each. Drawing rows breaks people up, and nearly always takes a little of everyone. Drawing people keeps their trials together, so that a whole person can come twice or be left out."}, "image": {"alt": "Three rows of twelve tiles. The sample has four boxes of three matching tiles. A resample of rows is a loose mixture of tiles. A resample of people has the boxes C, A, C and D."}}
layouts = {"The sample": "A1 A2 A3 B1 B2 B3 C1 C2 C3 D1 D2 D3",
           "A resample of rows": "C2 A1 D3 B1 A3 C2 B2 D1 A1 C3 D2 B1",
           "A resample of people": "C1 C2 C3 A1 A2 A3 C1 C2 C3 D1 D2 D3"}
fig, axes = plt.subplots(3, 1, figsize=(5.6, 3.3))
for ax, (title, tiles) in zip(axes, layouts.items()):
    for i, tile in enumerate(tiles.split()):
        look = dict(boxstyle="round", facecolor=f"C{'ABCD'.index(tile[0])}", alpha=0.35, linewidth=0)
        ax.text(i, 0, tile, ha="center", va="center", bbox=look)
        if "rows" not in title and i % 3 == 0:
            ax.add_patch(plt.Rectangle((i - 0.44, -0.8), 2.88, 1.6, fill=False, color="0.3"))
    ax.set(title=title, xlim=(-0.6, 11.6), ylim=(-1, 1))
    ax.set_axis_off()


# %% [markdown]
# <!-- slide: How much does it matter? Simulate people with ten trials each, and a true mean of zero -->
#
# How much does it matter? In the simulated study below, each person has a level of their own, each of their ten trials adds some noise to it, and the true mean is zero. The array `person` says whose row is whose, so `levels[person]` copies each person's level to their ten rows. We bootstrap the study by rows, and then by people, which is what `clusters=` asks for.

# %%
def clustered_study(n_people):
    person = np.repeat(np.arange(n_people), 10)  # ten 0s, ten 1s, and so on
    levels = rng.normal(size=n_people)
    scores = levels[person] + rng.normal(size=len(person))
    rows = lib.bootstrap(scores, "mean", n_resamples=499, rng=rng)
    people = lib.bootstrap(scores, "mean", clusters=person,
                           n_resamples=499, rng=rng)
    intervals = [rows.interval(), people.interval("percentile"),
                 people.interval()]
    return [low <= 0 <= high for low, high in intervals]


# %% [markdown]
# <!-- slide: Resampling rows ignores the clusters, and coverage collapses -->
#
# The function reports whether each of three intervals held the truth. We will run it 500 times with 30 people, and 500 times with only five.

# %%
covered = pd.DataFrame(index=["Rows", "People, percentile", "People, default"])
for n_people in 30, 5:
    hits = [clustered_study(n_people) for _ in range(500)]
    covered[f"{n_people} people"] = 100 * np.mean(hits, axis=0)
lib.apa.table(covered, title="Coverage (%) by what was resampled", digits=0)

# %% [markdown]
# Look at the first column for now. Resampling people gives close to the promised coverage, whereas resampling rows gives a "95%" interval that holds the truth in only {eval}`f"{covered.loc['Rows', '30 people']:.0f}%"` of studies, because it behaves as though we had 300 independent scores. With $m$ rows in each cluster, the variance of the mean is really larger by a factor called the **design effect**:
#
# <!-- slide: With m rows in each cluster, the variance of the mean grows by the design effect -->
#
# $$
# 1 + (m - 1) \times \text{ICC}
# $$
#
# The ICC is the share of the variance that lies between clusters, which in our simulation is a half. That makes the design effect 5.5, so our 300 rows are worth only about {eval}`f"{300 / 5.5:.0f}"` independent ones.
#
# (sec-cluster-bootstrap)=
# ### A week of short nights
#
# We can now return to the sleepy volunteers. Day 2 was their baseline, after which they had just three hours in bed each night, so we drop the two earlier days and count the nights since baseline.

# %%
sleep = lib.load("sleepstudy").query("Days >= 2")
sleep = sleep.assign(nights=sleep.Days - 2)

# %% [markdown]
# <!-- slide: In the sleep study, each person's rows belong together -->

# %% mystnb={"figure": {"name": "fig-limits-sleep", "caption": "Each grey line is one volunteer. People differ both in their overall speed and in how much they slow down."}, "image": {"alt": "Eighteen lines of reaction time over seven nights. Most rise, at different heights and rates, around a rising mean."}}
fig, ax = plt.subplots()
for _, days in sleep.groupby("Subject"):
    ax.plot(days.nights, days.Reaction, color="0.65", linewidth=1)
ax.plot(sleep.groupby("nights").Reaction.mean(), linewidth=3, label="Mean")
ax.set(xlabel="Nights of restricted sleep", ylabel="Reaction time (ms)")
ax.legend();

# %% [markdown]
# There are {eval}`len(sleep)` measurements in {numref}`fig-limits-sleep`, but only {eval}`sleep.Subject.nunique()` people, and a person who is slow on one day tends to be slow on the next. To make one cluster resample by hand, we draw from the people's ID numbers, and let `pd.concat` stack the rows of everyone who was drawn.

# %%
formula = "Reaction ~ nights"
ids = sleep.Subject.unique()
drawn = rng.choice(ids, size=len(ids))
resample = pd.concat([sleep[sleep.Subject == each] for each in drawn])
print(f"One replicate: {smf.ols(formula, resample).fit().params['nights']:.1f}")

# %% [markdown]
# That is one replicate of the slope, in milliseconds per night, and `lib.bootstrap_ols` will make thousands more if we name the column that identifies people. There is also a formula that does the same job without any resampling. Giving `clusters=` to `lib.ols` asks for **cluster-robust standard errors**, of a kind called CR2, which include a correction for having only a modest number of clusters {cite:p}`cameron2015`. Let us compare the standard errors from all three approaches.
#
# <!-- slide: The cluster bootstrap and cluster-robust (CR2) standard errors agree -->

# %%
by_row = lib.bootstrap_ols(formula, sleep, rng=1)
by_person = lib.bootstrap_ols(formula, sleep, clusters="Subject", rng=1)
robust = lib.ols(formula, sleep, clusters="Subject")
errors = pd.DataFrame({"Rows": by_row.std_error,
                       "People": by_person.std_error, "CR2": robust.bse})
lib.apa.table(errors, title="Standard errors (ms)", digits=1)

# %% [markdown]
# The two methods that respect the clusters agree closely, and they show that resampling rows understates the uncertainty of the intercept, which is the mean at baseline. For the slope, resampling rows happens to get about the right answer, because two mistakes cancel. It counts differences in overall speed as noise, although they drop out when each person is compared with themselves, and it overlooks the differences between people's slopes. You cannot count on such luck, and for a predictor that varies only *between* clusters, resampling rows is usually far too optimistic ({ref}`ex-limits-beauty`).
#
# For a coefficient, then, either cluster method will do. `lib.ols` gives you an ordinary fit, which you can pass on to `lib.simple_slopes` or `lib.anova`, while the bootstrap also works for statistics that have no formula.
#
# :::{admonition} Without lib
# :class: without-lib
# statsmodels has cluster-robust errors too, and `use_t=True` makes its tests count clusters instead of rows. It uses a simpler correction than CR2, which gives much the same answer here, but can be too optimistic when the clusters are few or unequal.
# :::

# %% tags=["without-lib"]
plain = smf.ols(formula, sleep).fit(
    cov_type="cluster", cov_kwds={"groups": sleep.Subject}, use_t=True
)
print(f"Standard error of the slope: {plain.bse['nights']:.1f}")

# %% [markdown]
# (sec-few-clusters)=
# ### What if there are only a few clusters?
#
# Once we resample people, our sample size is the number of people, and all the troubles of small samples come back. You can see this in the second column of our simulation, where the percentile interval from five people covered only {eval}`f"{covered.loc['People, percentile', '5 people']:.0f}%"`, even though it resampled the right thing.
#
# The default interval reached {eval}`f"{covered.loc['People, default', '5 people']:.0f}%"`, because with so few clusters `lib` switches to a *t* interval with CR2 errors. Here is what happens if we keep just five of our volunteers, whom `.isin` picks out by their IDs.
#
# <!-- slide: With few clusters, lib uses a formula, and the interval is wide -->

# %%
few = sleep[sleep.Subject.isin(ids[:5])]
few_boot = lib.bootstrap_ols(formula, few, clusters="Subject", rng=1)
few_boot.interval()["nights"]

# %% [markdown]
# Adding `["nights"]` picks out the slope's interval, and the output names the method that was used. The interval is now so wide that it includes zero, which is a fair reflection of how little five people can tell us. If an estimate rests on just one or two clusters, as when a single classroom received the treatment, `lib` gives no interval at all and tells you why.
#
# (sec-multilevel)=
# ### Would a multilevel model be better?
#
# <!-- slide: A multilevel model gives each person an intercept and a slope of their own -->
#
# Both of our methods treat the clusters as a nuisance. A **multilevel model** describes them directly, by giving each person an intercept and a slope of their own. In statsmodels, `groups` names the cluster and `re_formula` names the slope that is allowed to vary.

# %%
mixed = smf.mixedlm(formula, sleep, groups="Subject", re_formula="nights").fit()
slope_sd = np.sqrt(mixed.cov_re.loc["nights", "nights"])
print(f"Slope {mixed.params['nights']:.1f}, SE {mixed.bse['nights']:.1f}")
print(f"SD of people's own slopes: {slope_sd:.0f}")

# %% [markdown]
# <!-- slide: Should you resample the clusters, or model them?
# - For an average effect, use the cluster bootstrap or CR2 errors.
# - For differences between clusters, or crossed designs, use a multilevel model.
# - Either way, a handful of clusters is a small sample.
# -->
#
# Its standard error for the average slope matches the ones that we found, and it also tells us something new, which is that people's own slopes vary around the average with an SD of about {eval}`f"{slope_sd:.0f}"` ms a night. Prefer a multilevel model when such differences interest you, when clusters vary greatly in size, or when the rows cluster in two ways at once, as when every participant sees the same stimuli.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Forty classes of 25 pupils were each assigned to one of two teaching methods. What should you resample to compare the methods?
#
# - The 1,000 pupils, because each has a score of their own.
#   - Not quite. Pupils in a class share a teacher and much else, so treating them as independent would make the interval too short.
# - The 40 classes, each with all of its pupils.
#   - Right. Classes were what the study assigned, so its precision depends largely on how much classes differ.
# - The 25 pupils within each class, keeping all 40 classes.
#   - Not quite. Every resample would hold the same classes, so the interval would ignore the luck of which classes got which method.
# :::
#
# (sec-wrong-model)=
# ## Can resampling mend a wrong model?
#
# The bootstrap tells you how much an estimate would vary from sample to sample, but it has no way of knowing whether you estimated the right thing. To see this, we will simulate performance that peaks at moderate arousal, and then fit a straight line to it anyway.

# %%
curved = pd.DataFrame({"arousal": rng.uniform(-2, 2, size=300)})
curved["performance"] = 5 - curved.arousal**2 + rng.normal(0, 0.5, size=300)
line_boot = lib.bootstrap_ols("performance ~ arousal", curved, rng=1)
line_boot.interval()["Intercept"]

# %% [markdown]
# <!-- slide: Every resample repeats the same wrong model -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-limits-curve", "caption": "Straight lines fitted to 100 resamples of simulated data. They agree closely with one another, but not with the truth."}, "image": {"alt": "Points follow an inverted U. A tight bundle of nearly flat lines cuts across them."}}
fig, ax = plt.subplots()
grid = np.linspace(-2, 2, 100)
ax.plot(curved.arousal, curved.performance, ".", color="0.6")
for intercept, slope in line_boot.replicates.head(100).to_numpy():
    ax.plot(grid, intercept + slope * grid, color="C0", alpha=0.15, linewidth=1)
ax.plot([], [], color="C0", label="Resampled lines")
ax.plot(grid, 5 - grid**2, color="C1", linestyle="--", label="Truth")
ax.set(xlabel="Arousal (centred)", ylabel="Performance")
ax.legend(loc="lower center");

# %% [markdown]
# The intercept is the model's estimate of performance at an arousal of zero, where the truth is 5, and yet its narrow interval lies far below that. The bundle in {numref}`fig-limits-curve` is a fair picture of our uncertainty about the best *straight line*, but what we need is a model that can bend, like those in {doc}`Chapter 1 <01_polynomials>`.
#
# Leaving out a variable does the same kind of harm, and is harder to see in a plot. In the next simulation, stress raises both coffee drinking and insomnia, while coffee itself does nothing. A shared cause like this is called a **confounder**.
#
# <!-- slide: Coffee does nothing, but the confounder is in every resample -->

# %%
people = pd.DataFrame({"stress": rng.normal(size=500)})
people["coffee"] = people.stress + rng.normal(size=500)
people["insomnia"] = people.stress + rng.normal(size=500)
naive = lib.bootstrap_ols("insomnia ~ coffee", people, rng=1)
naive.interval()["coffee"]


# %% [markdown]
# The interval is far from coffee's true effect of zero. The association is real, and another sample would almost surely show it too, but only an experiment, or a model that includes stress, could tell us what it means.
#
# (sec-measurement-error)=
# ## Can it mend a noisy measure?
#
# Every questionnaire measures with some error, and the share of its variance that comes from the true score is its **reliability**. When a regression has one predictor, random error in that predictor spreads the points out sideways, so that on average the slope shrinks to the true slope times the reliability.
#
# In the study below, the true slope is 1. The trait has a variance of 1 and the error has a variance of 0.25, which makes the reliability a respectable $1 / 1.25 = .8$.

# %%
def noisy_study(n):
    trait = rng.normal(size=n)
    data = pd.DataFrame({"score": trait + rng.normal(0, 0.5, size=n),
                         "outcome": trait + rng.normal(size=n)})
    boot = lib.bootstrap_ols("outcome ~ score", data, n_resamples=199, rng=rng)
    low, high = boot.interval()["score"]
    return boot.estimate["score"], low <= 1 <= high


# %% [markdown]
# <!-- slide: What does a noisy measure do to the interval?
# - The true slope of an outcome on a trait is 1.
# - We measure the trait with error, so its reliability is .8.
# - What do you expect to happen to coverage as the sample grows?
# -->
#
# We will run it 100 times at each of three sample sizes. Before you look, what do you expect to happen to the coverage as the sample grows?
#
# <!-- slide: A noisy predictor flattens a slope of 1, and more data make coverage worse -->

# %%
noisy = {}
for n in 25, 100, 400:
    slope, noisy[n] = np.mean([noisy_study(n) for _ in range(100)], axis=0)
    print(f"n = {n:>3}: average slope {slope:.2f}, coverage {noisy[n]:.0%}")

# %% [markdown]
# The slope stays near 0.8, and so the coverage *falls*, because the interval is closing in on the wrong number. The bootstrap's estimate of bias will not warn you, since the resamples are exactly as noisy as the sample. What you need is a better measure, or a model that allows for the error, such as a structural equation model with several items for each trait.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In a survey of 20,000 teenagers, the slope of anxiety on screen time has a very narrow bootstrap interval, well above zero. What does the narrowness tell you?
#
# - A similar survey would find a similar slope.
#   - Right. The interval describes how the estimate varies from sample to sample, and with 20,000 people it varies very little.
# - Confounding is unlikely to explain the slope.
#   - Not quite. A confounder would be present in every resample, so nothing about the interval's width could reveal it.
# - Screen time must have been measured reliably.
#   - Not quite. A noisy measure flattens the slope, and a large sample then gives a narrow interval around that flattened value.
# :::
#
# (sec-bootstrap-maximum)=
# ## A statistic that defeats the bootstrap
#
# Occasionally the trouble lies in the statistic itself. Suppose that a program waits for a random time of up to 1,000 ms before each trial, and that someone who does not know this ceiling estimates it by the longest of 50 waits.
#
# <!-- slide: No resample can exceed the sample's maximum, so the interval never reaches the true ceiling of 1,000 -->

# %%
waits = rng.uniform(0, 1000, size=50)
max_boot = lib.bootstrap(waits, np.max, rng=1)
same = np.mean(max_boot.replicates == waits.max())
print(f"Equal to the sample's maximum: {same:.0%}")
print(max_boot.interval("percentile"))

# %% [markdown]
# The longest wait is always below the ceiling, and no resample can hold a longer one, so this interval will never contain the truth. Most of the replicates are the very same number, and more data would not change that, because any one case turns up in about 63% of resamples however large the sample is. So distrust the bootstrap for any statistic that hangs on one or two cases, such as a minimum, a range or the 99th percentile of a modest sample.
#
# (sec-which-interval)=
# ## Which to choose
#
# It helps to take the decisions in order. First ask whether your model and your measures answer your question. Next work out what was sampled independently, and resample that. The choice of interval comes last, and if you call `.interval()` with nothing in the brackets, `lib` makes it as follows.
#
# <!-- slide: The default interval depends on the statistic and the data -->
#
# | Statistic | Interval, and why |
# |---|---|
# | A mean, SD, difference in means, Cohen's *d*, alpha, coefficient or R² | Studentized, which allows for skew and a small sample |
# | A median | Percentile, because BCa's jackknife works badly for it |
# | A correlation or your own function | BCa, which needs no standard error |
# | An indirect effect | Percentile, because BCa raises too many false alarms |
# | A proportion, or a difference of two | Wilson or Newcombe, which work even with no events |
# | A mean or coefficient from few or very unequal clusters | *t* with CR2 errors, because resamples vary too little |
#
# To get these defaults, ask for the statistic by name, because `"mean"` is studentized whereas `np.mean` is treated as a function of your own. In the same way, an indirect effect should come from `lib.mediation`, which we will meet in {doc}`Chapter 12 <12_indirect_effects>`. And since `lib` cannot tell what your own function means, it will give you an interval even for a maximum, which it is up to you not to use.
#
# There are a few further safeguards. A coefficient that rests on a very small group gets a *t* interval (`"hc2"`), and one that rests on a few yes/no events gets a score interval. With fewer than about 30 clusters, a percentile or BCa interval is widened (`"expanded"`), as is an indirect effect's in a small sample. The output always names the method that was used, and that is the one to report.
#
# (sec-reporting-clusters)=
# ## Writing it up
#
# Choose your method before you see the results. If another method then leads to a different conclusion, report the one that you chose, and mention the disagreement. With clustered data, give the number of clusters as well as the number of rows.
#
# <!-- slide: Say what you resampled, and why -->
#
# :::{admonition} A results paragraph
# :class: report
# We regressed daily mean reaction time on the number of nights of restricted sleep ({eval}`len(sleep)` observations of {eval}`len(ids)` participants). Because observations were nested in participants, we resampled whole participants 9,999 times and computed studentized confidence intervals. Reaction time was an estimated {eval}`f"{by_person.estimate['Intercept']:.0f}"` ms at baseline, 95% CI {eval}`lib.apa.interval(by_person.interval()["Intercept"], 0)`, and rose by about {eval}`f"{by_person.estimate['nights']:.0f}"` ms with each night, {eval}`lib.apa.result(by_person.summary().loc["nights"], 1)`.
# :::

# %% tags=["claims"]
assert t_low < -3, "Right-skewed data give a left-skewed t"
assert 1 < t_high < 2, "while it seldom lands more than"
assert (resamples[t_stars < t_low].max(axis=1) < hours.max()).all(), "comes from resamples that left out the longest repair"
assert np.allclose(hours.mean() - np.array([t_high, t_low]) * stats.sem(hours), list(boot.interval()), rtol=0.04), "Our limits agree with `lib`'s, apart from Monte Carlo error"
assert sorted(five, key=lambda name: five[name].high) == ["basic", "t", "percentile", "BCa", "studentized"], "percentile, BCa and studentized lean further and further right"
assert all(np.allclose(limits, list(five[name]), atol=1.5) for name, limits in from_scipy.items()), "its limits differ from ours only by Monte Carlo error"
assert [round(float(each.stats("s"))) for each in populations.values()] == [0, 2, 6], "a normal one, and two lognormal ones with long right tails"
assert 2 < stats.skew(hours) < 6, "so even the last is realistic"
assert (abs(rates.coverage["none"].unstack()[["t", "studentized"]] - 0.95) < 0.021).all(axis=None), "interval is exact, and the studentized interval does about as well"
assert (rates.coverage["none", 10][["basic", "percentile", "BCa"]] < 0.925).all(), "The other three are too short in small samples"
assert rates.coverage["none", 10, "BCa"] < rates.coverage["none", 10, "percentile"] + 0.01, "BCa does no better here"
assert (strong[[10, 25]].idxmax() == "studentized").all(), "In the smaller samples the studentized interval does best"
assert (strong[[10, 25]].idxmin() == "basic").all(), "and the basic interval worst"
assert (strong.loc["percentile"] < strong.loc["t"] + 0.01).all(), "the percentile interval does no better than the *t* interval"
assert strong.loc["studentized", 10] < 0.935, "even the studentized interval covers only"
assert all(rates.under["strong", n, "t"] > 3 * rates.over["strong", n, "t"] for n in sizes), "pile up on one side"
assert rates.under.max() < 0.27 and rates.over.max() < 0.1, "How often each 95% interval misses the true mean"
assert list(risk_boot.interval("percentile")) == [0, 0], "claims that the risk is exactly zero"
assert np.allclose(wilson, list(risk_boot.interval())), "`binomtest` needs only the number of events"
assert (covered.loc["Rows"] < 70).all(), "Resampling rows ignores the clusters, and coverage collapses"
assert (covered.loc["People, default"] > 92).all(), "The default interval reached"
assert covered.loc["People, percentile", "30 people"] > 91, "Resampling people gives close to the promised coverage"
assert covered.loc["People, percentile", "5 people"] < 89, "the percentile interval from five people covered only"
assert lib.bootstrap(few.Reaction, "mean", clusters=few.Subject, rng=1).interval().method == "cr2", "with so few clusters `lib` switches to a *t* interval"
assert few_boot.interval()["nights"].method == "cr2", "With few clusters, lib uses a formula"
assert few_boot.interval()["nights"].low < 0, "The interval is now so wide that it includes zero"
lone = lib.bootstrap_ols("Reaction ~ one", sleep.assign(one=1 * (sleep.Subject == ids[0])), clusters="Subject", scheme="wild", n_resamples=199, rng=1)
assert "one" in lone.interval().reasons, "`lib` gives no interval at all and tells you why"
assert len(ids) == 18 and sleep.nights.max() == 7, "Eighteen lines of reaction time over seven nights"
ratio = by_person.std_error / by_row.std_error
assert ratio["Intercept"] > 1.25, "resampling rows understates the uncertainty of the intercept"
assert abs(ratio["nights"] - 1) < 0.06, "resampling rows happens to get about the right answer"
assert np.allclose(errors.People, errors.CR2, rtol=0.05), "The two methods that respect the clusters agree closely"
assert np.allclose(plain.bse, robust.bse, rtol=0.02), "which gives much the same answer here"
assert plain.df_resid_inference == 17, "makes its tests count clusters instead of rows"
assert lib.ols("Reaction ~ nights + C(Subject)", sleep).bse["nights"] < 0.7 * by_row.std_error["nights"], "they drop out when each person is compared with themselves"
assert mixed.converged and abs(mixed.bse["nights"] / by_person.std_error["nights"] - 1) < 0.1, "Its standard error for the average slope matches the ones"
assert line_boot.interval().high["Intercept"] < 4.2, "its narrow interval lies far below that"
assert naive.interval().low["coffee"] > 0.3, "The interval is far from coffee's true effect of zero"
assert noisy[25] > noisy[100] > noisy[400], "and so the coverage *falls*"
assert abs(slope - 0.8) < 0.03, "The slope stays near 0.8"
assert abs(same - 0.63) < 0.03, "Most of the replicates are the very same number"
assert max_boot.interval().high < 1000, "this interval will never contain the truth"
assert (by_person.interval().method == "studentized").all(), "and computed studentized confidence intervals"
assert by_person.interval().low["nights"] > 0, "and rose by about"


def default(data, statistic, **options):
    return lib.bootstrap(data, statistic, n_resamples=499, rng=1, **options).interval().method


pair, halves = people[["coffee", "insomnia"]], (waits[:25], waits[25:])
assert {default(hours, "mean"), default(hours, "sd"), default(halves, "mean_difference"), default(halves, "cohens_d"), default(pair, "alpha")} == {"studentized"}, "Studentized, which allows for skew and a small sample"
assert lib.bootstrap_ols(formula, sleep, "r_squared", n_resamples=499, rng=1).interval().method == "studentized", "Cohen's *d*, alpha, coefficient or R²"
assert default(hours, "median") == "percentile", "Percentile, because BCa's jackknife works badly for it"
assert {default(pair, "correlation"), default(hours, np.mean)} == {"bca"}, "BCa, which needs no standard error"
assert default(treated, "mean") == "wilson" and default((treated, [0, 1] * 10), "mean_difference") == "newcombe", "Wilson or Newcombe, which work even with no events"
assert "expanded" in default(sleep.Reaction, "median", clusters=sleep.Subject), "a percentile or BCa interval is widened"
assert default(people.coffee, "mean", clusters=np.minimum(people.index, 40)) == "cr2", "A mean or coefficient from few or very unequal clusters"
paths = ["coffee ~ stress", "insomnia ~ coffee + stress"]
assert lib.mediation(paths, people, "stress", n_resamples=499, rng=1).interval().method.iloc[0] == "percentile", "Percentile, because BCa raises too many false alarms"
assert "expanded" in lib.mediation(paths, people.head(50), "stress", n_resamples=499, rng=1).interval().method.iloc[0], "as is an indirect effect's in a small sample"
odd = people.assign(small=1 * (people.index < 6), event=1 * (people.index % 100 == 0), half=people.index % 2)
assert lib.bootstrap_ols("coffee ~ small", odd, n_resamples=499, scheme="wild", rng=1).interval().method["small"] == "hc2", "rests on a very small group gets a *t* interval"
assert lib.bootstrap_ols("event ~ half", odd, n_resamples=499, scheme="wild", rng=1).interval().method["half"] == "newcombe", "rests on a few yes/no events gets a score interval"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: which of these can resampling mend? -->
#
# :::{exercise} Four worries
# :label: ex-limits-worries
# Each of these studies resampled its rows and reported a percentile interval. Which could be improved by a different bootstrap, and how?
#
# 1. Mean drinks per week, from 25 students, a few of whom drink heavily.
# 2. Mean mood, from 40 people who each answered 30 times.
# 3. The effect of meditation on well-being, among people who chose whether to meditate.
# 4. The slope of grades on a two-item measure of motivation.
# :::
#
# :::{solution} ex-limits-worries
# :class: dropdown
# The first needs a studentized interval, which will help but may still fall a little short, and the second should resample people. No bootstrap can help the other two. The third is open to confounding, because people who choose to meditate may differ in other ways, and in the fourth an unreliable predictor flattens the slope in every resample.
# :::
#
# :::{exercise} An impossible limit
# :label: ex-limits-basic
# A correlation is .90, and its percentile interval is [.72, .97]. Work out the basic interval by hand. What is wrong with it? Could BCa have the same fault?
# :::
#
# :::{solution} ex-limits-basic
# :class: dropdown
# The percentile interval reaches .07 above the estimate and .18 below it, so its mirror image runs from .83 to 1.08. But no correlation can exceed 1. BCa cannot make this mistake, because its limits come from among the replicates, and every replicate is a possible correlation.
# :::
#
# :::{exercise} BCa by hand
# :label: ex-limits-bca
# BCa's bias correction, $z_0$, is the share of replicates below the estimate, turned into a *z* score by `stats.norm.ppf`. For a mean, its acceleration, $a$, is the sample's skewness divided by $6\sqrt{n}$. With $z = \pm 1.96$, the two cut points are
#
# $$
# \Phi\!\left(z_0 + \frac{z_0 + z}{1 - a\,(z_0 + z)}\right)
# $$
#
# where $\Phi$ (`stats.norm.cdf`) turns a *z* score back into a share. Find the cut points for the mean of `hours`, and check your interval against `lib`'s. Why does BCa need plenty of resamples?
# :::
#
# :::{solution-start} ex-limits-bca
# :class: dropdown
# :::

# %%
z0 = stats.norm.ppf(np.mean(boot.replicates < boot.estimate))
a = stats.skew(hours) / (6 * np.sqrt(len(hours)))
z = np.array([-1.96, 1.96])
cuts = stats.norm.cdf(z0 + (z0 + z) / (1 - a * (z0 + z)))
print(f"Cut at {cuts[0]:.1%} and {cuts[1]:.1%}")
print("By hand:", np.quantile(boot.replicates, cuts).round(1))
print(boot.interval("bca"))

# %% [markdown]
# Both cut points have moved up from 2.5% and 97.5%, and the two intervals agree closely. The upper limit now rests on the highest few dozen of our 9,999 replicates, so with only a few hundred resamples it would depend on just one or two.
#
# :::{solution-end}
# :::
#
# :::{exercise} Controlling for a noisy measure
# :label: ex-limits-control
# Return to the simulated `people`, and add a questionnaire score that equals `stress` plus normal error with an SD of 1. Bootstrap coffee's coefficient twice, controlling first for true stress and then for the questionnaire. What would a researcher who had only the questionnaire conclude?
# :::
#
# :::{solution-start} ex-limits-control
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
people["questionnaire"] = people.stress + rng.normal(size=500)
controlled = {}
for control in "stress", "questionnaire":
    result = lib.bootstrap_ols(f"insomnia ~ coffee + {control}", people, rng=1)
    controlled[control] = result.summary().loc["coffee"]
    print(f"Controlling for {control}:")
    print(lib.apa.result(controlled[control]))

# %% [markdown]
# Controlling for true stress brings the coefficient close to zero. With the questionnaire, the interval still leaves out zero, and so she would conclude that coffee matters "over and above stress". She would be wrong, because a noisy control removes only part of the confounding.
#
# :::{solution-end}
# :::
#
# :::{exercise} Looks and teaching ratings
# :label: ex-limits-beauty
# In `teaching_ratings`, each row is a course, `eval` is its rating, `beauty` is a rating of the instructor's looks, and `prof` identifies the instructor. Regress `eval` on `beauty`, resampling first courses and then instructors, and check the second against CR2 errors. Explain the difference, and write a sentence for a results section.
# :::
#
# :::{solution-start} ex-limits-beauty
# :class: dropdown
# :::

# %%
courses = lib.load("teaching_ratings")
formula = "eval ~ beauty"
by_course = lib.bootstrap_ols(formula, courses, rng=1)
by_prof = lib.bootstrap_ols(formula, courses, clusters="prof", rng=1)
cr2 = lib.ols(formula, courses, clusters="prof")
both = pd.DataFrame({"Courses": by_course.std_error,
                     "Instructors": by_prof.std_error, "CR2": cr2.bse})
lib.apa.table(both, title="Standard errors", digits=3)

# %% [markdown]
# When we resample instructors, the slope's standard error grows by {eval}`f"{by_prof.std_error['beauty'] / by_course.std_error['beauty'] - 1:.0%}"`, and CR2 tells the same story. An instructor has the same beauty score in every course, so the evidence really comes from {eval}`courses.prof.nunique()` people, although there are {eval}`len(courses)` rows. You might write:
#
# "Instructors who were rated as better looking received higher course evaluations, {eval}`lib.apa.result(by_prof.summary().loc["beauty"])` (studentized interval from 9,999 resamples of instructors)."
#
# This claims only an association, because resampling instructors does nothing about possible confounders, such as age.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert np.allclose(np.quantile(boot.replicates, cuts), list(boot.interval("bca")), rtol=0.02), "the two intervals agree closely"
assert cuts[0] > 0.025, "Both cut points have moved up"
assert 0.995 < cuts[1] < 0.998, "rests on the highest few dozen of our 9,999 replicates"
assert abs(controlled["stress"]["estimate"]) < 0.13, "Controlling for true stress brings the coefficient close to zero"
assert controlled["questionnaire"]["low"] > 0.05, "With the questionnaire, the interval still leaves out zero"
assert controlled["questionnaire"]["estimate"] < naive.estimate["coffee"], "a noisy control removes only part of the confounding"
assert (courses.groupby("prof").beauty.nunique() == 1).all(), "An instructor has the same beauty score in every course"
assert by_prof.std_error["beauty"] > 1.5 * by_course.std_error["beauty"], "the slope's standard error grows by"
assert np.allclose(both.Instructors, both.CR2, rtol=0.1), "CR2 tells the same story"
assert by_prof.interval().low["beauty"] > 0, "rated as better looking received higher course evaluations"
assert by_prof.interval().method["beauty"] == "studentized", "studentized interval from 9,999 resamples of instructors"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - For the mean of a small, skewed sample, prefer the studentized interval.
# - Resample what was sampled, which often means people.
# - Rare events and few clusters need a formula.
# - A wrong model or a noisy measure is in every resample.
# -->
#
# The bootstrap's intervals differ most when samples are small and skewed. For a mean, the studentized interval comes closest to its promise, while BCa is the practical choice when there is no formula for a standard error. When the sample holds too little to resample, as with rare events or a handful of clusters, a formula does better than either.
#
# If your rows come in clusters, you can resample whole clusters, use cluster-robust errors or fit a multilevel model. A wrong model, a confounder and an unreliable measure are different, because every resample inherits them. So even when you have resampled well, a narrow interval says only that a study like yours would get a similar answer, and you still need to ask whether the study was designed to get the right one.
#
# ## Further reading
#
# {cite:t}`hesterberg2015` compares bootstrap intervals, and shows where the percentile interval falls short. {cite:t}`cameron2015` is a guide to inference with clustered data, including the problem of having few clusters. {cite:t}`westfall2016` show that controlling for an unreliable measure can produce many false positives, most of all in large samples.
#
# ## About the data
#
# {eval}`lib.source("repair_times")` {eval}`lib.source("sleepstudy")` {eval}`lib.source("teaching_ratings")` For the studies behind them, see {cite:t}`belenky2003` and {cite:t}`hamermesh2005`. All the other data in this chapter are simulated by the code that you see. {doc}`../book/datasets` describes every column.
