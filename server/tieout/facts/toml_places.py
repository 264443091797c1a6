"""Where each value of a TOML file is written, which tomllib does not tell."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from tieout.facts.model import Address


def extents(text: str) -> dict[Address, tuple[int, int]]:
    """Offsets in code points, by address. A table is where its name is."""
    source = text.encode()
    document = Parser(Language(tree_sitter_toml.language())).parse(source).root_node
    nodes = dict(_document_values(document))
    offsets, offset, previous = {}, 0, 0
    for byte in sorted({byte for node in nodes.values() for byte in (node.start_byte, node.end_byte)}):
        offset += len(source[previous:byte].decode())
        offsets[byte], previous = offset, byte
    return {address: (offsets[node.start_byte], offsets[node.end_byte]) for address, node in nodes.items()}


def _document_values(document: Node) -> Iterator[tuple[Address, Node]]:
    latest: dict[Address, int] = {}  # the index of the last element of each array of tables
    for node in document.named_children:
        address: Address = ()
        if node.type in ("table", "table_array_element"):
            *outer, last = _parts(node.named_children[0])
            for part in outer:
                address += (part,)
                address += (latest[address],) if address in latest else ()
            address += (last,)
            if node.type == "table_array_element":
                latest[address] = latest.get(address, -1) + 1
                address += (latest[address],)
            yield address, node.named_children[0]
        yield from _values(node, address)


def _values(node: Node, address: Address) -> Iterator[tuple[Address, Node]]:
    children = [child for child in node.named_children if child.type != "comment"]
    if node.type not in ("pair", "table", "table_array_element"):
        yield address, node
    if node.type == "pair":
        yield from _values(children[-1], (*address, *_parts(children[0])))
    elif node.type == "array":
        for index, child in enumerate(children):
            yield from _values(child, (*address, index))
    elif node.type in ("table", "table_array_element", "inline_table"):
        for child in children:
            yield from _values(child, address) if child.type == "pair" else ()


def _parts(key: Node) -> list[str]:
    text = (key.text or b"").decode()
    if key.type == "dotted_key":
        return [part for child in key.named_children for part in _parts(child)]
    return list(tomllib.loads(f"{text} = 0")) if key.type == "quoted_key" else [text]
