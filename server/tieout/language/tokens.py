"""Text to tokens: the same for a sentence and for a label in the data."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from tieout.language.lexicon import Lexicon
from tieout.language.phrases import fold
from tieout.language.spans import Span

NUMBER = (
    r"\d{1,3}(?:[ \u00a0\u202f\u2009]\d{3})+(?![\d/])(?:[.,]\d+)?"
    r"|\d+(?:[.,'’]\d+)*(?:[eE][-+−]?\d{1,3}\b|\s?[×x·]\s?10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})?"
    r"|(?<![\w.)])\.\d+"
)
TOKEN = re.compile(
    rf"(?P<number>{NUMBER})"
    r"|(?P<word>(?:US|A|C|NZ|S|HK|R)\$|(?:EUR|USD|GBP|CHF|CZK|RMB)(?=\d)|°C|n['’]t\b|[^\W\d_]+?(?=n['’]t\b)|[^\W\d_](?:[^\W_]|[\u0300-\u036f])*)"
    r"|(?P<mark>[^\s_])"
)
LABEL_SEAM = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=\d)(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|\b(?<=n)(?=[A-Z])|(?<=[a-zA-Z]{3})(?=(?:19|20)\d\d)"
)
POWER_UNIT = re.compile(r"\b[kMGT]W[hp]\b")
PLAIN_MARKS = str.maketrans("‐‑’", "--'")
NO_ROLES: frozenset[str] = frozenset()


@dataclass(slots=True)
class Token:
    kind: str  # word, number or mark; then period or figure, once recognised
    text: str
    start: int
    end: int
    terms: tuple[str, ...] = ()  # what it is matched by: a stem, a number, or periods such as "@y2025"
    roles: frozenset[str] = NO_ROLES


@lru_cache(maxsize=1 << 15)
def _look_up(kind: str, written: str, lexicon: Lexicon) -> tuple[str, tuple[str, ...], frozenset[str], bool]:
    """A token's plain spelling, terms and own roles, and whether it may start a longer phrase that has a role."""
    word = fold(written).translate(PLAIN_MARKS)
    is_content = kind == "word" and word not in lexicon.stop
    terms = (word,) if kind == "number" else (lexicon.stem(written),) if is_content else ()
    phrases = lexicon.roles.starting_with(word)
    if not phrases:
        return word, terms, NO_ROLES, False
    return word, terms, frozenset(role for rest, role in phrases if not rest), any(rest for rest, _ in phrases)


class Tokens:
    def __init__(self, text: str, lexicon: Lexicon, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.lexicon = lexicon
        self.items: list[Token] = []
        self.words: list[str] = []
        phrase_starts = []
        for match in TOKEN.finditer(text, start, len(text) if end is None else end):
            kind, written = match.lastgroup or "", match[0]
            word, terms, roles, may_go_on = _look_up(kind, written, lexicon)
            if may_go_on:
                phrase_starts.append(len(self.words))
            self.items.append(Token(kind, written, match.start(), match.end(), terms, roles))
            self.words.append(word)
        for position in phrase_starts:
            self._mark_roles(position)

    def _mark_roles(self, position: int) -> None:
        for end, role in self.lexicon.roles.all_at(self.words, position):
            for token in self.items[position:end]:
                if role not in token.roles:
                    token.roles |= {role}

    def __len__(self) -> int:
        return len(self.items)

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def roles(self, position: int) -> frozenset[str]:
        return self.items[position].roles if 0 <= position < len(self.items) else NO_ROLES

    def kind(self, position: int) -> str:
        return self.items[position].kind if 0 <= position < len(self.items) else ""

    def span(self, first: int, end: int | None = None) -> Span:
        """Of one token, or of those from `first` up to `end`."""
        return Span(self.items[first].start, self.items[end - 1 if end else first].end)

    def touches(self, position: int) -> bool:
        """True if no space stands between this token and the one before."""
        return 0 < position < len(self.items) and self.items[position - 1].end == self.items[position].start


def label_tokens(label: str, lexicon: Lexicon) -> Tokens:
    """Tokens of a key or header, with camelCase and glued years taken apart."""
    kept_whole = POWER_UNIT.sub(lambda unit: unit[0].lower(), label) if "W" in label else label
    return Tokens(LABEL_SEAM.sub(" ", kept_whole), lexicon)
