"""Logging in and connecting to Discord, or to a test server that stands in for it."""

import asyncio
from json import JSONDecodeError
from typing import NamedTuple

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.chat import permissions
from bot.chat.gateway.client import Client
from bot.chat.gateway.failures import (
    FORESEEN,
    CannotConnect,
    Retries,
    describe,
    raise_if_refused,
)
from bot.chat.sending.trouble import in_time

__all__ = ["CannotConnect", "check_token", "point_at", "stay_connected"]

# Longer than discord.py's own five tries take, so that we report their error and not a timeout.
_LOGIN_DEADLINE = 30


def point_at(api_base: str | None, gateway_url: str | None, cdn_base: str | None = None) -> None:
    """Use other addresses than Discord's.

    discord.py has no settings for these, so its internals are changed, and its version is pinned.
    """
    if api_base:
        Route.BASE = api_base.rstrip("/")
    if gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)
    if cdn_base:
        discord.Asset.BASE = cdn_base.rstrip("/")


async def stay_connected(client: Client, token: str, own_gateway: bool) -> None:
    """Run until the client is closed.

    Raises `CannotConnect` if Discord refuses the token or the shards.
    """
    retries, logged_in = Retries(), False
    while not client.is_closed():
        try:
            if not logged_in:
                await _log_in(client, token)
                logged_in = True
            if client.shard_count is None:
                await client.count_shards(own_gateway)
            return await client.connect()
        except FORESEEN as error:
            raise_if_refused(error)
            retries.report(error, describe(error))
        await asyncio.sleep(retries.next_wait())
    return None


async def _log_in(client: discord.Client, token: str) -> None:
    # Each login opens a new HTTP session, so close any that a failed login left open.
    await client.http.close()
    client.http.connector = discord.utils.MISSING
    try:
        await in_time(client.login(token), _LOGIN_DEADLINE)
    except (TypeError, KeyError, JSONDecodeError) as error:
        # discord.py reads any 200 response as Discord's answer, even a Wi-Fi login page.
        raise ConnectionError("the answer did not come from Discord's API") from error


class Login(NamedTuple):
    description: str
    policy_url: str | None


async def check_token(token: str) -> Login:
    """Log in without connecting, and describe the bot."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        try:
            await _log_in(client, token)
        except FORESEEN as error:
            raise_if_refused(error)
            raise CannotConnect(describe(error)) from None
        application = client.application
        assert application is not None
        if application.interactions_endpoint_url:
            raise CannotConnect(
                "The application has an Interactions Endpoint URL, so commands go there. "
                "Clear it on the Developer Portal's General Information page."
            )
        invite = permissions.invite_link(application.id)
        description = f"logs in as {client.user}; invite it with {invite}"
        return Login(description, application.privacy_policy_url)
