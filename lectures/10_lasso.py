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
# # Which predictors are worth keeping? The lasso
#
# <!-- slide: Can 24 items and 100 people predict who feels blue?
# - Least squares gives every item a slope, and fits the noise too.
# - Theory does not say which items to drop.
# - We will make the model pay for each slope.
# -->
#
# Imagine that 100 people have filled in a personality questionnaire for you, and you want to know how well 24 of its items predict whether someone often feels blue. You would also like to get by with fewer items next time. With only about four people for each predictor, ordinary least squares (OLS) will fit the quirks of your sample along with the real pattern, and no theory tells you which items to leave out.
#
# The lasso helps with both problems by making a regression pay for its slopes. The slopes shrink, and those that do too little for the fit become exactly zero. In this chapter we will build it by hand, let the data tell us how much to shrink, and find out how far its answers can be trusted.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to compute a lasso, read its path, choose its penalty, and estimate how well it predicts new people. You will also see how to handle products, covariates and factors, and why the predictors that it keeps need careful interpretation. Allow about two hours, and 45 minutes more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy

import lib

lib.use_style()

# %% [markdown]
# (sec-lasso-problem)=
# ## Too many predictors for too few people
#
# <!-- slide: We study 100 people, and keep the others as a check
# - People rated 25 statements about themselves, from 1 to 6.
# - An item's letter names its trait: A, C, E, N or O.
# - The outcome is N4, "Often feel blue".
# - The other 24 items are the predictors.
# -->
#
# In the `bfi` data, people rated from 1 to 6 how accurately each of 25 statements described them. An item's letter names its trait: agreeableness, conscientiousness, extraversion, neuroticism or openness. Our outcome is N4, "Often feel blue". We will draw 100 people as our study and set the others aside, which gives us a check that a real study would not have. Below, `items` holds the names of the other 24 items, and `" + ".join` strings them into a formula.

# %%
bfi = lib.load("bfi")
items = bfi.loc[:, "A1":"O5"].columns.drop("N4")
bfi = bfi.dropna(subset=["N4", *items])  # people who answered all 25
study = bfi.sample(n=100, random_state=10)
others = bfi.drop(study.index)
formula = "N4 ~ " + " + ".join(items)


# %% [markdown]
# <!-- slide: OLS fits our 100 people far better than it predicts others -->
#
# Let us see how OLS gets on. As in {doc}`Chapter 9 <09_cross_validation>`, $R^2$ is the share of the squared error that our predictions save, compared with guessing the mean.

# %%
def r_squared(observed, predicted):
    return 1 - np.mean((observed - predicted) ** 2) / np.var(observed)


ols = lib.ols(formula, study)
print(f"R² in our study:  {ols.rsquared:.2f}")
print(f"R² in the others: {r_squared(others.N4, ols.predict(others)):.2f}")

# %% [markdown]
# Much of that fine fit disappears when the model meets new people, because its 24 slopes were free to chase whatever happened to be true of these 100. To predict better, we need to hold them back a little.
#
# (sec-lasso-penalty)=
# ## Putting a price on slopes
#
# <!-- slide: The lasso minimises misfit plus a price on the slopes -->
#
# OLS chooses the slopes that make the squared residuals as small as possible. The **lasso** (least absolute shrinkage and selection operator) adds a second cost, and looks for the slopes with the smallest total:
#
# $$
# \begin{aligned}
# \text{cost} = {} & \frac{1}{2n} \sum (y - \hat y)^2 \\
# & + \lambda \sum |b|
# \end{aligned}
# $$
#
# The first line is the misfit, which is half the mean squared residual of our $n$ people. The second adds up the sizes of the slopes, ignoring their signs, and multiplies them by a number $\lambda$ ("lambda") that we call the **penalty**. You can think of it as the price of one unit of slope, so that a slope grows only while the gain in fit is worth paying for. The intercept is free. Restraining a model in this way is regularisation, the third remedy for overfitting in {doc}`Chapter 8 <08_explanation_and_prediction>`.
#
# <!-- slide: The penalty, λ, is the price of one unit of slope
# - A slope grows only while the gain in fit is worth the price.
# - In minutes instead of hours, a slope would be 60 times cheaper.
# - So standardise every predictor first.
# -->
#
# A price per unit is fair only if the units are alike. If you measured a predictor in minutes instead of hours, its slope would become 60 times smaller, and so 60 times cheaper. We therefore **standardise** each predictor first, by subtracting its mean and dividing by its standard deviation (SD).
#
# (sec-soft-thresholding)=
# ### One predictor, by hand
#
# We will start with the single item N3, "Have frequent mood swings". Centring the outcome takes care of the intercept, and `ddof=0` makes the SD divide by $n$, as lasso software does. With only one slope to find, we can simply try many values and let `np.argmin` find the position of the cheapest.
#
# <!-- slide: The penalty comes straight off the slope, until nothing is left -->

# %%
blueness = study.N4 - study.N4.mean()
z = (study.N3 - study.N3.mean()) / study.N3.std(ddof=0)

tries = np.linspace(-2, 2, 401)  # -2.00, -1.99, ..., 2.00
misfit = np.array([np.mean((blueness - b * z) ** 2) / 2 for b in tries])
for penalty in 0, 0.3, 0.6, 0.9:
    cost = misfit + penalty * abs(tries)
    print(f"penalty {penalty:.1f}: best slope {tries[np.argmin(cost)]:.2f}")


# %% [markdown]
# With no penalty we get the OLS slope, {eval}`f"{np.mean(z * blueness):.2f}"` points per SD of mood swings. A penalty of 0.3 takes exactly 0.3 off it, and 0.6 takes off 0.6, but a penalty larger than the slope just leaves zero. So the rule is to move towards zero by $\lambda$, and stop if you get there. It is called **soft thresholding**, and it fits in one line of Python, where `np.sign` gives 1 for a positive slope and −1 for a negative one.
#
# <!-- slide: Soft thresholding: move towards zero, and stop there -->

# %%
def shrink(slope, penalty):
    return np.sign(slope) * np.maximum(abs(slope) - penalty, 0)


# %% [markdown]
# (sec-lasso-diamond)=
# ### Why the lasso reaches zero and ridge does not
#
# <!-- slide: Ridge regression charges for squared slopes instead
# - With one predictor, ridge divides the slope by 1 + λ.
# - The slope gets smaller, but it never reaches zero.
# - Either kind of price amounts to a budget for the slopes.
# -->
#
# The lasso has an older relative, **ridge regression**, which charges $\lambda b^2 / 2$ for each slope. With one predictor, that divides the slope by $1 + \lambda$, which makes it smaller without ever making it zero.
#
# <!-- slide: At a corner of the lasso's diamond, a slope is zero -->
#
# A picture with two predictors shows why the methods differ. Putting a price on slopes comes to the same thing as giving the model a budget, with a higher price meaning a smaller budget. The lasso limits $|b_1| + |b_2|$, so the pairs of slopes that it can afford fill a diamond. Ridge limits $b_1^2 + b_2^2$, so its pairs fill a circle.

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-lasso-diamond", "caption": "Two slopes on a budget, in an invented example. Each grey ring joins pairs of slopes that fit equally well. The blue shape is the budget, and the orange dot is the best fit that each method can afford."}, "image": {"alt": "Two panels with oval rings around the OLS solution. On the left, a ring touches a diamond at its corner, where slope 2 is zero. On the right, a ring touches a circle at a point where neither slope is zero."}}
def extra_misfit(b1, b2):
    return (b1 - 1.3) ** 2 + (b2 - 0.5) ** 2 + 0.8 * (b1 - 1.3) * (b2 - 0.5)


angle = np.linspace(0, 2 * np.pi, 721)
circle = 0.65 * np.array([np.cos(angle), np.sin(angle)])
budgets = {"Lasso": 0.65 * circle / abs(circle).sum(axis=0), "Ridge": circle}
plane = np.meshgrid(np.linspace(-0.8, 2.4, 150), np.linspace(-0.8, 1.6, 150))
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.9), sharey=True)
touches = {}
for ax, (name, edge) in zip(axes, budgets.items()):
    touches[name] = edge[:, extra_misfit(*edge).argmin()]
    rings = extra_misfit(*touches[name]) * np.array([0.15, 0.5, 1])
    ax.contour(*plane, extra_misfit(*plane), rings, colors="0.5", linewidths=1)
    ax.fill(*edge, color="C0", alpha=0.35)
    ax.plot([-0.8, 2.4, np.nan, 0, 0], [0, 0, np.nan, -0.8, 1.6], "k", linewidth=0.6)
    ax.plot(1.3, 0.5, "k+", *touches[name], "C1o", markersize=8)
    ax.text(1.3, 0.6, "OLS", ha="center", size=9)
    ax.set(title=name, xlabel="Slope 1", aspect="equal")
    ax.grid(False)
axes[0].set_ylabel("Slope 2");

# %% [markdown]
# In {numref}`fig-lasso-diamond` the best fit of all is the OLS solution, and the fit worsens as you move outwards through the rings. Neither method can afford OLS, so each settles for the point where the growing rings first touch its shape. The diamond's corners stick out, so a ring often touches there, and at a corner one of the slopes is exactly zero. A circle has no corners, and so ridge keeps both predictors.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A single standardised predictor has an OLS slope of −0.25. What is its lasso slope at a penalty of 0.4?
#
# - −0.65
#   - Not quite. The penalty moves a slope towards zero, so a negative slope has to move up.
# - 0.15
#   - Not quite. That is the right direction, but going past zero would cost more and fit worse.
# - 0
#   - Right. The slope moves towards zero by up to 0.4, and it stops when it gets there.
# - −0.18
#   - Not quite. That is ridge's answer, which comes from dividing the slope by 1.4.
# :::
#
# (sec-coordinate-descent)=
# ## Several predictors, by hand
#
# Twenty-four slopes are too many to follow by eye, so for a while we will borrow the smaller example from {doc}`Chapter 9 <09_cross_validation>`. Its {eval}`lib.source("stress").label` data let us predict stress from anxiety, social support, treatment group and all their products. The lasso sees only the **design matrix**, which is the table of numbers that a formula stands for. `patsy.dmatrix` builds it, and we show the first four people, turned on their side with `.T`.
#
# <!-- slide: To the lasso, a product is just another column -->

# %%
stress = lib.load("stress")
terms = "Anxiety * Support * group"
X = patsy.dmatrix(terms, stress, return_type="dataframe")
X = X.drop(columns="Intercept")
X.head(4).T.round(1)

# %% [markdown]
# There are seven predictors. The one called `group[T.Tx]` is 1 in the treatment group and 0 in the control group, and each name with a colon is the product of the variables that it joins.
#
# We already know how to fit one slope, so we can fit seven by visiting them in turn. For each, we work out what the other six leave unexplained, find the slope for that remainder, and shrink it. Because each change affects the others, we go round until they settle. In the code, `Z[:, j]` is column `j`, and `Z @ slopes` multiplies each column by its slope and adds them up. The OLS slope of one standardised predictor is just the mean of its product with the outcome.
#
# <!-- slide: Coordinate descent shrinks each slope in turn, until all settle -->

# %%
y = (stress.Stress - stress.Stress.mean()).to_numpy()
sds = X.std(ddof=0)
Z = ((X - X.mean()) / sds).to_numpy()
slopes = np.zeros(7)
for _ in range(1000):
    for j in range(7):
        slopes[j] = 0  # leave this predictor out for a moment
        remainder = y - Z @ slopes
        slopes[j] = shrink(np.mean(Z[:, j] * remainder), penalty=0.1)

# %% [markdown]
# <!-- slide: lib.lasso finds the same slopes as our loop -->
#
# That loop is called **coordinate descent**, and it is a complete lasso. From now on we will use `lib.lasso`, whose `.coef` gives the model at any penalty. It does the standardising for you and reports slopes in the original units, so we divide ours by the SDs to compare them. The intercept is then whatever makes the mean prediction equal the mean of stress.

# %%
stress_lasso = lib.lasso("Stress ~ " + terms, stress)
ours = slopes / sds
ours["Intercept"] = stress.Stress.mean() - X.mean() @ ours
both = pd.DataFrame({"lib": stress_lasso.coef(0.1)})
both["By hand"] = ours
lib.apa.table(both, digits=3)

# %% [markdown]
# The two columns agree. At this penalty {eval}`np.count_nonzero(slopes)` of the 7 predictors are worth their price, and the rest have a slope of exactly zero.
#
# (sec-lasso-path)=
# ### The path: every penalty at once
#
# <!-- slide: As the penalty falls, slopes enter and R² rises -->
#
# There was nothing special about 0.1, and `lib.lasso` has in fact already solved the problem at 100 different penalties. This sequence of models is called the **path**.

# %%
stress_lasso

# %% [markdown]
# The top row has the smallest penalty that makes every slope zero, {eval}`f"{stress_lasso.path.penalty[0]:.3f}"`. As you go down, slopes get cheaper, more of them become non-zero, and $R^2$ climbs to its OLS value of {eval}`lib.apa.bounded(stress_lasso.path.r_squared[99], 3)`. Since this is $R^2$ in the sample, it always favours the smallest penalty, and so it cannot choose one for us.
#
# <!-- slide: Each line follows one slope along the path -->

# %% mystnb={"figure": {"name": "fig-lasso-path", "caption": "The seven standardised slopes at each penalty. The left edge is practically OLS, and at the right edge every slope is zero."}, "image": {"alt": "Seven lines that are spread out at small penalties and all reach zero as the penalty grows."}}
stress_lasso.plot();

# %% [markdown]
# It is easiest to read {numref}`fig-lasso-path` from right to left, which is the direction in which the penalty falls. (On this log scale, $10^{0}$ is 1 and $10^{-2}$ is 0.01.) Support is the first to leave zero, because it has the strongest correlation with stress. Notice that not every line moves steadily outwards. A slope can enter, return to zero when an overlapping predictor takes over its job, and later come back with the opposite sign. We can also plot the same slopes against the fit that they buy.
#
# <!-- slide: The last gains in R² need much larger slopes -->

# %% mystnb={"figure": {"name": "fig-lasso-r-squared", "caption": "The same slopes against the share of variance explained in the sample. Now OLS is at the right edge."}, "image": {"alt": "The lines stay close to zero over most of the range of R squared, then fan out sharply at the right."}}
stress_lasso.plot(x="r_squared");

# %% [markdown]
# In {numref}`fig-lasso-r-squared`, a few modest slopes deliver most of the fit. At the far right the lines fan out, as large slopes on overlapping predictors offset one another for a small gain in $R^2$.
#
# To see the numbers themselves, we can set several penalties side by side. Penalties are often quoted by their natural logarithm, so here are $e^{-5}$ (about 0.007) and $e^{-4}$ (about 0.018), between two extremes.
#
# <!-- slide: Four penalties take us from OLS to the mean alone -->

# %%
prices = {"0": 0, "exp(−5)": np.exp(-5), "exp(−4)": np.exp(-4), "1.5": 1.5}
coefs = pd.DataFrame({name: stress_lasso.coef(price)
                      for name, price in prices.items()})
lib.apa.table(coefs, digits=4)

# %% [markdown]
# The first column is OLS, so any zero in it is just a tiny slope that has been rounded. Do not read much into its positive slope for support, which describes a control participant with an anxiety score of zero, lower than anyone here. By $e^{-4}$ the slope for group has shrunk from {eval}`lib.apa.number(coefs.loc["group[T.Tx]", "0"])` to {eval}`lib.apa.number(coefs.loc["group[T.Tx]", "exp(−4)"])`. In the last column only the intercept is left, so the model predicts the mean, {eval}`f"{stress.Stress.mean():.2f}"`, for everyone. That first happens at a penalty near 1 here, but only by coincidence, since penalties are in the units of the outcome and have no upper limit. If we multiplied the stress scores by 100, it would take a penalty of {eval}`f"{100 * stress_lasso.path.penalty[0]:.1f}"` to remove every slope.
#
# :::{admonition} If you check these numbers in R
# :class: warning
# R's glmnet uses the same scale for its penalty, but by default it stops a little short of the solution, and its `coef` interpolates between the penalties on its grid. On the original stress data, `coef(glmnet(x, y), s = exp(-4))` in version 4.1.6 gives −0.0045 for group, where the solution is −0.0217. To match `lib`, call `glmnet(x, y, lambda = exp(-4), thresh = 1e-14)`.
# :::
#
# (sec-why-shrink)=
# ## Why does shrinking help?
#
# When the model is right, OLS is unbiased, so it may seem perverse to pull its slopes towards zero. The reason is that error comes from variance as well as from bias, and accepting a little bias can remove a lot of variance. We can watch this happen in simulated studies of 100 people and 24 independent predictors, where three true slopes are 0.5 and the rest are zero. The function below runs one study and returns its slopes at each of 11 penalties. (The dot in `"y ~ ."` stands for all the other columns.)

# %%
rng = np.random.default_rng(10)
grid = np.linspace(0, 0.4, 11)


def one_study(truth):
    data = pd.DataFrame(rng.normal(size=(100, 24))).add_prefix("x")
    data["y"] = data @ truth + rng.normal(size=100)
    path = lib.lasso("y ~ .", data)
    return [path.coef(penalty).drop("Intercept") for penalty in grid]


# %% [markdown]
# We run it 150 times. For each slope, the bias is how far its average over the studies lies from the truth, and the variance is how much it changes from study to study. We then add these up over the 24 slopes. (`fits` is laid out by study, penalty and slope, so `axis=0` works across the studies.)

# %%
few = np.array([0.5] * 3 + [0] * 21)
fits = np.array([one_study(few) for _ in range(150)])
squared_bias = ((fits.mean(axis=0) - few) ** 2).sum(axis=1)
variance = fits.var(axis=0).sum(axis=1)
total = squared_bias + variance

# %% [markdown]
# <!-- slide: A little bias buys a large cut in variance -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-lasso-trade", "caption": "The error in the lasso's slopes over 150 simulated studies, split into squared bias and variance. A penalty of zero is OLS."}, "image": {"alt": "As the penalty grows, variance falls and squared bias rises. Their total dips well below its OLS value and then climbs above it."}}
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.plot(grid, total, color="C0", label="Total error")
ax.plot(grid, squared_bias, "--", color="C1", label="Squared bias")
ax.plot(grid, variance, ":", color="C2", label="Variance")
ax.set(xlabel="Penalty", ylabel="Squared error of the slopes")
ax.legend(loc="upper center");

# %% [markdown]
# At the left of {numref}`fig-lasso-trade`, OLS has an error of {eval}`f"{total[0]:.2f}"`, practically all of it variance. A penalty of {eval}`f"{grid[total.argmin()]:.2f}"` cuts the error to {eval}`f"{total.min():.2f}"`, but beyond that point bias grows faster than variance falls, until the penalty is worse than having none.
#
# Those studies suited the lasso, because most of their slopes really were zero. To see whether it helps with real people too, let us return to our questionnaire.

# %%
blue = lib.lasso(formula, study)

# %% [markdown]
# <!-- slide: A penalty hurts fit and, up to a point, improves prediction -->
#
# Look at how the slopes in {numref}`fig-lasso-explorer` disappear as the penalty grows from 0 to 1. What happens to the fit in our study, and what happens in the {eval}`f"{len(others):,}"` other people?

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-lasso-explorer", "caption": "The lasso as its penalty grows. On the left are each item's lasso slope (blue bar) and OLS slope (grey dot). On the right is how well the model predicts our own 100 people, and the others."}}
stops = [0, 0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.3, 0.4, 0.6, 0.8, 1]
inside, outside = (
    pd.Series({stop: r_squared(data.N4, blue.predict(data, stop)) for stop in stops})
    for data in (study, others)
)
ols_slopes = blue.coef(0)[items] * blue.scales


def draw(penalty):
    fig, (left, right) = plt.subplots(1, 2, figsize=(5.6, 3.9), layout="none")
    fig.subplots_adjust(left=0.08, right=0.98, bottom=0.13, top=0.99, wspace=0.35)
    shown = blue.coef(penalty)[items] * blue.scales
    left.barh(items, shown, color="C0")
    left.plot(ols_slopes, items, "o", color="0.5", markersize=3)
    left.tick_params(axis="y", labelsize=9)
    left.set(xlabel="Slope per SD of the item", xlim=(-0.7, 0.7), ylim=(23.7, -0.7))
    right.plot(inside, "--", color="C1", label="Our study")
    right.plot(outside, color="C2", label="The others")
    right.plot([penalty] * 2, [inside[penalty], outside[penalty]], "o:", color="black")
    right.set(xlabel="Penalty", ylabel="R²")
    right.legend(loc="upper right")
    return (
        f"Items kept: {np.count_nonzero(shown)} of 24. R² is {lib.apa.bounded(inside[penalty])} "
        f"in our study and {lib.apa.bounded(outside[penalty])} in the other people."
    )


lib.explore(draw, {"Penalty": stops}, start=[0.12])

# %% [markdown]
# Raising the penalty never improves the fit in our study, but in the other people $R^2$ rises from {eval}`lib.apa.bounded(outside[0])` to {eval}`lib.apa.bounded(outside.max())` before it falls. It ends just below zero, because a model with no slopes predicts our sample's mean, which is not quite theirs.
#
# (sec-choosing-penalty)=
# ## How do I choose the penalty?
#
# A real study has no other people on whom to try its penalties, so it uses cross-validation instead. We deal our people into ten folds, fit the whole path to nine of them, measure the error in the tenth at every penalty, and let each fold take its turn.

# %%
cv = blue.cross_validate(folds=10, rng=1)
cv

# %% [markdown]
# <!-- slide: Cross-validation offers a choice of two penalties -->

# %% mystnb={"figure": {"name": "fig-lasso-cv", "caption": "Held-out error at each penalty, from our 100 people alone. The band shows one standard error, computed from the differences between folds."}, "image": {"alt": "A curve that is flat at small penalties, dips, and then rises steeply. One vertical line marks its minimum and another a larger penalty."}}
cv.plot();

# %% [markdown]
# The output and {numref}`fig-lasso-cv` offer two choices. The first, `cv.penalty_min`, has the lowest mean squared error (`mse`) and keeps {eval}`np.count_nonzero(blue.coef(cv.penalty_min)[items])` items. But the band shows how uncertain the curve is, so you might prefer a simpler model that does nearly as well. The **one-standard-error rule** takes the largest penalty whose error is within one standard error of the lowest. That is `cv.penalty_1se`, which keeps {eval}`np.count_nonzero(blue.coef(cv.penalty_1se)[items])`. In R's `cv.glmnet`, and in many papers, these two are called `lambda.min` and `lambda.1se`.
#
# <!-- slide: Choose your rule before you see the results
# - The minimum: the penalty with the lowest held-out error.
# - The one-SE rule: the largest penalty within one SE of that error.
# - The second keeps fewer items, and may cost some accuracy.
# -->
#
# Decide between them before you see the results. The minimum suits you if accuracy is all that matters, and the one-SE rule if you would give up some accuracy for a shorter questionnaire. In a small sample that sacrifice can be large, and here $R^2$ in the other people would fall from {eval}`lib.apa.bounded(r_squared(others.N4, blue.predict(others, cv.penalty_min)))` to {eval}`lib.apa.bounded(r_squared(others.N4, blue.predict(others, cv.penalty_1se)))`. We will use the minimum, and list the slopes that are not zero, largest first.

# %%
final = blue.coef(cv.penalty_min)[items]
kept = final[final != 0].sort_values(key=abs, ascending=False)
lib.apa.table(kept.rename_axis("Item").to_frame("Slope"), digits=3)

# %% [markdown]
# Each slope is the change in the predicted rating for one more point on that item, with the others held constant, and the largest belongs to mood swings. Remember that we shrank these slopes on purpose, so they are biased as estimates of the items' effects.
#
# (sec-nested-cross-validation)=
# ## How well does it predict? Nested cross-validation
#
# It is tempting to report the lowest point of that curve as our model's error. But we chose the point *because* it was lowest, so on average it flatters us. Choosing the penalty is part of fitting the model, which means that it has to be done without the people on whom we test.
#
# **Nested cross-validation** arranges this with two loops, shown in {numref}`fig-lasso-nested`. The outer loop holds out a test fold, and the inner loop cross-validates among the remaining people to choose a penalty. The lasso is then refitted to all of those remaining people, and only then does it meet the test fold.
#
# <!-- slide: The inner loop chooses, and the outer loop tests -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-lasso-nested", "caption": "Nested cross-validation. Every row on the left gets an inner loop of its own, and the first row's is shown. Its test fold plays no part until step 4."}, "image": {"alt": "An outer grid of ten rows by ten folds, with one test fold in each row. An arrow carries the first row's 90 training people to an inner grid of five folds, which chooses a penalty. The model is refitted with that penalty and predicts the first row's test fold."}}
fig, ax = plt.subplots(figsize=(6, 4))
looks = {"Fit": dict(facecolor="0.85"), "Test": dict(facecolor="C1", hatch="////"),
         "Score the penalties": dict(facecolor="C0")}
for start, count, size, held in (0, 10, 1, "Test"), (15, 5, 2, "Score the penalties"):
    for row, fold in np.ndindex(count, count):
        look = looks[held if fold == row else "Fit"]
        corner = (start + fold * size, row * size)
        ax.add_patch(plt.Rectangle(corner, size, size - 0.2, edgecolor="white", **look))
ax.add_patch(plt.Rectangle((1, 0), 9, 0.8, fill=False, linewidth=1.5))
ax.add_patch(plt.Rectangle((14.8, -0.2), 10.4, 10.2, fill=False, linewidth=1.5))
ax.text(5, -0.7, "1. Outer loop:\nhold out 10 people", ha="center")
ax.text(20, -0.7, "2. Inner loop:\nchoose a penalty", ha="center")
ax.text(12.4, 1, "the other\n90, in five\nnew folds", ha="center", va="top")
box = dict(ha="center", va="center", bbox=dict(boxstyle="round,pad=0.5", facecolor="white"))
ax.text(20, 12.6, "3. Refit to all 90\nwith that penalty", **box)
ax.text(5, 12.6, "4. Predict the\n10 held out", **box)
ax.plot([5, -1, -1], [12.6, 12.6, 0.4], color="black", linewidth=1)
for tail, head in [((10, 0.4), (14.8, 0.4)), ((20, 10), (20, 11.4)),
                   ((16.4, 12.6), (8, 12.6)), ((-1, 0.4), (0, 0.4))]:
    ax.annotate("", head, tail, arrowprops=dict(arrowstyle="-|>", color="black", shrinkA=0))
keys = [plt.Rectangle((0, 0), 1, 1, edgecolor="white", **look) for look in looks.values()]
fig.legend(keys, looks, loc="outside lower center", ncols=3)
ax.set(xlim=(-1.5, 25.5), ylim=(14, -2.4))
ax.axis("off");

# %% [markdown]
# <!-- slide: Nested cross-validation follows those four steps -->
#
# The code follows the diagram step by step. Our rows are already in random order, so we can make the first ten people fold 0, the next ten fold 1, and so on, which is what `// 10` does by dividing and rounding down.

# %%
fold_of = np.arange(100) // 10
predicted = np.empty(100)
for fold in range(10):
    train, test = study[fold_of != fold], study[fold_of == fold]  # step 1
    path = lib.lasso(formula, train)
    best = path.cross_validate(folds=5, rng=fold).penalty_min     # step 2
    predicted[fold_of == fold] = path.predict(test, best)         # steps 3, 4
print(f"Nested R²: {r_squared(study.N4, predicted):.2f}")

# %% [markdown]
# Each outer fold may choose a different penalty, and that is fine, because we are testing the whole *procedure*. The model that we report is still the one fitted to all 100 people.
#
# You can have both loops in one line by giving `model="lasso"` to `lib.cross_validate`. With so few people the result depends on how the folds were dealt, so we average over five deals. We score OLS with the same seed, which gives it the same folds.
#
# <!-- slide: The lasso scores better, but 100 people cannot settle it -->

# %%
plain = lib.cross_validate(formula, study, repeats=5, rng=1)
nested = lib.cross_validate(formula, study, model="lasso", repeats=5, rng=1)
contest = lib.compare(plain, nested).set_axis(["OLS", "Lasso"])
lib.apa.table(contest)

# %% [markdown]
# The lasso has the smaller error (RMSE) and the larger $R^2$. However, the interval for the change in mean squared error (ΔMSE) includes zero, so our 100 people alone cannot show that it is really the better method. We happen to know that its model does predict the other people better, but a real study of this size would have to leave the question open.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# You try 100 penalties by cross-validation, and report the lowest error that you found. What is wrong with that?
#
# - It tends to be too low.
#   - Right. The same folds chose the penalty and judged it, so the winner owes a little to luck. An outer loop tests it on fresh people.
# - It tends to be too high, because the slopes were shrunk.
#   - Not quite. Any harm done by shrinking is a real part of the model's error, and ought to be counted.
# - Nothing, because every prediction was for a held-out person.
#   - Not quite. Those people were held out when the slopes were fitted, but they all helped to choose the penalty.
# :::
#
# (sec-lasso-sklearn)=
# ### LassoCV, ridge and the elastic net in scikit-learn
#
# :::{admonition} Without lib
# :class: without-lib
# In scikit-learn, `LassoCV` fits the path and picks the penalty with the lowest error, which it calls `alpha_`. It does not standardise for you, so we put it in a **pipeline**, a chain of steps that are fitted together, after a `StandardScaler`. Its slopes are then per SD of each item.
# :::

# %% tags=["without-lib"]
from sklearn.linear_model import LassoCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

pipeline = make_pipeline(StandardScaler(), LassoCV(cv=10))
tuned = pipeline.fit(study[items], study.N4)[-1]  # the last step
print(f"Penalty {tuned.alpha_:.3f}, {np.count_nonzero(tuned.coef_)} items")

# %% [markdown]
# Because scikit-learn uses different folds, it chooses a somewhat different penalty, but at any given penalty its slopes agree with ours. It also gives us ridge regression, and a blend of the two called the **elastic net** {cite:p}`zou2005`. The blend can still set slopes to zero, but where the lasso might pick one of several similar items, it tends to share the slope among them.
#
# :::{admonition} Without lib
# :class: without-lib
# Each of these models tunes its own penalty, so handing it to `cross_val_predict` makes a nested cross-validation. `l1_ratio` is the lasso's share of the blend. Ridge's `alphas` are the penalties to try, on a scale that is $n$ times ours.
# :::

# %% tags=["without-lib"]
from sklearn.linear_model import ElasticNetCV, RidgeCV
from sklearn.model_selection import cross_val_predict

models = {"Lasso": LassoCV(),
          "Ridge": RidgeCV(alphas=np.logspace(-1, 4, 50)),
          "Elastic net": ElasticNetCV(l1_ratio=0.5)}
scores = {}
for name, model in models.items():
    pipeline = make_pipeline(StandardScaler(), model)
    guesses = cross_val_predict(pipeline, study[items], study.N4, cv=10)
    scores[name] = r_squared(study.N4, guesses)
    print(f"{name}: nested R² {scores[name]:.2f}")

# %% [markdown]
# The three scores are too close for 100 people to separate. Indeed, there is a wider gap between this lasso and the one in our own loop, which differ mainly in how their inner folds were dealt. As a guide, the lasso does best when a few predictors carry most of the signal, and ridge when many each carry a little, as you can check in {ref}`ex-lasso-many`. To compare any of these pipelines with `lib.compare`, pass it as `model=` to `lib.cross_validate`.
#
# (sec-lasso-own-data)=
# ## Products, covariates and factors
#
# Your own data will probably hold more than a set of similar items, and three questions come up again and again.
#
# (sec-lasso-centring)=
# ### Should I centre before I multiply?
#
# Yes, you should. In {doc}`Chapter 2 <02_interactions>`, centring changed the meaning of the lower terms and left the predictions alone, but with the lasso it changes the model itself. A product of two positive scores rises with both of them, so the lasso has trouble telling it apart from their main effects, and standardising the finished product does not undo that overlap. The same goes for a group coded 0 and 1, so we will centre all three variables in the stress model, and compare the results at a penalty of 0.3.
#
# <!-- slide: Centring changes which terms the lasso keeps -->

# %%
raw = stress[["Anxiety", "Support"]].assign(Treated=1 * (stress.group == "Tx"))
versions = pd.DataFrame()
for name, data in {"Raw": raw, "Centred": raw - raw.mean()}.items():
    data = data.assign(Stress=stress.Stress)
    path = lib.lasso("Stress ~ Anxiety * Support * Treated", data)
    versions[name] = path.coef(0.3)
lib.apa.table(versions, digits=3)

# %% [markdown]
# Look at the row for Anxiety × Support, whose OLS slope was negative. The centred model finds that negative slope, whereas the raw model {eval}`"drops the product altogether" if versions.Raw["Anxiety:Support"] == 0 else "gives the product a positive one"`. So centre every variable that goes into a product, which you can also do in the formula, as in `center(Anxiety) * center(Support)`.
#
# Even then, the lasso does not know that a product belongs with its parts. The centred model keeps {eval}`"the three-way product without some of the terms beneath it" if versions.Centred.iloc[-1] != 0 else "Anxiety × Support without Anxiety itself"`, which may predict well enough but is hard to interpret. If you want the lower terms to stay, you can force them in.
#
# (sec-lasso-keep)=
# ### How do I force covariates in?
#
# Suppose that you already know everyone's age and gender, and want to find which items add something to them. Put both in the formula and name them in `keep=`, which lets their slopes go free of charge. (R users do this by setting `penalty.factor` to 0.) We will try a penalty so large that no item could pay it.
#
# <!-- slide: Covariates named in keep= pay no penalty -->

# %%
adjusted = lib.lasso(formula + " + age + C(gender)", study,
                     keep=["age", "gender"])
survivors = adjusted.coef(5)
lib.apa.table(survivors[survivors != 0].to_frame("Coefficient"), digits=3)

# %% [markdown]
# All the items have gone, but age and gender (where 2 means female) remain, with just the slopes that OLS would give them on their own. From here you would choose a penalty with `.cross_validate` as before, and give the same `keep=` to `lib.cross_validate` for the nested score.
#
# (sec-lasso-factors)=
# ### What about factors?
#
# A factor is a categorical predictor, such as a professor's rank. OLS compares its levels with a reference level, and which one you pick makes no difference to the predictions. The lasso, though, would shrink the other levels towards the reference, so your predictions would depend on which name came first in the alphabet. To avoid that, `lib.lasso` gives a factor with three or more levels a column for every level. Here it predicts professors' salaries, so the two penalties are in dollars.
#
# <!-- slide: Each level of a factor is kept or dropped by itself -->

# %%
pay = lib.lasso("salary ~ rank + discipline + sex", lib.load("salaries"))
levels = pd.DataFrame({"$500": pay.coef(500), "$10,000": pay.coef(10_000)})
lib.apa.table(levels, digits=0)

# %% [markdown]
# Each level is kept or dropped by itself, and levels with a zero are treated as alike. At the smaller penalty all three ranks have different predictions, with associate professors as the baseline, while at the larger one only full professors stand apart. So count a factor as selected if any of its levels is. If your categories are stored as numbers, wrap them in `C()`, as we did for gender.
#
# (sec-lasso-limits)=
# ## What the lasso cannot tell you
#
# (sec-lasso-stability)=
# ### Would another study keep the same items?
#
# It would be nice to announce that we have found *the* items that predict feeling blue. Before we do, let us run the same study on five new samples of 100 from the people whom we set aside.
#
# <!-- slide: Each study selects a different set of items -->

# %%
lists = []
for seed in range(5):
    path = lib.lasso(formula, others.sample(n=100, random_state=seed))
    chosen = path.coef(path.cross_validate(rng=seed).penalty_min)
    lists.append(items[chosen[items] != 0])
    print(*lists[-1])

# %% [markdown]
# Every study has its own list, and they range from {eval}`min(map(len, lists))` to {eval}`max(map(len, lists))` items. Weak predictors hover near the threshold, and when two items overlap, chance can decide which of them gets the job.
#
# You cannot run five more studies, but you can get a sense of this from your own. The method `.stability` fits the lasso to 200 random halves of the sample and counts how often each item is chosen, an idea from {cite:t}`meinshausen2010`. We will show the items that our model kept.
#
# <!-- slide: Random halves of the sample show which items come and go -->

# %% mystnb={"figure": {"name": "fig-lasso-stability", "caption": "How often the lasso chose each of our model's items, in 200 random halves of the 100 people, at the penalty with the lowest error."}, "image": {"alt": "A bar for each item, from N3 at the top, which is chosen almost every time, to bars of less than half that length at the bottom."}}
stable = blue.stability(cv.penalty_min, rng=1)
shares = 100 * stable.selected[kept.index].sort_values()
fig, ax = plt.subplots(figsize=(5.6, 3.6))
bars = ax.barh(shares.index, shares)
ax.bar_label(bars, fmt="%g", padding=3)  # write each share beside its bar
ax.set(xlabel="Halves in which the item was chosen (%)", ylabel="Item");

# %% [markdown]
# N3, the item about mood swings, is chosen in {eval}`f"{stable.selected['N3']:.0%}"` of the halves, and the item at the bottom in only {eval}`f"{stable.selected[kept.index].min():.0%}"`. These shares are worth reporting, but they are not the probabilities that the effects are real, because an item that was lucky in our sample tends to be lucky in its halves as well. A5 looks dependable here, for instance, yet none of the five new studies kept it.
#
# (sec-lasso-p-values)=
# ### Where are the *p*-values?
#
# You may have noticed that `lib.lasso` prints none. The usual formula assumes an unshrunk slope, in a model that was chosen before seeing the data. Could you refit the selected items by OLS, and report those tests? We can try that where we know the truth, because shuffling the outcome cuts its link to every item, so that only 5% of tests should be significant. Each time, we let the lasso select items from shuffled data, and test them both in the same data and in a fresh shuffle.
#
# <!-- slide: Testing what the lasso selected finds effects in pure noise -->

# %%
same, fresh = [], []
for _ in range(150):
    noise = study.assign(N4=rng.permutation(study.N4))
    new_noise = study.assign(N4=rng.permutation(study.N4))
    selected = items[lib.lasso(formula, noise).coef(0.2)[items] != 0]
    if len(selected) > 0:
        refit = "N4 ~ " + " + ".join(selected)
        same.extend(lib.ols(refit, noise).pvalues[selected] < 0.05)
        fresh.extend(lib.ols(refit, new_noise).pvalues[selected] < 0.05)
print(f"Significant in the data that selected them: {np.mean(same):.0%}")
print(f"Significant in fresh data:                  {np.mean(fresh):.0%}")

# %% [markdown]
# The lasso picked the items that happened to look best, and the test then mistook their luck for evidence. In fresh data the rate falls back to about 5%, so if you need tests, select in one sample and test in another.
#
# <!-- slide: The lasso has a Bayesian reading
# - Prior belief: most slopes are near zero, and a few may be large.
# - With a Laplace prior, the most probable slopes are the lasso's.
# - A larger penalty is a narrower prior.
# -->
#
# The lasso does have a footing in probability, all the same. Suppose you believe, before seeing any data, that most slopes are near zero although a few may be large. Bayesian statisticians call such a belief a **prior**, and can express this one with the **Laplace distribution**, which has a sharp peak at zero and long tails. With that prior and normal errors, the most probable slopes given the data, known as the **posterior mode**, are exactly the lasso's. A larger penalty corresponds to a narrower prior.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Two items correlate at .85. Your lasso keeps the first and gives the second a slope of zero. What can you conclude about the second?
#
# - It is unrelated to the outcome in the population.
#   - Not quite. It may be strongly related, and simply have little to add to an item that is so like it.
# - Its effect is significantly smaller than the first item's.
#   - Not quite. The lasso tested nothing, and another sample might well reverse the choice.
# - It added too little here to be worth its price.
#   - Right. A zero describes this sample, at this penalty, alongside these other predictors.
# :::
#
# (sec-reporting-lasso)=
# ## Writing it up
#
# Your reader needs to know what the candidate predictors were, how you scaled them, how you chose the penalty, and how you measured accuracy.
#
# <!-- slide: Report how you chose the penalty, and the held-out accuracy -->
#
# :::{admonition} A results paragraph
# :class: report
# We predicted ratings of "Often feel blue" from 24 other personality items by lasso regression with standardised predictors (*N* = {eval}`len(study)`). The penalty that minimised 10-fold cross-validated error, λ = {eval}`lib.apa.number(cv.penalty_min, 3)`, retained {eval}`len(kept)` items. The largest coefficient was for "Have frequent mood swings" (*b* = {eval}`lib.apa.number(kept["N3"])`), which was selected in {eval}`f"{stable.selected['N3']:.0%}"` of 200 half-samples. In nested cross-validation (10 outer and 5 inner folds, repeated five times), the lasso had *R*² = {eval}`lib.apa.bounded(nested.r_squared)` and least squares *R*² = {eval}`lib.apa.bounded(plain.r_squared)`, but their errors did not differ significantly, {eval}`lib.apa.result(contest.drop(columns=["rmse", "r_squared"]).loc["Lasso"])`. Because the items were selected from these data, we report no tests of their coefficients.
# :::
#
# (sec-remedies-in-review)=
# ## Looking back: three remedies and two questions
#
# <!-- slide: Three remedies for overfitting do three different jobs -->
#
# We have now met all three of the remedies for overfitting from {doc}`Chapter 8 <08_explanation_and_prediction>`. Since each does a different job, they work best together.
#
# | Remedy | What it does | What it cannot do |
# |---|---|---|
# | More data | Reduces variance, and adds no bias | Mend a wrong model or a biased sample |
# | Cross-validation | Measures the error in new cases, so that you can choose a model | Improve any one model |
# | Regularisation | Trades a little bias for less variance | Show which predictors are causes |
#
# <!-- slide: One regression can answer two kinds of question
# - Inference: how far could chance have moved this estimate?
# - Machine learning: how well does this model predict new cases?
# - Decide which you are asking before you fit.
# -->
#
# We have also asked two kinds of question. The earlier chapters were about inference, which asks how far chance could have moved an estimate, and answers with intervals and tests. The last three were about machine learning, which asks how well a model predicts new cases, and answers with held-out error. The same regression can serve either purpose, so it helps to decide which you are after before you fit it.

# %% tags=["claims"]
assert ols.rsquared > r_squared(others.N4, ols.predict(others)) + 0.2, "Much of that fine fit disappears when the model meets new people"
slope = np.mean(z * blueness)
for penalty in 0, 0.3, 0.6, 0.9:
    assert abs(tries[np.argmin(misfit + penalty * abs(tries))] - shrink(slope, penalty)) < 0.006, "The penalty comes straight off the slope, until nothing is left"
assert 0.6 < slope < 0.9, "0.6 takes off 0.6, but a penalty larger than the slope"
assert abs(tries[np.argmin(misfit + 0.5 * tries**2 / 2)] - slope / 1.5) < 0.006, "With one predictor, that divides the slope by"
assert abs(touches["Lasso"][1]) < 1e-9, "a diamond at its corner, where slope 2 is zero"
assert touches["Ridge"].min() > 0.1, "at a point where neither slope is zero"
assert np.allclose(both["By hand"], both["lib"], atol=1e-5), "The two columns agree"
assert 1 < np.count_nonzero(slopes) < 7, "and the rest have a slope of exactly zero"
stress_fit = lib.ols("Stress ~ " + terms, stress)
assert np.allclose(coefs["0"], stress_fit.params[coefs.index], atol=1e-6), "The first column is OLS"
assert abs(stress_lasso.path.r_squared[99] - stress_fit.rsquared) < 1e-4, "climbs to its OLS value of"
assert stress_lasso.path.r_squared.is_monotonic_increasing, "it always favours the smallest penalty"
assert stress_lasso.path.nonzero[::11].is_monotonic_increasing, "slopes get cheaper, more of them become non-zero"
standardised = stress_lasso.coefs[X.columns] * stress_lasso.scales
assert standardised.iloc[1].abs().idxmax() == X.corrwith(stress.Stress).abs().idxmax() == "Support", "Support is the first to leave zero, because it has the strongest"
assert ((standardised.min() < -0.01) & (standardised.max() > 0.01)).any(), "later come back with the opposite sign"
assert r_squared(stress.Stress, stress_lasso.predict(stress, 0.1)) > 0.75 * stress_fit.rsquared, "a few modest slopes deliver most of the fit"
assert standardised.iloc[-1].abs().sum() > 2.5 * abs(slopes).sum(), "At the far right the lines fan out"
assert abs(coefs.loc["group[T.Tx]", "exp(−4)"]) < abs(coefs.loc["group[T.Tx]", "0"]), "the slope for group has shrunk from"
assert np.allclose(coefs["1.5"], [stress.Stress.mean()] + [0] * 7), "In the last column only the intercept is left"
assert abs(stress_lasso.path.penalty[0] - 1) < 0.1, "That first happens at a penalty near 1 here"
rescaled = lib.lasso("Stress ~ " + terms, stress.assign(Stress=100 * stress.Stress))
assert np.isclose(rescaled.path.penalty[0], 100 * stress_lasso.path.penalty[0]), "If we multiplied the stress scores by 100"
assert lib.source("stress").label != "real" or round(coefs.loc["group[T.Tx]", "exp(−4)"], 4) == -0.0217, "where the solution is −0.0217"
assert squared_bias[0] < 0.02 * total[0], "practically all of it variance"
assert total.min() < total[0] / 2, "Their total dips well below its OLS value"
assert total[-1] > total[0], "until the penalty is worse than having none"
assert inside.is_monotonic_decreasing, "Raising the penalty never improves the fit in our study"
assert outside.max() > max(outside[0], outside[1]) + 0.03, "and, up to a point, improves prediction"
assert ols_slopes.abs().max() < 0.7, "each item's lasso slope (blue bar) and OLS slope (grey dot)"
assert -0.1 < outside[1] < 0, "It ends just below zero"
assert not blue.coef(1)[items].any(), "a model with no slopes predicts our sample's mean"
assert np.count_nonzero(blue.coef(cv.penalty_1se)[items]) < len(kept), "you would give up some accuracy for a shorter questionnaire"
assert kept.index[0] == "N3", "the largest belongs to mood swings"
at_minimum = r_squared(others.N4, blue.predict(others, cv.penalty_min))
assert at_minimum > outside[0] + 0.03, "its model does predict the other people better"
assert at_minimum > r_squared(others.N4, blue.predict(others, cv.penalty_1se)) + 0.03, "In a small sample that sacrifice can be large"
assert nested.rmse < plain.rmse, "The lasso has the smaller error (RMSE)"
assert contest.low["Lasso"] < 0 < contest.high["Lasso"], "the change in mean squared error (ΔMSE) includes zero"
assert abs(r_squared(study.N4, predicted) - nested.r_squared) < 0.1, "You can have both loops in one line"
assert np.allclose(tuned.coef_, blue.coef(tuned.alpha_)[items] * blue.scales, atol=2e-3), "at any given penalty its slopes agree with ours"
assert abs(tuned.alpha_ - cv.penalty_min) > 0.001, "it chooses a somewhat different penalty"
rivals = {name: lib.cross_validate(formula, study, fold_of, model=make_pipeline(StandardScaler(), model))
          for name, model in models.items()}
assert np.allclose([each.r_squared for each in rivals.values()], list(scores.values()), atol=1e-3), "handing it to `cross_val_predict` makes a nested cross-validation"
assert abs(scores["Lasso"] - r_squared(study.N4, predicted)) > np.ptp(list(scores.values())), "a wider gap between this lasso and the one in our own"
assert lib.compare(*rivals.values(), rivals["Lasso"]).p_value.min() > 0.05, "The three scores are too close for 100 people to separate"
assert coefs["0"]["Support"] > 0, "its positive slope for support"
assert raw.Anxiety.min() > 0, "an anxiety score of zero, lower than anyone here"
assert raw.Support.min() > 0, "A product of two positive scores rises with both"
assert coefs["0"]["Anxiety:Support"] < 0, "whose OLS slope was negative"
assert versions.Centred["Anxiety:Support"] < 0, "The centred model finds that negative slope"
assert versions.Raw["Anxiety:Support"] >= 0, "whereas the raw model"
assert versions.Centred["Anxiety:Treated" if versions.Centred.iloc[-1] != 0 else "Anxiety"] == 0, "the lasso does not know that a product belongs with its parts"
covariates = lib.ols("N4 ~ age + C(gender)", study)
assert np.count_nonzero(survivors) == 3, "All the items have gone, but age and gender"
assert np.allclose(adjusted.predict(study, 5), covariates.fittedvalues), "just the slopes that OLS would give them on their own"
ranks = levels.loc[["rank[AsstProf]", "rank[AssocProf]", "rank[Prof]"]]
signs = np.sign(ranks).T.to_numpy().tolist()
assert signs[0] == [-1, 0, 1], "all three ranks have different predictions, with associate professors as the baseline"
assert signs[1] == [0, 0, 1], "at the larger one only full professors stand apart"
assert len(set(map(tuple, lists))) == 5, "Every study has its own list"
assert stable.selected["A5"] > 0.8, "A5 looks dependable here"
assert not any("A5" in each for each in lists), "none of the five new studies kept it"
assert stable.selected["N3"] > 0.95, "N3, the item about mood swings, is chosen in"
assert stable.selected[kept.index].min() < 0.6, "and the item at the bottom in only"
assert np.mean(same) > 0.2, "Testing what the lasso selected finds effects in pure noise"
assert abs(np.mean(fresh) - 0.05) < 0.025, "In fresh data the rate falls back to about 5%"

# %% [markdown]
# ## Exercises
#
# :::{exercise} Shrink them in your head
# :label: ex-lasso-shrink
# Three standardised predictors are uncorrelated, so the one-predictor rule applies to each. Their OLS slopes are 0.8, −0.3 and 0.1. What are the lasso's slopes at a penalty of 0.2, and what are ridge's? What is the smallest penalty at which the lasso keeps nothing?
# :::
#
# :::{solution-start} ex-lasso-shrink
# :class: dropdown
# :::

# %%
three = np.array([0.8, -0.3, 0.1])
print("Lasso:", shrink(three, 0.2).round(2))
print("Ridge:", (three / 1.2).round(2))

# %% [markdown]
# The lasso moves each slope 0.2 towards zero, which removes the third, whereas ridge divides each by 1.2 and keeps all three. The lasso keeps nothing once the penalty reaches the largest slope, 0.8.
#
# :::{solution-end}
# :::
#
# <!-- slide: Discuss: is a dropped predictor unimportant? -->
#
# :::{exercise} The dropped predictor
# :label: ex-lasso-dropped
# A paper predicts depression from 40 measures in 150 students. The lasso keeps loneliness and drops social support. The authors conclude that support is unrelated to depression, and that interventions should target loneliness. What would you write in your review?
# :::
#
# :::{solution} ex-lasso-dropped
# :class: dropdown
# The zero says only that support added too little to the other predictors, in this sample and at this penalty. Since loneliness and support probably overlap, another sample might reverse the choice, so you could ask for their correlations with depression and for how often each is selected across subsamples. You might also point out that a good predictor need not be a cause. Depression might make people lonely, and advice on interventions needs a design that can tell the difference.
# :::
#
# :::{exercise} Many small slopes
# :label: ex-lasso-many
# In our simulation only three slopes mattered. Spread the same explained variance over all 24, by making every true slope $\sqrt{0.75 / 24}$, and run `one_study` 100 times. How much does the best penalty help now? Compare it with scikit-learn's `Ridge(alpha=30)`.
# :::
#
# :::{solution-start} ex-lasso-many
# :class: dropdown
# :::

# %%
from sklearn.linear_model import Ridge

rng = np.random.default_rng(1)
many = np.full(24, np.sqrt(0.75 / 24))
fits = np.array([one_study(many) for _ in range(100)])
errors = ((fits - many) ** 2).sum(axis=2).mean(axis=0)

ridge_errors = []
for _ in range(100):
    x = rng.normal(size=(100, 24))
    ridge = Ridge(alpha=30).fit(x, x @ many + rng.normal(size=100))
    ridge_errors.append(((ridge.coef_ - many) ** 2).sum())
print(f"OLS {errors[0]:.2f}, best lasso {errors.min():.2f}, "
      f"ridge {np.mean(ridge_errors):.2f}")

# %% [markdown]
# The lasso loses most of its advantage over OLS, because every slope that it removes is now a real one. Ridge, which shrinks all the slopes and removes none, is better suited to this world.
#
# :::{solution-end}
# :::
#
# :::{exercise} Does the lasso always help?
# :label: ex-lasso-age
# Predict `age` from all 25 items of `bfi`, using the people aged 18 or over. Set 700 aside for testing, and choose the penalty by cross-validation among the rest. Compare OLS, the minimum and the one-SE rule on the test set, and write up the result. Why is no nested loop needed?
# :::
#
# :::{solution-start} ex-lasso-age
# :class: dropdown
# :::

# %%
adults = bfi.query("age >= 18")
test = adults.sample(n=700, random_state=1)
train = adults.drop(test.index)
age = lib.lasso("age ~ N4 + " + " + ".join(items), train)
age_cv = age.cross_validate(folds=10, rng=1)

rules = {"OLS": 0, "Minimum": age_cv.penalty_min,
         "One SE": age_cv.penalty_1se}
sizes, accuracy = {}, {}
for rule, penalty in rules.items():
    sizes[rule] = np.count_nonzero(age.coef(penalty).drop("Intercept"))
    accuracy[rule] = r_squared(test.age, age.predict(test, penalty))
    print(f"{rule}: {sizes[rule]} items, R² {accuracy[rule]:.3f}")

# %% [markdown]
# With about {eval}`f"{len(train) / 25:.0f}"` people for each predictor, OLS has little variance for the lasso to remove, and the one-SE rule buys its shorter list with worse predictions. No nested loop is needed because the test set had no say in the penalty, so it serves as a single outer fold, although one split gives only a rough score. You might write:
#
# "We fitted a lasso to {eval}`f"{len(train):,}"` adults, with standardised items and the penalty that minimised 10-fold cross-validated error (λ = {eval}`lib.apa.number(age_cv.penalty_min)`). It retained {eval}`sizes["Minimum"]` of 25 items and predicted age weakly in 700 held-out adults, *R*² = {eval}`lib.apa.bounded(accuracy["Minimum"])`, much as least squares did, *R*² = {eval}`lib.apa.bounded(accuracy["OLS"])`."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert np.allclose(shrink(three, 0.2), [0.6, -0.1, 0]), "moves each slope 0.2 towards zero, which removes the third"
assert not shrink(three, 0.8).any(), "keeps nothing once the penalty reaches the largest slope"
assert errors[0] - errors.min() < (total[0] - total.min()) / 2, "The lasso loses most of its advantage over OLS"
assert np.mean(ridge_errors) < errors.min() - 0.03, "is better suited to this world"
assert abs(accuracy["Minimum"] - accuracy["OLS"]) < 0.015, "much as least squares did"
assert 0 < accuracy["Minimum"] < 0.15, "predicted age weakly in 700 held-out adults"
assert sizes["One SE"] < sizes["Minimum"] and accuracy["One SE"] < accuracy["Minimum"], "the one-SE rule buys its shorter list with worse predictions"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - The lasso shrinks slopes, some to zero, accepting bias to cut variance.
# - Standardise, and centre before you multiply.
# - Choose the penalty in an inner loop, and test in an outer one.
# - Another sample would keep other predictors, and ordinary p-values do not apply.
# -->
#
# The lasso puts a price on the standardised slopes, which shrinks them and sets some to zero. In return for a little bias it can remove a lot of variance, so it helps most when people are few and only some of many predictors matter. Choose the penalty by cross-validation, and measure accuracy on people who had no say in that choice. Centre variables before you multiply them, and use `keep=` for covariates that must stay.
#
# The predictors that it keeps are one useful set among many, so report how stable they are, and do not test them in the data that selected them. If your outcome is a yes or a no, {doc}`../book/beyond_linear` shows how the same ideas carry over.
#
# ## Further reading
#
# {cite:t}`tibshirani1996` proposed the lasso, and compares it with ridge regression. {cite:t}`mcneish2015` introduces the method to behavioural scientists, and {cite:t}`zhou2024` compare it with stepwise regression in data typical of psychology. {cite:t}`taylor2015` describe methods of inference that allow for the selection, for when you need a test and have only one sample.
#
# ## About the data
#
# The questionnaire comes from {cite:t}`revelle2010` and the salaries from {cite:t}`fox2019`. {eval}`lib.source("bfi")` {eval}`lib.source("stress")` {eval}`lib.source("salaries")` {doc}`../book/datasets` describes every column.
