"""Every interaction comes through here, so that each is served once and none goes unanswered."""

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec

import discord
from cachetools import LRUCache

from bot.chat.cards.card import Card
from bot.chat.cards.refusal import refusal_card
from bot.chat.reply import Reply
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.text.language import ENGLISH, _, speaking
from engine import BoardError, Refusal
from storage.errors import Busy, Repeated

if TYPE_CHECKING:
    from bot.chat.client import Client

log = logging.getLogger(__name__)

P = ParamSpec("P")
Handler = Callable[[Visit], Awaitable[None]]
_REMEMBERED_INTERACTIONS = 10_000


class Served(NamedTuple):
    outcome: str
    seconds: float


class Reception:
    def __init__(self, client: "Client") -> None:
        self.closing = False
        self._client = client
        self._host = client.host
        self._seen = LRUCache[int, bool](_REMEMBERED_INTERACTIONS)

    async def serve(
        self, interaction: discord.Interaction[Any], handler: Handler, private: bool = False
    ) -> None:
        # A repeat must stay silent: its refusal could be shown in place of the true answer.
        if self._seen.get(interaction.id):
            return
        self._seen[interaction.id] = True
        began = time.perf_counter()
        if (task := asyncio.current_task()) and not self.closing:
            self._host.tasks.adopt(task)
        reply = Reply(interaction, self._host.tasks, private)
        try:
            outcome = await self._admit(interaction, reply, handler)
        finally:
            reply.answering()
            reply.close()
        self._client.served.tell(Served(outcome, time.perf_counter() - began))

    async def _admit(
        self, interaction: discord.Interaction[Any], reply: Reply, handler: Handler
    ) -> str:
        guild_id, visit = interaction.guild_id, None
        language = self._host.settings.known_language(guild_id) or ENGLISH
        try:
            if guild_id is None or not isinstance(interaction.user, discord.Member):
                raise Denied(Why.SERVERS_ONLY)
            if self.closing:
                raise Denied(Why.BUSY)
            reply.answering = self._host.admission.enter(interaction.user.id)
            settings = await self._host.settings.get(guild_id, interaction.application_id)
            language = settings.language
            visit = Visit(self._client, interaction, reply, guild_id, settings)
            with speaking(language):
                await handler(visit)
        except Repeated:
            return "repeated"
        except (Refusal, Denied, BoardError, Busy) as no:
            busy = isinstance(no, Busy) or (isinstance(no, Denied) and no.why is Why.BUSY)
            with speaking(language):
                words = refusal_card(Denied(Why.BUSY) if isinstance(no, Busy) else no)
                if visit and not busy:
                    await self._client.delivery.aside(visit, words)
                else:
                    await reply.send(words, private=True)
            return "busy" if busy else "refused"
        except Exception:
            log.exception("Interaction %s failed", interaction.id)
            with speaking(language):
                await reply.send(Card(_apology()), private=True)
            return "failed"
        return "done"


def _apology() -> str:
    return _("Sorry, something went wrong on my side. `/status` shows where the game stands.")


def served(
    *, private: bool = False
) -> Callable[
    [Callable[Concatenate[Visit, P], Awaitable[None]]],
    Callable[Concatenate[discord.Interaction["Client"], P], Coroutine[Any, Any, None]],
]:
    """Make a slash command's callback of a handler. `private` is how a defer would look."""

    def decorate(
        handler: Callable[Concatenate[Visit, P], Awaitable[None]],
    ) -> Callable[Concatenate[discord.Interaction["Client"], P], Coroutine[Any, Any, None]]:
        @functools.wraps(handler)
        async def callback(
            interaction: discord.Interaction["Client"], /, *args: P.args, **kwargs: P.kwargs
        ) -> None:
            await interaction.client.reception.serve(
                interaction, lambda visit: handler(visit, *args, **kwargs), private
            )

        return callback

    return decorate
