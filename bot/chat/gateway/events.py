"""Passes each event from Discord's gateway to the part of the bot that handles it."""

import logging
from typing import Any

import discord

from bot.chat import permissions
from bot.chat.commands import buttons
from bot.chat.gateway.availability import Availability
from bot.chat.gateway.tree import Tree
from bot.chat.requests.dispatcher import Dispatcher
from bot.host.services import Services

log = logging.getLogger(__name__)


def listen(
    client: discord.Client,
    tree: Tree,
    dispatcher: Dispatcher,
    availability: Availability,
    services: Services,
) -> None:
    @client.event
    async def setup_hook() -> None:
        assert client.application_id is not None
        log.info("Invite the bot with %s", permissions.invite_link(client.application_id))
        availability.start()
        await tree.publish()

    @client.event
    async def on_interaction(interaction: discord.Interaction[Any]) -> None:
        form = interaction.type is discord.InteractionType.modal_submit
        if form or interaction.type is discord.InteractionType.component:
            await dispatcher.serve(interaction, buttons.route, private=form)

    @client.event
    async def on_guild_channel_delete(channel: discord.abc.GuildChannel) -> None:
        await services.in_play.channel_deleted(channel.guild.id, channel.id)

    @client.event
    async def on_raw_thread_delete(thread: discord.RawThreadDeleteEvent) -> None:
        await services.in_play.channel_deleted(thread.guild_id, thread.thread_id)

    @client.event
    async def on_guild_role_update(before: discord.Role, after: discord.Role) -> None:
        if after.guild.me and after in after.guild.me.roles:
            await permissions_changed(after.guild, before.permissions, after.permissions)

    @client.event
    async def on_member_update(before: discord.Member, after: discord.Member) -> None:
        if after == after.guild.me:
            await permissions_changed(
                after.guild, before.guild_permissions, after.guild_permissions
            )

    async def permissions_changed(
        guild: discord.Guild, before: discord.Permissions, after: discord.Permissions
    ) -> None:
        needed = permissions.FOR_GAME_NIGHT
        if permissions.lacking(before, needed) and not permissions.lacking(after, needed):
            await services.game_nights.renew_event(guild.id)

    async def guild_back(guild: discord.Guild) -> None:
        tree.syncing.server_seen(guild.id)
        await availability.guild_back(guild)

    for event, listener in {
        "on_shard_ready": availability.shard_up,
        "on_shard_resumed": availability.shard_up,
        "on_shard_disconnect": availability.shard_down,
        "on_guild_available": guild_back,
        "on_guild_join": guild_back,
        "on_guild_unavailable": availability.guild_away,
        "on_guild_remove": availability.guild_removed,
    }.items():
        setattr(client, event, listener)
