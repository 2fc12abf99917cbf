"""The picture of one position."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.picture.board.backgrounds import BACKGROUNDS, Background, pixels_of
from bot.picture.canvas.png import (
    BAND_HEIGHT,
    BANDS,
    band_lines,
    deflate,
    deflate_quickly,
    join_bands,
)
from bot.picture.canvas.sprites import Stamp, stamped
from bot.picture.moves.dice import Throw
from bot.picture.moves.picks import mark_stamps, marks_of
from bot.picture.moves.trail import trail_stamps
from bot.picture.moves.tray import tray_stamps
from bot.picture.players.faces import NO_FACES, Faces
from bot.picture.players.placement import token_stamps
from engine import Game, Phase
from engine.events import DiceRolled, Event

# The size to aim for, in bytes. The palette and headers add about 1 kB to it.
_USUAL_BYTES = 79_000
_MOVE_BYTES = 10_000
# More is allowed for a full tray, as squeezing it into the usual size takes half as long again.
_FULL_TRAY_BYTES = 6_000
# And for each face, because a photograph hardly compresses.
_FACE_BYTES = 1_500
_MOST_BYTES = 98_500


def draw(game: Game, last_move: Sequence[Event] = (), faces: Faces = NO_FACES) -> bytes:
    """An 800×600 PNG of the game, with the dice and trail of `last_move`. Safe in any thread."""
    background = BACKGROUNDS.prepare(game)
    stamps = partial(position_stamps, background, game, last_move)
    return encode(background, stamps, faces, _FULL_TRAY_BYTES if game.left_over else 0)


def encode(
    background: Background,
    stamps_with: Callable[[Faces], list[Stamp]],
    faces: Faces,
    extra: int = 0,
) -> bytes:
    """The PNG, up to `extra` bytes larger than usual. Faces are left out if they do not fit."""
    stamps = stamps_with(faces)
    pixels = stamped(pixels_of(background), stamps)
    changed = {number: band_lines(pixels, number) for number in _bands_under(stamps)}
    bands = list(background.bands)
    for number, lines in changed.items():
        bands[number] = deflate_quickly(lines)
    # If fast compression made the file too big, redo changed bands the slow way until it fits.
    limit = max(_USUAL_BYTES + extra, background.file_size + _MOVE_BYTES)
    limit = min(limit + _FACE_BYTES * len(faces), _MOST_BYTES)
    while (size := sum(len(band.deflated) for band in bands)) > limit and changed:
        number, lines = changed.popitem()
        bands[number] = deflate(lines)
    if faces and size > _MOST_BYTES:
        return encode(background, stamps_with, NO_FACES, extra)
    return join_bands(bands)


def is_prepared(game: Game) -> bool:
    """Whether the board is painted already, so that `draw` takes about a millisecond."""
    return BACKGROUNDS.find(game) is not None


def position_stamps(
    background: Background, game: Game, last_move: Sequence[Event], faces: Faces = NO_FACES
) -> list[Stamp]:
    """Everything that is drawn over the background, lowest layer first."""
    tokens = {player.id: player.token for player in game.players}
    squares = {player.token: player.square for player in game.players}
    on_turn = game.current.token if game.phase in (Phase.PLAYING, Phase.PAUSED) else None
    winner = None if game.winner is None else tokens.get(game.winner)
    trail = trail_stamps(background, last_move, tokens)
    throws = [Throw(tokens.get(e.player), e.faces) for e in last_move if isinstance(e, DiceRolled)]
    grid, sides = background.grid, game.rules.dice.sides
    if marks := marks_of(game):
        dice = throws[-1].stamps_above_tray(sides) if throws else []
        frames, badges = mark_stamps(grid, game, marks, squares, faces)
        offer = tray_stamps(game) + frames
    else:
        dice, offer, badges = throws[-1].stamps(sides) if throws else [], [], []
    ends = [mark.square for mark in marks]
    standing = token_stamps(grid, squares, on_turn, winner, faces, ends)
    return dice + trail + offer + standing + badges


def _bands_under(stamps: Sequence[Stamp]) -> set[int]:
    spans = {
        (top // BAND_HEIGHT, (top + len(sprite) - 1) // BAND_HEIGHT) for sprite, _, top in stamps
    }
    return {n for first, last in spans for n in range(max(first, 0), min(last + 1, BANDS))}
