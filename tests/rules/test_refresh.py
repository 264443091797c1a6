import pytest

from rules_support import HEATING, Checked, check, checker_of_files, cited

LCOH = "The median LCOH of DH is {} EUR/MWh."
FLIPPED = HEATING | {"choice": "HP", "lcoh_dh_median": 88.4, "dh_wins_fraction": 0.2, "hp_wins_fraction": 0.8}


def test_a_figure_that_was_right_is_stale():
    checked = check(HEATING | {"lcoh_dh_median": 79.8}, LCOH.format("75.2"), HEATING)
    assert checked.flagged == [("stale", "75.2")]
    assert checked.message == "lcoh_dh_median was 75.2, now 79.8"
    assert checked.refreshed == LCOH.format("79.8")
    assert checked.offered[1] == f"The median LCOH of DH is {cited('lcoh_dh_median', '79.8 EUR/MWh')}."


def test_over_several_reruns():
    second = HEATING | {"lcoh_dh_median": 77.0, "churn_rate": 0.041}
    third = HEATING | {"lcoh_dh_median": 79.8, "churn_rate": 0.055}
    checked = check(third, LCOH.format("75.2") + " The churn rate was 4.1%.", second, HEATING)
    assert checked.refreshed == LCOH.format("79.8") + " The churn rate was 5.5%."


@pytest.mark.parametrize(
    ("sentence", "old", "new", "change"),
    [
        ("Revenue was ${} million.", "48.2", "1,051.4", {"revenue_usd": 1051400000}),
        ("We have about {} active customers.", "12,500", "14,200", {"active_customers": 14163}),
        ("Die Churn Rate lag bei {} % und ist nicht gut.", "3,2", "4,6", {"churn_rate": 0.0456}),
        ("We made a net loss of ${}M.", "1.2", "1.9", {"net_result_usd": -1900000}),
        ("Revenue exceeded operating costs by ${} million.", "16.7", "18.5", {"revenue_usd": 50000000}),
        ("| Option | Median LCOH |\n|-|-|\n| DH | **{}** |\n| HP | 82.5 |", "75.2", "79.8", {"lcoh_dh_median": 79.8}),
    ],
)
def test_updates_keep_the_writers_format(sentence, old, new, change):
    assert check(HEATING | change, sentence.format(old), HEATING).refreshed == sentence.format(new)
    assert check(HEATING | change, sentence.format(new), HEATING).flagged == []


def test_values_that_trade_places():
    text = "The median LCOH of DH is {}. The median LCOH of HP is {}."
    swapped = HEATING | {"lcoh_dh_median": 82.5, "lcoh_hp_median": 75.2}
    assert check(swapped, text.format(75.2, 82.5), HEATING).refreshed == text.format(82.5, 75.2)


def test_a_stale_figure_that_matches_another_fact_by_chance_is_still_flagged():
    old = {"North": {"staff": 124, "sites": 7}, "South": {"staff": 131, "sites": 9}}
    new = {"North": {"staff": 150, "sites": 7}, "South": {"staff": 124, "sites": 9}}
    checked = check(new, "The region has 124 staff.", old)
    assert "North.staff was 124, now 150" in checked.message
    assert checked.refreshed == checked.text


def test_a_change_within_the_written_precision_is_none():
    checked = check(HEATING | {"lcoh_dh_median": 75.23}, LCOH.format("75.2"), HEATING)
    assert (checked.flagged, checked.verdicts) == ([], {"75.2": "supported"})


@pytest.mark.parametrize("earlier", [(), (HEATING,)])
def test_a_figure_that_never_was_right_is_not_updated(earlier):
    checked = check(HEATING | {"lcoh_dh_median": 79.8}, LCOH.format("61.3"), *earlier)
    assert (checked.flagged, checked.refreshed) == ([("contradiction", "61.3")], checked.text)


REVENUE = "Revenue was $48.2 million."


@pytest.mark.parametrize(
    ("text", "old", "change", "why"),
    [
        (
            REVENUE,
            {"period": "Q2 2025", "revenue_usd": 48213000},
            {"period": "Q3 2025", "revenue_usd": 5.1e7},
            "Q3 2025",
        ),
        (
            REVENUE,
            {"meta": {"year": 2025}, "revenue_usd": 48213000},
            {"meta": {"year": 2026}, "revenue_usd": 5.1e7},
            "2026",
        ),
        (
            f"It was {cited('revenue_usd', '$48.2 million')}.",
            {"as_of": "2025-06-30", "revenue_usd": 48213000},
            {"as_of": "2025-09-30", "revenue_usd": 5.1e7},
            "as_of has changed",
        ),
        (
            "The distance is 12.5 km.",
            {"distance": {"value": 12.5, "unit": "km"}},
            {"distance": {"value": 9.1, "unit": "miles"}},
            "unit has changed",
        ),
        (f"It is {cited('sales.0', '12.5')}.", {"sales": [12.5, 40.1]}, {"sales": [40.1, 12.5]}, "position"),
        ("We made a net loss of $1.2M.", HEATING, {"net_result_usd": 1200000}, "sign"),
        ("We have over 12,000 active customers.", HEATING, {"active_customers": 9400}, "hedged"),
        ("The median LCOH of the chosen option is 75.2.", HEATING, FLIPPED, "choice has changed"),
        ("Last year churn was 3.2%.", HEATING, {"churn_rate": 0.041}, "earlier time"),
        ("The target for churn is 3.2%.", HEATING, {"churn_rate": 0.041}, "a target"),
        ('"Churn was 3.2%", she said.', HEATING, {"churn_rate": 0.041}, "a quotation"),
        ("If churn stays at 3.2%, all is well.", HEATING, {"churn_rate": 0.041}, "a hypothetical"),
        ("Churn was 3.2%.", HEATING, {"churn_rate": 3.4}, "scale"),
        (REVENUE, HEATING, {"revenue_usd": 49.1}, "scale"),
        (REVENUE, HEATING | {"snapshot": "2025-06"}, {"snapshot": "2025-07", "revenue_usd": 5.1e7}, "snapshot"),
        (
            REVENUE,
            {"revenue_usd": 48213000, "previous_revenue_usd": 45100000},
            {"revenue_usd": 5.1e7, "previous_revenue_usd": 48213000},
            "moved to previous_revenue_usd",
        ),
        (f"# ST010\n\n{REVENUE}", HEATING | {"site_id": "ST010"}, {"site_id": "ST011", "revenue_usd": 5.1e7}, "ST011"),
        (
            "The top model reaches a score of 91.2.",
            {"Alpha": {"score": 91.2}, "Beta": {"score": 88.4}},
            {"Alpha": {"score": 90.2}, "Beta": {"score": 93.4}},
            "rank has changed",
        ),
    ],
)
def test_what_is_not_certain_is_stale_but_not_updated(text, old, change, why):
    checked = check(old | change, text, old)
    (finding,) = checked.findings
    assert finding.code == "stale"
    assert why in " ".join([finding.message, *(fix.title for fix in finding.fixes)])
    assert checked.refreshed == text


@pytest.mark.parametrize("text", ["Churn rose from 3.2% to 4.1%.", "| | Old | New |\n|-|-|-|\n| Churn | 3.2% | 4.1% |"])
def test_a_comparison_with_the_earlier_value_is_kept(text):
    assert check(HEATING | {"churn_rate": 0.041}, text, HEATING).refreshed == text


@pytest.mark.parametrize(
    ("sentence", "key"),
    [("The target for churn is {}%.", "churn_target"), ("Last year churn was {}%.", "churn_last_year")],
)
def test_a_target_or_an_earlier_value_that_the_data_holds_is_updated(sentence, key):
    old = {"churn_rate": 0.055, key: 0.032}
    assert check(old | {key: 0.029}, sentence.format(3.2), old).refreshed == sentence.format(2.9)


def test_the_time_of_the_run_is_no_period():
    old = {"run_date": "2025-07-01", "generated_at": "2025-07-01T10:00", "payback_year": 9, "revenue_usd": 48213000}
    new = {"run_date": "2025-07-02", "generated_at": "2025-07-02T09:00", "payback_year": 8, "revenue_usd": 51000000}
    assert check(new, REVENUE, old).refreshed == "Revenue was $51.0 million."


def test_a_calculation_is_as_certain_as_its_inputs():
    old, calculations = {"quarter": "Q2", "sales": 90.5, "costs": 60.1}, {"profit": "sales - costs"}
    for change, expected in [({}, "35.4"), ({"quarter": "Q3"}, "30.4")]:
        checked = check(old | {"sales": 95.5} | change, "Profit was 30.4.", old, calculations=calculations)
        assert checked.refreshed == f"Profit was {expected}."


@pytest.mark.parametrize("changed", ["North", "South"])
def test_a_figure_that_two_facts_could_explain(changed):
    old = {"North": {"staff": 124, "sites": 7}, "South": {"staff": 124, "sites": 9}}
    checked = check(old | {changed: old[changed] | {"staff": 131}}, "The region has 124 staff.", old)
    assert checked.findings
    assert checked.refreshed == checked.text


def test_a_new_quarter_does_not_rewrite_history():
    old = {"Q1": {"revenue_usd": 45100000}, "Q2": {"revenue_usd": 48213000}}
    checked = check(old | {"Q3": {"revenue_usd": 51000000}}, REVENUE, old)
    assert checked.result.status != "fail"
    assert checked.refreshed == REVENUE


def test_a_new_file_does_not_rewrite_history():
    second, third = {"q2.json": {"revenue_usd": 48213000}}, {"q3.json": {"revenue_usd": 51000000}}
    beside, instead = (
        Checked(checker_of_files(files), REVENUE, [checker_of_files(second)]) for files in (second | third, third)
    )
    assert beside.result.status != "fail"
    assert "it now comes from q3.json" in instead.message
    assert beside.refreshed == instead.refreshed == REVENUE


def test_a_fact_that_is_gone():
    checked = check({"staff": 40}, REVENUE, {"staff": 40, "revenue_usd": 48213000})
    assert checked.message == "revenue_usd was 48,213,000 USD; now the data has no revenue_usd"
    assert checked.refreshed == REVENUE


def test_words_that_became_false_stay_for_the_writer():
    text = "We recommend DH. The median LCOH of DH is {}. DH has a lower LCOH than HP. The decision is robust."
    checked = check(FLIPPED, check(FLIPPED, text.format(75.2), HEATING).refreshed, HEATING)
    assert checked.text == text.format(88.4)
    assert checked.flagged == [("contradiction", "DH"), ("contradiction", "lower")]
    assert checked.refreshed == checked.text


def test_cited_words_that_the_data_no_longer_holds():
    text = f"Our pick: {cited('choice', 'DH')}."
    assert check(HEATING, text).verdicts == {"DH": "supported"}
    assert check(FLIPPED, text, HEATING).message == "“DH” no longer holds: choice was DH, now HP"


def test_an_ignored_figure_is_not_updated():
    text = LCOH.format("75.2") + " <!-- tieout: ignore=stale -->"
    assert check(HEATING | {"lcoh_dh_median": 79.8}, text, HEATING).refreshed == text
