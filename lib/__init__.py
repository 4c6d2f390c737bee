"""The statistics behind the course.

A function that fits takes ``(formula, data)``. A function that interprets takes a statsmodels
result. Randomness comes from ``rng=``.
"""

from .data import datasets
from .data.datasets import Source, load, source
from .data.reading import read_table
from .effects.johnson_neyman import JohnsonNeyman, johnson_neyman
from .effects.means import marginal_means
from .effects.slopes import simple_slopes
from .effects.turning_point import TurningPoint, turning_point
from .models.anova import anova
from .models.ols import ols
from .models.tables import augment, glance, tidy
from .models.wls import wls, wls_weights
from .prediction.comparison import compare
from .prediction.cross_validation import cross_validate
from .prediction.lasso import LassoPath, lasso
from .prediction.scores import CrossValidation, LassoCrossValidation
from .report import apa
from .report.diagnostic_plots import plot_diagnostics
from .report.diagrams import diagram
from .report.effect_plots import plot_effects
from .report.explorers import Explorer, explore
from .report.style import use_style
from .resampling.bootstrap import bootstrap
from .resampling.bootstrap_ols import bootstrap_ols
from .resampling.interval import Interval
from .resampling.mediation import mediation
from .resampling.power import power
from .resampling.result import BootstrapResult

__all__ = [
    "BootstrapResult",
    "CrossValidation",
    "Explorer",
    "Interval",
    "JohnsonNeyman",
    "LassoCrossValidation",
    "LassoPath",
    "Source",
    "TurningPoint",
    "anova",
    "apa",
    "augment",
    "bootstrap",
    "bootstrap_ols",
    "compare",
    "cross_validate",
    "datasets",
    "diagram",
    "explore",
    "glance",
    "johnson_neyman",
    "lasso",
    "load",
    "marginal_means",
    "mediation",
    "ols",
    "plot_diagnostics",
    "plot_effects",
    "power",
    "read_table",
    "simple_slopes",
    "source",
    "tidy",
    "turning_point",
    "use_style",
    "wls",
    "wls_weights",
]
