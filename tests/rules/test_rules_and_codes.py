import pytest

from rules_support import HEATING, Checked, check, checker_of, checker_of_files, data_findings

BUDGET = {"capex_eur": 900, "budget_eur": 1000}
OVERSPENT = {"capex_eur": 1100, "budget_eur": 1000}
RULES = dict.fromkeys(["within budget", "v mezích rozpočtu", "splňuje limit*", "im Rahmen"], "capex_eur <= budget_eur")
NESTED = {
    "choice": "district_heating",
    "district_heating": {"feasible": True, "lcoh": {"median": 75.2, "p95": 99}, "co2": {"median": 118}},
    "heat_pumps": {"feasible": True, "lcoh": {"median": 82.5, "p95": 90}, "co2": {"median": 96}},
    "monte_carlo": {"dh_wins_fraction": 0.78, "hp_wins_fraction": 0.22},
}


def verdicts(text):
    checks = (check(data, text, rules=RULES) for data in (BUDGET, OVERSPENT))
    return [[claim.verdict for claim in checked.claims if not claim.figure] for checked in checks]


@pytest.mark.parametrize(
    "text",
    [
        "The project is within budget.",
        "Within budget, it opened in May.",
        "The planned works are within budget.",
        "It is not only on time but within budget.",
        "It was a within-budget project.",
        'The project is rated "within budget".',
        "Projekt je v mezích rozpočtu.",
        "Projekt podle nás splňuje limity a je hotov.",
    ],
)
def test_an_asserted_phrase(text):
    assert verdicts(text) == [["supported"], ["contradicted"]]


@pytest.mark.parametrize(
    "text",
    [
        "The project is not within budget.",
        "It didn't stay within budget.",
        "It is no longer within budget.",
        "It is neither on time nor within budget.",
        "Projekt není v mezích rozpočtu, a to je chyba.",
        "Projekt podle nás nesplňuje limit a je drahý.",
        "Das Projekt ist nicht im Rahmen.",
    ],
)
def test_a_denied_phrase(text):
    assert verdicts(text) == [["contradicted"], ["supported"]]


@pytest.mark.parametrize(
    "text",
    [
        "If the project is within budget, we go on.",
        "Is the project within budget?",
        "We aim to stay within budget.",
        "It should be within budget.",
        "We do not believe that the whole project is within budget.",
        "It is not on time or within budget.",
        "Within budget: no",
        "Projekt se podle nás neudržel v mezích rozpočtu.",
    ],
)
def test_a_phrase_that_is_neither(text):
    assert verdicts(text) == [["unverified"], ["unverified"]]


def test_a_rule_replaces_the_ordinary_claim_on_its_words():
    checked = check(HEATING, "The decision is robust.", rules={"robust": "dh_wins_fraction >= 90%"})
    assert checked.verdicts == {"robust": "contradicted"}
    assert checked.message == "“robust” needs dh_wins_fraction >= 90%, but dh_wins_fraction is 0.78"


def test_a_rule_that_cannot_be_decided_says_why():
    rules = {"on time": "delay_days <= 0", "lean": "capex_eur <", "cheap": "capex_eur"}
    checked = check(BUDGET, "It is on time.", rules=rules)
    assert (checked.flagged, checked.claims[0].reason) == ([], "the data has no delay_days")
    assert [found[:2] for found in data_findings(BUDGET, rules=rules)] == [
        ("info", "on time"),
        ("error", "lean"),
        ("info", "cheap"),
    ]


@pytest.mark.parametrize("data", [HEATING, NESTED], ids=["flat", "nested"])
@pytest.mark.parametrize(
    ("code", "holds"),
    [
        ("COST_DOMINANT_DH", True),
        ("COST_DOMINANT_HP", False),
        ("CO2_TIEBREAKER_HP", True),
        ("CO2_TIEBREAKER_DH", False),
        ("ROBUST_DECISION", True),
        ("SENSITIVE_DECISION", False),
        ("ONLY_DH_FEASIBLE", False),
        ("NONE_FEASIBLE", False),
    ],
)
def test_built_in_codes_in_the_data_and_in_prose(data, code, holds):
    checked = check(data | {"reason_codes": [code]}, f"The reason is {code}.\n\n- `{code}`\n")
    assert [claim.verdict for claim in checked.claims] == ["supported" if holds else "contradicted"] * 2
    found = [(finding.severity, finding.on.value) for finding in checked.checker.data_findings]
    assert found == ([] if holds else [("error", code)])


@pytest.mark.parametrize(
    "change",
    [
        {"hp_feasible": False, "reason_codes": ["ONLY_DH_FEASIBLE"]},
        {"hp_feasible": False, "dh_feasible": False, "choice": None, "reason_codes": "NONE_FEASIBLE"},
        {"dh_wins_fraction": 0.55, "reason_codes": "SENSITIVE_DECISION, COST_DOMINANT_DH"},
        {"dh_wins_fraction": 0.7, "reason_codes": {"ROBUST_DECISION": True, "NONE_FEASIBLE": False}},
    ],
)
def test_codes_that_hold(change):
    assert data_findings(HEATING | change) == []


def test_codes_work_for_any_options():
    costs = {"rail": 40, "light_truck": 35, "barge": 52}
    data = {"options": [{"name": name, "total_cost_eur": cost, "fuel_cost_eur": 9} for name, cost in costs.items()]}
    assert data_findings(data | {"reason_codes": ["COST_DOMINANT_LIGHT_TRUCK"]}) == []
    assert [found[0] for found in data_findings(data | {"reason_codes": ["COST_DOMINANT_RAIL"]})] == ["error"]


def test_an_unknown_code_or_a_missing_key_is_unverified_and_says_so():
    data = {"choice": "DH", "lcoh_dh": 75.2, "reason_codes": ["GUT_FEELING", "ROBUST_DECISION", "COST_DOMINANT_DH"]}
    found = data_findings(data)
    assert [severity for severity, _, _ in found] == ["info"] * 3
    assert "give it a meaning under [reason_codes]" in found[0][2]
    assert "no win share" in found[1][2]
    checked = check(data, "The reason is GUT_FEELING.")
    assert (checked.flagged, checked.verdicts) == ([], {"GUT_FEELING": "unverified"})


def test_the_config_adds_and_overrides_codes():
    codes = {"ROBUST_DECISION": "dh_wins_fraction >= 0.9", "PROFITABLE": "net_result_usd > 0", "BROKEN": "1 +"}
    data = HEATING | {"reason_codes": ["ROBUST_DECISION", "PROFITABLE"]}
    assert [key for _, key, _ in data_findings(data, reason_codes=codes)] == [
        "BROKEN",
        "reason_codes.0",
        "reason_codes.1",
    ]
    assert check(data, "We are PROFITABLE.", reason_codes=codes).flagged == [("contradiction", "PROFITABLE")]


def test_the_choice_must_be_feasible():
    assert data_findings(HEATING | {"dh_feasible": False}) == [
        ("error", "choice", "choice is DH, but dh_feasible is false")
    ]


FIRST = HEATING | {"reason_codes": ["COST_DOMINANT_DH"]}
SECOND = FIRST | {"lcoh_dh_median": 91.4}


@pytest.mark.parametrize(
    "make",
    [
        lambda: checker_of({"ST010": FIRST, "ST011": SECOND}),
        lambda: checker_of([{"id": "ST010"} | FIRST, {"id": "ST011"} | SECOND]),
        lambda: checker_of_files({"ST010.json": FIRST, "ST011.json": SECOND}),
    ],
    ids=["map", "list", "files"],
)
def test_each_of_several_decisions_is_checked_against_its_own_data(make):
    checker = make()
    (finding,) = checker.data_findings
    assert "ST011" in finding.on.key
    text = "ST010 has COST_DOMINANT_DH.\n\nOne has COST_DOMINANT_DH.\n\n# ST011\n\nIt has COST_DOMINANT_DH."
    assert [claim.verdict for claim in Checked(checker, text).claims] == ["supported", "unverified", "contradicted"]
