"""200 runners beside 200 games, in turns on one process; then closing a race of 1,000."""

import asyncio
import os
import tempfile
import time
from pathlib import Path

from bot.app import opened
from bot.chat.cards.race import result_card
from bot.host.servers.game_choices import GameChoices
from storage.db.address import Address
from tests.bench.crowd import Crowd, Stretch, add_channels, noting_theft
from tests.host.room import Room
from tests.wire.loopback import Loopback
from tests.wire.players import Channel, Runner
from tests.wire.process import Process

PERIOD, ROUNDS, TURN = 2, 5, 4
RUNNERS = PERIOD * int(os.environ.get("RATE", "100"))


def shown(stretch):
    """Counts a run's private message as served. `Stretch` would count it as a refusal."""
    for click in stretch.clicks:
        click.said = [m | {"flags": 0} if m["embeds"] else m for m in click.said]
    return Stretch(stretch.clicks, stretch.cpu, stretch.seconds)


async def side_by_side(folder):
    async with Loopback(validate=False).serving() as discord:
        games, track = Crowd(add_channels(discord, RUNNERS), PERIOD), Channel(discord, 99)
        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            card = await (await track.command(10**9, "race", minutes=60)).answer()
            race = Crowd([Runner(track, card) for _ in range(RUNNERS)], PERIOD)
            for channel in games.players:
                await channel.play_until("Roll")
            seen = {games: [], race: []}
            for crowd in [*seen] * (ROUNDS + 1):
                async with crowd.playing():
                    seen[crowd].append(shown(await crowd.watch(TURN, bot, then=10**6)))
                crowd.period = PERIOD
            assert "Traceback" not in bot.log, bot.log
    rush = seen[race][0]
    rolls, picks = (sum(stretches[2:], stretches[1]) for stretches in seen.values())
    print(f"rolls: {rolls.summary}\nall entering: {rush.summary}\npicks: {picks.summary}")
    print(f"CPU for a pick: {picks.cpu_ms / rolls.cpu_ms:.2f} times a roll's")


async def closing(folder):
    async with opened(Address.of_file(Path(folder, "closing.db"))) as store:
        room = Room(store)
        races, runs = room.services.races, room.services.runs
        race = await races.open(room.actor(10**9), GameChoices("kids"), 1, final=True)

        async def run(user):
            progress = await runs.play(room.actor(user, name=f"user{user}"), race.id)
            while not progress.placing:
                progress = await runs.pick(room.actor(user), race.id, len(progress.run.turns), 0)

        for first in range(1, 1001, 50):
            await asyncio.gather(*map(run, range(first, first + 50)))

        async def close():
            closed = await races.close_if_due(race.id)
            return result_card(closed, await runs.field(closed))

        room.now, gaps = race.closes_at, []
        task, last = asyncio.create_task(close()), time.perf_counter()
        while not task.done():
            await asyncio.sleep(0.001)
            gaps.append(time.perf_counter() - last)
            last += gaps[-1]
        assert "1000 ran" in task.result().embed.description
        print(f"closing 1,000: {sum(gaps) * 1000:.0f} ms, blocking {max(gaps) * 1000:.1f} at most")


with tempfile.TemporaryDirectory() as folder, noting_theft():
    asyncio.run(side_by_side(folder))
    asyncio.run(closing(folder))
