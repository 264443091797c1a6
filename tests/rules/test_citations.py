import pytest

from rules_support import HEATING, PAY_RISE, Checked, check, checker_of, checker_of_files, cited
from tieout.checks import citations
from tieout.edits.replacing import apply_fixes
from tieout.language.spans import Span


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("lcoh_dh_median", "75.2 EUR/MWh", "82.5 EUR/MWh"),
        ("churn_rate", "3.2%", "4.1%"),
        ("revenue_usd", "$48.2 million", "$48.2 billion"),
        ("revenue_usd", "about $48 million", "about $41 million"),
        ("active_customers", "as many as 12,480 of them", "as many as 11,975 of them"),
        ("lcoh_hp_median - lcoh_dh_median", "7.3", "6.1"),
        ("lcoh_dh_median", "**75**.2", "**81**.4"),
    ],
)
def test_a_cited_figure_is_checked_and_mended_with_no_help_from_the_words(source, right, wrong):
    good, bad = (check(HEATING, f"We note {cited(source, figure)} here.") for figure in (right, wrong))
    assert (good.flagged, list(good.verdicts.values())) == ([], ["supported"])
    assert [code for code, _ in bad.flagged] == ["contradiction"]
    assert bad.refreshed == good.text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"sales": [5.5, 7.5]}, cited("sales.1", "6.5")),
        (HEATING, f"We made a profit of {cited('net_result_usd', '$0.7M')}."),
        ({"net_result_usd": 500000}, f"We made a loss of {cited('net_result_usd', '$1.2M')}."),
        ({"growth_pct": 2.5}, f"Sales fell by {cited('growth_pct', '3.1%')}."),
        (HEATING, f"We have {cited('active_customers', 'over 15,000')}."),
        ({"revenue": 48213}, f"It was {cited('revenue', '$45.1 million')}."),
        (HEATING, f"The median LCOH of heat pumps is {cited('lcoh_dh_median', '82.5')}."),
    ],
)
def test_a_wrong_cited_figure_is_not_mended_unseen_where_more_may_be_wrong(data, text):
    checked = check(data, text)
    assert checked.result.status == "fail"
    assert checked.refreshed == text


def test_digits_that_agree_under_an_unstated_scale_are_a_warning():
    checked = check(HEATING, f"It is {cited('lcoh_dh_median', '7.52 ct/kWh')}.")
    assert (checked.flagged, checked.offered) == ([("doubtful", "7.52 ct/kWh")], [])


def test_words_that_name_a_sibling():
    checked = check(HEATING, f"The median LCOH of HP is {cited('lcoh_dh_median', '75.2')}.")
    assert (checked.flagged, checked.verdicts) == ([("doubtful", "75.2")], {"75.2": "unverified"})
    assert checked.offered == [f"The median LCOH of HP is {cited('lcoh_hp_median', '82.5')}."]


def test_a_phrase_with_several_figures():
    phrase = "{} for 11,500 teachers"
    assert check(PAY_RISE, cited("pay_rise", phrase.format("57.5 million CZK"))).flagged == []
    checked = check(PAY_RISE, cited("pay_rise", phrase.format("61.0 million CZK")))
    assert checked.verdicts == {"61.0": "contradicted", "11,500": "supported"}


def test_the_innermost_citation_decides():
    text = cited("lcoh_hp_median", f"82.5 against {cited('lcoh_dh_median', '70.1')}")
    assert check(HEATING, text).refreshed == text.replace("70.1", "75.2")


def test_a_cited_year_is_a_figure():
    assert check({"start": 2027}, f"Work starts in {cited('start', '2026')}.").flagged == [("contradiction", "2026")]


def test_a_cited_fact_with_no_value():
    checked = check({"churn": None, "staff": 4}, f"It is {cited('churn', '3.2%')}.")
    assert (checked.flagged, checked.message) == ([("unsourced", "3.2")], "churn has no value")


@pytest.mark.parametrize(
    ("data", "wrong", "nearest"),
    [
        (HEATING, "lcoh_dh_medain", "lcoh_dh_median"),
        (PAY_RISE, "census_2024", "census_2025"),
        (PAY_RISE, "pay_raise", "pay_rise"),
        ({"North": {"Cost of sales": 75.2}}, "North.Cost of sale", "North.[Cost of sales]"),
    ],
)
def test_a_name_that_does_not_exist(data, wrong, nearest):
    checked = check(data, f"It is <cite source='{wrong}'>so</cite>.")
    assert checked.flagged == [("bad-citation", wrong)]
    assert checked.offered[0] == f"It is <cite source='{nearest}'>so</cite>."


def test_a_key_that_has_become_ambiguous():
    checker = checker_of_files({"q2.json": {"revenue": 48}, "q3.json": {"revenue": 52}})
    checked = Checked(checker, f"In Q2 it was {cited('revenue', '48')}.")
    assert "ambiguous" in checked.findings[0].message
    assert Checked(checker, apply_fixes(checked.text, checked.findings[0].fixes[:1])).verdicts == {"48": "supported"}


@pytest.mark.parametrize("label", ["Model calculation", "Eurostat", "Cost-Benefit", "https://example.org/a_b"])
def test_a_free_label_leaves_its_figure_to_ordinary_checking(label):
    checked = check(HEATING, f"The median LCOH of DH is {cited(label, '82.5')}.")
    assert checked.flagged == [("contradiction", "82.5")]
    assert checked.refreshed == checked.text


def test_a_source_vouches_for_what_the_data_takes_from_it():
    assert check(PAY_RISE, f"We count {cited('School census', '11,500')}.").verdicts == {"11,500": "supported"}
    invented = check(PAY_RISE, f"We met {cited('census_2025', '847')} mayors.")
    assert invented.claims[0].reason == check(PAY_RISE, "We met 847 mayors.").claims[0].reason
    outside = check(PAY_RISE, f"We met {cited('survey_2024', '847')} mayors.")
    assert (outside.flagged, outside.verdicts) == ([], {"847": "unverified"})
    assert "Parent survey, 2024" in outside.claims[0].reason


@pytest.mark.parametrize("name", ["report.md", "report.tex", "report.html", "report.txt"])
@pytest.mark.parametrize("style", ["tag", "footnote", "comment"])
def test_the_cited_fix_comes_second_and_clears_the_finding(name, style):
    checked = check(HEATING, "The median LCOH of DH is 82.5 EUR/MWh.", name=name, citation_style=style)
    plain, with_citation, *_ = checked.offered
    assert plain == "The median LCOH of DH is 75.2 EUR/MWh."
    fixed = check(HEATING, with_citation, name=name)
    assert (fixed.flagged, [claim.cited for claim in fixed.claims]) == ([], ["lcoh_dh_median"])


def test_the_plain_style_offers_no_citation():
    offered = check(HEATING, "The median LCOH of DH is 82.5.", citation_style="plain").offered
    assert offered == ["The median LCOH of DH is 75.2.", "The median LCOH of HP is 82.5."]


def test_a_fix_keeps_the_spelling_of_latex():
    checked = check(HEATING, r"Die Churn Rate lag bei 4{,}1\,\% und ist nicht gut.", name="report.tex")
    assert checked.offered[0] == r"Die Churn Rate lag bei 3{,}2\,\% und ist nicht gut."


def test_an_unsourced_figure_is_offered_the_nearest_facts_with_citations():
    checked = check(HEATING, "We signed 847 resellers.")
    with_citations = [text for text in checked.offered if "<cite" in text]
    assert with_citations
    assert all(check(HEATING, text).claims[0].cited for text in with_citations)


def test_citing_pinning_and_inserting():
    checked = check(HEATING, "Revenue was $48.2 million. Churn: ")
    offers, facts, document, (claim,) = checked.checker.offers, checked.checker.facts, checked.document, checked.claims
    end = Span(len(checked.text), len(checked.text))
    fixes = [
        offers.cite(document, claim),
        offers.pin(document, claim, facts.get("operating_costs_usd")),
        offers.insert(document, end, facts.get("churn_rate")),
    ]
    assert [fix.text for fix in fixes] == [
        cited("revenue_usd", "$48.2 million"),
        cited("operating_costs_usd", "$31.5 million"),
        cited("churn_rate", "3.2%"),
    ]


def test_a_fault_in_one_citation_costs_nothing_else(monkeypatch):
    def fail(*_):
        raise RuntimeError("no")

    monkeypatch.setattr(citations, "_known_slip", fail)
    text = f"It is {cited('lcoh_dh_median', '70.1')}. And {cited('churn_rate', '3.2%')}."
    checked = Checked(checker_of(HEATING), text)
    assert checked.flagged == [("unchecked", "70.1")]
    assert checked.verdicts["3.2"] == "supported"
