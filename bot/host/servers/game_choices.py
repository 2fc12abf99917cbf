"""The options that a member chose for a game. Any left out come from the server's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bot.host.denial import Denied, Why
from bot.host.runtime.bot_time import DAY
from storage.model.settings import ServerSettings

SHORTEST_TIMER, LONGEST_TIMER = 10, DAY


@dataclass(frozen=True)
class GameChoices:
    board: str | None = None
    timer: int | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)

    def over(self, usual: ServerSettings) -> ServerSettings:
        if self.timer and not SHORTEST_TIMER <= self.timer <= LONGEST_TIMER:
            raise Denied(Why.TIMER_RANGE, least=SHORTEST_TIMER, most=LONGEST_TIMER)
        timer = usual.timer if self.timer is None else self.timer
        rules = replace(usual.rules, **self.rules)
        return replace(usual, board=self.board or usual.board, timer=timer, rules=rules)
