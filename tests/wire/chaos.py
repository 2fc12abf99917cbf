"""`make chaos`: games and all kinds of races played through faults, then audited. Linux only."""

import argparse
import asyncio
import json
import random
import shutil
import tempfile
import time
from collections import Counter, deque
from contextlib import aclosing, suppress
from pathlib import Path

from storage.db.address import Address
from storage.store import Store
from tests.wire.faults.audit import Audit
from tests.wire.faults.forks import Forks
from tests.wire.faults.members import DailyRunner, Moderators, Table, Track
from tests.wire.faults.recovery import recover
from tests.wire.faults.storm import TIME_OUT, WIN, Storm
from tests.wire.faults.tile_members import Club
from tests.wire.loopback import Loopback
from tests.wire.payloads import Channel

REPEAT_RATE = 0.05
MODERATION_RATE = 0.015
ABSENCE_RATE = 0.03
_RUNNERS, _DAILY_RUNNERS = 7, 2
# Checking a request costs more than answering it.
_VALIDATED = 0.02


def _picking(table):
    """Every other table picks its throws: by turns, two with `pool` and two with `choice`."""
    return {"pool" if table % 8 < 4 else "choice": table % 2 == 1}


class Chaos:
    """`seed` seeds the run's own choices. Where each fault lands still depends on timing."""

    def __init__(self, folder, seed, tables=10, tracks=2, longest_lock=8, patience=4):
        self.random = random.Random(seed)
        self.address = Address.of_file(Path(folder, "data", "snakes.db"))
        self.discord = discord = Loopback(validate=_VALIDATED)
        self.audit = Audit(discord)
        mods = Moderators()
        self.tables = [
            Table(discord, mods, n % 3, board="kids", timer=10 * (n % 4 < 2), **_picking(n))
            for n in range(tables)
        ]
        self.tracks = [Track(discord, mods, n, _RUNNERS) for n in range(tracks)]
        self.club = Club(discord, self.random)
        self.news_channel = discord.add_channel(0)
        self._folder, self._storm_options = folder, (longest_lock, patience)
        self._past = deque(maxlen=500)

    async def run(self, kills):
        async with self.discord.serving():
            bot = Forks.bot(self._folder, self.discord)
            self.storm = Storm(
                bot, self.discord, self.address.path, self.random, *self._storm_options
            )
            try:
                async with aclosing(bot):
                    await self._see_through(kills)
            finally:
                Path(self._folder, "bot.log").write_text(bot.log, encoding="utf-8")
        return await self.audit.check(self.address, bot.log) | dict(sorted(self.storm.done.items()))

    async def _see_through(self, kills):
        await self.storm.restart()
        await self._set_news_channel()
        await self.club.begin()
        runners = [runner for track in self.tracks for runner in track.runners]
        runners += [DailyRunner(self.tracks[0]) for _ in range(_DAILY_RUNNERS)]
        async with asyncio.TaskGroup() as group:
            members = (*self.tables, *self.tracks, *runners, *self.club.everyone)
            playing = [group.create_task(self._play(each)) for each in members]
            await self.storm.rage(kills)
            for each in playing:
                each.cancel()
        self.storm.close_everything()
        await self.storm.restart()
        store = Store(self.address)
        try:
            await recover(store, self.tables, self.tracks, self.club)
        finally:
            await store.database.close()

    async def _set_news_channel(self):
        track, said = self.tracks[0], None
        while not said:
            await self.discord.connected(track.id)
            news = Channel(self.news_channel)
            asked = await track.moderator_command("settings", news_channel=news)
            said = await asked.answer()
        assert said["embeds"], said

    async def _play(self, member):
        channel = member if isinstance(member, Table) else member.channel
        while True:
            await self.discord.connected(channel.id)
            if asked := await self._act(member):
                await self._repeat(member, asked)
                # Not `wait_for`, which in Python 3.11 can swallow the cancellation at the end.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.8):
                        await asked.answer()
            await asyncio.sleep(self.random.uniform(0.02, 0.15))

    async def _act(self, member):
        if not isinstance(member, Table):
            return await member.act()
        if self.storm.aim == WIN:  # The next kill waits for a win, so nobody may delay one.
            member.look_back()
            return await member.act()
        timed = member.options.get("timer") != 0
        if timed and (self.storm.aim == TIME_OUT or self.random.random() < ABSENCE_RATE):
            member.look_away()
        asked = await member.act()
        # A track acts less often than a table, because its runners act separately. Its rate is
        # raised to make up for that.
        rate = MODERATION_RATE * (4 if isinstance(member, Track) else 1)
        if asked and self.random.random() < rate:
            self._past.append(await member.moderate(self.random) or asked)
        return asked

    async def _repeat(self, member, asked):
        self._past.append(asked)
        if self.random.random() < REPEAT_RATE:
            self.storm.done["repeated or late events"] += 1
            await self.discord.deliver(self.random.choice([asked, self.random.choice(self._past)]))
        if self.random.random() < REPEAT_RATE:
            self.storm.done["double clicks"] += 1
            await member.act()


def _add_up(path, report):
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(report), file=file)
    total = Counter()
    for line in path.read_text(encoding="utf-8").splitlines():
        total.update(json.loads(line))
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tally", type=Path, help="add the run to this file, and report the sums")
    options = parser.parse_args()
    folder, began = tempfile.mkdtemp(prefix="chaos-"), time.monotonic()
    print(f"If a check fails, the database and the bot's log stay in {folder}", flush=True)
    report = asyncio.run(Chaos(folder, options.seed).run(options.kills))
    shutil.rmtree(folder)
    report["seconds"] = round(time.monotonic() - began)
    report = _add_up(options.tally, report) if options.tally else report
    print("\n".join(f"{name}: {count}" for name, count in report.items()))
    print("Every check held.")


if __name__ == "__main__":
    main()
