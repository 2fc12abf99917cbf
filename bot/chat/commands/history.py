"""Finished games and races: listing, replaying and checking them."""

import asyncio
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.chat import markup, permissions
from bot.chat.cards import duel, names
from bot.chat.cards import race as race_cards
from bot.chat.cards.card import AMBER, GREEN, Card, Upload, embed
from bot.chat.cards.history import everyone_in, history_line, result, tile_replay_card, title
from bot.chat.cards.pages import page_of
from bot.chat.cards.play import highlights_card
from bot.chat.cards.run import run_title
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.archive import game_record
from bot.host.denial import Denied
from bot.host.games.duels import is_duel
from bot.picture import draw_chances
from bot.text import refusals
from bot.text.language import N_, _, ngettext
from bot.text.review import review_lines
from engine.rollers import seed_hash
from storage.model.match import Match
from storage.model.race import Race
from storage.model.seats import Review
from storage.model.summary import Summary
from storage.model.tiles import TileRace

# An entry takes up to five lines on a phone.
_PAGE = 5
_OPEN_RACES_SHOWN = 10
_describe_game = app_commands.describe(
    game=N_("The game's number, if it is not this channel's last")
)


@app_commands.command(description=N_("List this server's recent games"))
@app_commands.describe(player=N_("Only the games and races of this member"))
@served(private=True)
async def history(request: Request, player: discord.User | None = None) -> Answer:
    return await _history(request, player.id if player else None, 1)


async def turn_page(request: Request, user_id: str, page: str) -> Answer:
    return InPlace(await _history(request, int(user_id) or None, int(page)))


async def _history(request: Request, user_id: int | None, page: int) -> Card:
    recent = await request.services.history.recent(request.actor, user_id)
    if await request.live.look_up(each for each in recent if isinstance(each, Summary)):
        recent = await request.services.history.recent(request.actor, user_id)
    seen = [
        await request.services.history.tile_state(each) if isinstance(each, TileRace) else each
        for each in filter(request.sees, recent)
    ]
    none = (
        N_("That member has finished no game that you can see.")
        if user_id
        else N_("No game has finished here yet.")
    )
    voidable = (each for each in recent if not isinstance(each, TileRace))
    hidden = [str(each.number) for each in voidable if not request.sees(each)]
    note = _("/replay and /verify take a game's number.")
    if hidden and request.actor.server_moderator:
        note += " " + _(
            "In channels hidden from you: {numbers}. Someone with Manage Server can void those.",
            numbers=", ".join(hidden),
        )
    if not seen:
        return Card(embed=embed(_("Recent games"), [_(none)], footer=note))
    line = partial(history_line, among=everyone_in(seen))
    return page_of(_("Recent games"), seen, page, ("history", user_id or 0), note, line, _PAGE)


@app_commands.command(description=N_("Watch a finished game again"))
@_describe_game
@served()
async def replay(request: Request, game: options.Number | None = None) -> Answer:
    return await _replay(request, number=game)


async def review_click(request: Request, game_id: str, page: str | None = None) -> Answer:
    """Only the buttons of a duel's review have a `page`."""
    match, seat = await request.services.history.review(request.actor, int(game_id))
    with request.privately():
        if not is_duel(match) or not match.game.rolls:
            lines = review_lines(match.seats[seat].review or Review())
            return Card(embed=embed(f"🔍 {names.game_title(match)}", lines), private=True)
        card = await _duel_review(request, match, seat, int(page or duel.OVERVIEW))
    return InPlace(card) if page else card


async def _duel_review(request: Request, match: Match, seat: int, page: int) -> Card:
    services = request.services
    review = await services.history.review_duel(match)
    for turn in review.mistakes_of(seat):
        if turn.number == page:
            board = await services.pictures.of_match(replace(match, game=turn.game))
            return duel.mistake_card(review, seat, turn, board)
    tokens = {player.id == seat: player.token for player in review.turns[0].game.players}
    steps = duel.steps_of(review, seat)
    graph = await asyncio.to_thread(draw_chances, steps, tokens[True], tokens[False])
    return duel.overview_card(review, seat, graph)


async def highlights_click(request: Request, game_id: str) -> Answer:
    match = await request.services.history.find(request.actor, request.sees, game_id=int(game_id))
    assert isinstance(match, Match)
    with request.privately():
        return highlights_card(match)


async def replay_click(request: Request, game_id: str) -> Answer:
    return await _replay(request, game_id=int(game_id))


async def race_replay_click(request: Request, number: str) -> Answer:
    """Answers privately, so that a crowd pressing the button does not flood the channel."""
    return await _replay(request, private=True, number=int(number))


async def _replay(request: Request, private: bool = False, **which: int | None) -> Card:
    match = await request.services.history.find(request.actor, request.sees, **which)
    request.cool_down("replay")
    film = await request.services.history.replay(match)
    here = match.place.channel_id == request.actor.channel_id
    secret = private or not (here or permissions.is_public(request.interaction.guild, match))
    with request.privately() if secret else nullcontext():
        if isinstance(match, TileRace):
            state = await request.services.history.tile_state(match)
            return replace(tile_replay_card(state, film), private=secret)
        if isinstance(match, Race):
            field = await request.services.runs.field(match)
            return replace(race_cards.replay_card(match, field, film), private=secret)
        upload = Upload("replay.gif", film, _("The game, played again move by move."))
        players = " ".join(names.with_token(match, seat) for seat in match.seated)
        outcome = names.void_note(match) or [result(match)]
        made = embed(f"🎞️ {names.game_title(match)}", [players, *outcome], image=upload)
    return Card(embed=made, upload=upload, private=secret)


@app_commands.command(description=N_("Check a finished game's dice, and get its record"))
@_describe_game
@served(private=True)
async def verify(request: Request, game: options.Number | None = None) -> Answer:
    still_open = await _open_races(request, game)
    try:
        match = await request.services.history.find(request.actor, request.sees, game)
    except Denied:
        if not still_open:
            raise
        lines = [_("A race's seed is secret until it is over. Note its hash, to check it then.")]
        return Card(embed=embed("🔒 " + _("Open races"), lines, still_open, inline=False))
    request.cool_down("verify")
    written, checked = await request.services.history.verify(match)
    upload = Upload(
        f"{'game' if isinstance(match, Match) else 'race'}-{match.number}.json", written
    )
    voided = [] if isinstance(match, TileRace) else names.void_note(match)
    if isinstance(checked, game_record.Unverified):
        fault = markup.plain(refusals.problem(checked.problem))
        made = embed(f"❌ {title(match)}", [*voided, fault], still_open, colour=AMBER, inline=False)
    else:
        lines = [
            *voided,
            _follows(checked),
            *(await _own_start_id(request, match) if isinstance(match, Race) else ()),
            _("Seed: {seed}", seed=f"`{match.seed}`"),
            _("Seed hash: {hash}", hash=f"`{checked.seed_hash}`"),
            _("Compare that with the hash shown before play. To check it yourself, run:"),
            f"`snakes verify {upload.name} --hash HASH`",
        ]
        made = embed(f"✅ {title(match)}", lines, still_open, colour=GREEN, inline=False)
    return Card(embed=made, upload=upload)


async def _open_races(request: Request, number: int | None) -> list[tuple[str, list[str]]]:
    """A field for each race, with what a runner needs to check their throws afterwards."""
    races = await request.services.runs.open_races(request.actor, number)
    fields = []
    for race in list(filter(request.sees, races))[:_OPEN_RACES_SHOWN]:
        hashed = _("Seed hash: {hash}", hash=f"`{seed_hash(race.seed)}`")
        lines = [hashed, *await _own_start_id(request, race)]
        lines.append(_("Once it is over: {command}", command=f"`/verify game:{race.number}`"))
        fields.append((f"🔒 {_('Still open: {race}', race=run_title(race))}", lines))
    return fields


async def _own_start_id(request: Request, race: Race) -> list[str]:
    start_id = await request.services.runs.start_id(request.actor, race)
    return [_("Your run's start id: {start}", start=f"`{start_id}`")] if start_id else []


def _follows(checked: game_record.Verified) -> str:
    if checked.tile_race:
        return _("Every team's rolls follow from the seed.")
    if checked.runs is not None:
        return _("Every run, and the order of the places, follows from the seed.")
    return ngettext(
        "The turn order and {count} roll follow from the seed.",
        "The turn order and all {count} rolls follow from the seed.",
        checked.rolls,
    )
