"""The optional rules. Each is one piece, named like its switch in `Rules`."""

from functools import lru_cache

from engine import events
from engine.board import Jump, JumpKind
from engine.move import HouseRule, Move
from engine.power_ups import MAX_HELD, PowerUp
from engine.rules import Rules


class Bonus(HouseRule):
    def finished(self, move: Move) -> None:
        dice = move.rules.dice
        if dice.count == 1:
            earned = move.faces == (dice.sides,)
        else:
            earned = move.faces.count(move.faces[0]) == dice.count
        if earned:
            move.again = True
            move.events.append(events.BonusEarned(move.player))


class SixToStart(HouseRule):
    def steps(self, move: Move, steps: int) -> int:
        if move.square == 0 and move.rules.dice.sides not in move.faces:
            move.events.append(events.StartMissed(move.player))
            return 0
        return steps


class Bump(HouseRule):
    def landed(self, move: Move) -> None:
        move.events += (
            events.PlayerBumped(other, square, 0)
            for other, square in move.others.items()
            if square == move.square
        )


class PowerUps(HouseRule):
    def steps(self, move: Move, steps: int) -> int:
        if not (move.double and steps):
            return steps
        if move.square + 2 * steps > move.board.size:
            move.events.append(events.DoubleKept(move.player))
            return steps
        move.spend(PowerUp.DOUBLE)
        move.events.append(events.DoubleSpent(move.player))
        return 2 * steps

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
HOUSE_RULES: dict[str, HouseRule] = {
    "bonus": Bonus(),
    "six_to_start": SixToStart(),
    "bump": Bump(),
    "power_ups": PowerUps(),
}


@lru_cache(maxsize=256)
def house_rules(rules: Rules) -> tuple[HouseRule, ...]:
    return tuple(piece for name, piece in HOUSE_RULES.items() if getattr(rules, name))
