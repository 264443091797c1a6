"""Each candidate as numbers: what stage one may see, and apart from that, how its value fits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.binding.candidates import OPERATIONS, Candidate, Field, has_digits_of, unit_of_operand
from tieout.binding.context import Site
from tieout.binding.index import UNNAMED_COST, FactIndex, Floats
from tieout.binding.names import STRENGTH
from tieout.binding.operands import KINDS, Operand
from tieout.binding.sentences import Mention
from tieout.binding.word_features import Array
from tieout.claims.agreement import accepted_range, covers, data_rounding
from tieout.language.figures import Figure

Flags = NDArray[np.bool_]
ANCHORED_BY = (
    "anchor before",
    "anchor after",
    "anchor in sentence",
    "anchor as base",
    "last anchor",
    "anchor in passage",
)
OPERATION_NUMBER = {name: number for number, name in enumerate(OPERATIONS)}
CLASHES = ("currency", "points", "dimension")
ANCHOR_WIDTH = len(ANCHORED_BY) + 4
OPERAND_WIDTH = len(KINDS) + ANCHOR_WIDTH + 14
FIT_WIDTH = 24
TINY = 1e-12


def _log(values: Floats) -> Floats:
    return np.log10(np.abs(values) + TINY)


def _operand_traits(operand: Operand, figure: Figure | None, index: FactIndex) -> list[float]:
    unit, size = unit_of_operand(operand, index), abs(operand.value)
    written = figure.unit if figure else unit
    return [
        *(operand.kind == kind for kind in KINDS),
        *(
            operand.value < 0,
            size <= 1,
            size <= 100,
            float(size).is_integer(),
            index.facts[operand.facts[0]].positional,
        ),
        *(
            unit.dimension in ("percent", "points"),
            unit.dimension == "fraction",
            unit.dimension == "money",
            not unit.dimension,
        ),
        *(
            bool(unit.dimension) and unit.dimension == written.dimension,
            bool(operand.group and operand.group.is_last_label),
        ),
        len(operand.facts) > 2,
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
    features[:-1, ANCHOR_WIDTH + 2 :] = [_operand_traits(each, site.mention.figure, index) for each in field.operands]
    return features


class Table:
    """The candidates of one mention, as columns."""

    def __init__(self, site: Site, field: Field, candidates: Sequence[Candidate], index: FactIndex) -> None:
        self.site, self.field, self.candidates, self.index = site, field, candidates, index
        names, *numbers, self.routes = zip(*candidates, strict=True)
        self.operations = np.array([OPERATION_NUMBER[name] for name in names])
        self.first, self.second, self.values, self.factors = map(np.array, numbers)
        raw = np.array([*(operand.value for operand in field.operands), 0])
        self.left, self.right = np.nan_to_num(raw[self.first]), np.nan_to_num(raw[self.second])
        self.is_something, self.is_pair = self.first >= 0, self.second >= 0
        base = np.where(self.right == 0, TINY, self.right)
        self.derived = np.stack([self.left - self.right, self.left / base - 1, self.left / base]) * self.is_pair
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
        accepted, agreed = accepted_range(figure), []
        for row, (_, first, _, value, factor, route) in enumerate(self.candidates):
            fact = self.fact_of(row)
            rounding = 0 if fact is None else data_rounding(value / factor, self.index.facts[fact].decimals) * factor
            agreed.append(first >= 0 and route.clash in ("", "points") and covers(figure, accepted, value, rounding))
        return np.array(agreed)

    def parts(self) -> tuple[Array, Array, Array]:
        """For each candidate, the descriptors that its operands share, and those of only the first or second."""
        first, second = self.field.membership[self.first], self.field.membership[self.second]
        shared = np.where(self.is_pair[:, None], first * second, first)
        return shared, first - shared, second * (1 - first)

    def blind_features(self, neighbours: Mapping[str, Sequence[Mention]], polarity: Sequence[int]) -> Array:
        operands = _operand_features(self.site, self.field, neighbours, self.index)
        operands = np.hstack([operands, self._explanation()])
        senses = np.array([*polarity, 0])[self.first]
        columns = [*self._pair_columns(neighbours), *self._unit_columns(), senses == 0, senses < 0]
        blocks = [np.eye(len(OPERATIONS))[self.operations], operands[self.first], operands[self.second]]
        return np.hstack([*blocks, np.array(columns, np.float32).T * self.is_something[:, None]], dtype=np.float32)

    def _pair_columns(self, neighbours: Mapping[str, Sequence[Mention]]) -> list[Floats | Flags]:
        field, index = self.field, self.index
        descriptors = [index.descriptors[number] for number in field.descriptors]
        _, only_first, only_second = self.parts()
        required = index.required[field.descriptors]
        own = np.maximum(only_first @ required, only_second @ required)
        ages = np.array([max(each.age, 0) * (20 if each.period[1:2] == "y" else 1) for each in descriptors])
        lag = (only_second - only_first) @ ages
        facts = [index.facts[operand.facts[0]] for operand in field.operands]
        labels_apart = np.array(
            [
                sum(map(str.__ne__, facts[a].labels, facts[b].labels))
                + 2 * (len(facts[a].labels) != len(facts[b].labels))
                for a, b in zip(self.first.tolist(), self.second.tolist(), strict=True)
            ]
        )
        units = np.array([operand.unit_id for operand in field.operands])
        places = np.array([operand.facts[0] for operand in field.operands])
        gap = np.abs(_log(self.left) - _log(self.right))
        is_alike = units[self.first] == units[self.second]
        columns = [
            own <= 1,
            own > 2,
            lag > 0,
            lag < 0,
            np.isin(lag, (1, 20)),
            labels_apart <= 1,
            is_alike,
            gap < 0.3,
            gap > 1,
        ]
        columns.append(places[self.first] < places[self.second])
        for name in ("anchor before", "anchor after", "anchor in sentence"):
            echo = np.zeros(len(self.first))
            for mention in neighbours[name]:
                assert mention.figure
                trust = (
                    min(mention.figure.significant_digits, 3)
                    / 3
                    * (1 - max(mention.anchor.facts.values(), default=0) / 2)
                )
                echo = np.maximum(echo, trust * has_digits_of(mention.figure, self.derived).any(axis=0))
            columns.append(echo)
        return [column * self.is_pair for column in columns]

    def _explanation(self) -> Array:
        """Per operand: the names near the mention that it leaves unexplained, and its own that go unnamed."""
        sentence, mention, field = self.site.sentence, self.site.mention, self.field
        column = {descriptor: number for number, descriptor in enumerate(field.descriptors)}
        naming = np.zeros((len(column), len(sentence.tokens)), np.float32)
        for position, descriptor, way in sentence.hits:
            naming[column.get(descriptor, 0), position] += STRENGTH[way] * (descriptor in column)
        unexplained = naming.max(axis=0) - np.minimum(field.membership @ naming, naming.max(axis=0))
        words, figures, phrase = (
            np.array(each[: len(sentence.tokens)])
            for each in (sentence.words_before, sentence.figures_before, sentence.phrase)
        )
        nearness = 1 / (1 + np.abs(words - words[mention.first]))
        is_left = np.arange(len(words)) < mention.first
        rings = [
            nearness * is_left,
            nearness * ~is_left,
            phrase == phrase[mention.first],
            figures == figures[mention.first],
        ]
        head = next((second for second, first in sentence.tied.items() if first is mention), mention)
        is_counted = np.zeros(len(words), bool)  # the word after a figure says what it counts
        for figure in sentence.figures:
            after = figure.end + (sentence.tokens.word(figure.end) == "-")
            is_counted[after : after + 1] = True
            if figure is head:
                rings.append(np.arange(len(words)) == after)
        rings += [np.zeros(len(words))] * (mention.figure is None)
        is_name = np.array([token.text.istitle() for token in sentence.tokens.items]) & is_left
        rings += [nearness * is_left * ~is_counted, is_name & (words >= words[is_name].max(initial=0) - 1)]
        strength = field.weights + UNNAMED_COST * self.index.required[field.descriptors]
        unnamed = [self.index.required[field.descriptors] & (strength < limit) for limit in (0.2, 0.6)]
        counts = np.hstack([unexplained @ np.array(rings).T, field.membership @ np.array(unnamed).T])
        features: Array = np.minimum(np.hstack([counts, counts - counts[:-1].min(axis=0)]), 2, dtype=np.float32)
        features[-1] = 0
        return features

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
        typos = np.zeros((2, len(sizes)), bool)
        for row in np.flatnonzero(is_near).tolist() if len(text) > 1 else ():
            if len(other := f"{sizes[row] / step:.0f}") == len(text):
                typos[:, row] = sorted(other) == sorted(text), sum(map(str.__ne__, other, text)) == 1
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
