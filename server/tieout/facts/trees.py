"""Objects and lists, as JSON, YAML and TOML hold them, to facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from tieout.facts import calculations, frames, limits, registry
from tieout.facts import vocabulary as words
from tieout.facts.cells import POINT_IS_USUAL, Cell, CellReader, is_figure, literal
from tieout.facts.collector import Collector, Scope, too_many_facts
from tieout.facts.columns import LONGEST_LABEL, is_note, is_unit
from tieout.facts.model import Address, DataError
from tieout.facts.naming import is_also_measured, row_names
from tieout.facts.nodes import Node, Record, naming_fields, text_of
from tieout.facts.spelling import Spelling
from tieout.facts.vocabulary import role_name

_WIDE_UNITS = words.UNIT | words.CURRENCY_OR_SCALE
_WORKING = words.FORMULA | words.INPUTS


def too_deep(line: int = 1) -> DataError:
    return DataError(f"the data is nested more than {limits.MAX_DEPTH} levels deep, which is the limit", line)


def read_tree(root: Node, out: Collector, spelling: Spelling) -> None:
    if not isinstance(root, dict | list):
        raise DataError("the file holds no named values")
    # These formats write numbers with a decimal point, so their strings do too unless one shows otherwise.
    cells = CellReader(lambda: _strings(root), spelling, POINT_IS_USUAL)
    _Walker(out, cells).walk(root, Scope(), ())


def _strings(root: Node) -> Iterator[str]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif isinstance(node, dict | list):
            pending.extend(node.values() if isinstance(node, dict) else node)


class _Walker:
    def __init__(self, out: Collector, cells: CellReader) -> None:
        self.out = out
        self.cells = cells
        self.field_units: dict[str, str] = {}  # from a `units` map

    def walk(self, node: Node, scope: Scope, address: Address) -> None:
        if len(address) > limits.MAX_DEPTH:
            raise too_deep()
        if not isinstance(node, dict | list):
            self.out.add(scope, (), self._cell(node), address)
        elif len(node) > limits.MAX_FACTS:
            raise too_many_facts()
        elif frame := frames.as_frame(node):
            first = len(self.out.facts)
            self._records(frame.records, scope, address)
            for fact in self.out.facts[first:]:
                fact.address = address + frame.address_of(fact.address[len(address) :])
        elif isinstance(node, dict):
            self._object(node, scope, address)
        elif node and all(isinstance(item, dict) for item in node):
            self._records(node, scope, address)
        else:
            for position, item in enumerate(node):
                self.walk(item, scope.at(position), (*address, position))

    def _cell(self, node: Node) -> Cell:
        if isinstance(node, bytes):
            return literal(node.decode())
        if isinstance(node, str):
            return self.cells.read(node.strip())
        return Cell(node) if node is None or isinstance(node, bool) else self.cells.read(text_of(node))

    def _records(self, records: Sequence[Record], scope: Scope, address: Address) -> None:
        naming = naming_fields(records)
        spent = frozenset(column.name for column in naming if not is_also_measured(column))
        named = row_names(naming, self.cells.spelling.date_order)
        for position, (record, (labels, notes)) in enumerate(zip(records, named, strict=False)):
            if any(labels):
                inner = scope.named(*filter(None, labels))
            else:
                inner = scope.at(position) if address or len(records) > 1 else scope
            self._object(record, inner.told(notes) if notes else inner, (*address, position), spent)

    def _object(self, node: Record, scope: Scope, address: Address, spent: frozenset[str] = frozenset()) -> None:
        """`spent` are the fields that have become the object's labels."""
        fields = {name: value for name, value in node.items() if name not in spent} if spent else node
        roles = dict(zip(map(role_name, fields), fields, strict=True))
        working: Record = {}
        if not _WORKING.isdisjoint(roles) and calculations.is_record(fields):
            working, fields = calculations.separate(fields)
        own_value = roles[min(found)] if scope.prefix and (found := words.VALUE.intersection(roles)) else None
        scope, own_units, fields = self._described(fields, scope, own_value)
        first = len(self.out.facts)
        for name, value in fields.items():
            at = (*address, name)
            if isinstance(value, dict | list):
                if not (role_name(name) == "sources" and registry.read_sources(value, self.out.sources)):
                    self.walk(value, scope.within(name), at)
                continue
            cell = self._cell(value)
            if unit := node.get(f"{name}_unit") or self.field_units.get(name):
                cell = cell._replace(marks=(*cell.marks, text_of(unit)))
            elif own_units and (name == own_value or (own_value is None and not is_unit(name))):
                cell = cell._replace(marks=cell.marks + own_units)
            self.out.add(scope, () if name == own_value else (name,), cell, at)
        if working:
            results = [fact for fact in self.out.facts[first:] if len(fact.address) <= len(address) + 2]
            calculations.add_working(working, results, scope, address, self.out, self.cells, self.walk)

    def _described(self, fields: Record, scope: Scope, own_value: str | None) -> tuple[Scope, tuple[str, ...], Record]:
        """The scope with what the object says of itself, the unit of its own value, and the fields that are facts."""
        notes: list[str] = []
        wide: list[str] = []
        own_units: tuple[str, ...] = ()
        used: set[str] = set()
        for name, value in fields.items():
            if isinstance(value, bytes):
                continue
            role = role_name(name)
            if isinstance(value, dict):
                if role in words.UNIT and all(isinstance(unit, str) for unit in value.values()):
                    self.field_units.update(value)
                    used.add(name)
                elif role in words.SETTINGS and scope.prefix:
                    notes += [text for text in value.values() if isinstance(text, str) and is_note(text)]
                elif role in words.METADATA:
                    wide += [text for key, text in value.items() if _states_unit(role_name(key), text)]
            elif not isinstance(value, str) or name == own_value:
                continue
            elif _states_unit(role, value) and (own_value or role not in words.UNIT or is_unit(value)):
                wide.append(value)
                used.update([name] if scope.prefix else [])
                if role in words.UNIT and (own_value or _is_row(scope, fields)):
                    own_units = (value,)
            elif role.endswith("_unit") and name[:-5] in fields:
                used.add(name)
            elif scope.prefix and role in words.DESCRIPTION and len(value) <= LONGEST_LABEL:
                notes.append(value)
                used.update([name] if own_value else [])
            elif scope.prefix and is_note(value):
                notes.append(value)
        if notes or wide:
            scope = scope.told(notes, ["*" + text for text in wide])
        return scope, own_units, {name: value for name, value in fields.items() if name not in used} if used else fields


def _states_unit(role: str, value: Any) -> bool:
    return isinstance(value, str) and not is_figure(value) and (role in _WIDE_UNITS or role.endswith("_currency"))


def _is_row(scope: Scope, fields: Record) -> bool:
    """Whether the object is one metric, like a row with a unit column, and not a whole file or group."""
    return bool(scope.prefix) and not any(isinstance(value, dict | list) for value in fields.values())
