"""What can go wrong between us and a model, and when to stop trying."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from importlib.util import find_spec

LONGEST_DETAIL = 200
INSTALL = 'install tieout with its extra, as in pip install ".[assist]"'
BLOCKED = "the service blocked the request or its reply"
TRUNCATED = "the reply was cut off; raise the output limit"


class SetupError(Exception):
    """No model can be asked with these settings. The message says what to change."""


class Fault(Exception):
    """A request that gave no usable reply. The message names the cause."""

    def __init__(self, cause: str, *, is_passing: bool = False, is_lasting: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.is_passing = is_passing  # worth another try
        self.is_lasting = is_lasting  # every other request would fail too
        self.wait = wait  # the seconds that the service asks for


class TemperatureRefused(Fault):
    """Some reasoning models take none."""


def require_extra() -> None:
    """Raises SetupError, where importing the rest of this package would raise ImportError."""
    if missing := [name for name in ("httpx2", "platformdirs") if not find_spec(name)]:
        raise SetupError(f"model assistance is not installed (there is no {missing[0]}); {INSTALL}")


def refusal(status: int, detail: str, headers: Mapping[str, str]) -> Fault:
    """A service may echo a part of a bad key, so its words about one are never passed on."""
    if status in (401, 403) or "api key" in detail.lower():
        return Fault(f"the service refused the API key (HTTP {status})", is_lasting=True)
    if status in (408, 429) or status >= 500:
        cause = "the service's rate limit or quota is used up" if status == 429 else "the service failed"
        wait = headers.get("retry-after", "")
        return Fault(f"{cause} (HTTP {status})", is_passing=True, wait=float(wait) if wait.isdecimal() else 0)
    if status == 404:
        return Fault("the service has no such model or address (HTTP 404)", is_lasting=True)
    kind = TemperatureRefused if "temperature" in detail.lower() else Fault
    return kind(f"the service refused the request (HTTP {status}): {' '.join(detail.split())}")


class Breaker:
    """Stops all calls for a while once several in a row have failed. After the pause, one more failure is enough."""

    FAILURES = 3
    PAUSE = 300  # seconds

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures = 0
        self._until = -math.inf
        self._cause = ""

    def admit(self) -> None:
        if self._clock() < self._until:
            raise Fault(self._cause)

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self, fault: Fault) -> None:
        self._failures += self.FAILURES if fault.is_lasting else 1
        if self._failures >= self.FAILURES:
            self._until, self._cause = self._clock() + self.PAUSE, str(fault)

    @property
    def is_open(self) -> bool:
        return self._clock() < self._until
