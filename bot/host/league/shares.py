"""Lets a runner show their run to a channel, once. The click only makes the post owed."""

from dataclasses import replace

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.races.runs import Progress, Runs
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.owed import PERSONAL_LIFE
from bot.host.servers.access import Access
from storage.model.owed import Contents
from storage.races.runs import RunStore, shared_race


class Shares:
    def __init__(self, stored: RunStore, runs: Runs, access: Access, time: BotTime) -> None:
        self._stored = stored
        self._runs = runs
        self._access = access
        self._date = time.calendar

    async def prepare(self, actor: Actor, race_id: int) -> Progress:
        """The member's run, as it will be once it is shared. Nothing is saved yet."""
        if actor.can_post is False or not actor.may_write:
            raise Denied(Why.NOT_SHARED)
        await self._access.settings_if_allowed(actor, daily=True)
        progress = await self._runs.result(actor, race_id)
        if not progress.placing or progress.run.shared:
            raise Denied(Why.ALREADY_SHARED)
        return progress._replace(run=replace(progress.run, shared=True))

    async def share(self, actor: Actor, prepared: Progress) -> None:
        expires_at = self._date() + PERSONAL_LIFE
        post = Contents(channel_id=actor.channel_id, user_id=actor.user_id, expires_at=expires_at)
        if not await self._stored.share(actor.guild_id, prepared.run, post):
            raise Denied(Why.ALREADY_SHARED)

    async def to_post(self, guild_id: int, post: Contents) -> Progress | None:
        """None if the runner has since been erased, or taken out of the race."""
        if not post.user_id or not post.channel_id:
            return None
        runner = Actor(user_id=post.user_id, guild_id=guild_id, channel_id=post.channel_id)
        try:
            progress = await self._runs.result(runner, shared_race(post))
        except Denied:
            return None
        return progress if progress.placing else None

    async def take_back(self, progress: Progress) -> None:
        """The channel refused the post, so the runner may share the run in another."""
        await self._stored.unshare(progress.run)
