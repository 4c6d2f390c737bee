"""What the search page needs besides Sphinx's index: passages to quote, and other names for things.

They are written as a script, because a page opened from a folder may not fetch anything else.
"""

import json
from pathlib import Path

import yaml
from bs4 import NavigableString, Tag

from .. import CourseError, saving

WORDS = "book/search_words.yml"
UNSEARCHED = (
    ".print-only, .math, .headerlink, .explorer, .toctree-wrapper, .hide > summary, style, script"
)


def passages(body: Tag) -> list[dict[str, str]]:
    """A page's text, cut at each section, glossary term and reference entry."""
    skipped = {id(text) for part in body.select(UNSEARCHED) for text in part.strings}
    titles = set(map(id, body.select("section[id] > :is(h1, h2, h3, h4), dt[id]")))
    found = [{"id": "", "heading": "", "text": ""}]
    for part in body.descendants:
        if isinstance(part, Tag) and id(part) in titles:
            place = part if part.name == "dt" else part.find_parent("section") or part
            heading = part.text.partition("(")[0] if part.select(".sig-name") else part.text
            found.append({"id": str(place["id"]), "heading": heading.strip("#\n "), "text": ""})
        elif type(part) is NavigableString and id(part) not in skipped:
            found[-1]["text"] += part
    return [each | {"text": " ".join(each["text"].split())} for each in found[1:]]


def other_words(root: Path) -> dict[str, dict[str, list[str]]]:
    """The `spellings` and `names` that readers may type, under the book's own words for them."""
    text = (root / WORDS).read_text(encoding="utf-8-sig") if (root / WORDS).is_file() else ""
    try:
        words = yaml.load(text, yaml.BaseLoader) or {}  # every value as text, even 7 or no
        return {
            kind: {
                ours: [name.strip() for name in theirs.split(",") if name.strip()]
                for ours, theirs in (words.get(kind) or {}).items()
            }
            for kind in ("spellings", "names")
        }
    except (yaml.YAMLError, AttributeError) as error:
        raise CourseError(
            f"Under `spellings:` and `names:`, each line of {WORDS} must read like "
            f"`simple slope: spotlight, pick a point`. ({error})"
        ) from None


def keep(memory: Path, name: str, body: Tag) -> None:
    """Store a page's passages, for this build and for those that do not write the page again."""
    saving.write(memory / f"{name}.passages", json.dumps(passages(body)))


def write(root: Path, site: Path, memory: Path, names: set[str]) -> None:
    pages = {name: json.loads((memory / f"{name}.passages").read_bytes()) for name in sorted(names)}
    book = json.dumps({"passages": pages, **other_words(root)})
    (site / "_static" / "passages.js").write_text(f"const BOOK = {book};\n", encoding="utf-8")
