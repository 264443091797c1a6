"""A sentence as the binder sees it: its mentions, the descriptors that it names, and its rough structure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from tieout.binding.names import Hit, Way
from tieout.binding.statements import Statement
from tieout.binding.values import Matches
from tieout.language.figures import Figure
from tieout.language.lexicon import Cue
from tieout.language.spans import Span
from tieout.language.tokens import Tokens

PHRASE_MARKS = frozenset(",;:()—|")
CLAUSE_MARKS = frozenset(";—")
QUOTES = frozenset('"“”„«»')
OPENING_WORDS = 4
NEGATION_REACH = 4
MOODS = ("hypothetical", "forecast", "target", "reported", "modal")
LONGEST_ITEM = 4  # words of an item in "A, B and C"
# Roles that a word can have and still say what a figure is about.
NAMING_ROLES = frozenset(
    {"naming", "signed", "negative", "unscaled", "fraction", "share", "wins", "limit", "decision", "choice"}
)


class Anchor(NamedTuple):
    """What a figure is probably about, for the sake of its neighbours. Both map to a likelihood."""

    facts: dict[int, float]
    descriptors: dict[int, float]


NO_ANCHOR = Anchor({}, {})


@dataclass(slots=True, eq=False)
class Mention:
    """A figure, a comparing word or a stated value: whatever makes a claim."""

    first: int  # token positions
    end: int
    span: Span  # in the passage's text
    figure: Figure | None = None
    cue: Cue | None = None
    statement: Statement | None = None
    salience: dict[int, float] = field(default_factory=dict)  # how near each descriptor is named
    shortlist: Sequence[int] = ()  # the numbers of the data that a figure's words name best
    matches: Matches | None = None
    anchor: Anchor = NO_ANCHOR  # guessed from the value


def _are_tied(tokens: Tokens, first: Mention, second: Mention) -> bool:
    between = [at for at in range(first.end, min(second.first, first.end + 4)) if tokens.word(at) not in "-–/±"]
    return (
        not between
        or (len(between) == 1 and second.first - first.end in (1, 3) and "of" in tokens.roles(between[0]))
        or (second.first - first.end == 3 and len(between) == 1 and tokens.touches(second.first))
    )


class Sentence:
    def __init__(self, span: Span, tokens: Tokens, mentions: list[Mention], hits: list[Hit]) -> None:
        self.span = span
        self.tokens = tokens
        self.mentions = mentions
        self.figures = [mention for mention in mentions if mention.figure]
        self.hits = hits
        self.known = {hit.position for hit in hits if hit.way != Way.ROLE}
        items = tokens.items
        self.is_content = [bool(token.terms) and token.kind != "figure" for token in items]
        self.hinted = self.known - {hit.position for hit in hits if hit.way < Way.ROLE}
        # The figures of "8-15" or "85.0 ± 1.9" share their words, so they count as one.
        self.tied = {second: first for first, second in pairwise(self.figures) if _are_tied(tokens, first, second)}
        starts = {mention.first for mention in self.figures if mention not in self.tied}
        self.words_before = list(accumulate(self.is_content, initial=0))
        self.figures_before = list(accumulate((position in starts for position in range(len(items))), initial=0))
        opens_clause = [token.text in CLAUSE_MARKS or "contrast" in token.roles for token in items]
        self.clause = list(accumulate(opens_clause))
        self.phrase = list(
            accumulate(
                opens or (token.kind != "figure" and (token.text in PHRASE_MARKS or "and" in token.roles))
                for token, opens in zip(items, opens_clause, strict=True)
            )
        )

    @cached_property
    def unknown(self) -> frozenset[int]:
        """Positions of the words that say something, yet name nothing in the data."""
        cues = {position for mention in self.mentions for position in range(mention.first, mention.end)}
        return frozenset(
            position
            for position, token in enumerate(self.tokens.items)
            if self.is_content[position]
            and position not in self.known
            and position not in cues
            and token.roles <= NAMING_ROLES
        )

    @cached_property
    def opening(self) -> list[Hit]:
        """The names among the first few words, which mostly are the subject."""
        end = self.figures[0].first if self.figures else len(self.tokens)
        return [hit for hit in self.hits if hit.position < end and self.words_before[hit.position] < OPENING_WORDS]

    @cached_property
    def refers_back(self) -> bool:
        return any(
            "pronoun" in token.roles
            for position, token in enumerate(self.tokens.items[:8])
            if self.words_before[position] < 2
        )

    @cached_property
    def is_comparand(self) -> list[bool]:
        """Per token: does it follow "than", "against" or "above" within one phrase?"""
        ends = {mention.end for mention in self.mentions if mention.cue and mention.cue.family != "direction"}
        flags, inside = [], False
        for position, token in enumerate(self.tokens.items):
            if position and self.phrase[position] != self.phrase[position - 1]:
                inside = False
            flags.append(inside or position in ends)
            inside = flags[-1] or not token.roles.isdisjoint(("than", "versus", "from"))
        return flags

    @cached_property
    def lists(self) -> list[list[range]]:
        """The items of each "A, B and C" of words."""
        tokens, found = self.tokens, []
        for position, token in enumerate(tokens.items):
            if "and" in token.roles and tokens.kind(position + 1) != "figure":
                items, at = [self._item(position + 1, 1)], position - 1 - (tokens.word(position - 1) == ",")
                while item := self._item(at, -1):
                    items.insert(0, item)
                    if tokens.word(item.start - 1) != ",":
                        break
                    at = item.start - 2
                found.append(items)
        return found

    def _item(self, start: int, step: int) -> range:
        at, tokens = start, self.tokens
        while abs(at - start) < LONGEST_ITEM and (tokens.kind(at) in ("word", "period") or tokens.word(at) == "-"):
            if tokens.roles(at) & {"and", "be", "in", "for", "with"} and at != start:
                break
            at += step
        return range(start, at) if step > 0 else range(at + 1, start + 1)

    def run_of(self, mention: Mention) -> list[Mention]:
        """The figures listed together with this one: "36% and 58%"."""
        runs: list[list[Mention]] = []
        for figure in self.figures:
            between = range(runs[-1][-1].end, figure.first) if runs else range(3)
            if 0 < len(between) < 3 and all(
                self.tokens.word(at) in ",." or "and" in self.tokens.roles(at) for at in between
            ):
                runs[-1].append(figure)
            else:
                runs.append([figure])
        return next((run for run in runs if mention in run), [mention])

    def last_tied_to(self, mention: Mention) -> Mention:
        return next((second for second, first in self.tied.items() if first is mention), mention)

    def counted_by(self, mention: Mention) -> int:
        """The position of the word that says what a figure counts: "12 orders", "a 12-order day"."""
        return mention.end + (self.tokens.word(mention.end) == "-")

    def before(self, mention: Mention, units: Sequence[int]) -> Iterator[int]:
        """Token positions to the left of a mention, nearest first, within its phrase or clause."""
        position = mention.first - 1
        while position >= 0 and units[position] == units[mention.first]:
            yield position
            position -= 1

    def after(self, mention: Mention, units: Sequence[int]) -> Iterator[int]:
        position = mention.end
        while position < len(units) and units[position] == units[mention.end - 1]:
            yield position
            position += 1

    def is_negated(self, mention: Mention) -> bool:
        tokens = self.tokens
        near = [
            position for position in self.before(mention, self.phrase) if mention.first - position <= NEGATION_REACH
        ]
        if tokens.lexicon.negates_last:
            near += [position for position in self.after(mention, self.phrase) if tokens.kind(position) == "word"][-1:]
        return any("negation" in tokens.roles(at) and tokens.word(at + 1) != "-" for at in near)  # unlike "no-shows"

    def mood(self, mention: Mention) -> str:
        """How a mention reads if it is no plain assertion: one of MOODS, "question" or "quotation"."""
        tokens = self.tokens
        if "?" in tokens.words[-2:]:
            return "question"
        if sum(word in QUOTES for word in tokens.words[: mention.first]) % 2:
            return "quotation"
        if any("hypothetical" in token.roles for token in tokens.items[: mention.first]):
            return "hypothetical"
        near = [
            *self.before(mention, self.phrase),
            *(at for at in self.after(mention, self.phrase) if at == mention.end),
        ]
        return next((mood for mood in MOODS if any(mood in tokens.roles(position) for position in near)), "")
