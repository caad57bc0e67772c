import asyncio
import signal
import sys

import pytest

from bot.app import cancel_on_signal


@pytest.mark.skipif(sys.platform == "win32", reason="there are no signal handlers to add")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_second_signal_does_not_cut_a_shutdown_short(number):
    async def serve():
        cancel_on_signal()
        try:
            signal.raise_signal(number)
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            signal.raise_signal(number)
            await asyncio.sleep(0.05)
            return "shut down"

    assert await asyncio.create_task(serve()) == "shut down"
