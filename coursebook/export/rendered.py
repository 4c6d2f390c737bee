"""Read the built site's pages. Slides, the PDF and downloadable notebooks are all made from these,
so directives, numbers, citations and cross-references are resolved once, by the build."""

from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Comment, Tag


def article(site: Path, name: str, without: str = ".print-only") -> Tag:
    """The body of a page, such as "lectures/05_bootstrap", with its answers unfolded."""
    page = BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")
    (body,) = page.select("article.bd-article")
    for extra in body.select(f".headerlink, .toctree-wrapper, .other-forms, style, {without}"):
        extra.decompose()
    for folded in body.select("details.answer"):
        folded.select("summary")[0].name = "p"
        folded.unwrap()
    for choices in body.select(".choices"):
        choices.replace_with(spelled_out(choices))
    for image in body.select("img[loading]"):
        del image["loading"]
    for inner in body.select(".admonition > section"):  # reveal.js would take these for slides
        inner.unwrap()
    return body


def spelled_out(choices: Tag) -> BeautifulSoup:
    """A self-check for where nothing can be clicked: its choices, and below them its replies."""
    asked = replies = ""
    for choice in choices.select(".choice"):
        (letter,), (text,) = choice.select("summary > b"), choice.select("summary > span")
        asked += f"<p><b>{letter.text}.</b> {text.decode_contents()}</p>"
        reply = " ".join(each.decode_contents() for each in choice.select(":scope > p"))
        replies += f"<p><b>{letter.text}.</b> {reply}</p>"
    title = '<p class="admonition-title">Answer</p>'
    return BeautifulSoup(f'{asked}<div class="replies">{title}{replies}</div>', "html.parser")


def blocks(parent: Tag) -> Iterator[Tag | Comment]:
    """Headings, paragraphs, cells, boxes and comments in reading order, out of their sections."""
    for child in parent.children:
        if isinstance(child, Tag) and child.name == "section":
            yield from blocks(child)
        elif isinstance(child, Tag | Comment):
            yield child


def has_class(block: Tag, *names: str) -> bool:
    return not set(names).isdisjoint(block.get_attribute_list("class"))


def title_of(body: Tag) -> str:
    return body.select("h1")[0].get_text()


def unlink(body: Tag) -> None:
    """Turn links to other parts of the site into plain text, for use away from it."""
    for title in body.select(
        "a:not([href^=http]) > .doc"
    ):  # so that it still reads as a page's name
        title.name = "em"
    for link in body.select("a:not([href^=http])"):
        link.unwrap()
