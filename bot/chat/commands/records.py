"""`/leaderboard` and `/stats`."""

from typing import Literal

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.records import Listing, leaderboard_card, stats_card
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.text.language import N_, _
from storage.model.records import Period, Ranking


@app_commands.command(description=N_("This server's best players"))
@app_commands.describe(
    by=N_("Wins, win rate (5 games or more), longest streak, or fastest win"),
    period=N_("This week, month or season, or all time"),
    season=N_("An earlier season, by its number"),
    page=N_("The page to open"),
)
@served()
async def leaderboard(
    visit: Visit,
    by: Literal["wins", "rate", "streak", "fastest"] = "wins",
    period: Literal["week", "month", "season", "all"] = "season",
    season: options.Number | None = None,
    page: options.Number = 1,
) -> None:
    with visit.cooldown("leaderboard"):
        current = await visit.host.store.servers.season(visit.guild_id)
        if season and season > current:
            raise Denied(Why.NO_SUCH_SEASON, season=current)
        listing = Listing(
            Ranking(by), Period.SEASON if season else Period(period), season or current
        )
        await visit.reply.send(await _page(visit, listing, page))


async def turn_page(visit: Visit, by: str, period: str, season: str, page: str) -> None:
    card = await _page(visit, Listing(Ranking(by), Period(period), int(season)), int(page))
    message = visit.interaction.message
    asked = message and message.interaction_metadata
    # The page carries its reader's rank, so anyone else gets a private copy of their own.
    if message and (message.flags.ephemeral or (asked and asked.user.id == visit.member.id)):
        await visit.reply.update(card)
    else:
        await visit.reply.send(card, private=True)


async def _page(visit: Visit, listing: Listing, number: int) -> Card:
    period = listing.period.key(visit.host.now(), listing.season)
    records = visit.host.store.records
    page = await records.page(visit.guild_id, period, listing.by, number, visit.member.id)
    return leaderboard_card(listing, page, visit.member.id)


@app_commands.command(description=N_("A player's record on this server"))
@app_commands.describe(player=N_("Whose record, if not yours"))
@served()
async def stats(visit: Visit, player: discord.User | None = None) -> None:
    reader = visit.member.id
    user_id = player.id if player else reader
    found = await visit.host.store.records.stats(visit.guild_id, user_id, reader)
    if found is None:
        words = _("{player} has finished no ranked game here yet.", player=markup.user(user_id))
        await visit.tell(words)
        return
    with visit.cooldown("stats"):
        await visit.reply.send(stats_card(found, reader))
