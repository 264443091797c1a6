"""Retrieval: the paragraphs that a sentence may rest on, by its words and by its figures."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from pathlib import PurePosixPath
from typing import NamedTuple

from tieout.evidence.matching import ONE_SIDED, has_value_of, magnitude, magnitudes
from tieout.evidence.paragraphs import Paragraph
from tieout.evidence.statements import Statement

TOP = 4  # paragraphs in a first search
SATURATION, LENGTH_BIAS = 1.2, 0.75  # the k1 and b of BM25
FUSION_OFFSET = 60  # the k of reciprocal rank fusion
MOST_VISITED = 3000  # entries of an index that one search reads, the rarest words first


class Query(NamedTuple):
    statement: Statement
    section: frozenset[str] = frozenset()  # if some source has a section of such a name, only those are searched
    source: str = ""  # the only one to search


class Candidate(NamedTuple):
    paragraph: Paragraph
    is_filler: bool = False  # it shares no word and no figure with the sentence


class Library:
    """The index of one version of a project's source texts."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.names = dict.fromkeys(paragraph.origin.name for paragraph in paragraphs)
        self._postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        counts = [Counter(term for each in paragraph.statements for term in each.terms) for paragraph in paragraphs]
        usual = sum(count.total() for count in counts) / max(len(counts), 1) or 1
        for number, count in enumerate(counts):
            damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * count.total() / usual)
            for term, times in count.items():
                self._postings[term].append((number, times / (times + damping)))
        figures = (
            (magnitude(named.figure), number, named.figure)
            for number, paragraph in enumerate(paragraphs)
            for statement in paragraph.statements
            for named in statement.figures
        )
        self._figures = sorted(figures, key=itemgetter(0))

    def search(self, query: Query, top: int = TOP) -> list[Candidate]:
        """The best first. Where too few match, their neighbours fill up the list."""
        by_words, by_figures = self._by_words(query.statement), self._by_figures(query.statement)
        fused: defaultdict[int, float] = defaultdict(float)
        for scores in (by_words, by_figures):
            eligible = (number for number in scores if query.source in ("", self.paragraphs[number].origin.name))
            for rank, number in enumerate(sorted(eligible, key=lambda n: (-scores[n], -by_words.get(n, 0), n))):
                fused[number] += 1 / (FUSION_OFFSET + rank)
        ranked = sorted(fused, key=lambda number: -fused[number])
        in_section = [number for number in ranked if query.section & self.paragraphs[number].section]
        found = (in_section or ranked)[:top]
        fillers = dict.fromkeys(number for number in self._neighbours(found) if number not in fused)
        return [
            *(Candidate(self.paragraphs[number]) for number in found),
            *(Candidate(self.paragraphs[number], is_filler=True) for number in islice(fillers, top - len(found))),
        ]

    def _by_words(self, statement: Statement) -> dict[int, float]:
        scores: defaultdict[int, float] = defaultdict(float)
        lists = [self._postings[term] for term in dict.fromkeys(statement.terms) if term in self._postings]
        budget = MOST_VISITED
        for postings in sorted(lists, key=len):
            rarity = math.log(1 + (len(self.paragraphs) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, frequency in postings[:budget]:
                scores[number] += rarity * frequency
            budget = max(0, budget - len(postings))
        return scores

    def _by_figures(self, statement: Statement) -> dict[int, float]:
        """A figure of more digits is less likely to match by chance."""
        scores: defaultdict[int, float] = defaultdict(float)
        for figure in (named.figure for named in statement.figures):
            low, high = magnitudes(replace(figure, hedge="about") if figure.hedge in ONE_SIDED else figure)
            first = bisect_left(self._figures, low, key=itemgetter(0))
            end = min(bisect_right(self._figures, high, key=itemgetter(0)), first + MOST_VISITED)
            for number in {number for _, number, stated in self._figures[first:end] if has_value_of(figure, stated)}:
                scores[number] += figure.significant_digits
        return scores

    def _neighbours(self, found: Sequence[int]) -> Iterator[int]:
        for number in found:
            name = self.paragraphs[number].origin.name
            for near in (number + 1, number - 1):
                if 0 <= near < len(self.paragraphs) and self.paragraphs[near].origin.name == name:
                    yield near

    def named(self, cited: str) -> str:
        """The source that a citation means by its path, or by the end of it; empty if none or several."""
        if cited in self.names:
            return cited
        ending = "/" + PurePosixPath(cited.replace("\\", "/")).as_posix()
        found = [name for name in self.names if f"/{name}".endswith(ending)]
        return found[0] if len(found) == 1 else ""
