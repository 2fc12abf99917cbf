import json

import pytest
from typer.testing import CliRunner

from bot.cli import cli
from bot.host.archive.game_record import Unverified, verify, write_record
from tests.engine.chained import long_game
from tests.needs import ROOT

RECORD = ROOT / "tests" / "storage" / "released" / "record-1.json"
FOLDED = RECORD.with_name("record-2.json")


@pytest.fixture
def data():
    return json.loads(RECORD.read_bytes())


def refused(data):
    with pytest.raises(Unverified) as fault:
        verify(json.dumps(data).encode())
    return str(fault.value)


def test_a_true_record_passes_only_with_its_own_hash(data):
    def run(published):
        return CliRunner().invoke(cli, ["verify", str(RECORD), "--hash", published])

    assert "follow from the seed" in run(data["seed_hash"].upper()).stdout
    for wrong in ("0" * 64, ""):
        assert run(wrong).exit_code == 1 and "does not match" in run(wrong).stderr


def test_any_altered_roll_fails(data):
    rolls = [event for event in data["events"] if event["event"] == "DiceRolled"]
    for number, roll in enumerate(rolls, 1):
        true = roll["faces"]
        roll["faces"] = [true[0] % 6 + 1]
        assert refused(data).startswith(f"Roll {number} ")
        roll["faces"] = true
    assert verify(json.dumps(data).encode()).rolls == len(rolls) > 5


@pytest.mark.parametrize(
    ("alter", "why"),
    [
        (lambda data: data.update(seed="0" * 64), "does not match"),
        (lambda data: data.update(start_id="1"), "not what the seed"),
        (lambda data: data["events"][-1].update(player=5), "not what the seed"),
        (lambda data: data.update(events=data["events"][:4]), "stops before"),
        (lambda data: data["board"].update(size=5), "not a game record"),
        (lambda data: data["rules"]["dice"].update(weights=[1, 1, 1, 1, 1, 9]), "weighted"),
        (lambda data: data.update(format=99), "newer release"),
        (lambda data: data.update(events=7), "not a game record"),
    ],
)
def test_other_alterations_fail(data, alter, why):
    alter(data)
    assert why in refused(data)


def test_a_huge_game_makes_a_small_record_that_hides_no_wrong_jump():
    match, moves = long_game()
    assert sum(map(len, moves)) > 8 * 2**20
    released = json.loads(FOLDED.read_bytes())
    rules = {**released["rules"], "choice": False, "pool": False}
    assert json.loads(write_record(match, moves)) == {**released, "format": 5, "rules": rules}
    assert verify(FOLDED.read_bytes()).rolls == match.game.rolls
    moves[20] = moves[20].replace(b'"start":200,"end":199', b'"start":200,"end":7')
    with pytest.raises(Unverified, match="Roll 14 "):
        verify(write_record(match, moves))


@pytest.mark.parametrize("wrong", [{"jumps": 3}, {"jumps": 10**30}, {"end": 9}, {"player": 9}])
def test_an_altered_chain_fails(wrong):
    data = json.loads(FOLDED.read_bytes())
    next(event for event in data["events"] if event["event"] == "JumpsTaken").update(wrong)
    assert refused(data).startswith("Roll ")


def test_a_record_is_not_refused_for_passing_8_mb(tmp_path):
    (large := tmp_path / "game.json").write_bytes(RECORD.read_bytes() + b" " * 9 * 2**20)
    assert CliRunner().invoke(cli, ["verify", str(large)]).exit_code == 0


def test_a_released_record_of_choice_verifies():
    written = RECORD.with_name("record-3.json").read_bytes()
    assert verify(written).rolls == written.count(b'"ThrowDiscarded"') > 5


def test_a_released_record_of_a_race_verifies():
    result = CliRunner().invoke(cli, ["verify", str(RECORD.with_name("record-4.json"))])
    assert result.exit_code == 0 and "Race 1: the places of 3 runs" in result.output
