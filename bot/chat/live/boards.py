"""Starts a match's loop whenever the messages in its channel may be out of date."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from bot.chat.live.loop import Loop, Origin, Update
from bot.chat.live.plan import UNKNOWN
from bot.chat.live.race_cards import RaceCards
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, is_transient
from bot.host.games.change import Change
from bot.host.services import Services
from bot.text.language import speaking
from engine import Phase
from engine.events import PauseCause
from storage.model.match import Match, Place
from storage.model.summary import Summary

_MOST_LOOK_UPS = 5
_LATEST_LANDING = 40


class LiveBoards:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        self._loops: dict[int, Loop] = {}
        self.races = RaceCards(services, channels)
        self.post = channels.post
        services.games.changes.subscribe(self._hear)
        services.game_deadlines.postponed.subscribe(self.redraw)

    async def answer(self, update: Update, origin: Origin) -> None:
        await self.add_above(update).answer(origin)

    def add_above(self, update: Update) -> Loop:
        loop = self._loop(update.change.match)
        loop.update = update._replace(change=loop.update.change)
        return loop

    def check(self, match: Match) -> None:
        """Redraw the board unless it is known to be up to date. After a restart it may not be."""
        if match.messages.shown < match.edition:
            self._loop(match)

    async def check_click(self, match: Match, origin: Origin, was_old: bool) -> None:
        """Repair the channel's messages after a click was refused.

        The click proves that its message is still there. If that message is out of date or was
        unknown to us, it may be what misled the player, so it is redrawn or removed.
        """
        loop, clicked = self._loop(match), origin.clicked
        state = loop.state
        if clicked and origin.from_ping:
            state.old |= {clicked} if was_old else set()
        elif clicked and (was_old or clicked != state.messages.live_id):
            state.board_is_at(clicked, UNKNOWN, lobby=not match.started)
        await loop.answer_if_only_way(origin)

    def redraw(self, match: Match) -> None:
        """Redraw the board even if it is recorded as up to date."""
        self._loop(match).state.shows(UNKNOWN)

    async def take_buttons(self, channel_id: int, message_id: int) -> None:
        with suppress(*TROUBLE):  # The next click tries again.
            await self._channels.clear(channel_id, message_id, buttons_only=True)

    async def look_up(self, matches: Iterable[Summary]) -> bool:
        """Ask Discord about a few uncached channels. Returns whether any needed asking about.

        Two kinds of game need this. One that a moderator paused has no deadline, so nothing else
        would notice that its channel was deleted while the bot was off. And for a game in a thread,
        the first release did not store whether the thread is private.
        """
        unsure = {
            match.place: None
            for match in matches
            if match.pause_cause is PauseCause.MODERATOR
            or (match.place.parent_id and match.place.private is None)
        }
        unknown = [place for place in unsure if not self._channels.knows(place.channel_id)]
        await asyncio.gather(*map(self._look_up, unknown[:_MOST_LOOK_UPS]))
        return bool(unknown)

    async def _look_up(self, place: Place) -> None:
        games, private = self._services.games, True
        try:
            private = await self._channels.is_private(place)
        except TROUBLE as trouble:
            if is_transient(trouble):
                return
        if place.private is None:
            await games.note_thread(place.channel_id, private)

    def _hear(self, change: Change) -> None:
        match, last = change.match, change.follows
        slept_on = not change.actor and change.before.game.phase is Phase.PAUSED and not match.live
        uncalled = not match.kind.has_host and not match.messages.lobby_id
        if (
            match.id in self._loops
            or change.pinged
            or uncalled
            or (change.visible and not slept_on)
        ):
            self._loop(match).hear(change)
        if last and last.id not in self._loops and last.messages.shown < last.edition:
            self._loop(last).state.edit_only = True

    def _loop(self, match: Match) -> Loop:
        if match.id not in self._loops:
            loop = self._loops[match.id] = Loop(match, self._services, self._channels)
            self._services.tasks.spawn(self._run(loop))
        return self._loops[match.id]

    async def _run(self, loop: Loop) -> None:
        guild_id = loop.match.place.guild_id
        try:
            with speaking((await self._services.settings.get(guild_id)).language):
                await loop.run()
        finally:
            del self._loops[loop.match.id]
        match, lobby_id = loop.match, loop.state.messages.lobby_id
        if match.started and lobby_id and lobby_id in loop.state.edited_blindly:
            # An edit of the lobby got no answer, so it may still arrive and bring the buttons back.
            # The lobby must not be deleted, so wait and then remove its buttons again.
            await asyncio.sleep(_LATEST_LANDING)
            with suppress(*TROUBLE):
                await self._channels.clear(match.place.channel_id, lobby_id, buttons_only=True)
