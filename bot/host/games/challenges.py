"""Who may challenge whom. A challenge is a lobby of two, with the rival's seat kept for them."""

import math
from typing import NamedTuple

from cachetools import TTLCache

from bot.host.actor import Actor
from bot.host.denial import CHANNEL_IS_TAKEN, Denied, Why
from bot.host.games.change import Change
from bot.host.games.live_games import Games
from bot.host.games.lobbies import Lobbies, OpenThread
from bot.host.runtime.bot_time import DAY, HOUR, BotTime
from bot.host.servers.access import Access
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.modes import Mode
from engine import Rules
from engine.strategy import Level
from storage.model.match import CHALLENGE

# In an hour, from one member and to one member.
MOST_UNACCEPTED = 5


class Rival(NamedTuple):
    user_id: int
    is_bot: bool = False
    sees_channel: bool = True


class Terms(NamedTuple):
    """A slow duel gets a thread of its own. Any other gets one only if the channel is taken."""

    mode: Mode | None
    slow: bool
    open_thread: OpenThread | None


class _Asked(NamedTuple):
    guild_id: int
    challenger: int
    rival: int


class Challenges:
    def __init__(self, lobbies: Lobbies, games: Games, access: Access, time: BotTime) -> None:
        self._lobbies = lobbies
        self._access = access
        self._unaccepted = TTLCache[_Asked, bool, float](math.inf, HOUR, time.now)
        # These still count towards the limits, but leave room to ask the same member once more.
        self._called_off = TTLCache[_Asked, bool, float](math.inf, HOUR, time.now)
        games.changes.subscribe(self._note_outcome)

    async def open(self, actor: Actor, rival: Rival | Level, terms: Terms) -> Change:
        if isinstance(rival, Level):
            return await self._open(actor, rival, terms)
        await self._require_can_play(actor, rival)
        asked = _Asked(actor.guild_id, actor.user_id, rival.user_id)
        self._require_no_pestering(asked)
        # Noted first, so that a second request at the same moment is refused.
        self._unaccepted[asked] = True
        try:
            return await self._open(actor, rival.user_id, terms)
        except BaseException:
            self._unaccepted.pop(asked, None)
            raise

    async def _open(self, actor: Actor, rival: int | Level, terms: Terms) -> Change:
        usual = (await self._access.settings_if_allowed(actor)).rules
        mode = terms.mode or (Mode.TACTICS if usual == Rules() else None)
        rules = {"max_players": 2, **(mode.switches if mode else {})}
        duel = GameChoices(timer=DAY if terms.slow else None, rules=rules)
        if not terms.slow:
            try:
                return await self._lobbies.open(actor, duel, rival=rival)
            except Denied as refusal:
                if refusal.why not in CHANNEL_IS_TAKEN or not terms.open_thread:
                    raise
        return await self._lobbies.open(actor, duel, terms.open_thread, rival)

    async def _require_can_play(self, actor: Actor, rival: Rival) -> None:
        if rival.is_bot or rival.user_id == actor.user_id:
            raise Denied(Why.NOT_A_RIVAL)
        # One answer for both, so that a challenge does not reveal a ban.
        if not rival.sees_channel or await self._access.is_banned(actor.guild_id, rival.user_id):
            raise Denied(Why.RIVAL_CANNOT_PLAY)

    def _require_no_pestering(self, asked: _Asked) -> None:
        if asked in self._unaccepted:
            raise Denied(Why.ALREADY_CHALLENGED)
        recent = (*self._unaccepted, *self._called_off)
        here = [each for each in recent if each.guild_id == asked.guild_id]
        if sum(each.challenger == asked.challenger for each in here) >= MOST_UNACCEPTED:
            raise Denied(Why.TOO_MANY_CHALLENGES, most=MOST_UNACCEPTED)
        if sum(each.rival == asked.rival for each in here) >= MOST_UNACCEPTED:
            raise Denied(Why.CHALLENGED_ENOUGH)

    def _note_outcome(self, change: Change) -> None:
        before, match, users = change.before, change.match, change.before.seats.users
        if before.kind is not CHALLENGE or (match.live and not match.started):
            return
        asked = _Asked(before.place.guild_id, users[before.seats.host], users[before.challenged])
        by_challenger = change.actor and change.actor.user_id == asked.challenger
        if match.started:
            self._unaccepted.pop(asked, None)
            self._called_off.pop(asked, None)
        elif by_challenger and not before.rematch_of and asked not in self._called_off:
            self._unaccepted.pop(asked, None)
            self._called_off[asked] = True
