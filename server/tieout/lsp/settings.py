"""The editor's settings: the `tieout` section."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


def section_of(options: object) -> Mapping[str, Any]:
    """Clients send the section itself, or an object that holds it."""
    if not isinstance(options, dict):
        return {}
    return {**options, **options["tieout"]} if isinstance(options.get("tieout"), dict) else options


@dataclass(frozen=True)
class Settings:
    inlay_hints: bool = False
    mark_verified: bool = True
    fix_on_save: bool = False
    assist: Mapping[str, Any] = field(default_factory=dict)

    def updated(self, section: Mapping[str, Any]) -> Settings:
        """A setting that is missing, or of the wrong type, stays as it is."""

        def read(name: str, current: Any) -> Any:
            return section[name] if isinstance(section.get(name), type(current)) else current

        return Settings(
            inlay_hints=read("inlayHints", self.inlay_hints),
            mark_verified=read("markVerified", self.mark_verified),
            fix_on_save=read("fixOnSave", self.fix_on_save),
            assist=read("assist", self.assist),
        )
