"""Members' faces, held in memory only. Asking for one never waits: it starts a fetch, and a later
picture has the face.

Everything is kept for one member of one server, because a member can have an avatar for each.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from cachetools import TTLCache

from bot.host.runtime.bot_time import DAY, MINUTE
from bot.host.runtime.tasks import Tasks
from bot.picture import Face, UnusableAvatar, read_face

log = logging.getLogger(__name__)

# Takes an avatar's address. It raises `UnusableAvatar` if there is none, or it is too large.
Fetch = Callable[[str], Awaitable[bytes]]

MOST_BYTES = 512_000
DEADLINE = 5
# About 400 faces.
_BUDGET = 6_000_000
# Enough for the winners of 10,000 servers, who are looked up once for all of a midnight's posts.
MEMBERS_KEPT = 40_000
# These bound the work when more members play than the cache holds.
MOST_A_MINUTE, MOST_AT_ONCE, MOST_FOR_ONE_SERVER = 600, 32, 8


class _Member(NamedTuple):
    guild_id: int
    user_id: int


class Avatars:
    """With no `fetch`, nobody has a face."""

    def __init__(self, fetch: Fetch | None, clock: Callable[[], float]) -> None:
        self._fetch = fetch
        self._addresses = TTLCache[_Member, str, float](MEMBERS_KEPT, DAY, clock)
        self._faces = TTLCache[_Member, Face, float](_BUDGET, DAY, clock, lambda face: face.weight)
        self._tried = TTLCache[_Member, bool, float](MOST_A_MINUTE, MINUTE, clock)
        self._fetching: dict[_Member, asyncio.Task[None]] = {}
        self._decoding = asyncio.Lock()
        # Not the services' tasks, which the bot waits for when it stops.
        self._tasks = Tasks()

    def note(self, guild_id: int, user_id: int, address: str | None) -> None:
        """Where the member's avatar is now, if they have one. It is fetched only to be drawn."""
        member = _Member(guild_id, user_id)
        if not address or address != self._addresses.get(member):
            self._drop(member)
        if address:
            self._addresses[member] = address
        # A cache frees what has expired only when it is told to, or is written to.
        for cache in (self._addresses, self._faces, self._tried):
            cache.expire()

    def at_hand(self, guild_id: int, users: Mapping[int, int]) -> dict[int, Face]:
        """The faces that are held, under the keys of `users`. The rest are sent for."""
        faces = {}
        for key, user_id in users.items():
            member = _Member(guild_id, user_id)
            if face := self._faces.get(member):
                faces[key] = face
            else:
                self._send_for(member)
        return faces

    async def within(
        self, seconds: float, guild_id: int, users: Mapping[int, int]
    ) -> dict[int, Face]:
        """Like `at_hand`, for a picture that is drawn only once and can wait a moment."""
        self.at_hand(guild_id, users)
        members = {_Member(guild_id, user_id) for user_id in users.values()}
        if awaited := [self._fetching[member] for member in members & self._fetching.keys()]:
            await asyncio.wait(awaited, timeout=seconds)
        return self.at_hand(guild_id, users)

    def forget_user(self, user_id: int) -> None:
        self._forget(lambda member: member.user_id == user_id)

    def forget_server(self, guild_id: int) -> None:
        self._forget(lambda member: member.guild_id == guild_id)

    async def stop(self) -> None:
        self._fetch = None
        await self._tasks.finish(0)

    def _forget(self, is_meant: Callable[[_Member], bool]) -> None:
        for member in filter(
            is_meant, {*self._addresses, *self._faces, *self._fetching, *self._tried}
        ):
            self._drop(member)

    def _drop(self, member: _Member) -> None:
        for cache in (self._addresses, self._faces, self._tried):
            cache.pop(member, None)
        if task := self._fetching.pop(member, None):
            task.cancel()

    def _send_for(self, member: _Member) -> None:
        address = self._addresses.get(member)
        if not self._fetch or not address or member in self._tried or member in self._fetching:
            return
        theirs = sum(other.guild_id == member.guild_id for other in self._fetching)
        if (
            theirs < MOST_FOR_ONE_SERVER
            and len(self._fetching) < MOST_AT_ONCE
            and len(self._tried) < MOST_A_MINUTE
        ):
            self._tried[member] = True
            self._fetching[member] = self._tasks.spawn(self._get(member, self._fetch, address))

    async def _get(self, member: _Member, fetch: Fetch, address: str) -> None:
        try:
            async with asyncio.timeout(DEADLINE):
                avatar = await fetch(address)
            # One at a time, so that a crowd's avatars leave the processor to the moves.
            async with self._decoding:
                self._faces[member] = await asyncio.to_thread(read_face, avatar)
        except (UnusableAvatar, TimeoutError) as error:
            # The address is left out, because it holds the member's id.
            log.debug("An avatar is not shown in server %s: %r", member.guild_id, error)
        finally:
            # If this fetch was dropped, another may have taken its place.
            if self._fetching.get(member) is asyncio.current_task():
                del self._fetching[member]
