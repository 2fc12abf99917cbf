"""The days that members played, on both databases."""

import pytest

from storage.model.calendar import DAY
from storage.model.league import Listing, Period, Ranking
from tests.storage.matches import NOW, store_win

TODAY = int(NOW // DAY)  # Thursday, 1 January 2026.


@pytest.mark.parametrize(
    ("by", "period", "days", "days_ago"),
    [
        (Ranking.POINTS, Period.WEEK, 2, 0),
        (Ranking.POINTS, Period.LAST_WEEK, 1, 4),
        (Ranking.POINTS, Period.MONTH, 1, 0),
        (Ranking.POINTS, Period.LAST_MONTH, 2, 3),
        (Ranking.POINTS, Period.SEASON, 4, 0),
        (Ranking.SKILL, Period.WEEK, 4, 0),
    ],
)
async def test_each_day_of_the_period_counts_once(store, by, period, days, days_ago):
    for ago in (32, 4, 3, 0, 0):
        await store_win(store, 1, 2, now=NOW - ago * DAY)
    await store_win(store, 2, 3, now=NOW - DAY, guild_id=2)
    found = await store.standings.activity(1, [2, 3], Listing(by, period, 1, 1), TODAY)
    assert found == {2: (days, TODAY - days_ago, None), 3: (0, None, None)}
