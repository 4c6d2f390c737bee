"""Finish a built page: what opens on a click, what loads on demand, and links to lib's reference.

Whatever opens is a plain <details>, so it needs no script and works by keyboard.
"""

import base64
import hashlib
import re
from pathlib import Path
from string import ascii_uppercase

from bs4 import BeautifulSoup, Tag
from PIL import Image

from .. import CourseError
from ..export import rendered


def new(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser").select("*")[0]


def fold_solutions(body: Tag) -> None:
    for box in body.select(".admonition.dropdown"):
        box["class"] = " ".join(n for n in box.get_attribute_list("class") if n != "dropdown")
        title = box.select(".admonition-title")[0]
        for link in title.select("a"):
            link.unwrap()
        title.name, folded = "summary", new('<details class="answer"></details>')
        folded.extend(list(box.children))
        box.append(folded)


def fold_self_checks(body: Tag) -> None:
    """In the source, a self-check ends in a list of choices, each with its reply nested below."""
    for box in body.select(".self-check"):
        items = box.select(":scope > ul > li")
        parts = [(item.select(":scope > p"), item.select(":scope > ul > li")) for item in items]
        right = [replies for _, replies in parts if replies and replies[0].text.startswith("Right")]
        if len(right) != 1 or not all(len(choice) == len(reply) == 1 for choice, reply in parts):
            raise CourseError(
                'A self-check needs a reply under each choice, and just one that begins "Right": '
                + " ".join(box.text.split())[:120]
            )
        choices = new('<div class="choices"></div>')
        for letter, ((choice,), replies) in zip(ascii_uppercase, parts, strict=False):
            verdict = "right" if replies is right[0] else "wrong"
            folded = new(f'<details class="choice {verdict}"><summary><b>{letter}</b> </summary>')
            folded.select("summary")[0].append(choice)
            choice.name = "span"
            folded.extend(list(replies[0].children))
            choices.append(folded)
        box.select(":scope > ul")[0].replace_with(choices)


def fill_boxes(body: Tag) -> None:
    """Cells cannot be written inside a box, so those tagged `without-lib` are moved into theirs."""
    for box in body.select(".admonition.without-lib"):
        while (cell := box.find_next_sibling()) and rendered.has_class(cell, "tag_without-lib"):
            box.append(cell)


def defer(image: Tag, path: Path) -> None:
    """Have a picture fetched when it is about to be seen, into a space that is kept for it."""
    with Image.open(path) as picture:
        width, height = map(str, picture.size)
    image.attrs |= {"loading": "lazy", "width": width, "height": height}


def store_frames(body: Tag, site: Path, to_site: str) -> None:
    """Move explorers' pictures into files, which a browser fetches only when it shows them."""
    for image in body.select(".explorer img[src^='data:']"):
        content = base64.b64decode(str(image["src"]).partition(",")[2])
        path = site / "_images" / f"{hashlib.sha256(content).hexdigest()[:24]}.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        image["src"] = f"{to_site}_images/{path.name}"
        defer(image, path)


def reserve_room_for_values(body: Tag) -> None:
    """A slider keeps its length if its explorer's longest value always has room beside it."""
    for explorer in body.select(".explorer"):
        values = "|".join(str(slider["data-values"]) for slider in explorer.select("input"))
        explorer["style"] = f"--longest: {max(map(len, values.split('|')))}ch"


def defer_pictures(body: Tag, files: dict[str, Path]) -> None:
    """`files` leads from the name of each of the site's pictures to where it is now."""
    for image in body.select(".cell_output img[src$='.png']:not([loading], [style])"):
        if path := files.get(str(image["src"]).rpartition("/")[2]):
            defer(image, path)


def link_calls(body: Tag, addresses: dict[str, str]) -> None:
    """Link each mention of one of lib's calls, such as `lib.ols(f, d)`, to its reference entry."""
    for code in body.select("code.literal:not(a code, summary code, h1 code, h2 code, h3 code)"):
        if (call := re.match(r"lib(\.\w+)+", code.text)) and call[0] in addresses:
            code.wrap(new(f'<a class="reference call" href="{addresses[call[0]]}"></a>'))


def finish(body: Tag, site: Path, to_site: str, addresses: dict[str, str]) -> None:
    """`to_site` leads from the page to the site's top, and `addresses` from it to lib's entries."""
    fold_solutions(body)
    fold_self_checks(body)
    fill_boxes(body)
    store_frames(body, site, to_site)
    reserve_room_for_values(body)
    link_calls(body, addresses)
    for caption in body.select(".caption-text:has(> .caption-number)"):
        caption.insert_before(caption.select(".caption-number")[0])
    for entry in body.select("[role=doc-biblioentry]"):  # a role that ARIA has retired
        entry["role"] = "listitem"
