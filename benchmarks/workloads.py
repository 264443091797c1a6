"""Seeded reports and their data, with errors planted at known places.

Every shape holds figures by site, year and metric. No sentence repeats, and there is a figure in about 12 words.
"""

import itertools
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

SHAPES = ("records", "nested", "wide", "flat")
METRICS = ("revenue", "headcount", "orders", "visitors", "complaints")
YEARS = (2022, 2023, 2024, 2025)
WORDS_PER_FIGURE = 12
ERROR_SHARE = 0.03
SITES_PER_AREA = 8
OPENINGS = (
    *("As the audit showed,", "By our own count,", "According to the local books,", "After a long review,"),
    *("On the whole,", "As the board was told,", "Once the books were closed,", "To nobody's surprise,"),
)
VERBS = ("came to", "stood at", "reached", "amounted to", "ended at")
# Each form with how often it is drawn. The later ones need more than the words beside the figure.
FORMS = {
    "{opening} {metric} at {site} in {year} {verb} {value}.": 50,
    "{opening} {site} reported {metric} of {value} for {year}.": 20,
    "In {year}, {site} recorded {value} in {metric}, which the managers there had expected.": 10,
    "{opening} {metric} at {site} {verb} {value} in {year}, against {other} in {other_year} on the same basis.": 10,
    "{opening} {site} had a busy {year}. The team kept to its plan, and its {metric} {verb} {value}.": 10,
}


class Key(NamedTuple):
    site: str
    year: int
    metric: str


Values = dict[Key, int]
Place = tuple[int, int]  # a line and a column, both from 1


@dataclass
class Workload:
    shape: str
    values: Values
    lines: list[str] = field(default_factory=list)
    figures: list[Place] = field(default_factory=list)
    planted: set[Place] = field(default_factory=set)

    @property
    def data_name(self) -> str:
        return "kpis.csv" if self.shape == "wide" else "kpis.json"

    @property
    def data(self) -> str:
        return delimited(self.tree) if self.shape == "wide" else json.dumps(self.tree, indent=1)

    @property
    def tree(self) -> Any:
        return {"records": records, "nested": nested, "wide": wide, "flat": flat}[self.shape](self.values)

    def write(self, folder: Path) -> None:
        (folder / self.data_name).write_text(self.data)
        (folder / "report.md").write_text("\n".join(self.lines) + "\n")


def names(count: int, pick: random.Random, ending: str = "x") -> list[str]:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    every = ["".join(parts).title() + ending for parts in itertools.product(syllables, repeat=3)]
    return pick.sample(every, count)


def make_values(facts: int, pick: random.Random) -> Values:
    sites = names(max(1, facts // (len(METRICS) * len(YEARS))), pick)
    return {Key(*key): pick.randint(10_000, 99_999) for key in itertools.product(sites, YEARS, METRICS)}


def records(values: Values) -> list[dict[str, Any]]:
    rows: dict[tuple[str, int], dict[str, Any]] = {}
    for (site, year, metric), value in values.items():
        rows.setdefault((site, year), {"site": site, "year": year})[metric] = value
    return list(rows.values())


def nested(values: Values) -> dict[str, Any]:
    """Eight levels, of which the prose names three."""
    sites = list(dict.fromkeys(key.site for key in values))
    areas = names(len(sites), random.Random(0), "n")
    area_of = {site: areas[number // SITES_PER_AREA] for number, site in enumerate(sites)}
    tree: dict[str, Any] = {}
    for (site, year, metric), value in values.items():
        node = tree
        for label in ("company", "areas", area_of[site], "sites", site, "years", str(year)):
            node = node.setdefault(label, {})
        node[metric] = value
    return tree


def wide(values: Values) -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for (site, year, metric), value in values.items():
        rows.setdefault(site, {"site": site})[f"{metric}_{year}"] = value
    return list(rows.values())


def flat(values: Values) -> dict[str, int]:
    """No two facts share a label."""
    return {f"{site.lower()}_{metric}_{year}": value for (site, year, metric), value in values.items()}


def delimited(rows: list[dict[str, Any]], delimiter: str = ",") -> str:
    return "".join(delimiter.join(map(str, row)) + "\n" for row in (rows[0], *(row.values() for row in rows)))


def _keys(values: Values, pick: random.Random) -> Iterator[Key]:
    """Every fact once, before any comes again."""
    while True:
        yield from pick.sample(list(values), len(values))


def workload(shape: str, words: int, facts: int, seed: int = 1) -> Workload:
    pick = random.Random(seed)
    made = Workload(shape, make_values(facts, pick))
    made.lines += [f"<!-- tieout: kpis={made.data_name} -->", "", "# Review of the sites"]
    keys, written = _keys(made.values, pick), set()
    while len(made.figures) < words // WORDS_PER_FIGURE:
        key = next(keys)
        other = key._replace(year=pick.choice([year for year in YEARS if year != key.year]))
        form = pick.choices(list(FORMS), list(FORMS.values()))[0]
        # The first sentence is wrong, so that the smallest report has an error too.
        error = pick.randint(500, 5000) if pick.random() < ERROR_SHARE or not written else 0
        value, other_value = f"{made.values[key] + error:,}", f"{made.values[other]:,}"
        parts = {"opening": pick.choice(OPENINGS), "verb": pick.choice(VERBS), "other_year": other.year}
        line = form.format(**key._asdict(), **parts, value=value, other=other_value)
        if line in written:
            continue
        made.lines += [*[""] * (len(written) % 4 == 0), line]
        written.add(line)
        place = (len(made.lines), line.index(value) + 1)
        made.figures += [place, *[(place[0], line.rfind(other_value) + 1)] * ("{other}" in form)]
        made.planted |= {place} if error else set()
    return made
