import csv
import io
from random import Random

import pytest

from rules_support import Checked, checker_of, checker_of_files
from tieout.edits.replacing import apply_fixes

SITES = ["Alder", "Birch", "Cedar", "Damson"]
METRICS = ["revenue", "energy use", "orders", "waste"]
YEARS = ["2023", "2024", "2025"]
TEMPLATES = [
    "In {year}, {metric} at {site} was {value}.",
    "{site} reported {metric} of {value} in {year}.",
    "The {year} {metric} of {site} came to {value}.",
]
SEEDS = range(6)


def cube(random):
    cells = [(site, year, metric) for site in SITES for year in YEARS for metric in METRICS]
    return dict(zip(cells, random.sample(range(1001, 9999, 2), len(cells)), strict=True))


def shapes(values):
    flat = {"_".join(cell).replace(" ", "_").lower(): value for cell, value in values.items()}
    nested = {site: {year: {m: values[site, year, m] for m in METRICS} for year in YEARS} for site in SITES}
    wide = [["site", "year", *METRICS], *([s, y, *(values[s, y, m] for m in METRICS)] for s in SITES for y in YEARS)]
    long = [["site", "year", "metric", "value"], *([*cell, value] for cell, value in values.items())]
    checkers = [checker_of(flat), checker_of(nested)]
    for rows in (wide, long):
        table = io.StringIO()
        csv.writer(table).writerows(rows)
        checkers.append(checker_of_files({"kpis.csv": table.getvalue()}))
    return checkers


def sentence(random, cell, value):
    return random.choice(TEMPLATES).format(site=cell[0], year=cell[1], metric=cell[2], value=f"{value:,}")


@pytest.mark.parametrize("seed", SEEDS)
def test_every_shape_supports_a_right_figure_and_mends_a_wrong_one(seed):
    random = Random(seed)
    values = cube(random)
    for checker in shapes(values):
        for cell in random.sample(list(values), 5):
            right = sentence(Random(seed), cell, values[cell])
            assert list(Checked(checker, right).verdicts.values()) == ["supported"], right
            other = random.choice([values[cell] + 2, *(value for value in values.values() if value != values[cell])])
            wrong = Checked(checker, sentence(Random(seed), cell, other))
            assert wrong.flagged == [("contradiction", f"{other:,}")], wrong.text
            assert apply_fixes(wrong.text, wrong.findings[0].fixes[:1]) == right


@pytest.mark.parametrize("seed", SEEDS)
def test_a_recheck_after_edits_equals_a_fresh_check(seed):
    random = Random(seed)
    values = cube(random)

    def block():
        cell = random.choice(list(values))
        value = values[cell] + random.choice((0, 0, 10))
        return random.choice(
            [
                sentence(random, cell, value),
                f"## {cell[0]}",
                f"Its takings were {value:,}, up on the year before.",
                f"| | {cell[1]} |\n|---|---|\n| {cell[2]} | {value} |\n| takings | {value + 7} |",
            ]
        )

    def seen(checked):
        return checked.flagged, [
            (claim.span, claim.verdict, claim.confidence, claim.reason) for claim in checked.claims
        ]

    warm, blocks = shapes(values)[1], [block() for _ in range(8)]
    for _ in range(6):
        place = random.randrange(len(blocks))
        blocks[place : place + random.randrange(2)] = [block()]
        text = "\n\n".join(blocks)
        assert seen(Checked(warm, text)) == seen(Checked(shapes(values)[1], text))


PIECES = [
    *"0123456789.,-−–%$€() ±/:'e",
    " million",
    " rose ",
    " not ",
    "Q3",
    " per ",
    "half",
    " the most ",
    "1e99",
    " Alder ",
    " revenue ",
    "٣",
    "²",
    " und die ",
    " feasible",
    " recommend ",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_is_checked_without_a_fault_and_marked_inside_itself(seed):
    random = Random(seed)
    checker = checker_of(
        {
            "alder": {"revenue": 0, "share_pct": -1e300},
            "birch": {"revenue": 5e-324},
            "choice": "alder",
            "alder_feasible": True,
        }
    )
    for _ in range(150):
        checked = Checked(checker, "".join(random.choices(PIECES, k=random.randrange(1, 14))))
        assert "unchecked" not in [finding.code for finding in checked.findings], checked.text
        spans = [
            item.span
            for item in (*checked.claims, *checked.findings, *(fix for each in checked.findings for fix in each.fixes))
        ]
        assert all(0 <= start <= end <= len(checked.text) for start, end in spans), checked.text
