"""What counts on the leaderboard."""

from engine.events import EndCause, PlayerId
from storage.league.results import Scoring
from storage.model.league import Result, Standing
from storage.model.match import Forecast, Match
from storage.model.race import Race

GAMES_FOR_A_RATE = 5
FEWEST_HUMANS = 2
FEWEST_EXPECTED_ROLLS = 15
TURNS_BEFORE_A_FORFEIT_COUNTS = 5
MOST_POINTS_FROM_ONE = 3  # In a week, from any one opponent.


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


def champion(match: Match) -> PlayerId | None:
    """A final's winner. If too few came to play it, the finalist placed best in the race."""
    if not match.final_of:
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
    return bool(race.day or race.night) and not race.restored


def points_for_run(turns: int, par: int) -> int:
    over_par = turns - par
    if over_par <= 0:
        return min(3 - over_par, 5)
    return 2 if over_par <= 2 else 1


SCORING = Scoring(results, add, champion, MOST_POINTS_FROM_ONE)
