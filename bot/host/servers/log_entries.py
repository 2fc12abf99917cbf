"""Makes the entries for a server's log channel. Each is saved together with its act."""

import logging
from typing import Any

from bot.host.actor import Actor
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.owed import PERSONAL_LIFE
from storage import codec
from storage.model.log_entry import Act as Act
from storage.model.log_entry import Deed, LogEntry
from storage.model.owed import Contents

log = logging.getLogger(__name__)


class Log:
    """`facts` are further fields of `Deed`, and `target` is the member who was acted on."""

    def __init__(self, time: BotTime) -> None:
        self._date = time.calendar

    def entry(self, actor: Actor, *acts: Act, target: int | None = None, **facts: Any) -> LogEntry:
        """Hand the entry to the repository that saves the act."""
        now = self._date()
        deed = Deed(acts=acts, at=now, channel_id=actor.channel_id, **facts)
        people = Contents(
            user_id=actor.user_id,
            target_id=target,
            reason=actor.reason,
            expires_at=now + PERSONAL_LIFE,
        )
        return LogEntry(actor.guild_id, deed, people)

    def failure(
        self, guild_id: int, act: Act, cause: str, target: int | None = None, **facts: Any
    ) -> LogEntry:
        """The entry that a `Duty` returns for what it could not do."""
        now = self._date()
        deed = Deed(acts=(act,), at=now, cause=cause, **facts)
        return LogEntry(guild_id, deed, Contents(target_id=target, expires_at=now + PERSONAL_LIFE))


def stored_deed(entry: Contents) -> Deed | None:
    """None if it is damaged, so that it does not hold up the entries behind it."""
    try:
        return codec.decode(Deed, entry.details or b"")
    except codec.Undecodable as damage:
        log.warning("Left out a damaged log entry: %s", damage)
        return None
