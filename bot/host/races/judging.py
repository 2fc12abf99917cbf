"""When a race closes, who has won it, whether it counts, and who goes on to its final."""

import math

from bot.host.runtime.bot_time import HOUR, MINUTE
from engine.rules import MIN_PLAYERS
from storage.model.race import Race, Verdict

# After the deadline, the runs under way go on until none has moved for a while.
QUIET_FOR = 20
LONGEST_OVERTIME = 2 * MINUTE

NIGHT_MINUTES = 5
# These two are counted from when a game night was due to open.
LATEST_START = 15 * MINUTE
LONGEST_NIGHT = 6 * HOUR


def cut_off(race: Race) -> float:
    """When a game night closes whatever its own clock says, by Discord's clock."""
    if race.starts_at is None:
        return math.inf
    return race.starts_at + (LATEST_START if race.awaits_card else LONGEST_NIGHT)


def closing_time(deadline: float, last_move: float | None) -> float:
    """`last_move` is the latest of any run that is still under way."""
    if last_move is None:
        return deadline
    return min(max(deadline, last_move + QUIET_FOR), deadline + LONGEST_OVERTIME)


def may_count(race: Race) -> bool:
    return not (race.unranked or race.too_short or race.restored)


def judge(race: Race, first: tuple[int, ...]) -> Verdict:
    """`first` has the best six finished runs. A lone finisher wins a race that does not count, and
    is champion without playing a final."""
    enough = len(first) >= MIN_PLAYERS
    finalists = first if race.final and (enough or may_count(race)) else ()
    return Verdict(
        winner=first[0] if first else None,
        counted=enough and may_count(race),
        finalists=finalists,
        champion=finalists[0] if finalists and not enough else None,
    )


def whole_par(race: Race) -> int:
    """The par that runs are measured against. A half goes up, which `round` does not promise."""
    return math.floor(race.par + 0.5)
