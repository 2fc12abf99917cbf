"""Rate limits. Discord publishes only the global one; the others are this stand-in's own."""

import time

GLOBAL = (50, 1)
PER_ROUTE = (5, 5)


class RateLimits:
    def __init__(self):
        self._windows = {}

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
