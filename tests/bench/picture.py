"""How quick and how small the pictures are: `python -m tests.bench.picture`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from random import Random
from statistics import mean, median, quantiles
from time import perf_counter, process_time

from PIL import Image, ImageSequence

from bot.picture import Placed, draw, draw_podium, read_face, replay
from engine import (
    PRESET_NAMES,
    Board,
    Game,
    Join,
    Phase,
    Roll,
    Rules,
    SeededRoller,
    Start,
    new_game,
    preset,
)
from engine.game import Outcome
from engine.strategy import sensible_roll
from tests.picture.avatars import busy

FACES = {token: read_face(busy(token)) for token in range(6)}


def outcomes(game: Game, players: int, seed: str) -> Iterator[Outcome]:
    """Every step of one game, from the first player joining."""
    roller = SeededRoller(seed)
    for command in (*map(Join, range(players)), Start()):
        yield (outcome := game.play(command, roller))
        game = outcome.game
    while game.phase is Phase.PLAYING:
        roll = sensible_roll(game) if game.throws else Roll(game.current.id)
        yield (outcome := game.play(roll, roller))
        game = outcome.game


def timed(work: Callable[..., object], *arguments: object) -> float:
    """Milliseconds."""
    start = perf_counter()
    work(*arguments)
    return (perf_counter() - start) * 1000


def first_drawings() -> None:
    print(f"first draw of the process: {timed(draw, new_game(preset('steep'))):.0f} ms")
    hundreds = [timed(draw, new_game(preset("random", seed))) for seed in range(9)]
    print(f"first draw, 100 squares: {median(hundreds):.0f} ms")
    starts = Random(1).sample(range(60, 350), 24)
    snakes, ladders = {at: at - 57 for at in starts[:12]}, {at: at + 43 for at in starts[12:]}
    large = new_game(Board.of(400, snakes=snakes, ladders=ladders))
    print(f"first draw, 400 squares and 24 jumps: {timed(draw, large):.0f} ms")


def moves(players: int, games_at_once: int, *, pool: bool = False) -> None:
    """Each position is drawn once. Many games at once defeat the memory of recent bands."""
    lobby = new_game(rules=Rules(pool=pool))
    draw(lobby)
    games = [
        chain.from_iterable([outcomes(lobby, players, f"{table} {n}") for n in range(20)])
        for table in range(games_at_once)
    ]
    positions = list(islice(chain.from_iterable(zip(*games, strict=False)), 4000))[-1000:]
    ours = [timed(draw, *position) for position in positions]
    pictures = [Image.open(BytesIO(draw(*position))) for position in positions[::50]]
    rgb, palette = (
        mean(timed(picture.convert(mode).save, BytesIO(), "PNG") for picture in pictures)
        for mode in ("RGB", "P")
    )
    print(
        f"move{' with the pool' * pool}, "
        f"{players} players, {games_at_once} game(s) at once: mean {mean(ours):.2f} ms, "
        f"p99 {quantiles(ours, n=100)[-1]:.2f} ms; Pillow's RGB PNG {rgb:.1f} ms, "
        f"{rgb / mean(ours):.0f} times as long; its palette PNG {palette:.1f} ms, "
        f"{palette / mean(ours):.1f} times as long"
    )


def with_faces(players: int, *, pool: bool = False) -> None:
    """CPU time. The two kinds take turns, a game each, so that a busy machine slows both alike."""
    lobby, spent, count = new_game(rules=Rules(pool=pool)), [0.0, 0.0], 0
    for number in range(12):
        steps = list(outcomes(lobby, players, f"faces {number}"))
        # New faces for each game, so that shrinking them is counted.
        faces = {token: read_face(busy(number + token)) for token in range(players)}
        for kind, shown in enumerate(({}, faces)):
            start = process_time()
            for step in steps:
                draw(*step, shown)
            # The first games only fill the caches of sprites.
            spent[kind] += (process_time() - start) * (number >= 2)
        count += len(steps) * (number >= 2)
    plain, faced = (1000 * each / count for each in spent)
    print(
        f"move{' with the pool' * pool}, {players} faces: {faced:.2f} ms of CPU, "
        f"{faced / plain - 1:+.0%} on {plain:.2f} ms with none"
    )


def podiums() -> None:
    avatar = busy(0)
    print(f"reading an avatar: {median(timed(read_face, avatar) for _ in range(9)):.1f} ms")
    for count in (2, 6):
        places = [Placed(token, FACES[token]) for token in range(count)]
        took = median(timed(draw_podium, places) for _ in range(9))
        print(f"podium of {count} faces: {took:.1f} ms, {len(draw_podium(places)) / 1000:.0f} kB")


def sizes() -> None:
    rules = Rules(bump=True, power_ups=True)
    for name in PRESET_NAMES:
        steps = list(islice(outcomes(new_game(preset(name, 1), rules), 6, name), 200))
        plain, faced = (max(len(draw(*step, each)) for step in steps) for each in ({}, FACES))
        print(f"largest {name}: {plain / 1000:.1f} kB, and {faced / 1000:.1f} kB with six faces")


def replays() -> None:
    lobby = new_game()
    games = (list(outcomes(lobby, 4, str(seed))) for seed in range(1000))
    usual = next(steps for steps in games if steps[-1].game.rolls == 100)
    # Nobody gets past six snakes in a row, so the game runs to the limit.
    wall = Board.of(snakes={94 + n: 40 + n for n in range(6)})
    walled = Board(100, (*(j for j in lobby.board.jumps if j.start < 80), *wall.jumps))
    for steps in (usual, list(outcomes(replace(lobby, board=walled), 6, "long"))):
        game, events = steps[-1].game, [event for step in steps for event in step.events]
        draw(game)
        seconds, gif = timed(replay, game, events) / 1000, replay(game, events)
        frames = ImageSequence.Iterator(Image.open(BytesIO(gif)))
        lasts = sum(frame.info["duration"] for frame in frames) / 1000
        print(
            f"replay of {game.rolls} rolls: made in {seconds:.2f} s, "
            f"{len(gif) / 1e6:.2f} MB, lasts {lasts:.1f} s"
        )


if __name__ == "__main__":
    first_drawings()
    for players, games_at_once in ((2, 1), (6, 1), (4, 100)):
        moves(players, games_at_once)
    moves(4, 100, pool=True)
    for players in (2, 6):
        with_faces(players)
    with_faces(4, pool=True)
    podiums()
    sizes()
    replays()
