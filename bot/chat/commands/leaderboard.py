"""`/leaderboard` and `/stats`."""

import asyncio
from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.leaderboard import RANKINGS, champions_card, leaderboard_card, picked_period
from bot.chat.cards.spreadsheet import spreadsheet_card
from bot.chat.cards.stats import dice_card, stats_card
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.denial import Denied, Why
from bot.text.language import N_, _
from storage.model.league import Period, Ranking

# There are two streaks, so neither is offered as plain "streak". The values stay as they are,
# because menus that are already posted carry them.
_CHOICES = {Ranking.DAILY: "daily streak", Ranking.STREAK: "wins in a row"}


@app_commands.command(description=N_("This server's best players"))
@app_commands.describe(
    by=N_("What to rank by, such as points, skill or wins"),
    period=N_("This or last week or month, this season, or all time"),
    season=N_("An earlier season, by its number"),
    page=N_("The page to open"),
)
@app_commands.choices(
    by=[app_commands.Choice(name=_CHOICES.get(by, by.value), value=by.value) for by in RANKINGS]
)
@served()
async def leaderboard(
    request: Request,
    by: str = "points",
    period: Literal["week", "last week", "month", "last month", "season", "all"] | None = None,
    season: options.Number | None = None,
    page: options.Number = 1,
) -> Answer:
    request.cool_down("leaderboard")
    return await _page(request, by, "season" if season else period, season, page)


async def turn_page(request: Request, by: str, period: str, season: str, page: str) -> Answer:
    message = request.interaction.message
    asked = message and message.interaction_metadata
    # The page shows the rank of the member who asked for it. Only they can turn it in place; anyone
    # else gets a private copy with their own rank.
    if message and (message.flags.ephemeral or (asked and asked.user.id == request.member.id)):
        return InPlace(await _page(request, by, period, int(season), int(page)))
    with request.privately():
        return replace(await _page(request, by, period, int(season), int(page)), private=True)


async def pick_ranking(request: Request, period: str, season: str, by: str) -> Answer:
    return await turn_page(request, by, period, season, "1")


async def pick_period(request: Request, by: str, season: str, period: str) -> Answer:
    return await turn_page(request, by, *picked_period(period, season), "1")


async def past_champions(request: Request, page: str | None = None) -> Answer:
    """The leaderboard's button has no `page`, and opens the list as a private message."""
    champions = await request.services.league.past_champions(request.actor.guild_id)
    with request.privately():
        card = champions_card(champions, int(page or 1))
    return InPlace(card) if page else card


async def send_csv(request: Request, by: str, period: str, season: str) -> Answer:
    request.cool_down("csv")
    league = request.services.league
    export = await league.export(request.actor, Ranking(by), Period(period), int(season))
    with request.privately():
        return await asyncio.to_thread(spreadsheet_card, export, request.interaction.locale.value)


async def _page(
    request: Request, by: str, period: str | None, season: int | None, page: int
) -> Card:
    actor, league = request.actor, request.services.league
    chosen = Period(period) if period else None
    listing, found = await league.leaderboard(actor, Ranking(by), chosen, season, page)
    places = await league.places(actor, listing.by)
    reader = markup.name(actor.user_id, actor.name, found.names.items())
    return leaderboard_card(listing, found, reader, places, manager=actor.manager)


@app_commands.command(description=N_("A player's record on this server"))
@app_commands.describe(player=N_("Whose record, if not yours"))
@served()
async def stats(request: Request, player: discord.User | None = None) -> Answer:
    user_id = (player or request.member).id
    found = await request.services.league.stats(request.actor, user_id)
    if found is None:
        with request.privately():
            return _("{player} has finished no ranked game here yet.", player=markup.user(user_id))
    request.cool_down("stats")
    both = [(m.id, markup.member_name(m)) for m in (player or request.member, request.member)]
    whose, reader = (markup.name(*each, both) for each in both)
    return stats_card(found, user_id, whose, reader if user_id != request.member.id else None)


async def dice_click(request: Request, user_id: str, sides: str | None = None) -> Answer:
    """`sides` comes from the menu on the private message that this button opens."""
    found = await request.services.league.stats(request.actor, int(user_id))
    if not found or not found.faces:
        raise Denied(Why.OLD_BUTTON)
    with request.privately():
        card = dice_card(found, int(user_id), int(sides) if sides else None)
    return InPlace(card) if sides else card
