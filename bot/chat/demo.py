"""The real bot in SimCord's browser preview, with a cast to act as."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

import discord
import simcord
from simcord.preview._markdown import _FIELD_POLICIES

from bot.host.change import Change
from bot.host.matches import Matches

NOT_DISCORD = "This is a demo, not Discord: it is simulated on this computer, and nothing is kept."
_HINT = "Send `/newgame` with the arrow, and use *Viewing as* to change seats."
_PLAYERS = ("Player-1", "Player-2", "Player-3")
_TICK = 0.5


async def serve(
    client: discord.Client,
    matches: Matches,
    port: int | None,
    stop: asyncio.Event,
    announce: Callable[[str], None],
) -> None:
    # Discord shows a mention in an embed as a name. This version of the preview shows the raw id.
    for part in ("embed_description", "embed_field_value"):
        _FIELD_POLICIES[part]["mentions"] = True
    async with simcord.run(client, check_errors=False) as env:
        env.backend.edit_bot_profile("Snakes and Ladders")
        guild = env.create_guild("Demo (not Discord)")
        channel = guild.create_text_channel("demo-not-discord", topic=NOT_DISCORD)
        powers = discord.Permissions(manage_messages=True, manage_guild=True)
        role = guild.create_role("Moderators", permissions=powers)
        players = [guild.add_member(env.create_user(name)) for name in _PLAYERS]
        moderator = guild.add_member(env.create_user("Moderator"), roles=[role])
        await moderator.send(channel, f"{NOT_DISCORD} {_HINT}")
        viewers = [*players, moderator]
        async with env.preview(channel, viewers=viewers, layout="channel", port=port) as preview:
            announce(preview.url)
            closed = asyncio.create_task(preview.wait_closed())
            unasked = _timers_posted(matches)
            ticked = time.monotonic()
            while not stop.is_set() and not closed.done():
                posted = unasked.is_set()
                await asyncio.sleep(_TICK)
                # SimCord's clock stands still unless it is moved. `advance_time` would fail any
                # click that came while it ran, and so would a needless refresh.
                before, ticked = ticked, time.monotonic()
                env.backend.advance_clock(ticked - before)
                if posted:
                    with suppress(simcord.SetupError):
                        await preview.refresh()
                        unasked.clear()
            closed.cancel()


def _timers_posted(matches: Matches) -> asyncio.Event:
    """The page shows what a timer posts only after a refresh."""
    posted = asyncio.Event()

    def follow(change: Change) -> None:
        if not change.actor and (change.visible or change.pinged):
            posted.set()

    matches.changes.subscribe(follow)
    return posted
