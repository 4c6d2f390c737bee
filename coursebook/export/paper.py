"""The built pages as one document for paper, where nothing can be moved or opened."""

import posixpath
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import Tag

from .. import course
from ..build.finishing import new
from ..templating import TEMPLATES
from . import rendered


def anchor(name: str, fragment: str = "") -> str:
    """An id that is unique in the whole book."""
    return f"{name}--{fragment}".replace("/", "-")


def unfold(body: Tag) -> None:
    """Open whatever is folded, except for code that only draws a picture."""
    for drawing in body.select(".cell:has(.cell_output img) > details:not(:has(.cell_output))"):
        drawing.decompose()
    for folded in body.select("details"):
        for prompt in folded.select(":scope.hide > summary"):
            prompt.decompose()
        folded.name = "div"


def spread_frames(explorer: Tag) -> None:
    """List each frame's settings and sentence, and draw the start and each slider's two ends."""
    sliders = explorer.select("label input")
    names = [slider.find_previous(string=True) or "" for slider in sliders]
    values = [str(slider["data-values"]).split("|") for slider in sliders]
    start = [int(str(slider["value"])) for slider in sliders]
    drawn = []
    for which, each in enumerate(values):
        ends = [0, len(each) - 1]
        for stop in *ends, len(each) // 2 if start[which] in ends else start[which]:
            drawn.append([*start[:which], stop, *start[which + 1 :]])
    frames = explorer.select("[data-key]")
    explorer.clear()
    for frame in frames:
        key = [int(stop) for stop in str(frame["data-key"]).split(",")]
        if key not in drawn:
            frame.select("img")[0].decompose()
        for name, each, stop in zip(names, values, key, strict=True):
            frame.select("p")[0].insert_before(setting := new("<b></b>"))
            setting.string = f"{name.strip()}: {each[stop]}"
        frame.attrs = {"class": "frame"}
        explorer.append(frame)
    if figure := explorer.find_parent("figure"):  # it may run over a page, so its caption leads
        figure.insert(0, *figure.select("figcaption"))


def put_answers_last(body: Tag, name: str, page_numbers: dict[str, int]) -> None:
    """Move solutions and self-checks' replies to a page of their own at the chapter's end."""
    answers = new('<section class="answers"><h2>Answers</h2></section>')
    for number, box in enumerate(body.select(".self-check"), 1):
        box.select(".admonition-title")[0].append(f" {number}")
        box.select(".replies .admonition-title")[0].append(f" to Check yourself {number}")
    for number, answer in enumerate(body.select(".replies, .solution")):
        if question := answer.find_previous(class_=["self-check", "exercise"]):
            id = answer["id"] = str(answer.get("id") or anchor(name, f"answer-{number}"))
            pointer = f'<a class="pointer" href="#{id}">Answer on page {page_numbers.get(id)}</a>'
            question.select(".admonition-title")[0].insert(0, new(pointer))
            answers.append(answer)
    if answers.select(".admonition-title"):
        body.append(answers)


def chapter(site: Path, name: str, names: list[str], page_numbers: dict[str, int]) -> Tag:
    """A page made ready to sit among the others: ids, links and pictures all still work."""
    body, folder = rendered.article(site, name, without=".screen-only"), posixpath.dirname(name)
    unfold(body)
    for explorer in body.select(".explorer"):
        spread_frames(explorer)
    for tag in body.select("[id]"):
        tag["id"] = anchor(name, str(tag["id"]))
    body["id"] = anchor(name)
    for link in body.select("a[href]:not([href^=http])"):
        address = urlsplit(str(link["href"]))
        target = posixpath.normpath(f"{folder}/{address.path}") if address.path else name
        if (target := target.removesuffix(".html").lstrip("/")) in names:
            link["href"] = "#" + anchor(target, address.fragment)
        else:
            link.unwrap()
    for image in body.select("img:not([src^=data], [src^=http])"):
        image["src"] = (site / folder / str(image["src"])).resolve().as_uri()
    put_answers_last(body, name, page_numbers)
    return body


def document(root: Path, site: Path, title: str, page_numbers: dict[str, int]) -> str:
    names = [course.name_of(root, page) for page in course.pages(root)]
    chapters = [chapter(site, name, names, page_numbers) for name in names]
    # Each page's running head, with every letter escaped so that CSS takes it as text.
    heads = [
        "".join(f"\\{ord(letter):06x}" for letter in (body.h1.text if body.h1 else ""))
        for body in chapters
    ]
    contents = [
        (
            heading.name,
            heading.get_text(),
            heading.parent["id"] if heading.name == "h2" else body["id"],
        )
        for body in chapters
        for heading in body.select("h1, h2:has(.section-number)")
        if heading.parent
    ]
    return TEMPLATES.get_template("book.html").render(
        title=title,
        static=(site / "_static").as_uri(),
        contents=contents,
        page_numbers=page_numbers,
        heads=heads,
        subtitle=chapters[0].select_one(".subtitle"),
        chapters=map(str, chapters),
    )
