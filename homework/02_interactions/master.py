# %% [markdown]
# # Three-way interactions: maths anxiety under pressure
#
# Anxious students do worse at maths, perhaps because worry takes up working memory. If so, a large
# memory span should soften the slope of anxiety, and should do so most when there is something to
# worry about. Students were measured on anxiety and span, then assigned at random to take a maths
# test either as calm practice or under pressure, timed and filmed. Your job is to test the
# three-way interaction that this theory predicts, take it apart, and plan the next study.
#
# This goes with Chapters 2 and 3. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import lib

data = pd.read_csv("data.csv")
data.groupby("condition").agg(["mean", "std"]).round(1)

# %% tags=["scoring"]
from coursebook.homework import Choice, Number, Question, Written, redraw_unless

# %% [markdown]
# Each row is one student. `anxiety` is a rating from 1 to 7, `span` is the average number of items
# that they can hold in mind, and `score` is their maths mark out of 100. Keep these units, and keep
# `"calm"` as the reference level of `condition` (calm is 0 and pressure is 1) when you report a
# coefficient. Use the usual standard errors and α = .05. A mean or SD is always that of the whole
# sample.
#
# ## Start at the top
#
# Plot span against anxiety, and note which corners are nearly empty. Then regress `score` on
# `anxiety`, `span`, `condition` and all their products. This is "the model" from here on. Store the
# three-way coefficient as `three_way_b` and its standard error as `three_way_se`. Is it
# significant? Store `"yes"` or `"no"` as `three_way_found`.

# %% tags=["solution"]
formula = "score ~ anxiety * span * condition"
plt.scatter(data.anxiety, data.span)
fit = smf.ols(formula, data).fit()
top = lib.tidy(fit).loc["anxiety:span:condition[T.pressure]"]
three_way_b, three_way_se = top.estimate, top.std_error
three_way_found = "yes" if top.p_value < 0.05 else "no"

# %% tags=["scoring"]
redraw_unless(not 0.03 < top.p_value < 0.08, "the three-way test is not on a knife-edge")
TWO_WAY = "This belongs to a two-way term. Pick the row that names all three predictors."
Question(
    2,
    "Chapter 2, Bad days, talking and gender",
    three_way_b=Number(
        three_way_b,
        {
            TWO_WAY: fit.params["anxiety:span"],
            "Your reference level is pressure. Make it calm.": -three_way_b,
        },
    ),
    three_way_se=Number(three_way_se, {TWO_WAY: fit.bse["anxiety:span"]}),
    three_way_found=Choice(three_way_found),
)

# %% [markdown]
# ## Make the lower terms describe somebody
#
# A colleague reads the rows for `anxiety` and `condition` in your table as main effects. Work out
# whom each row really describes. Then refit the model so that those rows give the two numbers
# below, and see which rows do not change.
#
# Store the slope of anxiety in the calm condition, for a student of average span, as
# `typical_calm_slope`. Store the effect of pressure (pressure minus calm), for a student of average
# anxiety and average span, as `typical_pressure_effect`.

# %% tags=["solution"]
means = data[["anxiety", "span"]].mean()
data_c = data.assign(anxiety=data.anxiety - means.anxiety, span=data.span - means.span)
centred = lib.ols(formula, data_c)
typical_calm_slope = centred.params["anxiety"]
typical_pressure_effect = centred.params["condition[T.pressure]"]

# %% tags=["scoring"]
NOT_CENTRED = "You have a moderator not centred, so this holds where that moderator is zero."
raw = fit.params
gap, gap_x, gap_z = (raw[f"{term}condition[T.pressure]"] for term in ("", "anxiety:", "span:"))
Question(
    2,
    "Chapter 2, Centring changes the question",
    typical_calm_slope=Number(
        typical_calm_slope,
        {
            NOT_CENTRED: raw["anxiety"],
            "This is the slope under pressure. Make calm the reference level.": (
                typical_calm_slope + centred.params["anxiety:condition[T.pressure]"]
            ),
        },
    ),
    typical_pressure_effect=Number(
        typical_pressure_effect,
        {
            NOT_CENTRED: gap,
            "Span is centred, but anxiety is not. Here both are moderators.": (
                gap + gap_z * means.span
            ),
            "Anxiety is centred, but span is not. Here both are moderators.": (
                gap + gap_x * means.anxiety
            ),
            "This is calm minus pressure.": -typical_pressure_effect,
        },
    ),
)

# %% [markdown]
# ## Two simple interactions
#
# How much does each extra item of span change the slope of anxiety? Store the model's Anxiety ×
# Span interaction in each condition as `calm_interaction` and `pressure_interaction`. Get an
# interval for each too, for your write-up, and see how the pair relates to `three_way_b`.

# %% tags=["solution"]
pressure_first = "score ~ anxiety * span * C(condition, Treatment('pressure'))"
in_calm = lib.tidy(fit).loc["anxiety:span"]
in_pressure = lib.tidy(lib.ols(pressure_first, data)).loc["anxiety:span"]
calm_interaction, pressure_interaction = in_calm.estimate, in_pressure.estimate

# %% tags=["scoring"]
GAP = "This is the three-way term, which is the gap between the two simple interactions."
OTHER = "This belongs to the other condition."
Question(
    2,
    "Chapter 2, Taking the interaction apart",
    calm_interaction=Number(calm_interaction, {GAP: three_way_b, OTHER: pressure_interaction}),
    pressure_interaction=Number(pressure_interaction, {GAP: three_way_b, OTHER: calm_interaction}),
)

# %% [markdown]
# ## A simple slope by hand
#
# What is the slope of anxiety for a student in the calm condition who has a span of 4 items? Work
# it out from the model's coefficients and store it as `span_4_slope`. Work out its standard error
# from `.cov_params()`, and store that as `span_4_se`. Then check both by moving the zero of `span`
# and refitting.

# %% tags=["solution"]
b, cov = fit.params, fit.cov_params()
x, xz = "anxiety", "anxiety:span"
span_4_slope = b[x] + 4 * b[xz]
span_4_se = np.sqrt(cov.loc[x, x] + 4**2 * cov.loc[xz, xz] + 2 * 4 * cov.loc[x, xz])

# %% tags=["scoring"]
variances = cov.loc[x, x] + 4**2 * cov.loc[xz, xz]
Question(
    2,
    "Chapter 2, A simple slope by hand",
    span_4_slope=Number(
        span_4_slope,
        {
            "In the centred model, 4 means four items above the mean. Use the raw model.": (
                typical_calm_slope + 4 * b[xz]
            ),
            "This is the slope at a span of zero.": b[x],
        },
    ),
    span_4_se=Number(
        span_4_se,
        {
            "You left out the covariance of the two coefficients.": variances**0.5,
            "The covariance term needs its 2.": (variances + 4 * cov.loc[x, xz]) ** 0.5,
            "This is a variance. A standard error is its square root.": span_4_se**2,
        },
    ),
)

# %% [markdown]
# ## Probe it and draw it
#
# Use `lib.simple_slopes` to probe the slope of anxiety. For the pressure condition, store the slope
# at one SD below the mean of span as `low_span_slope`, and at one SD above it as `high_span_slope`.
#
# Draw predicted score against anxiety, with a panel for each condition and a line for each of the
# three usual values of span. Find your two slopes in the picture. Do the lines fan out in the same
# way in both panels?

# %% tags=["solution"]
slopes = lib.simple_slopes(fit, "anxiety", at={"condition": "pressure"})
low_span_slope, average_span_slope, high_span_slope = slopes.estimate


# %% tags=["scoring"]
def probed(sds):
    def under_pressure(span):
        return average_span_slope + pressure_interaction * (span - means.span)

    step = sds * data.span.std()
    return Number(
        under_pressure(means.span + step),
        {
            "You probed at ±1 SD from zero, with a moderator not centred.": under_pressure(step),
            "This is the calm condition.": typical_calm_slope + calm_interaction * step,
            "This is the other side of the mean.": under_pressure(means.span - step),
        },
        also=[under_pressure(means.span + sds * data.span.std(ddof=0))],
    )


Question(
    2, "Chapter 2, All the simple slopes", low_span_slope=probed(-1), high_span_slope=probed(1)
)

# %% [markdown]
# ## Where is the slope clear?
#
# Apply the Johnson-Neyman method to the model, for the slope of anxiety across span in the pressure
# condition, and plot the result. Store the bound, in items of span, as `span_bound`. If there are
# two, take the one nearer to the mean span. Notice how many students lie on each side of it.

# %% tags=["solution"]
region = lib.johnson_neyman(fit, "anxiety", "span", at={"condition": "pressure"})
span_bound = min(region.bounds, key=lambda bound: abs(bound - means.span), default=np.nan)

# %% tags=["scoring"]
redraw_unless(abs(span_bound - means.span) < 1.5 * data.span.std(), "a bound lies among the data")
farther = max(region.bounds, key=lambda bound: abs(bound - means.span))
redraw_unless(
    abs(farther - means.span) > abs(span_bound - means.span) + 0.3, "one bound is clearly nearer"
)
Question(
    1,
    "Chapter 2, Where is the effect clear? The Johnson-Neyman method",
    span_bound=Number(
        span_bound,
        {
            "This is on the centred scale. Add the mean back.": span_bound - means.span,
            "This is the bound farther from the mean.": farther,
        },
    ),
)

# %% [markdown]
# ## Could a curve be posing as an interaction?
#
# Your first plot showed that anxiety and span are correlated, so their product resembles a square.
# For this question only, add two terms to the model: the square of `anxiety` and the square of
# `span`, neither crossed with anything. Store the Anxiety × Span interaction in the calm condition
# as `interaction_with_squares`. Is the square of anxiety significant? Store `"yes"` or `"no"` as
# `anxiety_curves`.
#
# Compare how far this interaction and the three-way term have moved. Why might random assignment
# protect one of them and not the other?

# %% tags=["solution"]
curved = lib.tidy(lib.ols(formula + " + I(anxiety**2) + I(span**2)", data))
interaction_with_squares = curved.estimate["anxiety:span"]
square_p = curved.p_value["I(anxiety ** 2)"]
anxiety_curves = "yes" if square_p < 0.05 else "no"

# %% tags=["scoring"]
redraw_unless(not 0.035 < square_p < 0.07, "the test of the square is not on a knife-edge")
three_way_with_squares = curved.estimate[top.name]
Question(
    2,
    "Chapter 3, A curve can pose as an interaction",
    interaction_with_squares=Number(
        interaction_with_squares,
        {
            "This is the model without squares. Did each square go inside I()?": calm_interaction,
            GAP: three_way_with_squares,
        },
    ),
    anxiety_curves=Choice(anxiety_curves),
)

# %% [markdown]
# ## Was the study large enough?
#
# Suppose that the smallest three-way coefficient that would matter to the theory is 1. Estimate
# your study's power to detect it, from 500 simulated studies. In each, keep your students' anxiety,
# span and condition, and make new scores: anxiety × span × pressure (0 or 1), plus normal noise.
# Give the noise your model's residual SD, which is the square root of its `.scale`. The lower terms
# do not affect the test, so they can stay at zero. Fit the model to each study, and store the
# proportion with a significant three-way term as `simulated_power`.
#
# Power reaches 80% when the true coefficient is 2.8 standard errors from zero, and a standard error
# shrinks with the square root of the sample size. Starting from `three_way_se` and your own sample
# size, work out how many students in all would give 80% power for a coefficient of 1. Store it as
# `students_needed`. This takes arithmetic, not another simulation.

# %% tags=["solution"]
rng = np.random.default_rng(1)
truth = (data.anxiety * data.span * (data.condition == "pressure")).to_numpy()[:, None]
scores = rng.normal(truth, fit.scale**0.5, size=(len(data), 500))  # a column for each study
estimates, squared_errors, *_ = np.linalg.lstsq(fit.model.exog, scores, rcond=None)
errors = three_way_se * np.sqrt(squared_errors / fit.ssr)
critical = stats.t.ppf(0.975, fit.df_resid)
simulated_power = np.mean(abs(estimates[-1] / errors) > critical)
students_needed = len(data) * (2.8 * three_way_se) ** 2

# %% tags=["scoring"]
# With the predictors fixed, t is noncentral, so a seed's whole simulation is 500 draws of it.
t_values = stats.nct.rvs(fit.df_resid, 1 / three_way_se, size=(200, 500), random_state=rng)
powers = np.mean(abs(t_values) > critical, axis=1)
unit_t = stats.nct(fit.df_resid, fit.scale**0.5 / three_way_se)
unit_powers = rng.binomial(500, min(unit_t.sf(critical), 1), 200) / 500
redraw_unless(0.15 < powers.mean() < 0.95, "power is not at its floor or its ceiling")
Question(
    2,
    "Chapter 3, Finding power by simulation",
    simulated_power=Number(
        powers,
        {"This is a percentage. Give a proportion.": 100 * powers},
        defaults={
            "Your noise may have NumPy's default SD of 1. Give it the residual SD.": unit_powers
        },
    ),
    students_needed=Number(
        students_needed,
        {
            "Halving a standard error takes four times the people, not twice.": (
                len(data) * 2.8 * three_way_se
            ),
        },
        # Whole people, or two equal groups.
        also=[f(students_needed / k) * k for f in (np.floor, np.ceil) for k in (1, 2)],
    ),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 200 words in APA style, working from the top down. Then add
# three or four sentences for your colleague, who has a simpler plan for the next study: test 40
# students in each condition, and claim support for the theory if Anxiety × Span is significant
# under pressure and not in the calm condition.

# %% tags=["scoring"]
num, ci = lib.apa.number, lib.apa.interval
if three_way_found == "yes":
    verdict = "so the way in which span changes the slope of anxiety depends on the condition"
else:
    verdict = "so a difference between the conditions was neither shown nor ruled out"
Written(
    {
        "Reports the three-way term with its interval and coding, and what it means here": 1,
        "Reports the simple interactions and the slopes under pressure, in plain words": 1,
        "Says how the check with squares and the study's power bear on the conclusion": 1,
        "Judges the logic of the colleague's test, and what a sample of 80 could show": 2,
    },
    section="Chapter 2, Writing it up",
    model=f"""We regressed maths scores on anxiety, span, condition (calm = 0, pressure = 1) and all
    their products (N = {len(data)}). The three-way coefficient was b = {num(three_way_b)}, 95% CI
    {ci((top.low, top.high))}, p {lib.apa.p(top.p_value)}, {verdict}. Each extra item of span
    changed the slope of anxiety by {num(calm_interaction)} in the calm condition, 95% CI
    {ci((in_calm.low, in_calm.high))}, and by {num(pressure_interaction)} under pressure, 95% CI
    {ci((in_pressure.low, in_pressure.high))}. Under pressure, a point of anxiety went with a change
    of {num(low_span_slope)} marks at one SD below the mean span, and {num(high_span_slope)} at one
    SD above it. To check for a curve posing as an interaction, we added the squares of anxiety (p
    {lib.apa.p(square_p)}) and span. The calm interaction became {num(interaction_with_squares)} and
    the three-way term {num(three_way_with_squares)}. Power to detect a three-way coefficient of 1
    was about {powers.mean():.0%}, and 80% takes about {students_needed:,.0f} students, so an effect
    of that size {"could well be missed" if powers.mean() < 0.8 else "would usually be found"} here.
    To my colleague: one significant result beside a non-significant one does not show that the two
    differ. That takes the three-way test. With 80 students it would have little power, and an
    estimate that did reach significance would tend to be too large.""",
)
