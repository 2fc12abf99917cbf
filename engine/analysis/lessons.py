"""Says why one pick was better than another, in terms that a player can see on the board."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import permutations

from engine import events
from engine.analysis.best_play import ALIKE, Values
from engine.analysis.duel import Duel
from engine.board import Jump
from engine.dice import Faces, Throws, throws
from engine.game import Game, Pick, try_move


class Point(StrEnum):
    """What made the difference. These names are stored."""

    WIN = "win"  # The better pick wins, at once or with the throws in `then`.
    LADDER = "ladder"  # It reaches `jump`, which goes up, at once or with those throws.
    SNAKE = "snake"  # The pick that was made hit `jump`, which goes down.
    LADDER_AHEAD = "ladder ahead"  # The better pick stops within one throw of such a jump.
    SNAKE_AHEAD = "snake ahead"  # The pick that was made stopped within one throw of one.
    FURTHER = "further"
    BETTER_THROWS = "better throws"  # From its square, the throws that it leaves are worth more.
    BETTER_PLACE = "better place"


@dataclass(frozen=True, slots=True)
class Lesson:
    """`passed` says that the pick that was made went past the start of `jump`."""

    point: Point
    jump: Jump | None = None
    then: Throws = ()
    passed: bool = False


def marks(game: Game, pick: Pick) -> tuple[str, ...]:
    """The names of the events that set a pick apart: its last jump or bounce, a Shield, a bump."""
    happened = try_move(game, pick.faces, pick.roll.double).events
    hops = [e for e in happened if isinstance(e, events.Hop) and e.player == pick.roll.player]
    also = [e for e in happened if isinstance(e, events.ShieldSpent | events.PlayerBumped)]
    return tuple(dict.fromkeys(type(event).__name__ for event in (*hops[1:][-1:], *also)))


def lesson(game: Game, kept: Pick, best: Pick, values: Values | Duel) -> Lesson:
    """The first reason that holds, from the plainest to the least plain."""
    start = game.current.square
    gain, kept_gain = _sure_gain(game, start, best), _sure_gain(game, start, kept)
    if gain and gain[0] > (kept_gain[0] if kept_gain else 0):
        found = gain[1]
        return replace(found, passed=bool(found.jump and start < found.jump.start < kept.end))
    hit, also_hit = (_jump_taken(game, start, pick.faces) for pick in (kept, best))
    if hit and _drops(game, hit) and not (also_hit and hit in game.board.chain(also_hit.start)):
        return Lesson(Point.SNAKE, hit)
    from_best, from_kept = _within_reach(game, best.end), _within_reach(game, kept.end)
    ladders = [jump for jump in from_best - from_kept if _lifts(game, jump) and jump.end > kept.end]
    if ladders:
        highest = max(ladders, key=lambda jump: (jump.end, jump.start))
        return Lesson(Point.LADDER_AHEAD, highest, passed=start < highest.start < kept.end)
    if best.end > kept.end + game.rules.dice.highest:
        return Lesson(Point.FURTHER)
    snakes = [jump for jump in from_kept - from_best if _drops(game, jump)]
    if len(snakes) > sum(_drops(game, jump) for jump in from_best - from_kept):
        return Lesson(Point.SNAKE_AHEAD, min(snakes, key=lambda jump: (jump.end, jump.start)))
    if best.end > kept.end:
        return Lesson(Point.FURTHER)
    if isinstance(values, Duel):
        return Lesson(Point.BETTER_PLACE)
    saved = values.after(best._replace(left=kept.left)) - values.after(best)
    return Lesson(Point.BETTER_THROWS if saved > ALIKE else Point.BETTER_PLACE)


def _sure_gain(game: Game, start: int, pick: Pick) -> tuple[float, Lesson] | None:
    """The best win or ladder that a pick reaches with the throws that are known, and its worth."""
    found: list[tuple[float, Lesson]] = []
    for count in range(len(pick.left) + 1):
        for then in permutations(pick.left, count):
            *earlier, last = (pick.faces, *then)
            square = start
            for faces in earlier:
                square = _end(game, square, faces)
            end, jump = _end(game, square, last), _jump_taken(game, square, last)
            # Each further throw takes a turn, in which an ordinary one would have moved on too.
            worth = end - count * game.rules.dice.highest / 2
            if jump and _lifts(game, jump):
                found.append((worth, Lesson(Point.LADDER, jump, then)))
            elif end == game.board.size:
                found.append((worth, Lesson(Point.WIN, then=then)))
            if end == game.board.size:
                return found[-1][0] + game.board.size, found[-1][1]
    return max(found, key=lambda each: each[0], default=None)


def _lifts(game: Game, jump: Jump) -> bool:
    """Whether it goes up, and no jump that follows takes that back."""
    return min(jump.end, game.board.chain_end(jump.start)) > jump.start


def _drops(game: Game, jump: Jump) -> bool:
    """Whether it goes down, and no jump that follows makes up for that."""
    return max(jump.end, game.board.chain_end(jump.start)) < jump.start


def _within_reach(game: Game, square: int) -> set[Jump]:
    jumps = (_jump_taken(game, square, faces) for faces, _ in throws(game.rules.dice))
    return set(filter(None, jumps))


def _end(game: Game, square: int, faces: Faces) -> int:
    return try_move(_standing_on(game, square), faces, False, trial=True).square


def _jump_taken(game: Game, square: int, faces: Faces) -> Jump | None:
    """The first jump that this throw would meet from this square."""
    happened = try_move(_standing_on(game, square), faces, False, trial=True).events
    walks = [e for e in happened if isinstance(e, events.PlayerMoved | events.Bounced)]
    return next(game.board.chain(walks[-1].end), None) if walks else None


def _standing_on(game: Game, square: int) -> Game:
    return replace(game, players=(replace(game.current, square=square),), turn=0)
