"""Boards and podiums. A board is painted once, by a worker. A move on it takes a few ms to draw.

No picture with a face in it is kept, so erasing a person leaves nothing to do here.
"""

import asyncio
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from bot import picture
from bot.host.games.avatars import Avatars
from bot.host.runtime.workers import Workers
from engine import Game
from engine.events import Event
from engine.rules import MAX_PLAYERS
from storage.model.match import Match
from storage.model.race import Field

# Each is about 35 kB.
_PODIUMS_KEPT = 32
# The seconds that a post or a replay waits for faces. A move waits for none.
PATIENCE = 1

# Each token's member, by user id.
Users = Mapping[int, int]


def leaders_of(field: Field) -> Users:
    """In a race's pictures, a token goes with a place."""
    runners = enumerate(placing.runner for placing in field.leaders[:MAX_PLAYERS])
    return {token: runner.user_id for token, runner in runners if runner.user_id}


class Pictures:
    def __init__(self, workers: Workers, avatars: Avatars) -> None:
        self._workers = workers
        self._avatars = avatars
        self._podiums = LRUCache[tuple[picture.Placed, ...], bytes](_PODIUMS_KEPT)
        self._drawing_a_podium = asyncio.Lock()

    async def of_match(self, match: Match, last_move: Sequence[Event] = ()) -> bytes:
        """The winner's picture if there is a winner, and otherwise the board."""
        game, guild_id, seated = match.game, match.place.guild_id, match.seats.users
        users = {p.token: seated[int(p.id)] for p in game.players if int(p.id) in seated}
        if game.winner is None:
            return await self.board(guild_id, game, last_move, users)
        placed = sorted(game.players, key=lambda p: (p.id != game.winner, -p.square))
        faces = self._avatars.at_hand(guild_id, users)
        return await self._podium([player.token for player in placed], faces)

    async def of_run(self, guild_id: int, game: Game, user_id: int) -> bytes:
        return await self.board(guild_id, game, users={game.current.token: user_id})

    async def board(
        self, guild_id: int, game: Game, last_move: Sequence[Event] = (), users: Users | None = None
    ) -> bytes:
        await self._prepare(guild_id, game)
        return picture.draw(game, last_move, self._avatars.at_hand(guild_id, users or {}))

    async def field(
        self, guild_id: int, lobby: Game, field: Field, running: Mapping[int, int]
    ) -> bytes:
        """`running` counts the runs under way on each square."""
        await self._prepare(guild_id, lobby)
        squares = [placing.square for placing in field.leaders[:MAX_PLAYERS]]
        faces = self._avatars.at_hand(guild_id, leaders_of(field))
        return picture.draw_field(lobby, picture.Spread(squares, running, field.finished), faces)

    async def podium(self, guild_id: int, tokens: Sequence[int], users: Users) -> bytes:
        """For a post. The winner's token comes first."""
        return await self._podium(tokens, await self._avatars.within(PATIENCE, guild_id, users))

    async def _prepare(self, guild_id: int, game: Game) -> None:
        if not picture.is_prepared(game):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have painted it while this one waited.
                if not picture.is_prepared(game):
                    await asyncio.to_thread(picture.keep, game, await call(picture.paint, game))

    async def _podium(self, tokens: Sequence[int], faces: picture.Faces) -> bytes:
        """Drawn in a thread. One with no faces is kept, for every server with the same places."""
        places = tuple(picture.Placed(token, faces.get(token)) for token in tokens)
        async with self._drawing_a_podium:
            drawn = self._podiums.get(places) or await asyncio.to_thread(
                picture.draw_podium, places
            )
            if not faces:
                self._podiums[places] = drawn
            return drawn
