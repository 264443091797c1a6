import json

import pytest

from facts_support import facts, load, refusal, values
from tieout.facts.model import Source, Working

ROWS = [{"site": "North", "revenue": 1.5}, {"site": "South", "revenue": 2}]


def read(data):
    return facts("a.json", json.dumps(data))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"dh": {"lcoh": 75.20, "ok": false, "gap": NaN}}'),
        ("a.json", '{"dh": {"lcoh": "75.20", "ok": "no", "gap": null}}'),
        ("a.yaml", "base: &base\n  {}\ndh:\n  <<: *base\n  lcoh: 75.20\n  ok: no\n  gap: .nan\n"),
        ("a.toml", "[dh]\nlcoh = 75.20\nok = false\ngap = -inf\n"),
    ],
)
def test_formats_agree(name, text):
    assert values(name, text) == {"dh.lcoh": 75.2, "dh.ok": False, "dh.gap": None}
    assert facts(name, text).get("dh.lcoh").decimals == 2


def test_yaml_keeps_what_was_written():
    assert values("a.yaml", "no: 010\n2025: 1_000\nat: 12:30\n") == {"no": 10, "[2025]": 1000, "at": "12:30"}


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        {"North": {"revenue": 1.5}, "South": {"revenue": 2}},
        {"0": ROWS[0], "1": ROWS[1]},
        {"site": {"0": "North", "1": "South"}, "revenue": {"0": 1.5, "1": 2}},
        {"site": ["North", "South"], "revenue": [1.5, 2]},
        {"columns": ["site", "revenue"], "index": [0, 1], "data": [["North", 1.5], ["South", 2]]},
        {"columns": ["revenue"], "index": ["North", "South"], "data": [[1.5], [2]]},
        {"schema": {"fields": []}, "data": [{"index": 0, **ROWS[0]}, {"index": 1, **ROWS[1]}]},
        [["site", "revenue"], ["North", 1.5], ["South", 2]],
        [{"site": row["site"], "metric": "revenue", "value": row["revenue"]} for row in ROWS],
    ],
)
def test_orientations_of_one_table(data):
    found, text = read(data), json.dumps(data)
    assert {fact.key: fact.value for fact in found.facts} == {"North.revenue": 1.5, "South.revenue": 2}
    place = found.place(found.get("North.revenue"))
    assert text[place.column - 1 : place.end_column - 1] == "1.5"


def test_labelled_pairs():
    assert values("a.json", '{"top": [["North", 3], ["South", 4]]}') == {"top.North": 3, "top.South": 4}


def test_a_run_is_described_by_its_settings():
    runs = [{"config": {"model": model}, "scores": {"f1": 0.5}} for model in ("small", "large")]
    assert read(runs).get("1.scores.f1").notes == ("large",)


def test_json_lines():
    assert values("a.jsonl", "\n\n".join(map(json.dumps, ROWS))) == {"North.revenue": 1.5, "South.revenue": 2}


def test_a_value_object():
    (fact,) = read({"results": {"mass": {"value": 3, "unit": "kg", "label": "Dry mass"}}}).facts
    assert (fact.key, fact.labels, fact.notes) == ("results.mass", ("mass",), ("Dry mass",))
    assert (fact.unit.symbol, fact.address) == ("kg", ("results", "mass", "value"))


def test_units_stated_elsewhere():
    found = read({"meta": {"currency": "EUR"}, "units": {"load": "kW"}, "sales": 1, "up_pct": 2, "load": 3})
    assert [found.get(key).unit.symbol for key in ("sales", "up_pct", "load")] == ["EUR", "%", "kW"]


def test_lists_are_positional():
    found = read({"reason_codes": ["A", "B"], "losses": [0.5]})
    assert [(fact.key, fact.labels, fact.positional) for fact in found.facts] == [
        ("reason_codes.0", ("reason_codes",), True),
        ("reason_codes.1", ("reason_codes",), True),
        ("losses.0", ("losses",), True),
    ]


def test_a_calculation_record():
    record = {
        "id": "pay_rise",
        "year": 2026,
        "cost_czk": 57500000,
        "formula": "11,500 teachers * 5,000 CZK",
        "assumptions": ["Uptake is 90% in 2026"],
        "source_ids": ["census"],
    }
    found = read({"calculations": [record], "sources": [{"id": "census", "title": "School census", "year": 2024}]})
    result = found.get("pay_rise")
    assert result.value == 57500000
    assert result.working == Working(record["formula"], (), ("Uptake is 90% in 2026",), ("census",))
    numbers = {fact.value: fact for fact in found.facts if isinstance(fact.value, float)}
    assert set(numbers) == {57500000, 11500, 5000, 90}
    assert numbers[11500].labels[-1] == "teachers" and not numbers[11500].unit.currency
    assert (numbers[5000].unit.currency, numbers[90].unit.dimension) == ("CZK", "percent")
    assert found.sources == {"census": Source("census", "School census", "2024")}


def test_inputs_are_facts():
    found = read({"cost": {"value": 6, "formula_used": "staff * 3", "inputs_used": {"staff": 2}}})
    assert found.get("cost").working.inputs == ("cost.inputs_used.staff",)
    assert found.get("cost.inputs_used.staff").labels == ("cost", "staff")


def test_sources_of_energy_are_no_registry():
    data = load("a.json", json.dumps({"sources": {"wind": {"share": 0.4}}}))
    assert (list(data.by_key), data.sources) == (["sources.wind.share"], {})


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("a.json", b'{"a": 1,\n"b": 2,\n}', 3, "comma"),
        ("a.json", b'{"a": 1,\n"b": ', 2, "ends too early"),
        ("a.json", b'{"x": {"a": 1,\n"a": 2}}', 2, '"a" is given twice'),
        ("a.json", b"7", 1, "no named values"),
        ("a.json", b" \n", 1, "empty"),
        ("a.jsonl", b'{"a": 1}\n{oops}\n', 2, "not valid JSON"),
        ("a.yaml", b"a:\n\tb: 1\n", 2, "tab"),
        ("a.yaml", b"a: 1\na: 2\n", 2, '"a" is given twice'),
        ("a.yaml", b"a: &a [*a]\n", 1, "alias"),
        ("a.toml", b"a = 1\nb = \n", 2, "not valid TOML"),
        ("a.csv", b"site,n\nK\xf6ln,1\n", 2, "UTF-8"),
        ("a.xlsx", b"site,n", 1, "not a readable workbook"),
        ("a.parquet", b"PAR1", 1, ".csv"),
    ],
)
def test_faults_name_their_line_and_cause(name, content, line, cause):
    error = refusal(name, content)
    assert error.line == line
    assert cause in error.cause
