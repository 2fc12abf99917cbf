"""All that is worked out once for a board and its rules, so that each move is quick."""

from engine.analysis.best_play import BestPlay
from engine.analysis.odds import Odds, has_exact_odds
from engine.board import Board
from engine.house_rules import offer_of
from engine.rules import Rules


def needs_preparing(rules: Rules) -> bool:
    return has_exact_odds(rules) or offer_of(rules) is not None


class Prepared:
    def __init__(self, board: Board, rules: Rules) -> None:
        self.odds = Odds(board, rules) if has_exact_odds(rules) else None
        self.best_play = BestPlay(board, rules) if offer_of(rules) else None

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.odds, self.best_play) if part)
