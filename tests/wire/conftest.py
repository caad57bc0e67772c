import asyncio

import discord
import pytest

from cogs.ui import courier
from tests.standin import Limits, StandIn
from tests.wire.room import Room


class _Hurried:
    """`asyncio`, with the seconds between discord.py's retries cut to hundredths."""

    def __getattr__(self, name):
        return getattr(asyncio, name)

    def sleep(self, seconds):
        return asyncio.sleep(seconds / 100)


@pytest.fixture
async def room(tmp_path, bugs, monkeypatch):
    for module in (discord.http, discord.webhook.async_, discord.client):
        monkeypatch.setattr(module, "asyncio", _Hurried())
    monkeypatch.setattr(courier, "RETRY_SECONDS", (0.02, 0.04, 0.06))
    async with StandIn(Limits.lifted()) as standin:
        room = Room(standin, tmp_path / "gin.db")
        try:
            await room.start_bot()
            yield room
        finally:
            await room.stop_bot()
