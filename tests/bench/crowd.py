"""Many channels playing at once, against a real process."""

import asyncio
import gc
import itertools
import sqlite3
import statistics
import time
from contextlib import asynccontextmanager, closing

from tests.wire.players import Pair

CHANNELS_A_SERVER = 10
# Games start over this many laps, or all their boards would turn a minute old together.
STAGGERED_LAPS = 7


def pairs(discord, count, **options):
    return [Pair(discord, n // CHANNELS_A_SERVER, **options) for n in range(count)]


def cpu_seconds(process):
    used = process.system.cpu_times()
    return used.user + used.system


def megabytes(process):
    return process.system.memory_info().rss / 1e6


def query(folder, sql):
    with closing(sqlite3.connect(f"{folder}/data/snakes.db")) as connection:
        return connection.execute(sql).fetchall()


class Crowd:
    """Each pair clicks every `period` seconds, whether or not its last click has been answered."""

    def __init__(self, pairs, period, laps_to_start=STAGGERED_LAPS):
        self.pairs, self.period, self._laps_to_start = pairs, period, laps_to_start
        self.clicks = []

    @asynccontextmanager
    async def playing(self):
        gc.disable()  # A collection here would be counted as the bot's latency.
        clicking = asyncio.create_task(self._click())
        try:
            yield self
        finally:
            clicking.cancel()
            gc.enable()

    async def watch(self, seconds, process):
        self.clicks, cpu = [], cpu_seconds(process)
        await asyncio.sleep(seconds)
        clicks, cpu = self.clicks[:], cpu_seconds(process) - cpu
        await asyncio.gather(*(click.answer() for click in clicks))
        return Stretch(clicks, cpu, seconds)

    async def _click(self):
        due = time.monotonic()
        for lap in itertools.count():
            for number, pair in enumerate(self.pairs):
                due += self.period / len(self.pairs)
                await asyncio.sleep(due - time.monotonic())
                if lap >= number % self._laps_to_start:
                    self.clicks.append(await pair.act())


class Stretch:
    def __init__(self, clicks, cpu, seconds):
        self.clicks, self.cpu, self.seconds = clicks, cpu, seconds
        self.busy = [c for c in clicks if any("busy" in said for said in c.private)]
        self.missed = sum(click.callback is None for click in clicks)
        served = [click for click in clicks if click.said and not click.private]
        self.cpu_ms = cpu * 1000 / len(served)
        cuts = statistics.quantiles([c.latency * 1000 for c in clicks if c.callback], n=100)
        self.summary = (
            f"{len(clicks) / seconds:.0f} clicks/s, {len(served) / seconds:.0f} served/s, "
            f"p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, {self.missed} missed, "
            f"{len(self.busy)} busy of {len(clicks)}, {self.cpu_ms:.2f} ms of CPU each served"
        )

    def __add__(self, other):
        return Stretch(
            self.clicks + other.clicks, self.cpu + other.cpu, self.seconds + other.seconds
        )
