"""Tables as annual reports print them."""

from facts_support import facts, values


def test_sections_totals_and_footnotes():
    statement = """
        (in millions),2019,2018 (1)
        Revenue:,,
        Product (2),"$ 1,460",10
        Service . . . .,40,—
        ,"1,500",10
        Costs:,,
        Product*,(71),3
        Total costs,(71),3
        Net income,"1,429",13
        (2) Includes licences.,,
    """
    assert {key: value for key, value in values("a.csv", statement).items() if key.endswith("2019")} == {
        "Revenue.Product.2019": 1460,
        "Revenue.Service.2019": 40,
        "Revenue.Total.2019": 1500,
        "Costs.Product.2019": -71,
        "Costs.[Total costs].2019": -71,
        "[Net income].2019": 1429,
    }
    assert facts("a.csv", statement).get("[Net income].2018").unit.scale == 1e6


def test_nested_sections():
    statement = """
        ,2019
        Assets,
        Current:,
        Cash,1
        Total current,1
        Fixed:,
        Land,2
        Total fixed,2
        Total assets,3
        Liabilities,
        Loans,4
    """
    assert list(values("a.csv", statement)) == [
        "Assets.Current.Cash.2019",
        "Assets.Current.[Total current].2019",
        "Assets.Fixed.Land.2019",
        "Assets.Fixed.[Total fixed].2019",
        "Assets.[Total assets].2019",
        "Liabilities.Loans.2019",
    ]


def test_an_unlabelled_row_that_is_no_sum_is_not_called_total():
    fact = facts("a.csv", ",2019\nA,10\nB,20\n,77\n").facts[-1]
    assert (fact.labels, fact.positional) == (("2019",), True)


def test_a_caption_and_a_unit_note_span_all_columns():
    found = facts("a.csv", ",,Year ended June 30,\n,2019,2018,2017\n,,(In thousands),\nSales,1,2,3\n")
    assert [fact.labels[1:] for fact in found.facts] == [("Year ended June 30", y) for y in ("2019", "2018", "2017")]
    assert {fact.unit.scale for fact in found.facts} == {1e3}


def test_spanning_cells_at_the_left_or_in_the_middle_of_their_group():
    expected = {f"Options.{y}.{c}": n for n, (y, c) in enumerate((y, c) for y in (2019, 2018) for c in "ABC")}
    for top in (",2019,,,2018,,", ",,2019,,,2018,"):
        assert values("a.csv", f"{top}\n,A,B,C,A,B,C\nOptions,0,1,2,3,4,5\n") == expected


def test_a_group_over_the_last_columns():
    assert values("a.csv", ",,,Change,\n,2019,2018,$,%\nSales,6,4,2,50\n") == {
        "Sales.2019": 6,
        "Sales.2018": 4,
        "Sales.Change.[$]": 2,
        "Sales.Change.[%]": 50,
    }


def test_a_currency_under_each_year():
    found = facts("a.csv", ",Note,2019,2018\n,,$'000,£m\nCash,7,12,13\n")
    assert [found.get(key).unit.scale for key in ("Cash.Note", "Cash.2019", "Cash.2018")] == [1, 1e3, 1e6]


def test_signs_in_cells_of_their_own():
    statement = ",2019,,,2018,,\nSales,$,12,,$,(3,)\nTax,,1,,,2,\n"
    assert values("a.csv", statement) == {"Sales.2019": 12, "Sales.2018": -3, "Tax.2019": 1, "Tax.2018": 2}


def test_a_second_period_further_down_keeps_the_columns():
    statement = ",,2019\n,Cost,Fair value\nBonds,1,2\n,,2018\nBonds,3,4\n"
    assert values("a.csv", statement) == {
        "Bonds.2019.Cost": 1,
        "Bonds.2019.[Fair value]": 2,
        "Bonds.2018.Cost": 3,
        "Bonds.2018.[Fair value]": 4,
    }


def test_tables_one_below_the_other_are_named_by_their_titles():
    statement = "Sales\nsite,Q1,Q2\nNorth,1,2\n\nCosts\nsite,Q1,Q2\nNorth,3,4\n"
    assert values("a.csv", statement) == {
        "Sales.North.Q1": 1,
        "Sales.North.Q2": 2,
        "Costs.North.Q1": 3,
        "Costs.North.Q2": 4,
    }


def test_years_as_row_labels():
    assert values("a.csv", "2020,$ 5\n2021,6\nThereafter,7\nTotal,$ 18\n") == {
        "[2020]": 5,
        "[2021]": 6,
        "Thereafter": 7,
        "Total": 18,
    }


def test_movements_belong_to_the_year_that_closes_them():
    found = facts("a.csv", ",Shares\nAt end of 2017,5\nGranted,1\nAt end of 2018,6\nGranted,2\nAt end of 2019,8\n")
    assert (found.get("2018.Granted.Shares").value, found.get("2019.Granted.Shares").value) == (1, 2)
    assert found.get("2019.Granted.Shares").positional


def test_a_repeated_ratio_belongs_to_the_row_above():
    found = values("a.csv", ",2019\nResearch,5\n% of sales,10%\nMarketing,15\n% of sales,30%\n")
    assert found["Marketing.[% of sales].2019"] == 30


def test_a_unit_note_under_one_measure_leaves_the_others_alone():
    found = facts("a.csv", ",Shares,Price\n,(in thousands),\nGranted,5,$7\n")
    assert [fact.unit.scale for fact in found.facts] == [1e3, 1]


def test_heads_that_look_like_figures():
    assert values("a.csv", ",F19,\n,53 WEEKS,CHANGE\nSales,5,1%\n")["Sales.F19.[53 WEEKS]"] == 5


def test_values_never_name_the_rows_of_a_statement():
    statement = ",Q1,Q2\n2019,,\nHigh,9,8\nLow,1,2\n2018,,\nHigh,1,7\nLow,1,3\n"
    assert values("a.csv", statement)["2018.High.Q2"] == 7
