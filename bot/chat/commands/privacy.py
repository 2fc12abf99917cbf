"""`/forgetme`."""

from discord import app_commands

from bot.chat.cards.card import Card
from bot.chat.cards.confirmation import confirmation
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.text.language import N_, _


@app_commands.command(description=N_("Erase yourself from all stored games and results"))
@served(private=True)
async def forgetme(request: Request) -> Answer:
    await request.services.privacy.require_may_forget(request.actor)
    question = _(
        "Erase you from all stored games and results, on every server? This cannot be undone, and "
        "lifts no ban."
    )
    return confirmation(question, ("forget",))


async def forget_confirmed(request: Request) -> Answer:
    await request.services.privacy.forget(request.actor)
    return InPlace(Card(_("You are erased from all stored games and results.")))


async def cancelled(request: Request) -> Answer:
    return InPlace(Card(_("Nothing was changed.")))
