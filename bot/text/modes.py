"""The modes in words, and a game's rules in as few lines as will explain them."""

from typing import NamedTuple

from bot.host.servers.modes import Mode, mode_of
from bot.text.language import N_, _
from bot.text.rules import dice_words, explain, finish_line
from engine import Finish, Rules
from engine.house_rules import house_rules


class _Words(NamedTuple):
    symbol: str
    name: str
    line: str


_MODES = {
    Mode.CLASSIC: _Words("🎲", N_("Classic"), N_("Roll and hope, as on the board at home")),
    Mode.PICK_ONE: _Words("🤔", N_("Pick one"), N_("Throw twice, and keep the one that you like")),
    Mode.TACTICS: _Words(
        "🧠", N_("Tactics"), N_("Take one of three throws, and leave two for the next player")
    ),
    Mode.PARTY: _Words(
        "🎉",
        N_("Party"),
        N_("Take one of three throws, bump rivals to the start, and collect power-ups"),
    ),
}


def mode_name(mode: Mode) -> str:
    return f"{_MODES[mode].symbol} {_(_MODES[mode].name)}"


def mode_line(mode: Mode) -> str:
    return _(_MODES[mode].line)


def unusual_mode(rules: Rules) -> list[str]:
    """The mode's name. Classic goes without saying, and would be confused with the board."""
    mode = mode_of(rules)
    return [_(_MODES[mode].name)] if mode and mode is not Mode.CLASSIC else []


def lobby_rules(rules: Rules, timer: str) -> list[str]:
    """The mode's line stands for its house rules. The usual finish goes without saying."""
    mode = mode_of(rules)
    in_the_mode = mode.switches if mode else {}
    others = [piece.switch for piece in house_rules(rules) if piece.switch not in in_the_mode]
    is_unusual = mode is not Mode.CLASSIC
    return [
        *([f"**{mode_name(mode)}:** {mode_line(mode)}"] if mode and is_unusual else []),
        *(line for name in others for line in explain(name, rules.dice)),
        *unusual_finish(rules),
        f"🎲 {dice_words(rules.dice)} · {timer}",
    ]


def unusual_finish(rules: Rules) -> list[str]:
    return [] if rules.finish is Finish.BOUNCE else [f"🏁 {finish_line(rules.finish)}"]
