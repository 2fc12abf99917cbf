"""A server's streak: on how many days in a row somebody there has entered the daily race."""

from storage.model.race import Race
from storage.servers.days_played import DaysPlayed


class ServerStreak:
    def __init__(self, stored: DaysPlayed) -> None:
        self._stored = stored

    async def up_to(self, daily: Race) -> int:
        """It is counted back from that race's own day, so a late post still says what was true."""
        if daily.day is None or not daily.entered:
            return 0
        first = await self._stored.since(daily.place.guild_id, daily.day)
        return 0 if first is None else daily.day - first + 1
