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
# # How well will my model predict new people? Cross-validation
#
# <!-- slide: How well would this model predict the next person's stress?
# - Your model predicts stress from anxiety, support and treatment.
# - A counselling service asks how far off it will be for a new client.
# - Your R² describes the people to whom the model was fitted.
# - We will test it on new people without recruiting any.
# -->
#
# Imagine that you have built a model of people's stress from their anxiety, their social support and their treatment group. A counselling service would like to use your equation, and asks how far off it will be for a new client. You know from {doc}`Chapter 8 <08_explanation_and_prediction>` that your $R^2$ would promise too much, and that the fair test is on people whom the model has never seen. The trouble is that you have only one sample, and you used all of it to fit the model.
#
# Happily, one sample is enough. In this chapter we will hide a few people from the model, see how well it predicts them, and keep going until everyone has had a turn. The method is called cross-validation, and once you have written it yourself, we will use it to answer the counselling service and to choose among models.
#
# :::{admonition} In this chapter
# :class: objectives
# You will learn to cross-validate a regression by hand, with `lib` and with scikit-learn, to judge whether one model really predicts better than another, and to spot two mistakes that make a useless model look good. Allow about 90 minutes, and 45 more for the exercises.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import lib

lib.use_style()

# %% [markdown]
# (sec-prediction-errors)=
# ## How far off is the model in its own sample?
#
# <!-- slide: A useful model must miss by less than the SD of stress -->
#
# Our {eval}`lib.source("stress").label` data have a row for each person. Let us begin by getting to know the three measures, with `.agg`, which computes each of the summaries that we list.

# %%
stress = lib.load("stress")
measures = stress[["Stress", "Anxiety", "Support"]]
lib.apa.table(measures.agg(["mean", "std", "min", "max"]))

# %% [markdown]
# There are {eval}`len(stress)` people, of whom {eval}`(stress.group == "Tx").sum()` are in the treatment group (`Tx`) and {eval}`(stress.group == "Control").sum()` are controls. In this sample, people with more support report {eval}`"less" if stress.Stress.corr(stress.Support) < 0 else "more"` stress (*r* = {eval}`lib.apa.bounded(stress.Stress.corr(stress.Support))`), and anxiety {eval}`"goes with more stress" if stress.Stress.corr(stress.Anxiety) > 0.2 else "by itself says little about stress"` (*r* = {eval}`lib.apa.bounded(stress.Stress.corr(stress.Anxiety))`). The number to keep in mind is the SD of stress, {eval}`f"{stress.Stress.std():.2f}"`. That is roughly how far off you would be if you guessed the mean for everyone, so a useful model has to do better.
#
# <!-- slide: Our model has every interaction, and eight coefficients -->
#
# Anxiety might matter less to people who are well supported, and the treatment might change that pattern, so our model includes all the interactions among the three predictors ({doc}`Chapter 2 <02_interactions>`). Counting the intercept, it has eight coefficients.

# %%
formula = "Stress ~ Anxiety * Support * group"
fit = lib.ols(formula, stress)


# %% [markdown]
# <!-- slide: Three ways to sum up the errors, *e* = actual − predicted -->
#
# We will judge the model by its errors. A person's error, $e$, is their actual score, $y$, minus the score that was predicted for them, and there are three usual ways to sum up everybody's errors in one number:
#
# $$
# \begin{aligned}
# \text{MAE} &= \operatorname{mean}(|e|) \\
# \text{RMSE} &= \sqrt{\operatorname{mean}(e^2)} \\
# R^2 &= 1 - \frac{\operatorname{mean}(e^2)}{\text{variance of } y}
# \end{aligned}
# $$
#
# The **mean absolute error** (MAE) is the easiest to explain to a counsellor, because it is simply the average size of a miss, in points of stress. The **root mean squared error** (RMSE) is in the same units, but it squares the misses before averaging them, so large ones count for more. And $R^2$ is the share of squared error that the model saves you, compared with guessing the mean. We will need all three several times, so let us write a function that returns them in a `pd.Series`, which is a list of numbers with names.

# %%
def accuracy(observed, predicted):
    errors = observed - predicted
    return pd.Series({
        "rmse": np.sqrt(np.mean(errors**2)),
        "mae": np.mean(abs(errors)),
        "r_squared": 1 - np.mean(errors**2) / np.var(observed),
    })


in_sample = accuracy(stress.Stress, fit.fittedvalues)
lib.apa.table(in_sample)


# %% [markdown]
# The model misses these people by {eval}`f"{in_sample.mae:.2f}"` points on average, and accounts for {eval}`f"{fit.rsquared:.1%}"` of the variance in their stress. But least squares chose the coefficients precisely to make these errors small, so we should expect larger ones in anybody else.
#
# (sec-hold-out)=
# ## Where can we find new people?
#
# <!-- slide: A fair test needs people whom the model has not seen
# - Replication: collect a second sample.
# - Hold-out: set part of this sample aside.
# - k-fold: let every part take a turn at being set aside.
# -->
#
# The most convincing test would be a **replication**, in which you keep your coefficients as they are, collect a second sample, and see how well they predict it. If you collect it at another site, you also learn whether the model works away from home. Of course, that costs a whole new study.
#
# A cheaper idea is to set some of your own people aside at random as a test set, and train the model on the rest. This is called a **hold-out**. In the next function, `.sample` picks three quarters of the rows and `.drop` leaves us with the others, to whom `.predict` then applies the fitted equation.

# %%
def hold_out(seed):
    train = stress.sample(frac=0.75, random_state=seed)
    test = stress.drop(train.index)
    model = lib.ols(formula, train)
    return accuracy(test.Stress, model.predict(test))


# %% [markdown]
# <!-- slide: One hold-out from a small sample depends on luck -->
#
# Which people are set aside is a matter of luck, and we would hope that it made little difference. Let us check, by trying 100 different seeds.

# %%
splits = pd.DataFrame([hold_out(seed) for seed in range(100)])
lib.apa.table(splits.agg(["min", "median", "max"]))

# %% [markdown]
# With the same data and the same model, you might have reported an $R^2$ as low as {eval}`lib.apa.bounded(splits.r_squared.min())` (below zero means worse than guessing the mean) or as high as {eval}`lib.apa.bounded(splits.r_squared.max())`. A test set of about 30 people is just too small to trust, yet if we made it larger we would leave too few to train the model. A hold-out works well when you have thousands of cases, but with a hundred or so we need a way to use everyone in both roles.
#
# (sec-k-fold)=
# ## Ten folds, by hand
#
# <!-- slide: Each fold takes one turn as the test set -->
#
# Suppose that we deal our people into ten piles, as if they were playing cards. We set the first pile aside, fit the model to the other nine, and predict the people whom we set aside. Then we put that pile back and do the same with the second, and so on through all ten, as in {numref}`fig-cv-folds`. The piles are called **folds**, and the procedure is ***k*-fold cross-validation**, where $k$ is the number of folds. Ten is the usual choice.

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-cv-folds", "caption": "Ten-fold cross-validation. Each row is one fit of the model. Every person is tested once and helps to train nine times."}, "image": {"alt": "A grid of ten rounds by ten folds. The cells on the diagonal are marked test, and all others are marked train."}}
fig, ax = plt.subplots(figsize=(5.6, 3.2))
for turn in range(1, 11):
    for part in range(1, 11):
        tested = part == turn
        ax.barh(turn, 0.94, left=part - 0.47, height=0.86, color="C1" if tested else "0.88")
        ax.text(part, turn, "test" if tested else "train", ha="center", va="center",
                size=9, color="black" if tested else "0.35", weight="bold" if tested else None)
ax.set(xlabel="Fold", ylabel="Round", xticks=range(1, 11), yticks=range(1, 11),
       xlim=(0.5, 10.5), ylim=(10.5, 0.5))
ax.tick_params(length=0)
ax.spines[:].set_visible(False);

# %% [markdown]
# <!-- slide: Deal the people into ten folds at random -->
#
# We start by dealing. The operator `%` gives the remainder after division, so the second line below counts from 1 to 10 over and over, until everyone has a label. We then shuffle the labels with `permutation`, in case the file is in some meaningful order, and count them with `np.bincount`.

# %%
rng = np.random.default_rng(9)
labels = np.arange(len(stress)) % 10 + 1
fold = rng.permutation(labels)
print("People in each fold:", np.bincount(fold)[1:])

# %% [markdown]
# Two folds are a person short, because {eval}`len(stress)` does not divide by ten, and that does no harm. Now we can write the loop. The comparison `fold == k` is true for the people in fold `k`, and `fold != k` is true for everyone else, so putting them in square brackets picks out the test set and the training set.
#
# <!-- slide: Cross-validation is a loop: hold out, fit, predict -->

# %%
predicted = np.empty(len(stress))  # room for everyone's prediction
for k in range(1, 11):
    train, test = stress[fold != k], stress[fold == k]
    model = lib.ols(formula, train)
    predicted[fold == k] = model.predict(test)


# %% [markdown]
# <!-- slide: Round by round, everyone gets a prediction -->
#
# You can see this loop at work in {numref}`fig-cv-rounds`. Going from the first round to the tenth, compare the RMSE of the new fold with the RMSE of everyone who has been predicted so far. Which of the two settles down?

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-cv-rounds", "caption": "The held-out predictions, round by round. Orange squares are the people in this round's fold, and their vertical lines are their errors. Perfect predictions would lie on the dashed line."}}
def draw(k):
    now, so_far, actual = fold == k, fold <= k, stress.Stress
    fig, ax = plt.subplots(figsize=(5.6, 3.8))
    ax.axline((5, 5), slope=1, color="black", linestyle="--", linewidth=1)
    ax.plot(predicted[fold < k], actual[fold < k], "o", color="0.65", label="Earlier folds")
    ax.vlines(predicted[now], predicted[now], actual[now], color="C1", linewidth=1)
    ax.plot(predicted[now], actual[now], "s", color="C1", label="This fold")
    ax.set(xlabel="Predicted stress (points)", ylabel="Actual stress (points)",
           xlim=(predicted.min() - 0.5, predicted.max() + 0.5), ylim=(0, 13))
    ax.legend(loc="upper left")
    return (
        f"Fold {k} has an RMSE of {accuracy(actual[now], predicted[now]).rmse:.2f}. Over the "
        f"{so_far.sum()} people so far, it is {accuracy(actual[so_far], predicted[so_far]).rmse:.2f}."
    )


lib.explore(draw, {"Round": range(1, 11)}, start=[4])

# %% [markdown]
# The single folds jump about, while the running figure steadies as people are added. By the last round everyone has a prediction from a model that never saw them, so we can pool all of these predictions and score them just as we did before.
#
# <!-- slide: The model does worse on people it has not seen -->

# %%
by_hand = accuracy(stress.Stress, predicted)
both = pd.DataFrame([in_sample, by_hand], ["In sample", "Cross-validated"])
lib.apa.table(both, digits=3)

# %% [markdown]
# Both kinds of error have grown, and $R^2$ has dropped from {eval}`lib.apa.bounded(fit.rsquared)` to {eval}`lib.apa.bounded(by_hand.r_squared)`, which shows us how much the model was flattered by its own sample. We now have an answer for the counselling service. If its clients are like our participants, it should expect the equation to miss by about {eval}`f"{by_hand.mae:.1f}"` points on average.
#
# <!-- slide: lib.cross_validate runs the same loop -->
#
# From here on we will let `lib.cross_validate` run the loop. Usually you will write `rng=1` and let it deal ten folds for you, but if we hand it our own folds, it should give us our own numbers.

# %%
cv = lib.cross_validate(formula, stress, folds=fold)
cv

# %% [markdown]
# The numbers match, and the result also keeps the scores of the separate folds, in `cv.folds`.
#
# <!-- slide: A single fold is too small to judge a model -->

# %%
lib.apa.table(cv.folds[["fold", "n", "rmse", "mae", "r_squared"]],
              labels={"fold": "Fold"})


# %% [markdown]
# The RMSE runs from {eval}`f"{cv.folds.rmse.min():.2f}"` in the easiest fold to {eval}`f"{cv.folds.rmse.max():.2f}"` in the hardest, and $R^2$ swings even more wildly. That is to be expected with only a dozen people in each, so there is no need to worry about a bad fold or to celebrate a good one.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# We have now fitted the model ten times in the loop, and once to everybody. Which equation should the counselling service get?
#
# - The one from the round with the lowest RMSE.
#   - Not quite. That round probably had a dozen people who were easy to predict, which says little about its coefficients.
# - The one that was fitted to everybody.
#   - Right. It has the most data behind it. The other ten were only there to estimate how well it will do, and we can now throw them away.
# - None, until the model has been fitted to new people.
#   - Not quite. A replication would be welcome, but we already have a fair estimate of the error for people like ours.
# :::
#
# (sec-three-r-squared)=
# ### Why does other software give a different R²?
#
# <!-- slide: Software has three recipes for a cross-validated R²
# - lib pools all the errors, and computes one R².
# - scikit-learn averages the R² of the folds.
# - R's caret averages the folds' squared correlations.
# - Which of them can tell that a model is useless?
# -->
#
# We pooled all the errors and then computed one $R^2$, but there are two other recipes in common use. In scikit-learn, the usual one is to compute $R^2$ within each fold and take the average. R's caret package instead squares the correlation between each fold's predictions and outcomes, and prints the average as `Rsquared`. Both ingredients are in `cv.folds`, so we can write a function that follows all three recipes.

# %%
def three_versions(data):
    result = lib.cross_validate(formula, data, rng=rng)
    return {
        "Pooled R² (lib)": result.r_squared,
        "Mean R² (scikit-learn)": result.folds.r_squared.mean(),
        "Mean r² (caret)": result.folds.squared_correlation.mean(),
    }


# %% [markdown]
# <!-- slide: A mean squared correlation gives credit to pure noise -->
#
# A good way to test a score is to give it a model that cannot possibly work. So besides our own data, we will try copies in which `.assign` has replaced the stress scores with shuffled ones, and average 50 runs of each.

# %%
ours, shuffled = [], []
for _ in range(50):
    nonsense = stress.assign(Stress=rng.permutation(stress.Stress))
    ours.append(three_versions(stress))
    shuffled.append(three_versions(nonsense))
versions = pd.DataFrame({"Our data": pd.DataFrame(ours).mean(),
                         "Shuffled": pd.DataFrame(shuffled).mean()})
lib.apa.table(versions, digits=2)

# %% [markdown]
# The pooled $R^2$ for the shuffled scores is negative, which tells us correctly that the model does worse than guessing the mean. Yet the squared correlation awards it {eval}`lib.apa.bounded(versions.iloc[2, 1])`, because a chance correlation in a small fold becomes positive when it is squared, even if it pointed the wrong way. A correlation would also forgive predictions that were all ten points too high.
#
# The mean $R^2$ errs in the other direction. It makes the model compete with each fold's own mean, which nobody could know in advance and which fits those dozen people unfairly well. We therefore suggest that you report the pooled $R^2$, and say that you did.
#
# (sec-repeated-cv)=
# ## What if we had dealt the folds differently?
#
# <!-- slide: Repeat the deal, and pool the errors from every deal -->
#
# Another deal would have given a slightly different answer, and we would rather not depend on that. The remedy is **repeated cross-validation**, which deals again and again and pools the errors from all the deals.

# %%
repeated = lib.cross_validate(formula, stress, repeats=100, rng=1)
repeated

# %% [markdown]
# Over 100 deals $R^2$ is {eval}`lib.apa.bounded(repeated.r_squared)`, where our one deal gave {eval}`lib.apa.bounded(cv.r_squared)`. To see how much the deals differ, we can score each of them separately. The table `repeated.predictions` has a column for each deal, and `.sub` subtracts the actual stress scores from every column.

# %%
misses = repeated.predictions.sub(stress.Stress, axis=0)
deals = np.sqrt((misses**2).mean())
print(f"SD of the RMSE over 100 deals:     {deals.std():.2f}")
print(f"SD of the RMSE over 100 hold-outs: {splits.rmse.std():.2f}")

# %% [markdown]
# <!-- slide: Ten folds depend far less on the split than one hold-out does -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-cv-lottery", "caption": "Each point is one estimate of the same model's error from the same data. Only the random split differs."}, "image": {"alt": "Two strips of points. Hold-out estimates are widely scattered. Ten-fold estimates form a tight cluster to the right of the in-sample error."}}
fig, ax = plt.subplots(figsize=(5.6, 2.6))
for height, values in enumerate([deals, splits.rmse]):
    ax.scatter(values, height + rng.uniform(-0.2, 0.2, 100), s=12, alpha=0.6, linewidths=0)
ax.axvline(in_sample.rmse, color="black", linestyle="--", linewidth=1, label="In sample")
ax.set(xlabel="RMSE (points of stress)", ylim=(-0.5, 1.5))
ax.set_yticks([0, 1], ["Ten folds", "One hold-out"])
fig.legend(loc="outside upper right");

# %% [markdown]
# In {numref}`fig-cv-lottery` the hold-outs are scattered so widely that some fall below even the in-sample error, while the ten-fold estimates sit close together above it. Testing everyone has removed most of the luck of the split, and averaging over the repeats removes nearly all the rest.
#
# <!-- slide: Leave-one-out makes every person a fold of one -->
#
# You can also avoid dealing altogether, by making every person a fold of one. This is called **leave-one-out** cross-validation, and since there is only one way to do it, it needs no seed.

# %%
loo = lib.cross_validate(formula, stress, folds="loo")
loo


# %% [markdown]
# Its RMSE of {eval}`f"{loo.rmse:.3f}"` is close to the {eval}`f"{repeated.rmse:.3f}"` from ten folds. Ten folds tend to be a little pessimistic, because each model learns from only nine tenths of the sample. Leave-one-out avoids that, although for most methods it needs a new fit for every person, which can be slow. For an ordinary regression, either is a sound choice.
#
# (sec-cv-true-error)=
# ## Does cross-validation find the true error?
#
# With a single sample we never learn the true error, so to check the method we need a population of our own making. The function below recruits people who have seven predictors, named `x0` to `x6`, of which only the first three matter. The noise has an SD of 1.5, much as it does in the stress data.

# %%
def recruit(n):
    people = pd.DataFrame(rng.normal(size=(n, 7))).add_prefix("x")
    signal = people.x0 + 0.5 * people.x1 + 0.5 * people.x2
    return people.assign(y=signal + rng.normal(0, 1.5, size=n))


# %% [markdown]
# Each simulated study fits all seven predictors (the dot in the formula means "every other column") to 118 people, and cross-validates the model. Then it does what no real study could afford, and finds the true error by trying its equation on 10,000 others.

# %%
def one_study():
    sample = recruit(118)
    model = lib.ols("y ~ .", sample)
    return {
        "In sample": accuracy(sample.y, model.fittedvalues).rmse,
        "Cross-validated": lib.cross_validate("y ~ .", sample, rng=rng).rmse,
        "True": accuracy(others.y, model.predict(others)).rmse,
    }


others = recruit(10_000)
studies = pd.DataFrame([one_study() for _ in range(200)])

# %% [markdown]
# <!-- slide: Cross-validation is right on average, but noisy in one study -->

# %% tags=["hide-input"] mystnb={"figure": {"name": "fig-cv-truth", "caption": "Two estimates of prediction error, and the true error, in 200 simulated studies. The black bars are the means."}, "image": {"alt": "Three strips of points. In-sample errors centre below the true errors. Cross-validated errors centre on them but are spread much more widely."}}
fig, ax = plt.subplots(figsize=(5.6, 2.8))
for height, (name, colour) in enumerate(zip(studies, ["0.5", "C0", "C2"])):
    ax.scatter(studies[name], height + rng.uniform(-0.22, 0.22, 200),
               color=colour, s=10, alpha=0.6, linewidths=0)
    ax.vlines(studies[name].mean(), height - 0.35, height + 0.35, color="black")
ax.set(xlabel="RMSE", ylim=(2.5, -0.5))
ax.set_yticks(range(3), studies.columns);

# %% [markdown]
# Look first at the black bars in {numref}`fig-cv-truth`. The true error averages {eval}`f"{studies['True'].mean():.2f}"`, and the in-sample error is too hopeful, at {eval}`f"{studies['In sample'].mean():.2f}"`. Cross-validation gives {eval}`f"{studies['Cross-validated'].mean():.2f}"`, so on average it has removed the optimism.
#
# Now look at how widely the blue points are spread. From study to study the cross-validated RMSE has an SD of {eval}`f"{studies['Cross-validated'].std():.2f}"`, which is far more than the {eval}`f"{deals.std():.2f}"` that we saw from deal to deal, because some samples just happen to hold people who are easy to predict. Nor can the estimate tell whether your particular coefficients were lucky ones, for across these studies its correlation with the true error is only {eval}`lib.apa.bounded(studies["Cross-validated"].corr(studies["True"]))`. It is best read as the typical error of this kind of model, fitted to this many people {cite:p}`bates2021`.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# With 60 participants and 1,000 repeats, your cross-validated RMSE is the same to two decimals whichever seed you use. What does that show?
#
# - That you know the error in new people to two decimals.
#   - Not quite. Every repeat uses the same 60 people, and another 60 could give quite a different answer.
# - That the model has not overfitted your participants.
#   - Not quite. To judge that, you would compare the cross-validated error with the in-sample error.
# - That the luck of the deal has been averaged away.
#   - Right. The luck of who was in your sample remains, and only more people can reduce it.
# :::

# %% tags=["claims"]
assert len(fit.params) == 8, "Counting the intercept, it has eight coefficients"
assert len(stress) == 118, "With 118 people, `lib.compare` finds the large gain"
assert abs(fit.scale**0.5 - 1.5) < 0.1, "an SD of 1.5, much as it does in the stress data"
assert np.ptp(splits.r_squared) > 0.5, "A test set of about 30 people is just too small"
assert (np.bincount(fold)[1:] == 11).sum() == 2, "Two folds are a person short"
assert by_hand.rmse > in_sample.rmse and by_hand.mae > in_sample.mae, "Both kinds of error have grown"
assert np.allclose(by_hand, [cv.rmse, cv.mae, cv.r_squared]), "The numbers match, and the result also keeps the scores"
running = [accuracy(stress.Stress[fold <= k], predicted[fold <= k]).rmse for k in range(6, 11)]
assert np.ptp(running) < np.ptp(cv.folds.rmse) / 3, "The single folds jump about, while the running figure steadies"
assert np.ptp(cv.folds.r_squared) > 0.5, "swings even more wildly"
assert (versions.iloc[1] < versions.iloc[0]).all(), "errs in the other direction"
assert (versions.iloc[0] < versions.iloc[2]).all(), "A mean squared correlation gives credit to pure noise"
assert versions.iloc[0, 1] < 0, "for the shuffled scores is negative"
assert versions.iloc[2, 1] > 0, "Yet the squared correlation awards it"
assert deals.std() < splits.rmse.std() / 4, "Ten folds depend far less on the split than one hold-out does"
assert deals.min() > in_sample.rmse, "the ten-fold estimates sit close together above it"
assert (splits.rmse < in_sample.rmse).mean() > 0.05, "some fall below even the in-sample error"
assert abs(loo.rmse - repeated.rmse) < 0.02, "is close to the"
means = studies.mean()
assert means["In sample"] < means["True"] - 0.06, "the in-sample error is too hopeful"
assert abs(means["Cross-validated"] - means["True"]) < 0.04, "on average it has removed the optimism"
assert studies["Cross-validated"].std() > 3 * deals.std(), "which is far more than the"
assert studies["Cross-validated"].std() > 3 * studies["True"].std(), "centre on them but are spread much more widely"
assert abs(studies["Cross-validated"].corr(studies["True"])) < 0.25, "Nor can the estimate tell whether your particular coefficients were lucky"

# %% [markdown]
# (sec-cv-comparing-models)=
# ## Which model predicts best?
#
# Does our model need all eight of its coefficients? The in-sample $R^2$ cannot tell us, because it never falls when we add a term, but a cross-validated score can go either way. Let us try four candidates, giving each the same `rng` so that they all face the same folds. The first, `Stress ~ 1`, has only an intercept, which makes it a baseline that guesses the mean.
#
# <!-- slide: The model that fits best need not predict best -->

# %%
candidates = {"Baseline": "Stress ~ 1",
              "Additive": "Stress ~ Anxiety + Support",
              "Interaction": "Stress ~ Anxiety * Support",
              "Full": formula}
results = {}
for name, candidate in candidates.items():
    results[name] = lib.cross_validate(candidate, stress, repeats=100, rng=1)
lib.apa.table(results)


# %% [markdown]
# The predictions improve as we add anxiety and support, and again with their interaction, but they get worse in the full model. Its four terms involving `group` raise the in-sample $R^2$ by less than .01, and the noise in their estimates costs more than that. (The baseline's $R^2$ is slightly negative because even a mean has to be estimated from the other folds.) This does not show that the treatment is useless, only that with this many people, those four terms do not help us to predict.
#
# (sec-cv-really-better)=
# ### Is the difference real?
#
# We have just seen how noisy a cross-validated score can be, so you may wonder whether the interaction model would beat the additive one in another sample. It helps that both models predicted the same people. As in a paired *t* test, we can ask of each person how much their squared error changed from one model to the other, averaging over the 100 deals.

# %%
def squared_errors(result):
    misses = result.predictions.sub(stress.Stress, axis=0)
    return (misses**2).mean(axis=1)  # one number for each person


change = (squared_errors(results["Interaction"])
          - squared_errors(results["Additive"]))
print(f"Mean change {change.mean():.2f}, simple SE {change.sem():.2f}")

# %% [markdown]
# The mean change is negative, so the interaction lowered the mean squared error (MSE). But the simple standard error, from `.sem`, treats the people's errors as independent, and they are not quite, since each person helped to train the models that predicted the others. There is no exact formula that allows for this. `lib.compare` finds the same mean change and widens its standard error by a cautious rule of its own, which was tuned by simulation. It compares each model with the one before it, and the `*` hands it our four results one by one.
#
# <!-- slide: A difference in cross-validated error has a wide interval -->

# %%
comparison = lib.compare(*results.values())
comparison.index = list(results)  # our own names for the rows
lib.apa.table(comparison)


# %% [markdown]
# The column ΔMSE holds the changes, and in the row for the interaction you will find our {eval}`lib.apa.number(change.mean())` with its larger standard error. Its interval, {eval}`lib.apa.interval(comparison.iloc[2][["low", "high"]].tolist())`, includes zero, so although the interaction model is our best bet, we cannot be sure that it predicts better than the additive one. The last row's whole interval lies above zero, which is evidence that the full model predicts worse. That small difference can be detected because the two models make such similar predictions that most of the noise cancels.
#
# (sec-cv-test-errors)=
# ### How far can we trust that test?
#
# You might be tempted to skip all this, and run a paired *t* test on the RMSEs of the folds. Let us try both tests in our invented population, where `x1` and `x2` are exactly as useful as each other. The next function runs one study, and reports whether each test finds a difference between two models.

# %%
def differ(first, second):
    sample = recruit(118)
    a = lib.cross_validate(first, sample, repeats=10, rng=1)
    b = lib.cross_validate(second, sample, repeats=10, rng=1)
    by_folds = stats.ttest_rel(a.folds.rmse, b.folds.rmse).pvalue
    return {"Fold test": by_folds < 0.05,
            "lib.compare": lib.compare(a, b).p_value.iloc[1] < 0.05}


# %% [markdown]
# <!-- slide: A t test on repeated folds raises false alarms, and a cautious test misses real gains -->
#
# We run 200 studies with two equally good models. Then we run 200 in which the second model really is better, because it adds the modest predictor `x1`, and 200 in which it adds the strong predictor `x0`.

# %%
pairs = {"Equally good": ("y ~ x0 + x1", "y ~ x0 + x2"),
         "Modest gain": ("y ~ x0", "y ~ x0 + x1"),
         "Large gain": ("y ~ x1", "y ~ x0 + x1")}
found = pd.DataFrame()
for name, pair in pairs.items():
    found[name] = pd.DataFrame([differ(*pair) for _ in range(200)]).mean()
lib.apa.table(100 * found.T, digits=1,
              note="Percentage of studies with p < .05.")

# %% [markdown]
# When the models are equally good, the test on the folds declares a winner in {eval}`f"{found.iloc[0, 0]:.0%}"` of studies, because it counts 100 folds as 100 fresh pieces of evidence when they are the same people over and over. `lib.compare` does so in {eval}`f"{found.iloc[1, 0]:.1%}"`.
#
# That caution has a high price, however. With 118 people, `lib.compare` finds the large gain in {eval}`f"{found.iloc[1, 2]:.0%}"` of studies, but it almost always misses the modest one. So a non-significant difference is weak evidence that two models are equally good, and you should report the interval, which shows how large a difference remains possible. And if your question is whether a term matters in the population, use the ordinary test of its coefficient, which is far more sensitive. For the interaction that left us unsure, that test gives *p* {eval}`lib.apa.p(lib.ols(candidates["Interaction"], stress).pvalues["Anxiety:Support"])`.
#
# Remember, too, that the winner's score is a little optimistic, because we picked it for its score. With four candidates that matters little, but with hundreds the choosing must itself be cross-validated, as it will be in {doc}`Chapter 10 <10_lasso>`.
#
# <!-- slide: Check yourself -->
#
# :::{admonition} Check yourself
# :class: self-check
# Adding a long interview to a model changes its cross-validated MSE by −0.40, 95% CI [−0.95, 0.15]. What can you conclude?
#
# - The interview may help a lot, or not at all.
#   - Right. The interval runs from a large gain to a small loss, so this sample cannot settle the matter.
# - The two models predict equally well.
#   - Not quite. Zero is in the interval, but so is a gain of more than twice the one that you saw.
# - You need more repeats to reach significance.
#   - Not quite. Repeats reuse the same people, so once the estimate is steady they will not shorten the interval.
# :::
#
# (sec-grouped-folds)=
# ## What if people appear more than once?
#
# <!-- slide: In these course ratings, most instructors appear repeatedly -->
#
# Everything so far has relied on the held-out rows being really new to the model, and there are two common ways for that to go wrong. To see the first, suppose that you want to predict the teaching evaluations of a newly hired lecturer. We have real evaluations from one university, and six facts about each course's instructor, including a rating of their looks.

# %%
courses = lib.load("teaching_ratings")
ratings = "eval ~ beauty + age + gender + minority + native + tenure"
print(f"{len(courses)} courses, taught by {courses.prof.nunique()} people")

# %% [markdown]
# <!-- slide: To predict new people, hold out whole people -->
#
# Most instructors appear several times, so if we deal out courses, the model will usually have met the teacher of a held-out course already. We can prevent that by dealing out whole people, with all of their rows together. These are called **grouped folds**, and to get them you name the column that identifies each person.

# %%
by_course = lib.cross_validate(ratings, courses, repeats=20, rng=1)
by_person = lib.cross_validate(ratings, courses, repeats=20, rng=1,
                               groups="prof")
print(f"Holding out courses:     R² = {by_course.r_squared:.3f}")
print(f"Holding out instructors: R² = {by_person.r_squared:.3f}")

# %% [markdown]
# The model seemed to have some modest skill, but for new instructors it has next to none, because its coefficients had partly learnt which of these particular people are rated highly. The first number answers a different question, about another course by someone who is already on the staff.
#
# The general lesson is to make your folds imitate the use that you have in mind. You would hold out whole participants if you had many trials from each, and whole schools if the model was meant for new schools. To make forecasts, you would train on the past and test on the future.
#
# (sec-sklearn-pipeline)=
# ## The same analysis in scikit-learn
#
# <!-- slide: scikit-learn does the same job with a pipeline
# - The model takes a table of predictors, X, and an outcome, y.
# - A pipeline chains the steps of an analysis into one model.
# - `cross_val_predict` fits every step afresh in each round.
# - On our ten folds, it gives the same RMSE as our own loop.
# -->
#
# Before we meet the second mistake, it will help to know scikit-learn, the library in which most prediction in Python is done.
#
# :::{admonition} Without lib
# :class: without-lib
# In place of a formula, scikit-learn takes a table of predictors, `X`, and an outcome, `y`. A **pipeline** chains the steps of an analysis into one model. In ours, `PolynomialFeatures` builds the products of up to three predictors (with no squares and no column of ones), and `LinearRegression` fits them. Then `cross_val_predict` runs the loop, with `PredefinedSplit` handing it the folds that we dealt.
# :::

# %% tags=["without-lib"]
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

X = stress[["Anxiety", "Support"]].assign(treated=stress.group == "Tx")
y = stress.Stress
products = PolynomialFeatures(3, interaction_only=True, include_bias=False)
pipeline = make_pipeline(products, LinearRegression())
held_out = cross_val_predict(pipeline, X, y, cv=PredefinedSplit(fold))
print(f"RMSE {np.sqrt(np.mean((y - held_out) ** 2)):.3f}")

# %% [markdown]
# This is the RMSE that we got by hand. To have scikit-learn deal the folds, pass `cv=KFold(10, shuffle=True, random_state=1)`, and do remember `shuffle=True`, since otherwise it takes the rows in order. For grouped folds it has `GroupKFold`.
#
# (sec-leakage)=
# ## How pure noise can seem to predict
#
# <!-- slide: Can 2,000 random numbers predict a symptom?
# - Simulate 100 people, with 2,000 brain measurements each.
# - Keep the ten that correlate most with a random symptom score.
# - Cross-validate a regression on those ten. What R² do you expect?
# -->
#
# Imagine a brain-imaging study with 100 people and 2,000 measurements of each. That is too many for a regression, so you keep the ten that correlate most strongly with a symptom score, and then you carefully cross-validate a model of those ten. It sounds reasonable, so let us try it on random numbers, with `SelectKBest` to do the choosing. It ranks the columns by the size of their correlation (`f_regression`), and `fit_transform` returns the best ten.

# %%
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.model_selection import KFold

brain, symptom = rng.normal(size=(100, 2000)), rng.normal(size=100)
choose_ten = SelectKBest(f_regression, k=10)
ten_folds = KFold(10, shuffle=True, random_state=1)

# %% [markdown]
# <!-- slide: Leakage: choose from all the data, and noise looks useful -->

# %%
best_ten = choose_ten.fit_transform(brain, symptom)  # looks at everyone
leaky = cross_val_predict(LinearRegression(), best_ten, symptom, cv=ten_folds)
print(f"Cross-validated R²: {accuracy(symptom, leaky).r_squared:.2f}")

# %% [markdown]
# This would be an exciting result, if we did not know that there is nothing in these data to find. The ten measurements were chosen for their chance agreement with all 100 symptom scores, including the ones that we later "held out". When information from the test cases reaches the model like this, we call it **leakage**. The cure is to put the choosing into a pipeline, because every step of a pipeline is fitted afresh in each round, on the training folds alone.
#
# <!-- slide: Put the choosing inside the loop, and the illusion goes -->

# %%
whole_analysis = make_pipeline(choose_ten, LinearRegression())
honest = cross_val_predict(whole_analysis, brain, symptom, cv=ten_folds)
print(f"Cross-validated R²: {accuracy(symptom, honest).r_squared:.2f}")

# %% [markdown]
# Now the model does worse than guessing the mean, just as a model of noise should.
#
# :::{admonition} Cross-validate the whole analysis
# :class: warning
# Any step that learns from the data belongs inside the loop, whether it chooses predictors, fills in missing values or tunes a setting, and steps that look at the outcome are the most dangerous. `lib.cross_validate` refits everything in your formula, and any pipeline that you pass as `model=`, but it cannot know what you looked at before you wrote the formula.
# :::
#
# (sec-reporting-cv)=
# ## Writing it up
#
# Your reader will need to know the number of folds and repeats, what was held out, how $R^2$ was computed, and every model that you tried, including the baseline.
#
# <!-- slide: Report the folds, the baseline and the held-out error -->
#
# :::{admonition} A results paragraph
# :class: report
# We compared four models by 10-fold cross-validation over participants (*N* = {eval}`len(stress)`), repeated 100 times, with the same folds for every model and errors pooled across held-out predictions. RMSE was {eval}`f"{results['Baseline'].rmse:.2f}"` for an intercept alone and {eval}`f"{results['Additive'].rmse:.2f}"` for anxiety and support. Adding their interaction gave the lowest error, although the gain was uncertain, {eval}`lib.apa.result(comparison.iloc[2])`. Adding group and its interactions gave an in-sample *R*² of {eval}`lib.apa.bounded(fit.rsquared)` but worsened prediction, {eval}`lib.apa.result(comparison.iloc[3])`. Differences were tested on participants' paired squared errors, with standard errors widened for overlapping training sets (`lib.compare`).
# :::

# %% tags=["claims"]
rmse = {name: result.rmse for name, result in results.items()}
assert rmse["Baseline"] > rmse["Additive"], "The predictions improve as we add anxiety and support"
assert rmse["Additive"] > rmse["Interaction"], "and again with their interaction"
assert rmse["Interaction"] < rmse["Full"], "they get worse in the full model"
assert 0 < fit.rsquared - lib.ols(candidates["Interaction"], stress).rsquared < 0.01, "raise the in-sample $R^2$ by less than .01"
assert -0.03 < results["Baseline"].r_squared < 0, "is slightly negative because even a mean has to be estimated"
third, last = comparison.iloc[2], comparison.iloc[3]
assert np.isclose(third.estimate, change.mean()), "`lib.compare` finds the same mean change"
assert change.mean() < 0, "The mean change is negative"
assert third.std_error > change.sem(), "with its larger standard error"
assert third.low < 0 < third.high, "includes zero, so although the interaction model is our best bet"
assert last.low > 0, "The last row's whole interval lies above zero"
assert last.std_error < third.std_error / 2, "most of the noise cancels"
assert found.iloc[0, 0] > 0.3, "A t test on repeated folds raises false alarms"
assert found.iloc[1, 0] < 0.06, "That caution has a high price"
assert found.iloc[1, 1] < 0.1, "it almost always misses the modest one"
assert found.iloc[1, 2] > 0.6, "finds the large gain in"
assert lib.ols(candidates["Interaction"], stress).pvalues["Anxiety:Support"] < 0.01, "the ordinary test of its coefficient, which is far more sensitive"
assert (courses.prof.value_counts() > 2).mean() > 0.5, "Most instructors appear several times"
assert by_course.r_squared > 0.05, "The model seemed to have some modest skill"
assert abs(by_person.r_squared) < 0.02, "for new instructors it has next to none"
assert np.allclose(held_out, predicted), "This is the RMSE that we got by hand"
assert accuracy(symptom, leaky).r_squared > 0.2, "This would be an exciting result"
assert accuracy(symptom, honest).r_squared < 0, "Now the model does worse than guessing the mean"

# %% [markdown]
# ## Exercises
#
# <!-- slide: Discuss: which of these tests can you trust? -->
#
# :::{exercise} Find the leak
# :label: ex-cv-leak
# Three researchers report ten-fold cross-validation. Whose estimate would you trust for new people?
#
# 1. One drops the items that do not correlate with the outcome, and cross-validates the rest.
# 2. One has 30 daily diary entries from each of 40 people, and deals the 1,200 rows at random.
# 3. One reverse-scores some items and averages them, following the scale's manual, before dealing the folds.
# :::
#
# :::{solution} ex-cv-leak
# :class: dropdown
# You can trust only the third. The manual's rule learns nothing from this sample, so a person's score is the same whoever else is in it. The first researcher let the held-out outcomes help to choose the items, which is leakage, and the second is testing the model on people whom it has already met, so she needs grouped folds.
# :::
#
# :::{exercise} How many folds?
# :label: ex-cv-how-many
# Cross-validate the stress model with 2, 5, 10 and 20 folds, repeating each 100 times. Which gives the largest RMSE, and why?
# :::
#
# :::{solution-start} ex-cv-how-many
# :class: dropdown
# :::

# %%
by_k = {}
for k in 2, 5, 10, 20:
    result = lib.cross_validate(formula, stress, k, repeats=100, rng=1)
    by_k[k] = result.rmse
    print(f"{k:>2} folds: RMSE {by_k[k]:.2f}")

# %% [markdown]
# Two folds give the largest error, because each model trains on only half of the people, so we are really estimating the error for a study half the size of ours. From five folds upwards, the choice makes little difference.
#
# :::{solution-end}
# :::
#
# :::{exercise} Leave-one-out without a loop
# :label: ex-cv-shortcut
# In a least-squares regression, a person's leave-one-out error is their ordinary residual divided by $1 - h$, where $h$ is their leverage ({doc}`Chapter 4 <04_weighted_least_squares>`), a measure of how unusual their predictor values are. Check this with `lib.augment(fit)`. Whose residuals flatter the model most?
# :::
#
# :::{solution-start} ex-cv-shortcut
# :class: dropdown
# :::

# %%
cases = lib.augment(fit)
left_out = cases.residual / (1 - cases.leverage)
shortcut = np.sqrt(np.mean(left_out**2))
print(f"RMSE: {shortcut:.3f} by the shortcut, {loo.rmse:.3f} from lib")

# %% [markdown]
# The two agree, so one fit can do the work of all {eval}`len(stress)`. People with high leverage pull the fit towards themselves, so their residuals understate their errors by the largest factor. The highest leverage here is {eval}`lib.apa.bounded(cases.leverage.max())`, and that person's error is {eval}`f"{1 / (1 - cases.leverage.max()):.1f}"` times as large when they are left out.
#
# :::{solution-end}
# :::
#
# :::{exercise} Known sleepers and new ones
# :label: ex-cv-sleep
# In `sleepstudy`, each person's reaction time was measured on ten days. Cross-validate `Reaction ~ Days + C(Subject)`, which gives everyone their own intercept, with ordinary folds. Could you promise that accuracy for a new participant? Find a figure that you could promise.
# :::
#
# :::{solution-start} ex-cv-sleep
# :class: dropdown
# :::

# %%
sleep = lib.load("sleepstudy")
known = lib.cross_validate("Reaction ~ Days + C(Subject)", sleep, rng=1)
new = lib.cross_validate("Reaction ~ Days", sleep, "loo", groups="Subject")
print(f"RMSE: known people {known.rmse:.0f} ms, new {new.rmse:.0f} ms")

# %% [markdown]
# The first figure is for filling in a missing day for someone whose other days you have seen. The model has learnt no personal intercept for a new participant, so we must drop that term and hold out whole people. With `groups`, `"loo"` leaves out one person at a time. The error is much larger, because people differ a good deal in their usual speed.
#
# :::{solution-end}
# :::
#
# :::{exercise} A full comparison
# :label: ex-cv-act
# Using the complete rows of `sat_act`, compare three models of `ACT`: the two SAT scores; those plus age, education and gender; and all five with every interaction. Use the same folds for each, and write up the result.
# :::
#
# :::{solution-start} ex-cv-act
# :class: dropdown
# :::
#
# We drop the incomplete rows first, so that every model is tested on the same people.

# %%
students = lib.load("sat_act").dropna()
models = {
    "SAT scores": "ACT ~ SATV + SATQ",
    "With background": "ACT ~ SATV + SATQ + age + education + gender",
    "All interactions": "ACT ~ SATV * SATQ * age * education * gender",
}
scores = [lib.cross_validate(each, students, repeats=20, rng=1)
          for each in models.values()]
act = lib.compare(*scores)
act.index = list(models)  # shorter names for the rows
lib.apa.table(act)

# %% [markdown]
# The model with every interaction is bound to fit this sample best, yet it has the largest error in new people. You might write:
#
# "We compared three models by 10-fold cross-validation, repeated 20 times, with the same folds for each and pooled errors (*N* = {eval}`len(students)`). The SAT scores predicted ACT scores with a cross-validated *R*² of {eval}`lib.apa.bounded(act.r_squared.iloc[0])` (RMSE = {eval}`f"{act.rmse.iloc[0]:.2f}"`). Error was slightly lower with age, education and gender added, {eval}`lib.apa.result(act.iloc[1])`, and highest with all interactions, {eval}`lib.apa.result(act.iloc[2])`. {eval}`["Neither change was", "Only one of these changes was", "Both changes were"][(act.p_value < 0.05).sum()]` statistically significant."
#
# :::{solution-end}
# :::

# %% tags=["claims"]
assert max(by_k, key=by_k.get) == 2, "Two folds give the largest error"
assert abs(by_k[5] - by_k[20]) < 0.04, "From five folds upwards, the choice makes little difference"
assert np.isclose(shortcut, loo.rmse), "The two agree, so one fit can do the work"
assert new.rmse > 1.3 * known.rmse, "The error is much larger, because people differ"
assert (sleep.Subject.value_counts() == 10).all(), "each person's reaction time was measured on ten days"
assert act.rmse.idxmax() == "All interactions", "yet it has the largest error in new people"
assert 0 < act.r_squared.iloc[1] - act.r_squared.iloc[0] < 0.04, "Error was slightly lower with age, education and gender added"

# %% [markdown]
# ## Take-aways
#
# <!-- slide: Take-aways
# - Predict each person from a model that never saw them, and pool the errors.
# - Compare models on the same folds, and report an interval for the difference.
# - Hold out whole people, and put every step inside the loop.
# - Repeats remove the luck of the deal, but the luck of the sample remains.
# -->
#
# Cross-validation lets one sample both train and test a model, by predicting each fold from a model fitted to the others. The pooled errors estimate how well that kind of model will predict new cases from the same population. When you have several candidates, compare them on the same folds, look at the interval for each difference, and then fit the one that you choose to everybody.
#
# The estimate is only fair if the held-out cases are really unseen, so keep each person's rows together and do all your choosing inside the loop. Even then it is noisy in a small sample, and it cannot speak for a different population, for which you would need a replication. In the next chapter we will use cross-validation to decide how far to shrink a model's coefficients.
#
# ## Further reading
#
# {cite:t}`varoquaux2018` shows how wide the error bars of cross-validation are at the sample sizes common in brain imaging, and that the standard error across folds understates them. {cite:t}`bates2021` is more technical. It works out what cross-validation estimates for least squares, and proposes a confidence interval with better coverage than the usual one.
#
# ## About the data
#
# {eval}`lib.source("stress")` {eval}`lib.source("teaching_ratings")` {eval}`lib.source("sleepstudy")` {eval}`lib.source("sat_act")` For these sources, see {cite:t}`hamermesh2005`, {cite:t}`belenky2003` and {cite:t}`revelle2010`. {doc}`../book/datasets` describes every column.
