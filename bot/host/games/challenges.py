"""Who may challenge whom. A challenge is a lobby of two, with the rival's seat kept for them."""

import math
from typing import NamedTuple

from cachetools import TTLCache

from bot.host.actor import Actor
from bot.host.denial import CHANNEL_IS_TAKEN, Denied, Why
from bot.host.games.change import Change
from bot.host.games.live_games import Games
from bot.host.games.lobbies import Lobbies, OpenThread
from bot.host.runtime.bot_time import HOUR, BotTime
from bot.host.servers.access import Access
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.modes import Mode
from storage.model.match import CHALLENGE

# In an hour, from one member and to one member.
MOST_UNACCEPTED = 5


class Rival(NamedTuple):
    user_id: int
    is_bot: bool = False
    sees_channel: bool = True


class _Asked(NamedTuple):
    guild_id: int
    challenger: int
    rival: int


class Challenges:
    def __init__(self, lobbies: Lobbies, games: Games, access: Access, time: BotTime) -> None:
        self._lobbies = lobbies
        self._access = access
        self._unaccepted = TTLCache[_Asked, bool, float](math.inf, HOUR, time.now)
        games.changes.subscribe(self._forget_if_accepted)

    async def open(
        self, actor: Actor, rival: Rival, mode: Mode | None, open_thread: OpenThread | None
    ) -> Change:
        """`open_thread` is used only if the channel is taken."""
        await self._require_can_play(actor, rival)
        asked = _Asked(actor.guild_id, actor.user_id, rival.user_id)
        self._require_no_pestering(asked)
        # Noted first, so that a second request at the same moment is refused.
        self._unaccepted[asked] = True
        try:
            return await self._open(actor, rival, mode, open_thread)
        except BaseException:
            self._unaccepted.pop(asked, None)
            raise

    async def _open(
        self, actor: Actor, rival: Rival, mode: Mode | None, open_thread: OpenThread | None
    ) -> Change:
        duel = GameChoices(rules={"max_players": 2, **(mode.switches if mode else {})})
        try:
            return await self._lobbies.open(actor, duel, rival=rival.user_id)
        except Denied as refusal:
            if refusal.why not in CHANNEL_IS_TAKEN or not open_thread:
                raise
        return await self._lobbies.open(actor, duel, open_thread, rival.user_id)

    async def _require_can_play(self, actor: Actor, rival: Rival) -> None:
        if rival.is_bot or rival.user_id == actor.user_id:
            raise Denied(Why.NOT_A_RIVAL)
        # One answer for both, so that a challenge does not reveal a ban.
        if not rival.sees_channel or await self._access.is_banned(actor.guild_id, rival.user_id):
            raise Denied(Why.RIVAL_CANNOT_PLAY)

    def _require_no_pestering(self, asked: _Asked) -> None:
        if asked in self._unaccepted:
            raise Denied(Why.ALREADY_CHALLENGED)
        here = [each for each in self._unaccepted if each.guild_id == asked.guild_id]
        if sum(each.challenger == asked.challenger for each in here) >= MOST_UNACCEPTED:
            raise Denied(Why.TOO_MANY_CHALLENGES, most=MOST_UNACCEPTED)
        if sum(each.rival == asked.rival for each in here) >= MOST_UNACCEPTED:
            raise Denied(Why.CHALLENGED_ENOUGH)

    def _forget_if_accepted(self, change: Change) -> None:
        before, seats = change.before, change.before.seats
        if change.match.started and before.kind is CHALLENGE:
            challenger, rival = seats.users[seats.host], seats.users[before.challenged]
            asked = _Asked(before.place.guild_id, challenger, rival)
            self._unaccepted.pop(asked, None)
