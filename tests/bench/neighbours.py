"""Whether one server, doing its worst within the limits, slows the others."""

import asyncio
import itertools
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bot.app import opened
from storage.address import Address
from storage.boards import MAX_BOARDS
from storage.codec import decode_events
from tests.bench.crowd import Crowd, noting_theft, pairs
from tests.engine.chained import chained_board, long_game
from tests.wire import payloads
from tests.wire.loopback import Loopback
from tests.wire.players import Pair, words
from tests.wire.process import Process
from tests.wire.rest import Interaction

GAMES, PERIOD = 50, 2
ROUNDS, SPELL = 5, 5
# A slow machine gets fewer rounds: none starts this many seconds into the run.
LAST_START = 65
# The seconds between two of the neighbour's /newgame. A random board has to use the lane.
OPENINGS = {"classic": 0.2, "random": 0.7}
WORST_SERVER, NEIGHBOUR = 100, 101
PAUSE = 0.5

members = itertools.count(2 * 10**17)
choice = random.Random(1).choice


class Worst:
    """Every request comes from a new member, so that no cooldown helps."""

    def __init__(self, discord):
        self.discord, self.answers = discord, Counter()
        self.channel, self.opening = (discord.add_channel(WORST_SERVER) for _ in range(2))
        self.guild_id = next(g for g, each in discord.guilds.items() if self.channel in each)
        self.games = [Pair(discord, WORST_SERVER, board="0", timer=0) for _ in range(2)]

    async def store(self, folder):
        """As many boards of 396 chained jumps as a server can keep, and a long game on one."""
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

    async def spell(self, over):
        async def repeat(request, *args):
            await asyncio.sleep(random.random() * PAUSE)
            while not over.is_set():
                asked = await request(*args)
                await asked.answer(60)
                busy = any("busy" in said for said in asked.private)
                served = "busy" if busy else "answered" if asked.said else "unanswered"
                self.answers[f"{request.__name__} {served}"] += 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(over.wait(), PAUSE)

        requests = [*[self.show] * 8, self.newgame, self.replay, self.verify]
        await asyncio.gather(
            *map(repeat, requests), *(repeat(self.play, pair) for pair in self.games)
        )

    async def play(self, pair):
        """With four computers, whose rolls come with a member's."""
        if "Start" in pair.offers and str(pair.guest) not in words(pair.board):
            for _ in range(4):
                await (await self._command(pair.channel, "addbot")).answer()
        if "Rematch" in pair.offers:
            pair.new_faces()
        return await pair.act()

    async def show(self):
        inner = payloads.command(
            "show", {"name": self._board(), "finish": choice(["any", "exact"])}
        )
        what = payloads.command("boards", {})
        what["data"]["options"] = [inner["data"]]
        return await self.discord._interact(Interaction(self.channel), next(members), False, what)

    async def newgame(self):
        await (await self._command(self.opening, "endgame")).answer()
        return await self._command(self.opening, "newgame", board=self._board())

    async def replay(self):
        return await self._command(self.channel, "replay", game=1)

    async def verify(self):
        return await self._command(self.channel, "verify", game=1)

    def _board(self):
        return str(choice(range(MAX_BOARDS)))

    async def _command(self, channel, name, **options):
        return await self.discord.command(channel, next(members), name, moderator=True, **options)


async def open_games(discord, channels, board):
    """The milliseconds from each /newgame to its lobby, or None where none came."""

    async def one(delay):
        await asyncio.sleep(delay)
        asked = await discord.command(channels.pop(), next(members), "newgame", board=board)
        await asked.answer(60)
        if asked.private or not asked.said:
            return None
        return (time.monotonic() - asked.sent_at) * 1000

    gap = OPENINGS[board]
    return await asyncio.gather(*(one(n * gap) for n in range(int(SPELL / gap))))


def report(what, *both):
    calm, worst = ([ms for ms in times if ms is not None] for times in both)
    refused = " → ".join(str(times.count(None)) for times in both)
    (p50, p99), (worst_p50, worst_p99) = (
        statistics.quantiles(times, n=100, method="inclusive")[49::49] for times in (calm, worst)
    )
    print(
        f"{what}, {len(both[0])} each: p50 {p50:.0f} → {worst_p50:.0f} ms, "
        f"p99 {p99:.0f} → {worst_p99:.0f} ms, {worst_p99 / p99:.2f} times the calm figure; "
        f"refused or missed {refused}"
    )


async def main(folder):
    began = time.monotonic()
    async with Loopback(validate=False).serving() as discord:
        crowd, worst = Crowd(pairs(discord, GAMES), PERIOD), Worst(discord)
        openings = sum(int(SPELL / gap) for gap in OPENINGS.values())
        channels = [discord.add_channel(NEIGHBOUR) for _ in range((2 * ROUNDS + 1) * openings)]
        await worst.store(folder)
        times, cpu = defaultdict(lambda: ([], [])), ([], [])
        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            # Else the first odds and the starts would count as calm, and flatter the ratio.
            for pair in crowd.pairs:
                await pair.play_until("Roll")
            async with crowd.playing():
                await open_games(discord, channels, "random")  # Starts a worker.
                for is_worst in (False, True) * ROUNDS:
                    if times and not is_worst and time.monotonic() - began > LAST_START:
                        break
                    over = asyncio.Event()
                    meanwhile = asyncio.create_task(worst.spell(over) if is_worst else over.wait())
                    stretch, *lobbies = await asyncio.gather(
                        crowd.watch(SPELL, bot),
                        *(open_games(discord, channels, board) for board in OPENINGS),
                    )
                    over.set()
                    await meanwhile
                    cpu[is_worst].append(stretch.cpu / SPELL)
                    times["rolls"][is_worst].extend(
                        click.latency * 1000 if click.said and click not in stretch.busy else None
                        for click in stretch.clicks
                    )
                    for board, each in zip(OPENINGS, lobbies, strict=True):
                        times[f"/newgame, {board}"][is_worst].extend(each)
            workers = [child.memory_info().rss / 1e6 for child in bot.system.children()]
        assert "Traceback" not in bot.log, bot.log
    for what, both in times.items():
        report(what, *both)
    shares = " → ".join(f"{statistics.mean(each):.0%}" for each in cpu)
    print(f"the bot's own process, of one core: {shares}")
    print(f"the worst server's requests: {dict(sorted(worst.answers.items()))}")
    print(f"MB in each worker: {', '.join(f'{size:.0f}' for size in workers)}")


with tempfile.TemporaryDirectory() as folder, noting_theft():
    asyncio.run(main(folder))
