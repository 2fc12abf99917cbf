"""Opening a game and filling its seats."""

from functools import partial
from typing import Literal

from discord import ButtonStyle, app_commands

from bot.chat import markup, permissions
from bot.chat.cards.card import Button, Card
from bot.chat.commands import options, play, threads
from bot.chat.commands.tiles import teams as tile_teams
from bot.chat.live.loop import Update
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.denial import Denied, Why
from bot.host.games import actions
from bot.host.games.change import Change
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.modes import Mode
from bot.text.language import N_, _, speaking
from engine.strategy import Level


@app_commands.command(description=N_("Open a game of Snakes and Ladders in this channel"))
@app_commands.describe(thread=N_("Open the game in a public thread of its own"))
@served()
@options.game_options
async def newgame(request: Request, *, game: GameChoices, thread: bool = False) -> Answer:
    return await _open(request, game, thread)


async def new_game_click(request: Request) -> Answer:
    return await _open(request, options.choices(), thread=False)


async def thread_click(request: Request, *arguments: str) -> Answer:
    return await _open(request, options.from_arguments(arguments), thread=True)


async def _open(request: Request, game: GameChoices, thread: bool) -> Answer:
    request.cool_down("newgame")
    lobbies, actor = request.services.lobbies, request.actor
    if thread:
        change = await lobbies.open(actor, game, threads.opener(request))
        # The mention also makes the host a member of the thread.
        update = Update(change, markup.user(actor.user_id), (actor.user_id,))
        return shown(request, update, N_("{player} opened a game in {thread}. Join it there!"))
    if threads.opener_if_possible(request):
        call = ("threadgame", *options.as_arguments(game))
        with request.privately():
            request.in_a_thread = Button(_("Open it in a thread"), call, ButtonStyle.primary, "🧵")
    change = await lobbies.open(actor, game)
    with speaking(request.settings.language):
        return shown(request, _lobby(request, change))


def shown(request: Request, update: Update, if_in_a_thread: str = "") -> Answer:
    """The answer that brings up a new lobby. If it is in a thread, the channel is told where."""
    actor, clicked = request.actor, request.interaction.message
    channel_id = update.change.match.place.channel_id
    # An answer to this click would show as a reply to a message that nobody else can see.
    from_private = clicked and clicked.flags.ephemeral
    if channel_id == actor.channel_id and not (from_private and request.can_post):
        return update
    request.live.add_above(update)
    place = markup.channel(channel_id)
    if from_private:
        with request.privately():
            return InPlace(Card(_("Your game is open in {channel}.", channel=place)))
    player = markup.name(actor.user_id, actor.name)
    return Card("🎲 " + _(if_in_a_thread, player=player, thread=place))


async def pick_mode(request: Request, mode: str) -> Answer:
    assert request.game_id
    return await request.services.lobbies.change(request.actor, request.game_id, mode=Mode(mode))


async def pick_board(request: Request, _menu: str, board: str) -> Answer:
    assert request.game_id
    return await request.services.lobbies.change(request.actor, request.game_id, board=board)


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


async def add_computer(request: Request, level: str = "normal") -> Answer:
    return await play.act(request, action=partial(actions.add_computer, level=Level(level)))


async def take_seat(request: Request) -> Answer:
    return await request.services.lobbies.join(request.actor, request.game_id)


@app_commands.command(description=N_("Take a seat in this channel's lobby"))
@app_commands.describe(team=N_("In a tile race, the team to join or found"))
@app_commands.autocomplete(team=tile_teams.named_teams)
@served()
async def join(request: Request, team: tile_teams.TeamName | None = None) -> Answer:
    request.cool_down("join")
    if race := await request.services.in_play.tile_race(request.actor):
        return await tile_teams.join(request, race, team)
    if team:
        raise Denied(Why.NO_TILE_RACE)
    return await take_seat(request)


@app_commands.command(description=N_("Give up your seat"))
@served()
async def leave(request: Request) -> Answer:
    request.cool_down("leave")
    if race := await request.services.in_play.tile_race_to_play(request.actor):
        return await tile_teams.leave(request, race)
    return await request.services.in_play.leave(request.actor)


@app_commands.command(description=N_("Seat a computer player in the lobby"))
@app_commands.describe(level=N_("How well it picks in a game with choice or pool"))
@served()
async def addbot(request: Request, level: Literal["easy", "normal", "hard"] = "normal") -> Answer:
    return await play.command(request, "addbot", partial(actions.add_computer, level=Level(level)))
