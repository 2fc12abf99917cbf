"""A run is one member's go in a race: a game of one seat, kept as the turns played so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.commands import Roll
from engine.dice import Faces, Throws
from engine.events import DiceRolled, EndCause, Event
from engine.game import Game, Player, show_throws, try_move
from engine.phases import Phase
from engine.rollers import Roller
from engine.rules import Rules

RUNNER = 0
MAX_TURNS = 200
MAX_PAR = 40
# The work of valuing a pool grows with the cube of the dice's highest total.
_HIGHEST_THROW = 20


class Turn(NamedTuple):
    throws: Throws
    keep: int
    end: int


def race_rules(usual: Rules) -> Rules:
    return Rules(dice=usual.dice, finish=usual.finish, pool=True)


def is_for_a_race(rules: Rules) -> bool:
    """Races were first played with `choice`, and those that are stored stay as they were."""
    pool = race_rules(rules)
    if rules == pool:
        return rules.dice.highest <= _HIGHEST_THROW
    return rules == replace(pool, pool=False, choice=True)


def game_after(lobby: Game, turns: Sequence[Turn], throws: Throws = ()) -> Game:
    """The run as a `Game`, after these turns.

    `lobby` is an empty game on the race's board, and `throws` are those now on offer.
    """
    return game_at(lobby, len(turns), turns[-1].end if turns else 0, throws)


def game_at(lobby: Game, played: int, square: int, throws: Throws) -> Game:
    """The same, where only the number of turns played and the square are known."""
    won = square == lobby.board.size
    over = won or played >= MAX_TURNS
    return replace(
        lobby,
        phase=Phase.FINISHED if over else Phase.PLAYING,
        players=(Player(RUNNER, 0, square, (), played),),
        rolls=played,
        step=played + 1,
        winner=RUNNER if won else None,
        end_cause=EndCause.TOO_LONG if over and not won else None,
        throws=() if over else throws,
    )


def first_throws(lobby: Game, roller: Roller) -> Throws:
    return show_throws(game_after(lobby, ()), roller).throws


def play_turn(game: Game, keep: int, roller: Roller) -> tuple[Turn, Throws]:
    """The turn as played, and the next turn's throws. There are none once the run is over."""
    after = game.play(Roll(RUNNER, keep=keep), roller).game
    turn = Turn(game.throws, keep, after.current.square)
    return turn, after.throws if after.rolls < MAX_TURNS else ()


def last_move(lobby: Game, turns: Sequence[Turn], runner: int = RUNNER) -> tuple[Event, ...]:
    if not turns:
        return ()
    before, faces = game_after(lobby, turns[:-1]), turns[-1].throws[turns[-1].keep]
    before = replace(before, players=(replace(before.current, id=runner),))
    return move_from(before, faces)


def move_from(game: Game, faces: Faces) -> tuple[Event, ...]:
    return DiceRolled(game.current.id, faces), *try_move(game, faces, False).events


def side_by_side(lobby: Game, squares: Sequence[int]) -> Game:
    """A game for the picture only, with up to six runners on `squares`, best first."""
    players = tuple(Player(n, n, square) for n, square in enumerate(squares))
    winner = 0 if squares and squares[0] == lobby.board.size else None
    return replace(lobby, phase=Phase.FINISHED, players=players, winner=winner)
