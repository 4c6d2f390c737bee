# %% [markdown]
# # Polynomial regression: can you exercise too much?
#
# People who exercise tend to feel better. One theory says that this reverses in those who train
# the most, as fatigue builds up. Another says that the benefit simply runs out. Adults wore an
# activity tracker for a month, then filled in a well-being questionnaire. Both theories predict a
# bend, so your job is to find out whether the curve really comes down.
#
# This goes with Chapter 1. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import lib

data = pd.read_csv("data.csv")
data.describe().round(1)

# %% tags=["scoring"]
from coursebook.homework import Choice, Number, Question, Written, between, redraw_unless

NO_CONSTANT = "Your model has no intercept. sm.OLS leaves it out unless you use sm.add_constant."
RESCALED = "Polynomial.fit rescales hours by default. Call .convert() before you read its .coef."


def rescaled(degree):
    return np.polynomial.Polynomial.fit(data.hours, data.wellbeing, degree).coef[-1]


# %% [markdown]
# Each row is one person. `hours` is their average hours of exercise a week, and `wellbeing` is
# their score from 0 to 100. Use the usual standard errors and α = .05 throughout, and leave `hours`
# as it is unless a question tells you to centre it.
#
# ## Start with a straight line
#
# Plot well-being against hours, and make a private guess at which theory is right. Then regress
# `wellbeing` on `hours`, and store the slope as `line_slope`.
#
# Plot the residuals, which a fitted model keeps in `.resid`, against hours. If a line were the
# right shape, they would average about zero everywhere. Store their mean among the people who
# exercise from 4 to 10 hours, inclusive, as `middle_residual`. Putting `data.hours.between(4, 10)`
# in square brackets after the residuals picks those people.

# %% tags=["solution"]
line = lib.ols("wellbeing ~ hours", data)
line_slope = line.params["hours"]
plt.scatter(data.hours, line.resid)
middle = data.hours.between(4, 10)
middle_residual = line.resid[middle].mean()

# %% tags=["scoring"]
through_zero = smf.ols("wellbeing ~ 0 + hours", data).fit()
Question(
    2,
    "Chapter 1, Would a straight line do?",
    line_slope=Number(
        line_slope,
        {
            "This is the intercept. Pick the row for hours.": line.params["Intercept"],
            "The formula is back to front. The outcome goes before the ~.": (
                np.polyfit(data.wellbeing, data.hours, 1)[0]
            ),
        },
        defaults={NO_CONSTANT: through_zero.params["hours"], RESCALED: rescaled(1)},
    ),
    middle_residual=Number(
        middle_residual,
        {
            "A residual is the actual score minus the fitted one.": -middle_residual,
            "This is their mean score. Average their residuals.": data.wellbeing[middle].mean(),
        },
        defaults={NO_CONSTANT: through_zero.resid[middle].mean()},
    ),
)

# %% [markdown]
# ## Let it bend
#
# Fit the quadratic: regress `wellbeing` on `hours` and its square. Do it once with a column of
# squares that you make yourself, and once by squaring inside the formula, and see that the two
# agree. Store the coefficient of the square as `square_coefficient`, and the model's R² as
# `quadratic_r2`. Draw the curve over the data.

# %% tags=["solution"]
quadratic = lib.ols("wellbeing ~ hours + I(hours**2)", data)
b0, b1, b2 = quadratic.params
square_coefficient, quadratic_r2 = b2, quadratic.rsquared
grid = pd.DataFrame({"hours": np.linspace(0, data.hours.max())})
plt.plot(data.hours, data.wellbeing, "o", grid.hours, quadratic.predict(grid))

# %% tags=["scoring"]
redraw_unless(b2 < 0 and quadratic.pvalues.iloc[-1] < 0.001, "the square is clearly significant")
NO_I = "Your model is still a straight line. In a formula, hours**2 without I() is just hours."
NO_LINEAR = "Your model has the square alone. Keep hours in it too."
bare = smf.ols("wellbeing ~ hours + hours**2", data).fit()
through_zero = smf.ols("wellbeing ~ 0 + hours + I(hours**2)", data).fit()
square_alone = smf.ols("wellbeing ~ I(hours**2)", data).fit()
Question(
    2,
    "Chapter 1, Bending the line with a square",
    square_coefficient=Number(
        square_coefficient,
        {
            NO_I: bare.params.iloc[-1],
            NO_LINEAR: square_alone.params.iloc[-1],
            "This is the coefficient of hours. Pick the row for its square.": b1,
        },
        defaults={
            NO_CONSTANT: through_zero.params.iloc[-1],
            RESCALED: rescaled(2),
            "This is the intercept. np.polyfit lists the highest power first.": b0,
        },
    ),
    quadratic_r2=Number(
        quadratic_r2,
        {NO_I: bare.rsquared, NO_LINEAR: square_alone.rsquared},
        defaults={NO_CONSTANT: through_zero.rsquared},
    ),
)

# %% [markdown]
# ## Has the quadratic missed something?
#
# Plot the quadratic's residuals against hours, and look for a pattern. Then add the cube of `hours`
# to the model. Store the cube's t statistic, with its sign, as `cube_t`. Does the cube improve
# significantly on the quadratic? Store `"yes"` or `"no"` as `cube_helps`.
#
# Whatever you find, "the quadratic" in later questions is the model without the cube.

# %% tags=["solution"]
cubic = lib.ols("wellbeing ~ hours + I(hours**2) + I(hours**3)", data)
cube_t, cube_p = cubic.tvalues.iloc[-1], cubic.pvalues.iloc[-1]
cube_helps = "yes" if cube_p < 0.05 else "no"

# %% tags=["scoring"]
redraw_unless(not 0.035 < cube_p < 0.07, "the test of the cube is not on a knife-edge")
Question(
    1,
    "Chapter 1, How many powers do we need?",
    cube_t=Number(
        cube_t,
        {
            "This is the square's t in the quadratic. Did the cube go inside I()?": (
                quadratic.tvalues.iloc[-1]
            ),
            "This is the cube's coefficient. Its t is in the column statistic.": (
                cubic.params.iloc[-1]
            ),
        },
    ),
    cube_helps=Choice(cube_helps),
)

# %% [markdown]
# ## What is more exercise worth?
#
# One person exercises for 2 hours a week, and another for 12. Use the quadratic's coefficients to
# work out the slope of its tangent for each of them, in points per hour. Store the two slopes as
# `tangent_at_2` and `tangent_at_12`. Then check them with `lib.simple_slopes`, and against your
# picture of the curve.

# %% tags=["solution"]
tangent_at_2, tangent_at_12 = b1 + 2 * b2 * 2, b1 + 2 * b2 * 12

# %% tags=["scoring"]
B1_AS_SLOPE = "You read b₁ as the overall slope. It is the slope only where hours is zero."
MISSING_2 = "The 2 is missing from your tangent. The square grows at a rate of 2x, not x."


def wrong_tangents(x):
    return {
        B1_AS_SLOPE: b1,
        MISSING_2: b1 + b2 * x,
        "This is the height of the curve, not its slope.": b0 + b1 * x + b2 * x**2,
    }


Question(
    2,
    "Chapter 1, What do the coefficients mean?",
    tangent_at_2=Number(tangent_at_2, wrong_tangents(2)),
    tangent_at_12=Number(tangent_at_12, wrong_tangents(12)),
)

# %% [markdown]
# ## Move the zero
#
# A colleague wants to quote the quadratic's coefficient for `hours` as "the benefit of an hour's
# exercise". Whom does that number describe? Centre hours on its mean, and refit the quadratic with
# the centred variable and its square. Store the coefficient of the linear term as `centred_slope`.
# Before you look, decide whether it will be larger or smaller, and what will happen to R².

# %% tags=["solution"]
moved = data.assign(hours=data.hours - data.hours.mean())
centred = lib.ols("wellbeing ~ hours + I(hours**2)", moved)
centred_slope = centred.params["hours"]

# %% tags=["scoring"]
Question(
    1,
    "Chapter 1, Centring moves the zero",
    centred_slope=Number(
        centred_slope,
        {
            "This is still the slope at zero hours. Centre first, then square the result.": b1,
        },
        defaults={
            "You divided by the SD too, as scale and zscore do. Only subtract the mean.": (
                centred_slope * between(data.hours.std(ddof=0), data.hours.std())
            ),
        },
    ),
)

# %% [markdown]
# ## Find the peak
#
# At how many hours a week does the quadratic turn? Work it out from the coefficients, store it as
# `peak_hours`, and check it with `lib.turning_point`. Do not round it, here or in the next
# question. How many people exercise for longer than that? Store the count as `people_past_peak`.

# %% tags=["solution"]
peak_hours = -b1 / (2 * b2)
past = data.hours > peak_hours
people_past_peak = past.sum()

# %% tags=["scoring"]
redraw_unless(25 <= people_past_peak < 0.48 * len(data), "a fair minority lies past the peak")
Question(
    2,
    "Chapter 1, Does the curve really come down?",
    peak_hours=Number(
        peak_hours,
        {
            "The 2 is missing from your vertex. Find where the tangent is flat.": -b1 / b2,
            "A minus sign has gone astray. Hours cannot be negative.": -peak_hours,
            "This is on the centred scale. Add the mean back.": peak_hours - data.hours.mean(),
            "You multiplied by b₂. Put brackets round all that you divide by.": -b1 / 2 * b2,
        },
    ),
    people_past_peak=Number(
        people_past_peak, {"These are the people before the peak.": (~past).sum()}
    ),
)

# %% [markdown]
# ## Does it really come down?
#
# So far you have taken the quadratic's shape on trust. Now run the two-lines check. Split the
# people into those at or below `peak_hours` and those above it, and fit a separate straight line to
# each group. Store the slopes as `slope_before_peak` and `slope_after_peak`, and draw both lines
# over the data.
#
# Look at the two 95% intervals. Do your data pass this check for an upside-down U? Store `"yes"` or
# `"no"` as `turns_down`.

# %% tags=["solution"]
rise = lib.tidy(lib.ols("wellbeing ~ hours", data[~past])).loc["hours"]
fall = lib.tidy(lib.ols("wellbeing ~ hours", data[past])).loc["hours"]
slope_before_peak, slope_after_peak = rise.estimate, fall.estimate
turns_down = "yes" if rise.low > 0 and fall.high < 0 else "no"

# %% tags=["scoring"]
robust_fall = lib.ols("wellbeing ~ hours", data[past], cov_type="HC3").tvalues["hours"]
redraw_unless(
    rise.statistic > 3
    and (max(fall.statistic, robust_fall) < -2.3 or min(fall.statistic, robust_fall) > -1.6),
    "the two-lines check is not on a knife-edge, with the usual errors or HC3",
)
SWAPPED = "This slope belongs to the other side of the peak."
Question(
    2,
    "Chapter 1, Fit a line on each side",
    slope_before_peak=Number(
        slope_before_peak,
        {SWAPPED: slope_after_peak, "This line is fitted to everybody. Split first.": line_slope},
    ),
    slope_after_peak=Number(slope_after_peak, {SWAPPED: slope_before_peak}),
    turns_down=Choice(turns_down),
)

# %% [markdown]
# ## Give the quadratic a rival
#
# The second theory needs a curve that flattens but never falls. Regress `wellbeing` on
# `np.log1p(hours)` alone, and store its R² as `logarithm_r2`. Draw this curve and the quadratic
# over the data, and see where each one misses. Which has the higher R²? Store `"quadratic"` or
# `"logarithm"` as `closer_curve`.

# %% tags=["solution"]
logarithm = lib.ols("wellbeing ~ np.log1p(hours)", data)
logarithm_r2 = logarithm.rsquared
closer_curve = "logarithm" if logarithm_r2 > quadratic_r2 else "quadratic"

# %% tags=["scoring"]
redraw_unless(abs(logarithm_r2 - quadratic_r2) > 0.005, "one curve fits better than the other")
Question(
    2,
    "Chapter 1, Give the quadratic a rival",
    logarithm_r2=Number(
        logarithm_r2,
        {
            "You took the log of the outcome. Take the log of hours.": (
                data.hours.corr(np.log1p(data.wellbeing)) ** 2
            ),
            "This is a correlation. R² is its square.": logarithm_r2**0.5,
        },
    ),
    closer_curve=Choice(closer_curve, ["quadratic", "logarithm"]),
)

# %% [markdown]
# ## Beyond the data
#
# A journalist asks about triathletes who train for 30 hours a week. Store the well-being that each
# curve predicts for them as `quadratic_at_30` and `logarithm_at_30`, even if it falls off the
# scale. Compare 30 with the largest value of `hours` in your data.

# %% tags=["solution"]
triathlete = pd.DataFrame({"hours": [30]})
quadratic_at_30 = quadratic.predict(triathlete).iloc[0]
logarithm_at_30 = logarithm.predict(triathlete).iloc[0]

# %% tags=["scoring"]
Question(
    1,
    "Chapter 1, Give the quadratic a rival",
    quadratic_at_30=Number(
        quadratic_at_30,
        {
            "You gave raw hours to the centred model.": centred.predict(triathlete).iloc[0],
            "You left out the intercept.": quadratic_at_30 - b0,
        },
    ),
    logarithm_at_30=Number(
        logarithm_at_30,
        {"The slope multiplies np.log1p(30), not 30.": logarithm.params @ np.array([1, 30])},
    ),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 150 words in APA style. Then add three or four sentences for
# the journalist, whose draft says: "The squared term was significant, which proves that too much
# exercise makes you miserable. Triathletes, beware."

# %% tags=["scoring"]
peak = lib.turning_point(quadratic, "hours")
num, ci, bounded = lib.apa.number, lib.apa.interval, lib.apa.bounded
if turns_down == "yes":
    verdict = "so well-being does fall among those who exercise most"
else:
    verdict = "so these data do not show a fall, and the benefit may simply run out"
Written(
    {
        "Reports the square and the turning point, each with its interval": 1,
        "Reports the two lines and the rival curve, and draws the conclusion that they support": 2,
        "Explains what a significant square does and does not show": 1,
        "Says what this study can tell us about triathletes, and about cause": 1,
    },
    section="Chapter 1, Writing it up",
    model=f"""We regressed well-being on weekly hours of exercise and their square (N =
    {len(data)}). The curve bent downwards, b = {num(b2, 3)}, 95% CI
    {ci(quadratic.conf_int().iloc[-1], 3)}, and turned at {peak_hours:.1f} hours, 95% CI
    {ci((peak.low, peak.high), 1)}, with {people_past_peak} people beyond that point. Because a
    quadratic must turn somewhere, we also fitted a line on each side. The slope was
    {num(rise.estimate)} points an hour before the turn, 95% CI {ci((rise.low, rise.high))}, and
    {num(fall.estimate)} after it, 95% CI {ci((fall.low, fall.high))}, {verdict}. A logarithmic
    curve, which never falls, fitted {"better" if closer_curve == "logarithm" else "worse"} than the
    quadratic (R² = {bounded(logarithm_r2, 3)} against {bounded(quadratic_r2, 3)}). To the
    journalist: a significant square shows only a bend, which a curve that levels off has too.
    Nobody here exercised for more than {data.hours.max()} hours, so we know nothing about
    triathletes: at 30 hours one curve predicts {num(quadratic_at_30, 0)} and the other
    {num(logarithm_at_30, 0)}. And people chose how much to exercise, so the study cannot show that
    exercise causes either the rise or a fall.""",
)
