import pytest

from rules_support import HEATING, PAY_RISE, check, checker_of, checker_of_files, cited, data_findings


def test_a_calculation_is_a_fact_that_prose_can_state():
    calculations = {"annual_saving": "saving * 2", "saving": "lcoh_hp_median - lcoh_dh_median"}
    assert checker_of(HEATING, calculations=calculations).facts.get("annual_saving").value == 14.6
    checked = check(HEATING, "The annual saving is 15.9.", calculations=calculations)
    assert checked.flagged == [("contradiction", "15.9")]
    assert "Formula: saving * 2" in checked.message
    assert "The annual saving is 14.6 (7.3 × 2)." in checked.offered


@pytest.mark.parametrize(
    ("name", "formula", "written"),
    [
        ("profit", "revenue_usd - operating_costs_usd", "$16.7 million"),
        ("margin", "1 - operating_costs_usd / revenue_usd", "34.6%"),
        ("margin_pct", "100 * (revenue_usd - operating_costs_usd) / revenue_usd", "34.6%"),
        ("margin_pct", "(revenue_usd - operating_costs_usd) / revenue_usd", "34.6%"),
        ("payback_years", "revenue_usd / operating_costs_usd", "1.5 years"),
    ],
)
def test_a_calculation_has_the_unit_of_its_formula_or_name(name, formula, written):
    checked = check(HEATING, f"It is {cited(name, written)}.", calculations={name: formula})
    assert [claim.verdict for claim in checked.claims] == ["supported"]


def test_each_fault_is_on_its_own_entry_and_costs_the_others_nothing():
    calculations = {
        "a": "b + 1",
        "b": "a + 1",
        "c": "a * 2",
        "typo": "lcoh_dh_mediann * 2",
        "zero": "1 / (lcoh_dh_median - 75.2)",
        "open": "(1 + 2",
        "churn_rate": "1",
        "fine": "1 + 1",
    }
    found = {key: message for severity, key, message in data_findings(HEATING, calculations=calculations)}
    assert list(found) == list(calculations)[:-1]
    assert "a → b → a" in found["a"] or "b → a → b" in found["a"]
    assert "needs a, which could not be calculated" in found["c"]
    assert "did you mean lcoh_dh_median?" in found["typo"]
    assert "division by zero" in found["zero"]
    assert "closing bracket" in found["open"]
    assert "already has this key" in found["churn_rate"]
    assert checker_of(HEATING, calculations=calculations).facts.get("fine").value == 2


def test_a_long_chain_of_calculations():
    calculations = {f"s{n}": f"s{n - 1} + 1" for n in range(3000, 0, -1)} | {"s0": "0"}
    assert checker_of(HEATING, calculations=calculations).facts.get("s3000").value == 3000


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("11,500 * 5,000 CZK", 57500000),
        ("11 500 učitelů × 5 000 Kč", 57500000),
        ("11.500 x 5.000", 57500000),
        ("teachers (11,500) * 5,000 CZK (gross)", 57500000),
        ("cost = 11,500 * 5,000 CZK/month * 12 months = 690,000,000", 690000000),
        ("2.5% of 40 mil. CZK", 1000000),
        ("(1,200 + 300) * 1.21", 1815),
        ("teachers * raise_czk", 57500000),
        ("Teachers × raise czk / 2", 28750000),
        ("teachers * 4,996", 57500000),
    ],
)
def test_a_formula_is_checked_against_its_value(formula, value):
    def findings(cost):
        inputs = {"teachers": 11500, "raise_czk": 5000}
        return data_findings([{"id": "pay_rise", "cost_czk": cost, "formula": formula, "inputs": inputs}])

    assert findings(value) == []
    ((severity, key, message),) = findings(value * 3 // 2)
    assert (severity, key) == ("error", "pay_rise.cost_czk")
    assert f"but {formula} gives" in message


@pytest.mark.parametrize(
    ("field", "value", "formula"),
    [
        ("cost_mil_czk", 57.5, "11,500 * 5,000 CZK"),
        ("value", 57.5, "11,500 * 5,000"),
        ("share_pct", 25, "50 / 200"),
        ("cost_eur", 400000, "5 GWh * 80 EUR/MWh"),
        ("cost_czk", 690000000, "11,500 * 5,000 CZK/month"),
        ("cost_eur", 2300000, "11,500 * 5,000 CZK"),
        ("cost_czk", 300, "0.33 * 900"),
        ("cost_czk", 300, "expert estimate for 2025-2026"),
        ("cost_czk", 300, "2025-2026 estimate"),
        ("cost_czk", 300, "teachers * raise"),
        ("cost_czk", 300, "9 ^ 9 ^ 9"),
    ],
)
def test_a_formula_that_may_be_right_is_left_alone(field, value, formula):
    assert data_findings([{"id": "r", field: value, "formula": formula}]) == []


def test_a_slip_of_a_thousand_in_the_record_itself():
    ((_, _, message),) = data_findings([{"id": "r", "cost_czk": 57500000000, "formula": "11,500 * 5,000 CZK"}])
    assert message == "r.cost_czk is 57,500,000,000 CZK, but 11,500 * 5,000 CZK gives 57,500,000"


def test_a_message_shows_formula_assumptions_and_source():
    checked = check(PAY_RISE, f"The rise costs {cited('pay_rise', '57.5 billion CZK')}.")
    assert checked.message.endswith(
        "Formula: 11,500 teachers * 5,000 CZK. Assumes: Paid once. Source: School census, 2025."
    )


def test_the_working_is_written_as_the_document_writes_numbers():
    text = f"Příplatek bude podle nás stát {cited('pay_rise', '57,5 mld. Kč')}, a to je vše."
    fixed = check(PAY_RISE, text).offered[-1].replace("\xa0", " ")
    assert f"{cited('pay_rise', '57,5 mil. Kč')} (11 500 teachers × 5 000 CZK), a to" in fixed
    assert check(PAY_RISE, fixed).flagged == []


def test_linked_files_that_disagree():
    files = {"model.json": {"capex_eur": 500, "runs": 9}, "budget.json": {"capex_eur": 650, "staff": 4, "sites": 2}}
    (finding,) = checker_of_files(files).data_findings
    assert (finding.on.file, finding.facts[0].file) == ("budget.json", "model.json")
    assert finding.message == "capex_eur is 650 EUR here, but 500 EUR in model.json"


@pytest.mark.parametrize(
    ("formula", "declared", "right", "wrong"),
    [
        ("lcoh_hp_median - lcoh_dh_median", "EUR/MWh", "€7.3/MWh", "$7.3/MWh"),
        ("revenue_usd - operating_costs_usd", "million USD", "$16.7 million", "$16.7 billion"),
        ("operating_costs_usd / revenue_usd", "%", "65.4%", "0.65%"),
    ],
)
def test_configured_units_reach_calculations(formula, declared, right, wrong):
    settings = {"calculations": {"gap": formula}, "units": {"ga*": declared}}
    assert check(HEATING, f"It is {cited('gap', right)}.", **settings).flagged == []
    assert [code for code, _ in check(HEATING, f"It is {cited('gap', wrong)}.", **settings).flagged] == [
        "contradiction"
    ]
