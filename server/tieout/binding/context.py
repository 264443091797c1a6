"""The rings of context around a mention: for each descriptor, where and how it is named or anchored."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from tieout.binding.index import FactIndex
from tieout.binding.names import STRENGTH, Hit, Way
from tieout.binding.reading import MEMORY, PASSAGE_REACH, Frame, Reading, Weights, merge, strongest, unknown_words
from tieout.binding.sentences import OPENING_WORDS, Anchor, Mention, Sentence
from tieout.binding.surroundings import Surroundings
from tieout.language.periods import preceding

SLOTS = ("left 1", "left 2", "left 3", "right 1", "right 2", "right 3")
IN_SENTENCE = (
    *("sentence", "left", "right", "recent", "phrase left", "phrase right", "clause", "own left", "own right"),
    *("one back", "subject", "comparand left", "comparand right", "taken", "glued", "modified", "qualified"),
    *("aligned", "misaligned", "cut off", "negated", "in brackets", "own digits", "coverage", "own comparand"),
    *SLOTS,
    *(way.name for way in Way),
    *("proper name", "last name", "opening", "first of clause"),
)
BEFORE = (
    "last sentence",
    "last subject",
    "first subject",
    "carried",
    "last passage",
    "next sentence",
    "precedes",
    "theme",
    "lesson",
    *Frame._fields,
)
ANCHORS = ("anchor before", "anchor after", "anchor in sentence", "anchor as base", "anchor in phrase")
FAR_ANCHORS = ("last anchor", "anchor in passage", "anchor in last passage", "anchor in row", "anchor in column")
RINGS = (*IN_SENTENCE, *BEFORE, *ANCHORS, *FAR_ANCHORS)
ANCHOR_SALIENCE = dict(zip((*ANCHORS, *FAR_ANCHORS), (0.4, 0.4, 0.3, 0, 0.2, 0.3, 0.2, 0.1, 0.7, 0.7), strict=True))
BARRIERS = frozenset({"cause", "part", "excluding"})
QUALIFIERS = frozenset({"of", "from", "for", "in", "at"})

Rings = dict[str, Weights]


class Site(NamedTuple):
    """A mention with all that it may be read by."""

    mention: Mention
    reading: Reading
    number: int  # of its sentence
    surroundings: Surroundings
    settled: Mapping[Mention, Anchor]  # what the passage's figures that are decided already turned out to mean

    def anchor_of(self, figure: Mention) -> Anchor:
        return self.settled.get(figure) or figure.anchor

    @property
    def sentence(self) -> Sentence:
        return self.reading.sentences[self.number]


def sites_of(reading: Reading, number: int, around: Surroundings, settled: Mapping[Mention, Anchor]) -> Iterator[Site]:
    """A sentence's mentions in the order of deciding: its figures, and then the words that compare them."""
    for mention in sorted(reading.sentences[number].mentions, key=lambda mention: mention.figure is None):
        yield Site(mention, reading, number, around, settled)


def neighbours_of(site: Site) -> dict[str, Sequence[Mention]]:
    """The figures whose anchors speak for this one, by where they stand."""
    mention, sentence, around = site.mention, site.sentence, site.surroundings
    others = [figure for figure in sentence.figures if figure is not mention]
    sentences = site.reading.sentences
    earlier = [
        f
        for each in sentences[max(0, site.number - PASSAGE_REACH) : site.number]
        for f in each.figures
        if site.anchor_of(f).facts
    ]
    later = [
        f for each in sentences[site.number + 1 : site.number + 3] for f in each.figures if site.anchor_of(f).facts
    ]
    groups = (
        [figure for figure in others if figure.first < mention.first][-1:],
        [figure for figure in others if figure.first > mention.first][:1],
        others,
        [figure for figure in others if sentence.is_comparand[figure.first]],
        [figure for figure in others if sentence.phrase[figure.first] == sentence.phrase[mention.first]],
        earlier[-1:],
        [*earlier[-PASSAGE_REACH:], *later],
        around.previous.figures if around.previous else (),
        [figure for cell in around.row for figure in cell.figures[:1]],
        [figure for cell in around.column for figure in _counterpart(site, cell)],
    )
    return dict(zip((*ANCHORS, *FAR_ANCHORS), groups, strict=True))


def _counterpart(site: Site, cell: Reading) -> Sequence[Mention]:
    """The figure at the same place in another cell: the spread for a spread."""
    place = site.sentence.figures.index(site.mention) if site.mention.figure else 0
    return cell.figures[place : place + 1]


def _consensus(anchors: Iterable[Mapping[int, float]]) -> Weights:
    """The share of the anchored figures that each descriptor holds for."""
    totals: Weights = defaultdict(float)
    mass = 0.0
    for anchored in anchors:
        mass += max(anchored.values(), default=0)
        for descriptor, weight in anchored.items():
            totals[descriptor] += weight
    return {descriptor: total / max(mass, 1) for descriptor, total in totals.items()}


def rings_of(site: Site, neighbours: Mapping[str, Sequence[Mention]], index: FactIndex) -> Rings:
    rings: Rings = defaultdict(dict)
    _add_sentence(rings, site.sentence, site.mention, index)
    reading, previous = site.reading, site.surroundings.previous
    rings.update((name, title.named) for name, title in zip(Frame._fields, reading.frame, strict=True))
    rings["carried"] = reading.carried[site.number]
    if previous:
        merge(rings["last passage"], previous.carried, MEMORY**site.number)
    if site.number:
        last = reading.sentences[site.number - 1]
        rings["last sentence"] = strongest(last.hits)
        rings["last subject"] = reading.subjects[site.number]
        rings["first subject"] = reading.subjects[1]
    if site.number + 1 < len(reading.sentences):
        rings["next sentence"] = strongest(reading.sentences[site.number + 1].hits)
    for name in ("outer_headings", "heading", "carried", "column", "sentence"):
        for descriptor, weight in rings[name].items():
            period = index.descriptors[descriptor].period
            if weight == 1 and period and (before := index.of_term.get((preceding(period), False))):
                rings["precedes"][before] = 1
    rings["theme"] = dict.fromkeys(site.surroundings.theme, 1)
    lessons = dict(site.surroundings.lessons)
    for word in unknown_words(site.sentence, site.mention, reading.frame) if lessons else ():
        merge(rings["lesson"], dict.fromkeys(lessons.get(word, ()), 1))
    for name, figures in neighbours.items():
        rings[name] = _consensus(site.anchor_of(figure).descriptors for figure in figures)
    return rings


def salience_of(site: Site, rings: Rings) -> Weights:
    salience = dict(site.mention.salience)
    merge(salience, rings["last passage"], 0.3)
    merge(salience, rings["precedes"], 0.3)
    merge(salience, rings["last subject"], 1 if site.sentence.refers_back else 0.6)
    merge(salience, rings["theme"], 0.3)
    merge(salience, rings["lesson"], 0.6)
    merge(salience, rings["aligned"], 2)
    merge(salience, rings["last name"], 1.4)
    for name, factor in ANCHOR_SALIENCE.items():
        for descriptor, weight in rings[name].items() if factor else ():
            salience[descriptor] = salience.get(descriptor, 0) + factor * weight
    return salience


def _add_sentence(rings: Rings, sentence: Sentence, mention: Mention, index: FactIndex) -> None:
    alignment = _alignment(sentence, mention)
    naming: list[Hit] = []  # all but those on the mention's own digits
    for position, group in groupby(sentence.hits, key=lambda hit: hit.position):
        hits, places = list(group), _places(sentence, mention, position)
        if position in alignment:
            places[alignment[position]] = 1
        for (name, weight), (_, descriptor, way) in product(places.items(), hits):
            if weight * STRENGTH[way] > rings[name].get(descriptor, 0):
                rings[name][descriptor] = weight * STRENGTH[way]
        naming += hits if "sentence" in places else []
    named_words: dict[int, set[str]] = defaultdict(set)
    for position, descriptor, way in naming:
        rings[way.name][descriptor] = 1
        named_words[descriptor].add(sentence.tokens.words[position])
    for descriptor, words in named_words.items():
        rings["coverage"][descriptor] = min(1, len(words) / len(index.descriptors[descriptor].words))
    _add_proper_names(rings, sentence, mention, [hit for hit in naming if not index.descriptors[hit.descriptor].period])


def _add_proper_names(rings: Rings, sentence: Sentence, mention: Mention, hits: Sequence[Hit]) -> None:
    """The last one before a mention is most often what it is about."""
    last: list[Hit] = []
    for hit in hits:
        text = sentence.tokens.items[hit.position].text
        if hit.way == Way.EXACT and text[0].isupper():
            rings["proper name"][hit.descriptor] = 1
            if 0 < hit.position < mention.first and text.istitle():
                last = [*last, hit] if last and hit.position - last[-1].position < 2 else [hit]
    rings["last name"] = {hit.descriptor: 1 for hit in last}


def _alignment(sentence: Sentence, mention: Mention) -> dict[int, str]:
    """In "A and B came to 1 and 2", which words go with this figure and which with its neighbour."""
    run = sentence.run_of(mention)
    if len(run) < 2:
        return {}
    return {
        position: "aligned" if place == run.index(mention) else "misaligned"
        for items in sentence.lists
        if len(items) >= len(run)
        for place, item in enumerate(items[-len(run) :])
        for position in item
    }


def _places(sentence: Sentence, mention: Mention, position: int) -> dict[str, float]:
    """The rings that a word of the sentence lies in."""
    tokens, words, figures = sentence.tokens, sentence.words_before, sentence.figures_before
    if mention.first <= position < mention.end:
        if tokens.items[position].text[0].isdigit() or (mention.statement and mention.statement.value is not True):
            return {"own digits": 1}
        return {"sentence": 1, "glued": 1, "clause": 1, "phrase right": 1, "own right": 1}
    is_left = position < mention.first
    lead = sentence.tied.get(mention, mention)
    side, (start, end) = (
        ("left", (position + 1, max(lead.first, position + 1))) if is_left else ("right", (mention.end, position))
    )
    gap, between = words[end] - words[start], figures[end] - figures[start]
    in_phrase = sentence.phrase[position] == sentence.phrase[mention.first]
    owner = next((f for f in reversed(sentence.figures) if f.first <= position), None)
    flags = {
        f"phrase {side}": in_phrase,
        f"own {side}": not between,
        f"comparand {side}": sentence.is_comparand[position],
        "own comparand": sentence.is_comparand[position] and in_phrase and not between,
        "clause": sentence.clause[position] == sentence.clause[mention.first],
        "one back": is_left and between == 1,
        "opening": words[position] < OPENING_WORDS and is_left,
        "first of clause": is_left
        and sentence.clause[position] == sentence.clause[mention.first]
        and words[position] - words[sentence.clause.index(sentence.clause[position])] < 2,
        "subject": position < sentence.mentions[0].first,
        "glued": position == sentence.counted_by(sentence.last_tied_to(mention)),
        "taken": owner is not None
        and sentence.tied.get(owner, owner) is not lead
        and sentence.phrase[owner.first] == sentence.phrase[position]
        and words[position] - words[min(owner.end, position)] < 2,
        "modified": position - 1 in sentence.unknown,
        "qualified": position + 1 in sentence.unknown
        or bool(tokens.roles(position + 1) & QUALIFIERS and {position + 2, position + 3} & sentence.unknown),
        "cut off": any(token.roles & BARRIERS for token in tokens.items[start:end]),
        "negated": bool(tokens.roles(position - 1) & {"negation", "excluding"}),
        "in brackets": tokens.words[start:end].count("(") != tokens.words[start:end].count(")"),
    }
    places = {name: 1.0 for name, holds in flags.items() if holds}
    places |= {"sentence": 1, side: 1 / (1 + 0.4 * gap + between)}
    if is_left:
        places["recent"] = 1 / (1 + (end - start) / 10)
    if gap < 3 and not between and (is_left or in_phrase):
        places[f"{side} {gap + 1}"] = 1
    return places
