from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_support import checker_of
from tieout.claims.evaluator import EvaluationError, evaluate
from tieout.claims.expressions import PRECEDENCE, Binary, Call, Constant, Ref, show
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.claims.record_formulas import read_record_formula
from tieout.edits.figures import write_exact

FACTS = checker_of(
    {
        "a": 6,
        "b": 0.1,
        "ok": True,
        "choice": "DH",
        "margin_pct": 40,
        "churn_rate": 0.032,
        "revenue_eur": 2000000,
        "capex_meur": 1.5,
        "Cost of sales": 7,
        "regions": {"North": {"staff": 3}, "South": {"staff": 5}},
    }
).facts
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def value_of(formula):
    return evaluate(parse_formula(formula, FACTS.keys), FACTS.get).value


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3 - 4 / 2", "5"),
        ("b + 0.2", "0.3"),
        ("2 ^ 3 ^ 2", "512"),
        ("-2 ** 2", "-4"),
        ("2*-a", "-12"),
        ("a × 2 − 1_000", "-988"),
        ("sum(a, 1, 2) + mean(1, 2) + min(a, 3) + MAX(a, 3) + abs(-1)", "20.5"),
        ("[Cost of sales] - regions.North.staff", "4"),
        ("sum(regions.*.staff)", "8"),
        ("revenue_eur * 5%", "100000"),
        ("revenue_eur * margin_pct", "800000"),
        ("revenue_eur * margin_pct / 100", "800000"),
        ("revenue_eur * (1 + margin_pct / 100)", "2800000"),
        ("revenue_eur - capex_meur", "500000"),
        ("revenue_eur - capex_meur * 1e6", "500000"),
    ],
)
def test_arithmetic_is_exact(formula, value):
    assert value_of(formula) == Decimal(value)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("a >= 6 and not a > 6", True),
        ("ok or a < 0 and a < 0", True),
        ("not ok or a != 6", False),
        ("5 < a <= 6", True),
        ("5 < a < 6", False),
        ("choice == 'dh' and ok = true", True),
        ("churn_rate < 5%", True),
        ("margin_pct < 50%", True),
        ("50% < margin_pct", False),
        ("capex_meur > revenue_eur", False),
        ("capex_meur / revenue_eur > margin_pct", True),
    ],
)
def test_conditions(formula, truth):
    assert value_of(formula) is truth


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "ends where a key or a number should follow"),
        ("a * (b", "closing bracket"),
        ("a b", "expected an operator at character 3"),
        ("11,500 * 2", "no commas"),
        ("open('x')", "open is no function"),
        ("abs(a, b)", "one value"),
        ("sum(towns.*.staff)", "no key matches"),
        ("(regions.North.staff + regions.*.staff)", "inside sum"),
        ("1e999999999999999999999", "beyond the limit"),
        ("9" * 500, "beyond the limit"),
        ("(" * 4000 + "a" + ")" * 4000, "nested more than 100"),
        ("-" * 4000 + "a", "nested more than 100"),
        ("+".join("a" * 4000), "use sum"),
        ("1<(" * 40 + "a" + ")<2" * 40, "join these"),
        ("a" * 10_001, "the limit is 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_formula_that_cannot_be_read_says_why(formula, cause):
    with pytest.raises(FormulaError, match=cause):
        value_of(formula)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("a / (b - 0.1)", "division by zero"),
        ("9 ^ 9 ^ 9", "exponent"),
        ("(9 ^ 999) ^ 999", "above the limit"),
        ("0 ^ -1", "above the limit"),
        ("(-8) ^ 0.5", "no value"),
        ("choice + 1", "not a number"),
        ("a and ok", "neither true nor false"),
    ],
)
def test_a_formula_that_has_no_value_says_why(formula, cause):
    with pytest.raises(EvaluationError, match=cause):
        value_of(formula)


PIECES = [*"ab()+-*/^<>=,.%#[]'\" 0159e", "sum(", "not ", " and ", "ok", "margin_pct", "1e99", "^999", "regions.*", "٣"]


@seeded
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_a_value_or_a_clear_error(text):
    expressions = [reading.expression for reading in read_record_formula(text, {"a": "a"}.get)]
    try:
        expressions.append(parse_formula(text, FACTS.keys))
    except FormulaError as error:
        assert 0 <= error.offset <= len(text)
    for expression in expressions:
        try:
            assert len(write_exact(evaluate(expression, FACTS.get))) < 1000
        except EvaluationError as error:
            assert str(error)


EXPRESSIONS = st.recursive(
    st.sampled_from([Ref("a"), Ref("q2.json#[x y].2025"), *map(Constant, (Decimal("-1.5"), Decimal(2), True, "DH"))]),
    lambda inner: (
        st.builds(Binary, st.sampled_from(list(PRECEDENCE)), inner, inner)
        | st.builds(Call, st.sampled_from(["not", "abs"]), st.tuples(inner))
        | st.builds(Call, st.just("sum"), st.tuples(inner, inner))
    ),
    max_leaves=10,
)


@seeded
@given(EXPRESSIONS)
def test_what_is_shown_reads_back_the_same(expression):
    assert parse_formula(show(expression)) == expression
