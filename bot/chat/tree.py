"""The slash commands as Discord knows them: translated, and synced when they change."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Where

from bot.chat.reply import TROUBLE, explain
from bot.chat.visit import Visit
from bot.text.language import _, catalogue
from storage.notes import Notes

log = logging.getLogger(__name__)

_LANGUAGES = {"es-ES": "es", "es-419": "es", "pt-BR": "pt_BR", "fr": "fr", "de": "de", "hi": "hi"}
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
    def __init__(self, client: discord.Client) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )

    async def publish(self, notes: Notes, dev_guild_id: int | None) -> None:
        """A failure is no reason to stop: the commands that Discord already has still work."""
        translator = _Descriptions()
        await self.set_translator(translator)
        guild = discord.Object(dev_guild_id) if dev_guild_id else None
        if guild:
            self.copy_global_to(guild=guild)
        commands = self.get_commands(guild=guild)
        payload = [await command.get_translated_payload(self, translator) for command in commands]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        note = f"commands:{self.client.application_id}:{dev_guild_id or 'global'}"
        try:
            if await notes.get(note) != digest or not await self._are_there(guild):
                await self.sync(guild=guild)
                await notes.put(note, digest)
                log.info("Synced %s commands", len(commands))
        except TROUBLE as trouble:
            hint = " Is the bot on the server in DEV_GUILD_ID?" if guild else ""
            log.error("Could not sync the commands: %s.%s", explain(trouble), hint)

    async def _are_there(self, guild: discord.Object | None) -> bool:
        """Another program with the same token may have replaced them."""
        try:
            theirs = await self.fetch_commands(guild=guild)
        except TROUBLE:
            return False
        return {c.name for c in theirs} == {c.name for c in self.get_commands(guild=guild)}

    async def on_error(
        self, interaction: discord.Interaction[Any], error: app_commands.AppCommandError, /
    ) -> None:
        """Handlers catch their own errors, so this is a command that never reached one."""
        log.warning("Could not run a command: %s", error)

        async def outdated(visit: Visit) -> None:
            await visit.tell(_("That command has changed. Restart Discord and try again."))

        if interaction.type is not discord.InteractionType.autocomplete:
            await interaction.client.reception.serve(interaction, outdated, private=True)
