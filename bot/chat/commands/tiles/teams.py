"""What members do in a tile race, by the commands that it shares with games, or by its buttons."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.tiles import event
from bot.chat.cards.tiles import teams as cards
from bot.chat.commands.options import MAX_CHOICES, suggested
from bot.chat.requests.request import Answer, InPlace, Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.tiles import teams
from bot.host.tiles.tile_races import Action, TileRaces
from bot.text.language import _, speaking
from storage.model.tiles import Team, TileRace, TileState

Choice = app_commands.Choice[str]
TeamName = app_commands.Range[str, None, teams.MAX_NAME]


async def named_teams(interaction: discord.Interaction[Any], typed: str) -> list[Choice]:
    return await _suggest(interaction, typed, alone_too=False)


async def all_teams(interaction: discord.Interaction[Any], typed: str) -> list[Choice]:
    return await _suggest(interaction, typed, alone_too=True)


async def _suggest(
    interaction: discord.Interaction[Any], typed: str, alone_too: bool
) -> list[Choice]:
    found: list[Team] = await suggested(
        interaction.extras[TileRaces].teams_in(interaction.channel_id)
    )
    names = {
        f"{teams.handle(team)} {team.player_name or ''}".strip(): teams.handle(team)
        for team in found
        if team.name or alone_too
    }
    wanted = typed.strip().casefold()
    matching = [Choice(name=name, value=names[name]) for name in names if wanted in name.casefold()]
    return matching[:MAX_CHOICES]


async def join(request: Request, race: TileRace, team: str | None) -> Answer:
    actor = request.actor
    state = await request.services.tiles.act(actor, race.id, partial(teams.join, team=team))
    joined, player = state.team_of(actor.user_id), markup.name(actor.user_id, actor.name)
    assert joined
    if joined.name:
        words = _("{player} joined **{team}**.", player=player, team=cards.team_name(joined))
    else:
        words = _("{player} is playing alone.", player=player)
    return Card(f"👥 {words}", buttons=cards.team_buttons(state.race, joined))


async def leave(request: Request, race: TileRace) -> Answer:
    actor = request.actor
    await request.services.tiles.act(actor, race.id, teams.leave)
    return Card(_("{player} left the tile race.", player=markup.name(actor.user_id, actor.name)))


async def roll(request: Request, race: TileRace) -> Answer:
    return await _move(request, race.id, teams.roll)


async def roll_click(request: Request, race_id: str, team: str, step: str) -> Answer:
    return await _move(request, int(race_id), partial(teams.roll, button=(int(team), int(step))))


async def first_roll_click(request: Request, race_id: str) -> Answer:
    return await _move(request, int(race_id), teams.first_roll)


async def reroll_click(request: Request, race_id: str, team: str, step: str) -> Answer:
    return await _move(request, int(race_id), partial(teams.reroll, button=(int(team), int(step))))


async def _move(request: Request, race_id: int, action: Action) -> Answer:
    state = await request.services.tiles.act(request.actor, race_id, action)
    with speaking(request.settings.language):
        card = await move_card(request, state)
    clicked = request.interaction.message
    if not (clicked and clicked.flags.ephemeral):
        return card
    # An answer to this click would show as a reply to a message that nobody else can see.
    request.give_up_place()
    try:
        await request.live.post(state.race.place, card, f"roll:{request.interaction.id}")
    except TROUBLE:
        return card
    return InPlace(Card(_("Done. The board shows your move.")))


async def move_card(request: Request, state: TileState) -> Card:
    """For the roll or the move that this request has just made."""
    services = request.services
    entry = next(each for each in state.new_entries if each.interaction_id)
    shown = cards.with_tokens(state, state.teams[entry.team])
    picture = await services.pictures.of_tiles(state, shown)
    return cards.move_card(state, entry, picture, services.time.calendar())


async def status(request: Request, race_id: int | str) -> Answer:
    services, actor = request.services, request.actor
    state = await services.tiles.read(actor.guild_id, int(race_id), actor.user_id)
    team = state.team_of(actor.user_id)
    picture = await services.pictures.of_tiles(state, cards.with_tokens(state, team))
    with request.privately():
        return cards.status_card(state, team, picture, services.time.calendar())


async def list_click(request: Request, race_id: str, which: str, page: str | None = None) -> Answer:
    """The panel's buttons have no `page`, and open the list as a private message."""
    tiles, actor, number = request.services.tiles, request.actor, int(page or 1)
    state = await tiles.read(actor.guild_id, int(race_id), actor.user_id)
    with request.privately():
        if which == "teams":
            card = event.rosters_card(state, await tiles.roster(state.race), number)
        elif which == "tasks":
            card = event.tasks_card(state, number)
        else:
            card = event.standings_card(state, state.team_of(actor.user_id), number)
    return InPlace(card) if page else card
