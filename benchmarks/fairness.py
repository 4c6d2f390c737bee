"""Draw 200 students for each assignment: `python -m benchmarks.fairness [WORD]`.

A draw raises an error if the solution fails or is not accepted, or if no fair data set is found.
"""

import io
import itertools
import sys
from collections import Counter

import joblib
import numpy as np
import pandas as pd

from coursebook import course
from coursebook.homework.authoring import masters, questions
from coursebook.homework.handout import records

from .students import right_answers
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
        master = masters.Master(folder)
        seeds = (records.seed(b"benchmark", name, f"s{n}") for n in range(STUDENTS))
        drawn = joblib.Parallel(-1)(joblib.delayed(master.draw)(seed) for seed in seeds)
        students = [(keys, right_answers(keys)) for _, keys in drawn]
        possible = sum(question["points"] for question in students[0][0] if question["answers"])
        pasted = np.array(
            [
                sum(questions.earned(question, answers) for question in keys) / possible
                for (keys, _), (_, answers) in itertools.permutations(students, 2)
            ]
        )
        conclusions = Counter(
            tuple(answer for answer in answers.values() if isinstance(answer, str))
            for _, answers in students
        )
        row(
            [
                name,
                len(drawn),
                sum(is_degenerate(data) for data, _ in drawn),
                f"{max(conclusions.values()) / STUDENTS:.0%}",
                f"{pasted.mean():.1%}",
                f"{pasted.max():.0%}",
                f"{np.sum(pasted >= 0.25)} of {len(pasted):,}",
            ]
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
