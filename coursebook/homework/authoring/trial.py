"""Try a master on made-up students, and say what its author needs to know. Nothing is stored."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

import joblib
import numpy as np

from ... import CourseError
from ..sandbox import limits
from ..sandbox.inside.checking import Plain
from .masters import Master, Trace
from .questions import Key, answer_keys, earned, is_right, right_answers

NEARLY_ALL = 0.9  # an answer that is right for this share of a class can be passed around


@dataclass
class Student:
    trace: Trace
    data: str = ""
    questions: list[Key] = field(default_factory=list)
    failure: str = ""

    @property
    def answers(self) -> dict[str, Plain]:
        return right_answers(self.questions)


def made_up(master: Master, seed: int) -> Student:
    trace = Trace()
    try:
        return Student(trace, *master.draw(seed, trace))
    except CourseError as error:
        return Student(trace, failure=str(error))


def run(master: Master, students: int) -> list[Student]:
    return list(joblib.Parallel(-1)(joblib.delayed(made_up)(master, n) for n in range(students)))


def pasting(solved: list[Student]) -> np.ndarray:
    """For each ordered pair, the share of the automatic points that the other's answers earn."""
    shares = []
    for (taker, _), (_, given) in itertools.permutations([(s, s.answers) for s in solved], 2):
        if possible := sum(q["points"] for q in taker.questions if q["answers"]):
            shares.append(sum(earned(q, given) for q in taker.questions) / possible)
    return np.array(shares)


def spread(values: list[Plain]) -> str:
    if numbers := [value for value in values if isinstance(value, float)]:
        return "from {:.3g} to {:.3g}, median {:.3g}".format(*np.percentile(numbers, [0, 100, 50]))
    counts = Counter(map(str, values))
    if isinstance(values[0], list):
        return f"{len(counts)} different, the commonest for {max(counts.values())}"
    return ", ".join(f"{word} for {n}" for word, n in counts.most_common())


def listed(title: str, lines: list[str]) -> list[str]:
    return [f"{title}:", *(f"  {line}" for line in lines)] if lines else [f"{title}: none."]


def counted(title: str, counts: Counter[str]) -> list[str]:
    return listed(title, [f"{n} × {what}" for what, n in counts.most_common()])


def findings(master: Master, solved: list[Student]) -> list[str]:
    keys, answers = [answer_keys(s.questions) for s in solved], [s.answers for s in solved]
    spreads, shared = [], []
    for name in dict.fromkeys(itertools.chain(*keys)):
        values = [each[name] for each in answers if name in each]
        spreads.append(f"{name}: {spread(values)}")
        most = max(sum(is_right(k[name], value) for k in keys if name in k) for value in values)
        if most >= max(2, NEARLY_ALL * len(solved)):
            shared.append(f"{name}: one answer is right for {most} of {len(solved)}")
    lines = listed("Answers", spreads) + listed("The same for nearly everybody", shared)
    if (pasted := pasting(solved)).size:
        lines.append(
            f"Pasting a classmate's answers earns {pasted.mean():.1%} of the automatic points on "
            f"average, and {pasted.max():.0%} at most."
        )
    dropped = Counter(hint for student in solved for hint in student.trace.dropped)
    lines += counted("Hints dropped, as too close to the right answer", dropped)
    times = [student.trace.seconds for student in solved]
    if any(times):
        seconds, cell = max((s, position) for each in times for position, s in each.items())
        start = master.cells[cell].source.strip().partition("\n")[0][:60]
        lines.append(
            f"The solution takes up to {max(sum(each.values()) for each in times):.1f} s of the "
            f"{limits.CELL_SECONDS * limits.CELLS_OF_TIME} allowed. Its slowest cell takes "
            f"{seconds:.1f} s of {limits.CELL_SECONDS}, and begins {start!r}."
        )
    return lines


def report(master: Master, students: int = 20) -> list[str]:
    """The report's lines. If any student fails, they are raised as a CourseError instead."""
    if students < 2:
        raise CourseError("A trial compares students, so it needs at least 2.")
    tried = run(master, students)
    solved = [student for student in tried if not student.failure]
    lines = [f"{master.name} worked for {len(solved)} of {students} made-up students."]
    lines += counted("Failures", Counter(student.failure for student in tried if student.failure))
    redraws: Counter[str] = sum((student.trace.redraws for student in tried), Counter())
    lines += counted("Redraws, by the condition that did not hold", redraws)
    lines += findings(master, solved)
    if len(solved) < students:
        raise CourseError("\n".join(lines))
    return lines
