"""Options that several commands share."""

import functools
import inspect
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands

from bot.chat.requests.dispatcher import Handler
from bot.chat.requests.reply import DEFER_AFTER
from bot.chat.requests.request import Answer, ChosenChannel, Request
from bot.chat.sending.trouble import in_time
from bot.host.servers.boards import MAX_NAME, Boards
from bot.host.servers.game_choices import GameChoices
from bot.text.language import N_
from bot.text.rules import HOUSE_RULE_WORDS, dice_words
from engine import PRESET_NAMES, Dice
from engine.rules import MAX_PLAYERS, MIN_PLAYERS

log = logging.getLogger(__name__)

T = TypeVar("T")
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


class _Dice(app_commands.Transformer[Any]):
    """Offered in words, with the short form that the docs and the `snakes` command use."""

    @property
    def choices(self) -> list[app_commands.Choice[int | float | str]]:
        return [
            app_commands.Choice(name=f"{dice_words(Dice.parse(name))} ({name})", value=name)
            for name in ("d6", "2d6", "d4", "d8", "d12", "d20")
        ]

    async def transform(self, interaction: discord.Interaction[Any], value: Any, /) -> Any:
        return value


Channel = app_commands.Transform[ChosenChannel, _Channels()]
ChannelOrForum = app_commands.Transform[ChosenChannel, _Channels("forum")]
DiceName = app_commands.Transform[str, _Dice()]
FinishName = Literal["bounce", "exact", "any"]
# With a least length, Discord would suggest no boards until that much is typed.
BoardName = app_commands.Range[str, None, MAX_NAME]
Players = app_commands.Range[int, MIN_PLAYERS, MAX_PLAYERS]
Seconds = app_commands.Range[int, 0, 86_400]
Reason = app_commands.Range[str, 1, 200]
Number = app_commands.Range[int, 1, 2**31 - 1]

REASON = N_("Why, for the players and the log channel")
BOARD = N_("The board to play on")
DICE = N_("The dice to roll")
FINISH = N_("Past the last square: bounce back, stay put (exact), or win (any)")
_GAME: dict[str, tuple[Any, str]] = {
    "board": (BoardName, BOARD),
    "dice": (DiceName, DICE),
    "finish": (FinishName, FINISH),
    **{name: (bool, words) for name, words in HOUSE_RULE_WORDS.items()},
    "max_players": (Players, N_("How many seats there are")),
    "timer": (Seconds, N_("Seconds for each turn, from 10 to 86,400, or 0 for no timer")),
}
# How each is read back from a button. Posted buttons rely on this order, so add only at the end.
_IN_A_BUTTON: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("board", "dice", "finish"), str),
    **dict.fromkeys(("timer", "max_players"), int),
    **dict.fromkeys(HOUSE_RULE_WORDS, lambda text: text == "1"),
}


def game_options(handler: Handler) -> Handler:
    """Replace the handler's `game` parameter with one slash option for each of a game's settings.

    What the member chooses is gathered into a `GameChoices`, and passed to the handler as `game`.
    """

    @functools.wraps(handler)
    async def gathering(request: Request, **given: Any) -> Answer:
        game = choices(**{name: given.pop(name, None) for name in _GAME})
        return await handler(request, game=game, **given)

    keyword = inspect.Parameter.KEYWORD_ONLY
    offered = [
        inspect.Parameter(name, keyword, default=None, annotation=kind | None)
        for name, (kind, _words) in _GAME.items()
    ]
    own = inspect.signature(handler).parameters.values()
    parameters = [new for old in own for new in (offered if old.name == "game" else [old])]
    gathering.__dict__["__signature__"] = inspect.Signature(parameters)
    describe = app_commands.describe(**{name: words for name, (_kind, words) in _GAME.items()})
    return describe(app_commands.autocomplete(board=any_board)(gathering))


def as_arguments(game: GameChoices) -> list[object]:
    """The choices as parts of a button's id, with nothing for an option that was left out."""
    chosen: dict[str, Any] = {"board": game.board, "timer": game.timer, **game.rules}
    values = (chosen.get(name) for name in _IN_A_BUTTON)
    return [{None: "", True: 1, False: 0}.get(value, value) for value in values]


def from_arguments(arguments: Sequence[str]) -> GameChoices:
    pairs = zip(_IN_A_BUTTON.items(), arguments, strict=False)
    values: dict[str, Any] = {name: read(text) for (name, read), text in pairs if text}
    return choices(**values)


def given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def choices(
    board: str | None = None, timer: int | None = None, dice: str | None = None, **rules: object
) -> GameChoices:
    return GameChoices(board, timer, given(dice=dice and Dice.parse(dice), **rules))


async def suggested(asking: Awaitable[list[T]]) -> list[T]:
    """Empty after a failure, as letting that through would leave the interaction unanswered."""
    try:
        return await in_time(asking, DEFER_AFTER)
    except Exception:
        log.exception("Could not work out what to suggest")
        return []


async def own_boards(
    interaction: discord.Interaction[Any], typed: str
) -> list[app_commands.Choice[str]]:
    asking = interaction.extras[Boards].own_names(interaction.guild_id)
    return _matching(await suggested(asking), typed)


async def any_board(
    interaction: discord.Interaction[Any], typed: str
) -> list[app_commands.Choice[str]]:
    return [*_matching(list(PRESET_NAMES), typed), *await own_boards(interaction, typed)][
        :MAX_CHOICES
    ]


def _matching(names: list[str], typed: str) -> list[app_commands.Choice[str]]:
    typed = typed.strip().casefold()
    return [app_commands.Choice(name=name, value=name) for name in names if typed in name]
