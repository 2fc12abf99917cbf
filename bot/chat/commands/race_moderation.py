"""What `/pause`, `/resume`, `/endgame` and `/unseat` say when they act on a race."""

import discord

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.headline import reason_line
from bot.chat.cards.race import race_title
from bot.chat.requests.request import Answer, Request
from bot.host.actor import Actor
from bot.text.language import N_, _


async def pause(request: Request, actor: Actor) -> Answer:
    await request.services.races.pause(actor)
    return _said(request, actor, N_("{player} paused the race."))


async def resume(request: Request, actor: Actor) -> Answer:
    await request.services.races.resume(actor)
    return _said(request, actor, N_("{player} resumed the race."))


async def end(request: Request, actor: Actor) -> Answer:
    await request.services.races.end(actor)
    return _said(request, actor, N_("{player} ended the race, with no result."))


async def unseat(request: Request, actor: Actor, player: discord.User) -> Answer:
    race = race_title(await request.services.runs.unseat(actor, player.id))
    other = markup.name(player.id, player.display_name)
    return _said(request, actor, N_("{player} took {other} out of {race}."), other=other, race=race)


def _said(request: Request, actor: Actor, words: str, **values: str) -> Answer:
    if request.elsewhere:
        with request.privately():
            return _("Done in {channel}.", channel=markup.channel(actor.channel_id))
    done = _(words, player=markup.name(actor.user_id, actor.name), **values)
    return Card("\n".join([done, *reason_line(actor.reason)]))
