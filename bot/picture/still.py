"""The picture of one position."""

from collections.abc import Sequence

from bot.picture.backgrounds import BACKGROUNDS, pixels_of
from bot.picture.png import BAND_HEIGHT, BANDS, deflate_bands, join_bands
from bot.picture.sprites import Stamp, stamped
from bot.picture.tokens import token_sprite
from engine import Game
from engine.events import Event


def draw(game: Game, last_move: Sequence[Event] = ()) -> bytes:
    """An 800×600 PNG of the game. Safe in any thread."""
    background = BACKGROUNDS.prepare(game)
    grid = background.grid
    stamps = [
        Stamp.around(
            grid.spot(p.square) if p.square else grid.lane_spot(p.token), token_sprite(p.token, 36)
        )
        for p in game.players
    ]
    changed = {
        band
        for sprite, _, top in stamps
        for band in range(top // BAND_HEIGHT, (top + len(sprite) - 1) // BAND_HEIGHT + 1)
        if 0 <= band < BANDS
    }
    bands = deflate_bands(stamped(pixels_of(background), stamps), changed, quick=True)
    return join_bands({**background.bands, **bands}.values())


def is_prepared(game: Game) -> bool:
    """Whether the board is painted already, so that `draw` takes about a millisecond."""
    return BACKGROUNDS.find(game) is not None
