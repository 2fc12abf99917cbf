"""Paints everything about a board that no move changes."""

from itertools import cycle

from PIL import Image

from bot.picture.board import scenery
from bot.picture.board.jumps import draw_ladder, draw_snake
from bot.picture.board.routes import plan_routes
from bot.picture.canvas import colours, emblems
from bot.picture.canvas.colours import WHITE, Hue
from bot.picture.canvas.grid import HEIGHT, WIDTH, Grid, grid_for
from bot.picture.canvas.numbers import digit_width, write_number
from bot.picture.canvas.pen import Curve, Pen, headings, length, spaced
from engine import Board, Jump, JumpKind, PowerUp
from engine.power_ups import PowerUpSquares

_ZOOM = 3
# If a board's jumps add up to more pixels than this, drawing them all makes an unreadable tangle.
_TANGLE = 7_000
_HUES = {
    JumpKind.SNAKE: colours.SNAKE_HUES,
    JumpKind.LADDER: colours.LADDER_HUES,
    JumpKind.CROCODILE: (colours.BLUE,),
    JumpKind.TRAMPOLINE: (colours.GOLD,),
}
# What lies lowest is drawn first.
_LAYERS = (JumpKind.LADDER, JumpKind.SNAKE, JumpKind.CROCODILE, JumpKind.TRAMPOLINE)
_POWER_UPS = {PowerUp.SHIELD: emblems.draw_shield, PowerUp.DOUBLE: emblems.draw_double}


def paint_board(
    board: Board, power_ups: PowerUpSquares, detail: float = 1
) -> tuple[Image.Image, dict[int, Curve]]:
    """The board in RGB, and the routes of its jumps by their first squares.

    Less `detail` turns more of the jumps into signposts, which have no route.
    """
    grid = grid_for(board.size)
    drawn, signposted, unit = _split_up(board, grid, _TANGLE * detail)
    routes = plan_routes(board, grid, drawn, [square for square, _ in power_ups])
    supply = {kind: cycle(hues) for kind, hues in _HUES.items()}
    hues = {jump.start: next(supply[jump.kind]) for jump in sorted(drawn)}
    hues |= {j.start: colours.GREEN if j.end > j.start else colours.CORAL for j in signposted}
    tints = {square: hue.pale for square, hue in hues.items()} | {board.size: colours.GOLD.main}

    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), colours.NIGHT)
    pen = Pen.on(image, _ZOOM)
    scenery.draw_jungle(pen, grid)
    scenery.draw_workers(pen, grid)
    scenery.draw_road(pen, grid, tints)
    for jump in drawn:
        pen.disc(routes[jump.start][-1], grid.unit * 0.29, hues[jump.start].pale)
    # Higher snakes go underneath, so that no body lies on a head.
    for jump in sorted(drawn, key=lambda jump: (_LAYERS.index(jump.kind), -jump.start)):
        _draw_jump(pen, grid, jump, routes[jump.start], hues[jump.start], unit)
    for jump in signposted:
        _draw_signpost(pen, grid, jump, hues[jump.start])
    emblems.draw_trophy(pen.at(grid.spot(board.size), grid.unit * 0.3))
    for square, power_up in power_ups:
        _POWER_UPS[power_up](pen.at(grid.spot(square), grid.unit * emblems.POWER_UP_REACH))

    image = image.reduce(_ZOOM)
    for jump in signposted:
        _label_signpost(image, grid, jump, hues[jump.start])
    for square in range(1, board.size + 1):
        ground = tints.get(square) or scenery.square_colour(square)
        corner, _ = grid.number_box(square)
        write_number(image, square, corner, grid.digit_height, colours.INK, ground)
    return image, routes


def _split_up(board: Board, grid: Grid, room: float) -> tuple[list[Jump], list[Jump], float]:
    """The jumps to draw, the jumps to signpost, and the measure to draw by: slimmer in a crowd."""
    spans = {jump: abs(grid.spot(jump.end) - grid.spot(jump.start)) for jump in board.jumps}
    drawn, signposted, used = [], [], 0.0
    # Signposts add clutter too, so a board that needs them gets less room for drawn jumps.
    if sum(spans.values()) > room:
        room *= 0.7 * (1 - len(spans) / board.size)
    for jump in sorted(spans, key=spans.__getitem__):
        if used + spans[jump] <= room:
            drawn.append(jump)
            used += spans[jump]
        else:
            signposted.append(jump)
    crowding = used * grid.unit / (WIDTH * HEIGHT)
    return drawn, signposted, grid.unit * min(1, max(0.6, 1.3 - 0.8 * crowding))


def _draw_jump(pen: Pen, grid: Grid, jump: Jump, route: Curve, hue: Hue, unit: float) -> None:
    if jump.kind == JumpKind.SNAKE:
        draw_snake(pen, route, unit, hue)
    elif jump.kind == JumpKind.LADDER:
        draw_ladder(pen, route, unit, hue)
    else:
        _draw_arrow(pen, route, grid.unit, hue)
        leftwards = route[-1].real < route[0].real
        emblem = pen.at(route[0] - grid.width * 0.08, grid.unit * 0.35, mirrored=leftwards)
        if jump.kind == JumpKind.CROCODILE:
            emblems.draw_crocodile(emblem)
        else:
            emblems.draw_trampoline(emblem)


def _draw_arrow(pen: Pen, route: Curve, unit: float, hue: Hue) -> None:
    points = spaced(route, max(6, round(length(route) / unit * 9)))
    for n in range(len(points) - 2, 0, -2):
        pen.line(points[n - 1 : n + 1], hue.dark, unit * 0.055)
    tip = pen.at(route[-1], headings(route)[-1] * unit * 0.13)
    tip.shape((1, -0.7 + 0.9j, -0.4, -0.7 - 0.9j), hue.dark, hue.dark, 0.12)


def _draw_signpost(pen: Pen, grid: Grid, jump: Jump, hue: Hue) -> None:
    """On a crowded board, the longest jumps get only a plate with an arrow and their end."""
    start, end = _plate(grid, jump)
    height = (end - start).imag
    pen.box(start, end, hue.dark, (height * 0.25,) * 4)
    arrow = pen.at(
        start + height * (0.34 + 0.5j), height * (0.22 if jump.end > jump.start else -0.22)
    )
    arrow.shape((-1.2j, 1 + 1j, -1 + 1j), WHITE)


def _label_signpost(image: Image.Image, grid: Grid, jump: Jump, hue: Hue) -> None:
    _, end = _plate(grid, jump)
    height = _digit_height(grid)
    corner = end - complex(digit_width(height) * len(str(jump.end)) + 2, height + 2)
    write_number(image, jump.end, corner, height, WHITE, hue.dark)


def _digit_height(grid: Grid) -> int:
    return round(grid.digit_height * 0.8)


def _plate(grid: Grid, jump: Jump) -> tuple[complex, complex]:
    height = _digit_height(grid)
    end = grid.corner(jump.start) + grid.extent - round(grid.unit * 0.04) * (1 + 1j)
    width = digit_width(height) * len(str(jump.end)) + height + 2
    return end - complex(width, height + 4), end
