"""`/race` and `/daily`, and a runner's buttons."""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.chat import permissions
from bot.chat.cards.card import Card
from bot.chat.cards.race import race_card, standings_card
from bot.chat.cards.run import ended_card, review_card, run_card
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request, Written
from bot.host.denial import Denied, Why
from bot.host.races.races import MOST_MINUTES, USUAL_MINUTES
from bot.host.races.runs import Progress
from bot.text.language import N_, _
from engine.run import game_after, last_move
from storage.model.race import Race


@app_commands.command(description=N_("Open a race that everyone plays at once"))
@app_commands.describe(
    minutes=N_("How long it stays open (3 minutes if left out)"),
    board=options.BOARD,
    dice=options.DICE,
    finish=options.FINISH,
    final=N_("The best six finishers then play one game for the title"),
)
@app_commands.autocomplete(board=options.any_board)
@served()
async def race(
    request: Request,
    minutes: app_commands.Range[int, 1, MOST_MINUTES] = USUAL_MINUTES,
    board: options.BoardName | None = None,
    dice: options.DiceName | None = None,
    finish: options.FinishName | None = None,
    final: bool = False,
) -> Answer:
    request.cool_down("race")
    if request.can_post is False:
        with request.privately():
            needed = request.missing or permissions.missing(discord.Permissions.none(), False)
            raise Denied(Why.RACE_NEEDS_POSTS, permissions=", ".join(_(name) for name in needed))
    choices = options.choices(board, dice=dice, finish=finish)
    opened = await request.services.races.open(request.actor, choices, minutes, final)
    return Written(partial(request.live.races.open, opened))


@app_commands.command(description=N_("Play this server's race of the day, on a new board"))
@served(private=True)
async def daily(request: Request) -> Answer:
    return await play_daily(request)


async def play_daily(request: Request) -> Answer:
    return await play(request, str((await request.services.races.daily(request.actor)).id))


async def play(request: Request, race_id: str) -> Answer:
    message = request.interaction.message
    if message and not message.flags.ephemeral:
        await request.live.races.clicked(int(race_id), message.id)
    progress = await request.services.runs.play(request.actor, int(race_id))
    return await run_answer(request, progress)


async def pick(request: Request, race_id: str, turn: str, keep: str) -> Answer:
    runs = request.services.runs
    progress = await runs.pick(request.actor, int(race_id), int(turn), int(keep))
    return InPlace(await run_answer(request, progress))


async def own_result(request: Request, race_id: str) -> Answer:
    return await run_answer(
        request, await request.services.runs.result(request.actor, int(race_id))
    )


async def own_review(request: Request, race_id: str) -> Answer:
    progress = await request.services.runs.result(request.actor, int(race_id))
    if not progress.placing:  # As when a backup has put the run back under way.
        return await run_answer(request, progress)
    game = game_after(progress.lobby, progress.run.turns)
    picture = await request.services.pictures.of_run(
        progress.race.place.guild_id, game, request.member.id
    )
    with request.privately():
        return review_card(progress, game, picture)


async def own_standings(request: Request, race_id: str) -> Answer:
    progress = await request.services.runs.result(request.actor, int(race_id))
    field = await request.services.runs.field(progress.race)
    with request.privately():
        return standings_card(progress.race, field, progress.placing)


async def standing(request: Request, race: Race) -> Answer:
    """A private copy of the race's public card, which may have scrolled out of sight."""
    services = request.services
    lobby, field = (await services.races.course(race)).lobby, await services.runs.field(race)
    with request.privately():
        return replace(race_card(race, lobby, field, services.races.countdown(race)), private=True)


async def share(request: Request, race_id: str) -> Answer:
    """Have the run's result posted in the channel, as soon as its rate limit allows.

    It is a post of its own, because an answer to the click would show as a reply to the runner's
    private message, which nobody else can see.
    """
    progress = await request.services.shares.prepare(request.actor, int(race_id))
    # All the work comes before the save, so that "busy" means that nothing was shared.
    card = await run_answer(request, progress)
    await request.services.shares.share(request.actor, progress)
    return InPlace(card)


async def run_answer(request: Request, progress: Progress) -> Card:
    race, lobby, run, placing, *_rest = progress
    if placing:
        day = race.scheduled_day if progress.points else None
        week = await request.services.league.week_place(request.actor, day) if day else None
        with request.privately():
            return ended_card(progress, week)
    game = game_after(lobby, run.turns, run.throws)
    move, services = last_move(lobby, run.turns), request.services
    # The move's trail is left out: it would double the cost of a picture that a crowd asks for on
    # every click.
    picture = await services.pictures.of_run(race.place.guild_id, game, request.member.id)
    with request.privately():
        return run_card(progress, game, move, picture, services.races.countdown(race))
