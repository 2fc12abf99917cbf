"""Two members who know only what their channel shows."""

import itertools
import re

new_user = itertools.count(10**17).__next__


def words(message):
    parts = [message["content"]]
    for embed in message["embeds"]:
        parts += [embed.get("description", ""), *(f["value"] for f in embed.get("fields", []))]
    return "\n".join(parts)


def title(message):
    return message["embeds"][0].get("title", "") if message["embeds"] else ""


def buttons(message):
    rows = message["components"]
    parts = [part for row in rows for part in row["components"]]
    found = {part["label"]: part["custom_id"] for part in parts if "label" in part}
    # These players always keep the first throw, and call that rolling.
    picks = [each for each in found.values() if each.startswith("keep:")]
    return found | ({"Roll": picks[0]} if picks else {})


def game_of(message):
    return next((int(each.split(":")[1]) for each in buttons(message).values()), 0)


def squares(message):
    found = re.findall(r"user(\d+) · square \*\*(\d+)\*\*", words(message))
    return {int(user): int(square) for user, square in found}


class Pair:
    def __init__(self, discord, guild_number=0, **options):
        self.discord = discord
        self.channel = discord.add_channel(guild_number)
        self.options = options
        self.new_faces()

    def new_faces(self):
        """Fresh members have no cooldown left over."""
        self.host, self.guest = new_user(), new_user()

    @property
    def board(self):
        """The newest embed of the newest game. A retried ending can land below the next lobby."""
        embeds = [m for m in self.discord.messages(self.channel) if m["embeds"]]
        if embeds and "Rematch" in buttons(embeds[-1]):
            return max(reversed(embeds), key=game_of)
        return embeds[-1] if embeds else None

    @property
    def offers(self):
        return buttons(self.board) if self.board else {}

    @property
    def on_turn(self):
        return int(re.search(r"user(\d+) to (roll|pick)", words(self.board))[1])

    async def act(self):
        """Do the next thing that moves the game on, or that opens one."""
        board, offers = self.board, self.offers
        if "Roll" in offers:
            return await self.discord.click(board, self.on_turn, offers["Roll"])
        if "Resume" in offers:
            return await self.discord.click(board, self.host, offers["Resume"])
        if "Join" in offers and str(self.guest) not in words(board):
            return await self.discord.click(board, self.guest, offers["Join"])
        if "Start" in offers:
            return await self.discord.click(board, self.host, offers["Start"])
        return await self.discord.command(self.channel, self.host, "newgame", **self.options)

    async def step(self):
        interaction = await self.act()
        await interaction.answer()
        return interaction

    async def play_until(self, label, most=3000):
        for _ in range(most):
            if label in self.offers:
                return
            await self.step()
        raise AssertionError(f"no {label} button after {most} steps: {self.board}")
