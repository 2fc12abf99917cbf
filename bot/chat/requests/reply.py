"""Answers one interaction.

Discord takes one first response (the callback), which is deferred only if it would otherwise be
late.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import discord

from bot.chat.cards.card import Card
from bot.chat.sending.trouble import (
    SLOW_LINE,
    TROUBLE,
    code_of,
    deadline_for,
    explain,
    in_time,
    once_more_if_dropped,
)
from bot.host.runtime.tasks import Tasks
from bot.text.language import _

log = logging.getLogger(__name__)

# Discord allows three seconds. The last of them is left for the network, in both directions.
DEFER_AFTER = 2.0
APOLOGISE_AFTER = 8.0
_TOO_LATE = 10062
_ALREADY_ANSWERED = 40060


class _State(Enum):
    OPEN = auto()
    THINKING = auto()
    THINKING_PRIVATELY = auto()
    ANSWERED = auto()
    LOST = auto()


def _thinking(private: bool) -> _State:
    return _State.THINKING_PRIVATELY if private else _State.THINKING


class Reply:
    """Trouble with Discord is logged, never raised: by then the move is saved either way.

    `answering` is called when the bot's own work is done and only Discord is waited for.
    `edit_unanswered` is set when an edit got no answer, and so may yet land.
    """

    def __init__(self, interaction: discord.Interaction[Any], tasks: Tasks, private: bool) -> None:
        self.answering: Callable[[], None] = lambda: None
        self.edit_unanswered = False
        self._interaction = interaction
        self.private = private
        self._state = _State.OPEN
        # The first "thinking" placeholder that we asked for. It may be showing even if the request
        # seemed to fail.
        self._placeholder: _State | None = None
        self._turn = asyncio.Lock()
        later = asyncio.get_running_loop().call_later
        self._watchdog = later(DEFER_AFTER, lambda: tasks.spawn(self.acknowledge()))
        self._apology = later(APOLOGISE_AFTER, lambda: tasks.spawn(self._apologise()))

    @property
    def acknowledged(self) -> bool:
        return self._state is _State.ANSWERED

    def close(self) -> None:
        self._watchdog.cancel()
        self._apology.cancel()

    async def acknowledge(self) -> None:
        """Defer the answer: with a "thinking" placeholder for a command, and otherwise silently.

        A form that a click opened counts as a click, because its answer may redraw that message.
        """
        async with self._turn:
            if self._state is not _State.OPEN:
                return
            try:
                if self._interaction.message:
                    await self._callback(self._interaction.response.defer)
                else:
                    await self._show_placeholder(self.private)
            except TROUBLE as trouble:
                self._note(trouble)

    async def _show_placeholder(self, private: bool) -> None:
        response = self._interaction.response
        self._placeholder = self._placeholder or _thinking(private)
        if await self._callback(lambda: response.defer(ephemeral=private, thinking=True)):
            self._state = _thinking(private)
        else:
            await self._look_at_original(self._placeholder)

    async def withdraw_placeholder(self) -> None:
        """Delete the "thinking" placeholder, if there is one. That leaves it `acknowledged`."""
        async with self._turn:
            try:
                if self._state is _State.THINKING:
                    await self._delete_placeholder()
            except TROUBLE as trouble:
                self._note(trouble)

    async def _delete_placeholder(self) -> None:
        delete = self._interaction.delete_original_response
        with suppress(discord.NotFound):
            await once_more_if_dropped(lambda: in_time(delete()))
        self._state = _State.ANSWERED

    async def _look_at_original(self, assumed: _State) -> None:
        """Find out whether the existing answer is a placeholder or a real one.

        Called when an earlier try, or another process, may have answered first.
        """
        # If the request below fails, assume our own placeholder, which is the likeliest.
        self._state = assumed
        try:
            flags = (await in_time(self._interaction.original_response())).flags
            self._state = _thinking(flags.ephemeral) if flags.loading else _State.ANSWERED
        except discord.NotFound:
            self._state = _State.ANSWERED
        except TROUBLE as trouble:
            self._note(trouble)

    async def _apologise(self) -> None:
        card = Card(_("Sorry, this is taking longer than it should. I am still working on it."))
        async with self._turn:
            try:
                if self._state is _State.ANSWERED:
                    await self._send(card, private=True)
                elif self._state in (_State.THINKING, _State.THINKING_PRIVATELY):
                    await self._edit(card)
            except TROUBLE as trouble:
                self._note(trouble)

    def work_is_done(self) -> None:
        self._apology.cancel()
        self.answering()

    async def send(self, card: Card, *, private: bool = False) -> int | None:
        """Returns the new message's id, or None if it could not be sent."""
        self.work_is_done()
        async with self._turn:
            try:
                return await self._send(card, private)
            except TROUBLE as trouble:
                self._note(trouble)
                return None

    async def update(self, card: Card) -> int | None:
        """Redraw the message whose button was clicked. Returns its id, or None if that failed."""
        self.work_is_done()
        interaction = self._interaction
        assert interaction.message is not None
        async with self._turn:
            try:
                if self._state is _State.LOST:
                    return None
                if self._state is not _State.OPEN or not await self._callback(
                    lambda: interaction.response.edit_message(**card.to_edit())
                ):
                    self.edit_unanswered = True
                    edited = await self._edit(card)
                    self.edit_unanswered = False
                    # Another process may have answered first, with a message of its own.
                    return edited.id if edited.id == interaction.message.id else None
            except TROUBLE as trouble:
                self._note(trouble)
                self.edit_unanswered &= code_of(trouble) is None
                self._state = _State.LOST if code_of(trouble) is None else self._state
                return None
        return interaction.message.id

    async def ask(self, form: discord.ui.Modal) -> bool:
        """Show a form. Returns False if it is too late: Discord allows none after a defer."""
        self.work_is_done()
        async with self._turn:
            if self._state is not _State.OPEN:
                return False
            try:
                await self._callback(lambda: self._interaction.response.send_modal(form))
            except TROUBLE as trouble:
                self._note(trouble)
        return True

    async def _send(self, card: Card, private: bool) -> int | None:
        if self._state is _State.OPEN and card.size > SLOW_LINE:
            # It could miss the callback's deadline.
            await self._show_placeholder(private)
        interaction, state = self._interaction, self._state
        if state is _State.LOST:
            return None
        if state is _State.OPEN:
            try:
                answer = await self._callback(
                    lambda: interaction.response.send_message(**card.to_send(), ephemeral=private)
                )
            except TimeoutError:
                answer = None
            if answer:
                return int(answer.message_id or 0)
            if (private or card.pings) and self._placeholder:
                await self._look_at_original(self._placeholder)
                return None if self.acknowledged else await self._send(card, private)
            if private:
                return None
        # If the state is still OPEN, an earlier try may have gone through without our hearing of
        # it. Editing the original answer fills it in and tells us its id.
        if state is _State.OPEN or (state is _thinking(private) and not card.pings):
            edited = await once_more_if_dropped(lambda: self._edit(card))
            self._state = _State.ANSWERED
            is_hidden = edited.flags.ephemeral and not private
            return await self._send(card, private) if is_hidden else edited.id
        if state is not _State.ANSWERED:
            # A follow-up would only fill the placeholder in. It would then be as public or private
            # as the placeholder is, and would ping nobody.
            await self._delete_placeholder()
        sending = interaction.followup.send(**card.to_send(), ephemeral=private, wait=True)
        return int((await in_time(sending, deadline_for(card.size))).id)

    async def _edit(self, card: Card) -> discord.InteractionMessage:
        editing = self._interaction.edit_original_response(**card.to_edit())
        return await in_time(editing, deadline_for(card.size))

    async def _callback(self, call: Callable[[], Awaitable[Any]]) -> Any:
        """Returns None if the interaction turns out to have been answered already."""
        try:
            answer = await once_more_if_dropped(lambda: in_time(call()))
        except discord.HTTPException as error:
            if error.code != _ALREADY_ANSWERED:
                raise
            answer = None
        self._state = _State.ANSWERED
        return answer

    def _note(self, trouble: Exception) -> None:
        if code_of(trouble) == _TOO_LATE:
            self._state = _State.LOST
        log.warning("Could not answer interaction %s: %s", self._interaction.id, explain(trouble))
