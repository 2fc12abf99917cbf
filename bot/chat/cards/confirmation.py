"""A private "are you sure?" message.

The moderator's reason is kept in its footer and read back when they confirm, so nothing has to be
remembered in between.
"""

import discord

from bot.chat.cards.card import AMBER, Button, Card, embed
from bot.text.language import _


def confirmation(question: str, call: tuple[object, ...], reason: str | None = None) -> Card:
    return Card(
        embed=embed(_("Are you sure?"), [question], colour=AMBER, footer=reason),
        buttons=(
            Button(_("Confirm"), call, discord.ButtonStyle.danger),
            Button(_("Cancel"), ("cancel",)),
        ),
    )


def reason_on(message: discord.Message | None) -> str | None:
    return message.embeds[0].footer.text if message and message.embeds else None
