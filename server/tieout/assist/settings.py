"""How the user wants a model to be asked. No file of a project has a say in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic.alias_generators import to_camel

from tieout.assist.faults import SetupError
from tieout.claims.results import Severity

GEMINI_MODEL = "gemini-4-hydrogen"
KEY_VARIABLE = "TIEOUT_API_KEY"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class AssistSettings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True, allow_inf_nan=False)

    provider: Literal["gemini", "openai"] = "gemini"
    model: str = ""
    endpoint: str = ""
    temperature: float = Field(0.2, ge=0, le=2)
    timeout: float = Field(60, gt=0, le=3600)  # seconds
    max_output_tokens: int = Field(8192, ge=1)
    retries: int = Field(2, ge=0, le=10)
    concurrency: int = Field(4, ge=1, le=32)
    severity: Severity = "warning"
    min_confidence: float = Field(0.6, ge=0, le=1)

    @field_validator("endpoint")
    @classmethod
    def _is_an_address(cls, endpoint: str) -> str:
        parts = urlsplit(endpoint)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an address such as http://localhost:8080/v1")
        return endpoint

    @model_validator(mode="after")
    def _names_the_service(self) -> AssistSettings:
        """With no default address, a report meant for a local model cannot end up elsewhere."""
        if self.provider == "openai" and not (self.endpoint and self.model):
            raise ValueError("the openai provider needs an endpoint and a model")
        return self

    @property
    def model_name(self) -> str:
        return self.model or GEMINI_MODEL

    @property
    def host(self) -> str:
        return urlsplit(self.endpoint).hostname or "Gemini"

    @property
    def is_local(self) -> bool:
        return self.host in LOOPBACK

    def key_in(self, environment: Mapping[str, str]) -> str:
        """A vendor's own variable goes to that vendor's kind of service only."""
        names = [KEY_VARIABLE]
        if self.provider == "gemini":
            names += ["GOOGLE_API_KEY", "GEMINI_API_KEY"]
        elif self.host == "api.openai.com":
            names += ["OPENAI_API_KEY"]
        key = next((key for name in names if (key := environment.get(name, "").strip())), "")
        if not key and self.provider == "gemini":
            raise SetupError(f"Gemini needs a key: set GEMINI_API_KEY or {KEY_VARIABLE}")
        if not (key.isascii() and key.isprintable()):
            raise SetupError("the API key holds characters that no key has; copy it again")
        return key


def read_settings(given: Mapping[str, Any]) -> AssistSettings:
    """A value that is null or blank is not set. Raises SetupError."""
    trimmed = {name: value.strip() if isinstance(value, str) else value for name, value in given.items()}
    try:
        return AssistSettings.model_validate(
            {name: value for name, value in trimmed.items() if value not in (None, "")}
        )
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        name = f"the assist setting {first['loc'][0]} is wrong: " if first["loc"] else ""
        raise SetupError(name + cause[:1].lower() + cause[1:]) from None
