import pytest

from facts_support import facts, refusal, values

CLEAN = "site,date,revenue\nNorth,2025-01-15,1250.5\nSouth,2025-02-03,-7\n"
EXPECTED = {"North.[2025-01-15].revenue": 1250.5, "South.[2025-02-03].revenue": -7}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        "sep=;\nsite;date;revenue\nNorth;15.01.2025;1.250,5\nSouth;3.2.2025;-7\n",
        "Sales by site\nExported:,3 May\n\n" + CLEAN + "\nSource: the ledger\n",
        "# written by the pipeline, run 4\n" + CLEAN,
        CLEAN.replace("revenue\n", "revenue\n,-,EUR\n"),
        CLEAN + "site,date,revenue\n",
        ",site,date,revenue\n0,North,2025-01-15 00:00:00,1250.5\n1,South,2025-02-03 00:00:00,-7\n",
        "site,date,revenue\nNorth,1/15/2025,1250.5\nSouth,2/3/2025,-7\n",
        "site,date,revenue\nNorth,15/01/25,1250.5\nSouth,03/02/25,-7\n",
        "site,date,revenue\nNorth,15-Jan-25,1250.5\nSouth,3 Feb 2025,-7\n",
        "site,date,revenue\nNorth,45672,1250.5\nSouth,45691,-7\n",
        "site,date,metric,value\nNorth,2025-01-15,revenue,1250.5\nSouth,2025-02-03,revenue,-7\n",
    ],
)
def test_ways_of_saving_one_table(text):
    assert values("a.csv", text.encode()) == EXPECTED


def test_a_date_that_nothing_settles_needs_the_setting():
    text = "date,sales\n01/02/2025,1\n03/04/2025,2\n"
    error = refusal("a.csv", text)
    assert error.line == 2 and "date_order" in error.cause
    assert "[2025-02-01].sales" in values("a.csv", text, date_order="dmy")
    assert "[2025-01-02].sales" in values("a.csv", text, date_order="mdy")


def test_starts_of_quarters_settle_the_order():
    assert "[2025-04-01].sales" in values("a.csv", "date,sales\n1/1/2025,1\n4/1/2025,2\n7/1/2025,3\n")


def test_an_open_quote_is_refused():
    assert refusal("a.csv", 'site,n\nNorth,1\n"South,2\nEast,3\n').line == 3


def test_a_header_alone_is_refused():
    assert "no rows" in refusal("a.csv", "site,revenue\n").cause


@pytest.mark.parametrize(
    "text",
    [
        "key,value\nchoice,DH\nlcoh,75.2\nfeasible,yes\n",
        "choice,DH\nlcoh,75.2\nfeasible,yes\n",
        "lcoh,75.2\nchoice,DH\nfeasible,yes\n",
        "choice,lcoh,feasible\nDH,75.2,true\n",
    ],
)
def test_flat_results(text):
    assert values("a.csv", text) == {"choice": "DH", "lcoh": 75.2, "feasible": True}


@pytest.mark.parametrize(
    ("text", "key", "notes"),
    [
        ("rank,player,team,points\n1,Ada,Reds,9\n2,Bo,Reds,7\n", "Ada.points", ("Reds",)),
        ("sku_id,product,points\nA1,Lamp,9\nA2,Desk,7\n", "Lamp.points", ("A1",)),
        ("cluster_id,choice,points\nS1,DH,9\nS2,HP,7\n", "S1.points", ("DH",)),
        ("model,dataset,points\nsmall,news,9\nsmall,web,7\n", "small.news.points", ()),
        ("model,batch,points\nsmall,8,9\nsmall,16,7\nlarge,8,1\n", "small.8.points", ("batch",)),
        ("status,points\nOpen,9\nClosed,7\n", "Open.points", ()),
        ("source,year,points\nWind,2025,9\nCoal,2025,7\n", "Wind.2025.points", ()),
        ("player,team_name,points\nAda,Reds,9\nBo,Blues,7\n", "Ada.points", ("Reds",)),
        ("group,name,points\nEU,Oslo,9\nEU,Bonn,7\n", "Oslo.points", ("EU",)),
        ("metric,value,status\npoints,9,good\nfouls,7,bad\n", "points", ("good",)),
        ("decile,points\n1,9\n2,7\n", "1.points", ("decile",)),
        ("week,campaign,points\n1,Spring,9\n2,Spring,7\n", "1.points", ("Spring", "week")),
        ("threads,points\n1,9\n4,7\n", "1.points", ("threads",)),
        ("term,points\n1 year,9\n2 years,7\n", "[1 year].points", ()),
        ("site,year,points\nNorth,2024.0,9\nNorth,2025.0,7\n", "North.2024.points", ()),
        ("firm,founded,points\nAcme,1999,9\nZeta,2004,7\n", "Acme.points", ()),
        ("unit,points\nCardiology,9\nOncology,7\n", "Cardiology.points", ()),
        ("region,site,points\nEU,Oslo,1\n,Bonn,9\nUS,Bonn,7\n", "EU.Bonn.points", ()),
        ("metric,1,5,10\nrecall,7,9,11\n", "recall.5", ()),
        ("site,North,North\nyear,2024,2025\npoints,7,9\n", "points.North.2025", ()),
    ],
)
def test_what_names_a_row(text, key, notes):
    fact = facts("a.csv", text).get(key)
    assert (fact.key, fact.value, fact.notes, fact.positional) == (key, 9, notes, False)


def test_a_transposed_table_may_start_with_a_row_of_text():
    expected = {"fuel.DH": "gas", "fuel.HP": "power", "lcoh.DH": 75.2, "lcoh.HP": 82.5}
    assert values("a.csv", ",DH,HP\nfuel,gas,power\nlcoh,75.2,82.5\n") == expected


def test_rows_without_labels_are_positional():
    fact = facts("a.csv", "loss,accuracy\n0.931274,0.5\n0.831274,0.6\n").get("1.accuracy")
    assert (fact.value, fact.labels, fact.positional) == (0.6, ("accuracy",), True)


def test_a_row_with_missing_values_is_no_section():
    assert values("a.csv", "site,a,b\nEast,,\nNorth,1,2\n") == {
        "East.a": None,
        "East.b": None,
        "North.a": 1,
        "North.b": 2,
    }


def test_unit_columns_and_rows():
    by_column = facts("a.csv", "metric,unit,2025,change_pct\nRevenue,EUR m,4,5\nMass,kg,6,7\n")
    assert by_column.get("Revenue.2025").unit.scale == 1e6
    assert by_column.get("Mass.change_pct").unit.dimension == "percent"
    assert facts("a.csv", "site,load,share\n,kW,%\nNorth,4,5\n").get("North.load").unit.symbol == "kW"


def test_addresses_count_blank_rows():
    assert facts("a.csv", "Title\n\nsite,,n\nNorth,,4\n").get("North.n").address == (3, 2)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("name,amount\nA,1,234\nB,2,345\n", 2, "more cells than the header"),
        ("Sales\n\nname,v\na,1\nSmith, J.,2\n", 5, "more cells than the header"),
        ("name,v\n<<<<<<< HEAD\na,1\n=======\na,2\n>>>>>>> main\n", 2, "merge conflict"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 1234\n", 1, "Git LFS"),
    ],
)
def test_what_would_be_misread_is_refused(text, line, cause):
    error = refusal("a.csv", text)
    assert (error.line, cause in error.cause) == (line, True)


@pytest.mark.parametrize("text", ["Sales, by site\nname,v,w\na,1,2\n", "name,v,w\na,1,2,see note\nb,3,4,\n"])
def test_a_wider_row_that_shifts_nothing_is_read(text):
    assert list(values("a.csv", text).values())[:2] == [1, 2]
