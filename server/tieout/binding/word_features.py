"""What the words say, as numbers: of the mention itself, and of each descriptor in its context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.binding.candidates import Field
from tieout.binding.context import ANCHORS, FAR_ANCHORS, RINGS, SLOTS, Rings, Site
from tieout.binding.index import Descriptor, FactIndex
from tieout.binding.names import SHARED_ROLES, Names, Way
from tieout.binding.sentences import MOODS, Mention, Sentence
from tieout.language.figure_reader import HEDGES
from tieout.language.lexicon import word_file

Array = NDArray[np.float32]
RING_COLUMN = {name: column for column, name in enumerate(RINGS)}
CONTESTED = [
    RING_COLUMN[name]
    for name in (
        "sentence",
        "left",
        "right",
        "recent",
        "phrase left",
        "phrase right",
        "aligned",
        "carried",
        "heading",
        "row",
        "column",
        "anchor in sentence",
        "last name",
        "last anchor",
        "last subject",
        "comparand right",
        "opening",
    )
]
DESCRIPTOR_ROLES = (*sorted(SHARED_ROLES), "negation", "fraction", "per", "naming", "outlay", "signed")
MARKS = ("(", ")", ",", ".", "-", ";", "", "figure", "period", "unknown", "known", "hinted", "–", "/", "%")
WINDOWS = ("L1", "L2", "L3", "R1", "R2", "phrase left", "phrase right", "left", "right", "title")
DIMENSIONS = ("", "percent", "points", "money", "multiple", "time")


@cache
def mention_columns() -> dict[str, int]:
    english = word_file("en")
    cues = [f"{family} {sign}" for family in english["cues"] for sign in (1, -1)]
    signs = [*english["roles"], *english["cues"], "more", "less", *MARKS]
    names = [
        *(f"{window} {sign}" for window in WINDOWS for sign in signs),
        *(f"cue {cue}" for cue in cues),
        *(f"hedge {hedge}" for hedge in HEDGES),
        *(f"mood {mood}" for mood in (*MOODS, "question", "quotation")),
        *(f"dimension {dimension}" for dimension in (*DIMENSIONS, "other")),
        *(f"{slot} {state}" for slot in SLOTS for state in ("known", "hinted", "unknown")),
        *(f"{ring} {state}" for ring in (*ANCHORS, *FAR_ANCHORS) for state in ("present", "anchored")),
        *(
            f"unknown in {place} {count}"
            for place in ("phrase", "sentence", "row", "column", "heading")
            for count in range(4)
        ),
        *(f"kind {kind}" for kind in ("paragraph", "heading", "item", "cell", "quote")),
        *(
            "figure",
            "statement",
            "flag",
            "scaled",
            "rate",
            "tentative",
            "signed",
            "digits",
            "word",
            "fraction",
            "decimals",
        ),
        *(
            "first",
            "only",
            "listed",
            "comparand",
            "negated",
            "is hedge",
            "size",
            "tied left",
            "tied right",
            "own label",
            "lone",
            "refers back",
        ),
    ]
    return {name: column for column, name in enumerate(names)}


def _state(sentence: Sentence, position: int) -> str:
    if position in sentence.known:
        return "hinted" if position in sentence.hinted else "known"
    return "unknown" if position in sentence.unknown else "neither"


def _signs(sentence: Sentence, position: int) -> Iterator[str]:
    """What a token is, in terms that every language shares."""
    tokens = sentence.tokens
    yield from tokens.roles(position)
    yield tokens.word(position) if tokens.kind(position) in ("mark", "") else tokens.kind(position)
    yield _state(sentence, position)
    for mention in sentence.mentions:
        if mention.cue and mention.first <= position < mention.end:
            yield from (mention.cue.family, "more" if mention.cue.sign > 0 else "less")


def _window_names(site: Site) -> Iterator[str]:
    mention, sentence = site.mention, site.sentence
    first = mention.first
    while mention.figure and mention.figure.hedge and mention.figure.hedge in sentence.tokens.roles(first - 1):
        first -= 1
    windows: tuple[Iterable[int], ...] = (
        *([first - step] for step in (1, 2, 3)),
        *([mention.end + step] for step in (0, 1)),
        sentence.before(mention, sentence.phrase),
        sentence.after(mention, sentence.phrase),
        range(mention.first),
        sentence.after(mention, sentence.clause),
    )
    signs: dict[int, list[str]] = {}
    for window, positions in zip(WINDOWS, windows, strict=False):
        found = {sign for at in positions for sign in signs.get(at) or signs.setdefault(at, list(_signs(sentence, at)))}
        yield from (f"{window} {sign}" for sign in found)
    frame = site.reading.frame
    titles = (frame.row, frame.column) if site.reading.passage.cell else (frame.heading,)
    yield from (f"title {role}" for title in titles for role in title.roles)


def _unknown_names(site: Site) -> Iterator[str]:
    mention, sentence, frame = site.mention, site.sentence, site.reading.frame
    sides = {"left": range(mention.first - 1, -1, -1), "right": sentence.after(mention, sentence.phrase)}
    for side, positions in sides.items():
        for slot, position in zip((1, 2, 3), (at for at in positions if sentence.is_content[at]), strict=False):
            yield f"{side} {slot} {_state(sentence, position)}"
    in_phrase = sum(sentence.phrase[position] == sentence.phrase[mention.first] for position in sentence.unknown)
    counts = {"phrase": in_phrase, "sentence": (len(sentence.unknown) + 1) // 2}
    counts |= {place: len(getattr(frame, place).unknown) for place in ("row", "column", "heading")}
    yield from (f"unknown in {place} {min(count, 3)}" for place, count in counts.items())


def mention_features(site: Site, neighbours: Mapping[str, Sequence[Mention]], index: FactIndex) -> Array:
    mention, sentence = site.mention, site.sentence
    names = [
        *_window_names(site),
        *_unknown_names(site),
        f"mood {sentence.mood(mention)}",
        f"kind {site.reading.passage.kind}",
    ]
    values: dict[str, float] = {
        "first": sentence.figures_before[mention.first] == 0,
        "only": len(sentence.figures) == 1,
        "tied left": mention in sentence.tied,
        "tied right": mention in sentence.tied.values(),
        "own label": any(
            mention.first <= hit.position < mention.end
            and hit.way == Way.EXACT
            and sentence.tokens.word(hit.position)[0].isdigit()
            for hit in sentence.hits
        ),
        "lone": len(sentence.tokens) <= mention.end - mention.first + 1,
        "refers back": sentence.refers_back,
        "listed": len(sentence.run_of(mention)) > 1,
        "comparand": sentence.is_comparand[mention.first],
        "negated": sentence.is_negated(mention),
        "size": min(np.log10(len(index.facts) + 1), 3) - 1.5,
    }
    if figure := mention.figure:
        dimension = figure.unit.dimension if figure.unit.dimension in DIMENSIONS else "other"
        names += ["figure", figure.form, f"hedge {figure.hedge}", f"dimension {dimension}"]
        values |= {"scaled": figure.unit.scale != 1, "rate": bool(figure.unit.per), "tentative": figure.tentative}
        values |= {"signed": figure.signed, "decimals": min(figure.decimals, 3) / 2}
    elif mention.cue:
        names.append(f"cue {mention.cue.family} {mention.cue.sign}")
        values["is hedge"] = any(
            0 <= f.first - mention.end < 2 and f.figure and f.figure.hedge for f in sentence.figures
        )
    elif mention.statement:
        names.append("flag" if mention.statement.value is True else "statement")
    for ring, figures in neighbours.items():
        values[f"{ring} present"] = bool(figures)
        values[f"{ring} anchored"] = sum(
            min(1, sum(site.anchor_of(figure).facts.values())) for figure in figures
        ) / max(len(figures), 1)
    columns = mention_columns()
    features = np.zeros(len(columns), np.float32)
    features[[columns[name] for name in names if name in columns]] = 1
    features[[columns[name] for name in values]] = list(values.values())
    return features


class DescriptorFeatures:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.index = names.index
        self._traits: dict[int, list[float]] = {}

    def _traits_of(self, number: int) -> list[float]:
        if number not in self._traits:
            each: Descriptor = self.index.descriptors[number]
            share = len(each.facts) / len(self.index.facts)
            written = [word.written for word in each.words]
            self._traits[number] = [
                *(1, share, share == 1, len(each.facts) == 1, each.is_note, each.is_optional, len(written) > 1),
                *(bool(each.period), each.period[1:2] == "y", each.age == 0, each.age == 1, each.is_earliest),
                *(written[0][0].isdigit(), max(map(len, written)) < 4, self.names.polarity.get(number, 0)),
                *(role in each.roles for role in DESCRIPTOR_ROLES),
            ]
        return self._traits[number]

    def of(self, field: Field, rings: Rings) -> Array:
        row = {descriptor: number for number, descriptor in enumerate(field.descriptors)}
        entries = [
            (row[descriptor] * len(RINGS) + RING_COLUMN[name], weight)
            for name, weights in rings.items()
            for descriptor, weight in weights.items()
            if descriptor in row
        ]
        evidence = np.zeros((len(row), len(RINGS)), np.float32)
        if entries:
            places, weights = zip(*entries, strict=True)
            evidence.put(places, weights)
        # Descriptors that no operand holds together are rivals: naming one speaks against the other.
        together = field.membership.T @ field.membership
        rivals = (together == 0) & (together.diagonal() > 0)
        contested = evidence[:, CONTESTED]
        strongest_rival = (rivals[:, :, None] * contested).max(axis=1, initial=0)
        leads = contested > strongest_rival
        traits = np.array([self._traits_of(descriptor) for descriptor in field.descriptors], np.float32)
        return np.hstack([evidence, strongest_rival, leads, traits], dtype=np.float32)
