"""One loop for each match. It takes steps from `plan` until the channel is up to date, then ends.

An interaction must be answered at once, so its answer may overlap another write to the board. We
then cannot know which of the two Discord applied last, so the loop writes once more.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import discord

from bot.chat.cards.board import board_card, trail
from bot.chat.cards.card import Card
from bot.chat.cards.lobby import joined_card, started_final_card
from bot.chat.cards.play import ping_card
from bot.chat.live.plan import UNKNOWN, ChannelState, Clear, Edit, Post, Step, next_step, subject
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import (
    TOO_OLD_TO_EDIT,
    TROUBLE,
    Refused,
    code_of,
    explain,
    is_transient,
)
from bot.host.games.change import Change
from bot.host.services import Services
from storage.model.match import CHALLENGE, FINAL, Match

log = logging.getLogger(__name__)

BURIED_AFTER = 60
_DELETED, _ARCHIVED, _LOCKED = 10008, 50083, 160005
CANNOT_EDIT = (_DELETED, TOO_OLD_TO_EDIT, _ARCHIVED)
# The seconds to wait after each failure in a row. Past them, the step is given up.
_WAITS = (0, 0, 0.5, 1, 2)


class Answerer(Protocol):
    edit_unanswered: bool

    @property
    def acknowledged(self) -> bool: ...
    def work_is_done(self) -> None: ...
    async def acknowledge(self) -> None: ...
    async def withdraw_placeholder(self) -> None: ...
    async def send(self, card: Card) -> int | None: ...
    async def update(self, card: Card) -> int | None: ...


class Origin(NamedTuple):
    """An interaction in the match's channel. `clicked` is the message of its button, if any."""

    reply: Answerer
    can_view: bool
    can_post: bool
    clicked: int | None = None
    from_ping: bool = False


class Update(NamedTuple):
    """A change to show, with any words and pings to go above the board."""

    change: Change
    above: str | None = None
    pings: tuple[int, ...] = ()


class Loop:
    def __init__(self, match: Match, services: Services, channels: Channels) -> None:
        self.state = ChannelState(match.messages)
        self.update = Update(Change(match, match))
        self._services = services
        self._channels = channels
        self._noted = match.messages
        self._answers: set[asyncio.Task[None]] = set()
        self._acknowledged: Origin | None = None
        self._writing = self._writes = self._failures = 0

    @property
    def match(self) -> Match:
        return self.update.change.match

    def hear(self, change: Change) -> None:
        self.state.hear(change)
        if change.visible:
            self.update = Update(change)
            self.state.given_up.clear()
        else:
            self.update = self.update._replace(
                change=replace(self.update.change, match=change.match)
            )

    async def answer_if_only_way(self, origin: Origin) -> None:
        """Update an outdated board by answering this click, if the bot cannot post in the channel.

        There, answering a click is the only way to edit the message.
        """
        clicked, behind = origin.clicked, self.state.messages.shown < self.match.edition
        if behind and clicked and not origin.can_post and self._may_edit(clicked, in_place=True):
            await self.answer(origin, in_place=True)

    def answer(self, origin: Origin, in_place: bool = False) -> asyncio.Task[None]:
        """Show the board as the interaction's answer, which is the first and cheapest step."""
        task = self._services.tasks.spawn(self._answer(origin, in_place))
        self._answers.add(task)
        task.add_done_callback(self._answers.discard)
        return task

    async def run(self) -> None:
        while True:
            if self._answers:
                await asyncio.wait(self._answers)
            elif self.state.messages != self._noted:
                self._noted = self.state.messages
                await self._save(self._services.games.note_messages(self.match, self._noted))
            elif step := next_step(self.match, self.state, self._age):
                try:
                    await self._take(step)
                    self._failures = 0
                except TROUBLE as trouble:
                    await self._learn_from(trouble, step)
            elif (origin := self._acknowledged) and self.state.messages.shown < self.match.edition:
                # A post was meant to show this click's result, and it failed. Use the click's own
                # answer instead.
                self._acknowledged = None
                self.answer(origin._replace(can_post=False))
            else:
                return

    async def _answer(self, origin: Origin, in_place: bool) -> None:
        state, clicked = self.state, origin.clicked
        state.can_clear = origin.can_view

        # An answer to a click shows as a reply to the clicked message, and deleting that message
        # would leave "Original message was deleted" above it. So if the bot can post, it replies
        # only to a message that will stay: a started game's lobby. The lobby's id must be in the
        # database already, or after a crash the bot would not know to keep it.
        stays = self.match.started and clicked == self.match.messages.lobby_id
        may_reply = not clicked or stays or not origin.can_post
        editable = clicked and self._may_edit(clicked, in_place or not origin.can_post)

        async def write(card: Card) -> int | None:
            if clicked and editable:
                if await origin.reply.update(card):
                    return clicked
                if origin.reply.edit_unanswered:
                    state.may_yet_land(clicked)
                if origin.can_post:
                    return None
            state.replied_to |= {clicked} if clicked else set()
            return await origin.reply.send(card)

        state.needs_new_message |= not editable
        if self.update.pings and origin.can_post:
            # Filling in a deferred answer is an edit, which pings nobody.
            await origin.reply.withdraw_placeholder()
        # After an acknowledgement, a new message would be a follow-up. Those have no nonce, so
        # retrying one could make a second board. If the bot can post, the loop does that instead.
        if editable or (may_reply and not (origin.can_post and origin.reply.acknowledged)):
            await self._write_board(write)
        else:
            origin.reply.work_is_done()
            await origin.reply.acknowledge()
            self._acknowledged = origin
        if editable and not origin.can_post:
            state.needs_new_message = False
        state.old |= {clicked} if clicked else set()

    def _may_edit(self, clicked: int, in_place: bool) -> bool:
        # Never edit a message that is older than the live board. A newer one may be edited: it is a
        # ping, or a board whose id has not been recorded yet.
        if clicked < (self.state.messages.live_id or 0) or self.state.keeps(self.match, clicked):
            return False
        near = self._age(clicked) <= BURIED_AFTER or self._channels.crowded
        # Moving a challenge down the channel would delete the rival's only ping.
        stays_put = near or self.match.kind is CHALLENGE
        return in_place or (stays_put and not self.state.needs_new_message)

    def _age(self, message_id: int) -> float:
        return self._services.time.calendar() - discord.utils.snowflake_time(message_id).timestamp()

    async def _take(self, step: Step) -> None:
        state, place = self.state, self.match.place
        match step:
            case Edit(message_id):
                await self._write_board(partial(self._channels.edit, place, message_id))
            case Post(occasion, ping):
                post = partial(self._channels.post, place, occasion=f"{self.match.id}:{occasion}")
                if ping:
                    draw = ping_card if self.match.started else joined_card
                    card = (
                        draw(self._services.time.as_shown(self.match))
                        if step == state.ping
                        else Card("🎲")
                    )
                    state.ping_is_at(await post(card), step)
                else:
                    await self._write_board(post, first_try=step != state.unanswered_post)
                state.unanswered_post = None
            case Clear(message_id) if self.match.kind is FINAL and state.keeps(
                self.match, message_id
            ):
                await self._channels.edit(place, message_id, started_final_card(self.match))
                state.old.discard(message_id)
            case Clear(message_id):
                stays = state.keeps(self.match, message_id) or message_id in state.replied_to
                await self._channels.clear(place.channel_id, message_id, buttons_only=stays)
                state.old.discard(message_id)

    async def _write_board(
        self, write: Callable[[Card], Awaitable[int | None]], first_try: bool = True
    ) -> None:
        (change, above, pings), alone = self.update, first_try and not self._writing
        self._writing += 1
        self._writes = number = self._writes + 1
        match, message_id = self._services.time.as_shown(change.match), None
        try:
            picture = await self._services.pictures.of_match(match, trail(match))
            own_boards = () if match.started else await self._own_boards()
            card = board_card(replace(change, match=match), picture, own_boards)
            message_id = await write(replace(card, content=above, pings=pings) if above else card)
        finally:
            self._writing -= 1
            if message_id:
                edition = match.edition if alone and self._writes == number else UNKNOWN
                self.state.board_is_at(message_id, edition, lobby=not match.started)
            else:
                self.state.shows(UNKNOWN)

    async def _own_boards(self) -> list[str]:
        try:
            return await self._services.boards.own_names(self.match.place.guild_id)
        except Exception:
            # The lobby is saved, so it must be shown, if only with the presets.
            log.exception("Could not list the boards for the lobby of game %s", self.match.id)
            return []

    async def _learn_from(self, trouble: Exception, step: Step) -> None:
        state, place, code = self.state, self.match.place, code_of(trouble)
        rate_limits = self._channels.rate_limits
        if isinstance(trouble, Refused) and (isinstance(step, Post) or rate_limits.wait_to_post()):
            # Nothing was sent in vain, so this does not count as a failure.
            await rate_limits.until_open(place.channel_id)
        elif is_transient(trouble):
            await self._try_again_later(trouble, step)
        elif isinstance(step, Clear):
            state.old.discard(step.message_id)
        elif isinstance(step, Edit) and code in CANNOT_EDIT:
            state.needs_new_message = True
            if next_step(self.match, state, self._age) == step:
                state.given_up.add(subject(step))
        else:
            log.warning("Could not post in channel %s: %s", place.channel_id, explain(trouble))
            if isinstance(trouble, discord.Forbidden) or code in (_ARCHIVED, _LOCKED):
                await self._save(self._services.games.cannot_post(self.match))
            state.given_up.add(subject(step))

    async def _try_again_later(self, trouble: Exception, step: Step) -> None:
        log.warning(
            "Could not post in channel %s: %s", self.match.place.channel_id, explain(trouble)
        )
        state = self.state
        if isinstance(step, Post):
            state.unanswered_post = step
        elif isinstance(step, Edit) and (code_of(trouble) is None or self._failures):
            state.may_yet_land(step.message_id)
        if self._channels.rate_limits.down:
            await self._channels.rate_limits.until_up()
        elif self._failures < len(_WAITS):
            self._failures += 1
            await asyncio.sleep(_WAITS[self._failures - 1])
        else:
            # The count of failures is not reset, so the remaining steps get one try each until one
            # succeeds.
            state.given_up.add(subject(step))

    async def _save(self, saving: Awaitable[None]) -> None:
        try:
            await saving
        except Exception:
            log.exception("Could not note what became of the messages of game %s", self.match.id)
