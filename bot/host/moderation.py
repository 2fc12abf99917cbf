"""What moderators do to a server and its members."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from bot.host import actions
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import Games
from engine.observers import Observers
from storage.erasure import Erasure
from storage.errors import NewerFormat
from storage.model.summary import Summary
from storage.servers import ServerStore


class Act(Enum):
    BAN = auto()
    UNBAN = auto()
    RESET = auto()
    NEW_SEASON = auto()


class LogEntry(NamedTuple):
    actor: Actor
    act: Act
    user_id: int = 0
    season: int = 0


class Moderation:
    def __init__(self, games: Games, servers: ServerStore, erasure: Erasure) -> None:
        self.log = Observers[LogEntry]()
        self._games = games
        self._servers = servers
        self._erasure = erasure

    async def live_games(self, actor: Actor) -> list[Summary]:
        actor.require_moderator()
        return await self._games.live_on(actor.guild_id)

    async def ban(self, actor: Actor, user_id: int) -> None:
        actor.require_server_moderator()
        await self._servers.ban(actor.guild_id, user_id)
        self.log.tell(LogEntry(actor, Act.BAN, user_id))
        elsewhere = replace(actor, interaction_id=None, can_post=None)
        for seat in await self._erasure.seats_taken(user_id):
            if seat.guild_id == actor.guild_id:
                there = replace(elsewhere, channel_id=seat.channel_id)
                with suppress(Denied, NewerFormat):
                    await self._games.act(
                        there, partial(actions.unseat, user_id=user_id), seat.game_id
                    )

    async def unban(self, actor: Actor, user_id: int) -> None:
        actor.require_server_moderator()
        if not await self._servers.unban(actor.guild_id, user_id):
            raise Denied(Why.NOT_BANNED)
        self.log.tell(LogEntry(actor, Act.UNBAN, user_id))

    def require_may_reset(self, actor: Actor) -> None:
        actor.require_manager()

    async def reset(self, actor: Actor, user_id: int) -> None:
        self.require_may_reset(actor)
        await self._erasure.remove_results(actor.guild_id, user_id)
        self.log.tell(LogEntry(actor, Act.RESET, user_id))

    async def season_to_end(self, actor: Actor) -> int:
        actor.require_manager()
        return await self._servers.season(actor.guild_id)

    async def end_season(self, actor: Actor, season: int) -> None:
        actor.require_manager()
        if not await self._servers.end_season(actor.guild_id, season):
            raise Denied(Why.OLD_BUTTON)
        self.log.tell(LogEntry(actor, Act.NEW_SEASON, season=season + 1))
