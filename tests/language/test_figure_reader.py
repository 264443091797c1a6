import pytest

from tieout.language.figure_reader import read_figures
from tieout.language.lexicon import detect_language, lexicon
from tieout.language.periods import mark_periods
from tieout.language.tokens import Tokens
from tieout.language.units import unit_of


def read(text, language="en"):
    tokens = Tokens(text, lexicon(language))
    mark_periods(tokens)
    return tokens, [placed.figure for placed in read_figures(tokens, tokens.lexicon.decimal_mark)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "− $1.2M", [(-1.2e6, "$")]),
        ("en", "3.2%-a record", [(3.2, "%")]),
        ("en", "from 3 to 4 million", [(3e6, ""), (4e6, "")]),
        ("en", "10–12%", [(10, "%"), (12, "%")]),
        ("en", "85.0±1.9", [(85, ""), (1.9, "")]),
        ("en", "7.52 ct/kWh", [(7.52, "ct/kWh")]),
        ("en", "twenty-five people", [(25, "")]),
        ("en", "1,23,456 and 57,5", [(123456, ""), (57.5, "")]),
        ("en", "p = .05 at 1e-4", [(0.05, ""), (0.0001, "")]),
        ("en", "3.2 × 10⁻⁴", [(0.00032, "")]),
        ("en", "Rs.72.69 a litre", [(72.69, "INR")]),
        ("en", "€2025 in 2025", [(2025, "EUR")]),
        ("en", "Tables 3 and 4 of Form 10-K, v1.2.3, COVID-19, 5th", []),
        ("de", "1.234,5 Mrd. € am 16. Januar", [(1234.5e9, "EUR")]),
        ("de", "zwölf Prozent", [(12, "%")]),
        ("cs", "57,5 mil. Kč a 11 500 lidí", [(57.5e6, "CZK"), (11500, "")]),
        ("cs", "1,2 miliardy korun ročně", [(1.2e9, "CZK/year")]),
    ],
)
def test_figures(language, text, expected):
    figures = read(text, language)[1]
    assert [(pytest.approx(each.value * each.unit.scale), each.unit.symbol) for each in figures] == expected


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("FY25", ["@y2025"]),
        ("2024/25", ["@y2025"]),
        ("the third quarter of 2025", ["@q3", "@y2025"]),
        ("3Q25", ["@q3", "@y2025"]),
        ("2025-08-31", ["@y2025", "@m08", "@d31"]),
        ("September 30, 2025", ["@m09", "@d30", "@y2025"]),
        ("we may march", []),
    ],
)
def test_periods(text, terms):
    tokens, figures = read(text)
    assert [term for token in tokens.items if token.kind == "period" for term in token.terms] == terms
    assert not figures


@pytest.mark.parametrize(
    ("labels", "stated", "symbol", "scale"),
    [
        (["revenue_usd"], [], "USD", 1),
        (["lcoh_eur_mwh"], [], "EUR/MWh", 1),
        (["cost_per_month_usd"], [], "USD/month", 1),
        (["Balance (A$m)"], [], "AUD", 1e6),
        (["umsatz_teur"], [], "EUR", 1e3),
        (["náklady (mil. Kč)"], [], "CZK", 1e6),
        (["Turnover", "May"], ["*£'000"], "GBP", 1e3),
        (["dilutedEps"], ["*USD millions, except per share"], "USD", 1),
        (["Margin (%)"], ["*in millions"], "%", 1),
        (["Years Ended", "52 weeks"], [], "", 1),
    ],
)
def test_units_of_keys(labels, stated, symbol, scale):
    unit = unit_of(labels, stated)
    assert (unit.symbol, unit.scale) == (symbol, scale)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Churn 9%", "en"),
        ("Der Umsatz ist gestiegen.", "de"),
        ("Tržby jsou vyšší než loni.", "cs"),
        ("Les ventes sont en hausse.", "other"),
        ("Выручка выросла на 5%.", "other"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language
