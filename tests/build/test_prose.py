import pytest

from coursebook.build import claims, prose


def test_a_value_stays_text_but_for_its_statistical_symbols():
    text = "b = 2, t(78) = 3, p < .001, ΔR² = .07, group = *a*"
    expected = r"*b* = 2, *t*(78) = 3, *p* \< .001, Δ*R*² = .07, group = \*a\*"
    assert prose.as_markdown(text) == expected


def test_a_role_in_a_listing_is_only_quoted():
    text = "{eval}``a``\n```md\n{eval}`b`\n```\n`` {eval}`c` ``\n```{note}\n{eval}`d`\n```\n"
    assert [role[1] for role in prose.roles(text)] == ["a", "d"]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("One. It is {eval}`f'{x:.1f}'`, so it rises. Two.", "It is …, so it rises."),
        (
            "  figure:\n    caption: A plot. Here it rises.\n  image:\n    alt: Dots.",
            "Here it rises.",
        ),
        ("<!-- slide: With age it rises\n- A point.\n-->", "With age it rises"),
    ],
)
def test_a_claim_s_words_lead_to_their_sentence(text, sentence):
    (place,) = claims.places(text, "it rises")
    assert claims.sentence_at(text, place) == sentence
