"""`/healthz` and Prometheus `/metrics`. Labels never name a server, channel or user."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import prometheus_client as prometheus
from aiohttp import web

from bot.chat.gateway.availability import Availability
from bot.chat.requests.dispatcher import Dispatcher, Served
from bot.host.games.change import Change
from bot.host.services import Services
from bot.operating.environment import SettingsError
from storage.db.watch import Watch

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3)
_HEALTH_PATIENCE = 2


class Metrics:
    def __init__(
        self, services: Services, dispatcher: Dispatcher, availability: Availability, watch: Watch
    ) -> None:
        self._watch = watch
        self._lost_time = services.lost_time
        self._availability = availability
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self._answers = prometheus.Histogram(
            "snakes_interaction_seconds",
            "From an interaction's arrival until it has been dealt with",
            ["outcome"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self._events = prometheus.Counter(
            "snakes_events", "Game events that were saved", ["event"], registry=registry
        )
        for name, meaning, read in (
            ("in_hand", "Interactions being worked on", lambda: services.admission.total),
            ("deadlines", "Games with a deadline armed", lambda: services.game_deadlines.count),
            ("servers", "Servers on this process's shards", lambda: availability.servers),
            (
                "connected",
                "1 while Discord is connected and takes requests",
                lambda: availability.connected,
            ),
        ):
            prometheus.Gauge(f"snakes_{name}", meaning, registry=registry).set_function(read)
        dispatcher.served.subscribe(self._count_answer)
        services.games.changes.subscribe(self._count_events)

    @asynccontextmanager
    async def serving(self, host: str, port: int) -> AsyncIterator[None]:
        app = web.Application()
        app.add_routes([web.get("/healthz", self._health), web.get("/metrics", self._metrics)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise SettingsError(
                    f"METRICS_PORT: cannot listen on {host}:{port}: {error.strerror}."
                ) from None
            yield
        finally:
            await runner.cleanup()

    def _count_answer(self, served: Served) -> None:
        self._answers.labels(served.outcome).observe(served.seconds)

    def _count_events(self, change: Change) -> None:
        for kind, times in Counter(map(type, change.events)).items():
            self._events.labels(kind.__name__).inc(times)

    async def _health(self, _request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(_HEALTH_PATIENCE):
                # Shielded, because cancelling a query on a stuck connection takes seconds more.
                trouble = await asyncio.shield(self._watch.trouble())
        except Exception:
            trouble = "the database is not answering"
        if trouble:
            return web.Response(status=503, text=f"{trouble}\n")
        if not self._availability.connected:
            return web.Response(status=503, text="not connected to Discord, or refused by it\n")
        if why := self._lost_time.why_stopped():
            return web.Response(status=503, text=f"the clocks are stopped: {why}\n")
        return web.Response(text="ok\n")

    async def _metrics(self, _request: web.Request) -> web.Response:
        headers = {"Content-Type": prometheus.CONTENT_TYPE_LATEST}
        return web.Response(body=prometheus.generate_latest(self._registry), headers=headers)
