"""Writes who did what, and why, to a server's log channel."""

import logging

import discord

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card
from bot.chat.reply import TROUBLE, explain
from bot.host.actor import Actor
from bot.host.change import Change
from bot.host.host import Host
from bot.text.language import N_, _, speaking
from engine import events
from engine.events import EndCause

log = logging.getLogger(__name__)


class ModerationLog:
    def __init__(self, client: discord.Client, host: Host) -> None:
        self._client = client
        self._host = host
        host.matches.changes.subscribe(self._follow)

    def write(self, actor: Actor, words: str, **values: object) -> None:
        """`words` are not yet translated, and name the actor as `{actor}`."""
        self._host.tasks.spawn(self._post(actor, words, values))

    def _follow(self, change: Change) -> None:
        match, actor = change.match, change.actor
        if actor is None:
            return
        game = {"number": match.number, "channel": markup.channel(match.place.channel_id)}
        for seat in change.before.seated:
            if match.seats[seat].barred:
                words = N_("{actor} unseated {player} from game {number} in {channel}.")
                self.write(actor, words, player=names.who(match, seat), **game)
        for event in change.events:
            match event:
                case events.GamePaused():
                    self.write(actor, N_("{actor} paused game {number} in {channel}."), **game)
                case events.GameResumed():
                    self.write(actor, N_("{actor} resumed game {number} in {channel}."), **game)
                case events.GameEnded(EndCause.STOPPED | EndCause.AGREED):
                    self.write(actor, N_("{actor} ended game {number} in {channel}."), **game)

    async def _post(self, actor: Actor, words: str, values: dict[str, object]) -> None:
        settings = await self._host.settings.get(actor.guild_id, None)
        if settings.log_channel is None:
            return
        with speaking(settings.language):
            lines = [_(words, actor=markup.user(actor.user_id), **values)]
            if actor.reason:
                lines.append(_("Reason: {reason}", reason=markup.plain(actor.reason)))
        channel = self._client.get_partial_messageable(settings.log_channel)
        try:
            await channel.send(**Card("\n".join(lines)).to_send())
        except TROUBLE as trouble:
            log.warning("Could not write to log channel %s: %s", channel.id, explain(trouble))
