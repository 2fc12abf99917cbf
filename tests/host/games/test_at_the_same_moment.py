import asyncio

import pytest

from bot.host.denial import Denied, Why
from bot.host.games import actions, time_limits
from storage.errors import Repeated
from tests.host.room import CHANNEL, Room


async def outcomes(*requests):
    found = await asyncio.gather(*requests, return_exceptions=True)
    return [each.why if isinstance(each, Denied) else type(each).__name__ for each in found]


@pytest.fixture(params=["one process", "two processes"])
def rooms(request, room):
    """Two hosts share no locks, so only the database can decide between them."""
    return [room, room if request.param == "one process" else Room(room.store)]


async def test_twenty_simultaneous_clicks_make_one_move(rooms):
    step = (await rooms[0].game()).game.step
    found = await outcomes(*(rooms[n % 2].act(1, actions.roll, step=step) for n in range(20)))
    assert (found.count("Change"), found.count(Why.OLD_BUTTON)) == (1, 19)
    assert (await rooms[0].match()).game.rolls == 1


async def test_two_simultaneous_new_games_make_one(rooms):
    assert set(await outcomes(rooms[0].open(1), rooms[1].open(2))) == {"Change", Why.GAME_HERE}


async def test_simultaneous_new_games_cannot_pass_the_hosting_limit(rooms):
    found = await outcomes(*(rooms[n % 2].open(channel_id=n + 1) for n in range(6)))
    assert (found.count("Change"), found.count(Why.HOSTING_TOO_MANY)) == (3, 3)


@pytest.mark.parametrize("click_first", [True, False])
async def test_a_timer_racing_a_click_makes_one_move(room, click_first):
    step = (await room.game()).game.step
    room.now += 60
    await room.services.games.apply(CHANNEL, time_limits.ring)  # The ping.
    race = [
        room.act(1, actions.roll, step=step),
        room.services.games.apply(CHANNEL, time_limits.ring),
    ]
    found = await outcomes(*(race if click_first else reversed(race)))
    match = await room.match()
    assert (match.game.rolls, match.seats[0].missed) == (1, int(not click_first))
    assert (Why.OLD_BUTTON in found) is not click_first


async def test_an_interaction_delivered_again_changes_nothing_even_in_a_new_process(room):
    await room.game()
    click = room.actor(1)
    await room.services.games.act(click, actions.roll)
    await room.act(2, actions.roll)
    with pytest.raises(Repeated):
        await Room(room.store).services.games.act(click, actions.roll)
    assert (await room.match()).game.rolls == 2


async def test_after_a_cancelled_save_the_host_agrees_with_the_database(room):
    await room.game()
    for patience in range(1, 40, 3):
        on_turn = (await room.match()).game.current.id + 1
        room.dice.load(2)
        move = asyncio.create_task(room.act(on_turn, actions.roll))
        for _ in range(patience):
            await asyncio.sleep(0.0001)
        move.cancel()
        await asyncio.gather(move, return_exceptions=True)
        await room.store.notes.put("after", "any commit that was under way")
        stored = await room.match()
        assert (await room.services.games.latest(CHANNEL)).game == stored.game
        assert len(await room.store.games.events(stored.id)) == stored.version


async def test_observers_hear_only_what_is_saved_and_cannot_undo_it(room):
    heard = []
    room.services.games.changes.subscribe(lambda change: 1 / 0)
    room.services.games.changes.subscribe(heard.append)
    await room.game()
    await outcomes(room.act(2, actions.roll))
    assert [change.match.version for change in heard] == [1, 2, 3]
    assert heard[-1].match == await room.match()
