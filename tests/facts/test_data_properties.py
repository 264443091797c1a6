import csv
import io
import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from facts_support import facts, values
from tieout.facts import keys
from tieout.facts.readers import DataError

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

TELLING = [
    *["", "", "", "1", "0", "2019", "2018", "1,234", "(71)", "$", ")", "%", "—", "85.0±1.9", "1/2/2025", "yes", "kg"],
    *["Total", "Costs:", "(in millions)", "North", "value", "unit", "name", "year", "formula", "inputs", "sources"],
    *["columns", "data", "index", "units", "assumptions", "id", "2 staff * 3"],
]
texts = st.sampled_from(TELLING) | st.sampled_from(TELLING) | st.text(max_size=6)
leaves = st.none() | st.booleans() | st.integers() | st.floats() | texts
trees = st.recursive(leaves, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4))


def assert_sound(name, text):
    """Either a clear refusal, or facts that their keys find and whose places are inside the text."""
    try:
        found = facts(name, text.encode())
    except DataError:
        return
    lines = re.split(r"\r\n?|\n", text)
    for fact in found.facts:
        assert found.get(fact.key) is fact
        assert keys.KEY.fullmatch(fact.key)
        place = found.place(fact)
        assert 1 <= place.column <= len(lines[place.line - 1]) + 1
        assert 1 <= place.end_column <= len(lines[place.end_line - 1]) + 1


@seeded
@given(st.lists(st.lists(texts, max_size=5), max_size=8), st.sampled_from(",;\t"))
def test_any_table(rows, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    assert_sound("a.csv", stream.getvalue())


@seeded
@given(trees, st.sampled_from(["a.json", "a.yaml"]))
def test_any_tree(tree, name):
    assert_sound(name, json.dumps(tree, indent=1))


@seeded
@given(st.text('a1 \n\t,;:="[]{}#&*-.', max_size=30), st.sampled_from(["a.json", "a.yaml", "a.toml", "a.csv"]))
def test_any_text(text, name):
    assert_sound(name, text)


cells = st.tuples(st.sampled_from(["North", "South", "Far East"]), st.sampled_from(["2024", "2025"]))
data_sets = st.dictionaries(cells, st.integers(-1800, 1800), min_size=1)


def wide(data):
    return "site,year,sales\n" + "".join(f"{site},{year},{n}\n" for (site, year), n in data.items())


@seeded
@given(data_sets)
def test_all_forms_of_a_data_set_give_the_same_facts(data):
    nested = {}
    for (site, year), n in data.items():
        nested.setdefault(site, {})[year] = {"sales": n}
    records = [{"site": site, "year": int(year), "sales": n} for (site, year), n in data.items()]
    long = "site,year,metric,value\n" + "".join(f"{site},{year},sales,{n}\n" for (site, year), n in data.items())
    forms = [("a.json", json.dumps(nested)), ("a.json", json.dumps(records)), ("a.csv", wide(data)), ("a.csv", long)]
    for form in forms:
        assert {fact.labels: fact.value for fact in facts(*form).facts} == {(*at, "sales"): n for at, n in data.items()}


@seeded
@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from(["x", "y"])), min_size=1, max_size=6), st.data())
def test_sorting_and_adding_rows_never_points_a_key_at_another_fact(labels, data):
    rows = [f"{model},{task},0.{number}12345\n" for number, (model, task) in enumerate(labels)]
    before = facts("a.csv", "model,task,score\n" + "".join(rows[: data.draw(st.integers(1, len(rows)))]))
    after = values("a.csv", "model,task,score\n" + "".join(data.draw(st.permutations(rows))))
    for fact in before.facts:
        assert fact.positional or after.get(fact.key, fact.value) == fact.value
