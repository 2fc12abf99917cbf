"""One page of a ranking. Counting and skipping read the ranking's index alone."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.model.records import RACES, Page, Ranking
from storage.names import names_of
from storage.results import standing_of
from storage.schema import bans, standings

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
    """Of those with a score who are not banned `now`. Ties are listed by the better rate."""

    def __init__(
        self, connection: AsyncConnection, guild_id: int, period: str, by: Ranking, now: float
    ) -> None:
        self._connection = connection
        self._guild_id = guild_id
        self._score, self._low_wins = _SCORES[by], by is Ranking.FASTEST
        period = RACES + period if by is Ranking.RACES else period
        self._here = (standings.c.guild_id == guild_id) & (standings.c.period == period)
        self._banned = sa.select(bans.c.user_id).where(
            bans.c.guild_id == guild_id, bans.c.until.is_(None) | (bans.c.until > now)
        )
        self._listed = self._here & (self._score > 0) & standings.c.user_id.not_in(self._banned)

    async def page(self, number: int, reader: int) -> Page:
        listed, banned = await self._count(self._score > 0)
        pages = max(1, -(-listed // PAGE_SIZE))
        number = min(max(number, 1), pages)
        skipped = (number - 1) * PAGE_SIZE
        rows = await self._rows(skipped, min(skipped + PAGE_SIZE, listed), listed)
        # Only the first score on a page can be shared with the page before.
        ranks = {rows[0]._mapping[self._score]: await self._rank(rows[0])} if rows else {}
        lines = [
            (ranks.setdefault(row._mapping[self._score], place), standing_of(row))
            for place, row in enumerate(rows, skipped + 1)
        ]
        theirs = standings.select().where(self._listed, standings.c.user_id == reader)
        own = (await self._connection.execute(theirs)).first()
        users = [reader, *(row.user_id for row in rows)]
        return Page(
            number,
            pages,
            lines,
            (await self._rank(own), standing_of(own)) if own else None,
            await names_of(self._connection, self._guild_id, users),
            only_banned=bool(banned and not listed),
        )

    async def _rows(self, start: int, end: int, listed: int) -> list[Any]:
        """Skips from whichever end of the list is nearer."""
        backwards = start > listed - end
        query = sa.select(standings.c.user_id).where(self._listed).order_by(*self._order(backwards))
        query = query.offset(listed - end if backwards else start).limit(end - start)
        users = (await self._connection.scalars(query)).all()
        theirs = standings.select().where(self._here, standings.c.user_id.in_(users))
        rows = sorted(await self._connection.execute(theirs), key=lambda r: users.index(r.user_id))
        return rows[::-1] if backwards else rows

    def _order(self, backwards: bool) -> list[Any]:
        rising = {self._score: self._low_wins, standings.c.share: False, standings.c.user_id: False}
        return [column if up != backwards else column.desc() for column, up in rising.items()]

    async def _rank(self, row: Any) -> int:
        score, own = self._score, row._mapping[self._score]
        return (
            1 + (await self._count(score.between(1, own - 1) if self._low_wins else score > own))[0]
        )

    async def _count(self, which: sa.ColumnElement[bool]) -> tuple[int, int]:
        """Those listed, and those banned. Looking up the few banned beats checking every row."""
        scored = sa.select(sa.func.count()).where(self._here, which)
        is_scored = sa.exists().where(self._here, which, standings.c.user_id == bans.c.user_id)
        banned = self._banned.with_only_columns(sa.func.count()).where(is_scored)
        query = sa.select(scored.scalar_subquery(), banned.scalar_subquery())
        everyone, hidden = (await self._connection.execute(query)).one()
        return everyone - hidden, hidden
