"""One log line when a game or race starts, and one when it ends. They name no person."""

import logging

from cachetools import LRUCache

from bot.host.change import Change
from bot.host.services import Services
from storage.model.match import Place
from storage.model.race import Race

log = logging.getLogger(__name__)

_REMEMBERED = 2000


class PlayLog:
    def __init__(self, services: Services) -> None:
        self._told = LRUCache[tuple[int, bool], bool](_REMEMBERED)
        services.matches.changes.subscribe(self._hear_game)
        services.races.changes.subscribe(self._hear_race)

    def _hear_game(self, change: Change) -> None:
        before, match = change.before, change.match
        if match.started and not before.started:
            _tell("Game", match.id, "started", match.place)
        if match.started and before.live and not match.live:
            _tell("Game", match.id, "ended", match.place)

    def _hear_race(self, race: Race) -> None:
        # Races are heard of at every save, and without a number when their opening failed.
        just_opened = race.number and not race.card_id and not race.entered
        if (just_opened or not race.live) and (race.id, race.live) not in self._told:
            self._told[race.id, race.live] = True
            _tell("Race", race.id, "started" if race.live else "ended", race.place)


def _tell(kind: str, its_id: int, verb: str, place: Place) -> None:
    channel = f", channel {place.channel_id}" if place.channel_id else ""
    log.info("%s %s %s: server %s%s", kind, its_id, verb, place.guild_id, channel)
