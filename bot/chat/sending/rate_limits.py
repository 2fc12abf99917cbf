"""Sees every request to Discord and every answer, and holds back what Discord would reject.

discord.py sleeps through a 429 and tries again. That is left to it only for a brief limit on one
route. It must never see a global 429: it would block all requests until its sleep ended, and so for
good if our deadline cancelled that sleep.
"""

import asyncio
import json
import logging
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp
import discord
import yarl
from discord.http import Route

from bot.chat.sending.trouble import BRIEF, TOO_OLD_TO_EDIT, Refused
from engine.observers import Observers

log = logging.getLogger(__name__)

# What a 429 can close, besides one route. The global limit leaves answers to interactions open.
_ADDRESS, _GLOBAL = "address", "global"
_ANSWERS = ("/interactions/", "/webhooks/")
# Seconds to wait if Discord names no time, and the most before asking again whatever it names.
_USUAL_WAIT, _LONGEST_WAIT = 60, 3600
# This many requests in a row with a server error or no answer mean that Discord is down.
_FAILURES_WHEN_DOWN = 5


class Outage(NamedTuple):
    """The bot cannot post in one channel, or with no `channel_id` in any."""

    seconds_ago: float
    channel_id: int | None = None


class RateLimits:
    """`trace` is for discord.py's `http_trace`. `outages` is told when posting becomes impossible
    for more than a moment."""

    def __init__(self) -> None:
        self.outages = Observers[Outage]()
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._before)
        self.trace.on_request_end.append(self._after)
        self.trace.on_request_exception.append(self._unanswered)
        self._closed_until: dict[str, float] = {}
        self._failures = 0
        self._failing_since = 0.0
        self._answering = asyncio.Event()
        self._answering.set()

    @property
    def banned(self) -> bool:
        """Whether even an answer to an interaction would be rejected."""
        return self._left(_ADDRESS) > 0

    @property
    def down(self) -> bool:
        return not self._answering.is_set()

    async def until_up(self) -> None:
        await self._answering.wait()

    def wait_to_post(self, channel_id: int | None = None) -> float:
        """The seconds until Discord takes posts again, in that channel or at all."""
        return self._left(_ADDRESS, _GLOBAL, f"POST /channels/{channel_id}/messages")

    async def until_open(self, channel_id: int | None = None) -> None:
        # Another 429 may have made the wait longer meanwhile.
        while wait := self.wait_to_post(channel_id):  # noqa: ASYNC110
            await asyncio.sleep(wait)

    def _left(self, *keys: str) -> float:
        return max(0, max(self._closed_until.get(key, 0) for key in keys) - time.monotonic())

    async def _before(
        self, _session: object, _context: object, sent: aiohttp.TraceRequestStartParams
    ) -> None:
        if path := _api_path(sent.url):
            shared = (_ADDRESS,) if path.startswith(_ANSWERS) else (_ADDRESS, _GLOBAL)
            if wait := self._left(*shared, _route(sent.method, path)):
                raise Refused(wait)

    async def _after(
        self, _session: object, _context: object, sent: aiohttp.TraceRequestEndParams
    ) -> None:
        response = sent.response
        if not (path := _api_path(sent.url)):
            return
        if response.status >= 500:
            self._note_failure()
            return
        self._failures = 0
        self._answering.set()
        if response.status != 429:
            return
        body = await _body(response)
        if body.get("code") == TOO_OLD_TO_EDIT:
            # A new message can be edited at once, so there is nothing to wait for.
            raise discord.HTTPException(response, body)
        wait = _seconds(body.get("retry_after", response.headers.get("Retry-After")))
        # A ban comes from Cloudflare, which stands in front of Discord and adds no Via header.
        if "Via" not in response.headers or "retry_after" not in body:
            self._close(_ADDRESS, wait, "every request from this address")
        elif body.get("global") and not path.startswith(_ANSWERS):
            self._close(_GLOBAL, wait, "everything but answers to interactions")
        elif wait > BRIEF:
            self._close(_route(sent.method, path), wait, "one kind of request in one place")
        else:
            return
        raise Refused(wait)

    async def _unanswered(
        self, _session: object, _context: object, sent: aiohttp.TraceRequestExceptionParams
    ) -> None:
        raised_here = isinstance(sent.exception, Refused | discord.HTTPException)
        if _api_path(sent.url) and not raised_here:
            self._note_failure()

    def _note_failure(self) -> None:
        if not self._failures:
            self._failing_since = time.monotonic()
        self._failures += 1
        if self._failures >= _FAILURES_WHEN_DOWN:
            self._answering.clear()
            self.outages.tell(Outage(time.monotonic() - self._failing_since))

    def _close(self, key: str, seconds: float, what: str) -> None:
        now, closed = time.monotonic(), self._closed_until
        if not self._left(key):
            log.warning("Discord refuses %s for %.0f s", what, seconds)
        self._closed_until = {each: until for each, until in closed.items() if until > now}
        self._closed_until[key] = max(closed.get(key, 0), now + seconds)
        posting = re.fullmatch(r"POST /channels/(\d+)/messages", key)
        if key == _ADDRESS or (seconds > BRIEF and (posting or key == _GLOBAL)):
            self.outages.tell(Outage(0, int(posting[1]) if posting else None))


def _api_path(url: yarl.URL) -> str | None:
    """None for any other address, such as the gateway's."""
    base = yarl.URL(Route.BASE)
    ours = url.host == base.host and url.path.startswith(f"{base.path.rstrip('/')}/")
    return url.path.removeprefix(base.path.rstrip("/")) if ours else None


def _route(method: str, path: str) -> str:
    """A limit covers one channel, server or interaction, whichever message or member is meant."""
    kind, *rest = path.strip("/").split("/")
    inner = ("*" if part.isdigit() else part for part in rest[1:])
    return f"{method} /" + "/".join([kind, *rest[:1], *inner])


async def _body(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """Reading it to the end also frees the connection."""
    with suppress(ValueError):
        if isinstance(body := json.loads(await response.text(encoding="utf-8")), dict):
            return body
    return {}


def _seconds(named: Any) -> float:
    with suppress(TypeError, ValueError):
        if (seconds := float(named)) >= 0:
            return min(seconds, _LONGEST_WAIT)
    return _USUAL_WAIT
