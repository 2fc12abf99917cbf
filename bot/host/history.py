"""Finished games: listing, replaying and checking those that a member may know of."""

from collections.abc import Callable

from bot import record, replay
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.lane import Lane
from storage.games import GameStore
from storage.model.match import Match
from storage.model.seats import Review
from storage.model.summary import Summary

_SEARCHED = 100

Sees = Callable[[Match | Summary], bool]


class History:
    def __init__(self, games: GameStore, lane: Lane) -> None:
        self._games = games
        self._lane = lane

    async def recent(self, actor: Actor) -> list[Summary]:
        """More than are listed, as the member may not be able to see them all."""
        return await self._games.finished(actor.guild_id, _SEARCHED)

    async def find(
        self, actor: Actor, sees: Sees, number: int | None = None, game_id: int | None = None
    ) -> Match:
        """By its number or its id, or else the last in the actor's channel."""
        if number:
            match = await self._games.by_number(actor.guild_id, number)
        elif game_id:
            match = await self._games.by_id(actor.guild_id, game_id)
        elif last := await self._games.finished(actor.guild_id, 1, actor.channel_id):
            match = await self._games.by_id(actor.guild_id, last[0].id)
        else:
            raise Denied(Why.NO_FINISHED_GAME)
        if match and match.started and not match.live and sees(match):
            return match
        raise Denied(Why.NO_SUCH_GAME)

    async def review(self, actor: Actor, game_id: int) -> tuple[Match, Review]:
        match = await self.find(actor, lambda _match: True, game_id=game_id)
        seat = match.seats.seat_of(actor.user_id)
        if seat is None:
            raise Denied(Why.NO_REVIEW)
        return match, match.seats[seat].review or Review()

    async def replay(self, match: Match) -> bytes:
        async with self._lane.turn(match.place.guild_id, long=True) as workers:
            return await workers.call(replay.render, match.game, await self._games.events(match.id))

    async def verify(self, match: Match) -> tuple[bytes, record.Verified | record.Unverified]:
        async with self._lane.turn(match.place.guild_id, long=True) as workers:
            moves = await self._games.events(match.id)
            return await workers.call(record.write_and_verify, match, moves)
