"""A server's leaderboard and its players' statistics."""

from collections.abc import Callable

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from storage.league.standings import RecordStore
from storage.model.league import DAY, Listing, Page, Period, Ranking, Stats
from storage.servers.servers import ServerStore


class Records:
    def __init__(
        self, records: RecordStore, servers: ServerStore, now: Callable[[], float]
    ) -> None:
        self._records = records
        self._servers = servers
        self._now = now

    async def leaderboard(
        self, actor: Actor, by: Ranking, period: Period, season: int | None, page: int
    ) -> tuple[Listing, Page]:
        current = await self._servers.season(actor.guild_id)
        if season and season > current:
            raise Denied(Why.NO_SUCH_SEASON, season=current)
        await self._note_name(actor)
        listing = Listing(by, period, season or current)
        key = period.key(self._now(), listing.season)
        found = await self._records.page(actor.guild_id, key, by, page, actor.user_id, self._now())
        return listing, found

    async def of_week(self, guild_id: int, monday: int) -> Page:
        return await self._by_points(guild_id, Period.WEEK.key(monday * DAY, 0))

    async def of_season(self, guild_id: int, season: int) -> Page:
        return await self._by_points(guild_id, Period.SEASON.key(0, season))

    async def _by_points(self, guild_id: int, key: str) -> Page:
        return await self._records.page(guild_id, key, Ranking.POINTS, 1, 0, self._now())

    async def stats(self, actor: Actor, user_id: int) -> Stats | None:
        await self._note_name(actor)
        today = int(self._now() // DAY)
        return await self._records.stats(actor.guild_id, user_id, actor.user_id, today)

    async def _note_name(self, actor: Actor) -> None:
        if actor.name:
            await self._records.rename(actor.guild_id, actor.user_id, actor.name)
