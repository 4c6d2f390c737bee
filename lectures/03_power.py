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
# # How many people do I need? Power for interactions
#
# <!-- slide: Would 200 people be enough?
# - Stress goes with lower mood.
# - More so in lonely people, you expect: a two-way interaction.
# - Loneliness matters more when money is short: a three-way.
# - Your supervisor wonders if all this changes with age: a four-way.
# -->
#
# Imagine that you are planning a study of stress and low mood. You expect stress to matter more for lonely people, and you expect loneliness to make an even bigger difference when money is short. Your supervisor likes the idea, and wonders whether all of this might change with age. You can afford 200 participants. Will that be enough?
#
# It would be sad to spend a year collecting data and only then discover that the study never had much chance. Fortunately you can find out beforehand, by having your computer run the study again and again on made-up people. In this chapter we will do that for your study, see why interactions need so many participants, and then plan the replication of a real experiment.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to estimate power by simulation, explain why interactions need large samples, recognise three ways in which a significant interaction can mislead, and plan a study around the test that you will really use. Allow about 75 minutes, and 45 more for the exercises.
# :::

# %%
from functools import partial
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import lib

lib.use_style()

# %% [markdown]
# (sec-four-way-model)=
# ## What does a four-way interaction ask?
#
# Let us begin by writing down what your supervisor has suggested. We will call stress $X$, loneliness $Z$, money worries $W$ and age $V$. The formula `y ~ x * z * w * v` is quick to type, but it stands for all of this:
#
# <!-- slide: Stress × loneliness × money × age makes 16 terms -->
#
# $$
# \begin{aligned}
# \hat Y = {} & b_0 + b_1 X + b_2 Z \\
# & + b_3 W + b_4 V \\
# & + b_5 XZ + b_6 XW + b_7 XV \\
# & + b_8 ZW + b_9 ZV + b_{10} WV \\
# & + b_{11} XZW + b_{12} XZV \\
# & + b_{13} XWV + b_{14} ZWV \\
# & + b_{15} XZWV
# \end{aligned}
# $$
#
# Reading from the top, there is an intercept, then four single predictors, six two-way products, four three-way products and one four-way product, which makes 16 terms. As in {doc}`Chapter 2 <02_interactions>`, each lower coefficient applies where the predictors that are missing from its term are zero. The last one, $b_{15}$, says how age changes the way that money worries change the way that loneliness changes the slope of stress. If you had to read that twice, you will see why few theories can predict even its sign.
#
# Without a prediction, it is tempting to look through all 11 interactions for one that is significant. But if none of them is real and the tests are independent, the chance that at least one reaches *p* < .05 is $1 - .95^{11}$, or {eval}`f"{1 - 0.95**11:.0%}"`. So it is best to let your theory name the interaction before you see the data, and a good check is to try sketching the lines that you expect. Since nobody has a sketch for age, we will leave it out from here on.
#
# (sec-power-by-simulation)=
# ## Finding power by simulation
#
# Suppose that your theory is right. Your study might still miss the effect, because 200 people give only a noisy picture of it. The probability that a study gives a significant result, when an effect of a stated size is real, is called its **power**, and researchers commonly aim for at least 80%. We can estimate it in the four steps of {numref}`fig-power-idea`.
#
# <!-- slide: Invent a truth, run the study many times, and count -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-power-idea", "caption": "Power by simulation. You choose the truth once, and the computer repeats the second and third steps for each of many studies."}, "image": {"alt": "A diagram of four boxes joined by arrows. Decide what is true, make up one study's data, fit the model and keep its p-value, and count the share of significant studies."}}
steps = ["1. Decide\nwhat is true", "2. Make up one\nstudy's data",
         "3. Fit the model,\nand keep p", "4. Count the share\nwith p < .05"]
lib.diagram(dict(zip(steps, [(0, 1), (1, 1), (1, 0), (0, 0)])), list(zip(steps, steps[1:])));


# %% [markdown]
# <!-- slide: A short function makes up one study -->
#
# For the first step, we will make the three predictors independent and normal, each with a mean of 0 and an SD of 1. The coefficient of stress is then also its average slope, so we can call it the main effect. We set it to 0.2, give the two-way and three-way interactions the same size, and add noise with an SD of 1.
#
# The function below takes care of the second step. You tell it the number of people, `n`, and hand it a random number generator, `rng`, and it returns one study's data.

# %%
def hopeful(n, rng):
    x, z, w, noise = rng.normal(size=(4, n))  # four sets of n numbers
    y = 0.2 * x + 0.2 * x * z + 0.2 * x * z * w + noise
    return pd.DataFrame({"x": x, "z": z, "w": w, "y": y})


# %% [markdown]
# Let us try it once, and analyse the result just as we would analyse real data. The 3 that starts the generator is called a **seed**, and it is there so that your computer will make up the same people as ours did.
#
# <!-- slide: One simulated study gives rough estimates of the true 0.2 -->

# %%
rng = np.random.default_rng(3)
formula = "y ~ x * z * w"
terms = ["x", "x:z", "x:z:w"]
first = lib.ols(formula, hopeful(200, rng))
lib.apa.table(lib.tidy(first).loc[terms])

# %% [markdown]
# The table shows the three terms that we care about. We know that each is really 0.2, yet the estimates miss that value by a little, and another 200 people would give other estimates and other *p*-values.
#
# <!-- slide: Power is the share of simulated studies that are significant -->
#
# To see how often things go well, we repeat the study 500 times in a loop. Each turn of the loop makes up new data, fits the model, and uses `append` to add the *p*-values to a list. (The name `_` is customary for a counter that we do not need.)

# %%
p_values = []
for _ in range(500):
    study = hopeful(200, rng)
    fit = lib.ols(formula, study)
    p_values.append(fit.pvalues[terms])

by_hand = (pd.DataFrame(p_values) < 0.05).mean()
for term in terms:
    print(f"Power for {term}: {by_hand[term]:.0%}")

# %% [markdown]
# Comparing the *p*-values with 0.05 turns each of them into `True` or `False`. Python counts these as 1 and 0, so their mean is the share of studies that were significant, and that share is our estimate of power. Each term is detected in roughly three studies out of four.
#
# That loop is the whole method, and from now on we will let `lib.power` run it for us, which it does much faster. It needs the formula, our function, the sample sizes to try and the term to test, and `rng=1` sets its seed.
#
# <!-- slide: lib.power runs the same loop at each sample size -->

# %%
two_way = lib.power(formula, hopeful, [200, 300], "x:z", rng=1)
lib.apa.table(two_way)


# %% [markdown]
# The first row is close to what our loop found, and the second shows that 300 people would take us past 80%. The intervals are there because a count over 2,000 studies is itself a little uncertain. They do not allow for the possibility that we have invented the wrong world, and unfortunately we have been hopeful in two ways.
#
# (sec-why-interactions-need-more)=
# ## Why do interactions need more people?
#
# It helps to know what makes a term easy to detect. If the term is uncorrelated with the others and the sample is not too small, then its *t* statistic is typically about
#
# <!-- slide: Power depends on the effect, the spread, the noise and *n* -->
#
# $$
# t \approx \frac{b \times \operatorname{SD}(\text{term})}{\operatorname{SD}(\text{noise})} \times \sqrt{n}
# $$
#
# In words, you have a good chance when the coefficient $b$ is large, when people differ widely on the term, and when little else disturbs the outcome. Power reaches 80% when this typical *t* is about 2.8. Notice that the sample size sits under a square root, which means that an effect half as large needs *four* times as many people.
#
# (sec-interactions-are-smaller)=
# ### Interactions are often smaller
#
# <!-- slide: Half the effect needs four times the people
# - We usually expect a moderator to weaken an effect without erasing it.
# - A two-way half the size of the main effect needs 4 times the sample.
# - A three-way half the size of that needs 16 times.
# -->
#
# In our hopeful world, the slope of stress for someone with average money worries is $0.2 + 0.2Z$. Put in $Z = -1$, and you will find that stress has no effect at all on people who are one SD below the mean in loneliness. You probably did not mean to claim anything so dramatic, since we usually expect a moderator to weaken an effect without erasing it.
#
# So let us halve the two-way coefficient to 0.1. The slope of stress then runs from 0.1 to 0.3 as loneliness goes from one SD below the mean to one SD above, which is still a threefold difference. For the same reason we will halve the three-way coefficient again, to 0.05. Both would be interesting findings, but they need four and sixteen times as many people as the main effect.
#
# (sec-product-reliability)=
# ### Products are less reliable
#
# We also assumed that we could measure people perfectly, whereas every questionnaire score is partly error. The share of a score's variance that reflects the trait itself is its **reliability**. When you multiply scores, the error in each one gets into the product, and for independent, centred predictors the reliabilities (rel) multiply too:
#
# <!-- slide: For independent, centred predictors, reliabilities multiply -->
#
# $$
# \text{rel}(XZ) = \text{rel}(X) \times \text{rel}(Z)
# $$
#
# Questionnaires with a respectable reliability of .70 therefore give a two-way product with a reliability of {eval}`lib.apa.bounded(0.7**2)`, and a three-way product with only {eval}`lib.apa.bounded(0.7**3)`. Most of that last product is error, which pulls its estimated coefficient towards zero.
#
# Let us build both problems into a more realistic world. The function `measure` imitates a questionnaire by mixing a trait with error, in amounts that keep the SD at 1. In `realistic`, mood depends on people's true traits, but the researcher gets only their scores.

# %%
def measure(trait, reliability, rng):
    error = rng.normal(size=len(trait))
    return np.sqrt(reliability) * trait + np.sqrt(1 - reliability) * error


def realistic(n, rng, reliability):
    x, z, w, noise = rng.normal(size=(4, n))
    y = 0.2 * x + 0.1 * x * z + 0.05 * x * z * w + noise
    x, z, w = [measure(trait, reliability, rng) for trait in (x, z, w)]
    return pd.DataFrame({"x": x, "z": z, "w": w, "y": y})


# %% [markdown]
# Since `lib.power` hands our function only `n` and `rng`, we use Python's `partial` to make a copy of it with the reliability already filled in. We do this for perfect and for ordinary measures, and keep each term's power in a dictionary.

# %%
sizes = [200, 800, 3200]
curves = {}
for reliability in 1.0, 0.7:
    world = partial(realistic, reliability=reliability)
    for term in terms:
        found = lib.power(formula, world, sizes, term, n_studies=500, rng=1)
        curves[reliability, term] = found.set_index("n").power

# %% [markdown]
# <!-- slide: Small effects and unreliable scores cost interactions dearly -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-power-curves", "caption": "Power when the main effect is 0.2, the two-way 0.1 and the three-way 0.05. The grey line marks 80%, and each step to the right quadruples the sample. With 500 simulated studies for each, the values are good to about \u00b1.04."}, "image": {"alt": "Two panels of power curves. With perfect measures, each higher term needs four times the sample to reach about 80%. With a reliability of .70 all are lower, and the three-way stays below 50% even with 3,200 people."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
looks = {"Main effect": "o-", "Two-way": "s--", "Three-way": "^:"}
for ax, reliability, title in zip(axes, [1.0, 0.7], ["Perfect measures", "Reliability .70"]):
    ax.axhline(0.8, color="0.7", linewidth=1)
    lines = [ax.plot(sizes, curves[reliability, term], look)[0]
             for term, look in zip(terms, looks.values())]
    ax.set(xscale="log", ylim=(0, 1.04), title=title, xlabel="Participants")
    ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
    ax.minorticks_off()
    ax.set_xlim(150, 4400)
axes[0].set_ylabel("Power")
fig.legend(lines, looks, loc="outside upper center", ncols=3);


# %% [markdown]
# Follow the grey line across the left panel of {numref}`fig-power-curves`. The main effect comes close to it with 200 people, the two-way with 800 and the three-way with 3,200, just as the square root told us to expect. In the right panel, measurement error has pulled the curves down, and the three-way now falls well short even in the largest sample.
#
# <!-- slide: With ordinary questionnaires, 200 people are too few
# - Main effect: {eval}`f"{curves[0.7, 'x'][200]:.0%}"` power.
# - Two-way interaction: {eval}`f"{curves[0.7, 'x:z'][200]:.0%}"`.
# - Three-way interaction: {eval}`f"{curves[0.7, 'x:z:w'][200]:.0%}"`.
# - Even an effect of zero is significant in 5% of studies.
# -->
#
# We can now answer our opening question. With ordinary questionnaires, your 200 participants give you about {eval}`f"{curves[0.7, 'x'][200]:.0%}"` power for the main effect, {eval}`f"{curves[0.7, 'x:z'][200]:.0%}"` for the two-way and {eval}`f"{curves[0.7, 'x:z:w'][200]:.0%}"` for the three-way. Since even an effect of zero comes out significant 5% of the time, such a study could tell you next to nothing about whether the three-way interaction exists.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# With 150 people you have 80% power for a main effect. You expect an interaction with half its coefficient, on a term with the same SD. Roughly how many people give 80% power for that?
#
# - 150, because it is tested in the same model.
#   - Not quite. Each term has its own power, and a smaller coefficient is harder to tell from zero.
# - 300, because the effect is half as large.
#   - Not quite. Doubling the sample multiplies the typical *t* by only about 1.4, and we need to multiply it by 2.
# - 600, because of the square root.
#   - Right. Four times the people doubles the typical *t*, which makes up for half the effect. Unreliable scores would raise the number further.
# :::
#
# (sec-misleading-interactions)=
# ## Can I trust it if it comes out significant?
#
# <!-- slide: A significant interaction can mislead in three ways
# - Its estimate may be too large.
# - It may be the work of a few cases.
# - It may be a curve in disguise.
# -->
#
# You might be tempted to run the small study anyway, reasoning that if the interaction does come out significant, then the low power will not have mattered. There are three reasons to be careful.
#
# (sec-inflated-estimates)=
# ### The estimate is likely to be too large
#
# To see the first, we need to look at the estimates themselves. So we go back to our own loop, this time in a simple world with a two-way interaction of 0.1 and perfect measures, and keep each study's estimate along with its *p*-value.

# %%
def many_estimates(n):
    rows = []
    for _ in range(400):
        x, z, noise = rng.normal(size=(3, n))
        study = pd.DataFrame({"x": x, "z": z, "y": 0.1 * x * z + noise})
        fit = lib.ols("y ~ x * z", study)
        rows.append({"b": fit.params["x:z"], "p": fit.pvalues["x:z"]})
    return pd.DataFrame(rows)


studies = {n: many_estimates(n) for n in [50, 100, 200, 400, 800, 1600]}


# %% [markdown]
# {numref}`fig-power-inflation` shows these estimates, with the significant ones in orange. Start with 200 people, and compare the orange bars with the truth. Then look at studies of 50 and of 1,600. What happens to the gap between the two vertical lines as the sample grows?
#
# <!-- slide: With low power, it takes an overestimate to be significant -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-power-inflation", "caption": "Estimates of a true interaction of 0.1 from 400 simulated studies at each sample size. The solid line is the truth, and the dashed line is the mean size of the significant estimates."}}
def draw(n):
    b, significant = studies[n].b, studies[n].p < 0.05
    size = b[significant].abs().mean()
    fig, ax = plt.subplots(figsize=(5.6, 3.4))
    ax.hist([b[significant], b[~significant]], np.linspace(-0.4, 0.6, 51), stacked=True,
            color=["C1", "0.75"], label=["Significant", "Not significant"])
    ax.axvline(0.1, color="black", label="Truth")
    ax.axvline(size, color="black", linestyle="--", label="Mean size if significant")
    ax.set(xlabel="Estimated interaction", ylabel="Studies", xlim=(-0.4, 0.6), ylim=(0, 140))
    fig.legend(loc="outside upper center", ncols=2)
    return (f"With {n:,} people, {significant.mean():.0%} of studies are significant. On "
            f"average, their estimates are {size / 0.1:.1f} times the true size.")


lib.explore(draw, {"Participants": list(studies)}, start=[200])


# %% [markdown]
# Taken all together, the estimates centre on the truth at every sample size, so regression is doing its job. However, an estimate has to lie about two standard errors from zero to be significant, and with 200 people that is further than the true effect. The studies that succeed are therefore the ones that happened to overestimate it.
#
# The average size of the significant estimates, ignoring their sign, divided by the truth is called the **exaggeration ratio** {cite:p}`gelman2014`. Here it is about {eval}`f"{studies[50].query('p < 0.05').b.abs().mean() / 0.1:.0f}"` with 50 people, and it fades towards 1 as power rises. If journals favour significant results, then the interactions that they publish from small studies will tend to be too large, which is worth remembering when you plan a study around one.
#
# (sec-few-cases)=
# ### A few cases can make an interaction
#
# Think of someone who is 2.5 SD above the mean on all three predictors. That is unusual but hardly astonishing on any one of them, yet their three-way product is $2.5^3$, or nearly 16, on a term whose SD is 1. A point that far out can pull the regression a long way towards itself.
#
# In the next world nothing is related to anything, but two of the 200 participants tick the top box on every question. The square brackets in `answers[:2]` pick out the first two rows.
#
# <!-- slide: Two careless people in 200 can fake a three-way term -->

# %%
def careless(n, rng):
    answers = rng.normal(size=(n, 4))
    answers[:2] = 2.5  # two people are extreme on everything
    return pd.DataFrame(answers, columns=["x", "z", "w", "y"])


fooled = {}
for term in terms:
    found = lib.power(formula, careless, 200, term, n_studies=1000, rng=1)
    fooled[term] = found.power[0]
    print(f"{term} is significant in {fooled[term]:.0%} of studies")


# %% [markdown]
# A significant result where there is no effect is called a **false alarm**, or Type I error, and a good test raises one in 5% of the studies that have nothing to find. The main effect and the two-way stay fairly near that rate, but two people are enough to make the three-way significant in {eval}`f"{fooled['x:z:w']:.0%}"` of studies. So before you interpret an interaction, plot it over the data and see whether it survives without its most extreme cases. {doc}`Chapter 4 <04_weighted_least_squares>` shows how to measure each case's influence.
#
# (sec-curve-as-interaction)=
# ### A curve can pose as an interaction
#
# When $X$ and $Z$ are correlated, people who are high on one tend to be high on the other, and so the product $XZ$ looks rather like $X^2$. If the outcome really curves with $X$ and your model has no square in it, then the product will get the credit. In this world the predictors correlate at .5, and $Z$ has no effect of any kind.
#
# <!-- slide: An omitted square poses as an interaction -->

# %%
def curved(n, rng):
    x, other, noise = rng.normal(size=(3, n))
    z = 0.5 * x + np.sqrt(0.75) * other  # SD 1, and r = .5 with x
    return pd.DataFrame({"x": x, "z": z, "y": 0.2 * x + 0.2 * x**2 + noise})


posing = []
for model in "y ~ x * z", "y ~ x * z + I(x**2) + I(z**2)":
    found = lib.power(model, curved, 200, "x:z", n_studies=1000, rng=1)
    posing.append(found.power[0])
    print(f"{posing[-1]:.0%} false alarms from {model}")


# %% [markdown]
# Without the squares, most studies find an interaction that does not exist, and more participants would only make them surer of it. With both squares in the model, written as in {doc}`Chapter 1 <01_polynomials>`, false alarms return to about 5%. It is worth making this check whenever your predictors are correlated, and you can try it on real data in {ref}`ex-power-scores`.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Many labs study the same real interaction, each with 20% power, and only the significant results are published. What do you expect of the published estimates?
#
# - They will tend to be too large.
#   - Right. With so little power, an estimate usually has to overshoot the truth to be significant.
# - They will be right on average, because regression is unbiased.
#   - Not quite. That is true of all the estimates together, but the journals have kept only the ones furthest from zero.
# - About 80% of them will be false alarms.
#   - Not quite. The interaction is real, so none is a false alarm. The 80% are the studies that missed it and went unpublished.
# :::
#
# (sec-better-design)=
# ## Can a better design help?
#
# <!-- slide: Could a better design raise power?
# - Measure the moderator with a questionnaire.
# - Measure it, and then split it at the median.
# - Assign people to 1 SD either side of its mean.
# - Assign them to 2 SD either side, with a strong manipulation.
# -->
#
# Recruiting more people is only one way to raise power. Suppose that you could *set* the moderator, perhaps by having a random half of your participants left out of a game while the others are included. You would know exactly who was in which group, and a strong manipulation might also put the groups further apart than people usually are.
#
# The next function compares four designs for a two-way coefficient of 0.1, with stress measured at a reliability of .70. We can measure the moderator, measure it and then split it at the median, or assign people to one or two SD either side of its mean. The line under each `if` runs only for that design, `np.tile` repeats a pair of values, and `n // 2` is half the sample.

# %%
def designed(n, rng, design):
    x, z, noise = rng.normal(size=(3, n))
    score = measure(z, 0.7, rng)
    if design == "Split at the median":
        score = np.where(score > np.median(score), 1, -1)
    if design == "Assigned, ±1 SD":
        z = score = np.tile([-1, 1], n // 2)
    if design == "Assigned, ±2 SD":
        z = score = np.tile([-2, 2], n // 2)
    y = 0.2 * x + 0.1 * x * z + noise
    return pd.DataFrame({"x": measure(x, 0.7, rng), "z": score, "y": y})


# %% [markdown]
# <!-- slide: A strong manipulation buys power, and a median split loses it -->

# %%
designs = {}
for name in ["Measured", "Split at the median",
             "Assigned, ±1 SD", "Assigned, ±2 SD"]:
    world = partial(designed, design=name)
    found = lib.power("y ~ x * z", world, 400, "x:z", n_studies=1000, rng=1)
    designs[name] = found.power[0]
    print(f"{name}: {designs[name]:.0%} power with 400 people")

# %% [markdown]
# Getting rid of the moderator's measurement error raises power from {eval}`f"{designs['Measured']:.0%}"` to {eval}`f"{designs['Assigned, ±1 SD']:.0%}"`, and doubling its spread takes us to {eval}`f"{designs['Assigned, ±2 SD']:.0%}"` without a single extra participant. This does suppose that your manipulation really moves people so far, and a weak one could do worse than a questionnaire. Splitting a measured score into two groups may look like the same thing, but it throws information away, and power falls to {eval}`f"{designs['Split at the median']:.0%}"`.
#
# <!-- slide: Prefer a two-level moderator, ideally one that you assign
# - With equal groups, nobody is extreme on it.
# - There are only two slopes to describe.
# - Random assignment makes it unrelated to the other predictors.
# - You can say that the manipulation caused the change in slope.
# -->
#
# A moderator with two levels has other attractions. With equal groups nobody is extreme on it, and you have only two slopes to describe. If you assign it at random, it is unrelated to the other predictors apart from chance, so their curves will not systematically pose as interactions with it, and you can say that the manipulation *caused* the change in slope. So when your question allows it, choose a moderator that really has two levels, and ideally one that you manipulate.
#
# (sec-planning-a-replication)=
# ## Planning a real replication
#
# So far we have invented every number, but when there is an earlier study we can borrow from it. Let us return to the protest experiment of the last chapter, in which women read about a lawyer who was passed over for a less qualified man. By random assignment, she either protested (`prot2` is 1) or did not (0). The outcome is how much each woman liked her, and `sexism` is how widespread that woman believed sex discrimination to be.
#
# <!-- slide: A real study to replicate: notice the few low ratings -->

# %% mystnb={"figure": {"name": "fig-power-garcia", "caption": "Liking for the lawyer when she did not protest (blue circles) and when she did (orange triangles), with the fitted lines and their 95% confidence bands."}, "image": {"alt": "A scatterplot with two crossing lines. Without protest, liking falls with perceived sexism, and a few points lie far below the line. With protest, liking rises."}}
garcia = lib.load("garcia")
model = "liking ~ sexism * prot2"
original = lib.ols(model, garcia, cov_type="HC3")
ax = lib.plot_effects(original, "sexism")
ax.legend(ax.get_legend().legend_handles, ["No protest", "Protest"])
ax.set(xlabel="Perceived sexism (1 to 7)", ylabel="Liking (1 to 7)");

# %% [markdown]
# The lines in {numref}`fig-power-garcia` have different slopes, and that difference is the interaction. But look also at the scatter. It is wider in the group without a protest, where a few women disliked the lawyer strongly. The usual, or classical, standard errors assume that the scatter is the same everywhere. That is why we asked for HC3 errors, which do not, and which {doc}`Chapter 4 <04_weighted_least_squares>` explains. Let us see how much depends on the {eval}`(garcia.liking < 3).sum()` women whose rating is below 3.
#
# <!-- slide: Leaving out the ratings below 3 halves the interaction -->

# %%
rest = lib.ols(model, garcia[garcia.liking >= 3], cov_type="HC3")
interaction = lib.tidy(original).loc["sexism:prot2"]
trimmed = lib.tidy(rest).loc["sexism:prot2"]
print("Everyone:    ", lib.apa.result(interaction))
print("Without them:", lib.apa.result(trimmed))

# %% [markdown]
# Without them the interaction is about half as large, and is no longer significant. We should not delete them, because we picked them for their outcomes, and their dislike may be the very reaction that the theory is about. Still, the evidence rests on few people and the interval is wide, so a replication would be worth running.
#
# (sec-power-real-residuals)=
# ### Simulate the noise that you really expect
#
# Normal noise with the same SD for everyone would hardly ever produce ratings like those, so it could give us too rosy a forecast. We can use the study's own residuals as our noise instead. To make up a participant, we draw one of the real women at random, keep her condition, her sexism score and her residual together, and add an interaction of whatever size we choose. The lower-order terms do not affect the test of the product, so we can leave them at zero.
#
# In the code, `replace=True` allows the same woman to be drawn more than once, and `np.vstack` stacks two equal groups into one table, whose columns `.T` lets us unpack.
#
# <!-- slide: Build each simulated study from real scores and residuals -->

# %%
garcia["residual"] = original.resid
women = garcia[["sexism", "prot2", "residual"]].to_numpy()
groups = [women[garcia.prot2 == 0], women[garcia.prot2 == 1]]


def replication(n, rng, effect):
    drawn = [rng.choice(group, n // 2, replace=True) for group in groups]
    sexism, prot2, residual = np.vstack(drawn).T
    liking = effect * sexism * prot2 + residual
    return pd.DataFrame({"sexism": sexism, "prot2": prot2, "liking": liking})


# %% [markdown]
# (sec-power-which-test)=
# ### Check the test before you trust its power
#
# Power belongs to a particular test, so we have to decide which one we will use. A good way to choose is to simulate a world with *no* interaction, where an honest test should be significant 5% of the time. We will try that with 130 women, about as many as in the original study, along with the effect as it was found and an effect half as large. To save typing, the function `chance` finds the power for any share of the original effect. The classical test goes by the name `"nonrobust"`.

# %%
def chance(share, n, cov_type):
    world = partial(replication, effect=share * interaction.estimate)
    return lib.power(model, world, n, "sexism:prot2", cov_type=cov_type, rng=1)


# %% [markdown]
# <!-- slide: Here the classical test raises too many false alarms -->

# %%
shares = {"No interaction": 0, "Half as large": 0.5, "As found": 1}
rates = pd.DataFrame(index=list(shares))
for test, cov_type in {"Classical": "nonrobust", "HC3": "HC3"}.items():
    rates[test] = [chance(s, 130, cov_type).power[0] for s in shares.values()]
lib.apa.table(100 * rates, digits=1, title="Significant studies (%)")

# %% [markdown]
# Read the top row first. When there is nothing to find, the classical test is significant in {eval}`f"{rates.Classical['No interaction']:.0%}"` of studies, while HC3 stays close to the promised 5%. In the other two rows the classical test seems the more powerful, but it gets there by understating its standard error, which is also what causes the false alarms. A larger sample would not cure that, so we will plan for HC3 and use it in the real analysis too.
#
# (sec-choosing-an-effect)=
# ### Choose an effect, and then a sample size
#
# If the original estimate is exactly right, then 130 women give us {eval}`f"{rates.HC3['As found']:.0%}"` power, helped by the equal groups, which put more of them in the noisier condition than the original study did. But we have seen that significant estimates tend to be inflated, and if the truth is half as large, which is well inside the confidence interval, we have only {eval}`f"{rates.HC3['Half as large']:.0%}"`. Ideally you would plan for the smallest effect that would matter to your theory. Since we have no such figure here, we will plan for half of the estimate, and try two, three and four times the sample.
#
# <!-- slide: Plan for half the effect that was found -->

# %%
plan = chance(0.5, [260, 390, 520], "HC3")
lib.apa.table(plan, labels={"prot2": "protest"})

# %% [markdown]
# Of these sizes, only 520 passes 80%, and it does so with a little to spare. We should be glad of that margin, because our picture of the noise comes from just {eval}`len(groups[0])` women in one condition and {eval}`len(groups[1])` in the other. You would also recruit a few more, to allow for those who drop out.
#
# (sec-power-without-lib)=
# ### The same check with statsmodels
#
# :::{admonition} Without lib
# :class: without-lib
# Our first loop works just as well with statsmodels, and you can put any analysis that gives a *p*-value inside it. With HC3 errors, add `use_t=True` so that statsmodels uses the *t* distribution. We run only 200 studies here, so the answer is good to about five percentage points. Use a few thousand for a real plan.
# :::

# %% tags=["without-lib"]
hits = []
for _ in range(200):
    study = replication(520, rng, effect=interaction.estimate / 2)
    fit = smf.ols(model, study).fit(cov_type="HC3", use_t=True)
    hits.append(fit.pvalues["sexism:prot2"] < 0.05)
print(f"Power with 520 women: {np.mean(hits):.0%}")

# %% [markdown]
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In your simulation, one test has 90% power and a second has 82%. With the effect set to zero, the first is significant in 12% of studies and the second in 5%. Which should you plan around?
#
# - The first, because it is more likely to find a real effect.
#   - Not quite. It is also more likely to find one that is not there, so its *p* < .05 does not mean what your readers will think.
# - The second, because it keeps its promise.
#   - Right. Power is only worth comparing between tests that hold false alarms near 5%. If you need more, add participants.
# - The first for the plan, and then the second for the analysis.
#   - Not quite. You would choose your sample size for a test that you will not use, and have less power than you claimed.
# :::
#
# (sec-large-samples)=
# ## What changes with a really large sample?
#
# One day you may have the opposite problem, with thousands of people from an online survey or a national database. Power is then so high that almost everything is significant. To see this in real data, let us take 25 personality items and test the correlation between every pair of them, which `combinations` lists for us. We do it first in a random 100 people, and then in everyone who answered all 25.
#
# <!-- slide: In a large survey, most correlations are significant -->

# %%
items = lib.load("bfi").loc[:, "A1":"O5"].dropna()
significant = []
for people in items.sample(100, random_state=1), items:
    p = [stats.pearsonr(people[a], people[b]).pvalue
         for a, b in combinations(items.columns, 2)]
    significant.append(np.mean(np.array(p) < 0.05))
    print(f"{len(people):,} people: {significant[-1]:.0%} of {len(p)} pairs")

# %% [markdown]
# With 100 people, fewer than half of the pairs are significant. In the full sample {eval}`f"{significant[1]:.0%}"` of them are, although most of them join items that were written to measure different traits. The test has not gone wrong, and an effect of exactly zero would still be significant only 5% of the time. It is just that few things about people are *exactly* unrelated, and in a sample this large a correlation of {eval}`lib.apa.bounded(1.96 / np.sqrt(len(items)))` is about enough to show.
#
# So a small *p*-value no longer tells you much, and you need to look at the size of the estimate and at its interval. Here is a simulated study of 200,000 people in which the interaction is 0.01, a tenth of the one that we planned for earlier.
#
# <!-- slide: With a huge sample, read the size and the interval -->

# %%
x, z, noise = rng.normal(size=(3, 200_000))
crowd = pd.DataFrame({"x": x, "z": z, "y": 0.2 * x + 0.01 * x * z + noise})
tiny = lib.tidy(lib.ols("y ~ x * z", crowd)).loc["x:z"]
print(lib.apa.result(tiny, digits=3))

# %% [markdown]
# The interaction is clearly significant, yet it means only that the slope of stress runs from about 0.19 to 0.21 between less and more lonely people. The interval is the useful part. If you had decided beforehand that anything under 0.05 is too small to matter, you could now say with confidence that this interaction falls short, because its whole interval does. Bear in mind, though, that a large sample shrinks only the random error. A confounder or an omitted curve will mislead you just as much as before, and with a narrower interval.
#
# (sec-reporting-power)=
# ## Writing it up
#
# A power analysis is only as good as its assumptions, so your reader needs to see them all. Give the effect and your reason for choosing it, the design, the source of the noise, the test and the number of simulated studies. Here is how we might describe our replication.
#
# <!-- slide: Report the effect, the test and every assumption -->
#
# :::{admonition} A results paragraph, and the plan that follows from it
# :class: report
# In the original data (*N* = {eval}`len(garcia)`), the slope of liking on perceived sexism was more positive when the lawyer protested, {eval}`lib.apa.result(interaction)` (HC3 standard errors). Because significant estimates tend to be inflated, we planned for half this effect, *b* = {eval}`lib.apa.number(interaction.estimate / 2)`. We simulated 2,000 studies at each sample size, with two equal groups, drawing sexism scores and residuals together from each original condition. With no interaction and 130 participants, the classical test rejected in {eval}`f"{rates.Classical['No interaction']:.1%}"` of studies and the HC3 test in {eval}`f"{rates.HC3['No interaction']:.1%}"`, so we will use HC3. A sample of 520 gave {eval}`f"{plan.power[2]:.0%}"` power for its two-sided test at α = .05.
# :::

# %% tags=["claims"]
assert by_hand.between(0.66, 0.85).all(), "Each term is detected in roughly three studies out of four"
assert abs(two_way.power[0] - by_hand["x:z"]) < 0.06, "The first row is close to what our loop found"
assert two_way.power[0] < 0.8 < two_way.low[1], "300 people would take us past 80%"
assert abs(stats.norm.ppf(0.975) + stats.norm.ppf(0.8) - 2.8) < 0.01, "Power reaches 80% when this typical *t* is about 2.8"
traits = rng.normal(size=(3, 200_000))
scores = np.array([measure(trait, 0.7, rng) for trait in traits])
assert abs(np.corrcoef(traits.prod(0), scores.prod(0))[0, 1] ** 2 - 0.7**3) < 0.02, "for independent, centred predictors the reliabilities (rel) multiply too"
assert all(abs(curves[1.0, term][n] - 0.8) < 0.07 for term, n in zip(terms, sizes)), "comes close to it with 200 people, the two-way with 800"
assert all(curves[0.7, term][n] < curves[1.0, term][n] for term, n in zip(terms, sizes)), "measurement error has pulled the curves down"
assert curves[0.7, "x:z:w"][200] < 0.11, "such a study could tell you next to nothing"
assert curves[0.7, "x:z:w"][3200] < 0.5, "the three-way stays below 50% even with 3,200 people"
ratios = {n: each.b[each.p < 0.05].abs().mean() / 0.1 for n, each in studies.items()}
assert pd.Series(ratios).is_monotonic_decreasing and ratios[1600] < 1.06, "it fades towards 1 as power rises"
assert ratios[50] > 2.5, "publish from small studies will tend to be too large"
assert all(abs(each.b.mean() - 0.1) < 0.02 for each in studies.values()), "the estimates centre on the truth at every sample size"
assert (studies[200].query("p < 0.05").b.abs() > 0.1).mean() > 0.98, "with 200 people that is further than the true effect"
assert max(fooled["x"], fooled["x:z"]) < 0.1, "The main effect and the two-way stay fairly near that rate"
assert fooled["x:z:w"] > 0.3, "two people are enough to make the three-way significant"
assert posing[0] > 0.5, "most studies find an interaction that does not exist"
assert 0.03 < posing[1] < 0.07, "false alarms return to about 5%"
assert designs["Split at the median"] < designs["Measured"], "it throws information away, and power falls"
assert designs["Measured"] < designs["Assigned, ±1 SD"], "Getting rid of the moderator's measurement error raises power"
assert designs["Assigned, ±1 SD"] < designs["Assigned, ±2 SD"], "A strong manipulation buys power"
assert groups[0][:, 2].std() > 1.3 * groups[1][:, 2].std(), "It is wider in the group without a protest"
assert original.params["sexism"] < 0, "Without protest, liking falls with perceived sexism"
assert original.params["sexism"] + interaction.estimate > 0, "With protest, liking rises"
assert (garcia.prot2[garcia.liking < 3] == 0).mean() > 0.5, "without a protest, where a few women disliked the lawyer strongly"
assert 0.4 < trimmed.estimate / interaction.estimate < 0.6, "Without them the interaction is about half as large"
assert trimmed.p_value > 0.05, "about half as large, and is no longer significant"
assert interaction.low > 0, "was more positive when the lawyer protested"
assert interaction.low < interaction.estimate / 4, "half as large, which is well inside the confidence interval"
assert rates.Classical["No interaction"] > 0.07, "the classical test raises too many false alarms"
assert 0.035 < rates.HC3["No interaction"] < 0.065, "HC3 stays close to the promised 5%"
assert (rates.Classical > rates.HC3).all(), "the classical test seems the more powerful"
assert chance(0, 520, "nonrobust").power[0] > 0.07, "A larger sample would not cure that"
assert plan.power[1] < 0.8 < plan.low[2], "only 520 passes 80%, and it does so with a little"
assert abs(np.mean(hits) - plan.power[2]) < 0.06, "Our first loop works just as well with statsmodels"
assert significant[0] < 0.5, "With 100 people, fewer than half of the pairs are significant"
assert significant[1] > 0.75, "In a large survey, most correlations are significant"
assert np.mean([a[0] != b[0] for a, b in combinations(items.columns, 2)]) > 0.5, "most of them join items that were written to measure different traits"
assert tiny.p_value < 0.01, "The interaction is clearly significant"
assert tiny.high < 0.05, "this interaction falls short, because its whole interval does"
assert abs(tiny.estimate - 0.01) < 0.005, "the slope of stress runs from about 0.19 to 0.21"

# %% [markdown]
# ## Exercises
#
# :::{exercise} One more moderator
# :label: ex-power-count
# How many terms does `y ~ a * b * c * d * e` have, if all five predictors are numbers, and how many of them are interactions? If the predictors are independent and centred, each with a reliability of .80, how reliable is the five-way product?
# :::
#
# :::{solution} ex-power-count
# :class: dropdown
# Each predictor is either in a term or out of it, so every new predictor doubles the count, and there are $2^5 = 32$ terms. Taking away the intercept and the five single predictors leaves 26 interactions. The five-way product has a reliability of $.80^5$, which is only {eval}`lib.apa.bounded(0.8**5)`.
# :::
#
# <!-- slide: Discuss: is an effect found in a small sample a big effect? -->
#
# :::{exercise} Significant despite the odds
# :label: ex-power-despite
# A paper reports an unpredicted three-way interaction among three questionnaire scores, with 90 participants and *p* = .03. The authors argue that an effect which shows up in so small a sample must be large. What would you write in your review?
# :::
#
# :::{solution} ex-power-despite
# :class: dropdown
# With 90 people only a large *estimate* can be significant, whatever the truth may be, so its size is weak evidence of a large effect. It was also one of at least four interactions in the model, and any of them might have come out significant by chance. You could ask for the confidence interval, a plot over the data, a refit without the most influential cases and a check for curves. The most convincing answer would be a replication, planned for a much smaller effect.
# :::
#
# :::{exercise} An interaction or a curve?
# :label: ex-power-scores
# Load `sat_act` and drop its incomplete rows. Predict the ACT score from the verbal and quantitative SAT scores and their product, with both in hundreds of points from their means. Then add the two squares. What happens to the interaction, and why?
# :::
#
# :::{solution-start} ex-power-scores
# :class: dropdown
# :::

# %%
scores = lib.load("sat_act").dropna()
scores["v"] = (scores.SATV - scores.SATV.mean()) / 100
scores["q"] = (scores.SATQ - scores.SATQ.mean()) / 100
plain = lib.tidy(lib.ols("ACT ~ v * q", scores))
bent = lib.tidy(lib.ols("ACT ~ v * q + I(v**2) + I(q**2)", scores))
print("Without squares:", lib.apa.result(plain.loc["v:q"]))
print("With squares:   ", lib.apa.result(bent.loc["v:q"]))

# %% [markdown]
# The product is significant at first, but once the squares are in the model it changes sign and is no longer significant, while the square of the quantitative score is, *p* {eval}`lib.apa.p(bent.p_value["I(q ** 2)"])`. The two scores correlate at {eval}`lib.apa.bounded(scores.v.corr(scores.q))`, which allowed the product to stand in for that curve. Notice that the product's interval has also become about twice as wide. So a curve can account for the evidence, although we have not shown that the interaction is zero.
#
# :::{solution-end}
# :::
#
# :::{exercise} Small studies of a real population
# :label: ex-power-wages
# Treat the people in `slid` whose wage is known as a population, code `male` as 0 or 1, and fit `wages ~ age * male` to all of them with HC3 errors. Then write a function that draws `n` of them at random, and find how often studies of 100, 400 and 800 people would detect the interaction. Summarise what you find in a sentence.
# :::
#
# :::{solution-start} ex-power-wages
# :class: dropdown
# :::

# %%
slid = lib.load("slid")[["wages", "age", "sex"]].dropna()
slid["male"] = np.where(slid.sex == "Male", 1, 0)
truth = lib.ols("wages ~ age * male", slid, cov_type="HC3").params


def survey(n, rng):
    return slid.sample(n, replace=True, random_state=rng)


surveys = lib.power("wages ~ age * male", survey, [100, 400, 800], "age:male",
                    n_studies=500, cov_type="HC3", rng=1)
lib.apa.table(surveys)

# %% [markdown]
# The interaction is far from trivial, since the straight-line slope of hourly wage is {eval}`f"${10 * truth['age']:.2f}"` per decade of age for women and {eval}`f"${10 * (truth['age'] + truth['age:male']):.2f}"` for men. Even so, it takes hundreds of people to find it dependably. You might write:
#
# "In 500 samples of each size, the interaction of age and sex was detected in {eval}`f"{surveys.power[0]:.0%}"` of studies of 100 people, {eval}`f"{surveys.power[1]:.0%}"` of studies of 400 and {eval}`f"{surveys.power[2]:.0%}"` of studies of 800 (HC3 tests, α = .05)."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert plain.p_value["v:q"] < 0.05, "The product is significant at first"
assert bent.p_value["v:q"] > 0.05, "it changes sign and is no longer significant"
assert bent.p_value["I(q ** 2)"] < 0.05, "while the square of the quantitative score is"
assert plain.estimate["v:q"] > 0 > bent.estimate["v:q"], "once the squares are in the model it changes sign"
assert 1.7 < bent.std_error["v:q"] / plain.std_error["v:q"] < 2.3, "the product's interval has also become about twice as wide"
assert surveys.power[0] < 0.3 and surveys.power[1] < 0.8, "it takes hundreds of people to find it dependably"
assert truth["age:male"] > truth["age"] / 2, "The interaction is far from trivial"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Let theory name the interaction, and simulate its power first.
# - Interactions are often small, and their reliabilities multiply.
# - A significant one may be inflated, the work of a few cases, or a curve.
# - Plan with realistic noise, a modest effect and the test that you will use.
# -->
#
# To find the power of a study, you decide what is true, simulate the study many times, and count how often the result is significant. Interactions tend to need large samples, because they are often smaller than main effects and are measured less reliably, and because half the effect needs four times the people. Reliable measures and a strong two-level manipulation can save you many participants.
#
# When power is low, a non-significant interaction tells you little and a significant one is likely to be inflated. At any sample size, check that it does not rest on a few cases or an omitted square. When power is very high, look at the estimate and its interval, since nearly everything will be significant. And whenever you plan a study, first simulate it with no effect, to make sure that your test keeps its promise. In the next chapter we will find out why the classical test broke that promise here.
#
# ## Further reading
#
# {cite:t}`mcclelland1993` explain why interactions are found more easily in experiments than in the field, and show that a field test will often have less than 20% of the efficiency of the best experiment. {cite:t}`gelman2014` look beyond power, to errors in the sign and size of significant estimates. {cite:t}`baranger2023` is the tutorial for InteractionPoweR, an R package that finds power for interactions while allowing for reliability and correlated predictors.
#
# ## About the data
#
# {eval}`lib.source("garcia")` The experiment is reported by {cite:t}`garcia2010`. {eval}`lib.source("bfi")` {eval}`lib.source("sat_act")` Both are from {cite:t}`revelle2010`. {eval}`lib.source("slid")` It is distributed with {cite:t}`fox2019`. The studies of stress and mood are simulated in this chapter. {doc}`../book/datasets` describes every column.
