"""`/pause`, `/resume`, `/endgame` and `/unseat`. Each acts on a game, a race or a tile race."""

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.headline import reason_line
from bot.chat.cards.race import race_title
from bot.chat.commands import options
from bot.chat.commands.tiles import organising
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.actor import Actor
from bot.host.games.change import Change
from bot.text.language import N_, _
from storage.model.race import Race

_RACE = N_("Act on the channel's race, not its game")
_describe_place = app_commands.describe(
    channel=N_("The game's channel, if it is not this one"), reason=options.REASON, race=_RACE
)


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
    request.cool_down("pause", actor)
    if tiles := await request.services.in_play.tile_race(actor, race):
        return await organising.pause(request, actor, tiles)
    done = await request.services.in_play.pause(actor, race)
    return _answer(request, actor, done, N_("{player} paused the race."))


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
    request.cool_down("resume", actor)
    if tiles := await request.services.in_play.tile_race(actor, race):
        return await organising.resume(request, actor, tiles)
    done = await request.services.in_play.resume(actor, race)
    return _answer(request, actor, done, N_("{player} resumed the race."))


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
    request.cool_down("endgame", actor)
    if tiles := await request.services.in_play.tile_race(actor, race):
        return organising.ask_to_end(request, actor, tiles)
    done = await request.services.in_play.end(actor, race)
    return _answer(request, actor, done, N_("{player} ended the race, with no result."))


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
    request.cool_down("unseat", actor)
    if tiles := await request.services.in_play.tile_race(actor, race):
        return await organising.unseat(request, actor, tiles, player)
    done = await request.services.in_play.unseat(actor, race, user_id)
    other = markup.name(player.id, markup.member_name(player), [(actor.user_id, actor.name)])
    return _answer(request, actor, done, N_("{player} took {other} out of {race}."), other=other)


def _answer(
    request: Request, actor: Actor, done: Change | Race, words: str, **values: str
) -> Answer:
    """`words` are for a race. A game's own board says what was done to it."""
    if request.elsewhere:
        with request.privately():
            return _("Done in {channel}.", channel=markup.channel(actor.channel_id))
    if isinstance(done, Change):
        return done
    player = markup.name(actor.user_id, actor.name)
    said = _(words, player=player, race=race_title(done), **values)
    return Card("\n".join([said, *reason_line(actor.reason)]))
