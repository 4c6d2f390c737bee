"""Draw 200 students for each assignment: `python -m benchmarks.fairness [WORD]`.

A student is not solved if the solution fails or is not accepted, or if no fair data set is found.
"""

import io
import sys
from collections import Counter

import numpy as np
import pandas as pd

from coursebook import course
from coursebook.homework.authoring import masters, trial

from .timing import header, row

STUDENTS = 200


def is_degenerate(data: str) -> bool:
    table = pd.read_csv(io.StringIO(data))
    finite = np.isfinite(table.select_dtypes("number")).all(axis=None)
    return bool(not finite or table.isna().any(axis=None) or (table.nunique() < 2).any())


def main(word: str = "") -> None:
    header(
        "Assignment",
        "Solved",
        "Degenerate",
        "Commonest set of conclusions",
        "Pasting earns: mean",
        "worst",
        "Pairs at a quarter or more",
    )
    for name, folder in masters.folders(course.installed()).items():
        if word not in name:
            continue
        solved = [each for each in trial.run(masters.Master(folder), STUDENTS) if not each.failure]
        pasted = trial.pasting(solved)
        conclusions = Counter(
            tuple(answer for answer in student.answers.values() if isinstance(answer, str))
            for student in solved
        )
        row(
            [
                name,
                len(solved),
                sum(is_degenerate(student.data) for student in solved),
                f"{max(conclusions.values()) / len(solved):.0%}",
                f"{pasted.mean():.1%}",
                f"{pasted.max():.0%}",
                f"{np.sum(pasted >= 0.25)} of {len(pasted):,}",
            ]
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
