"""Opens games within a server's settings."""

import asyncio
from collections.abc import Callable

from bot.host import clock
from bot.host.actor import Actor
from bot.host.change import Change
from bot.host.denial import Denied, Why
from bot.host.matches import Matches
from bot.host.shelf import Shelf
from engine import Board, Rules, analyse, new_game
from engine.analysis.figures import game_lengths
from engine.presets import RANDOM
from storage.model.clock import Clock, LobbyClock
from storage.model.match import Forecast, Match, Place
from storage.model.settings import ServerSettings
from storage.servers import ServerStore


def check_timer(seconds: int) -> None:
    if seconds and not clock.SHORTEST_TIMER <= seconds <= clock.LONGEST_TIMER:
        raise Denied(Why.TIMER_RANGE, least=clock.SHORTEST_TIMER, most=clock.LONGEST_TIMER)


class Lobbies:
    def __init__(
        self, matches: Matches, shelf: Shelf, servers: ServerStore, now: Callable[[], float]
    ) -> None:
        self._tables = matches
        self._shelf = shelf
        self._servers = servers
        self._now = now

    async def require_welcome(self, actor: Actor) -> None:
        if await self._servers.is_banned(actor.guild_id, actor.user_id):
            raise Denied(Why.BANNED)

    async def open(
        self, actor: Actor, settings: ServerSettings, board: Board | str, rules: Rules, timer: int
    ) -> Change:
        if settings.channels and not {actor.channel_id, actor.parent_id} & set(settings.channels):
            raise Denied(Why.CHANNEL_NOT_ALLOWED, channels=settings.channels)
        await self.require_welcome(actor)
        check_timer(timer)
        if not _may_pick(actor, settings, timer):
            raise Denied(Why.TIMER_TOO_LONG, most=settings.longest_timer)
        if isinstance(board, str):
            board = await self._shelf.find(actor, board)
        match = await asyncio.to_thread(self._new_match, actor, board, rules, timer)
        return await self._tables.open(match, actor)

    async def rematch(self, actor: Actor, settings: ServerSettings, old: Match) -> Change:
        if actor.user_id not in old.seats.played.values():
            raise Denied(Why.NOT_YOUR_REMATCH)
        board = RANDOM if old.game.board.name == RANDOM else old.game.board
        timer = old.clock.timer if _may_pick(actor, settings, old.clock.timer) else settings.timer
        return await self.open(actor, settings, board, old.game.rules, timer)

    def _new_match(self, actor: Actor, board: Board, rules: Rules, timer: int) -> Match:
        assert actor.interaction_id is not None
        can_post = actor.can_post is not False
        return Match(
            id=actor.interaction_id,
            place=Place(actor.guild_id, actor.channel_id, actor.parent_id),
            game=new_game(board, rules),
            forecast=Forecast(analyse(board, rules).expected_rolls, game_lengths(board, rules)),
            clock=Clock(LobbyClock(self._now()), timer if can_post else 0, can_post=can_post),
        )


def _may_pick(actor: Actor, settings: ServerSettings, timer: int) -> bool:
    return actor.moderator or timer <= settings.longest_timer or timer == settings.timer
