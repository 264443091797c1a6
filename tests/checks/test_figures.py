import pytest

from checks_support import KPIS, expect


@pytest.mark.parametrize(
    "sentence",
    [
        "DH costs ⟦82.5→75.2⟧ EUR/MWh and HP ⟦75.2→82.5⟧.",
        "DH costs ⟦75.2⟧ EUR/MWh and HP ⟦95.0→82.5⟧.",
        "DH costs ⟦82.5→75.2⟧ EUR/MWh and HP ⟦82.5⟧.",
        "District heating comes to ⟦82.5→75.2⟧ EUR/MWh.",
        "The LCOH of DH is ⟦75.9→75.2⟧ EUR/MWh.",
        "The LCOH of DH is about ⟦75⟧ EUR/MWh.",
        "Churn was ⟦61.4→3.2⟧%.",
        "We have ⟦1,375→12,480⟧ active customers.",
        "We have ⟦12,500⟧ active customers.",
        "We have more than ⟦12,000⟧ active customers.",
        "Operating costs were $⟦31.5 billion→31.5 million⟧.",
        "Revenue was ⟦€48.2→$48.2⟧ million.",
        "We signed ⟦847?⟧ resellers.",
        "Churn was ⟦3.2⟧% and gross margin was ⟦3.2→61.4⟧%.",
        "📈 Churn ⟦9→3⟧%",
        "Revenue came to\n$**⟦48.2⟧** million.",
    ],
)
def test_a_figure_is_compared_with_the_fact_that_its_words_name(sentence):
    expect(KPIS, sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The net result was − $⟦1.2⟧M.",
        "Net result: ($⟦1.2⟧M)",
        "Revenue ($⟦48.2⟧M) held up.",
        "We made a net loss of $⟦1.2⟧M.",
        "Churn was ⟦3.2⟧%-a record low.",
        "⟦12\u202f480⟧ active customers in 2025–26",
        "Churn lag bei ⟦3,2⟧ %.",
    ],
)
def test_spellings_of_a_right_figure(sentence):
    assert len(expect(KPIS, sentence).claims) == 1


@pytest.mark.parametrize(
    "sentence",
    [
        "Phase 1 starts in May.",
        "CO2, P95, Q3, ISO 9001, section 4.3, v2.1, 30-day, 95% CI, https://example.com/2024/847",
        "Residents like the idea of district heating.",
        "We met on 12 March 2026 at 10:30, for two reasons.",
    ],
)
def test_names_and_opinions_make_no_claim(sentence):
    assert not expect(KPIS, sentence).claims


def test_the_message_says_whose_value_was_written():
    checked = expect(KPIS, "The LCOH of DH is ⟦82.5→75.2⟧ EUR/MWh.")
    assert checked.message == "82.5 is lcoh_hp_median; lcoh_dh_median is 75.2"


def test_a_power_of_ten_under_no_stated_unit_is_a_warning_with_no_replacement():
    checked = expect(KPIS, "The LCOH of DH is ⟦7.52?⟧ ct/kWh.")
    assert all("7.52" in text for text in checked.offered)


def test_a_negative_result_written_as_a_positive_one_is_not_verified():
    assert "negative" in expect(KPIS, "The net result was $⟦1.2?⟧M.").message


def test_a_difference_shows_its_subtraction():
    checked = expect(KPIS, "Revenue ⟦exceeded⟧ operating costs by $⟦16.7⟧ million.")
    assert "revenue_usd - operating_costs_usd = 48,213,000 - 31,540,000" in checked.claims[-1].reason


@pytest.mark.parametrize(
    ("sentence", "reading"),
    [
        ("If churn rose to ⟦5?⟧%, we would rethink pricing.", "a hypothetical"),
        ("Our target for churn is ⟦2.5?⟧%.", "a target"),
        ("We expect revenue of $⟦55.0?⟧ million.", "a forecast"),
        ("Was churn ⟦4.1?⟧%?", "a question"),
    ],
)
def test_what_is_not_asserted_is_unsourced(sentence, reading):
    (finding,) = expect(KPIS, sentence).findings
    assert finding.code == "unsourced"
    assert reading in finding.message


def test_a_part_of_a_total_is_not_the_total():
    expect(KPIS, "Revenue was $⟦48.2⟧ million, including $⟦3.1?⟧ million of licence revenue.")


YEARS = """\
region,year,revenue_eur,margin_pct
North,2024,812400,11.4
North,2025,934100,13.9
South,2024,655300,9.8
South,2025,601700,8.1
"""


@pytest.mark.parametrize(
    "text",
    [
        "## South\n\nRevenue was €⟦934,100→601,700⟧ in 2025.",
        "In 2025 the North and the South had revenue of €⟦934,100⟧ and €⟦610,700→601,700⟧ respectively.",
        "Revenue in the North ⟦rose⟧ from €⟦812,400⟧ to €⟦943,100→934,100⟧.",
        "Revenue in the North rose ⟦15.0⟧% to €⟦934,100⟧ in 2025.",
        "The North's margin rose by ⟦2.5⟧ percentage points, or ⟦250⟧ basis points.",
        "Total revenue in 2025 was €⟦1.54⟧ million.",
        "| Region | Revenue 2025 (€k) |\n|---|---|\n| North | ⟦934⟧ |\n| South | ⟦655→602⟧ |\n",
    ],
)
def test_context_and_derivations(text):
    expect(YEARS, text)


def test_a_change_on_the_wrong_base_is_named():
    checked = expect(YEARS, "Revenue in the North rose from €⟦812,400⟧ to €⟦934,100⟧, an increase of ⟦13.0→15.0⟧%.")
    assert "wrong base" in checked.message


def test_per_cent_for_points_is_named():
    assert "percentage points" in expect(YEARS, "The North's margin rose by ⟦2.5?⟧% to ⟦13.9⟧% in 2025.").message


def test_units_convert_and_a_wrong_one_is_named():
    data = {"heat_demand_mwh": 3842.6, "waiting_time_days": 19, "rent_eur_per_month": 1450}
    expect(data, "Heat demand is ⟦3.8⟧ GWh. Rent is €⟦17,400⟧ a year.")
    expect(data, "The waiting time is ⟦19 weeks→19 days⟧.")
    assert "EUR/month" in expect(data, "Rent is €⟦1,450→17,400⟧ per year.").message


def test_own_terms_name_a_part_of_a_key():
    expect(KPIS, "The LCOH of the green loop is ⟦82.5→75.2⟧ EUR/MWh.", terms={"dh": ["the green loop"]})


@pytest.mark.parametrize(
    "sentence",
    [
        "Der Umsatz betrug ⟦48,2⟧ Mio. USD.",
        "Der Umsatz lag bei ⟦84,2→48,2⟧ Mio. USD.",
        "Wir haben ⟦12.480⟧ aktive Kunden.",
        "Tržby dosáhly ⟦48,2⟧ mil. USD, což je v pořádku.",
        "Tržby jsou ⟦48,2 mld→48,2 mil⟧. USD a to je vše.",
    ],
)
def test_german_and_czech_over_english_keys(sentence):
    expect(KPIS, sentence)


def test_another_language_gets_no_contradiction():
    checked = expect(KPIS, "Le churn est de ⟦3,2⟧ % et la marge est de ⟦16,4?⟧ % pour les clients.")
    assert checked.result.language == "other"


def test_a_long_array_does_not_source_every_figure():
    expect({"revenue_usd": 48213000, "samples": list(range(5000))}, "We signed ⟦847?⟧ resellers.")


def test_a_wrong_scale_word_is_found_where_the_words_only_hint_at_the_fact():
    expect(KPIS, "Despite a slow spring in the northern branches, takings reached $⟦48.2 billion→48.2 million⟧.")


def test_an_average_over_rows():
    expect(YEARS, "Average revenue per region was €⟦767,900⟧ in 2025.")


SITES = {"Alder": "North", "Birch": "North", "Cedar": "South", "Damson": "South"}
BY_AREA = {area: {} for area in SITES.values()}
for row, (site, area) in enumerate(SITES.items()):
    BY_AREA[area][site] = {
        str(year): {"orders": 1003 + 211 * row + 37 * step, "waste": 5009 + 97 * row + 53 * step}
        for step, year in enumerate(range(2021, 2026))
    }


def test_a_site_implies_the_area_that_holds_it():
    expect(BY_AREA, "Once the books were closed, orders at Birch in 2022 came to ⟦1,215→1,251⟧.")


def test_a_site_and_year_carry_over_from_the_sentence_before():
    expect(BY_AREA, "Birch had a busy 2022. The team kept to its plan, and its orders stood at ⟦1,251⟧.")
