"""Write a reveal.js deck for each lecture, which is also its hand-out, and an index of them."""

import shutil
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import Tag
from PIL import Image, ImageOps

from .. import course
from ..templating import TEMPLATES
from . import rendered, storyboard


def copy_pictures(body: Tag, beside: Path, assets: Path) -> None:
    """Charts lose their white margins. An explorer's frames keep theirs, to stay in register."""
    for image in body.select("img[src^='../']"):
        copied = Path(shutil.copy(beside / unquote(str(image["src"])), assets))
        image["src"] = f"assets/{quote(copied.name)}"
        if image.css.match(".cell_output img[src$='.png']:not(.explorer *)"):
            with Image.open(copied) as chart:
                trimmed = chart.crop(ImageOps.invert(chart.convert("RGB")).getbbox())
            trimmed.save(copied)


def write(root: Path, site: Path, book_title: str) -> Path:
    """Write the decks, with all that they load, to _build/slides. The folder can be moved."""
    folder = root / "_build" / "slides"
    shutil.rmtree(folder, ignore_errors=True)
    (assets := folder / "assets").mkdir(parents=True)
    reveal = Path(str(files("sphinx_revealjs"))) / "_static" / "revealjs"
    for path in (
        *(reveal / name for name in ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js")),
        *(site / "_static" / name for name in ("mathjax/tex-svg.js", "pygments.css")),
        *Path(str(files("coursebook") / "templates" / "deck")).iterdir(),
    ):
        shutil.copyfile(path, assets / path.name)
    titles = {}
    for lecture in course.lectures(root):
        name = course.name_of(root, lecture)
        body = rendered.article(site, name)
        rendered.unlink(body)
        copy_pictures(body, (site / name).parent, assets)
        titles[lecture.stem] = rendered.title_of(body)
        deck = TEMPLATES.get_template("slides.html").render(
            book=book_title, title=titles[lecture.stem], slides=storyboard.cut(body)
        )
        (folder / f"{lecture.stem}.html").write_text(deck, encoding="utf-8")
    index = TEMPLATES.get_template("decks.html").render(book=book_title, titles=titles)
    (folder / "index.html").write_text(index, encoding="utf-8")
    return folder
