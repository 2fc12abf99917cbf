"""Keeps each race's public card up to date, with one write at a time and a rest after each."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from bot.chat.cards.card import Card, Upload
from bot.chat.cards.race import race_card
from bot.chat.live.loop import CANNOT_EDIT
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, code_of, explain, is_transient
from bot.host.races.closing_times import cut_off
from bot.host.runtime.bot_time import MINUTE
from bot.host.runtime.scheduler import Kind, Priority, Reach, ServerAway, Timer
from bot.host.services import Services
from bot.text.language import _, speaking
from engine.rules import MAX_PLAYERS
from storage.model.match import Place
from storage.model.race import NIGHT, Race
from storage.model.scope import Scope

log = logging.getLogger(__name__)

REST = 3
# The rest doubles with each failure in a row, so this many tries outlast an hour's outage.
_MOST_FAILURES = 11
# Nobody can play without the first card, so the rest after a failure to post it stays short.
_LONGEST_REST_WITHOUT_A_CARD = 12
_REMEMBERED = 2000

Send = Callable[[Card], Awaitable[int | None]]


@dataclass
class _State:
    """`shown` is what the card is known to say.

    `busy` is set while a write is waiting or running.
    """

    shown: object = None
    unnoted: int | None = None  # The card's id, until the database has it.
    strays: set[int] = field(default_factory=set)  # Clicked cards whose ids were not stored.
    stale: bool = False
    busy: bool = False
    refused: bool = False
    failures: int = 0
    rested_at: float = 0


class RaceCards:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        self._states = LRUCache[int, _State](_REMEMBERED)
        services.races.changes.subscribe(self._hear_change)
        services.races.opened.subscribe(self._hear_opened)
        services.runs.moved.subscribe(self._hear)
        self._looking = Kind("paused race's channel", Priority.HOUSEKEEPING, self._look_up)
        services.scheduler.fill_from(self._look_up_paused)

    async def open(self, race: Race, send: Send) -> None:
        """The first card is the command's answer. If that fails, it is posted."""
        state = self._state(race.id)
        state.busy = True
        await self._write(race.id, state, send)

    async def clicked(self, race_id: int, message_id: int) -> None:
        """A crash can lose a card's id. A press of its Play button is the only way to find it."""
        race = await self._services.races.get(race_id)
        if race and race.kind.has_channel and message_id != race.card_id:
            state = self._state(race_id)
            state.strays.add(message_id)
            state.refused = False
            self._hear(race)

    async def _look_up_paused(self, scope: Scope, _heard_at: float) -> None:
        """A paused race makes no request that would show that its channel was deleted while the
        bot was not listening."""
        for race in await self._services.races.paused(scope):
            timer = Timer(self._looking, race.place.guild_id, race.place)
            self._services.scheduler.set(timer, self._services.time.now())

    async def _look_up(self, timer: Timer, reach: Reach) -> None:
        place: Place = timer.key
        if reach is Reach.NO_BOT_MEMBER:
            raise ServerAway
        try:
            # An archived thread is missing from the cache too, so only Discord can tell.
            if not self._channels.knows(place.channel_id):
                await self._channels.is_private(place)
        except TROUBLE as trouble:
            if is_transient(trouble):
                self._services.scheduler.set(timer, self._services.time.now() + MINUTE)

    def _hear_opened(self, race: Race) -> None:
        # No command opened it, so there is no answer for its card to be.
        if not race.kind.has_host:
            self._hear(race)

    def _hear_change(self, race: Race) -> None:
        # A live race with no card is normally being opened, and `open` will post the card. In case
        # a crash interrupted that, it is looked at again a little later.
        if race.card_id or race.id in self._states or not race.live:
            self._state(race.id).refused = False
            self._hear(race)
        elif race.kind.has_channel:
            asyncio.get_running_loop().call_later(2 * REST, self._hear, race)

    def _hear(self, race: Race) -> None:
        if race.kind.has_channel:
            self._state(race.id).stale = True
            self._go_on(race.id)

    def _state(self, race_id: int) -> _State:
        return self._states.setdefault(race_id, _State())

    def _go_on(self, race_id: int) -> None:
        state = self._state(race_id)
        if state.stale and not state.busy and not state.refused:
            state.busy = True
            wait, spawn = state.rested_at - self._services.time.now(), self._services.tasks.spawn
            if wait > 0:
                later = asyncio.get_running_loop().call_later
                later(wait, lambda: spawn(self._write(race_id, state)))
            else:
                spawn(self._write(race_id, state))

    async def _write(self, race_id: int, state: _State, send: Send | None = None) -> None:
        state.stale, race = False, None
        try:
            if race := await self._services.races.get(race_id):
                settings = await self._services.settings.get(race.place.guild_id)
                if state.strays and not race.card_id and not state.unnoted:
                    state.unnoted, state.shown = state.strays.pop(), None
                with speaking(settings.language):
                    await self._show(
                        replace(race, card_id=state.unnoted or race.card_id), state, send
                    )
                card_id = state.unnoted or race.card_id
                if state.unnoted:
                    await self._services.races.note_card(race_id, state.unnoted)
                    state.unnoted = None
                await self._retire_strays(race, card_id, state)
            state.failures = 0
        except Exception as trouble:
            state.failures += 1
            state.stale |= state.failures < _MOST_FAILURES
            # Our own errors are raised, unless the command's answer has already shown the card: the
            # host would then be told of a failure although the race is open.
            if not isinstance(trouble, TROUBLE) and not (send and state.unnoted):
                raise
            log.warning("Could not show race %s: %s", race_id, explain(trouble))
            state.refused = not is_transient(trouble)
        finally:
            rest = REST * 2 ** (state.failures % _MOST_FAILURES)
            if race and race.awaits_card:
                rest = min(rest, _LONGEST_REST_WITHOUT_A_CARD)
            state.busy, state.rested_at = False, self._services.time.now() + rest
            self._go_on(race_id)

    async def _retire_strays(self, race: Race, card_id: int | None, state: _State) -> None:
        strays, state.strays = state.strays - {card_id}, set()
        for message_id in strays:
            with suppress(*TROUBLE):  # The next click tries again.
                await self._channels.clear(race.place.channel_id, message_id, buttons_only=True)

    async def _show(self, race: Race, state: _State, send: Send | None) -> None:
        services = self._services
        if race.awaits_card and services.time.calendar() >= cut_off(race):
            return  # The night is about to be skipped.
        lobby = (await services.races.course(race)).lobby
        runs = await services.runs.field(race, MAX_PLAYERS)
        card = race_card(race, lobby, runs, services.races.countdown(race))
        assert card.embed
        running = await services.runs.spread(race) if race.live else {}
        if (said := (card.embed.to_dict(), running)) == state.shown:
            return
        state.shown = None
        if race.live:
            picture = await services.pictures.field(race.place.guild_id, lobby, runs, running)
            alt = _("The board, with the leaders and the number of runners on each square.")
            card = replace(card, upload=Upload("board.png", picture, alt))
            assert card.embed
            card.embed.set_image(url="attachment://board.png")
        message_id = (send and await send(card)) or await self._edit_or_post(race, card)
        state.shown = said
        if message_id and message_id != race.card_id:
            state.unnoted = message_id

    async def _edit_or_post(self, race: Race, card: Card) -> int | None:
        if race.kind is NIGHT and race.live:
            card = await self._with_ping(race, card)
        try:
            if race.card_id:
                return await self._channels.edit(race.place, race.card_id, card)
        except TROUBLE as trouble:
            if code_of(trouble) not in CANNOT_EDIT:
                raise
        if not race.live:
            return None
        return await self._channels.post(race.place, card, f"{race.id}:card:{race.card_id}")

    async def _with_ping(self, race: Race, card: Card) -> Card:
        """The first card pings the night's role. One that replaces a deleted card only names it."""
        night = (await self._services.settings.get(race.place.guild_id)).game_night
        if not night or not night.ping_role or night.channel_id != race.place.channel_id:
            return card
        pinged = None if race.card_id else night.ping_role
        return replace(card, content=f"<@&{night.ping_role}>", pinged_role=pinged)
