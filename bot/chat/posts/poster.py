"""Makes one owed post, and sorts its failure into one that may pass and one that will last."""

import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, explain, is_transient
from bot.host.runtime.owed import Duty, TryAgain
from bot.host.runtime.scheduler import Priority
from bot.host.services import Services
from bot.text.language import _, speaking
from storage.model.log_entry import Act, LogEntry
from storage.model.match import Place
from storage.model.owed import Contents, Item, Topic
from storage.model.settings import ServerSettings

log = logging.getLogger(__name__)


class Post(NamedTuple):
    """`if_refused` is called if Discord refuses the post for good."""

    channel_id: int
    card: Card
    if_refused: Callable[[], Awaitable[None]] | None = None


# Runs in the server's language. It returns None if there is nothing to post after all.
Write = Callable[[Item, Contents, ServerSettings], Awaitable[Post | None]]


class Poster:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels

    def duty(
        self,
        write: Write,
        priority: Priority = Priority.HOUSEKEEPING,
        *,
        in_order: bool = False,
    ) -> Duty:
        async def do(item: Item, contents: Contents) -> list[LogEntry]:
            settings = await self._services.settings.get(item.guild_id)
            with speaking(settings.language):
                if not (post := await write(item, contents, settings)):
                    return []
                if priority is not Priority.PEOPLE_WAIT:
                    await self._channels.let_games_go_first()
                return await self._send(item, post, _occasion(item, contents))

        return Duty(do, priority, in_order)

    async def _send(self, item: Item, post: Post, occasion: str) -> list[LogEntry]:
        try:
            await self._channels.post(Place(item.guild_id, post.channel_id), post.card, occasion)
            return []
        except TROUBLE as trouble:
            require_lasting(trouble)
            log.warning("Could not post in channel %s: %s", post.channel_id, explain(trouble))
            cause = discords_answer(trouble)
        if post.if_refused:
            await post.if_refused()
        # The log channel cannot be told that it refuses posts. `/settings` warns of that.
        if item.kind is Topic.LOG:
            return []
        failure = self._services.log.failure
        return [failure(item.guild_id, Act.NOT_POSTED, cause, channel_id=post.channel_id)]


def require_lasting(trouble: Exception) -> None:
    if is_transient(trouble):
        raise TryAgain(explain(trouble)) from None


def discords_answer(trouble: Exception) -> str:
    return _("Discord's answer: {answer}", answer=markup.plain(explain(trouble)))


def _occasion(item: Item, contents: Contents) -> str:
    """The same for every try. A queue uses its subjects again, so the contents are part of it."""
    return ":".join(map(str, item if contents == Contents() else (*item, contents)))
