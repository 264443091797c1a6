"""From a mention to the odds of each thing that it may mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.candidate_features import Table
from tieout.binding.candidates import NOTHING, Candidate, Field, figure_candidates, figure_expression
from tieout.binding.comparisons import RANKING, Comparison, with_rivals
from tieout.binding.context import Site, neighbours_of, rings_of, salience_of
from tieout.binding.index import FactIndex
from tieout.binding.network import Inputs, forward, trained_weights
from tieout.binding.operands import BEST_NAMED, Operand, Operands
from tieout.binding.plain_meaning import with_plain_meaning
from tieout.binding.reading import FAINTEST, Reader, Weights, merge
from tieout.binding.sentences import Anchor
from tieout.binding.word_features import DescriptorFeatures, mention_features
from tieout.claims.expressions import Binary, Call, Constant, Expression
from tieout.facts.factset import FactSet

Express = Callable[[Candidate], Expression]


class Question(NamedTuple):
    """What the model is asked about one mention."""

    table: Table
    inputs: Inputs
    express: Express
    comparison: Comparison | None


class Binder:
    """For one FactSet, read in one language."""

    def __init__(self, facts: FactSet, language: str, decimal_mark: str, terms: Mapping[str, Sequence[str]]) -> None:
        self.index = FactIndex(facts, language)
        self.reader = Reader(self.index, terms, decimal_mark)
        self.operands = Operands(self.index)
        self._descriptor_features = DescriptorFeatures(self.reader.names)

    def question(self, site: Site) -> Question | None:
        """None where the data holds nothing of the kind."""
        neighbours = neighbours_of(site)
        rings = rings_of(site, neighbours, self.index)
        salience = salience_of(site, rings)
        anchored: Weights = {}
        for name, factor in (
            ("anchor before", 1),
            ("anchor after", 1),
            ("anchor in sentence", 0.8),
            ("last anchor", 0.6),
        ):
            for figure in neighbours[name]:
                merge(anchored, site.anchor_of(figure).facts, factor)
        operands = self._operands(site, salience, [fact for fact, share in anchored.items() if share > 0.25])
        if not operands:
            return None
        field = Field.of(operands, salience, anchored, self.index)
        if not field.descriptors:
            return None
        comparison = Comparison(site, site.mention.cue, field, self.reader.names) if site.mention.cue else None
        found, express = (
            (comparison.candidates(), comparison.expression) if comparison else self._candidates(site, field)
        )
        polarity = [comparison.polarity(operand) if comparison else 1 for operand in operands]
        table = Table(site, field, [*map(Candidate, NOTHING), *found], self.index)
        inputs = Inputs(
            mention_features(site, neighbours, self.index)[None],
            self._descriptor_features.of(field, rings),
            *table.parts(),
            table.blind_features(neighbours, polarity),
            table.fit_features(),
        )
        return Question(table, inputs, express, comparison)

    def _operands(self, site: Site, salience: Weights, anchored: Sequence[int]) -> Sequence[Operand]:
        mention = site.mention
        if mention.statement:
            return [*map(self.operands.of_fact, self.operands.best(mention.statement.facts, salience, BEST_NAMED))]
        if mention.cue and mention.cue.family == "significance":
            p_values = self.index.with_role("p_value")
            return [
                *map(
                    self.operands.of_fact,
                    self.operands.best(p_values[self.index.values[p_values] <= 1], salience, BEST_NAMED),
                )
            ]
        near = self.operands.near(salience, mention.matches.facts if mention.matches else None, anchored)
        return with_rivals(near, self.operands) if mention.cue and mention.cue.family in RANKING else near

    def _candidates(self, site: Site, field: Field) -> tuple[Iterator[Candidate], Express]:
        if figure := site.mention.figure:
            found = figure_candidates(figure, field, self.index, site.surroundings.implied_scale)
            return found, partial(figure_expression, figure=figure, field=field, index=self.index)
        return self._statements(site, field)

    def _statements(self, site: Site, field: Field) -> tuple[Iterator[Candidate], Express]:
        assert site.mention.statement
        stated, values = site.mention.statement.value, self.reader.statements.values
        is_negated = site.sentence.is_negated(site.mention)

        def express(candidate: Candidate) -> Expression:
            operand = field.operands[candidate.first]
            fact = self.index.facts[operand.facts[0]]
            written = (
                str(fact.value)
                if values[operand.facts[0]] == stated
                else site.reading.passage.text[slice(*site.mention.span)]
            )
            claim = operand.expression(self.index)
            claim = claim if stated is True else Binary("==", claim, Constant(written))
            return Call("not", (claim,)) if is_negated else claim

        truths = ((values[operand.facts[0]] == stated) != is_negated for operand in field.operands)
        return (Candidate("state", number, value=truth) for number, truth in enumerate(truths)), express


def odds_of(question: Question) -> Floats:
    """The probability of each candidate, as the committee's mean."""
    odds: Floats = np.exp(forward(question.inputs, trained_weights())[1]).mean(axis=0)[:, 0]
    return with_plain_meaning(question.table, odds)


def anchor_from(table: Table, odds: Floats) -> Anchor:
    """What a decided figure tells its neighbours."""
    anchor = Anchor({}, {})
    for row in np.flatnonzero((odds > FAINTEST) & table.is_something).tolist():
        operands = table.operands_of(row)
        for operand in operands:
            share = odds[row] / len(operands)
            for weights, keys in zip(
                anchor, (operand.facts * (operand.kind == "fact"), operand.descriptors), strict=True
            ):
                weights.update({key: weights.get(key, 0) + share for key in keys})
    return anchor
