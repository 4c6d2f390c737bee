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
# # Is more always better? Polynomial regression
#
# <!-- slide: Can a team have too much talent?
# - Stars win matches, but too many stars may stop playing as a team.
# - The theory predicts a rise and then a fall.
# - A straight line cannot do both, so we will let it bend.
# -->
#
# Can a football team have too much talent? {cite:t}`swaab2014` argued that it can. Star players help up to a point, they said, but a side that is crowded with stars may stop working together. You can probably think of a similar idea in your own field, where a little pressure, practice or confidence is said to help and a lot of it to hurt.
#
# Theories like these predict a rise and then a fall, which a straight line cannot describe. Happily, the regression that you already know can draw a curve, and it needs only one extra column to do it. In this chapter we will fit such a curve together, and then work out how far to believe it.
#
# You do not need to know any Python yet, because we will explain each piece as it comes up, and the maths is little more than multiplying and adding. If regression itself feels rusty, {doc}`the refresher <../book/refresher>` is there whenever you want it.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to fit and draw a curve, read its coefficients, find its slope at any point, and tell a curve that turns down from one that only levels off. Allow about 90 minutes, and 45 more for the exercises. A good place for a break is just before "Does the curve really come down?"
# :::
#
# (sec-first-steps-in-python)=
# ## First steps in Python
#
# Each shaded box in this chapter is a **cell** of code, and whatever it produces appears just beneath it. You can simply read along, but you will learn more if you run the cells yourself, in order, by pressing Shift+Enter in {doc}`the chapter's notebook <../book/setup>`. Feel free to change things as you go. If you get an error message, as everyone does, its last line usually says what went wrong.
#
# Python keeps its tools in packages, so our first job is to fetch the ones that we need. The word `import` does that, as `library()` does in R, and `as` gives a package a short nickname.
#
# <!-- slide: First, fetch the packages that hold our tools -->

# %%
import matplotlib.pyplot as plt  # figures
import numpy as np  # arithmetic on many numbers at once
import pandas as pd  # tables of data
import statsmodels.formula.api as smf  # regression

import lib  # this book's data and helpers

lib.use_style()

# %% [markdown]
# Python ignores whatever follows a `#`, so those notes are just for us. A dot means "look inside", which is how the last line finds the function `use_style` inside `lib`, and the brackets then run it. It sets the look of our figures, and has nothing to show yet.
#
# <!-- slide: Each row is one {eval}`lib.source("football").label` team -->
#
# Now we can load some {eval}`lib.source("football").label` football teams. The `=` stores them under a name of our choosing, and `.head()` shows the first five.

# %%
teams = lib.load("football")
teams.head()

# %% [markdown]
# A table like this is called a **data frame**, and ours has a row for each of {eval}`len(teams)` teams. (The row numbers start at 0, because that is how Python counts.) The column `points` measures a team's success, and `talent` is higher when it has more elite players. Talent is very unevenly shared, for although it runs up to {eval}`teams.talent.max()`, there are {eval}`(teams.talent == 0).sum()` teams that score zero.
#
# (sec-residual-plot)=
# ## Would a straight line do?
#
# Let us begin on familiar ground. We describe a model with a **formula** in quotation marks, and you can read `"points ~ talent"` as "points predicted from talent". The function `lib.ols` fits it by ordinary least squares, adding the intercept for us, and `lib.apa.table` sets out the result as a journal would.
#
# <!-- slide: A line says that every unit of talent is worth the same -->

# %%
line = lib.ols("points ~ talent", teams)
lib.apa.table(line)

# %% [markdown]
# Each row gives a coefficient (*b*), its standard error, its *t* test and its 95% confidence interval. According to this model, every unit of talent is worth about {eval}`f"{line.params['talent']:.0f}"` points, however much a team has already. The note beneath the table adds that the standard errors are the usual, or *classical*, kind, and that *R*² is {eval}`lib.apa.bounded(line.rsquared)`.
#
# That sounds respectable, but it does not tell us whether a line is the right shape. For that we need the **residuals**, which are each team's actual points minus the points that the model predicts (its *fitted* value). If the shape is right, they should scatter around zero all the way along. To help the eye we add a **smoother**, a line that follows their local trend. You do not need to study the code that draws this figure, although in a notebook you should still run it.
#
# <!-- slide: The residuals arch, so the line has the wrong shape -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-curves-line", "caption": "The straight line over the data, and its residuals with a smoother in orange. A model of the right shape would leave the smoother close to zero."}, "image": {"alt": "On the left, points rise steeply with talent and then flatten, and a straight line misses the bend. On the right, the residuals form an arch."}}
from statsmodels.nonparametric.smoothers_lowess import lowess


def plot_residuals(fit, ax):
    smooth = lowess(fit.resid, fit.fittedvalues, frac=0.95, it=0)
    ax.scatter(fit.fittedvalues, fit.resid, color="0.6", s=12)
    ax.axhline(0, color="black", linewidth=0.8)
    ax.plot(smooth[:, 0], smooth[:, 1], color="C1")
    ax.set(xlabel="Fitted points", ylabel="Residual (points)")
    return smooth[:, 1]


fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3))
left.scatter(teams.talent, teams.points, color="0.6", s=12)
left.plot(np.sort(teams.talent), np.sort(line.fittedvalues))
left.set(xlabel="Talent score", ylabel="Points")
line_trend = plot_residuals(line, right)

# %% [markdown]
# The smoother in {numref}`fig-curves-line` forms an arch. The line predicts too few points for teams with some talent and too many for those with the most, so we need a model that can bend.
#
# (sec-quadratic)=
# ## Bending the line with a square
#
# The trick is to use the predictor twice, once as it is and once squared. Squaring hardly matters for small numbers (2 becomes 4) but matters enormously for large ones (80 becomes 6,400). So if we subtract a little of the square from a rising line, its left end stays much as it was while its right end is pulled down into a curve.
#
# <!-- slide: Polynomials add powers: a line, a quadratic and a cubic -->
#
# A model that uses powers of a predictor like this is called a **polynomial**. Here are the first three, in which $\hat y$ ("y hat") is the predicted outcome:
#
# $$
# \begin{aligned}
# \hat y &= b_0 + b_1 x \\
# \hat y &= b_0 + b_1 x + b_2 x^2 \\
# \hat y &= b_0 + b_1 x + b_2 x^2 + b_3 x^3
# \end{aligned}
# $$
#
# The first is our straight line. The second, a **quadratic**, can turn once, and the third, a **cubic**, can turn twice. All three are ordinary regressions, because $x^2$ is just another column of numbers, and we can make that column ourselves. Square brackets pick a column by name, or create a new one, and `*` multiplies row by row.
#
# <!-- slide: A square is a column multiplied by itself -->

# %%
teams["squared"] = teams["talent"] * teams["talent"]
by_hand = smf.ols("points ~ talent + squared", teams).fit()
by_hand.params.round(2)

# %% [markdown]
# You have just fitted your first curve. This time we went directly to statsmodels, Python's standard regression package, where `smf.ols` sets up a model and `.fit()` estimates it. Read the last line from left to right: take the model, look up its coefficients (`params`), and round them. The words `dtype: float64` in the output only mean that these are decimal numbers.
#
# From now on we will do the squaring inside the formula, because then the model knows that the two columns belong together, and can draw the curve and work out its slopes for us. Python writes a power as `**`, and wrapping it in `I()` tells the formula to treat it as plain arithmetic.
#
# <!-- slide: In a formula, the square goes inside I() -->

# %%
quadratic = lib.ols("points ~ talent + I(talent**2)", teams)
lib.apa.table(quadratic)

# %% [markdown]
# The coefficients are the same as before. The one for the square is negative, as the theory predicted, and *R*² has risen from {eval}`lib.apa.bounded(line.rsquared)` to {eval}`lib.apa.bounded(quadratic.rsquared)`.
#
# :::{admonition} Remember the `I()`
# :class: warning
# In a formula, a bare `**` means "cross these terms with each other", and `talent` crossed with itself is just `talent`. So if you give statsmodels `"points ~ talent + talent**2"`, it quietly fits a straight line. `lib.ols` checks for slips like this one, and tells you what to write.
# :::
#
# (sec-plotting-a-curve)=
# ### Drawing the curve
#
# Hardly anyone can picture a curve from its coefficients, so it is worth drawing every one that you fit. Give `lib.plot_effects` a model and the predictor to put along the bottom. It hands back the plot, which we name `ax` (for "axes") so that we can label it, and the final semicolon hides a line of unwanted text.
#
# <!-- slide: The fitted quadratic rises and then falls -->

# %% mystnb={"figure": {"name": "fig-curves-quadratic", "caption": "The fitted quadratic and its 95% confidence band, over the data."}, "image": {"alt": "An arch-shaped curve with a band that widens to the right. Nearly all the teams are at the far left, and only a few lie under the falling half."}}
ax = lib.plot_effects(quadratic, "talent")
ax.set(xlabel="Talent score", ylabel="Points");

# %% [markdown]
# {numref}`fig-curves-quadratic` shows just the upside-down U that the theory describes. The band expresses our uncertainty about the *average* points at each level of talent, which is why so many single teams fall outside it, and it is widest on the right, where teams are scarce. Let us see whether the residuals have improved too.
#
# <!-- slide: The square takes out much of the arch, but not all -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-curves-residuals", "caption": "Residuals before and after adding the square, on the same scale."}, "image": {"alt": "Two residual plots. The smoother has a tall arch for the straight line and a lower one for the quadratic."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3), sharey=True)
plot_residuals(line, left)
quadratic_trend = plot_residuals(quadratic, right)
left.set(title="Straight line")
right.set(title="Quadratic", ylabel="");


# %% [markdown]
# The arch in {numref}`fig-curves-residuals` is lower now, but it has not gone. That is a first hint that the quadratic may not be the whole story, and we will come back to it.
#
# (sec-slope-of-a-curve)=
# ## What do the coefficients mean?
#
# You are used to reading a coefficient as the effect of one predictor while the others are held constant. That will not work here, since nobody can change their talent while its square stays the same. It is more helpful to imagine walking along the curve as though it were a hill. The ground is steep at first, then level, and then it slopes away, so the question to ask is how steep it is *where you are standing*.
#
# A plank laid on the hill at your feet would show you. This straight line, which just touches the curve at one point, is called the **tangent**. Compare the tangent at a talent score of 10 with the one at 80 in {numref}`fig-curves-tangent`, and see how it tips over as talent grows.
#
# <!-- slide: A curve has a different slope at every point -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-curves-tangent", "caption": "The quadratic (blue) and its tangent (dashed orange), which touches it at the talent score marked by the dot."}}
def draw(x):
    height = quadratic.predict(pd.DataFrame({"talent": [x]})).iloc[0]
    slope = lib.simple_slopes(quadratic, "talent", at={"talent": x}).estimate[0]
    fig, ax = plt.subplots(figsize=(5.6, 3.2))
    lib.plot_effects(quadratic, "talent", ax=ax)
    ax.axline((x, height), slope=slope, color="C1", linestyle="--")
    ax.plot(x, height, "o", color="C1", markersize=8, zorder=4)
    ax.set(xlim=(-3, 88), ylim=(-50, 2000), xlabel="Talent score", ylabel="Points")
    return f"At talent {x}, the slope is {lib.apa.number(slope, 1)} points per unit of talent."


lib.explore(draw, {"Talent": range(0, 81, 10)}, start=[10])

# %% [markdown]
# <!-- slide: The slope changes by the same amount with every step -->
#
# Each extra unit of talent lowers the slope by the same amount, which means that we can write the slope as a simple equation:
#
# $$
# \text{slope at } x = b_1 + 2 b_2 x
# $$
#
# The 2 is there because $x^2$ grows at a rate of $2x$. You can check this around $x = 10$, where going from $9^2 = 81$ to $11^2 = 121$ is a rise of 40 in two steps, or 20 a step. If you put $x = 0$ into the equation, only $b_1$ is left, and so we can now say what each coefficient means.
#
# <!-- slide: The coefficients give a height, a slope and a change in slope -->
#
# | Quantity | Value | Meaning |
# |:--|--:|:--|
# | $b_0$ | {eval}`lib.apa.number(quadratic.params.iloc[0])` | The predicted points when talent is zero |
# | $b_1$ | {eval}`lib.apa.number(quadratic.params.iloc[1])` | The slope when talent is zero |
# | $2b_2$ | {eval}`lib.apa.number(2 * quadratic.params.iloc[2])` | How much the slope changes with each unit of talent |
#
# A negative $b_2$, like ours, bends the curve downwards like a hill, and a positive one bends it upwards like a bowl. Let us try the equation on a modest team and a star-studded one. The first line below gives the three coefficients short names, and then a `for` loop runs the indented lines once for each value in the list `[10, 70]`.
#
# <!-- slide: The equation gives the slope at any talent score -->

# %%
b0, b1, b2 = quadratic.params
for x in [10, 70]:
    slope = b1 + 2 * b2 * x
    print(f"Slope at talent {x}: {slope:.2f}")

# %% [markdown]
# `print` shows a line of text, and the `f` before the quotation marks makes it an **f-string**, in which Python fills in whatever is in curly brackets. The `:.2f` asks for two decimal places.
#
# For a paper you would want a confidence interval as well, and `lib.simple_slopes` provides one. Its option `at` takes a **dictionary**, written in curly brackets, which pairs a name with some values.
#
# <!-- slide: By this model, talent helps at 10 and hurts at 70 -->

# %%
slopes = lib.simple_slopes(quadratic, "talent", at={"talent": [10, 70]})
lib.apa.table(slopes)

# %% [markdown]
# The slopes match ours, and neither interval includes zero. According to this model, more talent goes with more points at a score of 10, and with fewer at 70.
#
# <!-- slide: A square is a variable's interaction with itself
# - With the product $x \times z$, the slope of $x$ depends on $z$.
# - With the square $x \times x$, the slope of $x$ depends on $x$.
# - Either way, $b_1$ is the slope where the moderator is zero.
# -->
#
# If this reminds you of interactions, you are right. To let the slope of $x$ depend on some other variable $z$, you add the product $x \times z$, and our hand-made column was the product $x \times x$. So a square is a variable's interaction with itself, in which the effect of more talent depends on how much you have already. As with any interaction, you should keep the lower term in the model, because dropping $x$ would force the curve to be level at zero.
#
# (sec-centring-a-curve)=
# ### Centring moves the zero
#
# Both $b_0$ and $b_1$ describe the curve at zero. That is a sensible place for talent, but it would be a strange one for IQ or an adult's age. If we subtract the mean from every score, which is called **centring**, then zero stands for the average case. (Below, `teams.talent` is a shorter way to read `teams["talent"]`.)
#
# <!-- slide: Centring changes the lower coefficients, but not the curve -->

# %%
teams["talent_c"] = teams.talent - teams.talent.mean()
centred = lib.ols("points ~ talent_c + I(talent_c**2)", teams)
lib.apa.table(centred)

# %% [markdown]
# The first two rows now give the height and the slope at the mean talent, which is {eval}`f"{teams.talent.mean():.1f}"`. The square's row has not changed, and neither has *R*², because this is the very same curve, described from a different spot.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A study of adults predicts well-being from age (not centred) and its square. The coefficient of age is −0.30. What does that tell you?
#
# - Well-being falls by 0.30 a year throughout adult life.
#   - Not quite. That would be true of a straight line, but a curve has a different slope at every age.
# - Well-being falls by 0.30 a year at the average age.
#   - Not quite. It would mean that if age had been centred, so that zero stood for the average.
# - The fitted curve has a slope of −0.30 at age zero.
#   - Right. Nobody in the study is that young, so it would be more useful to centre age, or to find the slope at a few adult ages.
# :::
#
# (sec-testing-powers)=
# ## How many powers do we need?
#
# If a square helped, would a cube help more? The usual way to decide is to fit the models in order, and to ask at each step whether the new power improves on the model before. You may know this as hierarchical regression, and `lib.compare` does it for us.
#
# <!-- slide: The square beats the line, but the cube beats the square -->

# %%
cubic = lib.ols("points ~ talent + I(talent**2) + I(talent**3)", teams)
steps = lib.compare(line, quadratic, cubic)
lib.apa.table(steps)

# %% [markdown]
# Each row is compared with the one above it, and the first with a model that has no predictors. The column Δ*R*² ("delta R squared") is the gain in *R*², the effect size *f*² divides that gain by the share of variance that is still unexplained, and *F* tests whether the gain is more than chance would give. Since each step adds just one term, this is the same test as that term's *t*.
#
# The square improves on the line, {eval}`lib.apa.result(steps.iloc[1])`, just as the theory said. But the cube improves on the square, {eval}`lib.apa.result(steps.iloc[2])`, and nobody predicted that. So testing in order does not choose the quadratic for us. Like the residuals, it suggests that the quadratic has missed something.
#
# We could go on adding powers, and *R*² would never fall, but each one gives the curve more freedom to chase a few unusual teams. It is safer to let a theory call for a polynomial before you see the data. Chance makes bends too, so if you test whichever bend happens to catch your eye in a scatterplot, you will get a significant result too often. Treat such a bend as an idea for your next study.
#
# :::{admonition} Without lib
# :class: without-lib
# Boxes like this one show how to get the same numbers from Python's standard packages, and you can skip them on a first reading. In statsmodels, `compare_f_test` tests a model against a smaller one. `t_test` tests a weighted sum of the coefficients, so the weights 0, 1 and 20 give $b_1 + 20b_2$, the slope at 10. And `get_prediction` gives the height of the curve, with the limits of its band.
# :::

# %% tags=["without-lib"]
small = smf.ols("points ~ talent", teams).fit()
large = smf.ols("points ~ talent + I(talent**2)", teams).fit()
f_value, p_value, df = large.compare_f_test(small)
slope_test = large.t_test([0, 1, 20])
band = large.get_prediction(pd.DataFrame({"talent": [10]})).conf_int()
print(f"F for the square: {f_value:.2f}")
print("Interval for the slope at 10:", slope_test.conf_int()[0].round(2))
print("Band at 10:", band[0].round())

# %% [markdown]
# (sec-turning-point)=
# ## Does the curve really come down?
#
# So far we have good evidence that the curve bends. But "too much talent" is a stronger claim than that, because it says that the curve *comes down*, so let us find where ours begins to. The top of the hill is the place where the slope is zero, and it is called the **turning point**, or vertex. Setting $b_1 + 2b_2x$ to zero gives $x = -b_1 / (2b_2)$, which we can check against `lib.turning_point`.
#
# <!-- slide: Only a handful of teams lie past the turning point -->

# %%
print(f"By hand: {-b1 / (2 * b2):.1f}")
peak = lib.turning_point(quadratic, "talent")
print(peak)


# %% [markdown]
# The interval, found by *Fieller's method*, holds every talent score at which the slope cannot be told from zero, and it looks reassuringly short. But read to the end of the line, and you will see that only {eval}`peak.n_past` teams lie past the peak. How can so few teams have made us so sure that the slope at 70 is negative?
#
# The answer is that much of our certainty came from the model. Remember that a quadratic's slope has to change by the same amount with every step. If it drops quickly among the many teams on the left, then it must go on dropping, through zero and beyond. The band, the slopes and this interval all take that shape on trust, so we need some checks that do not.
#
# (sec-two-lines)=
# ### Fit a line on each side
#
# One check is to split the data at the peak and fit a separate straight line to each part, so that the teams on the right can speak for themselves. To claim an upside-down U, we then need a significant rise on the left *and* a significant fall on the right. This is a simple version of the **two-lines test** of {cite:t}`simonsohn2018`, who chooses the split more cleverly, to gain power.
#
# We will want this check several times, so let us write a function of our own. The word `def` gives the indented steps a name and lists their inputs, and `return` hands back the result.
#
# <!-- slide: The two-lines check: split at the peak, and fit each side -->

# %%
def two_lines(y, x, data, split, cov_type="nonrobust"):
    left = data[data[x] <= split]  # keep the rows that meet a condition
    right = data[data[x] > split]
    rows = []  # an empty list, to collect the two slopes
    for side in [left, right]:
        fit = lib.ols(f"{y} ~ {x}", side, cov_type=cov_type)
        rows.append(lib.tidy(fit).loc[x])
    return pd.DataFrame(rows, index=["Before", "After"])


# %% [markdown]
# Inside it, `lib.tidy` turns a model's results into a data frame, `.loc[x]` picks out the predictor's row by name, and `append` adds that row to the list. The last input chooses the kind of standard error, which is classical if we leave it out. Nothing happens until we call the function, so let us give it our teams.
#
# <!-- slide: Two separate lines show a clear rise, but no clear fall -->

# %%
team_lines = two_lines("points", "talent", teams, peak.estimate)
lib.apa.table(team_lines)

# %% [markdown]
# The rise before the peak is clear. After it, the interval for the slope runs all the way from {eval}`lib.apa.number(team_lines.low["After"], 0)` to {eval}`lib.apa.number(team_lines.high["After"], 0)` points per unit of talent, so these few teams cannot tell us whether the curve falls, stays level or goes on rising.
#
# (sec-rival-curves)=
# ### Give the quadratic a rival
#
# A second check is to try a different theory. Perhaps talent has diminishing returns, so that each star helps less than the last, but none does any harm. A logarithm has just that shape. Since zero has no logarithm, we use `np.log1p`, which adds 1 to each score first.
#
# <!-- slide: A rival that never turns down has the higher *R*² -->

# %%
logarithm = lib.ols("points ~ np.log1p(talent)", teams)
print(f"R² of the quadratic: {quadratic.rsquared:.2f}")
print(f"R² of the logarithm: {logarithm.rsquared:.2f}")

# %% [markdown]
# <!-- slide: Beyond the data, three curves give three different answers -->
#
# The logarithm fits better, even though it has one coefficient fewer and never turns down. (We cannot test this with `lib.compare`, which needs each model to contain the one before.) To see our three curves together, we make a grid of 200 evenly spaced talent scores with `np.linspace`, and ask each model to `predict` the points at every one. Each `plt` line then adds a layer to the figure.

# %% mystnb={"figure": {"name": "fig-curves-rivals", "caption": "Three models of the same teams. In the shaded region there are no data."}, "image": {"alt": "Beyond the last team, the quadratic plunges, the cubic shoots upwards and the logarithm stays almost level."}}
grid = pd.DataFrame({"talent": np.linspace(0, 100, 200)})
plt.axvspan(85, 100, color="whitesmoke")  # shade the part with no teams
plt.scatter(teams.talent, teams.points, color="darkgrey", s=12)
plt.plot(grid.talent, quadratic.predict(grid), label="Quadratic")
plt.plot(grid.talent, cubic.predict(grid), ":", label="Cubic")
plt.plot(grid.talent, logarithm.predict(grid), "--", label="Logarithm")
plt.xlabel("Talent score")
plt.ylabel("Points")
plt.legend();

# %% [markdown]
# The shaded part of {numref}`fig-curves-rivals` shows the danger of predicting beyond your data, which is called **extrapolation**. For a talent score of 100, the quadratic predicts {eval}`lib.apa.number(quadratic.predict(grid).iloc[-1], 0)` points and the cubic {eval}`lib.apa.number(cubic.predict(grid).iloc[-1], 0)`. Far enough out, every polynomial is ruled by its highest power, and so it shoots either up or down.
#
# (sec-true-curve)=
# ### Which curve was right?
#
# {eval}`"With real data we would have to stop here, but because these teams are simulated, we can look up the answer. Their points were made from the curve below, plus a random amount of luck (with a cap on the very highest scores)." if lib.source("football").kind == "simulated" else "Nobody knows the true curve behind these teams. But this book also comes with simulated teams that look very like them, and their points were made from the curve below, plus a random amount of luck (with a cap on the very highest scores)."`
#
# $$
# \text{points} \approx 250 + 225 \log(1 + \text{talent})
# $$
#
# <!-- slide: {eval}`"The true curve" if lib.source("football").kind == "simulated" else "The curve behind the simulated teams"` never comes down -->

# %% mystnb={"figure": {"name": "fig-curves-truth", "caption": "Our fitted quadratic and its band, with the curve from which the book's simulated teams were drawn (dashed)."}, "image": {"alt": "The dashed curve climbs steeply and then goes on rising gently. The quadratic passes below it, arches well above it, and then falls."}}
scores = np.linspace(0, 85, 200)
rising = 250 + 225 * np.log1p(scores)
ax = lib.plot_effects(quadratic, "talent")
ax.plot(scores, rising, "--", color="black")
ax.set(xlabel="Talent score", ylabel="Points");

# %% [markdown]
# The dashed curve in {numref}`fig-curves-truth` never comes down. {eval}`"In the world that these teams came from, there is no such thing as too much talent. And yet we found a significant square, a peak with a short interval, and a significantly negative slope at 70." if lib.source("football").kind == "simulated" else "Even so, the simulated teams give a significant square, a peak with a short interval, and a significantly negative slope at 70, just as ours did."` A quadratic that flattens quickly enough has no choice but to fall afterwards, and it took our extra checks to show that the fall was in doubt. None of this settles the question for real football, where the theory may still be right.
#
# (sec-false-u-shapes)=
# ## How often would a quadratic fool us?
#
# <!-- slide: How often would a quadratic fool us?
# - Invent two worlds: a true hill, and a curve that always rises.
# - In each, simulate 300 studies of 200 teams.
# - Count how often we find a significant square, a peak inside the data, and two lines that rise and fall.
# -->
#
# You might wonder whether that was just an unlucky sample. We can find out by **simulation**, which means inventing a world, running many studies in it, and counting how often they reach the wrong conclusion. We will invent two worlds, one with the rising curve that you have just seen and one with a true hill that peaks at 50.
#
# The function below runs one study of 200 teams, spread evenly over the talent scores. It adds random noise to the true curve, fits a quadratic, and answers three questions with `True` or `False`. The noise comes from a random number generator, `rng`, and giving it a *seed* of 1 makes your draws the same as ours.

# %%
rng = np.random.default_rng(1)


def one_study(truth):
    noise = rng.normal(0, 150, size=200)  # mean 0, SD 150
    study = pd.DataFrame({"x": scores, "y": truth + noise})
    fit = lib.ols("y ~ x + I(x**2)", study)
    b0, b1, b2 = fit.params
    turn = -b1 / (2 * b2)
    split = np.clip(turn, 2, 83)  # leave a few teams on each side
    lines = two_lines("y", "x", study, split)
    return {
        "Significant square": fit.pvalues["I(x ** 2)"] < 0.05,
        "Peak inside the data": b2 < 0 and 0 < turn < 85,
        "Rise and fall": lines.low["Before"] > 0 and lines.high["After"] < 0,
    }


# %% [markdown]
# <!-- slide: Only the two-lines check tells the two worlds apart -->
#
# Now we run it in each world. The words `for _ in range(300)` mean "do this 300 times", and the square brackets around them gather the answers into a list. Python counts `True` as 1 and `False` as 0, so their mean is the share of studies that said yes.

# %%
hill = 1250 - 0.4 * (scores - 50) ** 2
shares = pd.DataFrame()
for name, truth in [("True hill", hill), ("Always rising", rising)]:
    studies = pd.DataFrame([one_study(truth) for _ in range(300)])
    shares[name] = 100 * studies.mean()
lib.apa.table(shares.round(), title="Percentage of studies with each result")

# %% [markdown]
# When the hill is real, all three signs of it appear nearly every time. Now look at the world that always rises. The square is significant in {eval}`f"{shares.iloc[0, 1]:.0f}"`% of studies, which is fair enough, since the truth does bend. But in {eval}`f"{shares.iloc[1, 1]:.0f}"`% the quadratic also finds a peak that does not exist, whereas the two-lines check is fooled in {eval}`f"{shares.iloc[2, 1]:.0f}"`%. A larger sample would not rescue the quadratic, because it would only estimate the wrong shape more precisely.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In a sample of 5,000, income has a negative square in predicting happiness, *p* < .001. What can you conclude from that alone?
#
# - The relationship bends.
#   - Right. Happiness might fall at high incomes, or it might only level off, and the square would be negative either way.
# - Past some income, happiness falls.
#   - Not quite. The fitted curve must fall somewhere, because every quadratic with a negative square does, but the true one need not.
# - A quadratic is the true shape.
#   - Not quite. The test shows only that a quadratic beats a straight line, and another curve might beat them both.
# :::
#
# (sec-wages-and-age)=
# ## A real hill: wages and age
#
# Some curves really do come down, so let us finish by putting one through all of our checks. Do hourly wages peak in middle age? There is reason to expect so, since experience builds fastest early in a career, while old skills slowly lose their value. Our data come from a large Canadian survey, and `dropna` leaves out the people with no recorded wage.
#
# Wages vary more among older workers than among the young, so we ask for **HC3** standard errors, which allow for unequal scatter. {doc}`Chapter 4 <04_weighted_least_squares>` explains how they work.
#
# <!-- slide: Real data: Canadian wages peak in middle age -->

# %%
workers = lib.load("slid").dropna(subset=["wages"])
wage_fit = lib.ols("wages ~ age + I(age**2)", workers, cov_type="HC3")
wage_peak = lib.turning_point(wage_fit, "age")
print(wage_peak)

# %% [markdown]
# This time there are hundreds of people past the peak, so the two-lines check has plenty to work with.
#
# <!-- slide: This time, two lines show both a rise and a fall -->

# %%
wage_lines = two_lines("wages", "age", workers, wage_peak.estimate, "HC3")
lib.apa.table(wage_lines)

# %% [markdown]
# <!-- slide: For wages, a flexible spline agrees with the quadratic -->
#
# Wages rise before the peak and fall after it, and both intervals exclude zero. For a rival we will try a **spline**, which is a chain of short cubic pieces joined smoothly together, so that it is free to level off or to fall as the data ask. In a formula, `bs` builds one, and a larger `df` lets it wiggle more. There are too many people to plot one by one, so we use `groupby` to find the mean wage at each age.

# %% mystnb={"figure": {"name": "fig-curves-wages", "caption": "The mean hourly wage at each age, and two curves fitted to the individual workers. The oldest ages have few workers, so their means jump about."}, "image": {"alt": "Mean wages climb until the late forties and then decline. The quadratic and the spline run close together."}}
spline = lib.ols("wages ~ bs(age, df=5)", workers)
by_age = workers.groupby("age", as_index=False).wages.mean()
plt.scatter(by_age.age, by_age.wages, color="darkgrey", s=12)
plt.plot(by_age.age, wage_fit.predict(by_age), label="Quadratic")
plt.plot(by_age.age, spline.predict(by_age), "--", label="Spline")
plt.xlabel("Age (years)")
plt.ylabel("Mean hourly wage ($)")
plt.legend();

# %% [markdown]
# The spline in {numref}`fig-curves-wages` could have levelled off, but it comes down too, and its *R*² of {eval}`lib.apa.bounded(spline.rsquared)` is practically the same as the quadratic's, so this hill survives our checks.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# The survey asked people of different ages about their wages in one year. Which conclusion does our curve support?
#
# - A typical worker's wage begins to fall at around 50.
#   - Not quite. We followed nobody over time. Older workers belong to another generation, and the best paid may retire first.
# - Workers of about 50 earned more, on average, than those of 25 or 65.
#   - Right. The curve compares different people at one time, and those ages are all within the data.
# - People who are still working at 85 must earn next to nothing per hour.
#   - Not quite. The quadratic does plunge out there, but nobody in our data is that old, so this is extrapolation.
# :::
#
# (sec-reporting-a-curve)=
# ## Writing it up
#
# Your readers will want the coefficients, but they will also want to know where the curve turns, and what the evidence is on each side. Include a figure too. To save you from copying numbers by hand, `lib.apa.result` writes out any row of results in APA style.

# %%
wage_terms = lib.tidy(wage_fit)
print(lib.apa.result(wage_terms.loc["age"]))

# %% [markdown]
# <!-- slide: Report the curve, its turn and the evidence on each side -->
#
# :::{admonition} A results paragraph
# :class: report
# We regressed hourly wage on age (uncentred) and its square, with HC3 standard errors (*N* = {eval}`f"{len(workers):,}"`, *R*² = {eval}`lib.apa.bounded(wage_fit.rsquared)`). The linear coefficient was {eval}`lib.apa.number(wage_fit.params["age"])`, and the quadratic coefficient was negative, {eval}`lib.apa.result(wage_terms.iloc[2])`. Predicted wages peaked at {eval}`f"{wage_peak.estimate:.1f}"` years, 95% CI {eval}`lib.apa.interval((wage_peak.low, wage_peak.high), 1)` (Fieller's method), and {eval}`wage_peak.n_past` respondents were older than this. In separate linear fits, wages rose with age before the peak, *b* = {eval}`lib.apa.number(wage_lines.estimate["Before"])`, 95% CI {eval}`lib.apa.interval(wage_lines.loc["Before", ["low", "high"]])`, and fell after it, *b* = {eval}`lib.apa.number(wage_lines.estimate["After"])`, 95% CI {eval}`lib.apa.interval(wage_lines.loc["After", ["low", "high"]])`.
# :::

# %% tags=["claims"]
assert (teams.talent == 0).mean() > 0.7, "Talent is very unevenly shared"
assert teams.talent.max() == 85, "In the shaded region there are no data"
assert line_trend.max() > 200, "predicts too few points for teams with some talent"
assert line_trend[-1] < -100, "too many for those with the most"
assert 50 < quadratic_trend.max() < line_trend.max(), "is lower now, but it has not gone"
assert np.ptp(quadratic_trend) < np.ptp(line_trend), "The square takes out much of the arch"
assert np.allclose(by_hand.params, quadratic.params), "The coefficients are the same as before"
assert len(smf.ols("points ~ talent + talent**2", teams).fit().params) == 2, "it quietly fits a straight line"
refusal = ""
try:
    lib.ols("points ~ talent + talent**2", teams)
except ValueError as error:
    refusal = str(error)
assert "I(talent**2)" in refusal, "checks for slips like this one, and tells you what to write"
assert quadratic.get_prediction(pd.DataFrame({"talent": scores})).se_mean.argmax() == 199, "it is widest on the right, where teams are scarce"
assert slopes.low[0] > 0 > slopes.high[1], "and neither interval includes zero"
assert not slopes.extrapolated.any(), "a modest team and a star-studded one"
assert np.allclose(slopes.estimate, b1 + 2 * b2 * slopes.talent), "The slopes match ours"
assert np.allclose(lib.tidy(centred).iloc[2], lib.tidy(quadratic).iloc[2]), "The square's row has not changed"
assert np.allclose(centred.fittedvalues, quadratic.fittedvalues), "this is the very same curve"
assert np.isclose(centred.params.iloc[1], b1 + 2 * b2 * teams.talent.mean()), "the height and the slope at the mean talent"
assert b2 < 0, "The one for the square is negative, as the theory predicted"
assert steps.p_value.iloc[0] < 0.05, "According to this model, every unit of talent is worth about"
assert steps.p_value.iloc[1] < 0.05, "So far we have good evidence that the curve bends"
assert steps.p_value.iloc[2] < 0.05, "So testing in order does not choose the quadratic for us"
assert np.isclose(steps.statistic.iloc[2], cubic.tvalues.iloc[-1] ** 2), "this is the same test as that term's *t*"
assert np.allclose(steps.f_squared, steps.delta_r_squared / (1 - steps.r_squared)), "divides that gain by the share of variance that is still unexplained"
assert np.isclose(f_value, steps.statistic.iloc[1]), "`compare_f_test` tests a model against a smaller one"
assert np.allclose(slope_test.conf_int()[0], [slopes.low[0], slopes.high[0]]), "`t_test` tests a weighted sum of the coefficients"
assert np.allclose(band, quadratic.get_prediction(pd.DataFrame({"talent": [10]})).conf_int()), "the height of the curve, with the limits of its band"
assert np.isclose(peak.estimate, -b1 / (2 * b2)), "which we can check against `lib.turning_point`"
assert peak.n_past == (teams.talent > peak.estimate).sum() < 8, "Only a handful of teams lie past the turning point"
assert peak.high - peak.low < 15, "and it looks reassuringly short"
assert team_lines.low["Before"] > 0, "The rise before the peak is clear"
assert team_lines.low["After"] < 0 < team_lines.high["After"], "these few teams cannot tell us whether the curve falls"
assert logarithm.rsquared > quadratic.rsquared, "The logarithm fits better"
assert logarithm.params.iloc[1] > 0, "has one coefficient fewer and never turns down"
assert quadratic.predict(grid).iloc[-1] < logarithm.predict(grid).iloc[-1] < cubic.predict(grid).iloc[-1], "the quadratic plunges, the cubic shoots upwards"
if lib.source("football").kind == "simulated":  # the curve of data/simulate.py
    assert np.allclose(logarithm.params, [250, 225], atol=10), "the curve from which the book's simulated teams were drawn"
assert shares["True hill"].min() > 95, "all three signs of it appear nearly every time"
assert shares.iloc[0, 1] > 90, "which is fair enough, since the truth does bend"
assert shares.iloc[1, 1] > 90, "the quadratic also finds a peak that does not exist"
assert shares.iloc[2, 1] < 5, "Only the two-lines check tells the two worlds apart"
assert workers.wages[workers.age > 45].std() > 1.5 * workers.wages[workers.age < 25].std(), "Wages vary more among older workers than among the young"
assert wage_peak.n_past == (workers.age > wage_peak.estimate).sum() > 500, "there are hundreds of people past the peak"
assert wage_lines.low["Before"] > 0 > wage_lines.high["After"], "Wages rise before the peak and fall after it"
assert wage_fit.params.iloc[2] < 0, "the quadratic coefficient was negative"
assert spline.rsquared - wage_fit.rsquared < 0.005, "is practically the same as the quadratic's"
assert spline.predict(by_age).iloc[-1] < spline.predict(by_age).max() - 2, "could have levelled off, but it comes down too"
assert (workers.age == workers.age.max()).sum() < 10, "The oldest ages have few workers"
assert workers.age.max() > 65, "those ages are all within the data"
assert workers.age.max() < 85, "nobody in our data is that old"
near = {age: workers.wages[abs(workers.age - age) <= 2].mean() for age in (25, 50, 65)}
assert near[50] > max(near[25], near[65]), "Workers of about 50 earned more, on average"
assert 45 < wage_peak.estimate < 52, "Mean wages climb until the late forties and then decline"

# %% [markdown]
# ## Exercises
#
# Have a go at each exercise before you read its solution. The first two need no code, and for the others you can copy a cell from the chapter and change it.
#
# :::{exercise} Read a curve
# :label: ex-curves-read
# A study predicts a test score from cups of coffee, $x$, and finds this curve:
#
# $$
# \hat y = 50 + 12x - 2x^2
# $$
#
# With pencil and paper, find the slope at 0, 2 and 4 cups. Where is the turning point, and what score is predicted there?
# :::
#
# :::{solution} ex-curves-read
# :class: dropdown
# Here $b_1$ is 12 and $b_2$ is −2, so the slope is $12 - 4x$, which gives 12, 4 and −4. It reaches zero at 3 cups, where the predicted score is $50 + 36 - 18 = 68$.
# :::
#
# <!-- slide: Discuss: does too much practice hurt? -->
#
# :::{exercise} Too much practice?
# :label: ex-curves-practice
# A paper relates hours of practice to the percentage of words recalled. The square is negative, *p* < .001, and the authors conclude that too much practice harms memory. You are a reviewer. What else could produce this result, and what would you ask to see?
# :::
#
# :::{solution} ex-curves-practice
# :class: dropdown
# Recall cannot pass 100%, so the curve has to level off even if practice never does any harm, and that alone would give a negative square. You could ask for the curve drawn over the data, the turning point with its interval, and the number of people past it, and then for a two-lines test and a rival model that levels off. Even a real fall would not show harm unless practice was assigned at random, because people with poor memories may be the ones who practise most.
# :::
#
# :::{exercise} Choose your own zero
# :label: ex-curves-zero
# You can centre on any value that interests you. Subtract 70 from `talent` and refit the quadratic. Before you run it, try to predict the coefficient of the new linear term. Where have you seen its standard error?
# :::
#
# :::{solution-start} ex-curves-zero
# :class: dropdown
# :::

# %%
teams["from_70"] = teams.talent - 70
moved = lib.ols("points ~ from_70 + I(from_70**2)", teams)
lib.apa.table(moved)

# %% [markdown]
# The linear term is the slope where the predictor is zero, and zero now means a talent score of 70, so its whole row matches the one that `lib.simple_slopes` gave for 70. Notice that the same term was positive before we moved the zero, which is why its sign cannot tell you about the curve as a whole.
#
# :::{solution-end}
# :::
#
# :::{exercise} Do professors' salaries peak?
# :label: ex-curves-salaries
# Load the real `salaries` data under the name `pay`, and copy its awkwardly named column with `pay["years"] = pay["yrs.since.phd"]`. Compare linear, quadratic and cubic models of `salary`, with HC3 errors. Then find the turning point, run `two_lines`, and write a two-sentence conclusion.
# :::
#
# :::{solution-start} ex-curves-salaries
# :class: dropdown
# :::

# %%
pay = lib.load("salaries")
pay["years"] = pay["yrs.since.phd"]
first = lib.ols("salary ~ years", pay, cov_type="HC3")
second = lib.ols("salary ~ years + I(years**2)", pay, cov_type="HC3")
third = lib.ols("salary ~ years + I(years**2) + I(years**3)", pay,
                cov_type="HC3")
pay_steps = lib.compare(first, second, third)
lib.apa.table(pay_steps)

# %% [markdown]
# The square helps, and there is no clear sign that the cube does, so we keep the quadratic.

# %%
pay_peak = lib.turning_point(second, "years")
print(pay_peak)
pay_lines = two_lines("salary", "years", pay, pay_peak.estimate, "HC3")
lib.apa.table(pay_lines)

# %% [markdown]
# The slope after the peak is negative, but its interval includes zero, so you might write:
#
# "Salary rose with years since the PhD at a diminishing rate, and the fitted quadratic peaked at {eval}`f"{pay_peak.estimate:.0f}"` years, 95% CI {eval}`lib.apa.interval((pay_peak.low, pay_peak.high), 0)`. Among the {eval}`pay_peak.n_past` professors past that point the slope was {eval}`lib.apa.number(pay_lines.estimate["After"], 0)` dollars a year, 95% CI {eval}`lib.apa.interval(pay_lines.loc["After", ["low", "high"]], 0)`, so a decline is plausible but not established."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert np.allclose(lib.tidy(moved).iloc[1], slopes.loc[1, lib.tidy(moved).columns].astype(float)), "its whole row matches the one that `lib.simple_slopes` gave for 70"
assert b1 > 0 > moved.params["from_70"], "the same term was positive before we moved the zero"
assert pay_steps.p_value.iloc[1] < 0.05 < pay_steps.p_value.iloc[2], "The square helps, and there is no clear sign that the cube"
assert pay_peak.kind == "maximum", "and the fitted quadratic peaked at"
assert pay_peak.n_past == (pay.years > pay_peak.estimate).sum(), "professors past that point"
assert pay_lines.low["Before"] > 0, "Salary rose with years since the PhD"
assert pay_lines.estimate["After"] < 0 < pay_lines.high["After"], "The slope after the peak is negative, but its interval includes zero"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - A square lets a predictor's slope depend on its own value.
# - The slope is $b_1 + 2b_2x$, so $b_1$ is the slope at zero.
# - A significant square shows a bend, which need not be a U.
# - Count the cases past the turn, fit two lines and try a rival.
# -->
#
# You can now fit a curve by adding `I(x**2)` to a formula, which lets the slope of a predictor depend on its own value. That slope is $b_1 + 2b_2x$, so $b_1$ describes the curve only at zero, and centring lets you choose where zero is. It is best to let a theory propose the curve, to draw it over the data, and to be wary of anything that it predicts beyond them.
#
# A significant square tells you that the relationship bends. Before you claim that it turns round, count the cases past the turning point, check that their own slope has the opposite sign, and try a rival curve that is able to level off.
#
# Along the way you have also loaded data, drawn figures, written a function and run a simulation, and those are the skills that the rest of the book builds on. In {doc}`Chapter 2 <02_interactions>` we will use them on a slope that depends on two other variables at once.
#
# ## Further reading
#
# {cite:t}`swaab2014` set out the too-much-talent effect. {cite:t}`long2024` looked for it in seven European football leagues, and found that more talent went with more success throughout. {cite:t}`simonsohn2018` shows that quadratic tests of a U can have a false-positive rate of 100%, and gives the full two-lines test, which is the version to use in a paper. For a whole book on interactions in regression, see {cite:t}`aiken1991`.
#
# ## About the data
#
# {eval}`lib.source("football")` {eval}`lib.source("slid")` {eval}`lib.source("salaries")` Both of the last two accompany {cite:t}`fox2019`. {doc}`../book/datasets` describes every column.
