from dataclasses import replace
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image, ImageColor, ImageSequence

from bot.picture import animation, draw, replay
from bot.picture.canvas.colours import TOKEN_COLOURS
from bot.picture.canvas.grid import grid_for
from bot.picture.timeline import scenes_of
from engine import (
    Board,
    End,
    Join,
    Leave,
    Referee,
    Roll,
    Rules,
    ScriptedRoller,
    Start,
    new_game,
    preset,
)
from engine.events import ThrowDiscarded
from engine.rules import MAX_ROLLS


def frames_of(gif):
    return ImageSequence.Iterator(Image.open(BytesIO(gif)))


def check_film(game, events, rgb):
    gif = replay(game, events)
    times = []
    for frame in frames_of(gif):
        times.append(frame.info["duration"])
    assert len(gif) <= 4_000_000
    assert sum(times) <= 30_000
    assert min(times) >= 20
    assert times[-1] >= 2_000
    frame.seek(len(times) - 1)
    assert np.array_equal(np.asarray(frame.convert("RGB")), rgb(draw(game)))


def scripted(board, rolls, commands):
    referee = Referee(new_game(board), ScriptedRoller(rolls))
    events = [event for command in commands for event in referee.play(command)]
    return referee.game, events


def test_an_ordinary_game_ends_on_its_final_position(played, rgb):
    outcomes = played(new_game(preset("kids")), 3)
    check_film(outcomes[-1].game, [event for _, events in outcomes for event in events], rgb)


def test_a_game_with_choice_shows_the_throws_that_were_kept(played, rgb):
    outcomes = played(new_game(preset("kids"), Rules(choice=True)), 2)
    events = [event for _, events in outcomes for event in events]
    kept = [event for event in events if not isinstance(event, ThrowDiscarded)]
    check_film(outcomes[-1].game, events, rgb)
    assert kept != events and scenes_of(kept) == scenes_of(events)


def test_the_longest_game_keeps_to_the_limits(played, rgb):
    walled = Board.of(30, snakes={20 + n: 2 + n for n in range(6)})
    outcomes = played(replace(new_game(), board=walled), 6)
    assert outcomes[-1].game.rolls == MAX_ROLLS
    check_film(outcomes[-1].game, [event for _, events in outcomes for event in events], rgb)


def test_players_may_leave_and_their_tokens_be_taken_again(rgb):
    lobby = (Join("a"), Join("b"), Leave("a"), Join("c"), Join("d"), Start())
    moves = (Roll("b"), Roll("c"), Leave("b"), Roll("d"), Leave("c"))
    check_film(*scripted(preset("kids"), [2, 3, 4], (*lobby, *moves)), rgb)


def test_a_game_without_a_move_is_one_frame(rgb):
    check_film(*scripted(preset("kids"), [], (Join("a"), Leave("a"))), rgb)


def test_the_token_walks_and_then_climbs():
    commands = (Join("a"), Join("b"), Start(), Roll("a"), End())
    gif = replay(*scripted(Board.of(25, ladders={3: 23}), [3], commands))
    grid, visited = grid_for(25), []
    for frame in frames_of(gif):
        red = (
            np.asarray(frame.convert("RGB"))[::4, ::4] == ImageColor.getrgb(TOKEN_COLOURS[0])
        ).all(-1)
        # The dice are red too.
        red[:60, :16] = False
        y, x = np.argwhere(red).mean(axis=0) * 4
        square = min(range(1, 26), key=lambda at: abs(grid.spot(at) - complex(x, y)))
        if x > grid.origin.real and square not in visited:
            visited.append(square)
    assert visited == [1, 2, 3, 8, 13, 18, 23]


def test_a_film_that_is_too_heavy_gets_fewer_frames(monkeypatch):
    commands = (Join("a"), Join("b"), Start(), Roll("a"), Roll("b"), End())
    game, events = scripted(preset("kids"), [2, 6], commands)
    limit = len(replay(game, events)) - 1
    monkeypatch.setattr(animation, "_MOST_BYTES", limit)
    assert len(replay(game, events)) <= limit


def test_the_replay_shows_each_throw_as_the_picture_does(played, rgb):
    outcomes = played(new_game(preset("kids")), 2)[:6]
    gif = replay(outcomes[-1].game, [event for _, events in outcomes for event in events])
    shown = [frame.convert("RGB").crop((0, 0, 64, 80)).tobytes() for frame in frames_of(gif)]
    drawn = [rgb(draw(*outcome))[:80, :64].tobytes() for outcome in outcomes[2:]]
    assert len(set(drawn)) > 2
    assert [corner for corner, _ in groupby(shown)] == [*drawn, drawn[0]]
