import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.prose.positions import LineIndex


@pytest.mark.parametrize(("encoding", "column"), [("utf-32", 8), ("utf-16", 9), ("utf-8", 11)])
def test_columns_count_the_units_of_the_encoding(encoding, column):
    index = LineIndex("📈 Churn 9%")
    assert index.position(8, encoding) == (0, column)
    assert index.offset(0, column, encoding) == 8


def test_only_cr_and_lf_end_lines():
    index = LineIndex("A\u2028B\fC\r\nD\rE\nF")
    assert [index.line(number) for number in range(len(index.starts))] == ["A\u2028B\fC", "D", "E", "F"]


def test_positions_out_of_range_are_clamped():
    index = LineIndex("📈b\r\ncd")
    assert (index.offset(0, 99), index.offset(9, 0), index.offset(0, 1, "utf-16")) == (2, 6, 0)


@settings(derandomize=True, max_examples=60)
@given(st.text("aé€📈\n\ud83d", max_size=12), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_every_offset_round_trips(text, encoding):
    index = LineIndex(text)
    for offset in range(len(text) + 1):
        assert index.offset(*index.position(offset, encoding), encoding) == offset
