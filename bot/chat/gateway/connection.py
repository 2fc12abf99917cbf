"""Reaching Discord, or what stands in for it, and saying plainly when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.chat import permissions

_REFUSALS = {
    4004: "Discord rejected DISCORD_TOKEN. Copy a new one from the Developer Portal's Bot page.",
    4010: "Discord refused the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "Discord needs more shards for this bot. Raise SHARD_COUNT, or leave it unset.",
}


class CannotConnect(Exception):
    pass


def point_at(api_base: str | None, gateway_url: str | None) -> None:
    """The library has no settings for these, which is why its version is pinned."""
    if api_base:
        Route.BASE = api_base.rstrip("/")
    if gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)


async def stay_connected(client: discord.AutoShardedClient, token: str, own_gateway: bool) -> None:
    with _explaining():
        await client.login(token)
        if own_gateway and client.shard_count is None:
            # Left to count its shards, the library would also use the address that Discord names.
            client.shard_count, _url, _limits = await client.http.get_bot_gateway()
        await client.connect()


async def check_token(token: str) -> str:
    """Log in without connecting, and describe the bot."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        with _explaining():
            await client.login(token)
        application = client.application
        assert application is not None
        if application.interactions_endpoint_url:
            raise CannotConnect(
                "The application has an Interactions Endpoint URL, so commands go there. "
                "Clear it on the Developer Portal's General Information page."
            )
        return f"logs in as {client.user}; invite it with {permissions.invite_link(application.id)}"


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise CannotConnect(_REFUSALS[4004]) from None
    except discord.ConnectionClosed as closed:
        unknown = f"Discord closed the connection with code {closed.code}."
        raise CannotConnect(_REFUSALS.get(closed.code, unknown)) from None
    except (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise CannotConnect(f"Cannot reach Discord at {Route.BASE}: {cause}") from None
