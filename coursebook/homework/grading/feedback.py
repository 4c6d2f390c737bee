"""Each student's feedback, as a page or as a notebook."""

import json
import re
from html import escape
from typing import TYPE_CHECKING, Any

from ...templating import TEMPLATES
from ..lms.submissions import Cells
from . import markup

if TYPE_CHECKING:
    from .scores import Grade

MOST_SHOWN = 10_000  # characters of one cell or one piece of printed text
COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
FORMULA = re.compile(r'<math alttext="([^"]*)"( display="block")?.*?</math>|[$\\]', re.S)


def shortened(text: str) -> str:
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}\n[cut short]"


def printed(text: str) -> str:
    return f"<pre>{escape(COLOURS.sub('', shortened(text)), quote=False)}</pre>"


def output_html(output: Any) -> str:
    """An output's picture, table or text."""
    try:
        data = output.get("data", {})
        for kind in "image/png", "image/jpeg":
            if kind in data:
                return markup.clean(f'<img src="data:{kind};base64,{escape(data[kind].strip())}">')
        if 0 < len(data.get("text/html", "")) < 10 * MOST_SHOWN:
            return markup.clean(data["text/html"])
        if "text/markdown" in data:
            return markup.as_html(shortened(data["text/markdown"]))
        error = "\n".join(output.get("traceback", []))
        return printed(output.get("text") or error or data.get("text/plain", ""))
    except (AttributeError, TypeError):  # it comes from the student's code, and may have any shape
        return "<p>This output could not be displayed.</p>"


def notebook_html(cells: Cells, outputs: dict[int, Any]) -> str:
    """A submission as it ran, with nothing in it that could run, link or load anything."""
    parts = []
    for number, (kind, text) in enumerate(cells, start=1):
        if kind != "code":
            parts.append(f"<div>{markup.as_html(shortened(text))}</div>")
            continue
        prompt = f'<div class="input_prompt">In [{number}]:</div>'
        parts.append(f'<div class="input">{prompt}{printed(text)}</div>')
        if isinstance(shown := outputs.get(number), list):
            parts += [f'<div class="output_area">{output_html(each)}</div>' for each in shown[:50]]
    return "\n".join(parts)


def page(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(**values)


def as_text_cell(html: str) -> str:
    """HTML on one line, so that none of it is read as Markdown, with its maths as TeX again."""

    def tex(found: re.Match[str]) -> str:
        if found[1] is None or markup.REFUSED.search(found[1]):
            return "" if found[1] else f"<span>&#{ord(found[0])};</span>"  # starts no formula
        dollars, source = "$$" if found[2] else "$", " ".join(found[1].split())
        source = re.sub("&lt;|<", r"\\lt ", re.sub("&gt;|>", r"\\gt ", source))
        return dollars + source.replace("&amp;", "&") + dollars

    return "<div>" + re.sub(r"\r\n?|\n", "&#10;", FORMULA.sub(tex, html.strip())) + "</div>"


def file(assignment: str, grade: "Grade", suffix: str) -> bytes:
    """A student's feedback: a notebook of text cells for ".ipynb", and otherwise a page."""
    html = page("feedback.html", assignment=assignment, grade=grade)
    if suffix.lower() != ".ipynb":
        return html.encode(errors="replace")
    body = html.partition("<main>")[2].rpartition("</main>")[0]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": as_text_cell(part)}
        for part in body.split("<!-- cell -->")
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}  # or JupyterLab asks for one
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"cells": cells}).encode()
