"""Runs count toward a member's best picks, for as long as the run itself stands."""

import sqlite3
from contextlib import closing

import pytest

from bot.app import opened
from bot.chat.cards.stats import stats_card
from storage import codec, schema
from storage.model.league import Standing, Stats
from storage.model.race import RaceRecord
from tests.host.room import GUILD, Room
from tests.storage.test_released import restore


async def picks_of(store, user):
    stats = await store.standings.stats(GUILD, user, user)
    return stats.picks, stats.best_picks


async def run(room, race, user):
    runs, actor = room.services.runs, room.actor(user)
    room.dice.load(*[1, 2, 3, 4, 5, 6, 6] * 100)
    progress = await runs.play(actor, race.id)
    while not progress.placing:
        progress = await runs.pick(actor, race.id, len(progress.run.turns), 0)
    room.dice.queue.clear()
    return progress.run.review.picks, progress.run.review.best_picks


@pytest.mark.parametrize("removal", ["unseat", "void", "reset", "erase"])
async def test_a_runs_picks_count_until_it_is_removed(store, removal):
    room = Room(store)
    race = await room.race()
    picks, best = await run(room, race, 1)
    assert picks > best > 0 and await picks_of(store, 1) == (picks, best)
    assert (await store.standings.stats(GUILD + 1, 1, 1)).picks == 0
    if removal == "unseat":
        await room.services.runs.unseat(room.actor(8, moderator=True), race, 1)
    race = await room.close(race)
    if removal == "void":
        await store.voiding.race(race)
    elif removal == "reset":
        await store.erasure.remove_results(GUILD, 1)
    elif removal == "erase":
        await store.erasure.forget(1)
    assert await picks_of(store, 1) == (0, 0)


async def test_the_upgrade_counts_the_picks_of_stored_runs_and_passes_a_damaged_one(sqlite_address):
    restore("schema-0006.sql", sqlite_address)
    with closing(sqlite3.connect(sqlite_address.path)) as old, old:
        old.execute("CREATE TEMP TABLE copied AS SELECT * FROM runs LIMIT 1")
        old.execute("UPDATE copied SET user_id = NULL")
        for number in range(100, 1200):  # More than the migration reads at once.
            old.execute("UPDATE copied SET number = ?", (number,))
            old.execute("INSERT INTO runs SELECT * FROM copied")
        old.execute("UPDATE runs SET play = ? WHERE number = 100", (b"{",))
    async with opened(sqlite_address) as store:
        rows = await store.database.rows(schema.runs.select())
    for row in rows:
        if row.number == 100:
            assert (row.picks, row.best_picks) == (0, 0)
        else:
            review = codec.decode_play(row.play).review
            assert (row.picks, row.best_picks) == (review.picks, review.best_picks)
    assert sum(row.picks > 0 for row in rows) > 1000


def test_weak_picks_in_games_do_not_hide_perfect_runs():
    racing = RaceRecord(picks=50, best_picks=50)
    stats = Stats(Standing(1), 0, 0, {}, 0, 0, picks=100, best_picks=60, racing=racing)
    (field,) = stats_card(stats, 1, "Sam", None).embed.fields
    assert field.value == "60% (60/100)\nIn races: 100% (50/50)"
