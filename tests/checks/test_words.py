import pytest

from checks_support import DECISION, KPIS, expect
from rules_support import check

FLAT = DECISION | {"co2_dh_median": 45.3, "co2_hp_median": 52.1}
NESTED = {
    "choice": "DH",
    "district_heating": {"feasible": True, "lcoh": {"median": 75.2}, "co2": {"median": 45.3}},
    "heat_pumps": {"feasible": True, "lcoh": {"median": 82.5}, "co2": {"median": 52.1}},
    "monte_carlo": {"dh_wins_fraction": 0.78, "hp_wins_fraction": 0.22},
}
RATIONALE = (
    "We recommend ⟦District Heating⟧ (DH). At an LCOH of ⟦75.2⟧ EUR/MWh against ⟦82.5⟧ for HP, it is ⟦cheaper⟧. "
    "DH wins ⟦78⟧% of Monte Carlo scenarios, a ⟦robust⟧ decision."
)
WITH_CODES = {
    "cluster_id": "ST010",
    "choice": "DH",
    "reason_codes": ["COST_DOMINANT_DH", "ROBUST_DECISION"],
    "metrics_used": {"lcoh_dh_median": 75.2, "lcoh_hp_median": 82.5, "dh_wins_fraction": 0.78},
}


@pytest.mark.parametrize("data", [KPIS, FLAT, NESTED, WITH_CODES])
def test_a_right_rationale_passes(data):
    checked = expect(data, RATIONALE)
    assert checked.result.status == "pass"
    assert set(checked.verdicts.values()) == {"supported"}


@pytest.mark.parametrize("data", [KPIS, FLAT, NESTED])
@pytest.mark.parametrize(
    "sentence",
    [
        "Heat pumps come ⟦cheaper→dearer⟧ than district heating.",
        "District heating is ⟦cheaper⟧ than heat pumps.",
        "Heat pumps are not the ⟦cheaper⟧ option.",
        "District heating is not ⟦cheaper→⟧ than heat pumps.",
        "District heating is ⟦more expensive→cheaper⟧ than heat pumps.",
        "Heat pumps cost ⟦less→more⟧.",
        "The decision is ⟦not robust→robust⟧.",
        "The decision is ⟦robust⟧.",
        "We recommend ⟦heat pumps→DH⟧.",
        "⟦Heat pumps→⟧ are recommended.",
        "We recommend ⟦district heating⟧ over heat pumps.",
        "We do not recommend ⟦heat pumps⟧.",
        "Both options are ⟦feasible⟧.",
        "Only district heating is ⟦feasible→⟧.",
        "Neither option is ⟦feasible→⟧.",
        "Heat pumps are ⟦not feasible→⟧.",
        "District heating and heat pumps are ⟦feasible⟧.",
    ],
)
def test_decision_claims(data, sentence):
    expect(data, sentence)


@pytest.mark.parametrize("data", [FLAT, NESTED])
def test_a_comparison_takes_its_metric_from_the_words(data):
    expect(data, "District heating has ⟦lower⟧ emissions than heat pumps.")
    expect(data, "Heat pumps have ⟦lower→higher⟧ CO2 emissions than district heating.")


def test_only_one_option_is_feasible():
    data = FLAT | {"hp_feasible": False}
    expect(data, "Only district heating is ⟦feasible⟧. Heat pumps are ⟦infeasible⟧. Both options are ⟦feasible→⟧.")


def test_the_threshold_of_robustness_comes_from_the_data_or_the_config():
    expect(FLAT | {"robust_threshold": 0.8}, "The decision is ⟦robust→not robust⟧.")
    expect(FLAT, "The decision is ⟦robust→⟧.", robust_threshold=0.9)


def test_robust_growth_is_not_the_robustness_of_the_decision():
    assert "supported" not in expect(KPIS, "Revenue growth was robust.").verdicts.values()


def test_any_options_and_metrics():
    data = {
        "selected": "rail",
        "options": {"rail": {"cost_eur": 1026, "feasible": True}, "barge": {"cost_eur": 880, "feasible": False}},
    }
    expect(data, "We recommend ⟦rail⟧. The barge is ⟦not feasible⟧. Rail is ⟦cheaper→⟧ than the barge.")
    expect(data, "We recommend the ⟦barge→rail⟧.")


SITES = """\
site,output_2024,output_2025,defect_rate,status
Alder,812,934,0.021,open
Birch,655,601,0.034,closed
Cedar,420,455,0.012,open
"""


@pytest.mark.parametrize(
    "sentence",
    [
        "Output at Birch ⟦rose→fell⟧ in 2025.",
        "Output at Alder ⟦increased⟧ in 2025.",
        "Alder had the ⟦highest⟧ output in 2025.",
        "Alder had the ⟦second-lowest⟧ defect rate.",
        "Birch had the ⟦lowest→⟧ defect rate.",
        "Cedar has a ⟦better⟧ defect rate than Birch.",
        "Birch is ⟦closed⟧.",
    ],
)
def test_direction_rank_polarity_and_status(sentence):
    expect(SITES, sentence)


def test_thresholds():
    data = {"availability_pct": 99.93, "availability_target_pct": 99.95, "p_value": 0.21}
    expect(data, "Availability was ⟦above→below⟧ target.")
    expect(data, "The difference is ⟦significant→not significant⟧ (p = ⟦0.21⟧).")


def test_a_hypothetical_comparison_is_no_claim():
    assert not expect(KPIS, "If heat pumps were cheaper than district heating, we would recommend heat pumps.").claims


def test_the_name_is_the_error_where_all_its_figures_belong_to_another():
    expect(SITES, "⟦Birch→Alder⟧ had an output of 934 in 2025 and a defect rate of 2.1%.")


def test_one_such_figure_offers_the_other_name_too():
    checked = expect(SITES, "Birch had an output of ⟦934→601⟧ in 2025.")
    assert "Alder had an output of 934 in 2025." in checked.offered


def test_a_claim_that_fails_only_by_a_guess_at_which_way_is_better_is_no_error():
    checked = check({"alder": {"zeta": 41}, "birch": {"zeta": 57}}, "Alder has a better zeta than Birch.")
    assert checked.flagged == [("doubtful", "better")]


def test_a_second_claim_shares_its_subject():
    expect(FLAT, "District heating is ⟦cheaper⟧ and has ⟦higher→lower⟧ emissions.")


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        ({"curlew_pairs": 29, "redshank_pairs": 37}, "Curlew pairs are outnumbered by redshank pairs."),
        ({"leistung_mw": 6.8, "kapazitaet_mw": 8}, "Die Leistung überschreitet die Kapazität nicht."),
        ({"march": {"open_rate": 0.46}, "april": {"open_rate": 0.41}}, "March had the best open rate."),
        ({"no_shows": 287, "no_shows_last_year": 364}, "No-shows are down."),
        ({"soup_temperature": 68, "hot_min": 63}, "The soup temperature was above the required 63."),
    ],
)
def test_what_only_seems_to_say_the_opposite_is_no_error(data, sentence):
    assert check(data, sentence).result.status != "fail"
