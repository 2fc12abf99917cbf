import asyncio
import json
from dataclasses import replace
from types import NoneType

import pytest

from storage import codec, schema
from storage.errors import Outdated, Repeated
from storage.games.games import Damaged
from storage.model.match import Messages
from tests.storage.matches import NOW, new_match, won


async def test_a_match_comes_back_whole(store):
    big = 2**63 - 1
    match = new_match(
        big, 2, guild_id=big, channel_id=big, messages=Messages(big, 1, 2, 3), due_at=NOW + 0.123456
    )
    stored = await store.games.open(match, (), 3)
    assert await store.games.latest(big) == stored == replace(match, number=1)
    assert await store.games.by_id(1, match.id) is None
    assert str(big).encode() not in codec.encode_snapshot(match) and match.seed not in repr(match)


async def test_one_live_game_a_channel(store):
    first = await store.games.open(new_match(1, 2, channel_id=5), (), 3)
    with pytest.raises(Outdated):
        await store.games.open(new_match(3, 4, channel_id=5), (), 3)
    await store.games.save(first, won(first), (), None, NOW)
    assert (await store.games.open(new_match(3, 4, channel_id=5), (), 3)).number == 2


async def test_a_win_counts_once(store):
    match = await store.games.open(new_match(1, 2), (), 3)
    await store.games.save(match, won(match), (), None, NOW)
    with pytest.raises(Outdated):
        await store.games.save(match, won(match), (), None, NOW)
    assert (await store.standings.stats(1, 1, 2)).standing.wins == 1


async def test_a_win_whose_result_cannot_be_written_is_not_saved_either(store):
    match = await store.games.open(new_match(1, 2), (), 3)
    async with store.database.write() as connection:
        await connection.exec_driver_sql("DROP TABLE luck")
    with pytest.raises(Exception, match="luck") as failure:
        await store.games.save(match, won(match), (), 9, NOW)
    assert await store.games.latest(match.place.channel_id) == match
    assert await store.database.rows(schema.results.select()) == []
    assert match.seed not in str(failure.value)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.update(format="one"),
        lambda data: data.pop("timer"),
        lambda data: data.update(seats=[]),
        lambda data: data.update(recent=[[{"event": "DiceRolled"}]]),
        lambda data: data["game"].update(turn=5),
        lambda data: data["game"]["board"]["jumps"].append(
            {"start": 38, "end": 1, "kind": "snake"}
        ),
    ],
)
async def test_a_snapshot_that_makes_no_sense_is_damaged(store, spoil):
    match = await store.games.open(new_match(1, 2), (), 3)
    data = json.loads(codec.encode_snapshot(match))
    spoil(data)
    await store.database.change(schema.games.update().values(snapshot=json.dumps(data).encode()))
    with pytest.raises(Damaged) as damage:
        await store.games.latest(match.place.channel_id)
    assert match.seed[:12] not in str(damage.value)
    await store.games.set_aside(match.id, NOW)
    assert await store.games.live(1) == []


async def test_one_clash_does_not_spoil_the_moves_that_are_saved_with_it(store):
    matches = [await store.games.open(new_match(user, 99), (), 3) for user in range(5)]
    await store.games.save(matches[1], replace(matches[1], version=2), (), 7, NOW)
    saves = [
        store.games.save(match, won(match), (), 7 if n == 3 else 10 + n, NOW)
        for n, match in enumerate(matches)
    ]
    outcomes = await asyncio.gather(*saves, return_exceptions=True)
    assert [type(each) for each in outcomes] == [NoneType, Outdated, NoneType, Repeated, NoneType]
    assert (await store.standings.stats(1, 99, 1)).standing.games == 3
