import json
import re

import pytest

from engine import Join, Phase, Referee, Rules, SeededRoller, Start, new_game
from tests.cli.test_boards_and_play import snakes
from tests.cli.test_play_choice import rolled


def play(seed, *options, typed=None):
    result = snakes("play", "Ann", "Bob", "--pool", "--seed", seed, *options, typed=typed)
    assert result.exit_code == 0
    return result.stdout


def started(seed):
    referee = Referee(new_game(rules=Rules(pool=True)), SeededRoller(ascii(str(seed))))
    for command in (Join("Ann"), Join("Bob"), Start()):
        referee.play(command)
    return referee


def test_three_picks_are_shown_and_then_what_was_left():
    seed = next(seed for seed in range(99) if len(started(seed).game.picks) == 3)
    referee, output = started(seed), play(seed, typed="4\n3\nq\n")
    for number, pick in enumerate(referee.game.picks, 1):
        assert re.search(rf"^\[{number}\] {pick.faces[0]} → (\S+ )?{pick.end}$", output, re.M)
    assert output.count("That is not a pick") == 1 and rolled(output) == [pick.faces[0]]
    referee.play(pick.roll)
    first, second, new = sum(referee.game.throws, ())
    assert f"Left over: {first} and {second} · New: {new}\n" in output


def test_auto_takes_the_throw_that_ends_furthest_with_or_without_choice():
    referee, taken = started(7), []
    while referee.game.phase is Phase.PLAYING:
        pick = max(referee.game.picks, key=lambda pick: (pick.end, -pick.faces[0]))
        taken += pick.faces
        referee.play(pick.roll)
    assert rolled(play(7, "--auto")) == rolled(play(7, "--auto", "--choice")) == taken


@pytest.mark.parametrize("flags", [["--pool"], ["--pool", "--choice"]])
def test_a_check_gives_the_pools_par(flags):
    def check(*more):
        return snakes("board", "check", "classic", *flags, *more).stdout

    assert json.loads(check("--json"))["par"] == pytest.approx(10.331982)
    assert "Par with pool: 10.3 turns" in check()


def test_a_check_gives_the_first_seats_chance_in_a_duel_that_can_be_solved():
    def check(*more):
        return json.loads(snakes("board", "check", "classic", "--json", *more).stdout)

    assert check("--pool")["first_seat"] == pytest.approx(0.567818, abs=1e-6)
    assert check("--pool", "--dice", "d20")["first_seat"] is None
    assert "first_seat" not in check()
