"""The workers' jobs for `/boards`. A worker imports this, so it must not import the database."""

from dataclasses import replace
from typing import NamedTuple

from bot import picture
from bot.boardfile import read_file, write_board
from engine import Board, Figures, Rules, analyse, board_warnings, new_game
from engine.analysis.best_play import BestPlay
from engine.problems import Problem
from engine.run import race_rules


class Preview(NamedTuple):
    board: Board
    rules: Rules
    figures: Figures
    warnings: tuple[Problem, ...]
    picture: bytes
    par: float
    file: bytes
    ignored: tuple[str, ...] = ()


def preview(board: Board, rules: Rules) -> Preview:
    drawn = picture.draw(new_game(board, rules))
    return Preview(
        board,
        rules,
        analyse(board, rules),
        board_warnings(board),
        drawn,
        BestPlay(board, race_rules(rules)).par,
        write_board(board),
    )


def preview_file(source: bytes, name: str) -> Preview:
    board, ignored = read_file(source)
    return preview(replace(board, name=name), Rules())._replace(ignored=ignored)
