"""Text made safe to write into a document, where it must read as itself."""

from __future__ import annotations

import html
import re

from tieout.prose.model import Syntax

_LINE_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
_MARKDOWN = re.compile(
    r"[\\*\[\]|~^`{]|(?<![^\W_])_|_(?![^\W_])|\$(?!\d|\Z)|<(?![ \d])|&(?=#?\w+;)|(?<!\w)@"
    r"|^[#>=:]|^[-+](?![\w$€£.])|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)
# knitr and Quarto run `r ...` and {{< ... >}} even after a backslash.
_MARKDOWN_ENTITIES = {"`": "&#96;", "{": "&#123;", "<": "&lt;"}
_TEXT_MARKUP = re.compile(r"<(?=!--|/?cite\b)")
_MATHS_SIGNS = {"−": "-", "±": r"\pm", "×": r"\times", "≈": r"\approx", "≤": r"\leq", "≥": r"\geq", "<": "<", ">": ">"}
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "%$&#_{}"},
        **{sign: rf"\ensuremath{{{command}}}" for sign, command in _MATHS_SIGNS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "\xa0": "~",
        "\u202f": r"\,",
        "\u2009": r"\,",
    }
)


def escape(text: str, syntax: Syntax) -> str:
    """The result stays on one line and in one table cell."""
    text = _LINE_BREAKS.sub(" ", text)
    if syntax == "markdown":
        return _MARKDOWN.sub(lambda sign: _MARKDOWN_ENTITIES.get(sign[0], "\\" + sign[0]), text)
    if syntax == "latex":
        return re.sub(r"([-`'])(?=\1)", r"\1{}", text.translate(_LATEX))
    if syntax == "html":
        return html.escape(text, quote=False)
    return _TEXT_MARKUP.sub("‹", text)  # plain text has no escapes
