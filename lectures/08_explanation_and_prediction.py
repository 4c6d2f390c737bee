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
# # Does a good fit mean good predictions? Explanation, prediction and overfitting
#
# <!-- slide: Can a personality questionnaire tell how old you are?
# - You regress age on 25 items in a sample of 100 people.
# - The R² looks respectable.
# - How well would the same equation do on the next person?
# -->
#
# Can a personality questionnaire tell how old you are? Imagine that you give 25 items to 100 people, regress age on their answers, and get a respectable $R^2$. It would be natural to write that personality "predicts" age, as many papers do. But the model was shown every one of those ages before it made its guesses, so you have not yet asked it to predict anything. In this chapter we will ask, by trying it on people whom it has never seen.
#
# The chapter is also a seminar on a paper by {cite:t}`yarkoni2017`, which is worth reading first. You will meet four discussion questions along the way. Try to settle on your own answer to each before you read ours, since there is more than one that you could defend.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to tell explanation from prediction, measure overfitting, split a model's error into bias and variance, and say what each of three remedies can do. Allow about 90 minutes with the discussions, and 40 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyfit, polyval
from scipy import stats

import lib

lib.use_style()

# %% [markdown]
# (sec-two-goals)=
# ## Two things that we might want from a model
#
# <!-- slide: Explanation asks why, and prediction asks what comes next
# - Explanation: what would happen if we changed this?
# - Prediction: what will we see in a case that we have not met?
# - Success at one does not guarantee success at the other.
# -->
#
# Think of two people who study depression in students. One is a researcher who wants to know whether losing sleep makes people depressed. She is trying to **explain** depression, which means identifying its causes. The other runs the counselling service, and wants to know which of this year's students will be depressed by the spring. He is trying to **predict** it, which means forecasting it accurately in new cases, and he will gladly use any clue, whether or not it is a cause.
#
# <!-- slide: Yarkoni and Westfall ask psychology to predict more
# - The field has attended almost wholly to explanation.
# - Its theories' ability to predict behaviour is small or unknown.
# - Borrowing from machine learning could improve our understanding too.
# -->
#
# Yarkoni and Westfall argue that psychology has attended almost wholly to the first goal. The result, they say, is intricate theories whose ability to predict behaviour is small or unknown. They propose that we borrow from machine learning, and suggest that paying more attention to prediction could in the end improve our understanding too.
#
# <!-- slide: Discuss: are the two goals allies or rivals? -->
#
# :::{exercise} Allies or rivals?
# :label: ex-predict-goals
# How do explanation and prediction support each other? When do they pull in opposite directions? Give an example of each from your own field.
# :::
#
# :::{solution} ex-predict-goals
# :class: dropdown
# A good theory tells a forecaster what to measure, and when a pattern should carry over to a new setting. Prediction returns the favour by testing the theory, because if a model with no theory forecasts relapse far better than yours, there must be something regular about relapse that yours has missed.
#
# They can also part company, for two reasons. A useful predictor need not be a cause, as when last year's absences forecast this year's without explaining them. And a true model can have more coefficients than your sample can estimate well, so that a simpler, false one predicts better ({ref}`ex-predict-true-model`).
# :::
#
# <!-- slide: Discuss: which goal does a regression serve? -->
#
# :::{exercise} One equation, two uses
# :label: ex-predict-regression
# Which parts of a regression's output serve explanation, and which serve prediction? How would your goal change the predictors that you include?
# :::
#
# :::{solution} ex-predict-regression
# :class: dropdown
# Explanation uses the coefficients and their intervals. These describe causes only if the design allows it, through random assignment or a convincing account of the confounders, so you choose predictors by their causal role. To estimate a treatment's total effect, for example, you would leave out anything that the treatment changes.
#
# Prediction uses the fitted values and their errors on new cases, and any variable is welcome if it lowers those errors and will be known when the forecast is needed. The usual $R^2$ settles neither question, since it only describes the fit to the sample in hand.
# :::
#
# (sec-overfitting)=
# ## What happens when a model meets new people?
#
# <!-- slide: Fit the model to some people, and test it on others
# - We have ages and 25 answers from over two thousand adults.
# - The **training set** is 100 of them, drawn at random. We fit the model to these.
# - The **test set** is everyone else, kept hidden from the model.
# -->
#
# Let us run the study of personality and age, using real answers to an online questionnaire. We keep the adults who answered every item. To save typing 25 names, `" + ".join` builds the formula by putting plus signs between them.

# %%
bfi = lib.load("bfi").drop(columns=["gender", "education"]).dropna()
adults = bfi[bfi.age >= 18]
items = bfi.columns.drop("age")
formula = "age ~ " + " + ".join(items)  # "age ~ A1 + A2 + ... + O5"


# %% [markdown]
# That leaves {eval}`f"{len(adults):,}"` people, so we can draw 100 at random to be our study and still have plenty to spare. The people to whom we fit the model are called the **training set**, and the others, whom we keep hidden from it, are the **test set**. In the function below, `.sample` draws the first group and `.drop` leaves the second.

# %%
def split(data, n, seed):
    train = data.sample(n, random_state=seed)
    return train, data.drop(train.index)


train, test = split(adults, 100, seed=0)
fit = lib.ols(formula, train)


# %% [markdown]
# <!-- slide: R² is the share of squared error that the model saves -->
#
# We also need a way to score the model's guesses. The usual one is to take each miss, square it, and average the squares, which gives the **mean squared error** (MSE). Writing $y$ for a person's age and $\hat y$ ("y hat") for the guess:
#
# $$
# \begin{aligned}
# \text{MSE} &= \operatorname{mean}\big((y - \hat y)^2\big) \\
# R^2 &= 1 - \frac{\text{MSE}}{\text{variance of } y}
# \end{aligned}
# $$
#
# The variance in the second line is the MSE that you would get by guessing the group's mean age for everyone, so $R^2$ is the share of that error which the model saves you. In the training set this is the $R^2$ that you already know, but written this way it works for any set of people. We only have to ask `fit.predict` to apply the fitted equation to them.
#
# <!-- slide: On new people, R² can be negative: worse than guessing the mean -->

# %%
def mse(observed, predicted):
    return np.mean((observed - predicted) ** 2)


def r_squared(observed, predicted):
    return 1 - mse(observed, predicted) / np.var(observed)


print(f"Training R²: {r_squared(train.age, fit.predict(train)):.2f}")
print(f"Test R²:    {r_squared(test.age, fit.predict(test)):.2f}")


# %% [markdown]
# The first number is the one that a paper would usually report. The second is negative, which may look like a mistake in something called a square, but it simply means that you would have done better to ignore the questionnaire and guess the mean. Were we just unlucky in our 100 people? The way to find out is to run the study 200 times, with a different training set each time.

# %%
def one_study(n, seed):
    train, test = split(adults, n, seed)
    fit = lib.ols(formula, train)
    return {"Training": fit.rsquared, "Adjusted": fit.rsquared_adj,
            "Test": r_squared(test.age, fit.predict(test))}


studies = pd.DataFrame([one_study(100, seed) for seed in range(200)])
typical = studies.median()

# %% [markdown]
# <!-- slide: In study after study, the model fits its sample and fails on new people -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-splits", "caption": "The same model in 200 studies of 100 people. Each study gives one point in each row, and the black bars are the medians. To the left of the dashed line, guessing the mean would be better."}, "image": {"alt": "Three strips of points. Training R squared is near .3, adjusted R squared is near .1, and test R squared is almost always below zero."}}
jitter = np.random.default_rng(0).uniform(-0.22, 0.22, 200)
fig, ax = plt.subplots(figsize=(5.6, 2.8))
for height, (name, colour) in enumerate(zip(studies, ["C0", "0.5", "C1"])):
    ax.scatter(studies[name], height + jitter, color=colour, s=10, alpha=0.6, linewidths=0)
    ax.vlines(typical[name], height - 0.35, height + 0.35, color="black")
ax.axvline(0, color="black", linestyle="--", linewidth=1)
ax.set(xlabel="R²", ylim=(2.5, -0.5))
ax.set_yticks(range(3), studies.columns);

# %% [markdown]
# {numref}`fig-predict-splits` shows that luck had little to do with it. The median training $R^2$ is {eval}`lib.apa.bounded(typical.Training)`, but the test $R^2$ is negative in all 200 studies, with a median of {eval}`lib.apa.bounded(typical.Test)`. (We will come back to the middle row shortly.) To see what goes wrong, let us look inside the study whose test $R^2$ is nearest the median.
#
# <!-- slide: The model has overfitted, so its guesses are far too bold -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-age", "caption": "A typical study's equation, applied to two sets of people. Perfect predictions would lie on the dashed line."}, "image": {"alt": "Two scatterplots of actual against predicted age. The training points rise along the diagonal. The test points form a wide cloud with little slope."}}
inside, outside = split(adults, 100, (studies.Test - typical.Test).abs().idxmin())
guess = lib.ols(formula, inside).predict
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.2), sharex=True, sharey=True)
axes[0].scatter(guess(inside), inside.age, color="C0", s=14)
axes[1].scatter(guess(outside), outside.age, color="C1", s=8, alpha=0.3, linewidths=0)
for ax, name in zip(axes, ["Training set", "Test set"]):
    ax.axline((30, 30), slope=1, color="black", linestyle="--", linewidth=1)
    ax.set(title=name, xlabel="Predicted age (years)")
axes[0].set_ylabel("Actual age (years)");

# %% [markdown]
# On the left of {numref}`fig-predict-age`, the people whom the model calls older really do tend to be older. On the right it is just as bold, calling some new people teenagers and others middle-aged, but on average those two groups differ in age far less than it claims. The model has learnt the accidents of its own sample along with the patterns in the population, and the accidents do not happen again. This is called **overfitting**.
#
# :::{admonition} Without lib
# :class: without-lib
# In scikit-learn, Python's standard package for prediction, a model takes a table of predictors and an outcome in place of a formula. Its `.score` method computes the same $R^2$ as our function, so this repeats our first study's test. The library can also do the splitting for you, with `train_test_split`.
# :::

# %% tags=["without-lib"]
from sklearn.linear_model import LinearRegression

regression = LinearRegression().fit(train[items], train.age)
print(f"Test R²: {regression.score(test[items], test.age):.2f}")


# %% [markdown]
# (sec-noise-r-squared)=
# ### How can a model fit accidents?
#
# It is tempting to think that noise, being random, cannot correlate with anything. That is true in the population, but in a sample, a column of random numbers will have some small correlation with whatever you set beside it, and least squares makes use of every one. We can see how much they add up to by running regressions in which the outcome and all $p$ predictors are pure noise. The dot in the formula stands for every column but the outcome.

# %%
def noise_fit(n, p):
    noise = pd.DataFrame(rng.normal(size=(n, p + 1))).add_prefix("x")
    return lib.ols("x0 ~ .", noise).rsquared


# %% [markdown]
# <!-- slide: Pure noise earns an R² of about p / (n − 1) -->
#
# The two `for` lines below try every pairing of a sample size with a number of predictors, and we average 100 studies of each.

# %%
rng = np.random.default_rng(8)
rows = []
for n in 30, 100, 300:
    for p in 5, 25:
        average = np.mean([noise_fit(n, p) for _ in range(100)])
        rows.append([n, p, average, p / (n - 1)])
columns = ["People", "Predictors", "Mean R²", "p / (n − 1)"]
chance = pd.DataFrame(rows, columns=columns)
lib.apa.table(chance, digits=2)


# %% [markdown]
# With 30 people, 25 columns of noise "explain" {eval}`f"{chance['Mean R²'][1]:.0%}"` of the variance, while with 300 they explain only {eval}`f"{chance['Mean R²'][5]:.0%}"`. As the last column shows, the training $R^2$ from $p$ useless predictors and $n$ people averages $p/(n-1)$. For a study like ours that comes to .25, so most of our respectable {eval}`lib.apa.bounded(typical.Training)` could have been had from random numbers.
#
# Adjusted $R^2$, the middle row of {numref}`fig-predict-splits`, corrects for this, and its median is {eval}`lib.apa.bounded(typical.Adjusted)`. It is still well above the test $R^2$, because it estimates how well the *population's* coefficients would predict. New people have to make do with your imperfect estimates of those coefficients.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A paper reports $R^2$ = .24 from 10 predictors and 41 participants. How impressed should you be?
#
# - Very, because the model will explain about a quarter of the variance in new people.
#   - Not quite. That figure comes from the training set, and the test $R^2$ could easily be negative.
# - Fairly, because random predictors would give an $R^2$ near zero.
#   - Not quite. They would in the population, but in a sample each one picks up some variance by chance.
# - Hardly, because noise would do about as well.
#   - Right. Ten useless predictors would average 10 / 40, which is .25.
# :::
#
# (sec-flexibility)=
# ## How flexible should a model be?
#
# <!-- slide: To see overfitting from the inside, invent a world
# - Performance truly rises with arousal, and then declines.
# - We simulate 2,000 experiments, each with a fresh test set.
# - We fit polynomials, from degree 1 (a line) to degree 9.
# -->
#
# To understand overfitting from the inside, it helps to have a world whose truth we know. So let us invent one, in which performance rises with arousal and then declines. An experiment sets arousal at 20 levels and shares its participants equally among them, and their scores scatter around the true curve with an SD of 8. The function `experiments` simulates 2,000 such experiments, one in each row of `old`, and gives each a fresh test set in `new`. (The operator `//` divides and gives a whole number.)

# %%
def truth(arousal):
    return 30 + 30 * arousal * np.exp(-arousal / 3.5)


def experiments(n):
    arousal = np.repeat(np.linspace(0, 10, 20), n // 20)
    old, new = truth(arousal) + rng.normal(0, 8, size=(2, 2000, n))
    return arousal, old, new


worlds = {20: experiments(20), 200: experiments(200)}


# %% [markdown]
# We will fit polynomials ({doc}`Chapter 1 <01_polynomials>`), because their flexibility is set by one number. That is the **degree**, or highest power, where 1 gives a line, 2 a parabola, and each step up allows one more bend. NumPy's `polyfit` finds the coefficients for all the experiments at once (it wants them in columns, so `.T` turns the table on its side), and `polyval` makes the predictions. An underscore stands in for any value that we do not need.

# %%
def predictions(n, degree):
    arousal, old, _ = worlds[n]
    return polyval(arousal, polyfit(arousal, old.T, degree))


errors = {}
for n, (_, old, new) in worlds.items():
    for degree in range(1, 10):
        fitted = predictions(n, degree)
        errors[n, degree] = [mse(old, fitted), mse(new, fitted)]
errors = pd.DataFrame(errors, index=["Training", "Test"]).T

# %% [markdown]
# <!-- slide: Training error only falls, but test error falls and then rises -->
#
# The results are on the right of {numref}`fig-predict-degree`. Follow the test error from degree 1 to degree 9, and try to find where it turns upward. Then compare the picture for 20 people with the one for 200.

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-degree", "caption": "On the left, a polynomial (blue) fitted to one experiment, with the true curve dashed. On the right, the errors averaged over 2,000 of them. The dotted line is the error that the true curve itself would make."}}
grid = np.linspace(0, 10, 200)


def draw(degree, n):
    arousal, old, _ = worlds[n]
    fig, (left, right) = plt.subplots(1, 2, figsize=(5.6, 3.2), layout="none")
    fig.subplots_adjust(left=0.11, right=0.99, bottom=0.15, top=0.97, wspace=0.4)
    left.plot(arousal, old[0], "o", color="0.6", markersize=4 if n == 20 else 2)
    left.plot(grid, truth(grid), "--", color="black", linewidth=1)
    left.plot(grid, polyval(grid, polyfit(arousal, old[0], degree)), color="C0")
    left.set(xlabel="Arousal", ylabel="Performance", ylim=(0, 100))
    for name, style in ("Test", "C1s-"), ("Training", "C0o--"):
        right.plot(errors.loc[n][name], style, markevery=[degree - 1], markersize=7, label=name)
    right.axhline(64, color="black", linestyle=":", linewidth=1)
    right.set(xlabel="Degree", ylabel="MSE", ylim=(0, 180), xticks=range(1, 10, 2))
    right.legend(loc="upper right")
    here = errors.loc[n, degree]
    return (f"With degree {degree} and {n} people, the MSE averages "
            f"{here.Training:.0f} in training and {here.Test:.0f} on new people.")


lib.explore(draw, {"Degree": range(1, 10), "People": [20, 200]}, start=[9, 20])

# %% [markdown]
# A straight line is too stiff to follow the curve, so it does badly in both sets, and we say that it **underfits**. From there the training error keeps falling, as it must, since a larger model can always copy a smaller one. But with 20 people the test error is lowest at degree {eval}`errors.loc[20].Test.idxmin()`, and beyond that the extra bends are mostly chasing noise. Notice that the training error even drops below the dotted line, which means that the model fits its sample better than the truth does. With 200 people, the needless bends cost very little.
#
# (sec-bias-variance)=
# ## Two ways to be wrong: bias and variance
#
# <!-- slide: Bias is the same miss in every study, and variance is a new miss each time -->
#
# The line and the ninth-degree curve both predict worse than the cubic, but for opposite reasons. You can see them in {numref}`fig-predict-many`, where each model has been fitted to 30 separate experiments of 20 people.

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-many", "caption": "Each blue curve is the fit from one experiment. The dashed curve is the truth."}, "image": {"alt": "Three panels. Straight lines agree with each other but miss the true arch. Cubics follow it closely. Ninth-degree curves wiggle widely around it."}}
arousal, old, _ = worlds[20]
fig, axes = plt.subplots(1, 3, figsize=(6.4, 2.8), sharey=True)
for ax, degree in zip(axes, [1, 3, 9]):
    curves = polyval(grid, polyfit(arousal, old[:30].T, degree))
    ax.plot(grid, curves.T, color="C0", alpha=0.3, linewidth=0.8)
    ax.plot(grid, truth(grid), "--", color="black")
    ax.set(title=f"Degree {degree}", xlabel="Arousal")
axes[0].set_ylabel("Performance");


# %% [markdown]
# The lines agree with one another quite well, but they all miss the peak. A gap like this, between the truth and the average prediction over many studies, is called **bias**. The ninth-degree curves have hardly any, since they are right on average, but each of them wanders off in its own way. The amount by which a prediction changes from one study to the next is its **variance**.
#
# <!-- slide: Test error is squared bias, plus variance, plus noise -->
#
# Even a perfect model would make errors, because people differ in ways that arousal does not capture, and we call that part noise. Averaged over many studies, these three account for the test error exactly:
#
# $$
# \begin{aligned}
# \text{test MSE} = \text{bias}^2 &+ \text{variance} \\
# &+ \text{noise}
# \end{aligned}
# $$
#
# <!-- slide: In our invented world we can compute each part, and the noise is 8² = 64 -->
#
# You need not take this on trust, because in our invented world we can compute each part. The noise is $8^2 = 64$. For the other two, `axis=0` takes the mean or the variance of the predictions down the 2,000 experiments.

# %%
def three_parts(n, degree):
    arousal, fitted = worlds[n][0], predictions(n, degree)
    bias_squared = mse(truth(arousal), fitted.mean(axis=0))
    variance = fitted.var(axis=0).mean()
    return {"n": n, "Degree": degree, "Bias²": bias_squared,
            "Variance": variance, "Sum": bias_squared + variance + 64,
            "Test": errors.Test[n, degree]}


# %% [markdown]
# <!-- slide: More data shrinks variance and leaves bias alone (Sum includes the noise of 64) -->

# %%
parts = pd.DataFrame([three_parts(n, degree)
                      for n in (20, 200) for degree in (1, 3, 9)])
lib.apa.table(parts, digits=1)

# %% [markdown]
# The column Sum adds the noise of 64 to the other two parts, and it agrees with the test MSE that we measured directly, apart from a little simulation error. Now read down the first three rows, and you will see that as the model becomes more flexible its bias falls while its variance rises. This is the **bias-variance trade-off**, and it explains why the best predictor is a compromise that puts up with a little bias.
#
# Finally, compare 20 people with 200. Every variance falls to about a tenth of its size, but the biases stay where they were, because a straight line cannot follow a curve however many people you give it.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# A straight line, fitted to 5,000 people, has almost the same large error in training and in testing. You suspect that the true relation is curved. What is most likely to help?
#
# - Letting the line bend.
#   - Right. The two errors agree, so there is little variance, and a more flexible model can reduce the bias.
# - Recruiting another 5,000 people.
#   - Not quite. More people reduce variance, and this model has hardly any left to lose.
# - Shrinking the slope towards zero.
#   - Not quite. That would make the model stiffer still, adding bias in order to save very little variance.
# :::

# %% tags=["claims"]
assert np.isclose(r_squared(train.age, fit.predict(train)), fit.rsquared), "In the training set this is the $R^2$ that you already know"
assert studies.Test[0] < 0, "The second is negative, which may look like a mistake"
assert np.isclose(regression.score(test[items], test.age), studies.Test[0]), "method computes the same $R^2$ as our function"
assert 0.28 < typical.Training < 0.36, "Training R squared is near .3"
assert 0.05 < typical.Adjusted < 0.15, "adjusted R squared is near .1"
assert typical.Test < -0.1, "It is still well above the test $R^2$"
assert (studies.Test < 0).all(), "is negative in all 200 studies"
assert np.polyfit(guess(outside), outside.age, 1)[0] < 0.5, "those two groups differ in age far less than it claims"
assert (guess(outside) < 20).any() and (guess(outside) > 42).any(), "calling some new people teenagers and others middle-aged"
assert np.allclose(chance.iloc[:, 2], chance.iloc[:, 3], atol=0.03), "Pure noise earns an R² of about p / (n − 1)"
few, many = errors.loc[20], errors.loc[200]
assert few.Training.is_monotonic_decreasing, "From there the training error keeps falling"
assert few.Training[9] < 64, "the training error even drops below the dotted line"
assert few.Test.idxmin() == 3, "The line and the ninth-degree curve both predict worse than the cubic"
assert few.Test.loc[4:].is_monotonic_increasing, "beyond that the extra bends are mostly chasing noise"
assert many.Test[9] < many.Test.min() + 3, "With 200 people, the needless bends cost very little"
assert np.allclose(parts["Sum"], parts.Test, rtol=0.025), "it agrees with the test MSE that we measured directly"
bias, spread = parts["Bias²"].to_numpy(), parts.Variance.to_numpy()
assert bias[0] > bias[1] > bias[2], "as the model becomes more flexible its bias falls"
assert bias[2] < 0.1, "The ninth-degree curves have hardly any"
assert spread[0] < spread[1] < spread[2], "while its variance rises"
assert np.allclose(spread[3:] / spread[:3], 0.1, atol=0.015), "Every variance falls to about a tenth of its size"
assert np.allclose(bias[3:], bias[:3], atol=0.1), "the biases stay where they were"

# %% [markdown]
# (sec-three-remedies)=
# ## What can we do about overfitting?
#
# <!-- slide: There are three remedies for overfitting
# - More data reduces variance.
# - Cross-validation measures the damage, so that you can choose a better model.
# - Regularisation accepts some bias in return for less variance.
# -->
#
# Now that we know overfitting to be a problem of variance, we can see three ways to deal with it. We can reduce the variance by testing more people, measure what it costs us, or trade some of it for bias.
#
# (sec-learning-curves)=
# ### Collect more data
#
# To see what more people would buy, let us predict hourly wages from age in a real Canadian survey, with a line and with a fifth-degree polynomial. This time we take the square root of the MSE, which is called the **root mean squared error** (RMSE), so that the errors are in dollars.

# %%
slid = lib.load("slid")[["age", "wages"]].dropna()


def wage_errors(degree, n, seed):
    train, test = split(slid, n, seed)
    curve = polyfit(train.age, train.wages, degree)
    return [mse(people.wages, polyval(people.age.to_numpy(), curve)) ** 0.5
            for people in (train, test)]


# %% [markdown]
# We try seven sizes of training set, and fill a table of blanks (`np.nan`) with the median of 100 splits at each. A plot of the errors against the size of the training set is known as a **learning curve**.

# %%
sizes = [25, 50, 100, 200, 400, 800, 1600]
learning = {}
for name, degree in ("Line", 1), ("Polynomial", 5):
    learning[name] = pd.DataFrame(np.nan, sizes, ["training", "test"])
    for n in sizes:
        runs = [wage_errors(degree, n, seed) for seed in range(100)]
        learning[name].loc[n] = np.median(runs, axis=0)

# %% [markdown]
# <!-- slide: A flexible model pays off only when there are enough people -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-learning", "caption": "Learning curves for wages. Each point is the median of 100 random training sets, with everyone else as the test set."}, "image": {"alt": "As the training set grows, test error falls and training error rises to meet it. The polynomial's test error starts above the line's and ends below it."}}
fig, ax = plt.subplots()
for (name, curve), look in zip(learning.items(), ["C0o", "C1s"]):
    ax.plot(curve.test, look + "-", label=f"{name}, test")
    ax.plot(curve.training, look + ":", markerfacecolor="white", label=f"{name}, training")
ax.set(xscale="log", xlabel="People in the training set", ylabel="RMSE (dollars an hour)")
ax.set_xticks(sizes, sizes)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2);


# %% [markdown]
# Follow the solid curves in {numref}`fig-predict-learning`, which show the test errors. With 25 people the line predicts better, but from 200 onwards the polynomial is clearly ahead, so the best model depends on how much data you have. For both models, the gap between training and test error closes as the sample grows. The line levels off at a higher error, though, because wages do not rise steadily with age, and that remaining difference is due to its bias.
#
# (sec-remedy-cross-validation)=
# ### Measure the damage
#
# <!-- slide: Cross-validation measures the damage with one modest sample
# - You will seldom have two thousand people to spare.
# - So let each part of the sample take a turn as the test set.
# - It cannot improve a model, but it tells you how far to trust one.
# -->
#
# We caught the questionnaire overfitting only because we had some two thousand people to spare, and you will seldom be so lucky. **Cross-validation** does the same job with one modest sample, by letting each part of it take a turn as the test set. Although it cannot improve a model, it tells you how far to trust one and which of several to prefer, and it is the subject of {doc}`Chapter 9 <09_cross_validation>`.
#
# (sec-shrinking-slopes)=
# ### Make the model more cautious
#
# <!-- slide: The crudest regularisation multiplies every slope by the same fraction -->
#
# We saw that an overfitted model makes guesses that are too bold, which suggests that we might do better by toning them down. Restraining a model in this way is called **regularisation**. The crudest version multiplies every slope by the same fraction, which pulls each prediction towards the mean of the training set. Let us try it on our 200 studies of age. The curly brackets at the end build a dictionary, with one score for each fraction.

# %%
def shrink(seed):
    train, test = split(adults, 100, seed)
    centre = train.age.mean()
    bold = lib.ols(formula, train).predict(test) - centre
    return {f"Slopes × {share}": r_squared(test.age, centre + share * bold)
            for share in (1, 0.75, 0.5, 0.25, 0)}


# %% [markdown]
# <!-- slide: Shrinking the slopes improves the predictions of age -->

# %%
shrunk = pd.DataFrame([shrink(seed) for seed in range(200)]).median()
lib.apa.table(shrunk.to_frame("Median test R²"), digits=2)


# %% [markdown]
# The first row is ordinary least squares, and the last guesses the training mean for everyone. Cutting the slopes to a quarter biases them on purpose, and can only worsen the fit to the training set, yet it lifts the test $R^2$ from {eval}`lib.apa.bounded(shrunk.iloc[0])` to {eval}`lib.apa.bounded(shrunk.iloc[3])`. That is still a weak model, because 100 people reveal only a little of the pattern, but it is now a shade better than guessing. We could see which fraction worked best only by peeking at the test sets, so {doc}`Chapter 10 <10_lasso>` will give us a fair way to choose, as well as a better way to shrink.
#
# (sec-p-hacking)=
# ## The analyst can overfit too
#
# <!-- slide: The analyst can overfit too, which is called p-hacking
# - A treatment does nothing at all.
# - A researcher tests four outcomes, in everyone, in women and in men.
# - She reports the best of the twelve, and another lab repeats it.
# -->
#
# A model does not need many terms in order to overfit, because the flexibility can also lie with a researcher who tries several analyses and reports the one that worked. This is known as ***p*-hacking**, and Yarkoni and Westfall treat it as another kind of overfitting.
#
# Suppose that a treatment does nothing at all. A researcher measures 40 treated people and 40 controls on four related outcomes, and she looks at everyone, then at the women alone, and then at the men alone. The next function simulates her study as 2 groups × 40 people × 4 outcomes. Each `slice` picks out a range of people, and `.extend` adds their four results to a list. So it returns twelve *p*-values and twelve values of Cohen's *d*, the difference between the groups in standard deviations.

# %%
def twelve_tests():
    shared = rng.normal(size=(2, 40, 1))  # makes the outcomes correlate .5
    treated, control = shared + rng.normal(size=(2, 40, 4))
    p, d = [], []
    for who in slice(0, 40), slice(0, 20), slice(20, 40):
        result = stats.ttest_ind(treated[who], control[who])
        p.extend(result.pvalue)
        d.extend(result.statistic * np.sqrt(2 / len(treated[who])))
    return p, d


# %% [markdown]
# <!-- slide: The treatment does nothing, yet the best of twelve analyses often "works" -->
#
# Now we let 1,000 such researchers each pick their smallest *p*-value. Whenever it is below .05, another lab repeats that exact comparison on new people, and we count its result in the direction that was first reported (`np.sign`). The `z` in the last line stops a zero from printing as −0.00.

# %%
reported, replicated = [], []
for _ in range(1000):
    p, d = twelve_tests()
    best = np.argmin(p)  # the position of the smallest p
    if p[best] < 0.05:
        _, d_again = twelve_tests()
        reported.append(abs(d[best]))
        replicated.append(np.sign(d[best]) * d_again[best])
print(f"Researchers with a finding: {len(reported) / 1000:.0%}")
print(f"Mean d as reported:         {np.mean(reported):.2f}")
print(f"Mean d in the replications: {np.mean(replicated):z.2f}")

# %% [markdown]
# One planned test would give a false finding 5% of the time, but the freedom to choose raises that to {eval}`f"{len(reported) / 1000:.0%}"`. The findings look substantial too, with the groups {eval}`f"{np.mean(reported):.2f}"` standard deviations apart on average, and yet they all but vanish in the replications. In effect, the original study was a training set and the replication was its test set. A reader could not have known, because each paper would show just one innocent *t* test.
#
# <!-- slide: Discuss: how much does your own work overfit? -->
#
# :::{exercise} Your own last analysis
# :label: ex-predict-own
# Think of an analysis that you have run, or a paper that you rely on. Count the people, the coefficients, and the decisions made after seeing the data. How much of the result would you expect to survive in a new sample?
# :::
#
# :::{solution} ex-predict-own
# :class: dropdown
# Imagine a thesis with 81 participants and 12 terms, counting dummy variables and products. Noise alone would give an $R^2$ near $12/80 = .15$, so a reported .25 is much less impressive than it sounds.
#
# Then add what the table leaves out, which might be two ways of scoring the outcome, two rules for outliers, and covariates in or out, making eight possible analyses. If the results guided those choices, then even adjusted $R^2$ is too kind, because it counts only the terms that survived. A planned comparison of two large groups, by contrast, has very little room to overfit.
# :::
#
# (sec-prediction-and-cause)=
# ## Does a model that predicts well tell us what to do?
#
# After all this, you might feel that a model which passes its test can be trusted for anything. To see why it cannot, consider an invented clinic where people in greater need are given more hours of therapy, and where each hour *lowers* their final distress by one point. As {numref}`fig-predict-clinic` shows, need affects both hours and distress, but nobody records it.
#
# <!-- slide: In an invented clinic, need drives both therapy and distress -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-predict-clinic", "caption": "The causes at work in the invented clinic. Therapy helps, but the people who get the most of it were the worst off to begin with."}, "image": {"alt": "A diagram. Arrows marked raises lead from need to hours of therapy and to distress. An arrow marked lowers leads from hours of therapy to distress."}}
cause, dose, outcome = "Need\n(not recorded)", "Hours of\ntherapy", "Final\ndistress"
lib.diagram({cause: (1, 1), dose: (0, 0), outcome: (2, 0)},
            [(cause, dose, "raises"), (cause, outcome, "raises"), (dose, outcome, "lowers")]);


# %% [markdown]
# <!-- slide: Each hour lowers distress by one point, and a trial hands out the hours by lottery -->
#
# The function below simulates a year's clients. It can also run a trial, in which the same hours are handed out by lottery.

# %%
def clinic(randomised):
    need = rng.normal(size=1000)
    hours = 10 + 2 * need + rng.normal(size=1000)
    if randomised:
        hours = rng.permutation(hours)
    distress = 50 + 10 * need - hours + rng.normal(0, 3, size=1000)
    return pd.DataFrame({"hours": hours, "distress": distress})


# %% [markdown]
# <!-- slide: A model can predict well and get the sign of an effect wrong -->
#
# We fit a model to one ordinary year, and then test it both on another ordinary year and on the trial.

# %%
therapy = lib.ols("distress ~ hours", clinic(randomised=False))
usual, trial = clinic(randomised=False), clinic(randomised=True)
usual_r2 = r_squared(usual.distress, therapy.predict(usual))
trial_r2 = r_squared(trial.distress, therapy.predict(trial))
print(f"Slope: {therapy.params['hours']:+.1f} points per hour")
print(f"Test R²: {usual_r2:.2f} in a usual year, {trial_r2:.2f} in the trial")

# %% [markdown]
# The model predicts an ordinary year's clients well, because long therapy is a sign of great need. But its slope is positive when the true effect is −1, so a manager who cut therapy on this evidence would do real harm. And once the hours are handed out differently, the predictions fail as well, because a test set can vouch for a model only under the conditions that produced it.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# In a large test set, library visits predict students' grades well. What has the university learnt?
#
# - That requiring visits would raise grades.
#   - Not quite. Keen students may both visit more and score higher, so a requirement might change nothing.
# - That visits can help to spot who may struggle.
#   - Right. That is a prediction, and it should hold for as long as students use the library as they do now.
# - That the model contains no confounded predictors.
#   - Not quite. A confounded predictor can do very well in a test set, as hours of therapy just did.
# :::
#
# <!-- slide: Discuss: what should psychology change? -->
#
# :::{exercise} What should change?
# :label: ex-predict-change
# You edit a journal. Which two requirements would you introduce after reading Yarkoni and Westfall? What would you refuse to give up?
# :::
#
# :::{solution} ex-predict-change
# :class: dropdown
# We would ask any paper that says "predicts" to report its error on cases that played no part in building the model, beside the error of a simple baseline. We would also ask authors to separate planned analyses from explored ones, and to confirm the second kind on fresh data. Both need larger samples, which means fewer studies and more sharing.
#
# We would keep experiments and theory, because the clinic shows that accuracy alone cannot tell you what to change. And a treatment can be well worth giving even though it accounts for little of the variation between people.
# :::
#
# (sec-reporting-prediction)=
# ## Writing it up
#
# Tell your reader how the people were split and how often, and label every $R^2$ as belonging to the training set or the test set.
#
# <!-- slide: Report accuracy in people whom the model has not seen -->
#
# :::{admonition} A results paragraph
# :class: report
# Adults with complete data (*N* = {eval}`f"{len(adults):,}"`) were split at random 200 times into a training set (*n* = 100) and a test set (*n* = {eval}`f"{len(test):,}"`). In the training sets, a linear regression of age on the 25 items had a median *R*² of {eval}`lib.apa.bounded(typical.Training)` (adjusted *R*² = {eval}`lib.apa.bounded(typical.Adjusted)`). These equations did not generalise. The median test *R*², computed as 1 − MSE / variance, was {eval}`lib.apa.bounded(typical.Test)`, and the middle 90% of splits gave values from {eval}`lib.apa.bounded(studies.Test.quantile(0.05))` to {eval}`lib.apa.bounded(studies.Test.quantile(0.95))`.
# :::
#
# This paragraph is about equations fitted to 100 people. Whether the items hold any information about age is another question, which you can take up in {ref}`ex-predict-more-people`.

# %% tags=["claims"]
stiff, bendy = learning["Line"], learning["Polynomial"]
assert stiff.test[25] < bendy.test[25], "With 25 people the line predicts better"
assert (bendy.test < stiff.test).loc[200:].all(), "from 200 onwards the polynomial is clearly ahead"
assert all(abs(each.test - each.training)[1600] < 0.1 < (each.test - each.training)[25] for each in (stiff, bendy)), "the gap between training and test error closes as the sample grows"
assert stiff.test[1600] > bendy.test[1600] + 0.2, "The line levels off at a higher error"
assert np.isclose(shrunk.iloc[0], typical.Test), "The first row is ordinary least squares"
assert shrunk.argmax() == 3, "We could see which fraction worked best"
assert 0.005 < shrunk.max() < 0.08, "it is now a shade better than guessing"
assert len(reported) > 200, "the best of twelve analyses often"
assert np.mean(reported) > 0.5, "The findings look substantial too"
assert abs(np.mean(replicated)) < 0.06, "they all but vanish in the replications"
assert therapy.params["hours"] > 0, "its slope is positive when the true effect is −1"
assert usual_r2 > 0.5, "The model predicts an ordinary year's clients well"
assert trial_r2 < 0, "the predictions fail as well"
assert 2000 < len(test) < 2300, "we had some two thousand people to spare"

# %% [markdown]
# ## Exercises
#
# :::{exercise} Diagnose two models
# :label: ex-predict-diagnose
# Model A has a training MSE of 10 and a test MSE of 45. Model B, fitted to the same people, has 40 and 42. Which would you use today? Which has more to gain from a larger sample?
# :::
#
# :::{solution} ex-predict-diagnose
# :class: dropdown
# B has the lower test error, so it is the one to use today. Its two errors are already close, which means that more people will do little for it. A's wide gap is a sign of variance, and since more people will shrink that, A may well overtake B in a larger study.
# :::
#
# :::{exercise} More people
# :label: ex-predict-more-people
# Use `one_study` to repeat the study of age 50 times with training sets of 1,500. Before you run it, say which way the training $R^2$ and the test $R^2$ will move.
# :::
#
# :::{solution-start} ex-predict-more-people
# :class: dropdown
# :::

# %%
large = pd.DataFrame([one_study(1500, seed) for seed in range(50)]).median()
print(f"Median training R² {large.Training:.2f}, test R² {large.Test:.2f}")

# %% [markdown]
# The training $R^2$ falls, because there is less room to fit accidents, and the test $R^2$ rises above zero. So the items do hold a little information about age. Notice that the larger study would look worse on paper, even though it has the better model.
#
# :::{solution-end}
# :::
#
# :::{exercise} When the true model loses
# :label: ex-predict-true-model
# Let the truth be $y = x + 0.1x^2$ plus standard normal noise, at 20 evenly spaced values of $x$ from −1 to 1. Over 2,000 simulated studies, does a line or a quadratic have the lower test MSE? Why?
# :::
#
# :::{solution-start} ex-predict-true-model
# :class: dropdown
# :::

# %%
rng = np.random.default_rng(1)
x = np.linspace(-1, 1, 20)
old, new = x + 0.1 * x**2 + rng.normal(size=(2, 2000, 20))
line = mse(new, polyval(x, polyfit(x, old.T, 1)))
quadratic = mse(new, polyval(x, polyfit(x, old.T, 2)))
print(f"Test MSE: line {line:.2f}, quadratic {quadratic:.2f}")

# %% [markdown]
# The line wins, although we know that it is false. The bend is so slight that ignoring it adds almost no bias, while estimating it from 20 people adds variance. So you cannot conclude that a model is true just because it predicts best.
#
# :::{solution-end}
# :::
#
# :::{exercise} Predicting test scores
# :label: ex-predict-act
# Load `sat_act` and drop the incomplete rows. With training sets of 60 people, predict `ACT` from the verbal and quantitative SAT scores, `SATV + SATQ`, and then from `SATV * SATQ * age * education`. Compare the two models' median training and test $R^2$ over 50 splits, and write a sentence for a results section.
# :::
#
# :::{solution-start} ex-predict-act
# :class: dropdown
# :::

# %%
students = lib.load("sat_act").dropna()
act = pd.DataFrame(index=["Training R²", "Test R²"])
for name, terms in [("SAT scores", "SATV + SATQ"),
                    ("All products", "SATV * SATQ * age * education")]:
    runs = []
    for seed in range(50):
        seen, unseen = split(students, 60, seed)
        model = lib.ols("ACT ~ " + terms, seen)
        guesses = model.predict(unseen)
        runs.append([model.rsquared, r_squared(unseen.ACT, guesses)])
    act[name] = np.median(runs, axis=0)
lib.apa.table(act, digits=2)

# %% [markdown]
# The two rows rank the models in opposite orders. Products can take extreme values in people who are unlike those in the training set, and a few wild predictions are enough to ruin a mean squared error. You might write:
#
# "Over 50 random splits, adding age, education and all interactions to the two SAT scores raised the median *R*² in the training sets (*n* = {eval}`len(seen)`) from {eval}`lib.apa.bounded(act.iloc[0, 0])` to {eval}`lib.apa.bounded(act.iloc[0, 1])`, but lowered it in the test sets (*n* = {eval}`len(unseen)`) from {eval}`lib.apa.bounded(act.iloc[1, 0])` to {eval}`lib.apa.bounded(act.iloc[1, 1])`."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert 0 < large.Test < 0.15, "the items do hold a little information about age"
assert large.Training < typical.Training, "The training $R^2$ falls, because there is less room"
assert line < quadratic, "The line wins, although we know that it is false"
assert act.iloc[0, 1] > act.iloc[0, 0] and act.iloc[1, 1] < act.iloc[1, 0], "The two rows rank the models in opposite orders"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Judge predictions on people whom the model has not seen.
# - Models fit noise, and so do analysts who choose among results.
# - More data shrinks variance, but leaves a model's bias alone.
# - Accurate prediction does not identify a cause.
# -->
#
# A model's fit to its own sample overstates how well it will predict, because in any finite sample noise correlates with things. The more flexible the model (or the analyst) and the fewer the people, the larger that overstatement becomes, so the fair way to judge predictions is on people who played no part in making them.
#
# The error in those new people is made of squared bias, variance and noise. You can lower the variance by collecting more data, trade some of it for bias by regularising, and estimate the total by cross-validating, which we will learn to do next. To find out what causes what, you will still need a good design and a good theory.
#
# ## Further reading
#
# {cite:t}`yarkoni2017` review the basic ideas of machine learning for psychologists, with examples of research that asked predictive questions. {cite:t}`shmueli2010` challenges the assumption that a model which explains well must predict well, and traces what the difference means for each step of building a model.
#
# ## About the data
#
# {eval}`lib.source("bfi")` {eval}`lib.source("slid")` {eval}`lib.source("sat_act")` For these sources, see {cite:t}`revelle2010` and {cite:t}`fox2019`. The arousal experiments, the twelve tests and the clinic are simulated in this chapter. {doc}`../book/datasets` describes every column.
