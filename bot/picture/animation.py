"""The replay of a finished game."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from PIL import GifImagePlugin, Image

from bot.picture.board.backgrounds import BACKGROUNDS, Background, keep, pixels_of
from bot.picture.board.stops import stop_stamps
from bot.picture.canvas.grid import HEIGHT, WIDTH
from bot.picture.canvas.palette import CLEAR, Pixels, palette
from bot.picture.canvas.sprites import stamped
from bot.picture.moves.trail import way
from bot.picture.players.faces import NO_FACES, Faces
from bot.picture.players.placement import figure_stamps, lone_size, token_stamps
from bot.picture.still import position_stamps
from bot.picture.timeline import Scene, scenes_of, shots_of
from engine import Game
from engine.events import Event

_MOST_BYTES = 4_000_000
# Milliseconds. Browsers slow down frames under 20.
_FRAME_TIME = 30
_FIRST_HOLD, _LAST_HOLD = 600, 3_000
# The fraction of a scene for which the token rests where it has landed.
_REST = 0.15
_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP_LAST_FRAME = 1


def replay(
    game: Game,
    events: Sequence[Event],
    faces: Faces = NO_FACES,
    painted: Background | None = None,
    stops: Sequence[int] = (),
) -> bytes:
    """A GIF of at most 30 seconds and 4 MB, from all the game's events. Slow.

    With the board `painted` already, a worker is spared the step that takes the most memory.
    """
    if painted:
        keep(game, painted)
    background, scenes = BACKGROUNDS.prepare(game), scenes_of(events)
    frame_time = _FRAME_TIME
    # Large tokens on a busy board can make the file too big. Halve the frame rate until it fits.
    frames = partial(_frames, background, game, scenes, faces, stops)
    while len(gif := _encode_gif(frames(frame_time))) > _MOST_BYTES:
        frame_time *= 2
    return gif


def _frames(
    background: Background,
    game: Game,
    scenes: Sequence[Scene],
    faces: Faces,
    stops: Sequence[int],
    frame_time: int,
) -> Iterator[tuple[Pixels, int]]:
    grid = background.grid
    board = stamped(pixels_of(background), stop_stamps(grid, stops))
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


def _encode_gif(frames: Iterable[tuple[Pixels, int]]) -> bytes:
    """A looping GIF of pictures, each with its milliseconds. A frame holds only what changed.

    Pillow's `save` is not used, because it would hold every frame in memory at once.
    """
    screen = struct.pack("<HHBBB", WIDTH, HEIGHT, _GLOBAL_PALETTE_OF_256, 0, 0)
    parts = [b"GIF89a", screen, palette().tobytes(), _LOOP_FOR_EVER]
    shown: Pixels = np.full((HEIGHT, WIDTH), CLEAR, np.uint8)
    for pixels, milliseconds in frames:
        changed = pixels != shown
        rows = _extent(np.flatnonzero(changed.any(axis=1)).tolist())
        columns = _extent(np.flatnonzero(changed[rows].any(axis=0)).tolist())
        patch = np.where(changed[rows, columns], pixels[rows, columns], np.uint8(CLEAR))
        parts += GifImagePlugin.getdata(
            Image.fromarray(patch),
            (columns.start, rows.start),
            duration=milliseconds,
            transparency=CLEAR,
            disposal=_KEEP_LAST_FRAME,
        )
        shown = pixels
    return b"".join((*parts, b";"))


def _extent(places: list[int]) -> slice:
    """A frame cannot be empty, so one that changes nothing is a single clear pixel."""
    return slice(places[0], places[-1] + 1) if places else slice(0, 1)
