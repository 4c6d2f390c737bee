"""Find what a student wrote in answer to each written question."""

from ..authoring.questions import Key
from ..handout import handouts
from ..handout.records import Record
from ..lms.submissions import Cells


def handed_out(record: Record) -> Cells:
    return tuple((cell.cell_type, cell.source.strip()) for cell in record.cells)


def is_untouched(record: Record, cells: Cells) -> bool:
    return cells == handed_out(record)


def written_answer(question: Key, cells: Cells, blank: Cells) -> str:
    """The text from a question's answer cell up to the next cell that was handed out."""
    label, found = handouts.answer_label(question), []
    rubric = handouts.blanks(question)[0].source
    starts = [i for i, (_, text) in enumerate(cells) if label.strip("*") in text]
    starts += [i + 1 for i, (_, text) in enumerate(cells) if text == rubric]
    for cell in cells[min(starts) :] if starts else ():
        if cell in blank and label not in cell[1]:
            break
        found.append(cell[1].replace(label, "").replace(handouts.PROMPT, "").strip())
    return "\n\n".join(filter(None, found))


def answers(record: Record, cells: Cells) -> dict[str, str]:
    questions = (question for question in record.questions if "rubric" in question)
    return {q["name"]: written_answer(q, cells, handed_out(record)) for q in questions}
