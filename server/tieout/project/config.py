"""The keys of `tieout.toml`.

These are plain dataclasses that pydantic validates and describes. Loading pydantic takes longer than checking a
short report, so it is left to the configs that hold more than paths.
"""

# ruff: noqa: RUF009 (the calls in the defaults make fields)

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from tieout.checks.settings import Settings
from tieout.claims.results import AdjustableCode
from tieout.facts.model import Source

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Level = Literal["error", "warning", "info", "off"]
_CLOSED = {"extra": "forbid"}


def _optional(description: str, default: Any = None, **constraints: float) -> Any:
    return field(default=default, metadata={"description": description, **constraints})


def _many(kind: type, description: str) -> Any:
    return field(default_factory=kind, metadata={"description": description})


@dataclass(frozen=True)
class SourceEntry:
    """A source that a citation can name."""

    __pydantic_config__ = _CLOSED

    id: str = _optional("What a citation calls it. In a table of sources, the entry's name.", "")
    title: str = _optional("Its title, which a citation may use too.", "")
    year: int | str = _optional("When it was published.", "")
    url: str = _optional("Where it can be read.", "")


@dataclass(frozen=True, eq=False)
class Config:
    """Settings for tieout. Paths are relative to this file, and may be globs."""

    __pydantic_config__ = _CLOSED

    kpis: list[str] | str = _many(list, "The data files that documents are checked against.")
    include: list[str] | str = _many(list, "The documents that this file applies to. By default, all below it.")
    sources: list[str | SourceEntry] | dict[str, str | SourceEntry] | str = _many(
        list, "Texts that sentences may rest on (paths), and sources that citations can name (tables)."
    )
    terms: dict[str, list[str] | str] = _many(dict, 'Other names for a part of a key: dh = ["the network"].')
    units: dict[str, str] = _many(dict, 'The unit of the facts that a glob matches: "lcoh_*" = "EUR/MWh".')
    calculations: dict[str, str] = _many(dict, 'Further facts, by formula: saving = "cost_old - cost_new".')
    rules: dict[str, str] = _many(dict, "A phrase, and what must hold where a sentence asserts it.")
    reason_codes: dict[str, str] = _many(dict, "A reason code, and what must hold where the data gives it.")
    severity: dict[AdjustableCode, Level] = _many(dict, "How serious each kind of finding is.")
    citation_style: Literal["tag", "footnote", "comment", "plain"] = _optional("How fixes write a citation.", "tag")
    robust_threshold: float | None = _optional(
        "The share of simulations that a robust choice wins. By default the data's own, else 0.7.", gt=0, le=1
    )
    decimal_mark: Literal[".", ","] | None = _optional("The decimal mark of data files where 1,234 is ambiguous.")
    date_order: Literal["dmy", "mdy"] | None = _optional("How to read data files where 01/02/2025 is ambiguous.")

    @property
    def settings(self) -> Settings:
        return Settings(
            terms={part: listed(names) for part, names in self.terms.items()},
            units=self.units,
            calculations=self.calculations,
            rules=self.rules,
            reason_codes=self.reason_codes,
            severity={code: level for code, level in self.severity.items()},  # noqa: C416 (widens the key's type)
            citation_style=self.citation_style,
            robust_threshold=self.robust_threshold,
        )

    @property
    def source_globs(self) -> list[str]:
        if isinstance(self.sources, dict):
            return []
        return [self.sources] if isinstance(self.sources, str) else [s for s in self.sources if isinstance(s, str)]

    @property
    def registry(self) -> dict[str, Source]:
        if isinstance(self.sources, dict):
            named = [(name, _as_entry(entry)) for name, entry in self.sources.items()]
        else:
            named = [(entry.id or entry.title, entry) for entry in self.sources if isinstance(entry, SourceEntry)]
        return {name: Source(name, entry.title, str(entry.year), entry.url) for name, entry in named if name}


def _as_entry(entry: str | SourceEntry) -> SourceEntry:
    if isinstance(entry, SourceEntry):
        return entry
    return SourceEntry(url=entry) if "://" in entry else SourceEntry(title=entry)


def listed(value: list[str] | str) -> list[str]:
    return [value] if isinstance(value, str) else value


@cache
def config_model() -> TypeAdapter[Config]:
    from pydantic import TypeAdapter

    return TypeAdapter(Config)


def json_schema() -> dict[str, Any]:
    """For editors that complete and check TOML."""
    return config_model().json_schema()
