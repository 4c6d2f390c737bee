"""The real book, built once and served on loopback under a sub-path, in the system's Chromium."""

import os
import re
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from playwright.sync_api import sync_playwright

from coursebook import CourseError, course
from coursebook.build import building, serving
from coursebook.export import pdf

KINDS = "CONFIG", "DATA", "RUNTIME"
NOTEBOOK_SETTINGS = "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"


@pytest.fixture(scope="session")
def chromium():
    try:
        return pdf.find_browser()
    except CourseError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"browser tests need it: {error}")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def address(root, site):
    with serving.server(root / "_build", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def tab(browser):
    """A tab that fails the test on any error, and blocks and reports requests to other hosts."""
    problems, page = [], browser.new_page(viewport={"width": 1280, "height": 720})

    def elsewhere(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:", "blob:")), elsewhere)
    page.on("console", lambda say: say.type == "error" and problems.append((say, say.location)))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    page.close()
    assert problems == []


@pytest.fixture(scope="session")
def site(root, tmp_path_factory, worker_id):
    """The first worker to ask builds the book, and the others wait for it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    try:
        (shared / "building").mkdir()
    except FileExistsError:
        while not (shared / "finished").exists():
            time.sleep(0.5)
        assert (shared / "built").exists(), "the build failed in another worker"
        return root / "_build" / "html"
    try:
        site = building.build(root)
        (shared / "built").touch()
    finally:
        (shared / "finished").touch()
    return site


@pytest.fixture(params=["served", "from a folder"])
def start(request, address, site):
    """The address of the site's top, for whatever must also work without a server."""
    return f"{address}/html" if request.param == "served" else site.as_uri()


@pytest.fixture
def visit(tab):
    """Open a page, and wait until its maths is typeset and its wide boxes are fitted."""

    def visit(url):
        tab.goto(url)
        tab.evaluate("""async () => {
            await window.MathJax?.startup?.promise;
            await document.fonts.ready;
            for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
        }""")
        untypeset = ".math:not(:has(mjx-container)), mjx-merror, [data-mjx-error]"
        assert tab.locator(untypeset).count() == 0

    return visit


@pytest.fixture
def jupyter(site, empty):
    """The address of `coursebook lab`, run in an empty folder."""
    empty.write("config/jupyter_server_config.py", "c.ServerApp.allow_root = True")
    every_cell = '{"windowingMode": "none"}'  # or only those in view are in the page
    empty.write(f"config/lab/user-settings/{NOTEBOOK_SETTINGS}", every_cell)
    settings = {f"JUPYTER_{kind}_DIR": str(empty / "config") for kind in KINDS}
    settings |= {"JUPYTERLAB_WORKSPACES_DIR": str(empty / "config"), "JUPYTER_TOKEN": "test"}
    command = [sys.executable, "-m", "coursebook", "lab", "--no-browser", "--port", "0"]
    with psutil.Popen(
        command, cwd=empty.folder, env=os.environ | settings, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            ports = (re.search(r"127\.0\.0\.1:([1-9]\d*)", line) for line in server.stderr)
            port = int(next(filter(None, ports))[1])
            for _ in range(300):  # it gives its address a moment before it listens
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            for process in *server.children(recursive=True), server:
                process.kill()


def pytest_generate_tests(metafunc):
    """A test that takes `name` runs on every page in _toc.yml, and `lecture` on every lecture."""
    root = metafunc.config.rootpath
    for argument, pages in ("name", course.pages), ("lecture", course.lectures):
        if argument in metafunc.fixturenames:
            metafunc.parametrize(argument, [course.name_of(root, page) for page in pages(root)])
