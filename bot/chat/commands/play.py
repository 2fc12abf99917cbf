"""Starting a game, rolling, and showing the board again."""

from dataclasses import replace
from functools import partial

from discord import app_commands

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.board import board_card, trail
from bot.chat.cards.card import Card
from bot.chat.cards.play import PING, PRIVATE, roll_buttons
from bot.chat.commands import races
from bot.chat.commands.tiles import organising, teams
from bot.chat.live.loop import Update
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.games import actions
from bot.host.games.change import Change
from bot.host.games.live_games import Action
from bot.host.in_play import NotOnOffer
from bot.host.next_steps import NextSteps
from bot.host.races.runs import Progress
from bot.text import position, refusals
from bot.text.language import N_, _
from engine import Reason, Refusal
from storage.model.race import Race


async def act(request: Request, *, action: Action) -> Answer:
    return await request.services.games.act(request.actor, action, request.game_id)


async def command(request: Request, name: str, action: Action) -> Answer:
    request.cool_down(name)
    return await request.services.games.act(request.actor, action)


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
    if race := await request.services.in_play.tile_race(request.actor):
        return await organising.start(request, race)
    return await command(request, "start", actions.start)


@app_commands.command(description=N_("Roll the dice"))
@app_commands.describe(
    double=N_("Spend a Double on this roll"),
    keep=N_("Where there are throws to pick from, the total of the one to take"),
)
@served()
async def roll(
    request: Request, double: bool = False, keep: app_commands.Range[int, 1, 100] | None = None
) -> Answer:
    if race := await request.services.in_play.tile_race_to_play(request.actor):
        return await teams.roll(request, race)
    try:
        played = await request.services.in_play.roll(request.actor, double, keep)
    except Refusal as refusal:
        if refusal.reason not in (Reason.KEEP_ONE, Reason.NOT_ON_OFFER):
            raise
        match = await request.services.games.live_here(request.actor)
        with request.privately():
            words = refusals.refusal(refusal, NextSteps(), str)
            return Card(words, buttons=roll_buttons(match, PRIVATE), private=True)
    if isinstance(played, NotOnOffer):
        with request.privately():
            words = refusals.refusal(Refusal(Reason.NOT_ON_OFFER), NextSteps(), str)
        return replace(await races.run_answer(request, played.progress), content=words)
    return played if isinstance(played, Change) else await races.run_answer(request, played)


@app_commands.command(description=N_("Show the live board again"))
@served()
async def status(request: Request) -> Answer:
    if race := await request.services.in_play.tile_race_to_play(request.actor):
        return await teams.status(request, race.id)
    match = await request.services.in_play.to_show(request.actor)
    if isinstance(match, Race):
        return await races.standing(request, match)
    if isinstance(match, Progress):
        return await races.run_answer(request, match)
    seat = match.seats.seat_of(request.member.id)
    if seat is not None and seat in match.seated:
        request.cool_down("status")
        ahead = (
            position.outlook(match.game, seat, partial(names.who, match)) if match.started else []
        )
        return Update(Change(match, match), markup.fit(ahead, markup.CONTENT_LIMIT) or None)
    request.live.check(match)
    picture = await request.services.pictures.of_match(match, trail(match))
    match = request.services.time.as_shown(match)
    with request.privately():
        card = board_card(Change(match, match), picture)
    return replace(card, buttons=(), menus=(), private=True)
