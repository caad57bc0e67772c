"""Stay under Discord's limit on requests a second, and let the urgent ones go first."""

import asyncio
from collections import deque
from collections.abc import Callable

_SHORTEST_WAIT_SECONDS = 0.05


class Pacer:
    def __init__(self, requests_per_second: int) -> None:
        self._limit = requests_per_second
        self._sent_at: deque[float] = deque()
        self._waiting: list[tuple[Callable[[], int], asyncio.Future[None]]] = []
        self._timer: asyncio.TimerHandle | None = None

    async def turn(self, urgency: Callable[[], int]) -> None:
        """Wait until one request may go. The lowest urgency goes first, and it may change meanwhile."""
        allowed = asyncio.get_running_loop().create_future()
        self._waiting.append((urgency, allowed))
        if self._timer is None:
            self._release()
        await allowed

    def _release(self) -> None:
        loop, self._timer = asyncio.get_running_loop(), None
        now = loop.time()
        while self._sent_at and self._sent_at[0] <= now - 1:
            self._sent_at.popleft()
        waiting = sorted((it for it in self._waiting if not it[1].done()), key=lambda it: it[0]())
        room = self._limit - len(self._sent_at)
        for _, allowed in waiting[:room]:
            allowed.set_result(None)
            self._sent_at.append(now)
        self._waiting = waiting[room:]
        if self._waiting:
            self._timer = loop.call_later(
                max(self._sent_at[0] + 1 - now, _SHORTEST_WAIT_SECONDS), self._release
            )
