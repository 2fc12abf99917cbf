"""Each tile command and button, with 100 teams of 25 on 400 squares, beside a game's roll.

They go one at a time to the real process. The CPU counts its workers, and the posts that follow.
"""

import asyncio
import statistics
import tempfile
import time
from functools import partial

from tests.bench.crowd import add_channels, noting_theft, query
from tests.wire.loopback import Loopback
from tests.wire.payloads import Member
from tests.wire.players import Channel, buttons, new_user, title
from tests.wire.process import Process, until

TEAMS, MEMBERS, SQUARES = 100, 25, 400
PICTURE = b"\x89PNG" + bytes(500_000)
FEW = range(20)


def sheet():
    """A ladder and a snake in every 20 squares, and on each other one the longest task."""
    rows = ["square,task,to"]
    for square in range(1, SQUARES + 1):
        jump = {9: 5, 17: -6}.get(square % 20)
        rows.append(f"{square},,{square + jump}" if jump else f"{square},{'Read on. ' * 33},")
    return "\n".join(rows).encode()


class Timing:
    def __init__(self, bot, folder):
        self._bot, self._folder, self._roll = bot, folder, None

    def _cpu(self):
        processes = [self._bot.system, *self._bot.system.children(recursive=True)]
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    async def __call__(self, name, ask, among, expected):
        """Times `ask(each)` for each in `among`. The first thing timed is the yardstick."""
        cpu, waits, done = self._cpu(), [], []
        for each in among:
            began = time.perf_counter()
            await (asked := await ask(each)).answer(60)
            waits.append(time.perf_counter() - began)
            assert expected in str(asked.form or asked.said), (name, asked.said)
            done.append(asked)
        await until(lambda: not query(self._folder, "SELECT 1 FROM news WHERE kind = 'tiles'"))
        cpu = (self._cpu() - cpu) / len(done)
        self._roll = self._roll or cpu
        print(
            f"{name:26} {len(done):5} times, median {statistics.median(waits) * 1000:6.1f} ms, "
            f"CPU {cpu * 1000:6.1f} ms, {cpu / self._roll:5.1f} times a roll's",
            flush=True,
        )
        return done


class Event(Channel):
    """The members of a team take turns to act for it, so that no cooldown applies."""

    def __init__(self, discord, timed):
        super().__init__(discord, 99)
        self.timed, self.teams = timed, range(TEAMS)
        self.rosters = [[new_user() for _ in range(MEMBERS)] for _ in self.teams]

    def member(self, team):
        self.rosters[team].append(user := self.rosters[team].pop(0))
        return user

    async def by_members(self, name, teams, expected, label="", **options):
        def ask(team):
            return self.command(self.member(team), name, **options)

        return await self.timed(f"/{name} {label}", ask, teams, expected)

    async def by_moderators(self, name, choices, expected):
        def ask(options):
            return self.moderator_command(name, **options)

        return await self.timed(f"/{name}", ask, choices, expected)

    async def press(self, label, cards, expected, name=None, moderator=False):
        """Each team presses on its own card, or else a moderator does."""

        def ask(team):
            user = new_user() if moderator else self.member(team)
            return self.click(label, user, cards[team], moderator)

        return await self.timed(name or label, ask, range(len(cards)), expected)

    async def sign_up(self):
        options = {"name": "Big", "file": self.discord.upload("tasks.csv", sheet()), "rerolls": 1}
        await self.by_moderators("tilerace create", [options], "A team does about")
        seats = [(u, f"Team {n}") for n, users in enumerate(self.rosters) for u in users]
        placed = [{"member": Member(user), "team": team} for user, team in seats[-50:]]
        await self.timed(
            "/join", lambda seat: self.command(seat[0], "join", team=seat[1]), seats[:-50], "joined"
        )
        await self.by_moderators("tilerace place", placed, " put ")
        (started,) = await self.by_moderators("start", [{}], "The race is on")
        return started.original

    async def play(self, start):
        rolled = await self.press("Roll", [start] * TEAMS, "rolled", "Roll, the first")
        await self.press("Reroll (1 left)", [each.original for each in rolled], "spent", "Reroll")
        spread = [{"team": f"Team {n}", "square": 3 * n + 1, "reason": "Why"} for n in self.teams]
        moved = await self.by_moderators("tilerace move", spread, "moved")
        forms = await self.press("Send proof", [each.original for each in moved], "tileform")
        await self.timed("its form", partial(self.discord.fill_in, text="Done"), forms, "is posted")
        forms = await self.press("Reject", self.proofs(), "tilewhy", moderator=True)
        why = partial(self.discord.fill_in, moderator=True, text="Too dark")
        await self.timed("its form", why, forms, "rejected")
        picture = self.discord.upload("photo.png", PICTURE)
        await self.by_members("submit", self.teams[:50], "is posted", "a note", note="Done")
        await self.by_members("submit", self.teams[50:], "is posted", "500 kB", picture=picture)
        queues = await self.by_moderators("tilerace queue", [{} for _ in FEW], "square")
        await self.press("Next", [each.original for each in queues], "square", moderator=True)
        await self.press("Approve", self.proofs(), "approved", moderator=True)
        await self.press("Roll", self.messages[-TEAMS:][:50], "rolled")
        await self.by_members("roll", self.teams[50:], "rolled")

    def proofs(self):
        return [message for message in self.messages if "Approve" in buttons(message)]

    async def look(self):
        await self.by_members("status", self.teams, "Leaders")
        panel = next(message for message in self.messages if "My team" in buttons(message))
        lists = {"My team": "Leaders", "Standings": "#1", "Teams": "user", "Tasks": "Read on"}
        for label, expected in lists.items():
            await self.press(label, [panel] * 50, expected)

    async def wind_up(self):
        edits = [{"square": 1, "task": f"Task {n}"} for n in FEW]
        await self.by_moderators("tilerace edit", edits, "edited")
        await self.by_moderators("tilerace export", [{} for _ in FEW], ".csv")
        both = ["pause", "resume"] * len(FEW)
        await self.timed("/pause and /resume", self.moderator_command, both, "the race")
        await self.by_members("leave", FEW, "left")
        out = [{"player": Member(self.member(team))} for team in FEW]
        await self.by_moderators("unseat", out, "out of")
        question = (await self.by_moderators("endgame", [{} for _ in FEW], "End Big"))[0].original
        confirm = next(iter(buttons(question)))
        await self.press(confirm, [question], "is over", "its confirmation", moderator=True)
        assert title(self.messages[-1]) == "🏆 Big"


async def main(folder):
    async with Loopback(validate=False).serving() as discord:
        # A channel's rate limit would be all that was measured.
        discord.limits.take = lambda method, path: ({}, False)
        games = add_channels(discord, 40, timer=0)
        bot = Process.bot(folder, discord)
        event = Event(discord, timed := Timing(bot, folder))
        async with bot.running():
            await bot.healthy()
            for channel in games:
                await channel.play_until("Roll")
                await channel.step()
            await timed("a game's roll", Channel.act, games * 5, "rolled")
            await event.play(await event.sign_up())
            await event.look()
            await event.wind_up()
            assert "Traceback" not in bot.log, bot.log


with tempfile.TemporaryDirectory() as folder, noting_theft():
    asyncio.run(main(folder))
