"""Every server's daily, week and month end at once, beside running games and a closing race.

It runs until the last post is made, which takes most of an hour, or for `WATCH` seconds if given.
A short run: `SERVERS=200 python -m tests.bench.midnight`.
"""

import asyncio
import os
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from bot.app import opened
from storage import codec
from storage.db.address import Address
from storage.model.settings import ServerSettings
from tests.bench.crowd import Crowd, add_channels, megabytes, noting_theft, query
from tests.host.room import Room
from tests.wire.loopback import Loopback
from tests.wire.players import Channel, Runner, title
from tests.wire.process import Process

SERVERS = int(os.environ.get("SERVERS", "10000"))
# Not SECONDS, which the shell keeps counting up.
WATCH = int(os.environ.get("WATCH", "7200"))
# The seconds that Discord takes to answer a request for the news.
LATENCY = float(os.environ.get("LATENCY", "0.1"))
GAMES, PERIOD, STRETCH = 50, 2, 30
# Seconds from storing the servers to midnight. The bot must start, and a race run its minute.
LEAD = 80 + SERVERS / 200
RACE_OPENS_BEFORE = 55
POSTS = {"daily": "days", "The week": "weeks", "Final table": "months"}


async def store_one_server(path):
    """Three members finish today's daily, which also makes the week's and month's posts owed."""
    async with opened(Address.of_file(path)) as store:
        room = Room(store)
        room.now, runs = time.time(), room.services.runs
        for user in (1, 2, 3):
            race = await room.services.races.daily(room.actor(user))
            progress = await runs.play(room.actor(user, name=f"user{user}"), race.id)
            while not progress.placing:
                progress = await runs.pick(room.actor(user), race.id, len(progress.run.turns), 0)


def copy_it_to(path, guild_of):
    """Replaces the one server with a copy for each news channel. Returns when midnight is."""
    with closing(sqlite3.connect(path)) as database, database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (table,) in tables:
            rows = list(map(dict, database.execute(f"SELECT * FROM {table}")))
            if not rows or not rows[0].keys() & {"guild_id", "race_id"}:
                continue
            database.execute(f"DELETE FROM {table}")
            insert = f"INSERT INTO {table} VALUES ({', '.join(f':{name}' for name in rows[0])})"
            for channel, guild in guild_of.items():
                settings = codec.encode_settings(ServerSettings(news_channel=channel))
                own = {"guild_id": guild, "id": channel, "race_id": channel, "settings": settings}
                database.executemany(insert, [row | own | {"greeted": True} for row in rows])
        midnight = time.time() + LEAD
        database.execute("UPDATE races SET closes_at = ?", [midnight])
        database.execute("UPDATE news SET due_at = ?", [midnight + 1])
    return midnight


async def run_a_race(track):
    """Returns the seconds from its deadline to its result."""
    opening = await track.command(10**9, "race", board="kids", minutes=1)
    card = await opening.answer()
    for runner in (Runner(track, card), Runner(track, card)):
        first = runner.user
        while runner.user == first:  # After the finish, a runner becomes a new member.
            await (await runner.act()).answer()
            await asyncio.sleep(0.2)
    assert await track.until(lambda: any("🏆" in title(m) for m in track.messages), 60 + WATCH)
    return time.monotonic() - opening.sent_at - 60


def is_for_news(path):
    return "/members/" in path or path.endswith("/messages")


def posted(discord, channels):
    titles = [title(message) for channel in channels for message in discord.messages(channel)]
    return Counter({kind: sum(words in each for each in titles) for words, kind in POSTS.items()})


async def main(folder):
    path = Path(folder, "data", "snakes.db")
    path.parent.mkdir()
    await store_one_server(path)
    async with Loopback(validate=False).serving() as discord:
        crowd, track = Crowd(add_channels(discord, GAMES), PERIOD), Channel(discord, 99)
        news = [discord.add_channel(100 + number) for number in range(SERVERS)]
        discord.latency = lambda path: LATENCY if is_for_news(path) else 0
        midnight = copy_it_to(path, {channel: discord.guild_of[channel] for channel in news})
        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            for channel in crowd.players:
                await channel.play_until("Roll")
            spare = midnight - RACE_OPENS_BEFORE - time.time()
            assert spare > 0, f"the bot was ready {-spare:.0f} s too late"
            async with crowd.playing():
                await asyncio.sleep(spare)
                race = asyncio.create_task(run_a_race(track))
                print(f"before: {(await crowd.watch(STRETCH, bot)).summary}", flush=True)
                await asyncio.sleep(midnight - time.time())
                unfinished = list(POSTS.values())
                while (gone := time.time() - midnight) < WATCH:
                    stretch = await crowd.watch(STRETCH, bot)
                    ((closed,),) = query(folder, "SELECT count(ended_at) FROM races WHERE day")
                    posts = posted(discord, news)
                    print(f"from {gone:.0f} s: {stretch.summary}")
                    print(f"  {closed} of {SERVERS} dailies closed, {dict(posts)}", flush=True)
                    for kind in [each for each in unfinished if posts[each] == SERVERS]:
                        unfinished.remove(kind)
                        print(f"  all {kind} were posted within {time.time() - midnight:.0f} s")
                    if not unfinished:
                        break
                print(f"the race's result came {await race:.1f} s after its deadline")
            print(f"{discord.statuses[429]} requests were rate-limited; {megabytes(bot):.0f} MB")
        assert "Traceback" not in bot.log, bot.log


with tempfile.TemporaryDirectory() as folder, noting_theft():
    asyncio.run(main(folder))
