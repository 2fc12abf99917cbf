"""Every interaction that was admitted comes through here, so that none goes unanswered."""

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any, Concatenate, NamedTuple

import discord

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.refusal import refusal_card
from bot.chat.live.boards import LiveBoards
from bot.chat.live.loop import Origin, Update
from bot.chat.requests.missing_records import Missing, missing_card, what_is_missing
from bot.chat.requests.reply import Reply
from bot.chat.requests.request import Answer, InPlace, Request, Written
from bot.chat.sending.cdn import avatar_address
from bot.host.denial import CHANNEL_IS_TAKEN, Denied, Why
from bot.host.games.change import Change
from bot.host.next_steps import Can, NextSteps
from bot.host.services import Services
from bot.text.advice import is_advised
from bot.text.language import ENGLISH, LOCALES, _, speaking
from engine import BoardError, Refusal
from engine.observers import Observers
from storage.errors import Busy, NewerFormat, Repeated

log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[Answer]]
Callback = Callable[Concatenate[discord.Interaction[Any], ...], Coroutine[Any, Any, None]]


class Served(NamedTuple):
    outcome: str
    seconds: float


class Dispatcher:
    def __init__(self, services: Services, live: LiveBoards) -> None:
        self.served = Observers[Served]()
        self._services = services
        self._live = live

    async def serve(
        self, interaction: discord.Interaction[Any], handler: Handler, private: bool = False
    ) -> None:
        services, began = self._services, time.perf_counter()
        if task := asyncio.current_task():
            services.tasks.adopt(task)
        services.time.heard(interaction.created_at.timestamp())
        with speaking(self._own_language(interaction)):
            reply = Reply(interaction, services.tasks, private)
        reply.answering = functools.partial(services.admission.leave, interaction.id)
        try:
            outcome = await self._handle(interaction, reply, handler)
        finally:
            reply.answering()
            reply.close()
        self.served.tell(Served(outcome, time.perf_counter() - began))

    def turn_away(self, guild_id: int | None, locale: str) -> str | None:
        """Counts an interaction that was not admitted, and returns the words of its refusal."""
        self.served.tell(Served("busy", 0))
        with speaking(self._language(guild_id, locale)):
            return refusal_card(Denied(Why.BUSY)).content

    async def _handle(
        self, interaction: discord.Interaction[Any], reply: Reply, handler: Handler
    ) -> str:
        request = None
        try:
            request = await self._request(interaction)
            await self._answer(request, reply, handler)
            return "done"
        except Exception as error:
            if request:
                request.lift_cooldowns()
            with speaking(self._own_language(interaction)):
                return await self._decline(error, request, reply)

    async def _answer(self, request: Request, reply: Reply, handler: Handler) -> None:
        clicked = request.interaction.message
        public = not (reply.private or (clicked and clicked.flags.ephemeral))
        with speaking(request.settings.language) if public else request.privately():
            await self._deliver(await handler(request), request, reply)

    def _own_language(self, interaction: discord.Interaction[Any]) -> str:
        """The member's language, as far as it is known without asking the database."""
        return self._language(interaction.guild_id, interaction.locale.value)

    def _language(self, guild_id: int | None, locale: str) -> str:
        return LOCALES.get(locale, self._services.settings.known_language(guild_id) or ENGLISH)

    async def _request(self, interaction: discord.Interaction[Any]) -> Request:
        if interaction.guild_id is None or not isinstance(interaction.user, discord.Member):
            raise Denied(Why.SERVERS_ONLY)
        services = self._services
        member = interaction.user
        services.avatars.note(interaction.guild_id, member.id, avatar_address(member))
        settings = await services.settings.get(interaction.guild_id, interaction.application_id)
        request = Request(interaction, interaction.user, settings, services, self._live)
        if request.bot_is_absent:
            await services.departures.in_use(interaction.guild_id, interaction.application_id)
        return request

    async def _deliver(self, answer: Answer, request: Request, reply: Reply) -> None:
        match answer:
            case str():
                await reply.send(Card(answer), private=True)
            case Card():
                await _send(answer, request, reply)
            case InPlace(card):
                await reply.update(card)
            case Written(write):
                await write(reply.send)
            case Change():
                await self._live.answer(Update(answer), _origin(request, reply))
            case Update():
                await self._live.answer(answer, _origin(request, reply))
            case _ if not await reply.ask(answer):
                raise Denied(Why.BUSY)

    async def _decline(self, error: Exception, request: Request | None, reply: Reply) -> str:
        if why := {Busy: Why.BUSY, NewerFormat: Why.NEWER_RELEASE}.get(type(error)):
            error = Denied(why)
        if isinstance(error, Repeated):
            return "repeated"
        if not isinstance(error, Refusal | Denied | BoardError):
            log.error("An interaction failed", exc_info=error)
            sorry = _(
                "Sorry, something went wrong on my side. `/status` shows where the game stands."
            )
            await reply.send(Card(sorry), private=True)
            return "failed"
        why = error.why if isinstance(error, Denied) else None
        if request and why is not Why.BUSY:
            missing = await self._what_is_missing(request) if why is not Why.DAMAGED else None
            if missing:
                await self._own_up(missing, request, reply)
                return "refused"
            await self._check_board(request, reply, was_old=why is Why.OLD_BUTTON)
        steps = await self._next_steps(request) if request and is_advised(error) else None
        card = refusal_card(error, steps, request.can_view if request else None)
        if request and request.elsewhere and steps:
            # The command named another channel, so say which one the advice is about.
            card = replace(
                card, content=f"{markup.channel(request.elsewhere.channel_id)} ▸ {card.content}"
            )
        should_start = steps and Can.START_OWN_LOBBY in steps.can
        if request and request.in_a_thread and why in CHANNEL_IS_TAKEN and not should_start:
            card = replace(card, buttons=(request.in_a_thread,))
        await reply.send(card, private=True)
        return "busy" if why is Why.BUSY else "refused"

    async def _next_steps(self, request: Request) -> NextSteps | None:
        try:
            return await self._services.in_play.next_steps(request.elsewhere or request.actor)
        except Exception:
            log.warning("Could not work out a refusal's advice", exc_info=True)
            return None

    async def _what_is_missing(self, request: Request) -> Missing | None:
        try:
            return await what_is_missing(request)
        except Exception:
            return None  # `_check_board` meets the same error next, and logs it.

    async def _own_up(self, missing: Missing, request: Request, reply: Reply) -> None:
        message = request.interaction.message
        assert message
        if missing is Missing.MOVES:
            await self._check_board(request, reply, was_old=True, ahead=True)
            await reply.send(missing_card(missing), private=True)
        elif message.flags.ephemeral:
            await reply.update(missing_card(missing))
        elif not request.can_post:
            # The click's own answer is the only way to reach the message.
            with speaking(request.settings.language):
                await reply.update(missing_card(missing))
        else:
            await reply.send(missing_card(missing, await self._next_steps(request)), private=True)
            await self._live.take_buttons(request.actor.channel_id, message.id)

    async def _check_board(
        self, request: Request, reply: Reply, was_old: bool, ahead: bool = False
    ) -> None:
        was_old = was_old and _is_still_offered(request.interaction)
        try:
            if match := await self._services.games.find(request.actor, request.game_id):
                if ahead and was_old:
                    self._live.redraw(match)
                await self._live.check_click(match, _origin(request, reply), was_old)
        except (Denied, NewerFormat):
            pass  # There is no board that this release could draw.
        except Exception:
            log.exception("Could not check the board in channel %s", request.actor.channel_id)


async def _send(card: Card, request: Request, reply: Reply) -> None:
    limit = request.interaction.filesize_limit
    if card.upload and len(card.upload.data) > limit:
        words = _(
            "The file is over Discord's limit of {size} MB here, so it is left out.",
            size=limit >> 20,
        )
        card = replace(card, content=words, upload=None, file=None)
    if await reply.send(card, private=card.private or reply.private) is None:
        request.lift_cooldowns()
        if card.upload:
            with request.privately():
                await reply.send(
                    Card(_("The file did not reach Discord. Try again.")), private=True
                )


def _is_still_offered(interaction: discord.Interaction[Any]) -> bool:
    """Whether the clicked button is still on its message. If it is not, the click was only late."""
    rows = interaction.message.components if interaction.message else ()
    offered = [
        getattr(each, "custom_id", "") for row in rows for each in getattr(row, "children", ())
    ]
    return dict(interaction.data or {}).get("custom_id") in offered


def _origin(request: Request, reply: Reply) -> Origin:
    message, granted = request.interaction.message, request.interaction.app_permissions
    clicked = message.id if message and request.game_id and not message.flags.ephemeral else None
    return Origin(reply, granted.view_channel, bool(request.can_post), clicked, request.from_ping)


def served(*, private: bool = False) -> Callable[[Handler], Callback]:
    """Make a slash command's callback of a handler. `private` is for private answers."""

    def decorate(handler: Handler) -> Callback:
        @functools.wraps(handler)
        async def callback(interaction: discord.Interaction[Any], /, **options: Any) -> None:
            work = functools.partial(handler, **options)
            await interaction.extras[Dispatcher].serve(interaction, work, private)

        return callback

    return decorate
