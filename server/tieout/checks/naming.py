"""Names that a writer seems to use for a part of a key, which `[terms]` could record."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tieout.binding.index import FactIndex
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.prose import ProseChecker, locale_of
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Document

LONGEST_NAME = 5  # words
MOST_NAMES = 3


class Name(NamedTuple):
    words: str
    part: str


def names_to_learn(prose: ProseChecker, document: Document, selection: Span) -> list[Name]:
    """For selected words, or for the unknown words before the figure under the cursor."""
    if not (block := document.block_at(selection.start)):
        return []
    passages, at = prose.passages(locale_of(document)), Span(*map(block.to_text, selection))
    sentence = next((each for each in passages.read(block.passage).sentences if each.span.contains(at)), None)
    if not sentence:
        return []
    selected = block.passage.text[at.start : at.end].strip()
    figures = [each for each in sentence.figures if each.figure and _touches(each.figure.whole, at)]
    if figures:
        phrases = list(_unknown_phrases(sentence, figures[0]))
    else:
        is_name = (
            0 < len(selected.split()) <= LONGEST_NAME and OPAQUE not in selected and any(map(str.isalpha, selected))
        )
        figures, phrases = sentence.figures, [selected] * is_name
    parts = dict.fromkeys(part for each in figures for part in _unnamed_parts(passages.binder.index, sentence, each))
    return [Name(words, part) for words in phrases for part in parts][:MOST_NAMES]


def _touches(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def _unknown_phrases(sentence: Sentence, figure: Mention) -> Iterator[str]:
    tokens = sentence.tokens
    clause = (at for at in range(figure.first) if sentence.clause[at] == sentence.clause[figure.first])
    for is_unknown, group in groupby(clause, key=lambda at: at in sentence.unknown and tokens.kind(at) == "word"):
        if is_unknown and len(run := list(group)) <= LONGEST_NAME:
            yield tokens.text[slice(*tokens.span(run[0], run[-1] + 1))]


def _unnamed_parts(index: FactIndex, sentence: Sentence, figure: Mention) -> Iterator[str]:
    """Of the fact that the value matches. A period or a word such as "median" is often left unsaid, so is no gap."""
    if shares := figure.anchor.facts:
        named = {hit.descriptor for hit in sentence.hits}
        for number in sorted(index.descriptors_of(max(shares, key=shares.__getitem__)) - named):
            descriptor = index.descriptors[number]
            if not (descriptor.is_optional or descriptor.period or "average" in descriptor.roles):
                yield "_".join(word.written for word in descriptor.words if not word.is_unit)
