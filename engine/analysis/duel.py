"""A duel with `pool`, solved: the chance to win from every position, if both players pick best.

A position is the mover's square, the rival's square, and the two throws that were left lying.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import events
from engine.analysis.best_play import ALIKE
from engine.analysis.chain import Matrix
from engine.analysis.pool_values import ends_of, kinds_of
from engine.board import Board
from engine.commands import Roll
from engine.dice import Faces, Throws
from engine.events import Event, PlayerId
from engine.game import Game, Pick, pick_of
from engine.house_rules import house_rules
from engine.phases import Phase
from engine.rules import Rules

MOST_POSITIONS = 1_100_000
_SETTLED = 1e-10
_MOST_SWEEPS = 300
_LEAP_EVERY = 10
_EXTRA_AT_THE_END = 6

_Squares = NDArray[np.intp]


@lru_cache(maxsize=128)
def can_be_solved(board: Board, rules: Rules) -> bool:
    """Whether `pool` is the only house rule, and the table is small enough."""
    totals = len(kinds_of(rules.dice))
    positions = (board.size + 1) ** 2 * totals * (totals + 1) // 2
    return [piece.switch for piece in house_rules(rules)] == [
        "pool"
    ] and positions <= MOST_POSITIONS


def solve(board: Board, rules: Rules) -> "Duel | None":
    """None if it cannot be solved, as on a board where games hardly ever end."""
    if not can_be_solved(board, rules):
        return None
    duel = Duel(board, rules)
    return duel if duel.is_settled else None


class Turn(NamedTuple):
    """One pick, judged. `game` is the position in which it was made.

    The figures are the mover's chance to win: `before` the new throw came, with it (`offered`),
    and after the pick (`taken`).
    """

    game: Game
    kept: Pick
    best: Pick
    before: float
    offered: float
    taken: float
    stake: float

    @property
    def mover(self) -> PlayerId:
        return self.game.current.id

    @property
    def number(self) -> int:
        """Among the mover's own turns, from 1."""
        return self.game.current.turns + 1

    @property
    def luck(self) -> float:
        return self.offered - self.before

    @property
    def given_away(self) -> float:
        return lost if (lost := self.offered - self.taken) > ALIKE else 0


class Duel:
    """Throws with the same total are of one kind. `ends[square, kind]` is where one leads, and
    `chances[mover, rival, pairs[kind, kind]]` is the mover's chance before the new throw."""

    def __init__(self, board: Board, rules: Rules) -> None:
        kinds = kinds_of(rules.dice)
        self.kind_of = {sum(faces): kind for kind, (faces, _) in enumerate(kinds)}
        self.throw_chances = np.array([chance for _, chance in kinds])
        self.ends = ends_of(board, rules)
        self.pairs = np.zeros((len(kinds), len(kinds)), np.intp)
        pairs = list(combinations_with_replacement(range(len(kinds)), 2))
        for number, (one, other) in enumerate(pairs):
            self.pairs[one, other] = self.pairs[other, one] = number

        # For each three throws that can lie out: its three picks, and the pairs that lead to it.
        triples = list(combinations_with_replacement(range(len(kinds)), 3))
        self._picks = np.zeros((3, len(triples)), np.intp)
        self._dealt = np.zeros((len(triples), len(pairs)))
        for number, triple in enumerate(triples):
            for place, kind in enumerate(triple):
                others = self.pairs[triple[:place] + triple[place + 1 :]]
                self._picks[place, number] = kind * len(pairs) + others
                self._dealt[number, others] = self.throw_chances[kind]

        self.chances = np.full((board.size + 1, board.size + 1, len(pairs)), 0.5)
        self.chances[:, board.size] = 0  # The rival has finished.
        self.is_settled = self._settle()

    @property
    def nbytes(self) -> int:
        return self.chances.nbytes + self._dealt.nbytes

    @property
    def first_seat(self) -> float:
        return float(self.throw_chances @ self.chances[0, 0][self.pairs] @ self.throw_chances)

    def chance(self, mover: int, rival: int, lying: Throws) -> float:
        """The mover's, before the new throw. At the start no throws are lying."""
        if not lying:
            return self.first_seat
        first, second = (self.kind_of[sum(faces)] for faces in lying)
        return float(self.chances[mover, rival, self.pairs[first, second]])

    def worth(self, game: Game, pick: Pick) -> float:
        return 1 - self.chance(game.players[1 - game.turn].square, pick.end, pick.left)

    def best(self, game: Game) -> Pick:
        return _best_of({pick: self.worth(game, pick) for pick in game.picks})

    def odds(self, game: Game) -> dict[PlayerId, float]:
        """Each player's chance, with the three throws that are out."""
        if game.winner is not None or not game.throws:
            return {player.id: float(player.id == game.winner) for player in game.players}
        square, rival = game.current.square, game.players[1 - game.turn]
        # From the tables and not from `game.picks`, because this is worked out for every move.
        worth = max(
            1 - self.chance(rival.square, self._end(square, faces), _without(game.throws, keep))
            for keep, faces in enumerate(game.throws)
        )
        return {game.current.id: worth, rival.id: 1 - worth}

    def review(self, start: Game, happened: Iterable[Event]) -> list[Turn]:
        """Judges each pick among the events of a game. `start` has its two players on square 0."""
        game, turns = replace(start, phase=Phase.PLAYING, turn=0), list[Turn]()
        for taken, left in _throws_in(happened):
            lying = turns[-1].kept.left if turns else ()
            game = replace(game, throws=_in_order(lying, (taken, *left)), rolls=len(turns))
            mover, rival = game.current, game.players[1 - game.turn]
            kept = pick_of(game, Roll(mover.id, keep=game.throws.index(taken)))
            worths = {pick: self.worth(game, pick) for pick in game.picks}
            before, offered = self.chance(mover.square, rival.square, lying), max(worths.values())
            figures = before, offered, self.worth(game, kept), offered - fmean(worths.values())
            turns.append(Turn(game, kept, _best_of(worths), *figures))
            moved = replace(mover, square=kept.end, turns=mover.turns + 1)
            players = (rival, moved) if game.turn else (moved, rival)
            game = replace(game, players=players, turn=1 - game.turn)
        return turns

    def _end(self, square: int, faces: Faces) -> int:
        return int(self.ends[square, self.kind_of[sum(faces)]])

    def _settle(self) -> bool:
        """Sweeps the table until it stops changing. Only a move backwards calls for a second."""
        last_change = np.inf
        for sweep in range(1, _MOST_SWEEPS):
            before = self.chances.copy()
            self._sweep()
            step = self.chances - before
            if np.abs(step).max() <= _SETTLED:
                return True
            # Each change is about the same fraction of the one before, so add up that series.
            change = np.abs(step).sum()
            if sweep % _LEAP_EVERY == 0 and change < last_change:
                self.chances += step * change / (last_change - change)
            last_change = change
        return False

    def _sweep(self) -> None:
        """From the end of the board to its start, by the square of the player who is behind."""
        size, kinds = self.ends.shape
        squares = list(reversed(range(size)))
        # Both players can wait for many turns within one throw of the end, so those positions
        # settle most slowly. Each sweep goes over them several times.
        for behind in squares[:kinds] * _EXTRA_AT_THE_END + squares:
            ahead = np.arange(behind, size)
            same = np.full_like(ahead, behind)
            self.chances[behind, behind:size] = self._look_one_move_ahead(same, ahead)
            self.chances[behind:size, behind] = self._look_one_move_ahead(ahead, same)

    def _look_one_move_ahead(self, movers: _Squares, rivals: _Squares) -> Matrix:
        theirs = self.chances[rivals[:, None], self.ends[movers]].reshape(len(movers), -1)
        least: Matrix = theirs[:, self._picks].min(axis=1)
        return 1 - least @ self._dealt


def _best_of(worths: dict[Pick, float]) -> Pick:
    """Of picks that are worth the same, the one that ends furthest."""
    return max(worths, key=lambda pick: (round(worths[pick], 9), pick.end))


def _without(throws: Throws, keep: int) -> Throws:
    return throws[:keep] + throws[keep + 1 :]


def _in_order(lying: Throws, throws: Throws) -> Throws:
    """As a game holds them: those that were left, and then the new one."""
    new = list(throws)
    for faces in lying:
        new.remove(faces)
    return (*lying, *new)


def _throws_in(happened: Iterable[Event]) -> Iterator[tuple[Faces, Throws]]:
    """For each pick, the throw that was taken and those that were left."""
    taken: Faces = ()
    for event in happened:
        if isinstance(event, events.DiceRolled):
            taken = event.faces
        elif isinstance(event, events.ThrowsLeft):
            yield taken, event.throws
