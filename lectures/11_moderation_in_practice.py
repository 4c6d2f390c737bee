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
# # How do I get from a data file to a paper? Moderation in practice
#
# <!-- slide: From a survey export to a table and a figure
# - Read the file, and check it.
# - Test the interaction as a whole, and see what it rests on.
# - Describe it with slopes and means.
# - Write the table and the figure from code.
# -->
#
# Your survey has closed, the export is sitting in your downloads folder, and your supervisor would like a results section by Friday. You know from {doc}`Chapter 2 <02_interactions>` what an interaction is, but the file is not ready to analyse, your experiment has three conditions instead of two, and the journal wants its tables in Word.
#
# <!-- slide: One real experiment, with three conditions
# - Women read of a lawyer passed over for a less qualified man.
# - Her protest was assigned: none, individual or collective.
# - Each reader rated her liking for the lawyer.
# - We also know how widespread each believed sexism to be.
# -->
#
# In this chapter we will make that whole journey with one real experiment, which you have met before. {cite:t}`garcia2010` asked women to read about a female lawyer who lost a promotion to a less qualified man. By random assignment, the lawyer then made no protest, protested for herself as an individual, or protested for women collectively. Each reader rated how much she liked the lawyer, and we also know how widespread she believed sexism to be. Here we keep all three conditions apart, and ask whether the link between that belief and liking depends on what the lawyer did.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to read and clean a survey export, test and describe a moderator with three levels, check how much the result depends on a few people, and save a table and a figure for a manuscript. Allow about 100 minutes, perhaps in two sittings, and 60 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import lib

lib.use_style()

# %% [markdown]
# <!-- slide: Does the slope depend on what the lawyer did? -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-practice-question", "caption": "Our question. The arrow that points at another arrow says that the condition may change the slope of liking on perceived sexism."}, "image": {"alt": "An arrow runs from perceived sexism to liking. A second arrow, from the condition, points at the middle of the first."}}
x, y, m = "Perceived\nsexism", "Liking for\nthe lawyer", "Condition: no, individual\nor collective protest"
lib.diagram({x: (0, 0), y: (2, 0), m: (1, 1)}, [(x, y), (m, (x, y))]);

# %% [markdown]
# (sec-survey-export)=
# ## Reading a survey export
#
# We do not have the authors' raw file, so to give you something to practise on, we use a few lines of code to write their real scores out in the layout that Qualtrics uses. The ids and the headers are our own work, and so are two made-up rows, marked as previews, which imitate a researcher trying out her survey. You do not need to study that code, because your survey tool will do the job for you. Like every file in this chapter, the export goes into your working folder, which is normally the one that holds your notebook.

# %% tags=["hide-input"]
real = lib.load("garcia")[["protest", "sexism", "liking"]]
columns = ["ResponseId", "Status", "cond", "SC0", "SC1"]
wording = ["Response ID", "Response Type", "Condition", "Sexism", "Liking"]
codes = [f'{{"ImportId":"{name}"}}' for name in columns]
made_up = [["Survey Preview", 0, 4, 4], ["Survey Preview", 2, 1, -99]]
answers = made_up + [["IP Address", *row] for row in real.itertuples(index=False)]
rows = [[f"R_{n:03}", *row] for n, row in enumerate(answers, start=1)]
pd.DataFrame([wording, codes, *rows], columns=columns).to_csv("protest_export.csv", index=False)

# %% [markdown]
# It is always worth looking at a new file as plain text before you load it. Here we open ours and print the first 60 characters of its first six lines (`with` closes the file again afterwards).
#
# <!-- slide: A survey export has three header rows -->

# %%
with open("protest_export.csv") as file:
    for line in file.read().splitlines()[:6]:
        print(line[:60])

# %% [markdown]
# The first line holds the column names, but the next two hold descriptions and internal codes. If we gave this file straight to `pd.read_csv`, it would take those two lines for participants, and then treat every column as text because of the words in them. `lib.read_table` recognises the extra headers and skips them, and it reads Excel and SPSS files too. We will give the columns meaningful names at the same time.

# %%
raw = lib.read_table("protest_export.csv")
raw = raw.rename(columns={"ResponseId": "id", "SC0": "sexism", "SC1": "liking"})
raw.head(4)

# %% [markdown]
# :::{admonition} Without lib
# :class: without-lib
# You can tell pandas which lines to skip. Python counts from zero, so the second and third lines are numbers 1 and 2.
# :::

# %% tags=["without-lib"]
by_pandas = pd.read_csv("protest_export.csv", skiprows=[1, 2])
print(len(by_pandas), "rows")

# %% [markdown]
# (sec-cleaning-data)=
# ## Checking and cleaning
#
# A regression will happily run on impossible numbers, so before fitting anything we ask whether each column holds what it should. Both of our scales are averages of ratings from 1 to 7, and the condition should be 0, 1 or 2.
#
# <!-- slide: Look at the smallest and largest value of every column -->

# %%
raw[["cond", "sexism", "liking"]].agg(["count", "min", "max"])

# %% [markdown]
# Nobody can give a rating of −99. It is a code for a skipped question, which Python would treat as an extremely low score, so we must replace it with `np.nan`, the marker for a missing value. We also need to remove the previews, keeping only the rows with the status "IP Address", which is what Qualtrics calls an ordinary response. `.set_index` then labels each row by its id. Do all such cleaning in code and leave the export untouched, because then your script is a complete record of what you changed.
#
# <!-- slide: Remove the previews, and mark −99 as missing -->

# %%
data = raw[raw.Status == "IP Address"].set_index("id")
data = data.replace(-99, np.nan).dropna(subset=["cond", "sexism", "liking"])
print(f"{len(raw)} rows in the file, {len(data)} kept")

# %% [markdown]
# <!-- slide: Turn codes into named groups -->
#
# The two rows that we lost are the made-up ones, so the rest are all real. The last problem is that the conditions are stored as numbers. A formula would take 0, 1 and 2 for amounts, and force individual protest to lie exactly halfway between the other two. So we give each code its name, and make the column *categorical*, which lets us choose the order of the groups. The first will be the reference level.

# %%
names = {0: "none", 1: "individual", 2: "collective"}
data["protest"] = pd.Categorical(data.cond.map(names), list(names.values()))
groups = data.groupby("protest", observed=True).liking
lib.apa.table(groups.agg(n="count", M="mean", SD="std"))

# %% [markdown]
# The groups are similar in size, and on average the lawyer is liked a little less when she does not protest. That group's ratings are also the most spread out, which will matter later. Finally, we write down what we now believe about the data as `assert` lines. Each does nothing if its statement is true and stops the notebook if it is false, so they will protect you when you download a newer export.

# %%
assert data.index.is_unique  # no response appears twice
assert data.protest.notna().all()  # every code has a name
assert data.sexism.between(1, 7).all() and data.liking.between(1, 7).all()

# %% [markdown]
# (sec-hierarchical-steps)=
# ## Does the interaction add anything? Hierarchical steps
#
# <!-- slide: Three groups need two dummies, and so two products -->
#
# Psychologists often build a model in steps, and report what each step adds. This is called **hierarchical regression** (it has nothing to do with the hierarchical models used for nested data). We enter perceived sexism first, then the condition, and then their interaction. Writing `center(sexism)` subtracts the mean, so that zero stands for a woman with average beliefs.

# %%
formula = "liking ~ center(sexism) * protest"
step1 = lib.ols("liking ~ center(sexism)", data)
step2 = lib.ols("liking ~ center(sexism) + protest", data)
step3 = lib.ols(formula, data)
lib.apa.table(step3)

# %% [markdown]
# Three groups need two dummy variables, each comparing one kind of protest with none, and so the interaction takes up two rows. The intercept is the liking that we predict from an average reader when there is no protest, and the next two rows say how much each kind of protest adds for her. The row for sexism is its slope when there is no protest, and the last two rows say how much more positive the slope is under each kind of protest.
#
# <!-- slide: The omnibus test asks whether R² rises by more than chance -->
#
# Neither of those two rows answers our question by itself, and both would change if we chose another reference level. We want a single test of whether the three slopes differ at all, which is called an **omnibus test**. It asks whether the two products together raise $R^2$ by more than chance would. That rise is written $\Delta R^2$ ("delta R squared"). Dividing it by the share of variance that is still unexplained gives an effect size called **Cohen's $f^2$**, and scaling that by the degrees of freedom gives *F*:
#
# $$
# \begin{aligned}
# f^2 &= \frac{\Delta R^2}{1 - R^2_\text{larger}} \\
# F &= f^2 \times \frac{\text{residual df}}{\text{products added}}
# \end{aligned}
# $$

# %%
gain = step3.rsquared - step2.rsquared
f_squared = gain / (1 - step3.rsquared)
f_value = f_squared * step3.df_resid / 2
print(f"Gain in R² {gain:.3f}, f² {f_squared:.3f}, F {f_value:.2f}")

# %% [markdown]
# `lib.compare` does this for every step, testing each model against the one before it.
#
# <!-- slide: The interaction explains a further {eval}`f"{gain:.0%}"` of the variance -->

# %%
steps = lib.compare(step1, step2, step3)
lib.apa.table(steps)

# %% [markdown]
# The last row matches our arithmetic. The interaction accounts for a further {eval}`f"{gain:.0%}"` of the variance in liking, which is more than the first two steps managed together, and its *p*-value is {eval}`lib.apa.bounded(steps.p_value.iloc[-1], 3)`.
#
# Notice that *n* is the same in every row. A change in $R^2$ only makes sense if both models describe the same people, and when a new predictor has missing values, the larger model loses some of them. `lib.compare` guards against this by refitting every step on the cases that they share, as you will see in {ref}`ex-same-cases`.
#
# :::{admonition} Without lib
# :class: without-lib
# In statsmodels, the larger model can test itself against the smaller. You must drop incomplete rows yourself before fitting either.
# :::

# %% tags=["without-lib"]
smaller = smf.ols("liking ~ center(sexism) + protest", data).fit()
larger = smf.ols(formula, data).fit()
plain_f, plain_p, added = larger.compare_f_test(smaller)
print(f"F = {plain_f:.2f}, p = {plain_p:.3f}")

# %% [markdown]
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Your moderator has four groups. How do you test whether the slope of a numeric predictor differs among them?
#
# - See whether any product in the table has *p* < .05.
#   - Not quite. That gives you three chances of a false alarm, and each row only compares one group with the reference level.
# - Code the groups 1 to 4, and test the single product.
#   - Not quite. That assumes that the slope changes by equal steps from each code to the next.
# - Test the three products together with one *F*.
#   - Right. Four groups need three dummies and three products, and their joint test is the same whichever group is the reference.
# :::
#
# (sec-diagnostics)=
# ## Can we trust that test? Diagnostics
#
# It is tempting to start writing now, but that *p*-value assumes that the errors are roughly normal and equally spread for everyone. `lib.plot_diagnostics` draws four views of the residuals that help us to judge.
#
# <!-- slide: Look at the residuals before you believe the test -->

# %% mystnb={"figure": {"name": "fig-practice-diagnostics", "caption": "Four checks of the model with the interaction. Solid lines follow the trend of the points. In the last panel, the labels are the ids of the three most influential women, and the dashed curves join points of equal influence."}, "image": {"alt": "Four scatter plots of residuals. They are most spread out at low fitted values, and a few are far below zero. Three cases are labelled in the influence plot."}}
axes = lib.plot_diagnostics(step3)
axes[0, 0].figure.set_size_inches(6.4, 4.3)  # width and height
axes[1, 1].get_legend().set_loc("upper right")  # clear of the points

# %% [markdown]
# Read {numref}`fig-practice-diagnostics` from the top left. The residuals there should form a level band around zero, and although they show no strong curve, they fan out towards the left. In the Q-Q plot beside it, normal errors would follow the straight line, but our lowest ones fall below it, because a few women disliked the lawyer far more than the model expects. The third panel shows the size of each residual, ignoring its sign, and confirms that the model's misses are largest where it predicts low liking.
#
# (sec-cooks-distance)=
# ### Does one person drive the result? Cook's distance
#
# The fourth panel is about individuals. A woman can pull a line towards herself if she is far from it, which gives her a large residual, and she pulls harder if she is near one end of it, as a child does on a see-saw. Being unusual on the predictors in this way is called having high **leverage**. The panel plots residuals against leverage, so the women with the most pull are those beyond the dashed curves.
#
# <!-- slide: Cook's distance: how far does the fit move without her? -->
#
# The direct way to measure her pull is to leave her out, refit, and see how far everyone's predictions move. **Cook's distance** adds up the squares of those moves, and divides by the number of coefficients times the residual variance, which statsmodels calls `.scale`. Let us compute it for one of the women named in the plot.

# %%
without_her = lib.ols(formula, data.drop("R_086"))
moves = step3.fittedvalues - without_her.predict(data)
distance = (moves**2).sum() / (len(step3.params) * step3.scale)
print(f"Cook's distance: {distance:.2f}")

# %% [markdown]
# `lib.augment` gives this for everyone, and `.nlargest` picks out the top five.
#
# <!-- slide: The five most influential women are all in one group -->

# %%
cases = lib.augment(step3)
top = cases.nlargest(5, "cooks_distance")
lib.apa.table(top[["protest", "sexism", "liking", "cooks_distance"]],
              labels={"cooks_distance": "Cook's distance"})


# %% [markdown]
# All five are in the no-protest group and believe sexism to be widespread, yet they disagree completely about the lawyer. You will see two rules of thumb for a large distance. One is anything above 1, which nobody here approaches, and the other is anything above $4/n$, which flags a few people in almost every data set. It is more useful to look for cases that stand apart from the rest, and to find out what happens without them.
#
# To get a feel for this, let us add one imaginary woman to the no-protest group, in {numref}`fig-practice-influence`. Suppose that she gives the lawyer the lowest possible rating. Compare what she does to the line when her sexism score is 5, which is near the average, with what she does when it is 3 or 7.
#
# <!-- slide: Influence takes both a large residual and leverage -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-practice-influence", "caption": "The no-protest group, with its line before (dashed) and after (solid) one imaginary woman (the diamond) joins it."}}
def draw(sexism, liking):
    more = data[["sexism", "liking", "protest"]].reset_index(drop=True)
    more.loc[len(more)] = [sexism, liking, "none"]
    refit = lib.ols(formula, more)
    ends = pd.DataFrame({"sexism": [3, 7], "protest": "none"})
    fig, ax = plt.subplots(figsize=(5.6, 3.4))
    ax.scatter("sexism", "liking", data=data[data.protest == "none"], color="0.6", s=16, label="")
    ax.plot(ends.sexism, step3.predict(ends), "--", color="C0", label="Without her")
    ax.plot(ends.sexism, refit.predict(ends), color="C1", label="With her")
    ax.scatter(sexism, liking, color="C1", marker="D", s=70, zorder=3)
    ax.set(xlabel="Perceived sexism (1 to 7)", ylabel="Liking (1 to 7)", xlim=(2.7, 7.3), ylim=(0.6, 7.4))
    fig.legend(loc="outside upper center", ncols=2)
    slope = lib.apa.number(np.diff(refit.predict(ends))[0] / 4)
    return f"The slope is {slope}, and her Cook's distance is {lib.augment(refit).cooks_distance.iloc[-1]:.2f}."


lib.explore(draw, {"Her sexism score": [3, 5, 7], "Her liking": [1, 3, 5, 7]}, start=[5, 1])

# %% [markdown]
# In the middle she lowers the line a little but hardly tilts it, whereas at either end the same rating swings it round. An interaction is a difference between slopes, so people at the ends have the most say in it. That is a reason to check their rows for mistakes, but it is no reason to delete them. If their answers are possible ones, keep them in the main analysis, and report what changes without them.
#
# (sec-hc3-in-practice)=
# ### Allowing for unequal spread with HC3
#
# The classical test pools everyone's residuals into one estimate of the noise. Here that is too optimistic, because the noisiest ratings come from the very women who have most say in the no-protest slope. The HC3 standard errors of {doc}`Chapter 4 <04_weighted_least_squares>` let each person's own residual speak for her, so let us repeat the last step with them.
#
# <!-- slide: With HC3 errors, the evidence is much weaker -->

# %%
fit = lib.ols(formula, data, cov_type="HC3")
parallel = lib.ols("liking ~ center(sexism) + protest", data, cov_type="HC3")
robust_steps = lib.compare(parallel, fit)
lib.apa.table(robust_steps.tail(1))  # just the last row


# %% [markdown]
# The lines have not moved, so $R^2$ is just as it was. But *F*, which now comes from the robust errors and no longer from our formula, has halved, and the *p*-value has gone from {eval}`lib.apa.bounded(steps.p_value.iloc[-1], 3)` to {eval}`lib.apa.bounded(robust_steps.p_value.iloc[-1], 3)`. Which should we believe?
#
# We can try both tests in a world where we know that there is no interaction. Each simulated study below starts from the parallel lines of step 2, and adds each woman's own residual with its sign chosen by the toss of a coin, which keeps the noise large wherever it was large in the real data. `lib.power` counts how often the interaction is significant, and in this world every such result is a false alarm.

# %%
def no_interaction(n, rng):
    noise = step3.resid * rng.choice([-1, 1], size=n)
    return data[["sexism", "protest"]].assign(liking=step2.fittedvalues + noise)


# %% [markdown]
# <!-- slide: Here the classical test raises too many false alarms -->

# %%
alarms = {}
for kind in "nonrobust", "HC3":
    found = lib.power("liking ~ sexism * protest", no_interaction, len(data),
                      "sexism:protest", n_studies=1000, cov_type=kind, rng=1)
    alarms[kind] = found.power.iloc[0]
    print(f"{kind}: {alarms[kind]:.1%} false alarms")

# %% [markdown]
# If the pattern of noise in our sample is typical, the classical test (`"nonrobust"`) raises a false alarm in about {eval}`f"{alarms['nonrobust']:.0%}"` of studies when it promises 5%, while HC3 comes closer, at about {eval}`f"{alarms['HC3']:.0%}"`. (Each rate is uncertain by a point or two.) So we will use HC3 from here on, even though it gives the less exciting answer. In your own work, choose before you see either *p*-value, ideally in a preregistration. HC3 is a sensible choice to make in advance, since it costs little when the spread turns out to be equal.
#
# <!-- slide: Leaving out one woman can move *p* across .05 -->
#
# We also promised to see what happens without the influential women, so we leave out each of the five in turn. `lib.anova` is a shorter way to get the omnibus test, since it tests each whole term of one model, and `.iloc[-1]` picks its last row, which is the interaction.

# %%
p_without = {}
for woman in top.index:
    refit = lib.ols(formula, data.drop(woman), cov_type="HC3")
    p_without[woman] = lib.anova(refit).p_value.iloc[-1]  # the interaction
    print(f"Without {woman}: p {lib.apa.p(p_without[woman])}")

# %% [markdown]
# One person is enough to carry the test to either side of .05. That tells us not to make much of which side it fell on, and to describe the evidence for an interaction as suggestive but uncertain.
#
# :::{admonition} Without lib
# :class: without-lib
# Ask statsmodels for HC3 when you fit, with `use_t=True` so that it uses *t* and *F* tests. `.wald_test_terms` then tests each term's coefficients together. Cook's distances come from `.get_influence`.
# :::

# %% tags=["without-lib"]
robust = smf.ols(formula, data).fit(cov_type="HC3", use_t=True)
joint = robust.wald_test_terms(scalar=True).table.iloc[-1]
distances = larger.get_influence().cooks_distance[0]
print(f"F = {joint.statistic:.2f}, p = {joint.pvalue:.3f}")
print(f"Largest Cook's distance: {distances.max():.2f}")

# %% [markdown]
# (sec-slope-differences)=
# ## Which slopes differ?
#
# An omnibus test cannot tell us what the pattern is, so the next job is to describe it. Since ours was inconclusive, we will read what follows as estimates for a later study to confirm. Start with a picture, which `lib.plot_effects` draws from the fit. It returns the plot's axes, so we can put proper labels on them.
#
# <!-- slide: The protest lines rise; the no-protest line is uncertain -->

# %% mystnb={"figure": {"name": "fig-practice-effects", "caption": "Liking for the lawyer against perceived sexism in each condition, with 95% confidence bands from HC3 standard errors."}, "image": {"alt": "Three lines over a scatter plot. The two protest lines rise together. The no-protest line falls, and its band is wide at the right."}}
ax = lib.plot_effects(fit, "sexism")
ax.set(xlabel="Perceived sexism (1 to 7)", ylabel="Liking (1 to 7)");

# %% [markdown]
# In {numref}`fig-practice-effects`, women who see more sexism like a protesting lawyer more, whichever form her protest takes. The no-protest line runs the other way, although its wide band shows how unsure we are of it. Each group's slope is the reference group's slope plus that group's product term, so for individual protest it is {eval}`lib.apa.number(fit.params["center(sexism)"])` + {eval}`lib.apa.number(fit.params.iloc[-2])`. `lib.simple_slopes` does these sums, and gives each an interval.
#
# <!-- slide: Each group has its own slope -->

# %%
slopes = lib.simple_slopes(fit, "sexism")
lib.apa.table(slopes)

# %% [markdown]
# Two slopes are significant and one is not, but that does not show that they differ, since two almost equal slopes can fall on opposite sides of .05 {cite:p}`gelman2006`. To compare slopes we have to test their difference, which is what `pairwise=True` does.
#
# <!-- slide: To compare two slopes, test their difference -->

# %%
gaps = lib.simple_slopes(fit, "sexism", pairwise=True)
lib.apa.table(gaps)

# %% [markdown]
# Each row is one slope minus another. Three comparisons give us three chances of a false alarm, so the *p*-values have been adjusted by **Holm's method**, which multiplies the smallest by three, the next by two and the last by one (never letting a later one fall below an earlier one). The intervals are widened too, by the slightly stricter Bonferroni method.
#
# The first two differences are negative because the no-protest slope is the lowest, but after adjustment only the one with individual protest is significant, and only just. It can happen, as here, that one comparison passes while the omnibus test narrowly fails, because they ask different questions. The last row gives no sign that the two kinds of protest differ from each other, although its interval leaves room for a fair difference either way.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A slope is 0.30 (*p* = .03) in one group and 0.25 (*p* = .09) in another. What can you conclude about moderation?
#
# - Nothing yet, until you test their difference.
#   - Right. Each *p*-value compares one slope with zero, and neither compares the slopes with each other.
# - There is moderation, because only one slope is significant.
#   - Not quite. The slopes are nearly equal, and merely fall on opposite sides of a cut-off.
# - There is none, because both slopes are positive.
#   - Not quite. Slopes with the same sign can still differ in size, and that would be moderation too.
# :::
#
# (sec-marginal-means)=
# ## How far apart are the groups? Marginal means
#
# We can also read the figure vertically, and ask how much the lawyer's choice matters to a reader with given beliefs. This is the comparison that random assignment lets us treat as causal, whereas the women's beliefs were only measured. The model's prediction for each group, with the other predictors held at chosen values, is called an **estimated marginal mean**. By hand, we describe three imaginary readers who have a high sexism score of 6, and predict their ratings.

# %%
readers = pd.DataFrame({"protest": list(names.values()), "sexism": 6})
readers.assign(liking=fit.predict(readers).round(2))

# %% [markdown]
# `lib.marginal_means` adds the intervals. It holds sexism at its mean unless we say otherwise, but with an interaction one value cannot tell the whole story. So we ask for 4.5 and 6, a lowish and a high score, both of which have plenty of women near them.
#
# <!-- slide: The groups' means come apart at high perceived sexism -->

# %%
at = {"sexism": [4.5, 6]}
means = lib.marginal_means(fit, "protest", at=at)
lib.apa.table(means)

# %% [markdown]
# At 4.5 the three means are almost the same, but at 6 the lawyer who stays quiet is liked over a point less than either protester. Once again, `pairwise=True` tests the differences, and adjusts within each set of three.

# %%
differences = lib.marginal_means(fit, "protest", at=at, pairwise=True)
lib.apa.table(differences)

# %% [markdown]
# At a score of 6, both comparisons with no protest are significant. One of their intervals just includes zero all the same, which is the stricter Bonferroni adjustment at work.
#
# :::{admonition} Without lib
# :class: without-lib
# `.get_prediction` gives the means with their standard errors. For a difference between slopes, `.t_test` takes a weight for each coefficient, in the order of the table. Our weights subtract the last product from the one before it. Its *p*-values are not adjusted for multiple comparisons.
# :::

# %% tags=["without-lib"]
predicted = robust.get_prediction(readers)
contrast = robust.t_test([0, 0, 0, 0, 1, -1])
print("Means:", predicted.predicted_mean.round(2))
print("SEs:  ", predicted.se_mean.round(2))
print(f"Individual minus collective slope: {contrast.effect[0]:.2f}")

# %% [markdown]
# (sec-standardised-coefficients)=
# ## Standardised coefficients
#
# Reviewers often ask for **standardised coefficients**, written β, which measure effects in standard deviations. The safe way to get them is to turn the numeric variables into *z* scores first, and let the formula form the products afterwards. The groups stay as they are, because a standard deviation of "individual protest" would mean nothing.

# %%
z = data[["protest"]].copy()
for name in "sexism", "liking":
    z[name] = (data[name] - data[name].mean()) / data[name].std()
z_fit = smf.ols("liking ~ sexism * protest", z).fit()
print("The two products:", z_fit.params.to_numpy()[-2:].round(2))

# %% [markdown]
# That needed no help from `lib`, but `lib.tidy` will do the same and keep our HC3 errors.
#
# <!-- slide: Standardise first, and multiply afterwards -->

# %%
betas = lib.tidy(fit, standardize=True)
lib.apa.table(betas)

# %% [markdown]
# With no protest, a woman who is one SD higher in perceived sexism is predicted to like the lawyer {eval}`f"{-betas.estimate['center(sexism)']:.2f}"` SDs less, and individual protest raises that slope by {eval}`f"{betas.estimate.iloc[-2]:.2f}"`. Only the units have changed, so the first of these has the same *t* and *p* as the no-protest slope that we found earlier.
#
# The order of the two steps matters. If you multiply the raw scores first and give SPSS the product as a column, its "Beta" standardises that column as though it were a variable in its own right, scaling the coefficient by the product's SD. Here is what that would give.

# %%
product = data.sexism * (data.protest == "individual")
wrong_beta = fit.params.iloc[-2] * product.std() / data.liking.std()
print(f"Beta from standardising the product: {wrong_beta:.2f}")

# %% [markdown]
# This is about three times the right value, and it is no longer a difference between two slopes, so you should not report it.
#
# (sec-type-iii)=
# ## Why does SPSS give a different table? Types II and III
#
# Suppose that your supervisor checks your work in SPSS's General Linear Model, and gets a different *F* for the conditions. Probably neither of you has made a mistake. When the lines are not parallel, the gap between the groups depends on where you look, so "the effect of protest" can mean more than one thing.
#
# <!-- slide: Types II and III test different "effects of protest"
# - Type II, the default in lib, tests the gap between parallel lines.
# - Type III, the default in SPSS, tests the gap where sexism is zero.
# - Centring moves that zero to the average reader.
# -->
#
# A **Type II** test, which is the default in `lib.anova`, asks what a term adds to a model that lacks its interactions. For protest, that is the gap between parallel lines. A **Type III** test, the default in SPSS, keeps the interaction in the model, and so it compares the groups at the place where sexism is zero. We will try both, with and without centring, using classical errors as SPSS does.
#
# <!-- slide: Uncentred, Type III compares the groups at a score of 0 -->

# %%
uncentred = lib.ols("liking ~ sexism * protest", data)
type3 = lib.anova(uncentred, type=3)
lib.apa.table(type3)

# %% [markdown]
# These are your supervisor's tests, with one row for each whole term. Partial η² ("eta squared") is the effect size that SPSS offers, and gives a term's share of the variance that the other terms leave unexplained. The table's row for protest compares the groups at a sexism score of 0, on a scale that starts at 1, so it describes nobody. The next cell collects that row's *F* from all four analyses, along with the interaction's.
#
# <!-- slide: The type changes the groups' test, but not the interaction's -->

# %%
tests = {}
for label, model in ("raw", uncentred), ("centred", step3):
    for kind in 2, 3:
        f = lib.anova(model, type=kind).statistic
        tests[f"Type {kind}, {label}"] = [f["protest"], f.iloc[-1]]
tests = pd.DataFrame(tests, index=["F for protest", "F for interaction"]).T
lib.apa.table(tests)

# %% [markdown]
# The interaction's test is the same every time, and Type II is not affected by centring. (Its *F* differs a little from that of step 2, because it measures the noise with the full model.) Once we centre, Type III compares the groups for a woman with average beliefs, which is a sensible question and gets nearly the same answer as Type II. So centre your numeric predictors if you use Type III, and say which type you report.
#
# You may have been alarmed by the last column of the Type III table, which `lib` adds. The **variance inflation factor** (VIF) measures how much a term overlaps with the others, and is 1 when there is no overlap. Here it is in the thousands, simply because a product resembles the dummy from which it was made. Centring brings the largest down to {eval}`f"{lib.anova(step3, type=3).vif.max():.2f}"`, yet the predictions and the interaction's test stay exactly the same, so that high VIF was never a threat to them.
#
# :::{admonition} Without lib
# :class: without-lib
# statsmodels has `anova_lm`, but its Type III table only matches SPSS if you write the groups as `C(protest, Sum)`, which makes them count equally. With the usual dummies, its row for sexism would test the slope in the reference group alone.
# :::

# %% tags=["without-lib"]
summed = smf.ols("liking ~ sexism * C(protest, Sum)", data).fit()
plain_type3 = sm.stats.anova_lm(summed, typ=3).F.iloc[1:4]
print("The three F values:", plain_type3.to_numpy().round(2))

# %% [markdown]
# (sec-clustered-errors)=
# ## What if the cases come in clusters?
#
# <!-- slide: What if the rows are not independent?
# - Pupils come in classes, and trials come from the same people.
# - Our example predicts a course's rating from its instructor's looks.
# - Many instructors taught several of the courses.
# - Cluster-robust errors treat each instructor's residuals as a set.
# -->
#
# Every test so far has assumed that the rows are independent, which is reasonable when each woman gives one response. Your own rows might be pupils in classes, or trials within people, so let us step aside to a data set of that kind. It holds students' evaluations of university courses, with a rating of each instructor's looks, and many instructors taught several of the courses.

# %%
courses = lib.load("teaching_ratings").rename(columns={"eval": "rating"})
looks = "rating ~ beauty * gender"

# %% [markdown]
# <!-- slide: Clustered rows carry less information than they seem to -->
#
# Courses with the same instructor tend to be rated alike, so they carry less information than the same number of unrelated courses would. HC3 does not allow for that, but **cluster-robust standard errors** do, by treating each instructor's residuals as a set. We only have to name the column that identifies the clusters.

# %%
classical = lib.ols(looks, courses)
by_course = lib.ols(looks, courses, cov_type="HC3")
by_person = lib.ols(looks, courses, clusters="prof")
lib.apa.table({"Classical": classical, "HC3": by_course,
               "Clustered": by_person})

# %% [markdown]
# The coefficients are identical, but the clustered standard errors are about half as large again as HC3's, because the {eval}`len(courses)` courses come from only {eval}`courses.prof.nunique()` people. The slope of beauty for female instructors, the reference group, is significant with HC3 but no longer once we allow for the clusters. You cannot count on a residual plot to reveal clusters, so you have to know about them from the design of the study.
#
# :::{admonition} Without lib
# :class: without-lib
# `lib` uses a correction called CR2, and statsmodels offers a simpler one. The two are close when there are many clusters, but the simpler one tends to be too small when there are few.
# :::

# %% tags=["without-lib"]
simpler = smf.ols(looks, courses).fit(
    cov_type="cluster", cov_kwds={"groups": courses.prof}, use_t=True)
print("Standard errors:", simpler.bse.to_numpy().round(2))

# %% [markdown]
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Sixty people each rate their mood on ten days, and you fit one regression to the 600 rows. Which standard errors suit it?
#
# - Classical ones, because 600 rows is a large sample.
#   - Not quite. A large sample does not make one person's ten days independent of each other.
# - Ones that are clustered by person.
#   - Right. A person's days resemble each other, so it is the 60 people who are independent.
# - HC3, because it is robust.
#   - Not quite. HC3 allows for unequal spread, but it still treats every row as independent.
# :::
#
# (sec-word-table)=
# ## Saving a Word table and a figure
#
# Now we can return to the lawyer and write up. Copying numbers by hand invites mistakes, and has to be done again whenever the analysis changes, so we will let the code make the table. All it needs is a number, a title, and labels that a reader will understand.
#
# <!-- slide: The code writes the table -->

# %%
table = lib.apa.table(
    fit, number=1, title="Regression of Liking on Perceived Sexism and Protest",
    labels={"sexism": "Sexism", "protest": "Protest"},
    note="Both scales run from 1 to 7.")
table

# %% [markdown]
# <!-- slide: Save the table for Word, and the figure for print -->
#
# The next cell saves that table as a Word document, which you can edit like any other, and saves the figure that we drew earlier. A PNG at 300 dots per inch is sharp enough to print, while a PDF stays sharp at any size. (On Google Colab, run `%pip install python-docx` first, because Word tables need that package.)

# %%
table.to_docx("protest_table.docx")
ax.figure.savefig("protest_figure.png", dpi=300)
ax.figure.savefig("protest_figure.pdf")

# %% [markdown]
# You will find the three files beside `protest_export.csv`. Before you send them to anyone, restart Python and run the whole notebook from the top, to make sure that it really does lead from the export to these results. The paragraph to go with them follows the order of our analysis, and `lib.apa.result` turns any row of our tables into the text for it.

# %%
omnibus = robust_steps.iloc[-1]
print(lib.apa.result(omnibus))

# %% [markdown]
# <!-- slide: Report the omnibus test, the slopes, and what they rest on -->
#
# :::{admonition} A results paragraph
# :class: report
# We regressed liking on perceived sexism (centred), condition and their interaction (*N* = {eval}`len(data)`), using HC3 standard errors because the residual spread was unequal. The interaction was not significant, {eval}`lib.apa.result(omnibus)`, although it was with classical errors (*p* {eval}`lib.apa.p(steps.p_value.iloc[-1])`). Omitting each of the five most influential cases in turn gave *p*-values from {eval}`lib.apa.bounded(min(p_without.values()), 3)` to {eval}`lib.apa.bounded(max(p_without.values()), 3)`. In exploratory follow-ups, liking rose with perceived sexism after individual protest, {eval}`lib.apa.result(slopes.iloc[1])`, and collective protest, {eval}`lib.apa.result(slopes.iloc[2])`. With no protest the slope was negative but imprecise, {eval}`lib.apa.result(slopes.iloc[0])`. Only the slopes for individual and no protest differed significantly (Holm-adjusted *p* {eval}`lib.apa.p(gaps.p_value.iloc[0])`). The evidence for moderation is therefore tentative.
# :::

# %% tags=["claims"]
from pathlib import Path

assert np.array_equal(data[["cond", "sexism", "liking"]], real), "so the rest are all real"
assert len(raw) == len(data) + 2, "The two rows that we lost are the made-up ones"
assert np.array_equal(by_pandas, raw), "You can tell pandas which lines to skip"
assert raw.liking.min() == -99, "Nobody can give a rating of −99"
assert pd.read_csv("protest_export.csv").select_dtypes("number").empty, "treat every column as text because of the words in them"
assert groups.mean().idxmin() == "none", "the lawyer is liked a little less when she does not protest"
assert groups.std().idxmax() == "none", "That group's ratings are also the most spread out"
assert np.allclose([gain, f_squared, f_value], steps.iloc[-1][["delta_r_squared", "f_squared", "statistic"]].astype(float)), "The last row matches our arithmetic"
assert gain > step2.rsquared, "more than the first two steps managed together"
assert np.allclose([plain_f, plain_p], [f_value, steps.p_value.iloc[-1]]), "the larger model can test itself against the smaller"
assert plain_p < 0.05, "although it was with classical errors"
assert np.corrcoef(step3.fittedvalues, step3.resid.abs())[0, 1] < -0.2, "the model's misses are largest where it predicts low liking"
assert step3.resid.skew() < -0.5, "our lowest ones fall below it"
assert top.index[0] == "R_086", "one of the women named in the plot"
assert np.allclose([distance, distances.max()], top.cooks_distance.iloc[0]), "`lib.augment` gives this for everyone"
assert distance < 0.2, "anything above 1, which nobody here approaches"
assert (top.protest == "none").all(), "All five are in the no-protest group"
assert top.sexism.min() > 5.7, "and believe sexism to be widespread"
assert np.ptp(top.liking) == 6, "yet they disagree completely about the lawyer"
assert 0.45 < omnibus.statistic / f_value < 0.55, "no longer from our formula, has halved"
assert 0.05 < omnibus.p_value < 0.06, "the omnibus test narrowly fails"
assert np.allclose([joint.statistic, joint.pvalue], [omnibus.statistic, omnibus.p_value]), "`.wald_test_terms` then tests each term's coefficients together"
assert alarms["nonrobust"] > 0.08, "the classical test raises too many false alarms"
assert abs(alarms["HC3"] - 0.05) < 0.02, "while HC3 comes closer"
assert min(p_without.values()) < 0.05 < max(p_without.values()), "One person is enough to carry the test to either side"
assert (slopes.p_value < 0.05).tolist() == [False, True, True], "Two slopes are significant and one is not"
assert (slopes.estimate > 0).tolist() == [False, True, True], "The two protest lines rise together. The no-protest line falls"
assert np.isclose(slopes.estimate[1], fit.params["center(sexism)"] + fit.params.iloc[-2]), "the reference group's slope plus that group's product term"
assert (gaps.p_value < 0.05).tolist() == [True, False, False], "only the one with individual protest is significant"
assert gaps.p_value[0] > 0.04, "is significant, and only just"
assert all((abs(data.sexism - score) <= 0.5).sum() > 30 for score in at["sexism"]), "both of which have plenty of women near them"
assert np.ptp(means.estimate[:3]) < 0.1, "At 4.5 the three means are almost the same"
assert (differences.estimate[3:5] < -1).all(), "liked over a point less than either protester"
assert (differences.p_value[3:5] < 0.05).all(), "both comparisons with no protest are significant"
assert (differences.high[3:5] > 0).sum() == 1, "One of their intervals just includes zero"
assert np.allclose([predicted.predicted_mean, predicted.se_mean], [means.estimate[3:], means.std_error[3:]]), "`.get_prediction` gives the means with their standard errors"
assert np.isclose(contrast.effect[0], gaps.estimate[2]), "Our weights subtract the last product from the one before it"
assert np.allclose(z_fit.params, betas.estimate), "`lib.tidy` will do the same and keep our HC3 errors"
assert np.allclose(betas.statistic[1:], fit.tvalues[1:]), "has the same *t* and *p* as the no-protest slope"
assert 2.7 < wrong_beta / betas.estimate.iloc[-2] < 3.3, "This is about three times the right value"
assert np.allclose(tests.iloc[:, 1], f_value), "The interaction's test is the same every time"
assert np.isclose(tests.iloc[0, 0], tests.iloc[2, 0]), "Type II is not affected by centring"
assert abs(tests.iloc[3, 0] - tests.iloc[2, 0]) < 0.2, "gets nearly the same answer as Type II"
assert type3.vif.max() > 2000, "Here it is in the thousands"
assert np.allclose(plain_type3, type3.statistic), "its Type III table only matches SPSS if you write"
assert np.allclose(uncentred.fittedvalues, step3.fittedvalues), "the predictions and the interaction's test stay exactly the same"
assert (by_person.bse / by_course.bse).between(1.3, 1.7).all(), "about half as large again as HC3's"
assert np.allclose(by_person.params, by_course.params), "The coefficients are identical"
assert by_course.pvalues["beauty"] < 0.05 < lib.tidy(by_person).p_value["beauty"], "is significant with HC3 but no longer once we allow"
assert np.allclose(simpler.bse, by_person.bse, rtol=0.1), "The two are close when there are many clusters"
assert all(Path(name).stat().st_size for name in ["protest_table.docx", "protest_figure.png", "protest_figure.pdf"]), "You will find the three files beside"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: what would you tell your co-author? -->
#
# :::{exercise} Should we drop the product?
# :label: ex-drop-product
# A co-author says, "The interaction was not significant, so let's remove it, and report that protesting has the same effect on everyone." How would you reply?
# :::
#
# :::{solution} ex-drop-product
# :class: dropdown
# A test that is not significant does not show that the slopes are equal, and our intervals include differences that would be large on a seven-point scale. The interaction was also our research question, so readers need its estimate however the test came out. Choosing a model by its *p*-values has a further cost, because the tests in the chosen model take no account of the choosing. Keep the model that you planned, and report step 2 beside it if the average difference between conditions is of interest. Leaving a product out is easier to defend when it was never part of the question and its interval rules out anything important.
# :::
#
# :::{exercise} The same cases
# :label: ex-same-cases
# In the `slid` survey, fit `wages ~ age * sex`, and then a second model that adds `education` and `language`. How many people does each use? Compare the models with `lib.compare`, and explain its *n*.
# :::
#
# :::{solution-start} ex-same-cases
# :class: dropdown
# :::

# %%
import warnings

slid = lib.load("slid")
with warnings.catch_warnings(record=True) as caught:  # to print them tidily
    first = lib.ols("wages ~ age * sex", slid)
    second = lib.ols("wages ~ age * sex + education + language", slid)
    shared = lib.compare(first, second)
print(*[warning.message for warning in caught], sep="\n")
lib.apa.table(shared[["n", "r_squared", "delta_r_squared"]], digits=3)

# %% [markdown]
# The first model uses {eval}`f"{first.nobs:,.0f}"` people, but the second only {eval}`f"{second.nobs:,.0f}"`, because some did not report their education or language. Subtracting one $R^2$ from the other would mix a change of model with a change of sample, so `lib.compare` has refitted the first model to the smaller group.
#
# :::{solution-end}
# :::
#
# :::{exercise} An interaction made by a ceiling
# :label: ex-ceiling-interaction
# Simulate 1,000 people, half of them treated, whose true feeling is `5 + 0.8 * x + 1.5 * treated` plus noise with an SD of 0.8, where `x` is standard normal. There is no interaction here. Now record the feeling on a scale that stops at 7, using `.clip(1, 7)`, and test the interaction on both versions. Could something similar affect the lawyer study?
# :::
#
# :::{solution-start} ex-ceiling-interaction
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
sim = pd.DataFrame({"x": rng.normal(size=1000), "treated": [0, 1] * 500})
noise = rng.normal(0, 0.8, 1000)
sim["feeling"] = 5 + 0.8 * sim.x + 1.5 * sim.treated + noise
sim["rating"] = sim.feeling.clip(1, 7)
ceiling = {y: lib.ols(f"{y} ~ x * treated", sim, cov_type="HC3")
           for y in ["feeling", "rating"]}
for outcome, model in ceiling.items():
    print(f"{outcome}:", lib.apa.result(lib.tidy(model).loc["x:treated"]))

# %% [markdown]
# The ratings show a clear interaction that the feelings do not have, because treated people with a high `x` have no room to go higher, which flattens their line. Transforming an outcome can likewise make or remove an interaction: effects that multiply in milliseconds, for example, simply add in log milliseconds. In the lawyer study {eval}`int((data.liking == 7).sum())` women gave the top score, so the ceiling may have flattened some slopes. But flattening a line does not reverse it, so a ceiling would hardly explain slopes of opposite sign, if those are confirmed.
#
# :::{solution-end}
# :::
#
# :::{exercise} A covariate that needs its own product
# :label: ex-covariate-product
# Simulate 1,000 people in whom `income` correlates with `age`, and a treatment works better with age but has nothing to do with income. Test the Treatment × Income interaction while "controlling for age". Then add Treatment × Age. What happens, and why?
# :::
#
# :::{solution-start} ex-covariate-product
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
sim = pd.DataFrame({"age": rng.normal(size=1000), "treated": [0, 1] * 500})
sim["income"] = 0.6 * sim.age + rng.normal(0, 0.8, 1000)
sim["y"] = 0.8 * sim.treated * sim.age + rng.normal(size=1000)
added_on = lib.ols("y ~ treated * income + age", sim)
crossed = lib.ols("y ~ treated * (income + age)", sim)
for label, model in ("Age added", added_on), ("Age crossed", crossed):
    print(f"{label}:", lib.apa.result(lib.tidy(model).loc["treated:income"]))

# %% [markdown]
# With age merely added, income appears to moderate the treatment. Adding age only allows for its link with the outcome, so its effect on the *treatment's* slope is credited to income, which resembles it. Once age has a product of its own, the false interaction shrinks to about zero. If you want to rule a covariate out as the real moderator, it has to be crossed with the treatment too.
#
# :::{solution-end}
# :::
#
# :::{exercise} Your turn, with anger
# :label: ex-anger-moderation
# The `garcia` data also record `anger` towards the lawyer. Test whether its slope on perceived sexism differs among the three conditions, with classical and with HC3 errors. Save a Word table of the three slopes, and say what you would conclude.
# :::
#
# :::{solution-start} ex-anger-moderation
# :class: dropdown
# :::

# %%
garcia = lib.load("garcia")
garcia["protest"] = pd.Categorical(garcia.protest.map(names),
                                   list(names.values()))
anger_tests = {}
for kind in "nonrobust", "HC3":
    anger = lib.ols("anger ~ center(sexism) * protest", garcia,
                    cov_type=kind)
    anger_tests[kind] = lib.anova(anger).iloc[-1]
    print(f"{kind}:", lib.apa.result(anger_tests[kind]))
anger_slopes = lib.simple_slopes(anger, "sexism")
anger_table = lib.apa.table(anger_slopes, number=2, title="Slopes of Anger")
anger_table.to_docx("anger_table.docx")
anger_table

# %% [markdown]
# The pattern mirrors that for liking, since the estimated slope is positive only when the lawyer does not protest. Once more the classical test is significant and the robust one is not, so the evidence is inconclusive. These are the same women rating the same lawyer, which means that the similar pattern should not be counted as a replication.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert first.nobs > second.nobs, "because some did not report their education or language"
assert (shared.n == second.nobs).all(), "has refitted the first model to the smaller group"
assert ceiling["rating"].pvalues["x:treated"] < 0.001, "The ratings show a clear interaction"
assert ceiling["rating"].params["x:treated"] < 0, "no room to go higher, which flattens their line"
assert ceiling["feeling"].pvalues["x:treated"] > 0.05, "interaction that the feelings do not have"
assert added_on.pvalues["treated:income"] < 0.001, "With age merely added, income appears to moderate the treatment"
assert abs(crossed.tvalues["treated:income"]) < 2, "the false interaction shrinks to about zero"
assert anger_tests["nonrobust"].p_value < 0.05 < anger_tests["HC3"].p_value, "the classical test is significant and the robust one is not"
assert (anger_slopes.estimate > 0).tolist() == [True, False, False], "slope is positive only when the lawyer does not protest"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Clean in code, and compare models on the same cases.
# - Test a moderator's products together, then the differences between slopes.
# - Check the residuals, and choose standard errors that suit the design.
# - Standardise before you multiply, and let the code write the table.
# -->
#
# A good analysis is one script that leads from the untouched export to the finished table. Check every column before you fit anything, and turn codes into named groups. When a moderator has three or more levels, test its products together, on the same cases as the model without them, and then describe the pattern with slopes, marginal means and tests of their differences.
#
# Look at the residuals and the influential cases before you trust a *p*-value. Use HC3 for unequal spread and clustered errors for related rows, and tell your readers when the conclusion depends on such a choice or on a few people. Centring helps you to read the lower terms without changing the interaction, and standardising belongs before multiplying. In the last chapter we will turn from when an effect occurs to how it comes about.
#
# ## Further reading
#
# {cite:t}`aiken1991` is a book about testing and interpreting interactions, and {cite:t}`hayes2013` covers both moderation and mediation. {cite:t}`hayes2007` introduce robust standard errors for psychologists, and {cite:t}`cameron2015` give practical advice on clustered ones.
#
# ## About the data
#
# {eval}`lib.source("garcia")` The layout of `protest_export.csv`, its ids and its two preview rows were made up for this chapter, and the scores are those of {cite:t}`garcia2010`. {eval}`lib.source("teaching_ratings")` See {cite:t}`hamermesh2005`. {eval}`lib.source("slid")` {doc}`../book/datasets` describes every column.
