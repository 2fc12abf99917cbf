"""The hello to a new server, and the panel that its managers pin."""

import discord

from bot.chat.cards.card import GREEN, Button, Card, embed
from bot.text.language import _


def hello_card() -> Card:
    lines = [
        _("Hello! Race on a new board every day, or open a game with your friends."),
        _(
            "A server manager can **set up** a league in a minute: a weekly game night, results "
            "and a champion."
        ),
    ]
    return _card(lines, Button(_("Set up"), ("setup",), emoji="⚙️"))


def panel_card() -> Card:
    """It stays pinned for good, so it says nothing that a setting could change."""
    lines = [_("There is a new race every day. Finish it to earn points for the leaderboard.")]
    return _card(lines, Button(_("Leaderboard"), ("table",), emoji="🏆"))


def _card(lines: list[str], last: Button) -> Card:
    buttons = (
        Button(_("Play today's race"), ("daily",), discord.ButtonStyle.primary, "🏃"),
        Button(_("New game"), ("newgame",), emoji="🎲"),
        last,
    )
    return Card(embed=embed("🐍 " + _("Snakes and Ladders"), lines, colour=GREEN), buttons=buttons)
