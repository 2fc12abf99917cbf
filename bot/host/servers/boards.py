"""The boards that a server can play: the presets and its own."""

import unicodedata
import zlib
from dataclasses import replace

from cachetools import LRUCache

from bot.boardfile import write_board
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.runtime.workers import Workers
from bot.host.servers import board_jobs, lobby_job
from bot.host.servers.board_jobs import Preview as Preview
from bot.host.servers.log_entries import Act, Log
from bot.host.servers.settings_cache import SettingsCache
from engine import PRESET_NAMES, Board, Game, Rules, preset
from engine.presets import daily_board
from engine.random_boards import RANDOM, tactical_board
from storage.model.match import Forecast
from storage.model.settings import ServerSettings
from storage.servers.boards import MAX_BOARDS, BoardStore, NameTaken, TooManyBoards

MAX_NAME = 32
_CACHED_SET_UPS, _CACHED_NIGHTS = 128, 16
# The boards of the latest days are kept, so an older one never pushes today's out.
CACHED_DAYS = 32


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


def fingerprint(board: Board) -> str:
    return f"{zlib.crc32(write_board(board)):x}"


def _require_moderator(actor: Actor) -> None:
    """Discord shows every member all of `/boards`, so the refusal says which parts are theirs."""
    if not actor.moderator:
        raise Denied(Why.BOARDS_MODERATOR_ONLY)


class Boards:
    def __init__(
        self,
        boards: BoardStore,
        settings: SettingsCache,
        workers: Workers,
        log: Log,
    ) -> None:
        self._log = log
        self._boards = boards
        self._settings = settings
        self._workers = workers
        self._daily: dict[int, Board] = {}
        self._nightly = LRUCache[float, Board](_CACHED_NIGHTS)
        self._set_up = LRUCache[tuple[Board, Rules], tuple[Game, Forecast]](_CACHED_SET_UPS)

    async def own(self, guild_id: int) -> list[Board]:
        return await self._boards.all(guild_id)

    async def own_names(self, guild_id: int) -> list[str]:
        return await self._boards.names(guild_id)

    async def find(self, actor: Actor, name: str) -> Board:
        name = tidy(name).casefold()
        if name == RANDOM:
            async with self._workers.turn_for_game(actor.guild_id) as call:
                return await call(preset, name, actor.interaction_id)
        if name in PRESET_NAMES:
            return preset(name)
        if name.isprintable() and (board := await self._boards.get(actor.guild_id, name)):
            return board
        raise Denied(Why.NO_SUCH_BOARD)

    async def for_rematch(self, actor: Actor, played: Board) -> Board:
        """A new random board, or the server's own as it is now. One that is gone plays on."""
        if played.name == RANDOM:
            return await self.find(actor, RANDOM)
        return await self._boards.get(actor.guild_id, played.name) or played

    async def of_day(self, guild_id: int, day: int) -> Board:
        if not (board := self._daily.get(day)):
            async with self._workers.turn_for_game(guild_id) as call:
                board = self._daily.get(day) or await call(daily_board, day)
                self._daily[day] = board
                if len(self._daily) > CACHED_DAYS:
                    del self._daily[min(self._daily)]
        return board

    async def of_night(self, guild_id: int, starts_at: float, secret: str) -> Board:
        """A new board, made from `secret` so that nobody can work it out beforehand.

        Nights that start at the same moment share one, which spares the workers at a popular hour.
        """
        if not (board := self._nightly.get(starts_at)):
            async with self._workers.turn_for_game(guild_id) as call:
                board = self._nightly.get(starts_at) or await call(tactical_board, secret)
                board = self._nightly.setdefault(starts_at, board)
        return board

    async def preview(self, actor: Actor, name: str, rules: Rules) -> Preview:
        self._workers.require_room(actor.guild_id)
        board = await self.find(actor, name)
        return await self._workers.run(actor.guild_id, board_jobs.preview, board, rules)

    async def set_up(self, guild_id: int, board: Board, rules: Rules) -> tuple[Game, Forecast]:
        """An empty lobby. Raises `BoardError` if the board cannot be played by these rules."""
        key = (board, rules)
        if not (ready := self._set_up.get(key)):
            async with self._workers.turn_for_game(guild_id, board) as call:
                # An earlier job may have done it while this one waited.
                ready = self._set_up.get(key) or await call(lobby_job.set_up, board, rules)
                self._set_up[key] = ready
        return ready

    async def require_may_add(self, actor: Actor, name: str) -> None:
        """Refuse early, before anyone types a whole board."""
        _require_moderator(actor)
        names = await self._boards.names(actor.guild_id)
        if checked_name(name).casefold() in names:
            raise Denied(Why.BOARD_NAME_TAKEN)
        if len(names) >= MAX_BOARDS:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS)

    async def add(self, actor: Actor, name: str, source: bytes, replacing: str = "") -> Preview:
        """`replacing` is the `fingerprint` of the board being edited. No other is replaced.

        If another has the name, the refusal gives its fingerprint, with which to replace it.
        """
        _require_moderator(actor)
        # All the work comes before the save, so that "busy" means that nothing was added.
        preview = await self._workers.run(
            actor.guild_id, board_jobs.preview_file, source, checked_name(name)
        )
        settings = await self._settings.get(actor.guild_id)
        if settings.board.casefold() == preview.board.name.casefold():
            # Every `/newgame` plays the default by the server's rules, so it must work with them.
            await self.set_up(actor.guild_id, preview.board, settings.rules)
        stored = await self._boards.get(actor.guild_id, preview.board.name.casefold())
        if stored and fingerprint(stored) != replacing:
            raise Denied(Why.BOARD_CHANGED, fingerprint=fingerprint(stored))
        overwrite = stored is not None
        act = Act.BOARD_EDITED if overwrite else Act.BOARD_ADDED
        try:
            entry = self._log.entry(actor, act, board=preview.board.name)
            await self._boards.add(actor.guild_id, preview.board, overwrite, entry)
        except NameTaken:
            raise Denied(Why.BOARD_NAME_TAKEN) from None
        except TooManyBoards:
            raise Denied(Why.TOO_MANY_BOARDS, most=MAX_BOARDS) from None
        return preview

    async def require_may_remove(self, actor: Actor, name: str) -> bool:
        """Returns whether it is the server's default."""
        _require_moderator(actor)
        name = tidy(name).casefold()
        if name not in await self._boards.names(actor.guild_id):
            raise Denied(Why.NO_SUCH_BOARD)
        return (await self._settings.get(actor.guild_id)).board.casefold() == name

    async def remove(self, actor: Actor, name: str) -> bool:
        """Returns whether it was the server's default."""
        was_default = await self.require_may_remove(actor, name)
        entry = self._log.entry(actor, Act.BOARD_REMOVED, board=tidy(name))
        await self._boards.remove(actor.guild_id, tidy(name), entry)
        if was_default:
            usual = ServerSettings().board
            await self._settings.change(
                actor.guild_id, lambda old: replace(old, board=usual, board_chosen=False)
            )
        return was_default
