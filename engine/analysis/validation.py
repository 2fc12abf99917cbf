"""Every reason to refuse a board, and what is merely odd about one."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from engine import paths
from engine.analysis.chain import expected_rolls
from engine.board import CROCODILE_STEP, MAX_SIZE, MIN_SIZE, TRAMPOLINE_STEP, Board, Jump, JumpKind
from engine.power_ups import place_power_ups
from engine.problems import BoardError, Problem
from engine.rules import Rules

MAX_EXPECTED_ROLLS = 500
_LAST_STRETCH = 10
_SNAKES_IN_LAST_STRETCH = 3


def check_board(board: Board, rules: Rules | None = None) -> None:
    """Raise `BoardError`, with every error, unless the board can be played by these rules."""
    rules = rules or Rules()
    # Paths mean nothing on a board whose shape is broken.
    if problems := list(shape_errors(board, rules)) or list(_path_errors(board, rules)):
        raise BoardError(problems)


def board_warnings(board: Board) -> tuple[Problem, ...]:
    """Oddities that do not stop play, judged with one d6 and the bounce finish."""
    rules = Rules()
    if problems := list(shape_errors(board, rules)):
        raise BoardError(problems)
    warnings = []
    if missed := set(range(1, board.size + 1)) - paths.landed_on(board, rules):
        warnings.append(Problem("No move can ever land on: {squares}.", squares=_runs(missed)))
    late = [j.start for j in board.jumps_of(JumpKind.SNAKE) if j.start > board.size - _LAST_STRETCH]
    if len(late) > _SNAKES_IN_LAST_STRETCH:
        warnings.append(
            Problem(
                "More than three snakes wait in the last ten squares: {squares}.",
                squares=_runs(late),
            )
        )
    return tuple(warnings)


def shape_errors(board: Board, rules: Rules) -> Iterator[Problem]:
    if not MIN_SIZE <= board.size <= MAX_SIZE:
        yield Problem(
            "A board has {least} to {most} squares, not {size}.",
            least=MIN_SIZE,
            most=MAX_SIZE,
            size=board.size,
        )
    elif rules.dice.highest > board.size:
        yield Problem(
            "{dice} can roll {highest}, which is more than the board's {size} squares.",
            dice=str(rules.dice),
            highest=rules.dice.highest,
            size=board.size,
        )
    for jump in dict.fromkeys(board.jumps):
        yield from _jump_errors(jump, board.size)
    for square, group in groupby(board.jumps, key=lambda jump: jump.start):
        if len(jumps := list(group)) > 1:
            yield Problem(
                "Square {square} starts more than one jump: {jumps}.",
                jumps,
                square=square,
                jumps=", ".join(f"{jump.start}→{jump.end}" for jump in jumps),
            )
    for loop in _loops(board):
        squares = "→".join(str(jump.start) for jump in (*loop, loop[0]))
        yield Problem("The jumps {squares} form a loop.", loop, squares=squares)


def _jump_errors(jump: Jump, size: int) -> Iterator[Problem]:
    name, step = f"{jump.start}→{jump.end}", jump.end - jump.start
    if not (1 <= jump.start <= size and 1 <= jump.end <= size):
        yield Problem(
            "The jump {jump} has a square off the board (1 to {size}).",
            [jump],
            jump=name,
            size=size,
        )
    if jump.start == size:
        yield Problem("The jump {jump} starts on the last square.", [jump], jump=name)
    if step == 0:
        yield Problem("The jump {jump} leads to its own square.", [jump], jump=name)
    elif jump.kind == JumpKind.SNAKE and step > 0:
        yield Problem("The snake {jump} goes up. Snakes go down.", [jump], jump=name)
    elif jump.kind == JumpKind.LADDER and step < 0:
        yield Problem("The ladder {jump} goes down. Ladders go up.", [jump], jump=name)
    elif jump.kind == JumpKind.CROCODILE and step != CROCODILE_STEP:
        yield Problem("The crocodile {jump} must go back two squares.", [jump], jump=name)
    elif jump.kind == JumpKind.TRAMPOLINE and step != TRAMPOLINE_STEP:
        yield Problem("The trampoline {jump} must go forward three squares.", [jump], jump=name)


def _loops(board: Board) -> Iterator[list[Jump]]:
    onward = {jump.start: jump for jump in board.jumps if jump.start != jump.end}
    for square in list(onward):
        trail = []
        while square in onward:
            trail.append(onward.pop(square))
            square = trail[-1].end
        if square in (starts := [jump.start for jump in trail]):
            yield trail[starts.index(square) :]


def _path_errors(board: Board, rules: Rules) -> Iterator[Problem]:
    setting = {"dice": str(rules.dice), "finish": rules.finish.value}
    dead = paths.dead_ends(board, rules)
    if 0 in dead:
        yield Problem("The end cannot be reached with {dice} and the {finish} finish.", **setting)
        return
    if dead and rules.power_ups:
        dead &= paths.reach_with_power_ups(board, rules, place_power_ups(board))
    elif dead:
        dead &= paths.quickest_ways(board, rules).keys()
    if dead:
        yield Problem(
            "With {dice} and the {finish} finish, the end cannot be reached from: {squares}.",
            squares=_runs(dead),
            **setting,
        )
    elif expected_rolls(board, rules) > MAX_EXPECTED_ROLLS:
        yield Problem(
            "With {dice} and the {finish} finish, a player would need over {most} rolls on "
            "average.",
            most=MAX_EXPECTED_ROLLS,
            **setting,
        )


def _runs(squares: Iterable[int]) -> str:
    """Write 4, 5, 6, 9 as "4–6, 9"."""
    groups = groupby(enumerate(sorted(squares)), key=lambda pair: pair[1] - pair[0])
    runs = [[square for _, square in group] for _, group in groups]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
