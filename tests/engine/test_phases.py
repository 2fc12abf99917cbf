import pytest

from engine import (
    End,
    Join,
    Leave,
    Pause,
    Phase,
    Reason,
    Referee,
    Refusal,
    Resume,
    Roll,
    ScriptedRoller,
    Start,
)
from engine import events as e
from tests.engine.positions import IN_ORDER, lobby, position, roll

COMMANDS = [Join(9), Leave(2), Start(), Roll(0), Pause(), Resume(), End()]
W, P, Z, F = Phase
R = Reason
TABLE = {
    W: [W, W, P, R.NOT_STARTED, R.NOT_STARTED, R.NOT_STARTED, F],
    P: [R.ALREADY_STARTED, P, R.ALREADY_STARTED, P, Z, R.NOT_PAUSED, F],
    Z: [R.ALREADY_STARTED, Z, P, R.PAUSED, R.PAUSED, P, F],
    F: [R.FINISHED] * 7,
}


def game_in(phase):
    game = lobby(3)
    for command in {W: [], P: [Start()], Z: [Start(), Pause()], F: [Start(), End()]}[phase]:
        game = game.play(command, IN_ORDER).game
    return game


def outcome(game, command):
    try:
        return game.play(command, ScriptedRoller([1])).game.phase
    except Refusal as refusal:
        return refusal.reason


@pytest.mark.parametrize("phase", Phase)
def test_every_phase_against_every_command(phase):
    game = game_in(phase)
    assert all(outcome(game, c) is want for c, want in zip(COMMANDS, TABLE[phase], strict=True))
    assert game == game_in(phase)


@pytest.mark.parametrize(
    ("game", "command", "reason"),
    [
        (lobby(1), Start(), R.TOO_FEW_PLAYERS),
        (lobby(1), Join(0), R.ALREADY_SEATED),
        (lobby(6), Join(9), R.LOBBY_FULL),
        (lobby(2, max_players=2), Join(9), R.LOBBY_FULL),
        (lobby(1), Leave(9), R.NOT_SEATED),
        (position(0), Roll(9), R.NOT_SEATED),
        (position(0), Roll(1), R.NOT_YOUR_TURN),
    ],
)
def test_refusals(game, command, reason):
    assert outcome(game, command) is reason


@pytest.mark.parametrize(("leaver", "next_up"), [(0, 1), (1, 2), (2, 1)])
def test_leaving_keeps_the_order(leaver, next_up):
    game = roll(position(0, 0, 0), 1).game
    after = game.play(Leave(leaver), IN_ORDER).game
    assert after.current.id == next_up
    assert (after.step > game.step) is (leaver == 1)


def test_the_last_player_wins_by_forfeit_and_an_empty_lobby_closes():
    assert game_in(Z).play(Leave(0), IN_ORDER).game.play(Leave(2), IN_ORDER).events[
        -1
    ] == e.GameWon(1, 0, True)
    assert lobby(1).play(Leave(0), IN_ORDER).events[-1] == e.GameEnded(e.EndCause.DESERTED)


def test_a_freed_token_is_used_again():
    game = lobby(6).play(Leave(2), IN_ORDER).game.play(Join(9), IN_ORDER).game
    assert sorted(player.token for player in game.players) == list(range(6))


def test_observers_come_and_go_and_a_failing_one_stops_nothing(caplog):
    referee, heard = Referee(lobby(0), IN_ORDER), []
    referee.subscribe(lambda event: 1 / 0)
    leave = referee.subscribe(heard.append)
    referee.play(Join("a"))
    leave()
    leave()
    referee.play(Join("b"))
    assert heard == [e.PlayerJoined("a", 0)]
    assert len(referee.game.players) == 2
    assert "ZeroDivisionError" in caplog.text
