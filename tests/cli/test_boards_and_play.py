import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from bot.cli import cli


def snakes(*arguments, typed=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input=typed, catch_exceptions=False)


def test_check_a_preset_as_json():
    found = json.loads(snakes("board", "check", "classic", "--finish", "exact", "--json").stdout)
    assert (found["size"], found["min_rolls"], found["median_rolls"]) == (100, 7, 32)
    assert found["expected_rolls"] == pytest.approx(39.225122, abs=1e-6)
    assert [16, 6] in found["snakes"] and [80, 100] in found["ladders"] and found["warnings"] == []
    assert len(found["shortest_path"]) == 7 and found["shortest_path"][-1] == 100


def test_what_check_prints_as_json_reads_back_as_the_same_board(tmp_path):
    printed = snakes("board", "check", "jungle", "--json").stdout
    data = {
        key: v
        for key, v in json.loads(printed).items()
        if key == "size" or key[-2:] in ("es", "rs")
    }
    (tmp_path / "b.json").write_text(json.dumps(data))
    assert snakes("board", "check", tmp_path / "b.json", "--json").stdout == printed


def test_check_a_file_with_warnings_and_one_with_errors(tmp_path):
    board = tmp_path / "board.txt"
    board.write_text("91-1 93-2 95-3 97-4")
    assert (
        "Warning: More than three snakes" in snakes("board", "check", board, "--dice", "2d6").stdout
    )
    board.write_text("snakes: 12->40\nladders: 5 5")
    result = snakes("board", "check", board, "--json")
    assert result.exit_code == 1 and len(json.loads(result.stdout)["errors"]) == 2
    assert "Line 1: The snake 12→40 goes up" in result.stderr


def test_check_says_what_it_ignored(tmp_path):
    (board := tmp_path / "b.txt").write_text("Our board\nladder 4 14")
    assert json.loads(snakes("board", "check", board, "--json").stdout)["ignored"] == ["Our board"]
    assert "Ignored: Our board" in snakes("board", "check", board).stdout


def test_draw(tmp_path):
    assert snakes("board", "draw", "random", "-o", tmp_path / "b.png").exit_code == 0
    assert Image.open(tmp_path / "b.png").size == (800, 600)


def test_drawing_never_overwrites_the_board(tmp_path):
    (board := tmp_path / "b.txt").write_text("4 14")
    assert snakes("board", "draw", board, "-o", board).exit_code == 1
    assert board.read_text() == "4 14"


def test_a_seeded_game_plays_itself_the_same_way():
    rules = "--board jungle --dice 2d6 --finish exact --bonus --six-to-start --bump --power-ups"
    games = [
        snakes("play", "A", "[red]B", "--auto", "--seed", n, *rules.split()).stdout
        for n in (1, 1, 2)
    ]
    assert games[0] == games[1] != games[2]
    assert "wins in" in games[0] and "[red]B rolled" in games[0] and "97v78" in games[0]


def test_a_game_by_hand_rolls_on_enter_and_ends_with_the_input():
    played = snakes("play", "--seed", 1, typed="\nwhat\n\n")
    assert played.stdout.count("rolled") == 2 and "no result" in played.stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("board check nowhere", "is no file"),
        ("board check " + "x" * 300, "is no file"),
        ("board check .", "Cannot read"),
        ("board draw kids -o no/such/folder.png", "Cannot write"),
        ("play A", "2 to 6 names"),
        ("play A A", "same name"),
        ("verify nowhere", "Cannot read"),
    ],
)
def test_mistakes_get_a_plain_message(arguments, why):
    result = snakes(*arguments.split())
    assert result.exit_code == 1 and why in result.stderr
