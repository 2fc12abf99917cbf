"""Checks and makes a manager's changes to a server's settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.servers import time_zones
from bot.host.servers.boards import Boards
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.log_entries import Act, Log
from bot.host.servers.settings_cache import SettingsCache
from engine.observers import Observers
from storage.league.champions import Champions
from storage.model.settings import ServerSettings

MAX_CHANNELS = 40
_CLEARED_TOGETHER = {
    "rules": ("rules", "board", "board_chosen", "timer"),
    "channels": ("channels", "blocked_channels", "no_channels"),
}


class Configuration:
    def __init__(
        self,
        settings: SettingsCache,
        boards: Boards,
        champions: Champions,
        log: Log,
        now: Callable[[], float],
    ) -> None:
        # Told the id of each server whose settings may have changed.
        self.changes = Observers[int]()
        self._now = now
        self._champions = champions
        self._log = log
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
        time_zone: str | None = None,
        clear: str | None = None,
        objection: Denied | None = None,
    ) -> ServerSettings:
        """`values` are new values for fields of `ServerSettings`.

        `objection` is a refusal that the caller found in Discord's permissions, such as a log
        channel that the bot cannot write in. It is raised only after the check for Manage Server,
        so that nobody else learns of it.
        """
        actor.require_manager()
        if objection:
            raise objection
        if game.board:
            game = replace(game, board=(await self._boards.find(actor, game.board)).name)
            values = {**values, "board_chosen": True}

        zone = None if time_zone is None else time_zones.named(time_zone)

        def change(old: ServerSettings) -> ServerSettings:
            old = replace(
                old, calendar=old.calendar.moved_to(zone or old.calendar.zone, self._now())
            )
            return replace(
                _with_channels(game.over(_cleared(old, clear)), allow, disallow), **values
            )

        new = change(old := await self._settings.get(actor.guild_id))
        if game.rules or game.board:
            board = await self._boards.find(actor, new.board)
            await self._boards.set_up(actor.guild_id, board, new.rules)
        held = [holder.role_id for holder in await self._champions.holders(actor.guild_id)]
        if new.moderator_role and new.moderator_role in (new.champion_role, *held):
            raise Denied(Why.ROLE_MODERATES)
        if "champion_role" in values or clear == "champion_role":
            await self._champions.note_chooser(actor.guild_id, new.champion_role and actor.user_id)
        if new == old and not (clear and old.damaged):
            return old
        try:
            entry = self._log.entry(actor, Act.SETTINGS)
            return await self._settings.change(actor.guild_id, change, entry)
        finally:
            self.changes.tell(actor.guild_id)


def _with_channels(old: ServerSettings, allow: int | None, disallow: int | None) -> ServerSettings:
    allowed, blocked = set(old.channels), set(old.blocked_channels)
    limited = not old.allows_unlisted_channels
    if allow:
        # While all other channels are allowed, unblocking a channel must not add it to `allowed`,
        # where it would become the only one.
        allowed |= {allow} if limited or allow not in blocked else set()
        blocked -= {allow}
    if disallow:
        allowed -= {disallow}
        blocked |= {disallow}
    if max(len(allowed), len(blocked)) > MAX_CHANNELS:
        raise Denied(Why.TOO_MANY_CHANNELS, most=MAX_CHANNELS)
    return replace(
        old,
        channels=tuple(sorted(allowed)),
        blocked_channels=tuple(sorted(blocked)),
        no_channels=limited and not allowed,
    )


def _cleared(old: ServerSettings, name: str | None) -> ServerSettings:
    names = _CLEARED_TOGETHER.get(name, (name,)) if name else ()
    return replace(old, **{name: getattr(ServerSettings(), name) for name in names})
