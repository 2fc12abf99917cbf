"""Many channels playing at once, against a real process."""

import asyncio
import gc
import itertools
import math
import sqlite3
import statistics
import time
from contextlib import asynccontextmanager, closing, contextmanager

import psutil

from tests.wire.players import Channel

CHANNELS_A_SERVER = 10


def add_channels(discord, count, **options):
    return [Channel(discord, n // CHANNELS_A_SERVER, **options) for n in range(count)]


def cpu_seconds(process):
    used = process.system.cpu_times()
    return used.user + used.system


@contextmanager
def noting_theft():
    """Prints how much CPU a virtual machine's host withheld, as that skews the figures."""
    before = psutil.cpu_times()
    yield
    spent = {
        name: now - getattr(before, name) for name, now in psutil.cpu_times()._asdict().items()
    }
    print(f"taken by the machine's host: {spent.get('steal', 0) / sum(spent.values()):.1%} of CPU")


def megabytes(process):
    return process.system.memory_info().rss / 1e6


def query(folder, sql):
    with closing(sqlite3.connect(f"{folder}/data/snakes.db")) as connection:
        return connection.execute(sql).fetchall()


class Crowd:
    """Channels or runners that each click every `period` seconds, answered or not."""

    def __init__(self, players, period):
        self.players, self.period = players, period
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

    async def watch(self, seconds, *processes, then=None):
        """Measures the clicks of the next `seconds`.

        If `then` is given, it becomes the period while the last answers are awaited.
        """
        self.clicks, cpu = [], sum(map(cpu_seconds, processes))
        await asyncio.sleep(seconds)
        clicks, cpu = self.clicks[:], sum(map(cpu_seconds, processes)) - cpu
        self.period = then or self.period
        await asyncio.gather(*(click.answer() for click in clicks))
        return Stretch(clicks, cpu, seconds)

    async def _click(self):
        due = time.monotonic()
        for player in itertools.cycle(self.players):
            due += self.period / len(self.players)
            # Even a sleep of zero waits for a turn of the event loop, which is slow in a rush.
            if due > time.monotonic():
                await asyncio.sleep(due - time.monotonic())
            self.clicks.append(await player.act())


class Stretch:
    def __init__(self, clicks, cpu, seconds):
        self.clicks, self.cpu, self.seconds = clicks, cpu, seconds
        self.busy = [c for c in clicks if any("busy" in said for said in c.private)]
        self.missed = sum(click.callback is None for click in clicks)
        served = [click for click in clicks if click.said and not click.private]
        self.served_a_second = len(served) / seconds
        self.cpu_ms = cpu * 1000 / len(served) if served else math.inf
        waits = [click.latency * 1000 for click in served]
        cuts = (
            statistics.quantiles(waits, n=100, method="inclusive") if waits[1:] else [math.nan] * 99
        )
        self.summary = (
            f"{len(clicks) / seconds:.0f} clicks/s, {self.served_a_second:.0f} served/s, "
            f"p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, {self.missed} missed, "
            f"{len(self.busy)} busy of {len(clicks)}, {self.cpu_ms:.2f} ms of CPU each served"
        )

    def __add__(self, other):
        return Stretch(
            self.clicks + other.clicks, self.cpu + other.cpu, self.seconds + other.seconds
        )
