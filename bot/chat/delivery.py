"""Keeps one true live message for each game, whatever order Discord lets requests land in."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bot.chat.cards.card import Card
from bot.chat.cards.painter import Painter
from bot.chat.cards.play import ping_card
from bot.chat.channel import Channels, age
from bot.chat.visit import Visit
from bot.host.change import Change
from bot.host.denial import Denied
from bot.host.host import Host
from bot.text.language import speaking
from engine import Phase, events
from engine.events import EndCause
from storage.model.match import Match, Messages

log = logging.getLogger(__name__)

BURIED_AFTER = 60
_ANNOUNCED = (
    events.GameStarted,
    events.GamePaused,
    events.GameResumed,
    events.GameWon,
    events.GameEnded,
)


@dataclass
class _Flight:
    """The deliveries under way for one game."""

    newest: Change
    count: int = 0
    landed: asyncio.Event = field(default_factory=asyncio.Event)


class Delivery:
    def __init__(self, host: Host, channels: Channels, painter: Painter) -> None:
        self._host = host
        self._channels = channels
        self._painter = painter
        self._flights: dict[int, _Flight] = {}
        host.matches.changes.subscribe(self._follow_clock)

    async def show(
        self,
        change: Change,
        visit: Visit | None = None,
        *,
        repost: bool = False,
        above: str = "",
        pings: tuple[int, ...] = (),
    ) -> None:
        """Show a saved change, as the answer to `visit` if there is one in its channel."""
        match = change.match
        ended = change.find(events.GameEnded)
        lapsed = ended is not None and ended.cause is EndCause.IDLE
        new = repost or (not lapsed and any(isinstance(e, _ANNOUNCED) for e in change.events))
        with self._flying(change) as flight:
            card = await self._painter.card(change)
            if above:
                card = replace(card, content=above, pings=pings)
            message_id = await self._answer(match, card, visit, new) if visit else None
            if message_id is None:
                message_id = await self._channels.show(match, card, new=new, edit_only=lapsed)
            match = await self._tidy(match, message_id, visit)
        if message_id is not None and self._is_behind(match):
            current = flight.newest.match.edition == match.edition
            await self._redraw(match, flight.newest if current else None)

    async def aside(self, visit: Visit, words: Card) -> None:
        """Answer privately, and redraw the live message if it may be what misled the member."""
        match = await self._behind_for(visit)
        if (
            match
            and visit.board_id == match.messages.live_id
            and visit.missing
            and _editable(match)
        ):
            # Without permissions, the click itself is the only way to reach the message.
            card = await self._painter.card(Change(match, match))
            if await visit.reply.update(card):
                await self._tidy(match, visit.board_id, visit)
            match = None
        await visit.reply.send(words, private=True)
        if match and self._is_unnoted(match := await self._host.matches.current(match), visit):
            # Nothing says which edition it shows, so it is taken to be the oldest.
            match = await self._tidy(replace(match, edition=0), visit.board_id, None)
        if match and self._is_behind(match):
            await self._redraw(match)

    async def close_quietly(self, match: Match) -> None:
        """Show an ending that was never shown, if the game's message can still be edited."""
        match = await self._host.matches.current(match)
        if not match.live and self._is_behind(match):
            card = await self._painter.card(Change(match, match))
            message_id = await self._channels.show(match, card, edit_only=True)
            await self._tidy(match, message_id, None)

    async def _redraw(self, match: Match, cause: Change | None = None) -> None:
        """`cause` keeps the line that says who did what."""
        actor, before = (cause.actor, cause.before) if cause else (None, match)
        change = Change(before, match, cause.events if cause else (), actor)
        with self._flying(change):
            card = await self._painter.card(change)
            message_id = await self._channels.show(match, card)
            match = await self._tidy(match, message_id, None)
        if message_id is not None and self._is_behind(match):
            await self._redraw(match)

    async def _answer(self, match: Match, card: Card, visit: Visit, new: bool) -> int | None:
        clicked = visit.board_id
        # A higher id than the stored one is a post that has not been noted yet.
        if clicked and clicked >= (match.messages.live_id or 0) and not visit.from_ping:
            in_place = not new and not match.keeps(clicked) and age(clicked) <= BURIED_AFTER
            if in_place and await visit.reply.update(card):
                return clicked
        return await visit.reply.send(card)

    async def _tidy(self, shown: Match, message_id: int | None, visit: Visit | None) -> Match:
        """Note the newest message as the live one, and clear away the others."""

        def note(match: Match) -> Messages:
            posts = match.messages if _ping_stands(match) else replace(match.messages, ping_id=None)
            if message_id is None:
                # A request that failed may yet have landed, over a newer one.
                return replace(posts, shown=min(posts.shown, shown.edition))
            if message_id < (posts.live_id or 0):
                return posts
            lobby_id = posts.lobby_id if shown.started else message_id
            return replace(posts, live_id=message_id, lobby_id=lobby_id, shown=shown.edition)

        try:
            old, match = await self._host.matches.note_messages(shown, note)
        except Exception:
            # The move stands and has been shown, so the member must not hear that it failed.
            log.exception("Could not note the live message of game %s", shown.id)
            return replace(shown, messages=replace(shown.messages, shown=shown.edition))
        clicked = visit.board_id if visit and message_id else None
        if visit.interaction.app_permissions.view_channel if visit else match.clock.can_post:
            await self._channels.clear(match, {old.live_id, old.ping_id, message_id, clicked})
        return match

    def _follow_clock(self, change: Change) -> None:
        if change.actor or not change.match.clock.can_post:
            return
        slept = change.before.game.phase is Phase.PAUSED and not change.match.live
        if change.pinged or (change.visible and not slept):
            self._host.tasks.spawn(self._show_unasked(change))

    async def _show_unasked(self, change: Change) -> None:
        match = change.match
        with speaking((await self._host.settings.get(match.place.guild_id, None)).language):
            await (self._ping(match) if change.pinged else self.show(change))

    async def _ping(self, pinged: Match) -> None:
        if flight := self._flights.get(pinged.id):
            await flight.landed.wait()
        # After a restart or a lost edit, the board may name another player or deadline.
        if self._is_behind(match := await self._host.matches.current(pinged)):
            await self._redraw(match)
        if match.clock.pinged_step != pinged.clock.pinged_step or not _ping_stands(match):
            return
        message_id = await self._channels.post(pinged, ping_card(pinged), f"ping{pinged.version}")

        def note(match: Match) -> Messages:
            wanted = _ping_stands(match) and match.clock.pinged_step == pinged.clock.pinged_step
            return replace(match.messages, ping_id=message_id) if wanted else match.messages

        if message_id:
            old, match = await self._host.matches.note_messages(pinged, note)
            await self._channels.clear(match, {old.ping_id, message_id})

    async def _behind_for(self, visit: Visit) -> Match | None:
        try:
            match = await self._host.matches.latest(visit.actor.channel_id)
            if match and visit.game_id not in (None, match.id):
                match = await self._host.store.games.by_id(visit.guild_id, visit.game_id or 0)
        except Denied:
            return None
        except Exception:
            log.exception("Could not check the live message in %s", visit.actor.channel_id)
            return None
        misled = match and (self._is_behind(match) or self._is_unnoted(match, visit))
        return match if misled else None

    def _is_unnoted(self, match: Match, visit: Visit) -> bool:
        """Whether the clicked board was posted after the live one, just before a crash."""
        live_id, clicked = match.messages.live_id, None if visit.from_ping else visit.board_id
        return bool(live_id and clicked and clicked > live_id) and match.id not in self._flights

    def _is_behind(self, match: Match) -> bool:
        return match.messages.shown < match.edition and match.id not in self._flights

    @contextmanager
    def _flying(self, change: Change) -> Iterator[_Flight]:
        flight = self._flights.setdefault(change.match.id, _Flight(change))
        if change.match.edition > flight.newest.match.edition:
            flight.newest = change
        flight.count += 1
        try:
            yield flight
        finally:
            flight.count -= 1
            if not flight.count:
                self._flights.pop(change.match.id).landed.set()


def _ping_stands(match: Match) -> bool:
    return match.game.phase is Phase.PLAYING and match.clock.pinged_step == match.game.step


def _editable(match: Match) -> bool:
    return match.messages.live_id is not None and not match.keeps(match.messages.live_id)
