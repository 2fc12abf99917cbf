import random
import statistics
from collections import Counter
from dataclasses import replace

import pytest

from engine import Dice, Phase, Roll, Rules, analyse, preset
from engine.analysis.figures import game_lengths
from engine.analysis.odds import Odds
from tests.engine.positions import position, roll

KNOWN = [
    ("classic", "d6", "exact", 7, 39.225122, 32, 0.507912, 0.509327),
    ("classic", "d6", "bounce", 7, 43.324597, 35, 0.506982, 0.508236),
    ("classic", "d6", "any", 7, 35.834938, 29, 0.508784, 0.510270),
    ("classic", "2d6", "bounce", 5, 30.379557, 24, 0.510104, 0.511921),
    ("classic", "2d6", "exact", 5, 23.605161, 21, 0.514025, 0.516096),
    ("steep", "d6", "bounce", 6, 84.675418, 62, 0.503240, 0.503841),
    ("gentle", "d6", "bounce", 5, 20.189487, 19, 0.519885, 0.522928),
    ("kids", "d6", "bounce", 3, 17.213600, 14, 0.517886, 0.520920),
]


class QuickDice:
    def __init__(self, seed):
        self.choices = random.Random(seed).choices

    def roll(self, dice, number):
        return tuple(self.choices(range(1, dice.sides + 1), dice.face_weights, k=dice.count))


def played_out(game, dice):
    while game.phase is Phase.PLAYING:
        game = game.play(Roll(game.current.id), dice).game
    return game


def alone(game):
    return replace(game, players=game.players[:1])


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: "-".join(row[:3]))
def test_known_figures(row):
    board, dice, finish, fewest, expected, median, *first_seat = row
    game = position(0, board=board, dice=dice, finish=finish)
    figures = analyse(game.board, game.rules)
    assert (figures.min_rolls, figures.median_rolls) == (fewest, median)
    assert figures.expected_rolls == pytest.approx(expected, abs=1e-6)
    for bonus, chance in zip((False, True), first_seat, strict=True):
        odds = Odds(game.board, replace(game.rules, bonus=bonus))
        assert odds.chances(game) == pytest.approx({0: chance, 1: 1 - chance}, abs=1e-6)
    game = alone(game)
    for total, square in zip(figures.shortest_rolls, figures.shortest_path, strict=True):
        game = roll(game, *((total,) if dice == "d6" else (total // 2, total - total // 2))).game
        assert game.current.square == square
    assert game.winner == 0


def test_the_published_figure_for_a_fifteen_sided_die():
    rules = Rules(dice=Dice(1, 15), finish="exact")
    assert analyse(preset("classic"), rules).expected_rolls == pytest.approx(25.81, abs=0.005)


@pytest.mark.parametrize(
    ("board", "rules"),
    [
        ("classic", Rules(dice=Dice(2, 6), finish="exact")),
        ("kids", Rules(six_to_start=True, bonus=True)),
        ("jungle", Rules(dice=Dice(3, 4, (1, 0, 2, 5)), finish="any")),
    ],
)
def test_simulated_lengths_agree(board, rules):
    start, dice = replace(alone(position(0, board=board)), rules=rules), QuickDice(1)
    lengths = [played_out(start, dice).rolls for _ in range(1000)]
    figures = analyse(start.board, rules)
    error = statistics.stdev(lengths) / len(lengths) ** 0.5
    assert statistics.mean(lengths) == pytest.approx(figures.expected_rolls, abs=4 * error)
    assert statistics.median(lengths) == pytest.approx(figures.median_rolls, abs=1.5)
    assert min(lengths) >= figures.min_rolls


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_simulated_odds_agree(players):
    squares = (0, 21, 10, 23, 5, 17)[:players]
    start = replace(position(*squares, board="kids", bonus=players % 2 == 0), turn=2)
    chances, dice, games = Odds(start.board, start.rules).chances(start), QuickDice(players), 2000
    wins = Counter(played_out(start, dice).winner for _ in range(games))
    assert sum(chances.values()) == pytest.approx(1)
    for player, chance in chances.items():
        error = (chance * (1 - chance) / games) ** 0.5
        assert wins[player] / games == pytest.approx(chance, abs=4 * error)


def test_the_lobbys_estimate_is_near_a_simulated_game():
    start, dice = position(0, 0, 0, 0, board="gentle"), QuickDice(4)
    mean = statistics.mean(played_out(start, dice).rolls for _ in range(300))
    assert game_lengths(start.board, start.rules)[2] == pytest.approx(mean, rel=0.1)
