from coursebook.build import prose


def test_a_value_stays_text_but_for_its_statistical_symbols():
    text = "b = 2, t(78) = 3, p < .001, ΔR² = .07, group = *a*"
    expected = r"*b* = 2, *t*(78) = 3, *p* \< .001, Δ*R*² = .07, group = \*a\*"
    assert prose.as_markdown(text) == expected


def test_a_role_in_a_listing_is_only_quoted():
    text = "{eval}``a``\n```md\n{eval}`b`\n```\n`` {eval}`c` ``\n```{note}\n{eval}`d`\n```\n"
    assert [role[1] for role in prose.roles(text)] == ["a", "d"]
