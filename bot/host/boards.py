"""The boards that a server can play: the presets and its own."""

import asyncio
import unicodedata
from dataclasses import replace
from typing import NamedTuple

from bot.boardfile import read_board
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.pictures import Pictures
from bot.host.server_settings import SettingsCache
from engine import PRESET_NAMES, Board, Figures, Rules, analyse, board_warnings, new_game, preset
from engine.analysis.validation import check_board
from engine.problems import Problem
from storage.boards import MAX_BOARDS, BoardStore, NameTaken, TooManyBoards
from storage.model.settings import ServerSettings

MAX_NAME = 32


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def checked_name(name: str) -> str:
    name = tidy(name)
    plain = all(unicodedata.category(c)[0] in "LMN" or c in " -_'" for c in name)
    if not (plain and 1 <= len(name) <= MAX_NAME):
        raise Denied(Why.BOARD_NAME, most=MAX_NAME)
    if name.casefold() in PRESET_NAMES:
        raise Denied(Why.BOARD_NAME_TAKEN)
    return name


class Preview(NamedTuple):
    board: Board
    rules: Rules
    figures: Figures
    warnings: tuple[Problem, ...]
    picture: bytes


class Boards:
    def __init__(self, boards: BoardStore, settings: SettingsCache, pictures: Pictures) -> None:
        self._boards = boards
        self._settings = settings
        self._pictures = pictures

    async def own(self, guild_id: int) -> list[Board]:
        return await self._boards.all(guild_id)

    async def own_names(self, guild_id: int) -> list[str]:
        return await self._boards.names(guild_id)

    async def find(self, actor: Actor, name: str) -> Board:
        name = tidy(name).casefold()
        if name in PRESET_NAMES:
            return await asyncio.to_thread(preset, name, actor.interaction_id)
        if name.isprintable() and (board := await self._boards.get(actor.guild_id, name)):
            return board
        raise Denied(Why.NO_SUCH_BOARD)

    async def preview(self, actor: Actor, name: str, rules: Rules) -> Preview:
        board = await self.find(actor, name)
        figures, warnings, game = await asyncio.to_thread(
            lambda: (analyse(board, rules), board_warnings(board), new_game(board, rules))
        )
        return Preview(board, rules, figures, warnings, await self._pictures.board(game))

    async def require_may_add(self, actor: Actor, name: str) -> None:
        """Refuse early, before anyone types a whole board."""
        actor.require_moderator()
        names = await self._boards.names(actor.guild_id)
        if checked_name(name).casefold() in names:
            raise Denied(Why.BOARD_NAME_TAKEN)
        if len(names) >= MAX_BOARDS:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS)

    async def add(self, actor: Actor, name: str, source: bytes) -> Preview:
        actor.require_moderator()
        board = replace(await asyncio.to_thread(read_board, source), name=checked_name(name))
        await asyncio.to_thread(check_board, board)
        try:
            await self._boards.add(actor.guild_id, board)
        except NameTaken:
            raise Denied(Why.BOARD_NAME_TAKEN) from None
        except TooManyBoards:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS) from None
        return await self.preview(actor, name, Rules())

    async def remove(self, actor: Actor, name: str) -> None:
        actor.require_moderator()
        if not (name.isprintable() and await self._boards.remove(actor.guild_id, tidy(name))):
            raise Denied(Why.NO_SUCH_BOARD)
        if (await self._settings.get(actor.guild_id)).board.casefold() == tidy(name).casefold():
            usual = ServerSettings().board
            await self._settings.change(actor.guild_id, lambda old: replace(old, board=usual))
