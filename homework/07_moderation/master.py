# %% [markdown]
# # Moderation in practice: workload and where people work
#
# A heavy workload goes with exhaustion, but perhaps more strongly for people who work from home and
# never quite leave the job. An employer has surveyed its office, hybrid and remote staff, who chose
# for themselves where to work. Your job is to take the survey from its raw rows to a results
# section. The data are simulated.
#
# This goes with Chapter 11. Allow about two hours.

# %% tags=["given"]
import pandas as pd
import statsmodels.formula.api as smf

import lib

data = pd.read_csv("data.csv")
data.describe().round(1)

# %% tags=["scoring"]
from statsmodels.stats.anova import anova_lm

from coursebook.homework import Choice, Number, Question, Written, redraw_unless

# %% [markdown]
# Each row is one employee, with an `id`. `place` is 1 for office, 2 for hybrid and 3 for remote.
# `load1`, `load2` and `load3` are ratings from 1 to 7, of which the third ("I have time to spare")
# is worded in reverse. `attention` is an item that said "Please choose 2". `tenure` is years with
# the employer, with −99 for no answer, and `exhaustion` runs from 0 to 100. Use α = .05.
#
# ## Clean the survey
#
# Keep the people who passed the attention check and gave their tenure, and use only them from here
# on. Store how many there are as `n_kept`. Give the places their names, with office as the
# reference level. Then reverse `load3`, so that 1 becomes 7 and 7 becomes 1, and average the three
# items into a column called `workload`, without rounding. Store its mean as `mean_workload`.
#
# Every later answer depends on these two, so check them before you go on.

# %% tags=["solution"]
places = ["office", "hybrid", "remote"]
staff = data[(data.attention == 2) & (data.tenure != -99)].set_index("id")
staff["place"] = pd.Categorical.from_codes(staff.place - 1, places)
staff["workload"] = (staff.load1 + staff.load2 + 8 - staff.load3) / 3
n_kept, mean_workload = len(staff), staff.workload.mean()

# %% tags=["scoring"]
Question(
    1,
    "Chapter 11, Checking and cleaning",
    n_kept=Number(
        n_kept,
        {
            "A tenure of −99 means no answer. Leave those people out.": (data.attention == 2).sum(),
            "Leave out those who failed the attention check too.": (data.tenure != -99).sum(),
            "This is everyone in the file.": len(data),
        },
    ),
    mean_workload=Number(
        mean_workload,
        {
            "The third item is not reversed.": staff[["load1", "load2", "load3"]].mean(axis=None),
            "To reverse a rating from 1 to 7, subtract it from 8, not 7.": mean_workload - 1 / 3,
            "This is the sum of the items. Take their average.": 3 * mean_workload,
        },
    ),
)

# %% [markdown]
# ## Build the model in steps
#
# Predict `exhaustion` in three steps: `tenure` alone, then adding `workload` and `place`, and then
# adding Workload × Place. The last is "the model" from here on. Store the rise in R² at the last
# step as `r_squared_gain`, and that step's Cohen's f² as `f_squared`. Give both as proportions, to
# at least three significant figures.

# %% tags=["solution"]
formula = "exhaustion ~ tenure + workload * place"
step1 = smf.ols("exhaustion ~ tenure", staff).fit()
step2 = smf.ols("exhaustion ~ tenure + workload + place", staff).fit()
step3 = smf.ols(formula, staff).fit()
r_squared_gain = step3.rsquared - step2.rsquared
f_squared = r_squared_gain / (1 - step3.rsquared)

# %% tags=["scoring"]
CODES = "Place went in as the numbers 1, 2 and 3. Make it three named groups."
coded = staff.assign(place=staff.place.cat.codes + 1)
coded_fit = lib.ols(formula, coded, cov_type="HC3")
coded_gain = coded_fit.rsquared - lib.ols(step2.model.formula, coded).rsquared
Question(
    2,
    "Chapter 11, Does the interaction add anything? Hierarchical steps",
    r_squared_gain=Number(
        r_squared_gain,
        {
            "This is the whole model's R². Subtract that of the step before.": step3.rsquared,
            "This is the gain over step 1. Compare with step 2.": step3.rsquared - step1.rsquared,
            CODES: coded_gain,
        },
    ),
    f_squared=Number(
        f_squared,
        {
            "This is the whole model's f². Put only the gain in R² on top.": (
                step3.rsquared / (1 - step3.rsquared)
            ),
            "Divide the gain by the share that the model leaves unexplained.": r_squared_gain,
        },
        defaults={CODES: coded_gain / (1 - coded_fit.rsquared)},
    ),
)

# %% [markdown]
# ## Test the interaction as a whole
#
# Draw the model's diagnostic plots, and compare the SD of its residuals in the three places. The
# analysis plan calls for HC3 standard errors, so use them from here on unless a question says
# otherwise. Store the *F* of the omnibus test of Workload × Place as `omnibus_f`. Is it
# significant? Store `"yes"` or `"no"` as `moderation_found`.

# %% tags=["solution"]
fit = lib.ols(formula, staff, cov_type="HC3")
residual_sds = fit.resid.groupby(staff.place, observed=True).std()
omnibus = lib.anova(fit).loc["workload:place"]
omnibus_f = omnibus.statistic
moderation_found = "yes" if omnibus.p_value < 0.05 else "no"

# %% tags=["scoring"]
redraw_unless(not 0.035 < omnibus.p_value < 0.07, "the omnibus test is not on a knife-edge")
CLASSICAL = "This uses classical standard errors, the default even in anova_lm. Ask for HC3."
CHI_SQUARE = "This is a chi-square, statsmodels' default with HC3. Divide it by its two df."
HC1 = 'This is HC1, which get_robustcov_results gives by default. Ask for "HC3".'
hc1 = lib.ols(formula, staff, cov_type="HC1")
Question(
    2,
    "Chapter 11, Allowing for unequal spread with HC3",
    omnibus_f=Number(
        omnibus_f,
        {
            CLASSICAL: step3.compare_f_test(step2)[0],
            CODES: coded_fit.tvalues["workload:place"] ** 2,
            "This tests the whole model. Test only the two products.": fit.fvalue,
            CHI_SQUARE: 2 * omnibus_f,
        },
        defaults={HC1: lib.anova(hc1).statistic[omnibus.name]},
    ),
    moderation_found=Choice(moderation_found),
)

# %% [markdown]
# ## Compare the slopes
#
# Draw the three lines. Store the slope of workload among remote staff as `remote_slope`. Store the
# remote slope minus the hybrid slope as `slope_gap`, and its standard error as `slope_gap_se`. Is
# that difference significant after Holm's adjustment for the three comparisons between slopes?
# Store `"yes"` or `"no"` as `gap_found`.

# %% tags=["solution"]
slopes = lib.simple_slopes(fit, "workload").set_index("place")
gaps = lib.simple_slopes(fit, "workload", pairwise=True).set_index("contrast")
gap = gaps.loc["hybrid - remote"]
remote_slope = slopes.estimate["remote"]
slope_gap, slope_gap_se = -gap.estimate, gap.std_error
gap_found = "yes" if gap.p_value < 0.05 else "no"

# %% tags=["scoring"]
redraw_unless(not 0.035 < gap.p_value < 0.07, "the test of the gap is not on a knife-edge")
PRODUCT = "This is remote minus office, which is what the product's row holds."
ALPHABETICAL = "Your reference level is hybrid, which comes first in the alphabet. Make it office."
hc1_gaps = lib.simple_slopes(hc1, "workload", pairwise=True).set_index("contrast")
product = fit.params["workload:place[T.remote]"]
classical_gaps = lib.simple_slopes(step3, "workload", pairwise=True).set_index("contrast")
Question(
    2,
    "Chapter 11, Which slopes differ?",
    remote_slope=Number(
        remote_slope,
        {PRODUCT: product, "This is the slope in the reference group.": fit.params["workload"]},
        defaults={ALPHABETICAL: slope_gap + fit.params["workload"]},
    ),
    slope_gap=Number(slope_gap, {PRODUCT: product, "This is hybrid minus remote.": -slope_gap}),
    slope_gap_se=Number(
        slope_gap_se,
        {CLASSICAL: classical_gaps.std_error[gap.name]},
        defaults={HC1: hc1_gaps.std_error[gap.name]},
    ),
    gap_found=Choice(gap_found),
)

# %% [markdown]
# ## Compare the groups under a heavy workload
#
# Find each place's estimated marginal mean at a workload of 5.5, with tenure held at its mean.
# Store the remote group's as `busy_remote_mean`, and remote minus office as `busy_difference`.

# %% tags=["solution"]
busy = lib.marginal_means(fit, "place", at={"workload": 5.5}).set_index("place").estimate
busy_remote_mean = busy["remote"]
busy_difference = busy["remote"] - busy["office"]

# %% tags=["scoring"]
AVERAGE = "This is at the average workload. Ask for a workload of 5.5."
UNCENTRED = "On a centred column, 5.5 means 5.5 above the mean. Subtract the mean first."
Question(
    2,
    "Chapter 11, How far apart are the groups? Marginal means",
    busy_remote_mean=Number(
        busy_remote_mean,
        {
            AVERAGE: busy_remote_mean - remote_slope * (5.5 - mean_workload),
            UNCENTRED: busy_remote_mean + remote_slope * mean_workload,
            "This is at a tenure of zero. Hold tenure at its mean.": (
                busy_remote_mean - fit.params["tenure"] * staff.tenure.mean()
            ),
        },
    ),
    busy_difference=Number(
        busy_difference,
        {
            AVERAGE: busy_difference - product * (5.5 - mean_workload),
            "This is the difference at a workload of zero.": fit.params["place[T.remote]"],
            "This is office minus remote.": -busy_difference,
        },
    ),
)

# %% [markdown]
# ## Standardise
#
# A reviewer wants standardised coefficients. Keeping the places as groups, find how much steeper
# the remote slope is than the office slope, in SDs of exhaustion per SD of workload. Use the SDs of
# all the people whom you kept, and store the answer as `product_beta`.

# %% tags=["solution"]
product_beta = lib.tidy(fit, standardize=True).estimate["workload:place[T.remote]"]

# %% tags=["scoring"]
ORDER = "You standardised the product itself. Standardise first, and multiply afterwards."
remote, outcome_sd = staff.place == "remote", staff.exhaustion.std()
Question(
    1,
    "Chapter 11, Standardised coefficients",
    product_beta=Number(
        product_beta,
        {
            ORDER: product * staff.workload.where(remote, 0).std() / outcome_sd,
            "Centring is not enough. Make workload a z score, and leave the product alone.": (
                product * (staff.workload - mean_workload).where(remote, 0).std() / outcome_sd
            ),
            "Standardise exhaustion too.": product_beta * outcome_sd,
            "This is still in the original units.": product,
        },
        # One z score made with n, as SciPy does, and the other with n − 1.
        also=[product_beta * (1 - 1 / n_kept) ** power for power in (-0.5, 0.5)],
        defaults={ALPHABETICAL: product_beta * slope_gap / product},
    ),
)

# %% [markdown]
# ## Does one person matter?
#
# Store the largest Cook's distance in the model as `largest_cook`, and look at that person's
# answers. Refit the model without them, and store the new omnibus *F* as `f_without`.

# %% tags=["solution"]
cases = lib.augment(fit)
largest_cook, person = cases.cooks_distance.max(), cases.cooks_distance.idxmax()
without = lib.anova(lib.ols(formula, staff.drop(person), cov_type="HC3")).loc["workload:place"]
f_without = without.statistic

# %% tags=["scoring"]
Question(
    2,
    "Chapter 11, Does one person drive the result? Cook's distance",
    largest_cook=Number(
        largest_cook,
        {
            "This is the largest leverage, which ignores the outcome.": cases.leverage.max(),
            "This is the person's id. Give their distance.": person,
        },
        defaults={"statsmodels gives the distances and then their p-values. Take the first.": 1.0},
    ),
    f_without=Number(
        f_without,
        {
            CLASSICAL: lib.anova(lib.ols(formula, staff.drop(person))).statistic[without.name],
            "This is the test with everyone still in.": omnibus_f,
        },
        defaults={CHI_SQUARE: 2 * f_without},
    ),
)

# %% [markdown]
# ## Match SPSS
#
# Your colleague fits the model in SPSS's General Linear Model, which gives Type III tests with
# classical standard errors. Store the *F* that she gets for place as `spss_f`, given that she has
# not centred workload. Store the *F* that she would get after centring it as `centred_f`. Work out
# whom each of the two tests compares.

# %% tags=["solution"]
centred = lib.ols("exhaustion ~ tenure + center(workload) * place", staff)
spss_f = lib.anova(step3, type=3).statistic["place"]
centred_f = lib.anova(centred, type=3).statistic["place"]

# %% tags=["scoring"]
TYPE_1 = "This is the Type I test, which is anova_lm's default. Ask for Type III."
TYPE_2 = "This is the Type II test, which is lib's default. Ask for Type III."
ROBUST = "This uses HC3. Your colleague has classical standard errors."
type_1 = anova_lm(step3).F["place"]
type_2 = lib.anova(step3).statistic["place"]
robust_centred = lib.ols(centred.model.formula, staff, cov_type="HC3")
Question(
    1,
    "Chapter 11, Why does SPSS give a different table? Types II and III",
    spss_f=Number(
        spss_f,
        {TYPE_2: type_2, ROBUST: lib.anova(fit, type=3).statistic["place"]},
        defaults={TYPE_1: type_1},
    ),
    centred_f=Number(
        centred_f,
        {
            TYPE_2: type_2,
            ROBUST: lib.anova(robust_centred, type=3).statistic["place"],
            "Workload is not centred here.": spss_f,
        },
        defaults={TYPE_1: type_1},
    ),
)

# %% [markdown]
# ## Write it up
#
# Show a table of the model from `lib.apa.table`, and a figure with labelled axes. Write a results
# paragraph of about 200 words in APA style to go with them. Then add three or four sentences for a
# manager, who wants to know whether calling remote staff back to the office would protect them from
# a heavy workload.

# %% tags=["scoring"]
num = lib.apa.number
if moderation_found == "yes":
    verdict = "so the slope of workload differed between the places"
else:
    verdict = "so a difference between the slopes was neither shown nor ruled out"
Written(
    {
        "Gives a labelled table and figure, and says who was excluded and why": 1,
        "Reports the omnibus test with ΔR², and names the standard errors and the reason": 1,
        "Compares slopes by testing their differences, and reports the check on influence": 1,
        "Tells the manager what the data show, how surely, and whether they show a cause": 2,
    },
    section="Chapter 11, Saving a Word table and a figure",
    model=f"""Of {len(data)} employees, we excluded {len(data) - n_kept} who failed the attention
    check or did not give their tenure, leaving {n_kept}. We regressed exhaustion on tenure,
    workload, place and Workload × Place, with HC3 standard errors as planned, since the spread may
    differ by place (residual SD = {residual_sds["office"]:.1f} in the office and
    {residual_sds["remote"]:.1f} among remote staff). The interaction gave
    {lib.apa.result(omnibus)}, ΔR² = {lib.apa.bounded(r_squared_gain, 3)}, {verdict}. A point of
    workload went with {num(slopes.estimate["office"])} points of exhaustion in the office,
    {num(slopes.estimate["hybrid"])} among hybrid staff and {num(remote_slope)} among remote staff.
    We tested the differences with Holm's adjustment: remote against office, p
    {lib.apa.p(gaps.p_value["office - remote"])}, and remote against hybrid, p
    {lib.apa.p(gap.p_value)}. Without the most influential person (Cook's distance =
    {largest_cook:.2f}), the interaction had p {lib.apa.p(without.p_value)}. To the manager: under a
    heavy workload of 5.5, we estimate that remote staff are {abs(busy_difference):.1f} points
    {"more" if busy_difference > 0 else "less"} exhausted than office staff, and the evidence that
    workload matters more in one place than another is
    {"fairly clear" if moderation_found == "yes" else "weak"}. But staff chose where to work, so the
    groups may differ in their jobs or their lives at home. The survey cannot show what moving
    anyone would do. That would take random assignment.""",
)
