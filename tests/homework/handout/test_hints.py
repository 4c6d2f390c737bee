from coursebook.homework import Choice, Number, Question
from coursebook.homework.handout import handouts


def test_hints_speak_of_form_and_mistakes_but_hold_no_answer(capsys):
    key = Question(1, v=Number(1234.5, {"That is the SD.": 35.1}), big=Choice("no")).key
    source, variables = handouts.hints_file([key]), {}
    assert "1234" not in source and "35.1" not in source
    for code in (
        source,
        "check('v'); v = 35.1; big = 'maybe'; check('v', 'big'); v = 1, 2; check('v')",
    ):
        exec(code, variables)
    assert capsys.readouterr().out.splitlines() == [
        "v: not answered yet.",
        "v: That is the SD.",
        "big: should be one of 'yes', 'no'.",
        "v: should be one number, but it is (1, 2)",
    ]


def test_a_hint_cannot_be_used_to_confirm_another_answer():
    key = Question(1, fitted=Number(0.41), held_out=Number(0.3, {"That is in-sample.": 0.41})).key
    exec(handouts.hints_file([key]), hints := {})
    assert "in-sample" in hints["advice"]("held_out", {"held_out": 0.41, "fitted": 0.41})
    assert "in-sample" in hints["advice"]("held_out", {"held_out": 0.9, "fitted": 0.9})
    assert "in-sample" not in hints["advice"]("held_out", {"held_out": 0.41})
