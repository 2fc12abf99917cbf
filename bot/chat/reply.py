"""The answer to one interaction: one callback, deferred only when it would otherwise be late."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any

import aiohttp
import discord

from bot.chat.cards.card import Card
from bot.host.tasks import Tasks

log = logging.getLogger(__name__)

# Of Discord's three seconds, the rest is for the way here and the way back.
DEFER_AFTER = 2.0
TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)
_TOO_LATE = 10062
_ALREADY_ANSWERED = 40060


class _State(Enum):
    OPEN = auto()
    THINKING = auto()
    THINKING_PRIVATELY = auto()
    ANSWERED = auto()
    LOST = auto()


class Reply:
    """Trouble with Discord is logged, never raised: by then the move is saved either way.

    `answering` is called when the bot's own work is done and only Discord is waited for.
    """

    def __init__(self, interaction: discord.Interaction[Any], tasks: Tasks, private: bool) -> None:
        self.answering: Callable[[], None] = lambda: None
        self._interaction = interaction
        self._private = private
        self._state = _State.OPEN
        self._turn = asyncio.Lock()
        self._watchdog = asyncio.get_running_loop().call_later(
            DEFER_AFTER, lambda: tasks.spawn(self._defer())
        )

    def close(self) -> None:
        self._watchdog.cancel()

    async def _defer(self) -> None:
        """A click is put off silently; anything else gets a placeholder."""
        async with self._turn:
            if self._state is not _State.OPEN:
                return None
            thinking = self._interaction.type is not discord.InteractionType.component
            response = self._interaction.response
            try:
                await self._callback(
                    lambda: response.defer(ephemeral=self._private, thinking=thinking)
                )
            except TROUBLE as trouble:
                return self._note(trouble)
            if thinking:
                self._state = _State.THINKING_PRIVATELY if self._private else _State.THINKING
            return None

    async def send(self, card: Card, *, private: bool = False) -> int | None:
        """Returns the new message's id, or None if it could not be sent."""
        self.answering()
        async with self._turn:
            try:
                return await self._send(card, private)
            except TROUBLE as trouble:
                self._note(trouble)
                return None

    async def update(self, card: Card) -> bool:
        """Redraw the message whose button was clicked."""
        self.answering()
        interaction = self._interaction
        async with self._turn:
            try:
                if self._state is _State.LOST:
                    return False
                if self._state is not _State.OPEN or not await self._callback(
                    lambda: interaction.response.edit_message(**card.to_edit())
                ):
                    edited = await interaction.edit_original_response(**card.to_edit())
                    # Another process may have answered first, with a message of its own.
                    return not interaction.message or edited.id == interaction.message.id
            except TROUBLE as trouble:
                self._note(trouble)
                return False
        return True

    async def ask(self, form: discord.ui.Modal) -> bool:
        """False if it is too late for a form, which cannot follow a defer."""
        self.answering()
        async with self._turn:
            if self._state is not _State.OPEN:
                return False
            try:
                await self._callback(lambda: self._interaction.response.send_modal(form))
            except TROUBLE as trouble:
                self._note(trouble)
        return True

    async def _send(self, card: Card, private: bool) -> int | None:
        interaction = self._interaction
        state = self._state
        if state is _State.LOST:
            return None
        if state is _State.OPEN:
            answer = await self._callback(
                lambda: interaction.response.send_message(**card.to_send(), ephemeral=private)
            )
            if answer:
                return int(answer.message_id or 0)
            if private:
                return None
            # An earlier try went through unseen, and an edit learns its message's id.
            edited = await interaction.edit_original_response(**card.to_edit())
            return await self._send(card, private) if edited.flags.ephemeral else edited.id
        self._state = _State.ANSWERED
        if state is (_State.THINKING_PRIVATELY if private else _State.THINKING):
            return (await interaction.edit_original_response(**card.to_edit())).id
        if state is not _State.ANSWERED:
            # The placeholder has the wrong audience, and a follow-up would only fill it.
            await interaction.delete_original_response()
        return int(
            (await interaction.followup.send(**card.to_send(), ephemeral=private, wait=True)).id
        )

    async def _callback(self, call: Callable[[], Awaitable[Any]]) -> Any:
        """Returns None if the interaction turns out to have been answered already."""
        try:
            try:
                answer = await call()
            except (aiohttp.ClientError, OSError):
                # The library does not retry a dropped connection, and a second callback is safe.
                answer = await call()
        except discord.HTTPException as error:
            if error.code != _ALREADY_ANSWERED:
                raise
            answer = None
        self._state = _State.ANSWERED
        return answer

    def _note(self, trouble: Exception) -> None:
        if isinstance(trouble, discord.HTTPException) and trouble.code == _TOO_LATE:
            self._state = _State.LOST
        log.warning("Could not answer interaction %s: %s", self._interaction.id, explain(trouble))


def explain(trouble: Exception) -> str:
    """A transport error's own words may hold a URL, and with it an interaction's token."""
    return str(trouble) if isinstance(trouble, discord.HTTPException) else type(trouble).__name__
