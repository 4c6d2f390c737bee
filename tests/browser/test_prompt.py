"""A student follows the written answer's prompt in JupyterLab."""

import nbformat

from coursebook.build import twins
from coursebook.homework.handout import handouts


def test_following_the_prompt_types_into_the_answer_cell(browser, jupyter, empty):
    cells = handouts.blanks({"name": "q1", "rubric": {"Says why": 1}})
    path, blank = empty / "my-lectures/work.ipynb", cells[-1].source
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL}), path
    )
    tab = browser.new_page()
    tab.goto(f"{jupyter}/lab/tree/{path.name}?token=test")
    tab.get_by_text("(ipykernel) | Idle").wait_for(timeout=60_000)
    tab.locator(".jp-Notebook p", has_text=handouts.PROMPT).dblclick()
    line = tab.locator(".cm-line", has_text=handouts.PROMPT)
    line.click(position={"x": line.bounding_box()["width"] - 5, "y": 5})
    tab.keyboard.type("rising, and dropping")  # r, a, d and more are shortcuts
    with tab.expect_response(lambda r: r.request.method == "PUT" and path.name in r.url):
        tab.keyboard.press("ControlOrMeta+s")
    answer = nbformat.read(path, 4).cells[-1]
    assert (answer.cell_type, answer.source) == ("markdown", f"{blank}rising, and dropping")
