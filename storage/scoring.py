"""The rules of scoring: what counts, and what it earns. They are pure, so that a transaction can
apply them to what it has locked."""

import math
from collections.abc import Collection, Iterable

from engine.events import EndCause, PlayerId
from engine.rules import MIN_PLAYERS
from storage.model.league import Result, Standing
from storage.model.match import FINAL, Forecast, Match
from storage.model.race import PersonalBest, Race, Verdict

GAMES_FOR_A_RATE = 5
FEWEST_HUMANS = 2
FEWEST_EXPECTED_ROLLS = 15
TURNS_BEFORE_A_FORFEIT_COUNTS = 5
MOST_POINTS_FROM_ONE = 3  # In a week, from any one opponent.
RUNS_IN_A_SKILL = 14
FINISHES_FOR_A_SKILL = 3
RUNS_IN_A_TREND = 7
DAYS_A_SKILL_IS_RANKED = 14


def is_long_enough(forecast: Forecast) -> bool:
    return round(forecast.expected_rolls, 6) >= FEWEST_EXPECTED_ROLLS


def would_be_ranked(match: Match) -> bool:
    return match.may_rank and is_long_enough(match.forecast) and len(match.humans) >= FEWEST_HUMANS


def counts(match: Match) -> bool:
    """Whether a game that is over counts on the leaderboard."""
    game = match.game
    if not match.ranked or game.winner is None:
        return False
    winner = game.player(game.winner)
    return winner.square == game.board.size or winner.turns >= TURNS_BEFORE_A_FORFEIT_COUNTS


def early_leavers(match: Match) -> list[int]:
    """The seats that take a loss though the forfeit came too early to count."""
    if match.counted or not match.ranked or match.winner is None:
        return []
    return [seat for seat in match.seats.played if match.seats[seat].walked_out]


def results(match: Match) -> list[Result]:
    """Each person's result in a game that has a winner. Storage adds the points."""
    if not match.counted:
        return [Result(match.seats.users[seat], won=False) for seat in early_leavers(match)]
    winner = match.game.current
    # A win by forfeit is not listed among the fastest wins.
    turns = winner.turns if winner.square == match.game.board.size else None
    return [
        Result(user, True, turns) if seat == match.winner else Result(user, False)
        for seat, user in match.seats.played.items()
    ]


def points_for_win(wins_this_week: Iterable[int]) -> int:
    """Takes, for each opponent, how often the winner had already beaten them that week."""
    return sum(wins < MOST_POINTS_FROM_ONE for wins in wins_this_week)


def champion(match: Match) -> PlayerId | None:
    """A final's winner. If too few came to play it, the finalist placed best in the race."""
    if match.kind is not FINAL:
        return None
    unplayed = not match.started and match.game.end_cause is EndCause.IDLE
    return min(match.seated) if unplayed else match.winner


def add(standing: Standing, result: Result) -> Standing:
    games, wins, fastest = standing.games + 1, standing.wins + result.won, standing.fastest
    streak = standing.streak + 1 if result.won else 0
    if result.turns:
        fastest = min(result.turns, fastest or result.turns)
    rate = wins / games if games >= GAMES_FOR_A_RATE else None
    best_streak = max(standing.best_streak, streak)
    played = standing._replace(
        games=games, wins=wins, streak=streak, best_streak=best_streak, rate=rate, fastest=fastest
    )
    return played.with_points(result.points, result.ended_at)


def earns_points(race: Race) -> bool:
    """A member could open races until one went well, and a restored race's seed may be known."""
    return race.scheduled_day is not None and not race.restored


def points_for_run(turns: int, par: int) -> int:
    over_par = turns - par
    if over_par <= 0:
        return min(3 - over_par, 5)
    return 2 if over_par <= 2 else 1


def whole_par(race: Race | PersonalBest) -> int:
    """The par that runs are measured against. A half goes up, which `round` does not promise."""
    return math.floor(race.par + 0.5)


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


def alive_since(today: int, excused: Collection[int]) -> int:
    """The earliest day on which a streak can have last grown, and still be alive today.

    Today is still open, and a voided day is nobody's fault, so neither counts as missed.
    """
    day = today - 2
    while day in excused or day + 1 in excused:
        day -= 1
    return day


def streak_on(today: int, finished: Collection[int], excused: Collection[int]) -> int:
    streak, later = 0, today
    for day in sorted((day for day in finished if day <= today), reverse=True):
        if day < alive_since(later, excused):
            break
        streak, later = streak + 1, day
    return streak
