import pytest

from rules_support import HEATING, check
from tieout.binding.reading import Reader
from tieout.checks import prose, refresh

TEXT = "The churn rate was 4.1%.\n\nThe median LCOH of DH is 61.3."


def failing(function, when):
    def wrapped(*arguments):
        if when(*arguments):
            raise RuntimeError("no")
        return function(*arguments)

    return wrapped


@pytest.mark.parametrize(
    ("owner", "name", "when"),
    [
        (Reader, "read", lambda _, passage: "churn" in passage.text),
        (prose, "check_figure", lambda _, figure, *__: figure.text == "4.1"),
        (refresh, "_figure", lambda *_: True),
    ],
)
def test_a_fault_is_reported_where_it_happens_and_costs_nothing_else(monkeypatch, owner, name, when):
    monkeypatch.setattr(owner, name, failing(getattr(owner, name), when))
    checked = check(HEATING, TEXT, HEATING | {"churn_rate": 0.041})
    assert [code for code, _ in checked.flagged] == ["unchecked", "contradiction"]
    assert "RuntimeError: no" in checked.findings[0].message
