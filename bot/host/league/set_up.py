"""Applies the set-up form. Each answer is saved by itself, so a bad one costs no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Protocol

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.league.game_nights import GameNights
from bot.host.league.night_times import parse_time
from bot.host.servers.configuration import Configuration
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.settings_cache import SettingsCache
from storage.model.settings import GameNight, ServerSettings


class Question(Enum):
    CHANNEL = auto()
    TIME_ZONE = auto()
    GAME_NIGHT = auto()
    ROLE = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Answers:
    """`parent_id` is set if the channel is a thread. With no `weekday` there is no game night."""

    channel_id: int
    parent_id: int | None
    time_zone: str
    weekday: int | None
    time: str
    wants_role: bool


class Server(Protocol):
    """The server in Discord. What cannot be done there raises `Denied`."""

    def require_posts_in(self, channel_id: int, parent_id: int | None) -> None: ...
    def has_role(self, role_id: int | None) -> bool: ...
    async def role_can_be_given(self) -> bool: ...
    def require_may_choose(self, role_id: int) -> None: ...
    def spare_role(self, made: int | None) -> int | None: ...
    async def make_role(self) -> int: ...


class SetUp:
    def __init__(
        self, settings: SettingsCache, configuration: Configuration, game_nights: GameNights
    ) -> None:
        self._settings = settings
        self._change = configuration.change
        self._game_nights = game_nights
        self._making_roles: set[int] = set()

    async def apply(self, actor: Actor, answers: Answers, server: Server) -> dict[Question, Denied]:
        """Returns why each field that was not saved was refused."""
        actor.require_manager()
        old = await self._settings.get(actor.guild_id)
        refused: dict[Question, Denied] = {}

        @contextmanager
        def saving(field: Question) -> Iterator[None]:
            try:
                yield
            except Denied as no:
                refused[field] = no

        with saving(Question.CHANNEL):
            server.require_posts_in(answers.channel_id, answers.parent_id)
            await self._change(actor, GameChoices(), {"news_channel": answers.channel_id})
        with saving(Question.TIME_ZONE):
            await self._change(actor, GameChoices(), {}, time_zone=answers.time_zone)
        with saving(Question.GAME_NIGHT):
            night = _night(old, answers, has_channel=Question.CHANNEL not in refused)
            if night != old.game_night:
                if night and Question.TIME_ZONE in refused:
                    raise Denied(Why.NIGHT_NEEDS_THE_ZONE)
                await self._game_nights.schedule(actor, night)
        with saving(Question.ROLE):
            await self._set_role(actor, answers.wants_role, server)
        return refused

    async def _set_role(self, actor: Actor, wanted: bool, server: Server) -> None:
        # Two forms that are sent at once must not make a role each.
        if actor.guild_id in self._making_roles:
            raise Denied(Why.BUSY)
        self._making_roles.add(actor.guild_id)
        try:
            settings = await self._settings.get(actor.guild_id)
            role = settings.champion_role
            if not wanted:
                if role:
                    await self._change(actor, GameChoices(), {}, clear="champion_role")
            elif not role or not server.has_role(role):
                role = server.spare_role(settings.made_role) or await server.make_role()
                await self._change(actor, GameChoices(), {"champion_role": role, "made_role": role})
            elif not await server.role_can_be_given():
                # Choosing it again mends it, if whoever chose it has gone or lost their powers.
                server.require_may_choose(role)
                await self._change(actor, GameChoices(), {"champion_role": role})
        finally:
            self._making_roles.remove(actor.guild_id)


def _night(old: ServerSettings, answers: Answers, *, has_channel: bool) -> GameNight | None:
    """A game night keeps its name and its ping, and also its channel if it has one of its own."""
    if answers.weekday is None:
        return None
    night, minutes = old.game_night, parse_time(answers.time)
    if night is None:
        if not has_channel:
            raise Denied(Why.NIGHT_NEEDS_THE_CHANNEL)
        night = GameNight(
            weekday=answers.weekday,
            minutes=minutes,
            channel_id=answers.channel_id,
            parent_id=answers.parent_id,
        )
    elif has_channel and night.channel_id == old.news_channel:
        night = replace(night, channel_id=answers.channel_id, parent_id=answers.parent_id)
    return replace(night, weekday=answers.weekday, minutes=minutes)
