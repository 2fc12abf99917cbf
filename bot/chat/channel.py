"""What the bot does in a channel unasked. Each request is tried once, and never in a loop."""

import hashlib
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.chat.cards.card import Card
from bot.chat.reply import TROUBLE, explain
from bot.host import clock
from bot.host.denial import Denied
from bot.host.draft import Draft
from bot.host.host import Host
from bot.host.limits import REQUESTS_A_SECOND, Pace
from engine import End
from engine.events import EndCause
from storage.model.match import Match

log = logging.getLogger(__name__)

EDITABLE_FOR = clock.HOUR
# An old message is left standing, rather than queued behind a longer backlog.
TIDYING_PATIENCE = 10
UNKNOWN_CHANNEL = 10003
_DELETED, _TOO_OLD, _ARCHIVED, _LOCKED = 10008, 30046, 50083, 160005


def age(message_id: int) -> float:
    return (discord.utils.utcnow() - discord.utils.snowflake_time(message_id)).total_seconds()


class Channels:
    def __init__(self, client: discord.Client, host: Host, share: float) -> None:
        self._pace = Pace(host.now, int(REQUESTS_A_SECOND * share))
        self._client = client
        self._host = host

    async def show(
        self, match: Match, card: Card, *, new: bool = False, edit_only: bool = False
    ) -> int | None:
        """Edit the live message, or post a new one where that cannot be done."""
        live_id = match.messages.live_id
        usable = live_id and not match.keeps(live_id) and (edit_only or age(live_id) < EDITABLE_FOR)
        if match.clock.can_post and live_id and usable and not new:
            await self._pace.turn()
            try:
                await self._message(match, live_id).edit(**card.to_edit())
                return live_id
            except TROUBLE as trouble:
                if getattr(trouble, "code", None) not in (_DELETED, _TOO_OLD, _ARCHIVED):
                    await self._heed(match, trouble)
                    return None
        return None if edit_only else await self.post(match, card, f"{match.edition}:{live_id}")

    async def post(self, match: Match, card: Card, occasion: str) -> int | None:
        """Discord drops a second post for the same game and occasion."""
        if not match.clock.can_post:
            return None
        nonce = hashlib.sha256(f"{match.id}:{occasion}".encode()).hexdigest()[:25]
        channel = self._client.get_partial_messageable(match.place.channel_id)
        await self._pace.turn()
        try:
            return int((await channel.send(**card.to_send(), nonce=nonce)).id)
        except TROUBLE as trouble:
            await self._heed(match, trouble)
            return None

    async def clear(self, match: Match, message_ids: Iterable[int | None]) -> None:
        """Remove those of these messages that the match no longer uses."""
        for message_id in sorted(filter(None, message_ids)):
            unused = message_id not in (match.messages.live_id, match.messages.ping_id)
            if unused and await self._pace.turn(TIDYING_PATIENCE):
                message = self._message(match, message_id)
                try:
                    await (message.edit(view=None) if match.keeps(message_id) else message.delete())
                except TROUBLE as trouble:
                    log.debug("Left message %s: %s", message_id, explain(trouble))

    async def deleted(self, guild_id: int, channel_id: int) -> None:
        """End the games in a channel that is gone, and in its threads."""

        def end(draft: Draft) -> None:
            clock.set_can_post(draft, False)
            draft.play(End(EndCause.DESERTED))

        for each in await self._host.store.games.live_channels(guild_id, channel_id):
            with suppress(Denied):
                await self._host.matches.apply(each, end)

    async def _heed(self, match: Match, trouble: Exception) -> None:
        log.warning("Could not post in channel %s: %s", match.place.channel_id, explain(trouble))
        code = getattr(trouble, "code", None)
        try:
            if code == UNKNOWN_CHANNEL:
                await self.deleted(match.place.guild_id, match.place.channel_id)
            elif isinstance(trouble, discord.Forbidden) or code in (_ARCHIVED, _LOCKED):
                mute = partial(clock.set_can_post, can_post=False)
                await self._host.matches.apply(match.place.channel_id, mute, match.id)
        except Denied:
            pass  # The game is over already.
        except Exception:
            # Raised on, it would read as the failure of a move that was saved.
            log.exception("Could not stop the timer in channel %s", match.place.channel_id)

    def _message(self, match: Match, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(match.place.channel_id).get_partial_message(
            message_id
        )
