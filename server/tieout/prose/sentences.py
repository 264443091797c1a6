"""A passage's text to sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator

import sentencex  # type: ignore[import-untyped]

from tieout.language.spans import Span

_WINDOW = 2000  # the splitter's cost grows faster than its input, so it is given this much at a time
_INNER_STOP = re.compile(r"[.!?…。！？؟।]\D")
# The splitter takes units for initials or titles, and reads on after a closing bracket or quotation mark.
_MISSED_STOP = re.compile(
    r"""(?:\d\s?(?:[a-zA-Z]|pp|Mio|Mrd|Tsd|mil|mld|tis)\.|[a-z\d%]{3}[.!?][)"”“]) (?=[A-ZÄÖÜČŘŠŽÚ])"""
)
_LAST_WORD = re.compile(r"(?<![\w.])([\w.]+)\.$")

# These lead up to something, so they never end a sentence.
_LEADING = re.compile(
    r"approx|appr|vs|ca|cca|cf|e\.g|i\.e|incl|excl|resp|Figs?|Tab|Eqs?|Dr|Prof|Mrs?"
    r"|bzw|z\.B|d\.h|u\.a|rd|ggü|ggf|inkl|exkl|zzgl|vgl|Nr|Abb|sog|durchschn"
    r"|např|tj|tzn|tzv|vč|přibl|zhr|č|obr|odst|popř|příp",
    re.IGNORECASE,
)
# These follow a figure: they end a sentence only before a capitalised word that is no unit.
_TRAILING = re.compile(
    r"mil|mill|tis|mld|Mio|Mrd|Tsd|Bio|bn|mn|est|avg|max|min|no|pp|p\.a|p\.p|pct|etc|al|hod|obyv", re.I
)
_GERMAN_SCALE = re.compile(r"Mio|Mrd|Tsd|Bio")
_UNIT = re.compile(r"Kč|Euros?\b|Dollar|Franken|[A-Z]{2}|[A-Z]\b")
_GERMAN_ORDINAL = re.compile(r"\b(?:[aiu]m|vom|zum|zur|beim|de[mnrs]|die|das|seit|ab|bis) \d{1,3}\.$", re.I)
_GERMAN_COUNTED = re.compile(
    r"(?:Januar|Jänner|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber|Quartal|Halbjahr|Platz)\b"
)
_GERMAN_OPENER = re.compile(r"(?:D(?:er|ie|as|amit|abei|ies\w*)|Im|In|Es|Wir|Eine?)\b")
_SPACED_ABBREVIATION = re.compile(r"\b(?:[zduoi]\.|z\.\s[BT]\.|d\.\sh\.|u\.\sa\.)$")


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """Spans in `text`, in order and without the space around them."""
    spans: list[Span] = []
    start = 0
    for end in _boundaries(text, language or "en"):
        if end < len(text) and _runs_on(text[max(start, end - 40) : end], text[end : end + 20], language):
            continue
        sentence = text[start:end]
        if words := sentence.strip():
            first = start + len(sentence) - len(sentence.lstrip())
            spans.append(Span(first, first + len(words)))
        start = end
    return spans


def _boundaries(text: str, language: str) -> Iterator[int]:
    start = 0 if _INNER_STOP.search(text) else len(text)
    while start < len(text):
        # The splitter sees no stop before a footnote mark, so the mark is hidden from it.
        window = text[start : start + _WINDOW].replace("\ufffc ", "  ")
        ends = [found["start_index"] for found in sentencex.get_sentence_boundaries(language, window)[1:]]
        ends = sorted({*ends, *(stop.end() for stop in _MISSED_STOP.finditer(window))})
        yield from (start + end for end in ends)
        if start + _WINDOW >= len(text):
            break
        start += max([_WINDOW // 2, *ends[-1:]])
    yield len(text)


def _runs_on(before: str, after: str, language: str) -> bool:
    before, after = before.rstrip(), after.lstrip()
    last = _LAST_WORD.search(before)
    if not last:
        return False
    word = last[1]
    if _LEADING.fullmatch(word) or _SPACED_ABBREVIATION.search(before):
        return True
    if _GERMAN_SCALE.fullmatch(word):  # German nouns have capitals too
        return not _GERMAN_OPENER.match(after)
    if _TRAILING.fullmatch(word):
        return not after[:1].isupper() or bool(_UNIT.match(after))
    if word.isdigit() and len(word) <= 3:
        if language == "de":
            ordinal = _GERMAN_ORDINAL.search(before) and not _GERMAN_OPENER.match(after)
            return bool(ordinal or _GERMAN_COUNTED.match(after)) or not after[:1].isupper()
        return language == "cs" and not after[:1].isupper()
    return False
