"""A server that keeps the bot as busy as the largest boards and games can."""

import asyncio
import itertools
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bot.app import opened
from storage.codec import decode_events
from storage.db.address import Address
from storage.servers.boards import MAX_BOARDS
from tests.engine.chained import chained_board, long_game
from tests.storage.matches import ids
from tests.wire import payloads
from tests.wire.players import Pair, words
from tests.wire.process import until
from tests.wire.rest import Interaction

SERVER, FINISHED_GAMES = 100, 100
# The seconds between an answer and the next request of its kind.
PAUSE = 0.5

members = itertools.count(2 * 10**17)
chance = random.Random(1)


class Worst:
    """Every request comes from a new member, so that no cooldown helps."""

    def __init__(self, discord):
        self.discord, self.answers = discord, Counter()
        self.channel, self.opening = (discord.add_channel(SERVER) for _ in range(2))
        self.guild_id = next(g for g, each in discord.guilds.items() if self.channel in each)
        self.games = [Pair(discord, SERVER, board="0", timer=0) for _ in range(2)]

    async def store(self, folder):
        """As many boards of 396 chained jumps as a server can keep, and games on one."""
        (path := Path(folder, "data", "snakes.db")).parent.mkdir()
        match, moves = long_game()
        place = replace(match.place, guild_id=self.guild_id, channel_id=self.channel)
        match = replace(match, place=place, clock=replace(match.clock, ended_at=1))
        async with opened(Address.of_file(path)) as store:
            for n in range(MAX_BOARDS):
                # Each differs by a short cut, so that each has to be painted.
                board = chained_board(name=str(n))
                jumps = tuple(replace(j, end=1) if j.start == 2 + n else j for j in board.jumps)
                await store.boards.add(self.guild_id, replace(board, jumps=jumps))
            await store.games.open(match, [e for m in moves for e in decode_events(m)], 3)
            for _ in range(FINISHED_GAMES - 1):
                await store.games.open(replace(match, id=next(ids)), (), 3)

    async def start_games(self):
        """Else they would wait in the lane through a whole spell, and cost nothing."""
        for pair in self.games:
            while "Roll" not in pair.offers:
                await _outcome(await self.play(pair))

    async def spell(self, over):
        """Returns once nothing that it asked for is left to spill into a calm spell."""

        async def repeat(request, *args):
            await asyncio.sleep(chance.random() * PAUSE)
            while not over.is_set():
                outcome = await _outcome(await request(*args))
                self.answers[f"{request.__name__} {outcome}"] += 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(over.wait(), PAUSE)

        requests = [*[self.show] * 8, self.list, self.newgame]
        requests += [self.history, self.replay, self.verify]
        await asyncio.gather(
            *map(repeat, requests), *(repeat(self.play, pair) for pair in self.games)
        )

    async def play(self, pair):
        """With four computers, whose rolls come with a member's."""
        if "Start" in pair.offers and str(pair.guest) not in words(pair.board):
            for _ in range(4):
                await _outcome(await self._command(pair.channel, "addbot"))
        if "Rematch" in pair.offers:
            pair.new_faces()
        return await pair.act()

    async def show(self):
        options = {"name": self._board(), "finish": chance.choice(["any", "exact"])}
        what = payloads.command("boards show", options)
        return await self.discord._interact(Interaction(self.channel), next(members), False, what)

    async def list(self):
        return await self._command(self.channel, "boards list")

    async def newgame(self):
        await _outcome(await self._command(self.opening, "endgame"))
        return await self._command(self.opening, "newgame", board=self._board())

    async def history(self):
        return await self._command(self.channel, "history")

    async def replay(self):
        return await self._command(self.channel, "replay", game=1)

    async def verify(self):
        return await self._command(self.channel, "verify", game=1)

    def _board(self):
        return str(chance.randrange(MAX_BOARDS))

    async def _command(self, channel, name, **options):
        return await self.discord.command(channel, next(members), name, moderator=True, **options)


async def _outcome(asked):
    """An apology for the wait is not yet the answer."""
    if not await asked.answer(60):
        return "unanswered"
    await until(lambda: any("taking longer" not in m["content"] for m in asked.said), 120)
    return "busy" if any("busy" in said for said in asked.private) else "answered"
