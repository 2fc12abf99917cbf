"""One loop for a match, which takes the plan's steps until its channel is true, and then ends.

An interaction's answer cannot wait its turn, so it may overlap another write. The order in which
they landed is then unknown, and the loop writes once more.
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
from bot.chat.cards.play import ping_card
from bot.chat.live.channels import Channels
from bot.chat.live.plan import UNKNOWN, Clear, Edit, Post, Step, View, next_step
from bot.chat.trouble import TROUBLE, code_of, explain
from bot.host.change import Change
from bot.host.services import Services
from storage.model.match import Match

log = logging.getLogger(__name__)

BURIED_AFTER = 60
UNKNOWN_CHANNEL = 10003
_DELETED, _TOO_OLD, _ARCHIVED, _LOCKED = 10008, 30046, 50083, 160005
# The seconds to wait after each failure in a row. Past them, the next change tries again.
_WAITS = (0, 0, 0.5, 1, 2)


class Answerer(Protocol):
    unanswered: bool

    @property
    def acknowledged(self) -> bool: ...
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


def age(message_id: int) -> float:
    return (discord.utils.utcnow() - discord.utils.snowflake_time(message_id)).total_seconds()


class Loop:
    def __init__(self, match: Match, services: Services, channels: Channels) -> None:
        self.view = View(match.messages)
        self.update = Update(Change(match, match))
        self._services = services
        self._channels = channels
        self._noted = match.messages
        self._answers: set[asyncio.Task[None]] = set()
        self._writing = self._writes = self._failures = 0

    @property
    def match(self) -> Match:
        return self.update.change.match

    def hear(self, change: Change) -> None:
        self.view.hear(change)
        if change.visible:
            self.update, self._failures = Update(change), 0
        else:
            self.update = self.update._replace(
                change=replace(self.update.change, match=change.match)
            )

    async def answer_if_only_way(self, origin: Origin) -> None:
        """Where the bot cannot post, a click is the only way to reach its message."""
        clicked, behind = origin.clicked, self.view.messages.shown < self.match.edition
        if behind and clicked and not origin.can_post and self._may_edit(origin, clicked, True):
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
            elif self.view.messages != self._noted:
                self._noted = self.view.messages
                await self._save(self._services.matches.note_messages(self.match, self._noted))
            elif self._failures <= len(_WAITS) and (step := next_step(self.match, self.view, age)):
                try:
                    await self._take(step)
                    self._failures = 0
                except TROUBLE as trouble:
                    await self._learn_from(trouble, step)
            else:
                return

    async def _answer(self, origin: Origin, in_place: bool) -> None:
        view, clicked = self.view, origin.clicked
        view.can_clear = origin.can_view

        async def write(card: Card) -> int | None:
            if clicked and self._may_edit(origin, clicked, in_place):
                if await origin.reply.update(card):
                    return clicked
                if origin.reply.unanswered:
                    view.may_yet_land(clicked)
            if clicked and origin.can_post and origin.reply.acknowledged:
                # A follow-up could not be retried without the risk of a second board.
                view.move = True
                return None
            return await origin.reply.send(card)

        # A command's answer is a new message, even if the bot has to post it instead.
        view.move |= not clicked
        await self._write_board(write)
        view.old |= {clicked} if clicked else set()

    def _may_edit(self, origin: Origin, clicked: int, in_place: bool) -> bool:
        messages = self.view.messages
        # A higher id than the live one is a post that has not been noted yet.
        if origin.from_ping or self.view.move or clicked < (messages.live_id or 0):
            return False
        kept = self.match.started and clicked == messages.lobby_id
        return not kept and (in_place or age(clicked) <= BURIED_AFTER)

    async def _take(self, step: Step) -> None:
        view, channel_id = self.view, self.match.place.channel_id
        match step:
            case Edit(message_id):
                await self._write_board(partial(self._channels.edit, channel_id, message_id))
            case Post(occasion, ping):
                post = partial(
                    self._channels.post, channel_id, occasion=f"{self.match.id}:{occasion}"
                )
                if ping:
                    card = ping_card(self.match) if step == view.ping else Card("🎲")
                    view.ping_is_at(await post(card), step)
                else:
                    await self._write_board(post, first_try=step != view.unanswered)
                view.unanswered = None
            case Clear(message_id):
                lobby = self.match.started and message_id == view.messages.lobby_id
                await self._channels.clear(channel_id, message_id, buttons_only=lobby)
                view.old.discard(message_id)

    async def _write_board(
        self, write: Callable[[Card], Awaitable[int | None]], first_try: bool = True
    ) -> None:
        (change, above, pings), alone = self.update, first_try and not self._writing
        self._writing += 1
        self._writes = number = self._writes + 1
        match, message_id = change.match, None
        try:
            picture = await self._services.pictures.board(match.game, trail(match))
            message_id = await write(
                replace(board_card(change, picture), content=above, pings=pings)
            )
        finally:
            self._writing -= 1
            if message_id:
                edition = match.edition if alone and self._writes == number else UNKNOWN
                self.view.board_is_at(message_id, edition, lobby=not match.started)
            else:
                self.view.shows(UNKNOWN)

    async def _learn_from(self, trouble: Exception, step: Step) -> None:
        view, place, code = self.view, self.match.place, code_of(trouble)
        passing = not isinstance(trouble, discord.HTTPException) or trouble.status in (
            429,
            *range(500, 600),
        )
        if isinstance(step, Clear) and not passing:
            view.old.discard(step.message_id)
        elif isinstance(step, Edit) and code in (_DELETED, _TOO_OLD, _ARCHIVED):
            view.move = True
            view.blocked = next_step(self.match, view, age) == step
        else:
            log.warning("Could not post in channel %s: %s", place.channel_id, explain(trouble))
            view.blocked = not passing
        if passing:
            view.unanswered = step if isinstance(step, Post) else view.unanswered
            if code is None and isinstance(step, Edit):
                view.may_yet_land(step.message_id)
            self._failures += 1
            await asyncio.sleep(_WAITS[min(self._failures, len(_WAITS)) - 1])
        elif code == UNKNOWN_CHANNEL:
            await self._save(self._services.games.channel_deleted(place.guild_id, place.channel_id))
        elif view.blocked and (
            isinstance(trouble, discord.Forbidden) or code in (_ARCHIVED, _LOCKED)
        ):
            await self._save(self._services.games.cannot_post(self.match))

    async def _save(self, saving: Awaitable[None]) -> None:
        try:
            await saving
        except Exception:
            log.exception("Could not note what became of the messages of game %s", self.match.id)
