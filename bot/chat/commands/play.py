"""Playing, pausing and ending a game."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.play import PING
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host import actions
from bot.host.actor import Actor
from bot.host.change import Change
from bot.host.denial import Denied, Why
from bot.host.draft import Draft
from bot.text.language import N_, _

Action = Callable[[Draft, Actor], None]

_describe_place = app_commands.describe(
    channel=N_("The game's channel, if it is not this one"), reason=options.REASON
)


async def act(visit: Visit, *, action: Action, actor: Actor | None = None) -> None:
    actor = actor or visit.actor
    change = await visit.host.matches.act(actor, action, visit.game_id)
    if actor.channel_id == visit.actor.channel_id:
        await visit.client.delivery.show(change, visit)
    else:
        await visit.tell(_("Done in {channel}.", channel=markup.channel(actor.channel_id)))
        await visit.client.delivery.show(change)


async def _steer(visit: Visit, name: str, action: Action, actor: Actor) -> None:
    with nullcontext() if actor.moderator else visit.cooldown(name):
        await act(visit, action=action, actor=actor)


async def roll_click(visit: Visit, step: str, origin: str = "", *, double: bool = False) -> None:
    visit.from_ping = origin == PING
    await act(visit, action=partial(actions.roll, double=double, step=int(step)))


@app_commands.command(description=N_("Start the game (host or moderator)"))
@served()
async def start(visit: Visit) -> None:
    await _steer(visit, "start", actions.start, visit.actor)


@app_commands.command(description=N_("Roll the dice"))
@app_commands.describe(double=N_("Spend a Double on this roll"))
@served()
async def roll(visit: Visit, double: bool = False) -> None:
    await act(visit, action=partial(actions.roll, double=double))


@app_commands.command(description=N_("Show the live board again"))
@served()
async def status(visit: Visit) -> None:
    match = await visit.host.matches.latest(visit.actor.channel_id)
    if match is None or not match.live:
        raise Denied(Why.NO_GAME)
    if match.is_seated(visit.member.id):
        with visit.cooldown("status"):
            await visit.client.delivery.show(Change(match, match), visit, repost=True)
    else:
        card = await visit.client.painter.card(Change(match, match))
        await visit.client.delivery.aside(visit, replace(card, buttons=()))


@app_commands.command(description=N_("Pause the game (host or moderator)"))
@_describe_place
@served()
async def pause(
    visit: Visit, channel: options.Channel | None = None, reason: options.Reason | None = None
) -> None:
    await _steer(visit, "pause", actions.pause, visit.actor_in(channel, reason))


@app_commands.command(description=N_("Carry on with a paused or sleeping game"))
@_describe_place
@served()
async def resume(
    visit: Visit, channel: options.Channel | None = None, reason: options.Reason | None = None
) -> None:
    await _steer(visit, "resume", actions.resume, visit.actor_in(channel, reason))


@app_commands.command(description=N_("End the game with no result, or ask the others to"))
@_describe_place
@served()
async def endgame(
    visit: Visit, channel: options.Channel | None = None, reason: options.Reason | None = None
) -> None:
    await _steer(visit, "endgame", actions.end, visit.actor_in(channel, reason))


@app_commands.command(
    description=N_("Take a player out of the game (moderator, or host in the lobby)")
)
@app_commands.describe(
    player=N_("Who to take out; pick this bot for a computer player"), reason=options.REASON
)
@served()
async def unseat(visit: Visit, player: discord.User, reason: options.Reason | None = None) -> None:
    user_id = None if player == visit.client.user else player.id
    action = partial(actions.unseat, user_id=user_id)
    await _steer(visit, "unseat", action, visit.actor_in(None, reason))
