"""A refusal as a message."""

from functools import partial

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.host.denial import Denied
from bot.host.reader import Reader
from bot.text import refusals
from bot.text.language import _
from engine import BoardError, Refusal


def refusal_card(no: Refusal | Denied | BoardError, reader: Reader | None = None) -> Card:
    if isinstance(no, BoardError):
        causes = (f"• {markup.plain(refusals.problem(cause))}" for cause in no.problems)
        return Card(markup.fit([_("That board cannot be played:"), *causes], markup.CONTENT_LIMIT))
    if isinstance(no, Denied) and isinstance(places := no.values.get("channels"), tuple):
        no = Denied(no.why, channels=markup.channels(places))
    match = reader.match if reader else None
    return Card(
        refusals.refusal(no, reader or Reader(), partial(names.who, match) if match else str)
    )
