"""Every page of the website: how it renders, what it weighs and where it links."""

import html
import re
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from coursebook import course

AXE = {"resultTypes": ["violations"], "preload": False}  # its preloader misplaces @import
RAW_MYST = re.compile(r"\{(eval|numref|ref|doc|term|cite:.)\}`|```\{|:::|<!-- slide")
# Whatever reaches past the screen's edge must be in a box that is shaded, and that scrolls.
CUT_OFF = """() => [...document.querySelectorAll('article :is(mjx-math, table, pre)')].filter(part => {
    const hidden = part.scrollWidth > part.clientWidth + 2 && part.matches('pre');
    const edge = Math.min(innerWidth, part.closest('.math, .output')?.getBoundingClientRect().right || innerWidth);
    if (part.closest('mjx-assistive-mml') || !(hidden || part.getBoundingClientRect().right > edge + 3)) return false;
    const box = part.closest('.more-right');
    return !(box && getComputedStyle(box).boxShadow != 'none' && getComputedStyle(box).overflowX == 'auto');
}).map(part => part.outerHTML.slice(0, 80) + part.parentElement.textContent.slice(0, 80))"""  # noqa: E501


def test_a_page_renders_fits_a_phone_and_is_accessible(tab, visit, address, name):
    visit(f"{address}/html/{name}.html")
    tab.add_style_tag(content="* { transition: none !important }")
    tab.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    assert not RAW_MYST.search(" ".join(tab.locator("article p:not(:has(code))").all_inner_texts()))
    for theme, width in ("light", 1280), ("dark", 375):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
        tab.wait_for_timeout(400)  # the theme makes scrolling boxes focusable after a resize
        found = Axe().run(tab, options=AXE).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(theme, each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert tab.evaluate(CUT_OFF) == []


def test_a_chapter_is_light(site, lecture):
    path = site / f"{lecture}.html"
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    assert path.stat().st_size < 400_000
    assert page.select(".cell_output img") and not page.select(".cell_output img:not([loading])")
    scripts = [urlsplit(tag["src"]).path for tag in page.select("script[src]:not([src*=mathjax])")]
    assert sum((path.parent / script).stat().st_size for script in scripts) < 300_000


def test_the_front_page_leads_to_every_chapter_by_its_title(root, tab, start):
    tab.goto(f"{start}/index.html")
    tab.wait_for_url("**/book/index.html")
    titles = [course.heading(lecture) for lecture in course.lectures(root)]
    words = [re.findall(r"\w+", title) for title in tab.locator(".parts a").all_inner_texts()]
    assert words == [re.findall(r"\w+", title) for title in titles]
    tab.wait_for_function("document.querySelector('.tag_hero img').naturalWidth > 0")
    assert tab.locator(".logo img:visible").evaluate("logo => logo.naturalWidth") > 0
    assert tab.locator("link[rel~=icon]").count() == tab.locator(".explorer").count() == 1
    assert "Sara J. Weston" in tab.inner_text("article") and "authors" not in tab.inner_text("body")
    assert tab.locator(".doors a").count() == 3
    tab.locator(".doors .sd-card").first.click(position={"x": 20, "y": 20})
    tab.wait_for_url("**/lectures/*")


def test_no_link_is_broken(site):
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.rglob("*.html")
        if "_static" not in path.parts
    }
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file(), (path.name, link)
                if link.fragment and target.suffix != ".pdf":
                    assert unquote(link.fragment) in ids[target], (path.name, link)


def test_no_solution_or_scored_check_is_in_the_site_or_its_search_index(site, private_lines):
    for path in site.rglob("*"):
        if path.suffix in (".html", ".md", ".ipynb", ".py", ".zip") and "_static" not in path.parts:
            text = path.read_text(encoding="utf-8", errors="replace").replace('\\"', '"')
            text = html.unescape(re.sub("<[^>]*>", "", text)) if path.suffix == ".html" else text
            assert [line for line in private_lines if line in text] == [], path
    index = (site / "searchindex.js").read_text(encoding="utf-8")
    passages = (site / "_static" / "passages.js").read_text(encoding="utf-8").replace('\\"', '"')
    assert [line for line in private_lines if line in passages] == []
    assert '"young_shar' in index and '"wrong_weight' not in index  # an answer's name; a key's
