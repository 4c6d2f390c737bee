"""The decks, as a lecturer uses them."""

from pathlib import Path

import pytest

from coursebook import course
from coursebook.export import slides


@pytest.fixture(scope="module")
def decks(root, site):
    return slides.write(root, site, course.title(root))


def test_every_slide_has_content_that_fits_and_answers_stay_in_the_notes(
    tab, visit, decks, lecture
):
    visit((decks / f"{Path(lecture).name}.html").as_uri())
    tab.wait_for_function("Reveal.isReady()")
    assert tab.locator(".body .solution").count() == 0 < tab.locator(".notes .solution").count()
    problems = tab.evaluate("""() => Reveal.getSlides().flatMap((slide, number) => {
        Reveal.slide(number);
        const body = slide.querySelector('.body > div');
        if (!body) return [];
        const edges = [...slide.querySelectorAll('h2 span, .body > div, .body :is(img, pre, table, svg)')]
            .map(part => part.getBoundingClientRect());
        const faults = {
            empty: !body.children.length,
            overflows: edges.some(box => box.bottom > 720 || box.right > 1280 || box.top < 0 || box.left < 0),
            'is shrunk too far': body.style.zoom < 0.7,
            'has no answer': !!body.querySelector('.exercise') && !slide.querySelector('.notes .solution'),
        };
        return Object.keys(faults).filter(fault => faults[fault])
            .map(fault => `${slide.querySelector('h2').textContent}: ${fault}`);
    })""")  # noqa: E501
    assert problems == []
    assert tab.evaluate("Reveal.getTotalSlides()") >= 12
