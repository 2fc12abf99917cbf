"""How a request to Discord can fail. Each has a deadline, so none can hang."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

TROUBLE = (discord.HTTPException, aiohttp.ClientError, OSError)
# Seconds. Long enough to wait out a five-second rate limit, and short enough that a retry can still
# repair a board within ten.
DEADLINE = 6
# A rate limit of up to this many seconds is simply waited for.
BRIEF = 5
# A slow connection's bytes a second.
SLOW_LINE = 100_000
TOO_OLD_TO_EDIT = 30046


class Refused(aiohttp.ClientError):
    """The request had no effect, and Discord will reject its like for `seconds` more."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"Discord asks the bot to wait {seconds:.0f} s")
        self.seconds = seconds


def deadline_for(size: int) -> float:
    """For a request that carries this many bytes."""
    return DEADLINE + size // SLOW_LINE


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
        # aiohttp raises this for a request that is made, or retried, while the bot is stopping.
        if str(error) == "Session is closed":
            raise ConnectionError from error
        raise


async def once_more_if_dropped(request: Callable[[], Awaitable[T]]) -> T:
    """Retry once if the connection drops, which discord.py does not always do.

    Use it only for a request that is safe to make twice.
    """
    try:
        return await request()
    except (aiohttp.ClientError, ConnectionError):
        return await request()


def code_of(trouble: Exception) -> int | None:
    """Discord's error code. None if Discord did not answer: the request may still take effect."""
    return trouble.code if isinstance(trouble, discord.HTTPException) else None


def is_transient(trouble: Exception) -> bool:
    if code_of(trouble) == TOO_OLD_TO_EDIT:  # It comes with status 429.
        return False
    return not isinstance(trouble, discord.HTTPException) or not 400 <= trouble.status < 429


def explain(trouble: Exception) -> str:
    """Describe the failure for a log.

    A network error is named by its type alone, as its text may hold a URL with an interaction's
    token in it.
    """
    safe = isinstance(trouble, discord.HTTPException | Refused)
    return str(trouble) if safe else type(trouble).__name__
