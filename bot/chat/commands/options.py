"""Options that several commands share."""

import logging
from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands

from bot.chat.visit import Place
from bot.host.shelf import MAX_NAME
from bot.text.language import N_
from engine import PRESET_NAMES, Dice, Rules
from engine.rules import MAX_PLAYERS, MIN_PLAYERS

log = logging.getLogger(__name__)

MAX_CHOICES = 25


class _Channels(app_commands.Transformer[Any]):
    """A channel as Discord sent it, with the member's permissions there, cached or not."""

    def __init__(self, *more: str) -> None:
        self._types = (
            "text",
            "news",
            "voice",
            "public_thread",
            "private_thread",
            "news_thread",
            *more,
        )

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType[name] for name in self._types]

    async def transform(self, interaction: discord.Interaction[Any], value: Any, /) -> Any:
        return value


Channel = app_commands.Transform[Place, _Channels()]
ChannelOrForum = app_commands.Transform[Place, _Channels("forum")]
DiceName = Literal["d6", "2d6", "d4", "d8", "d12", "d20"]
FinishName = Literal["bounce", "exact", "any"]
BoardName = app_commands.Range[str, 1, MAX_NAME]
Players = app_commands.Range[int, MIN_PLAYERS, MAX_PLAYERS]
Seconds = app_commands.Range[int, 0, 86_400]
Reason = app_commands.Range[str, 1, 200]
Number = app_commands.Range[int, 1, 2**31 - 1]

REASON = N_("Why, for the players and the log channel")
BOARD = N_("The board to play on")
DICE = N_("The dice to roll")
FINISH = N_("Past the last square: bounce back, stay put (exact), or win (any)")
describe_rules = app_commands.describe(
    board=BOARD,
    dice=DICE,
    finish=FINISH,
    bonus=N_("Roll again after the top face, or doubles with two dice"),
    max_players=N_("How many seats there are"),
    six_to_start=N_("Roll the top face to enter the board"),
    bump=N_("Land on a player to send them back to the start"),
    power_ups=N_("Pick up Shields and Doubles"),
    timer=N_("Seconds for each turn, from 10 to 86,400, or 0 for no timer"),
)


def given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def rules_with(rules: Rules, dice: str | None = None, **options: object) -> Rules:
    return replace(rules, **given(dice=Dice.parse(dice) if dice else None, **options))


async def own_boards(
    interaction: discord.Interaction[Any], typed: str
) -> list[app_commands.Choice[str]]:
    try:
        names = await interaction.client.host.store.boards.names(interaction.guild_id)
    except Exception:
        # Raised on, it would leave the interaction unanswered.
        log.exception("Could not list the boards of server %s", interaction.guild_id)
        names = []
    return _matching(names, typed)


async def any_board(
    interaction: discord.Interaction[Any], typed: str
) -> list[app_commands.Choice[str]]:
    return [*_matching(list(PRESET_NAMES), typed), *await own_boards(interaction, typed)][
        :MAX_CHOICES
    ]


def _matching(names: list[str], typed: str) -> list[app_commands.Choice[str]]:
    typed = typed.strip().casefold()
    return [app_commands.Choice(name=name, value=name) for name in names if typed in name]
