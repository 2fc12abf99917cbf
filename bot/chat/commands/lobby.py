"""Opening a game and filling its seats."""

from functools import partial
from typing import Literal

from discord import app_commands

from bot.chat import markup, permissions
from bot.chat.cards.card import Card
from bot.chat.commands import options, play, threads
from bot.chat.live.loop import Update
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.games import actions
from bot.host.games.change import Change
from bot.host.servers.game_choices import GameChoices
from bot.text.language import N_, _
from engine.strategy import Level


@app_commands.command(description=N_("Open a game of Snakes and Ladders in this channel"))
@app_commands.describe(thread=N_("Open the game in a public thread of its own"))
@served()
@options.game_options
async def newgame(request: Request, *, game: GameChoices, thread: bool = False) -> Answer:
    request.cool_down("newgame")
    lobbies, actor = request.services.lobbies, request.actor
    if not thread:
        return _lobby(request, await lobbies.open(actor, game))
    change = await lobbies.open(actor, game, threads.opener(request))
    # The mention also makes the host a member of the thread.
    request.live.add_above(Update(change, markup.user(actor.user_id), (actor.user_id,)))
    player, place = (
        markup.name(actor.user_id, actor.name),
        markup.channel(change.match.place.channel_id),
    )
    return Card(
        "🎲 " + _("{player} opened a game in {thread}. Join it there!", player=player, thread=place)
    )


async def new_game_click(request: Request) -> Answer:
    request.cool_down("newgame")
    return _lobby(request, await request.services.lobbies.open(request.actor, options.choices()))


async def rematch(request: Request, game_id: str) -> Answer:
    request.cool_down("rematch")
    change, pings = await request.services.lobbies.rematch(request.actor, int(game_id))
    if change.before.seated:
        with request.privately():
            return _("You have joined the rematch.")
    return _lobby(request, change, pings)


def _lobby(request: Request, change: Change, pings: tuple[int, ...] = ()) -> Update:
    lines = [_("{players}, a rematch?", players=" ".join(map(markup.user, pings)))] if pings else []
    if request.bot_is_absent:
        lines.append(
            _(
                "This server has my commands but not me, so this game has no timer. A server "
                "manager can add the bot itself: {link}",
                link=f"<{permissions.invite_link(request.interaction.application_id)}>",
            )
        )
    elif request.missing:
        # On the lobby itself, because a follow-up could need the very permission that is missing.
        lines.append(
            _(
                "I am missing these permissions here, so this game has no timer: {permissions}. "
                "Commands and buttons still work.",
                permissions=", ".join(_(name) for name in request.missing),
            )
        )
    return Update(change, "\n".join(lines) or None, pings)


async def take_seat(request: Request) -> Answer:
    return await request.services.lobbies.join(request.actor, request.game_id)


@app_commands.command(description=N_("Take a seat in this channel's lobby"))
@served()
async def join(request: Request) -> Answer:
    request.cool_down("join")
    return await take_seat(request)


@app_commands.command(description=N_("Give up your seat"))
@served()
async def leave(request: Request) -> Answer:
    request.cool_down("leave")
    return await request.services.in_play.leave(request.actor)


@app_commands.command(description=N_("Seat a computer player in the lobby"))
@app_commands.describe(level=N_("How well it picks in a game with choice or pool"))
@served()
async def addbot(request: Request, level: Literal["easy", "normal", "hard"] = "normal") -> Answer:
    return await play.command(request, "addbot", partial(actions.add_computer, level=Level(level)))
