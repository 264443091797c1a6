import json

import pytest

from facts_support import facts, load
from tieout.facts import keys
from tieout.facts.factset import combine
from tieout.facts.model import Fact


def linked(units=None, **files):
    return combine([load(f"{name.replace('__', '/')}.json", json.dumps(data)) for name, data in files.items()], units)


@pytest.mark.parametrize(
    ("parts", "key"),
    [
        (["North", "2025", "revenue_eur"], "North.2025.revenue_eur"),
        (["Cost of sales", "May Actual"], "[Cost of sales].[May Actual]"),
        (["a.b", "mass [kg]"], "[a.b].[mass [kg]]]"),
        (["2025", "revenue"], "2025.revenue"),
        (["2025", "1"], "[2025].1"),
        (["1e5"], "[1e5]"),
    ],
)
def test_grammar(parts, key):
    assert keys.join(parts) == key
    assert keys.split(key) == ("", tuple(parts))
    assert keys.KEY.match(f"{key} + 1")[0] == key


@pytest.mark.parametrize(
    "key",
    [
        "[Net sales].q1",
        "[Net sales].[q1]",
        "Net sales.q1",
        '"Net sales".q1',
        "a.json#[net sales].Q1",
        "Net sales.q1.value",
    ],
)
def test_equivalent_spellings(key):
    assert linked(a={"Net sales": {"q1": 4}}).get(key).value == 4


@pytest.mark.parametrize("key", ["", "x.", "[x", "b.json#x", "y"])
def test_keys_that_name_nothing(key):
    found = linked(a={"x": 4})
    assert found.get(key) is None and not found.is_ambiguous(key)


def test_nearest_keys():
    found = linked(a={"lcoh_dh_median": 1, "run": {"seed": 2}})
    assert found.nearest_keys("lcoh_dh_medain") == ["lcoh_dh_median"]
    assert found.nearest_keys("seed")[0] == "run.seed"


def test_rows_that_share_their_labels_lose_the_key():
    found = facts("a.csv", "site,cost\nNorth,1\nNorth,2\nSouth,3\n")
    assert found.get("North.cost") is None and found.is_ambiguous("North.cost")
    assert found.get("North.cost.[#2]").positional
    assert found.get("South.cost").value == 3


def test_files_of_one_shape_form_a_dimension():
    found = linked(q2={"sales": 1}, q3={"sales": 2}, staff={"heads": 3})
    assert [(fact.key, fact.labels, fact.notes) for fact in found.facts] == [
        ("q2.json#sales", ("q2", "sales"), ()),
        ("q3.json#sales", ("q3", "sales"), ()),
        ("heads", ("heads",), ("staff",)),
    ]
    assert found.is_ambiguous("sales") and found.get("sales") is None
    assert found.nearest_keys("sales") == ["q2.json#sales", "q3.json#sales"]
    assert found.disagreements() == []


def test_files_of_one_name_go_by_their_folders():
    fact = linked(runs__small__m={"f1": 1}, runs__large__m={"f1": 2}).get("large/m.json#f1")
    assert (fact.key, fact.labels) == ("[large/m.json]#f1", ("large", "f1"))


def test_disagreements_allow_for_rounding():
    found = linked(a={"sales": 1, "rate": 0.256, "x": 1, "y": 1}, b={"sales": 2, "rate": 0.26, "z": 1})
    assert [(one.key, other.key) for one, other in found.disagreements()] == [("a.json#sales", "b.json#sales")]


def test_combining_leaves_the_files_as_they_were():
    files = [load(name, '{"lcoh_dh": 1}') for name in ("a.json", "b.json")]
    assert combine(files, {"lcoh_*": "EUR/MWh"}).get("a#lcoh_dh").unit.symbol == "EUR/MWh"
    (fact,) = files[0].facts
    assert (fact.key, fact.labels, fact.unit.symbol) == ("lcoh_dh", ("lcoh_dh",), "")


def test_added_facts_have_no_place():
    base = linked(a={"x": 1})
    found = base.with_facts([Fact("double", ("double",), 2.0)])
    assert found.place(found.get("double")) is None and base.get("double") is None
    assert found.place(found.get("x")).column == 7


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"📈": "é",\n "r": [{"name": "📈", "n": 4.50}]}'),
        ("a.jsonl", '{"name": "a", "n": 1}\n{"name": "📈", "n": 4.50}'),
        ("a.yaml", "é: 📈\nr:\n  - {name: 📈, n: 4.50}\n"),
        ("a.toml", '"📈" = "é"\n[[r]]\nname = "a"\n[[r]] # 📈\nname = "b"\n[r.s]\n"t.u".v = ["📈", {n = 4.50}]\n'),
        ("a.csv", 'site,n\n"two\nlines",1\n\n"📈, ""b""", 4.50 \n'),
    ],
)
def test_places(name, text, newline):
    found = facts(name, ("\ufeff" + text.replace("\n", newline)).encode())
    fact = found.facts[-1]
    place = found.place(fact)
    assert text.split("\n")[place.line - 1][place.column - 1 : place.end_column - 1] == "4.50"
    assert found.facts_at(name, place.line, place.column + 1) == [fact]
