"""Many games at once, compared with the least that a bot can do (`floor.py`).

It then raises the rate five times. With --nuisances, it adds spam and replays instead.
"""

import argparse
import asyncio
import itertools
import random
import tempfile
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from bot.app import opened
from bot.chat.live.loop import BURIED_AFTER
from engine import Phase, new_game
from storage.db.address import Address
from storage.model.match import Messages
from storage.model.seats import Seat, Seats
from storage.schema import games, moves
from storage.store import Store
from tests.bench.crowd import Crowd, add_channels, megabytes, noting_theft
from tests.bench.picture import outcomes
from tests.needs import ROOT
from tests.postgres import Postgres
from tests.storage.matches import new_match
from tests.wire import payloads
from tests.wire.loopback import Loopback
from tests.wire.process import Process, python

PERIOD = 10
SPAM_A_SECOND = 50
REPLAY_EVERY = 2
ROUNDS, TURN = 4, 4


def show(channel, words, label, custom_id, age=0):
    """Put a board with one button in the channel's channel, as if `age` seconds ago."""
    button = {"type": 2, "style": 1, "label": label, "custom_id": custom_id}
    message = payloads.message(channel.id) | {
        "id": str(payloads.snowflake() - (int(age * 1000) << 22)),
        "embeds": [{"description": words}],
        "components": [{"type": 1, "components": [button]}],
    }
    channel.discord.rest.channels[channel.id][int(message["id"])] = message
    return int(message["id"])


def positions():
    """Every position of game after game, each with the events that led to it."""
    for seed in itertools.count():
        history = ()
        for game, events in outcomes(new_game(), 2, str(seed)):
            history += events
            if game.phase is Phase.PLAYING:
                yield game, history


async def store_games(store, everyone):
    """Stores games at every stage of play, so that they end at the usual rate from the start."""
    stages = random.Random(1).sample(list(itertools.islice(positions(), 2000)), 2000)
    matches, guild_of = [], everyone[0].discord.guild_of
    for channel, (game, history) in zip(everyone, stages, strict=False):
        users = {0: channel.host, 1: channel.guest}
        seats = Seats((Seat(played=True),) * 2, users, 0, {n: f"user{users[n]}" for n in users})
        match = new_match(guild_id=guild_of[channel.id], channel_id=channel.id, ranked=True)
        match = replace(match, game=game, seats=seats, start_id=match.id, edition=1)
        matches.append(await store.games.open(match, history, 3))
    return matches


async def show_games(store, everyone, matches):
    """Shows boards of every age, as the bot reposts a board that is over a minute old.

    That happens to one in seven.
    """
    saves, ages = [], random.Random(1)
    for channel, match in zip(everyone, matches, strict=True):
        turn = f"user{match.seats.users[match.game.current.id]} to roll"
        roll = f"roll:{match.id}:{match.game.step}"
        due_in = PERIOD * len(saves) / len(everyone)
        age = max(0, ages.uniform(PERIOD, BURIED_AFTER + PERIOD) - due_in)
        saves.append((match.id, Messages(show(channel, turn, "Roll", roll, age), shown=1)))
    await asyncio.gather(*itertools.starmap(store.games.save_messages, saves))


async def floor(count):
    async with Loopback(validate=False).serving() as discord:
        crowd = Crowd(add_channels(discord, count), PERIOD)
        for channel in crowd.players:
            show(channel, "Floor", "Start", "x")
        bare = Process(ROOT, program=python("tests.bench.floor"), **discord.settings)
        async with bare.running():
            await discord.connected(crowd.players[0].id)
            async with crowd.playing():
                await asyncio.sleep(3)
                return await crowd.watch(8, bare)


@asynccontextmanager
async def in_play(folder, url, count, processes):
    """Yields the crowd once everyone has clicked, the bot's processes, and their database."""
    address = Address.parse(url)
    async with AsyncExitStack() as stack:
        discord = await stack.enter_async_context(Loopback(validate=False).serving())
        crowd = Crowd(add_channels(discord, count), PERIOD)
        async with opened(address) as store:
            matches = await store_games(store, crowd.players)
        bots = []
        for shard in range(processes):
            shards = {"SHARD_COUNT": str(processes), "SHARD_IDS": str(shard)}
            bot = Process.bot(folder, discord, DATABASE_URL=url, **shards if processes > 1 else {})
            bots.append(await stack.enter_async_context(bot.running()))
        for bot in bots:
            await bot.healthy()
        store = Store(address)
        stack.push_async_callback(store.database.close)
        await show_games(store, crowd.players, matches)
        # Paints the board and prepares its odds, which a bot in play has long since done.
        await asyncio.gather(*(channel.step() for channel in crowd.players[-20:]))
        async with crowd.playing():
            await asyncio.sleep(PERIOD + 1)
            yield crowd, bots, store.database
        print(f"responses by status: {dict(discord.statuses)}")
        errors = [line for bot in bots for line in bot.log.splitlines() if " ERROR " in line]
        print(f"errors logged: {len(errors)}", *errors[:3], sep="\n  ")


async def under_overload(crowd, bots, database, least):
    steady = await crowd.watch(15, *bots)
    print(f"steady: {steady.summary}")
    print(f"CPU per roll: {steady.cpu_ms / least.cpu_ms:.2f} times the floor's", flush=True)
    crowd.period = PERIOD / 5
    rush = await crowd.watch(12, *bots, then=PERIOD)
    print(f"five times the rate: {rush.summary}; {sum(map(megabytes, bots)):.0f} MB")
    print(f"served: {rush.served_a_second / steady.served_a_second:.2f} times the steady rate")
    await asyncio.sleep(2)
    print(f"2 s later: {(await crowd.watch(6, *bots)).summary}")
    applied = {row[0] for row in await database.rows(sa.select(moves.c.interaction_id))}
    made = [click.private for click in rush.clicks if click.private and click.id in applied]
    print(f"moves made but answered in private: {len(made)}", *made[:3], sep="\n  ")


async def calm(discord, finished, members):
    pass


async def spam(discord, finished, members):
    for _ in range(TURN * SPAM_A_SECOND):
        await discord.command(finished[0], 1, "status")
        await asyncio.sleep(1 / SPAM_A_SECOND)


async def replays(discord, finished, members):
    asked = []
    for _ in range(TURN // REPLAY_EVERY):
        member = next(members)
        asked.append(await discord.command(finished[member % len(finished)], member, "replay"))
        await asyncio.sleep(REPLAY_EVERY)
    for each in asked:
        assert (await each.answer(60))["attachments"], each.said


async def beside_nuisances(crowd, bots, database):
    """The nuisances take turns, so that a slow spell of the machine affects all alike."""
    over = await database.rows(sa.select(games.c.channel_id).where(games.c.phase == "finished"))
    discord, finished = crowd.players[0].discord, [row[0] for row in over]
    seen, members = {calm: [], spam: [], replays: []}, itertools.count(2)
    for nuisance in [*seen] * ROUNDS:
        meanwhile = asyncio.create_task(nuisance(discord, finished, members))
        seen[nuisance].append(await crowd.watch(TURN, *bots))
        await meanwhile
    for nuisance, (first, *others) in seen.items():
        print(f"beside {nuisance.__name__}: {sum(others, first).summary}", flush=True)


async def main(folder, url, asked):
    count = asked.rate * PERIOD
    if not asked.nuisances:
        least = await floor(count)
        print(f"floor: {least.summary}", flush=True)
    async with in_play(folder, url, count, asked.postgres or 1) as playing:
        await (beside_nuisances(*playing) if asked.nuisances else under_overload(*playing, least))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=100, help="clicks a second, 10 to 200")
    parser.add_argument("--postgres", type=int, metavar="PROCESSES", help="in place of SQLite")
    parser.add_argument("--nuisances", action="store_true", help="in place of the overload")
    asked = parser.parse_args()
    if not 10 <= asked.rate <= 200:
        parser.error("--rate is 10 to 200")
    with ExitStack() as stack, noting_theft():
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = f"sqlite:///{Path(folder, 'snakes.db')}"
        if asked.postgres:
            url = stack.enter_context(Postgres.running()).new_database()
        asyncio.run(main(folder, url, asked))
