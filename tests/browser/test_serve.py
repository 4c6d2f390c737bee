"""`coursebook serve` on a small course, with a page open while its sources are edited."""

import subprocess
import sys

from playwright.sync_api import expect

PAGE = "lectures/02_second"
PATIENCE = {"timeout": 120_000}


def test_an_open_page_follows_each_save_and_keeps_its_place(course, browser):
    course.edit("_toc.yml", "- file: lectures/01_first\n", "")
    course.write("lib/__init__.py", "WORD = 'apples'\n")
    cell = "```{code-cell}\nimport lib\nprint(lib.WORD.upper())\n```\n"
    course.write(f"{PAGE}.md", "# Second\n\n" + "Filler.\n\n" * 99 + f"Old words.\n\n{cell}")
    command = [sys.executable, "-m", "coursebook", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=course.folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[4]
            assert address.startswith("http://127.0.0.1:")
            tab = browser.new_page()
            tab.goto(f"{address}{PAGE}.html")  # before there is a site
            article, error = tab.locator("article.bd-article"), tab.locator("#build-error")
            expect(article).to_contain_text("APPLES", **PATIENCE)
            assert "_status" not in course.read(f"_build/html/{PAGE}.html")
            tab.wait_for_load_state()
            tab.evaluate("scrollTo({top: 1500, behavior: 'instant'})")

            course.edit(f"{PAGE}.py", "Old words.", "New words. {ref}`<b>nowhere`")
            expect(error).to_contain_text("<b>nowhere", **PATIENCE)
            assert "Old words." in tab.request.get(tab.url).text()

            course.edit("lib/__init__.py", "apples", "grapes")
            course.edit(f"{PAGE}.md", " {ref}`<b>nowhere`", "")
            expect(article).to_contain_text("GRAPES", **PATIENCE)
            expect(article).to_contain_text("New words.")
            expect(error).to_have_count(0)
            tab.wait_for_function("scrollY === 1500")
        finally:
            server.terminate()
        said = server.stdout.read()
    assert said.count("Building") == 3 and said.count("The build failed") == 1, said
