"""Who did what and why, where that is not plain from the move itself."""

from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards import names
from bot.host.games.change import Change
from bot.text.language import N_, _
from engine import Phase, events
from engine.events import EndCause
from storage.model.match import PauseNote


def headline(change: Change) -> Iterator[str]:
    actor, before, match = change.actor, change.before, change.match
    rolled = change.find(events.DiceRolled) and not change.find(events.PlayerLeft)
    if rolled and before.game.phase is Phase.PLAYING:
        away = names.who(before, before.game.current.id)
        if not actor:
            yield "⏰ " + _("Time ran out for {player}.", player=away)
        elif before.seats.seat_of(actor.user_id) != before.game.current.id:
            player = markup.name(actor.user_id, actor.name)
            yield "⏰ " + _("{player} rolled for {absent}.", player=player, absent=away)
    if actor and not change.find(events.GamePaused):
        yield from _act(change, markup.name(actor.user_id, actor.name))
        yield from reason_line(actor.reason)
    if before.ranked and not match.ranked:
        yield "🏅 " + _("This game no longer counts, as the moderator who did that is playing.")
    yield from pause_lines(match.pause, N_("{player} paused the game."))


def pause_lines(note: PauseNote | None, words: str) -> Iterator[str]:
    if note:
        yield _(words, player=markup.name(note.user_id, note.name))
        yield from reason_line(note.reason)


def _act(change: Change, player: str) -> Iterator[str]:
    ended = change.find(events.GameEnded)
    if change.find(events.GameStarted) and not change.match.final_of:
        yield _("{player} started the game.", player=player)
    elif change.find(events.GameResumed):
        yield _("{player} resumed the game.", player=player)
    elif change.unseated is not None:
        other = names.who(change.match, change.unseated)
        if change.match.seats[change.unseated].barred:
            yield _("{player} unseated {other}.", player=player, other=other)
        else:
            yield _("{player} banned {other} from playing.", player=player, other=other)
    elif ended and ended.cause is not EndCause.TOO_LONG:
        yield _("{player} ended the game.", player=player)


def reason_line(reason: str | None) -> list[str]:
    return [_("Reason: {reason}", reason=markup.plain(reason))] if reason else []
