"""Neither a long chain nor a restless lobby makes what is stored grow without limit."""

import pytest

from bot.app import opened
from bot.host.denial import Denied
from bot.host.games import actions, draft
from bot.text.events import tell
from engine import events
from storage.codec import encode_snapshot
from tests.engine.chained import chained_board
from tests.host.room import GUILD, Room


@pytest.fixture
async def room(sqlite_address):
    async with opened(sqlite_address) as store:
        yield Room(store)


async def test_a_long_chain_is_told_by_its_ends_and_stored_whole_only_as_events(room):
    await room.store.boards.add(GUILD, chained_board())
    await room.game(players=1, computers=5, board="chained")
    for _ in range(2):
        room.dice.load(*[2] * 6)
        change = await room.act(1, actions.roll)
    assert sum(isinstance(event, events.SnakeHit) for event in change.events) == 6 * 384
    match = await room.match()
    assert len(encode_snapshot(match)) < 25_000
    assert match.seats[0].luck.snakes == 1 + 384
    move = match.story.recent[-match.story.fresh]
    assert tell(move, str, match.game) == (
        "0 rolled 2: 384 → 386 🐍 385 🐍 383 🐍 382 🐍 381 🐍 380 ⋯ 1 🪜 384"
    )


@pytest.mark.parametrize("user", [None, 2], ids=["computer", "member"])
async def test_coming_and_going_reuses_a_seat_and_comes_to_an_end(room, user):
    await room.open()
    with pytest.raises(Denied, match="LOBBY_WORN_OUT"):
        for _ in range(draft.MOST_LOBBY_CHANGES):
            await room.act(user or 1, actions.join if user else actions.add_computer)
            await (
                room.act(2, actions.leave) if user else room.act(1, actions.unseat, user_id=None)
            )
    await room.act(3, actions.join)
    assert len((await room.act(1, actions.start)).match.seats.all) == 3


async def test_a_procession_of_members_comes_to_an_end(room):
    await room.open()
    with pytest.raises(Denied, match="LOBBY_WORN_OUT"):
        for user in range(2, 2 + draft.MOST_SEATS):
            await room.act(user, actions.join)
            await room.act(user, actions.leave)
    assert len((await room.match()).seats.all) == draft.MOST_SEATS
