"""How to play against the loopback Discord. Tests, the fault run and the benchmarks all use this.

Members know only what Discord shows them. Acting returns the interaction at once, without waiting
for the bot; `await interaction.answer()` waits for it.
"""

import asyncio
import itertools
import re

# Lower ids are left for tests that need fixed ones.
new_user = itertools.count(10**17 + 100).__next__


def words(message):
    parts = [message["content"]]
    for embed in message["embeds"]:
        parts += [embed.get("description", ""), *(f["value"] for f in embed.get("fields", []))]
    return "\n".join(parts)


def title(message):
    return message["embeds"][0].get("title", "") if message["embeds"] else ""


def buttons(message):
    """Each button's id by its label. Where throws lie out, "Roll" takes the first."""
    rows = message["components"]
    parts = [part for row in rows for part in row["components"]]
    found = {part["label"]: part["custom_id"] for part in parts if "label" in part}
    picks = [each for each in found.values() if each.startswith("keep:")]
    return found | ({"Roll": picks[0]} if picks else {})


def game_of(message):
    return next((int(each.split(":")[1]) for each in buttons(message).values()), 0)


def squares(message):
    found = re.findall(r"user(\d+) · square \*\*(\d+)\*\*", words(message))
    return {int(user): int(square) for user, square in found}


class Channel:
    """A new channel, in which `host` and `guest` play. `options` are those of their `/newgame`."""

    def __init__(self, discord, guild_number=0, **options):
        self.discord = discord
        self.id = discord.add_channel(guild_number)
        self.options = options
        self.new_members()

    def new_members(self):
        """Replaces the host and the guest with members who have no cooldown and no ban."""
        self.host, self.guest = new_user(), new_user()

    @property
    def messages(self):
        return self.discord.messages(self.id)

    @property
    def boards(self):
        """The embeds that have buttons, oldest first."""
        return [m for m in self.messages if m["embeds"] and m["components"]]

    @property
    def pings(self):
        return [m for m in self.messages if not m["embeds"] and m["components"]]

    @property
    def board(self):
        """The newest board of the newest game."""
        boards = self.boards
        # If the post of a game's ending had to be retried, it can land below the next lobby.
        if boards and "Rematch" in buttons(boards[-1]):
            return max(reversed(boards), key=game_of)
        return boards[-1] if boards else None

    @property
    def offers(self):
        return buttons(board) if (board := self.board) else {}

    @property
    def on_turn(self):
        """Whom the board asks to roll or pick, if anyone."""
        board = self.board
        found = board and re.search(r"user(\d+) to (roll|pick)", words(board))
        return int(found[1]) if found else None

    async def command(self, user, name, /, **options):
        return await self.discord.command(self.id, user, name, **options)

    async def moderator_command(self, name, /, **options):
        """Sent by a new moderator each time, so no cooldown applies."""
        return await self.command(new_user(), name, moderator=True, **options)

    async def click(self, label, user, message=None, moderator=False):
        """Clicks on the board, unless another message is given."""
        message = message or self.board
        return await self.discord.click(message, user, buttons(message)[label], moderator)

    async def act(self):
        """Does the next thing that moves the game on, or opens a game if there is none."""
        offers = self.offers
        if "Roll" in offers:
            return await self.click("Roll", self.on_turn)
        if "Resume" in offers:
            return await self.click("Resume", self.host)
        if "Join" in offers and str(self.guest) not in words(self.board):
            return await self.click("Join", self.guest)
        if "Start" in offers:
            return await self.click("Start", self.host)
        return await self.command(self.host, "newgame", **self.options)

    async def step(self):
        """Acts, and waits for the answer."""
        interaction = await self.act()
        await interaction.answer()
        return interaction

    async def play_until(self, label, most=3000):
        for _ in range(most):
            if label in self.offers:
                return
            await self.step()
        raise AssertionError(f"no {label} button after {most} steps: {self.board}")

    async def until(self, condition, seconds):
        """Returns whether `condition()` came true in time."""
        for _ in range(round(seconds * 10)):
            if condition():
                break
            await asyncio.sleep(0.1)
        return bool(condition())


class Runner:
    """A member in a race. `run` is the private message on which they pick their throws."""

    def __init__(self, channel, card=None):
        self.channel, self.card = channel, card
        self.user, self.run = new_user(), None
        self._last = None

    @property
    def throws(self):
        """The ids of the buttons that offer a throw."""
        return [each for each in buttons(self.run).values() if "pick:" in each] if self.run else []

    async def enter(self, card):
        return await self.channel.click("Play", self.user, card)

    async def pick(self, throw=0):
        return await self.channel.discord.click(self.run, self.user, self.throws[throw])

    async def act(self):
        """Enters by `card`, or keeps the first throw. After the finish, a new member enters."""
        answer = self._last and self._last.said and self._last.original
        if answer and answer["embeds"]:
            self.run = answer
        if self.run and not self.throws:
            self.user, self.run = new_user(), None
        self._last = await (self.pick() if self.run else self.enter(self.card))
        return self._last
