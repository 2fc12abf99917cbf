"""Says why one pick was better than another, in terms that a player can see on the board.

A jump's share of what a pick lost is how much more often one pick leads to it than the other, times
what it is worth when it is taken. The reason is whatever has half of the loss or more. Where the
loss has many small causes, the largest is named if it has a quarter.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations, permutations

from engine import events
from engine.analysis.best_play import Values
from engine.analysis.duel import Duel
from engine.analysis.futures import Futures
from engine.board import Jump
from engine.dice import Faces, Throws
from engine.game import Game, Pick, try_move

_MAIN_SHARE = 0.5
_LARGE_SHARE = 0.25
_CLEAR_GAP = 0.1  # Two chances that are closer than this teach nothing.
_CLEAR_GAP_TO_FINISH = 0.2  # A smaller one comes from merely being further on.
_SURE = 0.95
_JUMPS_WEIGHED = 4
_FINISH_IN_SIGHT = 3  # In moves.


class Point(StrEnum):
    """What made the difference. These names are stored."""

    WIN = "win"  # The better pick wins, at once or with the throws in `then`.
    LADDER = "ladder"  # It reaches `jump`, which goes up, at once or with those throws.
    SNAKE = "snake"  # The pick that was made hit `jump`, which goes down.
    GIFT = "gift"  # It left the rival the throw in `then`, which reaches `jump` or else wins.
    LADDER_CHANCE = "ladder chance"  # The picks differ in the chance of a jump that goes up.
    SNAKE_CHANCE = "snake chance"  # Or of one that goes down.
    FINISH_CHANCE = "finish chance"  # Or of finishing `within` some more moves.
    FURTHER = "further"
    BETTER_THROWS = "better throws"  # The throws that the better pick leaves are worth more.
    BETTER_PLACE = "better place"
    # Only in reviews that an earlier release stored.
    LADDER_AHEAD = "ladder ahead"  # The better pick stops within one throw of `jump`.
    SNAKE_AHEAD = "snake ahead"  # The pick that was made stopped within one throw of it.


@dataclass(frozen=True, slots=True)
class Lesson:
    """`passed` says that the pick that was made went past the start of `jump`.

    `chances` are those of taking `jump` or `other`, after the pick that was made and after the
    better one. With `theirs`, the lesson is about what happens to the rival.
    """

    point: Point
    jump: Jump | None = None
    then: Throws = ()
    passed: bool = False
    other: Jump | None = None
    chances: tuple[float, ...] = ()
    theirs: bool = False
    within: int = 0


def marks(game: Game, pick: Pick) -> tuple[str, ...]:
    """The names of the events that set a pick apart: its last jump or bounce, a Shield, a bump."""
    happened = try_move(game, pick.faces, pick.roll.double).events
    hops = [e for e in happened if isinstance(e, events.Hop) and e.player == pick.roll.player]
    also = [e for e in happened if isinstance(e, events.ShieldSpent | events.PlayerBumped)]
    return tuple(dict.fromkeys(type(event).__name__ for event in (*hops[1:][-1:], *also)))


def lesson(game: Game, kept: Pick, best: Pick, values: Values | Duel) -> Lesson:
    """The main cause of the difference between two picks, in its plainest form."""
    if best.end == game.board.size:
        return Lesson(Point.WIN)
    futures = Futures(game, (kept, best), values)
    lost = _worth(game, best, values) - _worth(game, kept, values)
    is_duel = isinstance(values, Duel)
    jumps = game.board.jumps
    if best.end <= kept.end:
        # A snake that the pick hit is not to blame, if the better pick ends no higher.
        # Nor is a ladder that the better pick took, if both end on the same square.
        picks = (kept, best) if best.end == kept.end else (kept,)
        landed = [_landing(game, game.current.square, pick.faces) for pick in picks]
        jumps = tuple(jump for jump in jumps if jump.start not in landed)
    found = _by_jumps(game, jumps, futures, _MAIN_SHARE * lost)
    found = found or _by_finish(game, futures, _MAIN_SHARE * lost)
    if not found and best.end - kept.end < game.rules.dice.highest / 2:
        found = _by_jumps(game, jumps, futures, _LARGE_SHARE * lost)
    if found:
        # What happens at once comes first, as later chances often follow from it.
        certain = (_for_certain(game, kept, best, each, alone=not is_duel) for each in found)
        return next(filter(None, certain), found[0])
    by_throws = _worth(game, best, values) - _worth(game, best._replace(left=kept.left), values)
    if by_throws > _MAIN_SHARE * lost:
        return Lesson(Point.BETTER_THROWS, theirs=is_duel)
    return Lesson(Point.FURTHER if best.end > kept.end else Point.BETTER_PLACE)


def _worth(game: Game, pick: Pick, values: Values | Duel) -> float:
    return values.worth(game, pick) if isinstance(values, Duel) else -values.after(pick)


def _by_jumps(game: Game, among: tuple[Jump, ...], futures: Futures, least: float) -> list[Lesson]:
    """Jumps with a share of at least this, largest first. Then pairs that go the same way."""
    found: list[tuple[bool, float, Lesson]] = []
    for side, gains in enumerate(futures.gains):
        # What the rival gains is lost to the player who picks.
        shares = (gains[:, 1] - gains[:, 0]) * (-1 if side else 1)
        for point, goes in ((Point.LADDER_CHANCE, _lifts), (Point.SNAKE_CHANCE, _drops)):
            jumps = [j for j in among if shares[j.start] > 0 and goes(game, j)]
            jumps = sorted(sorted(jumps, key=lambda j: -shares[j.start])[:_JUMPS_WEIGHED])
            is_welcome = (point is Point.LADDER_CHANCE) == (side == 0)
            for named in (*combinations(jumps, 1), *combinations(jumps, 2)):
                squares = [jump.start for jump in named]
                if (share := shares[squares].sum()) < least:
                    continue
                chances = futures.chances(side, squares)
                if _gap(chances, is_welcome) >= _CLEAR_GAP:
                    other = named[1] if len(named) > 1 else None
                    told = Lesson(point, named[0], other=other, chances=chances, theirs=side > 0)
                    found.append((other is None, share, told))
    return [told for _, _, told in sorted(found, key=lambda each: each[:2], reverse=True)]


def _by_finish(game: Game, futures: Futures, least: float) -> list[Lesson]:
    """Near the end: the number of moves for which the chances to finish differ most."""
    found = [
        Lesson(
            Point.FINISH_CHANCE,
            chances=futures.chances(side, [game.board.size], within),
            theirs=side > 0,
            within=within,
        )
        for within in range(1, _FINISH_IN_SIGHT + 1)
        for side in range(futures.sides)
    ]
    gaps = [_gap(each.chances, not each.theirs) for each in found]
    # For a player alone, the gaps add up to the moves that the better pick saves in that time.
    if sum(gaps) < least or max(gaps) < _CLEAR_GAP_TO_FINISH:
        return []
    return [found[gaps.index(max(gaps))]]


def _gap(chances: tuple[float, ...], is_welcome: bool) -> float:
    """How much the better pick improves a chance."""
    after_kept, after_best = chances
    return after_best - after_kept if is_welcome else after_kept - after_best


def _for_certain(game: Game, kept: Pick, best: Pick, found: Lesson, alone: bool) -> Lesson | None:
    """The same lesson told by the throws that lay out, where they are enough to show it."""
    if found.other or max(found.chances) < _SURE:
        return None
    start, jump = game.current.square, found.jump
    if found.point is Point.SNAKE_CHANCE:
        hit = _reaches(game, start, [kept.faces], jump) and not found.theirs
        both = jump in [*game.board.chain(_landing(game, start, best.faces))]
        return replace(found, point=Point.SNAKE) if hit and not both else None
    if found.theirs:
        rival = game.players[1 - game.turn].square
        is_gift = _reaches(game, rival, [best.faces], jump) and found.within <= 1
        return replace(found, point=Point.GIFT, then=(best.faces,)) if is_gift else None
    # In a duel the rival picks next, so the throws that are left cannot be counted on.
    for count in range(len(best.left) + 1 if alone else 1):
        for then in permutations(best.left, count):
            if _reaches(game, start, [best.faces, *then], jump):
                passed = bool(jump and start < jump.start < kept.end)
                point = Point.LADDER if jump else Point.WIN
                return replace(found, point=point, then=then, passed=passed)
    return None


def _reaches(game: Game, square: int, throws: list[Faces], jump: Jump | None) -> bool:
    """Whether the last of these throws lands on the jump. With no jump, whether it finishes."""
    *earlier, last = throws
    for faces in earlier:
        square = _end(game, square, faces)
        if square == game.board.size:
            return False
    if jump:
        return _landing(game, square, last) == jump.start
    return _end(game, square, last) == game.board.size


def _lifts(game: Game, jump: Jump) -> bool:
    """Whether it goes up, and no jump that follows takes that back."""
    return min(jump.end, game.board.chain_end(jump.start)) > jump.start


def _drops(game: Game, jump: Jump) -> bool:
    """Whether it goes down, and no jump that follows makes up for that."""
    return max(jump.end, game.board.chain_end(jump.start)) < jump.start


def _end(game: Game, square: int, faces: Faces) -> int:
    return try_move(_standing_on(game, square), faces, False, trial=True).square


def _landing(game: Game, square: int, faces: Faces) -> int:
    """Where this throw stops, before any jump."""
    happened = try_move(_standing_on(game, square), faces, False, trial=True).events
    walks = [e for e in happened if isinstance(e, events.PlayerMoved | events.Bounced)]
    return walks[-1].end if walks else square


def _standing_on(game: Game, square: int) -> Game:
    return replace(game, players=(replace(game.current, square=square),), turn=0)
