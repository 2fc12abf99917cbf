"""`pool` combines with every other rule, in records that verify and replays that draw."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.host.archive import replay
from bot.host.archive.game_record import Unverified, verify, write_record
from engine import (
    Dice,
    Finish,
    Join,
    Leave,
    Pause,
    Phase,
    Resume,
    Rules,
    SeededRoller,
    Start,
    new_game,
    preset,
)
from engine.house_rules import HOUSE_RULES
from storage.codec import encode_events
from tests.storage.matches import new_match

OTHERS = [name for name in HOUSE_RULES if name != "pool"]


def played(rules, seed):
    """A finished match of three, with random picks, a pause and a leaver, and its stored moves."""
    match, whim = new_match(1, 2, 3, seed=str(seed).zfill(64)), random.Random(seed)
    match = replace(match, start_id=seed)
    game, moves = new_game(preset("kids"), rules), []
    roller = SeededRoller(match.seed, str(seed))
    script = [*map(Join, range(3)), Start(), None, Pause(), Leave(seed % 3), Resume()]
    while game.phase is not Phase.FINISHED:
        command = script.pop(0) if script else None
        if command is None:
            # Any index may be named, also that of a throw that equals an earlier one.
            command = replace(whim.choice(game.allowed_rolls), keep=whim.randrange(3))
        game, happened = game.play(command, roller)
        moves.append(encode_events(happened))
    return replace(match, game=game), moves


@settings(max_examples=60)
@given(
    st.builds(
        Rules,
        dice=st.sampled_from([*map(Dice.parse, ["d6", "2d6", "d4", "d8", "d12", "d20"])]),
        finish=st.sampled_from(Finish),
        pool=st.just(True),
        **dict.fromkeys(OTHERS, st.booleans()),
    ),
    st.integers(0, 999),
)
def test_any_pool_game_verifies(rules, seed):
    match, moves = played(rules, seed)
    checked = verify(write_record(match, moves))
    assert (checked.rolls, checked.rules) == (match.game.rolls, rules)


@pytest.mark.parametrize(("dice", "others"), [("d6", False), ("2d6", True)])
def test_a_pool_game_is_replayed(dice, others):
    switches = dict.fromkeys(OTHERS, others)
    rules = Rules(dice=Dice.parse(dice), finish=Finish.EXACT, pool=True, **switches)
    match, moves = played(rules, 1)
    assert replay.render(match.game, moves, {}).startswith(b"GIF89a")


def test_any_altered_throw_that_was_left_fails():
    data = json.loads(write_record(*played(Rules(pool=True), 2)))
    left = [event["throws"] for event in data["events"] if event["event"] == "ThrowsLeft"]
    assert data["format"] == 5 and len(left) > 3
    for number, throws in enumerate(left, 1):
        true, throws[1] = throws[1], [throws[1][0] % 6 + 1]
        with pytest.raises(Unverified, match=f"Roll {number} "):
            verify(json.dumps(data).encode())
        throws[1] = true
