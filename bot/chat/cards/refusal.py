"""A refusal as a message."""

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.host.denial import Denied
from bot.text import refusals
from bot.text.language import _
from engine import BoardError, Refusal


def refusal_card(no: Refusal | Denied | BoardError) -> Card:
    if isinstance(no, BoardError):
        causes = (f"• {markup.plain(refusals.problem(cause))}" for cause in no.problems)
        return Card(markup.fit([_("That board cannot be played:"), *causes], markup.CONTENT_LIMIT))
    if isinstance(no, Denied) and isinstance(places := no.values.get("channels"), tuple):
        no = Denied(no.why, channels=markup.channels(places))
    return Card(refusals.refusal(no))
