"""A game in play, paused or over, and the ping for a late player."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from discord import ButtonStyle

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import AMBER, GOLD, GREEN, GREY, Button, Card, Upload, embed
from bot.chat.cards.duel import verdict_lines
from bot.chat.cards.headline import headline
from bot.host.games import series, time_limits
from bot.host.games.change import Change
from bot.host.games.duels import is_duel
from bot.text import events as event_words
from bot.text import picks, review, tallies
from bot.text.events import POWER_UP_SYMBOLS
from bot.text.language import N_, _, ngettext
from bot.text.modes import unusual_mode
from bot.text.rules import ending, percent, victory
from engine import Phase, PowerUp, Roll, events
from engine.events import EndCause, PauseCause
from engine.game import Pick
from engine.rules import MIN_PLAYERS
from storage import scoring
from storage.model.match import Match

_TURNS_SHOWN = 3
_LEAST_SWING = 0.1
# Added to the id of a button that is not on the board, to say which kind of message it is on.
PING, PRIVATE = "ping", "private"
_DOUBLE = POWER_UP_SYMBOLS[PowerUp.DOUBLE]


def play_card(change: Change, picture: Upload) -> Card:
    match = change.match
    game = match.game
    earlier, fresh = _moves(change)
    story, footer = [*earlier, *headline(change), *fresh], None
    if game.phase is Phase.FINISHED:
        symbol, colour = ("🏆", GOLD) if game.winner is not None else ("🏁", GREY)
        # Computers may have moved after the click, but only the last move matters now.
        lines = [*_champion(match), _result(match), *headline(change), *fresh[-1:]]
        lines += [*verdict_lines(match), *_stakes(match)]
        lines += _series(match)
        buttons = _end_buttons(match)
    elif game.phase is Phase.PAUSED:
        symbol, colour = "💤" if game.pause_cause is PauseCause.SLEEP else "⏸️", AMBER
        lines = [*story, f"**{_pause(match)}**", *_wishes(match)]
        buttons = (Button(_("Resume"), ("resume", match.id), ButtonStyle.success),)
    else:
        symbol, colour = "🎲", GREEN
        words = N_("{player} to pick a throw") if game.picks else N_("{player} to roll")
        turn = _(words, player=names.with_token(match, game.current.id))
        lines = [*story, *picks.lying_out(game), f"**{turn}**{_deadline(match)}", *_wishes(match)]
        lines += _pool_hint(match)
        buttons = roll_buttons(match)
        if change.find(events.GameStarted):
            footer = _("Start id: {start}", start=match.start_id)
    fields = [(_standings_title(match), list(_standings(match)))]
    title = " · ".join([f"{symbol} {names.game_title(match)}", *unusual_mode(game.rules)])
    made = embed(title, lines, fields, colour=colour, footer=footer, image=picture, inline=False)
    return Card(embed=made, buttons=buttons, upload=picture)


def highlights_card(match: Match) -> Card:
    """What the last board leaves out: the game's turning points, and how well each picked."""
    fields = [(_("Review"), list(_reviews(match)))]
    made = embed(f"🎢 {names.game_title(match)}", _highlights(match), fields, inline=False)
    return Card(embed=made, private=True)


def closed_lobby_card(change: Change) -> Card:
    match = change.match
    if (seat := scoring.champion(match)) is not None:
        why = _("Too few came to the final, so the race decides.")
        if not match.seats[seat].awaited:
            why = _("No other finalist came.")
        lines = [*_champion(match), why]
        return Card(embed=embed(f"🏆 {names.game_title(match)}", lines, colour=GOLD))
    closed = {
        EndCause.IDLE: _("The lobby closed because the game was not started in time."),
        EndCause.DESERTED: _("The lobby closed because everyone left."),
    }
    why = closed.get(match.game.end_cause or EndCause.STOPPED, _("The lobby was cancelled."))
    lines = [*headline(change), why]
    return Card(embed=embed(f"🏁 {names.game_title(match)}", lines, colour=GREY))


def ping_card(match: Match) -> Card:
    seat = int(match.game.current.id)
    words = _("{player}, it is your turn.", player=names.who(match, seat, mention=True))
    pings = (match.seats.users[seat],) if seat in match.seats.users else ()
    warning = (
        f"\n⚠️ {_('Miss this turn and you are out.')}" if time_limits.is_last_chance(match) else ""
    )
    return Card(
        f"🎲 {words}{_deadline(match)}{warning}", buttons=roll_buttons(match, PING), pings=pings
    )


def _moves(change: Change) -> tuple[list[str], list[str]]:
    """The lines for earlier moves that are still shown, and the lines for this change's moves."""
    match, story = change.match, change.match.story
    fresh = story.fresh if story.recent != change.before.story.recent or not change.events else 0
    # Whole turns, so that with three players your own roll is still there when your turn comes.
    turns = [
        len(list(turn))
        for _who, turn in groupby(story.recent, lambda move: vars(move[0])["player"])
    ]
    shown = story.recent[-max(fresh, sum(turns[-min(_TURNS_SHOWN, len(match.seated)) :])) :]
    lines = [event_words.tell(move, partial(names.with_token, match), match.game) for move in shown]
    return lines[: len(lines) - fresh], lines[len(lines) - fresh :]


def _pool_hint(match: Match) -> Iterator[str]:
    """Shown on each player's first turn, as a computer may have had the game's first."""
    game = match.game
    if not game.rules.pool or game.current.turns:
        return
    if len(game.players) == MIN_PLAYERS:
        yield "💡 " + _("The two throws that you leave go to your rival.")
    else:
        yield "💡 " + _("The two throws that you leave go to the next player.")


def _series(match: Match) -> Iterator[str]:
    if match.winner is None or not (score := series.score(match)):
        return
    ahead, behind = sorted(score, key=lambda seat: -score[seat])
    wins = f"**{score[ahead]}–{score[behind]}**"
    told = f"{names.who(match, ahead)} {wins} {names.who(match, behind)}"
    yield "⚔️ " + _("Series: {score}", score=told)


def _standings_title(match: Match) -> str:
    if not match.live:
        return _("Standings")
    has_odds = match.seats[match.game.current.id].chance is not None
    return _("Turn order, and chance to win") if has_odds else _("Turn order")


def _standings(match: Match) -> Iterator[str]:
    players = match.game.players
    for player in players if match.live else sorted(players, key=lambda player: -player.square):
        square = _("square {square}", square=f"**{player.square}**")
        parts = [names.with_level(match, player.id), square]
        if match.live and (chance := match.seats[player.id].chance) is not None:
            parts.append(percent(chance))
        held = (event_words.POWER_UP_SYMBOLS[each] for each in player.held)
        yield " ".join([" · ".join(parts), *held])


def _reviews(match: Match) -> Iterator[str]:
    for number, seat in enumerate(match.seats.all):
        if seat.review:
            yield f"{names.with_token(match, number)}: {review.review_line(seat.review)}"


def _deadline(match: Match) -> str:
    if moment := time_limits.auto_roll_at(match):
        return " ⏳ " + _("auto-roll {when}", when=markup.relative(moment))
    return ""


def _pause(match: Match) -> str:
    match match.game.pause_cause:
        case PauseCause.MODERATOR:
            return _("Paused until a moderator resumes it.")
        case PauseCause.HOST:
            when = markup.relative(time_limits.pause_lapses_at(match))
            return _("Paused by the host. Any player can resume it {when}.", when=when)
    return _(
        "The game has gone to sleep. Any player can resume it, and a new game can take its place "
        "{when}.",
        when=markup.relative(time_limits.pause_lapses_at(match)),
    )


def _wishes(match: Match) -> Iterator[str]:
    asking = [names.who(match, seat) for seat in match.humans if match.seats[seat].wants_end]
    if asking and match.live:
        yield "🏳️ " + _(
            "Asking to end the game: {players}. Agree with `/endgame`.", players=" ".join(asking)
        )


def _champion(match: Match) -> Iterator[str]:
    if match.final_of and (seat := scoring.champion(match)) is not None:
        yield names.champion(names.who(match, seat), match.final_of, match.title)


def _result(match: Match) -> str:
    game = match.game
    if game.winner is None:
        return f"**{ending(game.end_cause or EndCause.STOPPED)}**"
    winner, player = game.player(game.winner), names.with_token(match, game.winner)
    return f"**{victory(player, winner.turns, forfeit=winner.square < game.board.size)}**"


def _highlights(match: Match) -> Iterator[str]:
    game, swing = match.game, match.story.swing
    if game.winner is None:
        return
    if swing and swing.end < game.board.size and abs(swing.after - swing.before) >= _LEAST_SWING:
        yield "🎢 " + _(
            "Biggest swing: {player} went {start} → {end}, and from {before} to {after} to win.",
            player=names.who(match, swing.seat),
            start=swing.start,
            end=swing.end,
            before=percent(swing.before),
            after=percent(swing.after),
        )
    lowest = match.seats[game.winner].lowest_chance
    if lowest is not None and lowest < 0.5 / sum(seat.played for seat in match.seats.all):
        yield "📉 " + _("The winner's lowest odds were {chance}.", chance=percent(lowest))


def _stakes(match: Match) -> Iterator[str]:
    if match.game.winner is None:
        return
    if leavers := [names.who(match, seat) for seat in scoring.early_leavers(match)]:
        yield _(
            "The win came too early to count. Leaving counts as a loss for {players}.",
            players=", ".join(leavers),
        )
    elif not match.counted:
        yield _("This game does not count on the leaderboard.")
    elif match.points is not None:
        yield from _points(match, match.points)


def _points(match: Match, points: int) -> Iterator[str]:
    assert match.winner is not None
    winner, earned = names.who(match, match.winner), tallies.points(points)
    capped = len(match.seats.played) - 1 - points
    if points:
        yield "🏅 " + _("{player} earns {points}.", player=winner, points=earned)
    else:
        yield "🏅 " + _("The win goes on {player}'s record.", player=winner)
    if capped > 0:
        yield ngettext(
            "{count} opponent has already given them this week's limit of {most} points.",
            "{count} opponents have each given them this week's limit of {most} points.",
            capped,
            most=scoring.MOST_POINTS_FROM_ONE,
        )


def _end_buttons(match: Match) -> tuple[Button, ...]:
    reviewed = any(_reviews(match))
    review_button = Button(_("Review"), ("review", match.id), emoji="🔍")
    highlights = Button(_("Highlights"), ("highlights", match.id), emoji="🎢")
    return (
        Button(_("Rematch"), ("rematch", match.id), ButtonStyle.primary, "🔁"),
        Button(_("Replay"), ("replay", match.id), emoji="🎞️"),
        *([review_button] if reviewed or (is_duel(match) and match.game.rolls) else ()),
        *([highlights] if reviewed or any(_highlights(match)) else ()),
    )


def roll_buttons(match: Match, *origin: str) -> tuple[Button, ...]:
    picked = tuple(_pick_button(match, pick, origin) for pick in match.game.picks)
    return picked or tuple(_roll_button(match, roll, origin) for roll in match.game.allowed_rolls)


def _pick_button(match: Match, pick: Pick, origin: tuple[str, ...]) -> Button:
    roll = pick.roll
    call = ("keep", match.id, match.game.step, roll.keep, int(roll.double), *origin)
    style, emoji = (ButtonStyle.success, _DOUBLE) if roll.double else (ButtonStyle.primary, "🎲")
    return Button(picks.label(match.game, pick), call, style, "🔁" if pick.again else emoji)


def _roll_button(match: Match, roll: Roll, origin: tuple[str, ...]) -> Button:
    call = (match.id, match.game.step, *origin)
    if roll.double:
        return Button(_("Roll and double it"), ("double", *call), ButtonStyle.success, _DOUBLE)
    return Button(_("Roll"), ("roll", *call), ButtonStyle.primary, "🎲")
