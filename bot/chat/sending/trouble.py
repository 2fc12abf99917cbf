"""How a request to Discord can fail. Each has a deadline, so none can hang."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)
# Longer than a rate limit's five seconds, and short enough to mend a board within ten.
DEADLINE = 6


async def in_time(request: Awaitable[T], seconds: float = DEADLINE) -> T:
    # In a task of its own, because the library can go on waiting after it is cancelled.
    task = asyncio.ensure_future(request)
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        late = task.cancel()
    if late:
        raise TimeoutError
    try:
        return task.result()
    except RuntimeError as error:
        # aiohttp's answer to a request that is made, or retried, as the bot stops.
        if str(error) == "Session is closed":
            raise ConnectionError from error
        raise


async def once_more_if_dropped(request: Callable[[], Awaitable[T]]) -> T:
    """The library does not retry a dropped connection. Only for what is safe to do twice."""
    try:
        return await request()
    except (aiohttp.ClientError, ConnectionError):
        return await request()


def code_of(trouble: Exception) -> int | None:
    """None where Discord gave no answer, so that the request may yet land."""
    return trouble.code if isinstance(trouble, discord.HTTPException) else None


def is_transient(trouble: Exception) -> bool:
    return not isinstance(trouble, discord.HTTPException) or not 400 <= trouble.status < 429


def explain(trouble: Exception) -> str:
    """A transport error's own words may hold a URL, and with it an interaction's token."""
    return str(trouble) if isinstance(trouble, discord.HTTPException) else type(trouble).__name__
