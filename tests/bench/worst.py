"""A server that keeps the bot as busy as the largest boards and games can."""

import asyncio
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
from tests.wire.players import Channel, new_user, words
from tests.wire.process import until

SERVER, FINISHED_GAMES = 100, 100
# The seconds between an answer and the next request of its kind.
PAUSE = 0.5

chance = random.Random(1)


class Worst:
    """Every request comes from a new member, so that no cooldown helps."""

    def __init__(self, discord):
        self.answers = Counter()
        self.channel, self.opening = (Channel(discord, SERVER) for _ in range(2))
        self.guild_id = discord.guild_of[self.channel.id]
        self.games = [Channel(discord, SERVER, board="0", timer=0) for _ in range(2)]

    async def store(self, folder):
        """As many boards of 396 chained jumps as a server can keep, and games on one."""
        (path := Path(folder, "data", "snakes.db")).parent.mkdir()
        match, moves = long_game()
        place = replace(match.place, guild_id=self.guild_id, channel_id=self.channel.id)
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
        """Starts the games in advance.

        Otherwise their starts would wait for a worker through a whole spell, and put no load on the
        bot.
        """
        for channel in self.games:
            while "Roll" not in channel.offers:
                await _outcome(await self.play(channel))

    async def spell(self, over):
        """Sends heavy requests until `over` is set.

        Returns only when all are answered, so that none is counted in the calm spell that follows.
        """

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
            *map(repeat, requests), *(repeat(self.play, channel) for channel in self.games)
        )

    async def play(self, channel):
        """Plays a game with four computer players, who roll after each member's roll."""
        if "Start" in channel.offers and str(channel.guest) not in words(channel.board):
            for _ in range(4):
                await _outcome(await channel.moderator_command("addbot"))
        if "Rematch" in channel.offers:
            channel.new_members()
        return await channel.act()

    async def show(self):
        options = {"name": self._board(), "finish": chance.choice(["any", "exact"])}
        return await self.channel.command(new_user(), "boards show", **options)

    async def list(self):
        return await self.channel.moderator_command("boards list")

    async def newgame(self):
        await _outcome(await self.opening.moderator_command("endgame"))
        return await self.opening.moderator_command("newgame", board=self._board())

    async def history(self):
        return await self.channel.moderator_command("history")

    async def replay(self):
        return await self.channel.moderator_command("replay", game=1)

    async def verify(self):
        return await self.channel.moderator_command("verify", game=1)

    def _board(self):
        return str(chance.randrange(MAX_BOARDS))


async def _outcome(asked):
    """Waits for the real answer, past any apology for the delay, and names its kind."""
    if not await asked.answer(60):
        return "unanswered"
    await until(lambda: any("taking longer" not in m["content"] for m in asked.said), 120)
    return "busy" if any("busy" in said for said in asked.private) else "answered"
