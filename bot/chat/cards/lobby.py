"""The lobby's card: the board, the rules, the players, and the hash of the dice's seed."""

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import BLUE, GOLD, Button, Card, Upload, embed
from bot.chat.cards.headline import headline
from bot.host.games import ranking, time_limits
from bot.host.games.change import Change
from bot.text.language import _, ngettext
from bot.text.rules import rules_explained, timer_line
from engine.rollers import seed_hash
from engine.rules import MIN_PLAYERS
from storage.model.match import Match

SECONDS_A_ROLL = 5


def lobby_card(change: Change, picture: Upload) -> Card:
    match, game = change.match, change.match.game
    full = len(game.players) >= game.rules.max_players
    players = [
        names.with_level(match, seat) + (" 👑" if seat == match.seats.host else "")
        for seat in match.seated
    ]
    seats = _("Players ({seated}/{most})", seated=len(players), most=game.rules.max_players)
    lines = [
        _("{player} is hosting Snakes and Ladders.", player=names.who(match, match.seats.host)),
        f"📏 {_length(match)}",
        f"🏅 {_ranked(match)}",
        *headline(change),
    ]
    return Card(
        embed=embed(
            f"🎲 {names.game_title(match)}",
            lines,
            [
                (seats, players),
                (_("Rules"), [*rules_explained(game.rules), f"⏱️ {timer_line(match.clock.timer)}"]),
            ],
            colour=BLUE,
            footer=_("Seed hash: {hash}", hash=seed_hash(match.seed)),
            image=picture,
            inline=False,
        ),
        buttons=(
            Button(_("Join"), ("join", match.id), ButtonStyle.success, disabled=full),
            Button(_("Start"), ("start", match.id), ButtonStyle.primary),
            Button(_("Leave"), ("leave", match.id)),
            Button(_("Add computer"), ("addbot", match.id), emoji="🤖", disabled=full),
        ),
        upload=picture,
    )


def final_lobby_card(change: Change, picture: Upload) -> Card:
    match = change.match
    awaited = {seat: match.seats[seat].awaited for seat in match.seated}
    pings = tuple(match.seats.users[seat] for seat in awaited if awaited[seat])
    players = [f"{'⏳' if awaited[s] else '✅'} {names.with_token(match, s)}" for s in awaited]
    lines = [
        _(
            "The final starts when all have joined, or {when} with those who have.",
            when=markup.relative(time_limits.final_starts_at(match)),
        ),
        f"⏱️ {timer_line(match.clock.timer)}",
        f"🏅 {_ranked(match)}",
        *headline(change),
    ]
    call = _("{players}, you are in the final!", players=" ".join(map(markup.user, pings)))
    return Card(
        call if pings else None,
        embed(
            f"👑 {names.game_title(match)}",
            lines,
            [(_("Finalists"), players)],
            colour=GOLD,
            footer=_("Seed hash: {hash}", hash=seed_hash(match.seed)),
            image=picture,
        ),
        (Button(_("Join"), ("join", match.id), ButtonStyle.success),),
        picture,
        pings,
    )


def started_final_card(match: Match) -> Card:
    """What a final's lobby becomes once the final has started. It stays in the channel.

    The last finalist's Join starts the game, so the lobby itself never got to show them as present.
    """
    players = [names.who(match, n) for n, seat in enumerate(match.seats.all) if seat.played]
    made = embed(
        f"👑 {names.game_title(match)}",
        [_("The final has started.")],
        [(_("Finalists"), players)],
        colour=GOLD,
        footer=_("Seed hash: {hash}", hash=seed_hash(match.seed)),
    )
    return Card(embed=made)


def _length(match: Match) -> str:
    rolls = match.forecast.lengths[max(0, len(match.seated) - MIN_PLAYERS)]
    words = ngettext(
        "About {rolls} rolls in all, or {count} minute of quick play.",
        "About {rolls} rolls in all, or {count} minutes of quick play.",
        max(1, round(rolls * SECONDS_A_ROLL / 60)),
        rolls=rolls,
    )
    if time_limits.is_slow(match):
        words = _("About {rolls} rolls in all. This lobby stays open for a day.", rolls=rolls)
    return f"{words} {_('Bumps make it longer.')}" if match.game.rules.bump else words


def _ranked(match: Match) -> str:
    if ranking.would_be_ranked(match):
        return _("Ranked: it counts on the leaderboard.")
    if not match.may_rank and match.final_of:
        return _("Not ranked: its race does not count, or a finalist took out another.")
    if not match.may_rank:
        return _("Not ranked, because it was restored from a backup.")
    if ranking.is_long_enough(match.forecast):
        return _("Not ranked until a second person joins.")
    return _(
        "Not ranked: a player needs only {rolls} rolls on average, and ranking takes {least}.",
        rolls=f"{int(match.forecast.expected_rolls * 10) / 10:g}",
        least=ranking.FEWEST_EXPECTED_ROLLS,
    )
