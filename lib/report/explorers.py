"""Figures with sliders. Python draws every frame, so the page needs no kernel and no network."""

import base64
import io
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

MOST_FRAMES = 200
SHOW_FRAME = (
    "const key = [...this.querySelectorAll('input')].map(slider => {"
    " const text = slider.dataset.values.split('|')[slider.value];"
    " slider.setAttribute('aria-valuetext', text); slider.nextElementSibling.textContent = text;"
    " return slider.value; }).join();"
    " for (const frame of this.querySelectorAll('[data-key]'))"
    " frame.hidden = frame.dataset.key !== key;"
)
# For notebooks. These rules give way to any that a page has of its own.
STYLE = """<style>
:where(.explorer label) { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4em 0.75em; }
:where(.explorer input) { width: 18em; }
:where(.explorer img) { max-width: 100%; }
@media print { .explorer-hint { display: none !important; } }
</style>"""
# In a notebook that it does not trust, Jupyter removes the script, attributes that have no value,
# and styles that it does not know: here revert-layer and var(). That swaps these two over.
IF_LIVE = 'style="display: none; display: revert-layer"'
IF_DEAD = 'style="display: var(--never-set, none)"'


@dataclass(frozen=True, repr=False)
class Explorer:
    """Shown as sliders and a figure in a notebook or page, and as its sentences in plain text.

    Attributes
    ----------
    html
        The sliders and every frame, as a piece of a web page.
    sentences
        What `draw` returned for each frame.
    """

    html: str
    sentences: list[str]

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "\n".join(self.sentences)


def explore(
    draw: Callable[..., str], sliders: Mapping[str, Iterable[Any]], start: Iterable[Any] = ()
) -> Explorer:
    """Make a figure that follows one or more sliders.

    Parameters
    ----------
    draw
        Takes a value from each slider, draws a new matplotlib figure, and returns a sentence that
        says what the figure shows.
    sliders
        Each slider's label and its values.
    start
        The values shown first, and in print. By default, each slider's first.

    Returns
    -------
    ~lib.Explorer
        The figure, shown when it ends a cell. Every combination of values is drawn ahead of time,
        and there may be at most 200.
    """
    import matplotlib.pyplot as plt

    values = [list(each) for each in sliders.values()]
    first = [each.index(value) for each, value in zip(values, start, strict=False)]
    first += [0] * (len(values) - len(first))
    keys = list(itertools.islice(itertools.product(*map(range, map(len, values))), MOST_FRAMES + 1))
    if not 0 < len(keys) <= MOST_FRAMES:
        raise ValueError(f"The sliders must give between 1 and {MOST_FRAMES} combinations.")
    which = "the slider" if len(values) == 1 else "a slider"
    parts = [
        f'<small class="explorer-hint" {IF_LIVE}>Drag {which} to change the figure.</small>',
        f'<small class="explorer-hint" {IF_DEAD}>Run this cell to get the sliders.</small>',
    ]
    sentences = []
    for label, each, position in zip(sliders, values, first, strict=True):
        texts = [escape(f"{x:g}" if isinstance(x, float) else str(x)) for x in each]
        parts.append(
            f'<label {IF_LIVE}>{escape(label)} <input type="range" autocomplete="off" min="0" '
            f'max="{len(each) - 1}" value="{position}" aria-valuetext="{texts[position]}" '
            f'data-values="{"|".join(texts)}"> <b>{texts[position]}</b></label> '
        )
    parts.append('<div aria-live="polite">')
    for key in keys:
        sentences.append(draw(*(each[i] for each, i in zip(values, key, strict=True))))
        plt.savefig(picture := io.BytesIO(), format="png")
        plt.close()
        hidden = "" if list(key) == first else ' hidden="hidden"'
        parts.append(
            f'<div data-key="{",".join(map(str, key))}"{hidden}>'
            f'<img src="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}" '
            f'alt="Chart. {escape(sentences[-1])}"><p>{escape(sentences[-1])}</p></div>'
        )
    html = f'<div class="explorer" oninput="{SHOW_FRAME}">{"".join(parts)}</div></div>'
    return Explorer(STYLE + html, sentences)
