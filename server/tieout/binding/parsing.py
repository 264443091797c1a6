"""What a passage says whatever the data is: its sentences, with their tokens, figures and comparing words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakValueDictionary

from tieout.language.figure_reader import Placed, read_figures
from tieout.language.lexicon import Cue, lexicon
from tieout.language.periods import mark_periods
from tieout.language.spans import Span
from tieout.language.tokens import Tokens
from tieout.prose.model import Passage
from tieout.prose.sentences import split_sentences

LONGEST_SENTENCE = 800  # characters; a longer one is read in pieces, to keep the cost linear


class ParsedSentence(NamedTuple):
    span: Span
    tokens: Tokens
    figures: list[Placed]
    cues: list[tuple[int, int, Cue]]  # each with its token positions


class Parse:
    """Never changed. The readings of one text share it, so a rerun or a baseline does not parse again."""

    def __init__(self, text: str, is_heading: bool, language: str, decimal_mark: str) -> None:
        self.sentences: list[ParsedSentence] = []
        for span in _sentence_spans(text, language):
            tokens = Tokens(text, lexicon(language), *span)
            mark_periods(tokens)
            figures = read_figures(tokens, decimal_mark, in_heading=is_heading and not span.start)
            self.sentences.append(ParsedSentence(span, tokens, figures, list(_cues(tokens))))


_in_use = WeakValueDictionary[tuple[str, bool, str, str], Parse]()


def parse(passage: Passage, language: str, decimal_mark: str) -> Parse:
    key = (passage.text, passage.kind == "heading", language, decimal_mark)
    return _in_use.get(key) or _in_use.setdefault(key, Parse(*key))


def _sentence_spans(text: str, language: str) -> Iterator[Span]:
    for start, end in split_sentences(text, language):
        while end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            cuts = (text.rfind(gap, start + LONGEST_SENTENCE // 2, limit) for gap in ("; ", ", ", " "))
            cut = next((cut + 1 for cut in cuts if cut > 0), limit)
            yield Span(start, cut)
            start = cut
        yield Span(start, end)


def _cues(tokens: Tokens) -> Iterator[tuple[int, int, Cue]]:
    cues, words, end = tokens.lexicon.cues, tokens.words, 0
    for position, token in enumerate(tokens.items):
        if position >= end and token.kind == "word" and (found := cues.at(words, position)):
            end, cue = found
            is_hedge = "than" in tokens.roles(end) and (
                cues.at(words, end + 1) or tokens.lexicon.fractions.at(words, end + 1)
            )
            if not is_hedge:  # "more than doubled"
                yield position, end, cue
