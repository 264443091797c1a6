"""Any server that speaks OpenAI's chat completions: llama.cpp, Ollama, vLLM, or OpenAI itself."""

from __future__ import annotations

from typing import Any

import httpx2
from openai import APIConnectionError, APIStatusError, AsyncOpenAI, omit

from tieout.assist.faults import BLOCKED, TRUNCATED, Fault, refusal
from tieout.assist.provider import Request
from tieout.assist.settings import AssistSettings


class OpenAICompatible:
    def __init__(self, settings: AssistSettings, key: str, http: httpx2.AsyncClient) -> None:
        self._settings = settings
        # Given no key, the SDK would look for one in the environment. A local server takes any.
        self._client = AsyncOpenAI(
            api_key=key or "none", base_url=settings.endpoint, max_retries=0, timeout=None, http_client=http
        )
        self._completions = self._client.chat.completions  # which imports it now, and not on the event loop

    async def complete(self, request: Request) -> str:
        schema = _bounded(request.schema, request.longest_list)
        try:
            reply = await self._completions.create(
                model=self._settings.model,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {"role": "user", "content": request.data},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "schema": schema, "strict": True},
                },
                temperature=omit if request.temperature is None else request.temperature,
                max_completion_tokens=self._settings.max_output_tokens,
                store=False,
            )
        except APIStatusError as error:
            detail = error.body.get("message", "") if isinstance(error.body, dict) else ""
            raise refusal(error.status_code, str(detail), error.response.headers) from None
        except APIConnectionError as error:
            raise ConnectionError from error
        if not reply.choices:
            return ""
        choice = reply.choices[0]
        if choice.finish_reason == "length":
            raise Fault(TRUNCATED)
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise Fault(BLOCKED)
        return choice.message.content or ""

    async def close(self) -> None:
        await self._client.close()


def _bounded(schema: Any, longest_list: int) -> Any:
    """A small local model repeats itself up to the output limit, unless the schema ends its lists."""
    if not isinstance(schema, dict):
        return schema
    bound = {"maxItems": longest_list} if schema.get("type") == "array" else {}
    return {name: _bounded(part, longest_list) for name, part in schema.items()} | bound
