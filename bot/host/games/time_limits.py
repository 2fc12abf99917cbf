"""A match's deadlines, and what happens at each. All are worked out from the stored match alone."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from bot.host.games.draft import Draft
from bot.host.runtime.bot_time import DAY, HOUR, MINUTE
from engine import End, Pause, Phase, Resume
from engine.events import EndCause, LeaveCause, PauseCause
from engine.rules import MIN_PLAYERS
from storage.model.clock import Deadline, LobbyClock, PauseClock, TurnClock
from storage.model.match import CHALLENGE, FINAL, Match

PING_AFTER = 15
# With a timer this long or longer, players are not expected to be watching the channel.
SLOW_FROM = 10 * MINUTE
AFTER_A_MISS = 10
MISSES_TO_SLEEP = 2
MISSES_TO_FORFEIT = 3
UNTIMED_IDLE = HOUR
UNTIMED_LATE = 10 * MINUTE
LOBBY_IDLE = 15 * MINUTE
LOBBY_LIFE = HOUR
SLOW_LOBBY_LIFE = DAY
CHALLENGE_LIFE = 10 * MINUTE
FINAL_LOBBY = 2 * MINUTE
# A final's lobby is not the answer to any command, so after this many seconds the bot checks that
# it was posted.
FINAL_POSTED = 10
# A lobby that starts itself checks this often whether it has been posted, and for this long.
POSTED_CHECK = 1
POSTED_WITHIN = MINUTE
HOST_PAUSE = 10 * MINUTE
REPLACEABLE_AFTER = 15 * MINUTE
SLEEP_LIFE = 7 * DAY
# After an outage, overdue games come back to life this many seconds apart.
STAGGER = 1


class Alarm(NamedTuple):
    at: float
    ring: Callable[[Draft], None]


def turn_seconds(match: Match) -> int:
    """The time allowed for this turn, or 0 for no limit.

    There is none where the bot cannot post, because it could not warn the player.
    """
    timer = match.clock.timer if match.clock.can_post else 0
    absent = match.started and match.seats[match.game.current.id].missed
    return min(timer, AFTER_A_MISS) if absent and not is_slow(match) else timer


def is_slow(match: Match) -> bool:
    return match.clock.timer >= SLOW_FROM


def is_last_chance(match: Match) -> bool:
    """Whether the player on turn is out if their time runs out."""
    seat = int(match.game.current.id)
    others = [each for each in match.humans if each != seat]
    present = any(match.seats[each].missed < MISSES_TO_SLEEP for each in others)
    return (
        bool(turn_seconds(match)) and present and match.seats[seat].missed + 1 >= MISSES_TO_FORFEIT
    )


def auto_roll_at(match: Match) -> float | None:
    turn, seconds = match.clock.running, turn_seconds(match)
    return turn.began_at + seconds if seconds and isinstance(turn, TurnClock) else None


def others_may_roll(match: Match, now: float) -> bool:
    turn = match.clock.running
    late = isinstance(turn, TurnClock) and now >= turn.began_at + UNTIMED_LATE
    return late and not turn_seconds(match)


def pause_lapses_at(match: Match) -> float:
    """When anyone may resume a host's pause, or replace a sleeping game."""
    assert isinstance(match.clock.running, PauseClock)
    asleep = match.game.pause_cause is PauseCause.SLEEP
    return match.clock.running.paused_at + (REPLACEABLE_AFTER if asleep else HOST_PAUSE)


def is_replaceable(match: Match, now: float) -> bool:
    return match.game.pause_cause is PauseCause.SLEEP and now >= pause_lapses_at(match)


def final_starts_at(match: Match) -> float:
    lobby = match.clock.running
    assert isinstance(lobby, LobbyClock)
    return lobby.active_at + FINAL_LOBBY - lobby.age_then


def shows_countdown(match: Match) -> bool:
    return bool(auto_roll_at(match) or (match.kind is FINAL and match.live and not match.started))


def next_alarm(match: Match) -> Alarm | None:
    timer = turn_seconds(match)
    match match.clock.running if match.live else None:
        case LobbyClock(active_at) if match.kind is FINAL and match.clock.pinged_step is None:
            return Alarm(active_at + FINAL_POSTED, _check_posted)
        case LobbyClock() if match.kind is FINAL:
            return Alarm(final_starts_at(match), _start_final)
        case LobbyClock(active_at) if match.starts_itself:
            return Alarm(active_at + POSTED_CHECK, _start_once_posted)
        case LobbyClock(active_at, age) if is_slow(match):
            return Alarm(active_at + SLOW_LOBBY_LIFE - age, close)
        case LobbyClock(active_at, age) if match.kind is CHALLENGE:
            return Alarm(active_at + CHALLENGE_LIFE - age, close)
        case LobbyClock(active_at, age):
            return Alarm(active_at + min(LOBBY_IDLE, LOBBY_LIFE - age), close)
        case TurnClock(began_at) if match.clock.can_post and match.clock.pinged_step is None:
            late = 0 if timer >= SLOW_FROM else min(PING_AFTER, timer / 2 or PING_AFTER)
            return Alarm(began_at + late, _ping)
        case TurnClock(began_at):
            return Alarm(began_at + (timer or UNTIMED_IDLE), _time_out if timer else _sleep)
        case PauseClock(paused_at) if match.game.pause_cause is PauseCause.HOST:
            return Alarm(paused_at + HOST_PAUSE, _sleep)
        case PauseClock(paused_at) if match.game.pause_cause is PauseCause.SLEEP:
            return Alarm(paused_at + SLEEP_LIFE, close)
    return None


def ring(draft: Draft) -> None:
    """Do what is due, if anything still is: a click may have come first."""
    alarm, due_at = next_alarm(draft.match), draft.clock.due_at
    if alarm and due_at is not None and due_at <= draft.now:
        alarm.ring(draft)


def close(draft: Draft) -> None:
    draft.play(End(EndCause.IDLE))


def start_turn_afresh(draft: Draft) -> None:
    if draft.game.phase is Phase.PLAYING:
        draft.clock = replace(draft.clock, running=TurnClock(draft.now))


def set_can_post(draft: Draft, can_post: bool) -> None:
    if can_post != draft.clock.can_post:
        draft.clock = replace(draft.clock, can_post=can_post)
        if can_post:
            start_turn_afresh(draft)


def finish_bonus_rolls(draft: Draft) -> None:
    """Play a late player's bonus rolls at once, so that nobody waits for them twice in one turn."""
    while draft.game.phase is Phase.PLAYING and draft.game.on_bonus:
        draft.roll_for_late_player()


def give_time_back(clocks: Iterable[Deadline], lost: float, now: float) -> list[Deadline]:
    """Deadlines after the bot was away for `lost` seconds.

    A running turn or lobby gets that time back, and an overdue one starts afresh. Whatever is
    overdue is spread out, so that it cannot all post at once.
    """
    moved = []
    overdue = 0
    for clock in clocks:
        running = clock.phase != Phase.PAUSED
        start, due_at = clock.counted_from, clock.due_at
        if clock.saved_at > now:  # The wall clock was set back between two runs.
            start, due_at = start + now - clock.saved_at, due_at + now - clock.saved_at
        if due_at <= now:
            back = now + overdue * STAGGER
            overdue += 1
            start, due_at = (back, back + max(0, due_at - start)) if running else (start, back)
        elif running:
            owed = max(0, min(lost, now - start))
            start, due_at = start + owed, due_at + owed
        if due_at != clock.due_at:
            clock = clock._replace(
                version=clock.version + 1, counted_from=start, due_at=due_at, saved_at=now
            )
        moved.append(clock)
    return moved


def _ping(draft: Draft) -> None:
    draft.clock = replace(draft.clock, pinged_step=draft.game.step)


def _check_posted(draft: Draft) -> None:
    """Restart the finalists' time to join if the lobby that calls them has not been posted yet."""
    if draft.match.messages.lobby_id or not draft.clock.can_post:
        _ping(draft)
    else:
        draft.clock = replace(draft.clock, running=LobbyClock(draft.now))


def _start_once_posted(draft: Draft) -> None:
    """The start id is the id of the lobby's message, so the seed's hash must be posted first."""
    lobby = draft.clock.running
    assert isinstance(lobby, LobbyClock)
    if draft.match.messages.lobby_id and len(draft.present) >= MIN_PLAYERS:
        draft.start()
    elif lobby.age_then < POSTED_WITHIN:
        draft.clock = replace(draft.clock, running=lobby.used_at(draft.now))
    else:
        close(draft)


def _start_final(draft: Draft) -> None:
    if len(draft.present) >= MIN_PLAYERS:
        draft.start()
        return
    # The champion of an unplayed final is the best who still has a seat. So that one who came is
    # not passed over, the others lose theirs.
    if draft.present:
        draft.unseat_absent()
    close(draft)


def _sleep(draft: Draft) -> None:
    if draft.game.phase is Phase.PAUSED:
        draft.play(Resume())
    draft.play(Pause(PauseCause.SLEEP))


def _time_out(draft: Draft) -> None:
    seat = int(draft.game.current.id)
    out = is_last_chance(draft.match)
    draft.set_seat(seat, replace(draft.seats[seat], missed=draft.seats[seat].missed + 1))
    if out:
        draft.unseat(seat, LeaveCause.TIMED_OUT)
        return
    draft.roll_for_late_player()
    finish_bonus_rolls(draft)
    if draft.match.live and _all_away(draft.match):
        _sleep(draft)


def _all_away(match: Match) -> bool:
    return all(match.seats[seat].missed >= MISSES_TO_SLEEP for seat in match.humans)
