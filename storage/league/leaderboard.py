"""Reads one page of a ranking.

One pass over the ranking's index counts the members with each score. Every rank follows from those
counts.
"""

from collections import Counter
from itertools import accumulate
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.league import skill, streaks
from storage.league.results import standing_of
from storage.model.league import RACES, Page, Ranking, Standing
from storage.schema import bans, daily_streaks, standings
from storage.scoring import alive_since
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

    Among ties, the better win rate is first. Tied members share a rank, except by points, where
    whoever reached the total first comes next, so that the table has one leader.
    """

    def __init__(
        self, connection: AsyncConnection, guild_id: int, period: str, by: Ranking, now: float
    ) -> None:
        self._connection = connection
        self._guild_id = guild_id
        self._score, self._low_wins = _SCORES[by], by is Ranking.FASTEST
        self._shares_ranks = by is not Ranking.POINTS
        period = RACES + period if by is Ranking.RACES else period
        self._here = (standings.c.guild_id == guild_id) & (standings.c.period == period)
        self._banned = banned_on(guild_id, now)
        self._listed = self._here & standings.c.user_id.not_in(self._banned)

    async def page(self, number: int, reader: int, size: int) -> Page:
        everyone, banned = await self._counts()
        counts = everyone - banned
        scores = sorted(counts, reverse=not self._low_wins)
        ahead = dict(
            zip(scores, accumulate(map(counts.__getitem__, scores), initial=0), strict=False)
        )
        number, pages = _nearest_page(number, counts.total(), size)
        skipped = (number - 1) * size
        on_page = [s for s in scores if skipped - counts[s] < ahead[s] < skipped + size]
        rows = await self._rows(on_page, skipped - ahead[on_page[0]], size) if on_page else []
        theirs = standings.select().where(self._listed, standings.c.user_id == reader)
        own = (await self._connection.execute(theirs)).first()

        def line(row: Any) -> tuple[int, Standing]:
            # A score that changed after the counts were read may be missing from `ahead`. It is
            # ranked as if it were first on the page.
            return 1 + ahead.get(row._mapping[self._score], skipped), standing_of(row)

        own_line = line(own) if own and own._mapping[self._score] in ahead else None
        if self._shares_ranks:
            lines = list(map(line, rows))
        else:
            lines = list(enumerate(map(standing_of, rows), skipped + 1))
            if own_line:
                own_line = own_line[0] + await self._level_but_ahead_of(own), own_line[1]
        return Page(
            number,
            pages,
            lines,
            own_line,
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

    async def _rows(self, scores: list[float], skip: int, size: int) -> list[Any]:
        score = self._score
        order = [score if self._low_wins else score.desc(), standings.c.share.desc()]
        order += [] if self._shares_ranks else [standings.c.reached_at]
        query = standings.select().where(self._listed, score.between(min(scores), max(scores)))
        query = query.order_by(*order, standings.c.user_id.desc()).offset(skip).limit(size)
        return list(await self._connection.execute(query))

    async def _level_but_ahead_of(self, row: Any) -> int:
        """How many members have as many points, and are listed before this one."""
        share, reached_at, user_id = standings.c["share", "reached_at", "user_id"]
        sooner = (reached_at < row.reached_at) | (reached_at == row.reached_at) & (
            user_id > row.user_id
        )
        ahead = (share > row.share) | (share == row.share) & sooner
        query = sa.select(sa.func.count()).where(self._listed, self._score == row.points, ahead)
        return await self._connection.scalar(query) or 0


async def streaks_page(
    connection: AsyncConnection,
    guild_id: int,
    today: int,
    now: float,
    number: int,
    reader: int,
    size: int,
) -> Page:
    """It reads only the streaks that are alive. Those are the finishers of the last three days,
    however many members the server has had."""
    since = alive_since(today, await streaks.excused_days(connection, guild_id))
    user_id, days = daily_streaks.c["user_id", "days"]
    alive = (daily_streaks.c.guild_id == guild_id) & (daily_streaks.c.last_day >= since)
    rank = sa.func.rank().over(order_by=days.desc()).label("rank")
    listed = (
        sa.select(rank, user_id, days)
        .where(alive, user_id.not_in(banned_on(guild_id, now)))
        .subquery()
    )
    count = await connection.scalar(sa.select(sa.func.count()).select_from(listed)) or 0
    number, pages = _nearest_page(number, count, size)

    async def lines_of(query: sa.Select[Any]) -> list[tuple[int, Standing]]:
        rows = await connection.execute(query)
        return [(row.rank, Standing(row.user_id, streak=row.days)) for row in rows]

    in_order = listed.select().order_by(listed.c.rank, listed.c.user_id.desc())
    lines = await lines_of(in_order.offset((number - 1) * size).limit(size))
    own = await lines_of(listed.select().filter_by(user_id=reader))
    return Page(
        number,
        pages,
        lines,
        own[0] if own else None,
        await names_of(connection, guild_id, [reader, *(each.user_id for _, each in lines)]),
        only_banned=not count
        and bool(await connection.scalar(sa.select(sa.exists().where(alive)))),
    )


async def skill_page(
    connection: AsyncConnection,
    guild_id: int,
    today: int,
    now: float,
    number: int,
    reader: int,
    size: int,
) -> Page:
    """Members who show the same skill share a rank."""
    skills = await skill.of_recent_runners(connection, guild_id, today)
    banned = set(await connection.scalars(banned_on(guild_id, now)))
    in_order = sorted(skills.keys() - banned, key=lambda user: (skills[user], user), reverse=True)
    ranks: dict[int, int] = {}
    for place, user in enumerate(in_order, 1):
        ranks.setdefault(skills[user], place)

    def line(user: int) -> tuple[int, Standing]:
        return ranks[skills[user]], Standing(user, skill=skills[user])

    number, pages = _nearest_page(number, len(in_order), size)
    on_page = in_order[(number - 1) * size : number * size]
    return Page(
        number,
        pages,
        list(map(line, on_page)),
        line(reader) if reader in in_order else None,
        await names_of(connection, guild_id, [reader, *on_page]),
        only_banned=bool(skills and not in_order),
    )


def _nearest_page(number: int, members: int, size: int) -> tuple[int, int]:
    """The page to show, and how many there are."""
    pages = max(1, -(-members // size))
    return min(max(number, 1), pages), pages
