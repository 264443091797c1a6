import io
import re
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName

from facts_support import facts, refusal, values


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def test_the_only_sheet_with_figures_reads_like_a_csv_file():
    rows = [["Sales (in thousands)"], [], [None, "date", "sales"], [None, datetime(2025, 1, 31), 0.1 + 0.2]]
    found = facts("a.xlsx", saved(workbook(About=[["Read me"]], Data=rows)))
    fact = found.get("[2025-01-31].sales")
    assert (fact.value, fact.unit.scale) == (0.3, 1e3)
    assert str(found.place(fact)) == "a.xlsx:Data!C4"


def test_several_sheets_name_their_facts():
    book = workbook(North=[["sales", 1]], South=[["sales", 0]])
    assert values("a.xlsx", saved(book)) == {"North.sales": 1, "South.sales": 0}


@pytest.mark.parametrize(
    ("stored", "code", "value", "symbol", "scale"),
    [
        (0.7523, "0.0%", 75.23, "%", 1),
        (-1234.5, '_("€"* #,##0.00_);_("€"* \\(#,##0.00\\)', -1234.5, "EUR", 1),
        (12, "#,##0\\ [$Kč-405]", 12, "CZK", 1),
        (12.5, "0.0\\ \\k\\g", 12.5, "kg", 1),
        (48_213_000, '"£"0.0,,"m"', 48.213, "GBP", 1e6),
        (48_213_000, "#,##0,", 48_213, "", 1e3),
        (1.234, "General", 1.234, "", 1),
    ],
)
@pytest.mark.parametrize("decimal_mark", [None, ","])
def test_number_formats(stored, code, value, symbol, scale, decimal_mark):
    book = workbook(Data=[["key", "value"], ["x", stored]])
    book["Data"]["B2"].number_format = code
    fact = facts("a.xlsx", saved(book), decimal_mark=decimal_mark).get("x")
    assert (fact.value, fact.unit.currency or fact.unit.symbol, fact.unit.scale) == (value, symbol, scale)


def test_a_named_cell():
    book = workbook(Data=[["Discount rate", 4]])
    book.defined_names["wacc"] = DefinedName("wacc", attr_text="Data!$B$1")
    fact = facts("a.xlsx", saved(book)).get("wacc")
    assert (fact.value, fact.notes) == (4, ("Discount rate",))


def with_formula(stored):
    """openpyxl cannot store a formula's result, so it is put into the sheet's XML."""
    original = zipfile.ZipFile(io.BytesIO(saved(workbook(Data=[["a", 1], ["b", "=B1*2"]]))))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, re.sub(rb"</f><v ?(?:/>|></v>)", b"</f><v>%s</v>" % stored, original.read(name)))
    return stream.getvalue()


def test_a_formula_gives_its_stored_result():
    assert values("a.xlsx", with_formula(b"2")) == {"a": 1, "b": 2}


@pytest.mark.parametrize("stored", [b"", b"0"])
def test_a_formula_never_calculated_is_said_to_be_so(stored):
    assert values("a.xlsx", with_formula(stored)) == {"a": 1, "b": None}
    [(fact, cause)] = facts("a.xlsx", with_formula(stored)).gaps()
    assert fact.key == "b"
    assert "Data!B2 was never calculated" in cause


def test_uncalculated_totals_leave_the_other_keys_as_they_are():
    rows = [["region", "sales", "margin"], ["North", 12, "=B2/2"], ["South", 15, "=B3/2"], ["Total", "=B2+B3"]]
    found = values("a.xlsx", saved(workbook(Data=rows)))
    assert {key: value for key, value in found.items() if value is not None} == {"North.sales": 12, "South.sales": 15}


@pytest.mark.parametrize(
    "rows", [[["region", 2024, "=B1+1"], ["North", 12, 15]], [["region", "sales"], ["North", 12], ["=Z1", 15]]]
)
def test_a_label_never_calculated_refuses_the_workbook(rows):
    assert "was never calculated" in refusal("a.xlsx", saved(workbook(Data=rows))).cause
