"""Crowns the champion of a week, month or season: the first on its table who is still a member.

The champion is stored before anyone is told. So the post, the role and the list of past champions
name the same member, however often each is tried. A period is named by the item owed at its end.
"""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.host.league.table import League
from bot.host.runtime.owed import TryAgain
from storage.league.champions import Champions
from storage.model.league import Champion
from storage.model.owed import Item
from storage.races.nights import NightStore

# Takes a server's id and a user's. It asks Discord, and raises `TryAgain` if there is no answer.
IsMember = Callable[[int, int], Awaitable[bool]]

# Only so many of a table's first lines are considered, as each can cost a request to Discord.
MOST_CONSIDERED = 20
PODIUM, _LISTED = 3, 10


class Line(NamedTuple):
    user_id: int
    name: str | None
    points: int
    wins: int


class FinalTable(NamedTuple):
    """`podium` begins with the champion. Discord is not asked about `others`, who follow it."""

    podium: list[Line]
    others: list[Line]


class Crowning:
    def __init__(
        self, stored: Champions, nights: NightStore, league: League, now: Callable[[], float]
    ) -> None:
        self._stored = stored
        self._nights = nights
        self._league = league
        self._now = now

    async def champion(self, period: Item, is_member: IsMember) -> Champion | None:
        """None if nobody who is considered is still a member."""
        if champion := await self._stored.of(period):
            return champion
        return await self._decide(period, await self._first_lines(period), is_member)

    async def final_table(self, period: Item, is_member: IsMember) -> FinalTable | None:
        lines = await self._first_lines(period)
        champion = await self._stored.of(period) or await self._decide(period, lines, is_member)
        if not champion:
            return None
        # The table can have changed since the crowning, by a void or a ban.
        at = next((n for n, line in enumerate(lines) if line.user_id == champion.user_id), None)
        if at is None:
            wins, below = 0, [line for line in lines if line.points <= champion.points]
        else:
            wins, below = lines[at].wins, lines[at + 1 :]
        podium = [Line(*champion, wins)]
        while below and len(podium) < PODIUM:
            line = below.pop(0)
            if await is_member(period.guild_id, line.user_id):
                podium.append(line)
        return FinalTable(podium, below[: _LISTED - PODIUM])

    async def _decide(
        self, period: Item, lines: list[Line], is_member: IsMember
    ) -> Champion | None:
        for line in lines:
            if await is_member(period.guild_id, line.user_id):
                await self._stored.crown(period, line.user_id, line.points, self._now())
                # Read back, because the post and the role may both be deciding just now.
                if champion := await self._stored.of(period):
                    return champion
                raise TryAgain("the table changed while its champion was being decided")
        return None

    async def _first_lines(self, period: Item) -> list[Line]:
        if period.days and await self._nights.is_unsettled(period.guild_id, period.days):
            raise TryAgain("its game night is not over")
        lines: list[Line] = []
        number = pages = 1
        while number <= pages and len(lines) < MOST_CONSIDERED:
            page = await self._league.final_page(period, number)
            lines += [
                Line(each.user_id, page.names.get(each.user_id), each.points, each.wins)
                for _rank, each in page.lines
            ]
            number, pages = number + 1, page.pages
        return lines[:MOST_CONSIDERED]
