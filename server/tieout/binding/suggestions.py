"""Which fact is the writer about to quote?"""

from __future__ import annotations

from bisect import bisect_right

from tieout.binding.binder import Binder
from tieout.binding.reading import Weights, merge, strongest
from tieout.facts.model import Fact
from tieout.prose.model import Document

ALREADY_QUOTED = 1.0  # how far a fact drops once the sentence has stated it


def suggest(binder: Binder, document: Document, offset: int, limit: int) -> list[Fact]:
    index = binder.index
    salience: Weights = {}
    quoted: dict[int, float] = {}
    if place := bisect_right(document.blocks, offset, key=lambda block: block.span.start):
        block = document.blocks[place - 1]
        reading = binder.reader.read(block.passage)
        for title, weight in zip(reading.frame, (0.4, 0.2, 0.3, 1, 1, 0.2), strict=True):
            merge(salience, title.named, weight)
        for sentence in reading.sentences:
            starts = [block.to_source(sentence.tokens.span(position)).start for position in range(len(sentence.tokens))]
            cursor = bisect_right(starts, offset - 1)
            if not cursor:
                break
            salience = {descriptor: weight * 0.6 for descriptor, weight in salience.items()}
            for hit in sentence.hits:
                merge(salience, strongest([hit]), 1 + 1 / (1 + cursor - hit.position) if hit.position < cursor else 0.8)
            quoted = {
                fact: share
                for figure in sentence.figures
                if figure.end <= cursor
                for fact, share in figure.anchor.facts.items()
            }
    pool = index.pool(salience) if salience else index.everything[:limit]
    scores = index.scores(pool, salience) + index.is_number[pool]
    for fact, share in quoted.items():
        scores[pool == fact] -= ALREADY_QUOTED * share
    return [index.facts[fact] for fact in pool[(-scores).argsort(kind="stable")[:limit]].tolist()]
