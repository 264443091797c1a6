"""Each way of saving work gives what the long way gives."""

from itertools import product
from random import Random

import numpy as np
import pytest

from rules_support import Checked, checker_of
from tieout.binding import operands
from tieout.binding.arrays import best_first, distinct, places_in_runs
from tieout.checks import prose

SITES = {"Alder": {"revenue": 4120, "orders": 377}, "Birch": {"revenue": 5230, "orders": 412}}


@pytest.mark.parametrize("length", [0, 1, 7, 500])
def test_the_array_helpers_agree_with_numpy(length):
    numbers = np.random.default_rng(length).integers(0, 40, length)
    ordered = sorted(numbers.tolist())
    assert distinct(numbers).tolist() == np.unique(numbers).tolist()
    assert best_first(numbers / 2, 20).tolist() == np.argsort(-numbers, kind="stable")[:20].tolist()
    assert places_in_runs(np.sort(numbers)).tolist() == [at - ordered.index(each) for at, each in enumerate(ordered)]


def test_searching_a_large_group_finds_what_scoring_it_whole_does(monkeypatch):
    random = Random(1)
    names = [f"{first}{second}ton" for first in ("Al", "Bel", "Cor", "Dun") for second in ("ba", "de", "fi", "go")]
    data = {
        name + random.choice(("", " North", " Old Mill")): {"revenue": random.randint(1000, 9999)} for name in names
    }
    text = " ".join(f"Unlike {random.choice(names)}, {name} took {random.randint(1000, 9999)}." for name in names)
    whole = Checked(checker_of(data), text).claims
    monkeypatch.setattr(operands, "CROWD", 2)
    searched = Checked(checker_of(data), text).claims
    assert len(whole) == len(names)
    assert [(each.confidence, each.reason) for each in searched] == [(each.confidence, each.reason) for each in whole]


@pytest.mark.parametrize(
    ("site", "rank", "rival"), [(199, "highest", 198), (198, "second-highest", 197), (0, "lowest", 1)]
)
def test_a_rank_among_many_is_held_against_the_nearest_rival(site, rank, rival):
    names = ["".join(parts) + "ton" for parts in product("BDFGK", "aeiou", "lmnprstv")]
    Random(1).shuffle(names)
    data = {name: {"revenue": 1000 + names.index(name), "orders": 7} for name in sorted(names)}
    (claim,) = Checked(checker_of(data), f"{names[site]} had the {rank} revenue.").claims
    assert [fact.key for fact in claim.facts or claim.nearest] == [f"{names[each]}.revenue" for each in (site, rival)]


def test_an_edit_that_hands_on_the_same_costs_only_its_paragraph_and_moves_the_fixes_below(monkeypatch):
    checker, below = checker_of(SITES), "\n\nRevenue at Birch was 5,320."
    Checked(checker, "Revenue at Alder was 4,120." + below)
    decided, decide = [], prose.check_figure
    monkeypatch.setattr(prose, "check_figure", lambda *given: decided.append(given[1].text) or decide(*given))
    text = "Revenue at Alder was 4,120, we hear." + below
    (finding,) = Checked(checker, text).findings
    assert decided == ["4,120"]
    assert (text[slice(*finding.fixes[0].span)], finding.fixes[0].text) == ("5,320", "5,230")
