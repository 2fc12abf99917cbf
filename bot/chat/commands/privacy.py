"""`/forgetme`."""

from discord import app_commands

from bot.chat.cards.card import Card
from bot.chat.cards.confirmation import confirmation
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.text.language import N_, _
from storage.erasure import StillSeated


@app_commands.command(description=N_("Erase yourself from all stored games and results"))
@served(private=True)
async def forgetme(visit: Visit) -> None:
    if await visit.host.store.erasure.is_seated(visit.member.id):
        raise Denied(Why.STILL_SEATED)
    question = _(
        "Erase you from all stored games and results, on every server? This cannot be undone, and "
        "lifts no ban."
    )
    await visit.reply.send(confirmation(question, ("forget",)), private=True)


async def forget_confirmed(visit: Visit) -> None:
    try:
        await visit.host.store.erasure.forget(visit.member.id)
    except StillSeated:
        raise Denied(Why.STILL_SEATED) from None
    visit.host.matches.forget()
    await visit.reply.update(Card(_("You are erased from all stored games and results.")))


async def cancelled(visit: Visit) -> None:
    await visit.reply.update(Card(_("Nothing was changed.")))
