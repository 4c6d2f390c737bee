# %% [markdown]
# # Weighted least squares: sleep, age and memory
#
# Do people who sleep longer remember more? Adults aged 20 to 85 wore a sleep tracker for a
# fortnight, then took a test of delayed recall. Age must be in the model, because memory declines
# with it. But older people also differ more from one another, and that breaks an assumption of
# ordinary regression. Your job is to estimate the slope for sleep as precisely as these data allow,
# with a standard error that you can trust.
#
# This goes with Chapter 4. Allow about two hours.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import het_breuschpagan

import lib

data = pd.read_csv("data.csv")
data.head()

# %% tags=["scoring"]
from coursebook.homework import Choice, Number, Question, Written, redraw_unless

# %% [markdown]
# Each row is one person. `age` is in years, `sleep` is their average hours a night, and `recall` is
# their test score in points. Every regression of `recall` below has both predictors in it.
#
# ## The ordinary fit
#
# Regress `recall` on `age` and `sleep` by ordinary least squares. Store the slope for sleep as
# `ols_slope`, and its usual standard error as `ols_se`.

# %% tags=["solution"]
formula = "recall ~ age + sleep"
ols = lib.ols(formula, data)
ols_slope, ols_se = ols.params["sleep"], ols.bse["sleep"]

# %% tags=["scoring"]
NO_CONSTANT = "Your model has no intercept. sm.OLS leaves it out unless you use sm.add_constant."
through_zero = smf.ols(f"{formula} - 1", data).fit()
alone = lib.ols("recall ~ sleep", data)
Question(
    2,
    "Chapter 4, What does unequal variance look like?",
    ols_slope=Number(
        ols_slope,
        {
            "Age seems to be missing from your model.": alone.params["sleep"],
            "This is the slope for age. Pick the row for sleep.": ols.params["age"],
        },
        defaults={NO_CONSTANT: through_zero.params["sleep"]},
    ),
    ols_se=Number(
        ols_se,
        {"This is a variance. A standard error is its square root.": ols_se**2},
        defaults={NO_CONSTANT: through_zero.bse["sleep"]},
    ),
)

# %% [markdown]
# ## See the funnel
#
# Plot the residuals against age. Then put a number on what you see. Divide the variance of the
# residuals among people aged 60 or more by their variance among people under 40, and store the
# result as `variance_ratio`. Use the usual sample variance, as pandas' `.var()` does.

# %% tags=["solution"]
plt.plot(data.age, ols.resid, "o")
old, young = data.age >= 60, data.age < 40
variance_ratio = ols.resid[old].var() / ols.resid[young].var()

# %% tags=["scoring"]
redraw_unless(variance_ratio > 2.5, "the funnel is plain to see")
Question(
    2,
    "Chapter 4, What does unequal variance look like?",
    variance_ratio=Number(
        variance_ratio,
        {
            "You compared SDs. A variance is an SD squared.": variance_ratio**0.5,
            "The ratio is upside down. The older group goes on top.": 1 / variance_ratio,
            "These are the variances of the scores. Use the residuals.": (
                data.recall[old].var() / data.recall[young].var()
            ),
        },
        also=[ols.resid[old].var(ddof=0) / ols.resid[young].var(ddof=0)],
    ),
)

# %% [markdown]
# ## Test it
#
# Run the Breusch-Pagan test on the ordinary fit. Store its chi-square statistic as `bp_statistic`.

# %% tags=["solution"]
bp_statistic, bp_p, bp_f, _ = het_breuschpagan(ols.resid, ols.model.exog)

# %% tags=["scoring"]
Question(
    1,
    "Chapter 4, What does unequal variance look like?",
    bp_statistic=Number(
        bp_statistic,
        {
            "This is the p-value. The statistic is the first thing that the test returns.": bp_p,
            "This is the F version. The chi-square is the first thing returned.": bp_f,
        },
        also=[het_breuschpagan(ols.resid, ols.model.exog, robust=False)[0]],
    ),
)

# %% [markdown]
# ## Keep the line, mend its standard error
#
# Refit by ordinary least squares with HC3 standard errors. Store the standard error for sleep as
# `hc3_se`. Before you look, decide whether the slope itself should change.

# %% tags=["solution"]
hc3 = lib.ols(formula, data, cov_type="HC3")
hc3_se = hc3.bse["sleep"]

# %% tags=["scoring"]
HC1 = 'This is HC1, which get_robustcov_results gives by default. Ask for "HC3".'
Question(
    1,
    "Chapter 4, Use a standard error that allows unequal variance",
    hc3_se=Number(
        hc3_se,
        {"This is still the usual standard error. Set cov_type.": ols_se},
        defaults={HC1: ols.HC1_se["sleep"]},
    ),
)

# %% [markdown]
# ## Model the variance
#
# Now estimate each person's variance by hand. Square the ordinary residuals, and raise any square
# that is below 1% of their mean up to that floor (`.clip(lower=...)` does this). Take logs, regress
# the logs on `age` and `sleep`, and undo the log on the fitted values with `np.exp`.
#
# Turn these variances into weights. What share of the total weight do people under 40 hold? Store
# it as `young_share`, a proportion between 0 and 1, and compare it with their share of the sample.

# %% tags=["solution"]
squares = ols.resid**2
logs = np.log(squares.clip(lower=0.01 * squares.mean()))
variances = np.exp(lib.ols("logs ~ age + sleep", data.assign(logs=logs)).fittedvalues)
weights = 1 / variances
young_share = weights[young].sum() / weights.sum()

# %% tags=["scoring"]
NOT_INVERTED = "Your weights are not inverted. A noisy case should count for less, not more."
SD_FOR_VARIANCE = "You divided by the SD. A weight is one over the variance."
wrong_weights = {NOT_INVERTED: variances, SD_FOR_VARIANCE: variances**-0.5}
Question(
    3,
    "Chapter 4, Model the logarithm of the variance",
    young_share=Number(
        young_share,
        {hint: each[young].sum() / each.sum() for hint, each in wrong_weights.items()}
        | {"This is a percentage. Give a proportion.": 100 * young_share},
    ),
)

# %% [markdown]
# ## The weighted fit
#
# Fit the model with those weights and HC3 standard errors. Store the slope for sleep as `wls_slope`
# and its standard error as `wls_se`. Does its 95% interval leave out zero? Store `"yes"` or `"no"`
# as `sleep_matters`.

# %% tags=["solution"]
wls = smf.wls(formula, data, weights=weights).fit(cov_type="HC3", use_t=True)
wls_slope, wls_se = wls.params["sleep"], wls.bse["sleep"]
low, high = wls.conf_int().loc["sleep"]
sleep_matters = "no" if low < 0 < high else "yes"

# %% tags=["scoring"]
redraw_unless(not 0.03 < wls.pvalues["sleep"] < 0.08, "the conclusion is not on a knife-edge")
UNWEIGHTED = "This fit has no weights. Unless you give them, smf.wls makes them all 1."
wrong_fits = {
    hint: smf.wls(formula, data, weights=each).fit(cov_type="HC3")
    for hint, each in wrong_weights.items()
}
Question(
    3,
    "Chapter 4, Both repairs in one call",
    wls_slope=Number(
        wls_slope,
        {hint: fit.params["sleep"] for hint, fit in wrong_fits.items()},
        defaults={UNWEIGHTED: ols_slope},
    ),
    wls_se=Number(
        wls_se,
        {
            "This standard error trusts the weights to be exactly right. Ask for HC3.": (
                smf.wls(formula, data, weights=weights).fit().bse["sleep"]
            )
        },
        defaults={hint: fit.bse["sleep"] for hint, fit in wrong_fits.items()}
        | {UNWEIGHTED: hc3_se, HC1: wls.HC1_se["sleep"]},
    ),
    sleep_matters=Choice(sleep_matters),
)

# %% [markdown]
# ## Audit the textbook recipe
#
# A colleague suggests skipping the logs: regress the squared residuals themselves on `age` and
# `sleep`, and treat the fitted values as variances. Try it. Store the smallest fitted value, with
# its sign, as `smallest_variance`. Could every one of these fitted values really be a variance?
# Store `"yes"` or `"no"` as `all_possible`.
#
# Your colleague then takes one over the absolute fitted values as weights. Store the share of the
# total weight that the heaviest single person gets as `heaviest_share`, again a proportion.

# %% tags=["solution"]
fitted_squares = lib.ols("squares ~ age + sleep", data.assign(squares=squares)).fittedvalues
smallest_variance = fitted_squares.min()
all_possible = "yes" if smallest_variance > 0 else "no"
textbook = 1 / fitted_squares.abs()
heaviest_share = textbook.max() / textbook.sum()

# %% tags=["scoring"]
Question(
    3,
    "Chapter 4, Where the simple recipe goes wrong",
    smallest_variance=Number(
        smallest_variance,
        {"This is the smallest squared residual. Use the fitted values.": squares.min()},
    ),
    all_possible=Choice(all_possible),
    heaviest_share=Number(
        heaviest_share,
        {
            NOT_INVERTED: fitted_squares.abs().max() / fitted_squares.abs().sum(),
            "This is the weight itself. Divide it by the sum of all the weights.": textbook.max(),
        },
    ),
)

# %% [markdown]
# ## Write it up
#
# Write a results paragraph of about 150 words in APA style. Then add two or three sentences for
# your colleague, who says that the method with the smallest standard error must be the best.

# %% tags=["scoring"]
if sleep_matters == "yes":
    verdict = "so sleep is associated with recall at a given age, though it need not be a cause"
else:
    verdict = "so these data neither show an association nor rule out a small one"
Written(
    {
        "Gives the evidence of unequal variance, and says how the weights were made": 1,
        "Reports the weighted slope for sleep with its units and interval": 1,
        "Draws the conclusion that the interval supports, without claiming a cause": 1,
        "Explains why a smaller reported standard error does not prove a better estimate": 2,
    },
    section="Chapter 4, Writing it up",
    model=f"""We regressed delayed recall on age and sleep (N = {len(data)}). The residual variance
    was {variance_ratio:.1f} times as large from age 60 as under 40, Breusch-Pagan χ²(2) =
    {bp_statistic:.2f}, p {lib.apa.p(bp_p)}, so we used weighted least squares with HC3 standard
    errors. The weights were inverse variances, estimated by regressing the log squared residuals on
    both predictors. Each extra hour of sleep went with a difference of {lib.apa.number(wls_slope)}
    points in recall, 95% CI {lib.apa.interval((low, high))}. The interval
    {"leaves out" if sleep_matters == "yes" else "includes"} zero, {verdict}. To my colleague: a
    reported standard error is itself an estimate, and bad weights can shrink it while making the
    slope worse. The textbook recipe gives one person {heaviest_share:.0%} of the total weight,
    where an equal share is {1 / len(data):.1%}. We should choose a method by how well its intervals
    cover the truth, and do so before we see the results.""",
)
