"""Each candidate as numbers: what stage one may see, and apart from that, how its value fits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce

import numpy as np

from tieout.binding.arrays import Flags, Floats, finite
from tieout.binding.candidates import OPERATIONS, Candidate, Field, has_digits_of, unit_of_operand
from tieout.binding.context import Site
from tieout.binding.explanation import explanation_features
from tieout.binding.index import FactIndex
from tieout.binding.operands import KINDS, Operand
from tieout.binding.sentences import Mention
from tieout.binding.word_features import Array
from tieout.claims.agreement import accepted_range, covers, data_rounding
from tieout.language.figures import Figure

ANCHORED_BY = (
    "anchor before",
    "anchor after",
    "anchor in sentence",
    "anchor as base",
    "last anchor",
    "anchor in passage",
)
OPERATION_NUMBER = {name: number for number, name in enumerate(OPERATIONS)}
ONE_OPERATION = np.eye(len(OPERATIONS), dtype=np.float32)
CLASHES = ("currency", "points", "dimension")
ANCHOR_WIDTH = len(ANCHORED_BY) + 4
OPERAND_WIDTH = len(KINDS) + ANCHOR_WIDTH + 14
FIT_WIDTH = 24
MOST_DIGITS = 18  # that an integer array holds
TINY = 1e-12
COARSEST_DATA = 1.1  # a stored value that is further off than this factor cannot have been rounded from the figure


def _log(values: Floats) -> Floats:
    return np.log10(np.abs(values) + TINY)


def _operand_traits(field: Field, figure: Figure | None, index: FactIndex) -> list[Flags]:
    operands, sizes = field.operands, np.abs(field.values)
    kinds = np.array([KINDS.index(each.kind) for each in operands])
    dimensions = np.array([unit_of_operand(each, index).dimension for each in operands])
    is_bare = dimensions == ""
    return [
        *(kinds == number for number in range(len(KINDS))),
        *(field.values < 0, sizes <= 1, sizes <= 100, sizes % 1 == 0),
        np.array([index.facts[each.facts[0]].positional for each in operands]),
        (dimensions == "percent") | (dimensions == "points"),
        *(dimensions == "fraction", dimensions == "money", is_bare),
        ~is_bare & (dimensions == figure.unit.dimension if figure else True),
        np.array([each.group is not None and each.group.is_last_label for each in operands]),
        np.array([len(each.facts) > 2 for each in operands]),
    ]


def _operand_features(site: Site, field: Field, neighbours: Mapping[str, Sequence[Mention]], index: FactIndex) -> Array:
    features = np.zeros((len(field.operands) + 1, OPERAND_WIDTH), np.float32)
    row = {operand.facts[0]: number for number, operand in enumerate(field.operands) if operand.kind == "fact"}
    for column, name in enumerate(ANCHORED_BY):
        for figure in neighbours[name]:
            for fact, share in site.anchor_of(figure).facts.items():
                # Lists tend to follow the data's order, so the neighbours of an anchored fact count too.
                for step, shift in ((0, 0), (1, 1), (-1, 2)) if column < 2 else ((0, 0),):
                    if fact + step in row:
                        at = row[fact + step], column if not shift else len(ANCHORED_BY) + 2 * column + shift - 1
                        features[at] = max(features[at], share)
    shortfall = field.scores[:-1].max() - field.scores[:-1]
    features[:-1, ANCHOR_WIDTH] = np.minimum(shortfall, 3) / 2
    features[:-1, ANCHOR_WIDTH + 1] = shortfall < 1e-4
    features[:-1, ANCHOR_WIDTH + 2 :] = np.array(_operand_traits(field, site.mention.figure, index)).T
    return features


@lru_cache(maxsize=1 << 12)
def _are_close(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Whether two facts differ in one label at most."""
    return len(first) == len(second) and sum(map(str.__ne__, first, second)) <= 1


def _typos(written: str, numbers: Floats) -> Flags:
    """Which numbers round to the written digits in another order, and which to those with one changed."""
    typos, rounded = np.zeros((2, len(numbers)), bool), np.rint(numbers)
    if 1 < len(written) <= MOST_DIGITS:
        is_as_long = (10.0 ** (len(written) - 1) <= rounded) & (rounded < 10.0 ** len(written))
        own = [*map(int, reversed(written))]
        digits = rounded[is_as_long, None].astype(np.int64) // 10 ** np.arange(len(own)) % 10
        typos[:, is_as_long] = (np.sort(digits) == sorted(own)).all(axis=1), (digits != own).sum(axis=1) == 1
    return typos


class Table:
    """The candidates of one mention, as columns."""

    def __init__(self, site: Site, field: Field, candidates: Sequence[Candidate], index: FactIndex) -> None:
        self.site, self.field, self.candidates, self.index = site, field, candidates, index
        names, *numbers, self.routes = zip(*candidates, strict=True)
        self.operations = np.array([OPERATION_NUMBER[name] for name in names])
        self.first, self.second, self.values, self.factors = map(np.array, numbers)
        raw = finite(np.append(field.values, 0))
        self.left, self.right = raw[self.first], raw[self.second]
        self.is_something, self.is_pair = self.first >= 0, self.second >= 0
        base = np.where(self.right == 0, TINY, self.right)
        self.derived = np.array([self.left - self.right, self.left / base - 1, self.left / base]) * self.is_pair
        figure = site.mention.figure
        self.holds: Flags = self._agreement(figure) if figure else self.values > 0

    def operands_of(self, row: int) -> list[Operand]:
        return [self.field.operands[number] for number in self.candidates[row][1:3] if number >= 0]

    def fact_of(self, row: int) -> int | None:
        """The fact of a candidate that is one fact as it stands."""
        candidate = self.candidates[row]
        operand = self.field.operands[candidate.first]
        return operand.facts[0] if candidate.operation == "value" and operand.kind == "fact" else None

    def _agreement(self, figure: Figure) -> Flags:
        accepted, sizes = accepted_range(figure), np.abs(self.values)
        agreed: Flags = (
            self.is_something & (sizes * COARSEST_DATA >= accepted[0]) & (sizes <= accepted[1] * COARSEST_DATA)
        )
        for row in agreed.nonzero()[0].tolist():
            *_, value, factor, route = self.candidates[row]
            fact = self.fact_of(row)
            rounding = 0 if fact is None else data_rounding(value / factor, self.index.facts[fact].decimals) * factor
            agreed[row] = route.clash in ("", "points") and covers(figure, accepted, value, rounding)
        return agreed

    def parts(self) -> tuple[Array, Array, Array]:
        """For each candidate, the descriptors that its operands share, and those of only the first or second."""
        first, second = self.field.membership[self.first], self.field.membership[self.second]
        shared = np.where(self.is_pair[:, None], first * second, first)
        return shared, first - shared, second * (1 - first)

    def blind_features(self, neighbours: Mapping[str, Sequence[Mention]], polarity: Sequence[int]) -> Array:
        operands = _operand_features(self.site, self.field, neighbours, self.index)
        operands = np.hstack(
            [operands, explanation_features(self.site.sentence, self.site.mention, self.field, self.index)]
        )
        senses = np.array([*polarity, 0])[self.first]
        columns = [*self._pair_columns(neighbours), *self._unit_columns(), senses == 0, senses < 0]
        blocks = [ONE_OPERATION[self.operations], operands[self.first], operands[self.second]]
        return np.hstack([*blocks, np.array(columns, np.float32).T * self.is_something[:, None]], dtype=np.float32)

    def _pair_columns(self, neighbours: Mapping[str, Sequence[Mention]]) -> list[Floats | Flags]:
        field, index = self.field, self.index
        descriptors = [index.descriptors[number] for number in field.descriptors]
        _, only_first, only_second = self.parts()
        required = index.required[field.descriptors]
        own = np.maximum(only_first @ required, only_second @ required)
        ages = np.array([max(each.age, 0) * (20 if each.period[1:2] == "y" else 1) for each in descriptors])
        lag = (only_second - only_first) @ ages
        labels = [index.facts[operand.facts[0]].labels for operand in field.operands]
        are_close = [b >= 0 and _are_close(labels[a], labels[b]) for _, a, b, _, _, _ in self.candidates]
        places = np.array([operand.facts[0] for operand in field.operands])
        gap = np.abs(_log(self.left) - _log(self.right))
        is_alike = field.unit_ids[self.first] == field.unit_ids[self.second]
        columns = [
            own <= 1,
            own > 2,
            lag > 0,
            lag < 0,
            (lag == 1) | (lag == 20),
            np.array(are_close),
            is_alike,
            gap < 0.3,
            gap > 1,
        ]
        columns.append(places[self.first] < places[self.second])
        echoes = {mention: self._echo(mention) for mention in neighbours["anchor in sentence"]}
        for name in ("anchor before", "anchor after", "anchor in sentence"):
            columns.append(reduce(np.maximum, map(echoes.__getitem__, neighbours[name]), np.zeros(len(self.first))))
        return list(np.array(columns) * self.is_pair)

    def _echo(self, other: Mention) -> Floats:
        """How surely each pair's arithmetic gives another figure of the sentence."""
        assert other.figure
        trust = min(other.figure.significant_digits, 3) / 3 * (1 - max(other.anchor.facts.values(), default=0) / 2)
        return np.where(has_digits_of(other.figure, self.derived).any(axis=0), trust, 0.0)

    def _unit_columns(self) -> list[Floats | Flags]:
        figure = self.site.mention.figure
        floor = 2 * 10.0**-figure.decimals if figure else 0  # 0 and 3 are of one magnitude
        clashes = np.array([route.clash for route in self.routes])
        distance = (
            np.abs(_log(np.abs(self.values) + floor) - np.log10(abs(figure.value) + floor + TINY))
            if figure
            else np.zeros(len(clashes))
        )
        is_whole = np.abs(self.values - np.round(self.values)) < 1e-9
        return [
            *(clashes == clash for clash in CLASHES),
            *(distance > limit for limit in (0.5, 1, 2)),
            np.array([route.stated for route in self.routes]),
            self.factors != [route.factors[0] for route in self.routes] if figure else distance > 0,
            is_whole * bool(figure and figure.decimals),
            ~is_whole * bool(figure and not figure.decimals),
            (np.abs(self.left) > np.abs(self.right)) * self.is_pair * bool(figure),
        ]

    def fit_features(self) -> Array:
        """The first column says whether the candidate's value is the written one, or its claim holds."""
        figure = self.site.mention.figure
        columns = self._figure_fit(figure) if figure else [self.factors == 0, self.factors < 0.01, self.factors > 0.5]
        features = np.zeros((len(self.holds), FIT_WIDTH), np.float32)
        features[:, 0] = self.holds
        start = 4 if figure else 1
        features[:, start : start + len(columns)] = np.array(columns, np.float32).T * self.is_something[:, None]
        if figure:
            matches = self.site.mention.matches
            count = len(matches.facts) if matches else 0
            features[:, -4:] = [
                min(figure.significant_digits, 4) / 2,
                count > 0,
                min(np.log10(count + 1), 2),
                min(figure.trailing_zeros, 2) / 2,
            ]
        return features

    def _figure_fit(self, figure: Figure) -> list[Floats | Flags]:
        written, step, sizes = abs(figure.value), 10.0**-figure.decimals, np.abs(self.values)
        misses, error = ~self.holds, np.abs(_log(sizes) - np.log10(written + TINY))
        digits = min(figure.significant_digits, 4) - bool(figure.hedge)
        is_near = misses & (error < 1)
        text = f"{written / step:.0f}"
        typos = _typos(text, np.where(is_near, sizes / step, 0))
        same_digits = misses & has_digits_of(figure, self.values)
        return [
            self.holds * (digits > 1),
            self.holds * (digits > 2),
            self.holds * (digits > 3),
            *(error < limit for limit in (0.01, 0.03, 0.08, 0.2)),
            misses & (np.abs(sizes - written) < 1.5 * step),
            *(typo * min(len(text), 4) / 3 for typo in typos),
            same_digits * digits / 3,
            (misses & (np.abs(np.abs(self.values / self.factors) - written) <= step / 2)) * digits / 3,
            (misses & has_digits_of(figure, self.derived).any(axis=0)) * digits / 3,
            *self._swap_columns(misses, digits),
        ]

    def _swap_columns(self, misses: Flags, digits: int) -> list[Floats | Flags]:
        """Is the written value that of a close relative? Then it may have been taken from the wrong line."""
        matching = self.first[self.holds & (self.operations == OPERATION_NUMBER["value"])]
        required = self.field.membership * self.index.required[self.field.descriptors]
        shared = required @ required[matching].T
        sizes = required.sum(axis=1)
        apart = np.maximum(sizes[:, None] - shared, sizes[matching] - shared).min(axis=1, initial=9)[self.first]
        is_single = misses & ~self.is_pair
        return [is_single & (apart <= 1), (is_single & (apart <= 1)) * digits / 3, is_single & (apart == 2)]
