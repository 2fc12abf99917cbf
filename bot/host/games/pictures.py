"""Boards and podiums. A board is painted once, by a worker. A move on it takes a few ms to draw.

No picture with a member's face is kept, so erasing a person leaves nothing to do here.
"""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from bot import picture
from bot.host.games.avatars import Avatars
from bot.host.runtime.workers import Workers
from engine import Game, tiles
from engine.events import Event, Hop
from engine.rules import MAX_PLAYERS
from engine.run import Turn, game_after, last_move
from storage.model.match import Match
from storage.model.race import Field
from storage.model.seats import Seats
from storage.model.tiles import Team, TileState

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


def computer_faces(seats: Seats) -> dict[int, picture.Face]:
    """By seat number."""
    return {n: picture.computer_face(s.level) for n, s in enumerate(seats.all) if s.computer}


class Pictures:
    def __init__(self, workers: Workers, avatars: Avatars) -> None:
        self._workers = workers
        self._avatars = avatars
        self._podiums = LRUCache[tuple[picture.Placed, ...], bytes](_PODIUMS_KEPT)
        self._drawing_a_podium = asyncio.Lock()

    async def of_match(self, match: Match, last_move: Sequence[Event] = ()) -> bytes:
        """The winner's picture if there is a winner, and otherwise the board."""
        game, guild_id, seated = match.game, match.place.guild_id, match.seats.users
        tokens = {int(player.id): player.token for player in game.players}
        users = {tokens[seat]: user for seat, user in seated.items() if seat in tokens}
        drawn = computer_faces(match.seats)
        computers = {tokens[seat]: face for seat, face in drawn.items() if seat in tokens}
        members = self._avatars.at_hand(guild_id, users)
        if game.winner is None:
            await self._prepare(guild_id, game)
            return picture.draw(game, last_move, computers | members)
        placed = sorted(game.players, key=lambda p: (p.id != game.winner, -p.square))
        return await self._podium([player.token for player in placed], members, computers)

    async def of_run(self, guild_id: int, game: Game, user_id: int) -> bytes:
        return await self.board(guild_id, game, users={game.current.token: user_id})

    async def of_path(
        self, guild_id: int, lobby: Game, turns: Sequence[Turn], user_id: int | None
    ) -> bytes:
        """For a post: the board, with the trail of a whole run."""
        moves = (last_move(lobby, turns[: played + 1]) for played in range(len(turns)))
        hops = [event for move in moves for event in move if isinstance(event, Hop)]
        game = game_after(lobby, turns)
        users = {game.current.token: user_id} if user_id else {}
        faces = await self._avatars.within(PATIENCE, guild_id, users)
        await self._prepare(guild_id, game)
        return await asyncio.to_thread(picture.draw, game, hops, faces)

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

    async def of_tiles(self, state: TileState, shown: Sequence[Team]) -> bytes:
        """The teams that are `shown` have tokens, in that order, and the rest are counted."""
        lobby = Game(state.track.board, tiles.RULES)
        await self._prepare(state.race.place.guild_id, lobby)
        drawn = [team for team in state.teams.values() if team.members or team in shown]
        home = {team for team in drawn if team.members and team.gate is tiles.Gate.FINISHED}
        running = Counter(team.square for team in drawn if team not in home)
        unfinished = [token for token, team in enumerate(shown) if team not in home]
        spread = picture.Spread([team.square for team in shown], running, len(home), unfinished)
        return picture.draw_field(lobby, spread, stops=state.track.stops)

    async def podium(self, guild_id: int, tokens: Sequence[int], users: Users) -> bytes:
        """For a post. The winner's token comes first."""
        return await self._podium(tokens, await self._avatars.within(PATIENCE, guild_id, users))

    async def _prepare(self, guild_id: int, game: Game) -> None:
        if not picture.is_prepared(game):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have painted it while this one waited.
                if not picture.is_prepared(game):
                    await asyncio.to_thread(picture.keep, game, await call(picture.paint, game))

    async def _podium(
        self,
        tokens: Sequence[int],
        members: picture.Faces,
        computers: picture.Faces = picture.NO_FACES,
    ) -> bytes:
        """Drawn in a thread. One with no member's face is kept, for every server to use."""
        faces = {**computers, **members}
        places = tuple(picture.Placed(token, faces.get(token)) for token in tokens)
        async with self._drawing_a_podium:
            drawn = self._podiums.get(places) or await asyncio.to_thread(
                picture.draw_podium, places
            )
            if not members:
                self._podiums[places] = drawn
            return drawn
