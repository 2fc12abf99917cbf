"""Keeps a server's next game night owed, for as long as it has a schedule.

Whatever takes one night away owes the next in the same transaction. Call these functions while
holding the server's lock.
"""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.model.calendar import DAY
from storage.model.night import Night, first_night
from storage.model.owed import Contents, Item, Topic
from storage.model.settings import ServerSettings
from storage.schema import news
from storage.servers.owed import owe, owe_next

NOTICE_AHEAD = 3600
# A night is not meant to expire. But an item is told from another with the same subject by its
# expiry. So this is counted from when it was planned, and a night that was moved is a new item.
_LIFE = 3650 * DAY


def night_in(contents: Contents) -> Night:
    return codec.decode(Night, contents.details or b"")


def is_owed(guild_id: int, night: Night) -> sa.ColumnElement[bool]:
    return _of(guild_id, Topic.NIGHT) & (news.c.details == codec.encode(night))


async def planned(connection: AsyncConnection, guild_id: int) -> Night | None:
    """The latest, as an earlier one stays owed until the post that it was skipped is made."""
    query = sa.select(news.c.details).where(_of(guild_id, Topic.NIGHT))
    details = await connection.scalar(query.order_by(news.c.subject.desc()).limit(1))
    return codec.decode(Night, details) if details else None


async def plan_after(
    connection: AsyncConnection, guild_id: int, settings: ServerSettings, last: Night, after: float
) -> None:
    """Owe the night that follows `last`, unless that is done already."""
    if settings.game_night and await planned(connection, guild_id) == last:
        night = first_night(settings.game_night, settings.calendar, after, last.day)
        await _owe_night(connection, guild_id, night, after)
        await owe_event(connection, guild_id, after)


async def follow_settings(
    connection: AsyncConnection, guild_id: int, old: ServerSettings, new: ServerSettings, now: float
) -> None:
    if not (old.game_night or new.game_night):
        return
    if (old.game_night, old.calendar) == (new.game_night, new.calendar):
        return
    before = await planned(connection, guild_id)
    night = _next_night(before, old, new, now)
    channels = {each.game_night and each.game_night.channel_id for each in (old, new)}
    # A new name or role alone must not have the night announced again.
    if night != before or len(channels) > 1:
        await connection.execute(
            news.delete().where(_of(guild_id, Topic.NIGHT, Topic.NIGHT_NOTICE))
        )
        if night:
            await _owe_night(connection, guild_id, night, now)
    await owe_event(connection, guild_id, now)


def _next_night(
    before: Night | None, old: ServerSettings, new: ServerSettings, now: float
) -> Night | None:
    if not (schedule := new.game_night):
        return None
    was = old.game_night
    if before and was and (was.weekday, was.minutes) == (schedule.weekday, schedule.minutes):
        # The coming night keeps its date in a new time zone. If its hour has passed there, it is
        # held at the moment that was planned.
        moved = new.calendar.moment(before.day, schedule.minutes)
        return Night(before.day, moved) if moved > now else before
    return first_night(schedule, new.calendar, now)


async def _owe_night(connection: AsyncConnection, guild_id: int, night: Night, now: float) -> None:
    contents = Contents(details=codec.encode(night), expires_at=now + _LIFE)
    for kind, ahead in ((Topic.NIGHT_NOTICE, NOTICE_AHEAD), (Topic.NIGHT, 0)):
        await owe(connection, Item(guild_id, kind, night.day), night.starts_at - ahead, contents)


async def owe_event(connection: AsyncConnection, guild_id: int, now: float) -> None:
    await owe_next(connection, guild_id, Topic.NIGHT_EVENT, Contents(expires_at=now + 7 * DAY))


def _of(guild_id: int, *kinds: Topic) -> sa.ColumnElement[bool]:
    return (news.c.guild_id == guild_id) & news.c.kind.in_(kinds)
