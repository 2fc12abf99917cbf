"""The docs' examples run, and their links lead somewhere."""

import re

from bot.boardfile import read_board
from bot.chat import commands
from engine import Board, Dice, Join, Rules, SeededRoller, Start, new_game
from engine.rollers import seed_hash
from tests.needs import ROOT

PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
}


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / "docs" / page], re.DOTALL)


def test_the_library_example(capsys):
    for example in examples("engine.md", "python"):
        exec(example, {})
    assert re.search(
        r"slides from \d+ to \d+\n(red|blue) wins in \d+ turns\n$", capsys.readouterr().out
    )


def test_the_published_dice_scheme_is_the_one_in_use():
    exec(*examples("fair-dice.md", "python"), scheme := {})
    roller = SeededRoller(scheme["seed"], str(scheme["start_id"]))
    for roll in range(1, 50):
        assert roller.roll(Dice(2, 6), roll) == tuple(
            scheme["face"](6, roll, die) for die in (1, 2)
        )
    game = new_game(rules=Rules(dice=Dice(2, 6), choice=True))
    for command in (Join(1), Join(2), Start()):
        game = game.play(command, roller).game
    assert tuple(map(tuple, scheme["throws"](6, 2, 1))) == game.throws
    game = new_game(rules=Rules(dice=Dice(2, 6), pool=True))
    for command in (Join(1), Join(2), Start()):
        game = game.play(command, roller).game
    taken = []
    while game.picks:
        assert tuple(map(tuple, scheme["pool"](6, 2, taken))) == game.throws
        roll = game.allowed_rolls[game.rolls % len(game.picks)]
        taken.append(roll.keep)
        game = game.play(roll, roller).game
    assert len(taken) > 5
    assert scheme["turn_order"](list(range(6))) == roller.order(6)
    assert scheme["seed_hash"] == seed_hash(scheme["seed"])


def test_the_board_examples_are_one_board():
    boards = [read_board(example.encode()) for example in examples("boards.md", "board")]
    assert boards == [Board.of(30, snakes={27: 5, 21: 9}, ladders={3: 22})] * 4


def test_every_slash_command_is_documented():
    every = [each for c in commands.ALL for each in getattr(c, "commands", [c])]
    manual = "".join(words for page, words in PAGES.items() if page.name != "CHANGELOG.md")
    assert [c.name for c in every if f"`/{c.qualified_name}" not in manual] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    for page, words in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", words):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, path, anchor)
