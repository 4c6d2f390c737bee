"""`coursebook site`: the website with the decks and the PDF inside it."""

import re
import threading
from urllib.parse import urljoin

from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

from coursebook.build import serving

FRONT = r"""# Front \</style>"

Read on <span class="screen-only">the screen</span><span class="print-only">paper</span>.
"""


def follow_the_links(tab, top):
    tab.goto(f"{top}/book/index.html")
    assert "Read on the screen." in tab.inner_text("article")
    book = tab.get_by_role("link", name="The book as a PDF").get_attribute("href")
    assert urljoin(tab.url, book) == f"{top}/book.pdf"
    tab.get_by_role("link", name="Slides for every chapter").click()
    tab.locator("a[href='02_second.html']").click()
    tab.wait_for_url(f"{top}/slides/02_second.html*")
    tab.goto(f"{top}/lectures/01_first.html")
    tab.get_by_role("link", name="Slides", exact=True).click()
    tab.wait_for_url(f"{top}/slides/01_first.html*")
    tab.wait_for_function("Reveal.isReady()")


def test_the_site_leads_to_its_decks_and_pdf_and_never_to_stale_ones(course, tab):
    course.write("book/index.md", FRONT)
    course.write("lectures/01_first.md", "# First\n\nThe tallest.\n")
    course.write("lectures/02_second.md", "# Second\n\nIt is 42.\n")
    site = course / "_build/html"
    assert str(site.resolve()) in course.ok("site")

    tab.set_viewport_size({"width": 320, "height": 640})
    follow_the_links(tab, site.as_uri())
    with serving.server(course.folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        follow_the_links(tab, f"http://127.0.0.1:{server.server_port}/_build/html")
        server.shutdown()
    for theme in "light", "dark":
        tab.emulate_media(color_scheme=theme)
        tab.goto((site / "lectures/02_second.html").as_uri())
        assert Axe().run(tab, ".other-forms", {"preload": False}).violations_count == 0
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320

    page = course.read("_build/html/lectures/02_second.html")
    (number,) = re.findall(r'href="\.\./book\.pdf#page=(\d+)"', page)
    texts = [" ".join(each.extract_text().split()) for each in PdfReader(site / "book.pdf").pages]
    assert "Second" in texts[int(number) - 1] and "42" in texts[int(number) - 1]
    assert "Read on paper." in texts[2] and texts[2].count("Front </style>") == 2

    assert not re.search("Printing|Building", course.ok("site") + course.ok("build"))
    assert course.read("_build/html/lectures/02_second.html") == page

    course.edit("lectures/01_first.md", "The tallest", "The biggest")
    course.ok("build")
    assert not (site / "book.pdf").exists() and not (site / "slides").exists()
    assert not any("other-forms" in path.read_text("utf-8") for path in site.rglob("*.html"))
