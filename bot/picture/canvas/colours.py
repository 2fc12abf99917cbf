"""Every colour in the picture. The art is flat, so 256 colours hold it without banding."""

from typing import NamedTuple


class Hue(NamedTuple):
    """One colour's shades: for an outline, a body, its markings, and the squares at its ends."""

    dark: str
    main: str
    light: str
    pale: str


NIGHT = "#123f44"
LEAVES = ("#18504f", "#20655b", "#2e8068")
INK = "#24303f"
WHITE = "#ffffff"
RED = "#ec2a3f"

SQUARES = ("#fff8e8", "#f6e7c8")
KERB = "#cdb184"

CORAL = Hue("#9c2f35", "#f0625a", "#ffc9a3", "#ffc9bd")
VIOLET = Hue("#4b3590", "#8d6fdc", "#dccdfb", "#dccdfb")
TEAL = Hue("#0d6068", "#1fb0aa", "#b5ece0", "#b5ece0")
PINK = Hue("#8f2a62", "#e868a8", "#fdcfe4", "#fdcfe4")
BLUE = Hue("#1f4a94", "#4a94ec", "#c2e0fb", "#c2e0fb")
GREEN = Hue("#24602f", "#55ac48", "#d3eca4", "#d3eca4")
GOLD = Hue("#a8650f", "#ffc531", "#ffe795", "#ffe795")
OAK = Hue("#7d4720", "#d6933f", "#e8b062", GREEN.pale)
WALNUT = Hue("#5c3018", "#a9622f", "#d6933f", GREEN.pale)
HUES = (CORAL, VIOLET, TEAL, PINK, BLUE, GREEN, GOLD, OAK, WALNUT)
# Jumps take these in turn, so that the eye can follow each one where two cross.
LADDER_HUES = (OAK, WALNUT)
SNAKE_HUES = (CORAL, TEAL, VIOLET, PINK, BLUE)

# For faces. Each is a ramp from shadow to highlight: rosy, warm and olive skin, then grey.
SKIN_RAMPS = (
    ("#2c1a18", "#5e3a33", "#96665a", "#cf9d8c", "#f7d7cb"),
    ("#24150d", "#5c3822", "#9a6542", "#d29f78", "#f8d6b8"),
    ("#3c2c1e", "#806244", "#b99a74", "#e6cca8"),
    ("#0c0c0e", "#58565a", "#aaa8a8"),
)

TOKEN_COLOURS = (RED, "#2a8cf4", "#ffc531", "#35b845", "#9a55e8", "#ff8514")
# The colours of a die's top, sides and pips: one set for each token, and a last one for dice
# that are nobody's: those on offer, and those of a player who has left.
DIE_COLOURS = (
    *zip(
        TOKEN_COLOURS,
        (CORAL.dark, BLUE.dark, OAK.main, GREEN.dark, VIOLET.dark, GOLD.dark),
        (WHITE, WHITE, INK, WHITE, WHITE, INK),
        strict=True,
    ),
    (SQUARES[0], KERB, INK),
)
