"""The decks, as a lecturer uses them."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from coursebook import course
from coursebook.export import rendered, slides, storyboard
from coursebook.templating import TEMPLATES

DECK = "05_bootstrap.html"  # its explorer has two sliders
# At a chart's natural size its text is 20 px. Only one as tall as the slide may be smaller.
FAULTS = """() => Reveal.getSlides().flatMap((slide, number) => {
    Reveal.slide(number);
    const body = slide.querySelector('.body');
    if (!body) return [];
    const parts = [...body.querySelectorAll('*:not(mjx-container *)')].filter(p => p.checkVisibility());
    const top = slide.querySelector('h2').getBoundingClientRect().bottom;
    const chart = body.querySelector('figure img');
    const faults = {
        empty: !body.textContent.trim() && !chart,
        overflows: parts.map(part => part.getBoundingClientRect()).some(box =>
            box.height && (box.top < top || box.bottom > 700 || box.left < 20 || box.right > 1260)),
        'has small text': parts.some(part => parseFloat(getComputedStyle(part).fontSize) < 20
            && !part.closest('sub, sup')),
        'has a small chart': chart && chart.width < chart.naturalWidth && chart.height < 520,
        'has no key': chart && body.matches(':has(figure[id])') && !body.querySelector('figcaption'),
        'shows its answer': !slide.matches('.answer') && body.querySelector('.solution, .replies'),
        'has no answer next': body.querySelector('.exercise, .self-check')
            && !slide.nextElementSibling.matches('.answer, :has(.continued)'),
        'has raw or doubled maths in its notes':
            slide.querySelector('.notes :is(mjx-assistive-mml, .math:not(:has(svg)))'),
    };
    return Object.keys(faults).filter(fault => faults[fault])
        .map(fault => `${number + 1}, ${slide.querySelector('h2').textContent}: ${fault}`);
})"""  # noqa: E501


@pytest.fixture(scope="module")
def decks(root, site, tmp_path_factory):
    """Written in a copy of the course, and then moved, as they are for publishing."""
    copy = tmp_path_factory.mktemp("course")
    for name in "_toc.yml", "book", "lectures":
        (copy / name).symlink_to(root / name)
    return slides.write(copy, site, course.title(root)).rename(copy / "slides")


@pytest.fixture(params=["served", "from a folder"])
def folder(request, decks):
    handler = partial(SimpleHTTPRequestHandler, directory=decks.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        served = f"http://127.0.0.1:{server.server_port}/slides"
        yield served if request.param == "served" else decks.as_uri()
        server.shutdown()


def pages(tab, **options):
    return PdfReader(io.BytesIO(tab.pdf(**options))).pages


def test_every_slide_fits_and_every_question_has_one(site, tab, visit, decks, lecture):
    visit((decks / f"{Path(lecture).name}.html").as_uri())
    assert tab.evaluate(FAULTS) == []
    asked = rendered.article(site, lecture).select(storyboard.QUESTIONS)
    shown = tab.locator("section:not(:has(.continued)) .body").locator(storyboard.QUESTIONS)
    assert shown.count() == len(asked)


def test_what_is_too_long_for_a_slide_runs_on_and_loses_nothing(tab, visit, decks):
    words = [f"Word{i}." for i in range(400)]
    bodies = [
        f"<p>{' '.join(words)}</p>",
        "<pre>" + "\n".join(words[:60]) + "x" * 200 + "</pre>",
        "<table><thead><tr><th>Head<tbody>"
        + "".join(f"<tr><td>{w}" for w in words[:60])
        + "</table>",
    ]
    deck = [storyboard.Slide("Long", body) for body in ["", *bodies]]
    page = decks / "long.html"
    page.write_text(TEMPLATES.get_template("slides.html").render(slides=deck), encoding="utf-8")
    visit(page.as_uri())
    assert tab.evaluate(FAULTS) == []
    assert "".join(tab.locator(".body").all_text_contents()).count("Word") == 520
    assert tab.locator(".body thead").count() == tab.locator(".body table").count() > 1


@pytest.mark.parametrize("lines", [(11, 3, 2, 2), (11, 3, 6)])
def test_a_slide_that_runs_on_strands_no_last_line_and_no_colon(tab, visit, decks, lines):
    texts = ["<br>".join(["Line"] * count) for count in lines]
    texts[1] += " you might write:"
    deck = [storyboard.Slide(""), storyboard.Slide("Long", "".join(f"<p>{t}</p>" for t in texts))]
    page = decks / "stranded.html"
    page.write_text(TEMPLATES.get_template("slides.html").render(slides=deck), encoding="utf-8")
    visit(page.as_uri())
    assert [body.locator("p").count() for body in tab.locator(".body").all()] == [1, len(lines) - 1]


def test_sliders_leave_the_clicker_alone_and_both_views_share_them(tab, visit, folder):
    tab.goto(f"{folder}/index.html")
    visit(tab.locator(f"a[href='{DECK}']").evaluate("link => link.href"))
    number = tab.evaluate("Reveal.getSlides().findIndex(s => s.querySelector('.body input'))")
    first, second = tab.locator(".present input").first, tab.locator(".present input").nth(1)
    for key, step in ("ArrowLeft", -1), ("PageUp", -1), ("PageDown", 1), ("Space", 1):
        tab.evaluate(f"Reveal.slide({number})")
        first.click(position={"x": 2, "y": 8})
        tab.keyboard.press(key)
        assert tab.evaluate("Reveal.getIndices().h") == number + step
    tab.evaluate(f"Reveal.slide({number})")
    frame = tab.locator(".present [data-key]:visible")
    second.fill("0")
    tab.keyboard.type("wr")
    expect(frame).to_have_attribute("data-key", "1,1")

    with tab.expect_popup() as opening:
        tab.keyboard.press("s")
    speaker = opening.value
    preview = speaker.frame_locator("#current-slide iframe")
    copy = preview.locator(".present [data-key]:visible")
    expect(copy).to_have_attribute("data-key", "1,1", timeout=60_000)
    tab.keyboard.press("e")
    expect(copy).to_have_attribute("data-key", "1,0")
    speaker.keyboard.press("q")
    expect(frame).to_have_attribute("data-key", "0,0")
    preview.locator(".present input").first.fill("2")
    expect(frame).to_have_attribute("data-key", "2,0")
    speaker.keyboard.press("PageDown")
    tab.wait_for_function(f"Reveal.getIndices().h == {number + 1}")


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_a_deck_prints_each_slide_on_a_page_with_its_margins(tab, visit, decks, query):
    visit((decks / DECK).as_uri() + query)
    printed = pages(tab, prefer_css_page_size=True)
    assert len(printed) == tab.locator(".page").count()
    assert (printed[-1].mediabox.width, printed[-1].mediabox.height) == (960, 540)
    assert "Take-aways" in printed[-1].extract_text()
    tab.emulate_media(media="print")
    assert tab.locator(".page h2").last.bounding_box()["x"] >= 40


def test_the_hand_out_has_three_slides_a_page_and_the_answers_apart(tab, visit, decks):
    visit((decks / DECK).as_uri())
    visit(tab.get_by_role("link", name="Hand-out").evaluate("link => link.href"))
    first, last = (
        -(-tab.locator(f"section{s}").count() // 3) for s in (":not(.answer)", ".answer")
    )
    for paper in "A4", "Letter":
        texts = [page.extract_text() for page in pages(tab, format=paper)]
        answered = ["Answer to slide" in text for text in texts]
        assert answered == [False] * first + [True] * last
        assert not any("Solution to" in text or "Not quite" in text for text in texts[:first])
        assert "\\(" not in "".join(texts)
