"""Chooses the event loop that the bot and its commands run on."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

if sys.platform != "win32":
    import uvloop

T = TypeVar("T")


def run_async(work: Coroutine[Any, Any, T]) -> T:
    factory = windows_loop if sys.platform == "win32" else uvloop.new_event_loop
    with asyncio.Runner(loop_factory=factory) as runner:
        return runner.run(work)


def windows_loop() -> asyncio.AbstractEventLoop:
    """psycopg cannot run on Windows' default loop, so use the selector loop there."""
    loop = asyncio.SelectorEventLoop()

    # On Windows, Ctrl+C does not interrupt this loop's wait. It is noticed at the next wake-up.
    def wake_up() -> None:
        loop.call_later(0.25, wake_up)

    wake_up()
    return loop
