"""A refusal as a message."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.host.denial import Denied, Why
from bot.host.next_steps import NextSteps
from bot.text import refusals
from bot.text.language import _
from engine import BoardError, Refusal

_MOST_PLACES = 10


def refusal_card(
    no: Refusal | Denied | BoardError,
    steps: NextSteps | None = None,
    can_view: Callable[[int], bool] | None = None,
) -> Card:
    if isinstance(no, BoardError):
        causes = (f"• {markup.plain(refusals.problem(cause))}" for cause in no.problems)
        return Card(markup.fit([_("That board cannot be played:"), *causes], markup.CONTENT_LIMIT))
    values: dict[str, Any] = no.values if isinstance(no, Denied) else {}
    if "channels" in values:
        # A deleted or hidden channel would be a dead link.
        open_ones = markup.channels(filter(can_view, values["channels"]))
        no = Denied(
            Why.CHANNEL_NOT_ALLOWED if open_ones else Why.NO_CHANNEL_TO_TRY, channels=open_ones
        )
    elif "places" in values:
        links = [markup.link(at.guild_id, at.channel_id) for at in values["places"][:_MOST_PLACES]]
        no = Denied(Why.STILL_SEATED, places=" ".join(links))
    match = steps.match if steps else None
    name = partial(names.who, match) if match else str
    return Card(refusals.refusal(no, steps or NextSteps(), name))
