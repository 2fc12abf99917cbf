"""Checks and makes a manager's changes to a server's settings."""

from dataclasses import replace
from typing import Any

from bot.host.actor import Actor
from bot.host.boards import Boards
from bot.host.choices import GameChoices
from bot.host.denial import Denied, Why
from bot.host.server_settings import SettingsCache
from storage.model.settings import ServerSettings

MAX_CHANNELS = 40


class Configuration:
    def __init__(self, settings: SettingsCache, boards: Boards) -> None:
        self._settings = settings
        self._boards = boards

    async def change(
        self,
        actor: Actor,
        game: GameChoices,
        values: dict[str, Any],
        *,
        allow: int | None = None,
        disallow: int | None = None,
        clear: str | None = None,
    ) -> ServerSettings:
        """`values` are new values for fields of `ServerSettings`."""
        actor.require_manager()
        if game.board:
            game = replace(game, board=(await self._boards.find(actor, game.board)).name)

        def change(old: ServerSettings) -> ServerSettings:
            old = game.over(_cleared(old, clear))
            channels = {*old.channels, *([allow] if allow else [])} - {disallow}
            if len(channels) > MAX_CHANNELS:
                raise Denied(Why.TOO_MANY_CHANNELS, most=MAX_CHANNELS)
            return replace(old, **values, channels=tuple(sorted(channels)))

        new = change(old := await self._settings.get(actor.guild_id))
        if game.rules or game.board:
            board = await self._boards.find(actor, new.board)
            await self._boards.set_up(actor.guild_id, board, new.rules)
        if new == old and not (clear and old.damaged):
            return old
        return await self._settings.change(actor.guild_id, change)


def _cleared(old: ServerSettings, name: str | None) -> ServerSettings:
    names = ("rules", "board", "timer") if name == "rules" else (name,) if name else ()
    return replace(old, **{name: getattr(ServerSettings(), name) for name in names})
