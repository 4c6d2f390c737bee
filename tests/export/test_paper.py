"""The document that is printed, and the browser that prints it."""

import os
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursebook import CourseError
from coursebook.build.finishing import new
from coursebook.export import paper, pdf


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 4)), min_size=1, max_size=3))
def test_every_setting_is_listed_and_the_start_and_the_ends_are_drawn(sliders):
    sizes, start = [size for size, _ in sliders], [first % size for size, first in sliders]
    keys = list(product(*map(range, sizes)))
    html = "".join(
        f'<label>&lt;i&gt;{n} <input value="{start[n]}" data-values="{"|".join("abcde"[:size])}">'
        "</label>"
        for n, size in enumerate(sizes)
    )
    for key in keys:
        html += f'<div data-key="{",".join(map(str, key))}" hidden><img><p>{key}</p></div>'
    paper.spread_frames(explorer := new(f"<div>{html}</div>"))
    frames = dict(zip(keys, explorer.select(".frame:not([hidden])"), strict=True))
    for key, frame in frames.items():
        labels = [f"<i>{n}: {'abcde'[stop]}" for n, stop in enumerate(key)]
        assert list(frame.strings) == [*labels, str(key)]
    for n, size in enumerate(sizes):
        for stop in 0, start[n], size - 1:
            assert frames[(*start[:n], stop, *start[n + 1 :])].img is not None
    assert len(explorer.select("img")) <= 1 + 2 * len(sizes)


def test_only_the_code_of_a_picture_stays_folded():
    code = '<details class="hide"><summary>Show</summary><div class="cell_input">{}</div></details>'
    picture = '<div class="cell_output"><img></div>'
    body = new(
        f'<div><div class="cell">{code.format("draw")}{picture}</div>'
        f'<div class="cell">{code.format("simulate")}</div>'
        f'<div class="cell"><details class="hide"><summary>Show</summary>{picture}</details></div>'
        "<details><summary>Hint</summary>Centre it</details></div>"
    )
    paper.unfold(body)
    assert list(body.strings) == ["simulate", "Hint", "Centre it"]
    assert len(body.select("img")) == 2 and not body.select("details")


def test_a_picture_that_changes_under_the_same_name_changes_the_fingerprint(tmp_path):
    (picture := tmp_path / "my brain.png").write_bytes(b"old")
    before = pdf.fingerprint(document := f'<img src="{picture.as_uri()}">')
    assert pdf.fingerprint(document) == before
    picture.write_bytes(b"new")
    assert pdf.fingerprint(document) != before


@pytest.mark.parametrize("command", ["site", "pdf"])
def test_without_chromium_nothing_is_built_and_the_cure_is_named(empty, monkeypatch, command):
    monkeypatch.setenv("COURSEBOOK_BROWSER", "no-such-browser")
    empty.write("_toc.yml", "")
    assert "apt install chromium" in empty.fails(command)
    assert not (empty / "_build").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browsers are shell scripts")
def test_chrome_is_preferred_and_a_refused_sandbox_is_explained_but_kept(tmp_path, monkeypatch):
    for name in "chromium", "google-chrome":
        script = '#!/bin/sh\necho "$@" > "$0.options"\necho "FATAL No usable sandbox!" >&2\n'
        (tmp_path / name).write_text(script, encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("COURSEBOOK_BROWSER", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(CourseError, match=r"user namespaces.*Install Google Chrome"):
        pdf.print_page(pdf.find_browser(), "", "", tmp_path)
    assert "--no-sandbox" not in (tmp_path / "google-chrome.options").read_text()
