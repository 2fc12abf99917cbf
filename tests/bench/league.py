"""How often the best of 30 players tops a month's table, on real daily boards with `pool`.

Every move and best pick comes from the engine, and the points from the bot. They are tabulated for
each board, so that thousands of months can be played at once.
"""

from dataclasses import replace
from itertools import combinations_with_replacement
from types import SimpleNamespace

import numpy as np

from engine import Rules, new_game
from engine.analysis.best_play import BestPlay
from engine.presets import daily_board
from engine.random_boards import tactical_board
from engine.run import MAX_TURNS, Turn, game_after, race_rules
from engine.strategy import sensible_roll
from storage.scoring import points_for_run, whole_par

PLAYERS, MONTHS, DAYS, NIGHTS = 30, 2000, 30, 4
FIRST_DAY = 20_454  # 1 January 2026.
RULES = race_rules(Rules())

# A player's skill is their chance, on each turn, of taking the best throw and not the furthest.
# The best player is first. In the last field nobody is better, so it checks the method: 1 in 30.
FIELDS = {
    "always best, against 29 who take the furthest": [1, *[0] * (PLAYERS - 1)],
    "always best, against 0% to 50%": [1, *np.linspace(0, 0.5, PLAYERS - 1)],
    "always best, against 0% to 80%": [1, *np.linspace(0, 0.8, PLAYERS - 1)],
    "an even spread from 100% to 0%": np.linspace(1, 0, PLAYERS),
    "all alike": [0.5] * PLAYERS,
}


class Course:
    """`moves[best, square, low, middle, high]` is where the turn ends, and the two faces left."""

    def __init__(self, lobby):
        best_play, self.size = BestPlay(lobby.board, RULES), lobby.board.size
        par = whole_par(SimpleNamespace(par=best_play.par))
        self.points = np.array([points_for_run(turns, par) for turns in range(MAX_TURNS + 1)])
        self.moves = np.zeros((2, self.size, 7, 7, 7, 3), np.int16)
        for square in range(self.size):
            standing = game_after(lobby, [Turn((), 0, square)])
            for faces in combinations_with_replacement(range(1, 7), 3):
                game = replace(standing, throws=tuple((face,) for face in faces))
                roll = sensible_roll(game)
                furthest = next(pick for pick in game.picks if pick.roll == roll)
                for best, pick in enumerate((furthest, best_play.best(game))):
                    self.moves[(best, square, *faces)] = pick.end, *map(sum, pick.left)

    def play(self, skills, random):
        """The points of one run for each of `skills`."""
        earned, running = np.zeros(len(skills), int), np.arange(len(skills))
        square, left = np.zeros(len(skills), int), random.integers(1, 7, (len(skills), 2))
        for turn in range(1, MAX_TURNS + 1):
            faces = np.sort(np.column_stack([left, random.integers(1, 7, len(running))]))
            best = (random.random(len(running)) < skills[running]).astype(int)
            after = self.moves[(best, square, *faces.T)]
            done = after[:, 0] == self.size
            earned[running[done]] = self.points[turn]
            running, square, left = running[~done], after[~done, 0], after[~done, 1:]
            if not len(running):
                break
        return earned


dailies = [Course(new_game(daily_board(FIRST_DAY + day), RULES)) for day in range(DAYS)]
nights = [Course(new_game(tactical_board(f"night {week}"), RULES)) for week in range(NIGHTS)]
month = [*dailies, *nights]
print(f"{MONTHS} months of {DAYS} dailies and {NIGHTS} game nights, without their finals")
for name, field in FIELDS.items():
    skills, random = np.tile(np.array(field, float), MONTHS), np.random.default_rng(1)
    totals = sum(course.play(skills, random) for course in month).reshape(MONTHS, PLAYERS)
    # Who reached a total first has nothing to do with skill, so a tie is shared evenly.
    top = totals == totals.max(axis=1, keepdims=True)
    first = (top[:, 0] / top.sum(axis=1)).mean()
    print(
        f"{name}: first in {first:.1%} of months, with {totals[:, 0].mean():.0f} points "
        f"against {totals[:, 1:].mean():.0f} for the others"
    )
