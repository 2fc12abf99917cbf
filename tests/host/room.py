"""The host with no Discord at all, on a clock that the test sets."""

from functools import partial

from bot.host.actor import Actor
from bot.host.games import actions
from bot.host.races.closing_times import LONGEST_OVERTIME
from bot.host.runtime.bot_time import BotTime
from bot.host.servers.game_choices import GameChoices
from bot.host.services import Services
from engine.run import MAX_TURNS
from storage.schema import results
from tests.dice import LoadedDice
from tests.storage.matches import NOW, ids

GUILD, CHANNEL = 1, 2


class Room:
    def __init__(self, store):
        self.store, self.now, self.dice = store, NOW, LoadedDice()
        self.services = Services(store, BotTime(self._now, self._now), self.dice.chance)

    def _now(self):
        return self.now

    def actor(self, user, **fields):
        usual = {"guild_id": GUILD, "channel_id": CHANNEL, "interaction_id": next(ids)}
        return Actor(user_id=user, **usual | fields)

    async def open(self, user=1, board="classic", rules=None, **fields):
        actor = self.actor(user, **fields)
        return await self.services.lobbies.open(actor, GameChoices(board, 60, rules or {}))

    async def act(self, user, action, /, moderator=False, **options):
        actor = self.actor(user, moderator=moderator)
        return await self.services.games.act(actor, partial(action, **options))

    async def game(self, players=2, computers=0, **options):
        """Users 1, 2... in that order."""
        await self.open(**options)
        for user in range(2, players + 1):
            await self.act(user, actions.join)
        for _ in range(computers):
            await self.act(1, actions.add_computer)
        return (await self.act(1, actions.start)).match

    async def rounds(self, count, players=2):
        for user in [*range(1, players + 1)] * count:
            self.dice.load(2)
            await self.act(user, actions.roll)

    async def race(self, final=False, board="classic"):
        choices = GameChoices(board, rules={"finish": "any"})
        return await self.services.races.open(self.actor(99), choices, 1, final)

    async def run(self, race, user, face, beside=None):
        """Plays a whole run, taking this face each turn. Two throws of `beside` lie untaken."""
        runs = self.services.runs
        self.dice.load(*[beside or face] * 2, *[face] * (MAX_TURNS + 1))
        progress = await runs.play(self.actor(user), race.id)
        while not progress.placing:
            progress = await runs.pick(self.actor(user), race.id, len(progress.run.turns), 2)
        self.dice.queue.clear()
        self.now += 0.01
        return progress

    async def close(self, race):
        self.now = race.closes_at + LONGEST_OVERTIME
        return await self.services.races.close_if_due(race.id)

    async def match(self):
        return await self.store.games.latest(CHANNEL)

    async def results(self):
        return {row.user_id: row.won for row in await self.store.database.rows(results.select())}
