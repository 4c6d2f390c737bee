"""What the marking page reads from a gradebook, and the changes that it makes there."""

import json
from typing import Any

from ...authoring.masters import digest
from .. import marks, markup
from ..gradebook import Gradebook
from ..marks import Row, Sheet
from ..scores import Grade
from . import hiding

Json = dict[str, Any]
LONGEST = 10_000  # characters in a comment


class Conflict(Exception):
    """The tab had not seen what is there now."""


def by_key(state: Json, grades: dict[str, Grade]) -> dict[str, str]:
    """The students under keys that tell nothing, in an order that is the same for every marker."""
    return dict(sorted((digest(state["salt"], student), student) for student in grades))


def version(grade: Grade) -> str:
    return digest(json.dumps([grade.result.status, grade.result.written, grade.result.answers]))


def cells(sheet: Sheet, student: str) -> Row:
    return {c: v for c, v in sheet.rows.get(student, {}).items() if v and c not in ("id", "name")}


def undone(state: Json, sheet: Sheet) -> list[tuple[str, str, str]]:
    """Changes that are gone again, as when a spreadsheet saves a copy that it opened earlier."""
    return [
        (student, column, value)
        for student in sheet.records
        for column, (before, value) in state["saved"].get(student, {}).items()
        if value != sheet.rows.get(student, {}).get(column, "") in ("", before)
    ]


def overview(book: Gradebook, named: bool) -> Json:
    with book.state() as state:
        grades, sheet = book.load(state)
    students = []
    for number, (key, student) in enumerate(by_key(state, grades).items(), start=1):
        grade = grades[student]
        label = f"{grade.record.name} ({grade.record.id})" if named else f"Student {number}"
        students.append(
            {"key": key, "label": label, "version": version(grade), "cells": cells(sheet, student)}
            | {"points": grade.points, "excused": grade.excused, "stale": grade.stale}
            | {"total": grade.so_far, "maximum": grade.maximum, "held": grade.held}
        )
    asked = {q["name"]: q for grade in grades.values() for q in grade.record.questions}
    questions = [
        {"name": n, "title": q["title"], "written": "rubric" in q} for n, q in asked.items()
    ]
    found = {"assignment": book.assignment, "questions": questions, "students": students}
    return found | {"comments": state["comments"], "undone": len(undone(state, sheet))}


def work(book: Gradebook, key: str, named: bool, notebook: bool) -> Json:
    """One student's answers, or their whole notebook."""
    with book.state() as state:
        grades = book.load(state)[0]
    grade = grades[by_key(state, grades)[key]]
    names, result = None if named else hiding.names_of([grade.record]), grade.result
    if notebook:
        return {"html": hiding.in_html(names, result.html)}
    questions = {}
    for question in grade.record.questions:
        verdicts = [f"{n}: {grade.verdict(question, n)}" for n in question["answers"]]
        questions[question["name"]] = {
            "title": question["title"],
            "points": question["points"],
            "automatic": grade.automatic(question),
            "verdicts": [hiding.in_text(names, text) for text in verdicts if result.answers],
            "rubric": list(question.get("rubric", {}).items()),
            "model": question.get("model", ""),
            "html": hiding.in_html(names, markup.as_html(result.written.get(question["name"], ""))),
        }
    notes = result.notes + result.asides
    shown = [hiding.in_text(names, n) for n in notes if named or hiding.NAMELESS_NOTE.match(n)]
    if withheld := len(notes) - len(shown):
        shown.append(f"Notes that are shown only with names: {withheld}")
    return {
        "version": version(grade),
        "status": result.status,
        "notes": shown,
        "questions": questions,
    }


def change(book: Gradebook, key: str, seen: str, old: Row, new: Row) -> Row:
    """Set some of a student's cells, if they still hold what the tab last saw. Returns the row."""
    new = {c: text.encode(errors="replace").decode().strip() for c, text in new.items()}
    new = {c: "\n".join(text.replace("\0", "").splitlines()) for c, text in new.items()}
    if {"id", "name"} & new.keys() or any(len(text) > LONGEST for text in new.values()):
        raise ValueError(f"only marks, and comments of up to {LONGEST:,} characters, can be saved")
    with book.state() as state:
        grades, sheet = book.load(state)
        student = by_key(state, grades)[key]
        grade, now = grades[student], cells(sheet, student)
        marks.parse(new, grade.record)
        if any(now.get(column, "") not in (old[column], new[column]) for column in new):
            theirs = ", ".join(f"{column} is “{now.get(column, '')}”" for column in new)
            raise Conflict(f"It was changed elsewhere, and {theirs}.")
        if seen != version(grade) and new.keys() & grade.points.keys():
            raise Conflict("Other work has been graded for this student since. Read it first.")
        row, saved = sheet.rows.setdefault(student, {}), state["saved"].setdefault(student, {})
        for column, text in new.items():
            if text != (was := now.get(column, "")):
                before, last = saved.get(column, (was, was))
                row[column], saved[column] = text, [before if last == was else was, text]
        sheet.save()
        for name in new:  # even the same mark is now a mark on this answer
            state["marked"].pop(f"{grade.record.id}/{name}", None)
    return cells(sheet, student)


def settle_undone(book: Gradebook, put_back: bool) -> None:
    with book.state() as state:
        sheet = book.load(state)[1]
        for student, column, value in undone(state, sheet):
            if put_back:
                sheet.rows.setdefault(student, {})[column] = value
            else:
                del state["saved"][student][column]
        if put_back:
            sheet.save()


def keep_comment(book: Gradebook, question: str, text: str, keep: bool) -> None:
    """Add to a question's saved comments, or take from them."""
    with book.state() as state:
        others = [each for each in state["comments"].get(question, []) if each != text]
        state["comments"][question] = [*others, text[:LONGEST]] if keep else others
