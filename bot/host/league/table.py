"""A server's leaderboard and its players' statistics."""

from collections.abc import Callable
from dataclasses import replace

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.races.streaks import daily_streak
from bot.host.servers.settings_cache import SettingsCache
from storage.league.standings import StandingStore
from storage.model.league import Listing, Page, Period, Ranking, Stats
from storage.servers.servers import ServerStore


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
        current = await self._servers.season(actor.guild_id)
        if season and season > current:
            raise Denied(Why.NO_SUCH_SEASON, season=current)
        await self._note_name(actor)
        listing = Listing(by, period, season or current)
        key = period.key(await self.today(actor.guild_id), listing.season)
        found = await self._stored.page(actor.guild_id, key, by, page, actor.user_id, self._now())
        return listing, found

    async def of_week(self, guild_id: int, monday: int) -> Page:
        return await self._by_points(guild_id, Period.WEEK.key(monday, 0))

    async def of_season(self, guild_id: int, season: int) -> Page:
        return await self._by_points(guild_id, Period.SEASON.key(0, season))

    async def _by_points(self, guild_id: int, key: str) -> Page:
        return await self._stored.page(guild_id, key, Ranking.POINTS, 1, 0, self._now())

    async def stats(self, actor: Actor, user_id: int) -> Stats | None:
        await self._note_name(actor)
        stats = await self._stored.stats(actor.guild_id, user_id, actor.user_id)
        days = await self._stored.days_run(actor.guild_id, user_id)
        streak = daily_streak(days, await self.today(actor.guild_id))
        has_played = (
            stats.standing.games or stats.picks or stats.computer_games or any(stats.racing)
        )
        return replace(stats, daily_streak=streak) if has_played or streak else None

    async def _note_name(self, actor: Actor) -> None:
        if actor.name:
            await self._stored.rename(actor.guild_id, actor.user_id, actor.name)


def champions(page: Page) -> list[int]:
    """The first by points, then by win rate. Members who are level on both are all champions."""
    scores = {each.user_id: (each.points, each.win_ratio) for _, each in page.lines}
    return [user for user, score in scores.items() if score == max(scores.values())]
