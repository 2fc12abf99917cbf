"""Opens games within a server's settings, and says who may join them."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import actions, series
from bot.host.games.change import Change
from bot.host.games.draft import Draft
from bot.host.games.live_games import Games
from bot.host.runtime.bot_time import BotTime
from bot.host.servers.access import Access
from bot.host.servers.boards import Boards
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.modes import Mode
from engine import Board, Game, Rules
from engine.rules import MIN_PLAYERS
from engine.strategy import Level
from storage.model.clock import Clock, LobbyClock
from storage.model.match import Forecast, Match, Place
from storage.model.seats import Seat
from storage.model.settings import ServerSettings

# Returns the new thread's id.
OpenThread = Callable[[], Awaitable[int]]


class Lobbies:
    def __init__(
        self,
        games: Games,
        boards: Boards,
        access: Access,
        time: BotTime,
    ) -> None:
        self._games = games
        self._boards = boards
        self._access = access
        self._now = time.now

    async def open(
        self,
        actor: Actor,
        choices: GameChoices,
        open_thread: OpenThread | None = None,
        rival: int | Level | None = None,
    ) -> Change:
        """A game in its own thread blocks no channel, so the limit on timers does not apply."""
        settings = await self._access.settings_if_allowed(actor)
        chosen = choices.over(settings)
        if not open_thread and not _may_pick(actor, settings, chosen.timer):
            raise Denied(Why.TIMER_TOO_LONG, most=settings.longest_timer)
        board = await self._boards.find(actor, chosen.board)
        actor = replace(actor, can_post=True) if open_thread else actor
        match = await self._prepare(actor, board, chosen.rules, chosen.timer)
        if open_thread:
            await self._games.require_may_host(actor)
            match = replace(
                match, place=Place(actor.guild_id, await open_thread(), actor.channel_id, False)
            )
        return await self._open_against(match, actor, rival)

    async def _open_against(self, match: Match, actor: Actor, rival: int | Level | None) -> Change:
        """`rival` is a member whose seat is kept, or the level of a computer."""
        if not isinstance(rival, Level):
            return await self._games.open(match, actor, rival=rival)
        # Where the bot cannot post, only a click on Start can bring up the board.
        match = replace(match, starts_itself=match.clock.can_post)
        return await self._games.open(match, actor, [Seat(computer=True, level=rival)])

    async def change(
        self, actor: Actor, game_id: int, *, mode: Mode | None = None, board: str | None = None
    ) -> Change:
        """Gives a lobby another mode or board."""
        old = await self._games.find(actor, game_id)
        if not old or not old.live:
            raise Denied(Why.OLD_BUTTON)
        actions.require_may_set_up(old, actor)
        chosen = await self._boards.find(actor, board) if board else old.game.board
        rules = mode.over(old.game.rules) if mode else old.game.rules
        # This can take a while, so the channel is not locked yet.
        empty, forecast = await self._boards.set_up(actor.guild_id, chosen, rules)

        def set_up(draft: Draft, _actor: Actor) -> None:
            actions.require_may_set_up(draft.match, actor)
            if (draft.game.board, draft.game.rules) != (old.game.board, old.game.rules):
                raise Denied(Why.BUSY)  # Or this would undo the change that came in between.
            draft.set_up(empty, forecast)

        return await self._games.act(actor, set_up, game_id)

    async def rematch(self, actor: Actor, game_id: int) -> tuple[Change, tuple[int, ...]]:
        """Opens the lobby, or joins it if another player has. Returns whom to ping, too."""
        if not (old := await self._games.find(actor, game_id)):
            raise Denied(Why.OLD_BUTTON)
        players = old.seats.played.values()
        if actor.user_id not in players:
            raise Denied(Why.NOT_YOUR_REMATCH)
        try:
            change = await self._open_again(actor, old)
        except Denied as refusal:
            lobby = await self._games.find(actor) if refusal.why is Why.GAME_HERE else None
            if not lobby or lobby.started or lobby.rematch_of != old.id:
                raise
            return await self.join(actor, lobby.id), ()
        # Players are pinged only if this is the first game in the channel since theirs.
        first = change.follows is not None and change.follows.id == old.id
        others = [user for user in players if first and user != actor.user_id]
        banned = partial(self._access.is_banned, actor.guild_id)
        return change, tuple([user for user in others if not await banned(user)])

    async def _open_again(self, actor: Actor, old: Match) -> Change:
        settings = await self._access.settings_if_allowed(actor)
        board, timer = await self._boards.for_rematch(actor, old.game.board), old.clock.timer
        if not old.place.parent_id and not _may_pick(actor, settings, timer):
            timer = settings.timer
        rival = await self._rival_in(old, actor)
        rules = replace(old.game.rules, max_players=MIN_PLAYERS) if rival else old.game.rules
        match = replace(await self._prepare(actor, board, rules, timer), rematch_of=old.id)
        if not rival:
            computers = [seat for seat in old.seats.all if seat.computer and seat.played]
            return await self._games.open(match, actor, computers)
        # Whoever calls the rematch gets its first seat.
        score, own = series.score(old), old.seats.seat_of(actor.user_id)
        wins = tuple(score[seat] for seat in sorted(score, key=lambda seat: seat != own))
        return await self._open_against(replace(match, series=wins), actor, rival)

    async def _rival_in(self, old: Match, actor: Actor) -> int | Level | None:
        """The other side of a duel, unless they have since been banned or forgotten."""
        for seat in series.score(old).keys() - {old.seats.seat_of(actor.user_id)}:
            if old.seats[seat].computer:
                return old.seats[seat].level
            user_id = old.seats.users.get(seat)
            if user_id and not await self._access.is_banned(actor.guild_id, user_id):
                return user_id
        return None

    async def join(self, actor: Actor, game_id: int | None = None) -> Change:
        await self._access.require_not_banned(actor)
        return await self._games.act(actor, actions.join, game_id)

    async def _prepare(self, actor: Actor, board: Board, rules: Rules, timer: int) -> Match:
        game, forecast = await self._boards.set_up(actor.guild_id, board, rules)
        return self._new_match(actor, game, forecast, timer)

    def _new_match(self, actor: Actor, game: Game, forecast: Forecast, timer: int) -> Match:
        assert actor.interaction_id is not None
        can_post = actor.can_post is not False
        return Match(
            id=actor.interaction_id,
            place=actor.place,
            game=game,
            forecast=forecast,
            clock=Clock(LobbyClock(self._now()), timer if can_post else 0, can_post=can_post),
        )


def _may_pick(actor: Actor, settings: ServerSettings, timer: int) -> bool:
    return actor.moderator or timer <= settings.longest_timer or timer == settings.timer
