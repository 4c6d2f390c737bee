"""The marking page, used as a marker would, on a simulated class. It needs no built site."""

import csv
import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from coursebook import saving
from coursebook.homework.authoring.questions import Number, Question, Written
from coursebook.homework.grading import feedback
from coursebook.homework.grading.gradebook import Gradebook
from coursebook.homework.grading.marking import server
from coursebook.homework.grading.results import Result
from coursebook.homework.grading.scores import Grade
from coursebook.homework.handout.records import Record
from coursebook.homework.lms.rosters import Roster, Student

NAMES = {"zq101": "Ada Quill", "zq102": "Bo O'Ryx", "zq103": "Céline Vantage", "zq104": "Dov Wex"}
QUESTIONS = [
    Question(2, slope=Number(1.5)).key | {"name": "q1", "title": "The slope"},
    Written({"Gives the slope": 1, "Says why": 2}, "The slope is 1.5.").key
    | {"name": "q2", "title": "Interpret"},
]
ANSWER = "**Steep**: $\\beta_1 = 1.5$, p < .05. <img src=x onerror=alert(1)> By {name}, {id}."


def grade(folder, names=NAMES, answer=ANSWER):
    """What `coursebook grade` leaves behind, without running any notebook."""
    book, records, results = Gradebook(folder, "01_small"), {}, {}
    for id, name in names.items():
        notebook = json.dumps({"metadata": {"homework": {"version": "1"}}})
        records[id] = Record(id, name, "", "", {f"{id}.ipynb": notebook}, QUESTIONS)
        text = answer.format(name=name, id=id)
        html = feedback.notebook_html((("code", 'student = "alias7"'), ("markdown", text)), {})
        saving.write(run := book.store / "runs" / f"{id}.json", json.dumps({"html": html}))
        notes = [f"{id}_hw.docx: not a notebook", "cell 3 raised NameError"]
        results[id] = Result("graded", notes, {"slope": 9.0}, {"q2": text}, run)
    marks = book.read_marks(records)
    roster = Roster({id: Student(id, name) for id, name in names.items()})
    book.write([Grade(records[id], results[id], marks[id]) for id in names], {}, roster, None)


def filled(folder, column, name="marks.csv"):
    with (folder / name).open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row[column] for row in csv.DictReader(file) if row.get(column)}


@pytest.fixture
def folder(tmp_path):
    grade(tmp_path / "grades")
    return tmp_path / "grades"


@pytest.fixture
def url(folder):
    with server.running(folder) as address:
        yield address


@pytest.fixture
def marker(browser, url):
    """Opens tabs. Unlike `tab`, they allow a refused save, which the console calls an error."""
    context, problems = browser.new_context(), []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda sent: sent.url.startswith(url) or problems.append(sent.url))

    def marker():
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#title")).to_contain_text("Student 1")
        return page

    yield marker
    context.close()
    assert problems == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("All saved", timeout=10_000)


def test_a_class_is_marked_by_keys_and_the_feedback_follows(tab, url, folder):
    tab.goto(url)
    expect(tab.locator("#answer math")).to_be_visible()
    expect(tab.locator("#model")).to_have_text("The slope is 1.5.")
    press(tab, "1", "Shift+2", "c")
    tab.keyboard.type("- Say why; 1 or 2 lines, no jokes")
    press(tab, "Escape", "s")
    expect(tab.locator("#comment-q")).to_be_visible()
    press(tab, "n", "f", "n", "0", "q", "n")
    expect(tab.locator("#title")).to_contain_text("Student 4")
    press(tab, "m", "2", ".", "5", "Enter")
    expect(tab.locator("#finished")).to_have_text("Everything is marked.")
    expect(tab.locator("#published")).to_contain_text("up to date", timeout=15_000)
    scores = filled(folder, "score", "grades.csv")
    assert sorted(scores.values()) == ["0", "2", "2.5", "3"]
    assert len(filled(folder, "q2 comment")) == 2
    first = next(id for id in scores if scores[id] == "2")
    page = (folder / "feedback" / f"{first}.html").read_text(encoding="utf-8")
    assert ">- Say why; 1 or 2 lines, no jokes<" in page and "Says why: 1 of 2" in page


def test_overruling_a_penalty_and_excusing(marker, folder):
    page = marker()
    press(page, "j")
    expect(page.locator("#title")).to_contain_text("Student 2")
    page.select_option("#question", "q1")
    expect(page.locator("#title")).to_have_text("Student 2 · The slope")
    expect(page.locator("#results")).to_contain_text("slope: 9 is not right")
    page.click("#full")
    page.fill("#penalty", "0.5")
    expect(page.locator("#total")).to_have_text("1.5 of 5 so far")
    page.get_by_role("button", name="Undo overruling").click()
    page.check("#excused")
    expect(page.locator("#total")).to_have_text("excused")
    page.fill("#mark", "7")
    expect(page.locator("#problems")).to_contain_text("from 0 to 2")
    assert not filled(folder, "q1") and list(filled(folder, "excused").values()) == ["yes"]


def test_names_are_not_sent_until_they_are_asked_for(marker, url):
    page = marker()
    press(page, "b")
    expect(page.locator("#notebook")).to_contain_text("By [hidden]")
    sent = [requests.get(url + "class").text]
    for student in json.loads(sent[0])["students"]:
        sent += [requests.get(f"{url}{p}/{student['key']}").text for p in ("answers", "notebook")]
    assert not re.search("zq1|Ada|Quill|Ryx|Vantage|Wex|alias7", str(sent) + page.url)
    page.check("#names")
    expect(page.locator("#title")).to_contain_text("(zq10")
    expect(page.locator("#notebook")).to_contain_text("alias7")
    page.uncheck("#names")
    expect(page.locator("body")).not_to_contain_text("zq1")


def test_a_stale_tab_shows_a_conflict_and_overwrites_nothing(marker, folder):
    stale, other = marker(), marker()
    stale.route("**/class", lambda route: route.abort())
    other.fill("#comment", "Theirs")
    saved(other)
    stale.fill("#comment", "Mine")
    expect(stale.locator("#problems")).to_contain_text("“Theirs”")
    assert list(filled(folder, "q2 comment").values()) == ["Theirs"]
    with stale.expect_response("**/class"):
        stale.unroute("**/class")
    stale.get_by_role("button", name="Use mine").click()
    expect(other.locator("#comment")).to_have_value("Mine", timeout=10_000)


def test_a_broken_sheet_loses_nothing_typed_even_across_a_reload(marker, folder):
    page, sheet = marker(), folder / "marks.csv"
    sheet.write_text("id,q2\nzq101,lots\n")
    page.fill("#comment", "Kept")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#problems")).to_contain_text(re.compile("line 2 .*“Kept”"))
    sheet.write_text("ID;Q2\nzq101;1,5\n")
    saved(page)
    assert list(filled(folder, "q2 comment").values()) == ["Kept"]
    assert filled(folder, "q2") == {"zq101": "1,5"}


def test_marks_that_a_spreadsheet_saved_over_can_be_put_back(marker, folder):
    page, opened_earlier = marker(), (folder / "marks.csv").read_bytes()
    press(page, "1", "2")
    expect(page.locator("#total")).to_have_text("3 of 5")
    (folder / "marks.csv").write_bytes(opened_earlier)
    page.get_by_role("button", name="Put them back").click()
    expect(page.locator("#item-2")).to_have_attribute("aria-pressed", "true")
    assert list(filled(folder, "q2").values()) == ["3"]


@pytest.mark.parametrize("width", [1280, 375])
def test_it_is_accessible_and_fits(marker, width):
    page = marker()
    page.set_viewport_size({"width": width, "height": 720})
    page.fill("#comment", "Good")
    page.click("#keep")
    page.fill("#penalty", "much")
    page.click("#item-1")
    page.click("#open")
    expect(page.locator("#notebook math")).to_be_visible()
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_everything_needs_the_token_and_this_computer_s_name(url):
    top = url.rsplit("/", 2)[0]
    for path in "/", "/class", "/page.js", "/wrong/class":
        assert requests.get(top + path).status_code == 404
    assert requests.get(url + "class", headers={"Host": "other.invalid"}).status_code == 400
    assert requests.post(url + "cells", data="{}").status_code == 415
    assert "default-src 'none'" in requests.get(url).headers["Content-Security-Policy"]


def put(url, student, column, text):
    change = {"key": student["key"], "seen": student["version"], "old": {column: ""}}
    return requests.post(url + "cells", json=change | {"new": {column: text}})


def test_a_mark_for_work_that_has_since_been_replaced_is_refused(url, folder):
    student = requests.get(url + "class").json()["students"][0]
    grade(folder, answer="Rewritten")
    assert put(url, student, "q2", "1").status_code == 409 and not filled(folder, "q2")


def test_a_locked_sheet_gives_a_message(url, monkeypatch):
    def locked(path, contents):
        raise PermissionError("in use")

    student = requests.get(url + "class").json()["students"][0]
    with monkeypatch.context() as patch:
        patch.setattr(saving, "write", locked)
        assert "Close it" in put(url, student, "q2", "1").json()["error"]
    assert put(url, student, "q2", "1").ok


@pytest.mark.skipif(sys.platform == "win32", reason="it stops the server with a POSIX signal")
def test_two_servers_and_grading_at_once_lose_nothing_and_leaving_publishes(url, folder, root):
    grade(folder, names := {f"zq{n}": "" for n in range(101, 121)})
    code = "import sys, pathlib; from coursebook.homework.grading import marking; "
    code += "marking.serve(pathlib.Path(sys.argv[1]), open_browser=False)"
    command = [sys.executable, "-c", code, folder]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as second:
        try:
            other = second.stdout.readline().split()[2]
            with ThreadPoolExecutor(5) as pool:
                jobs = [pool.submit(grade, folder, names)]
                for student in requests.get(url + "class").json()["students"]:
                    jobs.append(pool.submit(put, url, student, "q2", "3"))
                    jobs.append(pool.submit(put, other, student, "penalty", "1"))
            assert jobs[0].result() is None and all(job.result().ok for job in jobs[1:])
        finally:
            second.send_signal(signal.SIGTERM)
    assert second.returncode == 0
    assert filled(folder, "score", "grades.csv") == dict.fromkeys(names, "2")
