"""Homework: masters, each student's own bundle, and grading. A master imports these names."""

from .authoring.questions import (
    Choice,
    Names,
    Number,
    Question,
    Written,
    between,
    redraw_unless,
    with_hints_that_fit,
)

__all__ = [
    "Choice",
    "Names",
    "Number",
    "Question",
    "Written",
    "between",
    "redraw_unless",
    "with_hints_that_fit",
]
