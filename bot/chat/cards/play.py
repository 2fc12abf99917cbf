"""A game in play, paused or over, and the ping for a late player."""

from collections.abc import Iterator
from functools import partial

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import AMBER, GOLD, GREEN, GREY, Button, Card, Upload, embed
from bot.host import clock
from bot.host.change import Change
from bot.text import events as event_words
from bot.text.language import _
from bot.text.rules import ending, percent, victory
from engine import Phase, PowerUp, events
from engine.events import EndCause, PauseCause
from storage.table import Table

PING = "ping"


def play_card(change: Change, picture: Upload) -> Card:
    table = change.table
    game = table.game
    name = partial(names.with_token, table)
    brief = partial(names.briefly, table)
    shown_moves = table.fresh if table.recent != change.before.recent or not change.events else 0
    earlier = table.recent[: len(table.recent) - shown_moves][-3:]
    fields = [
        (_("Standings"), list(_standings(table))),
        (_("Earlier"), [event_words.summarise(move, brief) for move in reversed(earlier)]),
    ]
    footer = None
    if game.phase is Phase.FINISHED:
        symbol, colour = ("🏆", GOLD) if game.winner is not None else ("🏁", GREY)
        state, buttons, fields = list(_ending(change)), _end_buttons(table), fields[:1]
        footer = _("Seed: {seed} · Start id: {start}", seed=table.seed, start=table.start_id)
    elif game.phase is Phase.PAUSED:
        symbol, colour = "💤" if game.pause_cause is PauseCause.SLEEP else "⏸️", AMBER
        state = [_pause(table)]
        buttons = (Button(_("Resume"), ("resume", table.id), ButtonStyle.success),)
    else:
        symbol, colour = "🎲", GREEN
        turn = _("{player} to roll", player=name(game.current.id))
        state, buttons = [f"**{turn}**{_deadline(table)}"], _roll_buttons(table)
        if change.find(events.GameStarted):
            footer = _("Start id: {start}", start=table.start_id)
    moves = _moves(table) if shown_moves else []
    lines = [*_headline(change), *moves, "", *state, *_wishes(table)]
    title = f"{symbol} {names.game_title(table)}"
    made = embed(title, lines, fields, colour=colour, footer=footer, image=picture)
    return Card(embed=made, buttons=buttons, upload=picture)


def closed_lobby_card(change: Change) -> Card:
    table = change.table
    closed = {
        EndCause.IDLE: _("The lobby closed because the game was not started in time."),
        EndCause.DESERTED: _("The lobby closed because everyone left."),
    }
    why = closed.get(table.game.end_cause or EndCause.STOPPED, _("The lobby was cancelled."))
    lines = [*_headline(change), why]
    return Card(embed=embed(f"🏁 {names.game_title(table)}", lines, colour=GREY))


def ping_card(table: Table) -> Card:
    seat = int(table.game.current.id)
    words = _("{player}, it is your turn.", player=names.who(table, seat))
    pings = (table.users[seat],) if seat in table.users else ()
    return Card(f"🎲 {words}{_deadline(table)}", buttons=_roll_buttons(table, PING), pings=pings)


def _headline(change: Change) -> Iterator[str]:
    """Who did what, where that is not plain from the move itself."""
    actor, before = change.actor, change.before
    roll = change.find(events.DiceRolled)
    if roll and before.game.phase is Phase.PLAYING and not change.find(events.PlayerLeft):
        away = before.game.current.id
        if not actor:
            yield "⏰ " + _("Time ran out for {player}.", player=names.who(before, away))
        elif before.seat_of(actor.user_id) != away:
            yield "⏰ " + _(
                "{player} rolled for {absent}.",
                player=markup.user(actor.user_id),
                absent=names.who(before, away),
            )
    if not actor:
        return
    player = markup.user(actor.user_id)
    left, ended = change.find(events.PlayerLeft), change.find(events.GameEnded)
    if change.find(events.GameStarted):
        yield _("{player} started the game.", player=player)
    elif change.find(events.GamePaused):
        yield _("{player} paused the game.", player=player)
    elif change.find(events.GameResumed):
        yield _("{player} resumed the game.", player=player)
    elif left and left.cause is events.LeaveCause.UNSEATED:
        yield _("{player} unseated a player.", player=player)
    elif ended and ended.cause is not EndCause.TOO_LONG:
        yield _("{player} ended the game.", player=player)
    if actor.reason:
        yield _("Reason: {reason}", reason=markup.plain(actor.reason))


def _moves(table: Table) -> Iterator[str]:
    """The move that was asked for, hop by hop; those that followed it, a line each."""
    name = partial(names.with_token, table)
    first, *rest = table.recent[-table.fresh :] or [()]
    yield from filter(None, (event_words.describe(event, name) for event in first))
    yield from (event_words.summarise(move, name) for move in rest)


def _standings(table: Table) -> Iterator[str]:
    for player in sorted(table.game.players, key=lambda player: -player.square):
        chance = table.seat(player.id).chance if table.live else None
        parts = [names.with_token(table, player.id), f"· **{player.square}**"]
        parts += [f"· {percent(chance)}"] if chance is not None else []
        yield " ".join([*parts, *(event_words.POWER_UP_SYMBOLS[held] for held in player.held)])


def _deadline(table: Table) -> str:
    if seconds := clock.turn_seconds(table):
        return " ⏳ " + _("auto-roll {when}", when=markup.relative(table.since + seconds))
    return ""


def _pause(table: Table) -> str:
    match table.game.pause_cause:
        case PauseCause.MODERATOR:
            return _("Paused until a moderator resumes it.")
        case PauseCause.HOST:
            when = markup.relative(table.since + clock.HOST_PAUSE)
            return _("Paused by the host. Any player can resume it {when}.", when=when)
    return _(
        "The game has gone to sleep. Any player can resume it, and a new game can take its place "
        "{when}.",
        when=markup.relative(table.since + clock.REPLACEABLE_AFTER),
    )


def _wishes(table: Table) -> Iterator[str]:
    asking = [names.who(table, seat) for seat in table.humans if table.seats[seat].wants_end]
    if asking and table.live:
        yield "🏳️ " + _(
            "Asking to end the game: {players}. Agree with `/endgame`.", players=" ".join(asking)
        )


def _ending(change: Change) -> Iterator[str]:
    table = change.table
    game = table.game
    if game.winner is None:
        yield ending(game.end_cause or EndCause.STOPPED)
        return
    winner, player = game.player(game.winner), names.with_token(table, game.winner)
    yield f"🏆 **{victory(player, winner.turns, forfeit=winner.square < game.board.size)}**"
    if swing := table.swing:
        yield "🎢 " + _(
            "Biggest swing: {player} went {start} → {end}, and from {before} to {after} to win.",
            player=names.who(table, swing.seat),
            start=swing.start,
            end=swing.end,
            before=percent(swing.before),
            after=percent(swing.after),
        )
    if (lowest := table.seat(winner.id).lowest_chance) is not None and game.rolls:
        yield "📉 " + _("The winner's lowest odds were {chance}.", chance=percent(lowest))
    if not table.counted:
        yield _("This game does not count on the leaderboard.")


def _roll_buttons(table: Table, *origin: str) -> tuple[Button, ...]:
    call = (table.id, table.game.step, *origin)
    roll = Button(_("Roll"), ("roll", *call), ButtonStyle.primary, "🎲")
    if PowerUp.DOUBLE not in table.game.current.held:
        return (roll,)
    symbol = event_words.POWER_UP_SYMBOLS[PowerUp.DOUBLE]
    return roll, Button(_("Double"), ("double", *call), ButtonStyle.success, symbol)


def _end_buttons(table: Table) -> tuple[Button, ...]:
    return (
        Button(_("Rematch"), ("rematch", table.id), ButtonStyle.primary, "🔁"),
        Button(_("Replay"), ("replay", table.id), emoji="🎞️"),
    )
