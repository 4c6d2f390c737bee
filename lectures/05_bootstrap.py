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
# # How sure is this estimate? The bootstrap
#
# <!-- slide: How far could this median be from the truth?
# - You have one sample of response times, with a long right tail.
# - The mean has a formula for its standard error, but the median has no simple one.
# - We will get a standard error from the sample itself.
# -->
#
# Imagine that you have timed a few hundred responses in an attention task. Most of them were quick and a few were very slow, so you sensibly report the median, and then a reviewer asks you for its confidence interval. You learned a formula for the standard error of a mean in your first statistics course, but nobody gave you one for a median, or for a standard deviation.
#
# You will not need one. In this chapter we will see how a short loop can find the standard error of almost any statistic, using nothing but the sample that you already have. The method is called the bootstrap, and by the end you will have written it yourself, checked that it works, and answered the reviewer.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to resample a data set by hand, turn the resamples into a standard error and a confidence interval, and check by simulation how often that interval is right. Allow about 70 minutes, and 45 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import lib

lib.use_style()

# %% [markdown]
# (sec-sampling-distribution)=
# ## What would happen if we ran the study again?
#
# <!-- slide: First try the method where we know the right answer
# - Pretend that the people in a large survey are a whole population.
# - A researcher asks 100 of them, and estimates their mean wage.
# - To see how far she tends to miss, we run her study 10,000 times.
# -->
#
# Before we trust a new method, it helps to try it somewhere that we already know the right answer. So let us pretend, for a while, that the people in one large Canadian survey are a whole population, and that we want to know their mean hourly wage. Because we have everyone, we can simply compute it. In the first line below, `.dropna()` leaves out those who did not report a wage, and `.to_numpy()` turns the column into a plain array of numbers.

# %%
population = lib.load("slid").wages.dropna().to_numpy()
truth = population.mean()
print(f"{len(population):,} people, mean wage ${truth:.2f}")

# %% [markdown]
# Now picture a researcher who cannot afford to ask all of these people, and so asks 100 of them, chosen at random. We can play her part with a random number generator, which we call `rng`. The 5 is its seed, and it is there so that your computer will make the same draws as ours did.

# %%
rng = np.random.default_rng(5)
sample = rng.choice(population, size=100)
print(f"Her sample's mean: ${sample.mean():.2f}")

# %% [markdown]
# Her estimate misses the truth by {eval}`f"${abs(sample.mean() - truth):.2f}"`, and if she had happened to ask a different 100 people she would have missed it by some other amount. What she would really like to know is how large such misses tend to be. We can find out for her by running her study 10,000 times. The next cell draws a table with one study of 100 people in each row, and `axis=1` asks for the mean along each row. (Python ignores the underscore in `10_000`, which is only there for our eyes.)

# %%
studies = rng.choice(population, size=(10_000, 100))
study_means = studies.mean(axis=1)
print(f"SD of the 10,000 means: ${study_means.std():.2f}")

# %% [markdown]
# <!-- slide: Repeating a study gives the sampling distribution, and its SD is the standard error -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-sampling-distribution", "caption": "Individual wages are skewed and widely spread. The means of samples of 100 form a narrow bell around the true mean. Note the two different scales."}, "image": {"alt": "Two histograms. Wages have a long right tail. Sample means are bell-shaped and centred on the true mean."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3))
left.hist(population, bins=40, color="0.6")
left.set(title="The population", xlabel="Hourly wage ($)", ylabel="People")
right.hist(study_means, bins=40, color="C2", alpha=0.7)
right.set(title="10,000 studies", xlabel="Mean of 100 wages ($)", ylabel="Studies")
for ax in left, right:
    ax.axvline(truth, color="black", label="True mean")
left.legend();

# %% [markdown]
# Compare the two panels of {numref}`fig-sampling-distribution`. Individual wages are spread very widely, but the studies' means gather in a narrow bell around the truth. That bell, which shows the values that an estimate would take over many repeats of a study, is called the **sampling distribution**. Its standard deviation, here {eval}`f"${study_means.std():.2f}"`, is the **standard error**, and you can think of it as the size of a typical miss.
#
# Our researcher would love to have that histogram, but she cannot repeat her study, because she has no population to draw from. What she does have is a random sample, and a random sample tends to look like the population that it came from. So she can let the sample stand in for the population, and draw new samples from *it*. This is the idea behind the **bootstrap**, and {numref}`fig-bootstrap-idea` sets it out.
#
# <!-- slide: The sample stands in for the population -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-bootstrap-idea", "caption": "We can draw from the population only once, but we can draw from our sample as often as we like. The way that the new estimates scatter around ours imitates the way that ours might miss the truth."}, "image": {"alt": "A diagram. An arrow leads from the population to our sample, and three arrows lead from our sample to three resamples, each with its own estimate."}}
top, ours = "Population\n(the truth)", "Our sample\n(our estimate)"
copies = {f"Resample {n}\n(a new estimate)": (x, 0) for x, n in enumerate([1, 2, "10,000"])}
lib.diagram({top: (1, 2), ours: (1, 1)} | copies, [(top, ours), *[(ours, c) for c in copies]]);

# %% [markdown]
# (sec-resampling-by-hand)=
# ## Resampling six people by hand
#
# <!-- slide: Start with six imaginary people, and their heights in inches -->
#
# It is easiest to see how this works in a sample so small that we can follow everyone by name. Here are six imaginary people, with their heights in inches.

# %%
people = lib.load("heights")
people

# %% [markdown]
# <!-- slide: A resample draws with replacement, so some people come twice and others not at all -->
#
# Suppose that we write the six names on slips of paper and put them in a hat. We draw a slip, note that person's height, and put the slip back, and we keep going until we have six heights. The result is called a **resample**. It has to be the same size as the original, because we want to learn how samples of six behave. And we have to put each slip back, which is called drawing *with replacement*, because otherwise we would get the same six people every time. In pandas, `.sample` does the drawing, and the `for` line repeats it four times.

# %%
for _ in range(4):
    resample = people.sample(n=6, replace=True, random_state=rng)
    print(f"mean {resample.height.mean():.1f}:", *resample.name)

# %% [markdown]
# Each line of output is one resample (the `*` hands the names to `print` one by one). Notice that some people turn up more than once while others are left out, and that this makes the mean move around its original value of {eval}`f"{people.height.mean():.1f}"`. We call each of these new means a **replicate**. Four replicates cannot tell us much, so let us collect 10,000. The loop below is the whole bootstrap: it draws a resample, computes the mean, and stores it in position `i` of an array that we made ready beforehand.
#
# <!-- slide: The bootstrap is a loop: draw a resample, compute its mean, and keep that replicate -->

# %%
heights = people.height.to_numpy()
replicates = np.empty(10_000)  # room for the results
for i in range(10_000):
    resample = rng.choice(heights, size=6, replace=True)
    replicates[i] = resample.mean()

# %% [markdown]
# <!-- slide: The SD of the replicates is the standard error, and their middle 95% is the percentile interval -->
#
# Taken together, the replicates form the **bootstrap distribution**, which is our imitation of the sampling distribution. We can therefore use its standard deviation as a standard error. We can also get a 95% confidence interval from it, by cutting 2.5% of the replicates off each end and keeping the range that is left. This is called the **percentile interval**.

# %%
low, high = np.percentile(replicates, [2.5, 97.5])
print(f"Bootstrap: SE {replicates.std():.2f}, interval {low:.1f} to {high:.1f}")

# %% [markdown]
# <!-- slide: For a mean, we can check the answer against t theory -->
#
# Since our statistic is a mean, we can check these numbers against the method that you already know, which uses the standard error $s/\sqrt{n}$ and a *t* distribution with $n - 1$ degrees of freedom. In SciPy, `stats.sem` gives that standard error, and `stats.t` builds the distribution, centred at `loc` and stretched by `scale`.

# %%
t_error = stats.sem(heights)
theory = stats.t(df=5, loc=heights.mean(), scale=t_error)
t_low, t_high = theory.interval(0.95)
print(f"t theory: SE {t_error:.2f}, interval {t_low:.1f} to {t_high:.1f}")

# %% [markdown]
# <!-- slide: With six people, the bootstrap is narrower than t theory -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-heights", "caption": "The means of 10,000 resamples of six heights, and the curve that *t* theory gives. Both are scaled to an area of 1. They share a centre, but the curve has longer tails."}, "image": {"alt": "A histogram of resampled mean heights under a bell curve. Both are centred near 69 inches, and the curve reaches further on both sides."}}
fig, ax = plt.subplots()
bins = np.arange(64, 74, 0.5) + 1 / 12  # three possible means in each bar
ax.hist(replicates, bins=bins, density=True, alpha=0.6, label="Bootstrap")
grid = np.linspace(63, 75, 200)
ax.plot(grid, theory.pdf(grid), color="C1", label="t theory")
ax.set(xlabel="Mean height (inches)", ylabel="Density")
ax.legend();

# %% [markdown]
# The two methods in {numref}`fig-heights` agree about the centre, but the bootstrap's interval is {eval}`f"{1 - (high - low) / (t_high - t_low):.0%}"` shorter. A shorter interval may sound like good news, but here it should worry us. Six people can say very little about how spread out a population is, and the long tails of the *t* distribution allow for that, whereas the bootstrap behaves as though these six had the spread exactly right. We will measure what this costs later in the chapter.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# You have scores from 40 participants. Which of these is a bootstrap resample?
#
# - The 40 scores, shuffled into a random order.
#   - Not quite. Shuffling keeps every score exactly once, so the mean would never change and we would learn nothing about how it varies.
# - Forty scores drawn from yours, putting each back before the next draw.
#   - Right. It is as large as your sample, and replacement lets some scores come twice while others are left out.
# - A thousand scores drawn from yours, putting each back before the next draw.
#   - Not quite. Means of 1,000 scores vary far less than means of 40, so the standard error would be much too small for the study that you ran.
# :::
#
# (sec-bootstrap-standard-error)=
# ## Does the bootstrap find the right standard error?
#
# <!-- slide: From one sample of 100 wages, `lib.bootstrap` comes close to the true standard error -->
#
# Let us go back to the researcher with her 100 wages, where we know what the answer should be. From now on we will let `lib.bootstrap` run the loop that you have just written. It needs the data, the name of the statistic and a seed, and it draws 9,999 resamples.

# %%
wage_boot = lib.bootstrap(sample, "mean", rng=1)
print(f"Standard error from one sample:     ${wage_boot.std_error:.2f}")
print(f"Standard error from 10,000 studies: ${study_means.std():.2f}")

# %% [markdown]
# <!-- slide: The bootstrap finds the spread, but it sits on the estimate -->
#
# From her one sample, she has come close to a number that took us 10,000 studies to find. You might wonder whether she was just lucky, so in {numref}`fig-stand-in` we give some other researchers samples of their own, of 25, 100 or 400 people. Compare the blue distribution of one researcher with that of another. Which changes more, its position or its width?

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-stand-in", "caption": "One researcher's bootstrap distribution (blue) over the true sampling distribution (green outline). Each researcher has a different random sample at each sample size."}}
sizes = [25, 100, 400]
true_means = {n: rng.choice(population, size=(10_000, n)).mean(axis=1) for n in sizes}
samples = {n: rng.choice(population, size=(8, n)) for n in sizes}


def draw(researcher, n):
    boot = lib.bootstrap(samples[n][researcher - 1], "mean", rng=researcher)
    fig, ax = plt.subplots(figsize=(5.6, 3.4))
    edges = np.linspace(9, 23, 113)
    for values, look in [
        (true_means[n], dict(color="C2", linewidth=1.5, label="Sampling distribution")),
        (boot.replicates, dict(color="C0", fill=True, alpha=0.5, label="Bootstrap")),
    ]:
        ax.stairs(np.histogram(values, edges, density=True)[0], edges, **look)
    ax.axvline(truth, color="black", label="True mean")
    ax.axvline(boot.estimate, color="C0", linestyle="--", label="Sample mean")
    ax.set(xlabel="Mean hourly wage ($)", ylabel="Density", xlim=(9, 23))
    fig.legend(loc="outside upper center", ncols=2)
    return (
        f"The sample mean is {boot.estimate:.2f} and the truth {truth:.2f}. The bootstrap's "
        f"standard error is {boot.std_error:.2f}; the true one is {true_means[n].std():.2f}."
    )


lib.explore(draw, {"Researcher": range(1, 9), "Sample size": sizes}, start=[1, 100])

# %% [markdown]
# You should find that the width is roughly right each time, and more dependably so in the larger samples, while the position wanders. That is because resamples come from the sample, and so their means gather around the *sample's* mean, wherever it happened to fall. The bootstrap can tell you how far from the truth you are likely to be, but it cannot tell you in which direction.
#
# <!-- slide: The replicates $\theta^*$ of an estimate $\hat\theta$ give its standard error and its bias -->
#
# You will meet these ideas in symbols when you read other books, where the estimate is written $\hat\theta$ ("theta hat") and its replicates $\theta^*$ ("theta star"):
#
# $$
# \begin{aligned}
# \text{standard error} &= \operatorname{SD}(\theta^*) \\
# \text{bias} &= \operatorname{mean}(\theta^*) - \hat\theta
# \end{aligned}
# $$
#
# The second line is new. Some statistics tend to come out too low or too high, and the average amount by which they do so is their **bias**. If the replicates run below the estimate from which they came, then estimates probably run below the truth as well. A mean has no such tendency, and indeed our researcher's estimated bias is only {eval}`f"{abs(wage_boot.bias) * 100:.1f}"` cents, which is just noise from the resampling.
#
# Estimating a bias does not remove it, and the bootstrap can only see the kind of bias that comes from the statistic. If she had surveyed only people with office jobs, then every resample would hold only people with office jobs, and nothing in the output would warn her.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# By bad luck, a sample's mean is well below the population's. Where will the bootstrap distribution of the mean be centred?
#
# - On the population's mean, because the resamples average out the bad luck.
#   - Not quite. The resamples never see the population. They are all drawn from the unlucky sample, so they inherit its bad luck.
# - About halfway between the two means.
#   - Not quite. Nothing pulls the replicates towards the truth, because nothing in the calculation knows where the truth is.
# - On the sample's mean.
#   - Right. The bootstrap describes how uncertain your estimate is, but it does not give you a better one.
# :::
#
# (sec-bootstrap-median)=
# ## An interval for a median, or for anything else
#
# We are now ready for the reviewer's question. Here are some {eval}`lib.source("response_times").label` response times, in milliseconds, which we will treat as though each came from a different person. `.agg` computes each of the summaries that we list.

# %%
times = lib.load("response_times").response
times.agg(["count", "mean", "median", "std"]).round(1)

# %% [markdown]
# <!-- slide: These {eval}`lib.source("response_times").label` response times have a long right tail -->

# %% mystnb={"figure": {"name": "fig-times", "caption": "The response times. The long tail of slow responses pulls the mean above the median."}, "image": {"alt": "A histogram of response times with a long right tail. The mean lies to the right of the median."}}
fig, ax = plt.subplots()
ax.hist(times, bins=30, color="0.6")
ax.axvline(times.median(), color="C0", label="Median")
ax.axvline(times.mean(), color="C1", linestyle="--", label="Mean")
ax.set(xlabel="Response time (ms)", ylabel="Responses")
ax.legend();

# %% [markdown]
# The long tail in {numref}`fig-times` pulls the mean {eval}`f"{times.mean() - times.median():.0f}"` ms above the median, which is why the median is the better description of a typical response. To get its interval, we change one word in the call that we used for the mean.
#
# <!-- slide: One call gives the median an interval -->

# %%
median_boot = lib.bootstrap(times, "median", rng=1)
median_boot.interval("percentile")


# %% [markdown]
# So we can tell the reviewer that population medians from about {eval}`f"{median_boot.interval('percentile').low:.0f}"` to {eval}`f"{median_boot.interval('percentile').high:.0f}"` ms are compatible with these data.
#
# <!-- slide: You can write a statistic of your own, such as the interquartile range (IQR) -->
#
# This was easy because nothing in the loop depends on which statistic we compute. In fact you can hand `lib.bootstrap` any function that takes a sample and returns a number. As an example, let us write one for the width of the middle half of the data, which is known as the **interquartile range** (IQR). The word `def` gives the function its name, and `return` says what it hands back.

# %%
def iqr(values):
    lower, upper = np.percentile(values, [25, 75])
    return upper - lower


# %% [markdown]
# Now we can bootstrap four statistics in the same way. We keep the results in a dictionary, which lets us look each one up by name. To plot them, `.items()` hands us each name with its result, and `zip` pairs those with the four panels.

# %%
boots = {
    "Mean": lib.bootstrap(times, "mean", rng=1),
    "Median": median_boot,
    "SD": lib.bootstrap(times, "sd", rng=1),
    "IQR": lib.bootstrap(times, iqr, rng=1),
}

# %% [markdown]
# <!-- slide: One recipe gives every statistic an interval (dashed) -->

# %% mystnb={"figure": {"name": "fig-four-statistics", "caption": "Bootstrap distributions of four statistics of the response times. The solid line is the estimate, and the dashed lines are the limits of the percentile interval."}, "image": {"alt": "Four histograms. Those of the mean and SD are smooth bells. That of the median is jagged, and that of the IQR is somewhat uneven."}}
fig, axes = plt.subplots(2, 2, figsize=(6.4, 4))
for ax, (name, boot) in zip(axes.flat, boots.items()):
    boot.plot(ax=ax, method="percentile")
    ax.set_xlabel(f"{name} (ms)")
    ax.get_legend().remove()

# %% [markdown]
# <!-- slide: The replicates centre near the estimate, and it is the estimate that you report -->
#
# To put numbers on {numref}`fig-four-statistics`, we go through the dictionary and list six numbers for each statistic. Each list starts as a column, so `.T` turns the table on its side.

# %%
rows = {}
for name, boot in boots.items():
    rows[name] = [boot.estimate, boot.replicates.mean(),
                  np.median(boot.replicates), boot.std_error,
                  *boot.interval("percentile")]
columns = ["Estimate", "Boot mean", "Boot median", "SE", "Low", "High"]
table = pd.DataFrame(rows, index=columns).T
lib.apa.table(table, digits=1)

# %% [markdown]
# Boot mean and Boot median are the mean and the median of each statistic's replicates. In every row they lie within half a standard error of the estimate, so any bias is smaller than the uncertainty. It is the estimate that you should report, since the replicates are there to describe it and not to replace it.
#
# You may have noticed that the mean's histogram is almost symmetric, even though the times themselves are skewed. Averaging {eval}`len(times)` values smooths out most of the skew, and for that reason the ordinary *t* interval for the mean, {eval}`lib.apa.interval(stats.ttest_1samp(times, 0).confidence_interval(), 0)`, is close to the bootstrap's.
#
# (sec-lumpy-median)=
# ### Why is the median's histogram so lumpy?
#
# The median of a resample has to be one of the original values, or halfway between two of them, and it is nearly always one of the few dozen that lie nearest the middle. A mean, on the other hand, can land almost anywhere. We can count the different values that each one took with `np.unique`.
#
# <!-- slide: A resampled median takes far fewer values than a mean -->

# %%
for name in "Mean", "Median":
    distinct = np.unique(boots[name].replicates.round(6))
    print(f"{name}: {len(distinct):,} different values in 9,999 resamples")

# %% [markdown]
# Wherever our sample happens to have several similar times, the median's histogram has a spike, and wherever it has a gap, the histogram has a hole. The lumps belong to this particular sample, so they are no sign of a mistake, and drawing more resamples will not smooth them away.
#
# (sec-scipy-bootstrap)=
# ### The same interval from SciPy
#
# :::{admonition} Without lib
# :class: without-lib
# You will not always have `lib` to hand, and SciPy can give you the same interval. Its function expects a collection of samples, so a single sample has to be wrapped as `(times,)`. You also need to ask for the percentile method, because SciPy would otherwise use one called BCa, which we will meet in {doc}`Chapter 7 <07_bootstrap_limits>`.
# :::

# %% tags=["without-lib"]
result = stats.bootstrap((times,), np.median, method="percentile", rng=1)
scipy_low, scipy_high = result.confidence_interval
print(f"95% interval: {scipy_low:.0f} to {scipy_high:.0f}")

# %% [markdown]
# SciPy draws its own resamples, so its limits need not match ours exactly. That raises the question of how much the limits depend on the luck of the draw.
#
# (sec-how-many-resamples)=
# ## How many resamples do I need?
#
# If you run the bootstrap again with another seed, the limits move a little. This wobble is called **Monte Carlo error**, and it is the only thing that more resamples can reduce. To see how large it is, we will bootstrap the mean with 40 different seeds, at each of three numbers of resamples. For each number we print the interval's average width and, as a measure of the wobble, the SD of its upper limit.
#
# <!-- slide: More resamples steady the interval, but do not shorten it -->

# %%
widths = []
for count in 399, 1999, 9999:
    lows, highs = np.empty(40), np.empty(40)
    for seed in range(40):
        boot = lib.bootstrap(times, "mean", n_resamples=count, rng=seed)
        lows[seed], highs[seed] = boot.interval("percentile")
    widths.append(np.mean(highs - lows))
    print(f"{count:>4} resamples: width {widths[-1]:.0f} ms, "
          f"upper limit wobbles by {highs.std():.1f} ms")


# %% [markdown]
# With 9,999 resamples, which is the default, the limit wobbles by only about a millisecond. But look at the width, which hardly changes from one line to the next. The width reflects how many people you tested, and drawing more resamples does not add anyone to your study.
#
# If 9,999 seems an odd choice, it is because sorted replicates cut the number line into one more piece than there are replicates. With 10,000 pieces, the 250th replicate from each end leaves exactly 2.5% outside.
#
# (sec-coverage)=
# ## How often is the interval right?
#
# <!-- slide: Coverage is the share of studies whose interval holds the truth -->
#
# When we call something a 95% interval, we are promising that over many studies, 95% of such intervals would contain the truth. The share that really do is called the method's **coverage**, and because we have a known population of wages, we can count it. The function below runs one whole study, from drawing the people to checking whether their interval holds the true mean.

# %%
def one_study(n):
    wages = rng.choice(population, size=n)
    boot = lib.bootstrap(wages, "mean", n_resamples=999, rng=rng)
    low, high = boot.interval("percentile")
    return {"low": low, "high": high, "hit": low <= truth <= high}


# %% [markdown]
# We will run it 1,000 times with samples of 100, and another 1,000 times with samples of six. The square brackets gather the results of all those runs into a list. Since Python counts `True` as 1 and `False` as 0, the mean of the column `hit` is the share of intervals that held the truth.

# %%
large = pd.DataFrame([one_study(100) for _ in range(1000)])
small = pd.DataFrame([one_study(6) for _ in range(1000)])
print(f"Coverage with samples of 100: {large.hit.mean():.1%}")
print(f"Coverage with samples of 6:   {small.hit.mean():.1%}")

# %% [markdown]
# <!-- slide: The 95% interval holds the truth in {eval}`f"{large.hit.mean():.0%}"` of studies of 100, but {eval}`f"{small.hit.mean():.0%}"` of studies of six -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-coverage", "caption": "The first 60 simulated studies at each sample size. Each horizontal line is one study's interval. The thick orange ones miss the true mean, which is the black line."}, "image": {"alt": "Two stacks of intervals. With samples of 100 they are short and few miss the true mean. With samples of 6 they are long and many miss."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 4), sharex=True, sharey=True)
for ax, n, shown in zip(axes, [100, 6], [large.head(60), small.head(60)]):
    ax.hlines(range(1, 61), shown.low, shown.high,
              colors=np.where(shown.hit, "C0", "C1"),
              linewidths=np.where(shown.hit, 1, 2.5))
    ax.axvline(truth, color="black")
    ax.set(title=f"Samples of {n}", xlabel="Mean hourly wage ($)")
axes[0].set_ylabel("Study");

# %% [markdown]
# With 100 people the coverage is {eval}`f"{large.hit.mean():.0%}"`, which is close to the promise, given that a count over 1,000 studies is itself uncertain by a point or two. With six people it falls to {eval}`f"{small.hit.mean():.0%}"`, and this is the cost of the short interval that worried us earlier. Most of the misses in {numref}`fig-coverage` lie below the truth, because a sample of six often contains no high earner, and then none of its resamples can contain one either.
#
# So the bootstrap is not a cure for a small sample, since it relies on the sample being large enough to resemble its population. There are better intervals than the percentile, which make up much of the shortfall, and `.interval()` with nothing in the brackets will choose one for you. {doc}`Chapter 7 <07_bootstrap_limits>` explains how they work.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In a simulation with samples of eight, a 95% percentile interval holds the truth in 86% of studies. What would do most to bring that closer to 95%?
#
# - Simulating more studies.
#   - Not quite. That would measure the coverage more precisely, but it would still be about 86%.
# - Testing more people in each study.
#   - Right. Larger samples look more like their population, and the bootstrap depends on that resemblance.
# - Drawing more resamples in each study.
#   - Not quite. The limits would wobble less from seed to seed, but the intervals would still be too short.
# :::
#
# <!-- slide: Regression assumes normal errors, not normal variables
# - A skewed predictor or outcome breaks no assumption by itself.
# - Look at the residuals.
# - Bootstrap when they are far from normal, or when there is no formula.
# -->
#
# :::{admonition} Do skewed variables mean that I have to bootstrap?
# :class: warning
# Not by themselves. The usual tests in a regression assume that the *errors*, meaning the scatter around the line, are normally distributed, and they assume nothing of the kind about the variables. A skewed predictor can produce a skewed outcome while the errors are perfectly normal, as you can see for yourself in {ref}`ex-normal-errors`. So look at the residuals before you decide.
# :::
#
# (sec-reporting-bootstrap)=
# ## Writing it up
#
# A reader who wants to repeat your analysis needs to know what you resampled, how many times, and which kind of interval you used. Keep the seed in your script too, so that you can get the very same numbers again.
#
# <!-- slide: Report the estimate, the interval and how you got it -->
#
# :::{admonition} A results paragraph
# :class: report
# Response times (*N* = {eval}`len(times)`) were positively skewed (skewness = {eval}`lib.apa.number(times.skew())`), so we summarised them by the median and interquartile range. Confidence intervals are percentile bootstrap intervals from 9,999 resamples of the responses. The median was {eval}`f"{median_boot.estimate:.0f}"` ms, 95% CI {eval}`lib.apa.interval(median_boot.interval("percentile"), 0)`, and the interquartile range was {eval}`f"{boots['IQR'].estimate:.0f}"` ms, 95% CI {eval}`lib.apa.interval(boots["IQR"].interval("percentile"), 0)`.
# :::

# %% tags=["claims"]
assert high - low < t_high - t_low, "With six people, the bootstrap is narrower than t theory"
assert abs(wage_boot.std_error / study_means.std() - 1) < 0.2, "she has come close to a number that took us 10,000 studies"
assert abs(wage_boot.bias) < 3 * wage_boot.std_error / np.sqrt(9999), "which is just noise from the resampling"
assert times.mean() > times.median(), "The long tail of slow responses pulls the mean above the median"
assert times.skew() > 1, "response times have a long right tail"
assert (np.ptp(table.iloc[:, :3].to_numpy(), axis=1) < table.SE / 2).all(), "they lie within half a standard error of the estimate"
assert abs(stats.skew(boots["Mean"].replicates)) < 0.25, "the mean's histogram is almost symmetric"
assert np.allclose(stats.ttest_1samp(times, 0).confidence_interval(), table.loc["Mean", ["Low", "High"]], atol=6), "is close to the bootstrap's"
assert 0.5 < highs.std() < 1.5, "the limit wobbles by only about a millisecond"
assert np.ptp(widths) < 3, "the width, which hardly changes from one line to the next"
assert np.allclose(list(boots["Mean"].interval("percentile")), np.sort(boots["Mean"].replicates)[[249, -250]]), "the 250th replicate from each end leaves exactly 2.5% outside"
assert np.allclose([scipy_low, scipy_high], list(median_boot.interval("percentile")), atol=6), "SciPy can give you the same interval"
assert large.hit.mean() > 0.925, "which is close to the promise"
assert small.hit.mean() < 0.88, "With six people it falls to"
assert (small.high < truth).sum() > (small.low > truth).sum(), "lie below the truth, because a sample of six"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: would a million resamples help? -->
#
# :::{exercise} A million resamples
# :label: ex-million
# A colleague has 12 participants and a wide interval. He plans to raise the number of resamples from 10,000 to a million "to get more power". What will happen to his interval, and what should he do?
# :::
#
# :::{solution} ex-million
# :class: dropdown
# Almost nothing will happen. His limits will change less from seed to seed, but the width of the interval reflects how much samples of 12 vary, and that stays the same. What he needs is more participants, and it will take about four times as many to halve the width.
# :::
#
# :::{exercise} Who gets left out?
# :label: ex-left-out
# What share of the original cases is missing from a typical resample? Guess first. Then resample the numbers 0 to 199 a thousand times, and count the different values in each with `np.unique`.
# :::
#
# :::{solution-start} ex-left-out
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
seen = [len(np.unique(rng.choice(200, size=200))) for _ in range(1000)]
print(f"Left out: {1 - np.mean(seen) / 200:.1%}")

# %% [markdown]
# A little over a third of the cases are missing. To see why, notice that each case escapes one draw with probability $199/200$, so it escapes all 200 with probability $(199/200)^{200}$, which is {eval}`f"{(199 / 200) ** 200:.1%}"`.
#
# :::{solution-end}
# :::
#
# :::{exercise} Skewed variables, normal errors
# :label: ex-normal-errors
# Simulate 500 values of a skewed predictor with `rng.exponential(size=500)`. Make an outcome that is three times the predictor plus standard normal noise, and fit the regression with `lib.ols`. Compare the skewness of the predictor, the outcome and the residuals.
# :::
#
# :::{solution-start} ex-normal-errors
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
simulated = pd.DataFrame({"x": rng.exponential(size=500)})
simulated["y"] = 3 * simulated.x + rng.normal(size=500)
simulated["residual"] = lib.ols("y ~ x", simulated).resid
simulated.skew().round(2)


# %% [markdown]
# Both variables are strongly skewed, yet the residuals have a skewness near zero. This model meets every assumption of ordinary regression.
#
# :::{solution-end}
# :::
#
# :::{exercise} A typical salary
# :label: ex-salaries
# Load `salaries`, the pay of professors at one college, and treat them as a random sample of the professors that such a college might employ. Estimate the median salary and the 90th percentile, each with a percentile interval. Which is less certain, and why? Write one sentence for a results section.
# :::
#
# :::{solution-start} ex-salaries
# :class: dropdown
# :::

# %%
def top_tenth(values):
    return np.percentile(values, 90)


salary = lib.load("salaries").salary
middle = lib.bootstrap(salary, "median", rng=1)
top = lib.bootstrap(salary, top_tenth, rng=1)
print("Median:         ", middle.interval("percentile"))
print("90th percentile:", top.interval("percentile"))

# %% [markdown]
# The 90th percentile is the less certain, because salaries are spread thinly in the upper tail, so that moving a few places along the sorted list changes the value a lot. You might write:
#
# "The median salary was {eval}`f"${middle.estimate:,.0f}"`, 95% CI {eval}`lib.apa.interval(middle.interval("percentile"), 0)`, and the 90th percentile was {eval}`f"${top.estimate:,.0f}"`, 95% CI {eval}`lib.apa.interval(top.interval("percentile"), 0)` (percentile bootstrap, 9,999 resamples)."
#
# These intervals treat the professors as independent draws. They cannot show how much colleges differ from one another, because the sample holds only one.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert 1 / 3 < 1 - np.mean(seen) / 200 < 0.4, "A little over a third of the cases are missing"
assert simulated.skew()[["x", "y"]].min() > 1, "Both variables are strongly skewed"
assert abs(simulated.residual.skew()) < 0.25, "the residuals have a skewness near zero"
assert top.std_error > middle.std_error, "The 90th percentile is the less certain"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Resample with replacement, at the sample's own size.
# - The replicates give a standard error and an interval for almost any statistic.
# - They centre on the estimate, not on the truth.
# - More resamples are not more data.
# -->
#
# We cannot repeat a study thousands of times, but we can let our sample stand in for the population and resample it. Each time, we draw as many cases as we have, with replacement, and compute our statistic. The standard deviation of the replicates then estimates the standard error, and their middle 95% gives the percentile interval, whether the statistic is a mean, a median or a function of your own.
#
# Because the replicates gather around your estimate and not around the truth, they tell you how uncertain the estimate is without making it any better. About 10,000 of them are enough. With only a handful of cases the percentile interval is too short, however many resamples you draw. In the next chapter we will put the same loop to work on regressions and on differences between groups.
#
# ## Further reading
#
# The bootstrap was introduced by {cite:t}`efron1979`, and {cite:t}`efron1993` wrote the standard book on it. {cite:t}`hesterberg2015` explains how bootstrap methods work and when they fail, and shows that the percentile interval is less accurate than the *t* interval in small samples. {cite:t}`rousselet2019` is a tutorial with many figures and code in R. It takes on two myths: that the bootstrap makes no assumptions, and that it is robust by itself.
#
# ## About the data
#
# {eval}`lib.source("slid")` {eval}`lib.source("heights")` {eval}`lib.source("response_times")` {eval}`lib.source("salaries")` The wages and the salaries both accompany {cite:t}`fox2019`. {doc}`../book/datasets` describes every column.
