"""Discord's markup: writing it, keeping users' text out of it, and fitting its limits."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

import discord

from bot.host.lookalikes import look_of, spaced
from bot.text.language import ngettext

CONTENT_LIMIT = 2000
FIELD_LIMIT = 1024
EMBED_LIMIT = 6000
NAME_LIMIT = 24
# Discord allows 4,096. This leaves room for fields and a footer within `EMBED_LIMIT`.
DESCRIPTION_LIMIT = 3000


_STEERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_TAG_DIGITS = 4

# The user ids and names of those who are shown together.
People = Collection[tuple[int | None, str | None]]


def plain(text: str) -> str:
    """One line that shows as typed: no formatting, link or mention."""
    line = " ".join(text.split())
    line = re.sub(r"[\\*_~`|<\[\]]|^[#>-]|(?<=\w):(?=//)", r"\\\g<0>", line)
    return re.sub(r"(?i)@|^\d+(?=\. )|discord(?=\.gg/|(app)?\.com/invite)", "\\g<0>\u200b", line)


def name(user_id: int, display_name: str | None, among: People = ()) -> str:
    """A member's name, made safe for an embed, and told apart from the others that it is `among`.

    A mention is used only if the name has nothing readable in it, because many readers see a
    mention in an embed as a bare id.
    """
    if not (shown := readable(display_name)):
        return user(user_id)
    shown = plain(shown)
    # Right-to-left letters would otherwise pull the numbers beside them out of order.
    if any(unicodedata.bidirectional(c) in ("R", "AL") for c in shown):
        shown = f"\u2068{shown}\u2069"
    # No name can imitate the tag, because `plain` escapes a name's backticks.
    return f"{shown} `{tag}`" if (tag := id_tag(user_id, display_name, among)) else shown


def readable(display_name: str | None) -> str:
    """The name as it is shown, or nothing if no part of that could be seen."""
    kept = (c for c in display_name or "" if unicodedata.bidirectional(c) not in _STEERING)
    shown = spaced("".join(kept))
    shown, cut = (shown, "") if len(shown) <= NAME_LIMIT else (shown[: NAME_LIMIT - 1], "…")
    return shown + cut if any(unicodedata.category(c)[0] in "LNPS" for c in shown) else ""


def member_name(member: discord.Member | discord.User) -> str:
    """Their nickname, or else their display name or username: the first that can be seen."""
    return next(filter(readable, (member.display_name, member.global_name)), None) or member.name


def id_tag(user_id: int, display_name: str | None, among: People) -> str:
    """The end of the member's id, if another of these people has a name that looks the same."""
    look, own = _look(display_name), str(user_id)
    twins = [str(other) for other, named in among if other != user_id and _look(named) == look]
    digits = _TAG_DIGITS
    while digits < len(own) and any(twin.endswith(own[-digits:]) for twin in twins):
        digits += 1
    return f"#{own[-digits:]}" if twins else ""


@lru_cache(maxsize=4096)
def _look(display_name: str | None) -> str:
    return look_of(readable(display_name))


def user(user_id: int) -> str:
    return f"<@{user_id}>"


def channel(channel_id: int) -> str:
    return f"<#{channel_id}>"


def channels(channel_ids: Iterable[int]) -> str:
    return " ".join(map(channel, channel_ids))


def relative(moment: float) -> str:
    return f"<t:{round(moment)}:R>"


def link(*ids: int) -> str:
    """To a server's channel, or to a message in it."""
    return f"https://discord.com/channels/{'/'.join(map(str, ids))}"


def fit(lines: Iterable[str], limit: int) -> str:
    """As many lines as fit, and how many more there were."""
    lines = [line if len(line) < limit // 2 else line[: limit // 2] + "…" for line in lines]
    if len(whole := "\n".join(lines)) <= limit:
        return whole
    kept = []
    room = limit - 60
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    more = ngettext("…and {count} more", "…and {count} more", len(lines) - len(kept))
    return "\n".join([*kept, more])
