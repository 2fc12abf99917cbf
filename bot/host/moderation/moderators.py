"""What moderators do to a server and its members."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.host.actor import Actor
from bot.host.archive.history import History, Sees
from bot.host.denial import Denied, Why
from bot.host.games import actions
from bot.host.games.live_games import Games
from bot.host.races.races import Races
from bot.host.races.runs import Runs
from bot.host.runtime.bot_time import DAY
from bot.host.servers.log_entries import Act, Log
from bot.host.tiles.tile_races import TileRaces
from storage.errors import NewerFormat
from storage.model.match import Match
from storage.model.race import Race
from storage.model.settings import Ban
from storage.model.summary import Summary
from storage.model.tiles import TileRace
from storage.store import Store


class Moderation:
    def __init__(
        self,
        games: Games,
        races: Races,
        runs: Runs,
        tiles: TileRaces,
        history: History,
        store: Store,
        log: Log,
        date: Callable[[], float],
    ) -> None:
        self._log = log
        self._date = date
        self._games = games
        self._races = races
        self._runs = runs
        self._tiles = tiles
        self._history = history
        self._servers = store.servers
        self._erasure = store.erasure
        self._stored_runs = store.runs
        self._voiding = store.voiding

    async def live_games(self, actor: Actor) -> list[Summary]:
        actor.require_moderator()
        return await self._games.live_on(actor.guild_id)

    async def live_races(self, actor: Actor) -> list[Race]:
        actor.require_moderator()
        return await self._races.live_on(actor.guild_id)

    async def ban(
        self, actor: Actor, user_id: int, days: int | None = None, *, is_bot: bool = False
    ) -> float | None:
        """Returns when the ban ends."""
        actor.require_server_moderator()
        if is_bot:
            raise Denied(Why.BOTS_DO_NOT_PLAY)
        already = await self._servers.is_banned(actor.guild_id, user_id, self._date())
        until = self._date() + days * DAY if days else None
        if not already:
            entry = self._log.entry(actor, Act.BAN, target=user_id, until=until)
            await self._servers.ban(actor.guild_id, user_id, until, entry)
        # This is done for a repeated ban too, in case the first one was cut short.
        elsewhere = replace(actor, interaction_id=None, can_post=None)
        remove = partial(actions.remove_banned, user_id=user_id)
        for seat in await self._erasure.seats_taken(user_id):
            if seat.guild_id == actor.guild_id:
                with suppress(Denied, NewerFormat):
                    await self._games.act(
                        replace(elsewhere, channel_id=seat.channel_id), remove, seat.game_id
                    )
        await self._runs.take_out_everywhere(actor, user_id)
        await self._tiles.take_out_everywhere(user_id, actor.guild_id)
        if already:
            raise Denied(Why.ALREADY_BANNED)
        return until

    async def bans(self, actor: Actor) -> list[Ban]:
        actor.require_server_moderator()
        return await self._servers.bans(actor.guild_id, self._date())

    async def unban(self, actor: Actor, user_id: int) -> None:
        actor.require_server_moderator()
        banned = await self._servers.is_banned(actor.guild_id, user_id, self._date())
        entry = self._log.entry(actor, Act.UNBAN, target=user_id)
        if not banned or not await self._servers.unban(actor.guild_id, user_id, entry):
            raise Denied(Why.NOT_BANNED)

    async def to_void(self, actor: Actor, sees: Sees, number: int) -> Match | Race:
        actor.require_server_moderator()
        # A game in a private thread or a deleted channel counts too, so a manager can void it.
        played = await self._history.find(actor, lambda each: actor.manager or sees(each), number)
        if isinstance(played, TileRace):
            raise Denied(Why.NOTHING_TO_VOID)
        if not actor.manager and await self._took_part(actor.user_id, played):
            raise Denied(Why.OWN_GAME)
        if played.voided:
            raise Denied(Why.ALREADY_VOID)
        return played

    async def void(self, actor: Actor, sees: Sees, number: int) -> None:
        played = await self.to_void(actor, sees, number)
        act = Act.RACE_VOIDED if isinstance(played, Race) else Act.GAME_VOIDED
        entry = self._log.entry(actor, act, number=number)
        if isinstance(played, Race):
            voided = await self._voiding.race(played, entry)
        else:
            voided = await self._voiding.game(played, entry)
        if not voided:
            raise Denied(Why.ALREADY_VOID)

    async def _took_part(self, user_id: int, played: Match | Race) -> bool:
        if isinstance(played, Race):
            return await self._stored_runs.own(played.id, user_id) is not None
        return user_id in played.seats.played.values()

    async def reset(self, actor: Actor, user_id: int) -> None:
        actor.require_manager()
        await self._runs.take_out_everywhere(actor, user_id)
        entry = self._log.entry(actor, Act.RESET, target=user_id)
        await self._erasure.remove_results(actor.guild_id, user_id, entry)

    async def season_to_end(self, actor: Actor) -> int:
        actor.require_manager()
        return await self._servers.season(actor.guild_id)

    async def end_season(self, actor: Actor, season: int) -> None:
        actor.require_manager()
        entry = self._log.entry(actor, Act.NEW_SEASON, number=season + 1)
        if not await self._servers.end_season(actor.guild_id, season, entry):
            raise Denied(Why.OLD_BUTTON)
