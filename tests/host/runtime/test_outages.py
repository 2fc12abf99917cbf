from collections import Counter

from bot.host.games import time_limits
from storage.model.clock import Deadline
from storage.model.scope import Shard
from tests.storage.matches import NOW, new_match


def test_thousands_of_overdue_games_are_spread_out_and_each_gets_a_whole_turn():
    overdue = [
        Deadline(n, 1, n, 1, "playing", NOW - 500, NOW - 440, NOW - 500) for n in range(5000)
    ]
    moved = time_limits.give_time_back(overdue, 500, NOW)
    assert all(each.counted_from >= NOW and each.due_at == each.counted_from + 60 for each in moved)
    assert max(Counter(int(each.due_at) for each in moved).values()) == 1


def test_a_clock_set_back_between_two_runs_makes_no_turn_longer():
    then = NOW + 3600
    (moved,) = time_limits.give_time_back(
        [Deadline(1, 1, 1, 1, "playing", then, then + 60, then)], 0, NOW
    )
    assert (moved.counted_from, moved.due_at) == (NOW, NOW + 60)


def test_a_late_event_is_not_taken_for_a_wrong_clock(room):
    time = room.services.time
    for wait, late, skew in [
        (0, 0, 0),
        (600, 40, 0),
        (0, 40, 0),
        (9, 0, 0),
        (9, 70, 0),
        (9, 70, -70),
    ]:
        room.now += wait
        time.heard(room.now - late)
        assert time.skew == skew


async def test_a_shard_takes_up_only_its_own_servers_games(room):
    for guild in range(8):
        await room.store.games.open(new_match(1, guild_id=(2**40 + guild) << 22, due_at=NOW), (), 3)
    running = await room.store.deadlines.running(Shard(1, 4))
    assert {(each.guild_id >> 22) - 2**40 for each in running} == {1, 5}


async def test_another_shard_or_another_bots_token_never_looks_like_removal(room):
    ours, other_shards, mine, other_bot = 0 << 22, 1 << 22, 100, 200
    for guild in (ours, other_shards):
        await room.store.servers.settings(guild, mine)
    departures = room.services.departures
    await departures.reconcile_servers(Shard(), other_bot, present=set())
    await departures.reconcile_servers(Shard(0, 2), mine, present={ours})
    assert await room.store.erasure.removed(Shard(), mine) == {}
    await departures.reconcile_servers(Shard(0, 2), mine, present=set())
    assert await room.store.erasure.removed(Shard(), mine) == {ours: NOW}
    assert await room.store.erasure.removed(Shard(), other_bot) == {}
