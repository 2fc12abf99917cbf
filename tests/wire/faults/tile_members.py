"""The fault run's tile races: an organiser, teams of two, and two moderators who judge.

As in `members.py`, `act` returns its interaction, or None if there is nothing to do just now.
"""

import asyncio
import time

from tests.wire.payloads import Member
from tests.wire.players import Channel, buttons, new_user, title, words

NAME = "Club"
TEAMS = ("Reds", "Blues", "Greens")
# It has a ladder, a snake, a stop and a square with no task. The last square has a task, so every
# roll is shown with buttons, and they tell the audit which step it was.
SHEET = b"""square,task,to,stop
1,Say hello,,
2,,8,
3,Read a poem,,
5,Hum a tune,,
6,Bake a loaf,,
7,Plant a seed,,
8,Walk a mile,,
9,,3,
10,Draw a snake,,x
11,Fold a boat,,
12,Write a review,,
"""
_OF_A_TEAM = ("tileroll:", "tileproof:")
# Seconds for which a member waits for a message before trying something else.
_PATIENCE = 1


def team_step(message):
    """The race, team and step that its buttons are for, if it has a team's buttons."""
    ids = [each for each in buttons(message).values() if each.startswith(_OF_A_TEAM)]
    return tuple(map(int, ids[0].split(":")[1:])) if ids else None


class Club(Channel):
    """A channel that holds tile race after tile race. `act` is the organiser's."""

    def __init__(self, discord, random):
        super().__init__(discord)
        self.channel, self.random = self, random
        self.teammates = [Teammate(self, team) for team in TEAMS for _ in range(2)]
        self.judges = [Judge(self), Judge(self)]
        self.everyone = (self, *self.teammates, *self.judges)
        self._asked_at = 0

    @property
    def results(self):
        return [m for m in self.messages if title(m).startswith("🏆")]

    @property
    def lately(self):
        """The last messages since the last result, oldest first."""
        last = self.messages[-60:]
        ends = [place for place, m in enumerate(last, 1) if title(m).startswith("🏆")]
        return last[max(ends, default=0) :]

    @property
    def proofs(self):
        return [m for m in self.lately if "Approve" in buttons(m)]

    async def begin(self):
        await self.discord.connected(self.id)
        await (await self._create()).answer()
        joins = [await self.command(each.user, "join", team=each.team) for each in self.teammates]
        await asyncio.gather(*(each.answer() for each in joins))
        await (await self.moderator_command("start")).answer()

    async def act(self):
        if any(map(team_step, self.lately)) or time.monotonic() - self._asked_at < _PATIENCE:
            return None
        self._asked_at = time.monotonic()
        if any("Seed hash" in str(m["embeds"]) for m in self.lately):
            return await self.moderator_command("start")
        return await self._create()

    async def _create(self):
        """Each race has a name of its own, by which the audit knows its messages."""
        options = {"name": f"{NAME} {new_user()}", "file": self.discord.upload("tasks.csv", SHEET)}
        return await self.moderator_command("tilerace create", rerolls=2, **options)


class Teammate:
    """Acts on their team's newest message, and asks for `/status` when that leads nowhere."""

    def __init__(self, club, team):
        self.channel, self.team, self.user = club, team, new_user()
        self._last = self._tried = None
        self._asked_at = 0

    async def act(self):
        if asked := await self._next():
            self._last, self._asked_at = asked, time.monotonic()
        return asked

    async def _next(self):
        club, last = self.channel, self._last
        if last and last.form:
            note, picture = self._proof()
            return await club.discord.fill_in(last, text=note, picture=picture)
        status = last and last.payload["data"].get("name") == "status" and last.said[-1:]
        if status and "You have no team" in words(status[0]):
            if "Sign-up is open" in words(status[0]):
                return await club.command(self.user, "join", team=self.team)
            who = {"member": Member(self.user), "team": self.team}
            return await club.moderator_command("tilerace place", **who)
        cards = [m for m in club.lately if team_step(m) and self._names_my_team(m)]
        card = max(cards, key=team_step, default=None)
        if card and (self._tried is None or team_step(card) > self._tried):
            return await self._act_on(card)
        if status and team_step(status[0]) and (asked := await self._act_on(last.original)):
            return asked
        if time.monotonic() - self._asked_at < _PATIENCE:
            return None
        return await club.command(self.user, "status")

    async def _act_on(self, card):
        club, offers, chance = self.channel, buttons(card), self.channel.random.random
        self._tried = team_step(card)
        if "Roll" in offers:
            if chance() < 0.3:
                return await club.command(self.user, "roll")
            return await club.click("Roll", self.user, card)
        # A proof is replaced if its post never came, and now and then on a whim.
        is_posted = any(map(self._names_my_team, club.proofs))
        if "Replace proof" in offers and is_posted and chance() < 0.9:
            return None
        send, *reroll = (label for label in offers if "proof" in label or "Reroll" in label)
        if reroll and chance() < 0.25:
            return await club.click(reroll[0], self.user, card)
        if chance() < 0.5:
            return await club.click(send, self.user, card)
        given = zip(("note", "picture"), self._proof(), strict=True)
        return await club.command(self.user, "submit", **{k: v for k, v in given if v})

    def _proof(self):
        """A note, a picture or both. The audit tells pictures apart by their sizes."""
        random = self.channel.random
        data = b"\x89PNG" + bytes(random.randrange(20_000))
        picture = self.channel.discord.upload("photo.png", data)
        return random.choice([("Done", None), (None, picture), ("Done", picture)])

    def _names_my_team(self, message):
        return f"**{self.team}**" in words(message)


class Judge:
    """Both judges go for the oldest proof, so they often judge the same one at once."""

    def __init__(self, club):
        self.channel, self.user = club, new_user()
        self._last, self._clicked_at = None, {}

    async def act(self):
        club, last, now = self.channel, self._last, time.monotonic()
        proofs = [m for m in club.proofs if now - self._clicked_at.get(m["id"], 0) > _PATIENCE]
        if last and last.form:
            self._last = await club.discord.fill_in(last, moderator=True, text="Too dark")
        elif proofs:
            self._clicked_at[proofs[0]["id"]] = now
            label = "Reject" if club.random.random() < 0.3 else "Approve"
            self._last = await club.click(label, self.user, proofs[0], moderator=True)
        else:
            return None
        return self._last
