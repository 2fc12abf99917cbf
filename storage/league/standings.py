"""Leaderboards and players' statistics."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from storage.db.database import Database, lock_people
from storage.league import activity, skill, streaks
from storage.league.leaderboard import PAGE_SIZE, Leaderboard, skill_page, streaks_page
from storage.league.race_results import race_record
from storage.league.results import standing_of
from storage.model.league import (
    RACES,
    Activity,
    Listing,
    Page,
    PastChampion,
    Period,
    Ranking,
    Standing,
    Stats,
)
from storage.schema import champions, daily_streaks, luck, names, rivals, standings
from storage.scoring import RUNS_IN_A_TREND
from storage.servers.names import save_names
from storage.servers.servers import banned_on


class StandingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self,
        guild_id: int,
        period: str,
        by: Ranking,
        number: int,
        reader: int,
        now: float = 0,
        size: int = PAGE_SIZE,
    ) -> Page:
        async with self._database.read() as connection:
            return await Leaderboard(connection, guild_id, period, by, now).page(
                number, reader, size
            )

    async def streaks_page(
        self, guild_id: int, today: int, number: int, reader: int, now: float, size: int = PAGE_SIZE
    ) -> Page:
        async with self._database.read() as connection:
            return await streaks_page(connection, guild_id, today, now, number, reader, size)

    async def skill_page(
        self, guild_id: int, today: int, number: int, reader: int, now: float, size: int = PAGE_SIZE
    ) -> Page:
        async with self._database.read() as connection:
            return await skill_page(connection, guild_id, today, now, number, reader, size)

    async def activity(
        self, guild_id: int, members: Sequence[int], listing: Listing, today: int
    ) -> dict[int, Activity]:
        async with self._database.read() as connection:
            return await activity.of_members(connection, guild_id, members, listing, today)

    async def past_champions(self, guild_id: int, now: float) -> list[PastChampion]:
        """In no order, and without those who are banned `now`."""
        named = (names.c.guild_id == guild_id) & (names.c.user_id == champions.c.user_id)
        query = sa.select(
            *champions.c["kind", "subject", "user_id"], names.c.name, champions.c.points
        )
        query = query.outerjoin_from(champions, names, named).where(
            champions.c.guild_id == guild_id, champions.c.user_id.not_in(banned_on(guild_id, now))
        )
        rows = await self._database.rows(query)
        return [PastChampion(Period(kind), *rest) for kind, *rest in rows]

    async def rename(self, guild_id: int, user_id: int, name: str) -> None:
        """Update a member's stored name, but only if they are on a leaderboard."""
        listed = standings.select().where(
            standings.c.guild_id == guild_id,
            standings.c.period.in_([Period.ALL.value, RACES + Period.ALL]),
            standings.c.user_id == user_id,
        )
        has_streak = daily_streaks.select().filter_by(guild_id=guild_id, user_id=user_id)
        known = names.select().where(
            names.c.guild_id == guild_id, names.c.user_id == user_id, names.c.name == name
        )
        outdated = sa.select((listed.exists() | has_streak.exists()) & ~known.exists())
        if (await self._database.rows(outdated))[0][0]:
            async with self._database.write() as connection:
                await lock_people(connection)
                if await connection.scalar(outdated):
                    await save_names(connection, guild_id, {user_id: name})

    async def daily_streak(self, guild_id: int, user_id: int, day: int) -> int:
        async with self._database.read() as connection:
            return await streaks.of_member(connection, guild_id, user_id, day)

    async def stats(self, guild_id: int, user_id: int, reader: int) -> Stats:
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
        async with self._database.read() as connection:
            racing = await race_record(connection, guild_id, user_id)
            skill_now = await skill.of_member(connection, guild_id, user_id)
            earlier_skill = await skill.of_member(connection, guild_id, user_id, RUNS_IN_A_TREND)
            personal_best = await skill.personal_best(connection, guild_id, user_id)
        dice = sorted({int(what[1:].split(":")[0]) for what in met if ":" in what})
        return Stats(
            standing_of(ever[0]) if ever else Standing(user_id),
            met.get("snakes", 0),
            met.get("ladders", 0),
            {sides: [met[f"d{sides}:{face}"] for face in range(1, sides + 1)] for sides in dice},
            beat_reader=await wins(user_id, reader),
            lost_to_reader=await wins(reader, user_id),
            picks=met.get("picks", 0) + racing.picks,
            best_picks=met.get("best picks", 0) + racing.best_picks,
            computer_games=met.get("computer games", 0),
            computer_wins=met.get("computer wins", 0),
            racing=racing,
            skill=skill_now,
            earlier_skill=earlier_skill,
            personal_best=personal_best,
        )
