"""Games set up at a given position."""

from dataclasses import replace

from engine import Board, Dice, Join, Roll, Rules, ScriptedRoller, Start, new_game, preset

IN_ORDER = ScriptedRoller([])


def lobby(players=2, board=None, **rules):
    rules["dice"] = Dice.parse(rules.get("dice", "d6"))
    game = new_game(preset(board) if isinstance(board, str) else board or Board(), Rules(**rules))
    for player in range(players):
        game = game.play(Join(player), IN_ORDER).game
    return game


def position(*squares, board=None, held=(), marked=None, **rules):
    """Player 0 is on turn, and holds `held`."""
    squares = (*squares, 0, 0)[: max(2, len(squares))]
    game = lobby(len(squares), board, **rules).play(Start(), IN_ORDER).game
    players = [replace(p, square=square) for p, square in zip(game.players, squares, strict=True)]
    players[0] = replace(players[0], held=held)
    return replace(game, players=tuple(players), power_ups=tuple((marked or {}).items()))


def roll(game, *faces, double=False):
    return game.play(Roll(game.current.id, double), ScriptedRoller([faces] * (game.rolls + 1)))
