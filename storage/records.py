"""Leaderboards and players' statistics, read from the running totals."""

from collections import Counter
from typing import Any

import sqlalchemy as sa

from storage.database import Database, lock_people
from storage.model.race import RaceRecord
from storage.model.records import RACES, Page, Period, Ranking, Standing, Stats
from storage.names import names_of, save_names
from storage.race_results import race_record
from storage.results import standing_of
from storage.schema import bans, luck, names, rivals, standings

PAGE_SIZE = 10


_SCORES = {
    Ranking.WINS: standings.c.wins,
    Ranking.RATE: standings.c.rate,
    Ranking.STREAK: standings.c.best_streak,
    Ranking.FASTEST: standings.c.fastest,
    Ranking.RACES: standings.c.wins,
    Ranking.POINTS: standings.c.points,
}


class RecordStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self, guild_id: int, period: str, by: Ranking, number: int, reader: int, now: float = 0
    ) -> Page:
        """Of those with a score who are not banned `now`. Ties are listed by the better rate."""
        score, low_wins = _SCORES[by], by is Ranking.FASTEST
        period = RACES + period if by is Ranking.RACES else period
        banned = sa.select(bans.c.user_id).where(
            bans.c.guild_id == guild_id, bans.c.until.is_(None) | (bans.c.until > now)
        )
        here = (standings.c.guild_id == guild_id) & (standings.c.period == period)
        listed = here & standings.c.user_id.not_in(banned)
        order = [score if low_wins else score.desc(), standings.c.share.desc()]
        order.append(standings.c.user_id.desc())
        async with self._database.read() as connection:

            async def count(condition: sa.ColumnElement[bool]) -> int:
                query = sa.select(sa.func.count()).where(listed, condition)
                return (await connection.execute(query)).scalar_one()

            async def rank(row: Any) -> int:
                value = row._mapping[score]
                return 1 + await count(score.between(0, value - 1) if low_wins else score > value)

            pages = max(1, -(-await count(score > 0) // PAGE_SIZE))
            number = min(max(number, 1), pages)
            skipped = (number - 1) * PAGE_SIZE
            ranked = standings.select().where(listed, score > 0)
            query = ranked.order_by(*order).offset(skipped).limit(PAGE_SIZE)
            rows = (await connection.execute(query)).all()
            # Only the first score on a page can be shared with the page before.
            ranks = {rows[0]._mapping[score]: await rank(rows[0])} if rows else {}
            lines = [
                (ranks.setdefault(row._mapping[score], place), standing_of(row))
                for place, row in enumerate(rows, skipped + 1)
            ]
            own = (await connection.execute(ranked.where(standings.c.user_id == reader))).first()
            named = await names_of(connection, guild_id, [reader, *(row.user_id for row in rows)])
            own_line = (await rank(own), standing_of(own)) if own else None
            hidden = not rows and await connection.scalar(
                sa.select(sa.exists().where(here, score > 0))
            )
            return Page(number, pages, lines, own_line, named, only_banned=bool(hidden))

    async def rename(self, guild_id: int, user_id: int, name: str) -> None:
        """Only a member who is on the leaderboard has their name kept by this."""
        listed = standings.select().where(
            standings.c.guild_id == guild_id, standings.c.user_id == user_id
        )
        known = names.select().where(
            names.c.guild_id == guild_id, names.c.user_id == user_id, names.c.name == name
        )
        outdated = sa.select(listed.exists() & ~known.exists())
        if (await self._database.rows(outdated))[0][0]:
            async with self._database.write() as connection:
                await lock_people(connection)
                if await connection.scalar(outdated):
                    await save_names(connection, guild_id, {user_id: name})

    async def racing(self, guild_id: int, user_id: int, today: int) -> RaceRecord:
        async with self._database.read() as connection:
            return await race_record(connection, guild_id, user_id, today)

    async def stats(self, guild_id: int, user_id: int, reader: int, today: int = 0) -> Stats | None:
        def theirs(table: sa.Table, user: int = user_id) -> sa.Select[Any]:
            return table.select().where(table.c.guild_id == guild_id, table.c.user_id == user)

        async def wins(winner: int, loser: int) -> int:
            rows = await self._database.rows(
                theirs(rivals, winner).where(rivals.c.loser_id == loser)
            )
            return sum(row.wins for row in rows)

        ever = await self._database.rows(theirs(standings).where(standings.c.period == Period.ALL))
        counts = await self._database.rows(theirs(luck).where(luck.c.times > 0))
        met = Counter({row.what: row.times for row in counts})
        racing = await self.racing(guild_id, user_id, today)
        if not ever and not met and not any(racing):
            return None
        dice = sorted({int(what[1:].split(":")[0]) for what in met if ":" in what})
        return Stats(
            standing_of(ever[0]) if ever else Standing(user_id),
            met.get("snakes", 0),
            met.get("ladders", 0),
            {sides: [met[f"d{sides}:{face}"] for face in range(1, sides + 1)] for sides in dice},
            beat_reader=await wins(user_id, reader),
            lost_to_reader=await wins(reader, user_id),
            picks=met.get("picks", 0),
            best_picks=met.get("best picks", 0),
            computer_games=met.get("computer games", 0),
            computer_wins=met.get("computer wins", 0),
            racing=racing,
        )
