"""The optional health and Prometheus endpoints."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from bot.settings import BadSettings


async def serve(
    host: str, port: int, is_healthy: Callable[[], bool], metrics: CollectorRegistry
) -> web.AppRunner:
    async def health(_: web.Request) -> web.Response:
        return web.Response(text="ok\n") if is_healthy() else web.Response(status=503, text="not connected\n")

    async def scrape(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics), headers={"Content-Type": CONTENT_TYPE_LATEST})

    application = web.Application()
    application.add_routes([web.get("/healthz", health), web.get("/metrics", scrape)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        await runner.cleanup()
        raise BadSettings(f"HEALTH_PORT {port} cannot be opened on {host}: {error.strerror}.") from None
    return runner
