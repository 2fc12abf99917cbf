"""Tables and results for tests that start below the host."""

import itertools
from dataclasses import replace

from engine import Phase, Player, new_game
from storage.table import Luck, Seat, Table

NOW = 1_767_300_000.0
ids = itertools.count(10**18)


def new_table(*users, guild_id=1, channel_id=None, **fields):
    players = tuple(Player(seat, seat) for seat in range(len(users)))
    seat = Seat(played=True, luck=Luck(1, 2, (1, 0, 0, 0, 0, 3)))
    return Table(
        id=next(ids),
        guild_id=guild_id,
        channel_id=channel_id or next(ids),
        users=dict(enumerate(users)),
        seats=(seat,) * len(users),
        game=replace(new_game(), players=players, phase=Phase.PLAYING),
        **{
            "version": 1,
            "seed": "5" * 64,
            "start_id": 7,
            "since": NOW,
            "expected_rolls": 43.3,
            "lengths": (57, 67, 77, 87, 97),
            "timer": 60,
            **fields,
        },
    )


def won(table, turns=20, now=NOW):
    """By its first seat."""
    winner, *others = table.game.players
    players = (replace(winner, square=100, turns=turns), *others)
    game = replace(table.game, phase=Phase.FINISHED, winner=0, players=players)
    return replace(table, game=game, version=table.version + 1, counted=True, ended_at=now)


async def store_win(store, winner, *losers, turns=20, now=NOW, guild_id=1):
    table = await store.games.open(new_table(winner, *losers, guild_id=guild_id), (), 3)
    await store.games.save(table, won(table, turns, now), (), None, now)
