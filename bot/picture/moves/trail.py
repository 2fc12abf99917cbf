"""The way a token went: as a line for the replay to follow, and as dots for the still picture."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from bot.picture.board.backgrounds import Background
from bot.picture.board.routes import arc
from bot.picture.canvas.grid import Grid
from bot.picture.canvas.pen import Curve, length, spaced
from bot.picture.canvas.sprites import Stamp
from bot.picture.players.tokens import dot_sprite
from engine.events import Bounced, Event, Hop, PlayerId, PlayerMoved

# A chain can run through hundreds of jumps, and every dot costs time and bytes.
_MOST_DOTS = 100
_LEAP = tuple(n / 8 for n in range(9))


def way(background: Background, hop: Hop, token: int) -> Curve:
    """The path of one hop. A token takes about the same time between each point and the next."""
    grid = background.grid
    if isinstance(hop, PlayerMoved | Bounced):
        leaps = _leaps(grid, hop, token, grid.unit * 0.32)
        return np.concatenate([leaps[0][:1], *(leap[1:] for leap in leaps)])
    start, end = (grid.spot(at) if at else grid.lane_spot(token) for at in (hop.start, hop.end))
    if hop.start not in background.routes:
        return arc(start, end, 0)
    return np.concatenate(([start], background.routes[hop.start], [end]))


def trail_stamps(
    background: Background, events: Sequence[Event], tokens: Mapping[PlayerId, int]
) -> list[Stamp]:
    """A ring where the move began, a large dot on each square of the walk, small dots between."""
    grid = background.grid
    small = min(14, max(8, 2 * round(grid.unit * 0.09)))
    between, marks = [], []
    for hop in (event for event in events if isinstance(event, Hop)):
        # Whoever has left has no token any more, and leaves a trail of no colour.
        token = tokens.get(hop.player)
        if isinstance(hop, PlayerMoved | Bounced):
            leaps = _leaps(grid, hop, token or 0, grid.unit * 0.12)
            steps = (2, 4, 6) if grid.width > 6 * small else (4,)
            points = [leap[step] for leap in leaps for step in steps]
            large = dot_sprite(token, 2 * round(small * 0.75))
            marks += [Stamp.around(leap[-1], large) for leap in leaps]
            if isinstance(hop, PlayerMoved) and hop.start:
                ring = dot_sprite(token, 2 * round(small * 1.1), hollow=True)
                marks.append(Stamp.around(leaps[0][0], ring))
        else:
            line = way(background, hop, token or 0)
            points = spaced(line, max(3, round(length(line) / small / 1.7)))[1:-1].tolist()
        dot = dot_sprite(token, small)
        between += [(at, dot) for at in points]
    return [
        Stamp.around(at, dot)
        for at, dot in between[:: len(between) // _MOST_DOTS + 1]
        if not grid.on_number(at, small / 2)
    ] + marks


def _leaps(grid: Grid, walk: Hop, token: int, rise: float) -> list[list[complex]]:
    """One small leap for each square. A bounce bows the other way, so both walks show."""
    step = 1 if walk.end >= walk.start else -1
    spots = [grid.spot(square) for square in range(walk.start + step, walk.end + step, step)]
    leaps = []
    if walk.start:
        spots.insert(0, grid.spot(walk.start))
    else:
        # Down the lane and round its corner, not across the board.
        start, end = grid.lane_spot(token), spots[0]
        bend = complex(start.real, end.imag)
        leaps.append([bend + (start - bend) * (1 - t) ** 3 + (end - bend) * t**3 for t in _LEAP])
    for start, end in pairwise(spots):
        bow = 4 * rise * step * (1 if abs((end - start).imag) > grid.height else -1j)
        leaps.append([start + (end - start) * t + bow * t * (1 - t) for t in _LEAP])
    return leaps
