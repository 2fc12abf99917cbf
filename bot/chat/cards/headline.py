"""Who did what and why, where that is not plain from the move itself."""

from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards import names
from bot.host.actor import Actor
from bot.host.games.change import Change
from bot.text.language import N_, _
from engine import Phase, events
from engine.events import EndCause
from storage.model.match import CHALLENGE, Match, PauseNote


def headline(change: Change) -> Iterator[str]:
    actor, before, match = change.actor, change.before, change.match
    # A moderator need not have a seat, and may have the name of someone who does.
    among = names.people(match) | ({(actor.user_id, actor.name)} if actor else set())
    rolled = change.find(events.DiceRolled) and not change.find(events.PlayerLeft)
    if rolled and before.game.phase is Phase.PLAYING:
        away = names.who(before, before.game.current.id)
        if not actor:
            yield "⏰ " + _("Time ran out for {player}.", player=away)
        elif before.seats.seat_of(actor.user_id) != before.game.current.id:
            player = markup.name(actor.user_id, actor.name, among)
            yield "⏰ " + _("{player} rolled for {absent}.", player=player, absent=away)
    if actor and not change.find(events.GamePaused):
        act = list(_act(change, actor, among))
        # A reason by itself would be read as that of whoever is named next to it.
        yield from [*act, *reason_line(actor.reason)] if act else []
    if before.ranked and not match.ranked:
        yield "🏅 " + _("This game no longer counts, as the moderator who did that is playing.")
    yield from pause_lines(match.pause, N_("{player} paused the game."), among)


def pause_lines(note: PauseNote | None, words: str, among: markup.People = ()) -> Iterator[str]:
    if note:
        yield _(words, player=markup.name(note.user_id, note.name, among))
        yield from reason_line(note.reason)


def _act(change: Change, actor: Actor, among: markup.People) -> Iterator[str]:
    player = markup.name(actor.user_id, actor.name, among)
    ended = change.find(events.GameEnded)
    cause = ended.cause if ended else None
    voted = _wants_end(change.match, actor) and not _wants_end(change.before, actor)
    if change.find(events.GameStarted) and change.before.kind is CHALLENGE:
        yield _("{player} accepted the challenge.", player=player)
    elif change.find(events.GameStarted) and change.match.kind.has_host:
        yield _("{player} started the game.", player=player)
    elif change.find(events.GameResumed):
        yield _("{player} resumed the game.", player=player)
    elif change.unseated is not None:
        other = names.who(change.match, change.unseated, among)
        if change.match.seats[change.unseated].barred:
            yield _("{player} unseated {other}.", player=player, other=other)
        else:
            yield _("{player} banned {other} from playing.", player=player, other=other)
    elif cause is EndCause.STOPPED or (cause is EndCause.AGREED and voted):
        yield _("{player} ended the game.", player=player)
    elif cause is EndCause.DESERTED:
        yield _("{player} left the game.", player=player)
    elif voted:
        yield _("{player} asked to end the game.", player=player)


def _wants_end(match: Match, actor: Actor) -> bool:
    seat = match.seats.seat_of(actor.user_id)
    return seat is not None and match.seats[seat].wants_end


def reason_line(reason: str | None) -> list[str]:
    return [_("Reason: {reason}", reason=markup.plain(reason))] if reason else []
