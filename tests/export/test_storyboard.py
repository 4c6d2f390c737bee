"""Which slides a lecture gives, and whose notes each piece of prose goes into."""

import random

from bs4 import BeautifulSoup

from coursebook.export import storyboard

TABLE = "<table><tr><td>1</td></tr></table>"
SET_UP = '<div class="cell"><div class="cell_input"><pre>x = 1</pre></div></div>'


def cut(*blocks):
    return storyboard.cut(BeautifulSoup(f"<h1>Title</h1>{''.join(blocks)}", "html.parser"))


def text(html):
    return " ".join(BeautifulSoup(html, "html.parser").text.split())


def notes(*blocks):
    return {slide.headline: text(" ".join(slide.notes)) for slide in cut(*blocks)[1:]}


def slide(headline):
    return f"<!-- slide: {headline} -->{TABLE}"


def exercise(number):
    title = (
        f'<p class="admonition-title"><span class="caption-number">Exercise {number} </span></p>'
    )
    return f'<div class="exercise">{title}<p>Question {number}</p></div>'


def solution(number):
    title = f'<p class="admonition-title">Solution to Exercise {number}</p>'
    return f'<div class="solution">{title}<p>Answer {number}</p></div>'


def test_the_last_paragraph_above_an_exhibit_leads_in_to_it():
    found = notes(slide("A"), "<p>On A.</p><p>Now B. Look.</p>", slide("B"), "<p>On B.</p>")
    assert found == {"A": "On A.", "B": "Now B. Look. On B."}


def test_a_lone_paragraph_gives_up_its_last_sentence_but_is_not_cut_inside_a_tag():
    found = notes(
        slide("A"), "<p>It is anyone’s. See <i>B. Then</i> go, e.g. Here.</p>", slide("B")
    )
    assert found == {"A": "It is anyone’s.", "B": "See B. Then go, e.g. Here."}


def test_a_sentence_may_end_inside_brackets_or_quotation_marks():
    for first in "On A. (More soon.)", "She said “On A.”":
        assert notes(slide("A"), f"<p>{first} Now B.</p>", slide("B")) == {
            "A": first,
            "B": "Now B.",
        }


def test_a_slide_of_code_with_no_output_keeps_none_of_the_next_lead_in():
    found = notes("<!-- slide: A --><p>Set up.</p>", SET_UP, "<p>Now B. Look.</p>", slide("B"))
    assert found == {"A": "Set up.", "B": "Now B. Look."}


def test_a_comment_above_prose_marks_where_the_lead_in_begins():
    found = notes(slide("A"), "<p>On A. More.</p><!-- slide: B --><p>One.</p><p>Two.</p>", TABLE)
    assert found == {"A": "On A. More.", "B": "One. Two."}


def test_a_heading_ends_the_notes_and_a_sections_opening_goes_to_its_first_slide():
    section = f"<h2>Next</h2><p>Opening. A table.</p>{TABLE}<p>On the table.</p><p>B. See.</p>"
    found = notes(slide("A"), "<p>On A.</p>", section, slide("B"), "<h2>Reading</h2><p>Books.</p>")
    assert found == {"A": "On A.", "B": "Opening. B. See."}


def test_a_slide_shares_the_lead_in_of_an_exhibit_just_above_it_that_has_none():
    found = notes(slide("A"), f"<p>On A.</p><p>We repeat it.</p>{TABLE}", slide("B"))
    assert found == {"A": "On A.", "B": "We repeat it."}


def test_prose_around_set_up_code_belongs_to_the_exhibit_that_it_prepares():
    found = notes(slide("A"), f"<p>On A.</p><p>We simulate.</p>{SET_UP}<p>Run.</p>", slide("B"))
    assert found == {"A": "On A.", "B": "We simulate. Run."}


def test_solutions_follow_their_own_exercises_wherever_they_are_written():
    slides = cut(slide("A"), exercise(1.1), exercise("1.10"), solution(1.1), solution("1.10"))
    assert [(text(s.body), [text(a.body) for a in s.answers]) for s in slides[2:]] == [
        ("Question 1.1", ["Answer 1.1"]),
        ("Question 1.10", ["Answer 1.10"]),
    ]


def test_a_lecture_without_comments_shows_its_exhibits_and_main_points():
    slides = cut(
        "<h2>Ideas</h2><p>First. Detail.</p><p>Second. Detail.</p>",
        f"<h2>Data</h2>{SET_UP}<p>Look.</p>{TABLE}<h2>Exercises</h2>{exercise(1)}{solution(1)}",
    )
    assert [(text(s.headline), text(s.body)) for s in slides[1:]] == [
        ("Ideas", "First.Second."),
        ("Data", "1"),
        ("Exercise 1", "Question 1"),
    ]


def test_in_any_order_of_blocks_no_question_is_lost_and_no_sentence_is_said_twice():
    for seed in range(100):
        choose, blocks = random.Random(seed).choice, []
        for i in range(15):
            prose, points = f"<p>One{i}x. Two{i}x.</p>", "<!-- slide: P\n- point -->"
            kinds = [TABLE, SET_UP, "<h2>H</h2>", "<!-- slide: S -->", points, exercise(i)]
            blocks.append(choose([prose, prose, *kinds]))
        slides = cut(*blocks)
        said = text(" ".join(note for each in slides for note in each.notes)).split()
        assert len(said) == len(set(said))
        assert sum("Question" in s.body for s in slides) == "".join(blocks).count("Question")


def test_a_chart_is_shown_without_its_code_unless_that_is_a_solution():
    chart = SET_UP.replace("</div></div>", '</div><div class="cell_output"><img></div></div>')
    answer = solution(1).replace("<p>Answer 1</p>", chart)
    _, plain, asked = cut("<!-- slide: A -->", chart, exercise(1), answer)
    assert (text(plain.body), text(asked.answers[0].body)) == ("", "x = 1")
