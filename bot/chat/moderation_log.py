"""Writes who did what, and why, to a server's log channel."""

import logging

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.live.channels import Channels
from bot.chat.trouble import TROUBLE, explain
from bot.host.actor import Actor
from bot.host.change import Change
from bot.host.moderation import Act, LogEntry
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
}


class ModerationLog:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        services.matches.changes.subscribe(self._follow)
        services.moderation.log.subscribe(self._enter)

    def _enter(self, entry: LogEntry) -> None:
        player = markup.user(entry.user_id)
        self.write(entry.actor, _WORDS[entry.act], player=player, season=entry.season)

    def write(self, actor: Actor, words: str, **values: object) -> None:
        """`words` are not yet translated, and name the actor as `{actor}`."""
        self._services.tasks.spawn(self._post(actor, words, values))

    def _follow(self, change: Change) -> None:
        match, actor = change.match, change.actor
        if actor is None:
            return
        game = {"number": match.number, "channel": markup.channel(match.place.channel_id)}
        for seat in change.before.seated:
            if match.seats[seat].barred:
                words = N_("{actor} unseated {player} from game {number} in {channel}.")
                self.write(actor, words, player=names.who(match, seat, mention=True), **game)
        for event in change.events:
            match event:
                case events.GamePaused():
                    self.write(actor, N_("{actor} paused game {number} in {channel}."), **game)
                case events.GameResumed():
                    self.write(actor, N_("{actor} resumed game {number} in {channel}."), **game)
                case events.GameEnded(EndCause.STOPPED | EndCause.AGREED):
                    self.write(actor, N_("{actor} ended game {number} in {channel}."), **game)

    async def _post(self, actor: Actor, words: str, values: dict[str, object]) -> None:
        settings = await self._services.settings.get(actor.guild_id)
        if settings.log_channel is None:
            return
        with speaking(settings.language):
            lines = [_(words, actor=markup.user(actor.user_id), **values)]
            if actor.reason:
                lines.append(_("Reason: {reason}", reason=markup.plain(actor.reason)))
        try:
            await self._channels.post(settings.log_channel, Card("\n".join(lines)))
        except TROUBLE as trouble:
            log.warning("Could not write to channel %s: %s", settings.log_channel, explain(trouble))
