"""Paints everything about a board that no move changes."""

from itertools import cycle

from PIL import Image

from bot.picture import colours, emblems, scenery
from bot.picture.colours import Hue
from bot.picture.grid import HEIGHT, WIDTH, Grid, grid_for
from bot.picture.ladders import draw_ladder
from bot.picture.numbers import write_number
from bot.picture.pen import Curve, Pen, headings, length, spaced
from bot.picture.routes import plan_routes
from bot.picture.snakes import draw_snake
from engine import Board, Jump, JumpKind, PowerUp
from engine.power_ups import PowerUpSquares

_ZOOM = 3
_KIND_HUES = {
    JumpKind.LADDER: colours.GREEN,
    JumpKind.CROCODILE: colours.BLUE,
    JumpKind.TRAMPOLINE: colours.GOLD,
}
_POWER_UPS = {PowerUp.SHIELD: emblems.draw_shield, PowerUp.DOUBLE: emblems.draw_double}


def paint_board(board: Board, power_ups: PowerUpSquares) -> tuple[Image.Image, dict[int, Curve]]:
    """The board in RGB, and the routes of its jumps by their first squares."""
    grid = grid_for(board.size)
    jumps = list(board.jumps)
    routes = plan_routes(board, grid, jumps)
    snake_hues = cycle(colours.SNAKE_HUES)
    hues = {jump.start: _KIND_HUES.get(jump.kind) or next(snake_hues) for jump in board.jumps}
    grounds = {square: colours.SQUARES[1 - square % 2] for square in range(1, board.size)}
    grounds |= {square: hue.pale for square, hue in hues.items()}
    grounds[board.size] = colours.GOLD.main

    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), colours.NIGHT)
    pen = Pen.on(image, _ZOOM)
    scenery.draw_jungle(pen, grid)
    scenery.draw_lane(pen, grid)
    scenery.draw_road(pen, grid, grounds)
    for jump in jumps:
        pen.disc(routes[jump.start][-1], grid.unit * 0.27, hues[jump.start].pale)
    for jump in sorted(jumps, key=lambda jump: jump.kind != JumpKind.LADDER):
        _draw_jump(pen, grid, jump, routes[jump.start], hues[jump.start], grid.unit)
    emblems.draw_trophy(pen.at(grid.spot(board.size), grid.unit * 0.3))
    for square, power_up in power_ups:
        _POWER_UPS[power_up](pen.at(grid.spot(square), grid.unit * 0.27))

    image = image.reduce(_ZOOM)
    for square, ground in grounds.items():
        corner, _ = grid.number_box(square)
        write_number(image, square, corner, grid.digit_height, colours.INK, ground)
    return image, routes


def _draw_jump(pen: Pen, grid: Grid, jump: Jump, route: Curve, hue: Hue, unit: float) -> None:
    if jump.kind == JumpKind.SNAKE:
        draw_snake(pen, route, unit, hue)
    elif jump.kind == JumpKind.LADDER:
        draw_ladder(pen, route, unit)
    else:
        _draw_arrow(pen, route, unit, hue)
        leftwards = route[-1].real < route[0].real
        emblem = pen.at(route[0] - grid.width * 0.08, grid.unit * 0.35, mirrored=leftwards)
        if jump.kind == JumpKind.CROCODILE:
            emblems.draw_crocodile(emblem)
        else:
            emblems.draw_trampoline(emblem)


def _draw_arrow(pen: Pen, route: Curve, unit: float, hue: Hue) -> None:
    points = spaced(route, max(6, round(length(route) / unit * 11)))
    for n in range(len(points) - 3, 0, -2):
        pen.line(points[n - 1 : n + 1] * 0.6 + points[n] * 0.4, hue.dark, unit * 0.05)
    tip = pen.at(route[-1], headings(route)[-1] * unit * 0.11)
    tip.shape((1, -0.7 + 0.9j, -0.4, -0.7 - 0.9j), hue.dark, hue.dark, 0.12)
