"""The replay of a finished game."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.picture.backgrounds import BACKGROUNDS, Background, keep, pixels_of
from bot.picture.faces import NO_FACES, Faces
from bot.picture.gif import encode_gif
from bot.picture.palette import Pixels
from bot.picture.placement import figure_stamps, lone_size, token_stamps
from bot.picture.sprites import stamped
from bot.picture.still import position_stamps
from bot.picture.timeline import Scene, scenes_of, shots_of
from bot.picture.trail import way
from engine import Game
from engine.events import Event

_MOST_BYTES = 4_000_000
# Milliseconds. Browsers slow down frames under 20.
_FRAME_TIME = 30
_FIRST_HOLD, _LAST_HOLD = 600, 3_000
# The fraction of a scene for which the token rests where it has landed.
_REST = 0.15


def replay(
    game: Game, events: Sequence[Event], faces: Faces = NO_FACES, painted: Background | None = None
) -> bytes:
    """A GIF of at most 30 seconds and 4 MB, from all the game's events. Slow.

    With the board `painted` already, a worker is spared the step that takes the most memory.
    """
    if painted:
        keep(game, painted)
    background, scenes = BACKGROUNDS.prepare(game), scenes_of(events)
    frame_time = _FRAME_TIME
    # Large tokens on a busy board can make the file too big. Halve the frame rate until it fits.
    frames = partial(_frames, background, game, scenes, faces)
    while len(gif := encode_gif(frames(frame_time))) > _MOST_BYTES:
        frame_time *= 2
    return gif


def _frames(
    background: Background, game: Game, scenes: Sequence[Scene], faces: Faces, frame_time: int
) -> Iterator[tuple[Pixels, int]]:
    board, grid = pixels_of(background), background.grid
    standing = partial(token_stamps, grid, faces=faces)
    if scenes:
        hop, token, others, _ = scenes[0]
        yield stamped(board, standing(others | {token: hop.start})), _FIRST_HOLD
    for (hop, token, others, throw), progress, time in shots_of(scenes, frame_time):
        travelled = progress / (1 - _REST)
        if travelled >= 1:
            stamps = standing(others | {token: hop.end})
        else:
            line = way(background, hop, token)
            point, fraction = divmod(travelled * (len(line) - 1), 1)
            at = line[int(point)] * (1 - fraction) + line[int(point) + 1] * fraction
            size = lone_size(grid, with_face=token in faces)
            stamps = standing(others) + figure_stamps(at, token, size, faces)
        yield stamped(board, throw.stamps(game.rules.dice.sides) + stamps), time
    yield stamped(board, position_stamps(background, game, (), faces)), _LAST_HOLD
