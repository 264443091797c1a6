"""Helpers for the tests of data files."""

from textwrap import dedent

import pytest

from tieout.facts.factset import combine
from tieout.facts.readers import DataError, read_data


def load(name, text, **settings):
    content = text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
    return read_data(name, content, **settings)


def facts(name, text, **settings):
    return combine([load(name, text, **settings)])


def values(name, text, **settings):
    return {fact.key: fact.value for fact in load(name, text, **settings).facts}


def refusal(name, text, **settings):
    with pytest.raises(DataError) as raised:
        load(name, text, **settings)
    assert raised.value.file == name
    return raised.value
