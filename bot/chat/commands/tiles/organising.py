"""`/tilerace`, and what a moderator's other commands do to a tile race."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import discord
from discord import app_commands

from bot.boardfile.tasks import require_small_sheet
from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.confirmation import confirmation, reason_on
from bot.chat.cards.headline import reason_line
from bot.chat.cards.tiles import event, proofs
from bot.chat.cards.tiles import teams as cards
from bot.chat.commands import obstacles, options
from bot.chat.commands.tiles import teams
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.tiles import organising
from bot.host.tiles.draft import JUDGING_DAYS, waiting
from bot.host.tiles.starters import STARTERS, starter_tasks
from bot.text.language import N_, _, speaking
from engine.board import MAX_SIZE
from engine.tiles import MAX_TASK
from storage.model.log_entry import Act
from storage.model.tiles import MOST_IN_A_TEAM, Approval, Stage, Terms, TileRace

Days = app_commands.Range[int, 1, organising.MOST_DAYS]
Rerolls = app_commands.Range[int, 0, organising.MOST_REROLLS]
Hours = app_commands.Range[int, 0, organising.LONGEST_WAIT]
Square = app_commands.Range[int, 1, MAX_SIZE]
ApprovalName = Literal["moderator", "auto", "honour"]

_describe_terms = app_commands.describe(
    days=N_("How many days it lasts from its start (14 at first)"),
    approval=N_("Who approves proofs: a moderator, the clock after 12 hours, or nobody (honour)"),
    rerolls=N_("How many rerolls each team has"),
    wait=N_("The fewest hours between a team's rolls"),
)

tilerace = app_commands.Group(
    name="tilerace",
    description=N_("Run a team event with a task on each square"),
    default_permissions=discord.Permissions(manage_messages=True),
)


@tilerace.command(description=N_("Open a tile race in this channel"))
@_describe_terms
@app_commands.describe(
    name=N_("What it is called"),
    file=N_("A CSV table with the columns square and task, or a list of tasks, one a line"),
    starter=N_("A ready list of tasks, in place of a file"),
    team_size=N_("The most members in a team"),
    sign_up=N_("Whether members may join by themselves"),
    proof_channel=N_("Where proofs are posted, if not here"),
)
@app_commands.choices(starter=[app_commands.Choice(name=each, value=each) for each in STARTERS])
@served(private=True)
async def create(
    request: Request,
    name: app_commands.Range[str, 1, organising.MAX_RACE_NAME],
    file: discord.Attachment | None = None,
    starter: str | None = None,
    days: Days | None = None,
    approval: ApprovalName | None = None,
    rerolls: Rerolls | None = None,
    wait: Hours | None = None,
    team_size: app_commands.Range[int, 1, MOST_IN_A_TEAM] | None = None,
    sign_up: bool | None = None,
    proof_channel: options.Channel | None = None,
) -> Answer:
    services, actor = request.services, request.actor
    await services.tiles.require_may_open(actor, name)
    if bool(file) == bool(starter):
        raise Denied(Why.TILES_NEED_TASKS)
    proofs_in = request.actor_in(proof_channel).channel_id
    for channel_id in {actor.channel_id, proofs_in}:
        if lacking := await obstacles.lacking_in(request, channel_id, pictures=True):
            raise Denied(
                Why.TILES_NEED_POSTS, channel=markup.channel(channel_id), permissions=lacking
            )
    if file:
        require_small_sheet(file.size)
        try:
            source = await request.ask_discord(file.read())
        except TROUBLE:
            return _("I could not download that file. Attach it again.")
    else:
        source = starter_tasks(starter or "", request.settings.language)
    chosen = _terms(days, approval, rerolls, wait) | options.given(
        team_size=team_size, sign_up=sign_up, proof_channel=proof_channel and proofs_in
    )
    state, reading = await services.tiles.open(actor, name, source, Terms(**chosen))
    return event.preview_card(state, reading, await services.pictures.of_tiles(state, []))


@tilerace.command(description=N_("Put a member in a team"))
@app_commands.describe(
    member=N_("Whom to place"), team=N_("The team, which is founded if it is new")
)
@app_commands.autocomplete(team=teams.all_teams)
@served()
async def place(request: Request, member: discord.Member, team: teams.TeamName) -> Answer:
    tiles, actor, name = request.services.tiles, request.actor, markup.member_name(member)
    race = await tiles.require_here(actor)
    if member.bot:
        raise Denied(Why.RIVAL_CANNOT_PLAY)
    action = partial(organising.place, user_id=member.id, name=name, team=team)
    state = await tiles.moderate(
        actor, race.id, action, Act.PLACED_IN_TEAM, (member.id, name), team=team
    )
    placed = state.teams[state.members[member.id].team]
    words = N_("{player} put {other} in **{team}**.")
    return _said(actor, words, other=markup.name(member.id, name), team=cards.team_name(placed))


@tilerace.command(description=N_("Move a team to a square, to put a mistake right"))
@app_commands.describe(
    team=N_("The team to move"), square=N_("Where to put it"), reason=options.REASON
)
@app_commands.autocomplete(team=teams.all_teams)
@served()
async def move(
    request: Request, team: teams.TeamName, square: Square, reason: options.Reason
) -> Answer:
    tiles, actor = request.services.tiles, request.actor_in(None, reason)
    race, action = (
        await tiles.require_here(actor),
        partial(organising.move, team=team, square=square),
    )
    state = await tiles.moderate(actor, race.id, action, Act.TEAM_MOVED, team=team, square=square)
    return await teams.move_card(request, state)


@tilerace.command(description=N_("Change a square's task, or the race's terms"))
@_describe_terms
@app_commands.describe(square=N_("The square whose task is to change"), task=N_("Its new task"))
@served()
async def edit(
    request: Request,
    square: Square | None = None,
    task: app_commands.Range[str, 1, MAX_TASK] | None = None,
    days: Days | None = None,
    approval: ApprovalName | None = None,
    rerolls: Rerolls | None = None,
    wait: Hours | None = None,
) -> Answer:
    tiles, actor, terms = (
        request.services.tiles,
        request.actor,
        _terms(days, approval, rerolls, wait),
    )
    race, task = await tiles.require_here(actor), (task or "").replace("\0", "").strip()
    action = partial(organising.edit, terms=terms, square=square, task=task)
    state = await tiles.moderate(actor, race.id, action, Act.TILES_EDITED)
    lines = [_("{player} edited the race.", player=markup.name(actor.user_id, actor.name))]
    lines += [cards.task_line(square, task)] if square else []
    lines += [*event.terms_lines(state.race.terms), cards.stage_line(state.race)] if terms else []
    return event.news_card(state, *lines)


@tilerace.command(description=N_("List the proofs that wait for a verdict"))
@served(private=True)
async def queue(request: Request) -> Answer:
    race = await request.services.tiles.judged_here(request.actor)
    return await _queue(request, race.id, 1)


async def turn_queue_page(request: Request, race_id: str, page: str) -> Answer:
    return InPlace(await _queue(request, int(race_id), int(page)))


async def _queue(request: Request, race_id: int, page: int) -> Card:
    tiles = request.services.tiles
    request.actor.require_moderator()
    state = await tiles.read(request.actor.guild_id, race_id)
    return proofs.queue_card(state, await tiles.proofs_of(state.race, waiting(state)), page)


@tilerace.command(description=N_("Get every roll, proof and verdict as a CSV file"))
@served(private=True)
async def export(request: Request) -> Answer:
    request.cool_down("csv")
    state, entries = await request.services.tiles.export(request.actor)
    return await asyncio.to_thread(
        event.export_card, state, entries, request.interaction.locale.value
    )


async def start(request: Request, race: TileRace) -> Answer:
    if race.paused_at is not None:
        return await resume(request, request.actor, race)
    moderate = request.services.tiles.moderate
    return event.started_card(
        await moderate(request.actor, race.id, organising.start, Act.TILES_STARTED)
    )


async def pause(request: Request, actor: Actor, race: TileRace) -> Answer:
    await request.services.tiles.moderate(actor, race.id, organising.pause, Act.RACE_PAUSED)
    return await _told(request, race, _said(actor, N_("{player} paused the race.")))


async def resume(request: Request, actor: Actor, race: TileRace) -> Answer:
    await request.services.tiles.moderate(actor, race.id, organising.resume, Act.RACE_RESUMED)
    return await _told(request, race, _said(actor, N_("{player} resumed the race.")))


async def unseat(request: Request, actor: Actor, race: TileRace, player: discord.User) -> Answer:
    action, target = partial(organising.unseat, user_id=player.id), (player.id, None)
    await request.services.tiles.moderate(actor, race.id, action, Act.RUNNER_OUT, target)
    other, name = markup.name(player.id, markup.member_name(player)), markup.plain(race.name)
    return _said(actor, N_("{player} took {other} out of {race}."), other=other, race=name)


def ask_to_end(request: Request, actor: Actor, race: TileRace) -> Answer:
    actor.require_moderator()
    question = {
        Stage.SIGN_UP: N_("Call off {race}? This cannot be undone."),
        Stage.RUNNING: N_(
            "End {race} now? Teams are placed as they stand. Proofs that wait can be judged for "
            "{days} more days."
        ),
    }.get(race.stage, N_("Approve every proof that still waits, and post the result of {race}?"))
    with request.privately():
        words = _(question, race=markup.plain(race.name), days=JUDGING_DAYS)
        return replace(
            confirmation(words, ("tileend", race.id, race.stage), actor.reason), private=True
        )


async def end_confirmed(request: Request, race_id: str, stage: str) -> Answer:
    actor = request.actor_in(None, reason_on(request.interaction.message))
    action = partial(organising.end, stage=Stage(stage))
    state = await request.services.tiles.moderate(actor, int(race_id), action, Act.RACE_ENDED)
    request.give_up_place()
    with speaking(request.settings.language), suppress(*TROUBLE):
        card = _said(actor, N_("{player} ended the race."))
        await request.live.post(state.race.place, card, str(request.interaction.id))
    return InPlace(Card(cards.stage_line(state.race)))


def _terms(
    days: int | None, approval: str | None, rerolls: int | None, wait: int | None
) -> dict[str, Any]:
    return options.given(
        days=days, approval=approval and Approval(approval), rerolls=rerolls, wait=wait
    )


def _said(actor: Actor, words: str, **values: str) -> Card:
    said = _(words, player=markup.name(actor.user_id, actor.name), **values)
    return Card("\n".join([said, *reason_line(actor.reason)]))


async def _told(request: Request, race: TileRace, card: Card) -> Answer:
    """The race has no board that would show what was done from another channel."""
    if not request.elsewhere:
        return card
    request.give_up_place()
    with suppress(*TROUBLE):
        await request.live.post(race.place, card, str(request.interaction.id))
    with request.privately():
        return _("Done in {channel}.", channel=markup.channel(race.place.channel_id))
