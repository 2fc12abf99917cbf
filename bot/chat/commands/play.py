"""Playing, pausing and ending a game."""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.board import board_card, trail
from bot.chat.cards.card import Card
from bot.chat.cards.rolls import PING, PRIVATE, roll_buttons
from bot.chat.commands import options, race_moderation, races
from bot.chat.live.loop import Update
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.actor import Actor
from bot.host.games import actions
from bot.host.games.change import Change
from bot.host.games.live_games import Action
from bot.host.reader import Reader
from bot.text import position, refusals
from bot.text.language import N_, _
from engine import Reason, Refusal

_RACE = N_("Act on the channel's race, not its game")
_describe_place = app_commands.describe(
    channel=N_("The game's channel, if it is not this one"), reason=options.REASON, race=_RACE
)


async def act(request: Request, *, action: Action) -> Answer:
    return await request.services.games.act(request.actor, action, request.game_id)


async def command(
    request: Request, name: str, action: Action, actor: Actor | None = None
) -> Answer:
    actor = actor or request.actor
    request.cool_down(name, actor)
    change = await request.services.games.act(actor, action)
    if actor.channel_id == request.actor.channel_id:
        return change
    with request.privately():
        return _("Done in {channel}.", channel=markup.channel(actor.channel_id))


async def roll_click(
    request: Request, step: str, origin: str = "", *, double: bool = False
) -> Answer:
    return await _click(request, origin, partial(actions.roll, double=double, step=int(step)))


async def keep_click(
    request: Request, step: str, keep: str, double: str, origin: str = ""
) -> Answer:
    action = partial(actions.roll, double=double == "1", keep=int(keep), step=int(step))
    return await _click(request, origin, action)


async def _click(request: Request, origin: str, action: Action) -> Answer:
    request.from_ping = origin == PING
    change = await act(request, action=action)
    # The board is elsewhere, and its own loop redraws it.
    return (
        InPlace(Card(_("Done. The board shows your move.")))
        if origin == PRIVATE and request.can_post
        else change
    )


@app_commands.command(description=N_("Start the game (host or moderator)"))
@served()
async def start(request: Request) -> Answer:
    return await command(request, "start", actions.start)


@app_commands.command(description=N_("Roll the dice"))
@app_commands.describe(
    double=N_("Spend a Double on this roll"),
    keep=N_("In a game with choice, the total of the throw to keep"),
)
@served()
async def roll(
    request: Request, double: bool = False, keep: app_commands.Range[int, 1, 100] | None = None
) -> Answer:
    if race := await request.services.races.meant(request.actor, request.member.id):
        await request.services.races.require_meant(request.actor, race)
        return await races.play(request, str(race.id), total=keep)
    try:
        return await act(request, action=partial(actions.roll, double=double, total=keep))
    except Refusal as refusal:
        if refusal.reason not in (Reason.KEEP_ONE, Reason.NOT_ON_OFFER):
            raise
        match = await request.services.games.live_here(request.actor)
        with request.privately():
            words = refusals.refusal(refusal, Reader(), str)
            return Card(words, buttons=roll_buttons(match, PRIVATE), private=True)


@app_commands.command(description=N_("Show the live board again"))
@served()
async def status(request: Request) -> Answer:
    if race := await request.services.races.meant(request.actor):
        return await races.standing(request, race)
    match = await request.services.games.live_here(request.actor)
    seat = match.seats.seat_of(request.member.id)
    if seat is not None and seat in match.seated:
        request.cool_down("status")
        ahead = (
            position.outlook(match.game, seat, partial(names.who, match)) if match.started else []
        )
        return Update(Change(match, match), markup.fit(ahead, markup.CONTENT_LIMIT) or None)
    request.live.check(match)
    picture = await request.services.pictures.board(match.place.guild_id, match.game, trail(match))
    match = request.services.time.as_shown(match)
    with request.privately():
        return replace(board_card(Change(match, match), picture), buttons=(), private=True)


@app_commands.command(description=N_("Pause the game (host or moderator)"))
@_describe_place
@served()
async def pause(
    request: Request,
    channel: options.Channel | None = None,
    reason: options.Reason | None = None,
    race: bool = False,
) -> Answer:
    actor = request.actor_in(channel, reason)
    if race or await request.services.races.meant(actor):
        return await race_moderation.pause(request, actor)
    return await command(request, "pause", actions.pause, actor)


@app_commands.command(description=N_("Carry on with a paused or sleeping game"))
@_describe_place
@served()
async def resume(
    request: Request,
    channel: options.Channel | None = None,
    reason: options.Reason | None = None,
    race: bool = False,
) -> Answer:
    actor = request.actor_in(channel, reason)
    if race or await request.services.races.meant(actor):
        return await race_moderation.resume(request, actor)
    return await command(request, "resume", actions.resume, actor)


@app_commands.command(description=N_("End the game with no result, or ask the others to"))
@_describe_place
@served()
async def endgame(
    request: Request,
    channel: options.Channel | None = None,
    reason: options.Reason | None = None,
    race: bool = False,
) -> Answer:
    actor = request.actor_in(channel, reason)
    if race or await request.services.races.meant(actor):
        return await race_moderation.end(request, actor)
    return await command(request, "endgame", actions.end, actor)


@app_commands.command(
    description=N_("Take a player out of the game (moderator, or host in the lobby)")
)
@app_commands.describe(
    player=N_("Who to take out; pick this bot for a computer player"),
    reason=options.REASON,
    race=_RACE,
)
@served()
async def unseat(
    request: Request, player: discord.User, reason: options.Reason | None = None, race: bool = False
) -> Answer:
    actor = request.actor_in(None, reason)
    user_id = None if player == request.interaction.client.user else player.id
    if race or await request.services.races.meant(actor, user_id):
        return await race_moderation.unseat(request, actor, player)
    return await command(request, "unseat", partial(actions.unseat, user_id=user_id), actor)
