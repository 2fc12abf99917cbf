"""Finds a channel's game, and does to it what members ask and what Discord forces."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import time_limits
from bot.host.games.change import Change
from bot.host.games.draft import Draft
from bot.host.games.matches import Matches
from engine import End
from engine.events import EndCause
from storage.games.games import GameStore
from storage.model.match import Match
from storage.model.summary import Summary

Action = Callable[[Draft, Actor], None]


class Games:
    def __init__(self, matches: Matches, stored: GameStore) -> None:
        self._matches = matches
        self._stored = stored

    async def act(self, actor: Actor, action: Action, game_id: int | None = None) -> Change:
        """With `game_id`, only if that game is still the one in the channel."""

        def work(draft: Draft) -> None:
            is_for_another = game_id is None and actor.asked_before(draft.match.id)
            if is_for_another or draft.match.place.guild_id != actor.guild_id:
                raise Denied(Why.NO_GAME)
            action(draft, actor)
            draft.name(actor.user_id, actor.name)
            if actor.can_post is not None:
                time_limits.set_can_post(draft, actor.can_post)

        return await self._matches.apply(actor.channel_id, work, game_id, actor)

    async def find(self, actor: Actor, game_id: int | None = None) -> Match | None:
        """That game, or else the channel's latest."""
        match = await self._matches.latest(actor.channel_id)
        if game_id is None or (match and match.id == game_id):
            return match
        return await self._stored.by_id(actor.guild_id, game_id)

    async def live_here(self, actor: Actor) -> Match:
        if (match := await self.find(actor)) and match.live:
            return match
        raise Denied(Why.NO_GAME)

    async def live_on(self, guild_id: int) -> list[Summary]:
        return await self._stored.live(guild_id)

    async def note_thread(self, channel_id: int, private: bool) -> None:
        await self._stored.note_thread(channel_id, private)

    async def cannot_post(self, match: Match) -> None:
        with suppress(Denied):  # The game is over already.
            mute = partial(time_limits.set_can_post, can_post=False)
            await self._matches.apply(match.place.channel_id, mute, match.id)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        """End the games in it, and in its threads."""

        def end(draft: Draft) -> None:
            time_limits.set_can_post(draft, False)
            draft.play(End(EndCause.DESERTED))

        for each in await self._stored.live_channels(guild_id, channel_id):
            with suppress(Denied):
                await self._matches.apply(each, end)
