"""What the database kept, as plain values for the audit."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from engine import events
from storage import codec, schema
from storage.races.runs import BEST_FIRST
from storage.store import Store


class Move(NamedTuple):
    """A stored move, with the step and the user on turn before it, and the squares after it."""

    interaction_id: int | None
    encoded: bytes
    events: tuple
    step: int
    on_turn: int | None
    next_step: int
    squares: frozenset

    @property
    def rolls(self):
        return [event for event in self.events if isinstance(event, events.DiceRolled)]


@dataclass
class Kept:
    """`games` pairs each match with its moves, and `races` each race with its runs, best first.

    `tiles` pairs each tile race's state with its entries.
    """

    games: list
    set_aside: list
    races: list
    lobbies: dict
    standings: list
    results: list
    run_points: list
    bans: set
    tiles: list


async def read(address):
    store = Store(address)
    rows = store.database.rows
    try:
        moves, runs = defaultdict(list), defaultdict(list)
        for row in await rows(schema.moves.select().order_by(schema.moves.c.version)):
            moves[row.game_id].append(row)
        for row in await rows(schema.runs.select().order_by(*BEST_FIRST)):
            runs[row.race_id].append(row)
        games = await rows(
            schema.games.select().with_only_columns(*schema.games.c["guild_id", "id"])
        )
        matches = filter(None, [await store.games.by_id(*row) for row in games])
        races = [await store.races.by_id(row.id) for row in await rows(schema.races.select())]
        tiles = [
            await store.tiles.read(row.guild_id, row.id, ())
            for row in await rows(schema.tile_races.select())
        ]
        return Kept(
            games=[(match, list(_followed(match, moves[match.id]))) for match in matches],
            set_aside=await store.games.set_aside_ids(),
            races=[(race, runs[race.id]) for race in races],
            lobbies={race.id: (await store.races.course(race.id)).lobby for race in races},
            standings=await rows(schema.standings.select()),
            results=await rows(schema.results.select()),
            run_points=await rows(schema.run_points.select()),
            bans={row.user_id for row in await rows(schema.bans.select())},
            tiles=[(state, await store.tiles.entries(state.race)) for state in tiles],
        )
    finally:
        await store.database.close()


def _followed(match, rows):
    """Replays the moves from their events alone, so that they can check the snapshot."""
    users, at, step, on_turn = match.seats.users, {}, 0, None
    for row in rows:
        happened, before = codec.decode_events(row.events), (step, on_turn)
        for event in happened:
            match event:
                case events.PlayerJoined(seat):
                    at[users[seat]] = 0
                case events.Hop(seat, _, end):
                    at[users[seat]] = end
                case events.PlayerLeft(seat):
                    del at[users[seat]]
                    step += step > 0 and (users[seat] == on_turn or len(at) == 1)
                case events.TurnStarted(seat):
                    on_turn = users[seat]
                case events.GameStarted() | events.DiceRolled():
                    step += 1
        yield Move(row.interaction_id, row.events, happened, *before, step, frozenset(at.items()))
