"""Challenging a member or the bot: by command, by context menu, or from a menu of members."""

from functools import partial
from typing import Any, Literal

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card, MemberMenu
from bot.chat.cards.lobby import challenge_words
from bot.chat.commands import lobby, threads
from bot.chat.live.loop import Update
from bot.chat.requests.dispatcher import Dispatcher, served
from bot.chat.requests.request import Answer, Request
from bot.host.denial import Denied, Why
from bot.host.games.challenges import Rival, Terms
from bot.host.servers.modes import Mode
from bot.text.language import N_, _, speaking
from engine.strategy import Level

_VIEW = discord.Permissions(view_channel=True).value


@app_commands.command(description=N_("Challenge a friend to a duel"))
@app_commands.describe(
    player=N_("Whom to challenge; pick this bot to play a computer"),
    mode=N_("How to play it"),
    level=N_("How well the computer plays, if you challenge this bot"),
    pace=N_("A slow duel has its own thread, a day to accept and a day for each move"),
)
@app_commands.choices(mode=[app_commands.Choice(name=each, value=each) for each in map(str, Mode)])
@served()
async def challenge(
    request: Request,
    player: discord.User,
    mode: str | None = None,
    level: Literal["easy", "normal", "hard"] | None = None,
    pace: Literal["live", "slow"] = "live",
) -> Answer:
    return await _challenge(
        request,
        player.id,
        Mode(mode) if mode else None,
        Level(level) if level else None,
        slow=pace == "slow",
    )


@app_commands.context_menu(name=N_("Challenge to a game"))
async def from_their_menu(interaction: discord.Interaction[Any], player: discord.User) -> None:
    await interaction.extras[Dispatcher].serve(interaction, partial(_challenge, user_id=player.id))


async def ask_whom(request: Request) -> Answer:
    with request.privately():
        menu = MemberMenu(("challenge",), _("Whom to challenge"))
        return Card(_("Pick your rival, and I will ping them."), menus=(menu,), private=True)


async def member_picked(request: Request, user_id: str) -> Answer:
    return await _challenge(request, int(user_id))


async def _challenge(
    request: Request,
    user_id: int,
    mode: Mode | None = None,
    level: Level | None = None,
    slow: bool = False,
) -> Answer:
    request.cool_down("challenge")
    actor, rival = request.actor, _rival(request, user_id, level)
    open_thread = threads.opener(request) if slow else threads.opener_if_possible(request)
    change = await request.services.challenges.open(actor, rival, Terms(mode, slow, open_thread))
    in_thread = change.match.place.channel_id != actor.channel_id
    # The ping makes the challenger a member of the new thread too.
    pings = (actor.user_id,) if in_thread else ()
    with speaking(request.settings.language):
        if isinstance(rival, Level):
            update = Update(change, markup.user(actor.user_id) if pings else None, pings)
        else:
            update = Update(change, challenge_words(change.match), (user_id, *pings))
        return lobby.shown(request, update, N_("{player} opened a challenge in {thread}."))


def _rival(request: Request, user_id: int, level: Level | None) -> Rival | Level:
    """Discord sends the chosen member along, with their permissions in this channel.

    Someone who has left the server comes as a user only.
    """
    if (me := request.interaction.client.user) and user_id == me.id:
        return level or Level.NORMAL
    if level:
        raise Denied(Why.LEVEL_OF_A_PERSON)
    resolved: Any = dict(request.interaction.data or {}).get("resolved", {})
    user, member = (resolved.get(kind, {}).get(str(user_id)) for kind in ("users", "members"))
    # The field is optional in Discord's description of a member.
    granted = discord.Permissions(int((member or {}).get("permissions", _VIEW)))
    return Rival(user_id, bool(user and user.get("bot")), bool(member) and granted.view_channel)
