"""A server's past, up to yesterday: a daily race and some games each day, and its champions.

The first daily is played through the services. Later days store its board and runs again for other
members, as playing them all would take minutes.
"""

import asyncio
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.app import opened
from bot.host.actor import Actor
from bot.host.games.chance import Chance
from bot.host.runtime.bot_time import DAY, HOUR, BotTime
from bot.host.services import Services
from engine.events import GameWon
from storage.db.address import Address
from storage.league.run_points import Finish
from storage.model.owed import Topic
from storage.model.race import Run
from storage.races.entries import Entry
from storage.scoring import points_for_run, whole_par
from tests.storage.matches import ids, new_match, won

# Each day, this share of the members run the daily, and there is a game for every so many.
RUNNING, MEMBERS_A_GAME = 0.6, 8


class Size(NamedTuple):
    members: int
    days: int

    @property
    def runs_a_day(self):
        return round(self.members * RUNNING)

    @property
    def games_a_day(self):
        return self.members // MEMBERS_A_GAME

    def __str__(self):
        runs, games = self.runs_a_day * self.days, self.games_a_day * self.days
        return f"{self.members} members for {self.days} days: {runs:,} runs and {games:,} games"


class History:
    """`dailies` has each past race with its runners, and `record` the last one's file to verify."""

    def __init__(self, size, channel, members, choose):
        self.dailies, self.record = [], None
        self._size, self._members, self._choose = size, members, choose
        self._place = {"guild_id": channel.discord.guild_of[channel.id], "channel_id": channel.id}
        self._today = int(time.time() // DAY)
        self._now = (self._today - size.days) * DAY + HOUR

    async def store(self, folder):
        (path := Path(folder, "data", "snakes.db")).parent.mkdir()
        clock = BotTime(lambda: self._now, lambda: self._now)
        chance = Chance(lambda: self._choose.randbytes(32).hex())
        async with opened(Address.of_file(path)) as store:
            services = Services(store, clock, chance)
            await services.settings.get(self._place["guild_id"])
            first = await services.races.daily(self._actor(self._members[0]))
            runners = self._members[: self._size.runs_a_day]
            runs = [await self._run(services, first, user) for user in runners]
            course = await services.races.course(first)
            race = first
            while True:
                for _ in range(self._size.games_a_day):
                    await self._game(store)
                await store.races.end(race, race.closes_at - 1)
                self.dailies.append((race, runners))
                if race.day + 1 == self._today:
                    break
                self._now += DAY
                race = replace(race, id=next(ids), day=race.day + 1, closes_at=race.closes_at + DAY)
                race = await store.races.open(race, course, self._now, 3)
                runners = self._choose.sample(self._members, len(runs))
                await asyncio.gather(*map(partial(self._run_again, store, race), runners, runs))
            await self._settle(store, services)
            self.record, _ = await services.history.verify(await store.races.by_id(race.id))

    def _actor(self, user):
        return Actor(user_id=user, name=f"user{user}", interaction_id=next(ids), **self._place)

    async def _run(self, services, race, user):
        """Mostly takes the highest throw."""
        progress = await services.runs.play(self._actor(user), race.id)
        while not progress.placing:
            run = progress.run
            keep = run.throws.index(max(self._choose.choices(run.throws, k=4)))
            progress = await services.runs.pick(self._actor(user), race.id, len(run.turns), keep)
        return progress.run

    async def _run_again(self, store, race, user, run):
        begun = Run(race_id=race.id, start_id=run.start_id, turns=run.turns[:-1])
        entry = Entry(race, begun, user, f"user{user}", self._now, self._now, 1000)
        run = replace(run, race_id=race.id, number=await store.entries.enter(entry))
        points = points_for_run(len(run.turns), whole_par(race))
        await store.runs.save(run, self._now, Finish(race, user, points, self._now))

    async def _game(self, store):
        """Only its result is stored, so it cannot be replayed."""
        players = self._choose.sample(self._members, self._choose.randint(2, 4))
        win = GameWon(0, turns := self._choose.randint(10, 60), False)
        match = await store.games.open(new_match(*players, **self._place), (), 3)
        await store.games.save(match, won(match, turns, self._now), [win], None, self._now)

    async def _settle(self, store, services):
        """Does away with the past's posts, which a running bot would have sent long ago."""

        async def is_member(_guild_id, _user_id):
            return True

        for item, due_at in await store.owed.owed(self._place["guild_id"]):
            if item.kind in (Topic.WEEK, Topic.MONTH) and due_at < time.time():
                await services.crowning.champion(item, is_member)
        async with store.database.write() as connection:
            await connection.exec_driver_sql("DELETE FROM news")
