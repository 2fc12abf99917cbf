"""Finished games and races: listing, replaying and checking those that a member may know of."""

import asyncio
from collections.abc import Callable

from bot.host.actor import Actor
from bot.host.archive import game_record, replay, tile_record
from bot.host.denial import Denied, Why
from bot.host.games.avatars import Avatars
from bot.host.games.duels import DuelReview
from bot.host.games.odds_cache import OddsCache
from bot.host.games.pictures import PATIENCE, computer_faces, leaders_of
from bot.host.races.races import Races
from bot.host.runtime.workers import TIME_LIMIT, Workers
from bot.host.tiles.draft import in_order
from bot.picture import already_painted
from engine import Game, tiles
from engine.rules import MAX_PLAYERS
from storage.model.match import Match
from storage.model.race import DAILY, Race
from storage.model.summary import Summary
from storage.model.tiles import Team, TileRace, TileState
from storage.store import Store

_SEARCHED = 100

Listed = Summary | Race | TileRace
Finished = Match | Race | TileRace
Sees = Callable[[Listed | Finished], bool]


class History:
    def __init__(
        self, store: Store, races: Races, odds: OddsCache, workers: Workers, avatars: Avatars
    ) -> None:
        self._store = store
        self._games = store.games
        self._races = races
        self._odds = odds
        self._workers = workers
        self._avatars = avatars

    async def recent(self, actor: Actor, player: int | None = None) -> list[Listed]:
        """More than are listed, as the member may not be able to see them all."""
        found = await self._newest(actor.guild_id, _SEARCHED, player=player)
        # Someone who left the lobby has a seat too.
        return [
            each
            for each in found
            if not player or not isinstance(each, Summary) or player in each.seats.played.values()
        ]

    async def find(
        self, actor: Actor, sees: Sees, number: int | None = None, game_id: int | None = None
    ) -> Finished:
        """By its number or a game's id, or else the last in the actor's channel."""
        guild_id = actor.guild_id
        if not number and not game_id:
            if not (last := await self._newest(guild_id, 1, actor.channel_id)):
                raise Denied(Why.NO_FINISHED_GAME)
            number = last[0].number
        found: Finished | None
        if number:
            found = await self._games.by_number(guild_id, number)
            found = found or await self._store.races.by_number(guild_id, number)
            found = found or await self._store.tiles.by_number(guild_id, number)
        else:
            found = await self._games.by_id(guild_id, game_id or 0)
        if not found or not sees(found):
            raise Denied(Why.NO_SUCH_GAME)
        if found.live:
            daily = isinstance(found, Race) and found.kind is DAILY
            raise Denied(Why.DAILY_STILL_OPEN if daily else Why.NOT_OVER_YET, number=found.number)
        if isinstance(found, Match) and not found.started:
            raise Denied(Why.NO_SUCH_GAME)
        if isinstance(found, TileRace) and not found.start_id:
            raise Denied(Why.NO_SUCH_GAME)
        return found

    async def review(self, actor: Actor, game_id: int) -> tuple[Match, int]:
        """The game, and the member's seat in it."""
        match = await self.find(actor, lambda _match: True, game_id=game_id)
        assert isinstance(match, Match)
        seat = match.seats.seat_of(actor.user_id)
        if seat is None or not match.seats[seat].played:
            raise Denied(Why.NO_REVIEW)
        return match, seat

    async def review_duel(self, match: Match) -> DuelReview:
        guild_id = match.place.guild_id
        if not (duel := await self._odds.wait_for_duel(guild_id, match.game, TIME_LIMIT)):
            raise Denied(Why.BUSY)
        return await asyncio.to_thread(
            DuelReview.of, match, duel, await self._games.events(match.id)
        )

    async def replay(self, played: Finished) -> bytes:
        guild_id = played.place.guild_id
        if isinstance(played, TileRace):
            return await self._replay_tiles(await self.tile_state(played))
        if isinstance(played, Race):
            lobby = (await self._races.course(played)).lobby
            if not (plays := await self._store.runs.plays(played.id, MAX_PLAYERS)):
                raise Denied(Why.NO_SUCH_GAME)
            leaders = leaders_of(await self._store.runs.field(played, MAX_PLAYERS))
            faces = await self._avatars.within(PATIENCE, guild_id, leaders)
            async with self._workers.turn(guild_id) as call:
                runs = [play for _, play in plays]
                return await call(replay.render_race, lobby, runs, faces, already_painted(lobby))
        faces = await self._avatars.within(PATIENCE, guild_id, played.seats.played)
        faces |= computer_faces(played.seats)
        async with self._workers.turn(guild_id) as call:
            moves = await self._games.events(played.id)
            return await call(
                replay.render, played.game, moves, faces, already_painted(played.game)
            )

    async def verify(
        self, played: Finished
    ) -> tuple[bytes, game_record.Verified | game_record.Unverified]:
        async with self._workers.turn(played.place.guild_id) as call:
            if isinstance(played, TileRace):
                state = await self.tile_state(played)
                teams = await self._moves_of(played, in_order(state))
                return await call(game_record.write_and_verify_tiles, played, state.track, teams)
            if isinstance(played, Race):
                lobby = (await self._races.course(played)).lobby
                plays = await self._store.runs.plays(played.id)
                return await call(game_record.write_and_verify_race, played, lobby, plays)
            moves = await self._games.events(played.id)
            return await call(game_record.write_and_verify, played, moves)

    async def tile_state(self, race: TileRace) -> TileState:
        if not (state := await self._store.tiles.read(race.place.guild_id, race.id, ())):
            raise Denied(Why.NO_SUCH_GAME)
        return state

    async def _replay_tiles(self, state: TileState) -> bytes:
        if not (first := [team for team in in_order(state) if team.members][:MAX_PLAYERS]):
            raise Denied(Why.NO_SUCH_GAME)
        has_finisher = first[0].gate is tiles.Gate.FINISHED
        async with self._workers.turn(state.race.place.guild_id) as call:
            teams = await self._moves_of(state.race, first)
            painted = already_painted(Game(state.track.board, tiles.RULES))
            return await call(replay.render_tiles, state.track, teams, has_finisher, painted)

    async def _moves_of(self, race: TileRace, teams: list[Team]) -> list[tile_record.RecordedTeam]:
        numbers = [team.number for team in teams]
        return tile_record.moves_of(numbers, await self._store.tiles.moves(race, numbers))

    async def _newest(
        self, guild_id: int, most: int, channel: int | None = None, player: int | None = None
    ) -> list[Listed]:
        found: list[Listed] = [
            *await self._games.finished(guild_id, most, channel, player),
            *await self._store.races.finished(guild_id, most, channel, player),
            *await self._store.tiles.finished(guild_id, channel, player),
        ]
        return sorted(found, key=lambda each: -each.number)[:most]
