"""A simulated server with a cast to act as, the bot's hello, and a lobby that is ready to start."""

import asyncio
from collections.abc import Callable

import discord
from simcord.backend.cdn import CDN_BASE

from bot.chat.demo.avatars import LOOKS, drawn
from bot.chat.demo.preview import LivePreview
from bot.chat.demo.real_time import RealTimeEnv

NOT_DISCORD = "This is a demo, not Discord: it is simulated on this computer, and nothing is kept."
_HINT = (
    "Not Discord, but the real bot. Press **Start**, then **Roll**. *Viewing as* changes seats. "
    "Send `/help` for more."
)
_SPARE_HINT = (
    "Room for another game: try `/newgame` or `/race`. For a team event, view as Moderator and "
    "send `/tilerace create name: Book club starter: reading`. The name above changes channel."
)
_CAST = ("Player-1", "Player-2", "Player-3", "Moderator")


async def serve(
    client: discord.Client, port: int | None, stop: asyncio.Event, announce: Callable[[str], None]
) -> None:
    env = RealTimeEnv(client)
    await env.start()
    try:
        preview = await _set_scene(env, port)
        async with preview:
            announce(preview.url)
            await preview.keep_up(stop)
    finally:
        await env.shutdown()


async def _set_scene(env: RealTimeEnv, port: int | None) -> LivePreview:
    env.backend.edit_bot_profile("Snakes and Ladders")
    guild = env.create_guild("Demo (not Discord)")
    channel = guild.create_text_channel("demo-not-discord", topic=NOT_DISCORD)
    powers = discord.Permissions(manage_messages=True, manage_guild=True, manage_roles=True)
    role = guild.create_role("Moderators", permissions=powers)
    cast = {
        look: env.create_user(name, avatar=look) for name, look in zip(_CAST, LOOKS, strict=True)
    }
    *users, in_charge = cast.values()
    players = [guild.add_member(user) for user in users]
    moderator = guild.add_member(in_charge, roles=[role])
    await env.settle()
    spare = guild.create_text_channel("another-channel", topic=NOT_DISCORD)
    await moderator.send(spare, _SPARE_HINT)
    lobby = (await players[0].slash(channel, "newgame")).response
    assert lobby is not None
    add_computer = lobby.components[-1]["components"][0]["custom_id"]
    await players[0].select(lobby, ["normal"], custom_id=add_computer)
    # Last, so that it is on screen with the lobby's buttons however small the window.
    await moderator.send(channel, _HINT)
    avatars = {
        f"{CDN_BASE}/avatars/{user.id}/{look}.png": (f"{look}.png", drawn(look))
        for look, user in cast.items()
    }
    return LivePreview(env, channel, (*players, moderator), port, avatars)
