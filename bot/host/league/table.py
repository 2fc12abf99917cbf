"""A server's leaderboard and its players' statistics."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.servers.settings_cache import SettingsCache
from storage.league.leaderboard import PAGE_SIZE
from storage.league.standings import StandingStore
from storage.model.calendar import next_month, week_of
from storage.model.league import Activity, Listing, Page, PastChampion, Period, Ranking, Stats
from storage.model.owed import Item
from storage.model.race import Runner
from storage.servers.servers import ServerStore

MOST_EXPORTED = 5000


class Export(NamedTuple):
    """`key` names the period, as in 2026-W03. If `page` is not the only one, some were left out."""

    listing: Listing
    key: str
    page: Page
    activity: dict[int, Activity]


class WeekPlace(NamedTuple):
    """A member's place by points. Their `rival` is one place ahead, or second if they lead."""

    week: Period
    place: int
    rival: Runner | None = None
    points_apart: int = 0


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
        self, actor: Actor, by: Ranking, period: Period | None, season: int | None, page: int
    ) -> tuple[Listing, Page]:
        """With no `period` it is this week's, or the season's while this week's is empty."""
        listing = await self._listing(actor, by, period or Period.WEEK, season)
        today = await self.today(actor.guild_id)
        # A ranking that has no period still hands one on, to the next that is picked from its menu.
        dated = listing if by.has_period else listing._replace(by=Ranking.POINTS)
        if not period and not (await self._page(actor, dated, today, 1, size=1)).lines:
            listing = listing._replace(period=Period.SEASON)
        await self._note_name(actor)
        return listing, await self._page(actor, listing, today, page)

    async def places(self, actor: Actor, by: Ranking) -> dict[Period, int]:
        """The member's place in this week, month and season, wherever they are listed."""
        if not by.has_period:
            return {}
        today, season = await self.today(actor.guild_id), await self._servers.season(actor.guild_id)
        places = {}
        for period in (Period.WEEK, Period.MONTH, Period.SEASON):
            page = await self._page(actor, Listing(by, period, season, season), today, 1, size=1)
            if page.own:
                places[period] = page.own[0]
        return places

    async def week_place(self, actor: Actor, day: int) -> WeekPlace | None:
        """In the week of that day. None if they are not listed, or it is before last week."""
        today = await self.today(actor.guild_id)
        weeks = {week_of(today): Period.WEEK, week_of(today) - 7: Period.LAST_WEEK}
        if not (week := weeks.get(week_of(day))):
            return None
        listing = Listing(Ranking.POINTS, week, season=0, current_season=0)
        page = await self._page(actor, listing, today, 1)
        if not page.own:
            return None
        place, own = page.own
        rivals_place = place - 1 if place > 1 else 2
        if rivals_place > PAGE_SIZE:
            page = await self._page(actor, listing, today, rivals_place, size=1)
        if not (rival := dict(page.lines).get(rivals_place)) or rival.user_id == own.user_id:
            return WeekPlace(week, place)
        named = Runner(rival.user_id, page.names.get(rival.user_id))
        return WeekPlace(week, place, named, abs(rival.points - own.points))

    async def export(self, actor: Actor, by: Ranking, period: Period, season: int) -> Export:
        actor.require_manager()
        listing, today = (
            await self._listing(actor, by, period, season),
            await self.today(actor.guild_id),
        )
        page = await self._page(actor, listing, today, 1, MOST_EXPORTED)
        members = [standing.user_id for _rank, standing in page.lines]
        activity = await self._stored.activity(actor.guild_id, members, listing, today)
        return Export(listing, period.key(today, listing.season), page, activity)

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
