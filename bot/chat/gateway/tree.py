"""The slash commands as Discord knows them: translated, and handed to the sync."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Where

from bot.chat import commands
from bot.chat.gateway.client import Client, Placement
from bot.chat.gateway.sync import CommandSync
from bot.chat.requests.dispatcher import Dispatcher
from bot.chat.requests.request import Answer, Request
from bot.host.servers.boards import Boards
from bot.host.services import Services
from bot.host.tiles.tile_races import TileRaces
from bot.text.language import _, catalogue

log = logging.getLogger(__name__)

_LANGUAGES = {"es-ES": "es", "es-419": "es", "pt-BR": "pt_BR", "fr": "fr", "de": "de", "hi": "hi"}
_DESCRIPTIONS = (Where.command_description, Where.group_description, Where.parameter_description)


class _Descriptions(app_commands.Translator):
    """Translates descriptions, and the entries of context menus, which are never typed.

    Names stay English, so that `/help` and the docs are right in every language.
    """

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        is_entry = isinstance(context.data, app_commands.ContextMenu)
        if not (is_entry or context.location in _DESCRIPTIONS) or locale.value not in _LANGUAGES:
            return None
        return catalogue(_LANGUAGES[locale.value]).gettext(string.message)


class Tree(app_commands.CommandTree[Any]):
    def __init__(
        self,
        client: Client,
        placement: Placement,
        dispatcher: Dispatcher,
        services: Services,
    ) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.syncing = CommandSync(client, self, placement, services.processes)
        self._dispatcher = dispatcher
        self._extras = {Dispatcher: dispatcher, Boards: services.boards, TileRaces: services.tiles}
        for command in commands.ALL:
            self.add_command(command)
        for entry in commands.ON_A_MEMBER:
            self.add_command(entry)

    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        """Commands are plain functions, so what they need travels with the interaction."""
        interaction.extras |= self._extras
        # The data has a `guild_id` only if the command is registered on that one server.
        if guild_id := dict(interaction.data or {}).get("guild_id"):
            self.syncing.server_command_used(int(str(guild_id)))
        return True

    async def publish(self) -> None:
        await self.set_translator(_Descriptions())
        self.syncing.start()

    async def on_error(
        self, interaction: discord.Interaction[Any], error: app_commands.AppCommandError, /
    ) -> None:
        """Handlers catch their own errors, so this runs only for a command that never reached its
        handler, such as one whose options have changed."""
        log.warning("Could not run a command: %s", error)

        async def outdated(_request: Request) -> Answer:
            return _("That command has changed. Restart Discord and try again.")

        if interaction.type is not discord.InteractionType.autocomplete:
            await self._dispatcher.serve(interaction, outdated, private=True)
