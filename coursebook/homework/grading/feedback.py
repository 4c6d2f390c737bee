"""Pages for people to read: each student's feedback, and the instructor's marking sheet."""

import threading
from typing import Any

import nbformat
import nh3
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...rendered import TEMPLATES
from ..lms.submissions import Cells

MOST_SHOWN = 10_000  # characters of one cell or one piece of printed text
PICTURES = "data:image/png;base64,", "data:image/jpeg;base64,"
EXPORTER = HTMLExporter(
    template_name="basic", exclude_anchor_links=True, exclude_output_prompt=True
)
ONE_AT_A_TIME = threading.Lock()


def shortened(text: str) -> str:
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}\n[cut short]"


def trimmed(output: Any) -> Any:
    """An output with only its text, tables and pictures."""
    if "text" in output:
        output["text"] = shortened(output["text"])
    if "traceback" in output:
        output["traceback"] = [shortened("\n".join(output["traceback"]))]
    if "data" in output:
        data = output["data"]
        output["data"] = {kind: data[kind] for kind in ("image/png", "image/jpeg") if kind in data}
        output["data"]["text/plain"] = shortened(data.get("text/plain", ""))
        if 0 < len(data.get("text/html", "")) < 10 * MOST_SHOWN:
            output["data"]["text/html"] = data["text/html"]
        output["metadata"] = {}
    return nbformat.from_dict(output)


def only_own_pictures(tag: str, attribute: str, value: str) -> str | None:
    return value if attribute != "src" or value.startswith(PICTURES) else None


def notebook_html(cells: Cells, outputs: dict[int, Any]) -> str:
    """A submission as it ran, with nothing in it that could run, link or load anything."""
    try:
        shown = [
            new_markdown_cell(shortened(text))
            if kind == "markdown"
            else new_code_cell(
                shortened(text),
                execution_count=number,
                outputs=[trimmed(output) for output in outputs.get(number, [])[:50]],
            )
            for number, (kind, text) in enumerate(cells, start=1)
        ]
        with ONE_AT_A_TIME:
            html, _ = EXPORTER.from_notebook_node(new_notebook(cells=shown))
    except Exception:  # the outputs come from the student's code, and may have any shape
        return "<p>This notebook could not be displayed.</p>"
    return nh3.clean(
        html,
        attributes={"img": {"src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
        allowed_classes={"div": {"input", "input_prompt", "output_area"}},
        attribute_filter=only_own_pictures,
        url_schemes={"data"},
    )


def page(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(**values)
