"""Gemini, through google-genai."""

from __future__ import annotations

import httpx2
from google.genai import Client, errors, types

from tieout.assist.faults import BLOCKED, TRUNCATED, Fault, refusal
from tieout.assist.provider import Request
from tieout.assist.settings import AssistSettings


class Gemini:
    def __init__(self, settings: AssistSettings, key: str, http: httpx2.AsyncClient) -> None:
        self._settings, self._http = settings, http
        options = types.HttpOptions(
            base_url=settings.endpoint or None,
            api_version="v1beta" if settings.model_name.endswith("-latest") else None,  # v1 has no aliases
            httpx_async_client=http,
        )
        self._client = Client(vertexai=False, api_key=key, http_options=options)

    async def complete(self, request: Request) -> str:
        config = types.GenerateContentConfig(
            system_instruction=request.instructions,
            response_mime_type="application/json",
            response_json_schema=request.schema,
            temperature=request.temperature,
            max_output_tokens=self._settings.max_output_tokens,
            store=False,
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            reply = await self._client.aio.models.generate_content(
                model=self._settings.model_name, contents=request.data, config=config
            )
        except errors.APIError as error:
            raise refusal(error.code, str(error.message or ""), getattr(error.response, "headers", {})) from None
        ending = reply.candidates[0].finish_reason if reply.candidates else None
        if ending in (types.FinishReason.MAX_TOKENS, types.FinishReason.CONTINUATION):
            raise Fault(TRUNCATED)
        if ending not in (None, types.FinishReason.STOP) or (
            reply.prompt_feedback and reply.prompt_feedback.block_reason
        ):
            raise Fault(BLOCKED)
        return reply.text or ""

    async def close(self) -> None:
        self._client.close()
        await self._http.aclose()
