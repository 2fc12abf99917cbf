"""`/snakesmod`. Admins can show it to anyone, so every command checks for itself."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands

from bot.chat import markup, permissions
from bot.chat.cards import names
from bot.chat.cards.card import Card, embed
from bot.chat.cards.confirmation import confirmation, reason_on
from bot.chat.channel import UNKNOWN_CHANNEL
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.reply import TROUBLE
from bot.chat.visit import Visit
from bot.host import actions
from bot.host.denial import Denied, Why
from bot.text.language import N_, _
from engine import Phase
from engine.events import PauseCause
from storage.model.match import Match

_MOST_LOOK_UPS = 5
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
async def games(visit: Visit) -> None:
    visit.require_moderator()
    live = await visit.host.store.games.live(visit.guild_id)
    lines = [_line(match) for match in live if permissions.can_see(visit.interaction, match)]
    listing = embed(_("Live games"), lines or [_("No games are on just now.")])
    await visit.reply.send(Card(embed=listing), private=True)
    await _end_homeless(visit, live)


def _line(match: Match) -> str:
    game, title = match.game, names.game_title(match)
    if match.messages.live_id:
        link = markup.link(match.place.guild_id, match.place.channel_id, match.messages.live_id)
        title = f"[{title}]({link})"
    state = _(_STATES.get(game.pause_cause or game.phase, _STATES[Phase.PAUSED]))
    host = names.who(match, match.seats.host)
    return f"{title} · {markup.channel(match.place.channel_id)} · {state} · 👑 {host}"


async def _end_homeless(visit: Visit, live: list[Match]) -> None:
    """A moderator's pause has no alarm to notice a channel deleted while the bot was off."""
    paused = [match for match in live if match.game.pause_cause is PauseCause.MODERATOR]
    unknown = [
        match for match in paused if visit.client.get_channel(match.place.channel_id) is None
    ]
    for match in unknown[:_MOST_LOOK_UPS]:
        try:
            await visit.client.fetch_channel(match.place.channel_id)
        except TROUBLE as trouble:
            if getattr(trouble, "code", None) == UNKNOWN_CHANNEL:
                await visit.client.channels.deleted(match.place.guild_id, match.place.channel_id)


@snakesmod.command(description=N_("Stop a member from playing on this server"))
@_describe_member
@served(private=True)
async def ban(visit: Visit, member: discord.User, reason: options.Reason | None = None) -> None:
    visit.require_server_moderator()
    actor, player = visit.actor_in(None, reason), markup.user(member.id)
    await visit.host.store.servers.ban(visit.guild_id, member.id)
    visit.client.moderation_log.write(
        actor, N_("{actor} banned {player} from playing."), player=player
    )
    await visit.tell(_("{player} can no longer play on this server.", player=player))
    for match in await visit.host.store.games.live(visit.guild_id):
        if match.is_seated(member.id):
            there = replace(
                actor, channel_id=match.place.channel_id, interaction_id=None, can_post=None
            )
            with suppress(Denied):
                action = partial(actions.unseat, user_id=member.id)
                change = await visit.host.matches.act(there, action, match.id)
                await visit.client.delivery.show(change)


@snakesmod.command(description=N_("Let a banned member play again"))
@_describe_member
@served(private=True)
async def unban(visit: Visit, member: discord.User, reason: options.Reason | None = None) -> None:
    visit.require_server_moderator()
    if not await visit.host.store.servers.unban(visit.guild_id, member.id):
        raise Denied(Why.NOT_BANNED)
    actor, player = visit.actor_in(None, reason), markup.user(member.id)
    visit.client.moderation_log.write(actor, N_("{actor} let {player} play again."), player=player)
    await visit.tell(_("{player} can play on this server again.", player=player))


@snakesmod.command(description=N_("Remove one member's results (Manage Server)"))
@_describe_member
@served(private=True)
async def reset(visit: Visit, member: discord.User, reason: options.Reason | None = None) -> None:
    visit.require_manager()
    question = _(
        "Remove all of {player}'s results on this server, in every season? This cannot be undone.",
        player=markup.user(member.id),
    )
    await visit.reply.send(confirmation(question, ("reset", member.id), reason), private=True)


async def reset_confirmed(visit: Visit, user_id: str) -> None:
    visit.require_manager()
    await visit.host.store.erasure.remove_results(visit.guild_id, int(user_id))
    actor = visit.actor_in(None, reason_on(visit.interaction.message))
    player = markup.user(int(user_id))
    visit.client.moderation_log.write(
        actor, N_("{actor} removed {player}'s results."), player=player
    )
    await visit.reply.update(Card(_("{player}'s results are removed.", player=player)))


@snakesmod.command(description=N_("Start a new season on the leaderboard (Manage Server)"))
@app_commands.describe(reason=options.REASON)
@served(private=True)
async def season(visit: Visit, reason: options.Reason | None = None) -> None:
    visit.require_manager()
    current = await visit.host.store.servers.season(visit.guild_id)
    question = _(
        "End season {season} and start the next? It stays readable with `/leaderboard season`.",
        season=current,
    )
    await visit.reply.send(confirmation(question, ("season", current), reason), private=True)


async def season_confirmed(visit: Visit, ending: str) -> None:
    visit.require_manager()
    if not await visit.host.store.servers.end_season(visit.guild_id, int(ending)):
        raise Denied(Why.OLD_BUTTON)
    actor, new = visit.actor_in(None, reason_on(visit.interaction.message)), int(ending) + 1
    visit.client.moderation_log.write(actor, N_("{actor} started season {season}."), season=new)
    await visit.reply.update(Card(_("Season {season} has begun.", season=new)))
