"""Erases a person, and drops every cached copy of what was erased."""

from contextlib import suppress
from dataclasses import dataclass

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import actions
from bot.host.games.avatars import Avatars
from bot.host.games.live_games import Games
from bot.host.races.races import Races
from bot.host.races.runs import Runs
from bot.host.servers.settings_cache import SettingsCache
from bot.host.tiles.tile_races import TileRaces
from engine import Refusal
from storage.admin.erasure import Erasure, StillSeated, TakenSeat
from storage.model.match import Place


@dataclass(frozen=True)
class Operator:
    """What members are told about whoever runs the bot. Discord's own record fills the gaps."""

    contact: str | None = None
    policy_url: str | None = None
    backups_kept: int | None = None


class Privacy:
    def __init__(
        self,
        erasure: Erasure,
        games: Games,
        races: Races,
        runs: Runs,
        tiles: TileRaces,
        settings: SettingsCache,
        avatars: Avatars,
    ) -> None:
        self.operator = Operator()
        self._races = races
        self._runs = runs
        self._tiles = tiles
        self._games = games
        self._erasure = erasure
        self._settings = settings
        self._avatars = avatars

    async def require_may_forget(self, actor: Actor) -> list[TakenSeat]:
        """Returns their seats on servers that removed the bot, which they cannot `/leave`."""
        seats = await self._erasure.seats_taken(actor.user_id)
        if places := [Place(s.guild_id, s.channel_id) for s in seats if not s.bot_removed]:
            raise Denied(Why.STILL_SEATED, places=places)
        return seats

    async def forget(self, actor: Actor) -> None:
        for game_id, guild_id, channel_id, _ in await self.require_may_forget(actor):
            there = Actor(
                user_id=actor.user_id, guild_id=guild_id, channel_id=channel_id, can_post=False
            )
            with suppress(Denied, Refusal):
                await self._games.act(there, actions.leave, game_id)
        await self._tiles.take_out_everywhere(actor.user_id)
        try:
            await self._erasure.forget(actor.user_id)
        except StillSeated:
            await self.require_may_forget(actor)
            raise Denied(Why.BUSY) from None
        self._avatars.forget_user(actor.user_id)
        self._drop_copies()

    def server_purged(self, guild_id: int) -> None:
        self._settings.forget(guild_id)
        self._avatars.forget_server(guild_id)
        self._drop_copies()

    def _drop_copies(self) -> None:
        self._games.cache.forget_all()
        self._races.cache.forget_all()
        self._runs.cache.forget_all()
