"""What a member chose for a game. What they left out falls to the server's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bot.host import clock
from bot.host.denial import Denied, Why
from storage.model.settings import ServerSettings


@dataclass(frozen=True)
class GameChoices:
    board: str | None = None
    timer: int | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)

    def over(self, usual: ServerSettings) -> ServerSettings:
        if self.timer and not clock.SHORTEST_TIMER <= self.timer <= clock.LONGEST_TIMER:
            raise Denied(Why.TIMER_RANGE, least=clock.SHORTEST_TIMER, most=clock.LONGEST_TIMER)
        timer = usual.timer if self.timer is None else self.timer
        rules = replace(usual.rules, **self.rules)
        return replace(usual, board=self.board or usual.board, timer=timer, rules=rules)
