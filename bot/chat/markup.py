"""Discord's markup: writing it, keeping users' text out of it, and fitting its limits."""

import re
from collections.abc import Iterable

from bot.text.language import ngettext

CONTENT_LIMIT = 2000
FIELD_LIMIT = 1024
DESCRIPTION_LIMIT = 3000  # Of 4,096, so that fields and footer fit in the 6,000 of a whole embed.


def plain(text: str) -> str:
    """One line that shows as typed: no formatting, link or mention."""
    line = " ".join(text.split())
    line = re.sub(r"[\\*_~`|<\[\]]|^[#>-]|(?<=\w):(?=//)", r"\\\g<0>", line)
    return line.replace("@", "@\u200b")


def user(user_id: int) -> str:
    return f"<@{user_id}>"


def channel(channel_id: int) -> str:
    return f"<#{channel_id}>"


def channels(channel_ids: Iterable[int]) -> str:
    return " ".join(map(channel, channel_ids))


def relative(moment: float) -> str:
    return f"<t:{round(moment)}:R>"


def link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}/{message_id}"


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
