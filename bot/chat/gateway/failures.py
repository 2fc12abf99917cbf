"""Why Discord could not be reached, whether that is final, and how long to wait if it is not."""

import logging
import random
import ssl

import discord
from discord.http import Route

from bot.chat.sending.trouble import TROUBLE

log = logging.getLogger(__name__)

_BAD_TOKEN = "Discord rejected DISCORD_TOKEN. Copy a new one from the Developer Portal's Bot page."
_REFUSALS = {
    4004: _BAD_TOKEN,
    4010: "Discord refused the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "Discord needs more shards for this bot. Raise SHARD_COUNT, or leave it unset.",
    4012: "Discord no longer accepts this version of its gateway. Upgrade the bot.",
    4013: "Discord does not know the intents that the bot asks for. Upgrade the bot.",
    4014: "Discord does not allow the intents that the bot asks for. Upgrade the bot.",
}
_CERTIFICATE_CURE = (
    'With Python from python.org on macOS, run "Install Certificates.command" in its folder under '
    "Applications. Behind a proxy that inspects HTTPS, set SSL_CERT_FILE in the environment (not "
    "in .env) to its CA certificate. Otherwise check this computer's date and its ca-certificates "
    "package. Then restart the bot."
)
FORESEEN = (*TROUBLE, discord.GatewayNotFound, discord.ConnectionClosed, discord.LoginFailure)


class CannotConnect(Exception):
    pass


def raise_if_refused(error: Exception) -> None:
    """Raise `CannotConnect` if trying again cannot help: Discord refused the bot's set-up."""
    cause = _cause(error)
    if isinstance(cause, discord.HTTPException) and cause.status == 401:
        raise CannotConnect(_BAD_TOKEN) from None
    if isinstance(cause, discord.ConnectionClosed) and cause.code in _REFUSALS:
        raise CannotConnect(_REFUSALS[cause.code]) from None


def describe(error: Exception, place: object = None) -> str:
    cause = _cause(error)
    words = " ".join(str(cause).split())[:200].rstrip(".") or type(cause).__name__
    cure = f" {_CERTIFICATE_CURE}" if isinstance(cause, ssl.SSLCertVerificationError) else ""
    return f"Cannot reach Discord at {place or Route.BASE}: {words}.{cure}"


def _cause(error: Exception) -> BaseException:
    wrapped = isinstance(error, discord.GatewayNotFound | discord.LoginFailure)
    return error.__cause__ if wrapped and error.__cause__ else error


class Retries:
    """The wait doubles with each failure in a row.

    Each kind of failure is logged once, until `reset`.
    """

    def __init__(self, longest: float = 60) -> None:
        self._longest = longest
        self.reset()

    def reset(self) -> None:
        self.failures = 0
        self._said: set[tuple[type, object]] = set()

    def report(self, error: Exception, words: str) -> None:
        kind = (type(error), getattr(error, "status", None))
        if kind not in self._said:
            self._said.add(kind)
            traceback = None if isinstance(error, FORESEEN) else error
            log.error("%s The bot will keep trying.", words, exc_info=traceback)

    def next_wait(self) -> float:
        self.failures += 1
        # The random factor keeps shards that disconnected together from all reconnecting at once.
        return min(self._longest, 2.0 ** min(self.failures - 3, 20)) * random.uniform(0.5, 1)
