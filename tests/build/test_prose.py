from coursebook.build import prose


def test_a_value_stays_text_but_for_its_statistical_symbols():
    text = "b = 2, t(78) = 3, p < .001, ΔR² = .07, group = *a*"
    expected = r"*b* = 2, *t*(78) = 3, *p* \< .001, Δ*R*² = .07, group = \*a\*"
    assert prose.as_markdown(text) == expected
