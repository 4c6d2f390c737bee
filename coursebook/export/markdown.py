"""Parts of a built page as Markdown that JupyterLab, VS Code and Colab show with no extension."""

import re
from typing import Any

from bs4 import Tag
from markdownify import MarkdownConverter

from .rendered import has_class

FOLDED = re.compile(r"<details>.*?</details>", re.S)


def folded(title: str, text: str) -> str:
    return f"<details><summary><b>{title}</b> (click to open)</summary>\n\n{text}\n\n</details>"


def escaped(text: str) -> str:
    """Jupyter pairs dollar signs as maths, even escaped ones, but not across tags."""
    text = re.sub(r"<(?=[\w/!])", "&lt;", re.sub(r"([*_])", r"\\\1", text))
    return text.replace("$", r"<span>\$</span>")


class Markdown(MarkdownConverter):
    """Maths goes between dollar signs, and boxes become quotations."""

    def escape(self, text: str, parent_tags: Any) -> str:
        return escaped(text)

    def convert_span(self, tag: Tag, text: str, parent_tags: Any) -> str:
        if has_class(tag, "caption-number") and tag.find_parent("figcaption"):
            return f"**{text.strip()}.** "
        return f"${tag.get_text()[2:-2]}$" if has_class(tag, "math") else text

    def convert_div(self, tag: Tag, text: str, parent_tags: Any) -> str:
        text = text.strip()
        if has_class(tag, "math"):  # on one line, which keeps it whole inside a quotation
            number = "".join(each.extract().text for each in tag.select(".eqno"))
            formula = re.sub(r"(?<!\\)%.*", "", tag.get_text().strip()).removeprefix(r"\[")
            text = "$$" + " ".join(formula.removesuffix(r"\]").split()) + f"$$ {number}".strip()
        elif has_class(tag, "cell_output"):
            text = f"*Output:*\n\n{text}"
        elif has_class(tag, "replies"):
            text = folded("Answer", text.removeprefix("**Answer**").strip())
        elif has_class(tag, "admonition") and not has_class(tag, "solution"):
            text = "\n".join(f"> {line}".rstrip() for line in text.splitlines())
        return f"\n\n{text}\n\n"

    def convert_p(self, tag: Tag, text: str, parent_tags: Any) -> str:
        text = re.sub(r"[ \n]+", " ", text).strip()
        return f"\n\n**{text}**\n\n" if has_class(tag, "admonition-title") else f"\n\n{text}\n\n"

    def convert_dt(self, tag: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n**{text.strip()}**\n\n"

    def convert_dd(self, tag: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_img(self, tag: Tag, text: str, parent_tags: Any) -> str:
        return str(tag)

    def convert_table(self, tag: Tag, text: str, parent_tags: Any) -> str:
        if tag.find_parent(class_="cell_output"):  # Markdown has no headings that span
            text = " ".join(str(tag).split())
        return f"\n\n{text.strip()}\n\n"


def language(listing: Tag) -> str:
    return "python" if listing.find_parent(class_=re.compile("highlight-i?python")) else ""


def markdown(block: Tag) -> str:
    converter = Markdown(heading_style="atx", bullets="-", code_language_callback=language)
    return converter.convert(str(block)).strip()
