"""Rate limits. Discord publishes only the global one; the others are this stand-in's own."""

import math
import re
import time
from enum import Enum, auto

GLOBAL = (50, 1)
PER_ROUTE = (5, 5)


class Refusal(Enum):
    GLOBAL = auto()  # Interactions' routes are exempt.
    BAN = auto()  # Cloudflare's, of the bot's address.
    ROUTE = auto()
    OLD_MESSAGE = auto()  # Too many edits of messages that are over an hour old.


class RateLimits:
    """`rejected` counts the requests that met a refusal."""

    def __init__(self):
        self.rejected = 0
        self._windows = {}
        self._refusal = None, "", 0

    def refuse(self, refusal, seconds, pattern=""):
        """For that long, answer 429 to each request whose "METHOD /path" matches `pattern`."""
        self._refusal = refusal, pattern, time.monotonic() + seconds

    def refused(self, method, path):
        """The body and the headers of the 429 that this request gets from `refuse`, or None."""
        refusal, pattern, until = self._refusal
        wait = until - time.monotonic()
        exempt = refusal is Refusal.GLOBAL and path.startswith(("/interactions", "/webhooks"))
        if wait <= 0 or exempt or not re.match(pattern, f"{method} {path}"):
            return None
        self.rejected += 1
        headers = {"Retry-After": str(math.ceil(wait))}
        if refusal is Refusal.BAN:
            return "error code: 1015", headers
        body = {"retry_after": wait, "global": refusal is Refusal.GLOBAL}
        return body | ({"code": 30046} if refusal is Refusal.OLD_MESSAGE else {}), headers

    def take(self, method, path):
        """The headers for the response, and whether the request is over a limit."""
        _, kind, *ids = path.split("/")
        if kind == "interactions":
            return {}, False
        route = f"{method} {kind}"
        left, wait = self._take((route, *ids[: 2 if kind == "webhooks" else 1]), *PER_ROUTE)
        headers = {"X-RateLimit-Bucket": route.replace(" ", "-"), "X-RateLimit-Scope": "user"}
        headers["X-RateLimit-Limit"] = str(PER_ROUTE[0])
        headers["X-RateLimit-Remaining"] = str(max(0, left))
        headers["X-RateLimit-Reset"] = f"{time.time() + wait:.3f}"
        if kind != "webhooks" and (overall := self._take("global", *GLOBAL))[0] < 0:
            left, wait = overall
            headers |= {"X-RateLimit-Global": "true", "X-RateLimit-Scope": "global"}
        return {**headers, "X-RateLimit-Reset-After": f"{wait:.3f}"}, left < 0

    def _take(self, key, most, seconds):
        now = time.monotonic()
        used, ends = self._windows.get(key, (0, 0))
        used, ends = (used + 1, ends) if now < ends else (1, now + seconds)
        self._windows[key] = (used, ends)
        return most - used, ends - now
