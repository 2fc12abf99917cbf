"""Live odds, best play, daily boards, and a 400-square board from its file to its picture."""

import asyncio
import random
import time
import timeit
import tracemalloc
from functools import partial
from statistics import mean, median

from bot import picture
from bot.boardfile import read_board
from bot.host.archive import replay
from bot.host.runtime.worker_processes import WorkerProcesses
from engine import (
    Dice,
    Join,
    Phase,
    Roll,
    Rules,
    SeededRoller,
    Start,
    analyse,
    board_warnings,
    new_game,
)
from engine.analysis.best_play import BestPlay
from engine.analysis.mistakes import mistakes_by_square
from engine.analysis.odds import Odds
from engine.analysis.pool_values import PoolValues
from engine.analysis.prepared import Prepared
from engine.presets import daily_board
from engine.random_boards import HOME_STRETCH
from storage.codec import encode_events
from tests.engine.positions import lobby, position

ends = random.Random(1).sample(range(2, 400), 60)
source = "size 400\n" + "\n".join(f"{a} -> {b}" for a, b in zip(ends[::2], ends[1::2], strict=True))

began = time.perf_counter()
large = read_board(source.encode())
analyse(large), board_warnings(large), picture.draw(new_game(large))
print(f"400 squares, 30 jumps: read, analysed and drawn in {time.perf_counter() - began:.2f} s")

for name, board in (("classic", "classic"), ("steep", "steep"), ("400 squares", large)):
    game = position(0, 5, 10, 15, 20, 25, board=board, bonus=True)
    began = time.perf_counter()
    odds = Odds(game.board, game.rules)
    prepared = time.perf_counter() - began
    each = timeit.timeit(lambda odds=odds, game=game: odds.chances(game), number=2000) / 2000
    print(f"odds for six, {name}: {each * 1000:.3f} ms a move, {prepared * 1000:.0f} ms to prepare")

for dice in ("d4", "d6", "2d6", "d20"):
    roller = SeededRoller("bench")
    game = lobby(6, large, dice=dice, bonus=True, choice=True).play(Start(), roller).game
    began = time.perf_counter()
    best_play, odds = BestPlay(game.board, game.rules), Odds(game.board, game.rules)
    prepared = time.perf_counter() - began
    positions = []
    while game.phase is Phase.PLAYING:
        positions.append((game, roll := game.allowed_rolls[-1]))
        game = game.play(roll, roller).game
    chances = mean(timeit.timeit(partial(odds.chances, at), number=5) / 5 for at, _ in positions)
    judging = mean(timeit.timeit(partial(best_play.judge, *at), number=5) / 5 for at in positions)
    print(
        f"choice for six, 400 squares, {dice}: odds {chances * 1000:.3f} ms and verdict "
        f"{judging * 1000:.3f} ms a move, {prepared * 1000:.0f} ms to prepare both"
    )

dailies, seconds, shares, late, pars = [], [], [], [], []
for day in range(20_819, 20_819 + 120):  # From 1 January 2027.
    began = time.process_time()
    dailies.append(daily_board(day))
    seconds.append(time.process_time() - began)
    values = PoolValues(dailies[-1], Rules(pool=True))
    mistakes = mistakes_by_square(values)
    shares.append(mistakes.sum() / values.par)
    late.append(mistakes[HOME_STRETCH:].sum())
    pars.append(values.par)
print(
    f"{len(dailies)} daily boards: made in a median of {median(seconds):.2f} s of processor time, "
    f"{max(seconds):.2f} s at worst, with a par of {mean(pars):.1f}. The furthest throw is a real "
    f"mistake on {mean(shares):.1%} of turns ({min(shares):.1%} to {max(shares):.1%}), and "
    f"{mean(late):.2f} times a run in the last two rows"
)


def prepare_largest():
    return Prepared(large, Rules(dice=Dice(1, 20), pool=True))


week = [partial(Prepared, board, Rules(pool=True)) for board in dailies[:7]]
for name, jobs in (("the slowest daily of a week", week), ("400 squares, d20", [prepare_largest])):
    # Tracing slows the work, so time and memory are measured apart.
    slowest = max(timeit.timeit(job, number=1, timer=time.process_time) for job in jobs)
    tracemalloc.start()
    kept, peak = jobs[0]().nbytes, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"pool, {name}: {slowest:.2f} s of processor time to prepare, "
        f"{peak / 2**20:.1f} MiB at the peak, {kept / 2**20:.2f} MiB kept"
    )

for seed in range(10_000):
    game, moves, roller = lobby(0, "classic"), [], SeededRoller(str(seed))
    opening = [*map(Join, range(4)), Start()]
    while game.phase is not Phase.FINISHED:
        game, happened = game.play(opening.pop(0) if opening else Roll(game.current.id), roller)
        moves.append(encode_events(happened))
    if game.rolls == 100:
        break
began = time.perf_counter()
asyncio.run(WorkerProcesses(linger=0).call(replay.render, game, moves, {}))
print(
    f"replay of {game.rolls} rolls, with its process's start: {time.perf_counter() - began:.2f} s"
)
