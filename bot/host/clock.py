"""What time does to a table. Every deadline follows from the stored table alone."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.host.draft import Draft
from engine import End, Pause, Phase, Resume
from engine.events import EndCause, LeaveCause, PauseCause
from engine.strategy import sensible_roll
from storage.clocks import Clock
from storage.table import Table

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

SHORTEST_TIMER = 10
LONGEST_TIMER = DAY
PING_AFTER = 15
PING_AT_ONCE_FROM = 10 * MINUTE
MISSES_TO_SLEEP = 2
MISSES_TO_FORFEIT = 3
UNTIMED_IDLE = HOUR
UNTIMED_LATE = 10 * MINUTE
LOBBY_IDLE = 15 * MINUTE
LOBBY_LIFE = HOUR
HOST_PAUSE = 10 * MINUTE
REPLACEABLE_AFTER = 15 * MINUTE
SLEEP_LIFE = 7 * DAY
# After an outage, overdue games come back to life this many seconds apart.
STAGGER = 1


class Alarm(NamedTuple):
    at: float
    ring: Callable[[Draft], None]


def turn_seconds(table: Table) -> int:
    """0 for no timer. Nobody is timed where the bot cannot warn them."""
    return table.timer if table.can_post else 0


def others_may_roll(table: Table, now: float) -> bool:
    return not turn_seconds(table) and now >= table.since + UNTIMED_LATE


def is_replaceable(table: Table, now: float) -> bool:
    return table.game.pause_cause is PauseCause.SLEEP and now >= table.since + REPLACEABLE_AFTER


def next_alarm(table: Table) -> Alarm | None:
    since, timer = table.since, turn_seconds(table)
    match table.game.phase, table.game.pause_cause:
        case Phase.WAITING, _:
            return Alarm(since + min(LOBBY_IDLE, LOBBY_LIFE - table.clock_used), close)
        case Phase.PLAYING, _ if table.can_post and table.pinged_step is None:
            late = 0 if timer >= PING_AT_ONCE_FROM else min(PING_AFTER, timer / 2 or PING_AFTER)
            return Alarm(since + late, _ping)
        case Phase.PLAYING, _:
            return Alarm(since + timer, _time_out) if timer else Alarm(since + UNTIMED_IDLE, _sleep)
        case Phase.PAUSED, PauseCause.HOST:
            return Alarm(since + HOST_PAUSE, _sleep)
        case Phase.PAUSED, PauseCause.SLEEP:
            return Alarm(since + SLEEP_LIFE, close)
    return None


def ring(draft: Draft) -> None:
    """Do what is due, if anything still is: a click may have come first."""
    alarm, due_at = next_alarm(draft.table), draft.table.due_at
    if alarm and due_at is not None and due_at <= draft.now:
        alarm.ring(draft)


def close(draft: Draft) -> None:
    draft.play(End(EndCause.IDLE))


def start_turn_afresh(draft: Draft) -> None:
    if draft.game.phase is Phase.PLAYING:
        draft.set(since=draft.now)


def set_can_post(draft: Draft, can_post: bool) -> None:
    if can_post != draft.table.can_post:
        draft.set(can_post=can_post)
        if can_post:
            start_turn_afresh(draft)


def finish_bonus_rolls(draft: Draft) -> None:
    """A player who is away is not waited for twice in one turn."""
    while draft.game.phase is Phase.PLAYING and draft.game.on_bonus:
        draft.play(sensible_roll(draft.game))


def give_time_back(clocks: Iterable[Clock], lost: float, now: float) -> list[Clock]:
    """Deadlines after the bot was away for `lost` seconds.

    A running turn or lobby gets that time back, and an overdue one starts afresh. Whatever is
    overdue is spread out, so that it cannot all post at once.
    """
    moved = []
    overdue = 0
    for clock in clocks:
        running = clock.phase != Phase.PAUSED
        since, due_at = clock.since, clock.due_at
        if due_at <= now:
            back = now + overdue * STAGGER
            overdue += 1
            since, due_at = (back, back + max(0, due_at - since)) if running else (since, back)
        elif running:
            owed = max(0, min(lost, now - since))
            since, due_at = since + owed, due_at + owed
        if due_at != clock.due_at:
            clock = clock._replace(
                version=clock.version + 1, since=since, due_at=due_at, saved_at=now
            )
        moved.append(clock)
    return moved


def _ping(draft: Draft) -> None:
    draft.set(pinged_step=draft.game.step)


def _sleep(draft: Draft) -> None:
    if draft.game.phase is Phase.PAUSED:
        draft.play(Resume())
    draft.play(Pause(PauseCause.SLEEP))


def _time_out(draft: Draft) -> None:
    seat = int(draft.game.current.id)
    missed = draft.table.seats[seat].missed + 1
    draft.set_seat(seat, missed=missed)
    if missed >= MISSES_TO_FORFEIT and not _all_away(draft.table):
        draft.unseat(seat, LeaveCause.TIMED_OUT)
        return
    draft.play(sensible_roll(draft.game))
    finish_bonus_rolls(draft)
    if draft.table.live and _all_away(draft.table):
        _sleep(draft)


def _all_away(table: Table) -> bool:
    return all(table.seats[seat].missed >= MISSES_TO_SLEEP for seat in table.humans)
