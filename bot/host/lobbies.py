"""Opens games within a server's settings, and says who may join them."""

from collections.abc import Callable

from bot.host import actions
from bot.host.actor import Actor
from bot.host.boards import Boards
from bot.host.change import Change
from bot.host.choices import GameChoices
from bot.host.denial import Denied, Why
from bot.host.games import Games
from bot.host.matches import Matches
from bot.host.server_settings import SettingsCache
from engine import Board, Game, Rules
from engine.presets import RANDOM
from storage.model.clock import Clock, LobbyClock
from storage.model.match import Forecast, Match, Place
from storage.model.settings import ServerSettings
from storage.servers import ServerStore


class Lobbies:
    def __init__(
        self,
        matches: Matches,
        games: Games,
        boards: Boards,
        settings: SettingsCache,
        servers: ServerStore,
        now: Callable[[], float],
    ) -> None:
        self._matches = matches
        self._games = games
        self._boards = boards
        self._settings = settings
        self._servers = servers
        self._now = now

    async def open(self, actor: Actor, choices: GameChoices) -> Change:
        settings = await self._settings_if_allowed(actor)
        chosen = choices.over(settings)
        if not _may_pick(actor, settings, chosen.timer):
            raise Denied(Why.TIMER_TOO_LONG, most=settings.longest_timer)
        board = await self._boards.find(actor, chosen.board)
        return await self._open(actor, board, chosen.rules, chosen.timer)

    async def rematch(self, actor: Actor, game_id: int) -> tuple[Change, tuple[int, ...]]:
        """The new lobby, and the users to call to it."""
        if not (old := await self._games.find(actor, game_id)):
            raise Denied(Why.OLD_BUTTON)
        players, board, timer = old.seats.played.values(), old.game.board, old.clock.timer
        if actor.user_id not in players:
            raise Denied(Why.NOT_YOUR_REMATCH)
        settings = await self._settings_if_allowed(actor)
        board = await self._boards.find(actor, RANDOM) if board.name == RANDOM else board
        timer = timer if _may_pick(actor, settings, timer) else settings.timer
        change = await self._open(actor, board, old.game.rules, timer)
        # Once any game has followed it, this one has had its one ping.
        first = change.follows is not None and change.follows.id == old.id
        return change, tuple(user for user in players if first and user != actor.user_id)

    async def join(self, actor: Actor, game_id: int | None = None) -> Change:
        await self._require_not_banned(actor)
        return await self._games.act(actor, actions.join, game_id)

    async def _settings_if_allowed(self, actor: Actor) -> ServerSettings:
        settings = await self._settings.get(actor.guild_id)
        if settings.channels and not {actor.channel_id, actor.parent_id} & set(settings.channels):
            raise Denied(Why.CHANNEL_NOT_ALLOWED, channels=settings.channels)
        await self._require_not_banned(actor)
        return settings

    async def _require_not_banned(self, actor: Actor) -> None:
        if await self._servers.is_banned(actor.guild_id, actor.user_id):
            raise Denied(Why.BANNED)

    async def _open(self, actor: Actor, board: Board, rules: Rules, timer: int) -> Change:
        game, forecast = await self._boards.set_up(actor.guild_id, board, rules)
        match = self._new_match(actor, game, forecast, timer)
        return await self._matches.open(match, actor)

    def _new_match(self, actor: Actor, game: Game, forecast: Forecast, timer: int) -> Match:
        assert actor.interaction_id is not None
        can_post = actor.can_post is not False
        return Match(
            id=actor.interaction_id,
            place=Place(actor.guild_id, actor.channel_id, actor.parent_id),
            game=game,
            forecast=forecast,
            clock=Clock(LobbyClock(self._now()), timer if can_post else 0, can_post=can_post),
        )


def _may_pick(actor: Actor, settings: ServerSettings, timer: int) -> bool:
    return actor.moderator or timer <= settings.longest_timer or timer == settings.timer
