"""The hardest legal board: hundreds of rolls, most of them through nearly 400 jumps."""

from dataclasses import replace
from itertools import pairwise

from engine import Board, Join, Phase, Roll, SeededRoller, Start, new_game
from storage.codec import encode_events
from tests.storage.matches import new_match


def chained_board(name="chained"):
    """Every jump leads on to 384, from where it takes two sixes and a four to win."""
    squares = [s for s in range(399, 0, -1) if s not in (384, 390, 396)]
    return Board.of(400, snakes=dict(pairwise(squares)), ladders={1: 384}, name=name)


def long_game():
    """A finished match of 515 rolls, and its stored moves."""
    match = new_match(*range(1, 7), seed="29".zfill(64))
    game, moves = new_game(chained_board()), []
    roller, opening = SeededRoller(match.seed, str(match.start_id)), [*map(Join, range(6)), Start()]
    while game.phase is not Phase.FINISHED:
        game, happened = game.play(opening.pop(0) if opening else Roll(game.current.id), roller)
        moves.append(happened)
    return replace(match, game=game), list(map(encode_events, moves))
