"""A message that has not been sent yet.

Uploads are kept as bytes, because a `discord.File` can be sent only once and a card may have to be
sent again.
"""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

import discord

from bot.chat import markup

GREEN, BLUE, AMBER, GOLD, GREY = 0x3BA55D, 0x5865F2, 0xE67E22, 0xF1C40F, 0x80848E
_ALT_LIMIT = 1024


class Button(NamedTuple):
    """`call` is the name of the click's handler, then its arguments.

    It becomes the button's custom id, so it must hold all that the handler needs.
    """

    label: str
    call: tuple[object, ...]
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    emoji: str | None = None
    disabled: bool = False


class Menu(NamedTuple):
    """`options` map values to labels, and `lines` map them to what is written under each.

    The value picked becomes the last argument of `call`. `prompt` shows while none is `chosen`.
    """

    call: tuple[object, ...]
    options: Mapping[str, str]
    chosen: str | None
    prompt: str | None = None
    lines: Mapping[str, str] = MappingProxyType({})

    def component(self) -> discord.ui.Item[Any]:
        offered = [
            discord.SelectOption(
                label=label,
                value=value,
                description=self.lines.get(value),
                default=value == self.chosen,
            )
            for value, label in self.options.items()
        ]
        name = custom_id(*self.call)
        return discord.ui.Select(custom_id=name, options=offered, placeholder=self.prompt)


class MemberMenu(NamedTuple):
    """The id of the member who is picked becomes the last argument of `call`."""

    call: tuple[object, ...]
    prompt: str

    def component(self) -> discord.ui.Item[Any]:
        return discord.ui.UserSelect(custom_id=custom_id(*self.call), placeholder=self.prompt)


class Upload(NamedTuple):
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True)
class Card:
    content: str | None = None
    embed: discord.Embed | None = None
    buttons: tuple[Button, ...] = ()
    upload: Upload | None = None
    pings: tuple[int, ...] = ()
    private: bool = False
    # An attachment to download. `upload` is the picture that the embed shows.
    file: Upload | None = None
    menus: tuple[Menu | MemberMenu, ...] = ()
    pinged_role: int | None = None
    # An edit normally replaces the message's files. With this, they stay as they are.
    keeps_files: bool = False
    # Whoever it mentions sees a badge, but gets no push or desktop notification.
    silent: bool = False

    @property
    def size(self) -> int:
        return sum(len(each.data) for each in (self.upload, self.file) if each)

    def to_send(self) -> dict[str, Any]:
        parts = {"content": self.content, "embed": self.embed, "view": self._view()}
        parts = {name: part for name, part in parts.items() if part is not None}
        users = [discord.Object(user_id) for user_id in self.pings]
        roles = [discord.Object(self.pinged_role)] if self.pinged_role else False
        mentions = discord.AllowedMentions(everyone=False, roles=roles, users=users or False)
        files = {"files": self._files()} if self.upload or self.file else {}
        return {**parts, **files, "allowed_mentions": mentions, "silent": self.silent}

    def to_edit(self) -> dict[str, Any]:
        files = {} if self.keeps_files else {"attachments": self._files()}
        return {
            "content": self.content,
            "embed": self.embed,
            "view": self._view(),
            **files,
            "allowed_mentions": discord.AllowedMentions.none(),
        }

    def _files(self) -> list[discord.File]:
        return [
            discord.File(io.BytesIO(data), name, description=alt and alt[:_ALT_LIMIT])
            for name, data, alt in filter(None, (self.upload, self.file))
        ]

    def _view(self) -> discord.ui.View | None:
        if not self.buttons and not self.menus:
            return None
        view = discord.ui.View(timeout=None)
        for button in self.buttons:
            view.add_item(
                discord.ui.Button(
                    label=button.label,
                    custom_id=custom_id(*button.call),
                    style=button.style,
                    emoji=button.emoji,
                    disabled=button.disabled,
                )
            )
        for menu in self.menus:
            view.add_item(menu.component())
        # Clicks are routed by their custom id. Stopping the view keeps discord.py from storing it.
        view.stop()
        return view


def custom_id(*call: object) -> str:
    return ":".join(map(str, call))


def embed(
    title: str,
    lines: Iterable[str] = (),
    fields: Iterable[tuple[str, Iterable[str]]] = (),
    *,
    colour: int = BLUE,
    footer: str | None = None,
    image: Upload | None = None,
    thumbnail: Upload | None = None,
    inline: bool = True,
) -> discord.Embed:
    """An embed cut down to Discord's size limits. Empty fields are left out."""
    description = markup.fit(lines, markup.DESCRIPTION_LIMIT).strip()
    made = discord.Embed(title=title, description=description or None, colour=colour)
    for name, field_lines in fields:
        room = markup.EMBED_LIMIT - len(made) - len(name) - len(footer or "")
        if room > 200 and (value := markup.fit(field_lines, min(room, markup.FIELD_LIMIT))):
            made.add_field(name=name, value=value, inline=inline)
    if footer:
        made.set_footer(text=footer)
    if image:
        made.set_image(url=f"attachment://{image.name}")
    if thumbnail:
        made.set_thumbnail(url=f"attachment://{thumbnail.name}")
    return made
