"""Keeps the slash commands that are registered with Discord up to date.

They are registered either globally or on the one server in `DEV_GUILD_ID`, never both, because
members would then see each command twice.
"""

import asyncio
import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.chat.gateway.client import Client, Placement
from bot.chat.gateway.failures import Retries
from bot.chat.sending.trouble import explain, in_time
from bot.host.runtime.process_notes import Processes

log = logging.getLogger(__name__)

_DEADLINE = 60
_LONGEST_WAIT = 300


class CommandSync:
    """Syncs in the background and retries failures.

    Meanwhile the commands that Discord already has keep working.
    """

    def __init__(
        self,
        client: Client,
        tree: app_commands.CommandTree[Any],
        placement: Placement,
        processes: Processes,
    ) -> None:
        self._client = client
        self._tree = tree
        self._processes = processes
        self._dev_guild_id = placement.dev_guild_id
        self._must_publish = 0 in (placement.shard_ids or (0,))
        self._to_check: set[int] = set()
        self._to_clear: set[int] = set()
        self._invited = asyncio.Event()
        self._worker: asyncio.Task[None] | None = None

    def start(self) -> None:
        if not self._worker or self._worker.done():
            self._worker = self._client.until_closed(self._work())

    def server_seen(self, guild_id: int) -> None:
        """Called when the bot joins a server, or a server becomes available.

        If it is `DEV_GUILD_ID`, a failed sync is retried at once, since Discord refuses commands
        for a server that the bot is not in. Any other server may have been `DEV_GUILD_ID` earlier,
        so it is checked for commands left from then.
        """
        if guild_id == self._dev_guild_id:
            self._invited.set()
        else:
            self._to_check.add(guild_id)
            self.start()

    def server_command_used(self, guild_id: int) -> None:
        """Called when someone uses a command that is registered on their server alone.

        Outside `DEV_GUILD_ID` that is a leftover to remove, even if the database has no record of
        it.
        """
        if guild_id != self._dev_guild_id:
            self._to_clear.add(guild_id)
            self.start()

    async def _work(self) -> None:
        retries = Retries(_LONGEST_WAIT)
        while True:
            self._invited.clear()
            try:
                return await self._catch_up()
            except Exception as error:
                barred = self._dev_guild_id and isinstance(error, discord.Forbidden)
                hint = " Is the bot on the server in DEV_GUILD_ID?" if barred else ""
                retries.report(error, f"Could not sync the commands: {explain(error)}.{hint}")
            with suppress(TimeoutError):
                async with asyncio.timeout(5 + retries.next_wait()):
                    await self._invited.wait()

    async def _catch_up(self) -> None:
        """Register the commands before removing old copies, so that a failure never leaves a server
        with none."""
        if self._must_publish:
            await self._publish()
            if self._dev_guild_id:
                await self._clear_global()
            self._must_publish = False
        while self._to_check or self._to_clear:
            for guild_id in list(self._to_check):
                if await self._processes.synced_commands(self._scope(guild_id)):
                    self._to_clear.add(guild_id)
                self._to_check.remove(guild_id)
            for guild_id in list(self._to_clear):
                await self._clear_server(guild_id)
                self._to_clear.remove(guild_id)

    async def _publish(self) -> None:
        tree, scope = self._tree, self._scope(self._dev_guild_id)
        guild = discord.Object(self._dev_guild_id) if self._dev_guild_id else None
        if guild:
            tree.copy_global_to(guild=guild)
        assert tree.translator is not None
        payload = [
            await c.get_translated_payload(tree, tree.translator) for c in tree.get_commands()
        ]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        known = await self._processes.synced_commands(scope) == digest
        # Check Discord's list too: another program with the same token may have replaced them.
        if not known or await self._names_in(guild) != {each["name"] for each in payload}:
            await in_time(tree.sync(guild=guild), _DEADLINE)
            await self._processes.note_commands(scope, digest)
            log.info("Synced %s commands", len(payload))

    async def _clear_global(self) -> None:
        if await self._names_in(None) & {each.name for each in self._tree.get_commands()}:
            assert self._client.application_id is not None
            clear = self._client.http.bulk_upsert_global_commands(self._client.application_id, [])
            await in_time(clear, _DEADLINE)
            log.warning("Removed the commands from all other servers, as DEV_GUILD_ID is set")

    async def _clear_server(self, guild_id: int) -> None:
        # A server that has removed the bot has lost its commands too.
        with suppress(discord.Forbidden, discord.NotFound):
            # The tree has no commands for this server, so syncing sends an empty list.
            await in_time(self._tree.sync(guild=discord.Object(guild_id)), _DEADLINE)
            log.info("Removed the commands that DEV_GUILD_ID left on server %s", guild_id)
        if await self._processes.synced_commands(scope := self._scope(guild_id)):
            await self._processes.note_commands(scope, "")

    async def _names_in(self, guild: discord.Object | None) -> set[str]:
        return {each.name for each in await in_time(self._tree.fetch_commands(guild=guild))}

    def _scope(self, guild_id: int | None) -> str:
        return f"{self._client.application_id}:{guild_id or 'global'}"
