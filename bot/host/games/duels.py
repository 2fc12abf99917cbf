"""Judges a finished duel from its stored moves: each player's skill, and what decided it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import Player, events
from engine.analysis.best_play import skill
from engine.analysis.duel import Duel, Turn, can_be_solved
from engine.analysis.lessons import Lesson, lesson
from storage.codec import decode_events
from storage.model.match import Match
from storage.model.seats import TurningPoint

# The seconds for which the `hard` computer waits for a duel to be solved.
HARD_WAITS = 5
MISTAKES_SHOWN = 3
# A pick that gave away less chance than this is not worth a lesson.
_LEAST_MISTAKE = 0.01


def is_duel(match: Match) -> bool:
    """Whether it has exact odds and a review or, for a lobby, would have if it started now."""
    players = sum(seat.played for seat in match.seats.all) or len(match.seated)
    return players <= 2 and can_be_solved(match.game.board, match.game.rules)


@dataclass(frozen=True)
class DuelReview:
    match: Match
    duel: Duel
    turns: list[Turn]

    @classmethod
    def of(cls, match: Match, duel: Duel, moves: Sequence[bytes]) -> "DuelReview":
        happened = [event for move in moves for event in decode_events(move)]
        # From the events, because the game no longer lists a player who left it.
        tokens = {e.player: e.token for e in happened if isinstance(e, events.PlayerJoined)}
        order = next(e.order for e in happened if isinstance(e, events.GameStarted))
        players = tuple(Player(seat, tokens[seat]) for seat in order)
        start = replace(match.game, players=players, winner=None, end_cause=None)
        return cls(match, duel, duel.review(start, happened))

    def picks_of(self, seat: int) -> list[Turn]:
        """Without those that the bot made while the player was late."""
        late = self.match.seats[seat].late_turns
        return [turn for turn in self.turns if turn.mover == seat and turn.number not in late]

    def skill_of(self, seat: int) -> float | None:
        picks = self.picks_of(seat)
        return skill(sum(turn.given_away for turn in picks), sum(turn.stake for turn in picks))

    def given_away_by(self, seat: int) -> float:
        return sum(turn.given_away for turn in self.turns if turn.mover == seat)

    def luck_of(self, seat: int) -> float:
        """From the first card on, which already showed the odds with the first three throws."""
        return sum(turn.luck if turn.mover == seat else -turn.luck for turn in self.turns[1:])

    def mistakes_of(self, seat: int) -> list[Turn]:
        """The costliest, in the order in which they were made."""
        mistakes = [turn for turn in self.picks_of(seat) if turn.given_away >= _LEAST_MISTAKE]
        costliest = sorted(mistakes, key=lambda turn: -turn.given_away)[:MISTAKES_SHOWN]
        return sorted(costliest, key=lambda turn: turn.number)

    def lesson_of(self, turn: Turn) -> Lesson:
        return lesson(turn.game, turn.kept, turn.best, self.duel)

    def turning_point(self) -> TurningPoint | None:
        """The one pick, or the one new throw, that did most for the winner."""
        winner = self.match.winner
        if not self.turns or self.turns[-1].kept.end < self.match.game.board.size:
            return None
        points = [
            TurningPoint(int(t.mover), t.number, t.kept.faces, False, t.offered, t.taken)
            for t in self.turns
        ]
        points += [
            TurningPoint(int(t.mover), t.number, t.game.throws[-1], True, t.before, t.offered)
            for t in self.turns[1:]
        ]
        return max(points, key=lambda p: (p.after - p.before) * (1 if p.seat == winner else -1))


def with_verdict(match: Match, duel: Duel, moves: Sequence[bytes]) -> Match:
    """The match with what its last card says of the duel."""
    review, seats = DuelReview.of(match, duel, moves), match.seats
    for number, seat in enumerate(match.seats.all):
        seats = seats.with_seat(number, replace(seat, skill=review.skill_of(number)))
    story = replace(match.story, turning_point=review.turning_point())
    return replace(match, seats=seats, story=story)
