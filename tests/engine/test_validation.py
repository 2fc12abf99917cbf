import pytest

from engine import (
    PRESET_NAMES,
    Board,
    BoardError,
    Dice,
    Jump,
    JumpKind,
    Rules,
    analyse,
    board_warnings,
    new_game,
    preset,
)

WALL = {square: square - 50 for square in range(51, 57)}


def errors(board, **rules):
    with pytest.raises(BoardError) as refusal:
        new_game(board, Rules(**rules))
    return str(refusal.value)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (Board(9), "10 to 400 squares, not 9"),
        (Board(401), "10 to 400 squares, not 401"),
        (Board.of(ladders={5: 101}), "5→101 has a square off the board"),
        (Board.of(snakes={5: 0}), "5→0 has a square off the board"),
        (Board.of(snakes={100: 4}), "starts on the last square"),
        (Board.of(snakes={7: 7}), "its own square"),
        (Board.of(snakes={12: 40}), "snake 12→40 goes up"),
        (Board.of(ladders={40: 12}), "ladder 40→12 goes down"),
        (Board(100, (Jump(9, 3, JumpKind.CROCODILE),)), "back two"),
        (Board(100, (Jump(3, 9, JumpKind.TRAMPOLINE),)), "forward three"),
        (Board.of(snakes={16: 6}, ladders={16: 30}), "Square 16 starts more than one"),
        (Board.of(snakes={85: 50}, ladders={3: 50, 50: 85}), "jumps 50→85→50 form a loop"),
        (Board.of(snakes=WALL), "The end cannot be reached"),
        (Board.of(snakes=WALL, ladders={2: 70, 3: 90}), None),
        (
            Board.of(snakes=dict.fromkeys(WALL, 50), ladders={2: 70}),
            "cannot be reached from: 3–50",
        ),
        (Board.of(snakes={s: 1 for s in range(10, 99) if s % 5}), "over 500 rolls"),
        (Board.of(400, snakes={s: 1 for s in range(10, 399) if s % 6}), "over 500 rolls"),
    ],
)
def test_errors(board, words):
    if words is None:
        assert new_game(board).board == board
    else:
        assert words in errors(board)


def test_every_error_is_listed():
    board = Board.of(10, snakes={2: 5, 10: 1}, ladders={3: 11})
    assert len(errors(board, dice=Dice(1, 12)).splitlines()) == 4


def test_the_dice_and_finish_decide_whether_a_board_can_be_finished():
    assert analyse(Board.of(snakes=WALL), Rules(dice=Dice(1, 8))).min_rolls == 14
    evens = Dice(1, 2, (0, 1))
    assert "cannot be reached" in errors(Board(11), dice=evens)
    assert analyse(Board(11), Rules(dice=evens, finish="any")).expected_rolls == pytest.approx(6)


def test_a_trap_that_only_a_power_up_reaches_is_an_error_only_with_power_ups():
    # Ladders carry everyone over 41 to 60, where there is no way out. A Double jumps the ladders.
    board = Board.of(
        ladders={s: s + 40 for s in range(35, 41)}, snakes={s: s - 10 for s in range(55, 61)}
    )
    assert new_game(board).board == board
    assert "cannot be reached from: 41–54" in errors(board, power_ups=True)


def test_warnings():
    skipped = Board.of(ladders={s: s + 20 for s in range(11, 17)})
    assert [str(w) for w in board_warnings(skipped)] == ["No move can ever land on: 17–30."]
    nasty = Board.of(snakes={90: 1, 91: 2, 93: 3, 95: 4, 99: 5})
    assert [str(w) for w in board_warnings(nasty)] == [
        "More than three snakes wait in the last ten squares: 91, 93, 95, 99."
    ]


@pytest.mark.parametrize("name", PRESET_NAMES)
def test_presets_play_with_every_rule_on(name):
    rules = Rules(bonus=True, six_to_start=True, bump=True, power_ups=True)
    assert new_game(preset(name, 1), rules).power_ups


def test_jungle_has_every_kind_and_a_chain():
    board = preset("jungle")
    assert {jump.kind for jump in board.jumps} == set(JumpKind)
    assert any(len(list(board.chain(jump.start))) > 1 for jump in board.jumps)
    assert not board_warnings(board)


def test_random_boards():
    boards = [preset("random", seed) for seed in range(30)]
    assert len(set(boards)) == 30 and boards[0] == preset("random", 0)
    for board in boards:
        assert len(board.jumps_of(JumpKind.SNAKE)) == len(board.jumps_of(JumpKind.LADDER)) == 6
        assert all(len(list(board.chain(jump.start))) == 1 for jump in board.jumps)
        assert 20 <= analyse(board).expected_rolls <= 50
        assert not board_warnings(board)
