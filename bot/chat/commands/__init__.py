"""The slash commands, by subject."""

from typing import Any

from discord.app_commands import Command, Group

from bot.chat.commands import (
    boards,
    challenge,
    game_night,
    guide,
    history,
    leaderboard,
    lobby,
    moderation,
    play,
    practice,
    privacy,
    races,
    settings,
    stopping,
)
from bot.chat.commands.tiles import organising, proofs

_SUBJECTS = (
    lobby,
    challenge,
    play,
    stopping,
    races,
    practice,
    organising,
    proofs,
    moderation,
    game_night,
    settings,
    boards,
    leaderboard,
    history,
    privacy,
    guide,
)
ALL: list[Command[Any, ..., Any] | Group] = [
    command
    for subject in _SUBJECTS
    for command in vars(subject).values()
    if isinstance(command, Command | Group) and command.parent is None
]
ON_A_MEMBER = [challenge.from_their_menu]
