"""Cut a built lecture into slides, and give each the prose that introduces and explains it."""

import copy
import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Comment, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from . import rendered

MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable("smartquotes")
MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, _: rf"\({tex}\)".replace("<", "&lt;"))
HEADINGS = "h1, h2, h3, h4, h5, h6"
QUESTIONS = ".exercise, .self-check"
EXHIBITS = (
    f"{QUESTIONS}, .cell:has(.cell_output, > .cell_input), div.math, .report, figure, img,"
    " p:has(img), table, .pst-scrollable-table-container"
)
SET_UP = ".cell:not(:has(.cell_output))"
SENTENCE_END = re.compile(
    r"(?:(?<=[.?!])|(?<=[.?!][)”]))(?<![ .][A-Za-z]\.)(?<!\bal\.)\s+(?=[A-Z<])"
)


@dataclass
class Slide:
    headline: str
    body: str = ""
    notes: list[str] = field(default_factory=list)
    answers: list["Slide"] = field(default_factory=list)


def sentences(block: Tag) -> list[str]:
    """A paragraph's sentences, as HTML. Any other block stays whole."""
    if block.name != "p":
        return [str(block)]
    found = [""]
    for piece in SENTENCE_END.split(block.decode_contents()):
        if found[-1].count("<") != 2 * found[-1].count("</"):  # the stop was inside a tag
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found[1:]


def set_up_begins(prose: list[Tag]) -> int:
    """The place of the first cell, which has no output and so prepares for what is to come."""
    return next((i for i, block in enumerate(prose) if block.css.match(SET_UP)), len(prose))


def divide(prose: list[Tag], after_result: bool) -> tuple[list[str], list[str]]:
    """Part the prose above an exhibit into what looks back and what leads in to the exhibit.

    The lead-in begins at the last paragraph, or the last before any code that sets the exhibit up.
    If that is the only paragraph after a result, its slide keeps all but its last sentence.
    """
    begins = max(set_up_begins(prose) - 1, 0)
    if after_result and prose and begins == 0:
        *start, last = sentences(prose[0])
        if start:
            return [f"<p>{' '.join(start)}</p>"], [f"<p>{last}</p>", *spoken(prose[1:])]
    return spoken(prose[:begins]), spoken(prose[begins:])


def spoken(prose: list[Tag]) -> list[str]:
    return [str(block) for block in prose if not block.css.match(".cell")]


def shown(block: Tag) -> Tag:
    """A block with each chart a figure, and no folded code. Only a solution shows chart code."""
    holder = BeautifulSoup("", "html.parser")
    holder.append(copy.copy(block))
    for extra in holder.select(".cell details, .cell_input:has(+ * img):not(.solution *)"):
        extra.extract()
    for chart in holder.select(":is(.explorer, img):not(figure *, .explorer *, table *)"):
        chart.wrap(holder.new_tag("figure"))
    return holder


def question(box: Tag, cue: Slide) -> Slide:
    """An exercise or a self-check. The answer to a self-check sets each reply under its choice."""
    box, headline = shown(box), cue.headline
    title = box.select(".admonition-title")[0]
    if headline in ("", title.text):
        headline = title.extract().decode_contents()
    if not (folded := box.select_one(".replies")):
        return Slide(headline, str(box), cue.notes)
    replies = folded.select("p:not(.admonition-title)")
    choices = folded.find_previous_siblings("p", limit=len(replies))[::-1]
    folded.extract()
    slide, marked = Slide(headline, str(box), [*cue.notes, str(folded)]), ""
    for choice, reply in zip(choices, replies, strict=True):
        reply.select("b")[0].decompose()
        verdict = "right" if reply.text.strip().startswith("Right") else "wrong"
        marked += f'<div class="choice {verdict}">{choice}{reply}</div>'
    slide.answers.append(Slide(f"{headline}: the answer", marked, [slide.body]))
    return slide


def add_solution(box: Tag, slides: list[Slide]) -> None:
    """Put a solution after the exercise that it names, or else after the latest slide."""
    box = shown(box)
    title = box.select(".admonition-title")[0].extract()
    number = re.search(r"Exercise [\d.]*\d", title.text)
    label = re.compile(rf'caption-number">{re.escape(number[0]) if number else "Exercise"}\s*<')
    asked = next((s for s in reversed(slides) if label.search(s.headline + s.body)), slides[-1])
    asked.notes += [f"<p><b>{title.decode_contents()}</b></p>"]
    asked.notes += map(str, box.select(".solution > :not(.cell)"))
    asked.answers.append(Slide(title.decode_contents(), str(box), [asked.body]))


def cues(body: Tag) -> list[Tag | Slide]:
    """A lecture's blocks, with a slide in place of each `<!-- slide: ... -->` comment."""
    found: list[Tag | Slide] = []
    for block in rendered.blocks(body):
        if isinstance(block, Comment):
            if block.strip().startswith("slide:"):
                headline, _, points = block.strip().removeprefix("slide:").partition("\n")
                found.append(
                    Slide(MARKDOWN.renderInline(headline.strip()), MARKDOWN.render(points))
                )
        elif block.text.strip() or block.css.match(EXHIBITS):
            found.append(block)
    blocks = [block for block in found if isinstance(block, Tag)]
    return found if len(blocks) < len(found) else default_cues(blocks)


def default_cues(blocks: list[Tag]) -> list[Tag | Slide]:
    """Without comments, each exhibit is a slide, and a section with none is one of main points."""
    found: list[Tag | Slide] = []
    starts = [i for i, block in enumerate(blocks) if block.css.match(HEADINGS)]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=True):
        heading, *section = blocks[start:end]
        headline = heading.decode_contents()
        found.append(heading)
        exhibits = [b for b in section if b.css.match(EXHIBITS) and not b.css.match(SET_UP)]
        if not exhibits and (points := [sentences(b)[0] for b in section]):
            listed = [
                f"<ul><li>{point}</li></ul>" if block.name == "p" else point
                for block, point in zip(section, points, strict=True)
                if not block.css.match(".cell, .solution")
            ]
            found += [Slide(headline, "".join(listed))] if listed else []
        for block in section:
            if block in exhibits and not block.css.match(QUESTIONS):
                found.append(Slide(headline))
            found.append(block)
    return found


def cut(body: Tag) -> list[Slide]:
    """The title slide, then one for each comment, exercise and self-check."""
    slides = [Slide("")]
    prose: list[Tag] = []  # since the last heading or exhibit
    opening: list[str] = []  # notes that wait for the section's next slide
    aside: list[str] = []  # the prose of the last exhibit that has no slide
    notes = slides[0].notes  # where an explanation of the last exhibit goes
    waiting = None  # a slide that has yet to meet its exhibit
    marked = 0  # how much of the prose lies above its comment
    result = True  # whether the last slide left something to explain, as set-up code does not
    for block in cues(body):
        if isinstance(block, Slide):
            slides.append(block)
            waiting = None if block.body else block
            block.notes, opening = opening, []
            if block.body:
                notes += spoken(prose)
                prose, notes, result = [], block.notes, True
            marked = len(prose)
        elif block.css.match(".objectives"):
            slides[0].notes.append(str(block))
        elif block.css.match(".solution"):
            add_solution(block, slides)
        elif block.css.match(HEADINGS) and block.name != "h1" and not waiting:
            notes += spoken(prose[: set_up_begins(prose)])
            prose, notes, result = [], (opening := []), True
        elif block.css.match(QUESTIONS):
            notes += spoken(prose)
            cue = slides.pop() if waiting else Slide("", notes=opening)
            slides.append(question(block, cue))
            prose, notes, waiting, result = [], (opening := []), None, True
        elif waiting and block.css.match(EXHIBITS):
            if marked < len(prose):  # the comment's place says where the lead-in begins
                back, ahead = spoken(prose[:marked]), spoken(prose[marked:])
            elif prose:
                after_slide = notes is not aside and notes is not waiting.notes
                back, ahead = divide(prose, after_slide and result)
            else:  # it shares the lead-in of an exhibit just above that has no slide
                back, ahead = [], aside if notes is aside else []
            notes += back
            waiting.notes += ahead
            waiting.body, result = str(shown(block)), not block.css.match(SET_UP)
            prose, notes, waiting = [], waiting.notes, None
        elif block.css.match(EXHIBITS) and not block.css.match(SET_UP):  # one with no slide
            if prose:
                back, ahead = divide(prose, notes is not aside and result)
                notes += back
                prose, notes = [], (aside := ahead)
        elif not block.css.match(f"{HEADINGS}, .without-lib"):
            prose.append(block)
    notes += spoken(prose)
    return slides
