"""Writes who did what, and why, to a server's log channel."""

import logging
from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.cards.settings import differences
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, explain
from bot.host.actor import Actor
from bot.host.games.change import Change
from bot.host.servers.log_entries import Act, LogEntry
from bot.host.services import Services
from bot.text.language import N_, _, speaking
from engine import events
from engine.events import EndCause

log = logging.getLogger(__name__)

_WORDS = {
    Act.BAN: N_("{actor} banned {player} from playing."),
    Act.UNBAN: N_("{actor} let {player} play again."),
    Act.RESET: N_("{actor} removed {player}'s results."),
    Act.NEW_SEASON: N_("{actor} started season {season}."),
    Act.SETTINGS: N_("{actor} changed the settings."),
    Act.BOARD_ADDED: N_("{actor} added the board {board}."),
    Act.BOARD_EDITED: N_("{actor} edited the board {board}."),
    Act.BOARD_REMOVED: N_("{actor} removed the board {board}."),
    Act.RACE_PAUSED: N_("{actor} paused race {number} in {channel}."),
    Act.RACE_RESUMED: N_("{actor} resumed race {number} in {channel}."),
    Act.RACE_ENDED: N_("{actor} ended race {number} in {channel}."),
    Act.RUNNER_OUT: N_("{actor} took {player} out of race {number}."),
    Act.GAME_VOIDED: N_("{actor} voided game {number}."),
    Act.RACE_VOIDED: N_("{actor} voided race {number}."),
}


class ModerationLog:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        services.games.changes.subscribe(self._follow)
        services.log.subscribe(self._enter)

    def _enter(self, entry: LogEntry) -> None:
        def lines() -> Iterator[str]:
            yield _(
                _WORDS[entry.act],
                actor=markup.user(entry.actor.user_id),
                player=markup.user(entry.user_id),
                season=entry.season,
                number=entry.number,
                channel=markup.channel(entry.actor.channel_id),
                board=markup.plain(entry.board),
            )
            yield from [names.ban_end(entry.until)] if entry.until else ()
            yield from differences(*entry.settings) if entry.settings else ()

        # A change of settings also goes to the old log channel, so that nobody can turn the log off
        # or move it without leaving a trace.
        old = entry.settings[0].log_channel if entry.settings else None
        self._services.tasks.spawn(self._post(entry.actor, lines(), old))

    def _follow(self, change: Change) -> None:
        if change.actor and (acts := list(_acts(change))):
            self._services.tasks.spawn(
                self._post(change.actor, _worded(change, change.actor, acts))
            )

    async def _post(self, actor: Actor, lines: Iterator[str], also_in: int | None = None) -> None:
        """`lines` is lazy, so its text is translated here, into the server's language."""
        settings = await self._services.settings.get(actor.guild_id)
        with speaking(settings.language):
            reason = (
                [_("Reason: {reason}", reason=markup.plain(actor.reason))] if actor.reason else []
            )
            card = Card(markup.fit([*lines, *reason], markup.CONTENT_LIMIT))
        for channel_id in filter(None, {settings.log_channel, also_in}):
            try:
                await self._channels.post(channel_id, card)
            except TROUBLE as trouble:
                log.warning("Could not write to channel %s: %s", channel_id, explain(trouble))


def _acts(change: Change) -> Iterator[str]:
    ended = change.find(events.GameEnded)
    if change.unseated is not None:
        yield N_("{actor} unseated {player} from game {number} in {channel}.")
    if change.find(events.GamePaused):
        yield N_("{actor} paused game {number} in {channel}.")
    elif change.find(events.GameResumed):
        yield N_("{actor} resumed game {number} in {channel}.")
    elif ended and ended.cause in (EndCause.STOPPED, EndCause.AGREED):
        yield N_("{actor} ended game {number} in {channel}.")


def _worded(change: Change, actor: Actor, acts: list[str]) -> Iterator[str]:
    match = change.match
    for words in acts:
        yield _(
            words,
            actor=markup.user(actor.user_id),
            player=names.who(match, change.unseated or 0, mention=True),
            number=match.number,
            channel=markup.channel(match.place.channel_id),
        )
