"""LaTeX documents: sections, lists, tables, footnotes, macros and comments."""

from __future__ import annotations

import re

from tieout.language.spans import Span
from tieout.prose import latex_commands as known
from tieout.prose.builder import Text, TextBuilder
from tieout.prose.draft import Comment, Draft, Paragraph, Table, TableCell
from tieout.prose.latex_text import TextReader
from tieout.prose.model import OPAQUE

_INLINE_COMMENT = re.compile(r"\\iffalse\s+tieout\s*:((?:[^\\]|\\[#&%_])*+)\\fi\b(?:\{\})?")
_CITING_FOOTNOTE = re.compile(r"\\iffalse\s+tieout\s*:\s*cite")
_MACRO_PARAMETERS = re.compile(r"(?:#\d)*")
_ONLY_A_FIGURE = re.compile(r"\W*\d")
_BABEL = re.compile(r"(?:\[([^\]]*)\])?\s*\{babel\}")
_HEADER_RULES = ("midrule", "hline")
_MAX_MACRO_LENGTH = 60
_MAX_HEADER_ROWS = 4
_MAX_MERGED = 100


def read_latex(source: str, start: int) -> Draft:
    reader = _DocumentReader(source, Span(start, len(source)), Draft())
    reader.read(start, len(source))
    reader.close_table()
    reader.draft.flush()
    return reader.draft


class _Tabular:
    def __init__(self, depth: int) -> None:
        self.table = Table(rows=[[]])
        self.depth = depth  # & and \\ in a deeper group or table only lay out one cell
        self.nested = 0
        self.column = 0
        self.columns = self.rows = 1  # that the running cell covers
        self.hanging: dict[int, tuple[str, int]] = {}  # column: a \multirow's text, and its last row

    def end_cell(self, content: Text) -> None:
        row = len(self.table.rows)
        above, last_row = self.hanging.get(self.column, ("", 0))
        if self.rows > 1:
            self.hanging[self.column] = (content.text, row + self.rows - 1)
        elif not content.text and row <= last_row:
            content = Text(above, ())
        self.table.rows[-1].append(TableCell(content, self.columns))
        self.column += self.columns
        self.columns = self.rows = 1

    def end_row(self) -> None:
        if not any(cell.content.text for cell in self.table.rows[-1]):
            self.table.rows.pop()
        self.table.rows.append([])
        self.column = 0


class _DocumentReader(TextReader):
    def __init__(self, source: str, span: Span, draft: Draft) -> None:
        super().__init__(source, span, draft)
        self.tabular: _Tabular | None = None
        self.floats: list[int] = []  # how many elements came before each open table float
        self.caption = ""
        self.has_begun = False

    def sign(self, sign: str, span: Span, end: int) -> int:
        if sign[0] == "\n":
            self._end_paragraph(span)
        elif sign[0] == "<":  # a knitr chunk
            return self._skip_past("\n@", span.end, end)
        elif sign == "&" and self.tabular:
            self._end_cell(span, ends_row=False)
        else:
            return super().sign(sign, span, end)
        return span.end

    def command(self, name: str, span: Span, end: int) -> int:
        if name in ("begin", "end"):
            (inner,), after = self.arguments("t", span.end, end)
            return (self._begin if name == "begin" else self._end)(self.written(inner), Span(span.start, after), end)
        if name in ("\\", "tabularnewline"):
            after = self.arguments("[", span.end, end)[1] if self.source.startswith("[", span.end) else span.end
            self._end_cell(Span(span.start, after), ends_row=True)
            return after
        if name in ("item", "par"):
            self._end_paragraph(span)
            return self._item_label(span.end, end) if name == "item" else span.end
        if name in known.HEADINGS or name in ("caption", "captionof", "footnote", "footnotetext"):
            return self._aside(name, span, end)
        if name in ("multicolumn", "multirow"):
            return self._merged_cell(name, span, end)
        if name in known.DEFINITIONS:
            return self._define(span.end, end)
        if name == "iffalse":
            if ours := _INLINE_COMMENT.match(self.source, span.start, end):
                self.draft.comments.append(Comment(Span(*ours.span()), Span(*ours.span(1))))
            return ours.end() if ours else self._skip_past("\\fi", span.end, end)
        if name == "usepackage":
            return self._package(span.end, end)
        if name in _HEADER_RULES and self.tabular:
            table = self.tabular.table
            if not table.header_rows and len(table.rows) - 1 <= _MAX_HEADER_ROWS:
                table.header_rows = len(table.rows) - 1
        return super().command(name, span, end)

    def close_table(self) -> None:
        if tabular := self.tabular:
            tabular.end_cell(self.draft.take())
            tabular.end_row()
            table = tabular.table
            table.rows.pop()
            if table.header_rows >= len(table.rows):  # that rule was the bottom one
                table.header_rows = 0
            self.draft.elements.append(table)
            self.tabular = None

    def _skip_past(self, closing: str, position: int, end: int) -> int:
        found = re.compile(re.escape(closing) + "(?![a-zA-Z])" * closing[-1].isalpha()).search(
            self.source, position, end
        )
        return found.end() if found else end

    def _end_paragraph(self, span: Span) -> None:
        if self.tabular:
            self.draft.text.add(" ", *span)
        else:
            self.draft.flush()

    def _end_cell(self, span: Span, ends_row: bool) -> None:
        tabular = self.tabular
        if not tabular or tabular.nested or tabular.depth != self.depth:
            self.draft.text.add(" ", *span)
            return
        tabular.end_cell(self.draft.take())
        if ends_row:
            tabular.end_row()

    def _item_label(self, position: int, end: int) -> int:
        """A label is text if it is a term, and not a bullet or number."""
        after = self.arguments("[", position, end)[1]
        label = Span(self.source.find("[", position, after) + 1, after - 1)
        if after > position and sum(map(str.isalpha, self.written(label))) > 1:
            self.read(*label)
            self.draft.text.add(" ", label.end, label.end)
        return after

    def _begin(self, name: str, span: Span, end: int) -> int:
        draft, plain = self.draft, name.rstrip("*")
        if plain in known.SKIPPED or plain in known.DISPLAYS:
            after = self._skip_past(f"\\end{{{name}}}", span.end, end)
            draft.text.opaque(span.start, after)
            return after
        self._end_paragraph(span)
        if name in known.TABLES:
            if self.tabular:
                self.tabular.nested += 1
            else:
                self.tabular = _Tabular(self.depth)
            return self.arguments(known.TABLES[name], span.end, end)[1]
        if name == "document" and not self.has_begun:  # of the preamble, only the title is printed
            self.has_begun = True
            draft.elements = [each for each in draft.elements if isinstance(each, Paragraph) and each.level == 1]
        elif plain in known.FLOATS:
            self.floats.append(len(draft.elements))
            self.caption = ""
        draft.list_depth += name in known.LISTS
        draft.quote_depth += name in known.QUOTES
        return self.arguments(known.ENVIRONMENT_ARGUMENTS.get(name, "["), span.end, end)[1]

    def _end(self, name: str, span: Span, end: int) -> int:
        draft = self.draft
        if name in known.TABLES and self.tabular and self.tabular.nested:
            self.tabular.nested -= 1
        elif name in known.TABLES:
            self.close_table()
        self._end_paragraph(span)
        if name.rstrip("*") in known.FLOATS and self.floats:
            for element in draft.elements[self.floats.pop() :]:
                if isinstance(element, Table):
                    element.caption = element.caption or self.caption
        draft.list_depth = max(0, draft.list_depth - (name in known.LISTS))
        draft.quote_depth = max(0, draft.quote_depth - (name in known.QUOTES))
        return end if name == "document" else span.end

    def _apart(self, span: Span) -> Text:
        """Read a stretch as a text of its own."""
        around = self.draft.text, self.tabular
        self.draft.text, self.tabular = TextBuilder(), None
        self.read(*span)
        self.draft.text.wrap(span, span, "noteless")
        content = self.draft.take()
        self.draft.text, self.tabular = around
        return content

    def _aside(self, name: str, span: Span, end: int) -> int:
        draft = self.draft
        (inner,), after = self.arguments("-[t" if name == "captionof" else "[t", span.end, end)
        if name.startswith("footnote"):
            draft.text.opaque(span.start, after)
            ours = _INLINE_COMMENT.match(self.source, *inner)
            if ours and _CITING_FOOTNOTE.match(ours[0]):
                draft.comments.append(Comment(Span(span.start, after), Span(*ours.span(1))))
                return after
        else:
            self._end_paragraph(span)
        content = self._apart(inner)
        if content.text:
            level = known.HEADINGS.get(name, 0)
            draft.elements.append(Paragraph("heading" if level else "note", content, level))
        if name.startswith("caption"):
            self.caption = content.text.strip(" " + OPAQUE)
            if self.tabular:
                self.tabular.table.caption = self.caption
        return after

    def _merged_cell(self, name: str, span: Span, end: int) -> int:
        (count, inner), after = self.arguments("n-t" if name == "multicolumn" else "[n[-[t", span.end, end)
        digits = self.written(count).strip()
        covered = min(max(1, int(digits[:6])), _MAX_MERGED) if digits.isdecimal() else 1
        if self.tabular and name == "multicolumn":
            self.tabular.columns = covered
        elif self.tabular:
            self.tabular.rows = covered
        self.read(*inner)
        self.draft.text.wrap(Span(span.start, after), inner, "style")
        return after

    def _define(self, position: int, end: int) -> int:
        """A macro that spells a name is read as that name. One that holds a figure counts as computed."""
        (name,), position = self.arguments("t[[", position, end)
        parameters = _MACRO_PARAMETERS.match(self.source, position, end)
        (body,), after = self.arguments("t", parameters.end() if parameters else position, end)
        if "#" not in self.written(body) and body.end - body.start < 5 * _MAX_MACRO_LENGTH:
            reader = TextReader(self.source, body, Draft())
            reader.macros = self.macros
            reader.read(*body)
            text = reader.draft.take().text
            command = self.written(name).strip("\\ ")
            is_name = len(text) <= _MAX_MACRO_LENGTH and not _ONLY_A_FIGURE.match(text)
            # A redefinition of a command that takes arguments, such as \cite, leaves its meaning to us as it was.
            if OPAQUE not in text and command not in known.ARGUMENTS and command not in known.OPAQUE_ARGUMENTS:
                self.macros[command] = text if is_name else OPAQUE
        return after

    def _package(self, position: int, end: int) -> int:
        after = self.arguments("[-", position, end)[1]
        if babel := _BABEL.match(self.source, position, after):
            options = re.findall(r"main\s*=\s*(\w+)", babel[1] or "") or re.findall(r"\w+", babel[1] or "")
            languages = [known.LANGUAGES[option] for option in options if option in known.LANGUAGES]
            self.draft.language = languages[-1] if languages else ""  # babel's main language is the last
        return after
