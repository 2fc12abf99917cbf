"""One log line when a game or race starts, and one when it ends. They name no person."""

import logging

from bot.host.games.change import Change
from bot.host.services import Services
from storage.model.match import Place

log = logging.getLogger(__name__)


class PlayLog:
    def __init__(self, services: Services) -> None:
        services.games.changes.subscribe(self._hear_game)
        services.races.opened.subscribe(lambda race: _tell("Race", race.id, "started", race.place))
        services.races.ended.subscribe(lambda race: _tell("Race", race.id, "ended", race.place))

    def _hear_game(self, change: Change) -> None:
        before, match = change.before, change.match
        if match.started and not before.started:
            _tell("Game", match.id, "started", match.place)
        if match.started and before.live and not match.live:
            _tell("Game", match.id, "ended", match.place)


def _tell(kind: str, its_id: int, verb: str, place: Place) -> None:
    channel = f", channel {place.channel_id}" if place.channel_id else ""
    log.info("%s %s %s: server %s%s", kind, its_id, verb, place.guild_id, channel)
