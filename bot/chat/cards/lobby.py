"""The lobby's card: the board, the rules, the players, and the hash of the dice's seed.

The board is a thumbnail, so that the players, the buttons and the menus fit one phone screen.
"""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import GOLD, Button, Card, Menu, Upload, embed
from bot.chat.cards.headline import headline
from bot.host.games import time_limits
from bot.host.games.change import Change
from bot.host.runtime.bot_time import MINUTE
from bot.host.servers.modes import Mode, mode_of
from bot.text.language import N_, _, ngettext
from bot.text.modes import lobby_rules, mode_line, mode_name
from bot.text.rules import timer_line
from engine import PRESET_NAMES
from engine.events import EndCause
from engine.rollers import seed_hash
from engine.rules import MIN_PLAYERS
from engine.strategy import Level
from storage import scoring
from storage.model.match import FINAL, Match

SECONDS_A_ROLL = 5
_MENU_HOLDS = 25


def lobby_card(change: Change, picture: Upload, own_boards: Sequence[str]) -> Card:
    match, game = change.match, change.match.game
    full = len(game.players) >= game.rules.max_players
    # A no-break space keeps each token on the same line as its name.
    players = [
        names.with_level(match, seat).replace(" ", "\u00a0", 1)
        + (" 👑" if seat == match.seats.host else "")
        for seat in match.seated
    ]
    seats = _("Players ({seated}/{most})", seated=len(players), most=game.rules.max_players)
    lines = [f"**{seats}** {' '.join(players)}", *_terms(match), *headline(change)]
    return Card(
        embed=embed(f"🎲 {names.game_title(match)}", lines, footer=_hash(match), thumbnail=picture),
        buttons=(
            Button(_("Join"), ("join", match.id), ButtonStyle.success, disabled=full),
            Button(_("Start"), ("start", match.id), ButtonStyle.primary),
            Button(_("Leave"), ("leave", match.id)),
        ),
        upload=picture,
        menus=(
            _mode_menu(match),
            *_board_menus(match, own_boards),
            *([] if full else [_computer_menu(match)]),
        ),
    )


def challenge_card(change: Change, picture: Upload) -> Card:
    """It pings nobody by itself, so that drawing it again cannot be used to pester."""
    match = change.match
    minutes = time_limits.CHALLENGE_LIFE // MINUTE
    # The card stays after Accept, so this is worded to stay true.
    lapse = _("Unless accepted, it lapses in {minutes} minutes.", minutes=minutes)
    if time_limits.is_slow(match):
        lapse = _("Unless accepted, it lapses in a day.")
    lines = [*_terms(match), f"⌛ {lapse}"]
    return Card(
        challenge_words(match),
        embed(f"⚔️ {names.game_title(match)}", lines, footer=_hash(match), thumbnail=picture),
        buttons=(
            Button(_("Accept"), ("join", match.id), ButtonStyle.success),
            Button(_("Decline"), ("decline", match.id)),
        ),
        upload=picture,
        menus=(_mode_menu(match),),
    )


def computer_duel_card(match: Match, picture: Upload) -> Card:
    """It has no buttons, as the duel starts as soon as this has shown the seed's hash."""
    players = " ⚔️ ".join(names.with_level(match, seat) for seat in match.seated)
    lines = [players, *lobby_rules(match.game.rules, timer_line(match.clock.timer))]
    made = embed(f"⚔️ {names.game_title(match)}", lines, footer=_hash(match), thumbnail=picture)
    return Card(embed=made, upload=picture)


def joined_card(match: Match) -> Card:
    """For the host of a slow lobby, who is not expected to be watching it."""
    host = match.seats.host
    words = _(
        "{player}, someone has joined your game.", player=names.who(match, host, mention=True)
    )
    return Card(f"🎲 {words}", pings=(match.seats.users[host],))


def challenge_words(match: Match) -> str:
    return _(
        "{rival}, {player} challenges you to Snakes and Ladders!",
        rival=names.who(match, match.challenged, mention=True),
        player=names.who(match, match.seats.host, mention=True),
    )


def closed_challenge_card(change: Change) -> Card:
    """One line, which does not say who called it off."""
    lapsed = change.match.game.end_cause is EndCause.IDLE
    words = N_("{player}'s challenge lapsed.") if lapsed else N_("{player}'s challenge is off.")
    return Card("⚔️ " + _(words, player=names.who(change.match, change.match.seats.host)))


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
            [(_("Finalists, by their place in the race"), players)],
            colour=GOLD,
            footer=_hash(match),
            thumbnail=picture,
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
        footer=_hash(match),
    )
    return Card(embed=made)


def _hash(match: Match) -> str:
    return _("Seed hash: {hash}", hash=seed_hash(match.seed))


def _terms(match: Match) -> list[str]:
    return [
        *lobby_rules(match.game.rules, timer_line(match.clock.timer)),
        f"📏 {_length(match)}",
        f"🏅 {_ranked(match)}",
    ]


def _computer_menu(match: Match) -> Menu:
    levels = {level.value: names.of_level(level) for level in Level}
    return Menu(("addbot", match.id), levels, None, f"🤖 {_('Add computer')}")


def _mode_menu(match: Match) -> Menu:
    return Menu(
        ("mode", match.id),
        {mode.value: mode_name(mode) for mode in Mode},
        mode_of(match.game.rules),
        _("Pick a mode"),
        {mode.value: mode_line(mode) for mode in Mode},
    )


def _board_menus(match: Match, own_boards: Sequence[str]) -> Iterator[Menu]:
    """A server with many boards of its own needs a second menu."""
    boards = [*PRESET_NAMES, *own_boards]
    for first in range(0, len(boards), _MENU_HOLDS):
        options = {name: _("Board: {board}", board=name) for name in boards[first:][:_MENU_HOLDS]}
        chosen = match.board_name.casefold()
        yield Menu(("lobbyboard", match.id, first), options, chosen, _("Pick a board"))


def _length(match: Match) -> str:
    rolls = match.forecast.lengths[max(0, len(match.seated) - MIN_PLAYERS)]
    minutes = max(1, round(rolls * SECONDS_A_ROLL / 60))
    words = ngettext("About {count} minute.", "About {count} minutes.", minutes)
    if time_limits.is_slow(match):
        words = _("About {rolls} rolls in all.", rolls=rolls)
        if match.kind.is_open:
            words += " " + _("This lobby stays open for a day.")
    return f"{words} {_('Bumps make it longer.')}" if match.game.rules.bump else words


def _ranked(match: Match) -> str:
    if scoring.would_be_ranked(match):
        return _("Ranked: it counts on the leaderboard.")
    if not match.may_rank and match.kind is FINAL:
        return _("Not ranked: its race does not count, or a finalist took out another.")
    if not match.may_rank:
        return _("Not ranked, because it was restored from a backup.")
    if scoring.is_long_enough(match.forecast):
        return _("Not ranked until a second person joins.")
    return _(
        "Not ranked: a player needs only {rolls} rolls on average, and ranking takes {least}.",
        rolls=f"{int(match.forecast.expected_rolls * 10) / 10:g}",
        least=scoring.FEWEST_EXPECTED_ROLLS,
    )
