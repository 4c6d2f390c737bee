"""`originals`, against loopback servers that these tests start."""

import contextlib
import hashlib
import shutil
import threading

import pytest
from coursebook.own_lib.data import datasets

from coursebook import CourseError
from coursebook.build import serving as web
from coursebook.originals import download


@contextlib.contextmanager
def serving(folder):
    with web.server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """A server folder that holds one file, and a catalogue that expects it."""
    (folder := tmp_path / "remote").mkdir()
    (folder / "there.csv").write_bytes(b"x\n1\n")
    original = {"remote": "there.csv", "sha256": hashlib.sha256(b"x\n1\n").hexdigest()}
    monkeypatch.setattr(datasets, "catalogue", lambda: {"here": {"original": original}})
    return folder


def test_a_file_arrives_under_its_course_name(remote, tmp_path):
    with serving(remote) as address:
        download(tmp_path / "new", address)
    assert (tmp_path / "new" / "here.csv").read_bytes() == b"x\n1\n"


def test_a_file_with_the_wrong_hash_is_not_kept(remote, tmp_path):
    (remote / "there.csv").write_text("tampered")
    with serving(remote) as address, pytest.raises(CourseError, match="hash"):
        download(tmp_path / "new", address)
    assert list((tmp_path / "new").iterdir()) == []


def test_a_failed_download_and_a_file_in_the_way_are_explained(remote, tmp_path):
    with serving(remote) as address:
        with pytest.raises(CourseError, match="Could not download"):
            download(tmp_path, f"{address}/nowhere")
        (tmp_path / "here.csv").write_text("my work")
        with pytest.raises(CourseError, match="left alone"):
            download(tmp_path, address)
    assert (tmp_path / "here.csv").read_text() == "my work"


def test_the_three_originals_match_their_recorded_hashes(shared, tmp_path):
    for there, here in ("swaab", "football"), ("Verizon", "repair_times"), ("stress", "stress"):
        shutil.copy(shared / "course-data" / f"{here}.csv", tmp_path / f"{there}.csv")
    with serving(tmp_path) as address:
        paths = download(tmp_path / "new", address)
    assert [path.stem for path in paths] == ["football", "repair_times", "stress"]
