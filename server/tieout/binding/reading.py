"""Reading one passage against the data, with nothing from the passages around it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from tieout.binding.arrays import best_first
from tieout.binding.index import FactIndex
from tieout.binding.names import STRENGTH, Hit, Names, Way
from tieout.binding.parsing import LONGEST_SENTENCE, Parse, ParsedSentence, parse
from tieout.binding.sentences import Anchor, Mention, Sentence
from tieout.binding.statements import Statements
from tieout.binding.values import ValueIndex
from tieout.language.figures import Figure
from tieout.language.periods import mark_periods
from tieout.language.spans import Span
from tieout.language.tokens import Tokens, label_tokens
from tieout.language.units import AMBIGUOUS, NO_UNIT, unit_of
from tieout.prose.model import Passage

Weights = dict[int, float]  # by descriptor
MEMORY = 0.7  # how much of a name carries over to the next sentence
PASSAGE_REACH = 8  # figures to either side
SHORTLIST = 4
FAINTEST = 0.05
SURE = 0.7
NAMED = 0.6


class Title(NamedTuple):
    """A heading, a table header or a lead-in."""

    named: Weights
    unknown: tuple[str, ...]  # terms that name nothing
    roles: frozenset[str]


class Frame(NamedTuple):
    heading: Title
    outer_headings: Title
    lead_in: Title
    row: Title
    column: Title
    corner: Title


FRAME_SALIENCE = (0.6, 0.3, 0.5, 1.3, 1.3, 0.4)


@dataclass(frozen=True, slots=True)
class Ending:
    """All that a passage hands on to the next. An edit that leaves it equal does not cost the next one."""

    carried: Weights = field(compare=False)
    figures: Sequence[Mention] = field(compare=False)  # the last few, for their anchors
    content: str  # those names and anchors, in a form that is quick to compare


@dataclass(eq=False)
class Reading:
    passage: Passage
    frame: Frame
    parse: Parse
    sentences: list[Sentence] = field(default_factory=list)
    carried: list[Weights] = field(default_factory=lambda: [{}])  # names from before each sentence, and after the last
    subjects: list[Weights] = field(default_factory=lambda: [{}])  # likewise, but only what sentences opened with
    scale_votes: Counter[float] = field(default_factory=Counter)
    lessons: dict[str, frozenset[int]] = field(default_factory=dict)  # what its right figures show a word to mean
    unknown: set[str] = field(default_factory=set)  # the words beside its mentions that could use a lesson
    fault: str = ""  # why it could not be read

    @property
    def figures(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in sentence.figures]

    @cached_property
    def has_worded_claims(self) -> bool:
        return any(len(each.mentions) > len(each.figures) for each in self.sentences)

    @cached_property
    def ending(self) -> Ending:
        carried, figures = self.carried[-1], self.figures[-PASSAGE_REACH:]
        return Ending(carried, figures, repr([carried, *(figure.anchor for figure in figures)]))


def strongest(hits: Sequence[Hit]) -> Weights:
    named: Weights = {}
    for _, descriptor, way in hits:
        named[descriptor] = max(named.get(descriptor, 0), STRENGTH[way])
    return named


def merge(into: Weights, weights: Mapping[int, float], factor: float = 1.0) -> None:
    for key, weight in weights.items():
        if weight * factor > into.get(key, FAINTEST):
            into[key] = weight * factor


class Reader:
    def __init__(self, index: FactIndex, terms: Mapping[str, Sequence[str]], decimal_mark: str) -> None:
        self.index = index
        self.names = Names(index, terms)
        self.values = ValueIndex(index)
        self.statements = Statements(index)
        self.decimal_mark = decimal_mark
        self.title = lru_cache(maxsize=1 << 12)(self._title)

    def _title(self, text: str) -> Title:
        tokens = label_tokens(text[:LONGEST_SENTENCE], self.names.lexicon)
        mark_periods(tokens, in_label=len(tokens) < 4)
        sentence = Sentence(Span(0, len(text)), tokens, [], self.names.hits(tokens))
        unknown = tuple(tokens.items[position].terms[0] for position in sorted(sentence.unknown))
        return Title(strongest(sentence.hits), unknown, frozenset().union(*(token.roles for token in tokens.items)))

    def read(self, passage: Passage) -> Reading:
        *outer, heading = passage.headings or ("",)
        headers = passage.cell[2:] if passage.cell else ("", "", "")
        frame = Frame(*map(self.title, (heading, " | ".join(outer), passage.lead_in, *headers)))
        reading = Reading(passage, frame, parse(passage, self.index.language, self.decimal_mark))
        framed: Weights = {}
        for title, weight in zip(reading.frame, FRAME_SALIENCE, strict=True):
            merge(framed, title.named, weight)
        for parsed in reading.parse.sentences:
            sentence, context = self._sentence(passage, parsed), dict(framed)
            merge(context, reading.carried[-1], 0.55)
            for mention in sentence.mentions:
                mention.salience = _salience(sentence, mention, context)
                if mention.figure:
                    self._anchor(mention, mention.figure, reading)
                self._learn(sentence, mention, reading)
            carried = strongest(sentence.hits)
            merge(carried, reading.carried[-1], MEMORY)
            subjects = strongest(sentence.opening)
            # A sentence that opens with "it" keeps the subject that it was given.
            merge(subjects, reading.subjects[-1], 0.97 if sentence.refers_back else MEMORY)
            reading.subjects.append(subjects)
            reading.sentences.append(sentence)
            reading.carried.append(carried)
        return reading

    def _sentence(self, passage: Passage, parsed: ParsedSentence) -> Sentence:
        span, tokens, placed, cues = parsed
        mentions = [
            Mention(first, end, figure.span, _in_context(figure, passage))
            for figure, first, end, number in placed
            if not self._is_label(tokens, number)
        ]
        mentions += [Mention(first, end, tokens.span(first, end), cue=cue) for first, end, cue in cues]
        for first, end, statement in self.statements.find(tokens):
            mentions.append(Mention(first, end, tokens.span(first, end), statement=statement))
        # The "three" of "three assists" names nothing, unlike that of "three-point".
        counting = {
            each.number for each in placed if each.figure.form == "word" and tokens.word(each.number + 1) != "-"
        }
        hits = [hit for hit in self.names.hits(tokens) if hit.position not in counting]
        naming = {hit.position for hit in hits if hit.way == Way.EXACT}
        mentions = [
            each for each in mentions if not (each.figure and each.figure.form == "word" and each.first in naming)
        ]
        return Sentence(span, tokens, sorted(mentions, key=lambda mention: mention.first), hits)

    def _is_label(self, tokens: Tokens, number: int) -> bool:
        before = tokens.items[number - 1].terms if number else ()
        return any((term, tokens.words[number]) in self.names.numbered for term in before)

    def _anchor(self, mention: Mention, figure: Figure, reading: Reading) -> None:
        """Guess the fact from the value, for the sake of the figure's neighbours."""
        mention.matches = facts, factors = self.values.matching(figure)
        pool = self.index.pool(mention.salience)
        scores = self.index.scores(pool, mention.salience)
        is_number = self.index.is_number[pool]
        mention.shortlist = pool[is_number][best_first(scores[is_number], SHORTLIST)].tolist()
        if not len(facts):
            return
        digits = figure.significant_digits
        odds = [math.exp(2 * min(score, 20)) for score in self.index.scores(facts, mention.salience).tolist()]
        by_chance = math.sqrt(len(self.index.facts)) * 10.0 ** (1 - min(digits, 9)) * (4 if figure.tentative else 1)
        # A match is the less likely to be meant, the better some other fact is named.
        total = sum(odds) + by_chance * math.exp(1.5 * min(scores.max(initial=0), 20)) / 3
        mention.anchor = anchor = Anchor({}, {})
        for fact, factor, odd in zip(facts.tolist(), factors.tolist(), odds, strict=True):
            if (share := odd / total) < FAINTEST:
                continue
            anchor.facts[fact] = anchor.facts.get(fact, 0) + share
            for descriptor in self.index.descriptors_of(fact):
                anchor.descriptors[descriptor] = anchor.descriptors.get(descriptor, 0) + share
            unit = self.index.facts[fact].unit
            if share > 0.5 and digits > 1 and figure.unit.scale != 1 == unit.scale and not unit.firm:
                reading.scale_votes[round(factor * figure.unit.scale)] += 1

    def _learn(self, sentence: Sentence, mention: Mention, reading: Reading) -> None:
        words = unknown_words(sentence, mention, reading.frame)
        reading.unknown.update(words)
        if words and any(share > SURE for share in mention.anchor.facts.values()):
            held = (
                each for each, share in mention.anchor.descriptors.items() if share > SURE and self.index.required[each]
            )
            if unnamed := frozenset(each for each in held if mention.salience.get(each, 0) < NAMED):
                reading.lessons |= dict.fromkeys(words, unnamed)


def _in_context(figure: Figure, passage: Passage) -> Figure:
    """A table's figure takes the unit that its headers state; a figure in a header or label may be a name."""
    cell = passage.cell
    if not cell:
        return replace(figure, tentative=True) if passage.kind == "heading" and figure.unit.scale == 1 else figure
    if not cell.column and (passage.text in cell.row_header or passage.text == str(cell.row)):
        return replace(figure, tentative=True)
    stated = unit_of((cell.row_header, cell.column_header), (f"*{cell.corner}",))
    if figure.unit == NO_UNIT and stated.dimension not in ("fraction", AMBIGUOUS):
        return replace(figure, unit=stated._replace(firm=False))
    if figure.unit.dimension == "money" and figure.unit.scale == 1 and stated.scale != 1:
        return replace(figure, unit=figure.unit._replace(scale=stated.scale, firm=False))
    return figure


def unknown_words(sentence: Sentence, mention: Mention, frame: Frame) -> list[str]:
    """The terms nearest to a mention that name nothing in the data."""
    left = (
        at
        for at in sentence.before(mention, sentence.clause)
        if sentence.figures_before[at] == sentence.figures_before[mention.first]
    )
    sides = ([at for at in side if at in sentence.unknown] for side in (left, sentence.after(mention, sentence.phrase)))
    near = [
        sentence.tokens.items[at].terms[0] for side, reach in zip(sides, (3, 2), strict=True) for at in side[:reach]
    ]
    return [*near, *frame.row.unknown, *frame.column.unknown]


def _salience(sentence: Sentence, mention: Mention, context: Weights) -> Weights:
    salience = dict(context)
    phrase, words_before = sentence.phrase[mention.first], sentence.words_before
    for position, descriptor, way in sentence.hits:
        if (
            mention.figure
            and mention.first <= position < mention.end
            and sentence.tokens.items[position].text[0].isdigit()
        ):
            continue
        distance = abs(words_before[position] - words_before[mention.first])
        weight = STRENGTH[way] * (0.65 + 0.35 * (sentence.phrase[position] == phrase) + 0.6 / (1 + distance))
        if weight > salience.get(descriptor, 0):
            salience[descriptor] = weight
    return salience
