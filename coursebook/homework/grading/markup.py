"""What a student wrote, as HTML in which nothing can run, link or load."""

import re
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt

LONGEST = 20_000  # characters; longer text stays plain, since Markdown can take quadratic time
PICTURES = "data:image/png;base64,", "data:image/jpeg;base64,"
# Any other tag is shown as typed, since "a<b and c>d" looks like one too.
PLAIN_TAG = re.compile(r"</?(b|i|u|em|strong|su[bp]|br|p|[uo]l|li|table|t[rdh]) ?/?>", re.I)
MATHS = re.compile(
    r"""(?<!`)(?P<ticks>`+)[^`]+(?P=ticks) | \\[\\$]  # code and escapes, which are passed over
    | \$\$(?P<display>[^$]+)\$\$
    | \\\[(?P<bracketed>(?:(?!\\\[).|\\\[(?=\d+[a-z]{2}\]))+?)\\\]
    | \\\((?P<inline>(?:(?!\\\().)+?)\\\)
    | (?:(?<![^\W_])|(?=\$[\\^_]))  # R$^2$ is maths, but data$x is not
      \$(?P<dollars>[^\s$](?:[^$]*[^\s$])? | [ ][^$\n]+[ ] | (?=[^$\n]*\\)(?!\d)[^$\n]+)\$(?!\d)""",
    re.X | re.S,
)
SLOT = re.compile("\ue000(\\d+)\ue001")  # holds a formula's place while Markdown is read
REFUSED = re.compile(r"\\(href|url|require|[a-z]*def|let|(re)?new[a-z]+|Declare\w+)(?![a-z])")
MATHML = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot"}
MATHML |= {"msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd"}
LAYOUT = {"mathvariant", "stretchy", "accent", "fence", "form", "linethickness", "displaystyle"}
ATTRIBUTES = dict.fromkeys(MATHML, LAYOUT) | {"math": {"display", "alttext"}, "mspace": {"width"}}
ATTRIBUTES |= {"img": {"src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}
ATTRIBUTES |= {"ol": {"start"}, "*": set()}


def only_own_pictures(tag: str, attribute: str, value: str) -> str | None:
    return value if attribute != "src" or value.startswith(PICTURES) else None


def clean(html: str) -> str:
    return nh3.clean(
        html.encode(errors="replace").decode(),
        tags=(nh3.ALLOWED_TAGS | MATHML) - {"a", "area", "map"},
        attributes=ATTRIBUTES,
        attribute_filter=only_own_pictures,
        set_tag_attribute_values={"img": {"alt": "A picture in the notebook"}},
        url_schemes={"data"},
    )


@lru_cache(1000)
def mathml(tex: str, display: bool) -> str | None:
    from latex2mathml.converter import convert

    if len(tex) > 2000 or REFUSED.search(tex) or tex.count("{") != tex.count("}"):
        return None
    try:  # a bare % would begin a comment, and hide the rest
        found = convert(re.sub(r"(?<!\\)%", r"\\%", tex), display="block" if display else "inline")
    except Exception:  # its errors share no other base
        return None
    if "\\" in found or not set(re.findall(r"</?([a-zA-Z]\w*|[!?])", found)) <= MATHML:
        return None  # a command that it does not know, or tags inside \text
    return found.replace("<math ", f'<math alttext="{escape(tex)}" ', 1)


def tag(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    typed: str = tokens[index].content
    return typed if PLAIN_TAG.fullmatch(typed) else escape(typed)


def picture(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    source, words = tokens[index].attrs["src"], escape(tokens[index].content)
    return f'<img src="{escape(source)}">' if source.startswith(PICTURES) else f"[picture: {words}]"


MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
MARKDOWN.disable(["html_block", "link", "autolink", "reference"])
MARKDOWN.add_render_rule("html_inline", tag)
MARKDOWN.add_render_rule("image", picture)


@lru_cache(200)  # most of a notebook's text is the same for the whole class
def as_html(text: str) -> str:
    """Markdown, with its maths as MathML. TeX that cannot be read is shown as it was typed."""
    if len(text) > LONGEST:
        return clean(f"<pre>{escape(text)}</pre>")
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if (kind := found.lastgroup) in (None, "ticks"):
            return found[0]
        shown = mathml(found[kind].strip(), kind in ("display", "bracketed"))
        formulas.append(shown or f"<code>{escape(found[0])}</code>")
        return f"\ue000{len(formulas) - 1}\ue001"

    html = MARKDOWN.render(MATHS.sub(set_aside, text.replace("\ue000", "")))
    slots = {str(number): formula for number, formula in enumerate(formulas)}
    return clean(SLOT.sub(lambda slot: slots.get(slot[1], ""), html))
