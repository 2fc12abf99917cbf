"""The least that a bot can do: answer each click with a constant embed and a 60 kB file."""

import io
import os

import discord

from bot.chat.gateway.connection import point_at

PICTURE = os.urandom(60_000)
EMBED = discord.Embed(description="Floor").set_image(url="attachment://board.png")


class Floor(discord.AutoShardedClient):
    async def on_interaction(self, interaction):
        picture = discord.File(io.BytesIO(PICTURE), "board.png")
        await interaction.response.edit_message(embed=EMBED, attachments=[picture])


point_at(os.environ["DISCORD_API_BASE"], os.environ["DISCORD_GATEWAY_URL"])
Floor(intents=discord.Intents(guilds=True), max_messages=None).run(os.environ["DISCORD_TOKEN"])
