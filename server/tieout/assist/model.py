"""Asking a model: cache, batches, retries and the breaker, the same for every provider."""

from __future__ import annotations

import asyncio
import hashlib
import json
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Protocol

import httpx2
from pydantic import ValidationError

from tieout.assist.faults import INSTALL, LONGEST_DETAIL, Breaker, Fault, TemperatureRefused
from tieout.assist.provider import Provider, Request, connect
from tieout.assist.settings import AssistSettings
from tieout.assist.tasks import A, Answers, Json, R, Task

BATCH_ITEMS = 8
BATCH_CHARACTERS = 8000  # with its reply, a batch fits the 8,000 tokens of a small local model
FIRST_WAIT, LONGEST_WAIT = 0.5, 30  # seconds
LONGEST_LIST = 8
LONGEST_REPLY = 1_000_000


class Cache(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class Model:
    """Lives on one event loop."""

    def __init__(self, settings: AssistSettings, key: str, cache: Cache, breaker: Breaker | None = None) -> None:
        self.settings = settings
        self.breaker = breaker or Breaker()
        self._key, self._cache = key, cache
        self._temperature: float | None = settings.temperature
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._connecting = asyncio.Lock()
        self._provider: Provider | None = None
        self._is_closed = False

    async def ask(self, task: Task[R], data: Json) -> R:
        """Raises Fault."""
        if known := self._recall(task, data):
            return known
        reply = await self._request(task, data, LONGEST_LIST)
        self._remember(task, data, reply)
        return reply

    async def ask_each(
        self, task: Task[Answers[A]], items: Sequence[Json], faults: list[Fault]
    ) -> list[list[A] | None]:
        """The answers about each item; None where its request failed. Each is cached alone, so an edit costs little."""
        replies = await asyncio.to_thread(lambda: [self._recall(task, item) for item in items])

        async def settle(batch: list[int]) -> None:
            data = {"items": [{"id": position, **items[number]} for position, number in enumerate(batch, 1)]}
            try:
                answers = (await self._request(task, data, sum(_most_answers(items[each]) for each in batch))).answers
            except Fault as fault:
                faults.append(fault)
                return
            for position, number in enumerate(batch, 1):
                reply = replies[number] = task.reply(answers=[each for each in answers if each.id == position])
                self._remember(task, items[number], reply)

        unknown = [number for number, reply in enumerate(replies) if reply is None]
        await asyncio.gather(*map(settle, _batches(unknown, items)))
        return [reply.answers if reply else None for reply in replies]

    async def close(self) -> None:
        self._is_closed = True
        if self._provider:
            await self._provider.close()

    def _cache_key(self, task: Task[R], data: Json) -> str:
        settings = self.settings
        service = (settings.provider, settings.endpoint, settings.model_name, settings.temperature)
        return hashlib.sha256(json.dumps([service, task.instructions, task.schema, data]).encode()).hexdigest()

    def _recall(self, task: Task[R], data: Json) -> R | None:
        with suppress(ValidationError):
            return task.reply.model_validate_json(self._cache.get(self._cache_key(task, data)) or "")
        return None

    def _remember(self, task: Task[R], data: Json, reply: R) -> None:
        self._cache.put(self._cache_key(task, data), reply.model_dump_json())

    async def _request(self, task: Task[R], data: Json, longest_list: int) -> R:
        request = Request(task.instructions, json.dumps(data, ensure_ascii=False), task.schema, None, longest_list)
        async with self._slots:
            self.breaker.admit()
            try:
                reply = _validated(task, await self._with_retries(request))
            except Fault as fault:
                told = Fault(self._without_key(str(fault))[:LONGEST_DETAIL], is_lasting=fault.is_lasting)
                self.breaker.failed(told)
                raise told from None
            self.breaker.succeeded()
            return reply

    async def _with_retries(self, request: Request) -> str:
        tries = 0
        while True:
            request = request._replace(temperature=self._temperature)
            try:
                return self._without_key(await self._attempt(request))
            except Fault as fault:
                if isinstance(fault, TemperatureRefused) and request.temperature is not None:
                    self._temperature = None
                    continue
                is_spent = tries == self.settings.retries or fault.wait > LONGEST_WAIT or self.breaker.is_open
                if is_spent or not fault.is_passing:
                    raise
                await asyncio.sleep(fault.wait or min(FIRST_WAIT * 2**tries, LONGEST_WAIT) * random.uniform(0.5, 1))
                tries += 1

    async def _attempt(self, request: Request) -> str:
        provider, settings = await self._connected(), self.settings
        if self._is_closed:
            raise Fault("it was turned off, or its settings changed")
        try:
            async with asyncio.timeout(settings.timeout):
                return await provider.complete(request)
        except Fault:
            raise
        except TimeoutError:
            raise Fault(f"there was no reply within {settings.timeout:g} seconds", is_passing=True) from None
        except (OSError, httpx2.HTTPError):
            raise Fault(f"{settings.host} could not be reached", is_passing=True) from None
        except Exception:  # the SDKs raise errors of every kind on a reply that is not of their protocol
            raise Fault(f"the reply is not that of a {settings.provider} service; check the endpoint") from None

    async def _connected(self) -> Provider:
        """Not before the first call, so that a run which the cache answers loads no SDK."""
        async with self._connecting:
            try:
                self._provider = self._provider or await asyncio.to_thread(connect, self.settings, self._key)
            except ImportError as error:
                raise Fault(f"{error}; {INSTALL}", is_lasting=True) from None
            except (ValueError, OSError, httpx2.InvalidURL) as error:  # a proxy or certificate in the environment
                raise Fault(f"no connection can be set up ({type(error).__name__})", is_lasting=True) from None
            return self._provider

    def _without_key(self, text: str) -> str:
        """A word that stands in for a key on a local server may well occur in a reply."""
        return text.replace(self._key, "***") if len(self._key) >= 12 else text


def _validated(task: Task[R], text: str) -> R:
    if not text.strip():
        raise Fault("the reply was empty")
    with suppress(ValidationError):
        if len(text) <= LONGEST_REPLY:
            return task.reply.model_validate_json(text)
    raise Fault("the reply was not in the form that was asked for")


def _most_answers(item: Json) -> int:
    return len(item.get("paragraphs", ())) or len(item.get("figures_to_check", ())) + 2


def _batches(numbers: Sequence[int], items: Sequence[Json]) -> Iterator[list[int]]:
    batch: list[int] = []
    total = 0
    for number in numbers:
        size = len(json.dumps(items[number], ensure_ascii=False))
        if batch and (len(batch) == BATCH_ITEMS or total + size > BATCH_CHARACTERS):
            yield batch
            batch, total = [], 0
        batch.append(number)
        total += size
    if batch:
        yield batch
