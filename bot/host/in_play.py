"""A channel can hold a game and a race at once. This decides which of them a command means."""

from functools import partial
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import actions
from bot.host.games.change import Change
from bot.host.games.live_games import Games
from bot.host.league.game_nights import GameNights
from bot.host.next_steps import NextSteps, next_steps
from bot.host.races.races import Races
from bot.host.races.runs import Progress, Runs
from bot.host.runtime.bot_time import BotTime
from bot.host.servers.access import Access
from bot.host.tiles.tile_races import TileRaces
from engine import Reason, Refusal
from storage.model.match import Match
from storage.model.race import Race
from storage.model.tiles import TileRace


class NotOnOffer(NamedTuple):
    """A runner asked to keep a throw that they do not have. Their run is as it was."""

    progress: Progress


class InPlay:
    """A command means the game if there is one, unless it asks `for_race`."""

    def __init__(
        self,
        games: Games,
        races: Races,
        runs: Runs,
        tiles: TileRaces,
        nights: GameNights,
        access: Access,
        time: BotTime,
    ) -> None:
        self._games = games
        self._races = races
        self._runs = runs
        self._tiles = tiles
        self._nights = nights
        self._access = access
        self._now = time.now

    async def tile_race(self, actor: Actor, for_race: bool = False) -> TileRace | None:
        """A tile race is its channel's game, so a command there means it."""
        return None if for_race else await self._tiles.here(actor)

    async def tile_race_to_play(self, actor: Actor) -> TileRace | None:
        """The same, unless the member has no team in it, and a run to play."""
        if not (race := await self._tiles.here(actor)):
            return None
        if await self._tiles.has_team(race, actor.user_id):
            return race
        return None if await self._races.here(actor) or await self._run_elsewhere(actor) else race

    async def to_show(self, actor: Actor) -> Match | Race | Progress:
        return (
            await self._race_if_no_game(actor)
            or await self._run_elsewhere(actor)
            or await self._games.live_here(actor)
        )

    async def roll(
        self, actor: Actor, double: bool, total: int | None
    ) -> Change | Progress | NotOnOffer:
        if not (race := await self._race_to_play(actor)):
            return await self._games.act(actor, partial(actions.roll, double=double, total=total))
        if double:
            raise Refusal(Reason.NO_DOUBLE)
        progress = await self._runs.play(actor, race.id)
        if total is None or progress.placing:
            return progress
        if total not in map(sum, progress.run.throws):
            return NotOnOffer(progress)
        return await self._runs.play(actor, race.id, total)

    async def leave(self, actor: Actor) -> Change:
        race = await self._race_to_play(actor)
        if race and await self._run_under_way(actor, race):
            raise Denied(Why.RUN_HAS_NO_SEAT)
        return await self._games.act(actor, actions.leave)

    async def pause(self, actor: Actor, for_race: bool) -> Change | Race:
        if race := await self._race_meant(actor, for_race):
            return await self._races.pause(actor, race.id)
        return await self._games.act(actor, actions.pause)

    async def resume(self, actor: Actor, for_race: bool) -> Change | Race:
        if race := await self._race_meant(actor, for_race):
            return await self._races.resume(actor, race.id)
        return await self._games.act(actor, actions.resume)

    async def end(self, actor: Actor, for_race: bool) -> Change | Race:
        if race := await self._race_meant(actor, for_race):
            return await self._races.end(actor, race)
        return await self._games.act(actor, actions.end)

    async def unseat(self, actor: Actor, for_race: bool, user_id: int | None) -> Change | Race:
        """With no user, it takes out a computer. In a channel with no race, `for_race` means the
        daily race."""
        if for_race and not await self._races.here(actor):
            if daily := await self._races.of_today(actor.guild_id):
                await self._require_fresh(actor, daily)
            return await self._runs.unseat(actor, daily, user_id or 0)
        if race := await self._race_meant(actor, for_race, user_id):
            return await self._runs.unseat(actor, race, user_id or 0)
        return await self._games.act(actor, partial(actions.unseat, user_id=user_id))

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        await self._games.channel_deleted(guild_id, channel_id)
        await self._races.channel_deleted(guild_id, channel_id)
        await self._tiles.channel_deleted(guild_id, channel_id)
        await self._nights.channel_deleted(guild_id, channel_id)

    async def next_steps(self, actor: Actor) -> NextSteps:
        banned = await self._access.is_banned(actor.guild_id, actor.user_id)
        allowed = await self._access.is_allowed_here(actor) and not await self._tiles.here(actor)
        match, race = await self._games.find(actor), await self._races.here(actor)
        return next_steps(actor, match, race, self._now(), banned, allowed)

    async def _race_to_play(self, actor: Actor) -> Race | None:
        """Returns None if the member's move is for the game."""
        if race := await self._race_meant(actor, False, actor.user_id):
            return race
        if progress := await self._run_elsewhere(actor):
            await self._require_fresh(actor, progress.race)
            return progress.race
        return None

    async def _run_elsewhere(self, actor: Actor) -> Progress | None:
        """In a channel with no game, the member's run in the newest race that they are playing.

        That is usually the daily race, which belongs to no channel.
        """
        if (match := await self._games.find(actor)) and match.live:
            return None
        for race in sorted(await self._races.live_on(actor.guild_id), key=lambda race: -race.id):
            if progress := await self._run_under_way(actor, race):
                return progress
        return None

    async def _run_under_way(self, actor: Actor, race: Race) -> Progress | None:
        try:
            progress = await self._runs.result(actor, race.id)
        except Denied:  # They have not entered, or were taken out.
            return None
        return None if progress.placing else progress

    async def _race_meant(
        self, actor: Actor, for_race: bool, user_id: int | None = None
    ) -> Race | None:
        """Returns None if the command is for the game."""
        race = await (
            self._races.here(actor) if for_race else self._race_if_no_game(actor, user_id)
        )
        if race:
            await self._require_fresh(actor, race)
        elif for_race:
            raise Denied(Why.NO_RACE)
        return race

    async def _race_if_no_game(self, actor: Actor, user_id: int | None = None) -> Race | None:
        """With `user_id`, a game counts only if that user has a seat in it."""
        match = await self._games.find(actor)
        if match and match.live and (user_id is None or match.is_seated(user_id)):
            return None
        return await self._races.here(actor)

    async def _require_fresh(self, actor: Actor, race: Race) -> None:
        """Discord can repeat an event after a restart. One that has acted on a game already, or
        that is older than the race, must not act on the race."""
        await self._games.require_no_move_by(actor)
        if actor.asked_before(race.id):
            raise Denied(Why.NO_RACE)
