"""All of the bot's alarms, started and stopped together."""

from typing import Any

from bot.host.runtime.alarms import Alarms, Reachable
from storage.model.scope import Scope


class Timers:
    def __init__(self, games: Alarms[Any], *others: Alarms[Any]) -> None:
        self._games = games
        self._all = (games, *others)

    @property
    def armed(self) -> int:
        """Of games alone."""
        return self._games.armed

    def start(self, reachable: Reachable | None = None) -> None:
        for alarms in self._all:
            alarms.start(reachable)

    def stop(self) -> None:
        for alarms in self._all:
            alarms.stop()

    async def resume(self, scope: Scope, heard_at: float) -> None:
        for alarms in self._all:
            await alarms.take_up(scope, heard_at)
        # Last, as the scope can be reached only after this, so what was due meanwhile has lapsed.
        for alarms in self._all:
            alarms.arm_lapsed(scope)
