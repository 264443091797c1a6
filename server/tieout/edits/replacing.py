"""Changes what a document says while keeping how it is written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from tieout.claims.results import Fix
from tieout.edits.escaping import escape
from tieout.edits.markup import is_inside, wrappers_around
from tieout.language.spans import Span
from tieout.prose.model import Document, Syntax
from tieout.prose.positions import LINE_BREAK, line_ending

_HABIT_REACH = 20_000  # how far we look for the way the writer groups digits
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_ON_THE_LINE = str.maketrans(_SUPERSCRIPTS, "0123456789-+")
_TOKEN = re.compile(rf"[0-9]+(?:[.,'’\xa0\u202f][0-9]+)*|[{_SUPERSCRIPTS}]+|[^\W\d{_SUPERSCRIPTS}]+|.", re.DOTALL)


def replace(document: Document, span: Span, text: str) -> str:
    """The source to put at `span` so that it reads as `text`. All markup inside the span is kept, in order."""
    source = document.source
    syntax: Syntax = "latex" if is_inside(document, span, "maths") else document.syntax
    if syntax == "markdown" and "`" not in text and is_inside(document, span, "code"):
        return text  # a backslash escapes nothing there
    block = document.block_at(span.start)
    first, last = (block.to_text(span.start), block.to_text(span.end)) if block else (0, 0)
    if not block or first >= last:
        return escape(text, syntax)
    old = block.passage.text[first:last]
    places = [block.to_source(Span(at, at + 1)) for at in range(first, last)]
    spelling = _Spelling(document, syntax, old, places)
    outputs = _distribute(old, text, places, [wrapper.inner for wrapper in wrappers_around(document, span)])

    pieces = []
    done = span.start
    for place, group in groupby(range(len(old)), key=places.__getitem__):
        letters = list(group)
        output = "".join(outputs[at] for at in letters)
        if output != "".join(old[at] for at in letters):
            pieces += [source[done : place.start], spelling.write(output, old[letters[0]], place)]
            done = place.end
    return "".join(pieces) + source[done : span.end]


class _Spelling:
    """Writes each character the way the old text had it: `\\%`, `{,}`, `&nbsp;`."""

    def __init__(self, document: Document, syntax: Syntax, old: str, places: list[Span]) -> None:
        self.source = document.source
        self.syntax = syntax
        shared = {place for place, following in pairwise(places) if place == following}
        self.known = {
            letter: self.source[place.start : place.end]
            for letter, place in zip(old, places, strict=True)
            if place not in shared and place.start < place.end and letter != " " and not letter.isalnum()
        }
        nearby = (max(0, places[0].start - _HABIT_REACH), places[0].start + _HABIT_REACH)
        if syntax == "latex" and "," not in old and self.source.find("{,}", *nearby) >= 0:
            self.known[","] = "{,}"

    def write(self, text: str, replaced: str, place: Span) -> str:
        if replaced in _SUPERSCRIPTS and self.source[place.start] != replaced:
            exponent = text.translate(_ON_THE_LINE)
            return f"{{{exponent}}}" if self.source[place.start - 1] == "^" and len(exponent) > 1 else exponent
        runs = groupby(text, key=self.known.__contains__)
        return "".join(
            "".join(map(self.known.__getitem__, run)) if is_known else self._escape("".join(run))
            for is_known, run in runs
        )

    def _escape(self, text: str) -> str:
        return escape("x" + text, self.syntax)[1:]  # as in the middle of a line, where "-" starts no list


def _distribute(old: str, new: str, places: list[Span], insides: list[Span]) -> list[str]:
    """What each character of the old text becomes. Figures and words are matched up whole."""
    outputs = list(old)
    tokens, new_tokens = list(_TOKEN.finditer(old)), _TOKEN.findall(new)
    matcher = SequenceMatcher(None, [_shape(token[0]) for token in tokens], list(map(_shape, new_tokens)), False)
    opening = ""
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        gone, come = tokens[start:end], new_tokens[new_start:new_end]
        if len(gone) == len(come):
            changes = [(range(*token.span()), text) for token, text in zip(gone, come, strict=True) if token[0] != text]
        else:
            changes = [(range(gone[0].start(), gone[-1].end()), "".join(come))] if gone else []
        for letters, text in changes:
            _spread(outputs, letters, text, places, insides)
        if not gone and start:
            outputs[tokens[start - 1].end() - 1] += "".join(come)
        elif not gone:
            opening = "".join(come)
    outputs[0] = opening + outputs[0]
    return outputs


def _shape(token: str) -> str:
    return "0" if token[0].isdecimal() else "²" if token[0] in _SUPERSCRIPTS else "a" if token[0].isalpha() else token


def _spread(outputs: list[str], letters: range, text: str, places: list[Span], insides: list[Span]) -> None:
    """Where markup divides the letters, each part keeps its share, so that no emphasis is left empty."""
    starts = [at for at in letters if at == letters.start or places[at].start > places[at - 1].end]
    for at in letters:
        outputs[at] = ""
    if len(text) < len(starts):
        outputs[max(starts, key=lambda at: sum(inside.contains(places[at]) for inside in insides))] = text
        return
    end = letters.stop
    for remaining, start in reversed(list(enumerate(starts))):
        cut = max(remaining, len(text) - (end - start)) if remaining else 0
        text, outputs[start], end = text[:cut], text[cut:], start


def fix_edits(source: str, fixes: Iterable[Fix]) -> list[tuple[Span, str]]:
    """The fixes as edits in source order, with the file's line endings. Of two that overlap, the earlier is kept."""
    ending = line_ending(source)
    edits: list[tuple[Span, str]] = []
    appendices: dict[str, None] = {}
    for fix in sorted(fixes, key=lambda fix: fix.span.start):
        if edits and (fix.span.start < edits[-1][0].end or fix.span == edits[-1][0]):
            continue
        # A break that the fix only carries over stays as it is, even in a file of mixed endings.
        has_breaks = LINE_BREAK.search(source, *fix.span)
        edits.append((fix.span, fix.text if has_breaks else LINE_BREAK.sub(ending, fix.text)))
        appendices[fix.appendix] = None
    present = set(LINE_BREAK.split(source)) if any(appendices) else set()
    if new := [appendix for appendix in appendices if appendix and appendix not in present]:
        closing_breaks = len(LINE_BREAK.findall(source, len(source.rstrip("\r\n"))))
        text = "\n" * max(0, 2 - closing_breaks) + "\n\n".join(new) + "\n"
        edits.append((Span(len(source), len(source)), LINE_BREAK.sub(ending, text)))
    return edits


def apply_fixes(source: str, fixes: Iterable[Fix]) -> str:
    pieces = []
    done = 0
    for span, text in fix_edits(source, fixes):
        pieces += [source[done : span.start], text]
        done = span.end
    return "".join(pieces) + source[done:]
