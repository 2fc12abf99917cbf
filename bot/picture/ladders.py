"""A wooden ladder, from its foot to the square where the player steps off."""

from bot.picture.colours import Hue
from bot.picture.pen import Curve, Pen, headings, length, ribbon, spaced


def draw_ladder(pen: Pen, route: Curve, unit: float, wood: Hue) -> None:
    rail, half_width = max(1.1, unit * 0.046), unit * 0.165
    steps = spaced(route, 2 * max(2, round(length(route) / (unit * 0.33))) + 1)
    rungs = zip(steps[1::2], (1j * headings(steps) * half_width)[1::2], strict=True)
    # A darker copy, a little lower, gives each piece of wood its thickness.
    depth = max(1, unit * 0.034) * (0.6 + 0.8j)
    for middle, side in rungs:
        for drop, colour in ((depth, wood.dark), (0, wood.light)):
            pen.line((middle - side + drop, middle + side + drop), colour, rail * 1.6)
    spine = spaced(route, 12)
    for side in (1j, -1j):
        line = spine + side * headings(spine) * half_width
        for drop, colour in ((depth, wood.dark), (0, wood.main)):
            pen.shape(ribbon(line + drop, rail), colour)
            pen.disc(line[0] + drop, rail * 1.1, colour)
            pen.disc(line[-1] + drop, rail * 1.1, colour)
