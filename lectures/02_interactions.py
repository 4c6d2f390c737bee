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
# # When, and for whom? Three-way interactions
#
# <!-- slide: Does talking soften a bad day, and for whom?
# - One slope: worse days go with more stress.
# - A two-way interaction: that slope depends on how much you talk.
# - A three-way interaction: that dependence differs between women and men.
# -->
#
# Does it help to talk about a bad day? Talking might soften the stress, or it might keep the day alive in your mind. Either way, the link between bad days and stress would depend on how much you talk, which is the kind of two-way interaction that you have met before.
#
# Now suppose that your theory goes a step further, and says that talking works differently for women and men. Then the interaction itself depends on something, and we call that a **three-way interaction**. If this makes your head swim a little, you are in good company. We will take it apart slowly, until all that is left is a few ordinary regression lines.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to read every term of a three-way model, break it into simple interactions and simple slopes, draw it, and recognise the questions that your data are too thin to answer. Allow about 80 minutes, and 45 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests

import lib

lib.use_style()

# %% [markdown]
# The import that starts with `from` fetches a single function, which we will need later on.
#
# (sec-three-way-model)=
# ## From a theory to an equation
#
# It helps to draw the theory first. The predictor that we care about most, here the bad day, is called the **focal predictor**, $X$. A variable that changes its slope is a **moderator**, and we have two, $Z$ and $W$.
#
# <!-- slide: A moderator's arrow points at another arrow -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-threeway-diagram", "caption": "The theory as a diagram. Talking changes the link between a bad day and stress, and gender changes how much it does so."}, "image": {"alt": "An arrow runs from bad day to stress. An arrow from talking points at that arrow, and an arrow from gender points at the arrow from talking."}}
day, stress, talk = "Bad day (X)", "Stress (Y)", "Talking (Z)"
boxes = {day: (0, 0), stress: (2, 0), talk: (1, 1), "Gender (W)": (0, 0.5)}
ax = lib.diagram(boxes, [(day, stress), (talk, (day, stress))])
arrow = dict(arrowstyle="-|>", color="0.2", linewidth=1.3, mutation_scale=15,
             patchA=ax.texts[3].get_bbox_patch())
ax.annotate("", (1, 0.5), (0, 0.5), arrowprops=arrow, zorder=4);

# %% [markdown]
# In {numref}`fig-threeway-diagram`, each moderator points at another arrow, because what it changes is a relationship. To turn the picture into a regression, we include the three predictors, their three products in pairs, and the product of all three.
#
# <!-- slide: Three predictors make eight terms -->
#
# $$
# \begin{aligned}
# \hat Y = b_0 &+ b_1 X + b_2 Z + b_3 W \\
# &+ b_4 XZ + b_5 XW \\
# &+ b_6 ZW + b_7 XZW
# \end{aligned}
# $$
#
# You do not have to take in all eight terms at once. To find the slope of $X$, pick out the four that contain $X$, and see what multiplies it.
#
# <!-- slide: The slope of X is a small equation of its own -->
#
# $$
# \begin{aligned}
# \text{slope of } X = b_1 &+ b_4 Z + b_5 W \\
# &+ b_7 ZW
# \end{aligned}
# $$
#
# Once you choose values for $Z$ and $W$, this gives a single number, which is called a **simple slope**. If you choose zero for both, only $b_1$ is left.
#
# <!-- slide: A term holds where the variables missing from it are zero -->
#
# So although $b_1$ looks like the overall effect of $X$, it is really a **conditional effect**, one that holds at particular values of the other variables. The same goes for every term below the highest.
#
# | Term | What it is | Where it holds |
# |:--|:--|:--|
# | $b_0$ | The predicted outcome | All three are 0 |
# | $b_1$ | The slope of $X$ | $Z = W = 0$ |
# | $b_2$ | The slope of $Z$ | $X = W = 0$ |
# | $b_3$ | The slope of $W$ | $X = Z = 0$ |
# | $b_4$ | The $X \times Z$ interaction | $W = 0$ |
# | $b_5$ | The $X \times W$ interaction | $Z = 0$ |
# | $b_6$ | The $Z \times W$ interaction | $X = 0$ |
#
# There is no need to memorise this table, because one rule covers it: a term holds where the variables *missing from it* are zero. You should keep all of these terms in the model, significant or not, or your results will depend on where those zeros happen to be.
#
# <!-- slide: The three-way coefficient, b₇, has three readings
# - The X × Z interaction changes with W.
# - The X × W interaction changes with Z.
# - The Z × W interaction changes with X.
# - Your theory chooses which to tell.
# -->
#
# That leaves $b_7$. If we pick out the terms that contain $XZ$, we find that the $X \times Z$ interaction is $b_4 + b_7 W$, so $b_7$ is how much that interaction changes with each unit of $W$. But the same step shows that $X \times W$ is $b_5 + b_7 Z$, and that $Z \times W$ is $b_6 + b_7 X$. These are three readings of one number, with one test, and it is your theory that decides which story to tell.
#
# (sec-anova-words)=
# ### The same ideas in ANOVA's words
#
# You may have met all this in a factorial experiment. A 2 × 3 × 4 design might cross two therapies, three doses and four age groups, making 24 cells. Its ANOVA is a regression with categorical predictors, so we only need to translate the names.
#
# <!-- slide: ANOVA has its own words for the same things -->
#
# | In ANOVA | In regression | For example |
# |:--|:--|:--|
# | Main effect | An average effect | The therapy difference, averaged over doses and ages |
# | Simple main effect | Simple slope | The therapy difference at one dose, in one age group |
# | Simple interaction effect | Simple interaction | Therapy × dose, in one age group |
# | Three-way interaction | Three-way products | Therapy × dose differs between age groups |
#
# A factor needs one column fewer than it has levels, so this three-way interaction takes $1 \times 2 \times 3 = 6$ coefficients, which one *F* tests together. Notice too that a main effect is an average, whereas $b_1$ holds at zero, so the two are not generally the same.
#
# (sec-fitting-three-way)=
# ## Bad days, talking and gender
#
# Let us try this on some {eval}`lib.source("bad_day").label` people. Each has a `stress` score and two ratings from 1 to 5, of how bad the day was (`bad_day`) and how much they talked about their feelings (`talk`). Gender has two categories in these data. Below, `groupby` splits the rows into groups, and `agg` summarises each one.
#
# <!-- slide: Our {eval}`lib.source("bad_day").label` people have a stress score and two ratings -->

# %%
days = lib.load("bad_day")
lib.apa.table(days.groupby("gender").agg(["mean", "std"]))

# %% [markdown]
# The men here are more stressed, and the women talk more. Since we are going to compare them at different amounts of talking, we should check who is where, and `pd.crosstab` counts each combination for us.
#
# <!-- slide: Count first: few of these men talk a lot -->

# %%
counts = pd.crosstab(days.gender, days.talk, margins=True)
counts

# %% [markdown]
# Of the {eval}`counts.loc["male", "All"]` men, only {eval}`counts.loc["male", 4]` rated their talking as 4, and none as 5, while women are scarce at the other end. Keep those empty corners in mind as we fit the model. In a formula, `a * b * c` is shorthand for three predictors and all of their products.
#
# <!-- slide: Stars in a formula give the predictors and all their products -->

# %%
formula = "stress ~ bad_day * talk * gender"
fit = lib.ols(formula, days)
fit.params.round(2)

# %% [markdown]
# These are Python's own names for the terms, and it is worth learning to read them. A colon marks a product. The formula has turned `gender` into a column of zeros and ones, and `[T.male]` says that men are the ones. The label `female` comes first in the alphabet, so women are the zeros, or the **reference group**. An APA table says the same thing more readably.
#
# <!-- slide: The last row tests the three-way interaction -->

# %%
terms = lib.tidy(fit)
lib.apa.table(fit)

# %% [markdown]
# It is easiest to start at the bottom. The three-way term is significant, so the interaction of bad days with talking differs by gender. The row above it has gender missing from it, so by our rule it is that interaction among women, whose slope falls by {eval}`lib.apa.number(-fit.params["bad_day:talk"])` with each extra point of talking.
#
# Now look at the row for gender, which is close to zero even though we saw that the men are much more stressed. Our rule explains that too. The row compares men and women who gave both ratings as 0, and since the scales start at 1, there are no such people.
#
# (sec-centring-interactions)=
# ### Centring changes the question
#
# We can make that row more useful by centring the two ratings, so that their zeros move to the means. `assign` makes a copy of the data with the named columns replaced, and then we set the two models' coefficients side by side.
#
# <!-- slide: Centring changes lower terms, but not the three-way term -->

# %%
days_c = days.assign(bad_day=days.bad_day - days.bad_day.mean(),
                     talk=days.talk - days.talk.mean())
centred = lib.ols(formula, days_c)
lib.apa.table(pd.DataFrame({"Raw": fit.params, "Centred": centred.params}))

# %% [markdown]
# The gender row is now large, because it compares men and women on an average day, with an average amount of talking. Both columns are correct, since they describe the same model from different places, and its predictions and *R*² ({eval}`lib.apa.bounded(centred.rsquared)`) have not changed. The three-way term and its test are the same too, so centring cannot help you to detect it. The row above it has also stayed, because the only variable missing from it is gender, whose zero we did not move.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In `mood ~ sleep * age * patient`, age is centred and `patient` is 0 for controls. What is the coefficient of `sleep`?
#
# - The slope of sleep, averaged over everyone in the study.
#   - Not quite. That is the idea of a main effect, but this term holds only where the other two variables are zero.
# - The slope of sleep for controls of average age.
#   - Right. Age and `patient` are missing from the term, so both are at zero.
# - The slope of sleep for patients of average age.
#   - Not quite. For patients you would add the coefficient of sleep × patient.
# :::
#
# (sec-simple-interactions)=
# ## Taking the interaction apart
#
# A significant three-way term tells us that two interactions differ, so the natural next step is to look at each. A two-way interaction at one value of the third variable is called a **simple interaction**. We have the women's already, and an easy way to get the men's is to make them the reference group. In the formula, `C` marks a categorical variable and `Treatment` names its reference.
#
# <!-- slide: The three-way term is the gap between simple interactions -->

# %%
men_first = "stress ~ bad_day * talk * C(gender, Treatment('male'))"
women = terms.loc["bad_day:talk"]
men = lib.tidy(lib.ols(men_first, days)).loc["bad_day:talk"]
lib.apa.table(pd.DataFrame([women, men], index=["Women", "Men"]))

# %% [markdown]
# Among women, talking clearly changes the slope, while among men the 95% interval includes zero, which leaves the matter open. The gap between these two estimates is exactly the three-way term, and it is the test of that gap that shows the groups to differ. Finding one row significant and the other not would not have been enough {cite:p}`gelman2006`.
#
# (sec-simple-slope-by-hand)=
# ### A simple slope by hand
#
# We can go down one more level, and ask for the slope of bad days for a woman who rates her talking as 4. For women $W = 0$, so the slope is just $b_1 + b_4 Z$. Its standard error takes a little more work, because it depends on how the two estimates move together from sample to sample, which is their *covariance*.
#
# <!-- slide: The standard error of the slope b₁ + b₄Z needs a covariance -->
#
# $$
# \begin{aligned}
# SE^2 = {} & \operatorname{Var}(b_1) + Z^2 \operatorname{Var}(b_4) \\
# & + 2Z \operatorname{Cov}(b_1, b_4)
# \end{aligned}
# $$
#
# Each variance is a squared standard error. The covariance is negative here, which means that a sample that overestimates one coefficient tends to underestimate the other, so their errors partly cancel. All three numbers are in a table called the **covariance matrix**, where `.loc[row, column]` looks them up.
#
# <!-- slide: By hand: a woman's slope at a talking rating of 4 -->

# %%
b, cov = fit.params, fit.cov_params()
x, xz, z = "bad_day", "bad_day:talk", 4
slope = b[x] + z * b[xz]
variance = cov.loc[x, x] + z**2 * cov.loc[xz, xz] + 2 * z * cov.loc[x, xz]
print(f"Slope {slope:.3f}, standard error {np.sqrt(variance):.3f}")

# %% [markdown]
# So for such a woman, the model predicts {eval}`f"{-slope:.1f}"` points *less* stress for each step towards a worse day. In a real study that would be a surprise, since it goes well beyond softening a bad day. Here it reflects the strong interaction that was built into the data, which makes the pattern easy to see.
#
# :::{admonition} Without lib
# :class: without-lib
# There is also a way that needs no algebra, and works in any software. The coefficient of `bad_day` is its slope where the moderators are zero, so we can move the zero of `talk` to 4 and fit the model again. A fit keeps its standard errors in `bse`.
# :::

# %% tags=["without-lib"]
moved = smf.ols(formula, days.assign(talk=days.talk - 4)).fit()
print(f"Slope {moved.params[x]:.3f}, standard error {moved.bse[x]:.3f}")

# %% [markdown]
# (sec-simple-slopes)=
# ### All the simple slopes
#
# Testing a slope at chosen values of the moderators is called **probing**, and from here on we will let `lib.simple_slopes` do it. Unless we say otherwise, it follows the convention of probing a numeric moderator at its mean and one standard deviation (SD) either side, and a categorical one at every level.
#
# <!-- slide: Six simple slopes describe the effect of a bad day -->

# %%
day_slopes = lib.simple_slopes(fit, "bad_day")
lib.apa.table(day_slopes)

# %% [markdown]
# For men, worse days go with more stress at all three levels of talking. For women, the slope cannot be told from zero at low or average talking, and is negative at high talking. This is much easier to take in as a picture. Naming those three levels in `at` gives each its own colour, and leaves a panel for each gender.
#
# <!-- slide: The lines fan out differently in the two panels -->

# %% mystnb={"figure": {"name": "fig-threeway-panels", "caption": "Predicted stress, with 95% confidence bands, at the mean of talking and one SD either side. Each person is drawn with the nearest of those values, and nudged sideways to avoid hiding others."}, "image": {"alt": "Two panels of three lines. For women the lines tilt further downwards as talking increases. For men all three lines rise."}}
levels = day_slopes.talk.unique().round(1)
axes = lib.plot_effects(fit, "bad_day", at={"talk": levels})
axes[0].figure.supxlabel("How bad the day was (1 to 5)", size="medium")
axes[0].figure.supylabel("Stress score", size="medium");

# %% [markdown]
# You can see all three levels of the analysis in {numref}`fig-threeway-panels`. The tilt of each line is a simple slope, the fanning of the lines within a panel is a simple interaction, and the difference between the two fans is the three-way interaction.
#
# With a different theory, we might have made talking the focal predictor, and asked for its slope on a good, an average and a bad day.

# %%
talk_slopes = lib.simple_slopes(fit, "talk")
lib.apa.table(talk_slopes)

# %% [markdown]
# Men who talk more are more stressed on all three kinds of day, whereas women who talk more are less stressed when the day is average or bad. We could even make gender focal, in which case each "slope" is a difference between the groups.

# %%
gaps = lib.simple_slopes(fit, "gender")
lib.apa.table(gaps)


# %% [markdown]
# The men's predicted stress is higher at all nine combinations, and the gap is widest when a bad day meets a lot of talking. We now have 21 simple slopes, but they all come from the same eight coefficients, so they are far from being 21 separate findings.
#
# (sec-thin-probes)=
# ## Is there anyone where we are probing?
#
# A model will give you a slope at any value that you ask about, whether or not anybody is there. Compare a talking rating of 2 with one of 5 in {numref}`fig-threeway-explorer`, and notice that the men disappear while their line carries on.
#
# <!-- slide: Move talking to 5: the men vanish, but their line remains -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-threeway-explorer", "caption": "Predicted stress at one rating of talking at a time, with the people who gave that rating."}}
def draw(talk):
    fig, ax = plt.subplots(figsize=(5.6, 3.3))
    said = []
    for gender, name, colour, look in [("female", "Women", "C0", "o-"), ("male", "Men", "C1", "^--")]:
        here = {"talk": talk, "gender": gender}
        near = days[(days.gender == gender) & (days.talk == talk)]
        ax.scatter(near.bad_day, near.stress, color=colour, marker=look[0], alpha=0.5)
        ends = fit.predict(pd.DataFrame({"bad_day": [1, 5], **here}))
        ax.plot([1, 5], ends, look[1:], color=colour, label=name)
        row = lib.simple_slopes(fit, "bad_day", at=here).loc[0]
        said.append(f"{name} (n = {len(near)}): slope {lib.apa.number(row.estimate, 1)}, "
                    f"95% CI {lib.apa.interval((row.low, row.high), 1)}.")
    ax.set(xlabel="How bad the day was (1 to 5)", ylabel="Stress score",
           ylim=(0, 70), xticks=range(1, 6))
    ax.legend(loc="upper left")
    return " ".join(said)


lib.explore(draw, {"Talking": range(1, 6)}, start=[2])

# %% [markdown]
# Our "high" probe came from the mean and SD of everybody together, and only {eval}`counts.loc["male", 4]` of the men reach it. Their slope there is mostly borrowed from men who talk less, on the assumption that it changes steadily with talking.
#
# <!-- slide: Can we trust a probe where there is hardly anyone?
# - Only {eval}`counts.loc["male", 4]` of the men reach "high" talking (+1 SD).
# - Simulate stress, so that we know their true slope there.
# - Let that slope keep rising with talking, or level off at 2.
# - Count how often the 95% interval holds the truth.
# -->
#
# Is that safe? We can try it against a known truth, by keeping these people's ratings and simulating new stress scores. In our invented world, the men's slope rises by 3 with each point of talking until it reaches a `limit`, and then levels off. In the code, `clip` applies that limit, and `np.where` gives this slope to the men and 0 to the women. The function runs one study, probes the men at +1 SD, and reports whether the interval held their true slope.

# %%
rng = np.random.default_rng(2)
high = days.talk.mean() + days.talk.std()


def holds_truth(limit):
    slopes = np.where(days.gender == "male", 3 * days.talk.clip(upper=limit), 0)
    noise = rng.normal(0, 5, size=len(days))
    study = days.assign(stress=30 + slopes * (days.bad_day - 3) + noise)
    probe = lib.simple_slopes(lib.ols(formula, study), "bad_day",
                              at={"talk": high, "gender": "male"})
    return probe.low[0] <= 3 * min(high, limit) <= probe.high[0]


# %% [markdown]
# <!-- slide: A thin probe is safe only if the slope changes steadily -->
#
# With a limit of 5, the slope rises across the whole scale, just as our model assumes. With a limit of 2 it levels off early. We run 300 studies of each kind.

# %%
steady = np.mean([holds_truth(limit=5) for _ in range(300)])
levelled = np.mean([holds_truth(limit=2) for _ in range(300)])
print(f"Slope keeps rising: {steady:.0%} of intervals hold the truth")
print(f"Slope levels off:   {levelled:.0%} of intervals hold the truth")

# %% [markdown]
# When the model has the right shape, the 95% intervals keep their promise, give or take the luck of 300 studies. When the slope levels off, only {eval}`f"{levelled:.0%}"` hold the truth. An interval allows for noise but not for a wrong shape, which can mislead you at any probe. Where there are people, though, you can check the line against them, as we did in {numref}`fig-threeway-explorer`. So it is wiser to probe where every group has some, which here means ratings of 2 and 3.
#
# <!-- slide: Probe where both groups have people -->

# %%
supported = lib.simple_slopes(fit, "bad_day", at={"talk": [2, 3]})
lib.apa.table(supported)


# %% [markdown]
# The men's slope is positive at both ratings, while the women's is close to zero at 2 and negative at 3. These are the slopes that we will report.
#
# (sec-many-probes)=
# ## Many probes are many tests
#
# <!-- slide: Each probe is another chance of a false alarm
# - Any of the three predictors can be the focal one.
# - That gives 6 slopes of bad day, 6 of talking and 9 gender gaps.
# - What would these 21 probes find if stress were pure noise?
# -->
#
# There is a second reason to choose your probes with care, which is that each one is another chance of a false alarm, a significant result where there is no effect. To see how those chances add up, we will replace stress with pure noise 200 times, and run all 21 probes on each set of scores. (`pd.concat` stacks the three tables into one.)

# %%
def all_probes(model):
    names = ["bad_day", "talk", "gender"]
    return pd.concat([lib.simple_slopes(model, name) for name in names])


smallest = np.empty(200)  # room for each study's smallest p
for i in range(200):
    noise = days.assign(stress=rng.normal(30, 5, size=len(days)))
    smallest[i] = all_probes(lib.ols(formula, noise)).p_value.min()

# %% [markdown]
# <!-- slide: With 21 probes, pure noise often yields a finding -->

# %%
print(f"Any p below .05:      {np.mean(smallest < 0.05):.0%} of studies")
print(f"Any p below .05 / 21: {np.mean(smallest < 0.05 / 21):.0%} of studies")

# %% [markdown]
# Although there is nothing to find, someone who searches all 21 probes finds something in {eval}`f"{np.mean(smallest < 0.05):.0%}"` of studies. That is why it is best to test the interaction first, and to choose your probes before you see their results.
#
# <!-- slide: If you explore, use Holm's correction
# - Compare the smallest of the 21 *p*-values with .05/21.
# - Compare the next with .05/20, and so on until one fails.
# - The chance of any false alarm is then at most 5%.
# -->
#
# The second line shows the remedy if you do want to explore. **Holm's correction** compares the smallest of 21 *p*-values with .05/21, the next with .05/20, and so on until one fails, which holds the chance of any false alarm to 5% or less. The function `multipletests` applies it, and its first result, `[0]`, marks each survivor as `True`.

# %%
probes = all_probes(fit)
survives = multipletests(probes.p_value, method="holm")[0]
print(f"Significant: {sum(probes.p_value < 0.05)}. After Holm: {sum(survives)}.")

# %% [markdown]
# Most of our own probes survive, because the effects built into these data are large.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Your three-way term has *p* = .40, but one of 21 probes has *p* = .03. What should you make of it?
#
# - The three-way interaction is there, but only at that probe.
#   - Not quite. A probe tests one slope against zero, which does not show that it differs from any other slope.
# - Centring might make the three-way term significant as well.
#   - Not quite. Centring leaves the highest term and its test exactly as they were.
# - It could easily be chance.
#   - Right. Pure noise often gives one such probe, and this one would not survive Holm's correction.
# :::
#
# (sec-johnson-neyman)=
# ## Where is the effect clear? The Johnson-Neyman method
#
# <!-- slide: A real experiment: for whom does protesting help?
# - Women read about a lawyer who was passed over for a man.
# - By random assignment, she protested or did not.
# - They rated their liking for her, and how widespread sexism is.
# - At which sexism scores does protest significantly change liking?
# -->
#
# So far we have picked a value and tested the slope there. We can also turn the question round, and ask *at which values* the slope is significant. The **Johnson-Neyman** method answers this by finding where the slope's confidence band touches zero.
#
# It is easiest to see with a single moderator, so let us turn to a real experiment {cite:p}`garcia2010`. Women read about a female lawyer who was passed over for a less qualified man, and by random assignment the lawyer either protested (`prot2` is 1, pooling two kinds of protest) or did not (0). Does protesting make her better liked? That may depend on `sexism`, which is how widespread the reader believes sex discrimination to be.
#
# The ratings scatter more widely when the lawyer does not protest, as we will see in {doc}`Chapter 3 <03_power>`, so we ask for HC3 standard errors. Every probe of the model will then use them too.

# %%
garcia = lib.load("garcia")
protest = lib.ols("liking ~ prot2 * sexism", garcia, cov_type="HC3")
lib.apa.table(protest)

# %% [markdown]
# <!-- slide: Johnson-Neyman shows where an effect can be told from zero -->
#
# The interaction is positive, so the more widespread a reader thinks discrimination is, the better the protest goes down. Do not be alarmed by the negative row for `prot2`, which is the effect at a sexism score of 0, far below anyone's. To find the region, we name the focal predictor and then the moderator.

# %% mystnb={"figure": {"name": "fig-threeway-johnson-neyman", "caption": "The effect of protesting on liking, with its 95% confidence band (HC3). The dashed line is the Johnson-Neyman bound."}, "image": {"alt": "A rising line with a band that includes zero on the left and lies above zero on the right."}}
region = lib.johnson_neyman(protest, "prot2", "sexism")
ax = region.plot()
ax.set(xlabel="Belief that sexism is widespread (scale score)",
       ylabel="Effect of protest on liking (points)");

# %% [markdown]
# The band in {numref}`fig-threeway-johnson-neyman` clears zero above a score of {eval}`f"{region.regions.start[1]:.2f}"`, and {eval}`region.regions.n_cases[1]` of the {eval}`len(garcia)` women are there. For readers like them, protesting significantly raises liking, while for the rest we cannot tell. The choice of errors matters here, because classical ones would add a region of significant *dislike* on the far left, where there are only two women and both read about a protest.
#
# Try not to read the bound as the point at which the effect switches on, since the fitted effect changes smoothly, and a larger sample would move the bound. Nor does the method correct for many tests. In a three-way model you apply it at one value of the third variable, as you can try in {ref}`ex-threeway-regions`.
#
# :::{admonition} Without lib
# :class: without-lib
# You can find the bound by probing many values. Here `t_test` tests the effect at scores 0.01 apart, with a weight of 1 on `prot2` and the score on the product, and we keep the scores at which it is significant.
# :::

# %% tags=["without-lib"]
plain = smf.ols("liking ~ prot2 * sexism", garcia).fit(
    cov_type="HC3", use_t=True)
scores = np.arange(2.87, 7, 0.01)
tests = plain.t_test(np.array([[0, 1, 0, score] for score in scores]))
clear = scores[tests.pvalue < 0.05]
print(f"Significant from about {clear.min():.2f}")

# %% [markdown]
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A replication has ten times as many readers, and finds exactly the same line. What happens to the bound above which protesting significantly helps?
#
# - It moves to a lower score.
#   - Right. The band is narrower, so it clears zero sooner, although the effect itself is the same.
# - It stays put, because it marks a threshold in people's attitudes.
#   - Not quite. The bound depends on the width of the band, and so on the size of the sample.
# - It moves to a higher score.
#   - Not quite. That would happen with fewer readers, whose band would be wider.
# :::
#
# (sec-reporting-three-way)=
# ## Writing it up
#
# Lead your reader from the top down, as we went ourselves, from the three-way term to the simple interactions and then the slopes. Say how the variables were coded and why you chose your probes, and include the full table of coefficients and a figure. Here is how we might report the simulated bad days.
#
# <!-- slide: Report from the top down, at values where there are people -->
#
# :::{admonition} A results paragraph
# :class: report
# We regressed stress on day rating, talking, gender (0 = female, 1 = male) and all their products (*N* = {eval}`len(days)`, *R*² = {eval}`lib.apa.bounded(fit.rsquared)`). The three-way interaction was significant, {eval}`lib.apa.result(terms.iloc[-1])`. The Day × Talking interaction was negative for women, *b* = {eval}`lib.apa.number(women.estimate)`, 95% CI {eval}`lib.apa.interval((women.low, women.high))`, and inconclusive for men, *b* = {eval}`lib.apa.number(men.estimate)` {eval}`lib.apa.interval((men.low, men.high))`. We probed it at the two talking ratings that both groups commonly gave. At a rating of 2 ({eval}`counts.loc["female", 2]` women, {eval}`counts.loc["male", 2]` men), the slope of day rating was {eval}`lib.apa.number(supported.estimate[0])` {eval}`lib.apa.interval(supported.loc[0, ["low", "high"]])` for women and {eval}`lib.apa.number(supported.estimate[1])` {eval}`lib.apa.interval(supported.loc[1, ["low", "high"]])` for men. At 3 ({eval}`counts.loc["female", 3]` women, {eval}`counts.loc["male", 3]` men), it was {eval}`lib.apa.number(supported.estimate[2])` {eval}`lib.apa.interval(supported.loc[2, ["low", "high"]])` and {eval}`lib.apa.number(supported.estimate[3])` {eval}`lib.apa.interval(supported.loc[3, ["low", "high"]])`. Intervals are unadjusted.
# :::

# %% tags=["claims"]
means = days.groupby("gender").mean()
assert means.stress["male"] > means.stress["female"] + 10, "we saw that the men are much more stressed"
assert means.talk["female"] > means.talk["male"], "and the women talk more"
assert counts.loc["male", 5] == 0, "rated their talking as 4, and none as 5"
assert counts.loc["male", 4] < 5, "few of these men talk a lot"
assert counts.loc["female", 1] < 5, "women are scarce at the other end"
assert 3 < high < 4, "of the men reach it"
assert counts[[2, 3]].min().min() >= 8, "the two talking ratings that both groups commonly gave"
assert fit.params.index[-2] == "bad_day:talk", "The row above it has gender missing from it"
assert fit.pvalues.iloc[-1] < 0.05, "The three-way term is significant"
assert abs(fit.params["gender[T.male]"]) < 1, "the row for gender, which is close to zero"
assert centred.params["gender[T.male]"] > 10, "The gender row is now large"
assert np.allclose(fit.fittedvalues, centred.fittedvalues), "they describe the same model from different places"
assert np.allclose(terms.iloc[-1], lib.tidy(centred).iloc[-1]), "The three-way term and its test are the same too"
assert np.allclose(terms.iloc[-2], lib.tidy(centred).iloc[-2]), "The row above it has also stayed"
assert women.high < 0, "Among women, talking clearly changes the slope"
assert men.low < 0 < men.high, "among men the 95% interval includes zero"
assert np.isclose(men.estimate - women.estimate, fit.params.iloc[-1]), "The gap between these two estimates is exactly the three-way term"
assert cov.loc[x, xz] < 0, "The covariance is negative here"
assert slope < 0, "*less* stress for each step towards a worse day"
by_lib = lib.simple_slopes(fit, x, at={"talk": 4, "gender": "female"}).loc[0]
assert np.isclose(slope, by_lib.estimate), "so the slope is just"
assert np.isclose(np.sqrt(variance), by_lib.std_error), "Its standard error takes a little more work"
assert np.isclose(moved.params[x], by_lib.estimate), "The coefficient of `bad_day` is its slope where the moderators are zero"
assert np.isclose(moved.bse[x], by_lib.std_error), "A fit keeps its standard errors in `bse`"
assert (day_slopes.gender[1::2] == "male").all() and (day_slopes.low[1::2] > 0).all(), "For men, worse days go with more stress at all three levels"
assert (talk_slopes.gender[1::2] == "male").all() and (talk_slopes.low[1::2] > 0).all(), "Men who talk more are more stressed on all three kinds"
assert (supported.gender[1::2] == "male").all() and (supported.low[1::2] > 0).all(), "The men's slope is positive at both ratings"
assert (day_slopes.p_value[[0, 2]] > 0.05).all(), "cannot be told from zero at low or average talking"
assert day_slopes.high[4] < 0, "is negative at high talking"
assert (talk_slopes.high[[2, 4]] < 0).all(), "are less stressed when the day is average or bad"
assert abs(supported.estimate[0]) < 0.5 and supported.high[2] < 0, "the women's is close to zero at 2 and negative at 3"
assert (gaps.low > 0).all(), "The men's predicted stress is higher at all nine combinations"
assert gaps.estimate.idxmax() == 8, "widest when a bad day meets a lot of talking"
assert len(probes) == 21, "We now have 21 simple slopes"
assert sum(survives) > 10, "Most of our own probes survive"
assert 0.91 < steady < 0.985, "the 95% intervals keep their promise"
assert levelled < 0.8, "A thin probe is safe only if the slope changes steadily"
assert np.mean(smallest < 0.05) > 0.25, "With 21 probes, pure noise often yields a finding"
assert np.mean(smallest < 0.05 / 21) < 0.07, "holds the chance of any false alarm to 5% or less"
assert protest.conf_int().loc["prot2:sexism", 0] > 0, "The interaction is positive, so the more widespread"
assert protest.params["prot2"] < 0, "the negative row for `prot2`"
assert garcia.sexism.min() > 2, "a sexism score of 0, far below anyone's"
assert protest.resid[garcia.prot2 == 0].std() > 1.4 * protest.resid[garcia.prot2 == 1].std(), "The ratings scatter more widely when the lawyer does not protest"
assert region.regions.sign.tolist() == ["unclear", "positive"], "protesting significantly raises liking, while for the rest we cannot tell"
assert abs(clear.min() - region.regions.start[1]) < 0.01, "You can find the bound by probing many values"
classical = lib.johnson_neyman(lib.ols("liking ~ prot2 * sexism", garcia), "prot2", "sexism")
assert classical.regions.sign[0] == "negative", "classical ones would add a region of significant *dislike*"
assert garcia.prot2[garcia.sexism < classical.bounds[0]].tolist() == [1, 1], "there are only two women and both read about a protest"

# %% [markdown]
# ## Exercises
#
# :::{exercise} Read the equation
# :label: ex-threeway-read
# In this model, $W$ is 0 for controls and 1 for patients:
#
# $$
# \begin{aligned}
# \hat Y = 10 &+ 2X + Z + 3W \\
# &- XZ + 4XW \\
# &+ 0.5ZW + 3XZW
# \end{aligned}
# $$
#
# Find the $X \times Z$ interaction in each group, and the slope of $X$ in each group when $Z = 2$. Whom does the coefficient 2 describe?
# :::
#
# :::{solution} ex-threeway-read
# :class: dropdown
# If you pick out the two terms that contain $XZ$, you will find that the interaction is $-1 + 3W$, which is −1 for controls and 2 for patients.
#
# In the same way, the four terms that contain $X$ give a slope of $2 - Z + 4W + 3ZW$. At $Z = 2$ that comes to $2 - 2 = 0$ for controls and $2 - 2 + 4 + 6 = 10$ for patients. Since both $Z$ and $W$ are missing from the term $2X$, its coefficient describes only controls who have $Z = 0$.
# :::
#
# <!-- slide: Discuss: significant in one group and not in the other -->
#
# :::{exercise} One group but not the other
# :label: ex-threeway-groups
# A colleague analyses two age groups separately. In predicting well-being, the Stress × Support interaction is 0.25 (*SE* = 0.10, *p* = .01) in younger adults and 0.15 (*SE* = 0.10, *p* = .13) in older adults. She writes that "support buffers stress only in the young". Has she shown that? What should she test?
# :::
#
# :::{solution} ex-threeway-groups
# :class: dropdown
# She has not, because her claim is that two interactions differ, and for that she needs the Stress × Support × Age term from one model of everybody. We can approximate it from what she gives us. The difference is 0.10, and for independent groups its standard error is $\sqrt{0.10^2 + 0.10^2} \approx 0.14$, so a gap of this size could easily be chance. Nor has she shown that the older adults have no interaction, because their interval, about 0.15 ± 0.20, includes the younger adults' estimate as well as zero.
# :::
#
# :::{exercise} Regions for each gender
# :label: ex-threeway-regions
# Use `lib.johnson_neyman` with `at={"gender": "female"}` to find the amounts of talking at which a bad day has a significant slope for women. Repeat for men. Why do the two outputs end at different values?
# :::
#
# :::{solution-start} ex-threeway-regions
# :class: dropdown
# :::

# %%
female, male = {"gender": "female"}, {"gender": "male"}
for_women = lib.johnson_neyman(fit, "bad_day", "talk", at=female)
for_men = lib.johnson_neyman(fit, "bad_day", "talk", at=male)
print("Women:", for_women)
print("Men:", for_men)

# %% [markdown]
# Each row is a stretch of the talking scale, and `n_cases` counts the people in it. For women the slope is significantly negative above a rating of {eval}`f"{for_women.regions.start.iloc[-1]:.1f}"`, and unclear below it, whereas for men it is significantly positive from 1 to {eval}`f"{round(for_men.regions.end[0], 1):g}"`. Their output stops at 4 because no man gave a higher rating, and `lib` describes only the range that the group covers.
#
# :::{solution-end}
# :::
#
# :::{exercise} Education, age and sex
# :label: ex-threeway-wages
# In `slid`, does the slope of wages on education change with age, and does that change differ by sex? Keep the people whose wage and education are recorded. Include `I(age**2)`, since {doc}`Chapter 1 <01_polynomials>` found a curve, and use HC3 errors. Test the three-way term, probe education at ages 25 and 55, and write a short conclusion.
# :::
#
# :::{solution-start} ex-threeway-wages
# :class: dropdown
# :::

# %%
workers = lib.load("slid").dropna(subset=["wages", "education"])
wage_formula = "wages ~ education * age * sex + I(age**2)"
wage_fit = lib.ols(wage_formula, workers, cov_type="HC3")
top = lib.tidy(wage_fit).loc["education:age:sex[T.Male]"]
print("Three-way term:", lib.apa.result(top))

# %%
returns = lib.simple_slopes(wage_fit, "education", at={"age": [25, 55]})
lib.apa.table(returns)

# %% [markdown]
# The fitted slope of education grows with age in both groups, and the three-way term asks whether it grows faster in one, so you might write:
#
# "The Education × Age × Sex interaction was not significant, {eval}`lib.apa.result(top)`. For women, each year of education went with {eval}`f"${returns.estimate[0]:.2f}"` more per hour at age 25 and {eval}`f"${returns.estimate[2]:.2f}"` at age 55. For men the slopes were {eval}`f"${returns.estimate[1]:.2f}"` and {eval}`f"${returns.estimate[3]:.2f}"`."
#
# Take care not to conclude that the two rates are equal. Multiplying the interval by the 30 years between our probes shows that the men's slope could grow by anything from {eval}`f"${-30 * top.low:.2f}"` less than the women's to {eval}`f"${30 * top.high:.2f}"` more.
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert for_women.regions.sign.tolist() == ["unclear", "negative"], "For women the slope is significantly negative above a rating of"
assert for_men.regions.sign[0] == "positive" and for_men.regions.start[0] == 1, "for men it is significantly positive from 1"
assert for_men.regions.end.iloc[-1] == 4, "Their output stops at 4"
assert for_women.regions.end.iloc[-1] == 5, "the two outputs end at different values"
assert top.p_value > 0.05, "The Education × Age × Sex interaction was not significant"
assert returns.sex.tolist() == ["Female", "Male"] * 2, "For women, each year of education went with"
assert returns.age.tolist() == [25, 25, 55, 55], "more per hour at age 25"
assert returns.estimate[2] > returns.estimate[0] > 0 and returns.estimate[3] > returns.estimate[1] > 0, "The fitted slope of education grows with age in both groups"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - A three-way term says that a two-way interaction changes with a third variable.
# - Every lower term holds where the variables missing from it are zero.
# - Centring can change those terms, but not the three-way term or the fit.
# - Plan a few probes, at values where you have people.
# -->
#
# A three-way term says that a two-way interaction changes with a third variable. Every lower term holds where the variables missing from it are zero, so centring can change those terms, although it leaves the three-way term and the model's predictions alone.
#
# To understand such a model, test the top term, split it into simple interactions and simple slopes, and draw it. Because each probe is another test, and because the model will answer even where you have no data, it pays to plan a few probes and to count the people near each. In {doc}`Chapter 3 <03_power>` we will ask how many people you need in the first place.
#
# ## Further reading
#
# {cite:t}`aiken1991` is a whole book on testing and interpreting interactions. {cite:t}`dawson2006` develop a test of the difference between two simple slopes in a three-way model. {cite:t}`hainmueller2019` re-examine published interactions in political science, find that many rest on an untested straight line or on thin data, and offer diagnostics. {cite:t}`gelman2006` explain why a significant and a non-significant result need not differ.
#
# ## About the data
#
# {eval}`lib.source("bad_day")` {eval}`lib.source("garcia")` {eval}`lib.source("slid")` The experiment is reported by {cite:t}`garcia2010`, and the survey data accompany {cite:t}`fox2019`. {doc}`../book/datasets` describes every column.
