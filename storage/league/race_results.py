"""Adds a race to its runners' totals, and reads those totals back."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import upsert
from storage.model.league import RACES, Period
from storage.model.race import Race, RaceRecord
from storage.schema import FINISHED, IN_THE_RACE, games, races, runs, standings


async def tally_race(
    connection: AsyncConnection, race: Race, winner: int, periods: list[str], sign: int
) -> None:
    """Add the race to its runners' totals, or with a `sign` of -1 take it out."""
    won = sa.case((runs.c.number == winner, sign), else_=0)
    for period in periods:
        rows = sa.select(
            sa.literal(race.place.guild_id, sa.BigInteger).label("guild_id"),
            sa.literal(RACES + period).label("period"),
            runs.c.user_id,
            sa.literal(sign).label("games"),
            won.label("wins"),
            won.label("share"),
            sa.literal(0).label("streak"),
            sa.literal(0).label("best_streak"),
        ).where(
            runs.c.race_id == race.id, IN_THE_RACE, runs.c.user_id.is_not(None), ~runs.c.cleared
        )
        insert = upsert(connection, standings).from_select(rows.selected_columns.keys(), rows)
        add = {name: standings.c[name] + insert.excluded[name] for name in ("games", "wins")}
        ratio = sa.cast(add["wins"], sa.Double) / sa.func.nullif(add["games"], 0)
        add["share"] = sa.func.coalesce(ratio, 0)
        await connection.execute(
            insert.on_conflict_do_update(index_elements=standings.primary_key, set_=add)
        )


async def race_record(connection: AsyncConnection, guild_id: int, user_id: int) -> RaceRecord:
    ever = sa.select(standings.c.games, standings.c.wins).filter_by(
        guild_id=guild_id, period=RACES + Period.ALL, user_id=user_id
    )
    ran, won = (await connection.execute(ever)).first() or (0, 0)
    # A final that was played is a game, which stands until it is voided itself.
    played = sa.exists().where(games.c.id == races.c.id, games.c.phase == "finished")
    finals = _finished(guild_id, user_id, runs.c.champion)
    finals = finals.where(~races.c.unranked, ~races.c.too_short, ~races.c.restored)
    finals = finals.where(runs.c.finalist, ~races.c.voided | played)
    titles = (await connection.scalars(finals)).all()
    sums = (sa.func.coalesce(sa.func.sum(each), 0) for each in runs.c["picks", "best_picks"])
    picked = _finished(guild_id, user_id, *sums).where(~races.c.voided)
    picks, best_picks = (await connection.execute(picked)).one()
    return RaceRecord(ran, won, len(titles), sum(titles), picks, best_picks)


def _finished(
    guild_id: int, user_id: int, *columns: sa.ColumnElement[Any]
) -> sa.Select[*tuple[Any, ...]]:
    """These columns of each run that the member finished, unless their results were removed."""
    return (
        sa.select(*columns)
        .select_from(runs.join(races, races.c.id == runs.c.race_id))
        .where(runs.c.user_id == user_id, races.c.guild_id == guild_id, FINISHED)
        .where(~runs.c.cleared)
    )
