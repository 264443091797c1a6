import pytest

from facts_support import facts, refusal, values


def read(text):
    return facts("a.tsv", f"key\tvalue\nbase\t0.5\nx\t{text}\n").get("x")


@pytest.mark.parametrize(
    ("text", "value", "decimals"),
    [
        ("75.20", 75.2, 2),
        ("(71)", -71, 0),
        ("(4.1)%", -4.1, 1),
        ("(4.1%)", -4.1, 1),
        ("$ 1,460", 1460, 0),
        ("$(304,397)", -304397, 0),
        ("($1.2)", -1.2, 1),
        ("− 3", -3, 0),
        ("250-", -250, 0),
        ("+2.5%", 2.5, 1),
        ("12\u202f480", 12480, 0),
        ("1'234.5", 1234.5, 1),
        ("12,34,567", 1234567, 0),
        ("1.234,5 €", 1234.5, 1),
        ("3.2e-4", 0.00032, 5),
        ("1,460 (1)", 1460, 0),
        ("**0.91**", 0.91, 2),
        ("12.5 kg", 12.5, 1),
        ("$26.57/bbl (Apr 2020)", 26.57, 2),
        ("Rs.72.69", 72.69, 2),
        ("about 40", 40, 0),
    ],
)
def test_figures(text, value, decimals):
    assert (read(text).value, read(text).decimals) == (value, decimals)


@pytest.mark.parametrize("text", ["", "—", "$ —", "-", "n/a", "NaN", "#DIV/0!", "1e999"])
def test_no_value(text):
    assert read(text).value is None


@pytest.mark.parametrize("text", ["2nd", "v2.1", "1.2.3", "10-20", "<0.001", "3 March", "3 Main Street", "2025-01-31"])
def test_text_with_digits_stays_text(text):
    assert read(text).value == text


@pytest.mark.parametrize(("text", "value"), [("yes", True), ("TRUE", True), ("No", False), ("1", 1.0)])
def test_truth(text, value):
    assert repr(read(text).value) == repr(value)


def test_marks_give_the_unit():
    assert read("(4.1)%").unit.dimension == "percent"
    assert (read("£1.2m").unit.currency, read("£1.2m").unit.scale) == ("GBP", 1e6)


def test_a_capital_m_is_a_million():
    assert (read("11M").unit.dimension, read("11M").unit.scale) == ("", 1e6)


def test_a_cell_with_two_figures():
    assert values("a.csv", "arm,age,men\nDrug,85.0±1.9,12 (34%)\n") == {
        "Drug.age": 85,
        "Drug.age.sd": 1.9,
        "Drug.men": 12,
        "Drug.men.[%]": 34,
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('key,value\nx,"4,386"\n', 4386),
        ("key,value\nx,4.386\n", 4.386),
        ('key,value\nx,"4,386"\ny,"0,5"\n', 4.386),
        ("key;value\nx;4,386\ny;0,5\n", 4.386),
        ("key;value\nx;4.386\ny;0,5\n", 4386),
        ("key;value\nx;4,386\ny;0.5\n", 4386),
        ("key;value\nx;4.386\ny;1.000.000\n", 4386),
    ],
)
def test_the_file_settles_its_decimal_mark(text, expected):
    assert values("a.csv", text)["x"] == expected


def test_a_number_that_nothing_settles_needs_the_setting():
    text = "key;value\nn;7\nx;1,234\n"
    error = refusal("a.csv", text)
    assert error.line == 3
    assert "1,234" in error.cause and "decimal_mark" in error.cause
    assert values("a.csv", text, decimal_mark=",")["x"] == 1.234
    assert values("a.csv", text, decimal_mark=".")["x"] == 1234


def test_the_setting_yields_to_a_file_that_shows_its_mark():
    assert values("a.csv", "key,value\nx,1.234\ny,0.5\n", decimal_mark=",")["x"] == 1.234
