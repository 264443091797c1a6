import pytest

from assist_support import DATA, any_service, outcome, service
from project_support import tieout

__all__ = ["any_service", "service", "tieout"]


@pytest.fixture
def assisted(tieout, service):
    """Checks a text against keys that no words name, so that the rules leave all of it to the model."""

    def check(text, files=None, flags=""):
        config = 'kpis = "data.json"\nsources = "notes/*"\n'
        files = {"tieout.toml": config, "data.json": DATA, "report.md": text, **(files or {})}
        check.run = tieout(f"check report.md --assist --format json {flags}", files)
        return outcome(check.run, text)

    return check
