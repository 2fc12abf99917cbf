"""The host's parts, over one store and one clock."""

from collections.abc import Callable

from bot.host.limits import Admission, Cooldowns
from bot.host.lobbies import Lobbies
from bot.host.matches import Chance, Matches
from bot.host.server_settings import SettingsCache
from bot.host.shelf import Shelf
from bot.host.tasks import Tasks
from storage.store import Store


class Host:
    def __init__(self, store: Store, now: Callable[[], float], chance: Chance) -> None:
        self.store = store
        self.now = now
        self.tasks = Tasks()
        self.admission = Admission(now)
        self.cooldowns = Cooldowns(now)
        self.settings = SettingsCache(store.servers)
        self.shelf = Shelf(store.boards)
        self.matches = Matches(store.games, now, chance)
        self.matches.changes.subscribe(self.admission.follow)
        self.lobbies = Lobbies(self.matches, self.shelf, store.servers, now)
