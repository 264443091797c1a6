"""Excel workbooks. Each cell becomes the text that a CSV file would hold, at full precision."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from tieout.facts import limits
from tieout.facts.cells import POINT_IS_USUAL, CellReader, is_figure
from tieout.facts.collector import Collector, Scope
from tieout.facts.datafile import DataFile
from tieout.facts.grids import read_grid
from tieout.facts.headers import is_year
from tieout.facts.model import Address, DataError, Fact, Place
from tieout.facts.spelling import Spelling

Grid = list[list[str]]
CellAddress = tuple[str, int, int]  # sheet, row, column

_DEFAULT_SHEET = re.compile(r"(?i)(?:sheet|tabelle|list)\s?\d*")
_ONE_CELL = re.compile(r"(?:'(?P<quoted>.+)'|(?P<sheet>[^!]+))!\$?(?P<column>[A-Z]{1,3})\$?(?P<row>[1-9]\d{0,6})")
_SCALES = {-3: "thousand", -6: "million", -9: "billion"}
_FORMAT_TEXT = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|([$€£¥])|[_*].|\[[^\]]*\]')


def read_xlsx(name: str, content: bytes, spelling: Spelling) -> DataFile:
    mark = spelling.decimal_mark or "."
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that openpyxl drops
            sheets, names, uncalculated = _load(content, mark)
    except DataError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, zlib or the XML parser raises
        raise DataError(f"not a readable workbook; it may be damaged or have a password ({error})") from None
    _hold_places(uncalculated, sheets)
    out = Collector(name)
    cells = CellReader(tuple, spelling, POINT_IS_USUAL)
    with_figures = [title for title, grid in sheets.items() if any(any(map(is_figure, row)) for row in grid)]
    for title, grid in sheets.items():
        scope = Scope().through(title) if _DEFAULT_SHEET.fullmatch(title) else Scope().within(title)
        read_grid(grid, cells, out, Scope() if [title] in (with_figures, list(sheets)) else scope, (title,))
    _add_named_cells(names, sheets, cells, out)
    if not out.facts:
        raise DataError("the workbook has no rows of values")
    file = out.finish(lambda: partial(_place, name))
    file.gaps = _emptied(out.facts, uncalculated) if uncalculated else ()
    return file


def _hold_places(uncalculated: list[CellAddress], sheets: dict[str, Grid]) -> None:
    """With a figure in each such cell, the tables keep their shape. One that may be a heading cannot be guessed."""
    first_values = {
        title: next((row for row, texts in enumerate(grid) if any(map(_is_amount, texts))), len(grid))
        for title, grid in sheets.items()
    }
    for address in uncalculated:
        title, row, column = address
        if title not in sheets or row < first_values[title]:
            raise DataError(_never_calculated(address))
        grid = sheets[title]
        grid.extend([[]] * (row + 1 - len(grid)))
        grid[row] = grid[row] + [""] * (column + 1 - len(grid[row]))
        grid[row][column] = "0"


def _is_amount(text: str) -> bool:
    return is_figure(text) and not is_year(text)


def _emptied(facts: list[Fact], uncalculated: list[CellAddress]) -> list[tuple[Fact, str]]:
    """Takes back the figures that held their places, and says so once."""
    addresses = set(uncalculated)
    emptied = {fact.address: fact for fact in facts if fact.address in addresses}
    if label := next((address for address in uncalculated if address not in emptied), None):
        raise DataError(_never_calculated(label))
    for fact in facts:
        if fact.address in addresses:
            fact.value = None
    return [(emptied[uncalculated[0]], _never_calculated(uncalculated[0], len(uncalculated) - 1))]


def _never_calculated(address: CellAddress, others: int = 0) -> str:
    title, row, column = address
    more = f", like {others:,} more" if others else ""
    return (
        f"the formula in {title}!{_cell_name(row, column)} was never calculated{more}; "
        "open the workbook in a spreadsheet program and save it"
    )


def _place(name: str, address: Address) -> Place:
    sheet, row, column = address
    return Place(name, sheet=str(sheet), cell=_cell_name(int(row), int(column)))


def _cell_name(row: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{row + 1}"


def _add_named_cells(names: dict[str, str], sheets: dict[str, Grid], cells: CellReader, out: Collector) -> None:
    in_tables = {fact.address: fact for fact in reversed(out.facts)} if names else {}
    for name, target in names.items():
        found = _ONE_CELL.fullmatch(target)
        if not found or name.startswith("_"):
            continue
        sheet = found["sheet"] or found["quoted"].replace("''", "'")
        row, column = (number - 1 for number in coordinate_to_tuple(found["column"] + found["row"]))
        grid, known = sheets.get(sheet, []), in_tables.get((sheet, row, column))
        if row < len(grid) and column < len(grid[row]) and not (known and known.key == name):
            scope = Scope(notes=known.labels if known else ())
            fact = out.add(scope, (name,), cells.read(grid[row][column].strip()), (sheet, row, column))
            if known and known.unit.dimension:
                fact.unit = known.unit


def _load(content: bytes, mark: str) -> tuple[dict[str, Grid], dict[str, str], list[CellAddress]]:
    """The sheets that hold anything, what each defined name refers to, and the formulas that have no result."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        allowed = min(limits.MAX_UNPACKED_BYTES, limits.MAX_PACKING_RATIO * max(len(content), 2**17))
        if unpacked > allowed:
            raise DataError(f"the workbook unpacks to more than {allowed // 2**20} MB, the limit for its size")
        # Programs that write formulas without calculating them ask for this, and store 0 or nothing.
        zero_is_suspect = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets: dict[str, Grid] = {}
    suspects: set[CellAddress] = set()
    for title, row, cells in _rows(book):
        texts = [_text(cell, mark) for cell in cells]
        for column, cell in enumerate(cells):
            if hasattr(cell, "row") and cell.data_type == "n" and not cell.value:
                suspects.update([(title, row, column)] if cell.value is None or zero_is_suspect else [])
        if any(texts):
            grid = sheets.setdefault(title, [])
            grid.extend([[]] * (row - len(grid)))
            grid.append(texts)
    scopes: list[Any] = [*book.worksheets, book]
    names = {name: target.attr_text or "" for scope in scopes for name, target in scope.defined_names.items()}
    return sheets, names, [address for address in _formulas(content) if address in suspects] if suspects else []


def _rows(book: Any) -> Iterator[tuple[str, int, Any]]:
    count = 0
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
        for row, cells in enumerate(sheet.iter_rows()):
            count += len(cells) + 1
            if count > limits.MAX_CELLS:
                raise DataError(f"the workbook has more than {limits.MAX_CELLS:,} cells, which is the limit")
            yield sheet.title, row, cells


def _formulas(content: bytes) -> Iterator[CellAddress]:
    for title, row, cells in _rows(load_workbook(io.BytesIO(content), read_only=True, keep_links=False)):
        yield from ((title, row, column) for column, cell in enumerate(cells) if cell.data_type == "f")


class _Format(NamedTuple):
    power: int  # of ten, between the stored number and the one shown
    decimals: int
    unit: str


@lru_cache(maxsize=1024)
def _read_format(code: str) -> _Format:
    positive = code.partition(";")[0]
    pattern = _FORMAT_TEXT.sub("", positive)
    texts = ["".join(found) for found in _FORMAT_TEXT.findall(positive)]
    unit = re.sub(r"[$€£¥]", r"\g<0> ", "".join(texts)).strip(" ()+-")
    thousands = re.search(r"[0#](,*)[^0#]*$", pattern)
    decimals = re.search(r"\.(0+)", pattern)
    power = 2 if "%" in pattern else -3 * len(thousands[1]) if thousands else 0
    if power < 0 and not re.search(r"(?i)\b(?:k|m|mn|bn?|mi\w+|th\w+)\b", unit):
        unit = f"{unit} {_SCALES.get(power, '')}".strip()
    return _Format(power, len(decimals[1]) if decimals else 0, "%" if "%" in pattern else unit)


def _text(cell: Any, mark: str) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    power, decimals, unit = _read_format(cell.number_format or "")
    number = Decimal(f"{value:.15g}").scaleb(power).normalize()
    digits = f"{number:f}" if abs(number.adjusted()) < 20 else f"{number:e}"
    if decimals > len(digits.partition(".")[2]) and "e" not in digits:
        digits = f"{number:.{min(decimals, 15)}f}"
    digits = digits.replace(".", mark)
    return f"{digits} {unit}" if unit and is_figure(f"{digits} {unit}") else digits
