import pytest


@pytest.fixture(autouse=True)
def no_fix_fails_unseen(caplog):
    yield
    assert not caplog.get_records("call")
