"""The fault run's members. They extend `players.py` to play on after faults and moderation.

`act` does the next thing and returns its interaction, or None if there is nothing to do just now.
"""

import itertools
import re
import time

from tests.wire.payloads import Member
from tests.wire.players import Channel, Runner, buttons, game_of, new_user, squares, title, words
from tests.wire.rest import EPHEMERAL

ACTS = ("pause", "unseat", "pause", "snakesmod ban", "endgame")
_BANNED = "has stopped you from playing"


class Moderators:
    """Each act comes from a new moderator, so the name in a message identifies the act."""

    def __init__(self):
        self._acts = itertools.cycle(ACTS)

    async def step_in(self, channel, member, **options):
        return await self.do(next(self._acts), channel, member, **options)

    async def do(self, name, channel, member, **options):
        if name == "snakesmod ban":
            options = {"member": Member(member)}
        elif name == "unseat":
            options["player"] = Member(member)
        return await channel.moderator_command(name, **options)


class Table(Channel):
    """A channel that plays game after game, replacing members who are banned or unseated."""

    def __init__(self, discord, moderators, guild_number, **options):
        super().__init__(discord, guild_number, **options)
        self.moderators = moderators
        self._last = None
        self._away = None, 0

    @property
    def board(self):
        """The newest message of the newest game. Races and older games may lie below it."""
        last = self.messages[-30:]
        boards = [m for m in reversed(last) if re.match(r"\S+ Game \d", title(m))]
        return max(boards, key=lambda m: int(title(m).split()[2]), default=None)

    @property
    def in_a_game(self):
        return bool({"Join", "Roll", "Resume"} & self.offers.keys())

    def look_away(self):
        """Lets the current turn run out: nobody acts until it has passed, or for 12 seconds."""
        if roll := self.offers.get("Roll"):
            self._away = roll, time.monotonic() + 12

    def look_back(self):
        self._away = None, 0

    async def act(self):
        roll, until = self._away
        if roll == self.offers.get("Roll") and time.monotonic() < until:
            return None
        if self._last and _BANNED in "".join(self._last.private):
            self.new_members()
        self._last = await self._next()
        return self._last

    async def _next(self):
        board, offers = self.board, self.offers
        if "Resume" in offers:
            return await self.click("Resume", new_user(), moderator=True)
        if "Start" in offers:
            # Either may have been banned or unseated, and is then still named below the seats.
            seated = re.findall(r"user(\d+)", board["embeds"][0]["description"].splitlines()[0])
            if len(seated) > 1:
                host = int(re.search(r"user(\d+) 👑", words(board))[1])
                return await self.click("Start", host)
            if self._last and "cannot rejoin" in "".join(self._last.private):
                self.new_members()
            here = str(self.guest) in seated
            return await self.click("Join", self.host if here else self.guest)
        if "Join" in offers:
            # If a final's lobby awaits nobody, the host clicks anyway, in case it is stale.
            awaited = re.findall(r"⏳ \S+ user(\d+)", words(board)) or [self.host]
            return await self.click("Join", int(awaited[0]))
        return await super().act()

    async def moderate(self, random):
        if self.in_a_game:
            seated = list(squares(self.board)) or [self.host, self.guest]
            return await self.moderators.step_in(self, random.choice(seated))
        return None


class Track(Table):
    """A channel that holds race after race. Two in three have a final."""

    def __init__(self, discord, moderators, guild_number, runners):
        super().__init__(discord, moderators, guild_number)
        self.runners = [TrackRunner(self) for _ in range(runners)]
        self._asked_at = 0

    @property
    def cards(self):
        """The cards that offer Play, oldest first."""
        return [m for m in self.messages if "Play" in buttons(m)]

    @property
    def card(self):
        last = self.messages[-30:]
        return max((m for m in last if "Play" in buttons(m)), key=game_of, default=None)

    async def act(self):
        if self.in_a_game:
            return await super().act()
        # Asks for a race once a second even if a card offers Play, as that card may be stale.
        if time.monotonic() - self._asked_at < 1:
            return None
        self._asked_at = time.monotonic()
        if self.card and "Paused" in words(self.card):
            self._asked_at -= 0.5
            if new_user() % 2:
                return await self.moderator_command("resume", race=True)
        results = sum(title(m).startswith("🏆 Race") for m in self.messages)
        options = {"minutes": 1, "board": "kids", "final": results % 3 < 2}
        return await self.command(new_user(), "race", **options)

    async def moderate(self, random):
        if self.in_a_game or not self.card:
            return await super().moderate(random)
        runner = random.choice(self.runners).user
        return await self.moderators.step_in(self, runner, race=True)


class TrackRunner(Runner):
    """Presses Play on each of a track's races, and picks on the private message that it gives."""

    def __init__(self, track):
        super().__init__(track)
        self._asked = []
        self.over = set()

    async def act(self):
        self._read_answers()
        throws = self.throws
        # After three picks with no answer, they ask for their run again.
        if throws and sum(not each.said for each in self._asked[-3:]) < 3:
            # The first and second throw are kept by turns. If the bot took an old click for a new
            # one, it would keep a throw that nobody chose, and the audit would see that.
            turn = int(throws[0].split(":")[2])
            asked = await self.pick(turn % len(throws))
        else:
            self.run, asked = None, await self._play()
        self._asked = [*self._asked[-5:], asked] if asked else self._asked
        return asked

    def _read_answers(self):
        for asked in self._asked:
            button = asked.payload["data"].get("custom_id", "")
            for said in [each for each in asked.said if each["flags"] & EPHEMERAL]:
                if _BANNED in said["content"]:
                    self.user, self.run, self._asked = new_user(), None, []
                    return
                if re.search("You finished|Your run ended|took you out|is over", words(said)):
                    self.over |= {(self.user, *button.split(":")[1:2])}
                    self.run, self._asked = None, []
                    return
                if said["embeds"] and not self.run and asked is self._asked[-1]:
                    self.run = dict(said)

    async def _play(self):
        card = self.channel.card
        if not card or (self.user, str(game_of(card))) in self.over:
            return None
        return await self.enter(card)


class DailyRunner(TrackRunner):
    """Sends `/daily` again every two seconds, because the fault run keeps ending the day."""

    _asked_at = 0

    async def _play(self):
        if time.monotonic() - self._asked_at < 2:
            return None
        self._asked_at = time.monotonic()
        return await self.channel.command(self.user, "daily")
