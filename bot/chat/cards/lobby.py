"""The lobby: the board, the rules, who is in, and the hash that binds the dice."""

from discord import ButtonStyle

from bot.chat.cards import names
from bot.chat.cards.card import BLUE, Button, Card, Upload, embed
from bot.host import ranking
from bot.text.language import _, ngettext
from bot.text.rules import rules_lines, timer_line
from engine.rollers import seed_hash
from engine.rules import MIN_PLAYERS
from storage.table import Table

SECONDS_A_ROLL = 5


def lobby_card(table: Table, picture: Upload) -> Card:
    game = table.game
    full = len(game.players) >= game.rules.max_players
    players = [
        names.with_token(table, seat) + (" 👑" if seat == table.host else "")
        for seat in table.seated
    ]
    seats = _("Players ({seated}/{most})", seated=len(players), most=game.rules.max_players)
    lines = [
        _("{player} is hosting Snakes and Ladders.", player=names.who(table, table.host)),
        f"⏱️ {_length(table)}",
        f"🏅 {_ranked(table)}",
    ]
    return Card(
        embed=embed(
            f"🎲 {names.game_title(table)}",
            lines,
            [(seats, players), (_("Rules"), [*rules_lines(game.rules), timer_line(table.timer)])],
            colour=BLUE,
            footer=_("Seed hash: {hash}", hash=seed_hash(table.seed)),
            image=picture,
        ),
        buttons=(
            Button(_("Join"), ("join", table.id), ButtonStyle.success),
            Button(_("Leave"), ("leave", table.id)),
            Button(_("Add computer"), ("addbot", table.id), emoji="🤖", disabled=full),
            Button(_("Start"), ("start", table.id), ButtonStyle.primary),
        ),
        upload=picture,
    )


def _length(table: Table) -> str:
    rolls = table.lengths[max(0, len(table.seated) - MIN_PLAYERS)]
    words = ngettext(
        "About {rolls} rolls in all, or {count} minute of quick play.",
        "About {rolls} rolls in all, or {count} minutes of quick play.",
        max(1, round(rolls * SECONDS_A_ROLL / 60)),
        rolls=rolls,
    )
    return f"{words} {_('Bumps make it longer.')}" if table.game.rules.bump else words


def _ranked(table: Table) -> str:
    if ranking.would_be_ranked(table):
        return _("Ranked: it counts on the leaderboard.")
    if ranking.is_long_enough(table):
        return _("Not ranked until a second person joins.")
    return _(
        "Not ranked: a player needs only {rolls} rolls on average, and ranking takes {least}.",
        rolls=f"{int(table.expected_rolls * 10) / 10:g}",
        least=ranking.FEWEST_EXPECTED_ROLLS,
    )
