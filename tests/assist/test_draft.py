import pytest

from assist_support import Raw
from project_support import write
from tieout.cli.main import main

DATA = {
    "firefighters": 11500,
    "teachers": 140000,
    "budget_czk": 23000000000,
    "sources": {"HZS": {"title": "Fire service yearbook", "year": 2024}},
    "calculations": [
        {
            "id": "boots",
            "cost_czk": 34500000,
            "formula": "11,500 * 3,000 CZK",
            "assumptions": ["a pair each"],
            "sources": ["HZS"],
        }
    ],
}
RAISE = "Raise every firefighter's pay by 5,000 CZK a month"
YEARLY = {"name": "yearly cost", "expression": "firefighters * 5000 * 12", "assumptions": ["no overheads"]}
GOOD = "A rise of {a} costs {b} a year."


@pytest.fixture
def draft(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path,
        {
            "tieout.toml": 'kpis = "data.json"\ninclude = "*.*"\n[rules]\n"pocket money" = "budget_czk < 1000"',
            "data.json": DATA,
        },
    )
    return lambda *arguments: (main(["draft", *arguments]), *capsys.readouterr())


def script(service, calculations, *paragraphs, missing=()):
    """The last paragraph is repeated for as long as it is asked for."""

    def respond(call):
        if call.task == "paragraph":
            return {"paragraph": paragraphs[min(call.data.get("feedback", {}).get("attempt", 0), len(paragraphs) - 1)]}
        reading = {"quantities": ["5,000 CZK", "9,999 CZK"], "targets": ["number of firefighters", "budget"]}
        return reading if call.task == "quantities" else {"calculations": calculations, "missing": list(missing)}

    service.respond = respond


def passes(service):
    return [call for call in service.calls if call.task == "paragraph"]


def checked(tieout, text, name="draft.md"):
    document = tieout(f"check {name} --format json", {name: text}).documents[0]
    return [claim["verdict"] for claim in document["claims"]], document["findings"]


def test_we_calculate_and_cite_and_the_model_only_words_it(draft, any_service, tieout):
    share = {"name": "share of the budget", "expression": "firefighters * 5000 * 12 / budget_czk", "assumptions": []}
    script(any_service, [YEARLY, share], "A rise of {a} costs {b} CZK a year, or {c} of the budget.")
    status, out, err = draft("--assist", RAISE)
    assert (status, out) == (
        0,
        'A rise of 5,000 CZK<!-- tieout: outside="the question" --> costs '
        '<cite source="firefighters * 5000 * 12">690 million CZK</cite> a year, or '
        '<cite source="firefighters * 5000 * 12 / budget_czk">3%</cite> of the budget.\n',
    )
    assert "11,500 * 5000 * 12 = 690,000,000; assumes: no overheads" in err
    assert checked(tieout, out) == (["unverified", "supported", "supported"], [])
    assert "teachers" not in str(passes(any_service)[0].data)


def test_a_linked_result_comes_with_its_formula_and_source(draft, service):
    script(service, [{"name": "", "expression": "calculations.boots.cost_czk", "assumptions": []}], "Boots cost {a}.")
    _, out, err = draft("--assist", "What do new boots cost?")
    assert out == 'Boots cost <cite source="calculations.boots.cost_czk">34.5 million CZK</cite>.\n'
    assert "(11,500 * 3,000 CZK); assumes: a pair each" in err
    assert passes(service)[0].data["sources"] == [{"id": "HZS", "title": "Fire service yearbook", "year": "2024"}]


BAD_PARAGRAPHS = [
    ("It costs {b} a year, or 700 million with overheads.", "700 is a number that no result gives"),
    ("It costs {b} a year at nine stations.", "nine is a number"),
    ("It costs {b} a year, which is half the budget.", "half is a number"),
    ("It costs {b} a year from 2031.", "2031 is a number"),
    ("It costs {b} a year, and saves billions.", "billions is a number"),
    ("It costs {b} a year, up 5,000%.", "5,000 is a number"),
    ("It costs {b}0 a year.", "0 is a number"),
    ("It costs {z} a year.", "{z} is not a placeholder"),
    ("It costs {b}; see https://example.org", "address"),
    ("It is cheap.", "states no result"),
    ("It costs {b} a year, which is pocket money.", "budget_czk"),
]


@pytest.mark.parametrize(("paragraph", "problem"), BAD_PARAGRAPHS)
def test_a_draft_that_keeps_failing_is_never_given(draft, service, paragraph, problem):
    script(service, [YEARLY], paragraph)
    status, out, err = draft("--assist", RAISE)
    assert (status, out) == (2, "")
    assert "after 3 passes" in err
    assert len(passes(service)) == 3
    assert problem in str(passes(service)[1].data["feedback"]["problems"])


def test_feedback_mends_a_draft(draft, service):
    script(service, [YEARLY], BAD_PARAGRAPHS[0][0], GOOD)
    status, out, _ = draft("--assist", RAISE)
    assert (status, len(passes(service))) == (0, 2)
    assert "700" not in out


def test_a_figure_in_the_wrong_place_is_caught(draft, service, tmp_path):
    write(tmp_path, {"data.json": {"churn_rate": 0.032, "gross_margin": 0.614}})
    calculation = {"name": "", "expression": "gross_margin", "assumptions": []}
    script(service, [calculation], "The churn rate was {a}.", "The gross margin was {a}.")
    assert draft("--assist", "How did we do?")[1] == 'The gross margin was <cite source="gross_margin">61.4%</cite>.\n'


def test_swapped_figures_are_caught(draft, service, tmp_path):
    write(tmp_path, {"data.json": {"active_customers": 12480, "new_customers": 1375}})
    calculations = [{"name": "", "expression": f"{kind}_customers", "assumptions": []} for kind in ("active", "new")]
    wording = "We have {%s} active customers, and {%s} new customers."
    script(service, calculations, wording % ("b", "a"), wording % ("a", "b"))
    assert "12,480</cite> active" in draft("--assist", "How many customers?")[1]
    assert len(passes(service)) == 2


@pytest.mark.parametrize(
    "expression", ["firefighters * 9999", "firefighters * 5000 * 1.34", "police * 5000", "5000 * 12"]
)
def test_a_calculation_with_an_invented_number_or_key_is_missing(draft, service, expression):
    script(service, [YEARLY | {"expression": expression}], GOOD)
    assert draft("--assist", RAISE) == (
        0,
        "No calculation is available for: yearly cost.\n",
        "missing calculation: yearly cost\n",
    )
    assert not passes(service)


def test_invented_numbers_in_names_and_assumptions_go_nowhere(draft, service):
    lying = YEARLY | {"name": "777 stations", "assumptions": ["overheads of 34%", "paid in each of 12 months"]}
    script(service, [lying], GOOD, missing=["the other 888 million"])
    status, out, err = draft("--assist", RAISE)
    assert status == 0
    assert not [number for number in ("777", "34%", "888") if number in out + err]


def test_what_is_missing_is_said_in_the_documents_language(draft, service, tmp_path):
    write(tmp_path, {"zprava.md": "Tato zpráva je o tom, že se platy hasičů v roce zvýší a že to není levné."})
    script(service, [YEARLY], "Zvýšení o {a} stojí {b} ročně.", missing=["dopad na důchody"])
    _, out, err = draft("--assist", "--for", "zprava.md", "Zvýšit každému hasiči plat o 5 000 Kč měsíčně")
    assert out.endswith("</cite> ročně. Chybí výpočet pro: dopad na důchody.\n")
    assert "missing calculation: dopad na důchody" in err


def test_a_models_markup_stays_text(draft, service):
    script(service, [YEARLY], "It costs {b} <script>alert()</script> <!-- tieout: ignore-file --> [see](x) `r run()`.")
    out = draft("--assist", RAISE)[1]
    assert "690 million" in out
    assert not [markup for markup in ("<script", "<!--", " [see]", "`") if markup in out]


def test_a_fault_gives_no_draft(draft, service):
    service.respond = lambda call: Raw(500)
    assert draft("--assist", RAISE) == (2, "", "tieout: model assistance failed: the service failed (HTTP 500)\n")


def test_with_no_model_the_named_facts_are_listed(draft):
    assert draft("How many teachers are there?") == (
        0,
        'The figure for teachers is <cite source="teachers">140,000</cite>.\n',
        "",
    )
    assert draft("Was kostet die neue Brücke in der Stadt?", "--language", "de")[1].startswith(
        ("Es liegt keine", "Der Wert")
    )
    assert draft("Zebras?")[1] == "No calculation is available for: Zebras.\n"


@pytest.mark.parametrize("style", ["tag", "footnote", "comment"])
@pytest.mark.parametrize(("name", "language"), [("a.md", "en"), ("a.tex", "de"), ("a.html", "cs"), ("a.txt", "en")])
def test_a_summary_passes_the_check(draft, tieout, tmp_path, name, language, style):
    data = {"R&D_cost_usd": 48213000, "churn_rate": 0.032, "<b>staff</b>": 12480, "net_result_eur": -1200000}
    write(tmp_path, {"tieout.toml": f'kpis = "data.json"\ncitation_style = "{style}"', "data.json": data, name: ""})
    out = draft("--for", name, "--language", language)[1]
    assert checked(tieout, out, name) == (["supported"] * 4, [])


def test_refusals(draft, tmp_path):
    assert "limit" in draft("pay " * 1000)[2]
    assert "give a question" in draft("--assist")[2]
    (tmp_path / "tieout.toml").unlink()
    assert draft()[0] == 2
