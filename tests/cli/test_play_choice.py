import json
import re

import pytest

from engine import Join, Phase, Referee, Rules, SeededRoller, Start, new_game
from tests.cli.test_boards_and_play import snakes


def play(seed, *options, typed=None):
    result = snakes("play", "Ann", "Bob", "--choice", "--seed", seed, *options, typed=typed)
    assert result.exit_code == 0
    return result.stdout


def started(seed):
    referee = Referee(new_game(rules=Rules(choice=True)), SeededRoller(ascii(str(seed))))
    for command in (Join("Ann"), Join("Bob"), Start()):
        referee.play(command)
    return referee


def seed_with(picks):
    return next(seed for seed in range(99) if len(started(seed).game.allowed_rolls) == picks)


def rolled(output):
    return [int(face) for face in re.findall(r"rolled (\d)", output)]


def test_the_picks_are_shown_and_one_is_kept_by_its_number():
    game = started(seed := seed_with(2)).game
    for number, pick in enumerate(game.picks, 1):
        output = play(seed, typed=f"{number}\nq\n")
        assert re.search(rf"^\[{number}\] {pick.faces[0]} → (\S+ )?{pick.end}$", output, re.M)
        assert "(1 or 2 picks, q quits)" in output and rolled(output) == [pick.faces[0]]


def test_what_is_not_a_pick_is_asked_again():
    output = play(seed_with(2), typed="\n0\n3\nd\n")
    assert output.count("That is not a pick") == 4
    assert not rolled(output) and "no result" in output


def test_enter_does_where_there_is_one_pick():
    output = play(seed_with(1), typed="\nq\n")
    assert "(Enter moves, q quits)" in output and len(rolled(output)) == 1


def test_auto_keeps_the_throw_that_ends_furthest():
    referee, kept = started(7), []
    while (game := referee.game).phase is Phase.PLAYING:
        roll = max(game.picks, key=lambda pick: pick.end).roll
        kept += game.throws[roll.keep]
        referee.play(roll)
    assert rolled(play(7, "--auto")) == kept


def test_a_double_has_picks_of_its_own():
    output = play(1, "--power-ups", typed="3\n2\n1\n" * 10)
    assert "×2" in output and "Doubles the roll" in output


def test_a_check_gives_par_only_when_asked():
    def check(*flags):
        return snakes("board", "check", "classic", *flags).stdout

    assert "par" not in json.loads(check("--json"))
    assert json.loads(check("--json", "--choice"))["par"] == pytest.approx(15.171301)
    assert "Par with choice: 15.2 turns" in check("--choice")
