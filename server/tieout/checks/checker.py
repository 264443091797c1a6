"""The whole offline check of a document against its facts."""

from __future__ import annotations

from collections.abc import Sequence

from tieout.checks.data_findings import DataFinding
from tieout.checks.prose import ProseChecker
from tieout.checks.settings import Settings
from tieout.claims.results import Result
from tieout.facts.factset import FactSet
from tieout.prose.model import Document


class Checker:
    """Built once per version of the data and config, then reused for every document and edit."""

    def __init__(self, facts: FactSet, settings: Settings) -> None:
        self.facts = facts
        self.settings = settings
        self.prose = ProseChecker(facts, settings.terms, settings.robust_threshold)
        self.data_findings: Sequence[DataFinding] = ()

    def check(self, document: Document, baselines: Sequence[Checker] = ()) -> Result:
        """`baselines` hold earlier versions of the data, the latest first."""
        return self.prose.check(document)
