"""Rules, boards and endings in words."""

from bot.text.language import N_, _, ngettext
from engine import Board, Dice, Figures, Finish, JumpKind, Rules
from engine.events import EndCause
from engine.house_rules import house_rules

_FINISHES = {
    Finish.BOUNCE: N_("Too high a roll bounces back from the end"),
    Finish.EXACT: N_("The last square needs an exact roll"),
    Finish.ANY: N_("Reach or pass the last square to win"),
}
HOUSE_RULE_WORDS = {
    "bonus": N_("Roll again after a six, or doubles with two dice"),
    "six_to_start": N_("Roll a six to enter the board"),
    "bump": N_("Land on a player to send them back to the start"),
    "power_ups": N_("Pick up Shields and Doubles"),
    "choice": N_("Throw twice each turn, and keep the throw that you like"),
    "pool": N_("Three throws lie out. Take one, and the other two stay for the next turn"),
}
# A die that is not the usual one has its highest number in place of the six.
_WITHOUT_A_SIX = {
    "bonus": N_("Roll again after the highest number, {number}"),
    "six_to_start": N_("Roll the highest number, {number}, to enter the board"),
}
USUAL_SIDES = 6
_RULE_SYMBOLS = {"bonus": "🔁", "six_to_start": "⏳", "bump": "💥", "choice": "🤔", "pool": "🧠"}
_POWER_UPS = (
    N_("🛡️ Land on a Shield to pick it up. It stops your next snake"),
    N_("⚡ Land on a Double to pick it up. It doubles a roll of your choice"),
)
_ENDINGS = {
    EndCause.STOPPED: N_("The game was ended, with no result."),
    EndCause.AGREED: N_("Everyone agreed to end the game, with no result."),
    EndCause.DESERTED: N_("Nobody is left, so the game ended with no result."),
    EndCause.IDLE: N_("Nobody came back, so the game ended with no result."),
    EndCause.TOO_LONG: N_("After 5,000 rolls the game ended with no result."),
}
_JUMP_SYMBOLS = {
    JumpKind.SNAKE: "🐍",
    JumpKind.LADDER: "🪜",
    JumpKind.CROCODILE: "🐊",
    JumpKind.TRAMPOLINE: "🤸",
}


def dice_words(dice: Dice) -> str:
    named = {1: _("One die"), 2: _("Two dice")}
    count = named.get(dice.count) or _("{count} dice", count=dice.count)
    if dice.sides == USUAL_SIDES:
        return count
    return _("{dice} with {sides} sides", dice=count, sides=dice.sides)


def rules_lines(rules: Rules) -> list[str]:
    return [
        dice_words(rules.dice),
        _(_FINISHES[rules.finish]),
        *(_house_rule(piece.switch, rules.dice) for piece in house_rules(rules)),
    ]


def explain(house_rule: str, dice: Dice) -> list[str]:
    """For someone who has never met the rule."""
    if house_rule == "power_ups":
        return [_(words) for words in _POWER_UPS]
    return [f"{_RULE_SYMBOLS[house_rule]} {_house_rule(house_rule, dice)}"]


def _house_rule(name: str, dice: Dice) -> str:
    needs_doubles = name == "bonus" and dice.count > 1
    if name in _WITHOUT_A_SIX and dice.sides != USUAL_SIDES and not needs_doubles:
        return _(_WITHOUT_A_SIX[name], number=dice.sides)
    return _(HOUSE_RULE_WORDS[name])


def finish_line(finish: Finish) -> str:
    return _(_FINISHES[finish])


def timer_line(seconds: int) -> str:
    if not seconds:
        return _("No turn timer")
    if seconds % 3600 == 0:
        return ngettext("{count} hour a turn", "{count} hours a turn", seconds // 3600)
    if seconds % 60 == 0 and seconds > 60:
        return ngettext("{count} minute a turn", "{count} minutes a turn", seconds // 60)
    return ngettext("{count} second a turn", "{count} seconds a turn", seconds)


def board_line(board: Board) -> str:
    counts = {symbol: len(board.jumps_of(kind)) for kind, symbol in _JUMP_SYMBOLS.items()}
    size = ngettext("{count} square", "{count} squares", board.size)
    return " · ".join([size, *(f"{symbol} {count}" for symbol, count in counts.items() if count)])


def figures_lines(figures: Figures) -> list[str]:
    return [
        _(
            "Fewest rolls to win: {rolls} ({path})",
            rolls=figures.min_rolls,
            path=" → ".join(map(str, figures.shortest_path)),
        ),
        _("Expected rolls: {rolls}", rolls=f"{figures.expected_rolls:.2f}"),
        _("Median rolls: {rolls}", rolls=figures.median_rolls),
    ]


def turns_taken(turns: int) -> str:
    return ngettext("{count} turn", "{count} turns", turns)


def par_line(par: float) -> str:
    return _("Par in a race: {turns} turns", turns=f"{par:.2f}")


def victory(player: str, turns: int, forfeit: bool) -> str:
    if forfeit:
        return _("{player} wins by forfeit!", player=player)
    return ngettext(
        "{player} wins in {count} turn!", "{player} wins in {count} turns!", turns, player=player
    )


def ending(cause: EndCause) -> str:
    return _(_ENDINGS[cause])


def percent(chance: float) -> str:
    """A percentage that shows 0% or 100% only if the chance is exactly that."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
