"""Search knows other people's words for things, and leads to the passage itself."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from coursebook import CourseError
from coursebook.build import searching


def search(tab, start, query):
    tab.goto(f"{start}/search.html?q={quote(query)}")
    tab.wait_for_selector(".search-summary:not(:empty)")
    return tab.locator("#search-results li")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("heteroskedasticity", "heteroscedastic"),
        ("centering", "centr"),
        ("standardized", "standardis"),
        ("regularization", "regularis"),
        ("lambda.1se", "one.standard.error"),
        ("emmeans", "marginal.mean"),
        ("glmnet", "lasso"),
        ("PROCESS model 7", "moderated mediation"),
        ("Type III", "anova"),
        ("spotlight", "simple.slope"),
        ("floodlight analysis", "johnson.neyman"),
    ],
)
def test_another_name_finds_the_books_own(tab, address, typed, found):
    results = search(tab, f"{address}/html", typed)
    assert re.search(found, " ".join(results.all_inner_texts()[:5]), re.I)


def test_every_name_leads_to_words_that_the_book_uses(root, tab, address):
    search(tab, f"{address}/html", "bootstrap")
    unused = tab.evaluate(
        """terms => terms.filter(term => {
            Search.output.replaceChildren();
            Search.query(term);
            return !Search.output.children.length;
        })""",
        [others[0] for others in searching.other_words(root)["names"].values()],
    )
    assert unused == []


def test_a_typed_search_lands_on_the_highlighted_passage(tab, start):
    tab.goto(f"{start}/book/index.html")
    tab.keyboard.press("ControlOrMeta+k")
    tab.keyboard.type("centering\n")
    tab.locator("#search-results li:has(.highlighted) a[href^=lectures]").first.click()
    expect(tab.locator(".landed")).to_be_in_viewport(timeout=30_000)
    assert tab.inner_text(".landed").lower().startswith("centr")


def test_a_passage_in_a_solution_is_unfolded(tab, start):
    tab.set_viewport_size({"width": 375, "height": 720})
    tab.goto(f"{start}/book/index.html")
    tab.goto(tab.locator(".parts a").first.evaluate("link => link.href"))
    prose = "\n".join(tab.locator(".solution p:not(:has(*))").all_text_contents())
    search(tab, start, re.search(r"( [a-z]+){8} ", prose)[0]).locator("a").first.click()
    expect(tab.locator(".solution .landed")).to_be_in_viewport(timeout=30_000)
    assert tab.locator(".solution > details[open]").count() == 1


@pytest.mark.parametrize("query", ["qzxwv", "(*", "<img src=x>qzxwv", "constructor qzxwv"])
def test_a_search_that_finds_nothing_says_so(tab, address, query):
    assert search(tab, f"{address}/html", query).count() == 0
    assert "Nothing was found" in tab.inner_text(".search-summary")


def test_an_instructors_words_are_read_as_text_and_a_slip_is_explained(empty):
    assert searching.other_words(empty.folder) == {"spellings": {}, "names": {}}
    empty.write(searching.WORDS, "names:\n  power: 80, no\n")
    assert searching.other_words(empty.folder)["names"] == {"power": ["80", "no"]}
    empty.write(searching.WORDS, "names:\n  - power\n")
    with pytest.raises(CourseError, match="each line of book/search_words"):
        searching.other_words(empty.folder)
