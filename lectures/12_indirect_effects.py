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
# # How does an effect come about? Mediation and indirect effects
#
# <!-- slide: Why is a woman who protests liked more?
# - Readers liked a lawyer more if she protested against discrimination.
# - Perhaps protesting seemed appropriate, and that is why they liked her.
# - We will estimate that route, and ask how far to believe it.
# -->
#
# A lawyer called Catherine is passed over for promotion in favour of a less qualified man. In an experiment by {cite:t}`garcia2010`, women read her story, and chance decided whether they were told that she protested or that she let the matter rest. Those who read that she protested liked her more. But why? Perhaps protesting struck them as the appropriate thing to do, and we like people who act appropriately.
#
# That explanation is a chain with two links, and the variable in the middle of such a chain is called a **mediator**. In this chapter we will measure each link with a regression and use the bootstrap to say how sure we are of the whole. The arithmetic is quite easy, which leaves us time for the harder question of when to believe the answer.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to estimate and bootstrap an indirect effect, add more mediators or a moderator, plan a sample size, and recognise the ways in which a mediation analysis can mislead. You will need {doc}`Chapter 2 <02_interactions>` and {doc}`Chapter 5 <05_bootstrap>`. Allow about 90 minutes, and 45 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import lib

lib.use_style()

# %% [markdown]
# (sec-path-diagram)=
# ## Two routes from cause to outcome
#
# <!-- slide: Protest (prot2) raises both appropriateness and liking -->
#
# We need three columns of the data. `prot2` is 1 if the reader was told that Catherine protested and 0 if not, `respappr` is how appropriate the reader found her response, and `liking` is how much the reader liked her. Both ratings run from 1 to 7. We also make a dictionary of plainer names, for our tables to use.

# %%
garcia = lib.load("garcia")
labels = {"prot2": "protest", "respappr": "appropriateness"}
garcia.groupby("prot2")[["respappr", "liking"]].mean().round(2)

# %% [markdown]
# Both means are higher in the second row, after a protest, as our explanation requires. Before we fit anything, it helps to draw that explanation as a **path diagram**, in which each box is a variable and each arrow is a claim that one variable affects another.
#
# <!-- slide: An effect can travel through the mediator, or around it -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-mediation-paths", "caption": "The simplest mediation model. Protesting can reach liking by way of appropriateness, along *a* and then *b*, or by any other route, along *c*\u2032."}, "image": {"alt": "A triangle of three boxes. Arrow a leads from protest to appropriateness, arrow b from appropriateness to liking, and arrow c prime from protest to liking."}}
X, M, Y = "Protest (X)", "Appropriateness (M)", "Liking (Y)"
lib.diagram({X: (0, 0), M: (1, 1), Y: (2, 0)}, [(X, M, "$a$"), (M, Y, "$b$"), (X, Y, "$c'$")]);

# %% [markdown]
# <!-- slide: Each box that receives an arrow gets a regression -->
#
# To turn {numref}`fig-mediation-paths` into statistics, we write one regression for each box that has arrows pointing into it, with the sources of those arrows as its predictors:
#
# $$
# \begin{aligned}
# M &= i_1 + aX + e_1 \\
# Y &= i_2 + c'X + bM + e_2
# \end{aligned}
# $$
#
# Here $i_1$ and $i_2$ are intercepts, $e_1$ and $e_2$ are errors, and $c'$ is read "c prime". Notice that $X$ stays in the second regression. Protesting may affect both ratings, which would make them correlate even if neither affected the other, so we want $b$ to compare readers who were told the same story.
#
# <!-- slide: Two ordinary regressions give all three paths -->

# %%
m_fit = lib.ols("respappr ~ prot2", garcia)
y_fit = lib.ols("liking ~ prot2 + respappr", garcia)
a = m_fit.params["prot2"]
b = y_fit.params["respappr"]
direct = y_fit.params["prot2"]
print(f"a = {a:.2f}, b = {b:.2f}, c' = {direct:.2f}")

# %% [markdown]
# Now follow the chain. Protesting raises appropriateness by {eval}`f"{a:.2f}"` points, and each of those points goes with {eval}`f"{b:.2f}"` points more liking, so by this route protesting adds {eval}`f"{a:.2f} × {b:.2f} = {a * b:.2f}"` points of liking. The product $ab$ is the **indirect effect**. The remaining path, $c'$, is the **direct effect**, which is the difference in liking between readers who were told different stories but gave the same rating of appropriateness. Despite its name, it gathers up every route that we have left out of the diagram.
#
# If we ignore the mediator and regress liking on protest alone, we get the **total effect**, $c$, which is simply the difference between the two groups' means. Let us compare it with the sum of the two routes.
#
# <!-- slide: The total effect is the indirect effect plus the direct effect -->

# %%
total = lib.ols("liking ~ prot2", garcia).params["prot2"]
print(f"ab + c' = {a * b + direct:.3f}")
print(f"c       = {total:.3f}")


# %% [markdown]
# They are the same, and they always will be when these least-squares regressions are fitted to the same people. So a mediation analysis divides the effect that you already had into two parts. Here the direct part is slightly negative, which is why the indirect part is larger than the total.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A course lowers worry by 2 points. Among people in the same condition, each extra point of worry goes with 10 minutes less sleep. What is the course's indirect effect on sleep?
#
# - Twelve minutes less.
#   - Not quite. That adds the two paths. Each of the 2 points is worth 10 minutes, so we need to multiply them.
# - Twenty minutes less.
#   - Not quite. The size is right, but the course lowers worry, and less worry goes with more sleep.
# - Twenty minutes more.
#   - Right. The paths are −2 and −10, and their product is +20.
# :::
#
# (sec-bootstrap-indirect)=
# ## How sure are we of the product?
#
# Neither regression gives us a standard error for $ab$, because it takes one slope from each. This is just the sort of job that the bootstrap is good at, and all that it needs is a function that computes our statistic. Since the function will run thousands of times, we use NumPy's quick `np.polyfit(x, y, 1)`, which fits a straight line and returns the slope first. To get $b$, we subtract from the mediator the part that $X$ explains and regress the outcome on what is left, which gives the same slope as holding $X$ constant.
#
# <!-- slide: One function computes the indirect effect -->

# %%
def indirect(x, m, y):
    a = np.polyfit(x, m, 1)[0]
    b = np.polyfit(m - a * x, y, 1)[0]
    return a * b


x, m, y = garcia[["prot2", "respappr", "liking"]].to_numpy().T
print(f"ab = {indirect(x, m, y):.2f}")

# %% [markdown]
# <!-- slide: Resample people, and refit both regressions each time -->
#
# The `.T` turns the table on its side, so that its three columns can be handed to three names, and the answer matches the one we had before. When we resample, each reader's three values have to stay together, or we would destroy the very relationships that we are studying. So we draw row numbers, and use the same ones for all three arrays.

# %%
rng = np.random.default_rng(12)
replicates = np.empty(5000)
for i in range(5000):
    rows = rng.choice(len(x), size=len(x))
    replicates[i] = indirect(x[rows], m[rows], y[rows])
low, high = np.percentile(replicates, [2.5, 97.5])
print(f"95% percentile interval: {low:.2f} to {high:.2f}")

# %% [markdown]
# <!-- slide: The product's bootstrap distribution is a little lopsided -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-indirect-replicates", "caption": "The indirect effect in 5,000 resamples. The interval reaches a little further above the estimate than below it."}, "image": {"alt": "A histogram of indirect effects, well above zero, with a slightly longer tail on the right."}}
fig, ax = plt.subplots(figsize=(5.6, 3.2))
ax.hist(replicates, bins=50, alpha=0.6)
ax.axvline(a * b, color="black", label="Estimate")
ax.axvline(low, color="C1", linestyle="--", label="95% interval")
ax.axvline(high, color="C1", linestyle="--")
ax.set(xlabel="Indirect effect (points of liking)", ylabel="Resamples", xlim=(0, None))
fig.legend(loc="outside upper center", ncols=2);

# %% [markdown]
# The interval in {numref}`fig-indirect-replicates` is well clear of zero. Notice too that the histogram leans a little, with a longer tail on the right, because two slopes that both happen to come out high make a very high product. The older **Sobel test** assumes that the product has a symmetrical, normal distribution, and the bootstrap has largely replaced it because it needs no such assumption.
#
# From now on `lib.mediation` will run this loop for us. We give it the formulas, with the mediator's first and the outcome's last, then the data and the name of $X$. It fits them all to the same complete rows, so that the parts still add up when some values are missing.
#
# <!-- slide: lib.mediation bootstraps every effect at once -->

# %%
formulas = ["respappr ~ prot2", "liking ~ prot2 + respappr"]
simple = lib.mediation(formulas, garcia, "prot2", rng=1)
lib.apa.table(simple, labels=labels)

# %% [markdown]
# The estimates are the three that we found by hand, each with its bootstrap standard error, bias and interval. The first interval differs slightly from ours only because the resamples were different. The direct effect's interval runs from {eval}`lib.apa.number(simple.interval().low["direct"])` to {eval}`lib.apa.number(simple.interval().high["direct"])`, so we cannot even say which way that effect goes.
#
# :::{admonition} Without lib
# :class: without-lib
# SciPy can bootstrap the function that we wrote, but two of its defaults need changing. `paired=True` keeps each person's values together, and `method="percentile"` replaces the BCa interval, for a reason that we are about to see.
# :::

# %% tags=["without-lib"]
by_scipy = stats.bootstrap((x, m, y), indirect, paired=True,
                           method="percentile", n_resamples=1999, rng=1)
scipy_low, scipy_high = by_scipy.confidence_interval
print(f"95% interval: {scipy_low:.2f} to {scipy_high:.2f}")


# %% [markdown]
# (sec-bca-false-alarms)=
# ## Which interval should I use?
#
# In {doc}`Chapter 7 <07_bootstrap_limits>` we met the BCa interval, which shifts the percentile limits to allow for bias and skew. Since a product is skewed, BCa sounds like the natural choice, and many published mediation analyses use it or its simpler relative, the bias-corrected interval. We can find out whether that is wise by making up experiments in which we know the truth. The function below puts people alternately into groups 0 and 1 (`%` gives the remainder after dividing), and then follows our two equations. Its paths have default values, which we can override by name.
#
# <!-- slide: A made-up experiment, in which we choose the paths -->

# %%
def simulate(n, rng, a=0.5, b=0.4, direct=0.2):
    x = np.arange(n) % 2
    m = a * x + rng.normal(size=n)
    y = direct * x + b * m + rng.normal(size=n)
    return pd.DataFrame({"x": x, "m": m, "y": y})


# %% [markdown]
# <!-- slide: Which interval should test an indirect effect?
# - Simulate 2,000 studies of 50 people, in which *a* is zero.
# - Give each a percentile interval and a BCa interval.
# - An interval that leaves out zero is a false alarm.
# - A 95% interval should raise one in at most 5% of studies.
# -->
#
# We are going to bootstrap thousands of these studies, so we need a quicker version of `indirect`. If our function has an argument called `axis`, SciPy will hand it all the resamples at once, one in each row. `slopes` then applies the usual formula for a slope to every row, where `np.vecdot` multiplies two rows and adds up the results, and `keepdims` leaves each answer in its own row.

# %%
def slopes(x, y, axis):
    x = x - x.mean(axis=axis, keepdims=True)
    top = np.vecdot(x, y, axis=axis, keepdims=True)
    return top / np.vecdot(x, x, axis=axis, keepdims=True)


def quick_indirect(x, m, y, axis):
    a = slopes(x, m, axis)
    b = slopes(m - a * x, y, axis)
    return (a * b).squeeze(axis)  # one number for each resample


# %% [markdown]
# For each study we make both intervals from the same resamples, and record whether each leaves out zero. That happens just when its two limits have the same sign, which is when their product (`np.prod`) is positive.

# %%
def finds_effect(study):
    boot = stats.bootstrap(study.to_numpy().T, quick_indirect, paired=True,
                           method="BCa", n_resamples=999, rng=rng)
    percentile = np.percentile(boot.bootstrap_distribution, [2.5, 97.5])
    return {"Percentile": np.prod(percentile) > 0,
            "BCa": np.prod(boot.confidence_interval) > 0}


# %% [markdown]
# <!-- slide: With no indirect effect, BCa finds one too often -->
#
# Now we run 2,000 studies of 50 people in which the mediator matters but the treatment does not move it at all. Because $a$ is zero, the true indirect effect is zero, and every study that finds one has raised a false alarm. A 95% interval should do so no more than 5% of the time.

# %%
nulls = [simulate(50, rng, a=0, b=0.6) for _ in range(2000)]
alarms = pd.DataFrame([finds_effect(study) for study in nulls]).mean()
for method, share in alarms.items():
    print(f"{method}: {share:.1%} false alarms")

# %% [markdown]
# The percentile interval raises a false alarm in {eval}`f"{alarms['Percentile']:.1%}"` of studies and BCa in {eval}`f"{alarms['BCa']:.1%}"`, and each of those figures is good to about one percentage point. The trouble is that a product's replicates tend to lean away from zero on whichever side the estimate happened to fall. BCa responds by moving the interval further in that direction, even when the estimate was only noise. So we use the percentile interval to test an indirect effect.
#
# Like any percentile interval, it is a little too short in small samples. With fewer than 100 cases, or a group of fewer than 40, `lib.mediation` therefore widens it, much as *t* widens *z*, and the note under the table calls it "expanded". If you need the plain one, perhaps to match another program, ask the result for `.interval("percentile")`.
#
# (sec-several-mediators)=
# ## What if there is more than one mediator?
#
# The readers also rated their anger towards Catherine, which suggests a second explanation: perhaps they were annoyed with her for giving in. We could add anger in either of the ways shown in {numref}`fig-two-mediators`. **Parallel mediators** each have their own route, with no arrow between them. With **serial mediators** one affects the next, so that a response which seems appropriate might calm the reader's anger, which in turn raises liking.
#
# <!-- slide: Mediators can work in parallel or in series -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-two-mediators", "caption": "Two models with two mediators. The only difference is the arrow from appropriateness to anger."}, "image": {"alt": "Two path diagrams. In both, protest leads to liking directly, through appropriateness and through anger. The serial one adds an arrow from appropriateness to anger."}}
X, M1, M2, Y = "Protest", "Appropriateness", "Anger", "Liking"
arrows = [(X, M1), (X, M2), (M1, Y), (M2, Y), (X, Y)]
fig, (top, bottom) = plt.subplots(2, figsize=(5.6, 4))
lib.diagram({X: (0, 0), M1: (1.5, 1), M2: (1.5, -1), Y: (3, 0)}, arrows, top).set_title("Parallel")
places = {X: (0, 0), M1: (0.7, 1), M2: (2.3, 1), Y: (3, 0)}
lib.diagram(places, [*arrows, (M1, M2)], bottom).set_title("Serial");

# %% [markdown]
# <!-- slide: Each parallel mediator has its own indirect effect -->
#
# The rule for writing formulas has not changed. Three boxes now receive arrows, so we need three formulas, and both mediators go into the last one.

# %%
outcome = "liking ~ prot2 + respappr + anger"
formulas = ["respappr ~ prot2", "anger ~ prot2", outcome]
parallel = lib.mediation(formulas, garcia, "prot2", rng=1)
lib.apa.table(parallel, labels=labels)

# %% [markdown]
# Each of the first two rows is a **specific indirect effect**, the route through one mediator with the other held constant, and "total indirect" is their sum. Both intervals leave out zero. The route through anger is positive because it has two negative links: protesting lowered anger, and angrier readers liked Catherine less. The route through appropriateness has shrunk from {eval}`f"{a * b:.2f}"` to {eval}`f"{parallel.estimate.iloc[0]:.2f}"`, and the serial model shows where the difference went. To fit it, we add appropriateness to the formula for anger.
#
# <!-- slide: A serial effect is the product of three slopes -->

# %%
formulas = ["respappr ~ prot2", "anger ~ prot2 + respappr", outcome]
serial = lib.mediation(formulas, garcia, "prot2", rng=1)
lib.apa.table(serial, labels=labels, digits=2)

# %% [markdown]
# The new third row multiplies the three slopes along the path from protest to appropriateness to anger to liking. Its {eval}`f"{serial.estimate.iloc[2]:.2f}"` points were credited to appropriateness when that was our only mediator, and to anger in the parallel model. The total indirect effect is the same in both of the new tables, which means that the models differ only in how they share it out. The order of the mediators has to come from your theory or from the timing of your measures, since these data cannot supply it.
#
# (sec-conditional-indirect)=
# ## Does the route work for everyone?
#
# A protest should seem most appropriate to a reader who believes that sex discrimination is widespread, and the column `sexism` measures that belief. In the language of {doc}`Chapter 2 <02_interactions>`, it may *moderate* the first link of our chain. The two words are easily confused, so remember that a mediator lies along the route, while a moderator changes how strong a link is. Putting them together gives **moderated mediation**. We will go back to one mediator, and let the belief change the direct path too.
#
# <!-- slide: A moderator changes the strength of a path -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-moderated-mediation", "caption": "An arrow that points at another arrow stands for an interaction."}, "image": {"alt": "The mediation triangle, with a fourth box, belief that sexism is widespread, whose arrows point at the two arrows that leave protest."}}
X, M, Y, W = "Protest (X)", "Appropriateness (M)", "Liking (Y)", "Belief that sexism\nis widespread (W)"
places = {X: (0, 0), M: (2.8, 2), Y: (4, 0), W: (-0.1, 2)}
lib.diagram(places, [(X, M), (M, Y), (X, Y), (W, (X, M)), (W, (X, Y))]);

# %% [markdown]
# <!-- slide: The indirect effect is now a line, and its slope is the index -->
#
# With an interaction in the first regression, the effect of protesting on appropriateness is a simple slope, $a_1 + a_3W$, where $a_1$ is the coefficient of $X$ and $a_3$ that of the product $XW$. We multiply it by $b$, just as before:
#
# $$
# (a_1 + a_3W)\,b = a_1b + a_3b\,W
# $$
#
# The result is a **conditional indirect effect**, meaning the indirect effect at one value of the moderator. The right-hand side shows that it follows a straight line, whose slope $a_3b$ is called the **index of moderated mediation**. If the index is zero, the indirect effect is the same at every value of $W$. We can work it out from two fits.
#
# <!-- slide: The index multiplies the interaction's coefficient by *b* -->

# %%
formulas = ["respappr ~ prot2 * sexism",
            "liking ~ prot2 * sexism + respappr"]
a3 = lib.ols(formulas[0], garcia).params["prot2:sexism"]
b_moderated = lib.ols(formulas[1], garcia).params["respappr"]
print(f"Index: {a3:.2f} x {b_moderated:.2f} = {a3 * b_moderated:.2f}")

# %% [markdown]
# <!-- slide: The index tests whether the indirect effect changes -->
#
# Given the same formulas, `lib.mediation` notices the product, and reports each effect at the moderator's mean and one SD either side. That makes a long table, so we use `.filter` to keep the rows whose names contain "indirect" or "index" (the `|` means "or").

# %%
moderated = lib.mediation(formulas, garcia, "prot2", rng=1)
effects = moderated.summary().filter(regex="indirect|index", axis=0)
lib.apa.table(effects, labels=labels)

# %% [markdown]
# The indirect effect grows from {eval}`f"{effects.estimate.iloc[0]:.2f}"` among readers who are one SD below the mean to {eval}`f"{effects.estimate.iloc[2]:.2f}"` among those one SD above it. The last row says that it rises by {eval}`f"{effects.estimate.iloc[3]:.2f}"` for each point of belief, and since that interval leaves out zero, if only just, we have some evidence of moderation. This is the row to test. All three conditional effects are significant here, but even if one were and another were not, that would not show that they differ.
#
# To see the whole line, we can choose our own values with `at`. We stay between 4 and 6.6, where there are readers from both conditions.

# %%
beliefs = np.linspace(4, 6.6, 14)
probed = lib.mediation(formulas, garcia, "prot2",
                       at={"sexism": beliefs}, rng=1)
line = probed.summary().filter(like="indirect", axis=0)

# %% [markdown]
# <!-- slide: The more widespread sexism seems, the stronger the route -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-conditional-indirect", "caption": "The conditional indirect effect of protesting, with a 95% percentile interval at each value of the moderator."}, "image": {"alt": "A rising line in a shaded band. The band includes zero at the far left and lies above zero elsewhere."}}
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.plot(beliefs, line.estimate)
ax.fill_between(beliefs, line.low, line.high, alpha=0.2)
ax.axhline(0, color="black", linewidth=1)
ax.set(xlabel="Belief that sexism is widespread (1 to 7)", ylabel="Indirect effect\n(points of liking)");


# %% [markdown]
# The slope of the line in {numref}`fig-conditional-indirect` is the index. At the far left the band includes zero, so we cannot say whether the route operates for the most sceptical of these readers.
#
# :::{admonition} Without lib
# :class: without-lib
# Any effect in this chapter can be bootstrapped by writing a function that fits the regressions and multiplies the right slopes. Here is the index. `np.linalg.lstsq` fits a regression to a table of predictors, whose column of ones gives the intercept, and the first thing that it returns is the coefficients.
# :::

# %% tags=["without-lib"]
def index(x, w, m, y):
    first = np.column_stack([np.ones(len(x)), x, w, x * w])
    second = np.column_stack([first, m])
    a3 = np.linalg.lstsq(first, m)[0][-1]  # -1 picks the last one
    return a3 * np.linalg.lstsq(second, y)[0][-1]


by_hand = stats.bootstrap((x, garcia.sexism, m, y), index, paired=True,
                          method="percentile", n_resamples=1999, rng=1)
index_low, index_high = by_hand.confidence_interval
print(f"95% interval: {index_low:.2f} to {index_high:.2f}")

# %% [markdown]
# (sec-process-models)=
# ### If you know PROCESS
#
# Many papers name their model by its number in PROCESS, a popular add-on for SPSS and other programs {cite:p}`hayes2013`. Each number stands for a set of formulas, and we have already fitted models 4, 6 and 8. To adjust for a covariate, add it to every formula.
#
# <!-- slide: A PROCESS model number is a set of formulas -->
#
# | Model | Formulas |
# |:--|:--|
# | 4, one mediator | `m ~ x` and `y ~ x + m` |
# | 4, parallel mediators | `m1 ~ x`, `m2 ~ x` and `y ~ x + m1 + m2` |
# | 6, serial mediators | `m1 ~ x`, `m2 ~ x + m1` and `y ~ x + m1 + m2` |
# | 7, *a* moderated | `m ~ x * w` and `y ~ x + m` |
# | 8, *a* and *c*′ moderated | `m ~ x * w` and `y ~ x * w + m` |
# | 14, *b* moderated | `m ~ x` and `y ~ x + m * w` |
#
# If you compare outputs, expect the same estimates but slightly different limits, because the resamples differ and PROCESS takes its intervals for direct and total effects from the *t* distribution. Check also that both programs probe the moderator at the same values.
#
# (sec-mediation-power)=
# ## How many people do I need?
#
# We can plan a study as we did in {doc}`Chapter 3 <03_power>`, by simulating it many times and counting how often it finds the effect. In the default world of `simulate`, the treatment moves the mediator by half of its within-group SD. The indirect effect is 0.5 × 0.4 = 0.2 and the direct effect is also 0.2, so exactly half of the total goes through the mediator. For your own study, put in the smallest paths that you would care about.

# %%
sizes = [100, 150, 200]
power = pd.DataFrame(index=pd.Index(sizes, name="People"))
for n in sizes:
    found = [finds_effect(simulate(n, rng))["Percentile"] for _ in range(500)]
    power.loc[n, "Indirect"] = np.mean(found)

# %% [markdown]
# The direct and total effects are ordinary coefficients, so `lib.power` can find the power of their *t* tests from the same function.
#
# <!-- slide: The three effects have very different power -->

# %%
for name, formula in {"Direct": "y ~ x + m", "Total": "y ~ x"}.items():
    table = lib.power(formula, simulate, sizes, "x", n_studies=500, rng=1)
    power[name] = table.power.to_numpy()
lib.apa.table(power, title="Power to detect each effect")

# %% [markdown]
# Each entry rests on 500 studies, and so is good to about ±0.04. In the column headed "Indirect", 100 people fall well short of the usual target of 80% power, while 150 are enough. The other two columns help to clear up two common misunderstandings.
#
# (sec-no-total-effect)=
# ### You do not need a significant total effect
#
# <!-- slide: Do not stop because the total effect is not significant
# - The test of the total effect can have much less power.
# - Two routes can have opposite signs, and cancel.
# - If your hypothesis is about *ab*, test *ab*.
# -->
#
# You may be told to stop unless the total effect is significant. But with 150 people, our test finds the indirect effect in {eval}`f"{power.loc[150, 'Indirect']:.0%}"` of studies and the total effect, which is twice as large, in only {eval}`f"{power.loc[150, 'Total']:.0%}"`, so that rule would throw away many real findings. The two routes can also have opposite signs and cancel. A new job might raise your mood through better pay and lower it through longer hours, leaving no total effect at all. If your hypothesis is about $ab$, then test $ab$.
#
# (sec-full-mediation)=
# ### "Full mediation" may just be low power
#
# <!-- slide: "Full mediation" may just be low power
# - The claim rests on a direct effect that is not significant.
# - In our simulation, half of the effect really is direct.
# - Yet most of the studies fail to detect that half.
# - Report the direct effect with its interval.
# -->
#
# When the indirect effect is significant and the direct effect is not, as in our first table, authors often announce **full mediation**, meaning that the mediator explains the whole effect. In our simulated world that is false, since the mediator carries only half. Yet studies of 150 detect the direct effect just {eval}`f"{power.loc[150, 'Direct']:.0%}"` of the time, so most of them would make the announcement. It is better to report the direct effect with its interval, which shows how large the other routes could still be.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A study reports an indirect effect of 0.30, 95% CI [0.10, 0.55], and a direct effect of 0.25, 95% CI [−0.15, 0.65]. What can you say about the direct effect?
#
# - It could be absent, or larger than the indirect effect.
#   - Right. Its interval holds both zero and values well above 0.30, so this study has not settled the matter.
# - It is zero, and so the mediator fully explains the effect.
#   - Not quite. Zero is inside the interval, but so is 0.60. Failing to detect an effect does not show that it is absent.
# - It is smaller than the indirect effect, which is significant.
#   - Not quite. The two estimates are almost the same, and the direct one is simply less precise.
# :::
#
# (sec-mediation-assumptions)=
# ## When should I believe it?
#
# <!-- slide: Even in an experiment, *b* is only an association
# - The protest was assigned at random, but the mediator was not.
# - The arrow from mediator to outcome may point the other way.
# - Something else may drive them both.
# - The mediator may be measured with error.
# -->
#
# So far we have taken the diagram on trust. Random assignment does justify reading $a$ and the total effect as effects of the protest. But nobody was assigned a rating of appropriateness, so $b$ is only an association, even in an experiment. If $X$ was not randomised either, then the same is true of every path. Our formulas also assume that liking follows a straight line in appropriateness, with the same slope in both conditions, which you can check with the methods of the first two chapters. The three problems below are harder, because nothing in the output will reveal them.
#
# (sec-reversing-arrows)=
# ### The arrow may point the other way
#
# Perhaps readers first decided that they liked Catherine, and then approved of whatever she did. It is tempting to settle this by swapping the mediator and the outcome, in the hope that the wrong model will fail. We can try that on simulated data, where we know that `m` causes `y` and that `y` has no effect on `m`.
#
# <!-- slide: The backwards model finds an indirect effect too -->

# %%
study = simulate(2000, rng)
backwards = lib.mediation(["y ~ x", "m ~ x + y"], study, "x", rng=1)
lib.apa.table(backwards, digits=2)


# %% [markdown]
# The first row reports, with a narrow interval, an indirect effect that does not exist. Each model joins every pair of variables with an arrow, and so each reproduces their correlations perfectly, which leaves the data no way to prefer one. Evidence about direction has to come from the design, for instance from a second experiment that manipulates the mediator.
#
# (sec-mediator-confounding)=
# ### Something else may drive both mediator and outcome
#
# <!-- slide: A confounder can make two ratings rise together
# - Some readers may be generous on every scale.
# - Then appropriateness goes with liking, even if neither affects the other.
# - Randomising the protest does not prevent this.
# -->
#
# Suppose that some readers are simply generous, and give high ratings on every scale. Their generosity would be a **confounder**, a common cause of the mediator and the outcome, and it would make the two ratings rise together even if neither affected the other. Randomising the protest does nothing to prevent this.
#
# (sec-unreliable-mediator)=
# ### The mediator may be measured with error
#
# A questionnaire score is partly noise, and the share of its variance that is not noise is its **reliability**. Noise in a predictor flattens its slope, so an unreliable mediator pulls $b$ towards zero. To see what each of these last two problems does, we will build both into a simulated experiment of 5,000 people, whose true indirect and direct effects are both 0.3.
#
# <!-- slide: An experiment with a hidden cause and a noisy measure -->

# %%
def flawed_study(confounding, reliability, n=5000):
    rng = np.random.default_rng(12)  # the same people every time
    x = np.arange(n) % 2
    hidden = confounding * rng.normal(size=n)
    m = x + hidden + rng.normal(size=n)
    y = 0.3 * x + 0.3 * m + hidden + rng.normal(size=n)
    noise_sd = m.std() * np.sqrt(1 / reliability - 1)
    measured = m + rng.normal(0, noise_sd, size=n)
    study = pd.DataFrame({"x": x, "m": measured, "y": y})
    formulas = ["m ~ x", "y ~ x + m"]
    return lib.mediation(formulas, study, "x", n_resamples=999, rng=1)


# %% [markdown]
# <!-- slide: Which estimate survives confounding and noise? -->
#
# The analysis sees only the noisy measure of the mediator, and it never sees `hidden`. In {numref}`fig-flawed-mediation`, begin with no confounding and perfect reliability. Compare that first with strong confounding alone, and then with low reliability alone. Which of the three estimates stays near the truth?

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-flawed-mediation", "caption": "Estimates and 95% intervals from a simulated experiment, beside the true effects, as the confounder's strength and the mediator's reliability vary."}}
def draw(confounding, reliability):
    found = flawed_study(confounding, reliability).summary()
    fig, ax = plt.subplots(figsize=(5.6, 2.8))
    ax.hlines(range(3), found.low, found.high, linewidth=2.5)
    ax.plot(found.estimate, range(3), "o", label="Estimate")
    ax.vlines([0.3, 0.3, 0.6], np.arange(3) - 0.3, np.arange(3) + 0.3, "C1", "--", label="Truth")
    ax.axvline(0, color="0.6", linewidth=1)
    ax.set_yticks(range(3), ["Indirect", "Direct", "Total"])
    ax.set(xlabel="Effect on the outcome", xlim=(-0.3, 0.9), ylim=(2.5, -0.5))
    fig.legend(loc="outside upper center", ncols=2)
    through, around = map(lib.apa.number, found.estimate.iloc[:2])
    return f"The indirect effect is estimated as {through} and the direct as {around}. Both are really 0.30."


sliders = {"Confounding": [0, 0.3, 0.6, 0.9], "Reliability": [0.4, 0.6, 0.8, 1]}
lib.explore(draw, sliders, start=[0, 1])

# %% [markdown]
# In this experiment, a confounder of strength 0.6 raises the indirect effect to {eval}`f"{flawed_study(0.6, 1).estimate.iloc[0]:.2f}"` and takes the difference from the direct effect, so that the mediator seems to explain nearly everything. (One that pushed the mediator and the outcome in opposite directions would lower it.) With no confounder, a reliability of 0.6 shrinks the indirect effect to {eval}`f"{flawed_study(0, 0.6).estimate.iloc[0]:.2f}"`, and the direct effect gains what it loses. Only the total effect, which randomisation protects, stays near the truth throughout.
#
# In some combinations the two biases happen to cancel, but in a real study you would have no way of knowing. Notice also how short the intervals are while they miss, since the bootstrap measures only sampling error. Your best protection comes before you collect the data: choose a reliable measure of the mediator, take it before the outcome, and measure the likely confounders before the treatment, so that you can add them to your formulas.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# You randomise 5,000 people to a therapy or a waiting list, and later measure their hope and their depression. Which estimate does the randomisation protect from confounding?
#
# - The slope of depression on hope.
#   - Not quite. Hope was not assigned, so something such as good health could raise hope and lower depression.
# - The therapy's effect on hope.
#   - Right. This is path *a*, which compares groups that were formed by chance. The total effect is protected too.
# - The therapy's indirect effect through hope.
#   - Not quite. It contains *b*, so it inherits any confounding of hope and depression, however large the sample.
# :::
#
# (sec-reporting-mediation)=
# ## Writing it up
#
# Give the paths as well as their product, in the variables' own units, and say how you made the interval. Your reader also needs to know what was randomised and what was only measured. The bootstrap does not assume that the two conditions vary equally, so to match it we give the single paths the robust HC3 standard errors of {doc}`Chapter 4 <04_weighted_least_squares>`.

# %%
m_robust = lib.ols("respappr ~ prot2", garcia, cov_type="HC3")
y_robust = lib.ols("liking ~ prot2 + respappr", garcia, cov_type="HC3")
path_a = lib.tidy(m_robust).loc["prot2"]
path_b = lib.tidy(y_robust).loc["respappr"]

# %% [markdown]
# Here is a paragraph for our first model. APA style writes any unstandardised slope as *b*, whichever path it belongs to.
#
# <!-- slide: Report the paths, their product and your assumptions -->
#
# :::{admonition} A results paragraph
# :class: report
# Readers (*N* = {eval}`len(garcia)`) rated the lawyer's response as more appropriate when she protested, {eval}`lib.apa.result(path_a)`. With condition held constant, appropriateness predicted liking, {eval}`lib.apa.result(path_b)` (both with HC3 standard errors). We estimated the effects of protesting with percentile intervals from 9,999 bootstrap resamples of participants. There was a positive indirect effect, {eval}`lib.apa.result(simple.summary().loc["indirect via respappr"])`, and a positive total effect, {eval}`lib.apa.result(simple.summary().loc["total"])`, while the direct effect was uncertain, {eval}`lib.apa.result(simple.summary().loc["direct"])`. Because appropriateness was measured and not manipulated, a causal reading assumes that it affects liking and not the reverse, and that the two ratings have no other common cause.
# :::

# %% tags=["claims"]
assert (garcia.groupby("prot2")[["respappr", "liking"]].mean().diff().iloc[1] > 0).all(), "Both means are higher in the second row"
assert f"{round(a, 2) * round(b, 2):.2f}" == f"{a * b:.2f}", "so by this route protesting adds"
assert direct < 0 < total < a * b, "slightly negative, which is why the indirect part is larger"
assert np.allclose(simple.estimate, [a * b, direct, total]), "The estimates are the three that we found by hand"
assert np.isclose(a * b + direct, total), "They are the same, and they always will be"
assert np.isclose(indirect(x, m, y), a * b), "the answer matches the one we had before"
assert np.isclose(quick_indirect(x, m, y, -1), a * b), "a quicker version of `indirect`"
assert low > 0.2, "is well clear of zero"
assert high - a * b > a * b - low, "reaches a little further above the estimate than below it"
assert stats.skew(replicates) > 0.1, "leans a little, with a longer tail on the right"
limits = simple.summary()[["low", "high"]].to_numpy()
assert np.allclose([low, high], limits[0], atol=0.035), "The first interval differs slightly from ours"
assert np.allclose([scipy_low, scipy_high], limits[0], atol=0.035), "SciPy can bootstrap the function that we wrote"
assert limits[1, 0] < 0 < limits[1, 1], "we cannot even say which way that effect goes"
assert limits[2, 0] > 0, "and a positive total effect"
assert path_a.low > 0, "rated the lawyer's response as more appropriate when she protested"
assert path_b.low > 0, "With condition held constant, appropriateness predicted liking"
assert set(simple.summary().method) == {"percentile"}, "with percentile intervals from 9,999 bootstrap resamples"
small = lib.mediation(["m ~ x", "y ~ x + m"], simulate(98, np.random.default_rng(1)), "x", rng=1)
assert "expanded" in str(lib.apa.table(small)), "and the note under the table calls it"
assert 0.04 < alarms["Percentile"] < 0.07, "So we use the percentile interval to test an indirect effect"
assert alarms["BCa"] > alarms["Percentile"] + 0.015, "With no indirect effect, BCa finds one too often"
assert (parallel.summary().low.iloc[:2] > 0).all(), "Both intervals leave out zero. The route through anger"
to_anger = lib.ols("anger ~ prot2 + respappr", garcia).params["respappr"]
from_anger = lib.ols(outcome, garcia).params["anger"]
assert lib.ols("anger ~ prot2", garcia).params["prot2"] < 0 and from_anger < 0, "protesting lowered anger, and angrier readers liked Catherine less"
chain = serial.estimate.iloc[2]
assert np.isclose(chain, a * to_anger * from_anger), "The new third row multiplies the three slopes"
assert np.isclose(parallel.estimate.iloc[0] + chain, a * b), "credited to appropriateness when that was our only mediator"
assert np.isclose(serial.estimate.iloc[1] + chain, parallel.estimate.iloc[1]), "and to anger in the parallel model"
assert np.isclose(serial.estimate["total indirect"], parallel.estimate["total indirect"]), "The total indirect effect is the same in both"
assert (effects.low.iloc[:3] > 0).all(), "All three conditional effects are significant here"
assert 0 < effects.low.iloc[3] < 0.1, "that interval leaves out zero, if only just"
assert np.isclose(a3 * b_moderated, effects.estimate.iloc[3]), "We can work it out from two fits"
assert np.isclose(index(x, garcia.sexism, m, y), effects.estimate.iloc[3]), "Here is the index"
assert np.allclose(by_hand.confidence_interval, effects[["low", "high"]].iloc[3], atol=0.04), "Any effect in this chapter can be bootstrapped by writing a function"
assert np.allclose(np.diff(line.estimate) / np.diff(beliefs), a3 * b_moderated), "The indirect effect is now a line, and its slope is"
assert line.low.iloc[0] < 0, "At the far left the band includes zero"
assert (line.low.iloc[2:] > 0).all(), "and lies above zero elsewhere"
ranges = garcia.groupby("prot2").sexism
assert ranges.min().max() <= 4 and ranges.max().min() >= 6.6, "where there are readers from both conditions"
assert power.loc[100, "Indirect"] < 0.75, "100 people fall well short of the usual target"
assert power.loc[150, "Indirect"] > 0.8, "while 150 are enough"
assert power.loc[150, "Indirect"] - power.loc[150, "Total"] > 0.1, "that rule would throw away many real findings"
assert power.loc[150, "Indirect"] - power.loc[150, "Direct"] > 0.5, "most of them would make the announcement"
assert backwards.summary().low.iloc[0] > 0.05, "with a narrow interval, an indirect effect that does not exist"
clean, confounded, noisy = (flawed_study(*each).summary() for each in [(0, 1), (0.6, 1), (0, 0.6)])
assert np.allclose(clean.estimate, [0.3, 0.3, 0.6], atol=0.07), "whose true indirect and direct effects are both 0.3"
assert confounded.low.iloc[0] > 0.45, "a confounder of strength 0.6 raises the indirect effect"
assert confounded.estimate["direct"] < 0.12, "the mediator seems to explain nearly everything"
assert noisy.high.iloc[0] < 0.25, "a reliability of 0.6 shrinks the indirect effect"
assert noisy.low["direct"] > 0.3, "the direct effect gains what it loses"
assert abs(flawed_study(0.9, 0.4).estimate["total"] - 0.6) < 0.1, "which randomisation protects, stays near the truth throughout"
assert abs(flawed_study(0.6, 0.6).estimate.iloc[0] - 0.3) < 0.05, "the two biases happen to cancel"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: what does this survey show? -->
#
# :::{exercise} One survey, three scales
# :label: ex-survey-mediation
# A student gives 400 people one questionnaire, on social media use, envy and low mood. The indirect effect's interval leaves out zero and the direct effect's does not. He writes that "envy fully explains why social media lowers mood". What would you tell him?
# :::
#
# :::{solution} ex-survey-mediation
# :class: dropdown
# Nothing was randomised and everything was measured at once, so any of the arrows could run the other way. Low mood might send people to their phones, for example. A confounder such as loneliness could also produce all three associations. And "fully" rests on a failure to detect the direct effect, whose interval may hold sizeable values. He can report the estimates as consistent with his model, name the assumptions, and propose an experiment in which some people are assigned to cut down their use.
# :::
#
# :::{exercise} Two kinds of protest
# :label: ex-two-protests
# The column `protest` is 0 for no protest, 1 if Catherine protested for herself, and 2 if she protested for women as a group. Fit the one-mediator model with `C(protest)`, so that these numbers are treated as groups. What does each indirect effect compare?
# :::
#
# :::{solution-start} ex-two-protests
# :class: dropdown
# :::

# %%
formulas = ["respappr ~ C(protest)", "liking ~ C(protest) + respappr"]
kinds = lib.mediation(formulas, garcia, "protest", rng=1)
lib.apa.table(kinds, labels=labels)

# %% [markdown]
# Each compares one kind of protest with no protest, which is the reference level, and both intervals leave out zero. The two effects share the same $b$, so they differ only in how far each protest raised appropriateness.
#
# :::{solution-end}
# :::
#
# :::{exercise} Moderating the second link
# :label: ex-second-link
# Perhaps appropriateness matters more for liking among readers who think that sexism is widespread. Which PROCESS model is that? Fit it, and interpret its index.
# :::
#
# :::{solution-start} ex-second-link
# :class: dropdown
# :::

# %%
formulas = ["respappr ~ prot2", "liking ~ prot2 + respappr * sexism"]
second_link = lib.mediation(formulas, garcia, "prot2", rng=1).summary()
lib.apa.table(second_link.filter(like="index", axis=0), labels=labels)

# %% [markdown]
# This is model 14, and its index is $a$ times the coefficient of the product in the second formula. The interval includes zero, so we have no clear evidence that the belief changes this link, although the upper limit leaves room for a sizeable change. In your own work, choose the moderated path beforehand, because trying models until one has a significant index invites false alarms.
#
# :::{solution-end}
# :::
#
# :::{exercise} Routes that cancel
# :label: ex-cancelling-routes
# Use `simulate` to make a study of 2,000 people with `direct=-0.2`. Work out the three true effects, and then see whether `lib.mediation` finds them.
# :::
#
# :::{solution-start} ex-cancelling-routes
# :class: dropdown
# :::

# %%
study = simulate(2000, np.random.default_rng(1), direct=-0.2)
cancelling = lib.mediation(["m ~ x", "y ~ x + m"], study, "x", rng=1)
lib.apa.table(cancelling)

# %% [markdown]
# The true indirect effect is 0.2 and the direct effect is −0.2, so the total is zero, and the estimates are close to all three. A researcher who stopped at the total effect would have missed both routes. This also shows why the "proportion mediated", $ab/c$, is a poor summary, since here it would divide by almost nothing.
#
# :::{solution-end}
# :::
#
# :::{exercise} When both links are missing
# :label: ex-both-links-missing
# An indirect effect is also zero when $a$ and $b$ are both zero. Guess the false alarm rates in that case, and then check with 500 studies of 50 people.
# :::
#
# :::{solution-start} ex-both-links-missing
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
nulls = [simulate(50, rng, a=0, b=0) for _ in range(500)]
rare = pd.DataFrame([finds_effect(study) for study in nulls]).mean()
print(f"Percentile: {rare['Percentile']:.1%}, BCa: {rare['BCa']:.1%}")

# %% [markdown]
# Both rates are far below 5%, because a false alarm now needs two flukes in the same study. BCa's excess appears when one link is real and the other is missing. That is a common situation in practice, since we tend to choose mediators that are already known to go with the outcome.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert (kinds.summary().filter(like="indirect", axis=0).low > 0).all(), "the reference level, and both intervals leave out zero"
assert second_link.low.iloc[-1] < 0, "The interval includes zero, so we have no clear evidence"
assert second_link.high.iloc[-1] > 0.3, "the upper limit leaves room for a sizeable change"
assert np.allclose(cancelling.estimate, [0.2, -0.2, 0], atol=0.08), "the estimates are close to all three"
assert (cancelling.summary().low * cancelling.summary().high > 0).tolist() == [True, True, False], "stopped at the total effect would have missed both routes"
assert rare.max() < 0.025, "Both rates are far below 5%"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - An indirect effect is a product of slopes. Give it a percentile interval.
# - Test moderated mediation with the index.
# - You need no total effect, and an undetected direct effect may well be there.
# - Only the design can justify the arrows.
# -->
#
# A mediation model is a set of ordinary regressions, one for each box that receives an arrow. An indirect effect is the product of the slopes along a route, and the indirect and direct effects add up to the total. We bootstrap the product by resampling people, and we use the percentile interval because BCa raises too many false alarms. If a moderator changes one of the links, the index of moderated mediation tests whether the indirect effect changes with it.
#
# You do not need a significant total effect to look for an indirect one, and a direct effect that you fail to detect may still be there. Above all, the analysis assumes your diagram and cannot confirm it. A reversed arrow, a confounder or an unreliable mediator can each give a narrow interval around the wrong answer, so most of the work of a convincing mediation study goes into its design.
#
# ## Further reading
#
# {cite:t}`hayes2013` is a book-length introduction to mediation, moderation and their combination. Before you publish a mediation analysis, read {cite:t}`rohrer2022` on the conditions under which it can support a causal claim, and on why reversing the arrows cannot tell you which model is right.
#
# ## About the data
#
# {eval}`lib.source("garcia")` The study is reported by {cite:t}`garcia2010`, and {doc}`../book/datasets` describes every column. The experiments with columns `x`, `m` and `y` are simulated.
