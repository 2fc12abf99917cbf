"""The boards that a server can play: the presets and its own."""

import asyncio
import unicodedata
from dataclasses import replace

from bot.boardfile import read_board
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from engine import PRESET_NAMES, Board, preset
from engine.validation import check_board
from storage.boards import MAX_BOARDS, BoardStore, NameTaken, TooManyBoards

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


class Shelf:
    def __init__(self, boards: BoardStore) -> None:
        self._boards = boards

    async def find(self, actor: Actor, name: str) -> Board:
        name = tidy(name).casefold()
        if name in PRESET_NAMES:
            return await asyncio.to_thread(preset, name, actor.interaction_id)
        if name.isprintable() and (board := await self._boards.get(actor.guild_id, name)):
            return board
        raise Denied(Why.NO_SUCH_BOARD)

    async def check_room(self, guild_id: int, name: str) -> None:
        """Refuse early, before anyone types a whole board."""
        names = await self._boards.names(guild_id)
        if checked_name(name).casefold() in names:
            raise Denied(Why.BOARD_NAME_TAKEN)
        if len(names) >= MAX_BOARDS:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS)

    async def add(self, guild_id: int, name: str, source: bytes) -> Board:
        board = replace(await asyncio.to_thread(read_board, source), name=checked_name(name))
        await asyncio.to_thread(check_board, board)
        try:
            await self._boards.add(guild_id, board)
        except NameTaken:
            raise Denied(Why.BOARD_NAME_TAKEN) from None
        except TooManyBoards:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS) from None
        return board

    async def remove(self, guild_id: int, name: str) -> None:
        if not (name.isprintable() and await self._boards.remove(guild_id, tidy(name))):
            raise Denied(Why.NO_SUCH_BOARD)
