"""Matches and results for tests that start below the host."""

import itertools
from dataclasses import replace

from engine import Phase, Player, new_game
from engine.events import GameWon
from storage.model.clock import Clock, TurnClock
from storage.model.match import Forecast, Match, Place
from storage.model.seats import Luck, Seat, Seats

NOW = 1_767_300_000.0
ids = itertools.count(10**18)


def new_match(*users, guild_id=1, channel_id=None, due_at=None, **fields):
    players = tuple(Player(seat, seat) for seat in range(len(users)))
    seat = Seat(played=True, luck=Luck(1, 2, (1, 0, 0, 0, 0, 3)))
    return Match(
        id=next(ids),
        place=Place(guild_id, channel_id or next(ids)),
        seats=Seats((seat,) * len(users), dict(enumerate(users))),
        game=replace(new_game(), players=players, phase=Phase.PLAYING),
        forecast=Forecast(43.3, (57, 67, 77, 87, 97)),
        clock=Clock(TurnClock(NOW), 60, due_at),
        **{"version": 1, "seed": "5" * 64, "start_id": 7, **fields},
    )


def won(match, turns=20, now=NOW):
    """By its first seat."""
    winner, *others = match.game.players
    players = (replace(winner, square=100, turns=turns), *others)
    game = replace(match.game, phase=Phase.FINISHED, winner=0, players=players)
    return replace(
        match,
        game=game,
        version=match.version + 1,
        counted=True,
        clock=replace(match.clock, ended_at=now),
    )


async def store_win(store, winner, *losers, turns=20, now=NOW, guild_id=1):
    match = await store.games.open(new_match(winner, *losers, guild_id=guild_id), (), 3)
    await store.games.save(match, won(match, turns, now), [GameWon(0, turns, False)], None, now)
