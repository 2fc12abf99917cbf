"""What members can ask of a match, and who may."""

from dataclasses import replace

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import time_limits
from bot.host.games.draft import MOST_LOBBY_CHANGES, Draft
from engine import End, Game, Pause, Phase, Reason, Refusal, Resume, Roll, Start
from engine.events import EndCause, LeaveCause, PauseCause
from engine.phases import require_allowed
from engine.strategy import Level
from storage.model.match import CHALLENGE, FINAL, Match, PauseNote
from storage.model.seats import Seat

HOST_PAUSES = 2


def join(draft: Draft, actor: Actor) -> None:
    seat = draft.seats.seat_of(actor.user_id)
    if seat is not None and draft.seats[seat].barred:
        raise Denied(Why.BARRED)
    if draft.match.kind is CHALLENGE:
        _require_challenged(draft, actor)
        draft.set_seat(draft.match.challenged, Seat())
        draft.start()
    elif draft.match.kind.is_open or draft.match.started:
        draft.seat(actor.user_id)
    elif seat is None or seat not in draft.match.seated:
        raise Denied(Why.NOT_A_FINALIST)
    elif not draft.seats[seat].awaited:
        raise Refusal(Reason.ALREADY_SEATED)
    else:
        draft.set_seat(seat, replace(draft.seats[seat], awaited=False))
        draft.start_if_all_came()


def decline(draft: Draft, actor: Actor) -> None:
    """The challenger may press it too, to call the challenge off."""
    require_allowed(draft.game.phase, Start)
    if not draft.match.is_seated(actor.user_id):
        raise Denied(Why.NOT_YOUR_CHALLENGE)
    leave(draft, actor)


def require_may_set_up(match: Match, actor: Actor) -> None:
    """The board and the rules are the host's to change, until the start."""
    require_allowed(match.game.phase, Start)
    if not actor.moderator and match.seats.seat_of(actor.user_id) != match.seats.host:
        raise Denied(Why.HOST_ONLY)
    if match.edition >= MOST_LOBBY_CHANGES:
        raise Denied(Why.LOBBY_WORN_OUT)


def add_computer(draft: Draft, actor: Actor, *, level: Level = Level.NORMAL) -> None:
    if not (kind := draft.match.kind).is_open:
        raise Denied(Why.NOT_A_FINALIST if kind is FINAL else Why.NOT_ACCEPTED)
    draft.seat(None, level)
    _require_host(draft, actor)


def leave(draft: Draft, actor: Actor) -> None:
    draft.unseat(_own_seat(draft, actor), LeaveCause.LEFT)


def start(draft: Draft, actor: Actor) -> None:
    if draft.game.phase is Phase.PAUSED:
        resume(draft, actor)
        return
    require_allowed(draft.game.phase, Start)
    _require_host(draft, actor)
    if draft.match.kind.needs_everyone:
        raise Denied(Why.NOT_ACCEPTED)
    draft.start()


def roll(
    draft: Draft,
    actor: Actor,
    *,
    double: bool = False,
    keep: int | None = None,
    total: int | None = None,
    step: int | None = None,
) -> None:
    """Roll for the actor, or for a late player if others may.

    The throw to keep is named by its index (`keep`) or its `total`. `step` is the
    game's step when the button was drawn, so that an old button is refused.
    """
    require_allowed(draft.game.phase, Roll)
    seat = _own_seat(draft, actor)
    if step is not None and step != draft.game.step:
        raise Denied(Why.OLD_BUTTON)
    if total is not None and not draft.game.picks:
        raise Denied(Why.NO_CHOICE)
    if seat != draft.game.current.id and time_limits.others_may_roll(draft.match, draft.now):
        draft.roll_for_late_player()
        time_limits.finish_bonus_rolls(draft)
    else:
        draft.play(
            Roll(seat, double, keep if total is None else _index_of(total, double, draft.game))
        )
    if draft.seats[seat].missed:
        draft.set_seat(seat, replace(draft.seats[seat], missed=0))


def _index_of(total: int, double: bool, game: Game) -> int | None:
    """The index of the throw with this total, or -1, which the game refuses, if there is none.

    If throws of that total lead to different picks, the answer is None, and the game asks which.
    """
    found = [index for index, faces in enumerate(game.throws) if sum(faces) == total]
    picks = [p for p in game.picks if p.roll.keep in found and p.roll.double == double]
    return -1 if not found else None if len(picks) > 1 else found[0]


def pause(draft: Draft, actor: Actor) -> None:
    if actor.moderator and draft.game.pause_cause in (PauseCause.HOST, PauseCause.SLEEP):
        resume(draft, actor)  # So that it can be paused again, this time as a moderator's pause.
    require_allowed(draft.game.phase, Pause)
    _require_host(draft, actor)
    if not actor.moderator:
        if draft.clock.host_pauses >= HOST_PAUSES:
            raise Denied(Why.NO_PAUSES_LEFT)
        draft.clock = replace(draft.clock, host_pauses=draft.clock.host_pauses + 1)
    draft.play(Pause(PauseCause.MODERATOR if actor.moderator else PauseCause.HOST))
    draft.match = replace(draft.match, pause=PauseNote(actor.user_id, actor.name, actor.reason))


def resume(draft: Draft, actor: Actor) -> None:
    require_allowed(draft.game.phase, Resume)
    match draft.game.pause_cause:
        case PauseCause.MODERATOR if not actor.moderator:
            raise Denied(Why.MODERATORS_PAUSE)
        case PauseCause.HOST:
            _require_host(draft, actor)
        case PauseCause.SLEEP:
            if not actor.moderator:
                _own_seat(draft, actor)
            for seat in draft.match.humans:
                draft.set_seat(seat, replace(draft.seats[seat], missed=0))
    draft.play(Resume())


def end(draft: Draft, actor: Actor) -> None:
    """A moderator can end any game, and the host can cancel a lobby.

    Once play has begun, a player only votes to end it, and it ends when every human has.
    """
    if actor.moderator or not draft.match.started:
        _require_host(draft, actor)
        draft.play(End(EndCause.STOPPED))
        return
    if not draft.match.is_seated(actor.user_id):
        raise Denied(Why.MODERATOR_ONLY)
    seat = _own_seat(draft, actor)
    if draft.seats[seat].wants_end:
        raise Denied(Why.ALREADY_ASKED)
    draft.set_seat(seat, replace(draft.seats[seat], wants_end=True))
    draft.end_if_agreed()


def unseat(draft: Draft, actor: Actor, *, user_id: int | None) -> None:
    """With no user, take out the computer that came last."""
    match = draft.match
    if match.started and not actor.moderator:
        raise Denied(Why.MODERATOR_ONLY)
    _require_host(draft, actor)
    computers = set(match.seated) - set(match.humans)
    seat = max(computers, default=None) if user_id is None else match.seats.seat_of(user_id)
    if seat is None or seat not in match.seated:
        raise Denied(Why.TARGET_NOT_SEATED)
    draft.set_seat(seat, replace(draft.seats[seat], barred=True))
    _take_out(draft, actor, seat)


def remove_banned(draft: Draft, actor: Actor, *, user_id: int) -> None:
    """Unseat a banned member. The seat is not barred, so they can rejoin if the ban is lifted."""
    seat = draft.seats.seat_of(user_id)
    if seat is None or seat not in draft.match.seated:
        raise Denied(Why.TARGET_NOT_SEATED)
    _take_out(draft, actor, seat)


def _take_out(draft: Draft, actor: Actor, seat: int) -> None:
    match = draft.match
    # A moderator who is playing and takes out an opponent makes the game unranked. Taking
    # themselves out does not, or that would be a way to escape a loss.
    if (
        (match.started or match.kind is FINAL)
        and match.is_seated(actor.user_id)
        and match.seats.seat_of(actor.user_id) != seat
    ):
        draft.match = replace(match, ranked=False, may_rank=False)
    draft.unseated = seat
    draft.unseat(seat, LeaveCause.UNSEATED)


def _own_seat(draft: Draft, actor: Actor) -> int:
    seat = draft.seats.seat_of(actor.user_id)
    if seat is None or seat not in draft.match.seated:
        raise Refusal(Reason.NOT_SEATED)
    return seat


def _require_challenged(draft: Draft, actor: Actor) -> None:
    seat = draft.seats.seat_of(actor.user_id)
    if seat != draft.match.challenged:
        raise Denied(Why.NOT_YOUR_CHALLENGE if seat is None else Why.NOT_ACCEPTED)


def _require_host(draft: Draft, actor: Actor) -> None:
    if not draft.match.kind.has_host:
        actor.require_moderator()
    if not actor.moderator and draft.seats.seat_of(actor.user_id) != draft.seats.host:
        raise Denied(Why.HOST_ONLY)
