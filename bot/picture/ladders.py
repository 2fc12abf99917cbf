"""A wooden ladder, from its foot to the square where the player steps off."""

from bot.picture.colours import SHADOW, WOOD
from bot.picture.pen import Curve, Pen, headings, length, ribbon, spaced


def draw_ladder(pen: Pen, route: Curve, unit: float) -> None:
    rail, edge = unit * 0.07, max(0.8, unit * 0.024)
    half_width = unit * 0.165
    steps = spaced(route, max(3, round(length(route) / (unit * 0.27)) + 1))
    ahead = headings(steps)
    rungs = [
        (step - side, step + side)
        for step, side in zip(steps, 1j * ahead * half_width, strict=True)
    ]
    spine = spaced(route, 12)
    spine[0] -= ahead[0] * unit * 0.12
    spine[-1] += ahead[-1] * unit * 0.12
    rails = [spine + side * headings(spine) * half_width for side in (1j, -1j)]
    for line in rails:
        pen.shape(ribbon(line + unit * (0.035 + 0.055j), rail / 2 + edge), SHADOW)
    for rung in rungs:
        pen.line(rung, WOOD.dark, rail * 0.8 + 2 * edge)
        pen.line(rung, WOOD.light, rail * 0.8)
    for line in rails:
        for colour, radius in ((WOOD.dark, rail / 2 + edge), (WOOD.main, rail / 2)):
            pen.shape(ribbon(line, radius), colour)
            pen.disc(line[0], radius, colour)
            pen.disc(line[-1], radius, colour)
