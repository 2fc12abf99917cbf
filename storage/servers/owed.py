"""Posts, log entries and role changes that the bot still owes servers.

An item is saved in the same transaction as its cause, and deleted once it is done.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database, lock_people, note_owed, upsert, within
from storage.model.calendar import Calendar
from storage.model.log_entry import LogEntry
from storage.model.owed import Contents, Item, Topic
from storage.model.scope import Scope
from storage.model.settings import ServerSettings
from storage.schema import news, servers

# Seconds to wait after a week or month ends. Its last daily can run two minutes past midnight.
_GRACE = 180


async def owe(
    connection: AsyncConnection, item: Item, due_at: float, contents: Contents | None = None
) -> None:
    row = {**item._asdict(), "due_at": due_at, **asdict(contents or Contents())}
    await connection.execute(upsert(connection, news).on_conflict_do_nothing(), row)
    note_owed(connection, item.guild_id)


async def calendar_of(connection: AsyncConnection, guild_id: int) -> Calendar:
    return (await _settings_of(connection, guild_id)).calendar


async def _settings_of(connection: AsyncConnection, guild_id: int) -> ServerSettings:
    stored = await connection.scalar(sa.select(servers.c.settings).filter_by(guild_id=guild_id))
    return codec.decode_settings(stored or b"{}")


async def owe_week(connection: AsyncConnection, guild_id: int, week: int) -> None:
    calendar = await calendar_of(connection, guild_id)
    for kind in (Topic.WEEK, Topic.ROLE):
        item = Item(guild_id, kind, week)
        await owe(connection, item, _end_of(item, calendar))


async def owe_month(connection: AsyncConnection, guild_id: int, month: int) -> None:
    item = Item(guild_id, Topic.MONTH, month)
    await owe(connection, item, _end_of(item, await calendar_of(connection, guild_id)))


async def follow_calendar(connection: AsyncConnection, guild_id: int, calendar: Calendar) -> None:
    """After a change of time zone, the running week and month end by the new one."""
    note_owed(connection, guild_id)
    query = sa.select(news.c.kind, news.c.subject).filter_by(guild_id=guild_id)
    of_periods = news.c.kind.in_([Topic.WEEK, Topic.ROLE, Topic.MONTH])
    for kind, subject in (await connection.execute(query.where(of_periods))).all():
        item = Item(guild_id, Topic(kind), subject)
        if item.days.stop > calendar.not_before:
            await connection.execute(
                news.update().where(_is(item)).values(due_at=_end_of(item, calendar))
            )


def _end_of(item: Item, calendar: Calendar) -> float:
    return calendar.start_of(item.days.stop) + _GRACE


async def owe_next(
    connection: AsyncConnection, guild_id: int, kind: Topic, contents: Contents
) -> None:
    """Add an item to the end of the server's queue. Call this while holding the server's lock."""
    last = sa.select(sa.func.max(news.c.subject)).filter_by(guild_id=guild_id, kind=kind)
    place = (await connection.scalar(last) or 0) + 1
    await owe(connection, Item(guild_id, kind, place), 0, contents)


async def owe_log_entry(connection: AsyncConnection, entry: LogEntry | None) -> None:
    """Nothing is stored for a server that has no log channel.

    The transaction must hold `lock_people` and the server's lock.
    """
    if entry is None:
        return
    guild_id, deed, people = entry
    settings = await _settings_of(connection, guild_id)
    # A change of settings also goes to the old log channel, so that nobody can turn the log off or
    # move it without leaving a trace.
    old = deed.settings[0].log_channel if deed.settings else None
    for channel_id in filter(None, {settings.log_channel, old}):
        contents = replace(people, channel_id=channel_id, details=codec.encode(deed))
        await owe_next(connection, guild_id, Topic.LOG, contents)


async def drop_what_was_due(connection: AsyncConnection, now: float) -> None:
    """For a restored backup. Whatever was due by `now` may have been done since it was taken."""
    was_due = (news.c.due_at <= now) | news.c.first_tried_at.is_not(None)
    weeks = sa.select(*news.c["guild_id", "subject"]).where(was_due).filter_by(kind=Topic.WEEK)
    for guild_id, week in (await connection.execute(weeks)).all():
        await _drop_salt(connection, guild_id, week)
    # Updating a server's event posts nothing, and only brings it into line with the coming night.
    await connection.execute(news.delete().where(was_due, news.c.kind != Topic.NIGHT_EVENT))


async def erase_from_owed(connection: AsyncConnection, user_id: int) -> None:
    """The items stay, so that `/forgetme` cannot keep an act out of a server's log."""
    for column in (news.c.user_id, news.c.target_id):
        theirs = news.update().where(column == user_id)
        await connection.execute(theirs.values({column.name: None, "reason": None}))


class OwedStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def owed(self, scope: Scope) -> list[tuple[Item, float]]:
        """Each item with the time when it is due, in the order of their subjects."""
        query = sa.select(*news.c["guild_id", "kind", "subject", "due_at"])
        query = query.where(within(news.c.guild_id, scope)).order_by(news.c.subject)
        rows = await self._database.rows(query)
        return [(Item(row.guild_id, Topic(row.kind), row.subject), row.due_at) for row in rows]

    async def next_expiries(self, scope: Scope) -> dict[int, float]:
        """For each server that has items which expire, the earliest time."""
        query = sa.select(news.c.guild_id, sa.func.min(news.c.expires_at))
        query = query.where(within(news.c.guild_id, scope), news.c.expires_at.is_not(None))
        return dict(map(tuple, await self._database.rows(query.group_by(news.c.guild_id))))

    async def first(self, guild_id: int, kind: Topic) -> Item | None:
        query = sa.select(sa.func.min(news.c.subject)).filter_by(guild_id=guild_id, kind=kind)
        ((subject,),) = await self._database.rows(query)
        return None if subject is None else Item(guild_id, kind, subject)

    async def claim(
        self, item: Item, now: float, wait: Callable[[float], float]
    ) -> Contents | None:
        """Put an item off until its next try, so that no other process works on it meanwhile.

        `wait` is given the seconds since the first try, and returns those until the next. The
        result is None if the item is done, not due, or claimed already.
        """
        first = sa.func.coalesce(news.c.first_tried_at, now)
        this = news.update().where(_is(item))
        async with self._database.write() as connection:
            claim = this.where(news.c.due_at <= now).values(first_tried_at=first)
            if not (await connection.execute(claim)).rowcount:
                return None
            row = (await connection.execute(news.select().where(_is(item)))).one()
            await connection.execute(this.values(due_at=now + wait(now - row.first_tried_at)))
        return Contents(**{each.name: getattr(row, each.name) for each in fields(Contents)})

    async def done(self, item: Item, contents: Contents, reports: Sequence[LogEntry] = ()) -> None:
        """`reports` tell the server what could not be done, and are owed in the item's place."""
        # An emptied queue counts from 1 again. The expiry tells this item from a later one with the
        # same subject, should a slow try end after another try has finished it.
        this = _is(item) & (news.c.expires_at == contents.expires_at)
        async with self._database.write() as connection:
            if reports:
                await lock_people(connection)
                its_server = servers.select().filter_by(guild_id=item.guild_id)
                await connection.execute(its_server.with_for_update())
            if item.kind is Topic.WEEK:
                await _drop_salt(connection, item.guild_id, item.subject)
            if (await connection.execute(news.delete().where(this))).rowcount:
                for report in reports:
                    await owe_log_entry(connection, report)

    async def drop_expired(self, scope: Scope, now: float) -> int:
        expired = news.delete().where(within(news.c.guild_id, scope), news.c.expires_at <= now)
        return await self._database.change(expired)


def _is(item: Item) -> sa.ColumnElement[bool]:
    return sa.and_(*(news.c[name] == value for name, value in item._asdict().items()))


async def _drop_salt(connection: AsyncConnection, guild_id: int, week: int) -> None:
    over = servers.update().filter_by(guild_id=guild_id, salt_week=week)
    await connection.execute(over.values(salt=None, salt_week=None))
