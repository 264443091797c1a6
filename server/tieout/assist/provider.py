"""What a model service must offer."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

from tieout.assist.settings import AssistSettings


class Request(NamedTuple):
    instructions: str
    data: str  # JSON; all that comes from the user's files is in here, and none of it in the instructions
    schema: dict[str, Any]
    temperature: float | None
    longest_list: int  # that a sensible reply has


class Provider(Protocol):
    async def complete(self, request: Request) -> str:
        """One attempt. Raises Fault, or an error of the connection."""

    async def close(self) -> None: ...


def connect(settings: AssistSettings, key: str) -> Provider:
    """Slow, as it imports an SDK. It sends nothing."""
    import httpx2

    # Neither a redirect nor, for a model on this machine, a proxy may take the text elsewhere.
    http = httpx2.AsyncClient(follow_redirects=False, trust_env=not settings.is_local, timeout=None)
    if settings.provider == "gemini":
        from tieout.assist.gemini import Gemini

        return Gemini(settings, key, http)
    from tieout.assist.openai_compatible import OpenAICompatible

    return OpenAICompatible(settings, key, http)
