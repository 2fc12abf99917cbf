import pytest

from bot.host.games import actions
from tests.dice import QUICKEST_WIN


@pytest.mark.parametrize(
    ("turns", "results"), [(0, {}), (1, {2: False}), (4, {2: False}), (5, {1: True, 2: False})]
)
async def test_a_forfeit_counts_once_the_winner_has_had_five_turns(room, turns, results):
    await room.game()
    await room.rounds(turns)
    await room.act(2, actions.leave)
    assert await room.results() == results


async def test_being_unseated_early_is_no_loss(room):
    await room.game()
    await room.rounds(2)
    await room.act(9, actions.unseat, moderator=True, user_id=2)
    assert await room.results() == {}


async def test_those_who_left_the_game_lose_but_not_those_who_left_the_lobby(room):
    await room.open()
    for user, action in [
        (9, actions.join),
        (9, actions.leave),
        (2, actions.join),
        (3, actions.join),
    ]:
        await room.act(user, action)
    await room.act(1, actions.start)
    await room.act(3, actions.leave)
    await room.rounds(5)
    await room.act(1, actions.leave)
    assert await room.results() == {1: False, 2: True, 3: False}


@pytest.mark.parametrize(("moderator", "counts"), [(1, False), (9, True), (2, True)])
async def test_a_moderator_who_is_playing_cannot_unseat_their_way_to_a_result(
    room, moderator, counts
):
    await room.game()
    await room.rounds(5)
    await room.act(moderator, actions.unseat, moderator=True, user_id=2)
    assert await room.results() == ({1: True, 2: False} if counts else {})


async def test_when_a_computer_wins_every_human_loses(room):
    await room.game(computers=1)
    for face in QUICKEST_WIN:
        room.dice.load(2, 2, face)
        await room.act(1, actions.roll)
        await room.act(2, actions.roll)
    assert await room.results() == {1: False, 2: False}


@pytest.mark.parametrize(
    ("options", "ranked"),
    [
        ({"board": "kids"}, True),
        ({"board": "kids", "rules": {"finish": "any"}}, False),
        ({"players": 1, "computers": 1}, False),
    ],
)
async def test_ranked_takes_two_humans_and_fifteen_expected_rolls(room, options, ranked):
    assert (await room.game(**options)).ranked is ranked
