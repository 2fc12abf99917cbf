"""Discord's markup: writing it, keeping users' text out of it, and fitting its limits."""

import re
import unicodedata
from collections.abc import Iterable

from bot.text.language import ngettext

CONTENT_LIMIT = 2000
FIELD_LIMIT = 1024
EMBED_LIMIT = 6000
NAME_LIMIT = 24
# Discord allows 4,096. This leaves room for fields and a footer within `EMBED_LIMIT`.
DESCRIPTION_LIMIT = 3000


_STEERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def plain(text: str) -> str:
    """One line that shows as typed: no formatting, link or mention."""
    line = " ".join(text.split())
    line = re.sub(r"[\\*_~`|<\[\]]|^[#>-]|(?<=\w):(?=//)", r"\\\g<0>", line)
    return re.sub(r"(?i)@|^\d+(?=\. )|discord(?=\.gg/|(app)?\.com/invite)", "\\g<0>\u200b", line)


def name(user_id: int, display_name: str | None) -> str:
    """A member's name, made safe for an embed.

    A mention is used only if the name has nothing readable in it, because many readers see a
    mention in an embed as a bare id.
    """
    shown = "".join(c for c in display_name or "" if unicodedata.bidirectional(c) not in _STEERING)
    shown = " ".join(shown.split())
    if not any(unicodedata.category(c)[0] in "LNPS" for c in shown):
        return user(user_id)
    shown = plain(shown if len(shown) <= NAME_LIMIT else f"{shown[: NAME_LIMIT - 1]}…")
    # Right-to-left letters would otherwise pull the numbers beside them out of order.
    backwards = any(unicodedata.bidirectional(c) in ("R", "AL") for c in shown)
    return f"\u2068{shown}\u2069" if backwards else shown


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
