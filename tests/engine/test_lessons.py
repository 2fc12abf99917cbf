"""What a review says of a weak pick is true on the board."""

from dataclasses import replace
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import Board, BoardError, Dice, Finish, Rules, events, new_game, preset
from engine.analysis.best_play import BestPlay
from engine.analysis.lessons import Point, lesson, marks
from engine.game import pick_of, try_move
from engine.paths import quickest_ways
from engine.run import Turn, game_after
from tests.engine.test_choice import Plain, offered
from tests.engine.test_pool import lying
from tests.engine.test_properties import boards


def taught(game, kept):
    """The lesson for whoever takes the throw at this index."""
    best_play = BestPlay(game.board, game.rules)
    roll = replace(game.allowed_rolls[0], keep=kept)
    verdict = best_play.judge(game, roll)
    assert verdict.turns_lost
    return lesson(game, pick_of(game, roll), verdict.best, best_play.values)


@pytest.mark.parametrize(
    ("game", "kept", "point", "jump", "then", "passed"),
    [
        (lying(94, 1, 4, 6), 1, Point.WIN, None, (), False),
        (lying(90, 1, 4, 6), 0, Point.WIN, None, (6,), False),
        (lying(73, 3, 4, 6), 2, Point.LADDER, 80, (4,), False),
        (lying(0, 3, 5, 6), 1, Point.LADDER, 36, (6, 5), False),
        (lying(23, 2, 5, 6), 2, Point.LADDER, 28, (), True),
        (lying(10, 3, 4, 6), 2, Point.SNAKE, 16, (), False),
        (lying(61, 1, 2, 6), 1, Point.LADDER_AHEAD, 71, (), False),
        (offered(76, 1, 5), 1, Point.LADDER_AHEAD, 80, (), True),
        (lying(11, 1, 4, 6), 1, Point.SNAKE_AHEAD, 16, (), False),
        (lying(37, 1, 4, 6), 0, Point.FURTHER, None, (), False),
        (lying(23, 3, 4, 6), 1, Point.BETTER_THROWS, None, (), False),
        (lying(22, 1, 3, 4), 1, Point.BETTER_PLACE, None, (), False),
    ],
)
def test_each_point(game, kept, point, jump, then, passed):
    found = taught(game, kept)
    assert (found.point, found.jump and found.jump.start) == (point, jump)
    assert (sum(found.then, ()), found.passed) == (then, passed)


def test_a_snake_that_both_picks_hit_is_not_the_reason():
    game = lying(97, 1, 5, 1)  # The 1 walks to the snake on 98, and the 5 bounces to it.
    values = BestPlay(game.board, game.rules).values
    best, kept = sorted(game.picks, key=values.after)
    assert best.end == kept.end == 78
    assert lesson(game, kept, best, values).point is not Point.SNAKE


def test_marks_name_the_last_jump_or_bounce():
    game = lying(96, 1, 5, 6)
    assert [marks(game, pick) for pick in game.picks] == [(), ("Bounced",), ("SnakeHit",)]


def walk(game, square, *throws):
    """Where these throws end, and the squares of the jumps that the last of them takes."""
    for faces in throws:
        assert square < game.board.size
        move = try_move(
            replace(game, players=(replace(game.current, square=square),)), faces, False
        )
        square = move.square
    hops = [e for e in move.events if isinstance(e, events.Hop)]
    return square, [e.start for e in hops if not isinstance(e, events.PlayerMoved | events.Bounced)]


def reach(game, square):
    """For each jump that one throw from here meets first, where that move ends."""
    dice = game.rules.dice
    moves = (walk(game, square, f) for f in product(range(1, dice.sides + 1), repeat=dice.count))
    return {jumps[0]: end for end, jumps in moves if jumps}


def check(game, kept, best, values):
    found, start = lesson(game, kept, best, values), game.current.square
    jump = found.jump
    assert all(found.then.count(faces) <= best.left.count(faces) for faces in found.then)
    assert not found.passed or start < jump.start < kept.end
    end, jumps = walk(game, start, best.faces, *found.then)
    match found.point:
        case Point.WIN:
            assert end == game.board.size and not found.passed
        case Point.LADDER:
            assert jumps[0] == jump.start < min(jump.end, end)
        case Point.SNAKE:
            assert walk(game, start, kept.faces)[1][0] == jump.start > max(jump.end, kept.end)
            assert jump.start not in jumps and not found.passed
        case Point.LADDER_AHEAD:
            assert min(jump.end, reach(game, best.end)[jump.start]) > jump.start
            assert jump.start not in reach(game, kept.end)
        case Point.SNAKE_AHEAD:
            safer, riskier = (
                {s for s, to in reach(game, pick.end).items() if s > max(to, first_end(game, s))}
                for pick in (best, kept)
            )
            assert jump.start in riskier - safer and len(safer) < len(riskier)
        case Point.FURTHER:
            assert best.end > kept.end
        case Point.BETTER_THROWS:
            assert values.value(best.end, best.left) < values.value(best.end, kept.left)
        case Point.BETTER_PLACE:
            assert values.after(best._replace(left=kept.left)) < values.after(kept)


def first_end(game, square):
    return next(game.board.chain(square)).end


# A ladder that ends on a snake's head, and a snake that ends at the foot of a ladder.
CHAINED = Board.of(30, snakes={15: 2, 20: 11, 28: 6}, ladders={8: 15, 11: 25})


@settings(max_examples=25)
@given(
    st.sampled_from([CHAINED, preset("kids")]) | boards(),
    st.sampled_from([Dice(), Dice(1, 4), Dice(2, 3)]),
    st.sampled_from(Finish),
    st.sampled_from([("pool", 3), ("choice", 2)]),
    st.integers(0, 999),
)
def test_every_lesson_is_true(board, dice, finish, rule, seed):
    switch, shown = rule
    try:
        lobby = new_game(board, Rules(dice=dice, finish=finish, **{switch: True}))
    except BoardError:
        assume(False)
    best_play, roller = BestPlay(board, lobby.rules), Plain(seed)
    for square in quickest_ways(board, lobby.rules).keys() - {board.size}:
        thrown = lobby.rules.dice if lobby.rules.pool else lobby.rules.dice_for(board.size - square)
        for _ in range(2):
            throws = tuple(roller.roll(thrown, 0) for _ in range(shown))
            game = game_after(lobby, [Turn((), 0, square)], throws)
            for pick in game.picks:
                if (verdict := best_play.judge(game, pick.roll)).turns_lost:
                    check(game, pick, verdict.best, best_play.values)
