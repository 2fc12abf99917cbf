"""The slash commands, by subject."""

from typing import Any

from discord.app_commands import Command, Group

from bot.chat.commands import (
    boards,
    guide,
    history,
    lobby,
    moderation,
    play,
    privacy,
    records,
    settings,
)

ALL: list[Command[Any, ..., Any] | Group] = [
    command
    for subject in (lobby, play, moderation, settings, boards, records, history, privacy, guide)
    for command in vars(subject).values()
    if isinstance(command, Command | Group) and command.parent is None
]
