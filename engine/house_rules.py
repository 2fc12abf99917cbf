"""The optional rules. Each is one piece, which names its switch in `Rules`."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from engine import events
from engine.board import Jump, JumpKind
from engine.commands import Roll
from engine.dice import Dice, Faces, throws
from engine.events import PlayerId
from engine.move import HouseRule, Move
from engine.offers import Choice, Offer, Pool
from engine.power_ups import MAX_HELD, PowerUp
from engine.rules import Rules


class Bonus(HouseRule, switch="bonus", exact_odds=True):
    def tells_apart(self, dice: Dice, faces: Faces) -> bool:
        return len(set(faces)) == 1

    def finished(self, move: Move) -> None:
        dice = move.rules.dice
        if dice.count == 1:
            earned = move.faces == (dice.sides,)
        else:
            earned = move.faces.count(move.faces[0]) == dice.count
        if earned:
            move.again = True
            move.events.append(events.BonusEarned(move.player))


class SixToStart(HouseRule, switch="six_to_start", exact_odds=True):
    def tells_apart(self, dice: Dice, faces: Faces) -> bool:
        return dice.sides in faces

    def steps(self, move: Move, steps: int) -> int:
        if move.square == 0 and move.rules.dice.sides not in move.faces:
            move.events.append(events.StartMissed(move.player))
            return 0
        return steps


class Bump(HouseRule, switch="bump", exact_odds=False):
    def tells_apart(self, dice: Dice, faces: Faces) -> None:
        return None

    def landed(self, move: Move) -> None:
        move.events += (
            events.PlayerBumped(other, square, 0)
            for other, square in move.others.items()
            if square == move.square
        )


class PowerUps(HouseRule, switch="power_ups", exact_odds=False):
    def tells_apart(self, dice: Dice, faces: Faces) -> None:
        return None

    def extra_rolls(self, player: PlayerId, held: tuple[PowerUp, ...]) -> tuple[Roll, ...]:
        return (Roll(player, double=True),) if PowerUp.DOUBLE in held else ()

    def steps(self, move: Move, steps: int) -> int:
        if not (move.double and steps):
            return steps
        if move.square + 2 * steps > move.board.size:
            move.events.append(events.DoubleKept(move.player))
            return steps
        move.spend(PowerUp.DOUBLE)
        move.events.append(events.DoubleSpent(move.player))
        return 2 * steps

    def may_stop(self, move: Move) -> tuple[JumpKind, ...]:
        return (JumpKind.SNAKE,) if PowerUp.SHIELD in move.held else ()

    def stops(self, move: Move, jump: Jump) -> bool:
        if jump.kind != JumpKind.SNAKE or PowerUp.SHIELD not in move.held:
            return False
        move.spend(PowerUp.SHIELD)
        move.events.append(events.ShieldSpent(move.player))
        return True

    def landed(self, move: Move) -> None:
        power_up = dict(move.power_ups).get(move.square)
        if power_up and len(move.held) < MAX_HELD:
            move.held = tuple(sorted((*move.held, power_up)))
            move.events.append(events.PowerUpCollected(move.player, power_up))


# In the order in which they act: a missed start must come before a Double is spent.
HOUSE_RULES = {
    piece.switch: piece for piece in (Bonus(), SixToStart(), Bump(), PowerUps(), Choice(), Pool())
}


@lru_cache(maxsize=256)
def house_rules(rules: Rules) -> tuple[HouseRule, ...]:
    """The pieces that are in force. `pool` replaces `choice` where both are on."""
    rules = replace(rules, choice=False) if rules.pool else rules
    return tuple(piece for name, piece in HOUSE_RULES.items() if getattr(rules, name))


def offer_of(rules: Rules) -> Offer | None:
    """The rule that lays throws out to pick from, if there is one."""
    return next((piece for piece in house_rules(rules) if isinstance(piece, Offer)), None)


def kind_of_throw(rules: Rules, faces: Faces) -> Hashable:
    """Equal for throws that these rules treat alike."""
    return sum(faces), *(piece.tells_apart(rules.dice, faces) for piece in house_rules(rules))


def rolls_for(rules: Rules, player: PlayerId, held: tuple[PowerUp, ...]) -> tuple[Roll, ...]:
    extra = [roll for piece in house_rules(rules) for roll in piece.extra_rolls(player, held)]
    return (Roll(player), *extra)


def distinct_throws(rules: Rules, dice: Dice) -> tuple[tuple[Faces, float], ...]:
    """The possible throws and their chances. Throws that the rules treat alike count as one.

    Without that merging, every added die would multiply the work of analysing a board.
    """
    return throws(dice, *(piece.tells_apart for piece in house_rules(rules)))
