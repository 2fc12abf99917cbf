import pytest

from storage import schema
from storage.admin.erasure import StillSeated
from storage.model.calendar import DAY, week_of
from storage.model.league import Period, Ranking, Standing, Stats
from storage.model.scope import Shard
from tests.storage.matches import NOW, new_match, store_win

NOTHING = Stats(Standing(1), 0, 0, {}, 0, 0)


@pytest.fixture
async def played(store):
    for winner, loser, turns in [
        (1, 2, 9),
        (1, 2, 30),
        (2, 1, 8),
        (3, 1, 8),
        (1, 3, 12),
        (2, 4, 40),
    ]:
        await store_win(store, winner, loser, turns=turns)
    return store


@pytest.mark.parametrize(
    ("by", "ranks"),
    [
        (Ranking.WINS, {1: 1, 2: 2, 3: 3}),
        (Ranking.POINTS, {1: 1, 2: 2, 3: 3}),
        (Ranking.RATE, {1: 1}),
        (Ranking.STREAK, {1: 1, 2: 1, 3: 3}),
        (Ranking.FASTEST, {2: 1, 3: 1, 1: 3}),
    ],
)
async def test_rankings_and_ties(played, by, ranks):
    for reader in (1, 2, 3, 4):
        page = await played.standings.page(1, "all", by, 99, reader)
        assert {standing.user_id: rank for rank, standing in page.lines} == ranks
        assert (page.own and page.own[0]) == ranks.get(reader)


@pytest.mark.parametrize("by", [Ranking.WINS, Ranking.POINTS, Ranking.STREAK, Ranking.FASTEST])
async def test_ties_are_listed_by_the_better_rate(store, by):
    for winner, loser in ((1, 3), (2, 3), (3, 1)):
        await store_win(store, winner, loser)
    page = await store.standings.page(1, "all", by, 1, 1)
    assert [standing.user_id for _, standing in page.lines] == [2, 1, 3]
    # The table of points has one leader.
    assert [rank for rank, _ in page.lines] == ([1, 2, 3] if by is Ranking.POINTS else [1, 1, 1])


@pytest.mark.parametrize("by", [Ranking.WINS, Ranking.FASTEST])
async def test_every_page_follows_the_last_without_the_banned(store, by):
    for user in range(1, 27):
        await store_win(store, user, 99, turns=40 - user // 4)
    for user, until in ((5, None), (20, NOW + 1), (21, NOW)):
        await store.servers.ban(1, user, until)
    pages = [await store.standings.page(1, "all", by, number, 1, NOW) for number in (1, 2, 3)]
    lines = [line for page in pages for line in page.lines]
    assert [each.user_id for _, each in lines] == [u for u in range(26, 0, -1) if u not in (5, 20)]
    assert pages[0].own == lines[-1] and lines[-1][0] == (1 if by is Ranking.WINS else 22)


async def test_stats(played):
    stats = await played.standings.stats(1, 1, reader=2)
    standing = stats.standing
    assert (standing.games, standing.wins, standing.streak, standing.best_streak) == (5, 3, 1, 2)
    assert (stats.snakes, stats.ladders, stats.faces) == (5, 10, {6: [5, 0, 0, 0, 0, 15]})
    assert (stats.beat_reader, stats.lost_to_reader, standing.fastest) == (2, 1, 9)
    assert await played.standings.stats(2, 1, reader=2) == NOTHING


def test_weeks_start_on_monday_in_utc():
    monday = 1_767_571_200 // DAY
    assert [Period.WEEK.key(monday + second, 1) for second in (-1, 0)] == ["2026-W01", "2026-W02"]
    assert Period.MONTH.key(monday, 1) == "2026-01"
    assert [Period.LAST_WEEK.key(monday + s, 1) for s in (-1, 0)] == ["2025-W52", "2026-W01"]
    assert Period.LAST_MONTH.key(monday, 1) == "2025-12"
    assert [week_of(monday + s) - monday for s in (-1, 0)] == [-7, 0]


async def test_forgetting_spans_servers_and_leaves_the_others_whole(played):
    await store_win(played, 1, 2, guild_id=2)
    before = (await played.standings.stats(1, 2, reader=4)).standing
    await played.games.open(new_match(3, 4), (), 3)
    with pytest.raises(StillSeated):
        await played.erasure.forget(3)
    await played.erasure.forget(1)
    assert [await played.standings.stats(guild, 1, 2) for guild in (1, 2)] == [NOTHING] * 2
    assert (await played.standings.stats(1, 2, reader=4)).standing == before
    assert (await played.games.by_number(1, 1)).seats.users == {1: 2}


async def test_a_purge_takes_one_server_and_stops_if_the_bot_is_back(played):
    await store_win(played, 1, 2, guild_id=2)
    await played.servers.settings(1, application_id=7)
    await played.erasure.reconcile_servers(Shard(), 7, set(), NOW)
    await played.erasure.purge(2, NOW)
    await played.erasure.purge(1, NOW)
    for table in (schema.servers, schema.games, schema.results, schema.standings, schema.rivals):
        assert {row.guild_id for row in await played.database.rows(table.select())} == {2}
