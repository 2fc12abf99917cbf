"""A board as a graph: where each roll leads, and which squares lead to which."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.board import Board
from engine.events import Hop
from engine.house_rules import distinct_throws, rolls_for
from engine.move import Move
from engine.movement import play_out
from engine.power_ups import PowerUp, PowerUpSquares
from engine.rules import Rules


class Exit(NamedTuple):
    total: int
    end: int
    chance: float
    again: bool


def _moves(
    board: Board,
    rules: Rules,
    square: int,
    held: tuple[PowerUp, ...] = (),
    power_ups: PowerUpSquares = (),
) -> Iterator[tuple[Move, float]]:
    for roll in rolls_for(rules, 0, held):
        for faces, chance in distinct_throws(rules, rules.dice_for(board.size - square)):
            move = Move(board, rules, faces, square, roll.player, held, roll.double, power_ups)
            move.trial = True
            yield play_out(move), chance


@lru_cache(maxsize=2)
def exits(board: Board, rules: Rules) -> tuple[tuple[Exit, ...], ...]:
    """For each square but the last, where a lone player with no power-up can go."""
    return tuple(
        tuple(
            Exit(sum(move.faces), move.square, chance, move.again)
            for move, chance in _moves(board, rules, square)
        )
        for square in range(board.size)
    )


def quickest_ways(board: Board, rules: Rules) -> dict[int, tuple[int, int]]:
    """For each square where a move can end, the last move of a quickest way there.

    That move is given as the square that it starts from, and the total rolled.
    """
    table = exits(board, rules)
    ways = {0: (0, 0)}
    queue = deque([0])
    while queue:
        square = queue.popleft()
        for way in table[square] if square < board.size else ():
            if way.end not in ways:
                ways[way.end] = (square, way.total)
                queue.append(way.end)
    return ways


def dead_ends(board: Board, rules: Rules) -> set[int]:
    """Squares from which no run of rolls reaches the end."""
    sources = defaultdict(set)
    for square, ways in enumerate(exits(board, rules)):
        for way in ways:
            sources[way.end].add(square)
    dead = set(range(board.size))
    frontier = [board.size]
    while frontier:
        alive = sources[frontier.pop()] & dead
        dead -= alive
        frontier += alive
    return dead


def reach_with_power_ups(board: Board, rules: Rules, power_ups: PowerUpSquares) -> set[int]:
    """Squares where a move can end, given what a player could be holding on the way."""
    frontier: list[tuple[int, tuple[PowerUp, ...]]] = [(0, ())]
    seen = set(frontier)
    while frontier:
        square, held = frontier.pop()
        states = {(m.square, m.held) for m, _ in _moves(board, rules, square, held, power_ups)}
        if rules.bump:
            states.add((0, held))
        frontier += (state for state in states - seen if state[0] < board.size)
        seen |= states
    return {square for square, _ in seen}


def landed_on(board: Board, rules: Rules) -> set[int]:
    """Every square that a move can land on, including those that it then jumps from.

    Chains are followed to their ends, as if nothing such as a Shield stopped them.
    """
    landed = {
        event.end
        for square in quickest_ways(board, rules)
        if square < board.size
        for move, _ in _moves(board, rules, square)
        for event in move.events
        if isinstance(event, Hop)
    }
    for square in list(landed):
        for jump in board.chain(square):
            if jump.end in landed:
                break
            landed.add(jump.end)
    return landed
