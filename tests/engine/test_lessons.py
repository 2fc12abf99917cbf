"""What a review says of a weak pick is true on the board."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import Board, BoardError, Dice, Finish, Rules, events, new_game, preset
from engine.analysis.best_play import BestPlay
from engine.analysis.duel import Duel
from engine.analysis.lessons import Point, lesson, marks
from engine.game import pick_of, try_move
from engine.movement import JUMP_EVENTS
from engine.paths import quickest_ways
from engine.run import Turn, game_after
from tests.engine.test_choice import Plain, offered
from tests.engine.test_pool import lying
from tests.engine.test_properties import boards


@cache
def solved(board, rules, duel=False):
    return Duel(board, rules) if duel else BestPlay(board, rules).values


def best_of(game, values):
    return values.best(game) if isinstance(values, Duel) else min(game.picks, key=values.after)


def taught(game, kept, duel=False):
    """The lesson for whoever takes the throw at this index."""
    values = solved(game.board, game.rules, duel)
    pick = pick_of(game, replace(game.allowed_rolls[0], keep=kept))
    return lesson(game, pick, best_of(game, values), values)


@pytest.mark.parametrize(
    ("game", "kept", "point", "jump", "then", "passed"),
    [
        (lying(94, 1, 4, 6), 1, Point.WIN, None, (), False),
        (lying(90, 1, 4, 6), 0, Point.WIN, None, (6,), False),
        (lying(73, 3, 4, 6), 2, Point.LADDER, 80, (4,), False),
        (lying(23, 2, 5, 6), 2, Point.LADDER, 28, (), True),
        (lying(46, 3, 2, 4), 0, Point.SNAKE, 49, (), False),
        (lying(10, 3, 4, 6), 2, Point.SNAKE, 16, (), False),
        # Both throws hit a snake, and the better one ends lower.
        (offered(92, 6, 3), 0, Point.LADDER_CHANCE, 80, (), False),
        (offered(76, 1, 5), 1, Point.LADDER_CHANCE, 80, (), False),
        (lying(78, 6, 3, 6), 1, Point.SNAKE_CHANCE, 87, (), False),
        (lying(90, 6, 2, 1), 1, Point.FINISH_CHANCE, None, (), False),
        (offered(12, 6, 2), 1, Point.FURTHER, None, (), False),
    ],
)
def test_each_point(game, kept, point, jump, then, passed):
    found = taught(game, kept)
    assert (found.point, found.jump and found.jump.start) == (point, jump)
    assert (sum(found.then, ()), found.passed) == (then, passed)


def test_a_duel_names_the_throw_that_was_left_to_the_rival():
    found = taught(lying(23, 2, 3, 1, rival=48), 2, duel=True)
    assert (found.point, found.then, found.jump.start) == (Point.GIFT, ((3,),), 51)


def counted(game, pick, values, found, games=250):
    """How often the lesson's jumps or finish follow a pick, in games that the engine plays."""
    dice, duel, hits = Random(1), isinstance(values, Duel), 0
    squares = {jump.start for jump in (found.jump, found.other) if jump}
    for _ in range(games):
        now, taken, made = game, pick, [0, 0]
        while True:
            side = now.turn
            move = try_move(now, taken.faces, False)
            jumps = [e.start for e in move.events if type(e) in JUMP_EVENTS.values()]
            finished = move.square == game.board.size
            in_time = finished and made[side] + side <= found.within
            if side == found.theirs and (squares & {*jumps[:1]} if squares else in_time):
                hits += 1
                break
            if finished:
                break
            made[side] += 1
            players = [*now.players]
            players[side] = replace(now.current, square=move.square)
            new = [(dice.randint(1, 6),) for _ in range(1 if game.rules.pool else 2)]
            turn = 1 - side if duel else 0
            now = replace(now, players=tuple(players), turn=turn, throws=(*taken.left, *new))
            taken = best_of(now, values)
    return hits / games


@pytest.mark.parametrize(
    ("game", "kept", "duel"),
    [
        (offered(76, 1, 5), 1, False),
        (lying(78, 6, 3, 6), 1, False),
        (lying(90, 6, 2, 1), 1, False),
        (lying(22, 2, 2, 3, rival=46), 0, True),
    ],
)
def test_the_chances_agree_with_games_that_are_played_out(game, kept, duel):
    found, values = taught(game, kept, duel), solved(game.board, game.rules, duel)
    picks = pick_of(game, replace(game.allowed_rolls[0], keep=kept)), best_of(game, values)
    count = [counted(game, pick, values, found) for pick in picks]
    assert found.chances == pytest.approx(count, abs=0.08)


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
        case Point.LADDER_CHANCE:
            assert jump.end > jump.start and found.chances[0] < found.chances[1]
        case Point.SNAKE_CHANCE:
            assert jump.end < jump.start and found.chances[0] > found.chances[1]
        case Point.FINISH_CHANCE:
            assert found.chances[0] < found.chances[1]
        case Point.FURTHER:
            assert best.end > kept.end
        case Point.BETTER_THROWS:
            assert values.value(best.end, best.left) < values.value(best.end, kept.left)
        case Point.BETTER_PLACE:
            assert values.after(best._replace(left=kept.left)) < values.after(kept)


# A ladder that ends on a snake's head, and a snake that ends at the foot of a ladder.
CHAINED = Board.of(30, snakes={15: 2, 20: 11, 28: 6}, ladders={8: 15, 11: 25})


@settings(max_examples=15)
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
