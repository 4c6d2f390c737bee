"""A student follows the written answer's prompt in JupyterLab."""

import os
import re
import subprocess
import sys

import nbformat
import psutil

from coursebook.build import twins
from coursebook.homework.handout import handouts


def test_following_the_prompt_types_into_the_answer_cell(browser, tmp_path):
    cells = handouts.blanks({"name": "q1", "rubric": {"Says why": 1}})
    path, blank = tmp_path / "work.ipynb", cells[-1].source
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": twins.KERNEL}), path
    )
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"
    settings = os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": "test"}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port", "0"]
    with psutil.Popen(
        command, cwd=tmp_path, env=settings, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            ports = (re.search(r"127\.0\.0\.1:([1-9]\d*)", line) for line in server.stderr)
            tab = browser.new_page()
            tab.goto(
                f"http://127.0.0.1:{next(filter(None, ports))[1]}/lab/tree/{path.name}?token=test"
            )
            tab.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(
                timeout=60_000
            )
            tab.locator(".jp-Notebook p", has_text=handouts.PROMPT).dblclick()
            line = tab.locator(".cm-line", has_text=handouts.PROMPT)
            line.click(position={"x": line.bounding_box()["width"] - 5, "y": 5})
            tab.keyboard.type("rising, and dropping")  # r, a, d and more are shortcuts
            with tab.expect_response(lambda r: r.request.method == "PUT" and path.name in r.url):
                tab.keyboard.press("ControlOrMeta+s")
        finally:
            for process in *server.children(recursive=True), server:
                process.kill()
    answer = nbformat.read(path, 4).cells[-1]
    assert (answer.cell_type, answer.source) == ("markdown", f"{blank}rising, and dropping")
