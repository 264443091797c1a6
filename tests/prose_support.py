"""Helpers for the tests of readers and edits."""

from tieout.language.spans import Span
from tieout.prose.readers import read_document


def texts(name, source):
    return [block.passage.text for block in read_document(name, source).blocks]


def passage(name, source, text):
    return next(block.passage for block in read_document(name, source).blocks if block.passage.text == text)


def find(document, text):
    """The source span of the first place that reads as `text`."""
    block = next(block for block in document.blocks if text in block.passage.text)
    start = block.passage.text.index(text)
    return block.to_source(Span(start, start + len(text)))


def written(document, span):
    return document.source[span.start : span.end]


def reads_as(document, span):
    block = document.block_at(span.start) or document.blocks[document.blocks_before(span.start)]
    return block.passage.text[block.to_text(span.start) : block.to_text(span.end)]


def cited(name, source):
    document = read_document(name, source)
    return [(citation.source, reads_as(document, citation.content)) for citation in document.citations]
