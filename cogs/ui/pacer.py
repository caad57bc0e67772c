"""Stay under Discord's limit on requests a second, and let the urgent ones go first."""

import asyncio
import heapq
import math
from collections import deque
from collections.abc import Callable

_SLICE_SECONDS = 0.1
"""A second's requests all at once would keep every tap waiting while their pictures were drawn."""
_SHORTEST_WAIT_SECONDS = 0.02


class _Window:
    """At most `limit` requests in any `seconds`."""

    def __init__(self, limit: int, seconds: float) -> None:
        self._limit, self._seconds = limit, seconds
        self._free_at: deque[float] = deque()

    def room(self, now: float) -> int:
        while self._free_at and self._free_at[0] <= now:
            self._free_at.popleft()
        return self._limit - len(self._free_at)

    def take(self, now: float) -> None:
        self._free_at.append(now + self._seconds)

    def wait(self, now: float) -> float:
        return 0 if self.room(now) else self._free_at[0] - now


class Pacer:
    def __init__(self, requests_per_second: int) -> None:
        in_a_slice = math.ceil(requests_per_second * _SLICE_SECONDS) + 1
        self._windows = (_Window(requests_per_second, 1), _Window(in_a_slice, _SLICE_SECONDS))
        self._waiting: dict[asyncio.Future[None], Callable[[], int]] = {}
        self._timer: asyncio.TimerHandle | None = None

    async def turn(self, urgency: Callable[[], int]) -> None:
        """Wait until one request may go. The lowest urgency goes first, and it may change meanwhile."""
        allowed = asyncio.get_running_loop().create_future()
        self._waiting[allowed] = urgency
        if self._timer is None:
            self._release()
        try:
            await allowed
        finally:
            self._waiting.pop(allowed, None)

    def _release(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        now = loop.time()
        room = min(window.room(now) for window in self._windows)
        for allowed, _ in heapq.nsmallest(room, self._waiting.items(), key=lambda it: it[1]()):
            del self._waiting[allowed]
            if not allowed.cancelled():
                allowed.set_result(None)
                for window in self._windows:
                    window.take(now)
        if self._waiting:
            wait = max(_SHORTEST_WAIT_SECONDS, *(window.wait(now) for window in self._windows))
            self._timer = loop.call_later(wait, self._release)
