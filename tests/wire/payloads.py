"""The shapes of what Discord sends."""

import itertools
import mimetypes
import time
from typing import NamedTuple

import discord

APPLICATION = 1_100_000_000_000_000_001
TOKEN = "loopback.bot-token.not-a-real-one"
_EPOCH = 1_420_070_400_000
_DATE = "2026-01-01T00:00:00+00:00"
_MEMBER = discord.Permissions(view_channel=True, send_messages=True, use_application_commands=True)
_BOT = _MEMBER | discord.Permissions(embed_links=True, attach_files=True)
_MODERATOR = _MEMBER | discord.Permissions(manage_messages=True, manage_guild=True)
WITHOUT_A_MEMBER = discord.Permissions(embed_links=True, attach_files=True).value
_serial = itertools.count()


class Member(NamedTuple):
    """As a command's option."""

    id: int


class Channel(NamedTuple):
    """As a command's option."""

    id: int


class File(NamedTuple):
    """As a command's option, or in a form. `Loopback.upload` makes one."""

    id: int
    name: str
    size: int
    url: str

    @property
    def resolved(self):
        kind = {"content_type": mimetypes.guess_type(self.name)[0], "ephemeral": True}
        place = {"id": str(self.id), "url": self.url, "proxy_url": self.url}
        return {str(self.id): attachment(self.name, self.size) | kind | place}


def now():
    """Discord's clock, which a test may set apart from the host's."""
    return time.time()


def snowflake():
    return (int(now() * 1000) - _EPOCH) << 22 | next(_serial) % 2**22


def user(user_id):
    name = {"username": f"user{user_id}", "discriminator": "0", "avatar": None}
    return {"id": str(user_id), **name, "bot": user_id == APPLICATION}


def member(user_id):
    return {"user": user(user_id), "roles": [], "joined_at": _DATE, "flags": 0}


def application():
    flags = {"bot_public": True, "bot_require_code_grant": False, "flags": 0}
    about = {"name": "Snakes", "description": "", "icon": None, "verify_key": ""}
    return {"id": str(APPLICATION), "owner": user(1), **about, **flags}


def channel(guild_id, channel_id):
    place = {"id": str(channel_id), "guild_id": str(guild_id), "type": 0}
    return {**place, "name": "games", "position": 0, "permission_overwrites": []}


def _channel_without(guild_id, channel_id, name, **permissions):
    denied = str(discord.Permissions(**permissions).value)
    everyone = {"id": str(guild_id), "type": 0, "allow": "0", "deny": denied}
    return channel(guild_id, channel_id) | {"name": name, "permission_overwrites": [everyone]}


def guild(guild_id, channel_ids):
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": str(_MEMBER.value)}
    own = {"id": str(APPLICATION), "name": "Snakes", "permissions": str(_BOT.value)}
    return {
        "id": str(guild_id),
        "name": "Loopback",
        "unavailable": False,
        "member_count": 3,
        "roles": [everyone, own],
        "members": [member(APPLICATION) | {"roles": [own["id"]]}],
        "channels": [
            *(channel(guild_id, channel_id) for channel_id in channel_ids),
            _channel_without(guild_id, guild_id + 1, "rules", send_messages=True),
            _channel_without(guild_id, guild_id + 2, "staff", view_channel=True),
        ],
    }


def message(channel_id):
    return {
        "id": str(snowflake()),
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "type": 0,
        "flags": 0,
        "content": "",
        "timestamp": _DATE,
        "edited_timestamp": None,
        **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
        **{
            name: []
            for name in ("mentions", "mention_roles", "attachments", "embeds", "components")
        },
    }


def attachment(name, size):
    address = f"http://127.0.0.1/{name}"
    return {"id": "1", "filename": name, "size": size, "url": address, "proxy_url": address}


def interaction(interaction_id, guild_id, channel_id, user_id, moderator):
    granted = _MODERATOR if moderator else _MEMBER
    return {
        "id": str(interaction_id),
        "application_id": str(APPLICATION),
        "token": f"interaction-token-{interaction_id}",
        "version": 1,
        "guild_id": str(guild_id),
        "channel": channel(guild_id, channel_id),
        "member": {**member(user_id), "permissions": str(granted.value)},
        "app_permissions": str(_BOT.value),
        "attachment_size_limit": 10 * 2**20,
    }


def command(name, options):
    """`name` may have a subcommand, as in "snakesmod ban"."""
    kinds = {str: 3, int: 4, bool: 5, Member: 6, Channel: 7, File: 11}
    given, resolved = [], {"users": {}, "channels": {}}
    for key, value in options.items():
        kind = kinds[type(value)]
        if isinstance(value, Member):
            resolved["users"][str(value.id)] = user(value.id)
            partial = {key: each for key, each in member(value.id).items() if key != "user"}
            resolved.setdefault("members", {})[str(value.id)] = partial
        elif isinstance(value, Channel):
            place = {"id": str(value.id), "type": 0, "name": "games"}
            resolved["channels"][str(value.id)] = place | {"permissions": str(_MODERATOR.value)}
        elif isinstance(value, File):
            resolved.setdefault("attachments", {}).update(value.resolved)
        value = str(value.id) if isinstance(value, Member | Channel | File) else value
        given.append({"name": key, "type": kind, "value": value})
    name, _, under = name.partition(" ")
    given = [{"name": under, "type": 1, "options": given}] if under else given
    data = {"id": "1", "name": name, "type": 1, "options": given, "resolved": resolved}
    return {"type": 2, "data": data}


def click(clicked, custom_id, picked=None):
    """On a button or, with `picked`, on that option of a menu."""
    kind = {"component_type": 3, "values": [picked]} if picked else {"component_type": 2}
    return {"type": 3, "message": clicked, "data": {"custom_id": custom_id, **kind}}


def filled_in(clicked, form, values):
    """`values` has text or a `File` by each input's id. The other inputs come back empty."""
    labels, files = [], {}
    for label in form["components"]:
        given = {key: label["component"][key] for key in ("type", "custom_id")}
        value = values.get(given["custom_id"])
        if given["type"] == discord.ComponentType.file_upload.value:
            given["values"] = [str(value.id)] if value else []
            files |= value.resolved if value else {}
        else:
            given["value"] = value or ""
        labels.append({"type": label["type"], "component": given})
    resolved = {"resolved": {"attachments": files}} if files else {}
    data = {"custom_id": form["custom_id"], "components": labels, **resolved}
    return {"type": 5, "message": clicked, "data": data}
