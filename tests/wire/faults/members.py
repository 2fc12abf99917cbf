"""The members of a fault run. They know only what Discord shows them.

`act` does the next thing and returns its interaction, or None if there is nothing to do just now.
"""

import itertools
import re
import time

from tests.wire.payloads import Member
from tests.wire.players import Pair, buttons, game_of, new_user, squares, title, words
from tests.wire.rest import EPHEMERAL

ACTS = ("pause", "unseat", "pause", "snakesmod ban", "endgame")
_BANNED = "has stopped you from playing"


class Moderators:
    """Each act is a new moderator's, so that what is shown of it names the one who asked."""

    def __init__(self, discord):
        self._discord = discord
        self._acts = itertools.cycle(ACTS)

    async def step_in(self, channel, member, **options):
        return await self.do(next(self._acts), channel, member, **options)

    async def do(self, name, channel, member, **options):
        if name == "snakesmod ban":
            options = {"member": Member(member)}
        elif name == "unseat":
            options["player"] = Member(member)
        return await self.command(channel, name, **options)

    async def command(self, channel, name, **options):
        return await self._discord.command(channel, new_user(), name, moderator=True, **options)


class Table(Pair):
    """A channel's games, whoever is in them."""

    def __init__(self, discord, moderators, guild_number, **options):
        super().__init__(discord, guild_number, **options)
        self.moderators = moderators
        self._last = None
        self._away = None, 0

    @property
    def board(self):
        """The newest message of the newest game, where races and old games may lie below it."""
        last = self.discord.messages(self.channel)[-30:]
        boards = [m for m in reversed(last) if re.match(r"\S+ Game \d", title(m))]
        return max(boards, key=lambda m: int(title(m).split()[2]), default=None)

    @property
    def in_a_game(self):
        return bool({"Join", "Roll", "Resume"} & self.offers.keys())

    def look_away(self):
        """Until the turn has passed."""
        if roll := self.offers.get("Roll"):
            self._away = roll, time.monotonic() + 12

    def look_back(self):
        self._away = None, 0

    async def act(self):
        roll, until = self._away
        if roll == self.offers.get("Roll") and time.monotonic() < until:
            return None
        if self._last and _BANNED in "".join(self._last.private):
            self.new_faces()
        self._last = await self._next()
        return self._last

    async def _next(self):
        board, offers = self.board, self.offers
        if "Resume" in offers:
            return await self.discord.click(board, new_user(), offers["Resume"], moderator=True)
        if "Start" in offers:
            # Either may have been banned or unseated, and is then still named above the seats.
            seated = re.findall(r"user(\d+)", board["embeds"][0]["fields"][0]["value"])
            if len(seated) > 1:
                host = int(re.search(r"user(\d+) is hosting", words(board))[1])
                return await self.discord.click(board, host, offers["Start"])
            if self._last and "cannot rejoin" in "".join(self._last.private):
                self.new_faces()
            here = str(self.guest) in seated
            return await self.discord.click(
                board, self.host if here else self.guest, offers["Join"]
            )
        if "Join" in offers:
            # With nobody left to come to a final, a click still shows if the lobby is stale.
            awaited = re.findall(r"⏳ \S+ user(\d+)", words(board)) or [self.host]
            return await self.discord.click(board, int(awaited[0]), offers["Join"])
        return await super().act()

    async def moderate(self, random):
        if self.in_a_game:
            seated = list(squares(self.board)) or [self.host, self.guest]
            return await self.moderators.step_in(self.channel, random.choice(seated))
        return None


class Track(Table):
    """A channel's races, of which two in three have a final."""

    def __init__(self, discord, moderators, guild_number, runners):
        super().__init__(discord, moderators, guild_number)
        self.runners = [Runner(self) for _ in range(runners)]
        self._asked_at = 0

    @property
    def cards(self):
        """The cards that offer Play, oldest first."""
        return [m for m in self.discord.messages(self.channel) if "Play" in buttons(m)]

    @property
    def card(self):
        last = self.discord.messages(self.channel)[-30:]
        return max((m for m in last if "Play" in buttons(m)), key=game_of, default=None)

    async def act(self):
        if self.in_a_game:
            return await super().act()
        # Whatever the card says, as it may be stale.
        if time.monotonic() - self._asked_at < 1:
            return None
        self._asked_at = time.monotonic()
        if self.card and "Paused" in words(self.card):
            self._asked_at -= 0.5
            if new_user() % 2:
                return await self.moderators.command(self.channel, "resume", race=True)
        results = sum(title(m).startswith("🏆 Race") for m in self.discord.messages(self.channel))
        options = {"minutes": 1, "board": "kids", "final": results % 3 < 2}
        return await self.discord.command(self.channel, new_user(), "race", **options)

    async def moderate(self, random):
        if self.in_a_game or not self.card:
            return await super().moderate(random)
        runner = random.choice(self.runners).user
        return await self.moderators.step_in(self.channel, runner, race=True)


class Runner:
    """Presses Play on each of a track's races, and picks on the private message that it gives."""

    def __init__(self, track):
        self.track, self.channel, self.user = track, track.channel, new_user()
        self.run = None
        self._asked = []
        self.over = set()

    async def act(self):
        self._read_answers()
        picks = [each for each in buttons(self.run).values() if "pick:" in each] if self.run else []
        # After three picks with no answer, they ask for their run again.
        if picks and sum(not each.said for each in self._asked[-3:]) < 3:
            # By turns, so that an old click taken for a new one keeps a throw that nobody chose.
            pick = picks[int(picks[0].split(":")[2]) % len(picks)]
            asked = await self.track.discord.click(self.run, self.user, pick)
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
        card = self.track.card
        if not card or (self.user, str(game_of(card))) in self.over:
            return None
        return await self.track.discord.click(card, self.user, buttons(card)["Play"])


class DailyRunner(Runner):
    """Asks again each few seconds, as the run's days are short."""

    _asked_at = 0

    async def _play(self):
        if time.monotonic() - self._asked_at < 2:
            return None
        self._asked_at = time.monotonic()
        return await self.track.discord.command(self.channel, self.user, "daily")
