"""Take students' names and ids out of what the marking page is sent."""

import html
import re
from collections.abc import Iterable

from ...handout.records import Record

# An identifier typed into the set-up cell, an e-mail address, and a home folder.
ANYONE = (
    r"""\bstudent\s*=\s*["'].*["']|[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+|(Users|home)[/\\]+[^/\\\n]+"""
)
# Other notes may name a file, or a classmate.
NAMELESS_NOTE = re.compile(r"cell \d+ |\d+ more errors$|marked late|it has no answers|checks were")


def names_of(records: Iterable[Record]) -> re.Pattern[str]:
    words = []
    for record in records:
        parts = re.findall(r"[^\W\d_]{2,}", record.name)
        if len(parts) > 1:
            words += [f"(?i:{'[ _.,-]*'.join(order)})" for order in (parts, parts[::-1])]
        # Alone, a part counts only with its capital: Mark is a name, and mark is a word.
        words += [form for part in parts for form in (part.title(), part.upper())]
        words += [part for part in parts if not part.islower()]
        if len(record.id) > 2 and not re.fullmatch(r"[1-9]\d{,3}", record.id):  # or it is a result
            words.append(rf"(?<!\d\.)(?i:{re.escape(record.id)})")
    known = "|".join(sorted(words, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"{ANYONE}|(?<![^\W_])({known})(?![^\W_])")


def in_text(names: re.Pattern[str] | None, text: str) -> str:
    return names.sub("[hidden]", text) if names else text


def in_html(names: re.Pattern[str] | None, page: str) -> str:
    parts = re.split(r"(<[^>]*>)", re.sub(r'<math alttext="[^"]*"', "<math", page))
    parts[::2] = [html.escape(in_text(names, html.unescape(text))) for text in parts[::2]]
    return "".join(parts)
