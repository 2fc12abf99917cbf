"""Many games at once, beside the floor; then five times the rate; or else beside nuisances."""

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
from tests.bench.crowd import Crowd, megabytes, noting_theft, pairs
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


def show(pair, words, label, custom_id, age=0):
    """Put a board with one button in the pair's channel, as if `age` seconds ago."""
    button = {"type": 2, "style": 1, "label": label, "custom_id": custom_id}
    message = payloads.message(pair.channel) | {
        "id": str(payloads.snowflake() - (int(age * 1000) << 22)),
        "embeds": [{"description": words}],
        "components": [{"type": 1, "components": [button]}],
    }
    pair.discord.rest.channels[pair.channel][int(message["id"])] = message
    return int(message["id"])


async def store_games(store, everyone):
    """At every stage of play, so that games end and begin at their usual rate from the start."""
    played = (step.game for n in itertools.count() for step in outcomes(new_game(), 2, str(n)))
    positions = list(itertools.islice((g for g in played if g.phase is Phase.PLAYING), 2000))
    guilds = everyone[0].discord.guilds
    matches, guild_of = [], {channel: guild for guild in guilds for channel in guilds[guild]}
    for pair, game in zip(everyone, random.Random(1).sample(positions, 2000), strict=False):
        users = {0: pair.host, 1: pair.guest}
        seats = Seats((Seat(played=True),) * 2, users, 0, {n: f"user{users[n]}" for n in users})
        match = new_match(guild_id=guild_of[pair.channel], channel_id=pair.channel, ranked=True)
        match = replace(match, game=game, seats=seats, start_id=match.id, edition=1)
        matches.append(await store.games.open(match, (), 3))
    return matches


async def show_games(store, everyone, matches):
    """Boards of every age, as one in seven is posted afresh when it has turned a minute old."""
    saves, ages = [], random.Random(1)
    for pair, match in zip(everyone, matches, strict=True):
        turn = f"user{match.seats.users[match.game.current.id]} to roll"
        roll = f"roll:{match.id}:{match.game.step}"
        due_in = PERIOD * len(saves) / len(everyone)
        age = max(0, ages.uniform(PERIOD, BURIED_AFTER + PERIOD) - due_in)
        saves.append((match.id, Messages(show(pair, turn, "Roll", roll, age), shown=1)))
    await asyncio.gather(*itertools.starmap(store.games.save_messages, saves))


async def floor(count):
    async with Loopback(validate=False).serving() as discord:
        crowd = Crowd(pairs(discord, count), PERIOD)
        for pair in crowd.pairs:
            show(pair, "Floor", "Start", "x")
        bare = Process(ROOT, program=python("tests.bench.floor"), **discord.settings)
        async with bare.running():
            await discord.connected(crowd.pairs[0].channel)
            async with crowd.playing():
                await asyncio.sleep(3)
                return await crowd.watch(8, bare)


@asynccontextmanager
async def in_play(folder, url, count, processes):
    """The crowd after its first lap, the processes that serve it, and their database."""
    address = Address.parse(url)
    async with AsyncExitStack() as stack:
        discord = await stack.enter_async_context(Loopback(validate=False).serving())
        crowd = Crowd(pairs(discord, count), PERIOD)
        async with opened(address) as store:
            matches = await store_games(store, crowd.pairs)
        bots = []
        for shard in range(processes):
            shards = {"SHARD_COUNT": str(processes), "SHARD_IDS": str(shard)}
            bot = Process.bot(folder, discord, DATABASE_URL=url, **shards if processes > 1 else {})
            bots.append(await stack.enter_async_context(bot.running()))
        for bot in bots:
            await bot.healthy()
        store = Store(address)
        stack.push_async_callback(store.database.close)
        await show_games(store, crowd.pairs, matches)
        # Paints the board and prepares its odds, which a bot in play has long since done.
        await asyncio.gather(*(pair.step() for pair in crowd.pairs[-20:]))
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
        assert (await each.answer(60))["attachments"]


async def beside_nuisances(crowd, bots, database):
    """They take turns, so that a slow spell of the machine falls on all of them alike."""
    over = await database.rows(sa.select(games.c.channel_id).where(games.c.phase == "finished"))
    discord, finished = crowd.pairs[0].discord, [row[0] for row in over]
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
