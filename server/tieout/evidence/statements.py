"""A sentence's words and figures, read the same way in a report and in a source."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from tieout.language.figure_reader import Placed, read_figures
from tieout.language.figures import Figure
from tieout.language.lexicon import lexicon
from tieout.language.periods import is_period, mark_periods
from tieout.language.spans import Span
from tieout.language.tokens import Tokens
from tieout.language.units import NO_UNIT, unit_of
from tieout.prose.model import Passage
from tieout.prose.sentences import split_sentences

Locale = tuple[str, str]  # language and decimal mark
LONGEST_STATEMENT = 800  # characters; a longer sentence is read in pieces
CLAUSE_MARKS = frozenset(",;()—")
CLAUSE_ROLES = frozenset({"and", "contrast", "versus", "from"})

# How far a word names a figure, by where it stands. "64% agree and 21% do not" carries its subject forward only.
OWN_CLAUSE, EARLIER_CLAUSE, LATER_CLAUSE, LATER_FIGURES_CLAUSE, CONTEXT = 1.0, 0.6, 0.5, 0.1, 0.4


@dataclass(frozen=True, slots=True, eq=False)
class NamedFigure:
    figure: Figure
    words: dict[str, float]  # the sentence's terms, by how far they name this figure
    context: frozenset[str]  # those of the headings and the sentence before
    periods: frozenset[str]
    is_negated: bool
    direction: int  # +1 after "rose" or "more", -1 after "fell" or "less"

    def weight(self, term: str) -> float:
        return max(self.words.get(term, 0), CONTEXT * (term in self.context))


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    span: Span  # in the passage's text
    terms: tuple[str, ...]
    figures: tuple[NamedFigure, ...]
    is_supposed: bool  # "if churn rose to 5%"


def tokens_of(text: str, language: str, start: int = 0, end: int | None = None) -> Tokens:
    tokens = Tokens(text, lexicon(language), start, end)
    mark_periods(tokens)
    return tokens


@lru_cache(maxsize=1 << 12)
def terms_of(text: str, language: str) -> frozenset[str]:
    return frozenset(term for token in tokens_of(text[:LONGEST_STATEMENT], language).items for term in token.terms)


def label_of(passage: Passage) -> str:
    """What names a table's cell."""
    return ", ".join(filter(None, (passage.cell.row_header, passage.cell.column_header))) if passage.cell else ""


def section_of(passage: Passage, language: str) -> frozenset[str]:
    return terms_of(" | ".join((*passage.headings, passage.lead_in)), language)


def read_statements(passage: Passage, locale: Locale) -> tuple[Statement, ...]:
    language, decimal_mark = locale
    section, label = section_of(passage, language), terms_of(label_of(passage), language)
    statements: list[Statement] = []
    for span in _pieces(passage.text, language):
        tokens = tokens_of(passage.text, language, *span)
        placed = read_figures(tokens, decimal_mark, in_heading=passage.kind == "heading")
        context = section.union(statements[-1].terms) if statements else section
        figures = tuple(_name(tokens, placed, passage, label, context)) if placed else ()
        terms = (term for token in tokens.items if token.kind != "figure" for term in token.terms)
        is_supposed = any("hypothetical" in token.roles for token in tokens.items)
        statements.append(Statement(span, (*terms, *sorted(label)), figures, is_supposed))
    return tuple(statements)


def _pieces(text: str, language: str) -> Iterator[Span]:
    for start, end in split_sentences(text, language):
        while end - start > LONGEST_STATEMENT:
            cut = text.rfind(", ", start + 1, start + LONGEST_STATEMENT) + 1 or start + LONGEST_STATEMENT
            yield Span(start, cut)
            start = cut
        yield Span(start, end)


def _name(
    tokens: Tokens, placed: list[Placed], passage: Passage, label: frozenset[str], context: frozenset[str]
) -> Iterator[NamedFigure]:
    clauses = list(
        accumulate(
            int(token.kind != "figure" and (token.text in CLAUSE_MARKS or not CLAUSE_ROLES.isdisjoint(token.roles)))
            for token in tokens.items
        )
    )
    with_figures = {clauses[each.first] for each in placed}
    for figure, first, end, _ in placed:
        own = clauses[first]
        words = dict.fromkeys(label, OWN_CLAUSE)
        for position, (token, clause) in enumerate(zip(tokens.items, clauses, strict=True)):
            later = LATER_FIGURES_CLAUSE if clause in with_figures else LATER_CLAUSE
            weight = OWN_CLAUSE if clause == own else EARLIER_CLAUSE if clause < own else later
            weight *= 0.8 + 0.2 / max(first - position, position - end + 1, 1)
            for term in token.terms if token.kind != "figure" else ():
                words[term] = max(words.get(term, 0), weight)
        near = [position for position, clause in enumerate(clauses) if clause == own]
        cues = (tokens.lexicon.cues.at(tokens.words, at) for at in near if not tokens.roles(at) & {"over", "under"})
        yield NamedFigure(
            _with_stated_unit(figure, passage),
            {term: weight for term, weight in words.items() if not is_period(term)},
            context,
            _nearest_periods(dict.fromkeys(context, CONTEXT) | words),
            any("negation" in tokens.roles(position) for position in near),
            next((cue[1].sign for cue in cues if cue), 0),
        )


def _nearest_periods(words: dict[str, float]) -> frozenset[str]:
    """One year, one quarter and so on: the one that names the figure most."""
    periods = sorted(filter(is_period, words), key=lambda term: (words[term], term))
    return frozenset({term[1]: term for term in periods}.values())


def _with_stated_unit(figure: Figure, passage: Passage) -> Figure:
    if not passage.cell or figure.unit != NO_UNIT:
        return figure
    unit = unit_of((passage.cell.row_header, passage.cell.column_header), (f"*{passage.cell.corner}",))
    return replace(figure, unit=unit) if unit.dimension not in ("fraction", "?") else figure
