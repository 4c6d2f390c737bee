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
# # Should every case count the same? Weighted least squares
#
# <!-- slide: Should every case count the same?
# - Calm people all report much the same number of problems.
# - The least calm differ widely from one another.
# - Ordinary regression trusts every case equally.
# -->
#
# Imagine that you want to know whether calmer people run into fewer problems in a day. You collect some ratings and fit a line, and then you notice something odd in the plot. The calm people all report much the same number of problems, while the least calm report anything from a few to a great many. You remember that regression assumes equal scatter everywhere, and you begin to wonder whether you can trust your result.
#
# In this chapter we will find out what unequal scatter does to a regression, and meet two ways of dealing with it. One corrects the standard errors and leaves the line alone. The other listens more closely to the cases that vary least, and can give you a better line from the same data.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to spot unequal variance, fit a weighted regression by hand, choose between weights and robust standard errors, and check a model for influential cases. Allow about 80 minutes, and 45 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import het_breuschpagan

import lib

lib.use_style()

# %% [markdown]
# (sec-unequal-variance)=
# ## What does unequal variance look like?
#
# We will work with {eval}`lib.source("calm").label` data on {eval}`len(lib.load("calm"))` people, each of whom has a score for calm and a count of problems. Let us begin with the regression that you already know, whose full name is **ordinary least squares**, or OLS.
#
# <!-- slide: Ordinary least squares (OLS) gives no hint of trouble -->

# %%
data = lib.load("calm")
formula = "problems ~ calm"
ols = lib.ols(formula, data)
lib.apa.table(ols, digits=3)

# %% [markdown]
# Each extra point of calm goes with about one problem fewer, and the standard error of that slope is {eval}`f"{ols.bse['calm']:.3f}"`. Nothing in the table hints at trouble, which is why it is always worth drawing a plot.
#
# <!-- slide: In these {eval}`lib.source("calm").label` data, the scatter shrinks as calm rises -->
#
# Because counts are whole numbers, many of the dots would hide one another, so we give each a small random nudge up or down. This is called **jitter**, and it is used only in the picture. In the code, `plt.subplots` makes two panels side by side.

# %% mystnb={"figure": {"name": "fig-wls-fan", "caption": "Problems against calm, with jitter, and the residuals from the OLS line. The residuals fall in slanting stripes only because the counts are whole numbers."}, "image": {"alt": "Two scatterplots. Problems fall as calm rises. The residuals form a funnel, wide at low calm and narrow at high calm."}}
rng = np.random.default_rng(4)
jittered = data.problems + rng.uniform(-0.15, 0.15, len(data))
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3))
left.scatter(data.calm, jittered, color="0.4", alpha=0.5)
left.plot(data.calm, ols.fittedvalues)
left.set(xlabel="Calm (scale points)", ylabel="Problems (count)")
right.scatter(data.calm, ols.resid, color="0.4", alpha=0.5)
right.axhline(0)
right.set(xlabel="Calm (scale points)", ylabel="Residual (problems)");

# %% [markdown]
# Pick a value of calm in {numref}`fig-wls-fan`, and look at how far the dots spread up and down there. The variance among people who share the same predictor values is called the **conditional variance**. The usual standard errors assume that it is the same everywhere, which is known as **homoscedasticity**, from the Greek for "same scatter". Our residuals form a funnel instead, so we have **heteroscedasticity**.
#
# <!-- slide: The Breusch-Pagan test also finds heteroscedasticity -->
#
# If a reviewer asks for a test, the usual one is the **Breusch-Pagan test**, which asks whether the predictors can predict the squared residuals. It needs the residuals and the table of predictors, which statsmodels calls `exog`, and `[:2]` keeps the first two numbers that it returns.

# %%
statistic, p_value = het_breuschpagan(ols.resid, ols.model.exog)[:2]
print(f"Chi-square(1) = {statistic:.2f}, p {lib.apa.p(p_value)}")

# %% [markdown]
# The small *p*-value agrees with what we saw. Still, the plot is the better guide, because the test can miss a serious funnel in a small sample and flag a harmless one in a large sample.
#
# <!-- slide: Unequal variance does not bias the OLS slope
# - The slope is still right on average.
# - Its usual standard error can be too small or too large.
# - Another method could estimate it more precisely.
# -->
#
# So what harm does a funnel do? If the mean really follows a line, then errors above and below it still cancel out in the long run. The OLS slope therefore remains **unbiased**, which means that it is right on average over many studies. However, its usual standard error can be too small or too large, and the *p*-value and interval go wrong with it. OLS also loses **efficiency**, meaning that another method could get closer to the truth with the same data.
#
# (sec-wls-weights)=
# ## Giving more weight to precise cases
#
# Suppose that you weighed yourself on two sets of scales, one steady and one wobbly. You would not simply average the two readings, because you would trust the steady scales more. We can treat our participants in the same way, since a calm person tells us quite precisely where the line should be, and one of the least calm tells us only roughly.
#
# OLS chooses the line that makes the sum of the squared residuals as small as possible. **Weighted least squares**, or WLS, does the same after multiplying each squared residual by a weight, $w_i$:
#
# <!-- slide: WLS makes a miss cost more where the data are precise -->
#
# $$
# \begin{aligned}
# \text{OLS:} &\quad \sum_i (y_i - \hat y_i)^2 \\
# \text{WLS:} &\quad \sum_i w_i \, (y_i - \hat y_i)^2
# \end{aligned}
# $$
#
# <!-- slide: The best weight is one over the variance
# - $w_i = 1/\sigma_i^2$, where $\sigma_i$ is the SD of cases like this one.
# - Only the ratios between the weights matter.
# - With equal weights, WLS is OLS.
# -->
#
# The little $i$ numbers the cases, and $\sum_i$ means "add up over all of them". Missing a heavily weighted case is now costly, so the line will pass closer to it. The best weight turns out to be one over the case's conditional variance, $w_i = 1/\sigma_i^2$, where $\sigma_i$ ("sigma") is its SD. Only the ratios between the weights matter, and if they are all equal we are back to OLS.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# People like Ana scatter around the line with an SD of 1, and people like Ben with an SD of 2. How should their weights compare?
#
# - Ben should get more, since his scores are harder to fit.
#   - Not quite. His score says less about where the line is, so chasing it would make the line less steady.
# - Ana should get twice as much as Ben.
#   - Not quite. That would be one over the SD, but the weight is one over the variance, which is the SD squared.
# - Ana should get four times as much as Ben.
#   - Right. Her variance is 1 and his is 4, so she tells us as much as four people like him.
# :::
#
# (sec-wls-by-hand)=
# ## Weighted least squares by hand
#
# The difficulty is that nobody tells us the variances, so we have to estimate them from the data. A well-known recipe for doing so, which we will call the simple recipe, has the five steps in {numref}`fig-wls-recipe`. It has a weak spot, and we will understand the repair much better if we follow it once as it stands.
#
# <!-- slide: The simple recipe estimates weights from residuals -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-wls-recipe", "caption": "Estimating weights takes three regressions. The first supplies residuals, the second turns them into variances, and the third uses the weights."}, "image": {"alt": "A diagram of five boxes joined by arrows. Fit by OLS, square the residuals, regress the squares on the predictor, invert the fitted variances, and refit with the weights."}}
steps = ["1. Fit\nby OLS", "2. Square the\nresiduals", "3. Regress the\nsquares on x",
         "4. Invert the\nfitted variances", "5. Refit with\nthese weights"]
places = [(0, 1), (1, 1), (2, 1), (2, 0), (0.6, 0)]
lib.diagram(dict(zip(steps, places)), list(zip(steps, steps[1:])));

# %% [markdown]
# <!-- slide: Start from each case's OLS residual -->
#
# We have already taken the first step. To see its result for each person we can use `lib.augment`, which makes a table with a row for every case. Here are five of its columns for the first few people.

# %%
cases = lib.augment(ols)
shown = ["calm", "problems", "fitted", "residual", "leverage"]
lib.apa.table(cases[shown].head())

# %% [markdown]
# The residual is the observed count minus the fitted one. The last column, **leverage**, measures how unusual a person's predictors are, and so how hard that person could pull on the line. We will need it later.
#
# A variance is an average squared error, so in the second step we square each residual, to get a very rough estimate of that person's variance. It is too rough to use by itself, because someone from the noisy end can land on the line by luck. So in the third step we smooth the squares by regressing them on calm, and take the fitted values as our variances.
#
# <!-- slide: Square the residuals, and fit a line to estimate the variances -->

# %%
cases["squared"] = cases.residual**2
variance_fit = lib.ols("squared ~ calm", cases)
cases["variance"] = variance_fit.fittedvalues
start, change = variance_fit.params
print(f"Variance {start:.2f} at a calm of 0, changing by {change:.2f} a point")

# %% [markdown]
# <!-- slide: Invert the fitted variances, then refit -->
#
# The estimated variance falls as calm rises, just as the funnel suggested. In the fourth step we take one over each variance, and since a weight cannot be negative, the recipe drops any minus sign with `abs`. In the fifth we hand these weights to `smf.wls`, the weighted regression in statsmodels.

# %%
cases["weight"] = 1 / abs(cases.variance)
simple = smf.wls(formula, cases, weights=cases.weight).fit()
lib.apa.table(simple, digits=3)

# %% [markdown]
# You can read this table like any other. The slope has moved from {eval}`lib.apa.number(ols.params["calm"], 3)` to {eval}`lib.apa.number(simple.params["calm"], 3)`, and its standard error has dropped from {eval}`f"{ols.bse['calm']:.3f}"` to {eval}`f"{simple.bse['calm']:.3f}"`, which looks like a success. Before we celebrate, though, let us see who was given the weight.
#
# <!-- slide: One person holds {eval}`f"{cases.weight.max() / cases.weight.sum():.0%}"` of all the weight -->

# %% mystnb={"figure": {"name": "fig-wls-lines", "caption": "The OLS line and the line from the simple recipe. The area of each circle shows that person's share of the weight, and the circles are jittered."}, "image": {"alt": "Two falling lines, the weighted one a little flatter. Most cases are tiny dots, and one case at high calm is a large circle."}}
share = cases.weight / cases.weight.sum()
ends = pd.DataFrame({"calm": [data.calm.min(), data.calm.max()]})
fig, ax = plt.subplots()
ax.scatter(data.calm, jittered, s=2500 * share, color="0.3", alpha=0.45)
ax.plot(ends.calm, ols.predict(ends), label="OLS")
ax.plot(ends.calm, simple.predict(ends), "--", label="WLS, simple recipe")
ax.set(xlabel="Calm (scale points)", ylabel="Problems (count)", ylim=(0.8, 7.5))
ax.legend();

# %% [markdown]
# The weighted line in {numref}`fig-wls-lines` is a little flatter, because it keeps close to the calmest people. But look at the largest circle. That one person, out of {eval}`len(cases)`, holds {eval}`f"{share.max():.0%}"` of all the weight, because their estimated variance is almost zero and one over almost zero is enormous.
#
# (sec-negative-variances)=
# ## Where the simple recipe goes wrong
#
# The trouble began in the third step. A falling straight line has to reach zero somewhere, and beyond that point it predicts a negative variance, which is impossible. Ours reaches zero at a calm score of {eval}`f"{-start / change:.2f}"`, {eval}`f"and gives a negative variance to {(cases.variance < 0).sum()} of our participants" if cases.variance.min() < 0 else "just beyond the calmest person"`. To see whether we were merely unlucky, we can make up 1,000 samples shaped like ours and count how often the line gives someone a negative variance. In the code, `np.repeat` repeats each value 20 times, to make four groups of 20 people.
#
# <!-- slide: A line through squared residuals often goes negative -->

# %%
sd = np.repeat([1, 0.7, 0.5, 0.2], 20)
negative = []
for _ in range(1000):
    x = rng.normal(np.repeat([1, 2, 3, 4], 20), 0.2)
    study = pd.DataFrame({"x": x, "y": np.round(6 - x + rng.normal(0, sd))})
    study["squared"] = lib.ols("y ~ x", study).resid ** 2
    negative.append(lib.ols("squared ~ x", study).fittedvalues.min() < 0)
print(f"Samples with a negative variance: {np.mean(negative):.0%}")

# %% [markdown]
# It happens in most of them. Taking the absolute value hides these impossible variances from us, but whoever happens to sit nearest the crossing still gets a huge weight that they have done nothing to deserve.
#
# (sec-two-repairs)=
# ## Two repairs
#
# We can improve matters in two ways, by estimating the weights more sensibly and by using a standard error that does not depend on their being right.
#
# (sec-log-variance)=
# ### Model the logarithm of the variance
#
# To keep the variances above zero, we can fit our line to the *logarithms* of the squared residuals, and then undo the logarithm with `np.exp`, whose result is always positive. Each point of calm then multiplies the variance by the same fraction, so that it can go on shrinking without ever reaching zero. We need one precaution, since a residual near zero has a hugely negative logarithm, and so `clip` first raises any tiny squares to 1% of their mean.

# %%
floor = 0.01 * cases.squared.mean()
cases["logged"] = np.log(cases.squared.clip(lower=floor))
log_fit = lib.ols("logged ~ calm", cases)
cases["log_weight"] = 1 / np.exp(log_fit.fittedvalues)

# %% [markdown]
# <!-- slide: A model for the log variance keeps the weights moderate -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-wls-weights", "caption": "Left, the squared residuals and two models of the variance. The log model's curve is rescaled to the same average, which does not affect the fit. Right, each person's share of the weight, on a scale where each step is tenfold."}, "image": {"alt": "The straight line through the squared residuals runs down to zero, while the log model's curve flattens above zero. The straight line's weights shoot up at high calm, while the log model's rise steadily."}}
ordered = cases.sort_values("calm")
curve = 1 / ordered.log_weight
log_share = ordered.log_weight / ordered.log_weight.sum()
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.2))
left.plot(ordered.calm, ordered.squared, "o", color="0.6", alpha=0.5)
left.axhline(0, color="black", linewidth=0.8)
left.plot(ordered.calm, ordered.variance, "--", color="C1", label="Straight line")
left.plot(ordered.calm, curve * cases.squared.mean() / curve.mean(), color="C2", label="Log model")
left.set(xlabel="Calm (scale points)", ylabel="Squared residual")
left.legend(handlelength=1.2, handletextpad=0.4, borderaxespad=0)
right.plot(cases.calm, 100 * share, "x", color="C1", label="Straight line")
right.plot(ordered.calm, 100 * log_share, ".", color="C2", label="Log model")
right.set(xlabel="Calm (scale points)", ylabel="Share of the weight (%)", yscale="log")
right.set_yticks([0.1, 1, 10, 100], ["0.1", "1", "10", "100"])
right.legend(loc="upper left");

# %% [markdown]
# In the left panel of {numref}`fig-wls-weights`, the new curve levels off where the straight line runs into zero. The right panel shows what this does to the weights. Calm people still count for more, but the heaviest of them now holds only {eval}`f"{log_share.max():.1%}"` of the total.
#
# (sec-hc3)=
# ### Use a standard error that allows unequal variance
#
# The second repair works with or without weights. The usual formula, which gives the **classical standard error**, pools all the residuals into a single variance. A **robust standard error** uses each case's own residual instead. You will never have to compute one yourself, but with a single predictor the version called **HC3** takes only three lines.
#
# <!-- slide: HC3 standard errors use each case's own residual -->

# %%
distance = cases.calm - cases.calm.mean()
pull = distance * cases.residual / (1 - cases.leverage)
hc3 = np.sqrt((pull**2).sum()) / (distance**2).sum()

robust = lib.ols(formula, data, cov_type="HC3")
print(f"By hand {hc3:.4f}, from lib {robust.bse['calm']:.4f}")

# %% [markdown]
# Think of the line as a see-saw. A residual tilts it most when it lies far from the middle, so we multiply each one by its distance from the mean. We also divide by one minus the leverage, because a case that has pulled the line towards itself has made its own residual look too small. The last step combines these pulls into one standard error. Asking `lib.ols` for `"HC3"` gives the same answer, which it stores in `bse`.
#
# Here the result is hardly different from the classical {eval}`f"{ols.bse['calm']:.4f}"`, because one end of the see-saw is noisy and the other is quiet, and the two nearly cancel. You cannot count on that, as we saw in {ref}`the replication of the last chapter <sec-power-which-test>`, and as {ref}`ex-wls-groups` will show you again.
#
# (sec-lib-wls)=
# ### Both repairs in one call
#
# From now on we will use `lib.wls`, which finds the log model's weights and then uses HC3 in case they are not quite right.
#
# <!-- slide: lib.wls combines log-variance weights with HC3 -->

# %%
wls = lib.wls(formula, data)
lib.apa.table(wls, digits=3)

# %% [markdown]
# :::{admonition} Without lib
# :class: without-lib
# Here is the whole method in statsmodels. Give `smf.wls` one over the *variance*, and take care not to give it one over the SD. Adding `use_t=True` makes it use the *t* distribution with HC3, as `lib` does.
# :::

# %% tags=["without-lib"]
squares = smf.ols(formula, data).fit().resid ** 2
data["logged"] = np.log(squares.clip(lower=0.01 * squares.mean()))
variances = np.exp(smf.ols("logged ~ calm", data).fit().fittedvalues)
by_smf = smf.wls(formula, data, weights=1 / variances).fit(
    cov_type="HC3", use_t=True)
print(f"Slope {by_smf.params['calm']:.3f}, SE {by_smf.bse['calm']:.3f}")


# %% [markdown]
# Our standard error is now {eval}`f"{wls.bse['calm']:.3f}"`, which is smaller than the one from OLS but larger than the simple recipe's {eval}`f"{simple.bse['calm']:.3f}"`. You might reasonably ask whether the simple recipe was better after all.
#
# (sec-wls-simulation)=
# ## Which method can we believe?
#
# <!-- slide: Check each method against a known truth
# - Simulate 1,000 studies with a funnel and a true slope of −1.
# - Real SE: how much the slope varies from study to study.
# - Reported SE: what the output claims, on average.
# - Coverage: the share of 95% intervals that hold the truth.
# -->
#
# One sample cannot tell us, because a reported standard error is only a claim about how much the slope would vary from study to study. We can check that claim by simulating many studies. In each of ours there are 80 people and the true slope is −1. The SD of the errors falls steadily with calm, and `ratio` says how many times larger it is at one end than at the other. As in real life, neither of our variance models is exactly right for this world.

# %%
def funnel(ratio):
    calm = np.linspace(1, 4, 80)  # 80 evenly spaced values
    sd = np.linspace(ratio, 1, 80)
    sd = 0.7 * sd / np.sqrt(np.mean(sd**2))  # the same average variance always
    return pd.DataFrame({"calm": calm, "problems": rng.normal(6 - calm, sd)})


# %% [markdown]
# We will analyse each of 1,000 studies in four ways, and note the slope, its standard error, and whether its 95% interval holds the truth. Asking `lib.wls` for `"squared"` and `"nonrobust"` gives the simple recipe with classical errors.

# %%
rows = []
for _ in range(1000):
    study = funnel(5)
    fits = {"OLS, classical": lib.ols(formula, study),
            "OLS, HC3": lib.ols(formula, study, cov_type="HC3"),
            "Simple recipe": lib.wls(formula, study, "squared", "nonrobust"),
            "Log model, HC3": lib.wls(formula, study)}
    for method, fit in fits.items():
        low, high = fit.conf_int().loc["calm"]
        rows.append([method, fit.params["calm"], fit.bse["calm"],
                     low <= -1 <= high])
results = pd.DataFrame(rows, columns=["Method", "b", "se", "hit"])

# %% [markdown]
# <!-- slide: A smaller reported SE is not proof of a better estimate -->
#
# Then `groupby` gathers each method's 1,000 results, so that we can summarise them.

# %%
each = results.groupby("Method", sort=False)
real, reported, coverage = each.b.std(), each.se.mean(), each.hit.mean()
score = pd.DataFrame({"Mean slope": each.b.mean(), "Real SE": real,
                      "Reported SE": reported, "Coverage": coverage})
lib.apa.table(score, digits=3)


# %% [markdown]
# The mean slopes show that every method is right on average, including OLS. The real standard error is the SD of the 1,000 slopes, and the reported one is what the output claimed, on average. The last column is the share of 95% intervals that held the true slope, which is called their **coverage**.
#
# Classical OLS understates its standard error a little here, but the row to look at is the simple recipe's. It reports a smaller standard error than OLS does, yet its slopes really vary *more*, and so its intervals hold the truth in only {eval}`f"{coverage['Simple recipe']:.0%}"` of studies. The impressive number that it gave us earlier was no evidence of a better estimate. Both rows with HC3 report about the right standard error and cover close to 95%, but only the log model's weights make the slope more precise, cutting its real standard error by {eval}`f"{1 - real['Log model, HC3'] / real['OLS, HC3']:.0%}"`.
#
# (sec-when-weights-pay)=
# ### When are weights worth the trouble?
#
# That gain depends on how strong the funnel is, so let us collect the slopes from OLS and from `lib.wls` at several ratios.

# %%
def slopes_at(ratio):
    studies = [funnel(ratio) for _ in range(300)]
    plain = [lib.ols(formula, study).params["calm"] for study in studies]
    weighted = [lib.wls(formula, study).params["calm"] for study in studies]
    return pd.DataFrame({"OLS": plain, "WLS": weighted})


slopes = {ratio: slopes_at(ratio) for ratio in [1, 2, 5, 20]}


# %% [markdown]
# In {numref}`fig-wls-explorer`, begin with a ratio of 1, where the variance is equal, and compare it with ratios of 5 and 20. Look first at the centres of the two histograms, and then at their widths.
#
# <!-- slide: The stronger the funnel, the more weights gain -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-wls-explorer", "caption": "Left, one simulated study with the true line. Right, the slopes from 300 such studies. A larger ratio of SDs makes a stronger funnel, while the average error variance stays the same."}}
def draw(ratio):
    study, found = funnel(ratio), slopes[ratio]
    fig, (left, right) = plt.subplots(1, 2, figsize=(5.6, 3))
    left.plot(study.calm, study.problems, ".", color="0.4")
    left.plot(study.calm, 6 - study.calm, color="black", linewidth=1)
    left.set(xlabel="Calm (scale points)", ylabel="Problems", ylim=(0, 9))
    edges = np.linspace(-1.4, -0.6, 21)
    right.hist(found.OLS, edges, color="C0", alpha=0.5, label="OLS")
    right.hist(found.WLS, edges, histtype="step", color="C1", linewidth=1.8, label="WLS")
    right.axvline(-1, color="black", linewidth=1, label="Truth")
    right.set(xlabel="Estimated slope", ylabel="Studies", ylim=(0, 110))
    right.legend(loc="upper right", handlelength=0.8)
    return f"The real SE is {found.OLS.std():.3f} for OLS and {found.WLS.std():.3f} for WLS."


lib.explore(draw, {"Largest SD ÷ smallest SD": list(slopes)}, start=[5])

# %% [markdown]
# Both histograms stay centred on the truth. Up to a ratio of about 2 there is little to choose between them, and beyond that WLS pulls ahead. So OLS with HC3 is a sound everyday choice, and it is worth reaching for `lib.wls` when you can see a strong funnel.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# You refit an OLS model with `cov_type="HC3"`. What can change?
#
# - The standard errors, *p*-values and intervals.
#   - Right. The line stays where it was, and only our statement of its uncertainty is recalculated.
# - The slope, because noisy cases now count for less.
#   - Not quite. That is what weights do. HC3 leaves every coefficient as it was.
# - The residual plot, which should no longer show a funnel.
#   - Not quite. The line is the same, so the residuals are too. HC3 allows for the funnel without removing it.
# :::
#
# (sec-prediction-intervals)=
# ## What about predicting one person?
#
# A confidence interval says where the *average* of people with a given score lies. If you want to say where one new person is likely to fall, you need a **prediction interval**, which adds the scatter of individuals around that average. In statsmodels its limits are called `obs_ci_lower` and `obs_ci_upper`. Here are the 95% limits for a calm score of 1 and of 4.
#
# <!-- slide: A prediction interval needs a model of the variance -->

# %%
new = pd.DataFrame({"calm": [1, 4]})
widths = {}
for name, fit in {"OLS, HC3": robust, "WLS": wls}.items():
    limits = fit.get_prediction(new).summary_frame()
    low, high = limits.obs_ci_lower, limits.obs_ci_upper
    widths[name] = high - low
    for i in 0, 1:
        print(f"{name}, calm {new.calm[i]}: {low[i]:.1f} to {high[i]:.1f}")

# %% [markdown]
# Even with HC3, OLS gives both people an interval of nearly the same width, which is too narrow for the first and too wide for the second. The fit from `lib.wls` has a model of the variance, so its intervals follow the funnel. They also assume roughly normal errors, however large your sample, so treat them as a rough guide for counts like these.
#
# (sec-known-weights)=
# ## When you already know the weights
#
# Sometimes there is nothing to estimate. Suppose that a report gives you only the mean wage of the people with each number of years of education. A mean of $n$ people has a variance of $\sigma^2/n$, so if individuals vary about equally in every group, the right weight for each mean is simply $n$. We can make such a report from a real Canadian survey, and pass the name of its column of group sizes as `weights`.
#
# <!-- slide: If each row is a mean, its weight is the size of its group -->

# %%
people = lib.load("slid")[["wages", "education"]].dropna()
people["years"] = people.education.round()
means = people.groupby("years").wages.agg(wages="mean", n="size").reset_index()
wage_fits = {"Unweighted means": lib.ols("wages ~ years", means),
             "Weighted means": lib.wls("wages ~ years", means, weights="n"),
             "Every person": lib.ols("wages ~ years", people)}
for name, fit in wage_fits.items():
    print(f"{name}: slope ${fit.params['years']:.2f}")

# %% [markdown]
# Each slope is the extra hourly wage that goes with one more year of education. Without weights, a mean of {eval}`int(means.n.min())` people counts as much as a mean of {eval}`int(means.n.max())`. With them, we get exactly the slope that we would have found from all {eval}`f"{len(people):,}"` individuals. (The unweighted slope is so different because the relation bends, with wages rising much more steeply after about 12 years. We will return to bends in the next section.) Group sizes are less suitable when the groups also differ for reasons of their own, as you will see in {ref}`ex-wls-classes`. The sampling weights that come with some surveys are another matter, since their job is to make a sample represent its population.
#
# (sec-diagnostic-plots)=
# ## Checking a real model: income and food
#
# Let us finish with a whole analysis of real data, on the incomes of {eval}`len(lib.load("engel"))` Belgian households in the nineteenth century and what they spent on food. Poor households have little room to differ in their spending and rich ones have plenty, so we expect a funnel. The function below fits a formula both ways, and `.iloc[1]` keeps the second row of each table, which is the slope's.
#
# <!-- slide: Real households' food spending: weights move the slope -->

# %%
engel = lib.load("engel")


def both_ways(formula):
    plain = lib.tidy(lib.ols(formula, engel, cov_type="HC3")).iloc[1]
    weighted = lib.tidy(lib.wls(formula, engel)).iloc[1]
    return pd.DataFrame([plain, weighted], index=["OLS", "WLS"])


raw = both_ways("foodexp ~ income")
lib.apa.table(raw, digits=3)

# %% [markdown]
# WLS reports a standard error about a quarter as large, but it has also moved the slope, from {eval}`f"{raw.estimate['OLS']:.2f}"` to {eval}`f"{raw.estimate['WLS']:.2f}"` francs of food for each franc of income. If the mean follows a line then both methods are estimating the same slope, so a gap like this is a good reason to look more closely. `lib.plot_diagnostics` draws four standard checks of a fit.
#
# <!-- slide: A funnel, heavy tails and one very influential household -->

# %% mystnb={"figure": {"name": "fig-wls-diagnostics", "caption": "Diagnostic plots for the OLS regression of food spending on income. A standardised residual is a residual divided by its estimated SD."}, "image": {"alt": "Four panels. The residuals fan out and bend down, the Q-Q plot leaves its line at both ends, the scale-location line rises, and one household lies far outside the contour of Cook's distance."}}
straight = lib.ols("foodexp ~ income", engel)
axes = lib.plot_diagnostics(straight)
axes[0, 0].figure.set_size_inches(6.4, 4.3)

# %% [markdown]
# In the top left panel of {numref}`fig-wls-diagnostics` we hope for an even band around zero, but the residuals fan out, and the black line that follows their trend turns down at the far right. The Q-Q plot beside it compares the sorted residuals with what a normal distribution would give. They leave the dotted line at both ends, so there are too many extreme ones, which a funnel alone can cause. The bottom left panel shows the size of the residuals, and its rising line is the funnel again. The last panel plots residuals against leverage, and gives the row numbers of the three most influential households. One of them, number {eval}`int(engel.income.idxmax())`, sits far away from all the rest.
#
# (sec-wls-cooks-distance)=
# ### What is Cook's distance, and what do I do about it?
#
# That household is the richest, so it has high leverage, and it spent far less on food than the line predicts, so it also has a large residual. A case with both can move the line a long way. **Cook's distance** measures how far, by leaving the case out and seeing how much all the fitted values change. We add up the squared changes, and divide by the number of coefficients and by the residual variance, which statsmodels calls `scale`.
#
# <!-- slide: Cook's distance says how far the fit moves without one case -->

# %%
richest = engel.income.idxmax()  # the label of that row
without = lib.ols("foodexp ~ income", engel.drop(richest))
moved = straight.fittedvalues - without.predict(engel)
cook = (moved**2).sum() / (2 * straight.scale)

distances = lib.augment(straight).cooks_distance
print(f"By hand {cook:.2f}, from lib {distances[richest]:.2f}")
print(f"The median household: {distances.median():.3f}")

# %% [markdown]
# As a rule of thumb, a distance above 0.5 deserves a look, and so does any that stands well apart from the others. The dashed curves in the last panel mark 0.5, and two more households lie at about that level. The richest one's distance is enormous, and leaving it out would raise the slope from {eval}`f"{straight.params['income']:.2f}"` to {eval}`f"{without.params['income']:.2f}"`. (You may also meet a cut-off of $4/n$, but that flags a few cases in almost any sample.)
#
# <!-- slide: What to do about an influential case
# - Check whether it is a mistake.
# - Ask whether it is showing you that the model is wrong.
# - If it is real and still matters, report the result with and without it.
# -->
#
# A large distance alone is never enough reason to delete a case. First check whether it is a mistake, such as a typing error or someone who should not have been in the study, and if so, correct or remove it and say that you did. If it is real, ask whether it is telling you that your model is wrong. And if it still matters once the model is as good as you can make it, report the result both with and without it. Keep looking at the plots as well, because two similar cases can hide each other when you leave out only one at a time.
#
# (sec-mean-model-first)=
# ### Mend the model for the mean first
#
# Here the model does seem to be at fault, since spending rises more slowly at high incomes. A curve has no single slope, so OLS was tilted by the rich households, while WLS followed the poorer ones that had the large weights. Since no choice of weights can make a straight line bend, we need a better model for the mean. With amounts of money it often helps to take logarithms of both variables, so let us try that.
#
# <!-- slide: With a better model for the mean, OLS and WLS agree -->

# %%
log_formula = "np.log(foodexp) ~ np.log(income)"
logs = both_ways(log_formula)
lib.apa.table(logs, digits=3)

# %% [markdown]
# Now the two slopes lie within a standard error of each other. With logarithms on both sides a slope compares percentages, so a household with 1% more income spent about {eval}`f"{logs.estimate['WLS']:.2f}"`% more on food, which means that food took a smaller share of a larger income. We should check the new model too.
#
# <!-- slide: On the log scale, with weights, no household stands apart -->

# %% mystnb={"figure": {"name": "fig-wls-engel", "caption": "The same four plots for the weighted model on logarithmic scales. Each residual is multiplied by the square root of its weight, so good weights leave an even spread. The dashed curves now mark a much smaller Cook's distance."}, "image": {"alt": "Four panels. The residuals form a fairly even band, the Q-Q plot is nearly straight, the scale-location line is nearly flat, and no household has a large Cook's distance."}}
final = lib.wls(log_formula, engel)
axes = lib.plot_diagnostics(final)
axes[1, 1].legend(loc="upper right", fontsize=8)  # clear of the dots
axes[1, 1].texts[0].set_y(-3.1)  # part two labels that would overlap
axes[0, 0].figure.set_size_inches(6.4, 4.3)

# %% [markdown]
# The spread in {numref}`fig-wls-engel` is much more even, and only a slight bend remains. The largest Cook's distance is now {eval}`f"{lib.augment(final).cooks_distance.max():.2f}"`, and we got there without deleting anyone.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# One participant has a Cook's distance of 1.4. Her data were entered correctly, and your model otherwise fits well. What should you do?
#
# - Delete her, because her distance is above 1.
#   - Not quite. The distance says that she matters to the result, but it gives no reason to think that her data are wrong.
# - Report the result with and without her.
#   - Right. She belongs in the sample, and your readers deserve to know how much rests on her.
# - Switch to HC3, which will remove her influence.
#   - Not quite. HC3 may widen the interval because of her, but she will pull the line just as far as before.
# :::
#
# (sec-reporting-wls)=
# ## Writing it up
#
# Your reader will want to know why you used weights, where they came from and which standard errors you chose, and will be reassured to see the unweighted result as well. Do not compare the two models' $R^2$, because a weighted $R^2$ describes weighted variation and is on a different footing. For our report we need two more numbers, a test of the funnel on the log scale and the heaviest household's share of the weight.

# %%
unweighted = lib.ols(log_formula, engel)
chi_square, p_funnel = het_breuschpagan(unweighted.resid,
                                        unweighted.model.exog)[:2]
heaviest = final.model.weights.max() / final.model.weights.sum()

# %% [markdown]
# <!-- slide: Report the weights, the SEs and the unweighted result -->
#
# :::{admonition} A results paragraph
# :class: report
# We regressed log food spending on log income (*N* = {eval}`len(engel)`). Because the residual variance rose with income, Breusch-Pagan χ²(1) = {eval}`lib.apa.number(chi_square)`, *p* {eval}`lib.apa.p(p_funnel)`, we used weighted least squares with HC3 standard errors. Weights were inverse variances, estimated by regressing the log squared OLS residuals on log income, and no household held more than {eval}`f"{np.ceil(heaviest * 100):.0f}%"` of the weight. Spending rose with income, {eval}`lib.apa.result(lib.tidy(final).iloc[1])`. The unweighted estimate was similar, *b* = {eval}`lib.apa.number(logs.estimate["OLS"])`, 95% CI {eval}`lib.apa.interval(logs.loc["OLS", ["low", "high"]])`.
# :::

# %% tags=["claims"]
assert abs(ols.params["calm"] + 1) < 0.1, "Each extra point of calm goes with about one problem fewer"
assert p_value < 0.05, "The small *p*-value agrees with what we saw"
assert change < 0, "The estimated variance falls as calm rises"
assert ols.params["calm"] < simple.params["calm"] < 0, "Two falling lines, the weighted one a little flatter"
assert wls.bse["calm"] < ols.bse["calm"], "which is smaller than the one from OLS"
assert simple.bse["calm"] < wls.bse["calm"], "but larger than the simple recipe's"
assert share.max() > 0.15, "one case at high calm is a large circle"
assert abs(cases.variance[share.idxmax()]) < 0.02, "their estimated variance is almost zero"
assert -start / change < data.calm.max() + 0.1, "The straight line through the squared residuals runs down to zero"
assert np.mean(negative) > 0.6, "It happens in most of them"
assert log_share.max() < 0.05, "A model for the log variance keeps the weights moderate"
assert np.allclose(cases.log_weight, wls.model.weights), "`lib.wls`, which finds the log model's weights"
assert np.allclose(simple.bse, lib.wls(formula, data, "squared", "nonrobust").bse), "gives the simple recipe with classical errors"
assert np.allclose(by_smf.params, wls.params), "Here is the whole method in statsmodels"
assert np.allclose(by_smf.conf_int(), wls.conf_int()), "use the *t* distribution with HC3, as `lib` does"
assert np.isclose(hc3, robust.bse["calm"]), "gives the same answer, which it stores in `bse`"
assert abs(hc3 / ols.bse["calm"] - 1) < 0.05, "the result is hardly different from the classical"
assert (abs(score["Mean slope"] + 1) < 0.015).all(), "every method is right on average, including OLS"
assert reported["Simple recipe"] < reported["OLS, classical"], "It reports a smaller standard error than OLS does"
assert real["Simple recipe"] > real["OLS, classical"], "its slopes really vary *more*"
assert 0.85 < reported["OLS, classical"] / real["OLS, classical"] < 0.98, "Classical OLS understates its standard error a little here"
assert coverage["Simple recipe"] < 0.91, "its intervals hold the truth in only"
assert coverage.filter(like="HC3").between(0.93, 0.965).all(), "and cover close to 95%"
assert (reported / real).filter(like="HC3").between(0.92, 1.08).all(), "Both rows with HC3 report about the right standard error"
assert real["Log model, HC3"] < 0.9 * real["OLS, HC3"], "the log model's weights make the slope more precise"
gain = {ratio: found.WLS.std() / found.OLS.std() for ratio, found in slopes.items()}
assert 0.98 < gain[1] < 1.06 and gain[2] > 0.92, "a ratio of about 2 there is little to choose between them"
assert gain[20] < gain[5] < 0.9, "beyond that WLS pulls ahead"
assert all((abs(found.mean() + 1) < 0.02).all() for found in slopes.values()), "Both histograms stay centred on the truth"
assert abs(widths["OLS, HC3"][0] / widths["OLS, HC3"][1] - 1) < 0.06, "OLS gives both people an interval of nearly the same width"
assert widths["WLS"][0] > widths["OLS, HC3"][0], "too narrow for the first"
assert widths["WLS"][1] < widths["OLS, HC3"][1] / 2, "too wide for the second"
assert np.allclose(wage_fits["Weighted means"].params, wage_fits["Every person"].params), "we get exactly the slope that we would have found"
early, late = (lib.ols("wages ~ years", part).params["years"] for _, part in means.groupby(means.years > 12))
assert late > 2 * early, "wages rising much more steeply after about 12 years"
assert 0.2 < raw.std_error["WLS"] / raw.std_error["OLS"] < 0.3, "WLS reports a standard error about a quarter as large"
assert raw.estimate["WLS"] > raw.estimate["OLS"], "OLS was tilted by the rich households, while WLS followed the poorer"
assert np.isclose(cook, distances[richest]), "We add up the squared changes, and divide by the number"
assert cook > 5, "The richest one's distance is enormous"
assert straight.resid[richest] < 0, "it spent far less on food than the line predicts"
assert distances.nlargest(3).iloc[1:].between(0.4, 0.75).all(), "two more households lie at about that level"
assert without.params["income"] > straight.params["income"], "leaving it out would raise the slope"
bend = lib.wls("foodexp ~ income + I(income**2)", engel)
assert bend.params.iloc[2] < 0 and bend.pvalues.iloc[2] < 0.05, "spending rises more slowly at high incomes"
assert np.ptp(logs.estimate) < logs.std_error["WLS"], "the two slopes lie within a standard error of each other"
assert logs.high.max() < 1, "food took a smaller share of a larger income"
assert lib.augment(final).cooks_distance.max() < 0.1, "no household has a large Cook's distance"
assert het_breuschpagan(final.wresid, final.model.exog)[1] > 0.05, "The residuals form a fairly even band"
assert p_funnel < 0.05 and np.corrcoef(final.model.weights, engel.income)[0, 1] < 0, "the residual variance rose with income"


# %% [markdown]
# ## Exercises
#
# :::{exercise} Two measurements
# :label: ex-wls-two
# Two unbiased tests estimate the same child's IQ. One gives 100, with an error SD of 3, and the other gives 110, with an error SD of 6. What weights should they get, and what is the weighted mean?
# :::
#
# :::{solution} ex-wls-two
# :class: dropdown
# The variances are 9 and 36, so the weights are $1/9$ and $1/36$, which is a ratio of 4 to 1. The weighted mean is therefore $(4 \times 100 + 110)/5$, or {eval}`f"{np.average([100, 110], weights=[1 / 9, 1 / 36]):.0f}"`. You have just done WLS for a model that has only an intercept.
# :::
#
# <!-- slide: Discuss: is the smallest standard error the best? -->
#
# :::{exercise} Shopping for weights
# :label: ex-wls-shopping
# A colleague tries several sets of weights and keeps the one with the smallest classical standard error. The winner gives each case one over its own squared OLS residual. "It must be the most efficient," he says. What has gone wrong?
# :::
#
# :::{solution} ex-wls-shopping
# :class: dropdown
# His weights favour whichever cases happened to land near the OLS line. The new line will be nearly the same as the old one, and the scatter around it seems tiny only because he has silenced every case that disagrees. A weight should reflect how much cases *like this one* vary, which is why we smooth the squared residuals. He would do better to choose his method before seeing which gives the nicest result.
# :::
#
# :::{exercise} Too small or too large?
# :label: ex-wls-groups
# Simulate two groups of 20 and 80 people with the same mean, giving the small group an SD of 3 and the large group an SD of 1. Use `lib.power` to find how often OLS reports a significant difference, with classical and with HC3 errors. Then swap the SDs.
# :::
#
# :::{solution-start} ex-wls-groups
# :class: dropdown
# :::

# %%
def two_groups(n, rng):
    group = np.repeat([0, 1], [n // 5, n - n // 5])
    return pd.DataFrame({"group": group, "y": rng.normal(0, sds[group])})


alarms = pd.DataFrame()
worlds = {"Small is noisy": [3, 1], "Large is noisy": [1, 3]}
for name, pair in worlds.items():
    sds = np.array(pair)
    for test, cov_type in {"Classical": "nonrobust", "HC3": "HC3"}.items():
        found = lib.power("y ~ group", two_groups, 100, "group",
                          n_studies=1000, cov_type=cov_type, rng=1)
        alarms.loc[test, name] = 100 * found.power[0]
lib.apa.table(alarms, digits=1, title="False alarms (%)")

# %% [markdown]
# Since the means are equal, all four rates should be near 5%. The classical test pools the variances, and the large group dominates the pool. So when the small group is the noisy one, the standard error is too small and {eval}`f"{alarms.iloc[0, 0]:.1f}%"` of studies raise a false alarm. When the large group is the noisy one, the standard error is too large and the test is hardly ever significant, which would cost you power if there were an effect. HC3 copes with both.
#
# :::{solution-end}
# :::
#
# :::{exercise} Are class sizes good weights?
# :label: ex-wls-classes
# In `teaching_ratings`, `eval` is a course's mean rating and `students` is the number who rated it, which suggests using `students` as the weight. Check this by regressing the rating on the instructor's rated `beauty`, and then the squared residuals on `1 / students`. If the variance really is $\sigma^2/n$, the intercept should be near zero. Compare the slope of beauty with and without weights. Which analysis would you report?
# :::
#
# :::{solution-start} ex-wls-classes
# :class: dropdown
# :::

# %%
courses = lib.load("teaching_ratings").rename(columns={"eval": "rating"})
courses["squared"] = lib.ols("rating ~ beauty", courses).resid ** 2
parts = lib.ols("squared ~ I(1 / students)", courses, cov_type="HC3")
lib.apa.table(parts)

# %% [markdown]
# Small classes are indeed noisier, but the intercept is far above zero, because courses really differ from one another and no number of raters can average that away. Since both coefficients are positive, we can safely invert these fitted variances to get a better set of weights.
#
# There is one more thing to allow for. The courses were taught by only {eval}`courses.prof.nunique()` instructors, so the rows are not independent, and neither weights nor HC3 can mend that. With `clusters="prof"` we get standard errors that treat each instructor's courses as one bundle, and each test gets its own degrees of freedom (*df*), which are fewer when a handful of instructors dominate.

# %%
choices = {"No weights": np.ones(len(courses)), "Class size": "students",
           "Fitted variance": 1 / parts.fittedvalues}
rows = {}
for name, weights in choices.items():
    fit = lib.wls("rating ~ beauty", courses,
                  weights=weights, clusters="prof")
    rows[name] = lib.tidy(fit).loc["beauty"]
beauty = pd.DataFrame(rows).T
lib.apa.table(beauty)

# %% [markdown]
# Weighting by class size nearly doubles the slope and *raises* its standard error. It counts the largest class {eval}`f"{courses.students.max() / courses.students.min():.0f}"` times as heavily as the smallest, whereas the fitted variances justify a factor of only {eval}`f"{parts.fittedvalues.max() / parts.fittedvalues.min():.1f}"`. The shift also hints that the slope differs between large and small classes. The better weights change very little, so we can report the simple analysis and mention the others:
#
# "Instructors rated as more attractive received higher course evaluations, *b* = {eval}`lib.apa.number(beauty.estimate["No weights"])`, 95% CI {eval}`lib.apa.interval(beauty.loc["No weights", ["low", "high"]])` (OLS, with standard errors clustered by instructor). The slope was {eval}`lib.apa.number(beauty.estimate["Fitted variance"])` with estimated inverse-variance weights, and {eval}`lib.apa.number(beauty.estimate["Class size"])` when courses were weighted by their number of raters."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
shopped = smf.wls(formula, cases, weights=1 / cases.squared).fit()
assert shopped.bse["calm"] < ols.bse["calm"] / 3, "the scatter around it seems tiny"
assert abs(shopped.params["calm"] - ols.params["calm"]) < 0.02, "The new line will be nearly the same as the old one"
assert alarms.iloc[0, 0] > 15, "small group is the noisy one, the standard error is too small"
assert alarms.iloc[0, 1] < 2, "the test is hardly ever significant"
assert alarms.loc["HC3"].between(3, 7).all(), "HC3 copes with both"
assert (lib.tidy(parts).low > 0).all(), "Since both coefficients are positive"
assert parts.tvalues.iloc[0] > 4, "the intercept is far above zero"
assert 1.7 < beauty.estimate["Class size"] / beauty.estimate["No weights"] < 2, "Weighting by class size nearly doubles the slope"
assert beauty.std_error["Class size"] > beauty.std_error["No weights"], "and *raises* its standard error"
assert beauty.low["No weights"] > 0, "Instructors rated as more attractive received higher course evaluations"
assert abs(beauty.estimate["Fitted variance"] - beauty.estimate["No weights"]) < 0.01, "The better weights change very little"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Unequal variance leaves OLS unbiased, but harms its standard errors and precision.
# - HC3 mends the standard errors, and good weights improve precision.
# - Model the log variance, and look at the weights.
# - Check the plots, and get the model for the mean right first.
# -->
#
# Unequal variance does not bias the OLS slope, but it can make the classical standard errors wrong, and it wastes some of the information in your data. HC3 deals with the first problem, and weighting each case by one over its variance deals with the second. If you have to estimate the weights, model the logarithm of the variance, keep HC3, and check that no case has been given most of the weight, because a small reported standard error does not prove that an estimate is good.
#
# When weighting moves the slope a long way, or one case has a large Cook's distance, look again at your model for the mean before you do anything else. So far, every standard error that we have reported has come from a formula. In the next chapter we will see how to find one when there is no formula to use.
#
# ## Further reading
#
# {cite:t}`hayes2007` give an introduction to robust standard errors and argue for using them routinely. {cite:t}`romano2014` make the case for combining them with weights, which can bring large gains in efficiency even when the variance model is wrong. {cite:t}`solon2015` separate the different reasons for weighting, including that of making a sample represent its population.
#
# ## About the data
#
# {eval}`lib.source("calm")` {eval}`lib.source("slid")` It is distributed with {cite:t}`fox2019`. {eval}`lib.source("engel")` They were analysed by {cite:t}`koenker1982`. {eval}`lib.source("teaching_ratings")` The study is reported by {cite:t}`hamermesh2005`. {doc}`../book/datasets` describes every column.
