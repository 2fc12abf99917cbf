"""A server's leaderboard and its players' statistics."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.servers.settings_cache import SettingsCache
from storage.league.leaderboard import PAGE_SIZE
from storage.league.standings import StandingStore
from storage.model.calendar import next_month
from storage.model.league import Listing, Page, PastChampion, Period, Ranking, Stats
from storage.model.owed import Item
from storage.servers.servers import ServerStore

MOST_EXPORTED = 5000


class Export(NamedTuple):
    """`key` names the period, as in 2026-W03. If `page` is not the only one, some were left out."""

    listing: Listing
    key: str
    page: Page


class League:
    def __init__(
        self,
        stored: StandingStore,
        servers: ServerStore,
        settings: SettingsCache,
        now: Callable[[], float],
    ) -> None:
        self._stored = stored
        self._servers = servers
        self._settings = settings
        self._now = now

    async def today(self, guild_id: int) -> int:
        return await self._settings.today(guild_id, self._now())

    async def leaderboard(
        self, actor: Actor, by: Ranking, period: Period, season: int | None, page: int
    ) -> tuple[Listing, Page]:
        listing = await self._listing(actor, by, period, season)
        await self._note_name(actor)
        return listing, await self._page(actor, listing, await self.today(actor.guild_id), page)

    async def export(self, actor: Actor, by: Ranking, period: Period, season: int) -> Export:
        actor.require_manager()
        listing, today = (
            await self._listing(actor, by, period, season),
            await self.today(actor.guild_id),
        )
        page = await self._page(actor, listing, today, 1, MOST_EXPORTED)
        return Export(listing, period.key(today, listing.season), page)

    async def past_champions(self, guild_id: int) -> list[PastChampion]:
        """Those of seasons, and then those of months and weeks, each with the latest first."""
        found = await self._stored.past_champions(guild_id, self._now())
        return sorted(found, key=_when_crowned, reverse=True)

    async def final_page(self, ended: Item, page: int = 1) -> Page:
        """Of the week, month or season whose end this item marks."""
        key = Period(ended.kind).key(day=ended.subject, season=ended.subject)
        return await self._stored.page(ended.guild_id, key, Ranking.POINTS, page, 0, self._now())

    async def stats(self, actor: Actor, user_id: int) -> Stats | None:
        await self._note_name(actor)
        stats = await self._stored.stats(actor.guild_id, user_id, actor.user_id)
        today = await self.today(actor.guild_id)
        streak = await self._stored.daily_streak(actor.guild_id, user_id, today)
        standing = stats.standing
        totals = (standing.games, standing.points, stats.picks, stats.computer_games, *stats.racing)
        return replace(stats, daily_streak=streak) if any(totals) or streak else None

    async def _listing(
        self, actor: Actor, by: Ranking, period: Period, season: int | None
    ) -> Listing:
        current = await self._servers.season(actor.guild_id)
        if season and season > current:
            raise Denied(Why.NO_SUCH_SEASON, season=current)
        return Listing(by, period, season or current, current)

    async def _page(
        self, actor: Actor, listing: Listing, today: int, number: int, size: int = PAGE_SIZE
    ) -> Page:
        guild_id, reader, now = actor.guild_id, actor.user_id, self._now()
        if listing.by is Ranking.DAILY:
            return await self._stored.streaks_page(guild_id, today, number, reader, now, size)
        if listing.by is Ranking.SKILL:
            return await self._stored.skill_page(guild_id, today, number, reader, now, size)
        key = listing.period.key(today, listing.season)
        return await self._stored.page(guild_id, key, listing.by, number, reader, now, size)

    async def _note_name(self, actor: Actor) -> None:
        if actor.name:
            await self._stored.rename(actor.guild_id, actor.user_id, actor.name)


def _when_crowned(champion: PastChampion) -> tuple[bool, int, int]:
    period, subject = champion.period, champion.subject
    if period is Period.SEASON:
        return True, subject, 0
    return False, next_month(subject) if period is Period.MONTH else subject + 7, -subject
