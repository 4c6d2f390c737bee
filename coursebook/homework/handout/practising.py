"""Checks, a score and model answers for one practice data set.

It works nothing out from data, so it can say nothing about any other data set.
"""

import base64
import json
import sys
import textwrap
from typing import Any

from ..authoring.questions import Key, answer_keys, earned, hints_for, is_right
from ..sandbox.inside.checking import as_kind, plain

PACKED = ""  # filled in at the end of each copy, and encoded so that a glance spoils nothing


def questions() -> list[Key]:
    return list(json.loads(base64.b64decode(PACKED)))


def verdict(key: Key, value: Any) -> str:
    if value is ... or value is None:
        return "not answered yet."
    answer = as_kind(plain(value), key["kind"])
    if key["kind"] == "choice" and answer not in key["options"]:
        return f"should be one of {', '.join(map(repr, key['options']))}."
    if answer is None:
        wanted = "a list of names" if key["kind"] == "names" else "one number"
        return f"should be {wanted}, but it is {' '.join(repr(value).split())[:60]}"
    if is_right(key, answer):
        return "right."
    hints = " Or: ".join(hints_for(key, answer))
    if not hints and isinstance(answer, float) and answer % 1 and answer == float(f"{answer:.2g}"):
        hints = "Keep at least three significant figures."
    return f"not right. {hints}".strip()


def check(*names: str) -> None:
    """Say whether each of the named answers is right."""
    variables, keys = sys._getframe(1).f_globals, answer_keys(questions())
    withheld = [name for question in questions() for name in question.get("withheld", [])]
    for name in names:
        if name in withheld:
            print(f"{name}: not checked or scored in practice. Judge this one for yourself.")
        elif name in keys:
            print(f"{name}: {verdict(keys[name], variables.get(name))}")
        else:
            raise ValueError('Give the name of an answer in quotes, as in check("slope").')


def show_score() -> None:
    """Print the points for each question that can be checked, and their total."""
    variables, asked = sys._getframe(1).f_globals, [q for q in questions() if q["answers"]]
    answers = {name: plain(variables.get(name)) for name in answer_keys(asked)}
    points = [earned(question, answers) for question in asked]
    for question, got in zip(asked, points, strict=True):
        line = f"{question['name'][1:]}. {question['title']}: {got:g} of {question['points']:g}"
        if got < question["points"] and "section" in question:
            line += f" (see {question['section']})"
        print(line)
    print(f"Your score is {sum(points):g} of {sum(question['points'] for question in asked):g}.")


def show_model_answer(number: int) -> None:
    """Print a model answer to the written question that has this number."""
    models = {q["name"][1:]: q["model"] for q in questions() if "model" in q}
    if str(number) not in models:
        raise ValueError(f"Give the number of a written question: {' or '.join(models)}.")
    print(textwrap.fill(models[str(number)], 90))
