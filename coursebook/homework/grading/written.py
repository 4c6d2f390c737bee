"""Find what a student wrote in answer to each written question.

An answer is whatever stands in the question's part of the notebook and was not handed out, in a
cell of any type. Too much is better than too little, since a blank answer earns nothing.
"""

import ast
import re
from collections.abc import Iterable, Iterator

from ..handout import bundles, handouts, openings
from ..handout.records import Record
from ..lms.submissions import Cells

LABEL = re.compile(r"(?:\*\*)?Your answer to question (\d+)(?:\*\*)?")
HEADING = re.compile(r"## (\d+)\. .* \(\S+ points?\)")
TELLING = 12  # a line with fewer characters, such as $$, could be anybody's


def handed_out(record: Record) -> Cells:
    """The student's own notebook. The class's differs from it only in the opening and prompt."""
    return tuple((cell.cell_type, cell.source.strip()) for cell in record.cells)


def without_prompts(text: str) -> str:
    return text.replace(handouts.PROMPT, "").replace(handouts.FORMAT_1_PROMPT, "")


def is_untouched(record: Record, cells: Cells) -> bool:
    """Whether this is their own notebook or the class's, with at most an identifier typed in."""
    blank = [cell.source for cell in bundles.body(record.cells, record.exam)]
    texts = [text for _, text in cells if not openings.is_opening(text)]
    return [without_prompts(t).strip() for t in texts] == [
        without_prompts(t).strip() for t in blank
    ]


def is_plain_code(text: str) -> bool:
    """Whether this is Python with nothing in it for a reader: no comment, remark or sentence."""
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    values = [getattr(statement, "value", None) for statement in statements]
    speaks = any(isinstance(v, ast.Name | ast.JoinedStr | ast.Constant) for v in values)
    return not speaks and not re.search(r"#|print\(|Markdown\(|[\"'][^\"'~\n]{40}", text)


def parts(record: Record) -> Iterator[tuple[str, str, str]]:
    """Each handed-out cell's question (q0 before the first), type and text."""
    question = "q0"
    for kind, text in handed_out(record):
        if kind == "markdown" and (numbers := HEADING.findall(text)):
            question = f"q{numbers[-1]}"
        if not text.startswith(handouts.ANSWER):
            yield question, kind, text


def additions(blank: list[tuple[str, str, str]], cells: Cells) -> Iterator[tuple[str, str, str]]:
    """The question, type and text of all that a student added, and of the landmarks between.

    A landmark's type is "label", or "given" for any other text that was handed out.
    """
    present, whole = {text for _, text in cells}, {text for _, _, text in blank}
    prose = [(question, text) for question, kind, text in blank if kind == "markdown"]
    # The lines of the cells that were edited or split. Each is recognised once, so that a student
    # may quote it.
    loose = [(q, x) for q, text in prose if text not in present for x in text.splitlines() if x]
    question = "q0"
    for kind, text in cells:
        if text in whole:
            if intact := next((each for each in prose if each[1] == text), None):
                prose.remove(intact)
                question = intact[0]
                yield question, "given", text
            continue
        lines, landmark = list[str](), ""
        for line in without_prompts(text).split("\n"):
            fits = [(q, x) for q, x in loose if len(x) >= TELLING and x in line]
            if landmark == "given" and (question, line) in loose:
                fits.append((question, line))
            if label := LABEL.search(line):
                found, given = f"q{label[1]}", label[0]
            elif fits:
                found, given = max(fits, key=lambda fit: len(fit[1]))
                loose.remove((found, given))
            else:
                lines.append(line)
                continue
            if found != question and (landmark or not label):
                yield question, kind, "\n".join(lines)
                # What is typed at the very top of a question's cell may be for either question.
                lines = [] if landmark else lines
            question, landmark = found, "label" if label else "given"
            yield question, landmark, given
            lines.append(line.replace(given, "", 1))
        yield question, kind, "\n".join(lines)


def answers(record: Record, cells: Cells, earlier: Iterable[Record] = ()) -> dict[str, str]:
    """Each written answer. The wording of `earlier` records is not taken for the student's."""
    given = list(parts(record))
    given += [part for each in earlier for part in parts(each) if part not in given]
    cells = tuple(cell for cell in cells if not openings.is_opening(cell[1]))
    found, labelled, previous = {"q0": list[str]()}, set(), "q0"
    for question, kind, text in additions(given, cells):
        if question not in found:  # without its heading, there is no telling where it begins
            found[question] = [] if HEADING.search(text) else found[previous].copy()
        previous, text = question, text.strip()
        if kind == "label":
            labelled.add(question)
        is_working = kind == "code" and question not in labelled and is_plain_code(text)
        if text and kind not in ("label", "given") and not is_working:
            found[question].append(text)
    # With its label gone and nothing in its place, an answer could be anywhere.
    anywhere = list(dict.fromkeys(text for texts in found.values() for text in texts))
    names = [question["name"] for question in record.questions if "rubric" in question]
    return {q: "\n\n".join(found.get(q) or ([] if q in labelled else anywhere)) for q in names}
