"""Fits a game of any length into a short film."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from bot.picture.moves.dice import Throw
from engine.events import (
    Bounced,
    DiceRolled,
    Event,
    Hop,
    PlayerId,
    PlayerJoined,
    PlayerLeft,
    PlayerMoved,
)

# All times are milliseconds.
_FILM_TIME = 25_500
# Any faster and the eye loses the tokens. The middle of a longer game is skimmed instead: it shows
# as a series of still positions.
_TOP_SPEED = 3.5
_OPENING_TIME, _ENDING_TIME = 5_000, 10_000
# A skimmed position shows for this many ordinary frames.
_SKIM_FRAMES = 6


class Scene(NamedTuple):
    """One hop, the squares of the other tokens meanwhile, and the throw that caused it."""

    hop: Hop
    token: int
    others: dict[int, int]
    throw: Throw


class Shot(NamedTuple):
    """One frame: how far through a scene it is, from 0 to 1, and how long it shows."""

    scene: Scene
    progress: float
    time: int


def scenes_of(events: Sequence[Event]) -> list[Scene]:
    tokens: dict[PlayerId, int] = {}
    squares: dict[int, int] = {}
    scenes, throw = [], Throw()
    for event in events:
        if isinstance(event, PlayerJoined):
            tokens[event.player] = event.token
            squares[event.token] = 0
        elif isinstance(event, PlayerLeft):
            del squares[tokens.pop(event.player)]
        elif isinstance(event, DiceRolled):
            throw = Throw(tokens[event.player], event.faces)
        elif isinstance(event, Hop):
            token = tokens[event.player]
            others = {t: at for t, at in squares.items() if t != token}
            scenes.append(Scene(event, token, others, throw))
            squares[token] = event.end
    return scenes


def shots_of(scenes: Sequence[Scene], frame_time: int) -> Iterator[Shot]:
    """Frames that last no longer than `_FILM_TIME` in all."""
    starts = [0.0, *accumulate(_natural_time(scene.hop) for scene in scenes)]
    total = starts[-1]

    def part(start: float, end: float, time: float, *, skim: bool = False) -> Iterator[Shot]:
        step = frame_time * (_SKIM_FRAMES if skim else 1)
        count = int(time // step)
        for frame in range(count):
            moment = start + (end - start) * frame / count
            n = bisect_right(starts, moment) - 1
            progress = (moment - starts[n]) / (starts[n + 1] - starts[n])
            yield Shot(scenes[n], 1 if skim else progress, step)

    if total <= _FILM_TIME * _TOP_SPEED:
        yield from part(0, total, min(total, _FILM_TIME))
        return
    opening, ending = 2 * _OPENING_TIME, total - 2 * _ENDING_TIME
    skim_time = _FILM_TIME - _OPENING_TIME - _ENDING_TIME
    yield from part(0, opening, _OPENING_TIME)
    yield from part(opening, ending, skim_time, skim=True)
    yield from part(ending, total, _ENDING_TIME)


def _natural_time(hop: Hop) -> float:
    distance = abs(hop.end - hop.start)
    if isinstance(hop, PlayerMoved | Bounced):
        return 160 + 110 * min(distance, 8)
    return 550 + 10 * min(distance, 45)
