"""Games to draw, and a way to look at the result."""

from hashlib import sha256
from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image

from bot.picture import draw
from engine import Board, Game, Join, Phase, Player, Roll, Rules, SeededRoller, Start
from engine.power_ups import place_power_ups
from engine.strategy import sensible_roll


@pytest.fixture
def position():
    """A game with token n on `squares[n]`, and nobody on turn unless asked."""

    def make(board, squares=(), phase=Phase.WAITING):
        players = tuple(Player(f"p{token}", token, at) for token, at in enumerate(squares))
        return Game(board, Rules(), place_power_ups(board), phase, players)

    return make


@pytest.fixture
def played():
    """The outcome of every command of a seeded game, to its end."""

    def roll(game):
        return sensible_roll(game) if game.throws else Roll(game.current.id)

    def play(game, players, seed="seed"):
        roller, outcomes = SeededRoller(seed), []
        commands = [*map(Join, range(players)), Start()]
        while game.phase is not Phase.FINISHED:
            outcomes.append(game.play(commands.pop(0) if commands else roll(game), roller))
            game = outcomes[-1].game
        return outcomes

    return play


@pytest.fixture
def scattered():
    """A board with `count` snakes and ladders between squares that start none."""

    def make(size, count):
        random = Random(size + count)
        starts = random.sample(range(1, size), count)
        free = sorted(set(range(1, size + 1)) - set(starts))
        jumps = {start: random.choice(free) for start in starts}
        return Board.of(
            size,
            snakes={start: end for start, end in jumps.items() if end < start},
            ladders={start: end for start, end in jumps.items() if end > start},
        )

    return make


@pytest.fixture
def rgb():
    return lambda png: np.asarray(Image.open(BytesIO(png)).convert("RGB"))


@pytest.fixture
def look(rgb):
    """A digest of a drawing's pixels, to compare by. Equal pictures can differ as files."""
    return lambda game, move=(): sha256(rgb(draw(game, move))).hexdigest()
