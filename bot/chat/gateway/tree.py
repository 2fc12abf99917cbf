"""The slash commands as Discord knows them: translated, and synced when they change."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Where

from bot.chat import commands
from bot.chat.gateway.client import Placement
from bot.chat.requests.dispatcher import Dispatcher
from bot.chat.requests.request import Answer, Request
from bot.chat.trouble import TROUBLE, explain, in_time
from bot.host.boards import Boards
from bot.host.processes import Processes
from bot.text.language import _, catalogue

log = logging.getLogger(__name__)

_LANGUAGES = {"es-ES": "es", "es-419": "es", "pt-BR": "pt_BR", "fr": "fr", "de": "de", "hi": "hi"}
_SYNC_DEADLINE = 60
_DESCRIPTIONS = (Where.command_description, Where.group_description, Where.parameter_description)


class _Descriptions(app_commands.Translator):
    """Names stay English, so that help and docs hold in every language."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if context.location not in _DESCRIPTIONS or locale.value not in _LANGUAGES:
            return None
        return catalogue(_LANGUAGES[locale.value]).gettext(string.message)


class Tree(app_commands.CommandTree[Any]):
    def __init__(
        self,
        client: discord.Client,
        placement: Placement,
        dispatcher: Dispatcher,
        boards: Boards,
        processes: Processes,
    ) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._placement = placement
        self._dispatcher = dispatcher
        self._boards = boards
        self._processes = processes
        for command in commands.ALL:
            self.add_command(command)

    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        """Commands are plain functions, so what they need travels with the interaction."""
        interaction.extras |= {Dispatcher: self._dispatcher, Boards: self._boards}
        return True

    async def publish(self) -> None:
        """A failure is no reason to stop: the commands that Discord already has still work."""
        if 0 not in (self._placement.shard_ids or (0,)):
            return
        translator, dev_guild_id = _Descriptions(), self._placement.dev_guild_id
        await self.set_translator(translator)
        guild = discord.Object(dev_guild_id) if dev_guild_id else None
        if guild:
            self.copy_global_to(guild=guild)
        payload = [await each.get_translated_payload(self, translator) for each in commands.ALL]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        scope = f"{self.client.application_id}:{dev_guild_id or 'global'}"
        try:
            known = await self._processes.synced_commands(scope) == digest
            if not known or not await self._are_there(guild):
                await in_time(self.sync(guild=guild), _SYNC_DEADLINE)
                await self._processes.note_commands(scope, digest)
                log.info("Synced %s commands", len(payload))
        except TROUBLE as trouble:
            hint = " Is the bot on the server in DEV_GUILD_ID?" if guild else ""
            log.error("Could not sync the commands: %s.%s", explain(trouble), hint)

    async def _are_there(self, guild: discord.Object | None) -> bool:
        """Another program with the same token may have replaced them."""
        try:
            theirs = await in_time(self.fetch_commands(guild=guild))
        except TROUBLE:
            return False
        return {c.name for c in theirs} == {c.name for c in self.get_commands(guild=guild)}

    async def on_error(
        self, interaction: discord.Interaction[Any], error: app_commands.AppCommandError, /
    ) -> None:
        """Handlers catch their own errors, so this is a command that never reached one."""
        log.warning("Could not run a command: %s", error)

        async def outdated(_request: Request) -> Answer:
            return _("That command has changed. Restart Discord and try again.")

        if interaction.type is not discord.InteractionType.autocomplete:
            await self._dispatcher.serve(interaction, outdated, private=True)
