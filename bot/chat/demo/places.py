"""The demo's channels and threads, and the links that lead to them."""

import re
from typing import Any

from simcord import ChannelHandle, GuildHandle

_DISCORD_LINK = re.compile(r"https://discord\.com/channels/\d+/(\d+)/?(\d*)")


def of(guild: GuildHandle) -> dict[str, ChannelHandle]:
    """By id, each channel followed by its threads."""
    channels = (channel for channel in guild.channels.values() if not channel.is_thread)
    return {str(place.id): place for channel in channels for place in (channel, *channel.threads)}


def menu(guild: GuildHandle) -> list[tuple[str, str]]:
    return [(key, f"{'↳ ' * place.is_thread}{place.name}") for key, place in of(guild).items()]


def linked(part: Any) -> Any:
    """A part of SimCord's messages, with `#channel` and links to Discord leading into the demo."""
    match part:
        case list():
            return [linked(token) for item in part for token in _as_link(item)]
        case dict():
            return {
                key: _local(value) if key in ("href", "url") else linked(value)
                for key, value in part.items()
            }
    return part


def _as_link(token: Any) -> list[Any]:
    match token:
        case {"type": "mention", "kind": "channel", "id": channel}:
            start = {"type": "link_open", "href": f"/?channel={channel}"}
            return [start, token, {"type": "link_close"}]
        case {"type": "text", "content": str(words)}:
            # Discord shortens such an address too. Whole, it takes three lines of a phone.
            return [{**token, "content": _DISCORD_LINK.sub("💬 message", words)}]
    return [token]


def _local(address: str | None) -> str | None:
    return address and _DISCORD_LINK.sub(r"/?channel=\1&message=\2", address)
