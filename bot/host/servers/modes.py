"""The modes: sets of house rules that a host picks by name."""

from dataclasses import replace
from enum import StrEnum
from typing import Any

from engine import Rules


class Mode(StrEnum):
    """Menus that are already posted carry these values, so they must not change."""

    CLASSIC = "classic"
    PICK_ONE = "pick one"
    TACTICS = "tactics"
    PARTY = "party"

    @property
    def switches(self) -> dict[str, Any]:
        """Each house rule that modes decide. The dice, the finish and the rest stay as they are."""
        return {name: name in _TURNED_ON[self] for name in ("choice", "pool", "bump", "power_ups")}

    def over(self, rules: Rules) -> Rules:
        return replace(rules, **self.switches)


_TURNED_ON = {
    Mode.CLASSIC: (),
    Mode.PICK_ONE: ("choice",),
    Mode.TACTICS: ("pool",),
    Mode.PARTY: ("pool", "bump", "power_ups"),
}


def mode_of(rules: Rules) -> Mode | None:
    """None if the options of `/newgame` made a mix that no mode has."""
    return next((mode for mode in Mode if mode.over(rules) == rules), None)
