"""`/snakesmod gamenight`."""

import discord
from discord import app_commands

from bot.chat import permissions
from bot.chat.cards import names
from bot.chat.cards.night import scheduled_card
from bot.chat.cards.refusal import refusal_card
from bot.chat.commands import moderation
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.denial import Denied, Why
from bot.host.league.game_nights import MAX_NAME
from bot.host.league.night_times import MAX_TYPED, parse_day, parse_time
from bot.text.language import N_, _
from storage.model.settings import GameNight

Typed = app_commands.Range[str, 1, MAX_TYPED]


@moderation.snakesmod.command(
    description=N_("Hold a race with a final in this channel every week (Manage Server)")
)
@app_commands.describe(
    day=N_("The day of the week, such as friday, or off to stop it"),
    time=N_("When it starts in the server's time zone, such as 20:00 or 8pm"),
    ping=N_("A role to ping when it opens"),
    name=N_("What it is called"),
)
@served(private=True)
async def gamenight(
    request: Request,
    day: Typed,
    time: Typed | None = None,
    ping: discord.Role | None = None,
    name: app_commands.Range[str, 1, MAX_NAME] | None = None,
) -> Answer:
    actor, nights = request.actor, request.services.game_nights
    actor.require_manager()
    if (weekday := parse_day(day)) is None:
        await nights.schedule(actor, None)
        return _("Game night is off.")
    unpingable = _why_not_pinged(request, ping) if ping else None
    schedule = GameNight(
        weekday=weekday,
        minutes=parse_time(time or ""),
        channel_id=actor.channel_id,
        parent_id=actor.parent_id,
        ping_role=ping.id if ping and not unpingable else None,
        name=name,
    )
    settings = await nights.schedule(actor, schedule, _objection(request))
    if not (night := await nights.next(actor.guild_id)):  # Another manager has just stopped it.
        return _("Game night is off.")
    notes = [names.night_points(await nights.earns_points(actor.guild_id, night))]
    if unpingable:
        cause = refusal_card(Denied(unpingable)).content
        notes.insert(0, "⚠️ " + _("It is scheduled without a ping.") + f" {cause}")
    if not request.member.guild.me.guild_permissions.create_events:
        notes.append(_("With the Create Events permission, I would also make it a Discord event."))
    return scheduled_card(settings, night, notes)


def _objection(request: Request) -> Denied | None:
    if request.can_post is False:
        needed = request.missing or permissions.missing(discord.Permissions.none(), False)
        return Denied(Why.RACE_NEEDS_POSTS, permissions=", ".join(map(_, needed)))
    return None


def _why_not_pinged(request: Request, role: discord.Role) -> Why | None:
    if role.is_default():
        return Why.NIGHT_PINGS_EVERYONE
    if not role.mentionable:
        for why, granted in (
            (Why.MEMBER_CANNOT_PING, request.interaction.permissions),
            (Why.BOT_CANNOT_PING, request.interaction.app_permissions),
        ):
            if not (granted.mention_everyone or granted.administrator):
                return why
    return None
