"""What Discord's permissions mean here, for members and for the bot."""

from collections.abc import Iterable

import discord

from bot.text.language import N_
from storage.model.match import Match, Place
from storage.model.race import NO_CHANNEL, Race
from storage.model.settings import ServerSettings
from storage.model.summary import Summary
from storage.model.tiles import TileRace

_NAMES = {
    "create_public_threads": N_("Create Public Threads"),
    "create_events": N_("Create Events"),
    "manage_roles": N_("Manage Roles"),
    "manage_threads": N_("Manage Threads"),
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "embed_links": N_("Embed Links"),
    "attach_files": N_("Attach Files"),
}
_TO_POST = ("view_channel", "send_messages", "embed_links", "attach_files")
_IN_A_THREAD = ("view_channel", "send_messages_in_threads", "embed_links", "attach_files")
FOR_GAME_NIGHT = ("create_events",)
# Manage Roles is left out: it is a strong permission, and only the champion's role needs it.
NEEDED = {*_TO_POST, *_IN_A_THREAD, *FOR_GAME_NIGHT, "create_public_threads"}
MEMBER_FOR_A_THREAD = ("create_public_threads", "send_messages_in_threads")
BOT_FOR_A_THREAD = ("create_public_threads", *_IN_A_THREAD)


def invite_link(application_id: int) -> str:
    needed = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application_id, permissions=needed)


def grant_link(application_id: int, guild: discord.Guild, *more: str) -> str:
    """Adds the bot to this server again, with what it needs and `more`.

    That replaces the permissions of the bot's own role, so those that it has are asked for too.
    """
    wanted = discord.Permissions(**dict.fromkeys((*NEEDED, *more), True))
    for role in guild.me.roles if guild.me else ():
        if role.managed:
            wanted |= role.permissions
    return discord.utils.oauth_url(
        application_id, permissions=wanted, guild=guild, disable_guild_select=True
    )


def lacking(granted: discord.Permissions, needed: Iterable[str]) -> list[str]:
    """The needed permissions that are not granted, by their English names in Discord."""
    return [
        _NAMES[name] for name in needed if not (granted.administrator or getattr(granted, name))
    ]


def missing(granted: discord.Permissions, in_thread: bool) -> list[str]:
    return lacking(granted, _IN_A_THREAD if in_thread else _TO_POST)


def lacking_to_post(
    guild: discord.Guild, channel_id: int, parent_id: int | None, *, pictures: bool
) -> list[str]:
    """The permissions that the bot lacks for posting in a channel or thread.

    An archived thread is not cached, so it needs its `parent_id`. A channel that is deleted or
    hidden is reported as lacking View Channel.
    """
    thread = guild.get_thread(channel_id)
    parent_id = thread.parent_id if thread else parent_id
    home = guild.get_channel(parent_id or channel_id)
    if home is None or guild.me is None:
        return [_NAMES["view_channel"]]
    if parent_id:
        # A channel's own method takes Embed Links and Attach Files away with Send Messages, which
        # counts for nothing in a thread.
        granted, needed = discord.abc.GuildChannel.permissions_for(home, guild.me), _IN_A_THREAD
    else:
        granted, needed = home.permissions_for(guild.me), _TO_POST
    return lacking(granted, needed[: None if pictures else 2])


def manages(granted: discord.Permissions) -> bool:
    return granted.manage_guild or granted.administrator


def moderates(
    member: discord.Member, granted: discord.Permissions, settings: ServerSettings
) -> bool:
    if granted.manage_messages or manages(granted):
        return True
    role = settings.moderator_role
    # `member.roles` works only if the server is cached, and it is not if the server installed the
    # commands without the bot. So the private `_roles` is read.
    return role is not None and role in (member.guild.id, *member._roles)


def is_public(guild: discord.Guild | None, match: Match | Race | TileRace) -> bool:
    if match.place.channel_id == NO_CHANNEL:
        return True
    home = guild and guild.get_channel(match.place.parent_id or match.place.channel_id)
    if (
        not guild
        or not home
        or (match.place.parent_id and not _is_public_thread(guild, match.place))
    ):
        return False
    return home.permissions_for(guild.default_role).view_channel


def _is_public_thread(guild: discord.Guild, place: Place) -> bool:
    """An archived thread is not cached, so for one of those the stored flag decides."""
    thread = guild.get_thread(place.channel_id)
    return not thread.is_private() if thread else place.private is False


def can_see(
    interaction: discord.Interaction[discord.Client], match: Match | Summary | Race | TileRace
) -> bool:
    """Whether the member may know of this game. Where the cache cannot tell, they may not."""
    member, guild = interaction.user, interaction.guild
    here = match.place.channel_id in (interaction.channel_id, NO_CHANNEL)
    if here or interaction.permissions.administrator:
        return True
    home = guild and guild.get_channel(match.place.parent_id or match.place.channel_id)
    if not guild or not home or not isinstance(member, discord.Member):
        return False
    granted = home.permissions_for(member)
    if match.place.parent_id is None or isinstance(home, discord.ForumChannel):
        return granted.view_channel
    # Discord does not tell the bot who is in a private thread, so only the game's players and
    # members with Manage Threads are taken to see it.
    public = _is_public_thread(guild, match.place)
    played = isinstance(match, Match | Summary) and match.seats.seat_of(member.id) is not None
    insider = granted.manage_threads or played
    return granted.view_channel and (public or insider)
