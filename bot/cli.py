"""The `ginbot` command."""

import asyncio
import logging
import os
import sys
import webbrowser
from contextlib import suppress
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
import filelock

from bot import checking
from bot.engine.errors import Refusal
from bot.settings import load_settings
from bot.store import schema

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="ginbot")
def main() -> None:
    """Gin rummy tables for Discord. Settings come from the environment or a .env file."""


@main.command()
def run() -> None:
    """Connect to Discord and host tables."""
    from bot import app

    settings = load_settings()
    settings.token()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # Only the bot's own loggers follow LOG_LEVEL: its libraries' debug lines hold tokens, seeds and hands.
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(settings.log_level)
    path = settings.database_path.resolve()
    lock = filelock.FileLock(f"{path}.lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise Refusal(f"Another ginbot is running on {path}: stop it first.") from None
    except OSError as error:
        raise Refusal(
            f"The folder of DATABASE_PATH, {path.parent}, cannot be written: {error.strerror}."
        ) from None
    try:
        schema.prepare(path)
        with suppress(KeyboardInterrupt):
            run_loop(app.run(settings, click.echo))
    finally:
        lock.release()


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Serve on this port instead of a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser, where there is one.")
def demo(port: int | None, browser: bool) -> None:
    """Play in a browser, with no token and no network."""
    if not all(find_spec(module) for module in ("simcord", "linkify_it", "regex")):
        raise Refusal('The demo needs its extra: run  pip install "simcord[preview]==3.2.1"  and try again.')
    from bot.app import cancel_on_signal
    from bot.demo import MEMBERS, running

    async def serve() -> None:
        cancel_on_signal()
        async with running(port) as shown:
            click.echo(f"The demo is at {shown.preview.url}")
            you, host, guest, _ = MEMBERS
            click.echo(f"You are {you}, playing the computer. Ctrl+C stops.")
            click.echo(f"For a shared game, switch to {host} and send /gin play, then Join as {guest}.")
            if browser and _has_desktop():
                webbrowser.open(shown.preview.url)
            await shown.preview.wait_closed()

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(serve())


@main.command()
@click.argument("destination", required=False, type=click.Path(path_type=Path))
def backup(destination: Path | None) -> None:
    """Copy the database to a new file, or into a folder. It is safe while games run."""
    path = load_settings().database_path
    destination = destination or path.parent
    if destination.is_dir():
        destination /= f"{path.name}.{datetime.now(UTC):%Y%m%d-%H%M%S}.backup"
    if destination.exists():
        raise Refusal(f"{destination} already exists: choose a new name, so that nothing is overwritten.")
    schema.back_up(path, destination)
    click.echo(f"Backed up to {destination}")


main.add_command(checking.audit)
main.add_command(checking.verify)


def _has_desktop() -> bool:
    """Without one, `webbrowser` may start a text browser on top of this terminal."""
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
