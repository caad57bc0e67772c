"""The demo, as a newcomer meets it."""

import asyncio
import signal
import sys

import aiohttp
import pytest
from click.testing import CliRunner
from playwright.async_api import expect

from bot import cli
from tests.browser import CHROMIUM, visit
from tests.club import seed


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
async def test_a_hand_is_played_in_a_real_browser(bugs):
    async with visit(seed(5), computer_pause_seconds=0.01) as visitor:
        await visitor.play(until=lambda game: game.results)
        await expect(visitor.messages.last).to_contain_text("Waiting for South")
        await expect(visitor.messages.last.locator("img").last).to_have_js_property("naturalWidth", 840)
        await visitor.press("Next hand")
        await expect(visitor.messages).to_have_count(2)
        await expect(visitor.messages.last).to_contain_text("Deadwood")
        assert visitor.tables.live[1].game.deal == 2


@pytest.mark.skipif(sys.platform == "win32", reason="there is no Ctrl+C to send")
async def test_the_demo_prints_its_address_ignores_the_hosts_settings_and_stops(tmp_path):
    (tmp_path / ".env").write_text("DATABASE_PATH=real.db\nHEALTH_PORT=nonsense\n")
    command = (sys.executable, "-m", "bot", "demo", "--no-browser")
    demo = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, stdout=asyncio.subprocess.PIPE)
    try:
        address = (await asyncio.wait_for(demo.stdout.readline(), 60)).decode().split()[-1]
        assert address.startswith("http://127.0.0.1:")
        async with aiohttp.ClientSession() as session, session.get(address) as page:
            assert page.status == 200
        demo.send_signal(signal.SIGTERM)
        assert await asyncio.wait_for(demo.wait(), 60) == 0
    finally:
        if demo.returncode is None:
            demo.kill()
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


def test_without_its_extra_the_demo_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    result = CliRunner().invoke(cli.main, ["demo"])
    assert result.exit_code == 1
    assert "pip install" in result.output
