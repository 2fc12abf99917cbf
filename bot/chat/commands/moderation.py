"""`/snakesmod`. Admins can make it visible to anyone, so each command checks permissions itself."""

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.cards.confirmation import confirmation, reason_on
from bot.chat.cards.history import result, title
from bot.chat.cards.pages import page_of
from bot.chat.cards.race import runner
from bot.chat.cards.tiles import teams as tile_cards
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.text.language import N_, _
from engine import Phase
from engine.events import PauseCause
from storage.model.match import Place
from storage.model.race import Race
from storage.model.summary import Summary

_STATES = {
    Phase.WAITING: N_("in the lobby"),
    Phase.PLAYING: N_("playing"),
    Phase.PAUSED: N_("paused"),
    PauseCause.SLEEP: N_("asleep"),
}
_describe_member = app_commands.describe(member=N_("The member"), reason=options.REASON)

snakesmod = app_commands.Group(
    name="snakesmod",
    description=N_("Moderate Snakes and Ladders"),
    default_permissions=discord.Permissions(manage_messages=True),
)


@snakesmod.command(description=N_("List this server's live games"))
@served(private=True)
async def games(request: Request) -> Answer:
    return await _games(request, 1)


async def turn_games_page(request: Request, page: str) -> Answer:
    return InPlace(await _games(request, int(page)))


async def _games(request: Request, page: int) -> Card:
    live = await request.services.moderation.live_games(request.actor)
    if await request.live.look_up(live):
        live = await request.services.moderation.live_games(request.actor)
    races = await request.services.moderation.live_races(request.actor)
    races, live = list(filter(request.sees, races)), list(filter(request.sees, live))
    among = {*(race.host for race in races), *names.people(*live)}
    lines = [*(_race_line(race, among) for race in races), *(_line(each, among) for each in live)]
    tiles = filter(request.sees, await request.services.tiles.live_on(request.actor.guild_id))
    lines += [
        f"{tile_cards.title(each)} · {markup.channel(each.place.channel_id)}" for each in tiles
    ]
    return page_of(_("Live games"), lines or [_("No games are on just now.")], page, ("games",))


def _race_line(race: Race, among: markup.People) -> str:
    name, place = title(race), race.place
    state = _(_STATES[Phase.PLAYING if race.paused_at is None else Phase.PAUSED])
    if not race.kind.has_channel:
        return f"{name} · {state}"
    return _live_line(
        name, place, race.card_id, state, runner(race.host, among) if race.kind.has_host else None
    )


def _line(match: Summary, among: markup.People) -> str:
    state = _(_STATES.get(match.pause_cause or Phase(match.phase), _STATES[Phase.PAUSED]))
    host = names.who(match, match.seats.host, among)
    return _live_line(title(match), match.place, match.live_id, state, host)


def _live_line(
    name: str, place: Place, message_id: int | None, state: str, host: str | None
) -> str:
    if message_id:
        name = f"[{name}]({markup.link(place.guild_id, place.channel_id, message_id)})"
    line = f"{name} · {markup.channel(place.channel_id)} · {state}"
    return f"{line} · 👑 {host}" if host else line


@snakesmod.command(description=N_("Stop a member from playing on this server"))
@_describe_member
@app_commands.describe(days=N_("For how many days, if not until it is lifted"))
@served(private=True)
async def ban(
    request: Request,
    member: discord.User,
    reason: options.Reason | None = None,
    days: app_commands.Range[int, 1, 3650] | None = None,
) -> Answer:
    actor, player = request.actor_in(None, reason), markup.user(member.id)
    until = await request.services.moderation.ban(actor, member.id, days, is_bot=member.bot)
    words = _("{player} can no longer play on this server.", player=player)
    return f"{words} {names.ban_end(until)}"


@snakesmod.command(description=N_("List the members who are banned from playing"))
@served(private=True)
async def bans(request: Request) -> Answer:
    return await _bans(request, 1)


async def turn_bans_page(request: Request, page: str) -> Answer:
    return InPlace(await _bans(request, int(page)))


async def _bans(request: Request, page: int) -> Card:
    lines = [
        f"{markup.name(ban.user_id, ban.name)} `{ban.user_id}` · {names.ban_end(ban.until)}"
        for ban in await request.services.moderation.bans(request.actor)
    ]
    return page_of(_("Bans"), lines or [_("Nobody is banned from playing.")], page, ("bans",))


@snakesmod.command(description=N_("Let a banned member play again"))
@_describe_member
@served(private=True)
async def unban(
    request: Request, member: discord.User, reason: options.Reason | None = None
) -> Answer:
    await request.services.moderation.unban(request.actor_in(None, reason), member.id)
    return _("{player} can play on this server again.", player=markup.user(member.id))


@snakesmod.command(description=N_("Take one finished game or race out of all records"))
@app_commands.describe(game=N_("Its number, from /history"), reason=options.REASON)
@served(private=True)
async def void(
    request: Request, game: options.Number, reason: options.Reason | None = None
) -> Answer:
    played = await request.services.moderation.to_void(request.actor, request.sees, game)
    question = _(
        "Take {game} out of every total, streak and record? This cannot be undone.",
        game=f"**{title(played)}** ({result(played)})",
    )
    return confirmation(question, ("void", game), reason)


async def void_confirmed(request: Request, number: str) -> Answer:
    actor = request.actor_in(None, reason_on(request.interaction.message))
    await request.services.moderation.void(actor, request.sees, int(number))
    return InPlace(Card(_("Number {number} is voided, and no longer counts.", number=number)))


@snakesmod.command(description=N_("Remove one member's results (Manage Server)"))
@_describe_member
@served(private=True)
async def reset(
    request: Request, member: discord.User, reason: options.Reason | None = None
) -> Answer:
    request.actor.require_manager()
    question = _(
        "Remove all of {player}'s results on this server, in every season? This cannot be undone.",
        player=markup.name(member.id, markup.member_name(member)),
    )
    warning = _(
        "It takes them out of any open race. If you run in that race too, it stops counting and "
        "you earn no points from it."
    )
    return confirmation(f"{question} {warning}", ("reset", member.id), reason)


async def reset_confirmed(request: Request, user_id: str) -> Answer:
    actor = request.actor_in(None, reason_on(request.interaction.message))
    await request.services.moderation.reset(actor, int(user_id))
    return InPlace(Card(_("{player}'s results are removed.", player=markup.user(int(user_id)))))


@snakesmod.command(description=N_("Start a new season on the leaderboard (Manage Server)"))
@app_commands.describe(reason=options.REASON)
@served(private=True)
async def season(request: Request, reason: options.Reason | None = None) -> Answer:
    current = await request.services.moderation.season_to_end(request.actor)
    question = _(
        "End season {season} and start the next? It stays readable with `/leaderboard season`.",
        season=current,
    )
    return confirmation(question, ("season", current), reason)


async def season_confirmed(request: Request, ending: str) -> Answer:
    actor = request.actor_in(None, reason_on(request.interaction.message))
    await request.services.moderation.end_season(actor, int(ending))
    return InPlace(Card(_("Season {season} has begun.", season=int(ending) + 1)))
