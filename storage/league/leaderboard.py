"""Reads one page of a ranking.

One pass over the ranking's index counts the members with each score. Every rank follows from those
counts.
"""

from collections import Counter
from itertools import accumulate
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.league.results import standing_of
from storage.model.league import RACES, Page, Ranking, Standing
from storage.schema import bans, standings
from storage.servers.names import names_of
from storage.servers.servers import banned_on

PAGE_SIZE = 10

_SCORES = {
    Ranking.WINS: standings.c.wins,
    Ranking.POINTS: standings.c.points,
    Ranking.RATE: standings.c.rate,
    Ranking.STREAK: standings.c.best_streak,
    Ranking.FASTEST: standings.c.fastest,
    Ranking.RACES: standings.c.wins,
}


class Leaderboard:
    """Lists members who have a score and are not banned `now`.

    Among ties, the better win rate is first.
    """

    def __init__(
        self, connection: AsyncConnection, guild_id: int, period: str, by: Ranking, now: float
    ) -> None:
        self._connection = connection
        self._guild_id = guild_id
        self._score, self._low_wins = _SCORES[by], by is Ranking.FASTEST
        period = RACES + period if by is Ranking.RACES else period
        self._here = (standings.c.guild_id == guild_id) & (standings.c.period == period)
        self._banned = banned_on(guild_id, now)
        self._listed = self._here & standings.c.user_id.not_in(self._banned)

    async def page(self, number: int, reader: int) -> Page:
        everyone, banned = await self._counts()
        counts = everyone - banned
        scores = sorted(counts, reverse=not self._low_wins)
        ahead = dict(
            zip(scores, accumulate(map(counts.__getitem__, scores), initial=0), strict=False)
        )
        pages = max(1, -(-counts.total() // PAGE_SIZE))
        number = min(max(number, 1), pages)
        skipped = (number - 1) * PAGE_SIZE
        on_page = [s for s in scores if skipped - counts[s] < ahead[s] < skipped + PAGE_SIZE]
        rows = await self._rows(on_page, skipped - ahead[on_page[0]]) if on_page else []
        theirs = standings.select().where(self._listed, standings.c.user_id == reader)
        own = (await self._connection.execute(theirs)).first()

        def line(row: Any) -> tuple[int, Standing]:
            # A score that changed after the counts were read may be missing from `ahead`. It is
            # ranked as if it were first on the page.
            return 1 + ahead.get(row._mapping[self._score], skipped), standing_of(row)

        return Page(
            number,
            pages,
            list(map(line, rows)),
            line(own) if own and own._mapping[self._score] in ahead else None,
            await names_of(self._connection, self._guild_id, [reader, *(r.user_id for r in rows)]),
            only_banned=bool(banned and not counts),
        )

    async def _counts(self) -> tuple[Counter[float], Counter[float]]:
        """How many members have each score: first among everyone, then among the banned.

        Subtracting the few who are banned is faster than checking every row for a ban.
        """
        score, execute = self._score, self._connection.execute
        scored = sa.select(score, sa.func.count()).where(self._here, score > 0).group_by(score)
        theirs = sa.select(score).where(self._here, standings.c.user_id == bans.c.user_id)
        banned = self._banned.with_only_columns(theirs.scalar_subquery())
        return (
            Counter(dict((await execute(scored)).all())),
            Counter(value for (value,) in await execute(banned) if value),
        )

    async def _rows(self, scores: list[float], skip: int) -> list[Any]:
        score = self._score
        order = score if self._low_wins else score.desc(), standings.c.share.desc()
        query = standings.select().where(self._listed, score.between(min(scores), max(scores)))
        query = query.order_by(*order, standings.c.user_id.desc()).offset(skip).limit(PAGE_SIZE)
        return list(await self._connection.execute(query))
