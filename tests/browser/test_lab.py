"""A student's first run: open a lecture in JupyterLab, run it all, save, reopen and edit it."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

LECTURE = "05_bootstrap"


def test_a_lecture_runs_saves_reopens_and_follows_an_edit(browser, jupyter, empty):
    tab, path = browser.new_page(), empty / "my-lectures" / f"{LECTURE}.ipynb"
    tab.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    tab.goto(f"{jupyter}/lab/tree/{path.name}?token=test")
    # As early as can be: until a notebook has a kernel, JupyterLab ignores every request to run.
    tab.get_by_text(re.compile(r"\(ipykernel\) \| (Connecting|Starting|Busy|Idle)")).wait_for()
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    for _ in range(120):
        tab.wait_for_timeout(1000)
        tab.keyboard.press("ControlOrMeta+s")
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.source]
        if all(cell.get("execution_count", 1) for cell in cells):
            break
    else:
        pytest.fail("the notebook never finished")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [out for out in outputs if "ename" in out or out.get("name") == "stderr"] == []
    assert "may no longer fit" not in str(outputs)
    saved = path.read_bytes()
    empty.ok("lab", "--no-start")
    assert path.read_bytes() == saved

    tab.reload()
    explorer = tab.locator(".explorer").first
    picture = explorer.locator("img:visible")
    first = picture.get_attribute("alt")
    expect(explorer.locator("small:visible")).to_contain_text("Drag")
    explorer.locator("input").first.fill(explorer.locator("input").first.get_attribute("max"))
    expect(picture).not_to_have_attribute("alt", first)
    assert tab.locator(".jp-Notebook details[open]").count() == 0

    tab.get_by_text("(ipykernel) | Idle").wait_for()
    cell = tab.locator(".jp-CodeCell", has_text='lib.load("response_times")').first
    cell.locator(".cm-content").click()
    tab.keyboard.press("ControlOrMeta+End")
    tab.keyboard.insert_text("\ntimes = times[:100]")
    tab.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("You changed this cell")

    # A notebook that was changed outside Jupyter is not trusted.
    path.with_stem("sent").write_bytes(saved.replace(b"Take-aways", b"Take-outs"))
    tab.goto(f"{jupyter}/lab/tree/sent.ipynb?reset")
    expect(explorer.locator("small:visible")).to_contain_text("Run this cell")
    assert picture.count() == 1 and explorer.locator("input:visible").count() == 0
