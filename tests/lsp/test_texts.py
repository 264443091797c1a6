import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from lsp_support import CODECS
from tieout.lsp.texts import Text, id_of

PIECES = st.lists(st.sampled_from(["a", "9", "č", "📈", "\n", "\r", "\r\n", "\u2028", "\f"]), max_size=12).map("".join)


def position_in(text, offset, encoding):
    codec, unit = CODECS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PIECES, st.sampled_from(list(CODECS)), st.data())
def test_a_batch_of_changes_in_any_order_gives_the_editors_text(content, encoding, data):
    text, changes = Text("untitled:1", content, encoding, 1), []
    for new in data.draw(st.lists(PIECES, max_size=5)):
        if not data.draw(st.integers(0, 9)):
            content = new
            changes.append(types.TextDocumentContentChangeWholeDocument(new))
            continue
        places = st.sampled_from([at for at in range(len(content) + 1) if content[max(at - 1, 0) : at + 1] != "\r\n"])
        start, end = sorted([data.draw(places), data.draw(places)])
        where = types.Range(position_in(content, start, encoding), position_in(content, end, encoding))
        changes.append(types.TextDocumentContentChangePartial(where, new))
        content = content[:start] + new + content[end:]
    assert text.edited(changes, 2).content == content


@pytest.mark.parametrize("encoding", CODECS)
def test_positions_on_a_very_long_line(encoding):
    content = "č\n" + "📈 č a" * 3000
    text, offsets = Text("untitled:1", content, encoding), [*range(0, len(content), 683), 4096, len(content)]
    assert [text.position(at) for at in offsets] == [position_in(content, at, encoding) for at in offsets]


def test_the_spellings_of_one_file_are_one_file():
    assert len({id_of(f"file:///{drive}/a%20b.md") for drive in ("C:", "c:", "c%3A", "C%3a")}) == 1


def test_a_buffer_with_no_name_has_no_path():
    assert Text("file://", "", "utf-8").path is None
