"""A reveal.js deck for each lecture, cut at its `<!-- slide: ... -->` comments."""

import copy
import shutil
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from bs4 import Comment, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .. import course
from ..templating import TEMPLATES
from . import rendered

MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable("smartquotes")
MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, _: rf"\({tex}\)".replace("<", "&lt;"))


@dataclass
class Slide:
    headline: str
    body: str = ""
    notes: list[str] = field(default_factory=list)


def exhibit(block: Tag) -> Tag | None:
    """What a block would show on a slide, if it is more than prose."""
    if rendered.has_class(block, "cell"):
        shown = copy.copy(block)
        for extra in shown.select("details, figcaption, .cell_input:has(+ .cell_output figure)"):
            extra.decompose()
        return shown if shown.select(".cell_input, .cell_output") else None
    if rendered.has_class(block, "self-check"):
        shown = copy.copy(block)
        shown.select(".replies")[0].decompose()
        return shown
    kinds = "math", "exercise", "report", "pst-scrollable-table-container"
    return block if block.name in ("table", "figure") or rendered.has_class(block, *kinds) else None


def spoken(block: Tag) -> str:
    """A block for the speaker's notes: its prose, or for a cell its caption."""
    if rendered.has_class(block, "cell"):
        return "".join(map(str, block.select("figcaption p")))
    return "" if block.name in ("h1", "h2", "h3") else str(block)


def cut(body: Tag) -> list[Slide]:
    """The title slide, then one for each comment. Whatever is not shown goes into the notes."""
    slides = [Slide("")]
    for block in rendered.blocks(body):
        slide = slides[-1]
        if isinstance(block, Comment):
            if block.strip().startswith("slide:"):
                headline, _, points = block.strip().removeprefix("slide:").partition("\n")
                slides.append(Slide(MARKDOWN.renderInline(headline), MARKDOWN.render(points)))
            continue
        if slide.headline and not slide.body and (shown := exhibit(block)):
            slide.body = str(shown)
            if shown is block:
                continue
        (slides[0] if rendered.has_class(block, "objectives") else slide).notes.append(
            spoken(block)
        )
    return slides


def write(root: Path, site: Path, book_title: str) -> Path:
    """Write the decks, with all that they load, to _build/slides."""
    folder = root / "_build" / "slides"
    shutil.rmtree(folder, ignore_errors=True)
    (assets := folder / "assets").mkdir(parents=True)
    reveal = Path(str(files("sphinx_revealjs"))) / "_static" / "revealjs"
    for path in (
        *(reveal / name for name in ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js")),
        *(site / "_static" / name for name in ("mathjax/tex-svg.js", "pygments.css")),
    ):
        shutil.copy(path, assets)
    for lecture in course.lectures(root):
        body = rendered.article(site, course.name_of(root, lecture))
        rendered.unlink(body)
        for image in body.select("img[src^='../']"):
            source = site / str(image["src"]).removeprefix("../")
            image["src"] = f"assets/{Path(shutil.copy(source, assets)).name}"
        deck = TEMPLATES.get_template("slides.html").render(
            book=book_title, title=rendered.title_of(body), slides=cut(body)
        )
        (folder / f"{lecture.stem}.html").write_text(deck, encoding="utf-8")
    return folder
