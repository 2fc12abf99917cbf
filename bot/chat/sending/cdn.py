"""Finds members' avatars, and downloads them from Discord's CDN.

`Asset.read` is not used, because it reads a body of any size.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import aiohttp
import discord

from bot.host.games.avatars import MOST_BYTES, Fetch
from bot.picture import UnusableAvatar

_SIZE = 256


def avatar_address(member: discord.Member) -> str | None:
    """Their avatar on this server, or else their own. As a PNG, an animated one is a still.

    Discord's default avatars tell nobody apart, so they count as none.
    """
    asset = member.guild_avatar or member.avatar
    return asset.replace(size=_SIZE, format="png").url if asset else None


@asynccontextmanager
async def downloading() -> AsyncIterator[Fetch]:
    """It has a session of its own, which sends no token and shares no connection with moves."""
    async with aiohttp.ClientSession(
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"Accept-Encoding": "identity"},
        auto_decompress=False,
    ) as session:
        yield partial(_download, session)


async def _download(session: aiohttp.ClientSession, address: str) -> bytes:
    body = bytearray()
    try:
        async with session.get(address, allow_redirects=False) as response:
            if response.status != 200:
                raise UnusableAvatar(f"the answer was {response.status}")
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise UnusableAvatar(f"it has over {MOST_BYTES} bytes")
    except (aiohttp.ClientError, OSError) as error:
        # Only its kind, because its text can hold the address, and so the member's id.
        raise UnusableAvatar(type(error).__name__) from None
    return bytes(body)
